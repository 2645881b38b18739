"""The working parts behind `Water`: steps its layers, with their edges, surveys and disturbances.

Everything here trusts its arguments; `Water` has checked them.
"""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from tidewright.ecs.world.errors import InvalidValueError
from tidewright.systems.physics.immersion import Immersion
from tidewright.systems.water.solver.backend import Backend
from tidewright.systems.water.solver.checks import MAX_HEIGHT
from tidewright.systems.water.solver.craters import dig_crater
from tidewright.systems.water.solver.displacement import NO_ANSWERS, Displacement
from tidewright.systems.water.solver.disturbances import KINDS, disturb, stored
from tidewright.systems.water.solver.edges import SIDES, Absorbing, Boundary, Edge, Inflow, WaveMaker
from tidewright.systems.water.solver.grid import (
    F32,
    F64,
)
from tidewright.systems.water.solver.layers import Layers
from tidewright.systems.water.solver.passes import Later
from tidewright.systems.water.solver.pyramid import octaves_for
from tidewright.systems.water.solver.sampling import WET
from tidewright.systems.water.solver.state import CpuState
from tidewright.systems.water.solver.uniforms import COURANT, GRAVITY, StepUniforms, step_uniforms

CFL_PERIOD = 0.1  # s between CFL checks, which find the fastest signal
MAX_SUBSTEPS = 2000  # between two CFL checks; beyond that the solver's own limits slow the waves down


class Basin(Layers):
    def __init__(
        self, cpu: CpuState, layers: Mapping[str, F32], backend: Backend, answers: F64 = NO_ANSWERS
    ) -> None:
        super().__init__(cpu, layers, backend)
        self.displacement = Displacement(self.grid, backend, self.tiles, layers.get("displaced"), answers)
        self._surveyed: Later | None = None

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
        bed = self._ground[cells].astype(np.float64)
        if edge.level is not None:
            level = edge.level
        elif isinstance(old.edge, Absorbing | WaveMaker):
            level = old.level  # the same sea, whatever wave is passing
        else:
            depth, _, _, floor = self.backend.take("flow", cells).astype(np.float64)
            levels = (depth + floor)[depth > WET]
            level = min(float(np.median(levels)), 2 * MAX_HEIGHT) if levels.size else float(bed.min())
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
            if not (self.cpu.settings.dispersive or self.cpu.settings.foaming):
                for row in np.concatenate(pending.pop("splash")):
                    dig_crater(self.grid, self.backend, self.tiles, self.liquid, row)
        for kind in KINDS:
            if kind in pending:
                batches = pending.pop(kind)
                rows = np.concatenate(batches) if len(batches) > 1 else batches[0]
                disturb(self.grid, self.backend.passes, self.tiles, kind, rows)

    def step(self, dt: float, count: int) -> None:
        if count:
            self._disturb()
        self._highest = None
        self._step(dt, count, surveying=self.cpu.settings.dispersive)

    def _step(self, dt: float, count: int, *, surveying: bool) -> None:
        cpu = self.cpu
        waves = any(isinstance(boundary.edge, WaveMaker) for boundary in cpu.boundaries)
        singly, middle = waves or cpu.settings.dispersive or self.tiles.enabled, cpu.time + dt * count / 2
        if not singly:
            self.tiles.touch_box(0, 0, self.grid.columns, self.grid.rows)
            self.backend.step(self._uniforms_for(dt, middle), count, None)
        for _ in range(count):
            if surveying:
                self._survey()
                self.heed_survey()
            cpu.time += dt  # step by step, so that step(2) is step() twice to the last bit
            if singly:
                uniforms = self._uniforms_for(dt, middle)
                if self.tiles.plan_step(uniforms, self.cpu.boundaries, self.backend.passes.unrest):
                    self.backend.schedule(self.tiles.modes)
                self.backend.step(uniforms, 1, self._incoming() if waves else None)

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
            self.heed_survey()
            changed = self.tiles.take_changes("survey") if self.tiles.enabled else None
            self._surveyed, cpu.cfl_due = self.backend.passes.fastest(changed), cpu.time + 0.99 * CFL_PERIOD

    def heed_survey(self) -> None:
        """Bring `cpu.fastest` up to date. Between calls of `Water.advance`, always do so before using it."""
        if self._surveyed is not None:
            # Slow to come down, so that the number of substeps does not flicker and pump up ripples.
            self.cpu.fastest = max(self._surveyed.get().item(2), 0.97 * self.cpu.fastest)
            self._surveyed = None

    def substeps(self, seconds: float) -> int:
        needed = seconds * self.cpu.fastest / (COURANT * self.grid.cell_size)
        return max(min(math.ceil(needed), MAX_SUBSTEPS), 1)

    def _incoming(self) -> F32:
        grid = self.grid
        heights = np.zeros((1 if grid.rows == 1 else max(grid.rows, grid.columns), 4))
        along = (np.arange(len(heights)) + 0.5) * grid.cell_size
        for side, boundary in enumerate(self.cpu.boundaries):
            gain = boundary.swell_gain(grid.cell_size) if self.cpu.settings.dispersive else 1.0
            heights[:, side] = boundary.incoming_wave(self.cpu.time, along, gain)
        return stored(heights)

    def advance(self, seconds: float, *, ticking: bool) -> None:
        """While `ticking`, a survey follows the steps that it is due in, so that nothing waits for it."""
        if seconds:
            self._disturb()
        parts = math.ceil(seconds / CFL_PERIOD)
        for _ in range(parts):
            if not (ticking and self.cpu.fastest):
                self._survey()
                self.heed_survey()
            count = self.substeps(seconds / parts)
            self._step(seconds / parts / count, count, surveying=False)
            if ticking:
                self._survey()

    def round_moving(self) -> None:
        """Call just after a step. Only a grid in tiles is large enough to gain."""
        if self.tiles.enabled and (box := self.tiles.stir_stepped()).width:
            self.backend.passes.round_moving(box)

    def displace(self, hulls: Immersion | None, loads: Any, foam: Any, delta: float) -> None:
        """Replace the last tick's loads with these, for a step of `delta`."""
        if len(loads):
            self.heed_survey()
        self.displacement.lay(hulls, loads, foam, delta, self.substeps(delta), self.cpu.settings.dispersive)


def check_stable(time_step: float, fastest: float, cell_size: float) -> None:
    if time_step * fastest > COURANT * cell_size:
        longest = 0.995 * COURANT * cell_size / fastest  # so that it is still stable when rounded
        raise InvalidValueError(
            f"A time_step of {time_step:.4g} s is unstable: signals here travel at up to {fastest:.3g} m/s, "
            f"so with cells of {cell_size:g} m it must be at most {longest:.3g} s. "
            "Shorten it, use bigger cells, or pass time_step=None to have one chosen."
        )
