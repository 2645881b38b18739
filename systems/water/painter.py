"""Draws a `Water2D` from the solver's own textures."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Mapping
from typing import Any

import numpy as np
from arcade import gl
from numpy.typing import NDArray

from tidewright.ecs.world.arrays import some
from tidewright.ecs.world.color import Color
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.transform import IDENTITY, Pose
from tidewright.ecs.world.vector import Vector2
from tidewright.systems.render.gl.frame import FIRST_FREE_UNIT, Frame, Toolkit
from tidewright.systems.render.gl.uniforms import set_uniforms
from tidewright.systems.render.protocols import ANYWHERE, Bounds, Painter, RenderRegistry
from tidewright.systems.water.node import RIM_WIDTH, Water2D
from tidewright.systems.water.ribbons import ribbons
from tidewright.systems.water.solver import Source, Water
from tidewright.systems.water.solver.edges import Absorbing, Inflow
from tidewright.systems.water.solver.grid import BED, DEPTH, GHOSTS, Mask, Rectangle
from tidewright.systems.water.solver.rehearsal import rehearse_disturbances, rehearse_hulls
from tidewright.systems.water.solver.sampling import WET
from tidewright.systems.water.solver.tiles import LEAST_CELLS
from tidewright.systems.water.solver.uniforms import sponge_widths
from tidewright.systems.water.window import CellWindow, cells_in_view

DETAIL_SIZE = 256
DETAIL_PERIOD = 100.0  # m: where top.frag.glsl's two copies of the detail both repeat
MOST_STOPS = 8
_MAPS = "ground_map", "shape_map", "cover_map", "detail_map"
FILM = 0.02  # m: less water on top of a body is not drawn


def _bind(water: Water2D, frame: Frame) -> Mapping[str, Any]:
    return frame.fluids.bind(frame.fluids.of(water))


def _bind_window(water: Water2D, frame: Frame, window: CellWindow) -> Mapping[str, Any]:
    """Of a large water, only what is in view need be in textures."""
    basin = water.solver._basin
    if not basin.tiles.enabled:
        return _bind(water, frame)
    (columns, rows, _), grid = window, basin.grid
    left, bottom = max(columns.start - GHOSTS, 0), max(rows.start - GHOSTS, 0)  # the prepass reads beyond it
    right, top = min(columns.stop + 3 * GHOSTS, grid.width), min(rows.stop + 3 * GHOSTS, grid.height)
    return water.solver._bind(FIRST_FREE_UNIT, Rectangle(left, bottom, right - left, top - bottom))


def _window(water: Water2D, frame: Frame) -> CellWindow | None:
    return cells_in_view(water.solver, frame.seen(), frame.pixels_per_unit)


def _has(water: Water, window: CellWindow, *masks: Mask) -> bool:
    """Whether there is ice, or an obstacle, in view."""
    basin = water._basin
    return basin.backend.has("cover") and any(some(basin.grid.inner(mask)[window.slices]) for mask in masks)


def _look(water: Water2D) -> dict[str, object]:
    return {
        "shallow_color": Color.of(water.shallow_color)[:3],
        "deep_color": Color.of(water.deep_color)[:3],
        "rest_level": water.level or 0.0,
    }


def _outflows(water: Water) -> tuple[int, ...]:
    """For each side, the cells of the sponge into which a river runs, or 0."""
    basin, edges = water._basin, water.edges.values()
    fed = any(isinstance(edge, Inflow) for edge in edges) or any(one.rate > 0 for one in water.sources)
    if not (fed and water.dispersive):
        return 0, 0, 0, 0
    widths = sponge_widths(basin.grid, basin.cpu.boundaries)
    return tuple(widths[side // 2] * isinstance(edge, Absorbing) for side, edge in enumerate(edges))


def _stops(water: Water2D) -> dict[str, object]:
    stops = list(water.color_stops) or [(0.0, water.shallow_color, water.deep_color)]
    places = [x - water.global_position.x for x, _, _ in stops]
    if len(stops) > MOST_STOPS or places != sorted(places):
        raise InvalidValueError(
            f"color_stops of {water!r} takes up to {MOST_STOPS} stops, from left to right."
        )
    rows = [
        (*Color.of(shallow)[:3], x, *Color.of(deep))
        for x, (_, shallow, deep) in zip(places, stops, strict=True)
    ]
    rows += rows[-1:] * (MOST_STOPS - len(rows))
    return {"stops": [number for row in rows for number in row]}


def compile_ahead(water: Water) -> None:
    """Step a copy with foam, dye, ice and wind, whose shaders would otherwise stall a frame on first use."""
    # A large grid takes too long to copy.
    if water.backend == "numpy" or water.shape[0] * water.shape[1] >= LEAST_CELLS:
        return
    copy = Water.from_state(water.get_state(), water.backend)
    try:
        copy.foaming = True
        copy.pour_dye((0, 0), copy.cell_size, (0, 0, 0))
        # A source brings in the same shaders as ice and obstacles do.
        for copy.sources, copy.wind in itertools.product(((), (Source((0, 0), 0.0),)), ((0, 0), (1, 0))):
            copy.advance(1e-3)
        rehearse_hulls(copy._basin.grid, copy._basin.backend)
        rehearse_disturbances(copy._basin.grid, copy._basin.backend)
    finally:
        copy.release()


class _WaterPainter(Painter[Water2D]):
    glints = True

    def paint(self, water: Water2D, frame: Frame, *, icy: bool = False) -> None:
        """`icy` uses the shader for ice, even if there is none."""

    def warm_up(self, water: Water2D, frame: Frame) -> None:
        compile_ahead(water.solver)
        if water.visible:
            upright = Pose(scale=frame.layer_to_pixels.scale)  # its corner is in view, wherever the camera is
            in_view = frame._replace(layer_to_pixels=upright, pose=IDENTITY)
            for icy in (False, True):
                self.paint(water, in_view, icy=icy)


def _flow_behind_bodies(water: Water) -> NDArray[np.float32]:
    """A side view's flow over its own bed. Where a body leaves it dry, the nearest water goes on behind."""
    basin, walled = water._basin, water._walled(FILM)
    flow, ground = basin.backend.read("flow").copy(), basin.ground()
    surface = flow[DEPTH] + flow[BED]
    inner, outer = np.flatnonzero(walled), np.flatnonzero(~walled & basin.clear)
    if outer.size:
        nearest = outer[np.searchsorted((outer[1:] + outer[:-1]) / 2, inner)]
        level = np.minimum(surface[nearest], flow[BED, inner] + FILM)
        surface[inner] = np.where(flow[DEPTH, nearest] > WET, level, ground[inner])
    else:
        surface[inner] = ground[inner]
    flow[DEPTH], flow[BED] = np.maximum(surface - ground, 0), ground
    return np.ascontiguousarray(flow.T)


