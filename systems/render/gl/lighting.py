"""Sums the lights into a small map, by which the finished world is multiplied.

So nothing else needs a shader for being lit. All the shadows take one draw, each light's into its own tile
of a sheet, and all the lights another.
"""

from __future__ import annotations

import contextlib
import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from arcade import gl
from pyglet import gl as raw

from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.world.color import Color
from tidewright.ecs.world.transform import Floats, Pose
from tidewright.ecs.world.vector import Vector2
from tidewright.systems.render.gl import coarse
from tidewright.systems.render.gl.bitmaps import Size
from tidewright.systems.render.gl.frame import FIRST_FREE_UNIT, Toolkit, matrix
from tidewright.systems.render.gl.lamps import Lamps, lamps_of, shading_edges, shown
from tidewright.systems.render.gl.surface import Surface, clear
from tidewright.systems.render.gl.uniforms import set_uniforms
from tidewright.systems.render.lights import MODULATES
from tidewright.systems.render.placement import Placement

MAP_TEXELS = 512 * 288
"""At full quality, whatever the window's size. Light changes slowly from pixel to pixel."""
SHEET = 2048
SINKS = 1.5
"""Metres that light goes into the side of an occluder that faces it."""
CLEAR, WHITE = Color(0.0, 0.0, 0.0, 0.0), Color()
_CLIP_PLANES = range(raw.GL_CLIP_DISTANCE0, raw.GL_CLIP_DISTANCE4)
_ADD = (raw.GL_ONE,) * 4
_MULTIPLY_TWICE = raw.GL_DST_COLOR, raw.GL_SRC_COLOR, raw.GL_ZERO, raw.GL_ONE
_POOL = "box", "source", "inverse_axes", "middle", "region", "color", "shadow_color"


def modulate_canvases(tree: Tree, placement: Placement) -> Color:
    """Tint what is in each `CanvasLayer` by its `CanvasModulate`, and return the world's."""
    if not tree.index.callbacks[MODULATES]:
        return WHITE
    links, colors = placement.layout.links, {}
    for row, node in shown(tree, placement, MODULATES):
        holder = links["holder"][links["row"] == row].item() if placement.on_screen(row) else 0
        colors[holder] = Color.of(node.color)
    ambient = colors.pop(0, WHITE)
    for holder, color in colors.items():
        placement.tint(holder, color)
    return ambient


