"""What frames are drawn into.

A surface has no depth buffer, which would shut off llvmpipe's quick path for pictures. Its top row comes
first, as a window's does, so showing it is a plain copy.
"""

from __future__ import annotations

from typing import Any

from arcade import ArcadeContext
from PIL import Image
from pyglet import gl as raw

from tidewright.ecs.world.color import Color
from tidewright.systems.render.gl.bitmaps import Size, bitmap

Viewport = tuple[int, int, int, int]


def clear(color: Color) -> None:
    raw.glClearColor(*color)
    raw.glClear(raw.GL_COLOR_BUFFER_BIT)


class Surface:
    def __init__(self, context: ArcadeContext, size: Size) -> None:
        self._context, self.size = context, size
        self.texture = bitmap(context, size)
        self.framebuffer: Any = context.framebuffer(color_attachments=[self.texture])
        self.framebuffer.viewport = 0, 0, *size

    def image(self) -> Image.Image:
        pixels = bytearray(4 * self.size[0] * self.size[1])
        with self.framebuffer.activate():
            buffer = (raw.GLubyte * len(pixels)).from_buffer(pixels)
            raw.glReadPixels(0, 0, *self.size, raw.GL_BGRA, raw.GL_UNSIGNED_BYTE, buffer)
        return Image.frombytes("RGB", self.size, pixels, "raw", "BGRX")

    def show(self, window_size: Size, area: Viewport) -> None:
        """Copy it to `area` of the window, with black around it."""
        screen, (left, bottom, width, height) = self._context.screen, area
        screen.use(force=True)
        raw.glScissor(0, 0, *window_size)  # in true pixels: Arcade would scale it by the pixel ratio
        if (width, height) != window_size:
            clear(Color(0.0, 0.0, 0.0))
        raw.glBindFramebuffer(raw.GL_READ_FRAMEBUFFER, self.framebuffer.glo)
        source, target = (0, self.size[1], self.size[0], 0), (left, bottom, left + width, bottom + height)
        smoothing = raw.GL_NEAREST if (width, height) == self.size else raw.GL_LINEAR
        raw.glBlitFramebuffer(*source, *target, raw.GL_COLOR_BUFFER_BIT, smoothing)
        screen.use(force=True)
