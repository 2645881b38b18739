"""Each edge, setting and edit has the effect that its unit promises."""

import numpy as np
import pytest
from PIL import Image

from tests.systems.water.solver.scenarios import centres, pond
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.systems.water.solver import (
    Absorbing,
    FixedLevel,
    Inflow,
    Source,
    Wall,
    Water,
    WaveMaker,
    bed_from_image,
)


def gauge(water, x, seconds):
    """The surface at x, each twentieth of a second."""
    heights = []
    for _ in range(seconds * 20):
        water.step(6)
        heights.append(water.sample([[x, 0]]).surface[0])
    return np.array(heights)


def current(speed, **settings):
    """A channel 1 m deep."""
    edges = {"left": Inflow(speed), "right": FixedLevel(1.0)}
    velocity = np.tile([speed, 0], (1, 200, 1))
    return Water(np.zeros((1, 200)), np.ones((1, 200)), velocity=velocity, edges=edges, **settings)


@pytest.mark.parametrize("side", ["left", "right", "bottom", "top"])
@pytest.mark.parametrize("start", [0.0, 1.0])
def test_an_inflow_brings_its_discharge_to_wet_or_dry_land(side, start):
    water = pond(20, 20, start, "auto", edges={side: Inflow(0.2)})
    water.step(240)
    assert water.volume - start * 25 == pytest.approx(0.2 * 5 * 2, rel=0.01)


def test_an_inflow_can_be_kept_to_its_channel():
    bed = np.zeros((20, 20))
    bed[8:12] = -1
    water = Water(bed, 0 * bed, edges={"left": Inflow(0.2, below=-0.5)})
    water.step(240)
    assert water.volume == pytest.approx(0.2 * 1 * 2, rel=0.01)


def test_an_inflow_with_a_depth_is_a_torrent():
    water = pond(1, 40, 0.0, "auto", edges={"left": Inflow(1.5, depth=0.3), "right": FixedLevel(-1)})
    water.step(600)
    assert water.depth[:, :-1] == pytest.approx(0.3, abs=0.002)  # the last cell is at the waterfall's lip
    assert water.velocity[:, :-1, 0] == pytest.approx(5, abs=0.03)


@pytest.mark.parametrize("edge", [FixedLevel, Absorbing])
@pytest.mark.parametrize("level", [-0.3, 0.3])
def test_a_basin_fills_or_drains_to_the_level_outside(edge, level):
    water = pond(1, 16, 1.0, "auto", friction=0.1, damping=0.3, edges={"left": edge(level)})
    water.step(20 * 120)
    # A fixed level leaves the basin sloshing, which the window averages out.
    assert np.average(gauge(water, 4, 15), weights=np.hanning(300)) == pytest.approx(level, abs=0.005)


@pytest.mark.parametrize(("dispersive", "period"), [(False, 4), (True, 4), (True, 2)])
def test_a_wave_maker_makes_its_height_and_period(dispersive, period):
    edges = {"left": WaveMaker(0.05, period), "right": Absorbing()}
    heights = gauge(pond(backend="auto", dispersive=dispersive, edges=edges), 5, 28)[-8 * 20 :]
    assert np.ptp(heights) == pytest.approx(0.05, rel=0.1)
    assert np.abs(np.fft.rfft(heights)).argmax() == 8 // period


def test_a_wave_maker_plays_a_series_from_when_it_is_set():
    water = pond(backend="auto", edges={"right": Absorbing()})
    water.step(120)
    water.edges = {"left": WaveMaker(series=(0, 0.02, 0.02, 0), interval=1)}
    heights = gauge(water, np.sqrt(9.81 * 2), 6)  # a second's travel from the edge
    assert heights == pytest.approx(
        np.interp(np.arange(1, 121) / 20, [1, 2, 3, 4], [0, 0.02, 0.02, 0]), abs=0.002
    )
    water.edges = {"left": WaveMaker(series=(0, 0.02), interval=1, repeat=True)}
    assert gauge(water, 1, 8)[-40:].max() > 0.015


def test_a_choppy_sea_varies_along_its_crests():
    def variation(choppiness):
        water = pond(60, 40, backend="auto", edges={"left": WaveMaker(0.3, 2, choppiness)})
        water.advance(3)
        return np.ptp(water.surface, axis=0).max()

    assert variation(0) < 1e-5
    assert variation(0.6) > 0.1


def test_edges_change_while_running():
    water = pond(edges={"left": Inflow(0.5)})
    water.step(60)
    water.edges = {"left": Wall()}
    water.step()
    volume = water.volume
    water.step(60)
    assert water.volume == pytest.approx(volume, rel=1e-6)
    assert dict(water.edges) == dict.fromkeys(["left", "right", "bottom", "top"], Wall())


