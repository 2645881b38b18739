"""Draws items in bulk, in order, each stretch with the cheapest shader that will do.

Arcade's own sprites, labels and draw calls cost Python time for each object. Edges are smoothed in the
shaders, since multisampling is dear on software GL. There, plain vertices in place of instances would save
only a tenth of a sprite's time.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from arcade import gl
from pyglet import gl as raw

from tidewright.ecs.world.vector import Vector2
from tidewright.systems.render import item
from tidewright.systems.render.gl.frame import Toolkit
from tidewright.systems.render.gl.large_image import CELL, FEWEST_OPAQUE, LargeImage
from tidewright.systems.render.gl.uniforms import set_uniforms
from tidewright.systems.render.item import ITEM_BYTES, ITEM_SIZE, Items
from tidewright.systems.render.kernels.batching import IMAGES, SEE_THROUGH, SHAPES, TINTED, Draw, plan_draws

_QUAD, _LARGE, _IMAGE = "render/quad.vert.glsl", "render/large_image.vert.glsl", "render/image.frag.glsl"


class Batch:
    def __init__(self, kit: Toolkit) -> None:
        self._kit = kit
        context: Any = kit.context
        self._buffer = context.buffer(reserve=ITEM_BYTES, usage="stream")
        names = ["box", "form", "extra", "top_color", "bottom_color"]
        self._instances = gl.BufferDescription(self._buffer, "4f 4f 4f 4f 4f", names, instanced=True)
        self._quads = context.geometry([kit.corners, self._instances])
        self._programs: dict[tuple[str, int], Any] = {}
        """Those that know the viewport, by vertex shader and what a draw needs."""
        self._in_use: Any = None
        self._viewport = Vector2()
        self.draws_from_anywhere = context.gl_version >= (4, 2)
        """Whether a draw can start in the middle of the buffer. If not, each uploads its own items."""
        self.load(np.zeros((0, ITEM_SIZE), np.float32), Vector2())

    def load(self, items: Items, viewport: Vector2) -> None:
        """Take a frame's items, which are in pixels."""
        if viewport != self._viewport:
            self._programs.clear()
        self._items, self._viewport, self._draws = items, viewport, Draw.empty(len(items))
        if self.draws_from_anywhere and len(items):
            self._upload(items)

    def draw(self, start: int, end: int) -> None:
        if start == end:
            return
        atlas, count = self._kit.atlas, plan_draws(self._items, start, end, self._draws)
        bound, self._in_use = None, None
        for first, stop, source, needs, large in self._draws[:count].tolist():
            number, sharp = divmod(source, 2)
            texture = atlas.large_images[number].texture if number else atlas.texture
            if sharp:
                texture.filter = gl.NEAREST, gl.NEAREST
            if texture is not bound:
                (bound := texture).use(0)
            if needs & SHAPES or (large and needs == IMAGES):
                self._kit.group(pictures=needs == IMAGES)
            if number:
                self._draw_large_image(atlas.large_images[number], first, needs)
            else:
                self._use(_QUAD, needs, self._quads)
                self._draw_instances(0, 6, first, stop)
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

    def _draw_large_image(self, image: LargeImage, index: int, needs: int) -> None:
        if image.geometry is None:
            image.geometry = self._kit.context.geometry([image.corners, self._instances])
        self._use(_LARGE, needs, image.geometry)
        opaque = 0 if needs & SEE_THROUGH else image.opaque_vertices
        if opaque:
            raw.glDisable(raw.GL_BLEND)
            self._draw_instances(0, opaque, index, index + 1)
            raw.glEnable(raw.GL_BLEND)
        if image.vertices > opaque:
            self._draw_instances(opaque, image.vertices - opaque, index, index + 1)

    def _use(self, vertex: str, needs: int, geometry: Any) -> None:
        program: Any = self._programs.get((vertex, needs))
        if program is None:
            if needs & SHAPES:
                program = self._kit.program(vertex, "render/shape.frag.glsl", IMAGES=needs & IMAGES)
            else:
                program = self._kit.program(vertex, _IMAGE, TINTED=int(bool(needs & TINTED)))
            set_uniforms(program, {"viewport": self._viewport})
            self._programs[vertex, needs], self._in_use = program, None
        if program is not self._in_use:
            self._in_use = program
            raw.glUseProgram(program.glo)
        raw.glBindVertexArray(geometry.instance(program).glo)

    def _draw_instances(self, first_vertex: int, vertices: int, start: int, end: int) -> None:
        if self.draws_from_anywhere:
            raw.glDrawArraysInstancedBaseInstance(
                raw.GL_TRIANGLES, first_vertex, vertices, end - start, start
            )
        else:
            self._upload(self._items[start:end])
            raw.glDrawArraysInstanced(raw.GL_TRIANGLES, first_vertex, vertices, end - start)

    def _upload(self, items: Items) -> None:
        raw.glBindBuffer(raw.GL_ARRAY_BUFFER, self._buffer.glo)
        raw.glBufferData(raw.GL_ARRAY_BUFFER, items.nbytes, items.tobytes(), raw.GL_STREAM_DRAW)
