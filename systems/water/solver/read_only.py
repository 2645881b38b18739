"""The half of `Water` that looks at it: its fields, its settings and its textures."""

from typing import Any, Generic, Self, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike

from tidewright.ecs.world.errors import FreedError
from tidewright.systems.water.solver import checks, sampling
from tidewright.systems.water.solver.basin import Basin
from tidewright.systems.water.solver.grid import BED, DEPTH, F32, F64, GHOSTS, LAYERS, Mask, Rectangle, U, V
from tidewright.systems.water.solver.layers import SAVED_LAYERS
from tidewright.systems.water.solver.sampling import WaterSample
from tidewright.systems.water.solver.state import SETTING_CHECKS, check_roughness, to_state

T = TypeVar("T")
_DRAWN = ("flow", "froth", "dye", "cover")


class ReadOnlyWater:
    """Nothing here changes the water. Arrays are fresh copies of shape (rows, columns)."""

    _held: Basin | None = None
    _backend_name: str

    @property
    def _basin(self) -> Basin:
        if self._held is None:
            raise FreedError("This Water has been released.")
        return self._held

    def _layer(self, layer: str) -> F32:
        """A view of (channels, rows, columns), which is zero for a layer that is switched off."""
        basin = self._basin
        if not basin.backend.has(layer):
            return np.zeros((len(LAYERS[layer]), *self.shape), np.float32)
        return basin.grid.inner(basin.backend.read(layer))

    def _channel(self, layer: str, channel: int) -> F32:
        return np.array(self._layer(layer)[channel], np.float32, order="C")

    @property
    def backend(self) -> str:
        """`compute`, `fragment` or `numpy`."""
        return self._backend_name

    @property
    def shape(self) -> tuple[int, int]:
        """(rows, columns). One row is a side view, one metre broad."""
        return self._basin.grid.rows, self._basin.grid.columns

    @property
    def cell_size(self) -> float:
        """The side of a cell, in metres."""
        return self._basin.grid.cell_size

    @property
    def time(self) -> float:
        """Simulated seconds so far."""
        return self._basin.cpu.time

    @property
    def depth(self) -> F32:
        """In metres, ice included."""
        return self._channel("flow", DEPTH)

    @property
    def surface(self) -> F32:
        """Bed plus depth, in metres."""
        flow = self._layer("flow")
        surface: F32 = np.add(flow[DEPTH], flow[BED], order="C")
        return surface

    @property
    def velocity(self) -> F32:
        """(rows, columns, 2) at the cell centres, in m/s."""
        grid, flow = self._basin.grid, self._basin.backend.read("flow")
        velocity = np.zeros((*self.shape, 2), np.float32)
        velocity[..., 0] = (grid.inner(flow[U]) + grid.inner(flow[U], right=-1)) / 2
        if grid.dimensions == 2:
            velocity[..., 1] = (grid.inner(flow[V]) + grid.inner(flow[V], up=-1)) / 2
        return velocity

    @property
    def volume(self) -> float:
        """Of all the water and ice, in m³. It leaves out what hulls displace, which `depth` includes."""
        basin, total = self._basin, self.depth.sum(dtype=np.float64)
        if basin.backend.has("displaced"):
            total -= basin.backend.read("displaced")[0].sum(dtype=np.float64, where=~basin.cpu.solid)
        return float(total) * basin.grid.cell_area

    @property
    def foam(self) -> F32:
        """The share of each cell that foam covers, from 0 to 1."""
        return self._channel("froth", 0)

    @property
    def wetness(self) -> F32:
        """1 under water, fading to 0 on land that the water has left. Kept only while `foaming`."""
        return self._channel("froth", 1)

    @property
    def dye(self) -> F32:
        """(rows, columns, 4): the dye's red, green and blue, and its concentration, each from 0 to 1."""
        dye = np.moveaxis(self._layer("dye"), 0, -1).copy()
        dye[..., :3] = np.minimum(dye[..., :3] / np.maximum(dye[..., 3:], 1e-6), 1)
        return dye

    @property
    def frozen(self) -> Mask:
        """Whether each cell is ice."""
        return self._basin.grid.inner(self._basin.cpu.ice).copy()

    def sample(self, points: ArrayLike) -> WaterSample:
        """The water at `points` (n, 2) in metres, interpolated, in one read. A side view ignores y."""
        return self._sample(checks.points(points).T)

    def _sample(self, metres: F64) -> WaterSample:
        """For points that are known to be finite, as a row of x and, unless in a side view, a row of y."""
        return sampling.sample(self._basin.grid, self._basin.backend.passes, metres)

    def bind(self, first_unit: int = 0) -> dict[str, Any]:
        """Bind the fields to four texture units, and return the uniforms of `water/fields.glsl` by name.

        Call it before each draw, since a step swaps the textures. What is not on the GPU is copied.
        """
        grid = self._basin.grid
        return self._bind(
            checks.whole("first_unit", first_unit, 0, 124), Rectangle(0, 0, grid.width, grid.height)
        )

    def _bind(self, first_unit: int, wanted: Rectangle) -> dict[str, Any]:
        """A shader must then read no other cells."""
        basin, grid = self._basin, self._basin.grid
        left, bottom, width, height = basin.backend.bind(
            _DRAWN, first_unit, wanted, basin.tiles.take_changes("drawing")
        )
        units = {f"water_{layer}_map": unit for unit, layer in enumerate(_DRAWN, first_unit)}
        return units | {
            "water_cells": (grid.columns, grid.rows),
            "water_cell_size": grid.cell_size,
            "water_layout": (float(GHOSTS - left), grid.ghost_rows - bottom, 1 / width, 1 / height),
        }

    def get_state(self) -> dict[str, Any]:
        """Everything about the water, as JSON values and numpy arrays that are alike on every back end."""
        return self._state(banded=False)

    def _state(self, *, banded: bool) -> dict[str, Any]:
        basin, backend = self._basin, self._basin.backend
        basin.heed_survey()
        basin.tiles.catch_up()
        names, answers = (
            [layer for layer in SAVED_LAYERS if backend.has(layer)],
            basin.displacement.answers(),
        )
        if banded and basin.tiles.enabled:
            bands = basin.bands.latest(names, basin.tiles.take_changes("snapshots"))
            return to_state(basin.cpu, {}, answers) | {"bands": bands}
        return to_state(basin.cpu, {layer: backend.read(layer) for layer in names}, answers)


