"""Remapping: a game's actions against both halves of the keyboard, the mouse and the pad."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Literal

from tidewright.projects.game import Game
from tidewright.shell.pages.art import game_title, mode_title
from tidewright.shell.pages.page import Page, PageStack
from tidewright.shell.widgets.controls import Chooser, ShellButton, draw_page_panel
from tidewright.systems.input.actions import InputPort
from tidewright.systems.input.bindings import device_of
from tidewright.systems.render.canvas import Canvas
from tidewright.systems.ui import theme
from tidewright.systems.ui.containers import GridContainer
from tidewright.systems.ui.labels import Label, elided
from tidewright.systems.ui.remap import RemapButton
from tidewright.systems.ui.scroll import ScrollContainer

Column = Literal["key", "key2", "mouse", "pad"]
COLUMNS: dict[Column, str] = {"key": "Left keys", "key2": "Right keys", "mouse": "Mouse", "pad": "Pad"}
ONE_KEYBOARD: dict[Column, str] = {"key": "Key", "key2": "Second key"}
LEFT, NAME_WIDTH, CELL_WIDTH, GAP = 130.0, 196.0, 194.0, 10.0


def _named(action: str) -> str:
    return action.replace("_", " ").capitalize()


class ControlsPage(Page):
    """It edits the tree's own map: while `playing` the match's, and otherwise a copy of the chosen game's."""

    def __init__(self, screen: PageStack, games: Sequence[Game], playing: bool) -> None:
        super().__init__(screen, "Controls")
        self._playing, self._port = playing, screen.tree.world.resource(InputPort)
        last = self.context.settings["menu", "game"]
        self.game = next((game for game in games if game.name == last), games[0])
        modes = Counter(game.name for game in games)
        names = {game: game_title(game) + f": {mode_title(game)}" * (modes[game.name] > 1) for game in games}
        chooser = Chooser("Game", names, lambda: self.game, self._switch)
        chooser.FIELD = 380.0
        self.place(chooser, 340, 556, 600, 46).visible = len(games) > 1
        self._name = names[self.game] if len(games) == 1 else ""
        self._grid = GridContainer(columns=1 + len(COLUMNS), h_separation=GAP, v_separation=7)
        self._list = self.place(ScrollContainer(children=[self._grid]), LEFT, 188, 1030, 312)
        self.place(ShellButton("Reset these controls", self.reset, font_size=18), 510, 88, 260, 44)
        self.add_hints(("Enter", "A", "Change"))
        self._switch(self.game)

    def reset(self) -> None:
        self._port.map.reset()
        self._keep()
        self._news = "The controls are the game's own again."

    def _switch(self, game: Game) -> None:
        self.game, self._news, self._problem = game, "", ""
        for child in self._grid.get_children():
            child.free()
        if not self._playing:
            self._port.map = self.context.controls(game)
        for action in (action for action, controls in self._port.map.defaults.items() if controls):
            name = elided(_named(action), 18, NAME_WIDTH)
            self._grid.add_child(Label(text=name, font_size=18, custom_minimum_size=(NAME_WIDTH, 0)))
            for device in COLUMNS:
                button = RemapButton(
                    action=action, device=device, font_size=16, custom_minimum_size=(CELL_WIDTH, 38)
                )
                self._grid.add_child(button).remapped.connect(partial(self._remapped, action, device))
        self._list.scroll_vertical = 0

    def _remapped(self, action: str, device: str, losers: list[str]) -> None:
        self._keep()
        self.context.cues.play("ui_accept.wav")
        kinds = {one: {device_of(control)[:3] for control in self._port.map.actions[one]} for one in losers}
        bare = [one for one in losers if device[:3] not in kinds[one]]
        self._problem = f"{_named(bare[0])} had that control, and now needs another." if bare else ""
        self._news = f"{_named(losers[0])} had that control, so it has changed too." if losers else ""

    def _keep(self) -> None:
        self._problem = ""
        self.context.settings.keep_controls(self.game.name, self.game.mode, self._port.map)

    def _draw(self, canvas: Canvas) -> None:
        super()._draw(canvas)
        draw_page_panel(canvas, (LEFT - 34, 70), (1088, 554))
        canvas.draw_string(self._name, (640, 580), 24, theme.PARCHMENT, align="center", bold=True)
        shared = len(self.game.seats) > 1 and self.game.rules is None
        for index, heading in enumerate((COLUMNS if shared else COLUMNS | ONE_KEYBOARD).values()):
            middle = LEFT + NAME_WIDTH + GAP + (CELL_WIDTH + GAP) * index + CELL_WIDTH / 2
            canvas.draw_string(heading, (middle, 526), 17, theme.GOLD, align="center", bold=True)
        advice = "Two players share a keyboard by its left and right keys. One player has both." * shared
        waiting = "Press the new control. Esc, Start or another device cancels."
        self._draw_note(canvas, (LEFT, 180), 1020, waiting if self._port.listener else self._news or advice)
