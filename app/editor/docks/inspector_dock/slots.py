"""A place that holds a TOML value, and what its type allows there."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from dataclasses import MISSING, dataclass, field
from enum import Enum
from pathlib import Path, PurePath
from typing import Any, Literal

import numpy as np

from tidewright.ecs.files.folders import TypeNames
from tidewright.ecs.files.packed import PackedScene
from tidewright.ecs.files.values import MAPPINGS, SEQUENCES, is_record, required_arguments, settable_fields
from tidewright.ecs.scene.node import Node
from tidewright.ecs.scene.properties import PropertyInfo
from tidewright.ecs.scene.units import Quantity, range_text
from tidewright.ecs.scene.value_types import ValueType, value_type
from tidewright.ecs.world.color import Color
from tidewright.ecs.world.scalars import clamp
from tidewright.ecs.world.vector import Vector2
from tidewright.editor.files.scene_text import NodePath
from tidewright.editor.files.toml_patch import value_at, with_value

Change = Callable[[Any, NodePath], Any]
"""Makes a new value of each selected node's old one. `MISSING` removes it."""
NONE = {"type": "None"}
UNKNOWN = value_type(None)
"""The type of a key that nothing declares. It has no options, so it is shown as TOML."""
_ANYTHING = tuple(map(value_type, (float, bool, str, Vector2, Color, list, dict[str, Any])))
_SHAPES: tuple[Any, ...] = ("", False, 0, {}, [0, 0])
_BLANKS = {bool: False, Vector2: [0, 0], Color: "#ffffff", np.ndarray: [[0, 0], [0, 0]], Path: "."}
TRIANGLE = [[-0.5, -0.5], [0.5, -0.5], [0, 0.5]]
_STARTS: dict[str, Any] = {
    "ConvexPolygonShape2D.points": TRIANGLE,
    "ConcavePolygonShape2D.points": TRIANGLE,
    "ChainShape2D.points": [[-1, 0], [0, -0.5], [1, 0]],
    "Source.position": [1, 1],
    "Source.rate": 1,
    "Gauge.position": [1, 1],
    "FixedLevel.level": 1.5,
    "Leg.route": [[0, 0], [1, 0]],
    "Leg.seconds": 1,
    "SpriteAnimation.frames": [0],
    "PropertyTrack.path": ".:rotation",
    "MethodTrack.path": ".:hide",
}
"""For the engine's required fields that could not be blank."""


@dataclass
class Slot:
    id: str
    """As in "shape.radius"."""
    label: str
    type: ValueType
    raw: Any
    """`MISSING` if it has no value that a file could hold."""
    apply: Callable[[Change, bool], None]
    """The flag is False during a drag."""
    info: PropertyInfo | None = None
    """The property or field that it is, or is within."""
    quantity: Quantity = field(default_factory=Quantity)
    changed: bool = False
    """Whether the file sets it, and need not."""
    removable: bool = False
    mixed: bool = False
    """Whether the selected nodes differ in it."""

    @property
    def name(self) -> str:
        return self.info.name if self.info else ""

    def put(self, raw: Any, final: bool = True) -> None:
        self.apply(lambda old, path: raw, final)

    def part(self, step: str | int, wanted: ValueType, default: Any = MISSING) -> Slot:
        """An item of it. Each selected node keeps its other items, if it has a value of the same shape."""

        def apply(change: Change, final: bool) -> None:
            def on_whole(whole: Any, path: NodePath) -> Any:
                whole = whole if _same_shape(whole, self.raw) else self.raw
                return with_value(whole, (step,), change(held(whole), path))

            self.apply(on_whole, final)

        def held(whole: Any) -> Any:
            return default if (raw := value_at(whole, (step,))) is MISSING else raw

        quantity = wanted.quantity or self.quantity
        name = f"{self.id}.{step}"
        return Slot(name, str(step), wanted, held(self.raw), apply, self.info, quantity, mixed=self.mixed)

    def field(self, info: PropertyInfo, default: Any, required: bool) -> Slot:
        slot = self.part(info.name, info.type, default)
        slot.label, slot.info, slot.quantity = title(info.name), info, info.quantity
        slot.changed = info.name in self.raw and not required and (self.changed or self.removable)
        return slot

    def help(self) -> str:
        limits = range_text(self.quantity)
        text = " ".join(self.info.help.partition("\n\n")[0].split()) if self.info else ""
        lines = (
            self.id,
            text,
            limits and f"It must be {limits}.",
            self.mixed * "The selected nodes differ. This is the first one's.",
        )
        return "\n".join(filter(None, lines))


def _same_shape(first: Any, second: Any) -> bool:
    if isinstance(first, dict) and isinstance(second, dict):
        return bool(first.get("type") == second.get("type"))
    return isinstance(first, list) and isinstance(second, list) and len(first) == len(second)


