"""Puts everything in a tree onto the current surface, in order."""

from __future__ import annotations

import contextlib
import itertools
import math
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from tidewright.ecs.scene.node2d import Node2D
from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.world.color import Color
from tidewright.ecs.world.errors import TidewrightError
from tidewright.ecs.world.schedule import TICK_RATE
from tidewright.ecs.world.transform import Pose
from tidewright.ecs.world.vector import Vector2
from tidewright.systems.render.gl import coarse
from tidewright.systems.render.gl.atlas import MOST_LARGE_TEXELS
from tidewright.systems.render.gl.batch import Batch
from tidewright.systems.render.gl.bitmaps import Size
from tidewright.systems.render.gl.bulk import frame_items
from tidewright.systems.render.gl.frame import Fluids, Frame, Toolkit
from tidewright.systems.render.gl.lighting import Lighting
from tidewright.systems.render.gl.material import MaterialPainter
from tidewright.systems.render.gl.sprite_items import SpriteItems, lone_sprite
from tidewright.systems.render.gl.surface import Surface
from tidewright.systems.render.kernels.placing import LAYER_STEP
from tidewright.systems.render.lights import LIGHTS
from tidewright.systems.render.placement import Placement
from tidewright.systems.render.plugin import Display
from tidewright.systems.render.protocols import Painter, RenderRegistry
from tidewright.systems.render.sprites import Sprite, Sprite2D

MOST_PRELOADED_TEXELS = MOST_LARGE_TEXELS // 2
"""Of hidden pictures. More would hold up the first frame, and crowd out those that are shown."""
_NOT_SET_UP = TidewrightError, TypeError, ValueError
"""What a node may raise before it is first shown. If it still does then, the error is reported."""


class _Job(NamedTuple):
    before: int
    """How many items come before it."""
    is_coarse: bool
    key: int
    painter: Painter[Any]
    node: Node2D
    frame: Frame
    cells: coarse.Cells | None


