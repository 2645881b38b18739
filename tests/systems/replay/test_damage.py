"""A damaged save goes on from the latest moment that can be trusted, and is left as it is."""

import io
import random
from dataclasses import replace
from pathlib import Path

import pytest

from tests.systems.replay import toy
from tidewright.cli import main
from tidewright.matches.replays import resume_setup
from tidewright.shell.viewer.listing import unfinished
from tidewright.systems.replay import chunks, library
from tidewright.systems.replay import format as wire
from tidewright.systems.replay.format import ReplayError
from tidewright.systems.replay.reader import Replay

GAME, TICKS = toy.GAME, 700


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    path = tmp_path_factory.mktemp("damage") / "whole.replay"
    hashes = toy.record(path, TICKS, GAME)
    return path.read_bytes(), hashes


def stored(data):
    path = library.replay_folder() / "save.replay"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    return path


def layout(data):
    file, offset = io.BytesIO(data), wire.PREAMBLE.size
    while chunk := chunks.chunk_at(file, offset):
        yield chunk
        offset = chunk.end


def zeroed(data, start, end):
    return data[:start] + bytes(len(data[start:end])) + data[end:]


def without(data, *wanted):
    for chunk in list(layout(data)):
        if chunk[:2] in wanted:
            data = zeroed(data, chunk.offset + wire.CHUNK_SIZE, chunk.end)
    return data


def continued(data, hashes):
    """Checks all that a player is promised, and returns the tick that play goes on from."""
    path = stored(data)
    with resume_setup(GAME, Replay(path), "numpy").start() as match:
        tick = match.tree.tick
        assert match.tree.state_hash() == hashes[tick] and "is damaged" in match.notice
        match.step()
    new = Replay(match.recorder.path)
    assert (new.ticks, new.damage, path.read_bytes()) == (tick + 1, "", data)
    assert toy.difference(new.path, GAME) is None
    assert [save.path for save in unfinished()] == [new.path]
    new.path.unlink()
    return tick


