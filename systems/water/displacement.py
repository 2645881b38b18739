"""Keeps what hulls displace in a water's depth, touching only the cells that are or were beneath them."""

from __future__ import annotations

import math
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from tidewright.ecs.world.arrays import some
from tidewright.systems.water import laying
from tidewright.systems.water.laying import Cell, Patchwork, Pond
from tidewright.systems.water.solver.basin import Basin
from tidewright.systems.water.solver.disturbances import stored
from tidewright.systems.water.solver.grid import GHOSTS
from tidewright.systems.water.solver.uniforms import COURANT

_LISTS: WeakKeyDictionary[Basin, tuple[Any, Any, int]] = WeakKeyDictionary()
"""A cache of the cells in which something is displaced: `Patchwork`'s slots and cells, and how many."""


def _loaded_cells(displaced: Any) -> tuple[Any, Any, int]:
    slots, cells = np.full(len(displaced), -1, np.int32), np.empty(len(displaced), np.int64)
    count = len(loaded := np.flatnonzero(displaced))
    slots[loaded], cells[:count] = np.arange(count), loaded
    return slots, cells, count


def displace(basin: Basin, loads: Any, delta: float) -> None:
    """Replace the last tick's loads with these, for a step of `delta`."""
    cpu, grid, backend = basin.cpu, basin.grid, basin.backend
    if cpu.displaced is None:
        if not len(loads):
            return
        cpu.displaced = np.zeros(grid.size, np.float32)
    slots, listed, count = _LISTS.get(basin) or _loaded_cells(cpu.displaced)
    arrays: Any = slots, listed, basin.liquid, cpu.displaced
    first = grid.ghost_rows * grid.width + GHOSTS
    layout = grid.columns, grid.rows, grid.width, first, grid.cell_size, grid.cell_area
    substeps = max(math.ceil(delta * cpu.fastest / (COURANT * grid.cell_size)), 1)
    overrun = delta * (substeps - 1) / (2 * substeps)
    pond: Any = np.array([(*layout, cpu.settings.dispersive, delta, overrun)], Pond.dtype)
    work = Patchwork(*arrays)
    if count := laying.list_cells(loads, pond, work, count):
        places, cells = listed[:count], Cell.zeros(count)
        flow: Any = np.ascontiguousarray(backend.take("flow", places))
        laying.lay_loads(loads, pond, work, cells, flow)
        backend.put("flow", places, flow)
        cpu.displaced[places[cpu.solid.take(places)]] = 0  # it went with the cell's water
        if backend.has("froth") and some(foamy := cells["open"] & (cells["foam"] > 0)):
            froth = backend.take("froth", places[foamy])
            froth[0] = stored(np.minimum(froth[0] + cells["foam"][foamy] / laying.UNIT, 1))
            backend.put("froth", places[foamy], froth)
    _LISTS[basin] = slots, listed, laying.keep_loaded(work, count)
