"""What a water keeps a record of: its gauges, and what its drains have taken."""

from collections import deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from tidewright.ecs.world.errors import InvalidValueError
from tidewright.systems.water.solver import checks
from tidewright.systems.water.solver.edges import Gauge, Source
from tidewright.systems.water.solver.grid import F32, F64, Grid
from tidewright.systems.water.solver.passes import Later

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
    drained: list[float] = field(default_factory=list)  # m³, for each source
    _latest: dict[str, float] = field(default_factory=dict)  # the times of readings that are awaited
    _awaited: deque[tuple[Later, Callable[[F32], None]]] = field(default_factory=deque)

    def catch_up(self, *, wait: bool = True) -> Self:
        """Enter the measurements that have come back from the GPU. Call it before looking at the records."""
        while self._awaited and (wait or self._awaited[0][0].values is not None):
            later, enter = self._awaited.popleft()
            enter(later.get())
        if not self._awaited:
            self._latest.clear()
        return self

    def count_drained(self, index: int, depths: Later, area: float) -> None:
        def enter(found: F32) -> None:
            self.drained[index] += found.item(0) * area

        self._awaited.append((depths, enter))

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

    def read_gauges(self, time: float, sample: Callable[[F64], Later]) -> None:
        due = [name for name in self.gauges if self._is_due(name, time)]

        def enter(found: F32) -> None:
            for name, (surface, depth, _, _, u, v, _, _) in zip(
                due, found.reshape(-1, 8).tolist(), strict=True
            ):
                gauge, kept = self.gauges[name], self.readings[name]
                first = kept[:, 0].searchsorted(time - gauge.duration)
                self.readings[name] = np.vstack((kept[first:], (time, surface, depth, u, v)))

        if due:
            self._latest |= dict.fromkeys(due, time)
            self._awaited.append((sample(np.array([self.gauges[name].position for name in due]).T), enter))

    def _is_due(self, name: str, time: float) -> bool:
        """Once in each whole interval of the clock, so that the readings do not drift."""
        interval, kept = self.gauges[name].interval, self.readings[name]
        last = self._latest.get(name, kept.item(-1, 0) if len(kept) else None)
        return last is None or (time + 1e-9) // interval > (last + 1e-9) // interval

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
        if any(self.drained):
            state["drained"] = list(self.drained)
        return state


STATE_KEYS = ("gauges", "drained")


def instruments_from(state: Mapping[str, Any], grid: Grid, sources: int) -> Instruments:
    drained = checks.field("drained", state.get("drained", [0.0] * sources), (sources,), 0, 1e18, "m³")
    made = Instruments(drained=drained.astype(np.float64).tolist())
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
