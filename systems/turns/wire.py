"""Commands as JSON, `[name, version, {field: value}]`. What is read is checked against the annotations."""

from __future__ import annotations

import contextlib
import dataclasses
import functools
import json
import math
from collections.abc import Iterable
from enum import EnumType
from typing import Any, Literal, Union

from tidewright.ecs.scene.properties import PropertyInfo, property_info
from tidewright.ecs.scene.value_types import ValueType
from tidewright.ecs.world import registry
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.systems.turns.records import Command, Undo
from tidewright.systems.turns.rules import IllegalCommandError

LONGEST_COMMAND = 16_384
"""Characters of JSON."""


def pack_command(command: Command) -> str:
    entry = registry.registration(type(command))
    assert entry is not None
    data = [entry.name, entry.version, vars(command)]
    text = json.dumps(data, separators=(",", ":"), default=lambda enum: enum.value)
    if len(text) > LONGEST_COMMAND:
        raise IllegalCommandError(f"A command may take {LONGEST_COMMAND} characters of JSON at most.")
    return text


def unpack_command(text: str, kinds: Iterable[type[Command]]) -> Command:
    try:
        name, version, fields = json.loads(text[: LONGEST_COMMAND + 1])
        names = {kind: entry.name for kind in (*kinds, Undo) if (entry := registry.registration(kind))}
        kind: Any = next(one for one in names if names[one] == name or registry.registered().get(name) is one)
        infos = _fields(kind)
        fields = registry.upgrade(kind, dict(fields), int(version))
        command: Command = kind(**{key: _convert(value, infos[key].type) for key, value in fields.items()})
        return command
    except (ValueError, TypeError, KeyError, StopIteration, RecursionError, OverflowError):
        raise IllegalCommandError(f"{text!r:.80} is not one of this game's commands.") from None


def wrong_field(command: Command) -> str:
    """Names a field that is out of its range, or that a replay could not give back as it is; or is ""."""
    kind: type = type(command)
    for name, info in _fields(kind).items():
        value = getattr(command, name)
        if not _survives(value, info.type):
            return f"{kind.__name__}.{name} must be {info.type}, not {value!r:.40}."
        if fault := info.range_fault(value):
            return fault
    return ""


def _survives(value: Any, wanted: ValueType) -> bool:
    try:
        return bool(_convert(value, wanted) == value)
    except (ValueError, OverflowError):
        return False


@functools.cache
def _fields(kind: Any) -> dict[str, PropertyInfo]:
    infos = {field.name: property_info(kind, field.name) for field in dataclasses.fields(kind)}
    for name, info in infos.items():
        if not _supported(info.type):
            raise InvalidValueError(
                f"{kind.__name__}.{name} cannot be {info.type}: a command holds numbers, "
                "booleans, text, literals, enums, None and tuples of those."
            )
    return infos


def _supported(wanted: ValueType) -> bool:
    if wanted.kind in (tuple, Union):
        return bool(wanted.parts) and all(map(_supported, wanted.parts))
    return wanted.kind in (int, float, bool, str, type(None), Literal) or isinstance(wanted.kind, EnumType)


def _convert(value: Any, wanted: ValueType) -> Any:
    kind = wanted.kind
    if kind is Union:
        for member in wanted.members:
            with contextlib.suppress(ValueError):
                return _convert(value, member)
    elif kind is tuple and type(value) in (list, tuple):
        return tuple(_convert(*pair) for pair in zip(value, wanted.items(len(value)), strict=True))
    elif kind is Literal and any(type(value) is type(one) and value == one for one in wanted.arguments):
        return value
    elif kind is float:
        if type(value) in (int, float) and math.isfinite(value):
            return float(value)
    elif type(value) is kind:
        return value
    elif isinstance(kind, EnumType):
        return kind(value)
    raise ValueError
