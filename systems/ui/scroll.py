"""A window on something taller."""

from __future__ import annotations

from tidewright.ecs.scene.node2d import global_pose
from tidewright.ecs.world.rect import Rect2
from tidewright.ecs.world.vector import Point, Vector2
from tidewright.systems.render.canvas import Canvas
from tidewright.systems.ui.checks import checked
from tidewright.systems.ui.containers import fit, largest
from tidewright.systems.ui.control import Control, MouseFilter

GUTTER = 14.0
GLOW = 8.0
WHEEL_STEP = 54.0


class Scrolling(Control):
    """The scroll bar, wheel and page keys, for content of `_content_height()`."""

    mouse_filter: MouseFilter = "stop"
    _scroll = 0.0
    _grip: float | None = None

    @property
    def scroll_vertical(self) -> float:
        """Screen units down from the top."""
        if self._tree is not None:
            self._gui.lay_out()
        return self._scroll

    @scroll_vertical.setter
    def scroll_vertical(self, distance: float) -> None:
        self._scroll = max(checked(self, Scrolling, "scroll_vertical", distance), 0.0)

    def can_scroll(self) -> bool:
        """Whether its content is taller than it is."""
        self._gui.lay_out()
        return self._content_height() > self._size.y

    def _content_height(self) -> float:
        raise NotImplementedError

    def _travel(self) -> float:
        return max(self._content_height() - self._size.y, 0.0)

    def _scroll_to(self, distance: float) -> None:
        self._scroll = min(max(distance, 0.0), self._travel())
        self._invalidate()

    def _scroll_into_view(self, start: float, end: float) -> None:
        """Distances are down from the top of the content."""
        self._scroll_to(min(max(self._scroll, end - self._size.y), start))

    def _thumb(self) -> tuple[float, float]:
        """Its top, and its length."""
        height = self._size.y
        length = min(max(height * height / self._content_height(), 24.0), height)
        return height - (height - length) * self._scroll / self._travel(), length

    def _command(self, name: str) -> bool:
        page = 0.9 * self._size.y
        steps = {"mouse:wheel_up": -WHEEL_STEP, "mouse:wheel_down": WHEEL_STEP}
        steps |= {"key:pageup": -page, "key:pagedown": page}
        if self._focused:
            steps |= {"up": -WHEEL_STEP, "down": WHEEL_STEP}
        before = self._scroll
        if name in steps:
            self._scroll_to(before + steps[name])
        return self._scroll != before

    def _press(self, point: Vector2 | None) -> None:
        if point is not None and self._travel() and point.x >= self._size.x - GUTTER:
            top, length = self._thumb()
            self._grip = top - point.y if 0 <= top - point.y <= length else length / 2
            self._drag(point)

    def _drag(self, point: Vector2) -> None:
        if self._grip is not None and self._travel():
            free = max(self._size.y - self._thumb()[1], 1.0)
            self._scroll_to((self._size.y - point.y - self._grip) / free * self._travel())

    def _release(self, completed: bool) -> None:
        self._grip = None

    def _draw(self, canvas: Canvas) -> None:
        if self._travel():
            palette, left, (top, length) = self._palette, self._size.x - 6, self._thumb()
            canvas.draw_rect((left, 0), (6, self._size.y), palette.well, radius=3)
            color = palette.accent if self._grip is not None or self._focused else palette.dim
            canvas.draw_rect((left, top - length), (6, length), color, radius=3)


class ScrollContainer(Scrolling):
    """Shows part of a taller child. It scrolls by wheel, bar and page keys, and follows focus."""

    def _content_height(self) -> float:
        return largest(self._shown_children()).y

    def _get_minimum_size(self) -> Point:
        return largest(self._shown_children()).x + GUTTER, 0.0

    def _arrange(self) -> None:
        self._scroll = min(self._scroll, self._travel())
        height = self._size.y + self._travel()
        for child in self._shown_children():
            fit(child, (0, self._scroll - self._travel()), (self._size.x - GUTTER, height))

    def _window_of_children(self) -> Rect2 | None:
        # An edge that hides nothing leaves room for the glow of focus.
        below, above = GLOW * (self._scroll >= self._travel()), GLOW * (self._scroll <= 0)
        own = Rect2(Vector2(-GLOW, -below), self._size + (GLOW, below + above))
        return own.intersection(self._window) if self._window else own

    def _reveal(self, control: Control) -> None:
        self._gui.lay_out()
        height = control._size.y
        bottom = self._scroll + self._size.y - self.to_local(global_pose(control).position).y
        self._scroll_into_view(bottom - height - GLOW, bottom + GLOW)
