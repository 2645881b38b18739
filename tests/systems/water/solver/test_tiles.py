"""Dry and still tiles are not stepped, and nothing shows it."""

import gc
import mmap
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

import tidewright as tw
from tests.systems.water.solver.scenarios import BACKENDS, centres, digest, pond
from tidewright.systems.water.solver import (
    Absorbing,
    Inflow,
    Source,
    Water,
    WaveMaker,
    bands,
    choice,
    pages,
    tiles,
)


@pytest.fixture(autouse=True)
def small_grids_too(monkeypatch):
    monkeypatch.setattr(tiles, "LEAST_CELLS", 0)


def stepped(water):
    """The share of its tiles."""
    return np.count_nonzero(water._basin.tiles.modes) / water._basin.tiles.modes.size


def unsleeping(monkeypatch, make):
    with monkeypatch.context() as patch:
        patch.setattr(tiles, "LEAST_CELLS", 10**9)
        return make()


def ponds(backend="numpy", rows=75, columns=127, **settings):
    """A large pond and a small one, in a plain."""
    x, y = np.meshgrid(np.arange(columns), np.arange(rows))
    bed = (
        np.minimum(np.minimum(np.hypot(x - 28, y - 30) / 25, np.hypot(x - columns, y - rows) / 12) - 1, 0.25)
        * 0.6
    )
    return Water(bed, np.maximum(-bed, 0), time_step=1 / 60, backend=backend, **settings)


LIVELY = {
    "dispersive": True,
    "damping": 0.3,
    "friction": 0.02,
    "foaming": True,
    "foam_lifetime": 0.05,
    "drying_time": 0.2,
}
EVENTS = {
    90: lambda water: water.splash((31, 18), 0.5, 0.002, foam=0.5),
    99: lambda water: water.pour_dye((7, 7), 1, (1, 0, 0)),
    104: lambda water: water.sculpt((22, 4), 1, 0.1),
    130: lambda water: water.freeze((7, 7), 1),
    131: lambda water: setattr(water, "sources", [Source((20, 15), 0.02), Source((7, 9), -1e-5)]),
    140: lambda water: water.fade_dye(0.5),
    150: lambda water: setattr(water, "sources", []),
    160: lambda water: setattr(water, "edges", {"top": Absorbing()}),
    175: lambda water: setattr(water, "edges", {"top": tw.Wall()}),
    200: lambda water: setattr(water, "dispersive", not water.dispersive),
    210: lambda water: water.push([(4, 8)], (1e-4, 0)),
}


def play(water, first, last, every=10):
    hashes, shares = [], []
    for step in range(first, last):
        EVENTS.get(step, id)(water)
        if step % every == 0:
            hashes.append(digest(water.get_state()))
        water.step()
        shares.append(stepped(water))
    return [*hashes, digest(water.get_state())], shares


@pytest.mark.parametrize(
    "settings", [LIVELY, pytest.param({"damping": 0.3}, marks=pytest.mark.slow)], ids=["lively", "plain"]
)
@pytest.mark.parametrize("sparse", [True, pytest.param(False, marks=pytest.mark.slow)])
def test_back_ends_are_identical_while_tiles_sleep_and_wake(settings, sparse, monkeypatch):
    from tidewright.systems.water.solver import gl_kernels

    monkeypatch.setattr(choice, "is_sparse", lambda grid, flow: sparse)
    monkeypatch.setattr(gl_kernels, "MAX_GROUPS", 7)  # so that dispatches are folded
    (hashes, shares), *others = (play(ponds(backend, **settings), 0, 240) for backend in BACKENDS)
    assert others == [(hashes, shares)] * 2
    assert shares[89] == 0 and 0 < shares[95] < 0.3 and (np.diff(shares[95:]) < 0).any()


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_restore_at_any_step_carries_on_exactly(backend):
    water = ponds(**LIVELY)
    play(water, 0, 70, every=1000)
    for step in range(70, 210, 11 if backend == "numpy" else 37):
        copy, last = Water.from_state(water.get_state(), backend), step + (11 if backend == "numpy" else 37)
        assert play(copy, step, last, every=1)[0][-1] == play(water, step, last, every=1000)[0][-1]


def test_sleeping_and_waking_change_little_and_lose_no_water(monkeypatch):
    water, awake = ponds(**LIVELY), unsleeping(monkeypatch, lambda: ponds(**LIVELY))
    for one in (water, awake):
        one.marks_high_water = True
        play(one, 0, 400, every=1000)
    assert water.surface == approx(awake.surface, abs=1e-4)
    assert water.volume == approx(awake.volume, rel=1e-6)
    assert water.high_water == approx(awake.high_water, abs=1e-4)
    assert water.dye[..., 3] == approx(awake.dye[..., 3], abs=0.01) and awake.dye[..., 3].max() > 0.3


