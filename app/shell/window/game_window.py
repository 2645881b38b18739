"""The window as the player has set it: full screen, resolution and pixel density. It loads graphics."""

from __future__ import annotations

import sys
from typing import Any

from PIL import Image
from pyglet.image import ImageData

from tidewright import assets
from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.world.vector import Vector2
from tidewright.projects.catalog import shipped_title
from tidewright.shell.context import ShellContext
from tidewright.systems.gpu.context import WINDOW_SIZE, gpu
from tidewright.systems.render.camera import SCREEN
from tidewright.systems.render.gl.renderer import letterbox, renderer

ICON = 64
UNATTENDED_SECONDS = 0.4
"""Focus is also lost for a moment as a window opens or fills the screen."""
UNKNOWN_RATE = 240.0
"""Frames a second at most, where the system does not give the display's rate."""
MINIMISED_RATE = 30.0


class GameWindow:
    """pyglet finds its `on_` methods by their names."""

    def __init__(self, window: Any) -> None:
        self._window = window
        self._most_rows = sys.maxsize
        self._windowed: tuple[int, int] = WINDOW_SIZE
        self._away: float | None = None
        self._refresh_rate = UNKNOWN_RATE
        self.minimised = False
        window.push_handlers(self)

    @property
    def frame_rate(self) -> float:
        return MINIMISED_RATE if self.minimised else self._refresh_rate

    def reveal(self) -> None:
        """The icon is small, and laid out as X11 wants it, since pyglet converts one a pixel at a time."""
        with Image.open(assets.ROOT / "images/ui/icon.png") as icon:
            pixels = icon.resize((ICON, ICON)).tobytes("raw", "BGRA")
        self._window.set_icon(ImageData(ICON, ICON, "BGRA", pixels, -4 * ICON))
        self._window.set_visible(True)
        self._follow_display()

    def update(self, context: ShellContext, caption: str) -> None:
        window = self._window
        caption = shipped_title() or (f"{caption} - Tidewright" if caption else "Tidewright")
        self._most_rows = context.quality.most_rows
        if context.settings["display", "full_screen"] != window.fullscreen and not gpu().headless:
            self._toggle_full_screen()
        if caption != window.caption:
            window.set_caption(caption)

    def unattended(self, seconds: float) -> bool:
        """True once, when the player has gone to another window."""
        if self._away is None:
            return False
        before, self._away = self._away, self._away + seconds
        return before < UNATTENDED_SECONDS <= self._away

    def restart_absence(self) -> None:
        """If the player is away, `unattended` will say so again."""
        if self._away is not None:
            self._away = 0.0

    def to_screen(self, x: float, y: float) -> Vector2:
        """From where pyglet reports the mouse, which is in points: on HiDPI, each is several pixels."""
        pixels = self._window.get_framebuffer_size()
        ratio = pixels[1] / max(self._window.get_size()[1], 1)
        left, bottom, _, height = letterbox(*pixels)
        return Vector2(x * ratio - left, y * ratio - bottom) * (SCREEN.y / height)

    def draw(self, tree: Tree, blend: float, seconds: float) -> None:
        if self.minimised:
            tree.process_frame(seconds)
        else:
            renderer().draw_to_window(tree, blend, seconds, self._most_rows)

    def present(self) -> None:
        """Swap, unless minimised: then some drivers would wait for ever, and others not at all."""
        if not self.minimised:
            self._window.flip()

    def close(self) -> None:
        self._window.remove_handlers(self)

    def _toggle_full_screen(self) -> None:
        window = self._window
        if not window.fullscreen:
            # pyglet would go back to the window's first size. On X11, it takes a new one in pixels.
            self._windowed = window.get_framebuffer_size() if sys.platform == "linux" else window.get_size()
            window.set_fullscreen(True)
        else:
            window.set_fullscreen(False)
            window.set_size(*self._windowed)
        self._away = None
        self._follow_display()

    def _follow_display(self) -> None:
        # On the context, because on Windows the window's own `set_vsync` leaves it off.
        self._window.context.set_vsync(True)
        # The fastest display's, since the window may be dragged to it. Vsync holds it back on the others.
        modes = [screen.get_mode() for screen in self._window.display.get_screens()]
        rates = [mode.rate if mode and mode.rate and mode.rate > 1 else UNKNOWN_RATE for mode in modes]
        self._refresh_rate = max(rates, default=UNKNOWN_RATE)

    def on_hide(self) -> None:
        self.minimised = True

    def on_show(self) -> None:
        self.minimised = False

    on_expose = on_show

    def on_activate(self) -> None:
        self._away = None

    def on_deactivate(self) -> None:
        self._away = 0.0
