"""Textures laid out as blue, green, red and alpha: the only order for which llvmpipe has a quick path.

That path draws an upright, untinted picture two to five times as fast, if its target is such a texture too:
3 to 8 ms for a screenful, against 15. shaders/render/image.frag.glsl says why tinted ones keep off it.
"""

from __future__ import annotations

from arcade import ArcadeContext, gl
from PIL import Image
from pyglet import gl as raw

Size = tuple[int, int]


def bottom_up(image: Image.Image) -> bytes:
    """A premultiplied image's pixels, as `bitmap` and `write` take them."""
    return image.tobytes("raw", "BGRa", 0, -1)


def bitmap(context: ArcadeContext, size: Size, pixels: bytes | None = None) -> gl.Texture2D:
    """Arcade believes that it has one texel, since it cannot make such a texture itself."""
    texture = context.texture((1, 1), wrap_x=context.CLAMP_TO_EDGE, wrap_y=context.CLAMP_TO_EDGE)
    texture.use(context.default_texture_unit)
    raw.glTexImage2D(raw.GL_TEXTURE_2D, 0, raw.GL_RGBA, *size, 0, raw.GL_BGRA, raw.GL_UNSIGNED_BYTE, pixels)
    return texture


def write(texture: gl.Texture2D, corner: tuple[int, int], size: Size, pixels: bytes) -> None:
    texture.use(texture.ctx.default_texture_unit)
    raw.glTexSubImage2D(raw.GL_TEXTURE_2D, 0, *corner, *size, raw.GL_BGRA, raw.GL_UNSIGNED_BYTE, pixels)
