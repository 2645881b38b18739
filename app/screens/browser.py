"""The list of kept replays: watch, continue, star or delete."""

from __future__ import annotations

import sys
from collections.abc import Callable
from pathlib import Path

from tidewright.ecs.errors import TidewrightError
from tidewright.ecs.vector import Vector2
from tidewright.replays import GameFinder, open_replay, resume_setup
from tidewright.scene_tree import SceneTree
from tidewright.screens.browser_page import (
    ACTIONS,
    COLUMNS,
    PAGE_TURNS,
    PER_PAGE,
    BrowserPage,
    card_area,
    star_area,
)
from tidewright.screens.desk import Desk
from tidewright.screens.hosted import hosted_as_before
from tidewright.screens.presses import Presses
from tidewright.screens.screen import Screen
from tidewright.screens.shelf import Card
from tidewright.screens.viewer import ViewerScreen
from tidewright.systems.input.seating import ControlEvent
from tidewright.systems.replay import library
from tidewright.systems.replay.reader import Replay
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
    "leave": ("key:escape", "pad:b", "pad:start"),
}
_COMMANDS = {control: command for command, controls in _CONTROLS.items() for control in controls}
_MOVES = {"left": -1, "right": 1, "up": -COLUMNS, "down": COLUMNS}
_TURNS = {"previous_page": -PER_PAGE, "next_page": PER_PAGE}


class BrowserScreen(Screen):
    editable = False

    def __init__(
        self,
        find: GameFinder,
        backend: str = "auto",
        overlay: str | None = None,
        afterwards: Callable[[], Screen | None] = lambda: None,
        chosen: Path | None = None,
    ) -> None:
        super().__init__(SceneTree(backend=backend), "Replays", None)
        self._find, self._backend, self._overlay, self._afterwards = find, backend, overlay, afterwards
        self.cards = [Card(entry, entry.starred) for entry in library.entries()]
        self.chosen = next((n for n, card in enumerate(self.cards) if card.entry.path == chosen), 0)
        self.presses = Presses()
        self.menu: Menu | None = None
        self.pointer: Vector2 | None = None
        self.problem = ""
        self._quiet = 0.0
        self._choose(self.chosen)
        self.interface.add_child(BrowserPage(self))

    @property
    def shown(self) -> range:
        first = self.chosen - self.chosen % PER_PAGE
        return range(first, min(first + PER_PAGE, len(self.cards)))

    def offers(self, command: str) -> bool:
        if command == "leave" or not self.cards:
            return command == "leave"
        return command != "continue" or not self.cards[self.chosen].finished

    def open(self, desk: Desk) -> None:
        super().open(desk)
        self.presses.by_pad = desk.device == "pad"

    def control(self, event: ControlEvent) -> None:
        pressed = self.presses.take(event)
        if self.menu is not None:
            if pressed and _COMMANDS.get(event.control) == "leave":
                self._close_menu()
            else:
                self.menu.control(event)
        elif pressed:
            self.do(self._clicked() if event.control == "mouse:left" else _COMMANDS.get(event.control, ""))

    def point(self, position: Vector2) -> None:
        super().point(position)
        self.pointer, self.presses.by_pad = position, False
        if self.menu is not None:
            self.menu.point(position)

    def lose_focus(self) -> None:
        self.presses.release_all()

    def update(self, seconds: float) -> None:
        for control in self.presses.repeats(seconds) if self.menu is None else ():
            if _COMMANDS.get(control) in _MOVES:
                self.do(_COMMANDS[control])
        self._quiet += seconds
        blank = [self.cards[index] for index in self.shown if self.cards[index].picture is None]
        if blank and self._quiet > QUIET_BEFORE_THUMBNAIL:
            blank[0].develop(self._find, self._backend)
            self.tree.world.activate()

    def do(self, command: str) -> None:
        if not command or not self.offers(command):
            return
        self.problem, self._quiet = "", 0.0
        sound = (
            "shell/back" if command == "leave" else "ui_move" if command in _MOVES | _TURNS else "ui_accept"
        )
        self.desk.cues.play(f"{sound}.wav")
        try:
            self._do(command)
        except TidewrightError as error:
            self.problem = str(error).removeprefix(f"{library.replay_folder()}").lstrip("/\\")
            print(f"tidewright: {error}", file=sys.stderr)
        self.tree.world.activate()

    def _do(self, command: str) -> None:
        from tidewright.screens.live import LiveScreen  # which leads back here

        if command == "leave":
            self.next = self._afterwards()
            return
        card = self.cards[self.chosen]
        path = card.entry.path
        match command:
            case "watch":
                game, playback = open_replay(path, self._backend, self._find)
                self.next = ViewerScreen(
                    game, playback, self._overlay, lambda: self._again(path), self._backend
                )
            case "continue":
                replay = Replay(path)
                setup = resume_setup(self._find(replay), replay, self._backend)
                self.next = LiveScreen(hosted_as_before(setup, self.desk.settings), self._overlay)
            case "star":
                card.entry.set_starred(not card.starred)
                card.starred = not card.starred
            case "delete":
                choices = [("Keep it", self._close_menu), ("Delete it", lambda: self.do("delete_now"))]
                self.menu = self.interface.add_child(Menu("Delete this replay?", choices))
            case "delete_now":
                self._close_menu()
                card.entry.delete()
                del self.cards[self.chosen]
                self._choose(self.chosen)
            case _ if command in _TURNS or self.chosen + _MOVES[command] >= 0:
                self._choose(self.chosen + (_MOVES | _TURNS)[command])

    def _clicked(self) -> str:
        """A click chooses a card, and a second click watches it."""
        for index in self.shown:
            if card_area(index).holds(self.pointer):
                again, self.chosen = index == self.chosen, index
                return "star" if star_area(index).holds(self.pointer) else "watch" if again else ""
        areas = {action.command: action.area for action in ACTIONS} | PAGE_TURNS
        return next((command for command, area in areas.items() if area.holds(self.pointer)), "")

    def _choose(self, index: int) -> None:
        self.chosen = max(min(index, len(self.cards) - 1), 0)
        for shown in self.shown:
            self.cards[shown].read(self._find)

    def _close_menu(self) -> None:
        if self.menu is not None:
            self.menu.free()
            self.menu = None
            self.lose_focus()

    def _again(self, chosen: Path) -> BrowserScreen:
        return BrowserScreen(self._find, self._backend, self._overlay, self._afterwards, chosen)
