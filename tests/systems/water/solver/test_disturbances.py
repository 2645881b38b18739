"""Splashes, hull probes and sampling."""

import numpy as np
import pytest

from tests.systems.water.solver.scenarios import BACKENDS, centres, digest, pond
from tidewright.systems.water.solver import Water

INSTANT = 1e-6  # a step that applies disturbances and moves nothing


@pytest.mark.parametrize("rows", [1, 60])
def test_a_splash_is_a_crater_with_a_rim(rows):
    water = pond(rows, 60, time_step=INSTANT)
    water.splash((7.625, 7.625), 2, 0.8, foam=0.6)
    assert not water.surface.any()
    water.step()
    line = water.surface[rows // 2]
    assert line[30] == pytest.approx(-0.8, abs=0.01)
    assert line[38] == pytest.approx(0, abs=0.01)
    assert line[41] > 0.1
    assert water.foam.max() == pytest.approx(0.6, abs=0.001)


@pytest.mark.parametrize("plain", [False, True])
@pytest.mark.parametrize("position", [(3, 3), (0, 0), (-1, 3), (4.9, 3), (7, 3), (-50, 1e9)])
@pytest.mark.parametrize("radius", [0, 1, 1e6])
def test_a_splash_anywhere_keeps_the_volume_and_wets_no_land(position, radius, plain):
    bed = np.tile(np.linspace(-1, 0.6, 32), (24, 1))
    water = Water(bed, np.maximum(-bed, 0), time_step=INSTANT, dispersive=not plain, backend="numpy")
    volume = water.volume
    water.splash(position, radius, 50, foam=1 - plain)
    water.pour_dye(position, radius, (1, 1, 1))
    water.step()
    assert water.volume == pytest.approx(volume, rel=1e-6)
    assert water.depth.min() >= 0
    assert not water.depth[bed > 0].any()


@pytest.mark.parametrize("rows", [1, 20])
def test_a_splash_in_plain_water_has_the_same_shape(rows):
    plain, foaming = (pond(rows, 20, time_step=INSTANT, foaming=on) for on in (False, True))
    for water in (plain, foaming):
        water.splash((1.1, 0.7), 1, 3)
        water.step()
    assert np.ptp(plain.depth) > 1 and plain.depth == pytest.approx(foaming.depth, abs=1e-5)


@pytest.mark.parametrize("rows", [1, 20])
def test_displace_adds_its_volume_at_its_point(rows):
    water = pond(rows, 20, time_step=INSTANT)
    volume = water.volume
    water.displace([[2.3, 1.9], [-4, 2]], [0.05, 7])
    water.step()
    assert water.volume - volume == pytest.approx(0.05, rel=1e-4)
    assert np.average(centres(water)[0], weights=water.surface) == pytest.approx(2.3, abs=0.001)
    water.displace([[0.01, 0.01]], -0.02)
    water.step()
    assert water.volume - volume == pytest.approx(0.03, rel=1e-4)
    water.displace([[2, 2]], -1000)
    water.step()
    assert water.depth.min() == 0


@pytest.mark.parametrize("rows", [1, 20])
def test_push_adds_its_momentum(rows):
    water = pond(rows, 20, time_step=INSTANT)
    water.push([[2.3, 1.9], [2.4, 2.0]], [[0.3, -0.1], [0.1, -0.1]])
    water.step()
    area = water.volume / water.depth.sum()
    momentum = (water.depth[..., None] * water.velocity).sum(axis=(0, 1)) * area
    assert momentum == pytest.approx([0.4, -0.2 * (rows > 1)], rel=0.001)


def test_nothing_is_pushed_through_a_wall_or_displaced_onto_land():
    bed = np.tile(np.where(np.arange(20) < 10, -1.0, 5.0), (10, 1))
    water = Water(bed, np.maximum(-bed, 0), backend="numpy")
    volume = water.volume
    water.push([[0.05, 0.05], [2.45, 2.45], [4, 1]], [[-1, -1], [1, 1], [1, 1]])
    water.displace([[4, 1]], 1)
    water.step(2)
    assert water.volume == pytest.approx(volume, rel=1e-6)
    assert not water.depth[:, 10:].any()


def test_a_moving_hull_leaves_a_wake():
    water = pond(40, 80, 1.0, "auto", dispersive=True)
    volume = water.volume
    for tick in range(120):
        water.displace([[3 + (tick + 1) / 12, 5], [3 + tick / 12, 5]], [0.05, -0.05])
        water.advance(1 / 60)
    assert np.ptp(water.surface[:, 24:44]) > 0.02
    assert water.volume == pytest.approx(volume, rel=1e-6)


def test_the_last_bits_of_an_input_do_not_reach_the_water():
    def disturbed(nudge):
        water, point, amount = pond(20, 20), nudge(np.array([2.3, 1.9])), float(nudge(np.array(0.3)))
        water.splash(point, amount * 3, amount, amount)
        water.displace([point], amount)
        water.push([point], [amount, amount])
        water.add_foam([point], amount)
        water.pour_dye(point, amount, [amount] * 3)
        water.sculpt(point, amount * 3, amount)
        return digest(water.get_state())

    assert disturbed(lambda values: values) == disturbed(lambda values: np.nextafter(values, 9))


@pytest.mark.parametrize("backend", BACKENDS)
def test_no_points_and_points_off_the_grid_are_fine(backend):
    water = pond(8, 8, backend=backend)
    for points in ([], [[-5, -5]]):
        water.displace(points, [1.0] * len(points))
        water.push(points, (1, 1))
        water.add_foam(points, 1)
        water.step()
    water.sculpt((-9, -9), 1, 1)
    water.freeze((-9, -9), 1)
    assert not water.surface.any()
    assert water.sample([]).velocity.shape == (0, 2)


@pytest.mark.parametrize("backend", BACKENDS)
def test_sampling_is_exact_on_a_plane(backend):
    x, y = centres(pond(20, 30))
    velocity = np.stack([0.1 * x + 0.2 * y, 0.3 * x - 0.1 * y], axis=-1)
    water = Water(0.05 * y - 2, 2 + 0.02 * x - 0.08 * y, velocity=velocity, backend=backend)
    points = np.random.default_rng(6).uniform(0.5, 4.5, (5000, 2))
    x, y = points.T
    found = water.sample(points)
    assert np.allclose(found.surface, 0.02 * x - 0.03 * y, atol=1e-5)
    assert np.allclose(found.bed, 0.05 * y - 2, atol=1e-5)
    assert np.allclose(found.depth, 2 + 0.02 * x - 0.08 * y, atol=1e-5)
    assert np.allclose(found.slope, [0.02, -0.03], atol=1e-5)
    assert np.allclose(found.velocity.T, [0.1 * x + 0.2 * y, 0.3 * x - 0.1 * y], atol=1e-5)
    assert found.inside.all()


def test_sampling_beside_a_cliff_on_ice_and_off_the_grid():
    bed = np.where(np.arange(20) < 10, -1.0, 5.0)[None]
    water = Water(bed, np.maximum(-bed, 0), backend="numpy")
    water.freeze((0.5, 0), 0.5)
    found = water.sample([[2.55, 99], [4, -99], [0.5, 0], [-3, 0], [5.1, 0]])
    assert found.surface == pytest.approx([0, 5, 0, 0, 5])
    assert not found.slope.any()
    assert found.frozen == pytest.approx([0, 0, 1, 1, 0])
    assert found.inside.tolist() == [True, True, True, False, False]
