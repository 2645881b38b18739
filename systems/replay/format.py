"""The bytes of a replay: a signature, a version, then chunks. See docs/reference/replay-format.md."""

from __future__ import annotations

import json
import math
import struct
import zlib
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from tidewright.ecs.world.errors import TidewrightError
from tidewright.ecs.world.vector import Vector2
from tidewright.systems.input.events import InputEvent
from tidewright.systems.replay.origin import Origin

SIGNATURE = b"\x89TIDE\r\n\x1a"
VERSIONS = 1, 2, 4  # none is one bit from another
VERSION = VERSIONS[-1]
SUFFIX = ".replay"
PREAMBLE = struct.Struct("<8sI")
CHUNK = struct.Struct("<4sIIII")  # kind, tick, packed length, unpacked length, CRC-32 of the payload
CHUNK_SIZE = CHUNK.size + 4  # and then the CRC-32 of those, which tells a bad length from a short file
HEAD, INPUTS, HASH, KEYFRAME, JUMP, END = b"HEAD", b"INPT", b"HASH", b"KEYF", b"JUMP", b"DONE"
BASE, PART = b"BASE", b"PART"
# A reader may skip a kind in lower case that it does not know.
MARKS, SEATS, STRUCTURES, ORIGIN = b"mark", b"seat", b"made", b"from"
SPARE_HEAD, GAP = b"head", b"lost"
STATES = (KEYFRAME, JUMP, BASE)
KINDS = (HEAD, INPUTS, HASH, *STATES, PART, END, MARKS, SEATS, STRUCTURES, ORIGIN, SPARE_HEAD, GAP)

MAX_STATE = 256 * 2**20
MAX_STATE_TEXT = 64 * 2**20
MAX_TEXT = 4 * 2**20
MAX_CHUNKS = 1_000_000
MAX_INPUT_GAP = 600

INPUT_PERIOD = 30
HASH_PERIOD = 60
KEYFRAME_PERIOD = 300
TURN_KEYFRAME_PERIOD = 20

TICK, BOT, SHOW = "tick", "bot", "show"
MAX_LATE_TICKS = 216_000
"""How long after the end of its file a crash can be repeated: an hour."""

MALFORMED = (ValueError, TypeError, LookupError, OverflowError, RecursionError, struct.error, zlib.error)


class ReplayError(TidewrightError):
    """A file is not a replay that can be read, or cannot be written."""


class RecordingError(ReplayError):
    """A recording cannot be started."""


def cannot_record(path: Path, cause: str | None) -> RecordingError:
    return RecordingError(f"{path}: cannot record there ({cause}).")


@dataclass(frozen=True)
class Header:
    game: str
    mode: str
    seed: int
    players: list[str]
    backend: str
    origin: Origin
    device: str = ""
    """The GPU, if its water was not bit-identical with numpy's: the replay is exact only there."""
    title: str = ""
    seats: tuple[str, ...] = ()
    options: dict[str, str] = field(default_factory=dict)
    turn_based: bool = False
    """Whether each tick is one command, rather than 1/60 s."""
    progress: dict[str, Any] = field(default_factory=dict)
    """What the game's `Progress` began with: its `version`, and its fields as `data`. Or nothing."""


@dataclass(frozen=True)
class Crash:
    source: str
    """What raised: the simulation (`TICK`), a `BOT`, or code that is only for `SHOW`."""
    tick: int
    """The tick that was being produced; or if not in one, how many had run."""
    inputs: list[Any]
    """Packed events, of the ticks after the file's last."""
    seated: int = 0
    """The tick at which the bots began."""
    trail: list[Any] = field(default_factory=list)
    stage_tick: int | None = None
    """How many ticks a turn-based game's display tree had run, if it had one."""


@dataclass(frozen=True)
class Result:
    finished: bool
    winner: int | None
    error: str = ""
    """What the game raised, if that is why the recording ends."""
    crash: Crash | None = field(default=None, compare=False)


def size_limit(kind: bytes) -> int:
    return MAX_STATE if kind in STATES else MAX_TEXT


def pack_chunk(kind: bytes, tick: int, content: bytes) -> bytes:
    if len(content) > size_limit(kind):
        raise ValueError(f"a {kind.decode()} chunk would pass the limit of {size_limit(kind) >> 20} MB")
    payload = zlib.compress(content, 4)
    head = CHUNK.pack(kind, tick, len(payload), len(content), zlib.crc32(payload))
    return head + struct.pack("<I", zlib.crc32(head)) + payload


