"""The part of `Water` that reshapes its bed, freezes it and disturbs it."""

import numpy as np
from numpy.typing import ArrayLike

from tidewright.ecs.world.errors import InvalidValueError
from tidewright.systems.water.solver import checks
from tidewright.systems.water.solver.checks import HUGE, MAX_HEIGHT
from tidewright.systems.water.solver.disturbances import snap, stored
from tidewright.systems.water.solver.grid import DEPTH, F32, F64, Cells, Mask
from tidewright.systems.water.solver.read_only import ReadOnlyWater, Setting
from tidewright.systems.water.solver.sampling import WET


class EditableWater(ReadOnlyWater):
    foaming = Setting[bool]()
    """Whether foam and the wetness of sand are simulated. Adding foam switches it on."""

    @property
    def bed(self) -> F32:
        """The bed's height in metres. When it is assigned, each cell keeps its depth."""
        return np.array(self._basin.grid.inner(self._basin.ground()), np.float32, order="C")

    @bed.setter
    def bed(self, heights: ArrayLike) -> None:
        heights = checks.field("bed", heights, self.shape, -MAX_HEIGHT, MAX_HEIGHT, "m")
        grid = self._basin.grid
        self._basin.set_ground(np.arange(grid.size), grid.padded(stored(heights), repeat=True))

    @property
    def solid(self) -> Mask:
        """Whether each cell is an obstacle, as high as any wave. A cell that becomes one loses its water."""
        return self._basin.grid.inner(self._basin.cpu.solid).copy()

    @solid.setter
    def solid(self, mask: ArrayLike) -> None:
        basin = self._basin
        solid = basin.grid.padded(checks.mask("solid", mask, self.shape))
        changed = np.flatnonzero(solid != basin.cpu.solid)
        basin.block(changed[solid[changed]], empty=True)
        basin.cpu.solid, basin.cpu.ice = solid, basin.cpu.ice & ~solid
        basin.obstacles, basin.edits = None, basin.edits + 1
        basin.update_cover(changed)

    def sculpt(self, position: ArrayLike, radius: float, height: float) -> None:
        """Raise the bed now by a smooth mound `height` metres high, or dig if negative. Depths are kept."""
        height = checks.number("height", height, -MAX_HEIGHT, MAX_HEIGHT, "m")
        basin = self._basin
        cells, s = basin.disc(checks.pair("position", position), _radius(radius), at_least=1.0)
        bed = basin.ground()[cells]
        mound = snap(np.array(height), 20) * (1 - s) * (1 - s)
        basin.set_ground(cells, stored(np.clip(bed + mound, -MAX_HEIGHT, MAX_HEIGHT)))

    def freeze(
        self, position: ArrayLike | None = None, radius: float | None = None, *, mask: ArrayLike | None = None
    ) -> None:
        """Turn the water in a disc (m), under a `mask` or else everywhere to ice, now.

        Ice keeps its shape and volume, and reflects waves. Dry land does not freeze.
        """
        basin, cells = self._basin, self._region(position, radius, mask)
        cells = cells[basin.liquid[cells] & (basin.backend.take("flow", cells)[DEPTH] > WET)]
        if cells.size:
            basin.block(cells, empty=False)
            basin.cpu.ice[cells] = True
            basin.update_cover(cells)

    def thaw(
        self, position: ArrayLike | None = None, radius: float | None = None, *, mask: ArrayLike | None = None
    ) -> None:
        """Melt the ice in a disc (m), under a `mask` or else everywhere, now."""
        basin, cells = self._basin, self._region(position, radius, mask)
        if (cells := cells[basin.cpu.ice[cells]]).size:
            basin.cpu.ice[cells] = False
            basin.edits += 1
            basin.update_cover(cells)

    def _region(self, position: ArrayLike | None, radius: float | None, mask: ArrayLike | None) -> Cells:
        if position is None and radius is None:
            flags = np.ones(self.shape, bool) if mask is None else checks.mask("mask", mask, self.shape)
            return np.flatnonzero(self._basin.grid.padded(flags))
        if position is None or radius is None or mask is not None:
            raise InvalidValueError("Give a position and a radius, or a mask, or neither for the whole grid.")
        return self._basin.disc(checks.pair("position", position), _radius(radius), at_least=0.75)[0]

    def splash(self, position: ArrayLike, radius: float, depth: float, foam: float = 0.0) -> None:
        """At the next step, punch a crater of `radius` and `depth` (m), with `foam` (0 to 1) on it.

        Its water goes into a rim that ends at twice the radius, or 2.6 times in a side view. It never takes
        more than nine tenths of the water under it.
        """
        depth, foam = checks.number("depth", depth, 0, MAX_HEIGHT, "m"), checks.number("foam", foam, 0, 1)
        self._queue_disc("splash", position, radius, [depth, foam])
        if foam:
            self.foaming = True

    def pour_dye(
        self, position: ArrayLike, radius: float, color: ArrayLike, concentration: float = 1.0
    ) -> None:
        """At the next step, dye a disc of `radius` (m). `color` (red, green, blue) is from 0 to 1."""
        rgb = checks.field("color", color, (3,), 0, 1).tolist()
        self._queue_disc("dye", position, radius, [*rgb, checks.number("concentration", concentration, 0, 1)])
        self._basin.switch_layer("dye", True)

    def fade_dye(self, share: float) -> None:
        """At once, take away `share` (0 to 1) of the dye in every cell."""
        kept = 1 - checks.number("share", share, 0, 1)
        if self._basin.backend.has("dye"):
            self._basin.fade_dye(kept)

    def clear_dye(self) -> None:
        """Remove all dye, which then costs nothing again."""
        self._basin.cpu.pending.pop("dye", None)
        self._basin.switch_layer("dye", False)

    def displace(self, points: ArrayLike, volumes: ArrayLike) -> None:
        """At the next step, add `volumes` (m³; negative removes) round wet `points` (n, 2)."""
        points = checks.points(points)
        self._queue("displace", points, checks.per_point("volumes", volumes, (len(points),))[:, None])

    def push(self, points: ArrayLike, impulses: ArrayLike) -> None:
        """At the next step, push the water round `points` by `impulses` (n, 2) in m⁴/s: N·s over density."""
        points = checks.points(points)
        self._queue("push", points, checks.per_point("impulses", impulses, (len(points), 2)))

    def add_foam(self, points: ArrayLike, amounts: ArrayLike) -> None:
        """At the next step, cover `amounts` (m²) of the water round `points` (n, 2) with foam."""
        points = checks.points(points)
        self._queue("foam", points, checks.per_point("amounts", amounts, (len(points),), 0)[:, None])
        if len(points) and not self.foaming:
            self.foaming = True

    def _queue_disc(self, kind: str, position: ArrayLike, radius: float, values: list[float]) -> None:
        cells = float(snap(np.array(_radius(radius) / self.cell_size), 10))
        points = np.array([checks.pair("position", position)])
        self._queue(kind, points, np.array([[cells, *values]]), bits=16)

    def _queue(self, kind: str, points: F64, values: F64, bits: int = 30) -> None:
        grid = self._basin.grid
        rows = np.zeros((len(points), 2 + values.shape[1]))
        if grid.dimensions == 1:
            rows[:, 0] = snap(points[:, 0] / grid.cell_size, 10)
        else:
            rows[:, :2] = snap(points / grid.cell_size, 10)
        rows[:, 2:] = snap(values, bits)
        self._basin.queue(kind, rows)


def _radius(value: float) -> float:
    return checks.number("radius", value, 0, HUGE, "m")