@pytest.mark.parametrize("rows", [1, 20])
@pytest.mark.parametrize("rate", [0.5, -0.5])
def test_sources_and_drains_keep_to_their_rate(rows, rate):
    water = pond(rows, 20, sources=[Source((2, 2), rate)])
    volume = water.volume
    water.step(120)
    assert water.volume - volume == pytest.approx(rate, rel=0.001)


def test_a_drain_stops_at_the_bed():
    water = pond(1, 8, 0.1, sources=[Source((1, 0), -5, 3)])
    water.step(120)
    assert not water.depth.any()


@pytest.mark.parametrize(("wind", "drag"), [((20, 0), 0.1), ((0, -10), 0.3)])
def test_wind_piles_water_up_downwind(wind, drag):
    water = pond(24, 24, 1.0, "auto", wind=wind, wind_drag=drag)
    slopes = []
    for _ in range(300):
        water.step(12)
        slopes.append(water.sample([[3, 3]]).slope[0])
    expected = 1.2e-3 * drag * np.hypot(*wind) * np.array(wind) / (9.81 * 1.0)
    assert np.mean(slopes, axis=0) == pytest.approx(expected, rel=0.05, abs=1e-6)


@pytest.mark.parametrize("heading", [(1, 0), (0.6, 0.8)])
def test_friction_is_quadratic(heading):
    velocity = np.tile(np.multiply(heading, 2), (64, 64, 1))
    water = Water(np.zeros((64, 64)), np.full((64, 64), 0.5), velocity=velocity, friction=0.05)
    water.step(120)
    assert water.velocity[32, 32] == pytest.approx(np.multiply(heading, 2 / (1 + 0.05 * 2 / 0.5)), rel=0.005)


@pytest.mark.parametrize("dispersive", [False, True])
def test_damping_fades_a_ripple_by_its_wavenumber_squared(dispersive):
    k = 2 * np.pi / 4
    mode = np.cos(k * (np.arange(32) + 0.5) * 0.25)

    def height(damping):
        water = Water([0 * mode], [1 + 0.001 * mode], dispersive=dispersive, damping=damping)
        return np.abs(gauge(water, 0, 10)[-40:] - 1).max()

    assert height(0.05) / height(0) == pytest.approx(np.exp(-0.05 * k * k / 2 * 8.5), rel=0.08)


@pytest.mark.parametrize("barrier", ["solid", "ice"])
@pytest.mark.parametrize("rows", [1, 6])
def test_obstacles_and_ice_reflect_like_a_wall(barrier, rows):
    water, walled = (pond(rows, columns, dispersive=True, damping=0.02) for columns in (80, 40))
    mask = np.zeros(water.shape, bool)
    mask[:, 40] = True
    if barrier == "solid":
        water.solid = mask
    else:
        water.freeze(mask=mask)
    for each in (water, walled):
        each.splash((4, 0.7), 1.5, 0.3)
        each.step(400)
    assert water.surface[:, :40] == pytest.approx(walled.surface, abs=0.003)
    assert np.abs(walled.surface[:, -1]).max() > 0.003
    assert not water.surface[:, 41:].any()
    assert (water.depth[mask] == (0 if barrier == "solid" else 2)).all()


def test_ice_keeps_its_shape_and_volume_until_it_thaws():
    water = pond(30, 30, wind=(10, 0), sources=[Source((4, 4), 0.0)])
    water.splash((4, 4), 1, 0.5)
    water.step(10)
    volume = water.volume
    water.freeze((4, 4), 1.5)
    ice, shape = water.frozen, water.depth
    assert ice.sum() * 0.25**2 == pytest.approx(np.pi * 1.5**2, rel=0.05)
    water.splash((4, 5), 1, 0.5)
    water.displace([[4, 4]], 1.0)
    water.step(100)
    assert np.array_equal(water.depth[ice], shape[ice])
    assert not water.velocity[ice].any()
    water.thaw()
    water.step(30)
    assert not water.frozen.any()
    assert np.abs(water.depth - shape)[ice].max() > 0.1
    assert water.volume == pytest.approx(volume, rel=1e-6)


def test_removing_an_obstacle_breaks_a_dam():
    solid = (np.arange(40) == 20)[None]
    water = Water(np.zeros((1, 40)), [np.arange(40) < 20], solid=solid, backend="numpy")
    water.step(60)
    assert water.depth[0, 20:].max() == 0
    water.solid = np.zeros((1, 40))
    water.step(60)
    assert water.depth[0, 20] == pytest.approx(4 / 9, abs=0.06)


