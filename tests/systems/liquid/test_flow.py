"""The liquid against experiment and theory."""

import numpy as np
import pytest

import tidewright as tw
from tests.systems.liquid import tanks
from tests.systems.liquid.tanks import G, level, line, speeds, tank, wall


def test_a_collapsing_column_keeps_pace_with_martin_and_moyce():
    assert tanks.column_fronts() == pytest.approx(1, abs=0.15)


def test_a_tank_sloshes_at_linear_theory_s_period():
    assert tanks.sloshing_period() == pytest.approx(1, abs=0.05)


def test_a_hole_drains_at_torricelli_s_speed():
    assert tanks.jet_speed() == pytest.approx(1, abs=0.1)


def test_joined_vessels_level():
    wide, narrow, true = tanks.joined_levels()
    assert narrow == pytest.approx(wide, rel=0.03)
    assert wide == pytest.approx(true, rel=0.03)


def test_still_liquid_has_its_hydrostatic_pressure_on_a_slope_and_sleeps():
    tree, liquid = tank(8, 4, level=3, density=1200)
    tree.root.add_child(tw.StaticBody2D(shape=tw.ConvexPolygonShape2D(((3, 0), (8, 0), (8, 3.7)))))
    tree.step(1200)
    assert liquid.sleeping
    reading = liquid.sample((2, 0.7))
    assert reading.surface == pytest.approx(3, abs=0.03)
    assert reading.pressure == pytest.approx(1200 * G * (reading.surface - 0.7), rel=0.01)


@pytest.mark.parametrize("viscosity", [1.5, 4.0])
def test_a_thick_liquid_runs_down_a_shaft_at_poiseuille_s_speed(viscosity):
    tree, liquid = tank(2, 30, viscosity=viscosity, open_edges=["bottom"])
    liquid.fill(tw.Rect2(0, 18, 2, 12))
    tree.step(round(100 / viscosity))
    middle = abs(liquid.positions[:, 1] - 22) < 2
    assert -liquid.velocities[middle, 1].mean() == pytest.approx(G * 2**2 / (12 * viscosity), rel=0.1)


@pytest.mark.parametrize("rise", [0.0, 0.4, 1.0])
def test_it_runs_through_a_pipe_two_cells_wide(rise):
    tree, liquid = tank(10, 10)
    bore = 0.5 * np.hypot(1, rise)
    line(tree, (0, 5), (3, 5), (6, 5 - 3 * rise))
    line(tree, (3, 10), (3, 5 + bore), (6, 5 + bore - 3 * rise))
    liquid.fill(tw.Rect2(0, 5, 3, 3))
    tree.step(900)
    assert (liquid.positions[:, 1] < 1.5).mean() > 0.85


def test_a_siphon_draws_a_tank_down_over_its_rim():
    tree, liquid = tank(9, 9, open_edges=["bottom"], cell_size=0.2)
    line(tree, (0, 4), (6, 4))
    line(tree, (6, 1), (6, 7.5))
    line(tree, (5, 4.6), (5, 8.5), (7, 8.5), (7, 1))
    for box in ((0, 4, 6, 3), (5, 4, 1, 4.5), (6, 1, 1, 7.5)):
        liquid.fill(tw.Rect2(*box))
    tree.step(500)
    assert liquid.sample((2, 4.1)).surface < 5.5


def test_it_fills_a_cave_under_a_roof():
    tree, liquid = tank(8, 8)
    wall(tree, 5.5, 4.5, 5, 7)
    liquid.fill(tw.Rect2(0, 0, 3, 6))
    tree.step(1500)
    roofed = liquid.sample((7.5, 0.5))
    assert (roofed.wet, roofed.surface) == (True, pytest.approx(1))
    assert level(liquid, 0, 3) == pytest.approx((18 - 5) / 3, rel=0.05)


@pytest.mark.parametrize("time_scale", [0.25, 2.0])
def test_slow_and_fast_motion_tell_the_same_story(time_scale):
    def middle(scale):
        tree, liquid = tank(12, 6)
        liquid.fill(tw.Rect2(0, 0, 3, 4))
        tree.step(20)
        tree.time_scale = scale
        tree.step(round(40 / scale))
        return liquid.positions.mean(axis=0)

    assert middle(time_scale) == pytest.approx(middle(1.0), rel=0.05)


def test_it_follows_gravity_wherever_that_points():
    tree, liquid = tank(4, 4, level=1)
    tree.step(200)
    assert liquid.sleeping
    tree.world.resource(tw.Gravity).vector = (G, 0)
    tree.step(2400)
    assert liquid.positions.mean(axis=0) == pytest.approx((3.5, 2), abs=0.05)


@pytest.mark.slow
def test_after_a_violent_minute_it_has_its_level_and_rests_for_ten(monkeypatch):
    monkeypatch.setattr("tidewright.systems.liquid.node.TIME_TO_SLEEP", 1e9)  # rest must not rely on sleep
    tree, liquid = tanks.violent_minute()
    assert liquid.particle_count == 10_000
    assert liquid.sample_points(liquid.positions).inside.all()
    tree.step(120 * tw.TICK_RATE)
    for _ in range(10):
        tree.step(60 * tw.TICK_RATE)
        assert speeds(liquid).max() < 0.01
        assert level(liquid, 0, 32) == pytest.approx(liquid.volume / 32, rel=0.03)
        print(f"{speeds(liquid).max():.2g} m/s, level {level(liquid, 0, 32) * 32 / liquid.volume:.4f}")
