"""Buttons and check boxes."""

from __future__ import annotations

from tidewright.ecs.scene.signal import Signal
from tidewright.ecs.world.color import Color
from tidewright.ecs.world.vector import Point, Vector2
from tidewright.systems.input.events import DEAD_ZONE
from tidewright.systems.render import glyphs
from tidewright.systems.render.canvas import Canvas
from tidewright.systems.text.segments import one_line
from tidewright.systems.ui.action_control import ActionControl
from tidewright.systems.ui.checks import checked
from tidewright.systems.ui.containers import Panel


class Button(ActionControl):
    """Pressed by a click, Enter, Space or a pad's A. It holds its `action` while down or toggled on."""

    text: str = ""
    icon: str = ""
    """An image to the left of the text, by file name."""
    toggle_mode: bool = False

    pressed = Signal[()]()
    """It was let go with the mouse or focus still on it."""
    toggled = Signal[bool]()
    button_down = Signal[()]()
    button_up = Signal[()]()

    _on: bool = False
    _down = False

    @property
    def button_pressed(self) -> bool:
        """Whether a toggle is on."""
        self._check_read("state")
        return self._on

    @button_pressed.setter
    def button_pressed(self, on: bool) -> None:
        if self._switch(on):
            self._emit("toggled", self._on)

    def set_pressed_no_signal(self, on: bool) -> None:
        self._switch(on)

    def _switch(self, on: bool) -> bool:
        before = self._on
        self._on = checked(self, Button, "button_pressed", on)
        self._send()
        return self._on is not before

    def _strength(self) -> float:
        return float(self._on if self.toggle_mode else self._down)

    def _follow(self, strength: float) -> None:
        if self.toggle_mode:
            self._on = strength > DEAD_ZONE

    def _press(self, point: Vector2 | None) -> None:
        self._down = True
        self._send()
        self._emit("button_down")

    def _release(self, completed: bool) -> None:
        self._down = False
        self._send()
        self._emit("button_up")
        # Any handler may free the button.
        if completed and not self._freed and self.toggle_mode and self._switch(not self._on):
            self._emit("toggled", self._on)
        if completed and not self._freed:
            self._activate()

    def _activate(self) -> None:
        self._emit("pressed")

    def _caption(self) -> str:
        return one_line(self._shown(self.text))

    def _content_width(self) -> float:
        icon = (1.9 if self._caption() else 1.5) * self._em if self.icon else 0.0
        font = self._font
        return icon + glyphs.text_width(self._caption(), self._em, not font, font)

    def _get_minimum_size(self) -> Point:
        em = self._em
        return max(self._content_width() + (2 * em if self._caption() else 0), 2.3 * em), 2.3 * em

    def _draw(self, canvas: Canvas) -> None:
        em, color = self._em, self._draw_face(canvas)
        left, middle = (self._size.x - self._content_width()) / 2, self._size.y / 2 - self._sunk()
        if self.icon:
            tint = Color(a=0.4 if self.disabled else 1.0)
            canvas.draw_texture(self.icon, (left + 0.75 * em, middle), (1.5 * em, 1.5 * em), tint)
            left += 1.9 * em
        font = self._font  # an author's is drawn in the weight that they chose
        canvas.draw_string(self._caption(), (left, middle), em, color, bold=not font, font=font)

    def _sunk(self) -> bool:
        return self._down or (not self.toggle_mode and self._shown_strength > DEAD_ZONE)

    def _draw_face(self, canvas: Canvas) -> Color:
        """Returns the colour that reads well on it."""
        palette, size, radius = self._palette, self._size, self._palette.radius
        on = self.toggle_mode and self._on
        if not any(isinstance(one, Panel) for one in self._lineage()):
            top, bottom = palette.panel_top.with_alpha(0.9), palette.panel.with_alpha(0.92)
            canvas.draw_rect((0, 0), size, top, radius=radius, bottom_color=bottom)
        if self.disabled:
            canvas.draw_rect((0, 0), size, palette.text.with_alpha(0.06), radius=radius)
            return palette.disabled_text
        if self._sunk():
            canvas.draw_rect((0, 0), size, palette.accent_bottom, radius=radius, bottom_color=palette.accent)
            return palette.on_accent
        if self._focused:
            palette.draw_glow(canvas, (0, 0), size, radius)
            if on or not self.toggle_mode:
                palette.draw_accent(canvas, (0, 0), size, radius)
                return palette.on_accent
            canvas.draw_rect((0, 0), size, palette.panel_top, radius=radius, bottom_color=palette.panel)
        if on or self._hovered:
            fill = palette.accent.with_alpha(0.18) if on else palette.text.with_alpha(0.1)
            canvas.draw_rect((0, 0), size, fill, radius=radius)
        rim = palette.accent if on or self._focused else palette.dim if self._hovered else palette.faint
        canvas.draw_rect((0, 0), size, rim, radius=radius, width=1.5)
        return palette.accent_text if on else palette.text


class CheckBox(Button):
    """A toggle with a tick."""

    toggle_mode = True

    def _get_minimum_size(self) -> Point:
        em = self._em
        text = 0.55 * em + glyphs.text_width(self._caption(), em, font=self._font) if self.text else 0
        return 1.2 * em + text, 1.6 * em

    def _draw(self, canvas: Canvas) -> None:
        palette, em, middle = self._palette, self._em, self._size.y / 2
        corner, box = Vector2(0, middle - 0.6 * em), Vector2(1.2 * em, 1.2 * em)
        radius, lit = min(palette.radius, 0.32 * em), self._focused and not self.disabled
        if lit:
            palette.draw_glow(canvas, corner - (2, 2), box + (4, 4), radius + 2)
        if self._on and not self.disabled:
            palette.draw_accent(canvas, corner, box, radius)
        else:
            rim = palette.faint if self.disabled else palette.text if self._hovered else palette.dim
            canvas.draw_rect(corner, box, palette.well, radius=radius)
            canvas.draw_rect(corner, box, palette.accent if lit else rim, radius=radius, width=1.5)
        if self._on:
            draw_tick(canvas, corner, box, palette.dim if self.disabled else palette.on_accent)
        color = palette.disabled_text if self.disabled else palette.accent_text if lit else palette.text
        canvas.draw_string(self._caption(), (1.75 * em, middle), em, color, font=self._font)


def draw_tick(canvas: Canvas, corner: Vector2, box: Vector2, color: Color) -> None:
    points = [corner + box * share for share in ((0.26, 0.5), (0.43, 0.32), (0.75, 0.7))]
    canvas.draw_polyline(points, color, box.x / 7.5)
