import heapq
import itertools
import math

import numpy as np
import pytest

import tidewright as tw

SIDES = {"always": 0, "at_least_one_walkable": 1, "only_if_no_obstacles": 2, "never": 3}


def steps(grid, cell):
    def is_open(x, y):
        return grid.is_in_bounds(x, y) and not grid.is_point_solid((x, y))

    x, y = cell
    for right, up in itertools.product((-1, 0, 1), repeat=2):
        squeezed = right and up and is_open(x + right, y) + is_open(x, y + up) < SIDES[grid.diagonal_mode]
        if (right or up) and is_open(*(other := (x + right, y + up))) and not squeezed:
            yield other, math.hypot(right, up) * grid.get_point_weight_scale(other)


def dijkstra(grid, start):
    costs, heap = {}, [(0.0, start)]
    while heap:
        cost, cell = heapq.heappop(heap)
        if cell not in costs:
            costs[cell] = cost
            for other, step in steps(grid, cell):
                heapq.heappush(heap, (cost + step, other))
    return costs


@pytest.mark.parametrize("mode", SIDES)
def test_paths_cost_what_dijkstras_do(mode):
    rng, grid = np.random.default_rng(3), tw.AStarGrid2D(tw.Rect2(-5, -3, 15, 12), diagonal_mode=mode)
    cells = list(itertools.product(range(-5, 10), range(-3, 9)))
    for cell in cells:
        grid.set_point_solid(cell, rng.random() < 0.3 and cell != (2, 2))
        grid.set_point_weight_scale(cell, 1 + 3 * rng.random())
    costs = dijkstra(grid, (2, 2))
    assert 30 < len(costs) < len(cells)
    for cell in cells:
        path = grid.get_id_path((2, 2), cell)
        if cell in costs:
            assert (path[0], path[-1]) == ((2, 2), cell)
            assert sum(dict(steps(grid, a))[b] for a, b in itertools.pairwise(path)) == pytest.approx(
                costs[cell]
            )
        else:
            end = grid.get_id_path((2, 2), cell, allow_partial_path=True)[-1]
            assert path == [] and math.dist(end, cell) == min(math.dist(one, cell) for one in costs)


def test_godots_own_example():
    grid = tw.AStarGrid2D()
    grid.region, grid.cell_size = tw.Rect2(0, 0, 32, 32), (16, 16)
    with pytest.raises(tw.InvalidValueError, match="update"):
        grid.set_point_solid((1, 1))
    grid.update()
    path = grid.get_id_path((0, 0), (3, 4))
    assert len(path) == 5 and grid.get_point_path((0, 0), (3, 4)) == [(16 * x, 16 * y) for x, y in path]


def test_regions_are_clipped_and_a_node_saves_its_grid(tree):
    node = tree.root.add_child(tw.Node())
    node.grid = grid = tw.AStarGrid2D(tw.Rect2(0, 0, 6, 6))
    snapshot, before = tree.snapshot(), tree.state_hash()
    grid.fill_solid_region(tw.Rect2(2, -4, 1, 40))
    grid.fill_solid_region(tw.Rect2(-9, 0, 3, 3))
    assert grid.get_id_path((0, 0), (5, 0)) == [] and not grid.is_point_solid((0, 0))
    assert tree.state_hash() != before
    tree.restore(snapshot)
    assert len(node.grid.get_id_path((0, 0), (5, 0))) == 6
    node.grid.fill_weight_scale_region(tw.Rect2(1, 0, 4, 1), 9)
    assert (2, 1) in node.grid.get_id_path((0, 0), (5, 0))


@pytest.mark.parametrize(
    ("slip", "words"),
    [
        (lambda grid: grid.get_id_path((0, 0), (4, 0)), r"\(0, 0\) to \(3, 3\)"),
        (lambda grid: grid.is_point_solid((0.5, 0)), "not a cell"),
        (lambda grid: grid.set_point_weight_scale((0, 0), -1), "weight_scale"),
        (lambda grid: setattr(grid, "diagonal_mode", 1), "'never'"),
        (lambda grid: setattr(grid, "regoin", 1), "region"),
        (lambda grid: setattr(grid, "region", (0, 0, 2.5, 1)), "whole cells"),
        (lambda grid: type("Mine", (tw.AStarGrid2D,), {"_compute_cost": None}), "set_point_weight_scale"),
    ],
)
def test_a_slip_is_explained(slip, words):
    with pytest.raises(tw.InvalidValueError, match=words):
        slip(tw.AStarGrid2D(tw.Rect2(0, 0, 4, 4)))
