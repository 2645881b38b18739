"""One region of liquid on one device. It works in metres from its lower left, and knows nothing of nodes."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tidewright.ecs.world.schedule import TICK_RATE
from tidewright.ecs.world.transform import Floats
from tidewright.ecs.world.vector import Point, Vector2
from tidewright.systems.gpu.devices import Device
from tidewright.systems.gpu.passes import Int
from tidewright.systems.liquid.solver import floating, grid, moving, multigrid, pressure, scattering, visiting
from tidewright.systems.liquid.solver.coupling import Floater, predict, take_results
from tidewright.systems.liquid.solver.gathering import gather
from tidewright.systems.liquid.solver.placing import Region
from tidewright.systems.liquid.solver.records import (
    CAUSE_BITS,
    LEAVERS,
    PER_CELL,
    STIRRING,
    TALLIES,
    Body,
    Cell,
    Face,
    Field,
    Node,
    Particle,
    Query,
    Search,
    Step,
    Sums,
    Zone,
)
from tidewright.systems.liquid.solver.sampling import sample
from tidewright.systems.liquid.solver.scenery import Scenery, Solids, send
from tidewright.systems.liquid.solver.solids import find_room, survey
from tidewright.systems.physics.geometry import Geometry, rectangle

EDGES = ("left", "bottom", "right", "top")
SKY = 3
"""What flies out of an open top is lost at this many times the region's height."""
STIFFEST_SWEEP, MOST_SWEEPS = 0.2, 64
"""Of viscosity, in cells² a tick."""
_NO_TALLY = np.zeros(TALLIES, Int)


