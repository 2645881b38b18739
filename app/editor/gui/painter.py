"""Draws Dear ImGui's triangles with the engine's OpenGL context."""

from __future__ import annotations

import ctypes
from typing import Any

from arcade import gl
from imgui_bundle import imgui
from PIL import Image
from pyglet import gl as raw

from tidewright.ecs.world.color import Color
from tidewright.systems.render.gl.bitmaps import Size
from tidewright.systems.render.gl.renderer import renderer
from tidewright.systems.render.gl.surface import Surface, clear


def _number(texture: Any) -> int:
    return int(texture.glo.value)


class GuiPainter:
    def __init__(self) -> None:
        self._context = context = renderer().context
        self._program = renderer().kit.program("editor/gui.vert.glsl", "editor/gui.frag.glsl")
        self._vertices, self._indices = (
            context.buffer(reserve=imgui.VERTEX_SIZE, usage="stream") for _ in range(2)
        )
        layout = gl.BufferDescription(self._vertices, "2f 2f 4f1", ["position", "uv", "color"])
        self._geometry = context.geometry([layout], self._indices, index_element_size=imgui.INDEX_SIZE)
        self._textures: dict[int, gl.Texture2D] = {}
        self._frames: dict[int, gl.Texture2D] = {}
        self._forgotten: list[int] = []
        self.surface = Surface(context, (1, 1))
        """The whole window's latest picture."""

    def picture(self, image: Image.Image) -> imgui.ImTextureRef:
        """It lasts until `forget`."""
        return imgui.ImTextureRef(self._upload(image.size, image.convert("RGBA").tobytes()))

    def forget(self, picture: imgui.ImTextureRef) -> None:
        self._forgotten.append(picture.get_tex_id())  # this frame may still draw it

    def frame(self, surface: Surface) -> imgui.ImTextureRef:
        """One of the engine's, for this frame only."""
        self._frames[number := _number(surface.texture)] = surface.texture
        return imgui.ImTextureRef(number)

    def begin_frame(self) -> None:
        self._frames.clear()
        while self._forgotten:
            del self._textures[self._forgotten.pop()]

    def paint(self, size: Size, background: Color) -> None:
        context, data = self._context, imgui.get_draw_data()
        if self.surface.size != size:
            self.surface = Surface(context, size)
        data.scale_clip_rects(data.framebuffer_scale)
        context.active_program = None  # a solver's passes may have changed it
        self._program["size"] = tuple(data.display_size)
        with self.surface.framebuffer.activate():
            self.surface.framebuffer.use(force=True)
            clear(background)
            context.enable_only(context.BLEND)
            context.blend_func = context.BLEND_DEFAULT
            for commands in data.cmd_lists:
                self._draw(commands)
            raw.glScissor(0, 0, *size)
            context.enable_only()
        context.gc()

    def _draw(self, commands: imgui.ImDrawList) -> None:
        buffers = (
            (self._vertices, commands.vtx_buffer, imgui.VERTEX_SIZE),
            (self._indices, commands.idx_buffer, imgui.INDEX_SIZE),
        )
        for buffer, source, stride in buffers:
            buffer.orphan(size := source.size() * stride)
            buffer.write(ctypes.string_at(source.data_address(), size))
        for command in commands.cmd_buffer:
            left, top, right, bottom = map(round, command.clip_rect)
            if command.elem_count and right > left and bottom > top:
                number = command.get_tex_id()
                (self._frames.get(number) or self._textures[number]).use(0)
                self._program["least_alpha"] = float(number in self._frames)
                raw.glScissor(left, top, right - left, bottom - top)
                self._geometry.render(self._program, first=command.idx_offset, vertices=command.elem_count)

    def update_textures(self) -> None:
        """ImGui adds glyphs to its atlas as they are needed."""
        status = imgui.ImTextureStatus
        for one in imgui.get_platform_io().textures:
            if one.status == status.want_create:
                one.set_tex_id(self._upload((one.width, one.height), one.get_pixels_array().tobytes()))
                one.set_status(status.ok)
            elif one.status == status.want_updates:
                self._textures[one.tex_id].write(one.get_pixels_array().tobytes())
                one.set_status(status.ok)
            elif one.status == status.want_destroy:
                del self._textures[one.tex_id]
                one.set_tex_id(0)
                one.set_status(status.destroyed)

    def _upload(self, size: Size, pixels: bytes) -> int:
        edge = self._context.CLAMP_TO_EDGE
        texture = self._context.texture(size, data=pixels, wrap_x=edge, wrap_y=edge)
        self._textures[_number(texture)] = texture
        return _number(texture)