class Lighting:
    """Made when a scene first has light or darkness."""

    def __init__(self, kit: Toolkit) -> None:
        self._kit, context = kit, kit.context
        self._edges, self._lamps = (context.buffer(reserve=4 * floats, usage="stream") for floats in (12, 26))
        edges = gl.BufferDescription(self._edges, "4f 4f 4f", ["edge", "source", "tile"], instanced=True)
        lamps = gl.BufferDescription(self._lamps, "4f 4f 4f 4f 4f 3f 3f", _POOL, instanced=True)
        self._shadows = context.geometry([edges], mode=context.TRIANGLE_STRIP)
        self._pools = context.geometry([kit.corners, lamps], mode=context.TRIANGLES)
        self._sheet: Any = context.framebuffer(
            color_attachments=[context.texture((SHEET, SHEET), components=2)]
        )
        self._apart: Surface | None = None
        self._resize((1, 1))
        self.bearings: gl.Texture2D | None = None
        """Where this frame's light comes from, if the scene has lights and a fluid to glint in them."""

    def _resize(self, size: Size) -> None:
        context, clamp = self._kit.context, self._kit.context.CLAMP_TO_EDGE
        sums = [context.texture(size, dtype="f2", wrap_x=clamp, wrap_y=clamp) for _ in range(2)]
        self._sums: list[Any] = [
            context.framebuffer(color_attachments=sums[:1]),
            context.framebuffer(color_attachments=sums),
        ]
        self._map = Surface(context, size)

    def begin_frame(self, tree: Tree, size: Vector2, ambient: Color, glints: bool) -> None:
        scale = min(math.sqrt(MAP_TEXELS / math.prod(size)) * coarse.resolution(tree.quality), 1.0)
        width, height = (min(math.ceil(side * scale), SHEET) for side in size)
        if (width, height) != self._map.size:
            self._resize((width, height))
        self._target, self._ambient = self._sums[glints], ambient
        self.bearings = self._target.color_attachments[1] if glints else None

    def prepare(self, tree: Tree, placement: Placement, to_pixels: Pose, size: Vector2, time: float) -> None:
        """Make the frame's map."""
        width, height = self._map.size
        flipped = np.array([(width / size.x, 0, 0), (0, -height / size.y, height)])  # the top row comes first
        to_map = flipped @ np.reshape(matrix(to_pixels), (3, 3)).T
        lamps = lamps_of(tree, placement, self._kit.atlas, to_map, self._map.size, time)
        with self._target.activate(), _blending(*_ADD):
            clear(CLEAR)
            if lamps:
                sinks = SINKS * math.hypot(*to_map[0, :2])
                self._add(lamps, *shading_edges(tree, placement, to_map, lamps), sinks)
        self._settle()

    def warm_up(self) -> None:
        """Use each shader, so that none compiles when the first light or shadow appears."""
        box, one, row = np.array([(0.0, 0.0, 1.0, 1.0)]), np.ones((1, 1)), np.zeros(1, np.int64)
        with self._target.activate(), _blending(*_ADD):
            for region in (box, box * 0):
                lamps = Lamps(box, box[:, :2], box, box[:, :2], one, region, box[:, :3], box[:, :3], one, row)
                self._add(lamps, row, np.array([(0.2, 0.0, 0.0, 0.2)]), 1.0)
        self._settle()

    def apply(self) -> None:
        """Multiply all that the current target holds."""
        with _blending(*_MULTIPLY_TWICE):
            coarse.stretch(self._kit, self._map, pictures=False)

    @contextlib.contextmanager
    def apart(self, size: Size) -> Iterator[None]:
        """What is drawn within is lit without what is already there, and then laid over it."""
        if self._apart is None or self._apart.size != size:
            self._apart = Surface(self._kit.context, size)
        with self._apart.framebuffer.activate():
            clear(CLEAR)
            self._kit.see_through = True
            yield
        self._kit.see_through = False
        self._kit.queued = None
        coarse.stretch(self._kit, self._apart)

    def _add(self, lamps: Lamps, lamp: Any, edges: Floats, sinks: float) -> None:
        shaded = np.bincount(lamp, minlength=len(lamps.box)) > 0
        corners, sheets = _pack(lamps.box[:, 2:] - lamps.box[:, :2], shaded)
        shift = corners - lamps.box[:, :2]
        reach = np.abs(lamps.box - np.tile(lamps.source, 2)).max(axis=1, keepdims=True)
        tiles = np.hstack((lamps.source + shift, lamps.source_radius, reach, lamps.box + np.tile(shift, 2)))
        rows = np.column_stack((lamps.box, lamps.source, shift, *lamps[2:5], shaded, *lamps[5:8]))
        textured = int(lamps.region.any())
        pool = self._kit.program(
            "render/light/pool.vert.glsl", "render/light/pool.frag.glsl", TEXTURED=textured
        )
        set_uniforms(pool, {"map_size": self._map.size, "shadows": FIRST_FREE_UNIT})
        for first, stop in sheets:
            some = slice(*lamp.searchsorted((first, stop)))
            if some.start < some.stop:
                self._draw_shadows(np.hstack((edges[some], tiles[lamp[some]])), sinks)
            self._kit.atlas.texture.use(0)
            self._sheet.color_attachments[0].use(FIRST_FREE_UNIT)
            _write(self._lamps, rows[first:stop])
            self._pools.render(pool, vertices=6, instances=stop - first)

    def _draw_shadows(self, rows: Floats, sinks: float) -> None:
        program = self._kit.program("render/light/shadow.vert.glsl", "render/light/shadow.frag.glsl")
        set_uniforms(program, {"sheet_size": (SHEET, SHEET), "sinks": sinks})
        _write(self._edges, rows)
        with self._sheet.activate():
            self._sheet.scissor = 0, 0, *rows[:, -2:].max(axis=0).astype(int).tolist()
            clear(CLEAR)
            for plane in _CLIP_PLANES:
                raw.glEnable(plane)
            self._shadows.render(program, vertices=7, instances=len(rows))
            for plane in _CLIP_PLANES:
                raw.glDisable(plane)

    def _settle(self) -> None:
        program = self._kit.program("render/stretch.vert.glsl", "render/light/settle.frag.glsl")
        set_uniforms(program, {"area": (0, 0, 1, 1), "ambient": self._ambient[:3]})
        self._sums[0].color_attachments[0].use(0)
        with self._map.framebuffer.activate():
            self._kit.quad.render(program)
        self._kit.queued = None  # a change of target has flushed it


@contextlib.contextmanager
def _blending(*factors: int) -> Iterator[None]:
    raw.glBlendFuncSeparate(*factors)
    try:
        yield
    finally:
        raw.glBlendFunc(raw.GL_ONE, raw.GL_ONE_MINUS_SRC_ALPHA)


def _write(buffer: Any, rows: Any) -> None:
    buffer.orphan(4 * rows.size)
    buffer.write(rows.astype(np.float32).tobytes())


def _pack(sizes: Floats, wanted: Any) -> tuple[Floats, list[tuple[int, int]]]:
    """The corner of each tile that is `wanted`, on shelves, and the range of the tiles on each sheet."""
    corners, firsts = np.zeros_like(sizes), [0]
    x = y = top = 0
    for index in wanted.nonzero()[0].tolist():
        width, height = sizes[index].tolist()
        if x + width > SHEET:
            x, y = 0, top
        if y + height > SHEET:
            x = y = top = 0
            firsts.append(index)
        corners[index], x, top = (x, y), x + width, max(top, y + height)
    return corners, list(zip(firsts, [*firsts[1:], len(sizes)], strict=True))
