"""The main loop. The engine owns it: poll devices, run the ticks that are due, draw, repeat."""

from __future__ import annotations

import gc
from typing import TYPE_CHECKING, Any

from tidewright.ecs.errors import TidewrightError
from tidewright.screens.desk import Desk
from tidewright.screens.pacer import Pacer
from tidewright.screens.screen import Screen
from tidewright.systems.audio.player import Mixer
from tidewright.systems.gpu.context import gpu, has_display
from tidewright.systems.input.seating import ControlEvent
from tidewright.systems.render.camera import opening_view
from tidewright.systems.render.plugin import Display
from tidewright.systems.shell.settings import Settings, settings_path

if TYPE_CHECKING:
    from tidewright.systems.input.devices import Devices

LONGEST_FRAME = 0.25
FULL_SCREEN = ("display", "full_screen")


def require_display(alternative: str) -> None:
    if not has_display():
        raise TidewrightError(f"There is no display to open a window on; {alternative}.")


def settle_memory() -> None:
    """Collect now, and leave what is loaded out of later collections, which would cost four frames."""
    gc.unfreeze()
    gc.collect()
    gc.freeze()


def show(screen: Screen, settings: Settings | None = None) -> None:
    """Run `screen`, and those that follow it, until one ends or the window is closed."""
    Loop(screen, settings or Settings(settings_path())).run()


class Loop:
    def __init__(self, screen: Screen, settings: Settings | None = None) -> None:
        """With no `settings`, it has the defaults, and touches no file."""
        self.window: Any = gpu().window
        from tidewright.screens.monitor import Monitor
        from tidewright.systems.audio.speaker import open_device
        from tidewright.systems.input.devices import Devices
        from tidewright.systems.render.gl.renderer import renderer

        if not gpu().headless:
            open_device()  # first, so that it starts while the shaders compile
        self._renderer = renderer()
        self.devices: Devices = Devices(self.window)
        self.monitor = Monitor(self.window)
        self.desk = Desk(settings, self.devices.pads)
        self.screen: Screen | None = None
        self._switch_to(screen)
        self._unsettled = screen.warms_up  # the menu's first frame does not wait for a collection
        if not gpu().headless:
            self.monitor.reveal()

    def run(self) -> None:
        from tidewright.screens.event_loop import run_frames

        pacer = Pacer()

        def next_frame() -> bool:
            if self._unsettled:
                self._unsettled = False
                settle_memory()
            seconds = pacer.wait(self.monitor.frame_rate)
            if not self.monitor.minimised:
                self.desk.governor.observe(seconds)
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

    def frame(self, seconds: float) -> None:
        screen = self.screen
        assert screen is not None
        screen.tree.world.activate()
        focus, in_menu = screen.gui.focus, bool(screen.pages or getattr(screen, "menu", None))
        self._deliver_input(screen)
        screen.gui.release_all(but_pads=self.devices.pads.connected)
        screen.gui.update(seconds)
        if in_menu and screen.gui.focus not in (focus, None) and not self.desk.cues.wanted:
            self.desk.cues.play("ui_move.wav")
        if screen.next is not screen or self.devices.close_requested:
            self._switch_to(None if self.devices.close_requested else screen.next)
            return
        if self.monitor.unattended(seconds):
            screen.leave_unattended()
        self.desk.update(screen.tree, seconds)
        self.monitor.update(self.desk, screen.caption)
        try:
            screen.update(seconds)
            self.monitor.draw(screen.tree, screen.clock.blend, seconds)
        except Exception as error:
            if not screen.recover(error):
                raise
        else:
            self.monitor.present()

    def close(self) -> None:
        self._switch_to(None)
        self.desk.close()
        self.monitor.close()
        self.devices.close()
        if not gpu().headless:  # or the next loop would take the window for minimised
            self.window.set_visible(False)

    def _switch_to(self, screen: Screen | None) -> None:
        from tidewright.systems.audio.speaker import DeviceVoice

        previous, self.screen = self.screen, screen
        if previous is not None:
            previous.close()
        if screen is not None:
            screen.tree.world.resource(Mixer).speaker = self.desk.cues.speaker = DeviceVoice
            if not gpu().headless:
                screen.gui.clipboard = self.window
            self._unsettled = True
            self.desk.governor.restart()
            display = screen.tree.world.resource(Display)
            display.wants_warm_up = screen.warms_up
            display.view = opening_view(screen.tree)  # for a mouse that moves before the first frame
            screen.open(self.desk)
            self.desk.update(screen.tree, 0.0)
            self.monitor.update(self.desk, screen.caption)

    def _deliver_input(self, screen: Screen) -> None:
        from tidewright.systems.input.devices import PointerMoved, TextTyped

        for event in self.devices.poll():
            if screen.next is not screen:
                return
            if isinstance(event, PointerMoved):
                screen.deliver_pointer(self.monitor.to_screen(event.x, event.y))
            elif isinstance(event, TextTyped):
                screen.gui.type(event.text)
            elif not isinstance(event, ControlEvent):
                screen.gui.release_all()
                screen.lose_focus()
            elif event.control == "key:f11":
                if event.value:
                    self.desk.settings[FULL_SCREEN] = not self.desk.settings[FULL_SCREEN]
            else:
                self.desk.notice(event)
                screen.deliver(event)
