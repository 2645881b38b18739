"""The steps that a drag keeps to, and the rounding that keeps a file's numbers tidy."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

from imgui_bundle import imgui

from tidewright.ecs.world.vector import Point, Vector2
from tidewright.editor.gui.widgets import tip

FINEST = 6
"""Decimal places."""


class Step(NamedTuple):
    name: str
    format: str
    default: float
    least: float
    most: float
    help: str


DISTANCE = Step("Distance step", "%g m", 0.5, 0.001, 1000, "Snapped places are multiples of this.")
SCREEN_DISTANCE = Step("Screen step", "%g px", 10, 1, 640, "The same in a CanvasLayer, in screen units.")
ANGLE = Step("Angle step", "%g°", 15, 0.1, 180, "Snapped angles are multiples of this.")
SCALE = Step("Scale step", "× %g", 0.1, 0.001, 10, "Snapped scales are multiples of this.")  # noqa: RUF001


def digits_at(zoom: float) -> int:
    """As many decimal places as a hand can mean, with so many points to a unit."""
    return min(max(math.ceil(math.log10(max(zoom, 1e-9))), 0), FINEST)


def rounded(point: Point, digits: int = FINEST) -> Vector2:
    return Vector2(round(point[0], digits) + 0.0, round(point[1], digits) + 0.0)


def stepped(value: float, step: float) -> float:
    return round(value / step) * step


class Snapping:
    """Its settings are among the project's preferences."""

    def __init__(self, preferences: dict[str, Any]) -> None:
        self._preferences = preferences

    @property
    def on(self) -> bool:
        return bool(self._preferences.get("Snap"))

    def toggle(self) -> None:
        self._preferences["Snap"] = not self.on

    @property
    def applies(self) -> bool:
        """Ctrl inverts it."""
        return self.on != imgui.get_io().key_ctrl

    def size(self, step: Step) -> float:
        return float(self._preferences.get(step.name, step.default))

    def distance(self, on_screen: bool) -> float:
        return self.size(SCREEN_DISTANCE if on_screen else DISTANCE)

    def draw_steps(self, *steps: Step) -> None:
        for step in steps:
            imgui.set_next_item_width(64)
            size, clamped = self.size(step), imgui.SliderFlags_.always_clamp
            changed, size = imgui.drag_float(
                f"##{step.name}", size, step.default / 20, step.least, step.most, step.format, clamped
            )
            if changed:
                self._preferences[step.name] = max(round(size, 3), step.least)
            tip(f"{step.name}\n{step.help} G turns snapping on, and Ctrl inverts it.")
            imgui.same_line()
