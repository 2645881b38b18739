"""Floats hulls on a water, and keeps what they displace in its depth.

It touches only the cells that are or were beneath them.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from tidewright.systems.physics.immersion import Immersion
from tidewright.systems.water.solver.backend import Backend
from tidewright.systems.water.solver.bins import box_flagged, boxes_round, layout_of
from tidewright.systems.water.solver.blots import FEEDBACK, LARGEST_TERM, Mark, Pond, Stamp, mark_loads
from tidewright.systems.water.solver.grid import F32, F64, Grid
from tidewright.systems.water.solver.mooring import moor_hulls
from tidewright.systems.water.solver.passes import Later, Laying
from tidewright.systems.water.solver.tiles import Tiles

NO_ANSWERS: F64 = np.zeros((0, 4))
NOBODY = np.zeros(0, np.int64)


class Displacement:
    """It waits for nothing: the probes and the answers stay with the back end, from one pass to the next."""

    def __init__(self, grid: Grid, backend: Backend, tiles: Tiles, held: F32 | None, answers: F64) -> None:
        self._grid, self._backend, self._tiles, self._layout = grid, backend, tiles, layout_of(grid)
        cells = np.zeros((0, 2)) if held is None else np.argwhere(grid.inner(held[0]))[:, ::-1]
        self._held = boxes_round(grid, cells)  # any that cover what is displaced would do as well
        self._waiting: tuple[F32, Later] | None = None  # the last laying's bins, and their flags
        self.immersed: Immersion | None = None  # the hulls whose probes the back end has
        self._answered: Any = NOBODY  # the entities whose loads were last laid
        if len(answers):
            rows = np.clip(answers, -LARGEST_TERM, LARGEST_TERM)[:, [1, 2, 3, 3]] * (1, 1, 1, 0)
            self._answered = np.clip(answers[:, 0], 0, 2**53).astype(np.int64)
            backend.passes.set_answers(rows.astype(np.float32))

    def answers(self) -> F64:
        """For each hull that the last laying answered: its entity, the surface's rise, and a slope to add."""
        if not (count := len(self._answered)):
            return NO_ANSWERS
        return np.column_stack((self._answered, self._backend.passes.get_answers(count)[:, :3]))

    def immerse(self, hulls: Immersion, places: F32 | None = None) -> Later:
        """Their `Sums`. This uses up the answers. `places` has the probes, if they are not where they lie."""
        moor_hulls(hulls.poses, hulls.berths, self._grid.cell_size, self._answered)
        self.immersed, self._answered = hulls, NOBODY
        return self._backend.passes.immerse(hulls, places)

    def lay(
        self, hulls: Immersion | None, loads: Any, foam: Any, delta: float, substeps: int, dispersive: bool
    ) -> None:
        """Replace the last tick's loads with these, of the `immersed` hulls, for a step of `delta`."""
        self._collect()
        grid, self._answered = self._grid, NOBODY
        if not (len(loads) or len(self._held)):
            return
        if not self._backend.has("displaced"):
            self._backend.write("displaced", np.zeros((1, grid.size), np.float32))
        most = hulls.probes if hulls and len(loads) else 0
        marks, stamps, spots = Mark.empty(most), Stamp.empty(len(loads)), np.zeros((len(foam), 4), np.float32)
        boxes, count = np.empty((most + len(foam) + len(self._held), 4), np.int32), 0
        if hulls and len(loads):
            pond: Any = np.array([(grid.cell_size, grid.cell_area, dispersive, delta)], Pond.dtype)
            self._answered = np.empty(len(loads), np.int64)
            room: Any = marks, stamps, stamps.view(np.float32), spots, self._answered, boxes
            count = mark_loads(
                loads, foam, hulls.poses, hulls.berths, hulls.texels, pond, self._layout, *room
            )
        boxes = boxes[: count + len(foam) + len(self._held)]
        boxes[count + len(foam) :] = self._held
        overrun = delta * (substeps - 1) / (2 * substeps)  # the end of the substeps is later than their mean
        tick = delta, delta / (1 - FEEDBACK), overrun / grid.cell_size
        self._tiles.touch(boxes)
        self._waiting = self._backend.passes.lay(Laying(marks[:count], stamps, spots, boxes, tick))

    def _collect(self) -> None:
        if self._waiting is None:
            return
        (bins, later), self._waiting = self._waiting, None
        room: Any = bins, later.get().ravel(), np.empty((len(bins), 4), np.int32)
        self._held = room[2][: box_flagged(self._layout, *room)]
