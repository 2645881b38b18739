"""What a water keeps a record of: its gauges, its high-water mark and what its drains have taken."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from tidewright.ecs.world.errors import InvalidValueError
from tidewright.systems.water.solver import checks
from tidewright.systems.water.solver.edges import Gauge, Source
from tidewright.systems.water.solver.grid import F32, F64, Grid
from tidewright.systems.water.solver.sampling import WaterSample

_COLUMNS = 5  # of a reading: time, surface, depth and velocity


@dataclass(frozen=True, eq=False)
class GaugeRecord:
    """A gauge's n readings, oldest first."""

    time: F64
    """(n,) in the water's own seconds."""
    surface: F64
    """(n,) height in metres."""
    depth: F64
    """(n,) in metres."""
    velocity: F64
    """(n, 2) in m/s."""


@dataclass
class Instruments:
    gauges: dict[str, Gauge] = field(default_factory=dict)
    readings: dict[str, F64] = field(default_factory=dict)
    deepest: F32 | None = None  # (rows, columns), while the high-water mark is kept
    drained: list[float] = field(default_factory=list)  # m³, for each source

    def set_gauges(self, gauges: dict[str, Gauge]) -> None:
        """A gauge that is the same as before keeps its readings."""
        self.readings = {
            name: self.readings[name] if self.gauges.get(name) == gauge else np.zeros((0, _COLUMNS))
            for name, gauge in gauges.items()
        }
        self.gauges = gauges

    def keep_totals(self, old: Sequence[Source], new: Sequence[Source]) -> None:
        """A source takes over the total of the one that was in its place."""
        totals: dict[tuple[float, float], list[float]] = {}
        for source, total in zip(old, self.drained, strict=True):
            totals.setdefault(source.position, []).append(total)
        self.drained = [(totals.get(source.position) or [0.0]).pop(0) for source in new]

    def read_gauges(self, time: float, sample: Callable[[F64], WaterSample]) -> None:
        due = [name for name in self.gauges if self._is_due(name, time)]
        if not due:
            return
        found = sample(np.array([self.gauges[name].position for name in due]).T)
        rows = np.column_stack((np.full(len(due), time), found.surface, found.depth, found.velocity))
        for name, row in zip(due, rows, strict=True):
            gauge, kept = self.gauges[name], self.readings[name]
            first = kept[:, 0].searchsorted(time - gauge.duration)
            self.readings[name] = np.vstack((kept[first:], row))

    def _is_due(self, name: str, time: float) -> bool:
        """Once in each whole interval of the clock, so that the readings do not drift."""
        interval, kept = self.gauges[name].interval, self.readings[name]
        return not len(kept) or (time + 1e-9) // interval > (kept.item(-1, 0) + 1e-9) // interval

    def record_of(self, name: str) -> GaugeRecord:
        rows = self.readings[name].copy()
        return GaugeRecord(rows[:, 0], rows[:, 1], rows[:, 2], rows[:, 3:])

    def to_state(self) -> dict[str, Any]:
        """Only what is in use."""
        state: dict[str, Any] = {}
        if self.gauges:
            state["gauges"] = {
                name: [list(one.position), one.interval, one.duration, self.readings[name].copy()]
                for name, one in self.gauges.items()
            }
        if self.deepest is not None:
            state["deepest"] = self.deepest.copy()
        if any(self.drained):
            state["drained"] = list(self.drained)
        return state


STATE_KEYS = ("gauges", "deepest", "drained")


def instruments_from(state: Mapping[str, Any], grid: Grid, sources: int) -> Instruments:
    drained = checks.field("drained", state.get("drained", [0.0] * sources), (sources,), 0, 1e18, "m³")
    made = Instruments(drained=drained.astype(np.float64).tolist())
    if "deepest" in state:
        deepest = checks.field("deepest", state["deepest"], (grid.rows, grid.columns), 0, 1e8, "m")
        made.deepest = deepest.astype(np.float32)
    gauges = state.get("gauges", {})
    if not (
        isinstance(gauges, Mapping) and all(isinstance(x, list) and len(x) == 4 for x in gauges.values())
    ):
        raise InvalidValueError("gauges must give each one's position, interval, duration and readings.")
    made.gauges = check_gauges({name: Gauge(*saved[:3]) for name, saved in gauges.items()}, grid)
    for name, saved in gauges.items():
        rows = checks.numeric("readings", saved[3])
        made.readings[name] = checks.field("readings", rows, (rows.size // _COLUMNS, _COLUMNS)).astype(float)
    return made


def check_gauges(gauges: object, grid: Grid) -> dict[str, Gauge]:
    if not isinstance(gauges, Mapping) or not all(
        isinstance(name, str) and isinstance(gauge, Gauge) for name, gauge in gauges.items()
    ):
        raise InvalidValueError(f"gauges must be like {{'bridge': Gauge((4, 2))}}, not {gauges!r:.60}.")
    for name, gauge in gauges.items():
        x, y = (metres / grid.cell_size for metres in gauge.position)
        if not (0 <= x <= grid.columns and (grid.rows == 1 or 0 <= y <= grid.rows)):
            raise off_grid(f"The gauge {name!r}", gauge.position, grid)
    return dict(gauges)


def off_grid(what: str, position: tuple[float, float], grid: Grid) -> InvalidValueError:
    size = " by ".join(
        f"{count * grid.cell_size:g}" for count in (grid.columns, grid.rows)[: grid.dimensions]
    )
    return InvalidValueError(
        f"{what} at ({position[0]:g}, {position[1]:g}) is off the grid, which measures {size} m. "
        "Give its position in metres from the water's lower left, not in the world."
    )
