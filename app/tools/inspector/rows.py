"""A list that draws only the rows in sight, however many it has."""

from __future__ import annotations

import math

from tidewright.ecs.world.color import Color
from tidewright.ecs.world.rect import Rect2
from tidewright.ecs.world.scalars import clamp
from tidewright.ecs.world.vector import Point, Vector2
from tidewright.systems.render.canvas import Canvas
from tidewright.systems.ui import theme
from tidewright.systems.ui.clipping import clipped
from tidewright.systems.ui.control import FocusMode, SizeFlags
from tidewright.systems.ui.scroll import GUTTER, Scrolling

ROW = 20.0
INDENT = 13.0
REFRESH_SECONDS = 0.2


class Rows(Scrolling):
    focus_mode: FocusMode = "all"
    size_flags_vertical: SizeFlags = "expand_fill"
    _focus_on_click = True
    _cursor: int | None = None
    _refreshed = -math.inf

    def _count(self) -> int:
        raise NotImplementedError

    def _draw_row(self, canvas: Canvas, index: int, y: float) -> None:
        """`y` is the row's middle."""
        raise NotImplementedError

    def _list_rows(self) -> None:
        """Bring the list of rows up to date. Their values are read as they are drawn."""
        raise NotImplementedError

    def _choose(self, index: int, x: float | None) -> None:
        """A row was clicked at `x`, or entered from the keyboard."""

    def refresh(self) -> None:
        self._refreshed = self._gui.seconds
        self._list_rows()
        self._scroll = min(self._scroll, self._travel())
        if self._cursor is not None and self._cursor >= self._count():
            self._cursor = None

    def move_cursor(self, index: int) -> None:
        if self._count():
            self._cursor = clamp(index, 0, self._count() - 1)
            self._scroll_into_view(self._cursor * ROW, (self._cursor + 1) * ROW)

    def _process(self, delta: float) -> None:
        if self._gui.seconds - self._refreshed >= REFRESH_SECONDS:
            self.refresh()

    def _content_height(self) -> float:
        return self._count() * ROW

    @property
    def _width(self) -> float:
        return self._size.x - GUTTER

    def _y_of(self, index: int) -> float:
        return self._size.y + self._scroll - (index + 0.5) * ROW

    def _index_at(self, point: Vector2) -> int | None:
        index = int((self._size.y + self._scroll - point.y) // ROW)
        return index if 0 <= index < self._count() and point.x < self._width else None

    def _command(self, name: str) -> bool:
        page, count = int(self._size.y // ROW), self._count()
        steps = {"up": -1, "key:pageup": -page, "key:home": -count}
        steps |= {"down": 1, "key:pagedown": page, "key:end": count}
        if name not in steps:
            return super()._command(name)
        if name == "up" and not self._cursor:
            return False
        self.move_cursor((-1 if self._cursor is None else self._cursor) + steps[name])
        return True

    def _press(self, point: Vector2 | None) -> None:
        super()._press(point)
        if (index := self._cursor if point is None else self._index_at(point)) is not None:
            self.move_cursor(index)
            self._choose(index, None if point is None else point.x)

    def _draw(self, canvas: Canvas) -> None:
        super()._draw(canvas)
        palette, pointer, first = self._palette, self._gui.pointer, int(self._scroll // ROW)
        hovered = self._index_at(self._from_screen(pointer)) if self._hovered and pointer else None
        with clipped(canvas, Rect2(Vector2(), Vector2(self._width, self._size.y))):
            for index in range(first, min(self._count(), first + int(self._size.y // ROW) + 2)):
                y, chosen = self._y_of(index), index == self._cursor
                if chosen or index == hovered:
                    tint = theme.SHALLOWS if chosen else palette.text
                    fill = tint.with_alpha(0.3 if chosen and self._focused else 0.16 if chosen else 0.08)
                    canvas.draw_rect((0, y - ROW / 2), (self._width, ROW), fill, radius=6)
                self._draw_row(canvas, index, y)


def draw_chevron(canvas: Canvas, center: Point, is_open: bool, color: Color) -> None:
    points = ((-3.5, 1.8), (0, -1.8), (3.5, 1.8)) if is_open else ((-1.8, 3.5), (1.8, 0), (-1.8, -3.5))
    for end in (points[0], points[2]):
        canvas.draw_line(Vector2(*points[1]) + center, Vector2(*end) + center, color, 1.6)