class SidePainter(_WaterPainter):
    _flow: gl.Texture2D | None = None

    def __init__(self, kit: Toolkit) -> None:
        self._strip = kit.context.geometry(mode=kit.context.TRIANGLE_STRIP)
        self._vertices = kit.context.buffer(reserve=20, usage="stream")
        layout = gl.BufferDescription(self._vertices, "2f 3f", ["place", "parcel"])
        self._ribbons = kit.context.geometry([layout], mode=kit.context.TRIANGLE_STRIP)

    def warm_up(self, water: Water2D, frame: Frame) -> None:
        super().warm_up(water, frame)
        if water.visible and (water.rim is not None or water.sources):
            self._paint_fall(water, frame, np.eye(3, 5, dtype=np.float32))

    def paint_backdrop(self, water: Water2D, frame: Frame) -> None:
        """The sky, and opaque water to keep it from showing through the real one."""
        if water.show_sky:
            frame.fill_sky()
            self._paint_pool(water, frame, least_opacity=1.0)

    def coarse_bounds(self, water: Water2D) -> Bounds:
        """Foam stands a little above the waves."""
        if water._falling is not None:
            return ANYWHERE
        tops = [top for *_, top in water._blocks()]
        top, out = max([water.solver._basin.highest() + 0.5, *tops]), RIM_WIDTH * bool(tops)
        return -out, water._bottom, water.size[0] + out, top

    def paint(self, water: Water2D, frame: Frame, *, icy: bool = False) -> None:
        self._paint_pool(water, frame, icy=icy)
        for block in water._blocks() if water.show_bed else ():
            frame.fill(frame.kit.program("render/panel.vert.glsl", "water/draw/wall.frag.glsl"), block, {})
        if water._falling is not None:
            self._paint_fall(water, frame, ribbons(water._falling))

    def _paint_fall(self, water: Water2D, frame: Frame, vertices: NDArray[np.float32]) -> None:
        program = frame.kit.program("water/draw/fall.vert.glsl", "water/draw/fall.frag.glsl")
        set_uniforms(program, {**frame.uniforms(), **_look(water)})
        self._vertices.orphan(vertices.nbytes)
        self._vertices.write(vertices.tobytes())
        self._ribbons.render(program, vertices=len(vertices))

    def _paint_pool(
        self, water: Water2D, frame: Frame, icy: bool = False, least_opacity: float = 0.0
    ) -> None:
        if (window := _window(water, frame)) is None:
            return
        vertex, fragment = "water/draw/side.vert.glsl", "water/draw/side.frag.glsl"
        icy = icy or _has(water.solver, window, water.solver._basin.cpu.ice)
        defines = {"SHOW_BED": int(water.show_bed), "ICE": int(icy)}
        uniforms = {**frame.uniforms(), **_look(water), **_stops(water), **_bind(water, frame)}
        uniforms |= {"bottom": water._bottom, "least_opacity": least_opacity}
        uniforms["window"] = window.columns.start, window.columns.step
        if water.solver._basin.cpu.barriers is not None:
            flow = _flow_behind_bodies(water.solver)
            if self._flow is None or self._flow.width != len(flow):
                self._flow = frame.kit.context.texture((len(flow), 1), dtype="f4")
            self._flow.write(flow.tobytes())
            self._flow.use(FIRST_FREE_UNIT)
            uniforms["water_flow_map"] = FIRST_FREE_UNIT
        uniforms |= (glints := frame.glints())
        for froth in (0, 1):  # foam is the dearest part, so the depths are drawn without it
            program = frame.kit.program(vertex, fragment, FROTH=froth, GLINTS=froth * bool(glints), **defines)
            set_uniforms(program, uniforms)
            self._strip.render(program, vertices=2 * (len(window.columns) + 2))


