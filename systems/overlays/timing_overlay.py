"""Shows where a tick's time goes."""

from __future__ import annotations

from tidewright.ecs.scene.system import System
from tidewright.ecs.world.schedule import TICK_RATE
from tidewright.ecs.world.vector import Vector2
from tidewright.systems.overlays.overlay import Overlay, draw_label
from tidewright.systems.render.canvas import Canvas
from tidewright.systems.ui import theme

ROW_HEIGHT = 17
MOST_ROWS = 14
SMOOTHING = 0.05
FULL_BAR_MS = 4.0


class TimingOverlay(Overlay):
    milliseconds: dict[str, float] = {}

    def _process(self, delta: float) -> None:
        latest = {
            type(one).__name__.removesuffix("System"): one.seconds if isinstance(one, System) else 0.0
            for one in self.get_tree().get_systems()
        }
        latest["Whole tick"] = sum(latest.values())
        if delta:
            latest["Between frames"] = delta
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
            draw_label(canvas, name, place)
            start, share = place + (116, 0), milliseconds / FULL_BAR_MS
            color = theme.GOLD if share > 1 else theme.SHALLOWS
            canvas.draw_line(start, start + (130 * min(share, 1), 0), color, 7)
            draw_label(canvas, f"{milliseconds:.2f}", place + (self.WIDTH, 0), "right")