def inflate(payload: bytes, size: int) -> bytes:
    inflater = zlib.decompressobj()
    content = inflater.decompress(payload, size + 1)
    if len(content) != size or not inflater.eof:
        raise ValueError(f"a chunk does not unpack to the {size} bytes that it declares")
    return content


def to_json(data: object) -> bytes:
    return json.dumps(data, separators=(",", ":"), allow_nan=False).encode()


def printable(text: object, most: int = 200) -> str:
    """A file's text, made fit for a terminal or a label."""
    if not isinstance(text, str):
        raise ValueError(f"{text!r:.40} is not text")
    return "".join(letter if letter.isprintable() else " " for letter in text[:most])


def describe(error: BaseException) -> str:
    return printable(f"{type(error).__name__}: {error}".removesuffix(": "), 400)


def unpack_texts(data: object) -> list[str]:
    if not isinstance(data, list) or len(data) > 256:
        raise ValueError(f"{data!r:.40} is not a list of seats")
    return [printable(text) for text in data]


def unpack_origin(data: Any) -> Origin:
    """Format 1 has only the engine's version."""
    return Origin(*map(printable, (data["engine"], data.get("simulation", ""), data.get("machine", ""))))


def unpack_header(data: Any) -> Header:
    """Unknown entries are skipped, so that a later release may add some."""
    if type(seed := data["seed"]) is not int:
        raise ValueError("its seed is not a whole number")
    texts = ("game", "mode", "backend", "device", "title")
    names: dict[str, Any] = {key: printable(data[key]) for key in texts}
    names["players"], names["seats"] = unpack_texts(data["players"]), tuple(unpack_texts(data["seats"]))
    options, turn_based = data.get("options", {}), data.get("turn_based") is True
    if not isinstance(options, dict) or not all(isinstance(value, str) for value in options.values()):
        raise ValueError("its options are not text")
    match data.get("progress"):
        case {"version": int(version), "data": dict(fields)}:
            to_json(fields)  # it must be fit to write again
            names["progress"] = {"version": version, "data": fields}
        case unusable if unusable:
            raise ValueError("its progress has no version or no data")
    return Header(seed=seed, origin=unpack_origin(data), options=options, turn_based=turn_based, **names)


def pack_header(header: Header) -> bytes:
    entries = {key: value for key, value in asdict(header).items() if value or key != "progress"}
    return to_json(entries.pop("origin") | entries)


def pack_result(result: Result) -> bytes:
    return to_json({key: value for key, value in asdict(result).items() if value or key != "crash"})


def unpack_result(data: Any, ticks: int) -> Result:
    match data:
        case {"finished": bool(finished), "winner": int() | None as winner, "error": str(error)}:
            return Result(finished, winner, printable(error, 400), _unpack_crash(data.get("crash"), ticks))
    raise ValueError(f"{data!r:.60} is not a result")


def _unpack_crash(data: Any, ticks: int) -> Crash | None:
    """None if it cannot be repeated. The replay is worth having even so."""
    try:
        crash = Crash(**{name: data[name] for name in Crash.__dataclass_fields__})
        unpack_events(crash.inputs)
        times = [0, *(tick for tick, _, *_ in crash.trail), crash.stage_tick or crash.tick]
        whole = all(type(time) is int for time in (*times, crash.tick, crash.seated))
    except MALFORMED:
        return None
    return crash if whole and 0 <= crash.seated <= crash.tick <= ticks + MAX_LATE_TICKS else None


def pack_event(tick: int, event: InputEvent) -> list[Any]:
    if event.command:
        return [tick, int(event.seat), "command", json.loads(event.command)]
    if event.position is not None:
        return [tick, int(event.seat), "pointer", *map(float, event.position)]
    return [tick, int(event.seat), "action", event.action, float(event.strength)]


def unpack_events(data: Any) -> dict[int, list[InputEvent]]:
    """By tick."""
    events: dict[int, list[InputEvent]] = {}
    for tick, event in map(_unpack_event, data):
        events.setdefault(tick, []).append(event)
    return events


def _unpack_event(data: object) -> tuple[int, InputEvent]:
    match data:
        case [int(tick), int(seat), "action", str(action), float(strength)] if 0 <= strength <= 1:
            return tick, InputEvent(seat, action, strength)
        case [int(tick), int(seat), "pointer", float(x), float(y)] if math.isfinite(x) and math.isfinite(y):
            return tick, InputEvent(seat, position=Vector2(x, y))
        case [int(tick), int(seat), "command", list(command)]:
            return tick, InputEvent(seat, command=to_json(command).decode())
    raise ValueError(f"{data!r:.60} is not an input event")