def flipped(data, bit):
    return data[: bit // 8] + bytes([data[bit // 8] ^ 1 << bit % 8]) + data[bit // 8 + 1 :]


def test_one_flipped_bit_anywhere_is_reported_and_loses_nothing(recorded):
    whole, hashes = recorded
    rng, sound = random.Random(1), Replay(stored(whole))
    events, ending = sound.events, sound.state(wire.KEYFRAME, TICKS).hash()
    bits = [*range(0, 8 * 36, 7), *rng.sample(range(8 * len(whole)), 80), 8 * len(whole) - 1]
    for bit in bits:
        replay = Replay(stored(flipped(whole, bit)))
        assert replay.damage and not replay.gaps, bit
        assert (replay.header, replay.ticks, replay.result) == (sound.header, TICKS, sound.result), bit
        assert (replay.events, replay.state(wire.KEYFRAME, TICKS).hash()) == (events, ending), bit
    for bit in bits[::25]:
        assert continued(flipped(whole, bit), hashes) == TICKS


@pytest.mark.parametrize(
    ("lost", "gaps", "ticks"),
    [
        ([(wire.HEAD, 0)], {}, 700),
        ([(wire.KEYFRAME, 0)], {}, 700),
        ([(wire.KEYFRAME, tick) for tick in (0, 300, 600, 700)], {}, 700),
        ([(wire.HASH, 700), (wire.END, 700)], {}, 700),
        ([(wire.INPUTS, 90)], {60: 300}, 700),
        ([(wire.INPUTS, 30), (wire.KEYFRAME, 300), (wire.KEYFRAME, 600)], {0: 700}, 700),
        ([(wire.INPUTS, 330), (wire.INPUTS, 660)], {300: 600, 630: 700}, 700),
        ([(wire.INPUTS, 690), (wire.KEYFRAME, 700)], {}, 660),
    ],
)
def test_play_goes_on_from_the_latest_trusted_moment(recorded, lost, gaps, ticks):
    whole, hashes = recorded
    assert Replay(stored(without(whole, *lost))).gaps == gaps
    assert continued(without(whole, *lost), hashes) == ticks


@pytest.mark.parametrize("seeds", [range(25), pytest.param(range(25, 600), marks=pytest.mark.slow)])
def test_zeros_noise_lost_bytes_and_cuts(recorded, seeds):
    whole, hashes = recorded
    parts = list(layout(whole))
    for seed in seeds:
        rng = random.Random(seed)
        start, size = rng.randrange(len(whole)) * (seed % 7 > 0), rng.choice([8, 64, 512, 2048])
        filling = [bytes(size), rng.randbytes(size), b"", None][seed % 4]
        end = len(whole) if filling is None else start + size
        data = whole[:start] + (filling or b"") + whole[end:]
        # Bytes that are missing also cost the chunks that slide into the damaged one.
        clear = end + size * (filling == b"")
        trusted = [one.tick for one in parts if one.kind == wire.INPUTS and one.end <= start]
        trusted += [one.tick for one in parts if one.kind == wire.KEYFRAME and one.offset >= clear]
        if trusted:
            assert continued(data, hashes) >= max(trusted), seed


def test_nothing_that_is_lost_is_shown_or_taken_over(recorded):
    whole, hashes = recorded
    damaged = stored(without(whole, (wire.KEYFRAME, 0), (wire.INPUTS, 90)))
    with resume_setup(GAME, Replay(damaged), "numpy").start() as match:
        pass
    for path in (damaged, match.recorder.path):
        playback = toy.playback(path, GAME)
        with playback.tree as tree:
            for wanted, reached in [(100, 60), (61, 300), (299, 60), (650, 650), (10, 10), (0, 0), (60, 60)]:
                playback.seek(wanted)
                assert tree.state_hash() == hashes[reached]
            playback.step()
            assert tree.state_hash() == hashes[300] and "240 ticks were lost" in playback.notes()[-1]
        with resume_setup(GAME, Replay(path), "numpy", 200, 0).start() as taken:
            assert taken.tree.state_hash() == hashes[60]


def test_a_damaged_save_is_not_recorded_over_by_its_own_continuation(recorded):
    path = stored(data := flipped(recorded[0], 9999))
    with pytest.raises(ReplayError, match="will not be replaced"):
        replace(resume_setup(GAME, Replay(path), "numpy"), record=path).start()
    assert path.read_bytes() == data


def test_with_both_headers_gone_the_refusal_says_so(recorded):
    with pytest.raises(ReplayError, match="header is destroyed"):
        Replay(stored(without(recorded[0], (wire.HEAD, 0), (wire.SPARE_HEAD, TICKS))))


def test_verify_fails_on_damage_to_a_replay_of_the_first_release(capsys):
    whole = (Path(toy.__file__).parents[2] / "fixtures" / "duel-board.replay").read_bytes()
    for data in (flipped(whole, 8 * 60), whole[:-5], zeroed(whole, len(whole) // 2, len(whole) // 2 + 99)):
        assert main(["verify", str(stored(data)), "--backend", "numpy"]) == 1
        said = capsys.readouterr().out
        assert "damaged" in said and "every keyframe agrees" in said


def test_the_bytes_read_grow_with_the_file_however_often_it_is_damaged(recorded, monkeypatch):
    class Counting(io.FileIO):
        def read(self, size):
            reads.append(len(data := super().read(size)))
            return data

    start = recorded[0][: next(one.end for one in layout(recorded[0]) if one.kind == wire.KEYFRAME)]
    paths = [library.replay_folder().parent / f"{count}.replay" for count in (500, 2000)]
    stored(b"")
    for path in paths:
        path.write_bytes(start + (b"INPT" * 9 + wire.pack_chunk(wire.MARKS, 0, b"[]")) * int(path.stem))
    monkeypatch.setattr(Path, "open", lambda path, mode: Counting(path))
    totals = []
    for path in paths:
        reads = []
        assert Replay(path).damage
        totals.append(sum(reads))
    assert totals[1] < 4.5 * totals[0]
