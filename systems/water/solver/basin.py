"""The working parts behind `Water`: keeps the back end in line with the `CpuState`, and steps it.

Everything here trusts its arguments; `Water` has checked them.
"""

import dataclasses
import math
from collections.abc import Mapping

import numpy as np

from tidewright.ecs.world.errors import InvalidValueError
from tidewright.systems.water.solver.backend import Backend
from tidewright.systems.water.solver.checks import MAX_HEIGHT
from tidewright.systems.water.solver.disturbances import KINDS, Disturbances, snap, stored
from tidewright.systems.water.solver.edges import SIDES, Absorbing, Boundary, Edge, Inflow, Wall, WaveMaker
from tidewright.systems.water.solver.footprints import COVERED
from tidewright.systems.water.solver.grid import BED, DEPTH, F32, F64, GHOSTS, LAYERS, Cells, Grid, Mask, U, V
from tidewright.systems.water.solver.obstacles import Obstacles
from tidewright.systems.water.solver.pyramid import octaves_for
from tidewright.systems.water.solver.sampling import WET
from tidewright.systems.water.solver.sills import GROUND, THROAT
from tidewright.systems.water.solver.state import ROUGHNESS, CpuState
from tidewright.systems.water.solver.uniforms import COURANT, GRAVITY, StepUniforms, step_uniforms

CFL_PERIOD = 0.1  # s between CFL checks, which find the fastest signal
MAX_SUBSTEPS = 2000  # between two CFL checks; beyond that the solver's own limits slow the waves down
STEPPED_LAYERS = ("flow", "froth", "dye")


def initial_flow(grid: Grid, bed: F64, depth: F64, velocity: F64 | None, edges: Mapping[str, Edge]) -> F32:
    """The flow layer, from values at the cell centres."""
    flow = np.zeros((4, grid.size), np.float32)
    flow[DEPTH], flow[BED] = grid.padded(stored(depth), repeat=True), grid.padded(stored(bed), repeat=True)
    if velocity is None:
        return flow
    for axis, stride in enumerate(grid.strides):
        speed, wet = grid.padded(stored(velocity[..., axis]), repeat=True), flow[DEPTH] > 0
        between = (speed[:-stride] + speed[stride:]) / 2
        flow[U + axis, :-stride] = stored(between * (wet[:-stride] & wet[stride:]))
        faces = grid.unfold(flow[U + axis]).swapaxes(0, 1 - axis)
        for side, outermost in zip(SIDES[2 * axis :], (faces[:GHOSTS], faces[-GHOSTS - 1 :]), strict=False):
            if edges.get(side, Wall()) == Wall():
                outermost[:] = 0
    return flow


