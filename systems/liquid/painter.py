"""Draws a `Liquid2D` as one body. Its particles are summed and smoothed in small textures, and then shaded."""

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
from tidewright.systems.liquid.solver.tank import SKY, Tank
from tidewright.systems.liquid.walls import Walls
from tidewright.systems.physics.body import G
from tidewright.systems.render.gl import coarse
from tidewright.systems.render.gl.frame import FIRST_FREE_UNIT, Frame, Toolkit
from tidewright.systems.render.gl.surface import clear
from tidewright.systems.render.gl.uniforms import set_uniforms
from tidewright.systems.render.protocols import Bounds, Painter, RenderRegistry

BLOCK, FAR, SPREAD = 4, 4.0, 7
"""The texels to a block's side, and within which a wall is noticed, and the blocks by which light spreads."""
TILE = 2 * BLOCK
MOST_TEXELS = 540
"""Across the screen, at full quality. A texel is half a cell, or as many doublings as keep within this."""
DEEPEST, DEEPEST_CELLS = 6.0, 64
"""Metres down to the deep colour. It is less in a low region, or in one of small cells."""
WALL_WIDTH = 0.5
PLANES_ACROSS = 256
_DEFINES = {"BLOCK": BLOCK, "FAR": FAR, "SPREAD": SPREAD}
_SAMPLERS = "planes", "walls", "sums", "dye_sums", "dyes", "body", "drops", "blocks", "soundings", "depths", "sheet"
_UNITS = {name: unit for unit, name in enumerate(_SAMPLERS, FIRST_FREE_UNIT)}
_NO_WALL = (raw.GLfloat * 4)(0, 0, FAR, 0)
_PANEL = "render/panel.vert.glsl"


class Window(NamedTuple):
    """The texels that a frame needs, in whole tiles from the node."""

    corner: Vector2
    size: tuple[int, int]
    texel: float  # m
    fine: int = 2  # the drops' texels along each


def _tank(liquid: Liquid2D) -> Tank:
    """Its last step may still be running."""
    assert liquid._tank is not None
    return liquid._tank


def _bounds(liquid: Liquid2D) -> Bounds:
    return 0.0, 0.0, liquid.size[0], liquid.size[1] * (SKY if "top" in liquid.open_edges else 1)


def _deepest(liquid: Liquid2D, cell: float) -> float:
    return min(DEEPEST, liquid.size[1] / 3, DEEPEST_CELLS * cell)


def _window(liquid: Liquid2D, frame: Frame, cell: float, wet: Bounds) -> Window | None:
    """It takes in what is round the view, since that colours what is in it."""
    finest = max(frame.size.x / MOST_TEXELS, 0.6) / coarse.resolution(frame.quality) / max(frame.pixels_per_unit, 1e-9)
    texel = cell / 2 * 2.0 ** max(math.ceil(math.log2(2 * finest / cell)), 0)
    seen, whole, tile = frame.seen(), _bounds(liquid), TILE * texel
    low = np.max([seen[:2], whole[:2], np.subtract(wet[:2], tile)], axis=0)
    high = np.min([seen[2:], whole[2:], np.add(wet[2:], tile)], axis=0)
    if (low >= high).any():
        return None
    aside = (SPREAD + 2) * BLOCK * texel
    low = np.maximum(low - (aside, tile), -tile)
    high = np.minimum(high + (aside, tile + _deepest(liquid, cell)), np.add(whole[2:], tile))
    high[1] = min(high[1], wet[3] + 2 * tile)
    first, last = np.floor(low / tile), np.ceil(high / tile)
    columns, rows = ((last - first) * TILE).astype(int).tolist()
    return Window(Vector2(*(first * TILE).tolist()), (columns, rows), texel, 4 if texel > 4 * finest else 2)


