"""The inspector's list of the selection's values, and the editing of them."""

from __future__ import annotations

import contextlib
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from tidewright.ecs.scene.internal import entity_of, tree_of
from tidewright.ecs.scene.node import Node, is_instance_valid
from tidewright.ecs.scene.signal import Signal
from tidewright.ecs.scene.snapshot import Snapshot
from tidewright.ecs.world import guard
from tidewright.ecs.world.errors import StateError, TidewrightError
from tidewright.ecs.world.vector import Vector2
from tidewright.systems.input.actions import ActionState
from tidewright.systems.render.canvas import Canvas
from tidewright.systems.storage.files import Files
from tidewright.systems.ui import theme
from tidewright.systems.ui.buttons import draw_tick
from tidewright.systems.ui.labels import elided
from tidewright.systems.ui.line_edit import LineEdit
from tidewright.tools.inspector import values
from tidewright.tools.inspector.fields import TREE, Field, sections
from tidewright.tools.inspector.rows import INDENT, ROW, Rows, draw_chevron

VALUE_COLUMN = 0.47
UNDO_TICKS, MOST_UNDONE = 60, 32
READ_ONLY = "A replay cannot be edited."


class Line(NamedTuple):
    path: tuple[str, ...]
    """Its heading, then the names that lead to it."""
    field: Field | None
    foldable: bool


class Edit(NamedTuple):
    tick: int
    entity: int
    field: Field
    old: Any
    state: Snapshot | None
    """The simulation before it, since a bad value may spoil others before anything fails."""


