"""Tells the engine's own replays, pictures and films from other files.

A picture or film has a seal in its metadata, with a digest of the rest of the file. Editors keep metadata,
so a plain mark would still claim a screenshot that someone has since painted on.
"""

from __future__ import annotations

import hashlib
import mmap
import re
import zlib
from functools import partial
from pathlib import Path

from tidewright.ecs.files.outputs import OutputKind
from tidewright.systems.replay.format import SIGNATURE, RecordingError

_SEAL = re.compile(rb"Tidewright (\w+) ([0-9a-f]{32})")
_PNG_CHECKSUM = 4
"""The bytes after a seal, which in a PNG depend on it."""
PNG_KEY = "Software"


def _is_replay(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(SIGNATURE)) == SIGNATURE


REPLAY = OutputKind("a replay", _is_replay, RecordingError, "cannot record there")


def sealed_kind(form: str) -> OutputKind:
    """`form` is a format's name, such as PNG."""
    return OutputKind(f"an unedited {form} that this Tidewright made", partial(is_sealed, form=form))


def blank_seal(form: str) -> str:
    """What to put in a file's metadata, for `seal` to fill in."""
    return f"Tidewright {form} {'0' * 32}"


def seal(path: Path) -> None:
    with path.open("r+b") as file, mmap.mmap(file.fileno(), 0) as content:
        found = _SEAL.search(content)
        assert found is not None
        form, start, end = found[1], found.start(2), found.end()
        content[start:end] = _digest(content, start, end)
        if form == b"PNG":
            checksum = zlib.crc32(b"tEXt" + PNG_KEY.encode() + b"\0" + content[found.start() : end])
            content[end : end + _PNG_CHECKSUM] = checksum.to_bytes(_PNG_CHECKSUM)
        content.flush()


def is_sealed(path: Path, form: str | None = None) -> bool:
    if not path.stat().st_size:
        return False
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        found = _SEAL.search(content)
        if found is None or form not in (None, found[1].decode()):
            return False
        return found[2] == _digest(content, *found.span(2))


def _digest(content: mmap.mmap, start: int, end: int) -> bytes:
    with memoryview(content) as view:
        digest = hashlib.blake2b(view[:start], digest_size=16)
        digest.update(view[end + _PNG_CHECKSUM :])
    return digest.hexdigest().encode()
