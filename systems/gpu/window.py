"""Makes the Arcade window, with the best OpenGL that the driver has. Import it only through `context`."""

from __future__ import annotations

import contextlib
import sys

import arcade
import pyglet

GL_VERSIONS = ((4, 6), (4, 5), (4, 4), (4, 3), (4, 2), (4, 1), (4, 0), (3, 3))
"""Best first. Mesa gives its best whatever is asked for, but NVIDIA exactly that. Compute needs 4.3."""
MARGINS = (40, 120)
"""The points of the screen that are left for the title bar, the task bar and the borders."""


class Window(arcade.Window):
    """The engine's loop draws and swaps. Arcade and pyglet would each swap again, with nothing drawn."""

    def set_update_rate(self, rate: float) -> None:
        pass

    def draw(self, delta_time: float) -> None:
        pass

    def close(self) -> None:
        if not self.closed:  # or collecting a refused window would make Arcade forget the good one
            super().close()


def fitted(size: tuple[int, int], room: tuple[float, float]) -> tuple[int, int]:
    """`size`, made smaller if it and the margins overflow a screen of `room` points."""
    share = min(1.0, (room[0] - MARGINS[0]) / size[0], (room[1] - MARGINS[1]) / size[1])
    return max(round(size[0] * share), 160), max(round(size[1] * share), 90)


def open_window(size: tuple[int, int], headless: bool) -> arcade.Window:
    """A hidden window of `size` points, or as near as fits the screen."""
    with contextlib.suppress(RuntimeError):  # a program that has opened its own keeps that context
        return arcade.get_window()
    if headless:
        return _with_best_version(size)
    screen = pyglet.display.get_display().get_default_screen()
    scale = 1.0 if sys.platform == "darwin" else screen.get_scale()  # macOS alone measures it in points
    window = _with_best_version(fitted(size, (screen.width / scale, screen.height / scale)))
    if sys.platform == "win32":  # which staggers new windows, even past the screen's edge
        width, height = window.get_framebuffer_size()
        window.set_location(screen.x + (screen.width - width) // 2, screen.y + (screen.height - height) // 2)
    return window


def _with_best_version(size: tuple[int, int]) -> arcade.Window:
    for version in GL_VERSIONS[:-1]:
        with contextlib.suppress(Exception):  # each system refuses a version in its own way
            return _with_version(size, version)
    return _with_version(size, GL_VERSIONS[-1])


def _with_version(size: tuple[int, int], version: tuple[int, int]) -> arcade.Window:
    window = Window.__new__(Window)
    try:
        # Multisampling costs 10 ms a frame on software GL; the shaders smooth their own edges.
        Window.__init__(
            window, *size, "Tidewright", resizable=True, antialiasing=False, visible=False, gl_version=version
        )
    except Exception:
        with contextlib.suppress(Exception):  # it may have been made before its context was refused
            window.close()
        raise
    return window
