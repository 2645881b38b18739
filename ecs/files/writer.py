"""Turns the values of properties into TOML values, in the plainest form that reads back the same."""

from __future__ import annotations

import os
from collections.abc import Container, Mapping
from dataclasses import MISSING
from enum import Enum
from pathlib import Path, PurePath
from typing import Any

import numpy as np

from tidewright.ecs.files.packed import PackedScene, document_of
from tidewright.ecs.files.text import MAX_VALUE_NESTING
from tidewright.ecs.files.values import (
    MAPPINGS,
    SEQUENCES,
    BadValueError,
    Reader,
    is_record,
    required_arguments,
    settable_fields,
    within,
)
from tidewright.ecs.scene.internal import ancestors
from tidewright.ecs.scene.node import Node, is_instance_valid
from tidewright.ecs.scene.value_types import ANY, ValueType
from tidewright.ecs.world.color import Color
from tidewright.ecs.world.component import DenseComponent
from tidewright.ecs.world.vector import Vector2


class OutsideError(BadValueError):
    """The value holds a node that is not part of the scene."""

    def __init__(self, node: Node) -> None:
        super().__init__(f"it holds {node!r}, which is outside the scene.")
        self.node = node


def path_between(start: Node, end: Node) -> str:
    upward, downward = [start, *ancestors(start)], [end, *ancestors(end)]
    while upward and downward and upward[-1] is downward[-1]:
        del upward[-1], downward[-1]
    return "/".join([".."] * len(upward) + [node.name for node in reversed(downward)]) or "."


def relative_name(file: Path, start: Path) -> str:
    return Path(os.path.relpath(file, start.parent)).as_posix()


class Writer:
    def __init__(self, file: Path, members: Container[Node]) -> None:
        self.file, self.members, self.reader = file, members, Reader(file)

    def write(self, value: Any, wanted: ValueType, holder: Node, depth: int = 0) -> Any:
        if depth > MAX_VALUE_NESTING // 2 - 2:
            raise BadValueError("it is nested too deeply, or holds itself.")
        if isinstance(value, np.generic):
            value = value.item()
        kinds = wanted.kinds

        def tagged(tag: str, plain: Any, understood: bool) -> Any:
            return plain if understood else {"type": tag, "value": plain}

        if value is None or (isinstance(value, Node) and not is_instance_valid(value)):
            return {"type": "None"}
        if isinstance(value, Enum):
            name = value.name if value.name in type(value).__members__ else None
            label = value.value if name is None else name.lower() if name.isupper() else name
            if type(value) in kinds and str not in kinds:
                return label
            return tagged(self.reader.types.name_of(type(value)), label, False)
        if Color in kinds and str not in kinds and isinstance(value, str | tuple):
            value = Color.of(value)
        if isinstance(value, bool | int | float | str):
            return float(value) if type(value) is int and float in kinds and int not in kinds else value
        if isinstance(value, Color):
            return tagged("Color", _color(value), Color in kinds and str not in kinds)
        if isinstance(value, Node):
            if value not in self.members:
                raise OutsideError(value)
            typed = any(isinstance(kind, type) and issubclass(kind, Node) for kind in kinds)
            return tagged("Node", path_between(holder, value), typed and str not in kinds)
        if isinstance(value, PackedScene):
            name = relative_name(document_of(value).source.path, self.file)
            return tagged("PackedScene", name, PackedScene in kinds and str not in kinds)
        if isinstance(value, PurePath):
            return tagged("Path", value.as_posix(), Path in kinds and str not in kinds)
        if isinstance(value, np.ndarray):
            return self._array(value, wanted)
        if is_record(type(value)):
            fields = self.fields(value, holder, depth)
            if [kind for kind in kinds if is_record(kind) or kind in MAPPINGS] == [type(value)]:
                return fields
            return {"type": self.reader.types.name_of(type(value)), **fields}
        if isinstance(value, Mapping):
            return self._mapping(value, wanted, holder, depth)
        if isinstance(value, Vector2) or (Vector2 in kinds and _is_pair(value)):
            return tagged("Vector2", [float(part) for part in value], Vector2 in kinds or tuple in kinds)
        if type(value) in SEQUENCES:
            option = next((one for one in wanted.options if one.kind in SEQUENCES), ANY)
            types = option.items(len(value))
            types = types if len(types) == len(value) else ANY.items(len(value))
            items = [self.write(*pair, holder, depth + 1) for pair in zip(value, types, strict=True)]
            if isinstance(value, set | frozenset):
                items.sort(key=repr)
            understood = option is not ANY or type(value) is list or np.ndarray in kinds
            return tagged(type(value).__name__, items, understood)
        raise BadValueError(f"a scene file cannot hold a {type(value).__name__}; mark it tw.transient(...).")

    def _array(self, value: Any, wanted: ValueType) -> Any:
        kinds = wanted.kinds
        if value.dtype.kind not in "biuf":
            raise BadValueError(f"a scene file cannot hold an array of {value.dtype}.")
        if np.ndarray in kinds and value.ndim:
            if getattr(self.reader.read([], wanted), "dtype", None) == value.dtype:
                return value.tolist()
        elif Any not in kinds and any(kind in SEQUENCES or kind is Vector2 for kind in kinds):
            return value.tolist()
        return {"type": "array", "dtype": value.dtype.name, "value": value.tolist()}

    def _mapping(self, value: Mapping[Any, Any], wanted: ValueType, holder: Node, depth: int) -> Any:
        key_type, item_type = next((one for one in wanted.options if one.kind in MAPPINGS), ANY).key_and_item
        pairs = []
        for key, item in value.items():
            with within(f".{key}"):
                written = self.write(key, key_type, holder, depth + 1)
                pairs.append([written, self.write(item, item_type, holder, depth + 1)])
        if all((isinstance(key, str) and key != "type") or key_type.kind is int for key, _ in pairs):
            return {str(key): item for key, item in pairs}
        return {"type": "dict", "value": pairs}

    def fields(self, record: Any, holder: Node, depth: int = 0, everything: bool = False) -> dict[str, Any]:
        """A record's fields, less those at their defaults unless `everything` is wanted."""
        kind: type = type(record)
        result, required = {}, required_arguments(kind)
        # A dense component's own `__init__` may choose other values than its columns' defaults.
        blank = kind() if isinstance(record, DenseComponent) and not required else None
        for name, info in settable_fields(kind).items():
            if info.stored:
                with within(f".{name}"):
                    raw = self.write(getattr(record, name), info.type, holder, depth + 1)
                    default = info.default if blank is None else getattr(blank, name)
                    needed = everything or name in required or default is MISSING
                    if needed or raw != self.write(default, info.type, holder, depth + 1):
                        result[name] = raw
        return result


def _is_pair(value: Any) -> bool:
    numbers = int | float | np.number
    return isinstance(value, tuple | list) and len(value) == 2 and all(isinstance(n, numbers) for n in value)


def _color(color: Color) -> str | list[float]:
    channels = color if color.a != 1 else color[:3]
    if all(0 <= part <= 1 and round(part * 255) / 255 == part for part in channels):
        return "#" + "".join(f"{round(part * 255):02x}" for part in channels)
    return [float(part) for part in channels]
