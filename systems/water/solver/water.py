"""`Water`: a grid of shallow water that can be stepped, disturbed, read, saved and drawn."""

import copy
import dataclasses
import math
from collections.abc import Callable, Iterable, Mapping
from types import MappingProxyType
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from tidewright.ecs.world import guard
from tidewright.ecs.world.errors import InvalidValueError, suggestion
from tidewright.systems.physics.immersion import Immersion
from tidewright.systems.water.solver import checks, state, transfers
from tidewright.systems.water.solver.basin import CFL_PERIOD, Basin, check_stable
from tidewright.systems.water.solver.checks import MAX_HEIGHT, MAX_SPEED
from tidewright.systems.water.solver.choice import check_memory, choose_backend, make_backend
from tidewright.systems.water.solver.edges import SIDES, Edge, Gauge, Source, WaveMaker, check_edges
from tidewright.systems.water.solver.editing import EditableWater
from tidewright.systems.water.solver.footprints import step_aside
from tidewright.systems.water.solver.grid import BED, DEPTH, F32, F64, Grid, Mask
from tidewright.systems.water.solver.instruments import GaugeRecord, Instruments, check_gauges, off_grid
from tidewright.systems.water.solver.layers import initial_flow
from tidewright.systems.water.solver.read_only import Roughness, Setting
from tidewright.systems.water.solver.sampling import WET, WaterSample, locate
from tidewright.systems.water.solver.sills import DUE, HELD, SUNK
from tidewright.systems.water.solver.uniforms import COURANT, GRAVITY, Settings

TENDING_PERIOD = 1 / 60  # s: the longest that drains, floods and instruments wait
SETTLING_PERIOD, SETTLED_CHANGE = 5.0, 1e-3  # water is steady when, in these s, depths change by these m


