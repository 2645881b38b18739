"""A GPU back end that holds only the tiles that are wet, or have been used. pages.py explains it."""

from typing import Any

import numpy as np

from tidewright.systems.water.solver.gl_backend import GlBackend
from tidewright.systems.water.solver.gl_kernels import LIST_WIDTH, TileList, borrowed, kernel, pages_unit
from tidewright.systems.water.solver.gl_layers import download
from tidewright.systems.water.solver.gl_window import GlWindows
from tidewright.systems.water.solver.grid import DEPTH, F32, Cells, Grid, Mask, Names, Rectangle
from tidewright.systems.water.solver.pages import (
    COLUMN,
    SHIFT,
    Pages,
    as_pages,
    atlas_size,
    copy_unless_zero,
    untouched_zeros,
)
from tidewright.systems.water.solver.strips import TILE, Modes, tiles_over, tiles_with
from tidewright.systems.water.solver.tiles import mark_boxes


class PagedBackend(GlBackend):
    """Each layer is also kept on the CPU as it was written, which stays true where it has no page."""

    switches = ("PAGED",)

    def __init__(self, grid: Grid, *, compute: bool) -> None:
        self._pages, self._written = Pages(grid), dict[str, F32]()
        self._level_tables: list[Any] = []
        self._windows = GlWindows(grid)
        super().__init__(grid, compute=compute, size=atlas_size(0))
        with borrowed(drawing=False):
            self._send_tables()

    def write(self, layer: str, values: F32 | None) -> None:
        if values is None or layer in self._written:
            super().write(layer, None)
            self._written.pop(layer, None)
        self._windows.forget(layer)
        if values is None:
            return
        if layer == "flow":
            self._claim(tiles_with(self._grid.inner(values[DEPTH]) != 0))
        rows, columns = self._pages.table.shape
        self._written[layer] = untouched_zeros((len(values), rows * TILE, columns * TILE))
        copy_unless_zero(self._cropped(self._written[layer]), self._grid.unfold(values))
        with borrowed(drawing=False):
            self.texture(layer, len(values))
            self._send_pages(layer, 1)
        self._unprepare(layer)

    def _cropped(self, values: F32) -> F32:
        return values[:, SHIFT : SHIFT + self._grid.height, SHIFT : SHIFT + self._grid.width]

    def _send_pages(self, layer: str, first: int) -> None:
        slots, across = self._pages.pages, self._pages.table.shape[1]
        while first < len(slots):
            end = min(first - first % COLUMN + COLUMN, len(slots))
            texels = np.ascontiguousarray(as_pages(self._written[layer])[np.divmod(slots[first:end], across)])
            place = first // COLUMN * TILE, first % COLUMN * TILE, TILE, (end - first) * TILE
            self._textures[layer].write(texels, viewport=place)
            first = end

    def _claim(self, tiles: Mask) -> None:
        pages, first, before = self._pages, len(self._pages.pages), self._pages.resident
        if not pages.claim(tiles):
            return
        self.changed(*self._copies)
        self._unprepared |= pages.resident & ~before
        with borrowed(drawing=False):
            if len(pages.pages) > self._size[0] // TILE * COLUMN:
                self.enlarge(atlas_size(len(pages.pages)))
            for layer in self._written:
                self._send_pages(layer, first)
            self._send_tables()

    def _send_tables(self) -> None:
        entries = np.concatenate([table.ravel() for table in (self._pages.table, *self._level_tables)])
        rows = len(entries) // LIST_WIDTH + 1
        if "pages" in self._textures and self._textures["pages"].height < rows:
            self._drop("pages")
        texels = np.zeros(rows * LIST_WIDTH, np.float32)
        texels[: len(entries)] = entries
        self.texture("pages", 1, (LIST_WIDTH, rows)).write(texels, viewport=(0, 0, LIST_WIDTH, rows))

    def reach(self, boxes: Any) -> None:
        marks = np.zeros_like(self._unprepared)
        mark_boxes(boxes, marks)
        self._claim(marks)

    def reach_cells(self, cells: Cells) -> None:
        marks = np.zeros_like(self._unprepared)
        marks[tiles_over(self._grid, cells)] = True
        self._claim(marks)

    def schedule(self, modes: Modes) -> None:
        self._claim(modes > 0)
        super().schedule(modes)

    def _held(self) -> Mask:
        return self._pages.resident

    def _place_levels(self, lists: list[TileList], modes: list[Modes]) -> list[TileList]:
        """Nothing of a coarser level outlasts a step, so its slots are simply in the order of its list."""
        self._level_tables = [np.cumsum(found > 0).reshape(found.shape) * (found > 0) for found in modes[1:]]
        self._send_tables()
        first, across = self._pages.table.size, self._pages.table.shape[1]
        placed = [
            one._replace(table=(0, across, TILE - 2 + 2 * index)) for index, one in enumerate(lists[:2])
        ]
        for index, (one, table) in enumerate(zip(lists[2:], self._level_tables, strict=True), 1):
            placed.append(one._replace(table=(first, table.shape[1], 0)))
            first += table.size
            for name in (f"nodes{index}", f"sums{index}"):
                if name in self._textures and self._textures[name].width // TILE * COLUMN <= one.length:
                    self._drop(name)
                self.texture(name, 4, atlas_size(one.length))
        return placed

    def bind_uniforms(self) -> None:
        super().bind_uniforms()
        self._textures["pages"].use(pages_unit())

    def read(self, layer: str) -> F32:
        whole, texture = self._written[layer].copy(), self._textures[layer]
        atlas = as_pages(download(texture).T.reshape(-1, texture.height, texture.width))
        columns, rows = np.divmod(np.arange(1, len(self._pages.pages)), COLUMN)
        as_pages(whole)[np.divmod(self._pages.pages[1:], self._pages.table.shape[1])] = atlas[rows, columns]
        return self._cropped(whole).reshape(len(whole), -1)

    def take(self, layer: str, cells: Cells) -> F32:
        values = self._cropped(self._written[layer])[:, *np.divmod(cells, self._grid.width)]
        places, held = self._pages.locate(cells, self._size[0])
        values[:, held] = super().take(layer, places[held])
        return values

    def put(self, layer: str, cells: Cells, values: F32, first: int = 0) -> None:
        self.reach_cells(cells)
        super().put(layer, self._pages.locate(cells, self._size[0])[0], values, first)

    def bind(self, layers: Names, first_unit: int, wanted: Rectangle, changed: Mask) -> Rectangle:
        window = self._windows.over(wanted, changed)
        copy = kernel("window", frozenset(("PLANE", "PAGED")), ("layer",), ("seen",), False)
        for layer in layers:
            written = self._written.get(layer)
            fresh = window.load(layer, None if written is None else self._cropped(written))
            if written is not None and (fresh or window.stale_part()):
                with borrowed(drawing=True):
                    self.bind_uniforms()
                    copy.set({"corner": wanted[:2]})
                    copy.run([self._textures[layer]], [window.texture(layer)])
        return window.finish(layers, first_unit)

    def release(self) -> None:
        super().release()
        self._windows.release()
        self._written.clear()