class TopPainter(_WaterPainter):
    def __init__(self) -> None:
        self._prepass: gl.Framebuffer | None = None

    def coarse_bounds(self, water: Water2D) -> Bounds:
        return 0, 0, *water.size

    def paint(self, water: Water2D, frame: Frame, *, icy: bool = False) -> None:
        if (window := _window(water, frame)) is None:
            return
        kit, cpu = frame.kit, water.solver._basin.cpu
        maps = *self._run_prepass(water, frame, window), _detail_texture(kit)
        uniforms = frame.glints()
        glints = int(bool(uniforms))
        for unit, (name, texture) in enumerate(zip(_MAPS, maps, strict=True), FIRST_FREE_UNIT):
            texture.use(unit)
            uniforms[name] = unit
        covered = icy or _has(water.solver, window, cpu.ice, cpu.solid)
        program = kit.program(
            "render/panel.vert.glsl", "water/draw/top.frag.glsl", COVER=int(covered), GLINTS=glints
        )
        left, bottom, right, top = window.area
        uniforms["per_size"] = 1 / (right - left), 1 / (top - bottom)
        # Measured from nearby, the detail is as fine far from the origin as it is there.
        x, y = left - left % DETAIL_PERIOD, bottom - bottom % DETAIL_PERIOD
        nearby = frame._replace(pose=frame.pose._replace(position=frame.pose.to_outer(Vector2(x, y))))
        nearby.fill(program, (left - x, bottom - y, right - x, top - y), uniforms)
        overlay = water.get_tree().world.resource(RenderRegistry).overlays.get(water)
        if overlay and (sheet := overlay(kit.context)):
            frame.fill_with(*sheet)

    def _run_prepass(self, water: Water2D, frame: Frame, window: CellWindow) -> list[gl.Texture2D]:
        kit, context = frame.kit, frame.kit.context
        if self._prepass is None or self._prepass.size != window.size:
            clamp = context.CLAMP_TO_EDGE
            layers = [context.texture(window.size, wrap_x=clamp, wrap_y=clamp) for _ in range(3)]
            self._prepass = context.framebuffer(color_attachments=layers)
        bodies = int(water.solver._basin.cpu.barriers is not None)
        program = kit.program("render/panel.vert.glsl", "water/draw/prepass.frag.glsl", BODIES=bodies)
        first = window.columns.start, window.rows.start, window.columns.step
        uniforms = {**_look(water), "window": first, "outflows": _outflows(water.solver)}
        with frame.offscreen(self._prepass):
            frame.fill_target(program, {**uniforms, **_bind_window(water, frame, window)})
        return self._prepass.color_attachments


@functools.cache
def _detail_texture(kit: Toolkit) -> gl.Texture2D:
    random = np.random.default_rng(7)
    frequency = np.hypot(*np.meshgrid(*[np.fft.fftfreq(DETAIL_SIZE, 1 / DETAIL_SIZE)] * 2))

    def band(bumps: float, width: float) -> NDArray[np.float64]:
        """Tiling noise with about so many bumps across, and a deviation of 1."""
        spectrum = np.fft.fft2(random.standard_normal(frequency.shape))
        field = np.fft.ifft2(spectrum * np.exp(-(((frequency - bumps) / width) ** 2))).real
        return np.asarray(field / field.std())

    lace = np.abs(band(17, 9)) * 0.42 + np.abs(band(45, 20)) * 0.12
    slopes = [0.5 + band(13, 8) * 0.15 for _ in range(2)]
    grain = 0.5 + band(6, 6) * 0.1 + band(60, 50) * 0.09
    return kit.tiling_texture(*slopes, lace, grain)