class PropertyList(Rows):
    edited = Signal[()]()
    """The simulation was changed."""
    reported = Signal[str]()
    """Why an edit was refused, or "" once that no longer applies."""
    followed = Signal[int]()
    """A field that holds a node was chosen."""

    def __init__(self) -> None:
        super().__init__()
        self.subject, self.editable = TREE, True
        self._lines: list[Line] = []
        self._flipped: set[tuple[str, ...]] = {("Node",)}  # headings start open, and collections closed
        self._editing: Field | None = None
        self._history: list[Edit] = []
        self._editor = self.add_child(LineEdit(visible=False, font_size=12))
        self._editor.text_submitted.connect(self._submit)
        self._editor.focus_exited.connect(self._stop_editing)

    def inspect(self, entity: int) -> None:
        self.subject, self._cursor, self._scroll = entity, None, 0.0
        self._stop_editing()
        self.refresh()

    def help(self) -> str:
        """That of the row under the cursor."""
        field = None if self._cursor is None else self._lines[self._cursor].field
        return field.help() if field else ""

    def move_cursor(self, index: int) -> None:
        super().move_cursor(index)
        self.reported.emit("")

    def _count(self) -> int:
        return len(self._lines)

    def _is_open(self, path: tuple[str, ...]) -> bool:
        return (len(path) == 1) != (path in self._flipped)

    def _list_rows(self) -> None:
        tree = self.get_tree()
        if self._editing is not None and (self.subject == TREE or tree.world.exists(self.subject)):
            return
        self._stop_editing()
        self._lines = []
        for heading, fields in sections(tree, self.subject).items():
            self._lines.append(Line((heading,), None, bool(fields)))
            self._list_fields((heading,), fields)

    def _list_fields(self, path: tuple[str, ...], fields: list[Field]) -> None:
        for field in fields if self._is_open(path) else ():
            parts = field.parts()
            self._lines.append(Line((*path, field.name), field, bool(parts)))
            self._list_fields((*path, field.name), parts)

    # Editing.

    def _choose(self, index: int, x: float | None) -> None:
        path, field, foldable = self._lines[index]
        if field is None or foldable:
            self._flipped ^= {path}
            self.refresh()
        elif isinstance(value := field.read(), Node):
            if is_instance_valid(value) and tree_of(value) is self._tree:
                self.followed.emit(entity_of(value))
        elif x is not None and x < VALUE_COLUMN * self._width - 6:
            return
        elif not self.editable:
            self.reported.emit(READ_ONLY)
        elif field.set and (choices := field.choices()):
            self._write(field, choices[(choices.index(value) + 1) % len(choices) if value in choices else 0])
        elif field.set and field.example() is not None:
            self._edit(index, field)
        else:
            self.reported.emit(f"{field.name} cannot be edited here.")

    def _edit(self, index: int, field: Field) -> None:
        editor, left = self._editor, VALUE_COLUMN * self._width - 6
        editor.position, editor.size = (left, self._y_of(index) - 12), (self._width - left, 24)
        editor.text, editor.visible = values.show(field.read(), exact=True), True
        editor.select_all()
        self._editing, self._first_text = field, editor.text
        self._gui.borrow_focus(editor)

    def _submit(self, text: str) -> None:
        if (field := self._editing) is None:
            return
        try:
            files = self.get_tree().world.resource(Files)
            if text == self._first_text or self._write(field, field.parse(text, files)):
                self._stop_editing()
        except (TidewrightError, OSError) as error:
            self.reported.emit(f"{field.name}: {error}")

    def _write(self, field: Field, value: Any) -> bool:
        tree, old, state = self.get_tree(), field.read(), None
        if self.subject >= TREE and tree.world.store.name not in guard.for_show:
            with contextlib.suppress(StateError):
                state = tree.snapshot()
        try:
            field.write(value)
        except TidewrightError as error:
            self.reported.emit(f"{field.name}: {error}")
            return False
        recent = [edit for edit in self._history if edit.tick + UNDO_TICKS >= tree.tick]
        self._history = [*recent[-MOST_UNDONE:], Edit(tree.tick, self.subject, field, old, state)]
        if self.subject >= TREE:
            self.edited.emit()
        return True

    def undo(self, error: Exception) -> bool:
        """Take back the latest edit, if it is recent enough to have caused `error`."""
        tree = self.get_tree()
        while self._history and self._history[-1].tick + UNDO_TICKS >= tree.tick:
            _, entity, field, old, state = self._history.pop()
            if entity == TREE or tree.world.exists(entity):
                if state is not None:  # the clock and the players' hands go on
                    held = tree.world.resource(ActionState).held
                    tree.restore(replace(state, document=state.document | {"tick": tree.tick}))
                    tree.world.resource(ActionState).held = held
                field.write(old)
                if entity >= TREE:
                    self.edited.emit()
                self.reported.emit(f"{field.name} was put back, because the game failed: {error}")
                return True
        return False

    def _stop_editing(self) -> None:
        if self._editing is not None:
            self._editing, self._editor.visible = None, False
            if self._gui.focus is self._editor:
                self._gui.set_focus(self)
        self.reported.emit("")

    def _scroll_to(self, distance: float) -> None:
        if distance != self._scroll:
            self._stop_editing()
        super()._scroll_to(distance)

    def _command(self, name: str) -> bool:
        if name == "cancel" and self._editing is not None:
            self._stop_editing()
            return True
        return super()._command(name)

    # Drawing.

    def _draw_row(self, canvas: Canvas, index: int, y: float) -> None:
        (path, field, foldable), palette = self._lines[index], self._palette
        size, column = palette.font_size, VALUE_COLUMN * self._width
        left = 20 + INDENT * max(len(path) - 2, 0)
        if field is None:
            shade, heading = palette.text.with_alpha(0.07), elided(path[0], size, self._width - 24, True)
            canvas.draw_rect((0, y - ROW / 2 + 1), (self._width, ROW - 2), shade, radius=6)
            canvas.draw_string(heading, (left, y), size, palette.accent, bold=True)
        else:
            name = elided(field.name, size - 1, column - left - 8)
            canvas.draw_string(name, (left, y), size - 1, palette.text.with_alpha(0.72))
            self._draw_value(canvas, field, Vector2(column, y))
        if foldable:
            draw_chevron(canvas, (left - 9, y), self._is_open(path), palette.dim)

    def _draw_value(self, canvas: Canvas, field: Field, place: Vector2) -> None:
        palette, value = self._palette, field.read()
        editable = field.set and (value is None or values.is_typable(value) or field.choices())
        color = palette.text if editable else palette.dim
        if isinstance(value, Exception | Node):
            color = theme.SHALLOWS if isinstance(value, Node) else theme.EMBER
        corner, box, swatch = place - (0, 6.5), Vector2(13, 13), values.as_color(value)
        if isinstance(value, bool | np.bool_) and value:
            canvas.draw_rect(corner, box, palette.accent if field.set else palette.dim, radius=4)
            draw_tick(canvas, corner, box, palette.on_accent)
        elif isinstance(value, bool | np.bool_) or swatch:
            canvas.draw_rect(corner, box, swatch or palette.well, radius=4)
            canvas.draw_rect(corner, box, palette.dim, radius=4, width=1)
        if isinstance(value, bool | np.bool_) or swatch:
            place += (19, 0)
        # Through a Field, since an author's __repr__ may fail or write as a getter may.
        text = value if isinstance(value, Exception) else Field("", lambda: field.text(value)).read()
        size = palette.font_size - 1
        canvas.draw_string(elided(str(text), size, self._width - place.x - 4), place, size, color)
