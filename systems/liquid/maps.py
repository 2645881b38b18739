"""The small textures from which a liquid is shaded. Each of these passes is in shaders/liquid.

wall, seam               the nearest side of a solid
room, splat, dye, blur   the particles' density, foam and dye
level, shore, drop       a calm surface; films and bodies; spray and bubbles
clearing                 where it is clearer, so that a swimmer shows
block, sound, depth      how deep each block lies, and which need shading
"""

from __future__ import annotations

import contextlib
import math
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
from arcade import gl
from pyglet import gl as raw

from tidewright.ecs.world.color import Color
from tidewright.ecs.world.vector import Vector2
from tidewright.systems.liquid.node import Liquid2D
from tidewright.systems.liquid.points import Points
from tidewright.systems.liquid.swimmers import swimmers
from tidewright.systems.liquid.walls import Walls
from tidewright.systems.render.gl.frame import FIRST_FREE_UNIT, Frame, Toolkit
from tidewright.systems.render.gl.surface import clear
from tidewright.systems.render.gl.uniforms import set_uniforms
from tidewright.systems.render.protocols import Bounds

BLOCK, FAR, SPREAD = 4, 4.0, 7
"""The texels to a block's side, and within which a wall is noticed, and the blocks by which light spreads."""
TILE = 2 * BLOCK
PLANES_ACROSS = 256
_DEFINES = {"BLOCK": BLOCK, "FAR": FAR, "SPREAD": SPREAD}
_SAMPLERS = "walls", "sums", "dye_sums", "dyes", "body", "drops", "blocks", "soundings", "depths"
_UNITS = {name: unit for unit, name in enumerate(_SAMPLERS, FIRST_FREE_UNIT)}
_NO_WALL = (raw.GLfloat * 4)(0, 0, FAR, 0)
PANEL = "render/panel.vert.glsl"


class Window(NamedTuple):
    """The texels that a frame needs, in whole tiles from the node."""

    corner: Vector2
    size: tuple[int, int]
    texel: float  # m
    fine: int = 2  # the drops' texels along each


class _Targets:
    """What the passes draw into. A smaller window uses their lower left."""

    def __init__(self, context: Any, size: tuple[int, int], fine: int = 2) -> None:
        def target(scale: float = 1, count: int = 1, **more: Any) -> Any:
            sides, clamp = (int(size[0] * scale), int(size[1] * scale)), context.CLAMP_TO_EDGE
            manner = {"dtype": "f4", "wrap_x": clamp, "wrap_y": clamp, "filter": (gl.LINEAR, gl.LINEAR)}
            made = context.framebuffer(
                color_attachments=[context.texture(sides, **manner) for _ in range(count)], **more
            )
            made.clear(color=(0, 0, 0, 0))
            return made

        self.size, self.fine = size, fine
        self.nearest, self.walls = target(depth_attachment=context.depth_texture(size)), target()
        self.sums, self.across, self.smooth = target(count=2), target(), target()
        self.body, self.dyes, self.drops = target(), target(1 / 2), target(fine)
        self.blocks, self.soundings, self.depths = (target(1 / BLOCK) for _ in range(3))