class Basin:
    """`clear` flags the cells that are neither ghost, ice nor obstacle; `liquid`, nor `closed`."""

    def __init__(self, cpu: CpuState, layers: Mapping[str, F32], backend: Backend) -> None:
        self.cpu, self.grid, self.backend = cpu, cpu.grid, backend
        self._real: Mask = self.grid.padded(np.ones((self.grid.rows, self.grid.columns), bool))
        self.liquid = self._real
        self.edits = 0
        """Counts the changes to the bed, ice and obstacles, after which bodies must be placed again."""
        self._uniforms: tuple[tuple[float, int], StepUniforms] | None = None
        for layer in STEPPED_LAYERS:
            backend.write(layer, layers.get(layer))
        self.update_layers()
        self.update_cover()
        self.update_roughness()

    def change(self, **settings: object) -> None:
        changed = dataclasses.replace(self.cpu.settings, **settings)  # type: ignore[arg-type]
        if changed != self.cpu.settings:
            self.cpu.settings = changed
            self.update_layers()

    def update_layers(self) -> None:
        self._uniforms = None
        self.switch_layer("froth", self.cpu.settings.foaming)

    def switch_layer(self, layer: str, on: bool) -> None:
        if on != self.backend.has(layer):
            shape = len(LAYERS[layer]), self.grid.size
            self.backend.write(layer, np.zeros(shape, np.float32) if on else None)

    def update_cover(self) -> None:
        """Call after changing the ice, the obstacles or the sources."""
        cpu, grid = self.cpu, self.grid
        self._uniforms = None
        self.closed: Mask = np.zeros(grid.size, bool)
        """By bodies. In a side view, only a sluice is."""
        if cpu.barriers is not None:
            self.closed = (cpu.barriers[COVERED if grid.dimensions == 2 else THROAT] > 0) & self._real
        self.clear = self._real & ~(cpu.ice | cpu.solid)
        self.liquid = self.clear & ~self.closed
        self._supplied = np.zeros(grid.size, bool)
        self.obstacles: Obstacles | None = None  # found when they are asked for
        self.drains: list[tuple[int, Cells, F64]] = []  # place in `sources`, cells, and supply in m/s
        if not (cpu.sources or cpu.ice.any() or cpu.solid.any() or self.closed.any()):
            self.backend.write("cover", None)
            return
        supply = np.zeros(grid.size)
        for index, source in enumerate(cpu.sources):
            cells, reach = self.disc(source.position, source.radius, at_least=1.0)
            weights = snap(1 - reach, 24) * ~(cpu.solid[cells] | self.closed[cells])
            self._supplied[cells] = True
            rate = float(snap(np.array(source.rate), 30))
            share = weights * (rate / (max(float(weights.sum()), 1e-9) * grid.cell_area))
            if rate >= 0:
                supply[cells] += share
            elif cells.size:  # it runs between steps, where what it takes can be measured
                self.drains.append((index, cells, share * self.liquid[cells]))
        cover = np.zeros((4, grid.size), np.float32)
        cover[0], cover[1], cover[3] = cpu.ice, cpu.solid | self.closed, self.closed & ~cpu.solid
        cover[2] = stored(np.clip(supply, -1000, 1000))
        self.backend.write("cover", cover)

    def flip(self, cells: Cells) -> None:
        """Call when bodies have closed or opened these cells, and `cpu.barriers` says so."""
        cpu, closed = self.cpu, ~self.closed[cells]
        self.block(cells[closed], empty=False)
        if not self.backend.has("cover") or self._supplied[cells].any():
            self.update_cover()
            return
        self.closed[cells], self.liquid[cells] = closed, self.clear[cells] & ~closed
        solid = cpu.solid[cells]
        cover = cpu.ice[cells], solid | closed, np.zeros(len(cells)), closed & ~solid
        self.backend.put("cover", cells, np.array(cover, np.float32))

    def ground(self) -> F32:
        """The author's bed. In a side view, the flow's has bodies on top."""
        if self.grid.dimensions == 1 and self.cpu.barriers is not None:
            return np.asarray(self.cpu.barriers[GROUND])
        return np.asarray(self.backend.read("flow")[BED])

    def set_ground(self, cells: Cells, heights: F32) -> None:
        """Depths are kept. What stood on the bed stays as high, until bodies are next placed."""
        flow, barriers = self.backend.take("flow", cells), self.cpu.barriers
        if self.grid.dimensions == 1 and barriers is not None:
            raised = flow[BED] > barriers[GROUND, cells]
            barriers[GROUND, cells] = heights
            heights = np.where(raised, np.maximum(flow[BED], heights), heights)
        flow[BED] = heights
        self.backend.put("flow", cells, flow)
        self.obstacles, self.edits = None, self.edits + 1

    def update_roughness(self) -> None:
        """Call after changing the friction. One coefficient for the whole bed needs no layer."""
        cpu, grid = self.cpu, self.grid
        self._uniforms = None
        if not (cpu.roughness or cpu.settings.manning):
            self.backend.write("roughness", None)
            return
        drag, n = (
            np.broadcast_to(cpu.roughness.get(name, getattr(cpu.settings, name)), (grid.rows, grid.columns))
            for name in ROUGHNESS
        )
        cells = np.array([grid.padded(one, repeat=True) for one in (drag, GRAVITY * n * n)], np.float64)
        faces = [(cells + np.roll(cells, -stride, axis=1)) / 2 for stride in (1, grid.strides[-1])]
        self.backend.write("roughness", stored(np.concatenate(faces)))

    def disc(self, position: tuple[float, float], radius: float, at_least: float) -> tuple[Cells, F64]:
        """As `Grid.disc`, for a disc in metres whose radius is `at_least` so many cells."""
        x, y, radius = snap(np.array([*position, radius]) / self.grid.cell_size, 10).tolist()
        return self.grid.disc(x, y, max(radius, at_least))

    def block(self, cells: Cells, *, empty: bool) -> None:
        """Stop the flow through every face of these cells, and take their water away if `empty`."""
        if not cells.size:
            return
        for axis, stride in enumerate(self.grid.strides):
            behind = self.backend.take("flow", cells - stride)
            behind[U + axis] = 0
            self.backend.put("flow", cells - stride, behind)
        flow = self.backend.take("flow", cells)
        flow[U] = flow[V] = 0
        if empty:
            flow[DEPTH] = 0
        self.backend.put("flow", cells, flow)

    def set_edges(self, edges: Mapping[str, Edge]) -> None:
        """An edge that is the same as before carries on undisturbed."""
        self.cpu.boundaries = tuple(
            old if edges.get(side, old.edge) == old.edge else self._boundary(side, edges[side])
            for side, old in zip(SIDES, self.cpu.boundaries, strict=True)
        )
        self._uniforms = None

    @property
    def floods(self) -> bool:
        left, right, bottom, top = self.cpu.boundaries
        return left.varies or right.varies or bottom.varies or top.varies

    def _boundary(self, side: str, edge: Edge) -> Boundary:
        if not isinstance(edge, Absorbing | WaveMaker):
            return Boundary(edge, since=self.cpu.time if isinstance(edge, Inflow) else 0.0)
        grid, old = self.grid, self.cpu.boundaries[SIDES.index(side)]
        if side in ("left", "right"):
            cells = grid.cell(np.array([0 if side == "left" else grid.columns - 1]), np.arange(grid.rows))
        else:
            cells = grid.cell(np.arange(grid.columns), 0 if side == "bottom" else grid.rows - 1)
        depth, _, _, bed = self.backend.take("flow", cells).astype(np.float64)
        if edge.level is not None:
            level = edge.level
        elif isinstance(old.edge, Absorbing | WaveMaker):
            level = old.level  # the same sea, whatever wave is passing
        elif (depth > WET).any():
            level = min(float(np.median((depth + bed)[depth > WET])), 2 * MAX_HEIGHT)
        else:
            level = float(bed.min())
        self.cpu.cfl_due = 0.0
        return Boundary(edge, level, max(level - float(bed.min()), 0.0), self.cpu.time)

    def queue(self, kind: str, rows: F64) -> None:
        if len(rows):
            self.cpu.pending.setdefault(kind, []).append(rows)

    def _disturb(self) -> None:
        pending = self.cpu.pending
        if not pending:
            return
        if "splash" in pending:
            self.cpu.cfl_due = 0.0
        disturbances = Disturbances(self.grid, self.backend, self.liquid)
        for kind in KINDS:
            if kind in pending:
                batches = pending.pop(kind)
                disturbances.apply(kind, np.concatenate(batches) if len(batches) > 1 else batches[0])

    def step(self, dt: float, count: int) -> None:
        cpu = self.cpu
        if count:
            self._disturb()
        waves = any(isinstance(boundary.edge, WaveMaker) for boundary in cpu.boundaries)
        singly, middle = waves or cpu.settings.dispersive, cpu.time + dt * count / 2
        if not singly:
            self.backend.step(self._uniforms_for(dt, middle), count, None)
        for _ in range(count):
            if cpu.settings.dispersive:
                self._survey()
            cpu.time += dt  # step by step, so that step(2) is step() twice to the last bit
            if singly:
                self.backend.step(self._uniforms_for(dt, middle), 1, self._incoming() if waves else None)

    def _uniforms_for(self, dt: float, time: float) -> StepUniforms:
        cpu, grid = self.cpu, self.grid
        deepest = cpu.fastest * cpu.fastest / (GRAVITY * grid.dimensions)  # at most
        octaves = octaves_for(deepest / grid.cell_size) if cpu.settings.dispersive else 0
        if self._uniforms is None or self._uniforms[0] != (dt, octaves) or self.floods:
            boundaries = [boundary.at(time) for boundary in cpu.boundaries]
            layers = {layer: self.backend.has(layer) for layer in ("cover", "roughness")}
            made = step_uniforms(grid, cpu.settings, boundaries, dt, **layers, octaves=octaves)
            self._uniforms = (dt, octaves), made
        return self._uniforms[1]

    def _survey(self) -> None:
        cpu = self.cpu
        if cpu.time >= cpu.cfl_due:
            # Slow to come down, so that the number of substeps does not flicker and pump up ripples.
            cpu.fastest = max(self.backend.fastest_signal(), 0.97 * cpu.fastest)
            cpu.cfl_due = cpu.time + 0.99 * CFL_PERIOD

    def _incoming(self) -> F32:
        grid = self.grid
        heights = np.zeros((1 if grid.rows == 1 else max(grid.rows, grid.columns), 4))
        along = (np.arange(len(heights)) + 0.5) * grid.cell_size
        for side, boundary in enumerate(self.cpu.boundaries):
            gain = boundary.swell_gain(grid.cell_size) if self.cpu.settings.dispersive else 1.0
            heights[:, side] = boundary.incoming_wave(self.cpu.time, along, gain)
        return stored(heights)

    def advance(self, seconds: float) -> None:
        cpu = self.cpu
        if seconds:
            self._disturb()
        parts = math.ceil(seconds / CFL_PERIOD)
        for _ in range(parts):
            self._survey()
            needed = seconds / parts * cpu.fastest / (COURANT * self.grid.cell_size)
            count = max(min(math.ceil(needed), MAX_SUBSTEPS), 1)
            self.step(seconds / parts / count, count)


def check_stable(time_step: float, fastest: float, cell_size: float) -> None:
    if time_step * fastest > COURANT * cell_size:
        longest = 0.995 * COURANT * cell_size / fastest  # so that it is still stable when rounded
        raise InvalidValueError(
            f"A time_step of {time_step:.4g} s is unstable: signals here travel at up to {fastest:.3g} m/s, "
            f"so with cells of {cell_size:g} m it must be at most {longest:.3g} s. "
            "Shorten it, use bigger cells, or pass time_step=None to have one chosen."
        )