class Setting(Generic[T]):
    """An attribute of `Water` that is checked when set, and takes effect at the next step."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    @overload
    def __get__(self, water: None, owner: type) -> Self: ...
    @overload
    def __get__(self, water: ReadOnlyWater, owner: type) -> T: ...
    def __get__(self, water: ReadOnlyWater | None, owner: type) -> Any:
        return self if water is None else getattr(water._basin.cpu.settings, self._name)

    def __set__(self, water: ReadOnlyWater, value: T) -> None:
        water._basin.change(**{self._name: SETTING_CHECKS[self._name](value)})


class Roughness(Setting[Any]):
    """A setting that is one number, or an array with one for each cell."""

    def __get__(self, water: ReadOnlyWater | None, owner: type) -> Any:
        if water is not None and self._name in (by_place := water._basin.cpu.roughness):
            return by_place[self._name].copy()
        return super().__get__(water, owner)

    def __set__(self, water: ReadOnlyWater, value: Any) -> None:
        basin = water._basin
        if isinstance(value, list | tuple) or np.ndim(value):
            basin.cpu.roughness[self._name] = check_roughness(self._name, value, basin.grid)
            super().__set__(water, 0.0)
        else:
            super().__set__(water, value)
            basin.cpu.roughness.pop(self._name, None)
        basin.update_roughness()
