"""No particle passes a solid, however thin or fast, and none is lost."""

import numpy as np
import pytest

import tidewright as tw
from tests.systems.liquid.tanks import bucket, level, line, speeds, tank, wall


def inside(points, polygon):
    """Of a convex one, which runs counter-clockwise."""
    corners = np.array(polygon)
    edges, arms = np.roll(corners, -1, axis=0) - corners, points[:, None] - corners
    return (edges[:, 0] * arms[..., 1] - edges[:, 1] * arms[..., 0] > 0).all(axis=1)


@pytest.mark.parametrize(
    "seed", [*range(4), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(4, 40))]
)
def test_a_drum_of_lines_keeps_its_liquid_as_it_is_spun_shaken_and_blasted(seed):
    random, (tree, liquid) = np.random.default_rng(seed), tank(12, 12)
    sides = 3 + seed % 4
    corners = [tw.Vector2.from_angle(np.pi * (2 * index / sides + 0.1)) * 3.5 for index in range(sides)]
    drum = tree.root.add_child(tw.StaticBody2D(position=(6, 6), shape=tw.ChainShape2D(corners, closed=True)))
    liquid.fill(tw.Rect2(4.9, 4.9, 2.2, 2.2))
    count, spin = liquid.particle_count, random.uniform(-6, 6)
    for tick in range(300):
        drum.rotation += spin / 60
        drum.position = (6 + 2 * np.sin(tick / 9), 6 + 1.5 * np.sin(tick / 7))
        if tick % 40 == 0:
            liquid.explode(drum.position + tuple(random.uniform(-1.5, 1.5, 2)), 2, 60)
        tree.step()
        assert inside(liquid.positions, [drum.to_global(corner) for corner in corners]).sum() == count


@pytest.mark.parametrize("x", [4.0, 4.11, 4.125, 4.14])
def test_a_line_holds_two_levels_apart_wherever_it_lies_on_the_grid(x):
    tree, liquid = tank(8, 6)
    line(tree, (x, 0), (x, 6))
    liquid.fill(tw.Rect2(0, 0, x, 4))
    liquid.fill(tw.Rect2(x, 0, 8, 1))
    left = (liquid.positions[:, 0] < x).sum()
    liquid.stir((2.5, 2), 1.2, (12, 0))
    tree.step(240)
    assert (liquid.positions[:, 0] < x).sum() == left
    assert level(liquid, 5, 8) == pytest.approx(1, abs=0.05)
    assert speeds(liquid)[liquid.positions[:, 0] > x].max() < 0.15


def test_it_slides_over_the_seams_of_tiles_as_over_one_floor():
    def front(tiles):
        tree, liquid = tank(16, 5)
        for index in range(tiles):
            wall(tree, (index + 0.5) * 16 / tiles, 0.5625, 16 / tiles, 1.125)
        liquid.fill(tw.Rect2(0, 1.125, 3, 3))
        tree.step(80)
        assert liquid.positions[:, 1].min() > 1.125
        return np.percentile(liquid.positions[:, 0], 98)

    assert front(43) == pytest.approx(front(1), rel=0.03)


def test_a_gate_holds_it_until_it_is_raised():
    tree, liquid = tank(8, 6)
    gate = wall(tree, 4.05, 3, 0.1, 6)
    liquid.fill(tw.Rect2(0, 0, 4, 3))
    tree.step(400)
    assert liquid.sleeping
    gate.create_tween().tween_property(gate, "position", (4.05, 7), 2.0)
    tree.step(1800)
    assert level(liquid, 4.5, 8) == pytest.approx(liquid.volume / 8, rel=0.05)


def test_a_piston_raises_it_by_what_it_sweeps():
    tree, liquid = tank(8, 6, level=0)
    piston = wall(tree, 6.05, 3, 0.1, 8)
    liquid.fill(tw.Rect2(0, 0, 6, 2))
    piston.create_tween().tween_property(piston, "position", (3.05, 3), 4.0)
    tree.step(600)
    assert liquid.positions[:, 0].max() < 3
    assert level(liquid, 0, 3) == pytest.approx(4, rel=0.03)


def test_liquid_that_is_crushed_neither_escapes_nor_blows_up_and_recovers():
    tree, liquid = tank(8, 3)
    piston = wall(tree, 4.1, 1.5, 0.2, 5)
    liquid.fill(tw.Rect2(0, 0, 4, 3))
    count = liquid.particle_count
    for step in [-1 / 30] * 119 + [1 / 30] * 179:
        piston.position += (step, 0)
        tree.step()
        assert 0 < liquid.positions[:, 0].min() <= liquid.positions[:, 0].max() < piston.position.x
    tree.step(1800)
    assert liquid.particle_count == count
    assert speeds(liquid).max() < 0.5
    assert level(liquid, 0, 6) == pytest.approx(2, rel=0.05)