class DrawPass:
    """One attempt at one frame."""

    def __init__(
        self,
        kit: Toolkit,
        batch: Batch,
        sprites: SpriteItems,
        tree: Tree,
        placement: Placement,
        size: Size,
        blend: float,
    ) -> None:
        self.lighting: Lighting | None = None
        self.kit, self.batch, self.sprites, self.tree, self.placement = kit, batch, sprites, tree, placement
        self.registry, self.size = tree.world.resource(RenderRegistry), Vector2(*size)
        self.blend, self.time, self.fluids = blend, (tree.tick - 1 + blend) / TICK_RATE, Fluids()
        display = tree.world.resource(Display)
        view, zoom = display.view, self.size.y / display.drawn.size.y
        scale, origin = Vector2(zoom, zoom) / view.scale.x, display.drawn.position * -zoom
        self.fluids.has_sky = bool(display.sky_givers)
        world = Pose(origin - (view.position * scale).rotated(-view.rotation), -view.rotation, scale)
        self.to_pixels = world, Pose(origin, 0.0, Vector2(zoom, zoom))
        """From the world, and from the screen."""

    def light(self, lighting: Lighting, ambient: Color) -> None:
        """Call it first, if the scene has light or darkness."""
        painters = (self._painter(node) for _, node in self.placement.layout.painted)
        glints = bool(self.tree.index.callbacks[LIGHTS]) and any(painter.glints for painter in painters)
        self.lighting = lighting
        lighting.begin_frame(self.tree, self.size, ambient, glints)

    def run(self, layer: Surface | None) -> None:
        """Below full quality, there is a coarse `layer`."""
        placement, visible = self.placement, self.placement.placed["visible"]
        painted = [(placement.order.item(row), row, node) for row, node in placement.layout.painted]
        items, self._order = frame_items(self.tree, placement, self.sprites, self.to_pixels, self.time)
        if self.lighting:
            self.lighting.prepare(self.tree, placement, self.to_pixels[0], self.size, self.time)
        jobs = []
        for key, row, node in sorted(painted):
            if visible.item(row) and not (painter := self._painter(node)).is_idle(node, self.time):
                frame, cells = self._frame(row), None
                painter.paint_backdrop(node, frame)
                if layer and (bounds := painter.coarse_bounds(node)):
                    frame = frame._replace(resolution=layer.size[1] / self.size.y)
                    cells = coarse.cells_of(bounds, frame)
                before = int(self._order.searchsorted(key))
                jobs.append(_Job(before, cells is not None, key, painter, node, frame, cells))
        self.batch.load(items, self.size)
        if self.lighting:
            self._draw_lit(self.lighting, jobs, layer)
        else:
            self._draw(jobs, layer, 0, len(items))

    def _draw_lit(self, lighting: Lighting, jobs: list[_Job], layer: Surface | None) -> None:
        """The world, its sky and the background are lit. The layers behind and before it are not."""
        first, end = self._order.searchsorted((0, LAYER_STEP)).tolist()
        if behind := first or (jobs and jobs[0].key < 0):
            lighting.apply()
            self._draw([job for job in jobs if job.key < 0], layer, 0, first)
        with lighting.apart((int(self.size.x), int(self.size.y))) if behind else contextlib.nullcontext():
            self._draw([job for job in jobs if 0 <= job.key < LAYER_STEP], layer, first, end)
            lighting.apply()
        self._draw([job for job in jobs if job.key >= LAYER_STEP], layer, end, len(self._order))

    def _draw(self, jobs: list[_Job], layer: Surface | None, done: int, end: int) -> None:
        """The items from `done` to `end`, with the jobs among them."""
        for (before, is_coarse), group in itertools.groupby(jobs, lambda job: job[:2]):
            self.batch.draw(done, before)
            done = before
            if layer and is_coarse:
                together = list(group)
                with coarse.through(self.kit, layer, tuple(job.cells for job in together if job.cells)):
                    self._paint(together)
            else:
                self._paint(group)
        self.batch.draw(done, end)

    def warm_up(self) -> None:
        """Read images and compile shaders that would otherwise stall play. Clear the surface after it.

        A driver compiles a shader on its first draw, not when it is linked, so each must really be used.
        """
        placed, world = self.placement.placed, self.tree.world
        textures = world.store.tables.column(Sprite.texture)[: len(placed)] * ~placed["visible"]
        numbers, rows = np.unique(textures, return_index=True)
        room, unread = MOST_PRELOADED_TEXELS, set()
        for row in sorted(rows[numbers > 0].tolist()):
            sprite = world.get(world.store.tables.entities.item(row), Sprite)
            with contextlib.suppress(*_NOT_SET_UP):
                if (texels := math.prod(self.kit.atlas.size_of(sprite.texture))) > room:
                    unread.add(sprite.texture)
                    continue
                room -= texels
                scale, on_screen = self._frame(row).pixels_per_unit, self.placement.on_screen(row)
                lone_sprite(self.kit.atlas, sprite, scale, on_screen, may_be_large=True)
        if self.lighting:
            self.lighting.warm_up()
        for row, node in self.placement.layout.painted:
            with contextlib.suppress(*_NOT_SET_UP):
                if not (isinstance(node, Sprite2D) and node.texture in unread):
                    self._painter(node).warm_up(node, self._frame(row))
        self.batch.warm_up(self.size)
        coarse.stretch(self.kit, Surface(self.kit.context, (3, 3)))

    def _frame(self, row: int) -> Frame:
        x, y, rotation, wide, tall, on_screen, _, _, _, *modulate = self.placement.placed.item(row)
        layer, pose = self.to_pixels[on_screen], Pose(Vector2(x, y), rotation, Vector2(wide, tall))
        shared = self.kit, self.fluids, self.size, self.time, self.tree.quality
        bearings = self.lighting.bearings if self.lighting and not on_screen else None
        return Frame(*shared, layer, pose, Color(*modulate), self.blend, self.placement.placed, bearings)

    def _painter(self, node: Node2D) -> Painter[Any]:
        """That of its nearest registered class. Any other painted node is a sprite with a material."""
        makers, made = self.registry.painters, self.registry.made
        painter: Painter[Any] | None = made.get(node)
        if painter is None:
            make = next((makers[kind] for kind in type(node).__mro__ if kind in makers), None)
            painter = made[node] = make(node, self.kit) if make else MaterialPainter(self.kit)
        return painter

    def _paint(self, jobs: Iterable[_Job]) -> None:
        self.kit.group(pictures=False)
        for job in jobs:
            job.painter.paint(job.node, job.frame)
