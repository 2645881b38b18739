"""What host and guest say to each other. See docs/playing/network.md."""

from __future__ import annotations

import json
from collections.abc import Mapping
from importlib.metadata import version
from typing import Any, cast

from tidewright.ecs.scene.snapshot import Snapshot
from tidewright.ecs.state.codec import DataDecoder, DataEncoder
from tidewright.ecs.world.errors import StateError
from tidewright.systems.net.addresses import NetworkError
from tidewright.systems.replay.format import MALFORMED
from tidewright.systems.replay.keyframes import pack_snapshot, unpack_snapshot
from tidewright.systems.turns.wire import LONGEST_COMMAND

NOT_STARTED = "Not everyone has joined yet."
PROTOCOL = 2
LONGEST_FROM_GUEST = 2 * LONGEST_COMMAND + 1024
LONGEST_FROM_HOST = 64 * 2**20
DISMISSED = 4000
"""The close code after which a guest must not try again. The reason is for the player."""


def release() -> str:
    """Both ends must run the same, since views and events are not migrated."""
    return version("tidewright")


def pack(kind: str, **fields: object) -> bytes:
    """A message from the host, in the form of a keyframe."""
    encoder = DataEncoder()
    document = {"type": kind, "fields": encoder.fields(fields, "a message to a guest")}
    return pack_snapshot(Snapshot(document, encoder.arrays))


def unpack(data: bytes | str, types: Mapping[str, type] | None = None) -> tuple[str, dict[str, Any]]:
    """Where two loaded games share a type's name, `types` says which is meant."""
    try:
        message = unpack_snapshot(cast(bytes, data))
        decoder = DataDecoder(types or {}, message.arrays)
        return str(message.document["type"]), decoder.fields(message.document["fields"])
    except (*MALFORMED, AttributeError, StateError) as error:
        raise NetworkError(f"The host sent something that cannot be read ({error!r:.100}).") from None


def read_request(text: bytes | str) -> Mapping[str, Any]:
    """A message from a guest, which is a JSON object. Anything else reads as an empty one."""
    try:
        request = json.loads(text) if isinstance(text, str) else None
    except (ValueError, RecursionError):
        return {}
    return request if isinstance(request, dict) else {}
