"""`Passes` for the back end that needs no GPU, whose kernels change its arrays in place."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from tidewright.systems.physics.immersion import Immersion
from tidewright.systems.physics.kernels.sum_records import Probe, Sample
from tidewright.systems.water.solver import discs, laying, points
from tidewright.systems.water.solver.backend import Backend
from tidewright.systems.water.solver.bins import NAME, Bins
from tidewright.systems.water.solver.blots import Blot, make_blots
from tidewright.systems.water.solver.cpu_kernel import LANES, NO_LAYER
from tidewright.systems.water.solver.grid import BED, DEPTH, F32, Cells, Grid, Mask, Rectangle
from tidewright.systems.water.solver.mooring import places_of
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
        self._samples, self._probes = Sample.zeros(0), Probe.zeros(0)
        self._answers: Any = np.zeros((0, 4), np.float32)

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

    def immerse(self, hulls: Immersion, places: F32 | None) -> Later:
        found = self.sample(places_of(self._grid, hulls) if places is None else places).get()
        self._samples = np.ndarray(hulls.probes, Sample.dtype, found)
        self._probes, sums = hulls.sum_on_cpu(self._samples, self._answers)
        return Later(sums)

    def lay(self, job: Laying) -> tuple[F32, Later]:
        bins: Any = self._bins.sort(job.boxes, 0, 0)[0]
        bins[:, NAME].sort()  # they have no entries, and this is the order of their cells in memory
        lake, displaced = self._lake(), self._layer("displaced")[0]
        cells, layout, half = self._cells, self._bins.layout, np.float32(0.5 / self._grid.cell_size)
        blots, self._answers = Blot.empty(len(job.marks)), np.zeros((len(job.stamps), 4), np.float32)
        flags: Any = np.empty(len(bins), np.float32)
        tick: Any = np.array(job.tick, np.float32)
        make_blots(
            job.marks, job.stamps, self._samples, self._probes, layout.rows > 1, blots, blots.view(np.float32)
        )
        laying.claim_cells(
            lake, displaced, self._claims, cells, layout, bins, blots, job.spots, job.boxes, half
        )
        found = *self._scratch, self._answers, flags
        laying.lay_loads(lake, displaced, cells, layout, bins, blots, job.stamps, tick, *found)
        return bins, Later(flags)

    def get_answers(self, count: int) -> F32:
        return np.asarray(self._answers[:count])

    def set_answers(self, rows: F32) -> None:
        self._answers = np.ascontiguousarray(rows)


def _row(total: float, greatest: float) -> Later:
    return Later(np.array([[total, 0, greatest, 0]], np.float32))
