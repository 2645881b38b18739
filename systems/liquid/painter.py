"""Draws a `Liquid2D` as one smooth body, from `Maps` of the part that is in view."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from tidewright.ecs.world.color import Color
from tidewright.ecs.world.vector import Vector2
from tidewright.systems.liquid.maps import BLOCK, PANEL, SPREAD, TILE, Maps, Window
from tidewright.systems.liquid.node import Liquid2D
from tidewright.systems.liquid.solver.tank import SKY, Tank
from tidewright.systems.physics.body import G
from tidewright.systems.render.gl import coarse
from tidewright.systems.render.gl.frame import Frame, Toolkit
from tidewright.systems.render.protocols import Bounds, Painter, RenderRegistry

MOST_TEXELS = 500
"""Across the screen, at full quality. A texel is half a cell, or as many doublings as keep within this."""
DEEPEST, DEEPEST_CELLS = 6.0, 64
"""Metres down to the deep colour. It is less in a low region, or in one of small cells."""
WALL_WIDTH = 0.5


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
    pixels = max(frame.size.x / MOST_TEXELS, 0.6) / coarse.resolution(frame.quality)
    finest = pixels / max(frame.pixels_per_unit, 1e-9)
    texel = cell / 2 * 2.0 ** max(math.ceil(math.log2(2 * finest / cell)), 0)
    seen, whole, tile = frame.seen(), _bounds(liquid), TILE * texel
    low = np.maximum(np.maximum(seen[:2], whole[:2]), np.subtract(wet[:2], tile))
    high = np.minimum(np.minimum(seen[2:], whole[2:]), np.add(wet[2:], tile))
    if (low >= high).any():
        return None
    aside = (SPREAD + 2) * BLOCK * texel
    low = np.maximum(low - (aside, tile), -tile)
    high = np.minimum(high + (aside, tile + _deepest(liquid, cell)), np.add(whole[2:], tile))
    high[1] = min(high[1], wet[3] + 2 * tile)
    first, last = np.floor(low / tile), np.ceil(high / tile)
    columns, rows = ((last - first) * TILE).astype(int).tolist()
    return Window(Vector2(*(first * TILE).tolist()), (columns, rows), texel, 4 if texel > 4 * finest else 2)


class LiquidPainter(Painter[Liquid2D]):
    glints = True

    def __init__(self, kit: Toolkit) -> None:
        self._maps, self._in_view, self._dyed = Maps(kit), False, False

    def coarse_bounds(self, liquid: Liquid2D) -> Bounds:
        left, bottom, right, top = _bounds(liquid)
        return left - WALL_WIDTH, bottom - WALL_WIDTH, right + WALL_WIDTH, top

    def paint_backdrop(self, liquid: Liquid2D, frame: Frame) -> None:
        """The sky, and opaque liquid to keep it from showing through the real one. Both need the maps."""
        tank, self._in_view = _tank(liquid), False
        if tank.count:
            wet, dyed = self._maps.points.load(tank)
            if window := _window(liquid, frame, tank.cell, wet):
                self._prepare(liquid, frame, window, dyed)
        if liquid.show_sky:
            frame.fill_sky()
            if self._in_view:
                self._maps.shade(frame, "backdrop")

    def paint(self, liquid: Liquid2D, frame: Frame) -> None:
        if self._in_view:
            overlay = liquid.get_tree().world.resource(RenderRegistry).overlays.get(liquid)
            self._maps.shade(
                frame, "body", overlay(frame.kit.context) if overlay else None, DYED=int(self._dyed)
            )
        if liquid.show_walls:
            self._paint_walls(liquid, frame)

    def warm_up(self, liquid: Liquid2D, frame: Frame) -> None:
        self._maps.points.load(_tank(liquid))
        for dyed in (False, True):
            self._prepare(liquid, frame, Window(Vector2(), (TILE, TILE), _tank(liquid).cell / 2), dyed)
            self._maps.shade(frame, "backdrop")
            self.paint(liquid, frame)

    def _prepare(self, liquid: Liquid2D, frame: Frame, window: Window, dyed: bool) -> None:
        self._maps.make(liquid, frame, window, _uniforms(liquid, frame, window), dyed)
        self._in_view, self._dyed = True, dyed

    def _paint_walls(self, liquid: Liquid2D, frame: Frame) -> None:
        scale = min(min(liquid.size) / (12 * WALL_WIDTH), 1.0)  # a small region has small stones
        (width, height), out = Vector2(*liquid.size) / scale, WALL_WIDTH
        frame = frame._replace(pose=frame.pose._replace(scale=frame.pose.scale * scale))
        blocks = {
            "bottom": (0, -out, width, 0),
            "left": (-out, -out, 0, height),
            "right": (width, -out, width + out, height),
        }
        for edge, block in blocks.items():
            if edge not in liquid.open_edges:
                frame.fill(frame.kit.program(PANEL, "water/draw/wall.frag.glsl"), block, {})


def _uniforms(liquid: Liquid2D, frame: Frame, window: Window) -> dict[str, Any]:
    tank, (corner, size, texel, fine) = _tank(liquid), window
    scale, deepest = tank.cell / texel, _deepest(liquid, tank.cell)
    art = texel * DEEPEST / deepest
    moving = liquid.can_process() and not liquid.sleeping and liquid.get_tree().time_scale > 0
    up = Vector2(*frame.to_clip(frame.pose)[3:5]) * frame.size
    # Aslant, long runs of blocks would leave cracks.
    longest_run = 1 if frame.layer_to_pixels.rotation else 64
    return {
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
        "longest_run": longest_run,
        "upwards": up.normalized(),
        "shallow_color": Color.of(liquid.shallow_color)[:3],
        "deep_color": Color.of(liquid.deep_color)[:3],
    }
