"""Where each cell lies in memory, and what is stored for it."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

F32 = NDArray[np.float32]
F64 = NDArray[np.float64]
Mask = NDArray[np.bool_]
Cells = NDArray[np.intp]
Names = tuple[str, ...]  # of layers or textures

GHOSTS = 2  # rings of cells round the grid, so that no stencil has to ask where the edge is

# A layer is one texture on the GPU, and an array (channels, cells) on the CPU.
LAYERS = {
    # u is on the cell's right face and v on its top face.
    "flow": ("depth", "u", "v", "bed"),
    "froth": ("foam", "wetness"),
    # The colour is multiplied by the concentration, so that dyes mix as they are carried.
    "dye": ("dye_red", "dye_green", "dye_blue", "dye"),
    # Worked out from the ice, obstacles and sources. `supply` is in m/s of depth.
    "cover": ("ice", "solid", "supply", "body"),
    # Worked out from friction by place and Manning's n: a drag coefficient and g n² for each face.
    "roughness": ("right_drag", "right_manning", "top_drag", "top_manning"),
}
DEPTH, U, V, BED = range(4)
FOAM, WETNESS = range(2)
ICE, SOLID, SUPPLY, CLOSED = range(4)
NEW_DEPTH, FLUX, HEAD = 0, 1, 3  # what the mass pass hands on; there is a flux for each axis


class Rectangle(NamedTuple):
    """Of a layer, so counting from its first ghost."""

    left: int
    bottom: int
    width: int
    height: int


class Grid:
    """Cells are numbered row by row, ghosts included. A side view has no ghost rows."""

    def __init__(self, rows: int, columns: int, cell_size: float) -> None:
        self.rows, self.columns, self.cell_size = rows, columns, cell_size
        self.dimensions = 1 if rows == 1 else 2
        self.ghost_rows = 0 if rows == 1 else GHOSTS
        self.width, self.height = columns + 2 * GHOSTS, rows + 2 * self.ghost_rows
        self.size = self.width * self.height
        self.cell_area = cell_size if rows == 1 else cell_size * cell_size
        """In square metres. A side view is one metre broad."""
        self.strides: tuple[int, ...] = (1, self.width)[: self.dimensions]
        """The distance in memory to the next cell along each axis."""
        self.first, self.up = self.ghost_rows * self.width + GHOSTS, self.width * (rows > 1)
        """The first real cell, and the distance to the one above, which is 0 in a side view."""

    def cell(self, column: Cells, row: Cells | int) -> Cells:
        return column + ((row + self.ghost_rows) * self.width + GHOSTS)

    def unfold(self, flat: NDArray[Any]) -> NDArray[Any]:
        """A view of (..., cells) as (..., height, width)."""
        return flat.reshape(*flat.shape[:-1], self.height, self.width)

    def inner(self, flat: NDArray[Any], right: int = 0, up: int = 0) -> NDArray[Any]:
        """A view of (..., cells) as (..., rows, columns), shifted by some cells."""
        row, column = self.ghost_rows + up, GHOSTS + right
        return self.unfold(flat)[..., row : row + self.rows, column : column + self.columns]

    def padded(self, values: NDArray[Any], *, repeat: bool = False) -> NDArray[Any]:
        """(rows, columns) as (cells,), with ghosts that are zero or repeat the edge."""
        rings = ((self.ghost_rows, self.ghost_rows), (GHOSTS, GHOSTS))
        return (np.pad(values, rings, mode="edge") if repeat else np.pad(values, rings)).ravel()

    def with_ghosts(self, cells: Cells, values: F32) -> tuple[Cells, F32]:
        """Real cells and their values, and then the ghosts that repeat them."""
        for stride, count in zip(self.strides, (self.columns, self.rows), strict=False):
            along = (cells // stride if stride > 1 else cells % self.width) - GHOSTS
            parts = [(cells, values)]
            for at_edge, way in ((along == 0, -stride), (along == count - 1, stride)):
                parts += [(cells[at_edge] + ring * way, values[at_edge]) for ring in range(1, GHOSTS + 1)]
            cells, values = map(np.concatenate, zip(*parts, strict=True))
        return cells, values

    def disc(self, x: float, y: float, radius: float) -> tuple[Cells, F64]:
        """The cells within `radius` of a point, all in cells, and each one's (distance / radius) squared."""

        def span(centre: float, count: int) -> Cells:
            low, high = max(centre - radius, 0.0), min(centre + radius + 1, count)
            return np.arange(int(low), int(high)) if low < high else np.arange(0)

        columns = span(x, self.columns)
        rows = span(y, self.rows)[:, None] if self.rows > 1 else np.zeros((1, 1), np.intp)
        across, along = columns + 0.5 - x, (rows + 0.5 - y) * (self.rows > 1)
        reach = (across * across + along * along) / (radius * radius)
        within = reach < 1
        return self.cell(columns, rows)[within], reach[within]