@pytest.mark.parametrize(
    ("depth", "dispersive", "height"), [(2, False, 0.1), (2, True, 0.1), (10, True, 0.1), (1, True, 0.005)]
)
def test_a_wave_crosses_sleeping_water_as_it_does_waking_water(monkeypatch, depth, dispersive, height):
    def make():
        return pond(32, 480, depth, dispersive=dispersive, time_step=1 / 80)

    water, awake = make(), unsleeping(monkeypatch, make)
    for one in (water, awake):
        one.step(90)
        one.splash((3, 4), 2, height)
    assert stepped(water) == 0
    for _ in range(6):
        for one in (water, awake):
            one.step(200)
        wave = awake.surface
        assert np.abs(water.surface - wave).max() < 0.01 * np.abs(wave).max()


def test_a_flood_runs_over_dry_tiles_to_the_last_bit(monkeypatch):
    def make():
        depth = np.zeros((70, 250))
        depth[20:50, :20] = 3
        return Water(0 * depth, depth, time_step=None, dispersive=True, backend="numpy")

    water, awake = make(), unsleeping(monkeypatch, make)
    for one in (water, awake):
        one.advance(1)
    assert stepped(water) < 0.4
    for one in (water, awake):
        one.advance(5)
    assert awake.depth[:, 130].max() > 0.01 and np.array_equal(water.depth, awake.depth)


@pytest.mark.parametrize(
    "change",
    [
        {"wind": (2, 0)},
        {"sources": [Source((2, 2), 0.002)]},
        {"sources": [Source((2, 2), -0.002)]},
        {"edges": {"left": Inflow(0.001)}},
        {"edges": {"right": WaveMaker(0.02, 3)}},
        {"edges": {"left": Absorbing(0.01)}},
        {"bed": np.tile(np.linspace(-1, -0.99, 160), (32, 1))},
        {"foaming": True},
    ],
    ids=lambda change: f"{change}"[:40],
)
def test_the_gentlest_cause_wakes_a_lake(monkeypatch, change):
    def make():
        return pond(32, 160, 1.0, time_step=1 / 30)

    water, awake = make(), unsleeping(monkeypatch, make)
    for one in (water, awake):
        one.step(90)
        for name, value in change.items():
            setattr(one, name, value)
        one.step(900)
    assert water.surface == approx(awake.surface, abs=2e-4)
    assert water.volume == approx(awake.volume, rel=2e-6)
    assert np.array_equal(water.wetness, awake.wetness)


@pytest.mark.parametrize(
    ("height", "depth", "altitude", "cell_size", "time_step"),
    [(0.3, 4000, 0, 100, 0.25), (0.05, 2, 1000, 0.25, 1 / 60), (0.005, 2, 0, 0.25, 1 / 60)],
    ids=["tsunami", "mountain lake", "faint"],
)
def test_a_long_low_wave_is_not_taken_for_still_water(
    monkeypatch, height, depth, altitude, cell_size, time_step
):
    def make():
        hump = np.tile(height * np.exp(-((np.arange(400) / 120) ** 2)), (16, 1))
        return Water(0 * hump + altitude - depth, depth + hump, cell_size, time_step, backend="numpy")

    water, awake = make(), unsleeping(monkeypatch, make)
    start = water.depth
    for one in (water, awake):
        one.step(400)
    assert np.abs(awake.depth - start).max() > height / 2
    assert np.abs(water.depth - awake.depth).max() < 0.01 * height


def test_a_film_of_rain_runs_into_a_pond(monkeypatch):
    def make():
        bowl = np.tile(((np.arange(96) - 48) / 48) ** 2, (16, 1))
        return Water(bowl, 0 * bowl + 0.001, time_step=1 / 30, friction=0.003, backend="numpy")

    water, awake = make(), unsleeping(monkeypatch, make)
    for one in (water, awake):
        one.step(900)
    assert awake.depth.max() > 0.005 and water.depth == approx(awake.depth, abs=1e-4)


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("side", ["right", "top", "bottom"])
def test_an_open_edge_floods_dry_land_only_where_that_is_low(monkeypatch, backend, side):
    def make(backend):
        bed = np.full((113, 114), 2.0)
        bed[-30:, -30:] = bed[:20, :10] = 0
        return Water(bed, 0 * bed, backend=backend, edges={side: tw.FixedLevel(1)})

    water, awake = make(backend), unsleeping(monkeypatch, lambda: make("numpy"))
    for one in (water, awake):
        one.step(40)
    assert awake.volume > 0.1 and np.array_equal(water.depth, awake.depth)
    assert stepped(water) < 0.3


def test_local_edits_give_what_a_fresh_water_would_have():
    water, random = ponds(), np.random.default_rng(2)
    water._basin.blocks()
    for place in random.uniform(-1, (33, 20), (30, 2)):
        water.sculpt(place, 1.5, random.uniform(-3, 3))
        water.freeze(place + 1, 1)
        water.thaw(place, 1)
        water.sources = [Source(np.clip(place, 0, 18), 0.1), Source(np.clip(place, 1, 17), 0.2)]
        edited, fresh = water._basin, Water.from_state(water.get_state(), "numpy")._basin
        assert edited.blocks() == fresh.blocks() and np.array_equal(edited.ground(), fresh.ground())
        assert np.array_equal(edited.backend.read("cover"), fresh.backend.read("cover"))
    assert edited.blocks()


