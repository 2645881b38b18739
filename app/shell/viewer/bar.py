"""The viewer's timeline and buttons."""

from __future__ import annotations

from tidewright.ecs.scene.node2d import Node2D
from tidewright.ecs.world.color import Color
from tidewright.ecs.world.scalars import clamp
from tidewright.ecs.world.schedule import TICK_RATE
from tidewright.ecs.world.vector import Vector2
from tidewright.matches.replays import clock, moment
from tidewright.shell.viewer.base import ReplayScreen, Shortcut
from tidewright.shell.viewer.free_camera import FreeCamera
from tidewright.shell.viewer.transport import Transport
from tidewright.shell.widgets.badges import MUTED, Area, draw_badge, draw_pill
from tidewright.systems.render.camera import SCREEN
from tidewright.systems.render.canvas import Canvas
from tidewright.systems.replay import marks
from tidewright.systems.replay.marks import Mark
from tidewright.systems.ui import theme

PANEL = Area(90, 8, 1100, 102)
TRACK = Area(206, 68, 904, 40)
TRACK_Y = 83
SNAP = 5
SIGNAL_COLORS = (theme.SHALLOWS, Color.of("#8fb8ff"), Color.of("#d9a6ff"), Color.of("#a8e07a"))


def _key(command: str, left: float, width: float, keyboard: str, pad: str, text: str = "") -> Shortcut:
    return Shortcut(command, Area(left, 32, width, 30), text, keyboard, pad)


KEYS = (
    _key("leave", 110, 72, "Esc", "B", "Leave"),
    _key("slower", 204, 36, "Down", "Down"),
    _key("faster", 308, 36, "Up", "Up"),
    _key("previous", 372, 42, "PgUp", "LB"),
    _key("step_back", 422, 42, "{comma}", "Left"),
    _key("toggle", 472, 64, "Space", "A"),
    _key("step", 544, 42, "{period}", "Right"),
    _key("next", 594, 42, "PgDn", "RB"),
    _key("overlay", 670, 100, "{o}", "Back", "Overlay"),
    _key("inputs", 778, 84, "{i}", "X", "Inputs"),
    _key("camera", 870, 104, "{c}, {w}{a}{s}{d}, {q}, {e}", "LS, LT, RT", "Camera"),
    _key("hide", 982, 68, "{h}", "RS", "Hide"),
    _key("take_over", 1058, 112, "{t}", "Y", "Take over"),
)
_TIPS = {
    "slower": "Slower", "faster": "Faster", "previous": "Previous event", "next": "Next event",
    "step_back": "One step back", "step": "One step on", "overlay": "Next overlay",
    "inputs": "What each seat is pressing", "camera": "Drag to move the view, and scroll to zoom",
    "hide": "See what lies under these controls", "take_over": "Play on from here, in a new replay",
}  # fmt: skip


def key_at(pointer: Vector2 | None) -> Shortcut | None:
    return next((key for key in KEYS if key.area.holds(pointer)), None)


