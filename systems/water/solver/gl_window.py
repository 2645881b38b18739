"""Textures to draw from, for a back end whose layers are not such textures themselves."""

import numpy as np

from tidewright.systems.water.solver.gl_kernels import borrowed
from tidewright.systems.water.solver.gl_layers import GlLayers
from tidewright.systems.water.solver.grid import F32, GHOSTS, Grid, Mask, Names, Rectangle
from tidewright.systems.water.solver.strips import TILE, tile_counts


class GlWindow(GlLayers):
    """Holds a rectangle of each layer. Layers are given to it as (channels, height, width)."""

    def __init__(self, grid: Grid, rectangle: Rectangle) -> None:
        super().__init__(grid, rectangle[2:])
        self.rectangle, self.loaded = rectangle, set[str]()
        self.stale: Mask = np.zeros(tile_counts(grid.rows, grid.columns), bool)

    def load(self, layer: str, values: F32 | None) -> bool:
        """Unless it is there already. Returns whether it was not."""
        if layer in self.loaded:
            return False
        self.loaded.add(layer)
        if values is None:
            self.write(layer, None)
        else:
            self.send(layer, values, self.rectangle)
        return True

    def send(self, layer: str, values: F32, part: Rectangle) -> None:
        left, bottom, width, height = part
        texels = np.empty((height, width, len(values)), np.float32)
        for channel, plane in enumerate(values):  # quicker than transposing
            texels[..., channel] = plane[bottom : bottom + height, left : left + width]
        place = left - self.rectangle.left, bottom - self.rectangle.bottom, width, height
        with borrowed(drawing=False):
            self.texture(layer, len(values)).write(texels, viewport=place)

    def stale_part(self) -> Rectangle | None:
        if self.stale.all():
            return self.rectangle
        rows, columns = np.flatnonzero(self.stale.any(axis=1)), np.flatnonzero(self.stale.any(axis=0))
        if not rows.size:
            return None
        left, bottom, width, height = self.rectangle
        right = min(int(columns[-1] + 1) * TILE + 2 * GHOSTS, left + width)
        top = min(int(rows[-1] + 1) * TILE + 2 * GHOSTS, bottom + height)
        left, bottom = max(int(columns[0]) * TILE, left), max(int(rows[0]) * TILE, bottom)
        return Rectangle(left, bottom, right - left, top - bottom) if left < right and bottom < top else None

    def finish(self, layers: Names, first_unit: int) -> Rectangle:
        self.stale[:] = False
        self.use(layers, first_unit)
        return self.rectangle


class GlWindows:
    """One for the whole grid, as a material needs, and one that follows the view."""

    def __init__(self, grid: Grid) -> None:
        self._grid, self._windows = grid, dict[bool, GlWindow]()

    def over(self, rectangle: Rectangle, changed: Mask) -> GlWindow:
        whole = rectangle[2:] == (self._grid.width, self._grid.height)
        window = self._windows.get(whole)
        if window is None or window.rectangle[2:] != rectangle[2:]:
            if window is not None:
                window.release()
            window = self._windows[whole] = GlWindow(self._grid, rectangle)
        elif window.rectangle != rectangle:
            window.rectangle, window.loaded = rectangle, set()
        for one in self._windows.values():
            one.stale |= changed
        return window

    def forget(self, layer: str) -> None:
        for window in self._windows.values():
            window.loaded.discard(layer)

    def release(self) -> None:
        while self._windows:
            self._windows.popitem()[1].release()
