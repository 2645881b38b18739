"""`Passes` for the two GPU back ends."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import numpy as np

from tidewright.systems.physics.immersion import Immersion
from tidewright.systems.water.solver import discs, points
from tidewright.systems.water.solver.bins import Bins, boxes_round
from tidewright.systems.water.solver.gl_block import Block, list_texture, read_list, send
from tidewright.systems.water.solver.gl_kernels import borrowed
from tidewright.systems.water.solver.gl_pass import Span, compiled
from tidewright.systems.water.solver.grid import F32, GHOSTS, Cells, Grid, Mask, Names, Rectangle
from tidewright.systems.water.solver.mooring import places_of
from tidewright.systems.water.solver.passes import Disc, Later, Laying

if TYPE_CHECKING:
    from tidewright.systems.water.solver.gl_backend import GlBackend

_DISCS = {discs.SPLASH: "SPLASH", discs.DRAIN: "DRAIN", discs.DYE: "DYE"}
_POINTS = {points.DISPLACE: "DISPLACE", points.PUSH: "PUSH", points.FOAM: "FOAM"}
_FORMATS = {1: "r32f", 2: "rg32f", 4: "rgba32f"}


class GlPasses:
    def __init__(self, grid: Grid, backend: GlBackend, *, compute: bool) -> None:
        self._grid, self._backend, self._compute, self._block = grid, backend, compute, Block(backend)
        self._switches = ("PLANE",) * (grid.dimensions == 2) + backend.switches
        self._awash: tuple[int, Cells, Later] | None = None  # with the count of changes at the time
        self._outlines: F32 | None = None  # as they were last sent

    @functools.cached_property
    def _bins(self) -> Bins:
        return Bins(self._grid)

    @contextmanager
    def _working(self) -> Iterator[None]:
        with borrowed(drawing=not self._compute):
            self._backend.bind_uniforms()
            yield

    def _textures(self, names: Names) -> dict[str, Any]:
        backend = self._backend
        return {name: backend.texture(name) for name in names} | {"cover": backend.texture_or_blank("cover")}

    def _over_cells(
        self, name: str, switches: Names, span: Span, reads: Names, writes: Names, **values: object
    ) -> None:
        """`switches` begin with what it is over."""
        backend, textures = self._backend, self._textures(reads + writes)
        values["covered"] = int(backend.has("cover"))
        shader = compiled(name, switches + self._switches, ("cover", *reads), writes, self._compute)
        backend.changed(*writes)
        if self._compute or writes[0] not in reads:
            shader.run(textures, [textures[layer] for layer in writes], span, values)
            return
        spares = [backend.texture(f"new_{layer}", textures[layer].components) for layer in writes]
        shader.run(textures, spares, span, values)
        copy = compiled("copy", switches[:1] + self._switches, ("table", "spare"), (), False)
        for layer, spare in zip(writes, spares, strict=True):
            copy.run(textures | {"spare": spare}, [textures[layer]], span, {})

    def _over_items(
        self, name: str, switches: Names, span: Span, reads: Names, into: str, parts: int, **values: object
    ) -> None:
        textures = self._textures(reads) | {"results": self._backend.texture(into)}
        switches = ("OVER_ITEMS", f"PARTS {parts}", *switches, *self._switches)
        values["covered"] = int(self._backend.has("cover"))
        shader = compiled(name, switches, ("cover", *reads), ("results",), self._compute)
        shader.run(textures, [textures["results"]], span, values, parts)

    def _note(
        self,
        name: str,
        switches: Names,
        count: int,
        reads: Names,
        parts: int,
        into: str = "notes",
        **values: Any,
    ) -> None:
        """Results that only other passes read."""
        list_texture(self._backend, into, count * parts)
        if count:
            self._over_items(name, switches, (0, count, 0, 0), reads, into, parts, **values)

    def _report(
        self, name: str, switches: Names, count: int, reads: Names, parts: int, **values: object
    ) -> tuple[int, Later]:
        """Results for the CPU, and where they start in the block."""
        first, later = self._block.reserve(count * parts)
        self._over_items(name, switches, (first, count, 0, 0), reads, "block", parts, **values)
        return first, later

    def _total(self, name: str, switches: Names, rows: int, reads: Names, **values: Any) -> tuple[int, Later]:
        if rows == 1:
            return self._report(name, switches, 1, reads, 1, **values)
        self._note(name, switches, rows, reads, 1, **values)
        return self._report("total", (), 1, ("notes",), 1, rows=rows)

    def _columns_and_rows(self, cells: Cells, count: int, width: int, row: int) -> F32:
        places = np.zeros((count, width), np.float32)
        places[: cells.size, 1], places[: cells.size, 0] = np.divmod(cells.ravel(), row)
        return places.reshape(-1, 4)

    def take(self, layer: str, cells: Cells) -> Later:
        """A row for each of these texels."""
        switches = f"LAYER {layer}", f"FORMAT {_FORMATS[self._backend.texture(layer).components]}"
        with self._working():
            send(
                self._backend,
                self._columns_and_rows(cells, cells.size, 4, self._backend.texture(layer).width),
            )
            return self._report("take", switches, cells.size, ("table", layer), 1)[1]

    def sample(self, places: F32) -> Later:
        if self._backend.switches:
            self._backend.reach(boxes_round(self._grid, places))
        with self._working():
            send(self._backend, places)
            per_cell = 1 / self._grid.cell_size
            return self._report("sample", (), len(places), ("table", "flow"), 2, per_cell=per_cell)[1]

    def fastest(self, changed: Mask | None) -> Later:
        columns, rows = self._backend.find_fastest().size
        with self._working():
            return self._total("greatest", (), rows, ("fastest",), columns=columns)[1]

    def highest(self) -> Later:
        with self._working():
            return self._total(
                "greatest", ("SURFACE",), self._grid.rows, ("flow",), columns=self._grid.columns
            )[1]

    def awash(self, cells: Cells, depth: float) -> Later:
        if self._awash is None or self._awash[0] != self._backend.changes or self._awash[1] is not cells:
            count = -(-len(cells) // 64)
            self._backend.reach_cells(cells)
            with self._working():
                send(self._backend, self._columns_and_rows(cells, 64 * count, 2, self._grid.width))
                _, later = self._report("awash", (), count, ("table", "flow"), 1, least_depth=depth)
            self._awash = self._backend.changes, cells, later
        return self._awash[2]

    def unrest(self, tiles: Cells) -> Later:
        (frothy, froth), numbers = self._froth(), np.zeros((-(-len(tiles) // 4), 4), np.float32)
        numbers.reshape(-1)[: len(tiles)] = tiles
        with self._working():
            send(self._backend, numbers)
            self._note("unrest", frothy, 4 * len(tiles), ("table", "flow", *froth), 1)
            return self._report("unrest", ("PACK",), len(numbers), ("notes",), 1, tiles=len(tiles))[1]

    def mark_high_water(self, box: Rectangle) -> None:
        if not box.width:
            return
        with self._working():
            self._over_cells("deepest", ("OVER_BOX",), box, ("flow", "deepest"), ("deepest",))

    def round_moving(self, box: Rectangle) -> None:
        frothy, froth = self._froth()
        with self._working():
            self._over_cells("rounding", ("OVER_BOX", *frothy), box, ("flow", *froth), ("flow", *froth))

    def _froth(self) -> tuple[Names, Names]:
        """Its switch and its layer, if there is one."""
        return (("FROTH",), ("froth",)) if self._backend.has("froth") else ((), ())

    def edit_disc(self, kind: int, disc: Disc) -> Later | None:
        left, bottom, columns, rows = disc.box
        self._backend.reach(np.array([(left, left + columns, bottom, bottom + rows)], np.int32))
        box, switch = (left + GHOSTS, bottom + self._grid.ghost_rows, columns, rows), _DISCS[kind]
        values: dict[str, Any] = {"box": box, "placing": disc.placing, "amounts": disc.amounts}
        with self._working():
            if kind == discs.DYE:
                self._over_cells("disc", ("OVER_BOX", switch), box, ("flow", "dye"), ("dye",), **values)
                return None
            values["totals"], later = self._total("disc", (switch,), rows, ("flow",), **values)
            frothy, froth = self._froth() if kind == discs.SPLASH else ((), ())
            edits = ("flow", *froth)
            self._over_cells("disc", ("OVER_BOX", switch, *frothy), box, ("block", *edits), edits, **values)
            return later

    def spread(self, kind: int, table: F32, boxes: Any) -> None:
        edits = ("froth",) if kind == points.FOAM else ("flow",)
        if not self._backend.has(edits[0]):
            return
        self._backend.reach(boxes)
        bins, entries = self._bins.sort(boxes, len(boxes), len(boxes))
        with self._working():
            _, first_bin, first_entry = send(self._backend, table.reshape(-1, 4), bins, entries)
            self._note("points", (), len(table), ("table", "flow"), 1)
            span, reads = (first_bin, len(bins), first_entry, 0), ("table", "notes", "flow", *edits)
            self._over_cells("points", ("OVER_BINS", _POINTS[kind]), span, reads, edits)

    def immerse(self, hulls: Immersion, places: F32 | None) -> Later:
        backend, count, reads = self._backend, len(hulls.poses), ("table", "outlines")
        if backend.switches:
            backend.reach(boxes_round(self._grid, places_of(self._grid, hulls) if places is None else places))
        with self._working():
            if hulls.texels is not self._outlines:
                send(backend, hulls.texels, into="outlines")
                self._outlines = hulls.texels
            list_texture(backend, "answers", 0)
            starts = send(backend, _texels(hulls.poses), *(() if places is None else (places,)))
            values: dict[str, Any] = {"hulls": count, "tick": (hulls.rest_level, hulls.per_delta)}
            values |= {"places": starts[-1], "per_cell": 1 / self._grid.cell_size}
            self._note("sample", ("PROBES",), hulls.probes, (*reads, "flow"), 2, "samples", **values)
            self._note("wet", (), hulls.probes, (*reads, "samples"), 3, "probes", **values)
            return self._report("sum", (), count, (*reads, "samples", "probes", "answers"), 7, **values)[1]

    def lay(self, job: Laying) -> tuple[F32, Later]:
        backend, count, (frothy, froth) = self._backend, len(job.marks), self._froth()
        bins, entries = self._bins.sort(job.boxes, count, count + len(job.spots))
        if not len(bins):  # they have all left the grid
            self.set_answers(np.zeros((len(job.stamps) + 1, 4), np.float32))
            return bins, Later(np.zeros((0, 4), np.float32))
        backend.reach(job.boxes)
        with self._working():
            lists = _texels(job.marks), _texels(job.stamps), job.spots, bins, entries
            _, stamps, spots, first_bin, first_entry = send(backend, *lists)
            span, half = (first_bin, len(bins), first_entry, 0), 0.5 / self._grid.cell_size
            reads, found, edits = ("table", "blots"), ("claims", "tilts"), ("flow", "displaced", *froth)
            self._note("load", (), count, ("table", "samples", "probes"), 8, "blots", stamps=stamps)
            self._over_cells("claim", ("OVER_BINS",), span, (*reads, *edits[:2]), found, half_per_cell=half)
            self._note("feel", (), count, ("blots", "flow", *found), 2, tick=job.tick)
            wanted = (*reads, "notes", "claims", *edits)
            self._over_cells("lay", ("OVER_BINS", *frothy), span, wanted, edits, spots=spots - count)
            self._note("answer", (), len(job.stamps), ("table", "notes"), 1, "answers", stamps=stamps)
            held = "held", (), (len(bins) + 3) // 4, ("table", "claims", "displaced"), 1
            return bins, self._report(*held, bins=(first_bin, len(bins)))[1]

    def get_answers(self, count: int) -> F32:
        return read_list(self._backend, "answers", count)

    def set_answers(self, rows: F32) -> None:
        with self._working():
            send(self._backend, rows, into="answers")


def _texels(records: Any) -> Any:
    return records.view(np.float32).reshape(-1, 4)
