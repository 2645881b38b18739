import json
import random
import struct
import sys
import zlib

import numpy as np
import pytest

import tidewright as tw
from tests.systems.replay import toy
from tidewright.matches.replays import open_replay
from tidewright.systems.replay import format as wire
from tidewright.systems.replay.format import ReplayError
from tidewright.systems.replay.keyframes import pack_snapshot, unpack_snapshot
from tidewright.systems.replay.reader import Replay


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    path = tmp_path_factory.mktemp("format") / "whole.replay"
    toy.record(path, 330)
    return path.read_bytes()


def chunks(data):
    offset, found = wire.PREAMBLE.size, []
    while offset < len(data):
        kind, tick, packed, _, _ = wire.CHUNK.unpack_from(data, offset)
        offset += wire.CHUNK_SIZE + packed
        found.append((kind, tick, zlib.decompress(data[offset - packed : offset])))
    return found


def joined(parts):
    return wire.PREAMBLE.pack(wire.SIGNATURE, wire.VERSION) + b"".join(
        wire.pack_chunk(*part) for part in parts
    )


def raw_chunk(kind, tick, payload, size):
    head = wire.CHUNK.pack(kind, tick, len(payload), size, zlib.crc32(payload))
    return head + struct.pack("<I", zlib.crc32(head)) + payload


@pytest.fixture
def file(tmp_path):
    def holding(data):
        (tmp_path / "x.replay").write_bytes(data)
        return tmp_path / "x.replay"

    return holding


@pytest.mark.parametrize(
    "dtype", ["?", "i1", "u1", "<i2", "<u2", "<f2", "<i4", "<u4", "<f4", "<i8", "<u8", "<f8"]
)
def test_keyframes_keep_every_bit(dtype):
    noise = np.random.default_rng(1).integers(0, 2 if dtype == "?" else 256, 4096, np.uint8).view(dtype)
    arrays = [noise.reshape(-1, 4), noise[:0].reshape(0, 3), noise[:1].reshape(())]
    back = unpack_snapshot(pack_snapshot(tw.Snapshot({"tick": 0}, arrays)))
    assert [(a.dtype, a.shape, a.tobytes()) for a in back.arrays] == [
        (a.dtype, a.shape, a.tobytes()) for a in arrays
    ]


