"""A replay being watched."""

from __future__ import annotations

from collections.abc import Callable

from tidewright.ecs.node2d import Node2D
from tidewright.ecs.schedule import TICK_RATE
from tidewright.game import Game
from tidewright.screens.screen import Screen
from tidewright.systems.input.seating import ControlEvent
from tidewright.systems.render.canvas import Canvas
from tidewright.systems.replay.playback import Playback
from tidewright.systems.ui import theme

SKIP_TICKS = 5 * TICK_RATE


class ViewerScreen(Screen):
    def __init__(
        self,
        game: Game,
        playback: Playback,
        overlay: str | None = None,
        afterwards: Callable[[], Screen | None] = lambda: None,
    ) -> None:
        super().__init__(playback.tree, f"{game.title or game.name} replay", overlay)
        self.playback, self.paused, self._afterwards = playback, False, afterwards
        self.interface.add_child(Timeline(self))

    def control(self, event: ControlEvent) -> None:
        match event.control if event.value > 0.5 else "":
            case "key:space" | "pad:a" if self.playback.ended:
                self.playback.seek(0)
            case "key:space" | "pad:a":
                self.paused = not self.paused
            case "key:left" | "pad:dpad_left":
                self.playback.seek(self.tree.tick - SKIP_TICKS)
            case "key:right" | "pad:dpad_right":
                self.playback.seek(self.tree.tick + SKIP_TICKS)
            case "key:escape" | "pad:b" | "pad:start":
                self.next = self._afterwards()

    def update(self, seconds: float) -> None:
        if not (self.paused or self.playback.ended):
            for _ in range(self.ticks_due(seconds)):
                if not self.playback.ended:
                    self.playback.step()


class Timeline(Node2D):
    def __init__(self, viewer: ViewerScreen) -> None:
        super().__init__()
        self.viewer = viewer

    def _draw(self, canvas: Canvas) -> None:
        playback = self.viewer.playback
        now, total = playback.tree.tick, playback.replay.ticks
        theme.draw_panel(canvas, (160, 10), (960, 44))
        canvas.draw_string(f"{_clock(now)} / {_clock(total)}", (180, 32), 16, theme.PARCHMENT, bold=True)
        canvas.draw_line((290, 32), (730, 32), theme.FAINT, 6)
        head = (290 + 440 * now / max(total, 1), 32)
        canvas.draw_line((290, 32), head, theme.GOLD, 6)
        canvas.draw_circle(head, 8, theme.PARCHMENT)
        action = "Again" if playback.ended else "Play" if self.viewer.paused else "Pause"
        left = 756.0
        for key, text in (("Space", action), ("Left / Right", "Skip"), ("Esc", "Leave")):
            left += canvas.draw_prompt(key, (left, 33), 12, text=text) + 14
        notes = ["Drifted from the recording, and resynchronised."] if playback.resynchronised else []
        notes += ["The file is damaged, so the replay ends early."] if playback.replay.damage else []
        canvas.draw_string(" ".join(notes), (640, 72), 16, theme.GOLD, align="center", shadow=theme.INK)


def _clock(ticks: int) -> str:
    minutes, seconds = divmod(ticks // TICK_RATE, 60)
    return f"{minutes}:{seconds:02}"
