"""The shell's own controls. Their handlers may start matches, so no guard applies to them."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from tidewright.ecs.world import guard
from tidewright.ecs.world.color import Color
from tidewright.ecs.world.scalars import clamp
from tidewright.ecs.world.vector import Point, Vector2
from tidewright.systems.audio.cues import cue
from tidewright.systems.render.canvas import Canvas
from tidewright.systems.ui import theme
from tidewright.systems.ui.buttons import Button
from tidewright.systems.ui.control import Control, FocusMode, MouseFilter
from tidewright.systems.ui.labels import elided

MUTED = theme.PARCHMENT.with_alpha(0.66)
WARNING = Color.of("#ffb08a")
Getter = Callable[[], Any]
Setter = Callable[[Any], object]


def draw_chevron(canvas: Canvas, tip: Vector2, way: int, color: Color, size: float = 6.0) -> None:
    canvas.draw_polyline([tip + (-size * way, size), tip, tip + (-size * way, -size)], color, size * 0.45)


def draw_page_panel(canvas: Canvas, corner: Point, size: Point) -> None:
    """A panel with a shadow and an inlaid line."""
    low, extent, radius = Vector2(*corner), Vector2(*size), 22.0
    canvas.draw_rect(low - (0, 6), extent, theme.INK.with_alpha(0.45), radius=radius, softness=16)
    canvas.draw_rect(low, extent, "#16405f", radius=radius, bottom_color=theme.INK)
    canvas.draw_rect(low, extent, theme.GOLD, radius=radius, width=2, bottom_color="#96592f")
    canvas.draw_rect(low + (6, 6), extent - (12, 12), theme.GOLD.with_alpha(0.2), radius=radius - 6, width=1)


def draw_cover(canvas: Canvas, file: str, corner: Vector2, size: Vector2, frame: Color) -> None:
    """A picture whose corners the frame rounds off. With no file, the engine's mark."""
    if file:
        canvas.draw_texture(file, corner + size / 2, size)
    else:
        canvas.draw_rect(corner, size, "#1f8aa6", bottom_color=theme.DEEP_SEA)
        canvas.draw_texture("ui/icon.png", corner + size / 2, (size.y * 0.6,) * 2, Color(a=0.75))
    canvas.draw_rect(corner - (3, 3), size + (6, 6), frame, radius=10, width=4.5)


class Clickable(Control):
    """Calls `act` as soon as it is pressed, and leaves drawing to its subclass."""

    mouse_filter: MouseFilter = "stop"

    def __init__(self, act: Callable[[], object], **properties: Any) -> None:
        super().__init__(**properties)
        self._act = act

    def _press(self, point: Vector2 | None) -> None:
        with guard.read_only(""):
            self._act()


class ShellButton(Button):
    """A button that acts as soon as it goes down. Its page has measured it in the engine's words and font."""

    auto_translate_mode = "disabled"
    _font = ""

    def __init__(self, text: str, choose: Callable[[], object], **properties: Any) -> None:
        super().__init__(text=text, **properties)
        self._choose = choose

    def _press(self, point: Vector2 | None) -> None:
        cue(self, "ui_accept.wav")
        with guard.read_only(""):
            self._choose()

    def _release(self, completed: bool) -> None:
        pass


class Row(Control):
    """A line of a form: its name on the left, and on the right a value that `get` and `put` keep."""

    focus_mode: FocusMode = "all"
    mouse_filter: MouseFilter = "stop"
    FIELD = 250.0

    def __init__(self, label: str, get: Getter, put: Setter, note: str = "") -> None:
        """`note` is a sentence of help, for the page to show while the row has focus."""
        super().__init__(custom_minimum_size=(0, 46))
        self._label, self._get, self._put, self.note = label, get, put, note

    @property
    def _field_left(self) -> float:
        return self._size.x - self.FIELD - 12

    def _step(self, way: int) -> None:
        raise NotImplementedError

    def _command(self, name: str) -> bool:
        if name in ("left", "right"):
            self._turn(1 if name == "right" else -1)
        return name in ("left", "right")

    def _press(self, point: Vector2 | None) -> None:
        back = point is not None and -10 < point.x - self._field_left < self.FIELD / 3
        self._turn(-1 if back else 1)

    def _turn(self, way: int) -> None:
        cue(self, "ui_move.wav")
        with guard.read_only(""):
            self._step(way)

    def _draw(self, canvas: Canvas) -> None:
        lit = self._focused
        fill = theme.GOLD.with_alpha(0.14) if lit else theme.PARCHMENT.with_alpha(0.05)
        canvas.draw_rect((0, 0), self._size, fill, radius=14)
        if lit:
            canvas.draw_rect((0, 0), self._size, theme.GOLD, radius=14, width=2)
        self._draw_label(canvas)
        self._draw_value(canvas, Vector2(self._field_left, self._size.y / 2), theme.GOLD if lit else MUTED)

    def _draw_label(self, canvas: Canvas) -> None:
        label = elided(self._label, 19, self._field_left - 28)
        canvas.draw_string(label, (18, self._size.y / 2), 19, theme.PARCHMENT)

    def _draw_value(self, canvas: Canvas, left: Vector2, accent: Color) -> None:
        raise NotImplementedError


