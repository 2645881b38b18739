"""`Passes` for the back end that needs no GPU, whose kernels change its arrays in place."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from tidewright.systems.water.solver import discs, laying, points
from tidewright.systems.water.solver.backend import Backend
from tidewright.systems.water.solver.bins import NAME, Bins
from tidewright.systems.water.solver.cpu_kernel import LANES, NO_LAYER
from tidewright.systems.water.solver.grid import BED, DEPTH, F32, Cells, Grid, Mask, Rectangle
from tidewright.systems.water.solver.passes import Disc, Later, Laying
from tidewright.systems.water.solver.rounding import round_moving
from tidewright.systems.water.solver.sampling import sample_places
from tidewright.systems.water.solver.twins import Lake
from tidewright.systems.water.solver.uniforms import FILM
from tidewright.systems.water.solver.unrest import LEVEL, find_unrest


class TwinPasses:
    def __init__(self, grid: Grid, backend: Backend, zeros: Callable[..., Any]) -> None:
        self._grid, self._backend, self._zeros = grid, backend, zeros
        self._shape = grid.columns, grid.rows, grid.width, grid.first

    @functools.cached_property
    def _bins(self) -> Bins:
        return Bins(self._grid)

    @functools.cached_property
    def _cells(self) -> Any:
        return self._zeros((self._grid.size,), laying.Cell.dtype)

    @functools.cached_property
    def _sums(self) -> Any:
        return self._zeros((self._grid.size, 2), np.float32)

    @functools.cached_property
    def _claims(self) -> Any:
        return self._zeros((3, self._grid.size + LANES), np.float32)

    @functools.cached_property
    def _scratch(self) -> tuple[Any, Any]:
        return np.zeros(laying.NOTES, np.float32), self._zeros((self._grid.size,), laying.Share.dtype)

    def _layer(self, name: str) -> Any:
        return self._backend.read(name) if self._backend.has(name) else NO_LAYER

    def _lake(self) -> Lake:
        return Lake(*self._shape, self._layer("flow"), self._layer("cover"), self._layer("froth"))

    def sample(self, places: F32) -> Later:
        given: Any = places
        found: Any = np.empty((len(places), 8), np.float32)
        sample_places(self._lake(), given, np.float32(1 / self._grid.cell_size), found)
        return Later(found.reshape(-1, 4))

    def fastest(self, changed: Mask | None) -> Later:
        return _row(0, self._backend.fastest_signal(changed))

    def highest(self) -> Later:
        flow = self._grid.inner(self._layer("flow"))
        return _row(0, (flow[DEPTH] + flow[BED]).max())

    def awash(self, cells: Cells, depth: float) -> Later:
        flags = np.zeros(-(-len(cells) // 64) * 64, bool)
        flags[: len(cells)] = self._layer("flow")[DEPTH].take(cells) >= np.float32(depth)
        return Later(np.packbits(flags, bitorder="little").view("<u2").astype(np.float32).reshape(-1, 4))

    def unrest(self, tiles: Any) -> Later:
        found: Any = np.zeros(len(tiles), np.float32)
        find_unrest(self._lake(), tiles, LEVEL, FILM, found)
        return Later(found)

    def mark_high_water(self, box: Rectangle) -> None:
        part = slice(box.bottom, box.bottom + box.height), slice(box.left, box.left + box.width)
        deepest, depth = (self._grid.unfold(self._layer(name)[0])[part] for name in ("deepest", "flow"))
        np.maximum(deepest, depth, out=deepest)

    def round_moving(self, box: Rectangle) -> None:
        round_moving(self._lake(), *box)

    def edit_disc(self, kind: int, disc: Disc) -> Later | None:
        lake = self._lake()
        box: Any = np.array(disc.box, np.int64)
        numbers: Any = np.array(disc.placing, np.float32), np.array(disc.amounts, np.float32)
        return _row(discs.edit_disc(lake, self._layer("dye"), kind, box, *numbers), 0)

    def spread(self, kind: int, table: Any, boxes: Any) -> None:
        if kind != points.FOAM or self._backend.has("froth"):
            points.spread(self._lake(), kind, table, boxes, self._sums)

    def lay(self, job: Laying) -> tuple[F32, Later]:
        bins: Any = self._bins.sort(job.boxes, 0, 0)[0]
        bins[:, NAME].sort()  # they have no entries, and this is the order of their cells in memory
        lake, displaced = self._lake(), self._layer("displaced")[0]
        cells, layout, half = self._cells, self._bins.layout, np.float32(0.5 / self._grid.cell_size)
        answers: Any = np.zeros((len(job.hulls) + (len(bins) + 3) // 4, 4), np.float32)
        tick: Any = np.array(job.tick, np.float32)
        laying.claim_cells(
            lake, displaced, self._claims, cells, layout, bins, job.blots, job.spots, job.boxes, half
        )
        laying.lay_loads(
            lake, displaced, cells, layout, bins, job.blots, job.hulls, tick, *self._scratch, answers
        )
        return bins, Later(answers)


def _row(total: float, greatest: float) -> Later:
    return Later(np.array([[total, 0, greatest, 0]], np.float32))
