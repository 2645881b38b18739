"""What lies beyond each side of the grid, and the sources, drains and gauges inside it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from tidewright.ecs.scene.properties import record_fields
from tidewright.ecs.scene.units import Metres, Quantity, range_text
from tidewright.ecs.world.errors import InvalidValueError, suggestion
from tidewright.ecs.world.maths import exp, log
from tidewright.systems.water.solver import checks
from tidewright.systems.water.solver.checks import MAX_HEIGHT
from tidewright.systems.water.solver.grid import F64

SIDES = ("left", "right", "bottom", "top")
# The crossing waves of a choppy sea: frequency over the swell's, sine of the heading, phase in turns.
_CROSSING = np.array([[0.79, 0.42, 0.1], [1.13, -0.55, 0.4], [1.37, 0.68, 0.75], [0.93, -0.26, 0.6]])


class _Checked:
    def __post_init__(self) -> None:
        """Check the numbers against their ranges, and store them as plain floats."""
        kind: type = type(self)
        for name, info in record_fields(kind).items():
            value, limits = getattr(self, name), info.quantity
            if range_text(limits) and not (value is None and info.type.optional):
                value = checks.number(f"{kind.__name__}.{name}", value, limits.low, limits.high, limits.unit)
                object.__setattr__(self, name, value)


@dataclass(frozen=True)
class Wall:
    """Reflects waves and lets nothing through."""


@dataclass(frozen=True)
class Absorbing(_Checked):
    """Open sea at rest at `level` (m), into which waves leave. By default, the level found at the edge."""

    level: Annotated[float | None, Quantity("m", -MAX_HEIGHT, MAX_HEIGHT)] = None


@dataclass(frozen=True)
class Inflow(_Checked):
    """A river that brings `discharge` (m²/s, that is m³/s for each metre of edge).

    Give `depth` (m) for a torrent faster than its own waves; otherwise the water inside sets the depth.
    Only the parts of the edge whose bed is below `below` (m) let water in; by default, all of it does.
    `series` is a flood on top of `discharge`: a value (m²/s) each `interval` (s) from the moment the edge is
    set, with straight lines between them. The last one holds, unless it should `repeat`.
    """

    discharge: Annotated[float, Quantity("m²/s", 0, 1e4)] = 0.0
    depth: Annotated[float | None, Quantity("m", 1e-4, MAX_HEIGHT)] = None
    below: Annotated[float | None, Quantity("m", -MAX_HEIGHT, MAX_HEIGHT)] = None
    series: tuple[float, ...] = ()
    interval: Annotated[float, Quantity("s", 1e-6, 1e6)] = 1.0
    repeat: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        _check_series(self, 0, 1e4 - self.discharge, "m²/s")


@dataclass(frozen=True)
class FixedLevel(_Checked):
    """A reservoir whose surface stays at `level` (m). Water flows either way; waves reflect upside down."""

    level: Annotated[float, Quantity("m", -MAX_HEIGHT, MAX_HEIGHT)]


@dataclass(frozen=True)
class WaveMaker(_Checked):
    """Open sea that sends waves in, and lets those that come back leave.

    A swell has a `height` (m, trough to crest) and a `period` (s), and builds up over its first period.
    `choppiness` (0 to 1) moves that share of its energy into crossing waves of other periods.
    `series` adds heights above the rest level (m), one each `interval` (s) from the moment the edge is set;
    after the last the sea is calm, unless it should `repeat`. `level` (m) is as for `Absorbing`.
    """

    height: Annotated[float, Quantity("m", 0, 1000)] = 0.0
    period: Annotated[float, Quantity("s", 1e-3, 1e6)] = 4.0
    choppiness: Annotated[float, Quantity("", 0, 1)] = 0.0
    series: tuple[float, ...] = ()
    interval: Annotated[float, Quantity("s", 1e-6, 1e6)] = 0.1
    repeat: bool = False
    level: Annotated[float | None, Quantity("m", -MAX_HEIGHT, MAX_HEIGHT)] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        _check_series(self, -1000, 1000, "m")


def _check_series(edge: Inflow | WaveMaker, low: float, high: float, unit: str) -> None:
    name = type(edge).__name__
    series = checks.numeric(f"{name}.series", edge.series)
    checks.field(f"{name}.series", series, (series.size,), low, high, unit)
    # Rounded to a millionth, because a series is usually made with a platform's own sine.
    object.__setattr__(edge, "series", tuple((np.rint(series * 2.0**20) / 2.0**20 + 0.0).tolist()))
    object.__setattr__(edge, "repeat", checks.flag(f"{name}.repeat", edge.repeat))


@dataclass(frozen=True)
class Source(_Checked):
    """A spring that gives `rate` (m³/s) over a disc of `radius` (m). A negative rate makes it a drain."""

    position: Metres[tuple[float, float]]
    rate: Annotated[float, Quantity("m³/s", -1e6, 1e6)]
    radius: Annotated[float, Quantity("m", 0, 1e6)] = 0.5

    def __post_init__(self) -> None:
        object.__setattr__(self, "position", checks.pair("Source.position", self.position))
        super().__post_init__()


@dataclass(frozen=True)
class Gauge(_Checked):
    """Reads the water at `position` (m) every `interval` (s), and keeps the last `duration` (s)."""

    position: Metres[tuple[float, float]]
    interval: Annotated[float, Quantity("s", 1e-6, 1e6)] = 0.1
    duration: Annotated[float, Quantity("s", 0, 1e9)] = 600.0

    def __post_init__(self) -> None:
        object.__setattr__(self, "position", checks.pair("Gauge.position", self.position))
        super().__post_init__()


Edge = Wall | Absorbing | Inflow | FixedLevel | WaveMaker
EDGE_TYPES: dict[str, type[Edge]] = {
    "wall": Wall,
    "absorbing": Absorbing,
    "inflow": Inflow,
    "fixed_level": FixedLevel,
    "wave_maker": WaveMaker,
}


@dataclass(frozen=True)
class Boundary:
    """An edge, with the rest level (m) and depth (m) that it found and the time (s) when it was set."""

    edge: Edge
    level: float = 0.0
    depth: float = 0.0
    since: float = 0.0

    @property
    def varies(self) -> bool:
        """Whether it is a river with a flood."""
        return isinstance(self.edge, Inflow) and bool(self.edge.series)

    def at(self, time: float) -> "Boundary":
        """With the discharge that its river has then, held steady."""
        if not (isinstance(river := self.edge, Inflow) and river.series):
            return self
        flood = _from_series(river, max(time - self.since, 0.0), after=river.series[-1])
        return replace(self, edge=Inflow(min(river.discharge + flood, 1e4), river.depth, river.below))

    def swell_gain(self, cell_size: float) -> float:
        """In dispersive water, some of a wave maker's push only heaps up the water beside it.

        This makes up for that. It is a fit to depths of 3 to 40 cells, in which it reaches a fifth.
        """
        if not isinstance(maker := self.edge, WaveMaker):
            return 1.0
        deepness = math.tau * math.tau * self.depth / (9.81 * maker.period * maker.period)
        return 1 + 0.178 * log(max(self.depth / cell_size / 2.8, 1.0)) * deepness * exp(-0.9 * deepness)

    def incoming_wave(self, time: float, along: F64, gain: float = 1.0) -> F64 | float:
        """The height (m) of the wave that arrives at each distance `along` the edge (m)."""
        if not isinstance(maker := self.edge, WaveMaker):
            return 0.0
        elapsed = max(time - self.since, 0.0)
        turns = elapsed / maker.period
        swell: F64 | float = math.sqrt(1 - maker.choppiness) * float(_sine(np.array(turns)))
        if maker.choppiness:
            wavelength = maker.period * math.sqrt(9.81 * max(self.depth, 0.01))
            frequency, heading, phase = _CROSSING.T[:, :, None]
            a, b, c, d = _sine(frequency * (turns - heading * along / wavelength) + phase)
            swell = swell + 0.5 * math.sqrt(maker.choppiness) * (a + b + c + d)
        grown = min(turns, 1.0)
        swell = swell * (0.5 * gain * maker.height * grown * grown * (3 - 2 * grown))
        return swell + _from_series(maker, elapsed)


def check_edges(edges: object, dimensions: int) -> dict[str, Edge]:
    if not isinstance(edges, Mapping):
        raise InvalidValueError(f"edges must be like {{'left': Absorbing()}}, not {edges!r:.60}.")
    for side in edges:
        if side not in SIDES:
            raise InvalidValueError(f"There is no edge {side!r}.{suggestion(str(side), SIDES)}")
    return {side: check_edge(side, edge, dimensions) for side, edge in edges.items()}


def check_edge(side: str, edge: object, dimensions: int) -> Edge:
    if not isinstance(edge, Edge):
        kinds = ", ".join(f"{kind.__name__}(...)" for kind in EDGE_TYPES.values())
        raise InvalidValueError(f"The {side} edge must be one of {kinds}, not {edge!r:.60}.")
    if SIDES.index(side) >= 2 * dimensions and not isinstance(edge, Wall):
        raise InvalidValueError(f"A side view has only left and right edges, so its {side} must stay a Wall.")
    return edge


def _from_series(edge: Inflow | WaveMaker, elapsed: float, after: float = 0.0) -> float:
    index, part = divmod(elapsed / edge.interval, 1)

    def value(at: int) -> float:
        if edge.repeat and edge.series:
            at %= len(edge.series)
        return edge.series[at] if at < len(edge.series) else after

    return value(int(index)) * (1 - part) + value(int(index) + 1) * part


def _sine(turns: F64) -> F64:
    """sin(2 pi turns) within 0.0002, by a polynomial so that every platform gets the same bits."""
    shifted = turns + 0.25
    angle = (0.25 - np.abs(shifted - np.floor(shifted) - 0.5)) * math.tau
    square = angle * angle
    result: F64 = angle * (1 - square / 6 * (1 - square / 20 * (1 - square / 42)))
    return result
