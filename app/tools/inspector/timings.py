"""The inspector's list of systems, and the time that each takes."""

from __future__ import annotations

from tidewright.systems.render.canvas import Canvas
from tidewright.systems.ui import theme
from tidewright.systems.ui.control import FocusMode
from tidewright.systems.ui.labels import elided
from tidewright.tools.inspector.rows import Rows

SMOOTHING = 0.08
WHOLE = "Whole tick"


class Timings(Rows):
    """Smoothed milliseconds a tick, the slowest first."""

    focus_mode: FocusMode = "none"
    _milliseconds: dict[str, float] = {}
    _order: list[str] = []

    def _process(self, delta: float) -> None:
        systems = self.get_tree().get_systems()
        latest = {type(one).__name__: getattr(one, "seconds", 0.0) * 1e3 for one in systems}
        self._milliseconds = {
            name: self._milliseconds.get(name, now) * (1 - SMOOTHING) + now * SMOOTHING
            for name, now in {WHOLE: sum(latest.values()), **latest}.items()
        }
        if not self._hovered or not self._order:
            super()._process(delta)

    def _list_rows(self) -> None:
        self._order = sorted(self._milliseconds, key=lambda name: -self._milliseconds[name])

    def _count(self) -> int:
        return len(self._order)

    def move_cursor(self, index: int) -> None:
        """There is nothing to select."""

    def _draw_row(self, canvas: Canvas, index: int, y: float) -> None:
        name, palette, size = self._order[index], self._palette, self._palette.font_size - 1
        taken, whole, left = self._milliseconds.get(name, 0.0), name == WHOLE, 0.54 * self._width
        label = elided(name.removesuffix("System"), size, left - 12)
        canvas.draw_string(label, (6, y), size, palette.text, bold=whole)
        room, right = self._width - left - 44, self._width - 4
        canvas.draw_rect((left, y - 3), (room, 6), palette.well, radius=3)
        length = max(room * min(taken / (self._milliseconds[WHOLE] or 1.0), 1.0), 2.0)
        canvas.draw_rect((left, y - 3), (length, 6), palette.accent if whole else theme.SHALLOWS, radius=3)
        canvas.draw_string(f"{taken:.2f}", (right, y), size, palette.text, align="right", bold=whole)