def test_the_filter_is_the_documented_one():
    content = pack_snapshot(tw.Snapshot({}, [np.array([1, 0, 300], "<i2")]))
    assert content[-6:] == bytes([2, 1, 600 % 256, 0, 0, 600 // 256])


@pytest.mark.parametrize("zeros", [0, 5000])
def test_a_cut_file_plays_up_to_the_cut_and_says_so(whole, file, zeros):
    lengths = []
    for cut in range(0, len(whole), 13):
        try:
            replay = Replay(file(whole[:cut] + bytes(zeros)))
        except ReplayError:
            assert not lengths, f"a shorter file opened, but not one cut at {cut}"
        else:
            assert "cut off" in replay.damage
            lengths.append(replay.ticks)
    assert lengths == sorted(lengths)
    assert set(lengths) == set(range(0, 331, 30))
    playback = toy.playback(file(whole[: len(whole) * 3 // 5]))
    with playback.tree:
        playback.seek(10**6)
        assert 0 < playback.tree.tick == playback.replay.ticks < 330
        assert "damaged" in playback.notes()[0]


def test_foreign_newer_and_missing_files_are_refused(whole, file, tmp_path):
    parts = chunks(whole)
    for data, message in [
        (b"", "not a Tidewright replay"),
        (b"\x89PNG\r\n\x1a\n" + bytes(100), "not a Tidewright replay"),
        (wire.PREAMBLE.pack(wire.SIGNATURE, 7) + whole[12:], "format 7 needs a newer"),
        (joined([*parts[:3], (b"CMND", 0, b"[]"), *parts[3:]]), "CMND chunks need a newer"),
        (joined([*parts[:3], (wire.INPUTS, 4 * 10**9, b"[]")]), "tick 4000000000 follows tick 0"),
        (joined(parts[1:]), "header is missing"),
    ]:
        with pytest.raises(ReplayError, match=message):
            Replay(file(data))
    with pytest.raises(ReplayError, match="No such file"):
        Replay(tmp_path / "absent")
    with pytest.raises(ReplayError, match="not a file"):
        Replay(tmp_path)


def test_optional_additions_of_a_later_release_are_skipped(whole, file):
    head, *rest = chunks(whole)
    header = wire.to_json(json.loads(head[2]) | {"weather": "fine"})
    assert toy.difference(file(joined([(wire.HEAD, 0, header), (b"note", 0, b"anything"), *rest]))) is None


def test_what_would_unpack_past_the_limit_is_refused(whole, file):
    start, bomb = joined(chunks(whole)[:2]), zlib.compress(bytes(2**24))
    with pytest.raises(ReplayError, match="past the limit of 256 MB"):
        Replay(file(start + raw_chunk(wire.KEYFRAME, 0, bomb, 2**28 + 1)))
    with pytest.raises(ReplayError, match="does not unpack to the 100 bytes"):
        toy.playback(file(start + raw_chunk(wire.KEYFRAME, 0, bomb, 100))).replay.state(wire.KEYFRAME, 0)


def test_nothing_that_a_file_names_is_imported(whole, file, tmp_path, monkeypatch):
    (tmp_path / "stranger.py").write_text("GAME = Tally = None")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.chdir(tmp_path)
    head, *rest = chunks(whole)
    for name in ("stranger", "stranger.py", "stranger:GAME", str(tmp_path / "stranger.py")):
        header = wire.to_json(json.loads(head[2]) | {"game": name})
        with pytest.raises(ReplayError, match=r"There is no game.*--project"):
            open_replay(file(joined([(wire.HEAD, 0, header), *rest])), "numpy")
    state = unpack_snapshot(rest[1][2])
    state.document["nodes"][1]["type"][0] = "stranger.Tally"
    with pytest.raises(ReplayError, match="No loaded game defines"):
        toy.playback(file(joined([head, *rest[:2], (wire.JUMP, 0, pack_snapshot(state))])))
    renamed = toy.playback(
        file(joined([head, (wire.HASH, 0, b"0"), (wire.KEYFRAME, 0, pack_snapshot(state))]))
    )
    with renamed.tree as tree:
        assert type(tree.current_scene) is toy.Tally
    assert "stranger" not in sys.modules


ODD = [None, True, -1, 0, 7, 2**70, 0.5, "", "x\x1b", [], {}, ["array", 99], ["node", 99], [[0]], {"a": 1}]


def mutated(data, rng):
    if isinstance(data, dict | list) and data and rng.random() < 0.85:
        key = rng.choice(list(data)) if isinstance(data, dict) else rng.randrange(len(data))
        if rng.random() < 0.1:
            del data[key]
        else:
            data[key] = mutated(data[key], rng)
        return data
    return json.loads(json.dumps(rng.choice(ODD)))


def damaged(whole, rng):
    """Mostly with right checksums, which would otherwise catch everything."""
    parts = chunks(whole)[:12]
    index = rng.choice([0, 2, 2, 2, rng.randrange(len(parts))])
    kind, tick, content = parts[index]
    match rng.randrange(8):
        case 0:
            start = rng.randrange(len(whole))
            return whole[:start] + rng.randbytes(rng.randrange(9)) + whole[start + rng.randrange(200) :]
        case 1:
            parts.insert(rng.randrange(len(parts)), parts.pop(index) if rng.random() < 0.5 else parts[index])
        case 2:
            place = rng.randrange(len(content))
            parts[index] = (
                kind,
                tick,
                content[:place] + rng.randbytes(2) + content[place + rng.randrange(4) :],
            )
        case _ if kind == wire.KEYFRAME:
            end = 4 + struct.unpack_from("<I", content)[0]
            text = wire.to_json(mutated(json.loads(content[4:end]), rng))
            parts[index] = kind, tick, struct.pack("<I", len(text)) + text + content[end:]
            parts[1] = wire.HASH, 0, b"drifted"
        case _ if kind != wire.HASH:
            parts[index] = kind, tick, wire.to_json(mutated(json.loads(content), rng))
    return joined(parts)


@pytest.mark.parametrize("seeds", [range(200), pytest.param(range(200, 5000), marks=pytest.mark.slow)])
def test_damaged_files_give_only_clear_errors(whole, file, seeds):
    from tidewright.projects.tree_builder import build_tree
    from tidewright.systems.replay.playback import Playback

    refused = 0
    for seed in seeds:
        path = file(damaged(whole, random.Random(seed)))
        try:
            replay = Replay(path)
            list(replay.marks()), replay.events, replay.players(replay.ticks)
            if replay.hashes.latest(0) == 0 and replay.hash(0) == "drifted":
                toy.difference(path)
            with build_tree(toy.GAME, replay.header.seed, "numpy") as tree:
                playback = Playback(replay, tree)
                playback.seek(31)
                playback.step_back()
        except ReplayError as error:
            refused += 1
            assert str(error).startswith(str(path)) and str(error).isprintable(), seed
        except Exception as error:
            raise AssertionError(f"seed {seed}") from error
    assert len(seeds) / 4 < refused < len(seeds)


def test_a_keyframe_that_cannot_be_restored_leaves_the_tree_as_it_was(whole, file):
    parts = chunks(whole)
    index = parts.index(next(part for part in parts if part[:2] == (wire.KEYFRAME, 300)))
    state = unpack_snapshot(parts[index][2])
    state.document["nodes"][1]["fields"]["place"] = ["node", 99]
    parts[index] = wire.KEYFRAME, 300, pack_snapshot(state)
    playback = toy.playback(file(joined(parts)))
    with playback.tree as tree:
        playback.seek(50)
        before = tree.state_hash()
        with pytest.raises(ReplayError, match="keyframe at tick 300 cannot be restored"):
            playback.seek(310)
        assert tree.state_hash() == before