def test_liquid_that_is_shut_in_comes_to_rest():
    tree, liquid = tank(4, 3, level=3)
    liquid.explode((1, 1), 1, 20)
    tree.step(1800)
    assert liquid.sleeping
    assert liquid.volume == 12


@pytest.mark.parametrize("rotation", [0.0, 0.1])
def test_a_bucket_that_lands_in_a_puddle_squeezes_it_out_and_stays_dry(rotation):
    tree, liquid = tank(6, 6, level=0.4)
    pail = bucket(tree, 3, 1.5, mass=3000, rotation=rotation)
    tree.step(180)
    x = liquid.positions[:, 0] - pail.position.x
    assert (pail.position.y < 0.03, (abs(x) < 1).sum()) == (True, 0)


@pytest.mark.parametrize(
    ("settings", "stops"),
    [
        ({}, True),
        ({"collision_layer": 2}, False),
        ({"parts_water": False}, False),
        ({"collision_mask": 0}, True),
    ],
)
def test_layers_choose_what_it_flows_round(settings, stops):
    tree, liquid = tank(4, 4, collision_mask=1)
    wall(tree, 2, 2, 4, 0.2, **settings)
    liquid.fill(tw.Rect2(0, 2.25, 4, 1))
    tree.step(90)
    assert (liquid.positions[:, 1] > 2).mean() == stops


def test_it_falls_through_a_one_way_platform():
    tree, liquid = tank(4, 4)
    shape = tw.CollisionShape2D(shape=tw.RectangleShape2D((4, 0.2)), one_way_collision=True)
    tree.root.add_child(tw.StaticBody2D(position=(2, 2), children=[shape]))
    liquid.fill(tw.Rect2(0, 2.25, 4, 0.5))
    tree.step(120)
    assert liquid.positions[:, 1].max() < 1.5


def test_a_wall_that_is_put_in_it_pushes_it_out():
    tree, liquid = tank(6, 4, level=2)
    tree.step(200)
    wall(tree, 3, 0.5, 2, 3)
    tree.step(600)
    x, y = liquid.positions.T
    assert (liquid.volume, ((abs(x - 3) < 1) & (y < 2)).sum()) == (12, 0)
    assert speeds(liquid).max() < 1


@pytest.mark.parametrize("dent", [0.0, 1.0])
def test_a_rock_that_is_put_on_its_floor_keeps_none_of_it(dent):
    tree, liquid = tank(8, 6)
    line(tree, (0, 1), (8, 1))
    liquid.fill(tw.Rect2(0, 1, 8, 2))
    tree.step(5)
    outline = (2, 1), (6, 1), (6, 4), (4, 4.1 - 2 * dent), (2, 4)
    tree.root.add_child(tw.StaticBody2D(shape=tw.ConcavePolygonShape2D(outline)))
    tree.step(120)
    assert (liquid.volume_in(tw.Rect2(2, 0, 4, 2)), liquid.volume_in(tw.Rect2(0, 1, 8, 5))) == (0, 16)


def test_taps_drains_and_blasts_do_not_reach_through_a_wall():
    tree, liquid = tank(8, 5)
    line(tree, (4, 0), (4, 5))
    liquid.fill(tw.Rect2(0, 0, 8, 2))
    tree.root.add_child(tw.LiquidTap2D(position=(4.1, 4)))
    tree.root.add_child(tw.LiquidDrain2D(position=(4.2, 0.5), radius=0.6))
    liquid.explode((4.5, 1))
    for _ in range(60):
        tree.step()
        assert speeds(liquid)[liquid.positions[:, 0] < 4].max() < 0.1
    assert liquid.volume_in(tw.Rect2(0, 0, 4, 5)) == 8


def test_a_tap_in_a_shut_box_bursts_nothing():
    tree, liquid = tank(8, 6)
    tree.root.add_child(tw.StaticBody2D(shape=tw.ChainShape2D(((1, 1), (3, 1), (3, 3), (1, 3)), closed=True)))
    tree.root.add_child(tw.LiquidTap2D(position=(2, 2.5)))
    tree.step(300)
    assert liquid.volume_in(tw.Rect2(1, 1, 2, 2)) == pytest.approx(10, abs=0.07)
    assert speeds(liquid).max() < 20


def test_a_bucket_that_does_not_float_still_holds_it():
    tree, liquid = tank(6, 4)
    bucket(tree, 3, 0, floats=False)
    liquid.fill(tw.Rect2(2, 0, 2, 1.5))
    tree.step(90)
    assert liquid.volume_in(tw.Rect2(2, 0, 2, 2)) == 3
