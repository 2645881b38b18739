"""Lays out controls, in screen units, by the properties that suit their anchors."""

from __future__ import annotations

from dataclasses import MISSING
from typing import Any

from imgui_bundle import imgui

from tidewright.ecs.scene.internal import parent_of
from tidewright.ecs.world.rect import Rect2
from tidewright.ecs.world.vector import Vector2
from tidewright.editor.editor import Editor
from tidewright.editor.files.scene_text import NodePath
from tidewright.editor.files.toml_spans import Key
from tidewright.editor.gui import style
from tidewright.editor.gui.widgets import begin_dropdown, colored, tip
from tidewright.editor.viewport import ink
from tidewright.editor.viewport.change import Values
from tidewright.systems.render.plugin import Display
from tidewright.systems.ui import containers
from tidewright.systems.ui.control import Control
from tidewright.systems.ui.scroll import ScrollContainer

CONTAINERS = (
    containers.HBoxContainer, containers.VBoxContainer, containers.GridContainer,
    containers.MarginContainer, containers.CenterContainer, ScrollContainer,
)  # fmt: skip
SIDES = ("left", "bottom", "right", "top")
PRESETS = (
    ("top_left", "center_top", "top_right", "top_wide"),
    ("center_left", "center", "center_right", ""),
    ("bottom_left", "center_bottom", "bottom_right", "bottom_wide"),
    ("left_wide", "", "right_wide", "full_rect"),
)
_SPANS = ((0.0, 0.35), (0.325, 0.675), (0.65, 1.0), (0.0, 1.0))
"""Of a preset's picture, by its column or its row."""


def container_of(node: object) -> Control | None:
    parent = parent_of(node) if isinstance(node, Control) else None
    return parent if isinstance(parent, CONTAINERS) else None


def owned_by(container: Control, node: Control) -> str:
    return f"{container.name} lays out {node.name}. Set its size flags or its minimum size instead."


class Anchoring:
    """How a control lies when a drag begins."""

    def __init__(self, node: Control) -> None:
        self.size, self.position, self.margin = node.size, node.position, node.anchor_margin
        self.anchors: list[float] = [getattr(node, f"anchor_{side}") for side in SIDES]
        self.offsets: list[float] = [getattr(node, f"offset_{side}") for side in SIDES]
        parent, screen = parent_of(node), node.get_tree().world.resource(Display).screen
        outer = Rect2((0, 0), parent.size) if isinstance(parent, Control) else screen
        room = outer.grow(-self.margin)
        self.points = [
            room.position[side % 2] + room.size[side % 2] * self.anchors[side] for side in range(4)
        ]
        """Where each side's anchor is."""
        self.is_anchored = any((self.margin, *self.anchors, *self.offsets))

    def shifted(self, step: Vector2) -> Values:
        if not self.is_anchored:
            return {"position": self.position + step}
        return self._offsets([offset + step[side % 2] for side, offset in enumerate(self.offsets)])

    def resized(self, position: Vector2, size: Vector2) -> Values:
        if not self.is_anchored:
            return {"position": position, "size": size}
        offsets, wanted = list(self.offsets), list(self.size)
        for axis in (0, 1):
            low, high = axis, axis + 2
            if (position[axis], size[axis]) == (self.position[axis], self.size[axis]):
                continue
            if self.anchors[low] == self.anchors[high]:  # it grows away from its anchor
                offsets[low] = offsets[high] = (
                    position[axis] + size[axis] * self.anchors[low] - self.points[low]
                )
                wanted[axis] = size[axis]
            else:
                offsets[low] = position[axis] - self.points[low]
                offsets[high] = position[axis] + size[axis] - self.points[high]
        return self._offsets(offsets) | ({"size": Vector2(*wanted)} if wanted != list(self.size) else {})

    def _offsets(self, offsets: list[float]) -> Values:
        values: Values = {f"offset_{side}": offset for side, offset in zip(SIDES, offsets, strict=True)}
        return values if any((self.margin, *self.anchors, *offsets)) else values | {"position": Vector2()}


def apply_preset(editor: Editor, paths: list[NodePath], preset: str) -> None:
    """Each goes to that place, with no offset."""
    edits: list[tuple[NodePath, Key, Any]] = []
    for path in paths:
        inherited = editor.stage.inherited(path)
        edits += [(path, (f"anchor_{side}",), MISSING) for side in SIDES]
        edits.append((path, ("anchors_preset",), preset))
        for name, zero in (*((f"offset_{side}", 0) for side in SIDES), ("position", [0, 0])):
            edits.append((path, (name,), zero if getattr(inherited, name, None) else MISSING))
    editor.set_values(f"Anchor to {preset.replace('_', ' ')}", edits)


def draw_options(editor: Editor, controls: dict[NodePath, Control]) -> None:
    """For the selected controls."""
    if not (free := [path for path, node in controls.items() if not container_of(node)]):
        container = container_of(next(iter(controls.values())))
        assert container
        colored(f"{style.icon('lock')}  Laid out by {container.name}", style.ACCENT)
        tip("A container places its children. Set their size flags and minimum sizes in the inspector.")
        return
    current = controls[free[0]].anchors_preset
    if imgui.button(
        f"{style.icon('anchor')}  {current.replace('_', ' ').capitalize() or 'Custom'}###Anchors"
    ):
        imgui.open_popup("Anchor presets")
    tip("Anchors\nWhich part of its parent, or of the screen, the control keeps to.")
    if begin_dropdown("Anchor presets"):
        chosen = ""
        for row, presets in enumerate(PRESETS):
            for column, preset in enumerate(presets):
                if column:
                    imgui.same_line()
                if _preset_button(preset, column, row, preset == current):
                    chosen = preset
                    imgui.close_current_popup()
        imgui.end_popup()
        if chosen:
            apply_preset(editor, free, chosen)


def _preset_button(preset: str, column: int, row: int, on: bool) -> bool:
    size, name = Vector2(44, 32), preset.replace("_", " ").capitalize()
    if not preset:
        imgui.dummy(size)
        return False
    pressed = imgui.button(f"##{name}", size)
    tip(name)
    canvas, corner, room = (
        imgui.get_window_draw_list(),
        Vector2(*imgui.get_item_rect_min()) + (6, 6),
        size - (12, 12),
    )
    low, high = (corner + room * (_SPANS[column][end], _SPANS[row][end]) for end in (0, 1))
    canvas.add_rect_filled(corner, corner + room, ink.packed(style.WELL))
    canvas.add_rect_filled(low, high, ink.packed(style.ACCENT if on else style.TEXT))
    return pressed