class Chooser(Row):
    """One of several named values."""

    def __init__(
        self, label: str, names: Mapping[Any, str], get: Getter, put: Setter, note: str = ""
    ) -> None:
        super().__init__(label, get, put, note)
        self._choices = names

    def _step(self, way: int) -> None:
        values = list(self._choices)
        self._put(values[(values.index(self._get()) + way) % len(values)])

    def _draw_value(self, canvas: Canvas, left: Vector2, accent: Color) -> None:
        value, middle = self._get(), left + (self.FIELD / 2, 0)
        canvas.draw_rect(left - (0, 17), (self.FIELD, 34), theme.INK.with_alpha(0.7), radius=17)
        text = elided(self._choices[value], 18, self.FIELD - 56, True)
        canvas.draw_string(text, middle + (0, 2), 18, theme.PARCHMENT, align="center", bold=True)
        for way in (-1, 1):
            draw_chevron(canvas, middle + (way * (self.FIELD / 2 - 14), 0), way, accent)
        for index, other in enumerate(self._choices if len(self._choices) <= 12 else ()):
            place = middle + (10 * (index - (len(self._choices) - 1) / 2), -12)
            canvas.draw_circle(place, 1.8, theme.GOLD if other == value else theme.FAINT)


class Switch(Chooser):
    def __init__(self, label: str, get: Getter, put: Setter, note: str) -> None:
        super().__init__(label, {False: "Off", True: "On"}, get, put, note)

    def _draw_value(self, canvas: Canvas, left: Vector2, accent: Color) -> None:
        on, corner = self._get(), left + (self.FIELD - 62, -14)
        canvas.draw_rect(corner, (56, 28), theme.GOLD if on else theme.INK, radius=14)
        canvas.draw_rect(corner, (56, 28), accent.with_alpha(0.5), radius=14, width=1.2)
        canvas.draw_circle(corner + (42 if on else 14, 14), 10, theme.INK if on else MUTED)
        word = self._choices[on]
        canvas.draw_string(word, corner + (-12, 14), 18, theme.PARCHMENT, align="right", bold=True)


class Percent(Row):
    TRACK, STEP = 190.0, 5
    _dragging = False

    def _step(self, way: int) -> None:
        self._put(clamp(int(self._get()) + way * self.STEP, 0, 100))

    def _press(self, point: Vector2 | None) -> None:
        self._dragging = point is not None and point.x > self._field_left - 20
        if point is not None:
            self._drag(point)

    def _drag(self, point: Vector2) -> None:
        share = clamp((point.x - self._field_left) / self.TRACK)
        if self._dragging and (value := round(share * 100 / self.STEP) * self.STEP) != self._get():
            self._put(value)
            cue(self, "ui_move.wav")

    def _draw_value(self, canvas: Canvas, left: Vector2, accent: Color) -> None:
        filled = self.TRACK * self._get() / 100
        canvas.draw_rect(left - (4, 4), (self.TRACK + 8, 8), theme.INK, radius=4)
        canvas.draw_rect(left - (4, 4), (filled + 8, 8), "#ffdb85", radius=4, bottom_color="#ffab45")
        canvas.draw_circle(left + (filled, 0), 11 if self._focused else 9, theme.PARCHMENT)
        place = left + (self.FIELD - 6, 0)
        canvas.draw_string(f"{self._get():.0f}", place, 18, theme.PARCHMENT, align="right", bold=True)