class _Targets:
    """What the passes draw into. A smaller window uses their lower left."""

    def __init__(self, context: Any, size: tuple[int, int], fine: int = 2) -> None:
        def target(scale: float = 1, count: int = 1, **more: Any) -> Any:
            sides, clamp = (int(size[0] * scale), int(size[1] * scale)), context.CLAMP_TO_EDGE
            manner = {"dtype": "f4", "wrap_x": clamp, "wrap_y": clamp, "filter": (gl.LINEAR, gl.LINEAR)}
            made = context.framebuffer(color_attachments=[context.texture(sides, **manner) for _ in range(count)], **more)
            made.clear(color=(0, 0, 0, 0))
            return made

        self.size, self.fine = size, fine
        self.nearest, self.walls = target(depth_attachment=context.depth_texture(size)), target()
        self.sums, self.across, self.smooth = target(count=2), target(), target()
        self.body, self.dyes, self.drops = self.across, target(1 / 2), target(fine)
        self.blocks, self.soundings, self.depths = (target(1 / BLOCK) for _ in range(3))


class LiquidPainter(Painter[Liquid2D]):
    def __init__(self, kit: Toolkit) -> None:
        self._kit, context = kit, kit.context
        self._points, self._walls = Points(context), Walls()
        self._targets = _Targets(context, (TILE, TILE))
        self._parts = context.buffer(reserve=24, usage="stream")
        layout = gl.BufferDescription(self._parts, "4f 2f", ["box", "span"], instanced=True)
        self._boxes = context.geometry([kit.corners, layout], mode=context.TRIANGLES)
        self._tiles = context.geometry(mode=context.TRIANGLES)
        self._planes = context.texture((PLANES_ACROSS, 1), dtype="f4")
        self._drawn_walls: object = None
        self._uniforms: dict[str, Any] = {}  # none, if there is no liquid in view
        self._dyed = False

    def coarse_bounds(self, liquid: Liquid2D) -> Bounds:
        left, bottom, right, top = _bounds(liquid)
        return left - WALL_WIDTH, bottom - WALL_WIDTH, right + WALL_WIDTH, top

    def paint_backdrop(self, liquid: Liquid2D, frame: Frame) -> None:
        """The sky, and opaque liquid to keep it from showing through the real one. Both need the maps."""
        tank, self._uniforms = _tank(liquid), {}
        if tank.count:
            wet, dyed = self._points.load(tank)
            if window := _window(liquid, frame, tank.cell, wet):
                self._make_maps(liquid, frame, window, dyed)
        if liquid.show_sky:
            frame.fill_sky()
            self._shade(frame, "backdrop")

    def paint(self, liquid: Liquid2D, frame: Frame) -> None:
        overlay = liquid.get_tree().world.resource(RenderRegistry).overlays.get(liquid)
        if sheet := self._uniforms and overlay and overlay(self._kit.context):
            texture, self._uniforms["sheet_area"] = sheet
            texture.use(_UNITS["sheet"])
        self._shade(frame, "body", DYED=int(self._dyed), OVERLAID=int(bool(sheet)))
        if liquid.show_walls:
            self._paint_walls(liquid, frame)

    def warm_up(self, liquid: Liquid2D, frame: Frame) -> None:
        self._points.load(_tank(liquid))
        for dyed in (False, True):
            self._make_maps(liquid, frame, Window(Vector2(), (TILE, TILE), _tank(liquid).cell / 2), dyed)
            self._shade(frame, "backdrop")
            self.paint(liquid, frame)

    def _shade(self, frame: Frame, shader: str, **defines: object) -> None:
        if not self._uniforms:
            return
        targets, tiles = self._targets, math.prod(self._uniforms["window"]) // BLOCK**2
        for name in ("walls", "body", "dyes", "drops", "blocks", "depths"):  # others have painted since
            _use(getattr(targets, name), name)
        uniforms = {**self._uniforms, **frame.uniforms()}
        uniforms["pixel"] = uniforms["PIXEL"] / uniforms["to_node"][0]
        for plain in (1, 0):
            program = self._program("liquid/body.vert.glsl", shader, PLAIN=plain, **defines)
            set_uniforms(program, uniforms)
            self._tiles.render(program, vertices=6 * tiles)

    def _paint_walls(self, liquid: Liquid2D, frame: Frame) -> None:
        (width, height), out = liquid.size, min(WALL_WIDTH, min(liquid.size) / 12)
        blocks = {
            "bottom": (0, -out, width, 0),
            "left": (-out, -out, 0, height),
            "right": (width, -out, width + out, height),
        }
        for edge, block in blocks.items():
            if edge not in liquid.open_edges:
                frame.fill(self._kit.program(_PANEL, "water/draw/wall.frag.glsl"), block, {})

    def _make_maps(self, liquid: Liquid2D, frame: Frame, window: Window, dyed: bool) -> None:
        had = self._targets.size if window.fine == self._targets.fine else (0, 0)
        if any(np.greater(window.size, had)):
            columns, rows = (-(-np.maximum(window.size, had) // 32) * 32).tolist()
            self._targets, self._drawn_walls = _Targets(self._kit.context, (columns, rows), window.fine), None
        targets, uniforms = self._targets, _uniforms(liquid, frame, window)
        uniforms["per_texel"] = 1 / targets.size[0], 1 / targets.size[1]
        self._uniforms, self._dyed = uniforms, dyed

        def fill(target: Any, shader: str, *names: str, scale: float = 1, **defines: object) -> None:
            """Later passes know its textures by these names."""
            with self._into(frame, target, window, scale):
                frame.fill_target(self._program(_PANEL, shader, **defines), uniforms)
            _use(target, *names)

        self._find_walls(liquid, frame, window, uniforms)
        _use(targets.walls, "walls")
        fill(targets.sums, "room", "sums", "dye_sums")
        with self._into(frame, targets.sums, window), self._adding():
            self._points.draw(self._program("liquid/splat.vert.glsl", "splat"), uniforms)
        if dyed:
            fill(targets.dyes, "dye", "dyes", scale=1 / 2)
        fill(targets.across, "blur", "sums", LAST=0)
        fill(targets.smooth, "blur", "sums", LAST=1)
        fill(targets.body, "level", "body")
        with self._into(frame, targets.body, window), self._adding(raw.GL_MAX):
            self._draw_boxes("shore", uniforms)
        with self._into(frame, targets.drops, window, window.fine), self._adding():
            clear(Color(0.0, 0.0, 0.0, 0.0))
            self._points.draw(self._program("liquid/drop.vert.glsl", "drop"), uniforms)
        _use(targets.drops, "drops")
        fill(targets.blocks, "block", "blocks", scale=1 / BLOCK)
        fill(targets.soundings, "sound", "soundings", scale=1 / BLOCK)
        fill(targets.depths, "depth", "depths", scale=1 / BLOCK)

    def _find_walls(self, liquid: Liquid2D, frame: Frame, window: Window, uniforms: Mapping[str, Any]) -> None:
        origin = frame.pose.position + window.corner * window.texel
        planes, parts = self._walls.place(liquid, frame.placed, origin, window.texel)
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
        self._planes.use(_UNITS["planes"])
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


def _uniforms(liquid: Liquid2D, frame: Frame, window: Window) -> dict[str, Any]:
    tank, (corner, size, texel, fine) = _tank(liquid), window
    scale, deepest = tank.cell / texel, _deepest(liquid, tank.cell)
    art = texel * DEEPEST / deepest
    moving = liquid.can_process() and liquid.get_tree().time_scale > 0
    up = Vector2(*frame.to_clip(frame.pose)[3:5]) * frame.size
    return _UNITS | {
        "window": size,
        "region": (*-corner, *(Vector2(*_bounds(liquid)[2:]) / texel - corner)),
        "to_window": (scale, *(-corner - (scale, scale))),
        "to_node": (texel, *(corner * texel)),
        "to_art": (art, *(corner * art)),
        "blend": frame.blend if moving else 1.0,
        "share": scale * scale / 4,
        "speed_unit": tank.speed_unit,
        "fine": fine,
        "rush": 1.4 * math.sqrt(G * deepest) / tank.speed_unit,
        "reach": math.ceil(deepest / (BLOCK * texel)),
        "longest_run": 1 if frame.layer_to_pixels.rotation else 64,  # aslant, long ones would leave cracks
        "upwards": up.normalized(),
        "shallow_color": Color.of(liquid.shallow_color)[:3],
        "deep_color": Color.of(liquid.deep_color)[:3],
    }
