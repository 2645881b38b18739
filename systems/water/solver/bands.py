"""A large grid's layers as a tree's snapshots hold them: in bands, which they share until those change.

So a snapshot costs what has been stepped since the last, however large the grid is.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from tidewright.ecs.world.errors import InvalidValueError
from tidewright.systems.water.solver import checks
from tidewright.systems.water.solver.backend import Backend
from tidewright.systems.water.solver.grid import F32, LAYERS, Grid, Mask
from tidewright.systems.water.solver.pages import sparse_copy
from tidewright.systems.water.solver.strips import cells_of

BAND_CELLS = 1 << 16  # at least
_SINGLES = ("displaced", "deepest")


def _axis(rows: int, columns: int) -> int:
    """That which is cut, in an array of (channels, height, width): the longer."""
    return 1 if rows >= columns else 2


class Bands:
    def __init__(self, grid: Grid, backend: Backend) -> None:
        self._grid, self._backend, self._axis = grid, backend, _axis(grid.rows, grid.columns)
        length, breadth = max(grid.height, grid.width), min(grid.height, grid.width)
        self._span = -(-BAND_CELLS // breadth)
        self._cuts = list(range(self._span, length, self._span))
        self._layers: dict[str, list[F32]] = {}

    def forget(self, layer: str) -> None:
        self._layers.pop(layer, None)

    def latest(self, layers: list[str], changed: Mask) -> dict[str, list[F32]]:
        """Nothing may write to these. `changed` has the tiles that may differ from the last."""
        few = 4 * np.count_nonzero(changed) < changed.size
        self._layers = {name: self._layers[name] for name in layers if few and name in self._layers}
        if self._layers and changed.any():
            self._renew(changed)
        for name in layers:
            if name not in self._layers:
                whole = self._grid.unfold(self._backend.read(name))
                self._layers[name] = list(
                    map(sparse_copy if few else np.ndarray.copy, np.split(whole, self._cuts, self._axis))
                )
        found = {name: list(self._layers[name]) for name in layers}
        if "displaced" in found and not any(band.any() for band in found["displaced"]):
            del found["displaced"]  # as after a restore
        return found

    def _renew(self, changed: Mask) -> None:
        cells = cells_of(self._grid, changed)
        places = list(np.divmod(cells, self._grid.width))
        numbers, places[self._axis - 1] = np.divmod(places[self._axis - 1], self._span)
        values = {name: self._backend.take(name, cells) for name in self._layers}
        for number in np.flatnonzero(np.bincount(numbers)).tolist():
            own = np.flatnonzero(numbers == number)
            for name, bands in self._layers.items():
                band = bands[number] = bands[number].copy()
                at = places[0][own] * band.shape[2] + places[1][own]
                for plane, taken in zip(band, values[name], strict=True):
                    plane.put(at, taken.take(own))


def joined(state: Mapping[str, Any], grid: Grid) -> dict[str, Any]:
    """A state with whole fields in place of its bands."""
    whole, layers = dict(state), state["bands"]
    if not (isinstance(layers, Mapping) and isinstance(state["fields"], Mapping)):
        raise InvalidValueError("bands and fields must be dictionaries.")
    fields = whole["fields"] = dict(state["fields"])
    for layer, bands in layers.items():
        names = (layer,) if layer in _SINGLES else LAYERS.get(layer, ())
        try:
            values = np.concatenate(bands, _axis(grid.rows, grid.columns))
        except (TypeError, ValueError):
            raise InvalidValueError(f"the bands of {layer!r:.20} do not fit together.") from None
        values = checks.field(f"{layer!s:.20}", values, (len(names), grid.height, grid.width))
        if layer in _SINGLES:
            (whole if layer == "deepest" else fields)[layer] = grid.inner(values.reshape(-1))
        else:
            fields.update(zip(names, values, strict=True))
    return whole