class Maps:
    def __init__(self, kit: Toolkit) -> None:
        self._kit, context = kit, kit.context
        self.points, self._walls = Points(context), Walls()
        self._targets = _Targets(context, (TILE, TILE))
        self._parts = context.buffer(reserve=24, usage="stream")
        layout = gl.BufferDescription(self._parts, "4f 2f", ["box", "span"], instanced=True)
        self._boxes = context.geometry([kit.corners, layout], mode=context.TRIANGLES)
        self._discs = context.buffer(reserve=12, usage="stream")
        layout = gl.BufferDescription(self._discs, "3f", ["disc"], instanced=True)
        self._clearings = context.geometry([kit.corners, layout], mode=context.TRIANGLES)
        self._tiles = context.geometry(mode=context.TRIANGLES)
        self._planes = context.texture((PLANES_ACROSS, 1), dtype="f4")
        self._drawn_walls: object = None
        self._part_count = 0
        self._uniforms: dict[str, Any] = {}

    def make(
        self, liquid: Liquid2D, frame: Frame, window: Window, look: Mapping[str, Any], dyed: bool
    ) -> None:
        """From the `points` that have been loaded."""
        had = self._targets.size if window.fine == self._targets.fine else (0, 0)
        if any(np.greater(window.size, had)):
            columns, rows = (-(-np.maximum(window.size, had) // 32) * 32).tolist()
            self._targets, self._drawn_walls = _Targets(self._kit.context, (columns, rows), window.fine), None
        targets, (columns, rows) = self._targets, self._targets.size
        uniforms = self._uniforms = {**look, **_UNITS, "per_texel": (1 / columns, 1 / rows)}

        def fill(target: Any, shader: str, *names: str, scale: float = 1, **defines: object) -> None:
            """Later passes know its textures by these names."""
            with self._into(frame, target, window, scale):
                frame.fill_target(self._program(PANEL, shader, **defines), uniforms)
            _use(target, *names)

        self._find_walls(liquid, frame, window, uniforms)
        _use(targets.walls, "walls")
        fill(targets.sums, "room", "sums", "dye_sums")
        with self._into(frame, targets.sums, window), self._adding():
            self.points.draw(self._program("liquid/splat.vert.glsl", "splat"), uniforms)
        if dyed:
            fill(targets.dyes, "dye", "dyes", scale=1 / 2)
        fill(targets.across, "blur", "sums", LAST=0)
        fill(targets.smooth, "blur", "sums", LAST=1)
        fill(targets.body, "level", "body")
        with self._into(frame, targets.body, window), self._adding(raw.GL_MAX):
            self._draw_boxes("shore", uniforms)
        with self._into(frame, targets.drops, window, window.fine), self._adding():
            clear(Color(0.0, 0.0, 0.0, 0.0))
            self.points.draw(self._program("liquid/drop.vert.glsl", "drop"), uniforms)
            self._draw_clearings(liquid, frame, window)
        _use(targets.drops, "drops")
        fill(targets.blocks, "block", "blocks", scale=1 / BLOCK)
        fill(targets.soundings, "sound", "soundings", scale=1 / BLOCK)
        fill(targets.depths, "depth", "depths", scale=1 / BLOCK)

    def shade(
        self, frame: Frame, shader: str, sheet: tuple[Any, Bounds] | None = None, **defines: object
    ) -> None:
        """Draws the picture. `sheet` is an overlay's colours, and where they lie."""
        targets, tiles = self._targets, math.prod(self._uniforms["window"]) // BLOCK**2
        for name in ("walls", "body", "dyes", "drops", "blocks", "depths"):  # others have painted since
            _use(getattr(targets, name), name)
        uniforms = {**self._uniforms, **frame.uniforms(), **(glints := frame.glints())}
        defines["GLINTS"] = int(bool(glints))
        uniforms["pixel"] = uniforms["PIXEL"] / uniforms["to_node"][0]
        if sheet:
            sheet[0].use(0)
            uniforms["sheet_area"] = sheet[1]
        for plain in (1, 0):
            program = self._program(
                "liquid/body.vert.glsl", shader, PLAIN=plain, OVERLAID=int(bool(sheet)), **defines
            )
            set_uniforms(program, uniforms)
            self._tiles.render(program, vertices=6 * tiles)

    def _find_walls(
        self, liquid: Liquid2D, frame: Frame, window: Window, uniforms: Mapping[str, Any]
    ) -> None:
        origin = frame.pose.position + window.corner * window.texel
        planes, parts = self._walls.place(liquid, frame.placed, origin, window.size, window.texel)
        parts[:, :4] += (-FAR, -FAR, FAR, FAR)
        parts = parts[(parts[:, :2] < window.size).all(axis=1) & (parts[:, 2:4] > 0).all(axis=1)]
        if self._drawn_walls == (key := (window, uniforms["region"], planes.tobytes())):
            return
        self._drawn_walls, context = key, self._kit.context
        parts = parts if len(parts) else np.zeros((1, 6))  # so that warming up uses their shaders
        self._part_count = len(parts)
        self._parts.orphan(4 * parts.size)
        self._parts.write(parts.astype(np.float32).tobytes())
        rows = len(planes) // PLANES_ACROSS + 1
        if rows > self._planes.height:
            self._planes = context.texture((PLANES_ACROSS, 2 * rows), dtype="f4")
        texels = np.zeros((rows * PLANES_ACROSS, 4), np.float32)
        texels[: len(planes)] = planes
        self._planes.write(texels.tobytes(), viewport=(0, 0, PLANES_ACROSS, rows))
        self._planes.use(0)
        with self._into(frame, self._targets.nearest, window):
            raw.glClearBufferfv(raw.GL_COLOR, 0, _NO_WALL)
            raw.glClearBufferfv(raw.GL_DEPTH, 0, raw.GLfloat(1))
            raw.glEnable(raw.GL_DEPTH_TEST)
            self._draw_boxes("wall", uniforms)
            raw.glDisable(raw.GL_DEPTH_TEST)
        _use(self._targets.nearest, "walls")
        with self._into(frame, self._targets.walls, window):
            raw.glClearBufferfv(raw.GL_COLOR, 0, _NO_WALL)
            self._draw_boxes("seam", uniforms)

    def _draw_clearings(self, liquid: Liquid2D, frame: Frame, window: Window) -> None:
        origin = frame.pose.position + window.corner * window.texel
        discs = (swimmers(liquid.get_tree().world, frame.placed) - (*origin, 0)) / window.texel
        discs = discs if len(discs) else np.zeros((1, 3))  # so that warming up uses their shader
        self._discs.orphan(4 * discs.size)
        self._discs.write(discs.astype(np.float32).tobytes())
        program = self._program("liquid/clearing.vert.glsl", "clearing")
        set_uniforms(program, {"window": window.size})
        self._clearings.render(program, vertices=6, instances=len(discs))

    def _draw_boxes(self, shader: str, uniforms: Mapping[str, Any]) -> None:
        set_uniforms(program := self._program("liquid/wall.vert.glsl", shader), uniforms)
        self._boxes.render(program, vertices=6, instances=self._part_count)

    def _program(self, vertex: str, fragment: str, **defines: object) -> gl.Program:
        return self._kit.program(vertex, f"liquid/{fragment}.frag.glsl", **_DEFINES, **defines)

    @contextlib.contextmanager
    def _into(self, frame: Frame, target: Any, window: Window, scale: float = 1) -> Iterator[None]:
        target.viewport = 0, 0, int(window.size[0] * scale), int(window.size[1] * scale)
        with frame.offscreen(target):
            yield

    @contextlib.contextmanager
    def _adding(self, equation: int = raw.GL_FUNC_ADD) -> Iterator[None]:
        raw.glEnable(raw.GL_BLEND)
        raw.glBlendFunc(raw.GL_ONE, raw.GL_ONE)
        raw.glBlendEquation(equation)
        try:
            yield
        finally:
            raw.glBlendEquation(raw.GL_FUNC_ADD)
            raw.glBlendFunc(raw.GL_ONE, raw.GL_ONE_MINUS_SRC_ALPHA)


def _use(target: Any, *names: str) -> None:
    for texture, name in zip(target.color_attachments, names, strict=True):
        texture.use(_UNITS[name])
