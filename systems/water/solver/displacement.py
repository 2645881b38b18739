"""Keeps what hulls displace in a water's depth, touching only the cells that are or were beneath them."""

from __future__ import annotations

from typing import Any

import numpy as np

from tidewright.systems.water.solver.backend import Backend
from tidewright.systems.water.solver.bins import box_flagged, boxes_round, layout_of
from tidewright.systems.water.solver.blots import FEEDBACK, Blot, Pond, make_blots
from tidewright.systems.water.solver.grid import F32, F64, Grid
from tidewright.systems.water.solver.passes import Later, Laying
from tidewright.systems.water.solver.tiles import Tiles

NO_ANSWERS: F64 = np.zeros((0, 4))


class Displacement:
    """It waits for nothing: what a laying finds comes back with the next tick's samples."""

    def __init__(self, grid: Grid, backend: Backend, tiles: Tiles, held: F32 | None, answers: F64) -> None:
        self._grid, self._backend, self._tiles, self._layout = grid, backend, tiles, layout_of(grid)
        cells = np.zeros((0, 2)) if held is None else np.argwhere(grid.inner(held[0]))[:, ::-1]
        self._held = boxes_round(grid, cells)  # any that cover what is displaced would do as well
        self._answers = answers
        self._waiting: tuple[Any, F32, Later] | None = None  # the last laying's entities, bins and results

    def answers(self, *, keep: bool) -> F64:
        """For each hull that the last laying answered: its entity, the surface's rise, and a slope to add."""
        self._collect()
        found, self._answers = self._answers, self._answers if keep else NO_ANSWERS
        return found

    def _collect(self) -> None:
        if self._waiting is None:
            return
        (entities, bins, later), self._waiting = self._waiting, None
        rows, self._answers = later.get(), np.empty((len(entities), 4))
        self._answers[:, 0], self._answers[:, 1:] = entities, rows[: len(entities), :3]
        room: Any = bins, rows[len(entities) :].ravel(), np.empty((len(bins), 4), np.int32)
        self._held = room[2][: box_flagged(self._layout, *room)]

    def lay(self, loads: Any, foam: Any, delta: float, substeps: int, dispersive: bool) -> None:
        """Replace the last tick's loads with these, for a step of `delta`."""
        self._collect()
        grid, listed = self._grid, len(loads) + len(foam)
        if not (listed or len(self._held)):
            return
        if not self._backend.has("displaced"):
            self._backend.write("displaced", np.zeros((1, grid.size), np.float32))
        pond: Any = np.array([(grid.cell_size, grid.cell_area, dispersive, delta)], Pond.dtype)
        blots, entities = Blot.empty(len(loads)), np.empty(len(loads), np.int64)
        spots, hulls = np.zeros((len(foam), 4), np.float32), np.zeros((len(loads), 4), np.float32)
        boxes = np.empty((listed + len(self._held), 4), np.int32)
        boxes[listed:] = self._held
        room: Any = blots, blots.view(np.float32), spots, hulls, entities, boxes
        count = make_blots(loads, foam, pond, self._layout, *room)
        overrun = delta * (substeps - 1) / (2 * substeps)  # the end of the substeps is later than their mean
        tick = delta, delta / (1 - FEEDBACK), overrun / grid.cell_size
        self._tiles.touch(boxes)
        job = Laying(blots, spots, hulls[:count], boxes, tick)
        self._waiting = entities[:count], *self._backend.passes.lay(job)
