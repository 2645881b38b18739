"""Commands as JSON, `[name, version, {field: value}]`. What is read is checked against the annotations."""

from __future__ import annotations

import dataclasses
import functools
import json
import math
import types
import typing
from collections.abc import Iterable
from enum import Enum
from typing import Any

from tidewright.ecs import registry
from tidewright.ecs.aliases import unaliased
from tidewright.ecs.errors import InvalidValueError
from tidewright.systems.turns.records import Command, Undo
from tidewright.systems.turns.rules import IllegalCommandError

LONGEST_COMMAND = 16_384
"""Characters of JSON."""


def pack_command(command: Command) -> str:
    entry = registry.registration(type(command))
    assert entry is not None
    text = json.dumps([entry.name, entry.version, vars(command)], separators=(",", ":"), default=_enum_value)
    if len(text) > LONGEST_COMMAND:
        raise IllegalCommandError(f"A command may take {LONGEST_COMMAND} characters of JSON at most.")
    return text


def unpack_command(text: str, kinds: Iterable[type[Command]]) -> Command:
    try:
        name, version, fields = json.loads(text[: LONGEST_COMMAND + 1])
        known = {kind: registry.registration(kind) for kind in (*kinds, Undo)}
        kind: Any = next(
            kind
            for kind, entry in known.items()
            if (entry and entry.name == name) or registry.registered().get(name) is kind
        )
        annotations = _annotations(kind)
        fields = registry.upgrade(kind, dict(fields), int(version))
        command: Command = kind(
            **{field: _convert(value, annotations[field]) for field, value in fields.items()}
        )
        return command
    except (ValueError, TypeError, KeyError, StopIteration, RecursionError, OverflowError):
        raise IllegalCommandError(f"{text!r:.80} is not one of this game's commands.") from None


def wrong_field(command: Command) -> str:
    """Names a field that a replay could not give back as it is, or is ""."""
    kind: Any = type(command)
    for name, annotation in _annotations(kind).items():
        value = getattr(command, name)
        if type(value) is annotation and annotation is not float:
            continue
        try:
            if _convert(value, annotation) == value:
                continue
        except (ValueError, OverflowError):
            pass
        wanted = annotation.__name__ if isinstance(annotation, type) else annotation
        return f"{type(command).__name__}.{name} must be {wanted}, not {value!r:.40}."
    return ""


def _enum_value(value: Enum) -> Any:
    return value.value


@functools.cache
def _annotations(kind: Any) -> dict[str, Any]:
    hints = {name: unaliased(hint) for name, hint in typing.get_type_hints(kind).items()}
    for field in dataclasses.fields(kind):
        if not _supported(hints[field.name]):
            raise InvalidValueError(
                f"{kind.__name__}.{field.name} cannot be {hints[field.name]}: a command holds numbers, "
                "booleans, text, literals, enums, None and tuples of those."
            )
    return {field.name: hints[field.name] for field in dataclasses.fields(kind)}


def _supported(annotation: Any) -> bool:
    origin = typing.get_origin(annotation)
    if origin in (tuple, typing.Union, types.UnionType):
        return all(part is ... or _supported(part) for part in typing.get_args(annotation))
    simple = annotation in (int, float, bool, str, type(None)) or origin is typing.Literal
    return simple or (origin is None and isinstance(annotation, type) and issubclass(annotation, Enum))


def _convert(value: Any, annotation: Any) -> Any:
    origin, parts = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is tuple and type(value) in (list, tuple):
        parts = parts[:1] * len(value) if parts[-1] is ... else parts
        return tuple(_convert(item, part) for item, part in zip(value, parts, strict=True))
    if origin is typing.Literal and any(type(value) is type(part) and value == part for part in parts):
        return value
    for part in parts if origin in (typing.Union, types.UnionType) else ():
        try:
            return _convert(value, part)
        except ValueError:
            continue
    if annotation is float:
        if type(value) in (int, float) and math.isfinite(value):
            return float(value)
    elif type(value) is annotation:
        return value
    elif origin is None and issubclass(annotation, Enum):
        return annotation(value)
    raise ValueError
