"""Draws instances in bulk, in order, each stretch with the cheapest shader that will do.

Arcade's own sprites, labels and draw calls cost Python time for each object. Edges are smoothed in the
shaders, since multisampling is dear on software GL. There, plain vertices in place of instances would save
only a third of a microsecond a sprite.
"""

from __future__ import annotations

import itertools
import math

import numpy as np
from arcade import gl
from numpy.typing import NDArray
from pyglet import gl as raw

from tidewright.ecs.world.vector import Vector2
from tidewright.systems.render import canvas as item
from tidewright.systems.render.canvas import ITEM_SIZE, Items
from tidewright.systems.render.gl.frame import Toolkit, set_uniforms
from tidewright.systems.render.gl.large_image import CELL, FEW_LARGE_IMAGES

WORTH_A_DRAW = 8000
"""Pixels. Software GL pays for both sides of a branch, but a change of shader costs as much as these do."""
IMAGES, SHAPES = 1, 2
_QUAD, _IMAGE = "render/quad.vert.glsl", "render/image.frag.glsl"


class Batch:
    def __init__(self, kit: Toolkit) -> None:
        self._kit, context = kit, kit.context
        self._buffer = context.buffer(reserve=4 * ITEM_SIZE, usage="stream")
        names = ["box", "form", "extra", "top_color", "bottom_color"]
        instances = gl.BufferDescription(self._buffer, "4f 4f 4f 4f 4f", names, instanced=True)
        self._geometry = context.geometry([kit.corners, instances], mode=context.TRIANGLES)

    def draw(self, items: Items, viewport: Vector2) -> None:
        sources = items[:, item.SOURCE] * (items[:, item.KIND] == item.IMAGE)
        if np.count_nonzero(large := sources > 1) > FEW_LARGE_IMAGES:
            kept = ~large | _may_be_seen(items, viewport)
            items, sources = items[kept], sources[kept]
        if not len(items):
            return
        edges = [0, *(np.flatnonzero(sources[1:] != sources[:-1]) + 1).tolist(), len(items)]
        for start, end in itertools.pairwise(edges):
            number, sharp = divmod(int(sources[start]), 2)
            texture = self._kit.atlas.large_images[number].texture if number else self._kit.atlas.texture
            if sharp:
                texture.filter = gl.NEAREST, gl.NEAREST
            texture.use(0)
            if number:
                for one in items[start:end].tolist():
                    self._draw_large_image(number, one, viewport)
            else:
                self._draw_from_atlas(items[start:end], viewport)
            if sharp:
                texture.filter = gl.LINEAR, gl.LINEAR

    def warm_up(self, viewport: Vector2) -> None:
        """Use each shader once, with and without blending as it will be."""
        self._kit.atlas.texture.use(0)
        for kinds in ((item.IMAGE,), (item.BOX,), (item.IMAGE, item.BOX)):
            for tint in (0.5, 1.0):
                items = np.zeros((len(kinds), ITEM_SIZE), np.float32)
                items[:, :4], items[:, item.KIND], items[:, item.TOP.start :] = 2, kinds, tint
                self._draw_from_atlas(items, viewport)
        opaque_and_translucent = np.full((3, 3 * CELL - 1, 4), 255, np.uint8)
        opaque_and_translucent[:, -1] = 0
        source = self._kit.atlas.array_source(opaque_and_translucent)
        for tint in (0.5, 1.0):
            one = (2, 2, 2, 2, 0, item.IMAGE, 0, *source, *(tint, 1, 1, 1) * 2)
            self.draw(np.array([one], np.float32), viewport)

    def _draw_from_atlas(self, items: Items, viewport: Vector2) -> None:
        for start, end, kinds, large in stretches(items):
            part = items[start:end]
            if kinds == IMAGES:
                plain = not part[:, item.ADDITIVE].any() and bool((part[:, item.TOP.start :] == 1).all())
                program = self._kit.program(_QUAD, _IMAGE, TINTED=int(not plain))
            else:
                program = self._kit.program(_QUAD, "render/shape.frag.glsl", IMAGES=kinds & IMAGES)
            if large or kinds != IMAGES:
                self._kit.group(pictures=kinds == IMAGES)
            set_uniforms(program, {"viewport": viewport})
            self._buffer.orphan(size=part.nbytes)
            self._buffer.write(part.data.cast("B"))
            self._geometry.render(program, vertices=6, instances=len(part))

    def _draw_large_image(self, number: int, one: list[float], viewport: Vector2) -> None:
        image, (red, green, blue, alpha) = self._kit.atlas.large_images[number], one[item.TOP]
        tint = red * alpha, green * alpha, blue * alpha, alpha * (1 - one[item.ADDITIVE])
        program = self._kit.program("render/large_image.vert.glsl", _IMAGE, TINTED=int(tint != (1,) * 4))
        turn = math.cos(one[item.ROTATION]), math.sin(one[item.ROTATION])
        uniforms = {"box": one[:4], "turn": turn, "region": one[item.REGION], "color": tint}
        set_uniforms(program, {"viewport": viewport, **uniforms})
        self._kit.group(pictures=True)
        opaque = image.opaque_vertices if tint[3] == 1 else 0
        if opaque:
            raw.glDisable(raw.GL_BLEND)
            image.geometry.render(program, vertices=opaque)
            raw.glEnable(raw.GL_BLEND)
        if image.vertices > opaque:
            image.geometry.render(program, first=opaque, vertices=image.vertices - opaque)


def _may_be_seen(items: Items, viewport: Vector2) -> NDArray[np.bool_]:
    reach, (across, up) = np.hypot(items[:, item.HALF_X], items[:, item.HALF_Y]), viewport / 2
    beyond = np.maximum(np.abs(items[:, item.X] - across) - across, np.abs(items[:, item.Y] - up) - up)
    return np.asarray(beyond < reach)


def stretches(items: Items) -> list[tuple[int, int, int, bool]]:
    """The start and end of each draw, whether it has `IMAGES`, `SHAPES` or both, and whether it is large."""
    shapes = items[:, item.KIND] > item.GLYPH
    starts = np.concatenate(([True], shapes[1:] != shapes[:-1])).nonzero()[0]
    areas = np.add.reduceat(np.abs(items[:, item.HALF_X] * items[:, item.HALF_Y]), starts) * 4
    found: list[tuple[int, int, int, bool]] = []
    spans = itertools.pairwise([*starts.tolist(), len(items)])
    for (start, end), area in zip(spans, areas.tolist(), strict=True):
        kinds, large = SHAPES if shapes[start] else IMAGES, area >= WORTH_A_DRAW
        if found and not large and not found[-1][3]:
            found[-1] = found[-1][0], end, found[-1][2] | kinds, False
        else:
            found.append((start, end, kinds, large))
    return found
