"""Draws a slot with the widget that fits its type, and whatever is within it likewise."""

from __future__ import annotations

import dataclasses
import tomllib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import MISSING
from enum import Enum
from typing import Any, Literal

import numpy as np
from imgui_bundle import imgui

from tidewright.ecs.files.packed import PackedScene
from tidewright.ecs.files.text import inline
from tidewright.ecs.files.values import (
    MAPPINGS,
    SEQUENCES,
    TAGS,
    is_record,
    required_arguments,
    settable_fields,
)
from tidewright.ecs.scene.node import Node
from tidewright.ecs.scene.value_types import ValueType, value_type
from tidewright.ecs.world.color import Color
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.vector import Vector2
from tidewright.editor import classes
from tidewright.editor.docks import rows
from tidewright.editor.docks.inspector_dock import slots
from tidewright.editor.docks.inspector_dock.entries import Entries
from tidewright.editor.docks.inspector_dock.path_fields import SCENES, PathFields, node_base_of, suffixes_of
from tidewright.editor.docks.inspector_dock.sheet import raw_of
from tidewright.editor.docks.inspector_dock.slots import NONE, Slot, extends, is_number
from tidewright.editor.docks.picker import Choice, Popups
from tidewright.editor.gui import style
from tidewright.editor.gui.widgets import tip
from tidewright.editor.workbench import Workbench
from tidewright.systems.water.solver.edges import SIDES
from tidewright.tools.inspector import values

PAGE, LARGE_ARRAY = 20, 32
AXES = (style.ERROR, Color.of("#8fd16a"))
_FLOAT = value_type(float)
_BITS = ("collision_layer", "collision_mask", "light_mask", "cull_mask", "Collider.layer", "Collider.mask")
_WORDS = {"edges": SIDES, "open_edges": SIDES}
"""The keys or items that a collection's type leaves open, but its node does not."""


def _parse_toml(text: str) -> Any:
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError:
        raise InvalidValueError(f"{text[:40]!r} is not a TOML value. Text needs quotes.") from None


def _shape(raw: Any) -> list[int]:
    return [len(raw), *(_shape(raw[0]) if raw else ())] if isinstance(raw, list) else []


