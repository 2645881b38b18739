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
from tidewright.ecs.world.transform import IDENTITY, Pose
from tidewright.ecs.world.vector import Vector2
from tidewright.systems.liquid.node import Liquid2D
from tidewright.systems.liquid.points import Points
from tidewright.systems.liquid.solver.tank import SKY
from tidewright.systems.liquid.walls import Walls
from tidewright.systems.render.gl.frame import FIRST_FREE_UNIT, Frame, Toolkit
from tidewright.systems.render.gl.uniforms import set_uniforms
from tidewright.systems.render.protocols import Bounds, Painter

BLOCK, FINE, FAR, SPREAD = 4, 2, 4.0, 7
"""Texels to a block's side; the drops' texels to each; how far a wall is noticed; blocks that light spreads."""
TILE = 2 * BLOCK
MOST_TEXELS = 540
"""Across the screen, at full quality. A texel is half a cell, or as many doublings as keep within this."""
DEEPEST, DEEPEST_CELLS = 6.0, 64
"""Metres down to the deep colour. It is less in a low region, or in one of small cells."""
WALL_WIDTH = 0.5
PLANES_ACROSS = 256
_DEFINES = {"BLOCK": BLOCK, "FINE": float(FINE), "FAR": FAR, "SPREAD": SPREAD}
_SAMPLERS = "planes", "walls", "sums", "dyes", "body", "drops", "blocks", "soundings", "depths"
_UNITS = {name: unit for unit, name in enumerate(_SAMPLERS, FIRST_FREE_UNIT)}
_PANEL = "render/panel.vert.glsl"


class Window(NamedTuple):
    """The texels that a frame needs, in whole tiles from the node."""

    corner: Vector2
    size: tuple[int, int]
    texel: float  # m


def _bounds(liquid: Liquid2D) -> Bounds:
    return 0.0, 0.0, liquid.size[0], liquid.size[1] * (SKY if "top" in liquid.open_edges else 1)


def _deepest(liquid: Liquid2D, cell: float) -> float:
    return min(DEEPEST, liquid.size[1] / 3, DEEPEST_CELLS * cell)


def _window(liquid: Liquid2D, frame: Frame, cell: float, wet: Bounds) -> Window | None:
    """It takes in what is round the view, since that colours what is in it."""
    finest = max(frame.size.x / MOST_TEXELS, 0.6) / frame.resolution / max(frame.pixels_per_unit, 1e-9)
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
    return Window(Vector2(*(first * TILE).tolist()), (columns, rows), texel)