def title(name: str) -> str:
    return " ".join(word[:1].upper() + word[1:] for word in name.split("_"))


def extends(kind: Any, base: type) -> bool:
    return isinstance(kind, type) and issubclass(kind, base)


def is_number(raw: Any) -> bool:
    return type(raw) in (int, float)


def tidy(number: float, whole: bool = False) -> float:
    """3.0 is written as 3."""
    return round(number) if abs(number) < 2**53 and (whole or number % 1 == 0) else number


@functools.lru_cache(maxsize=1024)
def options_of(wanted: ValueType) -> tuple[ValueType, ...]:
    """What to choose among, other than None.

    Beside a node, text is only its path, and a float may be whole.
    """
    if Any in wanted.kinds:
        return _ANYTHING
    has_node = any(extends(kind, Node) for kind in wanted.kinds)
    covered = (has_node and str, float in wanted.kinds and int)
    writable = (one for one in wanted.options if any(fits(raw, one) for raw in _SHAPES) or one.items(0))
    literals = (one for one in wanted.options if one.kind is Literal)
    return tuple(dict.fromkeys(one for one in (*writable, *literals) if one.kind not in covered))


def is_offered(info: PropertyInfo) -> bool:
    """Whether a scene file can hold it, and is meant to."""
    return info.stored and bool(options_of(info.type))


def fits(raw: Any, option: ValueType) -> bool:
    """Whether it has the shape that the option's widget shows."""
    kind = option.kind
    if kind is Literal:
        return raw in option.arguments
    if isinstance(raw, str):
        return kind in (str, Color, PackedScene) or any(
            extends(kind, base) for base in (Node, Enum, PurePath)
        )
    if isinstance(raw, bool):
        return kind is bool
    if is_number(raw):
        return kind in (float, np.ndarray) or (kind is int and raw % 1 == 0)
    if isinstance(raw, dict):
        return not isinstance(raw.get("type"), str) and (kind in MAPPINGS or is_record(kind))
    if isinstance(raw, list) and kind in (Vector2, Color):
        return len(raw) in ((2,) if kind is Vector2 else (3, 4)) and all(map(is_number, raw))
    if isinstance(raw, list):
        return kind is np.ndarray or (kind in SEQUENCES and len(option.items(0)) in (0, len(raw)))
    return False


def option_for(raw: Any, options: Sequence[ValueType]) -> ValueType | None:
    """As the `Reader` chooses: a type that takes it as it stands comes first."""
    fitting = [option for option in options if fits(raw, option)]
    if isinstance(raw, dict) and sum(is_record(option.kind) for option in fitting) > 1:
        return None
    return min(fitting, key=lambda option: option.kind is not type(raw), default=None)


def name_of(option: ValueType) -> str:
    words = {bool: "On or off", int: "Whole number", float: "Number", str: "Text", np.ndarray: "Array"}
    words |= dict.fromkeys(SEQUENCES, "List") | dict.fromkeys(MAPPINGS, "Table")
    return words.get(option.kind) or ("Choice" if option.kind is Literal else str(option))


def label_of(member: Enum) -> str:
    return member.name.lower() if member.name.isupper() else member.name


def blank(
    wanted: ValueType, types: TypeNames, quantity: Quantity | None = None, option: ValueType | None = None
) -> Any:
    """A first value, of the given option or else of the first."""
    options = options_of(wanted)
    if (option := option or next(iter(options), None)) is None:
        return NONE
    kind, quantity = option.kind, option.quantity or wanted.quantity or quantity or Quantity()
    if is_record(kind):
        fields = {name: _start(kind, name, types) for name in required_arguments(kind)}
        name = kind.__name__ if kind in wanted.kinds else types.name_of(kind)
        return fields if [one.kind for one in options] == [kind] else {"type": name, **fields}
    if kind in (int, float):
        zero = quantity.low <= 0 <= quantity.high and not wanted.optional  # None often stands for a size
        return kind(0 if zero else clamp(1, quantity.low, quantity.high))
    if kind is Literal:
        return option.arguments[0]
    if kind in SEQUENCES:
        return [blank(item, types, quantity) for item in option.items(0)]
    if kind in MAPPINGS:
        return {}
    plain = label_of(next(iter(kind))) if extends(kind, Enum) else _BLANKS.get(kind, "")
    if option_for(plain, options) is option:
        return plain
    return {"type": types.name_of(kind) if extends(kind, Enum) else kind.__name__, "value": plain}


def _start(kind: type, name: str, types: TypeNames) -> Any:
    if (key := f"{kind.__name__}.{name}") in _STARTS:
        return _STARTS[key]
    if (info := settable_fields(kind).get(name)) is None or info.type.optional:
        return NONE
    item = info.type.single.items(1)[0]
    if (raw := blank(info.type, types, info.quantity)) == [] and kind not in item.kinds:
        return [blank(item, types, info.quantity)]
    return raw
