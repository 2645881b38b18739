"""A replay being watched."""

from __future__ import annotations

import contextlib
import functools
import math
import sys
from collections.abc import Iterator

from tidewright.ecs.world.errors import TidewrightError
from tidewright.ecs.world.vector import Vector2
from tidewright.matches.playback import MatchPlayback
from tidewright.matches.replays import moment, resume_setup
from tidewright.projects.game import Game
from tidewright.shell import routes
from tidewright.shell.pages.art import game_title
from tidewright.shell.viewer.bar import PANEL, TRACK, ViewerBar, key_at
from tidewright.shell.viewer.base import LEAVE_CONTROLS, ReplayScreen
from tidewright.shell.viewer.free_camera import FreeCamera
from tidewright.shell.viewer.inputs import SeatInputs
from tidewright.shell.viewer.listing import result_text
from tidewright.shell.viewer.transport import Transport
from tidewright.shell.widgets.badges import Notice
from tidewright.systems.input.bindings import label_of
from tidewright.systems.input.seating import ControlEvent
from tidewright.systems.replay.marks import FINISH, Mark, worth_showing
from tidewright.systems.ui import theme
from tidewright.systems.ui.menu import Choice, Menu

SKIP_BEATS = 5
IDLE_SECONDS = 4.0
"""Of untouched play, after which the controls get out of the game's way."""
HINT_SECONDS = 2.0
ROOM_FOR_MARKS = 70
PAN_SPEED, ZOOM_SPEED, WHEEL_ZOOM = 700.0, 1.4, 1.2
_CONTROLS = {
    "toggle": ("key:space", "key:enter", "pad:a"),
    "back": ("key:left",),
    "on": ("key:right",),
    "step_back": ("key:comma", "pad:dpad_left"),
    "step": ("key:period", "pad:dpad_right"),
    "slower": ("key:down", "key:minus", "pad:dpad_down"),
    "faster": ("key:up", "key:equal", "pad:dpad_up"),
    "previous": ("key:pageup", "key:bracketleft", "pad:left_shoulder"),
    "next": ("key:pagedown", "key:bracketright", "pad:right_shoulder"),
    "start": ("key:home",),
    "end": ("key:end",),
    "overlay": ("key:o",),
    "inputs": ("key:i", "pad:x"),
    "camera": ("key:c", "pad:left_stick"),
    "hide": ("key:h", "pad:right_stick", "mouse:right"),
    "take_over": ("key:t", "pad:y"),
    "leave": LEAVE_CONTROLS,
}
_COMMANDS = {control: command for command, controls in _CONTROLS.items() for control in controls}
_REPEATING = ("back", "on", "step_back", "step")


