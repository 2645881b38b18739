"""A river whose flow is found on a coarser grid."""

import numpy as np
import pytest
from pytest import approx

import tidewright as tw

EDGES = {"left": tw.Inflow(0.8, below=-0.3), "right": tw.FixedLevel(0)}


def river(tree, **settings):
    """It winds between dry banks, and neither side is a whole number of coarse cells."""
    y, x = (np.mgrid[:31, :81] + 0.5) / 2
    bed = np.minimum(((y - 8 - 2 * np.sin(x / 7)) / 4) ** 2 - 1.2, 1.0)
    given = {"cell_size": 0.5, "level": 0, "dispersive": False, "manning": np.full(bed.shape, 0.06)}
    return tree.root.add_child(tw.Water2D(bed=bed, edges=EDGES, start_flowing=True, **given, **settings))


def discharge(water):
    return (water.depth * water.velocity[..., 0]).sum(axis=0) * water.cell_size


def test_a_rough_start_is_near_the_steady_flow():
    with tw.SceneTree(backend="numpy") as tree:
        exact, rough = river(tree).solver, river(tree, settling_cell_size=1.5, position=(0, 20)).solver
        tree.step()
        deep = exact.depth > 0.2
        assert rough.time == exact.time
        assert exact.surface[deep].max() > 0.06 and np.abs(rough.surface - exact.surface)[deep].max() < 0.03
        assert discharge(rough) == approx(discharge(exact), rel=0.1)
        assert not rough.depth[exact.bed > 0.3].any()


def test_a_rough_start_goes_round_bodies_and_is_restored_exactly():
    with tw.SceneTree(backend="numpy") as tree:
        water = river(tree, settling_cell_size=2)
        tree.root.add_child(tw.StaticBody2D(position=(22, 8), shape=tw.RectangleShape2D((1, 3))))
        start = tree.snapshot()
        tree.step(2)
        lee, beside = (water.sample(place).velocity.x for place in ((23.3, 8), (22, 10.3)))
        assert lee < 0.3 * beside
        played = tree.state_hash()
        tree.restore(start)
        tree.step(2)
        assert tree.state_hash() == played


def test_a_side_view_starts_roughly_too():
    with tw.SceneTree(backend="numpy") as tree:
        edges = {"left": tw.Inflow(0.5), "right": tw.FixedLevel(1)}
        water = tw.Water2D(side_view=True, level=1, friction=0.1, edges=edges, start_flowing=True)
        water.settling_cell_size = 1
        solver = tree.root.add_child(water).solver
        assert solver.depth * solver.velocity[..., 0] == approx(0.5, rel=0.05)


@pytest.mark.parametrize("size", [0.1, float("nan")])
def test_the_coarse_cells_are_no_smaller_than_the_waters_own(size):
    with (
        tw.SceneTree(backend="numpy") as tree,
        pytest.raises(tw.InvalidValueError, match="settling_cell_size"),
    ):
        river(tree, settling_cell_size=size)


@pytest.mark.parametrize("sea", [tw.Absorbing(), tw.WaveMaker()])
def test_a_rough_start_does_not_raise_the_sea_into_which_it_runs(sea):
    with tw.SceneTree(backend="numpy") as tree:
        given = {"cell_size": 0.5, "level": 0, "edges": {"left": tw.Inflow(1), "right": sea}}
        water = tw.Water2D(bed=np.full((8, 40), -1.5), start_flowing=True, settling_cell_size=2, **given)
        solver = tree.root.add_child(water).solver
        start = solver.surface[4, 20]
        solver.advance(20)
        assert solver.surface[4, 20] == approx(start, abs=0.05)
