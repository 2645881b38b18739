"""The main loop. The engine owns it: poll devices, run the ticks that are due, draw, repeat."""

from __future__ import annotations

import gc
from contextlib import nullcontext
from typing import TYPE_CHECKING, Any

from tidewright.ecs.world.compiling import library
from tidewright.ecs.world.kernels import interpreted
from tidewright.shell.compiling import CompilingScreen
from tidewright.shell.context import ShellContext
from tidewright.shell.inspector import MakeInspector
from tidewright.shell.router import follow_route
from tidewright.shell.screen import Screen
from tidewright.shell.settings import Settings
from tidewright.shell.window.clock import Pacer
from tidewright.systems.audio.player import Mixer
from tidewright.systems.gpu.context import gpu
from tidewright.systems.input.seating import ControlEvent
from tidewright.systems.render.camera import opening_view
from tidewright.systems.render.glyphs import can_draw
from tidewright.systems.render.plugin import Display

if TYPE_CHECKING:
    from tidewright.shell.window.game_window import GameWindow
    from tidewright.systems.input.devices import Devices

LONGEST_FRAME = 0.25
FULL_SCREEN = ("display", "full_screen")


def settle_memory() -> None:
    """Collect now, and leave what is loaded out of later collections, which would cost four frames."""
    gc.unfreeze()
    gc.collect()
    gc.freeze()


def _open_sound() -> None:
    from tidewright.systems.audio.speaker import open_device

    if not gpu().headless:
        open_device()


class BaseLoop:
    """Plays screens a frame at a time, with a window and devices that someone else keeps."""

    def __init__(
        self,
        game_window: GameWindow,
        devices: Devices,
        settings: Settings | None,
        inspector: MakeInspector | None,
    ) -> None:
        """With no `settings`, it has the defaults, and touches no file. With no `inspector`, F1 is idle."""
        self.window: Any = gpu().window
        self.game_window, self.devices = game_window, devices
        self.context = ShellContext(settings, devices.pads)
        self.context.make_inspector = inspector
        self.screen: Screen | None = None
        self._unsettled = False

    def frame(self, seconds: float) -> None:
        screen = self.screen
        assert screen is not None
        screen.tree.world.activate()
        focus, in_menu = screen.gui.focus, screen.in_menu
        self._deliver_input(screen)
        screen.gui.release_all(but_pads=self.devices.pads.connected)
        screen.gui.update(seconds)
        if in_menu and screen.gui.focus not in (focus, None) and not self.context.cues.wanted:
            self.context.cues.play("ui_move.wav")
        following = None if self.devices.close_requested else follow_route(screen)
        if following is not screen:
            self.switch_to(following)
            self.game_window.restart_absence()  # the player may have left while it was being made
            return
        if self.game_window.unattended(seconds):
            screen.leave_unattended()
        self.context.update(screen.tree, seconds)
        self.game_window.update(self.context, screen.caption)
        try:
            screen.update(seconds)
            with interpreted() if isinstance(screen, CompilingScreen) else nullcontext():
                self.game_window.draw(screen.tree, screen.clock.blend, seconds)
        except Exception as error:
            if not screen.recover(error):
                raise
        else:
            self.game_window.present()
            _open_sound()

    def close(self) -> None:
        try:
            self.switch_to(None)
        finally:
            self.context.close()
            self.game_window.close()

    def switch_to(self, screen: Screen | None) -> None:
        from tidewright.systems.audio.speaker import DeviceVoice

        previous, self.screen = self.screen, screen
        if previous is not None:
            previous.close()
        if screen is not None:
            if screen.warms_up:  # so that no frame of play waits. The menu links only what it calls
                library.load()
            screen.tree.world.resource(Mixer).speaker = self.context.cues.speaker = DeviceVoice
            if not gpu().headless:
                screen.gui.clipboard = self.window
            self._unsettled = True
            self.context.auto_quality.restart()
            display = screen.tree.world.resource(Display)
            display.wants_warm_up = screen.warms_up
            display.view = opening_view(screen.tree)  # for a mouse that moves before the first frame
            screen.open(self.context)
            self.context.update(screen.tree, 0.0)
            self.game_window.update(self.context, screen.caption)

    def _deliver_input(self, screen: Screen) -> None:
        from tidewright.systems.input.devices import PointerMoved, TextTyped

        for event in self.devices.poll():
            if screen.route is not None:
                return
            if isinstance(event, PointerMoved):
                screen.deliver_pointer(self.game_window.to_screen(event.x, event.y))
            elif isinstance(event, TextTyped):
                screen.gui.type(event.text)
            elif not isinstance(event, ControlEvent):
                screen.gui.release_all()
                screen.lose_focus()
            elif event.control == "key:f11":
                if event.value:
                    self.context.settings[FULL_SCREEN] = not self.context.settings[FULL_SCREEN]
            else:
                self.context.track_device(event)
                screen.deliver(event)


class Loop(BaseLoop):
    """Has the whole window, and runs until a screen quits."""

    def __init__(
        self, screen: Screen, settings: Settings | None = None, inspector: MakeInspector | None = None
    ) -> None:
        window = gpu().window
        from tidewright.shell.window.game_window import GameWindow
        from tidewright.systems.input.devices import Devices
        from tidewright.systems.render.gl.renderer import renderer

        if screen.warms_up:  # it starts while a match's shaders compile, but would hold up the menu
            _open_sound()
        self.renderer = renderer()
        devices = Devices(window, can_draw)
        super().__init__(GameWindow(window), devices, settings, inspector)
        self.switch_to(screen)
        self._unsettled = screen.warms_up  # the menu's first frame does not wait for a collection
        if not gpu().headless:
            self.game_window.reveal()

    def run(self) -> None:
        from tidewright.shell.window.event_loop import run_frames

        pacer = Pacer()

        def next_frame() -> bool:
            if self._unsettled:
                self._unsettled = False
                settle_memory()
            seconds = pacer.wait(self.game_window.frame_rate)
            if not self.game_window.minimised:
                self.context.auto_quality.observe(seconds)
            self.frame(min(seconds, LONGEST_FRAME))
            return self.screen is not None

        try:
            run_frames(next_frame, self.devices.on_close, self.close)
        except Exception as error:
            if self.screen is not None:
                self.screen.crashed(error)
            raise
        finally:
            gc.unfreeze()
            self.close()

    def close(self) -> None:
        super().close()
        self.devices.close()
        if not gpu().headless:  # or the next loop would take the window for minimised
            self.window.set_visible(False)
