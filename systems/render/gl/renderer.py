"""Draws a tree with Arcade."""

from __future__ import annotations

import contextlib
import functools
import itertools
import math
import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from tidewright.ecs import guard
from tidewright.ecs.color import Color
from tidewright.ecs.errors import InvalidValueError
from tidewright.ecs.schedule import TICK_RATE
from tidewright.ecs.transform import Pose
from tidewright.ecs.tree import Tree
from tidewright.ecs.vector import Vector2
from tidewright.systems.files import Files
from tidewright.systems.gpu.context import gpu
from tidewright.systems.render.camera import DEFAULT_VIEW, SCREEN, current_camera
from tidewright.systems.render.canvas import Canvas, Items
from tidewright.systems.render.gl import coarse
from tidewright.systems.render.gl.atlas import AtlasFullError
from tidewright.systems.render.gl.batch import Batch
from tidewright.systems.render.gl.bitmaps import Size
from tidewright.systems.render.gl.bulk import frame_items
from tidewright.systems.render.gl.frame import Frame, Toolkit
from tidewright.systems.render.gl.material import paint_material, reads_water
from tidewright.systems.render.gl.surface import Surface, Viewport, clear
from tidewright.systems.render.placement import Layout, Placement
from tidewright.systems.render.plugin import Display


@functools.cache
def renderer() -> Renderer:
    """The process's one renderer, which owns the atlas and the compiled shaders."""
    return Renderer()


def letterbox(width: int, height: int) -> Viewport:
    """The largest 16:9 rectangle in the middle of a window."""
    scale = min(width / SCREEN.x, height / SCREEN.y)
    inner_width, inner_height = max(1, round(SCREEN.x * scale)), max(1, round(SCREEN.y * scale))
    return (width - inner_width) // 2, (height - inner_height) // 2, inner_width, inner_height


class Renderer:
    def __init__(self) -> None:
        self.context = gpu().window.ctx
        self.kit = Toolkit(self.context)
        self._batch = Batch(self.kit)
        self._surfaces: dict[str, Surface] = {}

    def draw_to_window(self, tree: Tree, blend: float, delta: float, most_rows: int = sys.maxsize) -> None:
        """A picture that would be taller than `most_rows` is drawn at that height, and stretched."""
        pixels = gpu().window.get_framebuffer_size()
        area = letterbox(*pixels)
        size = area[2:] if area[3] <= most_rows else letterbox(sys.maxsize, most_rows)[2:]
        surface = self.draw(tree, size, blend, delta)
        if size != area[2:] and gpu().software:  # there, a copy that stretches is several times slower
            small, surface = surface, self._surface("stretched", area[2:])
            with surface.framebuffer.activate():
                coarse.stretch(self.kit, small)
        surface.show(pixels, area)

    def capture(self, tree: Tree, size: Size = (1280, 720), delta: float = 0.0) -> Image.Image:
        """The latest tick as a picture. It needs no display."""
        left, bottom, width, height = letterbox(*size)
        picture = self.draw(tree, (width, height), 1.0, delta).image()
        self.context.gc()
        top = size[1] - bottom - height
        return picture if picture.size == size else picture.crop((-left, -top, size[0] - left, size[1] - top))

    def draw(self, tree: Tree, size: Size, blend: float, delta: float) -> Surface:
        """One 16:9 frame, `blend` of the way from the tick before to the latest. Runs `_process` first."""
        tree.process_frame(delta)
        display = tree.world.resource(Display)
        if display.layout is None or not display.layout.fits(tree):
            display.layout = Layout(tree)
        placement = Placement(tree, display.layout, blend)
        camera = current_camera(tree)
        display.view = camera._follow(placement.pose(camera._entity), delta) if camera else DEFAULT_VIEW
        self.kit.atlas.begin_frame(tree.world.resource(Files))
        surface, layer = self._surface("frame", size), None
        if (resolution := coarse.water_resolution(tree.quality)) < 1:
            layer = self._surface("water", (math.ceil(size[0] * resolution), math.ceil(size[1] * resolution)))
        with surface.framebuffer.activate(), guard.read_only(guard.FRAME):
            for _ in range(2):
                try:
                    self._begin(surface, display.background)
                    _Pass(self.kit, self._batch, tree, placement, size, blend, layer).run()
                    return surface
                except AtlasFullError:
                    self.kit.atlas.clear()
                finally:  # as Arcade's own drawing expects to find it
                    self.context.blend_func = self.context.BLEND_DEFAULT
                    self.context.enable_only()
        raise InvalidValueError(
            "One frame's small images need more than a 4096x4096 texture, or its large ones more than four; "
            "shrink some."
        )

    def _surface(self, use: str, size: Size) -> Surface:
        if use not in self._surfaces or self._surfaces[use].size != size:
            self._surfaces[use] = Surface(self.context, size)
        return self._surfaces[use]

    def _begin(self, surface: Surface, background: Color) -> None:
        context = self.context
        context.active_program = None  # the solver's passes may have changed it
        surface.framebuffer.use(force=True)
        self.kit.group(pictures=True)
        clear(background)
        context.enable(context.BLEND)
        context.blend_func = context.ONE, context.ONE_MINUS_SRC_ALPHA


