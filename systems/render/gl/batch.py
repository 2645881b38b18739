"""Draws instances in bulk."""

from __future__ import annotations

import itertools

import numpy as np
from arcade import gl

from tidewright.ecs.vector import Vector2
from tidewright.systems.render import canvas as item
from tidewright.systems.render.canvas import ITEM_SIZE, Items
from tidewright.systems.render.gl.frame import Toolkit
from tidewright.systems.render.gl.sprite_items import NEAREST


class Batch:
    def __init__(self, kit: Toolkit) -> None:
        self._kit, context = kit, kit.context
        self._buffer = context.buffer(reserve=4 * ITEM_SIZE, usage="stream")
        names = ["box", "form", "extra", "top_color", "bottom_color"]
        instances = gl.BufferDescription(self._buffer, "4f 4f 4f 4f 4f", names, instanced=True)
        self._geometry = context.geometry([kit.corners, instances], mode=context.TRIANGLE_STRIP)

    def draw(self, items: Items, viewport: Vector2) -> None:
        sharp = (items[:, NEAREST] != 0) & (items[:, item.KIND] == item.IMAGE)
        edges = [0, *(np.flatnonzero(sharp[1:] != sharp[:-1]) + 1).tolist(), len(items)]
        texture = self._kit.atlas.texture
        for start, end in itertools.pairwise(edges if len(items) else ()):
            if sharp[start]:
                texture.filter = gl.NEAREST, gl.NEAREST
            self._draw(items[start:end], viewport)
            if sharp[start]:
                texture.filter = gl.LINEAR, gl.LINEAR

    def _draw(self, items: Items, viewport: Vector2) -> None:
        # Software GL pays for both sides of a branch, so plain images get a shader of their own.
        shapes = items[:, item.KIND] > item.GLYPH
        first_shape = int(shapes.argmax()) if shapes.any() else len(items)
        self._kit.atlas.texture.use(0)
        for part, shader in ((items[:first_shape], "image"), (items[first_shape:], "shape")):
            if len(part):
                program = self._kit.program("render/quad.vert.glsl", f"render/{shader}.frag.glsl")
                program["viewport"] = viewport
                self._buffer.orphan(size=part.nbytes)
                self._buffer.write(part.data.cast("B"))
                self._geometry.render(program, vertices=4, instances=len(part))
