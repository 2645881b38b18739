"""Draws items in bulk, in order, each stretch with the cheapest shader that will do.

Arcade's own sprites, labels and draw calls cost Python time for each object. Edges are smoothed in the
shaders, since multisampling is dear on software GL. There, plain vertices in place of instances would save
only a tenth of a sprite's time.
"""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from arcade import gl
from pyglet import gl as raw

from tidewright.ecs.world.vector import Vector2
from tidewright.systems.render import item
from tidewright.systems.render.gl.frame import Toolkit
from tidewright.systems.render.gl.large_image import CELL, FEWEST_OPAQUE
from tidewright.systems.render.gl.uniforms import set_uniforms
from tidewright.systems.render.item import ITEM_BYTES, ITEM_SIZE, Items
from tidewright.systems.render.kernels.batching import IMAGES, SHAPES, Draw, plan_draws

_QUAD, _IMAGE = "render/quad.vert.glsl", "render/image.frag.glsl"


class Batch:
    def __init__(self, kit: Toolkit) -> None:
        self._kit = kit
        context: Any = kit.context
        self._buffer = context.buffer(reserve=ITEM_BYTES, usage="stream")
        names = ["box", "form", "extra", "top_color", "bottom_color"]
        instances = gl.BufferDescription(self._buffer, "4f 4f 4f 4f 4f", names, instanced=True)
        self._geometry = context.geometry([kit.corners, instances], mode=context.TRIANGLES)
        self._shaders: dict[int, tuple[Any, int]] = {}
        """By what a draw needs: a program that knows the viewport, and its vertex array."""
        self._viewport = Vector2()
        self.draws_from_anywhere = context.gl_version >= (4, 2)
        """Whether a draw can start in the middle of the buffer. If not, each uploads its own items."""
        self.load(np.zeros((0, ITEM_SIZE), np.float32), Vector2())

    def load(self, items: Items, viewport: Vector2) -> None:
        """Take a frame's items, which are in pixels."""
        if viewport != self._viewport:
            self._shaders.clear()
        self._items, self._viewport, self._draws = items, viewport, Draw.empty(len(items))
        if self.draws_from_anywhere and len(items):
            self._upload(items)

    def draw(self, start: int, end: int) -> None:
        if start == end:
            return
        atlas, count, bound = self._kit.atlas, plan_draws(self._items, start, end, self._draws), None
        for first, stop, source, needs, large in self._draws[:count].tolist():
            number, sharp = divmod(source, 2)
            texture = atlas.large_images[number].texture if number else atlas.texture
            if sharp:
                texture.filter = gl.NEAREST, gl.NEAREST
            if texture is not bound:
                (bound := texture).use(0)
            if number:
                for one in self._items[first:stop].tolist():
                    self._draw_large_image(number, one)
            else:
                self._draw_from_atlas(first, stop, needs, large)
            if sharp:
                texture.filter = gl.LINEAR, gl.LINEAR

    def warm_up(self, viewport: Vector2) -> None:
        """Use each shader once, with and without blending as it will be."""
        opaque_and_translucent = np.full((3, (FEWEST_OPAQUE + 2) * CELL - 1, 4), 255, np.uint8)
        opaque_and_translucent[:, -1] = 0
        large = self._kit.atlas.array_source(opaque_and_translucent)
        image, box = (item.IMAGE, 0, 0, 0, 0, 0, 0), (item.BOX, 0, 0, 0, 0, 0, 0)
        for forms in ([image], [box], [image, box], [(item.IMAGE, 0, *large)]):
            for tint in (0.5, 1.0):
                items = [(2, 2, 2, 2, 0, *form, *(tint, 1, 1, 1) * 2) for form in forms]
                self.load(np.array(items, np.float32), viewport)
                self.draw(0, len(items))

    def _upload(self, items: Items) -> None:
        raw.glBindBuffer(raw.GL_ARRAY_BUFFER, self._buffer.glo)
        raw.glBufferData(raw.GL_ARRAY_BUFFER, items.nbytes, items.tobytes(), raw.GL_STREAM_DRAW)

    def _draw_from_atlas(self, start: int, end: int, needs: int, large: bool) -> None:
        program, vertex_array = self._shaders.get(needs) or self._shaders.setdefault(
            needs, self._shader(needs)
        )
        if needs & SHAPES or (large and needs == IMAGES):
            self._kit.group(pictures=needs == IMAGES)
        program.use()
        raw.glBindVertexArray(vertex_array)
        if self.draws_from_anywhere:
            raw.glDrawArraysInstancedBaseInstance(raw.GL_TRIANGLES, 0, 6, end - start, start)
        else:
            self._upload(self._items[start:end])
            raw.glDrawArraysInstanced(raw.GL_TRIANGLES, 0, 6, end - start)

    def _shader(self, needs: int) -> tuple[Any, int]:
        if needs & SHAPES:
            program = self._kit.program(_QUAD, "render/shape.frag.glsl", IMAGES=needs & IMAGES)
        else:
            program = self._kit.program(_QUAD, _IMAGE, TINTED=int(needs != IMAGES))
        set_uniforms(program, {"viewport": self._viewport})
        return program, self._geometry.instance(program).glo

    def _draw_large_image(self, number: int, one: list[float]) -> None:
        image, (red, green, blue, alpha) = self._kit.atlas.large_images[number], one[item.TOP]
        tint = red * alpha, green * alpha, blue * alpha, alpha * (1 - one[item.ADDITIVE])
        tinted = tint != (1, 1, 1, 1)
        program = self._kit.program("render/large_image.vert.glsl", _IMAGE, TINTED=int(tinted))
        turn = math.cos(one[item.ROTATION]), math.sin(one[item.ROTATION])
        uniforms = {"box": one[:4], "turn": turn, "region": one[item.REGION], "color": tint}
        set_uniforms(program, {"viewport": self._viewport, **uniforms})
        if not tinted:
            self._kit.group(pictures=True)
        opaque = image.opaque_vertices if tint[3] == 1 else 0
        if opaque:
            raw.glDisable(raw.GL_BLEND)
            image.geometry.render(program, vertices=opaque)
            raw.glEnable(raw.GL_BLEND)
        if image.vertices > opaque:
            image.geometry.render(program, first=opaque, vertices=image.vertices - opaque)
