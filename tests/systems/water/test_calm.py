"""Hulls that have no cause to stir the water leave it calm."""

import math

import numpy as np
import pytest
from pytest import approx

import tidewright as tw
from tests.app.matches.test_stored_files import YARD, as_a_save, continued
from tests.systems.water.test_wakes import VIEWS, add_box, add_water

SLOW = pytest.mark.slow


def highest_wave(tree, water, seconds):
    """From trough to crest."""
    looks = round(seconds * 15 / tree.time_scale)
    return max(tree.step(4) or np.ptp(water.solver.surface) for _ in range(looks))


def add_dock(tree, side_view, level=3.0, **settings):
    """A level with a barge at its draft of 1 m, or aground. Returns the level, the water and the barge."""
    water = tw.Water2D(side_view=side_view, size=(12, 6), level=level, **settings)
    size, mass, y = ((6, 2), 6000, max(level, 1)) if side_view else ((6, 3), 18000, 3)
    hull = tw.Hull(thickness=1 if side_view else 2)
    barge = tw.RigidBody2D(position=(5, y), shape=tw.RectangleShape2D(size), mass=mass, components=[hull])
    return tree.root.add_child(tw.Node2D(children=[water, barge])), water, barge


@pytest.mark.parametrize("time_scale", [pytest.param(1, marks=SLOW), pytest.param(2, marks=SLOW), 4])
@pytest.mark.parametrize("side", [1, 2])
def test_a_half_sunk_square_on_its_corner_comes_to_rest(tree, side, time_scale):
    sea = add_water(tree, side_view=True)
    square = add_box(tree, (16, 5.05), 500 * side**2, (side, side), rotation=0.7)
    tree.time_scale = time_scale
    tree.step(1800 // time_scale)
    assert highest_wave(tree, sea, 8) < 0.03 * side
    assert square.rotation == approx(math.pi / 4, abs=0.02)


@pytest.mark.parametrize("side_view", [True, pytest.param(False, marks=SLOW)], ids=["side", "above"])
def test_a_crowd_of_crates_comes_to_rest(tree, side_view):
    tank = add_water(tree, side_view=side_view, size=(12, 8))
    for n in range(16):
        tree.root.add_child(tw.RigidBody2D(position=(1 + n % 8 * 1.4, 5.5 + n // 8 * 1.2)))
    tank.splash((1, 5), 1.0, 0.05)
    tree.time_scale = 2
    tree.step(900)
    assert highest_wave(tree, tank, 5) < 0.03


@pytest.mark.parametrize("depth", [0.55, pytest.param(0.62, marks=SLOW)])
def test_a_barge_with_little_water_under_it_comes_to_rest(tree, depth):
    tank = add_water(tree, side_view=True, size=(12, 4), level=depth)
    add_box(tree, (6.1, depth), 2000, (4, 1))
    tank.splash((1, depth), 1.0, 0.05)
    tree.time_scale = 4
    tree.step(540)
    assert highest_wave(tree, tank, 6) < 0.02


def test_a_flared_hull_does_not_feed_the_wave_that_it_rides(tree):
    depth = 5 + 0.02 * np.cos((np.arange(48) + 0.5) * math.tau / 48)
    tank = add_water(tree, side_view=True, size=(12, 8), initial_depth=depth[None])
    shape = tw.ConvexPolygonShape2D([(-2, 0.3), (0, -0.3), (2, 0.3)])
    tree.root.add_child(tw.RigidBody2D(position=(6, 4.9), shape=shape, mass=500))
    tree.time_scale = 4
    tree.step(150)
    early = highest_wave(tree, tank, 6)
    tree.step(450)
    assert highest_wave(tree, tank, 6) < early


@VIEWS
@pytest.mark.parametrize("depth", [0.01, 0.02])
def test_a_crate_that_is_put_in_a_puddle_throws_up_no_spike(tree, side_view, depth):
    puddle = add_water(tree, side_view=side_view, size=(6, 3), level=depth)
    tree.step()
    held = puddle.solver.volume
    add_box(tree, (3, 0.5 if side_view else 1.5), 500, (1, 1))
    assert 1.1 * depth < max(tree.step() or puddle.solver.surface.max() for _ in range(300)) < 3 * depth
    assert puddle.solver.volume == approx(held, rel=1e-5)


@VIEWS
@pytest.mark.parametrize(("late", "time_scale"), [(0, 1), (5, 4)])
def test_water_is_filled_round_a_barge_that_starts_in_it(tree, side_view, late, time_scale):
    tree.time_scale = time_scale
    tree.step(late)
    _, water, barge = add_dock(tree, side_view)
    full = water.solver.volume
    assert highest_wave(tree, water, 1) < 0.002
    assert water.solver.surface.mean() == approx(3, abs=1e-3)
    assert full - water.solver.volume == approx(barge.mass / 1000, rel=0.01)


@VIEWS
def test_water_is_filled_round_a_barge_that_starts_aground(tree, side_view):
    _, water, _ = add_dock(tree, side_view, level=0.6)
    assert highest_wave(tree, water, 1) < 0.002
    assert water.solver.surface.mean() == approx(0.6, abs=1e-3)


def test_water_is_filled_round_a_barge_only_once(tree):
    _, water, _ = add_dock(tree, True)
    water.solver.advance(1)  # as an author does to start with waves
    for tree.time_scale in (0.1, 4, 1):
        tree.step()
        assert water.solver.volume == approx(30, rel=1e-4)
        tree.restore(tree.snapshot())


def test_an_old_save_continues_with_its_water_filled_round_the_hulls():
    with continued(as_a_save(YARD / "yard-save.replay")) as match:
        water = match.tree.current_scene.get_node("Dock/Water").solver
        level, full = water.surface.mean(), water.volume
        for _ in range(90):
            match.step()
            assert water.surface.mean() == approx(level, abs=0.005)
        assert full - water.volume == approx(1, rel=0.03)  # the anchor


@VIEWS
@pytest.mark.parametrize("moved", [0, 1, 2], ids=["level", "water", "barge"])
def test_reparenting_makes_no_waves(tree, side_view, moved):
    _, water, _ = nodes = add_dock(tree, side_view)
    tree.step(5)
    held = water.solver.volume
    nodes[moved].reparent(tree.root.add_child(tw.Node2D(position=(3, 1))))
    assert highest_wave(tree, water, 0.5) < 0.002
    assert (water.solver.surface.mean(), water.solver.volume) == (approx(3, abs=1e-3), approx(held))


@VIEWS
@pytest.mark.parametrize("strength", [math.nan, math.inf, -0.1])
def test_a_wakes_strength_must_be_a_number_from_0_up(tree, side_view, strength):
    _, water, barge = add_dock(tree, side_view)
    tree.step()
    barge.get_component(tw.Wake).strength = strength
    with pytest.raises(tw.InvalidValueError, match="Wake whose strength"):
        tree.step()
    assert np.isfinite(water.solver.depth).all()