class Water(EditableWater):
    """Water over a bed, simulated on the GPU or by numpy with the same result. It needs no tree or window.

    `bed` and `depth` are arrays (rows, columns) in metres; one row is a side view, one metre broad.
    Positions are in metres from the grid's lower-left corner, so the cell in row j and column i has its
    centre at (i + 0.5, j + 0.5) * `cell_size`. `velocity` is (rows, columns, 2) in m/s. `time_step=None`
    chooses a stable one. `backend` is `auto`, `compute`, `fragment` or `numpy`. The other arguments are
    the attributes of the same names, which may be changed at any time.
    """

    friction = Roughness()
    """The bed's quadratic drag coefficient, without unit: about 0.003 for sand. It may be an array."""
    manning = Roughness()
    """Manning's n, or an array of them: about 0.03 for a river. Its drag adds to `friction`."""
    dispersive = Setting[bool]()
    """Whether short waves travel slower than long ones, which turns an impact into a train of rings."""
    damping = Setting[float]()
    """In m²/s. A ripple of wavenumber k fades at damping * k² / 2 a second; 0.02 is light."""
    wind = Setting[tuple[float, float]]()
    """The wind's velocity, in m/s."""
    wind_drag = Setting[float]()
    """The surface's drag coefficient, without unit. A real sea's 0.002 would not show on a pond."""
    foam_lifetime = Setting[float]()
    """The seconds in which foam fades to 1/e."""
    drying_time = Setting[float]()
    """The seconds in which wet sand dries."""

    def __init__(
        self,
        bed: ArrayLike,
        depth: ArrayLike,
        cell_size: float = 0.25,
        time_step: float | None = 1 / 120,
        velocity: ArrayLike | None = None,
        friction: ArrayLike = 0.0,
        dispersive: bool = False,
        backend: str = "auto",
        *,
        edges: Mapping[str, Edge] | None = None,
        sources: Iterable[Source] = (),
        solid: ArrayLike | None = None,
        damping: float = 0.0,
        wind: tuple[float, float] = (0.0, 0.0),
        wind_drag: float = 0.1,
        foaming: bool = False,
        foam_lifetime: float = 3.0,
        drying_time: float = 8.0,
        manning: ArrayLike = 0.0,
        gauges: Mapping[str, Gauge] | None = None,
        marks_high_water: bool = False,
    ) -> None:
        bed = checks.numeric("bed", bed)
        shape = checks.grid_shape("bed", bed.shape)
        grid = Grid(*shape, state.check_cell_size(cell_size))
        bed = checks.field("bed", bed, shape, -MAX_HEIGHT, MAX_HEIGHT, "m")
        depth = checks.field("depth", depth, shape, 0, MAX_HEIGHT, "m")
        if velocity is not None:
            velocity = checks.field("velocity", velocity, (*shape, 2), -MAX_SPEED, MAX_SPEED, "m/s")
        given = Settings(0.0, dispersive, damping, wind, wind_drag, foaming, foam_lifetime, drying_time)
        settings = state.check_settings(vars(given))
        if time_step is not None:
            # The waves alone, before anything is allocated. The current is counted below.
            waves = math.sqrt(GRAVITY * grid.dimensions * float(depth.max()))
            check_stable(state.check_time_step(time_step), waves, grid.cell_size)
        cpu = state.CpuState(grid, settings, 1 / 120, np.zeros(grid.size, bool), np.zeros(grid.size, bool))
        edges = check_edges({} if edges is None else edges, grid.dimensions)
        self._backend_name = choose_backend(backend).name
        check_memory(grid)
        flow = initial_flow(grid, bed, depth, velocity, edges)
        engine = make_backend(self._backend_name, grid, flow)
        try:
            self._held = Basin(cpu, {"flow": flow}, engine)
            if solid is not None:
                self.solid = solid
            self.edges, self.friction, self.manning = edges, friction, manning
            self.sources, self.marks_high_water = sources, marks_high_water
            self.gauges = {} if gauges is None else gauges
            if time_step is None:
                time_step = min(max(0.7 * COURANT * grid.cell_size / engine.fastest_signal(), 1e-7), 1 / 120)
            self.time_step = time_step
        except BaseException:
            engine.release()
            raise

    def step(self, n: int = 1) -> None:
        """Take `n` steps of `time_step`."""
        n = checks.whole("n", n, 0, 10**9)
        self._basin.heed_survey()
        if not self._needs_tending():
            self._basin.step(self.time_step, n)
            return
        for _ in range(n):
            transfers.run_drains(self._basin, self.time_step)
            self._basin.step(self.time_step, 1)
            self._record()

    def advance(self, seconds: float) -> None:
        """Move on by `seconds` in as few equal steps as are stable, whatever `time_step` is."""
        seconds = checks.number("seconds", seconds, 0, 1e6, "s")
        basin, ticking = self._basin, seconds < CFL_PERIOD
        basin.heed_survey()
        if seconds < 1e-7 or not self._needs_tending():
            basin.advance(seconds if seconds >= 1e-7 else 0.0, ticking=ticking)
        else:
            for _ in range(parts := math.ceil(0.999 * seconds / TENDING_PERIOD)):
                transfers.run_drains(basin, seconds / parts)
                basin.advance(seconds / parts, ticking=ticking)
                self._record()
        basin.look_ahead()

    def _needs_tending(self) -> bool:
        basin = self._basin
        return bool(basin.drains or basin.cpu.instruments.gauges or self.marks_high_water or basin.floods)

    def _record(self) -> None:
        grid, passes = self._basin.grid, self._basin.backend.passes
        instruments = self._basin.cpu.instruments.catch_up(wait=False)
        instruments.read_gauges(self.time, lambda metres: passes.sample(locate(grid, self._aside(metres))[0]))
        if self.marks_high_water:
            passes.mark_high_water(self._basin.tiles.take_box("high water"))

    @property
    def _instruments(self) -> Instruments:
        return self._basin.cpu.instruments.catch_up()

    def _start_high_water(self, on: bool) -> None:
        self._basin.write("deepest", self._basin.grid.padded(self.depth)[None] if on else None)

    def settle(self, max_seconds: float = 300.0) -> bool:
        """Run until the flow is steady, and return whether it became so. Its clock and gauges stand still.

        Meanwhile a flood stays as it is now, and wave makers are calm. The high-water mark starts again.
        """
        return self._settle(checks.number("max_seconds", max_seconds, 0, 1e6, "s"), self.advance)

    def _settle(self, max_seconds: float, advance: Callable[[float], None]) -> bool:
        periods = math.ceil(max_seconds / SETTLING_PERIOD)
        basin, cpu, steady = self._basin, self._basin.cpu, False
        kept = cpu.time, cpu.boundaries, copy.deepcopy(self._instruments)
        cpu.boundaries = tuple(
            dataclasses.replace(one, edge=WaveMaker())
            if isinstance(one.edge, WaveMaker)
            else one.at(cpu.time)
            for one in cpu.boundaries
        )
        basin.update_layers()
        for _ in range(periods):
            before = self.depth
            advance(max_seconds / periods)
            # Whole micrometres, which add up exactly.
            change = np.rint(np.abs(self.depth - before) * 1e6).astype(np.int64)
            wet = np.count_nonzero(self.depth > WET)
            if steady := bool(
                change.sum() <= 1e6 * SETTLED_CHANGE * wet * min(max_seconds / SETTLING_PERIOD, 1)
            ):
                break
        (cpu.time, cpu.boundaries, cpu.instruments), cpu.cfl_due = kept, 0.0
        self._start_high_water(self.marks_high_water)
        basin.update_layers()
        return steady

    @property
    def gauges(self) -> Mapping[str, Gauge]:
        """By name. Assign a new dictionary to change them; those that are the same keep their readings."""
        return MappingProxyType(self._basin.cpu.instruments.gauges)

    @gauges.setter
    def gauges(self, gauges: Mapping[str, Gauge]) -> None:
        self._instruments.set_gauges(check_gauges(gauges, self._basin.grid))

    def read_gauge(self, name: str) -> GaugeRecord:
        """All that one of `gauges` has kept."""
        if name not in self.gauges:
            raise InvalidValueError(f"There is no gauge {name!r}.{suggestion(str(name), self.gauges)}")
        return self._instruments.record_of(name)

    @property
    def marks_high_water(self) -> bool:
        """Whether `high_water` is kept. Turn it off and on to start again."""
        return self._basin.backend.has("deepest")

    @marks_high_water.setter
    def marks_high_water(self, on: bool) -> None:
        if checks.flag("marks_high_water", on) != self.marks_high_water:
            self._start_high_water(on)

    @property
    def high_water(self) -> F32:
        """The bed plus the greatest depth that each cell has had, in metres."""
        if not self.marks_high_water:
            raise InvalidValueError("There is no high-water mark until marks_high_water is set to True.")
        return self._channel("flow", BED) + self._channel("deepest", 0)

    @property
    def drained(self) -> tuple[float, ...]:
        """The m³ that each of `sources` has taken. A new one in the same position carries on the count."""
        return tuple(self._instruments.drained)

    def _walled(self, film: float) -> Mask:
        """The cells that bodies close, or in a side view leave with no more than `film` metres of water."""
        basin = self._basin
        if basin.grid.dimensions == 2:
            return basin.closed
        flow = basin.backend.read("flow")
        return np.asarray((flow[BED] > basin.ground()) & (flow[DEPTH] <= film))

    def _aside(self, metres: F64) -> F64:
        """Points moved off the cells that bodies close."""
        if self._basin.cpu.barriers is None:
            return metres
        grid, x, y = self._basin.grid, np.array(metres[0], np.float64), np.array(metres[-1], np.float64)
        step_aside(self._walled(WET), grid.cell_size, grid.columns, grid.rows, x, y)
        return np.array((x, y))

    def _sample(self, metres: F64) -> WaterSample:
        return super()._sample(self._aside(metres))

    def _immerse(self, hulls: Immersion) -> Callable[[], F32]:
        """Only the CPU knows which cells bodies close, so if there are any it places the probes."""
        basin = self._basin
        if hulls.side_view != (basin.grid.rows == 1):
            raise InvalidValueError(
                "A Water2D has a state of the wrong view: a side view has one row, and any other has more."
            )
        places = None if basin.cpu.barriers is None else locate(basin.grid, self._aside(hulls.points()))[0]
        return basin.displacement.immerse(hulls, places).get

    def _lay(self, hulls: Immersion | None, loads: Any, foam: Any, delta: float) -> None:
        if hulls and hulls is not self._basin.displacement.immersed:  # a script has set the state since then
            self._immerse(hulls)
        self._basin.displace(hulls, loads, foam, delta)

    @property
    def volume(self) -> float:
        """Of all the water and ice, in m³."""
        grid, barriers = self._basin.grid, self._basin.cpu.barriers
        if grid.dimensions == 2 or barriers is None:
            return super().volume
        unseen = barriers[HELD].astype(np.float64) + barriers[DUE] - barriers[SUNK]
        return super().volume + math.fsum(grid.inner(unseen)[0].tolist()) * grid.cell_area

    @property
    def time_step(self) -> float:
        """The length of a `step`, in seconds. One that is unstable for the water as it is now is refused."""
        return self._basin.cpu.time_step

    @time_step.setter
    def time_step(self, value: float) -> None:
        value = state.check_time_step(value)
        check_stable(value, self._basin.backend.fastest_signal(), self.cell_size)
        self._basin.cpu.time_step = value

    @property
    def edges(self) -> Mapping[str, Edge]:
        """What lies beyond `left`, `right`, `bottom` and `top`. Assigning changes only the sides named."""
        found = zip(SIDES, self._basin.cpu.boundaries, strict=True)
        return MappingProxyType({side: boundary.edge for side, boundary in found})

    @edges.setter
    def edges(self, edges: Mapping[str, Edge]) -> None:
        self._basin.set_edges(check_edges(edges, self._basin.grid.dimensions))

    @property
    def sources(self) -> tuple[Source, ...]:
        """The springs and drains. Assign a new list to change them."""
        return self._basin.cpu.sources

    @sources.setter
    def sources(self, sources: Iterable[Source]) -> None:
        if (checked := state.check_sources(sources)) != self.sources:
            basin, held = (
                self._basin,
                set(checked if guard.reopening else self.sources),
            )  # a save may hold any
            for source in checked:
                if (
                    source not in held
                    and not basin.disc(source.position, source.radius, at_least=1.0)[0].size
                ):
                    raise off_grid("The source", source.position, basin.grid)
            self._instruments.keep_totals(self.sources, checked)
            basin.cpu.sources = checked
            basin.update_cover(np.zeros(0, np.intp))

    @classmethod
    def from_state(cls, state: Mapping[str, Any], backend: str = "auto") -> Self:
        """New water that carries on, bit for bit, from a `get_state`. The state is checked first."""
        water = cls.__new__(cls)
        water._backend_name = choose_backend(backend).name
        water._restore(state)
        return water

    def set_state(self, state: Mapping[str, Any]) -> None:
        """Become the water of a `get_state`, of any shape. A state that is refused changes nothing."""
        old = self._basin
        self._restore(state, old)
        if self._basin.backend is not old.backend:
            old.backend.release()

    def _restore(self, saved: Mapping[str, Any], old: Basin | None = None) -> None:
        cpu, layers, answers = state.from_state(saved)
        # A side view's back end holds nothing but its layers, and takes many steps' time to make.
        kept = old.backend if old and cpu.grid.dimensions == 1 and vars(old.grid) == vars(cpu.grid) else None
        self._held = Basin(
            cpu, layers, kept or make_backend(self._backend_name, cpu.grid, layers["flow"]), answers
        )

    def release(self) -> None:
        """Free the water's memory now, rather than when it is collected. It cannot be used afterwards."""
        if self._held is not None:
            self._held.backend.release()
            self._held = None
