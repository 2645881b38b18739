"""Floods, a flow that starts steady, gauges, the high-water mark and drains' totals."""

import numpy as np
import pytest
from pytest import approx

import tidewright as tw


def tank(rows=1, backend="numpy", **settings):
    return tw.Water(np.zeros((rows, 40)), np.ones((rows, 40)), backend=backend, **settings)


@pytest.mark.parametrize(
    ("repeat", "brought"), [(False, 0.6 + 0.2 + 0.4 + 0.4), (True, 0.6 + 0.2 + 0.4 + 0.2)]
)
def test_a_flood_brings_the_area_under_its_series(repeat, brought):
    water = tank()
    water.advance(1.5)
    water.edges = {"left": tw.Inflow(0.1, series=[0, 0.2, 0.2], interval=2, repeat=repeat)}
    water.advance(6)
    assert water.volume - 10 == approx(brought, rel=0.02)


def test_a_river_starts_at_its_normal_depth():
    slope, friction, discharge = 0.002, 0.02, 0.5
    normal = (friction * discharge**2 / (9.81 * slope)) ** (1 / 3)
    edges = {"left": tw.Inflow(discharge, series=[0, 3]), "right": tw.FixedLevel(normal)}
    with tw.SceneTree(backend="numpy") as tree:
        river = tw.Water2D(side_view=True, bed=slope * np.arange(40, 0, -1), cell_size=1, level=0.3)
        river.edges, river.friction, river.dispersive, river.start_flowing = edges, friction, False, True
        river.gauges, river.marks_high_water = {"a": tw.Gauge((5, 0))}, True
        water = tree.root.add_child(river).solver
        assert water.depth == approx(normal, rel=0.01)
        assert water.depth * water.velocity[..., 0] == approx(discharge, rel=0.02)
        assert (water.time, len(water.read_gauge("a").time), water.edges["left"]) == (0, 0, edges["left"])
        assert np.array_equal(water.high_water, water.surface)


def test_a_tank_that_keeps_filling_does_not_settle():
    assert not tank(sources=[tw.Source((5, 0), 0.1)]).settle(10)
    assert tank(edges={"left": tw.WaveMaker(0.3)}).settle(10)


def test_gauges_and_the_mark_agree_with_watching_every_step():
    water = tank(8, gauges={"pier": tw.Gauge((7, 1), interval=0.05, duration=1)}, marks_high_water=True)
    water.splash((3, 1), 1, 0.4)
    highest, seen = water.surface, []
    for _ in range(240):
        water.step()
        highest = np.maximum(highest, water.surface)
        seen.append(water.sample([(7, 1)]).surface[0])
    record = water.read_gauge("pier")
    assert record.time[-20:] == approx(np.arange(21, 41) * 0.05) and len(record.time) <= 21
    assert record.surface[-20:].tolist() == seen[125::6] and np.ptp(record.surface) > 0.02
    assert np.array_equal(water.high_water, highest)
    water.gauges = {**water.gauges, "new": tw.Gauge((1, 1))}
    assert [len(water.read_gauge(name).time) for name in water.gauges] == [len(record.time), 0]


def test_a_drain_keeps_its_total_when_its_rate_changes():
    water = tank(8, sources=[tw.Source((2, 1), 0.1), tw.Source((8, 1), -0.5)])
    water.advance(1)
    water.sources = [tw.Source((8, 1), -0.25)]
    water.advance(2)
    assert (*water.drained, water.volume) == approx((1.0, 19.1), abs=1e-4)


@pytest.mark.parametrize("backend", ["numpy", "compute", "fragment"])
def test_it_all_resumes_bit_for_bit(backend):
    water = tank(8, sources=[tw.Source((8, 1), -0.5)], gauges={"a": tw.Gauge((7, 1))}, marks_high_water=True)
    water.edges = {"left": tw.Inflow(series=[0, 0.5, 0], interval=0.3)}
    water.advance(0.25)
    other = tw.Water.from_state(water.get_state(), backend)
    water.step(30)
    other.step(12)
    other.step(18)
    np.testing.assert_equal(other.get_state(), water.get_state())


def test_a_state_from_before_floods_with_a_source_off_the_grid_carries_on():
    state = tank(edges={"left": tw.Inflow(0.1)}).get_state()
    state["edges"]["left"]["edge"] = {"discharge": 0.1, "depth": None, "below": None}
    state["sources"] = [{"position": [24.0, 10.0], "rate": -1.0, "radius": 0.5}]
    water = tw.Water.from_state(state, "numpy")
    water.sources = [*water.sources, tw.Source((5, 0), -0.1)]
    water.advance(1)
    assert (*water.drained, water.volume) == approx((0, 0.1, 10), abs=0.005)


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda: tank(sources=[tw.Source((24, 10), -1)]), r"source at \(24, 10\) is off the grid"),
        (lambda: setattr(tank(8), "sources", [tw.Source((5, 9), 1)]), "measures 10 by 2 m"),
        (lambda: tank(gauges={"a": tw.Gauge((-1, 0))}), "gauge 'a' at"),
        (lambda: tank(gauges={"a": (1, 0)}), "gauges must be like"),
        (lambda: tank(gauges={"pier": tw.Gauge((1, 0))}).read_gauge("peir"), "Did you mean 'pier'"),
        (lambda: tank().high_water, "marks_high_water"),
        (lambda: tw.Inflow(series=[1, -1]), "Inflow.series"),
        (lambda: tank().set_state(tank().get_state() | {"drained": [1.0]}), "drained"),
        (lambda: tank().set_state(tank().get_state() | {"gauges": {"a": 1}}), "gauges"),
    ],
)
def test_mistakes_name_their_cause(mistake, cause):
    with pytest.raises(tw.InvalidValueError, match=cause):
        mistake()