class _Pass:
    """One attempt at one frame."""

    def __init__(
        self,
        kit: Toolkit,
        batch: Batch,
        tree: Tree,
        placement: Placement,
        size: Size,
        blend: float,
        layer: Surface | None,
    ) -> None:
        self.kit, self.batch, self.tree, self.placement = kit, batch, tree, placement
        self.display = tree.world.resource(Display)
        self.size, self.layer = Vector2(*size), layer
        self.time = (tree.tick - 1 + blend) / TICK_RATE
        view, zoom = self.display.view, self.size.y / SCREEN.y
        self.screen_to_pixels = Pose(scale=Vector2(zoom, zoom))
        scale = Vector2(zoom, zoom) / view.scale.x
        self.world_to_pixels = Pose(-(view.position * scale).rotated(-view.rotation), -view.rotation, scale)

    def run(self) -> None:
        placement, layout = self.placement, self.display.layout
        assert layout is not None
        painted = [(placement.row_of[node._entity], node) for node in layout.painted]
        painted = [pair for pair in painted if placement.visible[pair[0]]]
        painted.sort(key=lambda pair: int(placement.order[pair[0]]))
        scales, to_pixels = self._pixels_per_unit(), (self.world_to_pixels, self.screen_to_pixels)
        drawn = self._custom_drawing(scales)
        items, order = frame_items(self.tree, placement, self.kit.atlas, scales, drawn, to_pixels, self.time)
        for row, node in painted:
            if hasattr(node, "_paint_backdrop"):
                node._paint_backdrop(self._frame(node, row))

        def place(pair: tuple[int, Any]) -> tuple[int, bool]:
            """How many items come before a node, and whether it goes through the coarse layer."""
            return int(order.searchsorted(placement.order[pair[0]])), self._is_coarse(pair[1])

        done = 0
        for (before, is_coarse), pairs in itertools.groupby(painted, place):
            self.batch.draw(items[done:before], self.size)
            done = before
            self._paint_all(list(pairs), self.layer if is_coarse else None)
        self.batch.draw(items[done:], self.size)

    def _pixels_per_unit(self) -> NDArray[np.float64]:
        layer = np.where(
            self.placement.on_screen, self.screen_to_pixels.scale.x, self.world_to_pixels.scale.x
        )
        return layer * np.abs(self.placement.scale[:, 0])

    def _custom_drawing(self, scales: NDArray[np.float64]) -> tuple[Items, NDArray[np.intp]]:
        canvas, placement = Canvas(self.kit.atlas), self.placement
        rows, ends = [], [0]
        node: Any
        for node in self.tree._callers["_draw"]:
            row = placement.row_of.get(node._entity, len(scales))
            if row < len(scales) and placement.visible[row] and scales[row] > 0:
                canvas.pixels_per_unit = float(scales[row])
                node._draw(canvas)
                rows.append(row)
                ends.append(canvas._drawn())
        return canvas._take(), np.repeat(np.array(rows, np.intp), np.diff(ends))

    def _frame(self, node: Any, row: int, resolution: float = 1.0) -> Frame:
        placement = self.placement
        layer = self.screen_to_pixels if placement.on_screen[row] else self.world_to_pixels
        modulate = Color(*placement.modulate[row].tolist())
        pose = placement.pose(node._entity)
        return Frame(self.kit, self.size, self.time, self.tree.quality, layer, pose, modulate, resolution)

    def _is_coarse(self, node: Any) -> bool:
        if self.layer is None:
            return False
        return hasattr(node, "_painted_area") if hasattr(node, "_paint") else reads_water(node, self.kit)

    def _paint_all(self, pairs: list[tuple[int, Any]], layer: Surface | None) -> None:
        resolution = layer.size[1] / self.size.y if layer else 1.0
        jobs = [(node, self._frame(node, row, resolution)) for row, node in pairs]
        with (
            coarse.through(self.kit, layer, tuple(coarse.cells_of(*job) for job in jobs))
            if layer
            else contextlib.nullcontext()
        ):
            for node, frame in jobs:
                self._paint(node, frame)

    def _paint(self, node: Any, frame: Frame) -> None:
        self.kit.group(pictures=False)
        if hasattr(node, "_paint"):
            node._paint(frame)
        else:
            paint_material(node, frame)
