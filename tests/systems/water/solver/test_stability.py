"""Nothing that can be done to the water makes it blow up."""

import numpy as np
import pytest

from tests.systems.water.solver.scenarios import everything, pond, stir
from tidewright.systems.water.solver import Source, Water


def cliffs(rows, dispersive):
    """A closed basin with pits, pillars and a dry shelf."""
    random = np.random.default_rng(3)
    bed = np.kron(random.uniform(-4, 1, (-(-rows // 6), 8)), np.ones((6, 6)))[:rows]
    return Water(bed, np.maximum(-bed, 0), dispersive=dispersive, backend="numpy")


def assert_sane(water):
    assert all(np.isfinite(field).all() for field in water.get_state()["fields"].values())
    assert water.depth.min() >= 0


@pytest.mark.parametrize("seconds", [4, pytest.param(600, marks=pytest.mark.slow)])
@pytest.mark.parametrize("fixed_step", [False, True])
@pytest.mark.parametrize("dispersive", [False, True])
@pytest.mark.parametrize("rows", [1, 36])
def test_the_most_violent_impacts(rows, dispersive, fixed_step, seconds):
    water, random = cliffs(rows, dispersive), np.random.default_rng(4)
    volume = water.volume
    for _ in range(seconds * 10):
        water.splash(random.uniform(-1, 13, 2), random.uniform(0, 3), 100)
        water.push(random.uniform(0, 12, (3, 2)), random.normal(0, 3, (3, 2)))
        if fixed_step:
            water.step(12)
        else:
            water.advance(0.1)
    assert_sane(water)
    assert water.volume == pytest.approx(volume, rel=0.01)


@pytest.mark.parametrize("dispersive", [False, True])
@pytest.mark.parametrize("rows", [1, 36])
def test_rough_water_calms_down_by_itself(rows, dispersive):
    water = cliffs(rows, dispersive)

    def energy():
        depth, bed = water.depth.astype(float), water.bed
        return (depth * (9.81 * (bed + depth / 2) + (water.velocity**2).sum(axis=-1) / 2)).sum()

    at_rest = energy()
    for x in (2, 5, 8, 11):
        water.splash((x, 4), 1.5, 2)
    water.step()
    stirred = energy()
    water.advance(30)
    assert energy() - at_rest < 0.5 * (stirred - at_rest)


@pytest.mark.parametrize("seconds", [3, pytest.param(60, marks=pytest.mark.slow)])
def test_every_feature_at_once(seconds):
    water = everything("auto")
    for tick in range(seconds * 60):
        stir(water, tick)
        water.advance(1 / 60)
    assert_sane(water)
    assert np.abs(water.surface).max() < 10


def test_water_that_outgrows_its_time_step_slows_down_rather_than_blowing_up():
    water = pond(16, 16, 1.0, "auto", time_step=1 / 30, sources=[Source((2, 2), 16, 3)])
    water.step(20 * 30)
    water.sources = []
    water.step(20 * 30)
    assert water.depth == pytest.approx(21, abs=0.5)  # nine times what this step could carry


def test_advance_takes_one_step_when_that_is_stable():
    stepped, advanced = (pond(1, 60, 3.0, cell_size=0.2, time_step=1 / 60, dispersive=True) for _ in range(2))
    for water in (stepped, advanced):
        water.splash((6, 0), 2, 1)
    for _ in range(60):
        stepped.step()
        advanced.advance(1 / 60)
    assert np.array_equal(stepped.depth, advanced.depth)


def test_advance_takes_more_steps_in_deep_water_and_keeps_the_wave_speed():
    x = (np.arange(800) + 0.5) * 0.1
    water = Water([0 * x], [40 + 0.1 * np.exp(-(x**2))], cell_size=0.1, time_step=None)
    for _ in range(120):
        water.advance(1 / 60)
    assert water.time == pytest.approx(2)
    assert x[water.depth.argmax()] == pytest.approx(2 * np.sqrt(9.81 * 40), abs=0.3)


@pytest.mark.parametrize("dispersive", [False, True])
@pytest.mark.parametrize(("top", "flow"), [(7, 0.02), (5, 0.3)])
@pytest.mark.parametrize("turn", [np.asarray, np.fliplr])
def test_a_fall_off_a_cliff_does_not_whip_up_the_pool_below(turn, top, flow, dispersive):
    x = np.arange(96)[None]
    bed, depth = np.where((x >= 46) & (x < 50), top, 0), np.select([x < 46, x >= 50], [top + 0.05, top - 2])
    spring = Source((1 if turn is np.asarray else 23, 0), flow, radius=1)
    water = Water(
        turn(bed), turn(depth), time_step=None, dispersive=dispersive, backend="numpy", sources=[spring]
    )
    water.advance(12)
    below = turn(water.surface)[0, 50:]
    assert below.mean() > top - 2 + 0.2 * flow
    assert np.ptp(below) < 0.1 + flow
