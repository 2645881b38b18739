"""Shows where a tick's time goes."""

from __future__ import annotations

from tidewright.ecs.schedule import TICK_RATE, System
from tidewright.ecs.vector import Vector2
from tidewright.systems.debug.overlay import Overlay
from tidewright.systems.render.canvas import Canvas
from tidewright.systems.ui import theme

ROW_HEIGHT = 17
MOST_ROWS = 14
SMOOTHING = 0.05
FULL_BAR_MS = 4.0


class TimingOverlay(Overlay):
    milliseconds: dict[str, float] = {}

    def _process(self, delta: float) -> None:
        systems = self.get_tree().get_systems()
        latest = {
            type(one).__name__.removesuffix("System"): one.seconds if isinstance(one, System) else 0.0
            for one in systems
        }
        latest = {
            **latest,
            "Whole tick": sum(latest.values()),
            **({"Between frames": delta} if delta else {}),
        }
        self.milliseconds = {
            name: self.milliseconds.get(name, seconds * 1e3) * (1 - SMOOTHING) + seconds * 1e3 * SMOOTHING
            for name, seconds in latest.items()
        }

    def _rows(self) -> list[tuple[str, float]]:
        slowest = sorted(self.milliseconds, key=self.milliseconds.__getitem__)[-MOST_ROWS:]
        return [row for row in self.milliseconds.items() if row[0] in slowest]

    def title(self) -> str:
        return f"Timings (ms; a tick has {1000 / TICK_RATE:.1f})"

    def legend_height(self) -> float:
        return len(self._rows()) * ROW_HEIGHT

    def draw_legend(self, canvas: Canvas, top_left: Vector2) -> None:
        for index, (name, milliseconds) in enumerate(self._rows()):
            place = top_left - (0, (index + 0.3) * ROW_HEIGHT)
            canvas.draw_string(name, place, 13, theme.PARCHMENT)
            start, share = place + (116, 0), milliseconds / FULL_BAR_MS
            canvas.draw_line(
                start, start + (130 * min(share, 1), 0), theme.GOLD if share > 1 else theme.SHALLOWS, 7
            )
            canvas.draw_string(
                f"{milliseconds:.2f}", place + (self.WIDTH, 0), 13, theme.PARCHMENT, align="right"
            )