def test_a_thaw_lets_sleeping_water_through():
    water = pond(32, 160, 1.0, damping=0.1)
    x, _ = centres(water)
    state = water.get_state()
    state["fields"]["depth"][:, :82] += 0.1
    water.set_state(state)
    water.freeze(mask=abs(x - 20) < 1)
    water.step(100)
    assert stepped(water) == 0
    water.thaw()
    water.advance(4)
    assert water.sample([(28, 4)]).surface == approx(0.05, abs=0.01)


def harbour(backend):
    tree = tw.SceneTree(backend=backend)
    bed = np.tile(np.where(np.arange(160)[:, None] < 48, 0.0, 2.0), 192)
    lake = tree.root.add_child(tw.Water2D(bed=bed, level=1.0))
    tree.step(80)
    assert stepped(lake.solver) == 0
    tree.root.add_child(tw.RigidBody2D(position=(4, 6), mass=200, linear_velocity=(3, 0)))
    tree.root.add_child(tw.StaticBody2D(position=(44, 6))).add_component(tw.Velocity(linear=(0, 1)))
    tree.step(30)
    assert 0 < stepped(lake.solver) < 1 and np.ptp(lake.solver.surface[:48, :48]) > 0.001
    with tree:
        return tree.state_hash()


def test_bodies_wake_the_water_round_them_alike_on_every_back_end():
    assert len({harbour(backend) for backend in BACKENDS}) == 1


def plain_with_a_pool(backend, rows=290, columns=301):
    depth = np.zeros((rows, columns))
    depth[20:40, 20:40] = 1
    bed = np.random.default_rng(0).uniform(0, 0.01, depth.shape) - depth
    return Water(bed, depth, time_step=1 / 60, backend=backend, manning=0.02, marks_high_water=True, **LIVELY)


def test_an_atlas_grows_as_water_is_poured_on_the_land():
    places = np.random.default_rng(1).uniform(0, 72, (40, 2))

    def history(backend):
        water, found = plain_with_a_pool(backend), []
        found.append(digest(vars(water.sample(places[:5]))))
        for count in (2, 40):
            water.sources = [Source(place, 0.5) for place in places[:count]]
            water.step(7)
            water.splash(places[1], 3, 0.1, foam=1)
            water.sculpt(places[-count], 5, 0.3)
            water.step(2)
            found.append(digest(water.get_state()))
        assert backend == "numpy" or water._basin.backend.texture("flow").width > pages.atlas_size(0)[0]
        return found

    assert history("numpy") == history("compute") == history("fragment")


@pytest.mark.parametrize("backend", ["numpy", "compute"])
@pytest.mark.parametrize("shape", [(290, 301), (330, 280)])
def test_snapshots_share_the_bands_that_have_not_changed(backend, shape, monkeypatch):
    monkeypatch.setattr(bands, "BAND_CELLS", 7000)
    water, kept = plain_with_a_pool(backend, *shape), []
    for change in (
        lambda: water.splash((7, 7), 1, 0.2),
        lambda: water.sculpt((0, 70), 3, 1.0),
        lambda: water.pour_dye((7, 7), 2, (1, 0, 0)),
        lambda: water.fade_dye(0.5),
        lambda: setattr(water, "marks_high_water", False) or setattr(water, "marks_high_water", True),
        lambda: setattr(water, "sources", [Source((69, 1), 1.0)]),
    ):
        for act in (change, lambda: water.step(5)):
            act()
            kept.append((water._state(banded=True), digest(water.get_state())))
    for state, expected in kept:
        assert digest(Water.from_state(state, "numpy").get_state()) == expected
    before, after = (state["bands"]["flow"] for state, _ in kept[:2])
    assert before[0] is not after[0] and before[-1] is after[-1]


def megabytes_held(backend, wet_rows):
    """By a grid of a million cells: its textures, or else what the process gives back when it goes."""
    depth = np.zeros((1024, 1024), np.float32)
    depth[:wet_rows] = 1
    water = Water(-depth, depth, backend=backend, wind=(3, 0), **LIVELY)  # which keeps it awake
    water.step()
    if backend == "compute":
        textures = water._basin.backend._textures.values()
        return sum(4 * one.components * one.width * one.height for one in textures) / 1e6

    def resident():
        gc.collect()
        return int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE / 1e6

    held = resident()
    del water
    return held - resident()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has /proc")
@pytest.mark.parametrize("backend", ["numpy", "compute"])
def test_memory_follows_the_wet_area(backend):
    script = "from tests.systems.water.solver.test_tiles import megabytes_held as held\n"
    script += f"print(held({backend!r}, 64), held({backend!r}, 320))"
    variables = os.environ | {"MALLOC_MMAP_THRESHOLD_": "65536"}  # or malloc keeps some of what is freed
    printed = subprocess.check_output(
        [sys.executable, "-c", script], env=variables, cwd=Path(__file__).parents[4]
    )
    little, more = map(float, printed.split())
    assert little < 45 and 20 < more - little < 60  # all water takes 130 MB
