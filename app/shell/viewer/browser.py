"""The list of kept replays: watch, continue, star or delete."""

from __future__ import annotations

from pathlib import Path

from tidewright.ecs.world.vector import Vector2
from tidewright.matches.replays import GameFinder
from tidewright.projects.scene_tree import SceneTree
from tidewright.shell import routes
from tidewright.shell.viewer.base import LEAVE_CONTROLS, ReplayScreen
from tidewright.shell.viewer.browser_view import COLUMNS, PER_PAGE, BrowserView
from tidewright.shell.viewer.listing import Card
from tidewright.systems.replay import library
from tidewright.systems.ui.menu import Menu

QUIET_BEFORE_THUMBNAIL = 0.12
"""Seconds. Drawing a thumbnail holds up a frame, so it waits for a gap in the player's presses."""
_CONTROLS = {
    "left": ("key:left", "pad:dpad_left", "pad:stick_left"),
    "right": ("key:right", "pad:dpad_right", "pad:stick_right"),
    "up": ("key:up", "pad:dpad_up", "pad:stick_up"),
    "down": ("key:down", "pad:dpad_down", "pad:stick_down"),
    "previous_page": ("key:pageup", "pad:left_shoulder", "mouse:wheel_up"),
    "next_page": ("key:pagedown", "pad:right_shoulder", "mouse:wheel_down"),
    "watch": ("key:enter", "key:space", "pad:a"),
    "continue": ("key:c", "pad:x"),
    "star": ("key:s", "pad:y"),
    "delete": ("key:delete", "key:backspace", "pad:left_stick"),
    "leave": LEAVE_CONTROLS,
}
_COMMANDS = {control: command for command, controls in _CONTROLS.items() for control in controls}
_MOVES = {"left": -1, "right": 1, "up": -COLUMNS, "down": COLUMNS}
_TURNS = {"previous_page": -PER_PAGE, "next_page": PER_PAGE}


class BrowserScreen(ReplayScreen):
    def __init__(
        self,
        find: GameFinder,
        backend: str = "auto",
        overlay: str | None = None,
        back: routes.Route = routes.QUIT,
        chosen: Path | None = None,
    ) -> None:
        super().__init__(SceneTree(backend=backend), "Replays", backend, None, back)
        self._find, self._overlay, self._quiet = find, overlay, 0.0
        self.cards = [Card(entry, entry.starred) for entry in library.entries()]
        self.view = self.interface.add_child(BrowserView(self, self.cards))
        self._choose(next((n for n, card in enumerate(self.cards) if card.entry.path == chosen), 0))

    def show_error(self, problem: str) -> None:
        self.problem = problem.removeprefix(f"{library.replay_folder()}").lstrip("/\\")

    def point(self, position: Vector2) -> None:
        super().point(position)
        self.pointer, self.keys.by_pad = position, False

    def update(self, seconds: float) -> None:
        for control in self.keys.repeats(seconds) if self.menu is None else ():
            if _COMMANDS.get(control) in _MOVES:
                self.do(_COMMANDS[control])
        self._quiet += seconds
        blank = [self.cards[index] for index in self.view.shown if self.cards[index].picture is None]
        if blank and self._quiet > QUIET_BEFORE_THUMBNAIL:
            blank[0].render_thumbnail(self._find, self.backend)
            self.tree.world.activate()

    def do(self, command: str) -> None:
        if not command or not self.view.offers(command):
            return
        self.problem, self._quiet = "", 0.0
        sound = "ui_move.wav" if command in _MOVES | _TURNS else "ui_accept.wav"
        self.context.cues.play("shell/back.wav" if command == "leave" else sound)
        with self.reporting():
            self._do(command)

    def _press(self, control: str) -> None:
        self.do(self.view.click(self.pointer) if control == "mouse:left" else _COMMANDS.get(control, ""))

    def _do(self, command: str) -> None:
        if command == "leave":
            self.go(self.back)
            return
        card = self.cards[self.view.chosen]
        match command:
            case "watch":
                here = routes.Browse(self._find, self._overlay, self.back, card.entry.path)
                self.go(routes.Watch(card.entry.path, self._find, self._overlay, here))
            case "continue":
                self.go(routes.Resume(card.entry.path, self._find, self._overlay))
            case "star":
                card.entry.set_starred(not card.starred)
                card.starred = not card.starred
            case "delete":
                choices = [("Keep it", self._close_menu), ("Delete it", lambda: self.do("delete_now"))]
                self.menu = self.interface.add_child(Menu("Delete this replay?", choices))
            case "delete_now":
                self._close_menu()
                card.entry.delete()
                del self.cards[self.view.chosen]
                self._choose(self.view.chosen)
            case _ if command in _TURNS or self.view.chosen + _MOVES[command] >= 0:
                self._choose(self.view.chosen + (_MOVES | _TURNS)[command])

    def _choose(self, index: int) -> None:
        self.view.chosen = max(min(index, len(self.cards) - 1), 0)
        for shown in self.view.shown:
            self.cards[shown].read(self._find)