class Form:
    def __init__(self, bench: Workbench, cancel: Callable[[], None] = lambda: None) -> None:
        self.editor = bench.editor
        self.popups, self.entries = Popups(), Entries(self.refuse, cancel)
        self.path_fields = PathFields(bench, self.entries, self.popups)
        self.refused = ("", "")
        """A slot's id, and why its last value was not taken."""
        self._flipped: set[str] = set()
        self._pages: dict[str, int] = {}

    def refuse(self, id: str, cause: str) -> None:
        self.refused = id, (cause[:1].upper() + cause[1:]).replace(str(self.editor.folder), "the project")

    def row(self, slot: Slot, depth: int = 0) -> None:
        inner, option = self._resolve(slot)
        kind = option.kind if option else None
        holds = isinstance(inner.raw, list | dict) and (kind in SEQUENCES or kind in MAPPINGS)
        folds = (holds and bool(inner.raw)) or (is_record(kind) and bool(settable_fields(kind)))
        is_open = (slot.id in self._flipped) == (holds or slot.removable)  # a record starts open
        color = style.ACCENT if slot.changed else style.TEXT.lerp(style.DIM, 0.35)
        button = slot.changed or slot.removable
        if rows.label(slot.label, slot.id, depth, color, is_open if folds else None, button) and folds:
            self._flipped ^= {slot.id}
        if imgui.is_item_hovered():
            tip(slot.help())
        if button:
            imgui.same_line(0, 0)
            verb, icon = ("Remove", "xmark") if slot.removable else ("Reset", "rotate-left")
            if rows.small(icon, f"{verb} {slot.id}", "Remove" if slot.removable else "Reset to the default"):
                slot.put(MISSING)
        imgui.same_line()
        self._value(slot, inner, option)
        self.show_refusal(slot.id)
        if folds and is_open and option:
            if holds:
                self._items(inner, option, depth + 1)
            else:
                self.fields(inner, option.kind, depth + 1)

    def show_refusal(self, id: str) -> None:
        if self.refused[0] in (id, f"{id}.value") or self.refused[0] in (f"{id}.x", f"{id}.y"):
            rows.note(self.refused[1], style.ERROR)

    def fields(
        self, slot: Slot, kind: Any, depth: int, defaults: Mapping[str, Any] | None = None, query: str = ""
    ) -> None:
        """`defaults` are those of a component that is there already, so that it requires no field."""
        known, required = settable_fields(kind), () if defaults else required_arguments(kind)
        for name, info in known.items():
            if (slots.is_offered(info) or name in slot.raw) and rows.matches(query, name):
                default = defaults[name] if defaults else raw_of(self.editor.stage, info, info.default)
                self.row(slot.field(info, default, name in required), depth)
        for name in slot.raw:
            if name not in known and name != "type":
                self.row(dataclasses.replace(slot.part(name, slots.UNKNOWN), removable=True), depth)

    def _blank(self, slot: Slot, wanted: ValueType, option: ValueType | None = None) -> Any:
        return slots.blank(wanted, self.editor.stage.reader.types, slot.quantity, option)

    def _resolve(self, slot: Slot) -> tuple[Slot, ValueType | None]:
        """The slot within any tag, and the type that it holds now. With none, it is shown as TOML."""
        options, raw = slots.options_of(slot.type), slot.raw
        if not (isinstance(raw, dict) and isinstance(name := raw.get("type"), str)):
            return slot, slots.option_for(raw, options)
        named = {option.kind.__name__: option.kind for option in options if is_record(option.kind)}
        kind = named.get(name) or TAGS.get(name) or self.editor.stage.reader.types.get(name)
        option = next((one for one in options if one.kind is kind), None) or value_type(kind)
        if options and is_record(kind):
            return slot, option
        if options and slots.fits(raw.get("value"), option):
            return dataclasses.replace(slot.part("value", option), id=slot.id), option
        return slot, None

    def _value(self, slot: Slot, inner: Slot, option: ValueType | None) -> None:
        options, empty = slots.options_of(slot.type), slot.raw is MISSING or slot.raw == NONE
        width = imgui.get_content_region_avail().x
        if options and (option or empty) and all(is_record(one.kind) for one in options):
            name, color = (slots.name_of(option), style.TEXT) if option else ("None", style.DIM)
            self._choose_type(slot, option, rows.well(slot.id, name, width, color, style.icon("angle-down")))
            return
        if len(options) > 1:
            wants_file = self._choose_type(
                slot, option, rows.small("shapes", f"Type of {slot.id}", "Choose its type")
            )
            self.path_fields.pick_file(slot, wants_file)
            imgui.same_line(0, 1)
        first = options[0].kind if options else None
        named = extends(first, Node) or first is PackedScene
        if len(options) == 1 and slot.type.optional and not named:
            if imgui.checkbox(f"##Use {slot.id}", not empty)[0]:
                slot.put(self._blank(slot, slot.type) if empty else NONE)
            tip("Off, it is None.")
            imgui.same_line()
        width = imgui.get_content_region_avail().x
        if option:
            self._widget(inner, option, width)
        elif empty and named:
            self._widget(slot, options[0], width)
        elif empty and str in slot.type.kinds and suffixes_of(slot):
            self.path_fields.file(slot, suffixes_of(slot), width)
        elif empty and options:
            if rows.well(slot.id, "None" if slot.raw == NONE else "Not set", width, style.DIM):
                slot.put(self._blank(slot, slot.type))
                self.entries.opening = slot.id if first in (int, float) else ""
            tip("Click to give it a value.")
        else:
            self._toml(slot, width)

    def _choose_type(self, slot: Slot, current: ValueType | None, opened: bool) -> bool:
        """Whether a file is wanted, which has yet to be chosen."""
        if not rows.begin_dropdown(f"{slot.id} type", opened, len(slots.options_of(slot.type)) + 1):
            return False
        options, wants_file = list(slots.options_of(slot.type)), False
        kinds = [one.kind for one in options]
        if records := [kind for kind in kinds if is_record(kind)]:
            options += [value_type(one) for one in classes.offered(self.editor, *records) if one not in kinds]
        if slot.type.optional and imgui.menu_item("None", "", slot.raw == NONE)[0]:
            slot.put(NONE)
        for option in options:
            is_current = current is not None and option.kind is current.kind
            is_file = option.kind is str and suffixes_of(slot)
            if imgui.menu_item("File" if is_file else slots.name_of(option), "", is_current)[0]:
                wants_file = bool(is_file)
                if not (is_file or is_current):
                    slot.put(self._blank(slot, slot.type, option))
            tip(classes.summary(option.kind) if is_record(option.kind) else "")
        rows.end_dropdown()
        return wants_file

    def _widget(self, slot: Slot, option: ValueType, width: float) -> None:
        kind, raw, quantity = option.kind, slot.raw, option.quantity or slot.quantity
        if kind is bool:
            if imgui.checkbox(f"##{slot.id}", raw)[0]:
                slot.put(not raw)
        elif kind is Literal:
            self._choice(slot, option.arguments, width)
        elif extends(kind, Enum):
            self._choice(slot, [slots.label_of(member) for member in kind], width)
        elif kind is int and slot.info and f"{slot.info.owner.__name__}.{slot.name}".endswith(_BITS):
            self._bits(slot, width)
        elif is_number(raw):
            self.entries.number(slot, quantity, kind is int, width, None)
        elif kind is Vector2:
            for index, axis in enumerate("xy"):
                part = dataclasses.replace(slot.part(index, _FLOAT), id=f"{slot.id}.{axis}")
                if index:
                    imgui.same_line()
                self.entries.number(part, quantity, False, (width - rows.GAP) / 2, AXES[index])
        elif _is_color(slot, kind):
            self.entries.color(slot, Color.of(raw if isinstance(raw, str) else tuple(raw)), width)
        elif (base := node_base_of(slot, kind)) is not None:
            self.path_fields.node(slot, base, width)
        elif kind is PackedScene:
            self.path_fields.file(slot, SCENES, width)
        elif isinstance(raw, str):
            self._text(slot, width)
        elif kind in SEQUENCES or kind in MAPPINGS:
            self._collection(slot, option, width)
        elif is_record(kind):
            rows.well(slot.id, kind.__name__, width, style.DIM)
        else:
            self._toml(slot, width)

    def _text(self, slot: Slot, width: float) -> None:
        if slot.name in _WORDS and slot.raw in _WORDS[slot.name]:
            self._choice(slot, _WORDS[slot.name], width)
        elif suffixes := suffixes_of(slot):
            self.path_fields.file(slot, suffixes, width)
        else:
            self.entries.text(
                slot, width, slot.raw, lines=3 if slot.name == "text" or "\n" in slot.raw else 1
            )

    def _toml(self, slot: Slot, width: float) -> None:
        raw = slot.raw.get("value", slot.raw) if isinstance(slot.raw, dict) else slot.raw
        if np.prod(shape := _shape(raw)) > LARGE_ARRAY:
            rows.well(slot.id, f"{' x '.join(map(str, shape))} items", width, style.DIM)
            tip("It is too large to edit here.")
        else:
            self.entries.text(slot, width, "" if raw is MISSING else inline(slot.raw), _parse_toml)
            tip("As the scene file has it, in TOML.")

    def _choice(self, slot: Slot, choices: Sequence[Any], width: float) -> None:
        opened = rows.well(slot.id, slots.title(str(slot.raw)), width, after=style.icon("angle-down"))
        if rows.begin_dropdown(slot.id, opened, len(choices)):
            for choice in choices:
                if imgui.menu_item(f"{slots.title(str(choice))}##{choice}", "", choice == slot.raw)[0]:
                    slot.put(choice)
            rows.end_dropdown()

    def _bits(self, slot: Slot, width: float) -> None:
        bits, side = int(slot.raw), imgui.get_frame_height()

        def toggle(bit: int, size: float, name: str) -> None:
            on = bool(bits >> bit & 1)
            fill = style.WATER.lerp(style.WELL, 0.25) if on else None
            if rows.well(f"{slot.id} {name} {bit + 1}", "", size, fill=fill):
                slot.apply(
                    lambda old, path: (int(old if is_number(old) else bits) & ~(1 << bit)) | (not on) << bit,
                    True,
                )
            left = imgui.get_item_rect_min().x + (size - imgui.calc_text_size(str(bit + 1)).x) / 2
            rows.clipped(str(bit + 1), style.BACKGROUND if on else style.DIM, left, left + 2 * size)

        room = width - side + 4
        count = max(min(int(room // 15), 8), 1)
        for bit in range(count):
            toggle(bit, room / count - 1, "layer")
            imgui.same_line(0, 1)
        opened = rows.small("ellipsis", slot.id, "All 32 layers", style.WATER if bits >> count else style.DIM)
        if rows.begin_dropdown(slot.id, opened, 4):
            for bit in range(32):
                if bit % 8:
                    imgui.same_line()
                toggle(bit, side + 4, "bit")
            rows.end_dropdown()

    def _collection(self, slot: Slot, option: ValueType, width: float) -> None:
        raw, fixed = slot.raw, option.kind in SEQUENCES and bool(option.items(0))
        numbers = fixed and all(map(is_number, raw))
        text = ", ".join(map(values.show, raw)) if numbers else values.show(raw) if raw else "Empty"
        if rows.well(slot.id, text, width - (imgui.get_frame_height() - 4) * (not fixed), style.DIM):
            self._flipped ^= {slot.id}
        if fixed:
            return
        imgui.same_line(0, 0)
        pressed = rows.small("plus", f"Add to {slot.id}", "Add an item", style.TEXT)
        if isinstance(raw, list) and pressed:
            self._add(slot, len(raw), [*raw, *self._next_items(slot, option.items(1)[0])])
        elif isinstance(raw, dict):
            key_type, item_type = option.key_and_item
            known = key_type.arguments if key_type.kind is Literal else _WORDS.get(slot.name, ())
            if extends(key_type.kind, Enum):
                known = tuple(map(slots.label_of, key_type.kind))
            unused = (Choice(str(key), str(key)) for key in known if str(key) not in raw)
            if (
                key := self.popups.pick(slot.id, pressed, lambda: unused, not known)
            ) and key.value not in raw:
                self._add(slot, key.value, raw | {key.value: self._blank(slot, item_type)})

    def _add(self, slot: Slot, step: str | int, raw: Any) -> None:
        self._flipped |= {slot.id, f"{slot.id}.{step}"}
        self._pages[slot.id] = (len(raw) - 1) // PAGE
        slot.put(raw)

    def _next_items(self, slot: Slot, item: ValueType) -> list[Any]:
        """A polygon starts as a triangle. Its next point is on its closing side, which keeps its shape."""
        raw = slot.raw
        if unused := [word for word in _WORDS.get(slot.name, ()) if word not in raw]:
            return unused[:1]
        if item.single.kind is Vector2 and all(slots.fits(one, item.single) for one in raw):
            polygon = slot.info and (slot.name == "polygon" or "PolygonShape" in slot.info.owner.__name__)
            if not raw:
                return slots.TRIANGLE if polygon else [[0, 0]]
            point = Vector2(*raw[-1]).lerp(raw[0], 0.5) if polygon else Vector2(*raw[-1]) + (1, 0)
            return [[slots.tidy(round(part, 6)) for part in point]]
        return raw[-1:] or [self._blank(slot, item)]

    def _items(self, slot: Slot, option: ValueType, depth: int) -> None:
        raw, fixed = slot.raw, option.items(0) if option.kind in SEQUENCES else ()
        last = (len(raw) - 1) // PAGE
        page = min(self._pages.get(slot.id, 0), last)
        each = option.key_and_item[-1] if isinstance(raw, dict) else option.items(1)[0]
        steps: Sequence[Any] = list(raw) if isinstance(raw, dict) else range(len(raw))
        for step in steps[page * PAGE : (page + 1) * PAGE]:
            item = slot.part(step, fixed[step] if fixed else each)
            item.removable = not fixed
            self.row(item, depth)
        if last:
            rows.label(f"Page {page + 1} of {last + 1}", f"{slot.id} pages", depth, style.DIM)
            for icon, name, way in (("angle-left", "Previous", -1), ("angle-right", "Next", 1)):
                imgui.same_line()
                if rows.small(icon, f"{name} page of {slot.id}", f"{name} page", style.TEXT):
                    self._pages[slot.id] = (page + way) % (last + 1)


def _is_color(slot: Slot, kind: Any) -> bool:
    """A script's plain text counts if its default is a colour too."""
    if kind is str:
        return bool(slot.info and values.as_color(slot.raw) and values.as_color(slot.info.default))
    try:
        return kind is Color and (isinstance(slot.raw, list) or bool(Color.of(slot.raw)))
    except InvalidValueError:
        return False
