"""The timeline's track: a ruler, the run's marks, the author's presses, and the play head."""

from __future__ import annotations

import math

import numpy as np
from imgui_bundle import imgui
from numpy.typing import NDArray

from tidewright.ecs.world.color import Color
from tidewright.ecs.world.scalars import clamp
from tidewright.ecs.world.schedule import TICK_RATE
from tidewright.editor.gui import style
from tidewright.editor.running.widgets import time_text
from tidewright.matches.replays import clock, outcome
from tidewright.shell.viewer.bar import SIGNAL_COLORS, SNAP
from tidewright.shell.viewer.transport import Transport
from tidewright.shell.viewer.viewer import ROOM_FOR_MARKS
from tidewright.systems.input.events import DEAD_ZONE
from tidewright.systems.replay import marks
from tidewright.systems.replay.marks import Mark
from tidewright.systems.replay.reader import Replay

HEIGHT, RULER, LANES_TOP, INSET = 62.0, 18.0, 34.0, 12.0
MOST_LANES = 8
FAILURE = "failure"
LABEL_ROOM = 56.0
_SECONDS = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600)
_MOVES = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)


def held_actions(replay: Replay) -> dict[str, NDArray[np.bool_]]:
    """For each action that the first seat used, whether it was down at any time in each tick."""
    held: dict[str, NDArray[np.bool_]] = {}
    since: dict[str, int] = {}
    for tick, events in replay.events.items():
        for event in (event for event in events if event.seat == 0 and event.action):
            if event.strength > DEAD_ZONE:
                since.setdefault(event.action, tick)
                held.setdefault(event.action, np.zeros(replay.ticks + 1, bool))
            elif (start := since.pop(event.action, None)) is not None:
                held[event.action][start : max(tick, start + 1)] = True
    for action, start in since.items():
        held[action][start:] = True
    return dict(sorted(held.items()))


