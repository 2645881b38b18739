"""Large arrays are kept once, with what has changed, and large keyframes come less often."""

import random

import numpy as np
import pytest

import tidewright as tw
from tests.systems.replay import toy
from tests.systems.replay.test_damage import layout, stored, zeroed
from tidewright.matches.match import Match
from tidewright.matches.replays import resume_setup
from tidewright.systems.replay import filters, keyframes, parts, recorder
from tidewright.systems.replay import format as wire
from tidewright.systems.replay.reader import Replay

ITEMS, TICKS = 3000, 1500


class Field(tw.Node):
    """Noise, which does not compress. One array never changes, and `stirred` items of the other do."""

    stirred: int = 10

    def _ready(self):
        self.bed, self.depth = np.random.default_rng(1).random((2, ITEMS), np.float32).copy()

    def _physics_process(self, delta):
        if (tick := self.get_tree().tick) % 100 == 0:
            self.depth[: self.stirred] = np.random.default_rng(tick).random(self.stirred)


CALM, STIRRED, WILD = toy.game(Field), toy.game(Field, stirred=500), toy.game(Field, stirred=ITEMS)


@pytest.fixture(autouse=True)
def small_parts(monkeypatch):
    monkeypatch.setattr(parts, "LARGE", 1000)
    monkeypatch.setattr(parts, "PART_ITEMS", 1024)


def record(path, game, ticks=TICKS, period=wire.KEYFRAME_PERIOD):
    """Returns the hash of each tick that may have a keyframe."""
    with Match(game, 1, toy.BOTS, "numpy", path) as match:
        hashes = {0: match.tree.state_hash()}
        while (tick := match.tree.tick + 1) <= ticks:
            match.step()
            if tick % period == 0 or tick == ticks:
                hashes[tick] = match.tree.state_hash()
    return hashes


def keyframe_hashes(path):
    replay = Replay(path)
    return {tick: replay.state(wire.KEYFRAME, tick).hash() for tick in replay.keyframes}


def test_what_does_not_change_is_written_once_and_a_spare(tmp_path):
    hashes = record(path := tmp_path / "a.replay", CALM)
    chunks = list(layout(path.read_bytes()))
    assert keyframe_hashes(path) == hashes and len(hashes) == 6
    assert [one.tick for one in chunks if one.kind == wire.PART] == [0] * 6 + [600] * 6
    assert max(one.packed for one in chunks if one.kind == wire.KEYFRAME) < 4 * ITEMS / 10


def test_a_part_is_renewed_once_the_array_has_settled_elsewhere():
    rng = np.random.default_rng(0)
    start = rng.random(1024, np.float32)
    settled = start + rng.random(1024, np.float32) / 1000
    writer, written = parts.PartWriter(), []
    sizes = [len(writer.split([one], 0, written.append)[0][1]) for one in (start, *[settled] * 5)]
    assert sizes[1] > 0 and sizes[-1] == 0 and len(set(written)) == 2


@pytest.mark.parametrize("dtype", ["?", "u1", "<i2", "<f4", "<f8", "<u8"])
def test_every_order_and_every_change_keeps_every_bit(dtype):
    rng, size = np.random.default_rng(2), np.dtype(dtype).itemsize
    bits = rng.integers(0, 2 if dtype == "?" else 256, 2500 * size, np.uint8).view(f"<i{size}")
    for order in range(filters.MAX_ORDER + 1):
        planes = np.frombuffer(filters.filtered(bits, order), np.uint8)
        assert np.array_equal(filters.unfiltered(planes, size, order), bits)
    writer, written = parts.PartWriter(), []
    for _ in range(3):
        bits = bits.copy()
        bits[rng.integers(0, 2500, 40)] = bits[:40]
        state = tw.Snapshot({}, [np.arange(3), bits.view(dtype).reshape(50, 50), np.arange(4)])
        content = keyframes.pack_snapshot(state, writer.split(state.arrays, 0, written.append))
        known = {parts.digest_of(one): one for one in written}
        back = keyframes.unpack_snapshot(content, lambda ticks, digest, known=known: known[digest])
        assert back.hash() == state.hash() and len(known) == 3


def test_a_parabola_takes_third_differences():
    assert filters.best_order(np.arange(500, dtype="<i4") ** 2)[0] == 3


