"""A large picture, with a texture of its own, cut into rectangles so that its clear parts cost nothing."""

from __future__ import annotations

import numpy as np
from arcade import ArcadeContext, gl
from numpy.typing import NDArray
from PIL import Image

from tidewright.systems.render.gl.bitmaps import bitmap, bottom_up

CELL = 64
"""Pixels. On llvmpipe, finer cells cost more in vertices than they save in filling."""
FEWEST_OPAQUE = 12
"""Cells. Fewer do not repay a draw of their own, without blending."""
CLEAR, TRANSLUCENT, OPAQUE = range(3)
_CORNERS = [0, 1, 2, 1, 0, 3, 0, 3, 2, 1, 2, 3]
"""Two triangles, from left, bottom, right and top."""


class LargeImage:
    def __init__(self, context: ArcadeContext, image: Image.Image) -> None:
        """`image` is premultiplied."""
        self.texels = image.width * image.height
        self.texture = bitmap(context, image.size, bottom_up(image))
        cover = coverage(np.asarray(image.getchannel(3))[::-1])
        if np.count_nonzero(cover == OPAQUE) < FEWEST_OPAQUE:
            cover = np.minimum(cover, TRANSLUCENT)
        opaque, translucent = (rectangles(cover == kind) for kind in (OPAQUE, TRANSLUCENT))
        pixels = np.array(opaque + translucent, float).reshape(-1, 4) * CELL
        corners = np.minimum(pixels / (image.size * 2), 1.0)
        self.opaque_vertices, self.vertices = 6 * len(opaque), 6 * len(corners)
        buffer = context.buffer(data=corners[:, _CORNERS].astype(np.float32).tobytes() or bytes(8))
        self.corners = gl.BufferDescription(buffer, "2f", ["uv"])
        self.geometry: gl.Geometry | None = None
        """The batch makes it, as it reads the batch's items."""


def coverage(alpha: NDArray[np.uint8]) -> NDArray[np.intp]:
    """`CLEAR`, `TRANSLUCENT` or `OPAQUE` for each cell, and the texel past it that filtering reaches."""

    def over_cells(extreme: np.ufunc, values: NDArray[np.uint8]) -> NDArray[np.uint8]:
        starts = np.arange(0, len(values), CELL)
        before, after = values[np.maximum(starts - 1, 0)], values[np.minimum(starts + CELL, len(values) - 1)]
        within = np.stack([extreme.reduce(values[start : start + CELL]) for start in starts.tolist()])
        return np.asarray(extreme(within, extreme(before, after)).T)

    least, most = (over_cells(extreme, over_cells(extreme, alpha)) for extreme in (np.minimum, np.maximum))
    return np.where(least == 255, OPAQUE, np.where(most == 0, CLEAR, TRANSLUCENT))


def rectangles(cells: NDArray[np.bool_]) -> list[list[int]]:
    """Left, bottom, right and top of rectangles that cover the true cells once."""
    found: list[list[int]] = []
    growing: dict[tuple[int, int], list[int]] = {}
    for row, changes in enumerate(np.diff(cells, axis=1, prepend=False, append=False)):
        below, growing = growing, {}
        for left, right in np.flatnonzero(changes).reshape(-1, 2).tolist():
            if (left, right) not in below:
                found.append([left, row, right, row])
            growing[left, right] = below.get((left, right)) or found[-1]
            growing[left, right][3] = row + 1
    return found