class Track:
    def __init__(self, transport: Transport, failure: str) -> None:
        self._transport, replay = transport, transport.playback.replay
        self._ticks, self._turn_based = max(replay.ticks, 1), replay.header.turn_based
        self.marks = marks.worth_showing(replay.marks(), ROOM_FOR_MARKS)
        if replay.result and replay.result.finished:
            self.marks.append(Mark(replay.ticks, marks.FINISH, outcome(replay)))
        if failure:
            self.marks.append(Mark(replay.ticks, FAILURE, failure))
        self.held = held_actions(replay)
        self.dragging = False
        self._signals = sorted({mark.label for mark in self.marks if mark.kind == marks.SIGNAL})
        self._left = self._width = 0.0
        self._spans: list[list[list[int]]] = []
        self._shown: list[Mark] = []

    def x_of(self, tick: int) -> float:
        return self._left + self._width * tick / self._ticks

    def held_at(self, tick: int) -> str:
        return ", ".join(action for action, held in self.held.items() if held[min(tick, len(held) - 1)])

    def mark_beyond(self, way: int) -> int:
        """The next mark's tick, forwards or backwards; or else that end of the run."""
        head, stops = self._transport.head, [0, *(mark.tick for mark in self.marks), self._ticks]
        beyond = (stop for stop in stops if (stop - head) * way > 0)
        return min(beyond, key=lambda stop: abs(stop - head), default=head)

    def draw(self) -> None:
        imgui.set_cursor_pos_x(8)
        width = max(imgui.get_content_region_avail().x - 8, 2 * INSET + 1)
        imgui.invisible_button("Timeline", (width, HEIGHT))
        low, high = imgui.get_item_rect_min(), imgui.get_item_rect_max()
        self._left = low.x + INSET
        if width - 2 * INSET != self._width:
            self._fit(width - 2 * INSET)
        self._follow_mouse()
        canvas = imgui.get_window_draw_list()
        canvas.add_rect_filled(low, high, style.packed(style.WELL), 4)
        played = self.x_of(self._transport.tree.tick), high.y
        canvas.add_rect_filled(
            (self._left, low.y + RULER), played, style.packed(style.WATER.with_alpha(0.09))
        )
        canvas.push_clip_rect(low, high, True)
        self._draw_ruler(canvas, low.y)
        canvas.pop_clip_rect()
        pitch = min((HEIGHT - LANES_TOP - 3) / max(len(self._spans), 1), 6.0)
        for lane, spans in enumerate(self._spans):
            top, color = low.y + LANES_TOP + lane * pitch, style.packed(style.WATER.with_alpha(0.75))
            for start, end in spans:
                canvas.add_rect_filled((self._left + start, top), (self._left + end, top + pitch - 1), color)
        for mark in self._shown:
            center, radius = (self.x_of(mark.tick), low.y + RULER + 8), 4 if mark.kind == marks.SIGNAL else 6
            canvas.add_ngon_filled(center, radius, style.packed(self._color_of(mark)), 4)
        x, color = self.x_of(self._transport.head), style.packed(style.ACCENT)
        canvas.add_rect_filled((x - 1, low.y), (x + 1, high.y), color)
        canvas.add_triangle_filled((x - 6, low.y), (x + 6, low.y), (x, low.y + 8), color)

    def _fit(self, width: float) -> None:
        """However long the run, one mark or press to a point is all that can be seen."""
        self._width, self._spans = width, []
        by_importance = sorted(self.marks, key=lambda mark: mark.kind != marks.SIGNAL)
        self._shown = list({round(self.x_of(mark.tick)): mark for mark in by_importance}.values())
        ticks = np.arange(int(width)) * self._ticks // int(width) + 1
        for held in list(self.held.values())[:MOST_LANES]:
            lit = np.logical_or.reduceat(held, ticks)
            self._spans.append(
                np.flatnonzero(np.diff(lit, prepend=False, append=False)).reshape(-1, 2).tolist()
            )

    def _follow_mouse(self) -> None:
        """A click snaps to a mark, and a drag does not."""
        x, self.dragging = imgui.get_mouse_pos().x, imgui.is_item_active()
        if not (self.dragging or imgui.is_item_hovered()):
            return
        tick = min(round(clamp((x - self._left) / self._width) * self._ticks), self._transport.playback.ticks)
        mark = min(self._shown, key=lambda mark: abs(self.x_of(mark.tick) - x), default=None)
        moved = self.dragging and imgui.is_mouse_dragging(0, 1.0)
        if moved or mark is None or abs(self.x_of(mark.tick) - x) > SNAP:
            mark = None
        tick = mark.tick if mark else tick
        if self.dragging and tick != self._transport.head:
            self._transport.seek(tick)
        if not self.dragging:
            held = self.held_at(tick)
            lines = [time_text(tick, self._turn_based), mark and mark.label, held and f"Holding {held}"]
            imgui.set_tooltip("\n".join(filter(None, lines)))

    def _draw_ruler(self, canvas: imgui.ImDrawList, top: float) -> None:
        steps = _MOVES if self._turn_based else [TICK_RATE * seconds for seconds in _SECONDS]
        least = self._ticks * LABEL_ROOM / self._width
        step = next((step for step in steps if step >= least), steps[-1] * math.ceil(least / steps[-1]))
        for tick in range(0, self._ticks + 1, step):
            x, text = round(self.x_of(tick)), str(tick) if self._turn_based else clock(tick)
            canvas.add_rect_filled((x, top + 4), (x + 1, top + HEIGHT), style.packed(style.RAISED))
            if x + 4 + imgui.calc_text_size(text).x < self._left + self._width + INSET:
                canvas.add_text((x + 4, top + 2), style.packed(style.DIM), text)

    def _color_of(self, mark: Mark) -> Color:
        if mark.kind == marks.SIGNAL:
            return SIGNAL_COLORS[self._signals.index(mark.label) % len(SIGNAL_COLORS)]
        return {FAILURE: style.ERROR, marks.JUMP: style.TEXT, marks.SEATS: style.TEXT}.get(
            mark.kind, style.ACCENT
        )
