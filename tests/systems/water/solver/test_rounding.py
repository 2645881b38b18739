"""A large water is rounded on the ticks that a replay keeps, so that they are small."""

import numpy as np
import pytest
from pytest import approx

import tidewright as tw
from tests.systems.water.solver.scenarios import BACKENDS, digest
from tidewright.systems.replay import fields
from tidewright.systems.replay.format import KEYFRAME_PERIOD
from tidewright.systems.replay.keyframes import StatePacker
from tidewright.systems.water import plugin
from tidewright.systems.water.solver import choice, rounding, tiles


@pytest.fixture(autouse=True)
def small_grids_too(monkeypatch):
    monkeypatch.setattr(tiles, "LEAST_CELLS", 0)


def canals(backend="numpy", height=0.2, columns=160, **settings):
    """Three rough ones, of which the middle one lies still."""
    bed = np.random.default_rng(0).uniform(0, 0.02, (176, columns))
    bed[20:80] = bed[96:156] = 2
    tree = tw.SceneTree(backend=backend)
    water = tree.root.add_child(tw.Water2D(bed=bed, level=1.0, dispersive=False, **settings))
    for y in (2, 42):
        water.splash((5, y), 2, height)
    return tree, water.solver


def test_it_is_what_a_replay_expects():
    assert KEYFRAME_PERIOD // 2 % rounding.ROUNDING_TICKS == 0 and fields.GRAIN == rounding.GRAIN


@pytest.mark.parametrize(("sparse", "foaming"), [(True, True), (False, False)])
def test_back_ends_round_alike_and_a_snapshot_sees_it(monkeypatch, sparse, foaming):
    monkeypatch.setattr(choice, "is_sparse", lambda grid, flow: sparse)
    monkeypatch.setattr(plugin, "ROUNDING_TICKS", 10)
    found = set()
    for backend in BACKENDS:
        tree, water = canals(backend, columns=400, foaming=foaming)
        with tree:
            still = water.depth[80:96]
            for ticks in (9, 1):
                tree.step(ticks)
                state = tree.snapshot()
            assert not (water.depth[4:12, 15:25] % rounding.GRAIN).any()
            assert np.array_equal(water.depth[80:96], still)
            tree.step(12)
            found.add(tree.state_hash())
            tree.restore(state)
            tree.step(12)
            found.add(tree.state_hash())
    assert len(found) == 1


@pytest.mark.parametrize("backend", BACKENDS)
def test_rounding_adds_no_water(backend):
    """At this depth every other number is a tie."""
    bed = np.random.default_rng(0).uniform(0, 0.02, (64, 64))
    tree = tw.SceneTree(backend=backend)
    with tree:
        water = tree.root.add_child(tw.Water2D(bed=bed, level=20.0, dispersive=False))
        water.splash((8, 8), 6, 0.5)
        tree.step(20)
        before = water.solver.depth.astype(float)
        water.solver._basin.round_moving()
        change = (water.solver.depth - before) / rounding.GRAIN
        speeds = water.solver._basin.backend.read("flow")[1:3]
    assert np.count_nonzero(change) > 1000 and abs(change.mean()) < 0.02
    assert not np.signbit(speeds[speeds == 0]).any()


def test_a_faint_wave_and_the_volume_are_as_they_would_have_been(monkeypatch):
    def after_ten_seconds():
        tree, water = canals(height=0.005)
        tree.step(601)
        return water.surface[:20] - 1, water.volume, digest(water.get_state())

    rounded, volume, state = after_ten_seconds()
    monkeypatch.setattr(plugin, "ROUNDING_TICKS", 10**9)
    wave, whole, other_state = after_ten_seconds()
    assert np.abs(rounded - wave).max() < 0.01 * 0.005 and volume == approx(whole, rel=1e-7)
    assert state != other_state


def test_a_keyframe_is_a_third_smaller_than_one_of_the_tick_before(monkeypatch):
    monkeypatch.setattr("tidewright.systems.replay.parts.LARGE", 1000)
    (tree, _), sizes = canals(), []
    first = tree.snapshot()
    for ticks in (KEYFRAME_PERIOD - 1, 1):
        tree.step(ticks)
        (packer := StatePacker()).pack(b"KEYF", 0, first)
        sizes.append(len(packer.pack(b"KEYF", tree.tick, tree.snapshot())))
    assert sizes[1] < sizes[0] * 2 / 3