@pytest.mark.parametrize(
    ("budget", "ticks", "expected"),
    [
        (4000, 1200, [0, 900, 1200]),  # the last is written though it was skipped
        (4000, 1210, [0, 900, 1210]),
        (20_000, 900, [0, 300, 600, 900]),
        (1, 3900, [0, 3600, 3900]),
    ],
)
def test_large_keyframes_come_less_often(tmp_path, monkeypatch, budget, ticks, expected):
    monkeypatch.setattr(keyframes, "BYTES_A_PERIOD", budget)
    monkeypatch.setattr(keyframes, "ALLOWANCE", 10_000)
    hashes = record(path := tmp_path / "a.replay", WILD, ticks)
    assert keyframe_hashes(path) == {tick: hashes[tick] for tick in expected}
    playback = toy.playback(path, WILD)
    with playback.tree as tree:
        assert playback.seek(900) and tree.state_hash() == hashes[900]


@pytest.mark.parametrize(
    ("game", "budget", "expected"),
    [
        (STIRRED, 10**6, [0, 300, 450, 600, 750, 900]),
        (STIRRED, 5000, [0, 300, 600, 900]),  # there is no room
        (CALM, 10**6, [0, 300, 600, 900]),  # there is no need
    ],
)
def test_heavy_keyframes_come_twice_as_often_if_there_is_room(tmp_path, monkeypatch, game, budget, expected):
    for module in (keyframes, recorder):
        monkeypatch.setattr(module, "HEAVY", 1500)
    monkeypatch.setattr(keyframes, "BYTES_A_PERIOD", budget)
    hashes = record(path := tmp_path / "a.replay", game, 900, 150)
    assert keyframe_hashes(path) == {tick: hashes[tick] for tick in expected}
    assert toy.difference(path, game) is None


@pytest.mark.parametrize("last", [600, 745])
def test_a_crash_leaves_the_last_keyframe_that_fell_due(tmp_path, monkeypatch, last):
    monkeypatch.setattr(keyframes, "BYTES_A_PERIOD", 1)
    monkeypatch.setattr(keyframes, "ALLOWANCE", 0)
    game = toy.game(lambda: Field(children=[toy.Tally(fails_at=last)]))
    hashes = record(sound := tmp_path / "sound.replay", game, last)
    with pytest.raises(ZeroDivisionError):
        record(path := tmp_path / "a.replay", game)
    replay = Replay(path)
    assert keyframe_hashes(path) == {tick: hashes[tick] for tick in (0, 600)}
    assert (replay.ticks, replay.events, replay.damage) == (last, Replay(sound).events, "")
    assert replay.result.crash.tick == last + 1 and toy.difference(path, game) is None


def test_one_damaged_byte_anywhere_loses_nothing(tmp_path):
    hashes = record(path := tmp_path / "a.replay", CALM, 600)
    whole, rng, events = path.read_bytes(), random.Random(1), Replay(path).events
    for chunk in layout(whole):
        body = chunk.offset + wire.CHUNK_SIZE
        for place in (rng.randrange(chunk.offset, body), rng.randrange(body, chunk.end)):
            path.write_bytes(
                whole[:place] + bytes([whole[place] ^ rng.randrange(1, 256)]) + whole[place + 1 :]
            )
            replay = Replay(path)
            assert replay.damage == "a damaged byte was put right", place
            assert (keyframe_hashes(path), replay.events) == (hashes, events), place


@pytest.mark.parametrize("start", [0, wire.CHUNK_SIZE], ids=["with its head", "payload"])
@pytest.mark.parametrize(
    ("game", "tick", "left"),
    [(CALM, 0, [600, 900]), (CALM, 600, [0, 300, 600, 900]), (WILD, 300, [0, 600, 900])],
)
def test_a_part_that_is_lost_costs_two_keyframes_at_most(tmp_path, game, tick, left, start):
    hashes = record(path := tmp_path / "a.replay", game, 900)
    whole = path.read_bytes()
    part = next(one for one in layout(whole) if one[:2] == (wire.PART, tick))
    damaged = Replay(stored(zeroed(whole, part.offset + start, part.end)))
    assert sorted({*damaged.keyframes, *damaged.jumps}) == left
    with resume_setup(game, damaged, "numpy").start() as match:
        assert match.tree.state_hash() == hashes[900]
    assert not Replay(match.recorder.path).damage and toy.difference(match.recorder.path, game) is None
