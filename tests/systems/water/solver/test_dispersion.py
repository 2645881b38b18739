"""Dispersive water against Airy's theory, in the open and beside walls, currents and edges."""

import numpy as np
import pytest

from tests.systems.water.solver import cases
from tests.systems.water.solver.scenarios import BACKENDS, centres, digest, pond
from tidewright.systems.water.solver import GRAVITY, Absorbing, FixedLevel, Inflow, Water, WaveMaker, basin

WAVES = [(depth, kh) for depth in (1.5, 4, 10) for kh in (0.5, 1, 2, 3, 6, 10, 20) if kh < 4.2 * depth]


@pytest.mark.parametrize(("depth", "kh"), WAVES)
def test_waves_of_six_cells_or_more_keep_airys_speed_and_their_height(depth, kh):
    error, loss = cases.standing_wave(depth, round(16 * np.pi * depth / kh), 4)
    assert abs(error) < 0.02
    assert abs(loss) < 0.01


@pytest.mark.parametrize(("across", "along"), [(1, 1), (3, 8), (9, 9), (0, 13)])
def test_waves_keep_it_in_any_direction(across, along):
    error, loss = cases.standing_wave(5, 43, along, 39, across)
    assert abs(error) < 0.02
    assert abs(loss) < 0.01


@pytest.mark.parametrize("seconds", [1 / 240, 1 / 30, 0.1])
def test_waves_keep_it_at_any_step(seconds):
    error, loss = cases.standing_wave(2, 50, 4, seconds=seconds)
    assert abs(error) < 0.02
    assert abs(loss) < 0.01


def test_without_dispersion_short_waves_travel_as_fast_as_long_ones():
    error, _ = cases.standing_wave(2, 50, 4, dispersive=False)
    kh = 2 * 4 * np.pi / 12.5
    assert (1 + error) * np.sqrt(np.tanh(kh) / kh) == pytest.approx(1, rel=0.005)


@pytest.mark.parametrize(("depth", "radius", "crater"), [(1.5, 1, 0.02), (10, 1, 0.02), (3, 2, 1)])
def test_rings_are_round_with_no_lattice_inside(depth, radius, crater):
    water = pond(100, 100, depth, dispersive=True, time_step=None)
    water.splash((12.6, 12.4), radius, crater)
    water.advance(5)
    angles, radii = np.meshgrid(np.linspace(0, 2 * np.pi, 72), np.arange(0.5, 8, 0.1))
    points = np.stack([12.6 + radii * np.cos(angles), 12.4 + radii * np.sin(angles)], axis=-1)
    rings = water.sample(points.reshape(-1, 2)).surface.reshape(radii.shape)
    assert rings.std(axis=1).max() < 0.1 * np.abs(rings).max()


def test_a_current_carries_a_train_of_waves_along_unchanged():
    def train(speed):
        edges = {"left": Inflow(3 * speed), "right": FixedLevel(0)} if speed else {}
        water = pond(1, 320, 3, dispersive=True, velocity=np.full((1, 320, 2), (speed, 0)), edges=edges)
        water.splash((36, 0), 2, 0.05)
        water.advance(5)
        return water.surface[0, 84 + 20 * speed :][:120]

    assert train(1) == pytest.approx(train(0), abs=0.15 * float(np.abs(train(0)).max()))


@pytest.mark.parametrize("slant", [0, 0.4, 1])
@pytest.mark.parametrize("column", [20, 21, 22, 23])
def test_nothing_is_felt_through_a_wall_one_cell_thick(column, slant):
    rows, columns = np.mgrid[:24, :60]
    past = columns - column - np.floor(slant * rows)
    water = Water(0 * past, np.where(past < 0, 6, 4), time_step=None, dispersive=True, solid=past == 0)
    water.splash((2.5, 3), 1, 0.5)
    water.advance(2)
    assert np.ptp(water.depth[past < 0]) > 0.05
    assert (water.depth[past > 0] == 4).all()


