"""The main loop. The engine owns it: poll devices, run the ticks that are due, draw, repeat."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING, Any

from tidewright import assets
from tidewright.ecs.errors import TidewrightError
from tidewright.ecs.vector import Vector2
from tidewright.screens.screen import Screen
from tidewright.systems.audio.player import Mixer
from tidewright.systems.gpu.context import gpu, has_display
from tidewright.systems.input.seating import ControlEvent
from tidewright.systems.render.camera import SCREEN

if TYPE_CHECKING:
    from tidewright.systems.input.devices import Devices

SHORTEST_FRAME = 1 / 240
"""For drivers that ignore vsync, where the loop would otherwise spin."""
LONGEST_FRAME = 0.25


def require_display(alternative: str) -> None:
    if not has_display():
        raise TidewrightError(f"There is no display to open a window on; {alternative}.")


def show(screen: Screen) -> None:
    """Run `screen`, and those that follow it, until one ends or the window is closed."""
    Loop(screen).run()


class Loop:
    def __init__(self, screen: Screen) -> None:
        self.window: Any = gpu().window
        import pyglet

        from tidewright.systems.input.devices import Devices
        from tidewright.systems.render.gl.renderer import renderer

        self._renderer, self._media_clock = renderer(), pyglet.clock
        self.devices: Devices = Devices(self.window)
        self.screen: Screen | None = None
        self._switch_to(screen)
        if not gpu().headless:
            self.window.set_icon(pyglet.image.load(str(assets.ROOT / "images/ui/icon.png")))
            self.window.set_vsync(True)
            self.window.set_visible(True)

    def run(self) -> None:
        try:
            last = time.perf_counter()
            while self.screen is not None:
                time.sleep(max(0.0, last + SHORTEST_FRAME - time.perf_counter()))
                now = time.perf_counter()
                self.frame(min(now - last, LONGEST_FRAME))
                last = now
        finally:
            self.close()

    def frame(self, seconds: float) -> None:
        screen = self.screen
        assert screen is not None
        screen.tree.world.activate()
        self._deliver_input(screen)
        screen.gui.release_all(but_pads=self.devices.pads.connected)
        screen.gui.update(seconds)
        if screen.next is not screen or self.devices.close_requested:
            self._switch_to(None if self.devices.close_requested else screen.next)
            return
        try:
            screen.update(seconds)
            self._media_clock.tick()
            self._renderer.draw_to_window(screen.tree, screen.clock.blend, seconds)
        except Exception as error:
            if not screen.recover(error):
                raise
        else:
            self.window.flip()

    def close(self) -> None:
        self._switch_to(None)
        self.devices.close()
        self.window.set_visible(False)

    def _switch_to(self, screen: Screen | None) -> None:
        from tidewright.systems.audio.speaker import PygletVoice

        previous, self.screen = self.screen, screen
        if previous is not None:
            previous.close()
        if screen is not None:
            screen.tree.world.resource(Mixer).speaker = PygletVoice
            if not gpu().headless:
                screen.gui.clipboard = self.window
            screen.open(self.devices.pads)
            self.window.set_caption(f"{screen.title} - Tidewright")

    def _deliver_input(self, screen: Screen) -> None:
        from tidewright.systems.input.devices import PointerMoved, TextTyped
        from tidewright.systems.render.gl.renderer import letterbox

        for event in self.devices.poll():
            if screen.next is not screen:
                return
            if isinstance(event, PointerMoved):
                left, bottom, _, height = letterbox(*self.window.get_size())
                screen.deliver_pointer(Vector2(event.x - left, event.y - bottom) * (SCREEN.y / height))
            elif isinstance(event, TextTyped):
                screen.gui.type(event.text)
            elif not isinstance(event, ControlEvent):
                screen.gui.release_all()
                screen.lose_focus()
            elif event.control == "key:f11":
                if event.value:
                    self.window.set_fullscreen(not self.window.fullscreen)
            else:
                screen.deliver(event)
