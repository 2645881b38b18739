"""The solver against exact solutions and laboratory measurements."""

import numpy as np
import pytest

from tests.systems.water.solver import cases
from tests.systems.water.solver.scenarios import pond
from tidewright.systems.water.solver import Absorbing, Water


@pytest.mark.parametrize("dispersive", [False, True])
def test_a_lake_round_an_island_stays_at_rest(dispersive):
    lake = cases.lake_at_rest(dispersive=dispersive)
    assert (lake.exact == 0).any()
    assert np.abs(lake.depth - lake.exact).max() < 1e-6


def test_stokers_dam_break():
    assert cases.dam_break(0.001).error < 0.002


def test_ritters_dam_break_onto_dry_land():
    assert cases.dam_break(0).error < 0.003


@pytest.mark.parametrize("dispersive", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_flow_over_a_bump_puts_its_shock_in_the_right_place(dispersive):
    assert cases.bump_with_shock(dispersive=dispersive).error < 0.003


def test_thackers_bowl():
    assert cases.thacker_bowl().error < 0.02


@pytest.mark.parametrize("dispersive", [False, True])
def test_a_closed_basin_keeps_its_volume(dispersive):
    assert cases.volume_drift(dispersive=dispersive) < 1e-6


@pytest.mark.parametrize(("height", "measured"), [(0.0185, 0.076), (0.3, 0.55)])
def test_a_solitary_wave_runs_as_far_up_a_beach_as_synolakis_measured(height, measured):
    assert cases.run_up(height)[0] == pytest.approx(measured, rel=0.1)


@pytest.mark.parametrize("dispersive", [False, True])
@pytest.mark.parametrize("width", [0.75, 3])
def test_an_absorbing_edge_reflects_little(dispersive, width):
    assert cases.reflection(dispersive, width) < 0.05


@pytest.mark.parametrize("side", ["left", "right", "bottom", "top"])
def test_every_side_absorbs(side):
    assert cases.reflection(True, 1.5, rows=4, side=side) < 0.05


@pytest.mark.parametrize("dispersive", [False, True])
def test_a_circular_impact_stays_circular(dispersive):
    water, radii = cases.round_impact(dispersive)
    assert np.ptp(radii) < 0.02 * radii.mean()
    assert water.depth == pytest.approx(water.depth.T, abs=1e-4)
    assert water.depth == pytest.approx(water.depth[::-1], abs=1e-4)


@pytest.mark.parametrize("rows", [4, pytest.param(48, marks=pytest.mark.slow)])
def test_a_river_wave_stands(rows):
    river = cases.river_wave(rows)
    river.step(20 * 120)
    before = river.surface
    river.step(10 * 120)
    length, height = cases.river_face(river)
    assert length > 2.5
    assert height > 0.75
    assert np.abs(river.surface - before)[:, :50].max() < 0.001


def test_a_crater_becomes_a_train_of_waves_that_leaves():
    def crests(dispersive):
        edges = {"left": Absorbing(), "right": Absorbing()}
        sea = pond(1, 240, 2.5, "auto", cell_size=0.2, dispersive=dispersive, damping=0.02, edges=edges)
        sea.splash((24, 0), 2, 1)
        heights = []
        for _ in range(200):
            sea.advance(0.1)
            heights.append(sea.surface[0, 180])
        sea.advance(40)
        assert np.abs(sea.surface).max() < 0.02
        return np.count_nonzero(np.diff((np.array(heights) > 0.05).astype(int)) > 0)

    assert crests(dispersive=False) <= 2
    assert crests(dispersive=True) >= 5


def test_a_side_view_is_a_slice_of_a_channel():
    depth = np.where(np.arange(80) < 40, 1.0, 0.2)
    side, channel = (Water(np.zeros((rows, 80)), [depth] * rows, backend="numpy") for rows in (1, 5))
    side.step(200)
    channel.step(200)
    assert channel.depth == pytest.approx(np.tile(side.depth, (5, 1)), abs=1e-6)