class _Targets:
    """What the passes draw into. A smaller window uses their lower left."""

    def __init__(self, context: Any, size: tuple[int, int]) -> None:
        def texture(scale: float = 1, channels: int = 4) -> Any:
            sides, clamp = (int(size[0] * scale), int(size[1] * scale)), context.CLAMP_TO_EDGE
            made = context.texture(sides, components=channels, dtype="f4", wrap_x=clamp, wrap_y=clamp)
            made.filter = gl.LINEAR, gl.LINEAR
            return made

        def target(*textures: Any, **more: Any) -> Any:
            made = context.framebuffer(color_attachments=list(textures), **more)
            made.clear(color=(0, 0, 0, 0))
            return made

        self.size = size
        self.walls = target(texture(), depth_attachment=context.depth_texture(size))
        self.body, self.across = (target(texture(), texture()) for _ in range(2))
        self.drops = target(texture(FINE, 2))
        self.blocks, self.soundings, self.depths = (target(texture(1 / BLOCK, n)) for n in (4, 4, 1))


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

    def coarse_bounds(self, liquid: Liquid2D) -> Bounds:
        left, bottom, right, top = _bounds(liquid)
        return left - WALL_WIDTH, bottom - WALL_WIDTH, right + WALL_WIDTH, top

    def paint_backdrop(self, liquid: Liquid2D, frame: Frame) -> None:
        if liquid.show_sky:
            frame.fill_target(self._kit.program(_PANEL, "water/draw/sky.frag.glsl"), {})

    def warm_up(self, liquid: Liquid2D, frame: Frame) -> None:
        assert liquid._tank is not None
        upright = Pose(scale=frame.layer_to_pixels.scale)  # its corner is in view, wherever the camera is
        in_view = frame._replace(layer_to_pixels=upright, pose=IDENTITY)
        self._points.load(liquid._tank)
        for dyed in (False, True):
            window = Window(Vector2(), (TILE, TILE), liquid._tank.cell / 2)
            self._paint_liquid(liquid, in_view, window, dyed)

    def paint(self, liquid: Liquid2D, frame: Frame) -> None:
        tank = liquid._tank
        assert tank is not None
        if tank.count:
            wet, dyed = self._points.load(tank)
            if window := _window(liquid, frame, tank.cell, wet):
                self._paint_liquid(liquid, frame, window, dyed)
        if liquid.show_walls:
            self._paint_walls(liquid, frame)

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

    def _paint_liquid(self, liquid: Liquid2D, frame: Frame, window: Window, dyed: bool) -> None:
        if any(np.greater(window.size, self._targets.size)):
            columns, rows = (-(-np.maximum(window.size, self._targets.size) // 32) * 32).tolist()
            self._targets, self._drawn_walls = _Targets(self._kit.context, (columns, rows)), None
        targets, uniforms = self._targets, {**frame.uniforms(), **_uniforms(liquid, frame, window)}

        def fill(target: Any, shader: str, scale: float = 1, **defines: object) -> None:
            with self._into(frame, target, window, scale):
                frame.fill_target(self._program(_PANEL, shader, **defines), own)

        own = {name: value for name, value in uniforms.items() if name != "to_clip"}
        self._find_walls(liquid, frame, window, own)
        _use(targets.walls, "walls")
        fill(targets.body, "room")
        with self._into(frame, targets.body, window), self._adding():
            self._points.draw(self._program("liquid/splat.vert.glsl", "splat"), own)
        _use(targets.body, "sums", "dyes")
        fill(targets.across, "blur", LAST=0, DYED=int(dyed))
        _use(targets.across, "sums", "dyes")
        fill(targets.body, "blur", LAST=1, DYED=int(dyed))
        _use(targets.body, "body", "dyes")
        with self._into(frame, targets.drops, window, FINE), self._adding():
            raw.glClearColor(0, 0, 0, 0)
            raw.glClear(raw.GL_COLOR_BUFFER_BIT)
            self._points.draw(self._program("liquid/drop.vert.glsl", "drop"), own)
        _use(targets.drops, "drops")
        fill(targets.blocks, "block", 1 / BLOCK)
        _use(targets.blocks, "blocks")
        fill(targets.soundings, "sound", 1 / BLOCK)
        _use(targets.soundings, "soundings")
        fill(targets.depths, "depth", 1 / BLOCK)
        _use(targets.depths, "depths")
        for plain in (1, 0):
            program = self._program("liquid/body.vert.glsl", "body", PLAIN=plain, DYED=int(dyed))
            set_uniforms(program, uniforms)
            self._tiles.render(program, vertices=6 * math.prod(window.size) // TILE**2)

    def _find_walls(self, liquid: Liquid2D, frame: Frame, window: Window, uniforms: Mapping[str, Any]) -> None:
        origin = frame.pose.position + window.corner * window.texel
        planes, parts = self._walls.place(liquid, frame.placed, origin, window.texel)
        parts[:, :4] += (-FAR, -FAR, FAR, FAR)
        parts = parts[(parts[:, :2] < window.size).all(axis=1) & (parts[:, 2:4] > 0).all(axis=1)]
        if self._drawn_walls == (key := (window, planes.tobytes())):
            return
        self._drawn_walls, context = key, self._kit.context
        rows = len(planes) // PLANES_ACROSS + 1
        if rows > self._planes.height:
            self._planes = context.texture((PLANES_ACROSS, 2 * rows), dtype="f4")
        texels = np.zeros((rows * PLANES_ACROSS, 4), np.float32)
        texels[: len(planes)] = planes
        self._planes.write(texels.tobytes(), viewport=(0, 0, PLANES_ACROSS, rows))
        self._planes.use(_UNITS["planes"])
        with self._into(frame, self._targets.walls, window):
            raw.glClearBufferfv(raw.GL_COLOR, 0, (raw.GLfloat * 4)(0, 0, FAR, 0))
            raw.glClearBufferfv(raw.GL_DEPTH, 0, raw.GLfloat(1))
            if len(parts):
                self._parts.orphan(4 * parts.size)
                self._parts.write(parts.astype(np.float32).tobytes())
                set_uniforms(program := self._program("liquid/wall.vert.glsl", "wall"), uniforms)
                raw.glEnable(raw.GL_DEPTH_TEST)
                self._boxes.render(program, vertices=6, instances=len(parts))
                raw.glDisable(raw.GL_DEPTH_TEST)

    def _program(self, vertex: str, fragment: str, **defines: object) -> gl.Program:
        return self._kit.program(vertex, f"liquid/{fragment}.frag.glsl", **_DEFINES, **defines)

    @contextlib.contextmanager
    def _into(self, frame: Frame, target: Any, window: Window, scale: float = 1) -> Iterator[None]:
        target.viewport = 0, 0, int(window.size[0] * scale), int(window.size[1] * scale)
        with frame.offscreen(target):
            yield

    @contextlib.contextmanager
    def _adding(self) -> Iterator[None]:
        raw.glEnable(raw.GL_BLEND)
        raw.glBlendFunc(raw.GL_ONE, raw.GL_ONE)
        try:
            yield
        finally:
            raw.glBlendFunc(raw.GL_ONE, raw.GL_ONE_MINUS_SRC_ALPHA)


def _use(target: Any, *names: str) -> None:
    for texture, name in zip(target.color_attachments, names, strict=True):
        texture.use(_UNITS[name])


def _uniforms(liquid: Liquid2D, frame: Frame, window: Window) -> dict[str, Any]:
    tank, (corner, size, texel) = liquid._tank, window
    assert tank is not None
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
        "reach": math.ceil(deepest / (BLOCK * texel)),
        "block_size": BLOCK * art,
        "pixel": 1 / max(texel * frame.pixels_per_unit * frame.resolution, 1e-9),
        "upwards": up.normalized(),
        "shallow_color": Color.of(liquid.shallow_color)[:3],
        "deep_color": Color.of(liquid.deep_color)[:3],
    }