class Tank:
    """A step only starts the work. `finish` waits for its results, and whatever needs them calls that."""

    def __init__(self, device: Device, size: Point, cell: float) -> None:
        self.device, self.size, self.cell = device, Vector2(*size), cell
        self.columns, self.rows = (math.ceil(side / cell - 1e-6) + 2 for side in size)
        self.particle_volume = cell * cell / PER_CELL
        self.density, self.viscosity = 1000.0, 0.0
        self.open_edges: tuple[str, ...] = ()
        self.delta, self.gravity = 1 / TICK_RATE, Vector2()
        """The last step's. The device's velocities are in cells for each such time."""
        self.count = self.lost = 0
        self.at_rest = False
        self.floaters: Any = Floater.zeros(0)
        self.drained: list[int] = []
        """The particles that each of the last step's drains took."""
        self._quotas: list[int] = []
        self._unfinished: Any = None
        self._scenery = Scenery(device)
        self._levels = multigrid.levels_of(self.columns, self.rows)
        first, columns, rows = self._levels[-1]
        device.reserve("nodes", Node, first + columns * rows)
        for name, item in (("cells", Cell), ("fields", Field), ("searches", Search)):
            device.reserve(name, item, self.columns * self.rows)
        device.reserve("faces", Face, 2 * self.columns * self.rows)
        device.reserve("tally", Int, TALLIES)
        self._reserve(0)

    def to_cells(self, points: Any) -> Any:
        return np.asarray(points) / self.cell + 1

    def to_metres(self, cells: Any) -> Any:
        return (np.asarray(cells, np.float64) - 1) * self.cell

    @property
    def speed_unit(self) -> float:
        return self.cell / self.delta

    def particles(self) -> Any:
        self.finish()
        return self.device.read("particles", self.count)

    def fields(self) -> Any:
        return self.device.read("fields", self.columns * self.rows).reshape(self.rows, self.columns)

    def replace(self, particles: Any) -> None:
        self.finish()
        self.count = 0
        self._append(particles)

    def add(self, points: Floats, velocity: Any, dye: Any, first_moves: Any = None) -> None:
        """Their next moves, in metres, are by default those of their velocity."""
        self.finish()
        new = Particle.zeros(len(points))
        new["x"], new["y"] = new["from_x"], new["from_y"] = self.to_cells(points).T
        new["vx"], new["vy"] = np.round(np.transpose(velocity) / self.speed_unit, 9) + 0.0
        new["dx"], new["dy"], new["dye"], new["sees"] = new["vx"], new["vy"], dye, 15
        if first_moves is not None:
            new["dx"], new["dy"] = np.round(first_moves.T / self.cell, 9) + 0.0
        self._append(new)

    def has_room(self, points: Floats, solids: Solids, origin: Point) -> NDArray[np.bool_]:
        """Which points are outside the solids."""
        self.finish()
        self._scenery.place(solids, self._walls(), self._region(solids, origin, origin))
        return np.asarray(self._ask(find_room, points)["wet"] != 0)

    def sample(self, points: Floats) -> Any:
        """A `Query` for each."""
        return self._ask(sample, points)

    def step(
        self,
        delta: float,
        gravity: Point,
        solids: Solids,
        origins: tuple[Point, Point],
        zones: Any,
        quotas: Iterable[int] = (),
    ) -> None:
        """`origins` are where it is in the world, and was. The first zones are drains, each with a quota."""
        self.finish()
        device, pace = self.device, delta / self.delta
        self.delta, self.gravity, self._quotas = delta, Vector2(*gravity), list(quotas)
        region = self._region(solids, *origins)
        bodies = self._scenery.place(solids, self._walls(), region)
        before, self.floaters = self.floaters, Floater.zeros(solids.floaters)
        tallest = lines = 0
        if solids.floaters:
            loaded = solids.states, solids.chosen, solids.masses, solids.thicknesses
            predict(*loaded, before, region, self.floaters, bodies)
            heights = bodies["top"] - bodies["bottom"]
            tallest, lines = int(heights.max()), int(heights.sum())
        send(device, "bodies", Body, bodies)
        send(device, "zones", Zone, zones)
        device.reserve("sums", Sums, pressure.FIRST_ROW + self.rows + lines)
        device.write("tally", _NO_TALLY)
        self._configure(zones=len(zones), floaters=solids.floaters, tallest=tallest, pace=pace)
        self._run_passes(bool(len(zones) or self.open_edges), solids.floaters > 0)
        self._unfinished = region

    def _run_passes(self, leaving: bool, floats: bool) -> None:
        device, run = self.device, self.device.run
        run(survey)
        run(moving.move)
        if leaving:
            run(visiting.visit_zones)
        run(scattering.scatter)
        run(grid.classify)
        run(grid.connect)
        sweeps = 2 * math.ceil(self._diffusion() / STIFFEST_SWEEP / 2)
        for sweep in range(sweeps):
            run(grid.diffuse, sweeps, sweep & 1)
        if floats:
            run(floating.feel)
            run(floating.weigh)
        run(grid.assemble)
        multigrid.prepare(device, self._levels)
        pressure.solve(device, self._levels, floats)
        run(grid.project)
        run(grid.record)
        multigrid.cycle(device, self._levels)
        run(grid.shift)
        run(gather)

    def finish(self) -> None:
        if (region := self._unfinished) is None:
            return
        self._unfinished, tally = None, self.device.read("tally", TALLIES).tolist()
        self.at_rest = tally[STIRRING] <= self._strays() and not tally[LEAVERS]
        self.drained = [0] * len(self._quotas)
        if len(self.floaters):
            take_results(self.device.read("bodies", len(self.floaters)), region, self.floaters)
        if tally[LEAVERS]:
            self._let_go(np.sort(self.device.read("leavers", tally[LEAVERS])))

    def _let_go(self, leavers: NDArray[np.int32]) -> None:
        """The last particles take their places."""
        causes, indices = leavers & (1 << CAUSE_BITS) - 1, leavers >> CAUSE_BITS
        taken = [indices[causes == number + 1][:quota] for number, quota in enumerate(self._quotas)]
        self.drained, lost = [len(one) for one in taken], indices[causes == 0]
        gone = np.sort(np.concatenate([lost, *taken]))
        self.lost, self.count = self.lost + len(lost), self.count - len(gone)
        holes = gone[gone < self.count]
        fillers = np.setdiff1d(np.arange(self.count, self.count + len(gone)), gone, assume_unique=True)
        self.device.write("leavers", np.stack((holes, fillers), axis=1).astype(Int).ravel())
        self.device.run(visiting.close_up, len(holes))

    def _append(self, particles: Any) -> None:
        self._reserve(self.count + len(particles))
        self.device.write("particles", particles, self.count)
        self.count += len(particles)

    def _reserve(self, count: int) -> None:
        self.device.reserve("particles", Particle, count)
        self.device.reserve("leavers", Int, count)

    def _ask(self, kernel: Any, points: Floats) -> Any:
        queries = Query.zeros(len(points))
        queries["x"], queries["y"] = np.clip(self.to_cells(points), -1e6, 1e6).T
        send(self.device, "queries", Query, queries)
        self._configure()
        self.device.run(kernel, len(points))
        return self.device.read("queries", len(points))

    def _strays(self) -> int:
        return 2 + self.count // 400

    def _diffusion(self) -> float:
        return min(self.viscosity * self.delta / (self.cell * self.cell), STIFFEST_SWEEP * MOST_SWEEPS)

    def _configure(self, zones: int = 0, floaters: int = 0, tallest: int = 0, pace: float = 1.0) -> None:
        x, y = (round(one * self.delta / self.speed_unit, 12) + 0.0 for one in self.gravity)
        counts = (
            self.columns,
            self.rows,
            self.count,
            zones,
            floaters,
            tallest,
            self._scenery.probes,
            self._strays(),
        )
        times = self.speed_unit, self.delta, pace, self._diffusion()
        self.device.configure(np.array([(*counts, x, y, SKY * self.rows, *times)], Step.dtype)[0])

    def _region(self, solids: Solids, origin: Point, before: Point) -> Any:
        facts = self.cell, self.delta, self.density, self.columns, self.rows, solids.floaters
        ceiling = self.rows * (SKY if "top" in self.open_edges else 1)
        return np.array([(*origin, *before, *facts, ceiling)], Region.dtype)[0]

    def _walls(self) -> Geometry:
        return _walls(self.size, self.cell, self.open_edges)


@functools.lru_cache(maxsize=64)
def _walls(size: Point, cell: float, open_edges: tuple[str, ...]) -> Geometry:
    (width, height), out = size, 32 * cell
    top = SKY * (height + out) if "top" in open_edges else height + out
    slabs = (
        (-out, -out, 0.0, top),
        (-out, -out, width + out, 0.0),
        (width, -out, width + out, top),
        (-out, height, width + out, height + out),
    )
    return Geometry(
        tuple(rectangle(*slab) for slab, edge in zip(slabs, EDGES, strict=True) if edge not in open_edges)
    )
