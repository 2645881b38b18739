"""Keeps the tiles that nothing is near out of the solver, which would otherwise place them all each tick.

They are only away while it runs, so queries and water find every tile. Which are away follows from the
state alone.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from tidewright.ecs.scene.system import System
from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.world.component import DenseComponent, column
from tidewright.ecs.world.kernels import Array, kernel
from tidewright.ecs.world.schedule import Stage
from tidewright.ecs.world.transform import DISABLED, Transform
from tidewright.systems.liquid.node import LIQUIDS
from tidewright.systems.physics.columns import Columns
from tidewright.systems.physics.kernels.placing import (
    compose,
    frame_at,
    parent_frame,
    slot_of,
)
from tidewright.systems.physics.kernels.records import UNKNOWN_SHAPE, Colliders, Library, Transforms
from tidewright.systems.physics.solver import ContactSystem

MARGIN = 2.0
"""Metres, for what contacts and joints may add to a body's motion."""


class TileChunk(DenseComponent):
    """Marks a `TileMapBody`."""

    _away = column(False, transient=True)


@kernel
def place_circles(
    transforms: Transforms,
    colliders: Colliders,
    library: Library,
    rows: Array[int],
    xs: Array[float],
    ys: Array[float],
    reaches: Array[float],
) -> int:
    """Round each row's collider, in the world."""
    parent, outer = 0, frame_at(0.0, 0.0, 0.0, 1.0, 1.0)
    for index in range(len(rows)):
        row = rows[index]
        slot = slot_of(library, colliders, row)
        if slot < 0:
            return UNKNOWN_SHAPE
        if transforms.parent[row] != parent:
            parent, outer = transforms.parent[row], parent_frame(transforms, row)
        frame = compose(outer, transforms, row)
        xs[index], ys[index] = frame.x, frame.y
        reaches[index] = library.shapes[slot].reach * max(abs(frame.scale_x), abs(frame.scale_y))
    return 0


@kernel
def mark_far(
    xs: Array[float], ys: Array[float], reaches: Array[float], slack: float, far: Array[bool]
) -> None:
    """The chunks' circles come first."""
    for chunk in range(len(far)):
        x, y, reach, near = xs[chunk], ys[chunk], reaches[chunk] + slack, False
        for other in range(len(far), len(xs)):
            near |= max(abs(xs[other] - x), abs(ys[other] - y)) <= reach + reaches[other]
        far[chunk] = not near


class FarTileSystem(System):
    """Sends the far ones away."""

    stage = Stage.MOVE

    def update(self, delta: float) -> None:
        if not len(self.world.view(TileChunk)):
            return
        columns: Any = self.world.resource(Columns).current()
        tables, rows, dynamics = self.world.store.tables, columns.rows(), columns.dynamics
        chunks = rows[tables.table(TileChunk).present[rows]]
        movers = rows[(dynamics.has_body[rows] | columns.colliders.sensor[rows])]
        rows, liquids = np.concatenate((chunks, movers)), self.tree.get_nodes_in_group(LIQUIDS)
        circles = np.empty((3, len(rows) + len(liquids)))
        while (
            place_circles(columns.transforms, columns.colliders, columns.library.arrays, rows, *circles) < 0
        ):
            columns.learn_shapes()
        for index, liquid in enumerate(liquids, len(rows)):  # it meets only what the solver has placed
            (x, y), (width, height) = liquid.global_position, liquid.size
            circles[:, index] = x + width / 2, y + height / 2, max(width, height) / 2
        fastest = float(
            np.abs(dynamics.linear[movers]).max(initial=0.0)
        )  # it may pass its speed to any other
        far = np.empty(len(chunks), bool)
        mark_far(circles[0], circles[1], circles[2], MARGIN + 3 * fastest * delta, far)
        tables.arrays[DISABLED][chunks[far]] = tables.arrays[TileChunk._away][chunks[far]] = True


class TileReturnSystem(System):
    """Brings them back, once the solver has run."""

    stage = Stage.MOVE

    def update(self, delta: float) -> None:
        if len(chunks := self.world.view(TileChunk)):
            chunks.including(Transform)[DISABLED] &= ~chunks[TileChunk._away]
            chunks[TileChunk._away] = False


def tiles_plugin(tree: Tree) -> None:
    """It comes straight after the physics plugin, whose solver it puts between its two systems."""
    solver = tree.get_system(ContactSystem)
    tree.remove_system(ContactSystem)
    for system in (FarTileSystem(), solver, TileReturnSystem()):
        tree.add_system(system)