class ViewerBar(Node2D):
    def __init__(
        self,
        screen: ReplayScreen,
        transport: Transport,
        events: list[Mark],
        camera: FreeCamera,
        inputs: Node2D,
    ) -> None:
        super().__init__()
        self._screen, self._transport, self._camera, self._inputs = screen, transport, camera, inputs
        self._playback, self._turn_based = transport.playback, transport.playback.replay.header.turn_based
        self._result = next((mark.label for mark in events[-1:] if mark.kind == marks.FINISH), "")
        labels = sorted({mark.label for mark in events if mark.kind == marks.SIGNAL})
        self._colors = {label: SIGNAL_COLORS[n % len(SIGNAL_COLORS)] for n, label in enumerate(labels)}
        # However many there are, one to a pixel is all that can be seen.
        by_importance = sorted(events, key=lambda mark: mark.kind != marks.SIGNAL)
        self._marks = list({round(self._x_of(mark.tick)): mark for mark in by_importance}.values())

    def notes(self) -> list[str]:
        return list(filter(None, [*self._playback.notes(), self._screen.problem]))

    def tick_at(self, x: float, snap: bool = False) -> int:
        if snap and (mark := self._mark_near(x)):
            return mark.tick
        return round(clamp((x - TRACK.left) / TRACK.width) * self._playback.replay.ticks)

    def _x_of(self, tick: int) -> float:
        return TRACK.left + TRACK.width * tick / max(self._playback.replay.ticks, 1)

    def _mark_near(self, x: float) -> Mark | None:
        near = [mark for mark in self._marks if abs(self._x_of(mark.tick) - x) <= SNAP]
        return min(near, key=lambda mark: abs(self._x_of(mark.tick) - x), default=None)

    def _color_of(self, mark: Mark) -> Color:
        if mark.kind == marks.SIGNAL:
            return self._colors[mark.label]
        return theme.EMBER if mark.kind in (marks.JUMP, marks.SEATS) else theme.GOLD

    def _draw(self, canvas: Canvas) -> None:
        theme.draw_panel(canvas, PANEL[:2], PANEL[2:], radius=18)
        self._draw_track(canvas)
        self._draw_speed(canvas)
        hovered = None if self._screen.menu else key_at(self._screen.pointer)
        for key in KEYS:
            self._draw_key(canvas, key, key is hovered)
        if hovered and hovered.command in _TIPS:
            draw_badge(canvas, _TIPS[hovered.command], (hovered.area.center.x, 128), 13, theme.PARCHMENT)
        else:
            self._draw_caption(canvas)
        for row, note in enumerate(self.notes()):
            draw_badge(canvas, note, (SCREEN.x / 2, 186 + 32 * row), 14, theme.GOLD)

    def _draw_track(self, canvas: Canvas) -> None:
        transport, total = self._transport, self._playback.replay.ticks
        head, end = transport.head, TRACK.left + TRACK.width
        if self._turn_based:
            canvas.draw_string(f"Move {head}", (190, TRACK_Y), 17, theme.PARCHMENT, align="right", bold=True)
        else:
            canvas.draw_string(clock(head), (160, TRACK_Y), 19, theme.PARCHMENT, align="right", bold=True)
            canvas.draw_string(f"+{head % TICK_RATE:02}", (163, TRACK_Y - 2), 12, MUTED)
        length = str(total) if self._turn_based else clock(total)
        canvas.draw_string(length, (1170, TRACK_Y), 16, MUTED, align="right", bold=True)
        canvas.draw_line((TRACK.left, TRACK_Y), (end, TRACK_Y), theme.FAINT, 6)
        canvas.draw_line((TRACK.left, TRACK_Y), (self._x_of(transport.tree.tick), TRACK_Y), theme.GOLD, 6)
        for mark in self._marks:
            x, color = self._x_of(mark.tick), self._color_of(mark)
            if mark.kind == marks.SIGNAL:
                canvas.draw_line((x, TRACK_Y + 10), (x, TRACK_Y + 15), color, 3)
            else:
                tip = Vector2(x, TRACK_Y + 7)
                canvas.draw_polygon([tip, tip + (5, 7), tip + (0, 13), tip + (-5, 7)], color)
        canvas.draw_circle((self._x_of(head), TRACK_Y), 10, theme.INK.with_alpha(0.6), softness=3)
        canvas.draw_circle((self._x_of(head), TRACK_Y), 7.5, theme.PARCHMENT)

    def _draw_caption(self, canvas: Canvas) -> None:
        """Names what is under the pointer, or else the event that has just passed."""
        pointer, head, playback = self._screen.pointer, self._transport.head, self._playback
        if pointer is not None and TRACK.holds(pointer) and not self._screen.menu:
            mark = self._mark_near(pointer.x)
            when = moment(playback.replay, mark.tick if mark else self.tick_at(pointer.x)).capitalize()
            text = f"{when}  {mark.label}" if mark else when
            draw_badge(canvas, text, (pointer.x, 128), 13, self._color_of(mark) if mark else theme.PARCHMENT)
        elif recent := [mark for mark in self._marks if 0 <= head - mark.tick < 1.5 * playback.unit_ticks]:
            mark = max(recent, key=lambda mark: mark.tick)
            if playback.tree.finished and self._result and not self._turn_based:
                # A real-time recording stops before its game has announced the winner.
                draw_badge(canvas, self._result, (SCREEN.x / 2, 144), 24, theme.GOLD)
            else:
                draw_badge(canvas, mark.label, (self._x_of(mark.tick), 128), 13, self._color_of(mark))

    def _draw_speed(self, canvas: Canvas) -> None:
        transport = self._transport
        canvas.draw_string(f"{transport.speed:g}x", (274, 47), 20, theme.PARCHMENT, align="center", bold=True)
        if transport.playing and (transport.speed != 1 or transport.rate < 0.95):
            color = theme.EMBER if transport.rate < 0.95 * transport.speed else MUTED
            text = f"at {transport.rate:.{1 + (transport.rate < 1)}f}x"
            canvas.draw_string(text, (274, 21), 12, color, align="center", bold=True)

    def _draw_key(self, canvas: Canvas, key: Shortcut, hovered: bool) -> None:
        center, shown = key.area.center, self._screen.overlays.shown
        switches = {"overlay": shown, "inputs": self._inputs.visible, "camera": self._camera.active}
        lit = key.command == "toggle" or bool(switches.get(key.command))
        usable = not {"take_over": self._playback.tree.finished, "inputs": self._turn_based}.get(key.command)
        color = draw_pill(canvas, key.area, lit=lit, hovered=hovered and usable)
        if key.text:
            text = shown.capitalize() if shown and key.command == "overlay" else key.text
            canvas.draw_string(text, center, 15, color if usable else theme.FAINT, align="center", bold=True)
        else:
            playing = key.command == "toggle" and self._transport.playing
            _draw_icon(canvas, "pause" if playing else key.command, center, color)
        canvas.draw_string(key.prompt(self._screen.keys.by_pad), (center.x, 21), 11, MUTED, align="center")


def _draw_icon(canvas: Canvas, name: str, center: Vector2, color: Color) -> None:
    way = -1 if name in ("previous", "step_back") else 1

    def bar(x: float, half: float = 5.0, width: float = 2.6) -> None:
        canvas.draw_line(center + (x * way, -half), center + (x * way, half), color, width)

    def arrow(x: float, size: float) -> None:
        base = center + (x * way, 0)
        canvas.draw_polygon([base + (0, size), base - (0, size), base + (1.55 * size * way, 0)], color)

    match name:
        case "pause":
            bar(-4, 5.5, 4.5)
            bar(4, 5.5, 4.5)
        case "toggle":
            arrow(-5, 8)
        case "step" | "step_back":
            bar(-5)
            arrow(-1, 5.5)
        case "next" | "previous":
            arrow(-9, 5)
            arrow(-2, 5)
            bar(8)
        case _:
            canvas.draw_line(center - (5, 0), center + (5, 0), color, 2.6)
            if name == "faster":
                bar(0)
