"""Puts everything in a tree onto the current surface, in order."""

from __future__ import annotations

import contextlib
import itertools
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tidewright.ecs.scene.internal import entity_of
from tidewright.ecs.scene.node2d import Node2D
from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.world.color import Color
from tidewright.ecs.world.component import NAMES
from tidewright.ecs.world.errors import TidewrightError
from tidewright.ecs.world.schedule import TICK_RATE
from tidewright.ecs.world.transform import Pose
from tidewright.ecs.world.vector import Vector2
from tidewright.systems.render.camera import SCREEN
from tidewright.systems.render.canvas import Canvas, Items
from tidewright.systems.render.gl import coarse
from tidewright.systems.render.gl.atlas import MOST_LARGE_TEXELS
from tidewright.systems.render.gl.batch import Batch
from tidewright.systems.render.gl.bitmaps import Size
from tidewright.systems.render.gl.bulk import frame_items
from tidewright.systems.render.gl.frame import Frame, Toolkit
from tidewright.systems.render.gl.material import MaterialPainter
from tidewright.systems.render.gl.sprite_items import sprite_items
from tidewright.systems.render.gl.surface import Surface
from tidewright.systems.render.placement import Placement
from tidewright.systems.render.plugin import Display
from tidewright.systems.render.protocols import Bounds, Painter, RenderRegistry
from tidewright.systems.render.sprites import Sprite, Sprite2D

MOST_PRELOADED_TEXELS = MOST_LARGE_TEXELS // 2
"""Of hidden pictures. More would hold up the first frame, and crowd out those that are shown."""
_NOT_SET_UP = TidewrightError, TypeError, ValueError
"""What a node may raise before it is first shown. If it still does then, the error is reported."""
_Job = tuple[int, Node2D, Bounds | None]
"""A painted node, with its row and its coarse bounds."""


class DrawPass:
    """One attempt at one frame."""

    def __init__(
        self, kit: Toolkit, batch: Batch, tree: Tree, placement: Placement, size: Size, blend: float
    ) -> None:
        self.kit, self.batch, self.tree, self.placement = kit, batch, tree, placement
        self.registry, self.size = tree.world.resource(RenderRegistry), Vector2(*size)
        self.time = (tree.tick - 1 + blend) / TICK_RATE
        view, zoom = tree.world.resource(Display).view, self.size.y / SCREEN.y
        self.screen_to_pixels = Pose(scale=Vector2(zoom, zoom))
        scale = Vector2(zoom, zoom) / view.scale.x
        self.world_to_pixels = Pose(-(view.position * scale).rotated(-view.rotation), -view.rotation, scale)
        self.pixels_per_unit = np.where(placement.on_screen, zoom, scale.x) * np.abs(placement.scale[:, 0])
        """For each row."""

    def run(self, layer: Surface | None) -> None:
        """Below full quality, there is a coarse `layer`."""
        placement, scales = self.placement, self.pixels_per_unit
        painted = [(placement.row_of[entity_of(node)], node) for node in placement.layout.painted]
        painted = [pair for pair in painted if placement.visible[pair[0]]]
        painted.sort(key=lambda pair: int(placement.order[pair[0]]))
        drawn, to_pixels = self._custom_drawing(), (self.world_to_pixels, self.screen_to_pixels)
        items, order = frame_items(self.tree, placement, self.kit.atlas, scales, drawn, to_pixels, self.time)
        jobs: list[_Job] = []
        for row, node in painted:
            (painter := self._painter(node)).paint_backdrop(node, self._frame(node, row))
            jobs.append((row, node, painter.coarse_bounds(node) if layer else None))

        def place(job: _Job) -> tuple[int, bool]:
            """How many items come before a node, and whether it goes through the coarse layer."""
            return int(order.searchsorted(placement.order[job[0]])), job[2] is not None

        done = 0
        for (before, is_coarse), group in itertools.groupby(jobs, place):
            self.batch.draw(items[done:before], self.size)
            done = before
            self._paint_all(list(group), layer if is_coarse else None)
        self.batch.draw(items[done:], self.size)

    def warm_up(self) -> None:
        """Read images and compile shaders that would otherwise stall play. Clear the surface after it.

        A driver compiles a shader on its first draw, not when it is linked, so each must really be used.
        """
        placement, scales, tables = self.placement, self.pixels_per_unit, self.tree.world.store.tables
        textures = tables.column(Sprite.texture)[: len(scales)] * ~placement.visible
        numbers, rows = np.unique(textures, return_index=True)
        room, unread = MOST_PRELOADED_TEXELS, set()
        for row in sorted(rows[numbers > 0].tolist()):
            one, name = slice(row, row + 1), NAMES.texts[textures[row]]
            with contextlib.suppress(*_NOT_SET_UP):
                if (texels := math.prod(self.kit.atlas.size_of(name))) > room:
                    unread.add(name)
                    continue
                room -= texels
                sprite_items(self.tree, one, self.kit.atlas, scales[one], placement.on_screen[one])
        for node in placement.layout.painted:
            frame = self._frame(node, placement.row_of[entity_of(node)])
            with contextlib.suppress(*_NOT_SET_UP):
                if not (isinstance(node, Sprite2D) and node.texture in unread):
                    self._painter(node).warm_up(node, frame)
        self.batch.warm_up(self.size)
        coarse.stretch(self.kit, Surface(self.kit.context, (3, 3)))

    def _custom_drawing(self) -> tuple[Items, NDArray[np.intp]]:
        canvas, placement, scales = Canvas(self.kit.atlas), self.placement, self.pixels_per_unit
        rows, ends = [], [0]
        node: Any
        for node in self.tree.index.callbacks["_draw"]:
            row = placement.row_of.get(entity_of(node), len(scales))
            if row < len(scales) and placement.visible[row] and scales[row] > 0:
                canvas.pixels_per_unit = float(scales[row])
                node._draw(canvas)
                rows.append(row)
                ends.append(canvas._drawn())
        return canvas._take(), np.repeat(np.array(rows, np.intp), np.diff(ends))

    def _frame(self, node: Node2D, row: int, resolution: float = 1.0) -> Frame:
        placement = self.placement
        layer = self.screen_to_pixels if placement.on_screen[row] else self.world_to_pixels
        modulate = Color(*placement.modulate[row].tolist())
        pose = placement.pose(entity_of(node))
        return Frame(self.kit, self.size, self.time, self.tree.quality, layer, pose, modulate, resolution)

    def _painter(self, node: Node2D) -> Painter[Any]:
        """That of its nearest registered class. Any other painted node is a sprite with a material."""
        makers, made = self.registry.painters, self.registry.made
        painter: Painter[Any] | None = made.get(node)
        if painter is None:
            make = next((makers[kind] for kind in type(node).__mro__ if kind in makers), None)
            painter = made[node] = make(node, self.kit) if make else MaterialPainter(self.kit)
        return painter

    def _paint_all(self, jobs: list[_Job], layer: Surface | None) -> None:
        resolution = layer.size[1] / self.size.y if layer else 1.0
        framed = [(node, bounds, self._frame(node, row, resolution)) for row, node, bounds in jobs]
        cells = tuple(coarse.cells_of(bounds, frame) for _, bounds, frame in framed if bounds)
        with coarse.through(self.kit, layer, cells) if layer else contextlib.nullcontext():
            for node, _, frame in framed:
                self.kit.group(pictures=False)
                self._painter(node).paint(node, frame)
