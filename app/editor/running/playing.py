"""A game in play: the shell's own loop and screen, with the viewport for their window."""

from __future__ import annotations

import gc
from typing import Any, Literal

from imgui_bundle import imgui

from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.world.vector import Vector2
from tidewright.editor.gui import style
from tidewright.editor.gui.widgets import colored
from tidewright.editor.running import widgets
from tidewright.editor.running.devices import SharedDevices
from tidewright.editor.running.picture import Picture
from tidewright.editor.running.subject import Subject
from tidewright.editor.workbench import Workbench
from tidewright.matches.match import Match
from tidewright.matches.replays import Setup
from tidewright.shell.context import ShellContext
from tidewright.shell.loop import LONGEST_FRAME, BaseLoop, settle_memory
from tidewright.shell.play.live import LiveScreen
from tidewright.shell.settings import Settings
from tidewright.shell.window.game_window import GameWindow
from tidewright.systems.audio.player import Mixer
from tidewright.systems.gpu.context import gpu
from tidewright.systems.input.seating import ControlEvent
from tidewright.systems.ui.menu import Choice
from tidewright.tools.inspector.inspector import Inspector


class RunScreen(LiveScreen):
    """Its menus lead back to the editor, and not to the shell's other screens."""

    def __init__(self, match: Match, overlay: str | None) -> None:
        super().__init__(Setup(match.game, match.players, match.seed, match.backend), overlay, match)
        self.wish: Literal["stop", "restart", None] = None
        self.overlays.step_key = "F7"

    def deliver(self, event: ControlEvent) -> None:
        shown, paused = self.overlays.shown, self.overlays.paused
        super().deliver(event)
        if self.overlays.shown != shown:  # hiding one would end the editor's pause
            self.overlays.paused = paused

    def close(self) -> None:
        for player in self.tree.world.resource(Mixer).players:  # an `_exit_tree` may raise before they go
            player.stop()
        try:
            self.match.close()
        finally:
            self.match.tree.close()

    def _pause_choices(self) -> list[Choice]:
        stop = ("Stop", self._quit)
        return [("Resume", self.pop), ("Restart", self._restart), *self._reference_choices(), stop]

    def _ending_choices(self) -> list[Choice]:
        return [("Play again", self._restart), ("Stop", self._quit)]

    def _restart(self) -> None:
        self.wish = "restart"

    def _quit(self) -> None:
        self.wish = "stop"


class _Pane(GameWindow):
    """The window's caption, size and swaps stay the editor's."""

    def __init__(self, window: Any, picture: Picture, screen: RunScreen) -> None:
        super().__init__(window)
        self._picture, self._screen = picture, screen

    def update(self, context: ShellContext, caption: str) -> None:
        self._most_rows = context.quality.most_rows

    def to_screen(self, x: float, y: float) -> Vector2:
        return Vector2(x, y)

    def draw(self, tree: Tree, blend: float, seconds: float) -> None:
        frozen = self._screen.overlays.paused and not self._screen.pages
        self._picture.render(blend, 0.0 if frozen else seconds, self._most_rows)

    def present(self) -> None:
        pass


class Playing:
    def __init__(
        self, bench: Workbench, screen: RunScreen, devices: SharedDevices, settings: Settings
    ) -> None:
        self._bench, self.screen, self.devices = bench, screen, devices
        self.tree, self.overlays = screen.match.display_tree, screen.overlays
        self.picture = Picture(self.tree, bench.painter)
        self._focused = self._wants_focus = True
        self._frames = 0
        self._loop = BaseLoop(_Pane(bench.window, self.picture, screen), devices, settings, Inspector)

    @property
    def paused(self) -> bool:
        return self.overlays.paused or (self.screen.in_menu and not self.screen.over)

    def open(self) -> None:
        self.devices.drain()
        self._loop.switch_to(self.screen)
        if not gpu().headless:  # offscreen, there is no frame rate to keep
            settle_memory()

    def resume(self) -> None:
        self.overlays.paused, self._wants_focus = False, True
        self._close_menus()

    def pause_or_step(self) -> None:
        """The keys stay where they are, so that the author can step while using a dock."""
        if self.paused:
            self._close_menus()
            self.overlays.step()
        self.overlays.paused = True

    def lay_out(self) -> None:
        """The bar and the picture's place, and who has the keys and the mouse."""
        self._draw_bar()
        self.picture.lay_out()
        mouse, over = Vector2(*imgui.get_mouse_pos()), imgui.is_item_hovered()
        if self._wants_focus:
            self._wants_focus = False
            imgui.set_window_focus()
        in_menu_bar = imgui.get_mouse_pos().y < imgui.get_main_viewport().work_pos.y
        if imgui.is_window_focused():
            self._focused = True
        elif widgets.keys_are_free() and self._focused and in_menu_bar:  # its buttons keep no keys
            self._wants_focus = not imgui.is_any_mouse_down()
        elif widgets.keys_are_free() or imgui.get_io().want_text_input:
            self._focused = False
        self._bench.game_has_keys = self._focused and widgets.keys_are_free()
        self.devices.give_keys(self._bench.game_has_keys)
        self.devices.follow_mouse(self.picture.to_screen(mouse), over and self.picture.area.has_point(mouse))

    def advance(self, seconds: float) -> None:
        """Runs the game's code."""
        self._bench.busy, self._frames = True, self._frames + 1
        if self._frames <= 2:  # their time went on loading, and on the first picture's shaders
            seconds = 0.0
        self._loop.context.auto_quality.observe(seconds)
        try:
            self._loop.frame(0.0 if self._bench.dialogs else min(seconds, LONGEST_FRAME))
        except Exception as error:
            self.screen.crashed(error)
            raise

    def show(self, subject: Subject) -> None:
        self.picture.show()
        if self.overlays.paused or not self._focused:
            subject.ring(self.picture)

    def close(self) -> None:
        self._bench.game_has_keys = False
        gc.unfreeze()
        self._loop.close()

    def _close_menus(self) -> None:
        self.tree.world.activate()
        while self.screen.pages:
            self.screen.pop()

    def _draw_bar(self) -> None:
        match, paused = self.screen.match, self.paused
        widgets.begin_row()
        state = f"{style.icon('pause')} Paused" if paused else f"{style.icon('play')} Playing"
        widgets.label(state, style.ACCENT if paused else style.WATER, f"{style.icon('play')} Playing")
        widgets.label(widgets.time_text(match.tree.tick, match.host is not None), style.TEXT)
        if match.host is None:
            widgets.label(f"tick {match.tree.tick}", style.DIM, "tick 00000")
        hint = "F7 pauses, and F8 stops."
        if not self._focused:
            hint = "Click the game to give it the keys."
        elif paused:
            hint = "F7 steps, and F5 resumes."
        if imgui.calc_text_size(hint).x < imgui.get_content_region_avail().x - widgets.OVERLAYS_WIDTH - 16:
            colored(hint, style.DIM if self._focused else style.ACCENT)
            imgui.same_line()
        widgets.keep_right(widgets.OVERLAYS_WIDTH)
        widgets.choose_overlay(self.overlays)