class ViewerScreen(ReplayScreen):
    def __init__(
        self,
        game: Game,
        playback: MatchPlayback,
        overlay: str | None = None,
        back: routes.Route = routes.QUIT,
        backend: str = "auto",
    ) -> None:
        super().__init__(playback.display_tree, f"{game_title(game)} replay", backend, overlay, back)
        self.game, self.playback = game, playback
        self.transport, self.camera = Transport(playback), FreeCamera(self.tree)
        replay = playback.replay
        self.marks = worth_showing(replay.marks(), ROOM_FOR_MARKS)
        if replay.result and replay.result.finished:
            self.marks.append(Mark(replay.ticks, FINISH, result_text(replay)))
        self._drag = ""
        self._idle, self._hidden, self._hint_left = 0.0, False, 0.0
        self.inputs = self.interface.add_child(SeatInputs(game.seats, replay.header.players))
        self.bar = ViewerBar(self, self.transport, self.marks, self.camera, self.inputs)
        self.interface.add_child(self.bar)
        self.interface.add_child(Notice(self._hint, 22, 13, theme.PARCHMENT))

    def show_error(self, problem: str) -> None:
        self.problem = problem.removeprefix(f"{self.playback.replay.path}: ")
        self.transport.paused, self.transport.target, self._hidden = True, None, False

    def deliver(self, event: ControlEvent) -> None:
        """The game's own buttons are only part of the picture here, and must not take the viewer's keys."""
        if self.menu or self.inspector or event.control == "key:f1" or not event.value:
            super().deliver(event)
        elif not self.overlays.control(event):
            self.control(event)

    def control(self, event: ControlEvent) -> None:
        if event.control == "mouse:left" and not event.value:
            self._drag = ""
        super().control(event)

    def _press(self, control: str) -> None:
        if _COMMANDS.get(control) != "hide":
            self._wake()
        if control == "mouse:left":
            self._click()
        elif control.startswith("mouse:wheel"):
            self.camera.zoom(WHEEL_ZOOM ** (1 if control.endswith("up") else -1), self.pointer)
        else:
            self.do(self._command_of(control))

    def point(self, position: Vector2) -> None:
        self._wake()
        if not (self.bar.visible and PANEL.holds(position)):  # an overlay's read-out follows the pointer
            super().point(position)
        before, self.pointer = self.pointer, position
        if self.menu is None and before is not None and before != position:
            self.keys.by_pad = False
            if self._drag == "timeline":
                self.transport.seek(self.bar.tick_at(position.x))
            elif self._drag == "view":
                self.camera.pan(before - position)

    def lose_focus(self) -> None:
        super().lose_focus()
        self._drag = ""

    def update(self, seconds: float) -> None:
        if self.menu is None:
            for control in self.keys.repeats(seconds):
                if (command := self._command_of(control)) in _REPEATING:
                    self.do(command)
            self._steer_camera(seconds)
        if self.overlays.paused:  # its own pause and step controls work here too
            steps, self.overlays.paused = self.overlays.take_steps(), False
            for command in ["step"] * steps or ["toggle"]:
                self.do(command)
        inspector = self.inspector
        for _ in range(inspector.take_steps() if inspector else 0):
            self.do("step")
        with self._stopping_on_error():
            hold = self.menu is not None or self._drag == "timeline" or bool(inspector and inspector.holding)
            self.transport.update(seconds, hold)
            if self.inputs.visible:
                self.inputs.players = self.playback.replay.players(self.playback.tree.tick)
        self.clock.blend = self.transport.blend
        self.camera.keep_current()
        self._idle = self._idle + seconds if self.transport.playing and not (self._drag or self.menu) else 0.0
        self._hint_left -= seconds
        self.bar.visible = not self._hidden and (self._idle < IDLE_SECONDS or bool(self.bar.notes()))

    def _wake(self) -> None:
        self._idle, self.bar.visible = 0.0, not self._hidden

    def _hint(self) -> str:
        control = "RS" if self.keys.by_pad else f"{label_of('key:h')} or a right click"
        return f"{control} brings back the controls" if self._hidden and self._hint_left > 0 else ""

    def do(self, command: str) -> None:
        transport = self.transport
        with self._stopping_on_error():
            match command:
                case "toggle":
                    transport.toggle()
                case "back" | "on":
                    skip = SKIP_BEATS * self.playback.unit_ticks
                    transport.seek(transport.head + (skip if command == "on" else -skip))
                case "step_back" | "step":
                    transport.step(1 if command == "step" else -1)
                case "slower" | "faster":
                    transport.change_speed(1 if command == "faster" else -1)
                case "previous" | "next":
                    transport.seek(self._event_beyond(command == "next"))
                case "start" | "end":
                    transport.seek(0 if command == "start" else self.playback.ticks)
                case "overlay":
                    self.overlays.show_next()
                case "inputs":
                    self.inputs.visible = not (self.inputs.visible or self.game.rules)
                case "camera":
                    self.camera.release() if self.camera.active else self.camera.zoom(1.5)
                case "hide":
                    self._hidden, self._hint_left = self.bar.visible, HINT_SECONDS
                    self._wake()
                case "take_over":
                    self._offer_seats()
                case "leave":
                    self.go(self.back)

    def close(self) -> None:
        for note in self.playback.notes():
            print(f"{self.playback.replay.path}: {note}", file=sys.stderr)
        self.playback.close()

    @contextlib.contextmanager
    def _stopping_on_error(self) -> Iterator[None]:
        """A bad stretch of the file stops the replay there, and leaves the viewer open."""
        try:
            yield
        except TidewrightError as error:
            self.show_error(str(error))
            print(f"tidewright: {error}", file=sys.stderr)
            self.tree.world.activate()

    def _command_of(self, control: str) -> str:
        if control == "mouse:left":
            return self._drag
        command = _COMMANDS.get(control, "")
        if control.startswith("pad:") and not self.transport.paused:  # the D-pad steps only while paused
            return {"step_back": "back", "step": "on"}.get(command, command)
        return command

    def _click(self) -> None:
        pointer, shown = self.pointer, self.bar.visible
        if shown and (key := key_at(pointer)):
            self._drag = key.command
            self.do(key.command)
        elif shown and pointer is not None and TRACK.holds(pointer):
            self._drag = "timeline"
            self.transport.seek(self.bar.tick_at(pointer.x, snap=True))
        elif not (shown and PANEL.holds(pointer)):
            self._drag = "view"

    def _event_beyond(self, forwards: bool) -> int:
        """A beat before the next mark either way, to see it happen."""
        head, stops = self.transport.head, [mark.tick - self.playback.unit_ticks for mark in self.marks]
        if forwards:
            return min((stop for stop in stops if stop > head), default=self.playback.ticks)
        slack = self.playback.unit_ticks if self.transport.playing else 0
        return max((stop for stop in stops if stop < head - slack), default=0)

    def _steer_camera(self, seconds: float) -> None:
        strength = self.keys.strength
        push = Vector2(
            strength("key:d", "pad:stick_right") - strength("key:a", "pad:stick_left"),
            strength("key:w", "pad:stick_up") - strength("key:s", "pad:stick_down"),
        )
        if push.length():
            self.camera.pan(push * (PAN_SPEED * seconds))
        if zoom := strength("key:e", "pad:right_trigger") - strength("key:q", "pad:left_trigger"):
            self.camera.zoom(math.exp(zoom * ZOOM_SPEED * seconds))

    def _offer_seats(self) -> None:
        self.transport.arrive()
        if not self.playback.tree.finished:
            self.lose_focus()
            names = self.game.seats[: self.playback.tree.seats]
            choices: list[Choice] = [
                (f"Play as {name}" if len(names) > 1 else "Play on", functools.partial(self._take_over, seat))
                for seat, name in enumerate(names)
            ]
            title = f"Take over at {moment(self.playback.replay, self.playback.tree.tick)}"
            self.menu = self.interface.add_child(Menu(title, [*choices, ("Cancel", self._close_menu)]))

    def _take_over(self, seat: int) -> None:
        self._close_menu()
        with self.reporting():
            setup = resume_setup(self.game, self.playback.replay, self.backend, self.playback.tree.tick, seat)
            self.go(routes.Play(setup, self.overlays.shown))