@pytest.mark.parametrize("slanted", [False, True])
def test_a_long_wave_runs_up_a_narrow_canal_at_its_speed(slanted):
    x, y = centres(pond(160 if slanted else 24, 160 if slanted else 226))
    along, across = ((x + y) / 2**0.5, (x - y) / 2**0.5) if slanted else (x, y - 3)
    wave = 0.002 * np.exp(-((along / 12) ** 2))
    water = Water(0 * x - 1.5, 1.5 + wave, time_step=None, dispersive=True, solid=np.abs(across) > 2)
    water.advance(9)
    crest = np.maximum(water.surface - 0.5 * water.surface[~water.solid].max(), 0)
    assert np.average(along, weights=crest) == pytest.approx(9 * np.sqrt(GRAVITY * 1.5), rel=0.07)


@pytest.mark.parametrize(("depth", "kh"), [(1.5, 0.6), (1.5, 2), (5, 1), (5, 2), (5, 8)])
def test_a_wave_maker_makes_the_height_that_it_is_asked_for(depth, kh):
    k = kh / depth
    period, columns = 2 * np.pi / np.sqrt(GRAVITY * k * np.tanh(kh)), round(32 * np.pi / k)
    edges = {"left": WaveMaker(0.02, period), "right": Absorbing()}
    water = pond(1, columns, depth, dispersive=True, time_step=None, edges=edges)
    water.advance(14 * period)
    surfaces = [
        water.advance(period / 16) or water.surface[0, columns // 4 : columns // 2] for _ in range(16)
    ]
    assert np.abs(np.fft.rfft(surfaces, axis=0)[1]).mean() / 4 == pytest.approx(0.02, rel=0.06)


def test_waves_over_a_rough_bed_neither_gain_energy_nor_lose_it():
    bed = -3 + 2.5 * np.random.default_rng(5).random((33, 45))
    water = Water(bed, -bed, time_step=None, dispersive=True)
    water.splash((4, 4), 1.5, 0.005)

    def potential():
        return np.mean([water.advance(0.1) or (water.surface**2).sum() for _ in range(100)])

    first, _, last = potential(), potential(), potential()
    assert last == pytest.approx(first, rel=0.05)


def test_more_octaves_than_the_depth_needs_change_no_bit(monkeypatch):
    def after_a_splash():
        water = pond(21, 37, 2, dispersive=True)
        water.splash((4, 2), 1.5, 0.5)
        water.step(40)
        return digest(water.get_state())

    usual = after_a_splash()
    monkeypatch.setattr(basin, "octaves_for", lambda depth: 9)
    assert after_a_splash() == usual


@pytest.mark.parametrize("shape", [(1, 2), (1, 77), (2, 2), (3, 45), (31, 6), (29, 35)])
def test_every_back_end_gets_the_same_bits_among_scattered_walls_and_cliffs(shape):
    def after_a_stir(backend):
        random = np.random.default_rng(6)
        bed = np.where(random.random(shape) < 0.15, 0.5, -6 + random.random(shape))
        depth, velocity = np.maximum(0.2 * random.random(shape) - bed, 0), random.normal(0, 0.3, (*shape, 2))
        depth, solid = depth + 0.1 * (random.random(shape) < 0.5), random.random(shape) < 0.1
        water = Water(bed, depth, 0.25, None, velocity, dispersive=True, backend=backend, solid=solid)
        water.advance(0.3)
        return digest(water.get_state())

    assert len({after_a_stir(backend) for backend in BACKENDS}) == 1


@pytest.mark.parametrize("rows", [1, 4])
@pytest.mark.parametrize("turn", [np.asarray, np.fliplr])
def test_ice_echoes_like_a_mirror_wherever_its_edge_lies(turn, rows):
    def surface(edge, frozen):
        x = np.tile(np.arange(192), (rows, 1))
        depth = 3 + 0.01 * np.exp(-(((x - edge + 30) / 8) ** 2)) * np.cos((x - edge + 30) / 5)
        water = Water(0 * depth, turn(depth), time_step=None, dispersive=True, backend="numpy")
        water.freeze(mask=turn((x >= edge) & frozen))
        water.advance(4)
        return turn(water.surface)[0] - 3

    for edge in (123, 129, 132):
        passed, echo = surface(edge, False), surface(edge, True)
        assert np.corrcoef((echo - passed)[edge - 40 : edge][::-1], passed[edge : edge + 40])[0, 1] > 0.95
