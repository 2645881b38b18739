"""Controls that show a number between two others."""

from __future__ import annotations

from tidewright.ecs.scene.signal import Signal
from tidewright.ecs.world.vector import Point, Vector2
from tidewright.systems.input.events import DEAD_ZONE
from tidewright.systems.render.canvas import Canvas
from tidewright.systems.ui.action_control import ActionControl
from tidewright.systems.ui.checks import checked
from tidewright.systems.ui.control import SizeFlags
from tidewright.systems.ui.labels import TextControl

MOST_KEY_STEPS = 100


class Range(TextControl):
    min_value: float = 0.0
    max_value: float = 100.0
    step: float = 0.0
    """The value is a whole number of these above `min_value`. 0 allows any."""

    value_changed = Signal[float]()
    _asked = 0.0  # before limits, so that the value and its limits may be set in any order
    _only_drawn = ("modulate", "value")

    @property
    def value(self) -> float:
        """Kept between `min_value` and `max_value`."""
        self._check_read("value")
        return self._value()

    @value.setter
    def value(self, value: float) -> None:
        before = self._value()
        self.set_value_no_signal(value)
        if self._value() != before:
            self._emit("value_changed", self._value())

    def set_value_no_signal(self, value: float) -> None:
        self._asked = checked(self, Range, "value", value)

    def _value(self) -> float:
        low, high, value = self.min_value, max(self.max_value, self.min_value), self._asked
        if self.step > 0 and low < value < high:
            value = round(low + round((value - low) / self.step) * self.step, 12)
        return min(max(value, low), high)

    def _ratio(self) -> float:
        span = self.max_value - self.min_value
        return (self._value() - self.min_value) / span if span > 0 else 0.0

    def _at(self, ratio: float) -> float:
        return self.min_value + min(max(ratio, 0.0), 1.0) * (self.max_value - self.min_value)


class ProgressBar(Range):
    """A bar that fills from the left."""

    size_flags_vertical: SizeFlags = "shrink_center"
    show_percentage: bool = True

    def _check_read(self, what: str) -> None:
        """The player cannot change it, so anyone may read it."""

    def _get_minimum_size(self) -> Point:
        return 8 * self._em, (1.2 if self.show_percentage else 0.6) * self._em

    def _draw(self, canvas: Canvas) -> None:
        palette, em, size, radius = self._palette, self._em, self._size, self._palette.radius
        canvas.draw_rect((0, 0), size, palette.well, radius=radius)
        canvas.draw_rect((0, 0), size, palette.faint, radius=radius, width=1.0)
        filled = Vector2((size.x - 4) * self._ratio(), size.y - 4)
        if filled.x:
            bead = Vector2(filled.x, min(filled.y, filled.x) if radius * 2 >= filled.y else filled.y)
            palette.draw_accent(canvas, (2, (size.y - bead.y) / 2), bead, radius)
        if self.show_percentage:
            inside = filled.x > 2.6 * em
            place = filled.x + (-0.4 if inside else 0.5) * em, size.y / 2
            color, text = palette.on_accent if inside else palette.text, f"{self._ratio():.0%}"
            canvas.draw_string(
                text,
                place,
                0.7 * em,
                color,
                align="right" if inside else "left",
                bold=not self._font,
                font=self._font,
            )


class HSlider(Range, ActionControl):
    """A knob on a track, moved by dragging, the wheel, or left and right.

    With an `action`, `Input.get_action_strength` gives how far along it is, from 0 to 1 within 0.003.
    """

    size_flags_vertical: SizeFlags = "shrink_center"
    step = 1.0
    _dragging = False

    def __setattr__(self, name: str, value: object) -> None:
        super().__setattr__(name, value)
        if name in ("min_value", "max_value", "step"):
            self._send()

    def set_value_no_signal(self, value: float) -> None:
        super().set_value_no_signal(value)
        self._send()

    def _strength(self) -> float:
        return self._ratio() and DEAD_ZONE + self._ratio() * (1 - DEAD_ZONE)

    def _follow(self, strength: float) -> None:
        self._asked = self._at((strength - DEAD_ZONE) / (1 - DEAD_ZONE))

    def _get_minimum_size(self) -> Point:
        return 8 * self._em, 1.4 * self._em

    def _command(self, name: str) -> bool:
        steps = {"left": -1, "right": 1}
        if self._window is None:  # in a list, the wheel scrolls past it
            steps |= {"mouse:wheel_down": -1, "mouse:wheel_up": 1}
        if name in steps:
            stride = max(self.step, (self.max_value - self.min_value) / MOST_KEY_STEPS)
            self.value = self._value() + steps[name] * stride
        elif name in ("key:home", "key:end"):
            self.value = self._at(name == "key:end")
        else:
            return False
        return True

    def _press(self, point: Vector2 | None) -> None:
        if point is not None:
            self._dragging = True
            self._drag(point)

    def _drag(self, point: Vector2) -> None:
        knob = 0.55 * self._em
        self.value = self._at((point.x - knob) / max(self._size.x - 2 * knob, 1.0))

    def _release(self, completed: bool) -> None:
        self._dragging = False

    def _draw(self, canvas: Canvas) -> None:
        palette, em, (width, height) = self._palette, self._em, self._size
        knob, thick = 0.55 * em, 0.4 * em
        center = Vector2(knob + (width - 2 * knob) * self._ratio(), height / 2)
        corner = Vector2(0, (height - thick) / 2)
        canvas.draw_rect(corner, (width, thick), palette.well, radius=palette.radius)
        canvas.draw_rect(corner, (width, thick), palette.faint, radius=palette.radius, width=1.0)
        if self.disabled:
            canvas.draw_circle(center, knob * 0.8, palette.panel.lerp(palette.text, 0.35))
            return
        palette.draw_accent(canvas, corner, (center.x, thick), palette.radius)
        if self._focused or self._dragging:
            canvas.draw_circle(center, knob + 3, palette.accent.with_alpha(0.55), softness=7)
        elif not self._hovered:
            knob *= 0.9
        canvas.draw_circle(center - (0, 1.5), knob, palette.well, softness=2)
        canvas.draw_circle(center, knob, palette.text)
        if self._focused or self._dragging:
            canvas.draw_circle(center, knob * 0.5, palette.accent_bottom)