def test_sculpting_raises_an_island_and_keeps_the_water():
    water = pond(30, 30, 1.0, friction=0.01)
    volume = water.volume
    water.sculpt((3.625, 3.625), 2, 2.0)
    assert water.bed[14, 14] == pytest.approx(1.0)
    assert water.bed[0, 0] == -1
    water.advance(4)
    assert water.depth[14, 14] < 0.005
    water.bed = np.full((30, 30), -3)
    assert (water.bed == -3).all()
    assert water.volume == pytest.approx(volume, rel=1e-6)


def test_a_beach_floods_foams_and_dries():
    bed = np.linspace(-1, 0.6, 80)
    edges = {"left": WaveMaker(series=(0, 0.3, 0), interval=0.6)}
    water = Water([bed], [np.maximum(-bed, 0)], friction=0.003, edges=edges, foaming=True, drying_time=10)
    sand, depths, foams, wetness = np.searchsorted(bed, 0.15), [], [], []
    for _ in range(250):
        water.step(12)
        depths.append(water.depth[0, sand])
        foams.append(water.foam[0, 45:].max())
        wetness.append(water.wetness[0, sand])
    assert depths[0] == 0 == wetness[0]
    assert max(depths) > 0.02
    assert max(foams) > 0.3
    left = np.flatnonzero(np.array(wetness) == 1)[-1]
    assert wetness[left + 50] == pytest.approx(0.5, abs=0.02)
    assert wetness[-1] == 0


def test_bores_foam_but_gentle_swell_does_not_and_foam_changes_nothing():
    def dam(foaming):
        water = Water(np.zeros((1, 80)), [np.where(np.arange(80) < 40, 1.5, 0.4)], foaming=foaming)
        water.step(150)
        return water

    assert dam(True).foam[0, 45:].max() > 0.5
    assert np.array_equal(dam(True).depth, dam(False).depth)
    swell = pond(backend="auto", foaming=True, edges={"left": WaveMaker(0.1, 4), "right": Absorbing()})
    swell.advance(10)
    assert not swell.foam.any()


def test_foam_drifts_with_the_current_and_fades():
    water = current(1.0, foam_lifetime=2)
    water.add_foam([[20, 0]], 0.2)
    water.step(240)
    assert water.foam.sum() * 0.25 == pytest.approx(0.2 / np.e, rel=0.02)
    assert np.average(centres(water)[0], weights=water.foam) == pytest.approx(22, abs=0.05)


def test_dye_drifts_with_the_current_and_stays_sharp():
    water = current(1.0)
    water.pour_dye((10, 0), 2, (1, 0.5, 0), concentration=0.8)
    water.step(1200)
    dye = water.dye[0]
    assert np.average(centres(water)[0][0], weights=dye[:, 3]) == pytest.approx(20, abs=0.05)
    assert dye[80] == pytest.approx([1, 0.5, 0, 0.8], abs=0.08)
    water.fade_dye(0.75)
    assert water.dye[0, 80] == pytest.approx(dye[80] * (1, 1, 1, 0.25), abs=1e-5)
    water.clear_dye()
    water.fade_dye(0.5)
    assert not water.dye.any()


def test_dyes_mix_and_none_is_lost_in_waves():
    water = pond(30, 30, backend="auto")
    water.pour_dye((4, 4), 2, (1, 0, 0))
    water.pour_dye((4, 4), 2, (0, 0, 1), concentration=0.5)
    water.splash((2, 3), 1, 1)
    water.step()
    assert water.dye[16, 16] == pytest.approx([0.5, 0, 0.5, 1], abs=1e-4)
    amount = (water.dye[..., 3] * water.depth).sum()
    water.step(600)
    assert (water.dye[..., 3] * water.depth).sum() == pytest.approx(amount, rel=1e-3)


def test_features_that_are_off_keep_no_layer():
    water = pond(dispersive=True, foaming=True)
    water.dispersive = water.foaming = False
    assert list(water.get_state()["fields"]) == ["depth", "u", "v", "bed"]


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
def test_a_bed_from_an_image(tmp_path, dtype):
    white = np.iinfo(dtype).max
    Image.fromarray(np.array([[white, white], [0, 1]], dtype)).save(tmp_path / "bed.png")
    bed = bed_from_image(tmp_path / "bed.png", -3, 1)
    assert bed == pytest.approx(np.array([[-3, -3 + 4 / white], [1, 1]]))
    resampled = bed_from_image(tmp_path / "bed.png", -3, 1, shape=(3, 5))
    assert resampled[:, 0] == pytest.approx([-3, -1, 1])
    assert resampled.shape == (3, 5)


def test_a_file_that_is_no_image_is_named(tmp_path):
    (tmp_path / "bed.png").write_text("sand")
    with pytest.raises(InvalidValueError, match=r"bed\.png cannot be read"):
        bed_from_image(tmp_path / "bed.png", -3, 1)
