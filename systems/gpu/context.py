"""Opens the process's one OpenGL context, on first use.

The context belongs to an Arcade window that stays hidden until a game is shown, or to an offscreen EGL
surface where there is no display. moderngl attaches to the same context, so the solver's textures are
drawn where they lie, and water made before the window is shown needs no moving.
Importing this module loads no graphics.
"""

from __future__ import annotations

import ctypes
import ctypes.util
import functools
import os
import sys
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from tidewright.ecs.world.errors import TidewrightError

if TYPE_CHECKING:
    import arcade
    import moderngl

WINDOW_SIZE = (1280, 720)
"""In points, where the screen has room for it."""


class GpuUnavailableError(TidewrightError):
    """OpenGL, or a feature of it that was asked for by name, is missing."""


@dataclass(frozen=True)
class Gpu:
    """The window, and moderngl's view of its context."""

    window: arcade.Window
    gl: moderngl.Context
    headless: bool

    @property
    def renderer(self) -> str:
        return str(self.gl.info["GL_RENDERER"])

    @property
    def software(self) -> bool:
        """Whether the CPU is doing the GPU's work."""
        return any(name in self.renderer.lower() for name in ("llvmpipe", "softpipe", "swiftshader"))


@functools.cache
def has_display() -> bool:
    """Whether a window could be shown. TIDEWRIGHT_HEADLESS=1 makes the answer no."""
    if os.environ.get("TIDEWRIGHT_HEADLESS") == "1":
        return False
    if sys.platform != "linux":
        return True
    library = ctypes.util.find_library("X11") if os.environ.get("DISPLAY") else None
    if library is None:
        return False
    x11 = ctypes.CDLL(library)
    x11.XOpenDisplay.restype = ctypes.c_void_p
    display = x11.XOpenDisplay(None)
    # Left open, because an X server that loses its last client resets and turns away the next.
    return bool(display)


def gpu() -> Gpu:
    """The shared context. Raises GpuUnavailableError, with the cause, where OpenGL 3.3 is missing."""
    if isinstance(opened := _open(), Gpu):
        return opened
    raise GpuUnavailableError(f"OpenGL is not available ({opened}). Run `tidewright doctor` for a remedy.")


@functools.cache
def _open() -> Gpu | str:
    try:
        return _open_window()
    except Exception as error:  # drivers fail in many ways, and all mean the same to a caller
        return f"{type(error).__name__}: {error}"


def _egl_devices() -> list[bytes]:
    """The extensions of each device that EGL can draw on, in its order."""
    from pyglet.libs.egl import egl, eglext, lib

    devices, count = (eglext.EGLDeviceEXT * 64)(), egl.EGLint()
    eglext.eglQueryDevicesEXT(len(devices), devices, ctypes.byref(count))
    link: Any = lib.link_EGL
    describe = link("eglQueryDeviceStringEXT", ctypes.c_char_p, [eglext.EGLDeviceEXT, egl.EGLint])
    return [describe(device, egl.EGL_EXTENSIONS) or b"" for device in devices[: count.value]]


def _first_real_gpu(devices: list[bytes]) -> int:
    """pyglet would take the first device, which is Mesa's software one if Mesa is listed before a vendor."""
    return next((index for index, names in enumerate(devices) if b"EGL_MESA_device_software" not in names), 0)


def _open_window() -> Gpu:
    import pyglet

    headless = not has_display()
    if headless and sys.platform == "linux":  # other systems have no EGL, and keep the window hidden
        pyglet.options.headless = True
        os.environ["ARCADE_HEADLESS"] = "True"
        if "PYGLET_HEADLESS_DEVICE" not in os.environ and not pyglet.options.headless_device:
            pyglet.options.headless_device = _first_real_gpu(_egl_devices())
    pyglet.options.debug_gl = pyglet.options.shadow_window = False
    # Polling for Cocoa's events through ctypes loses some, so AppKit's own loop must deliver them.
    pyglet.options.osx_alt_loop = True
    if sys.platform == "linux":
        import pyglet.window.xlib  # pyglet.input needs this, and skips it when headless
    import moderngl

    from tidewright.systems.gpu.window import open_window

    window = open_window(WINDOW_SIZE, headless)
    moderngl.init_context()
    return Gpu(window, moderngl.get_context(), headless)
