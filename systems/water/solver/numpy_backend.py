"""The back end that needs no GPU."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from tidewright.systems.water.solver import cpu_edges, cpu_tracers
from tidewright.systems.water.solver.cpu_dispersion import CpuDispersion
from tidewright.systems.water.solver.cpu_kernel import Step
from tidewright.systems.water.solver.cpu_mass import move_mass
from tidewright.systems.water.solver.cpu_momentum import move_momentum
from tidewright.systems.water.solver.cpu_slopes import find_slopes
from tidewright.systems.water.solver.cpu_threads import Shares
from tidewright.systems.water.solver.grid import F32, HEAD, Cells, Grid, Names
from tidewright.systems.water.solver.strips import AWAKE, Modes, strips_of, tile_counts
from tidewright.systems.water.solver.uniforms import BLOCKED, StepUniforms

if TYPE_CHECKING:
    from tidewright.systems.water.solver.gl_layers import GlLayers

_MISSING = np.zeros((0, 0), np.float32)


class NumpyBackend:
    """See `Backend`. It opens OpenGL only if asked to `bind`."""

    def __init__(self, grid: Grid) -> None:
        self._grid = grid
        self._layers: dict[str, F32] = {}
        self._moved: Any = np.zeros((4, grid.size), np.float32)
        self._moved[HEAD] = BLOCKED  # as ghosts and sleeping tiles stay
        self._new: Any = np.zeros((4, grid.size), np.float32)  # of each layer in turn
        self._edges: Any = np.zeros((8, max(grid.rows, grid.columns)), np.float32)
        self._dispersion: CpuDispersion | None = None
        self._uniforms: StepUniforms | None = None
        self._textures: GlLayers | None = None
        self._uploaded: set[str] = set()
        self.schedule(np.full(tile_counts(grid.rows, grid.columns), AWAKE, np.uint8))

    def has(self, layer: str) -> bool:
        return layer in self._layers

    def read(self, layer: str) -> F32:
        return self._layers[layer]

    def write(self, layer: str, values: F32 | None) -> None:
        self._uploaded.discard(layer)
        if values is None:
            self._layers.pop(layer, None)
        else:
            self._layers[layer] = np.array(values, np.float32, order="C")

    def take(self, layer: str, cells: Cells) -> F32:
        return self._layers[layer].take(cells, axis=1)

    def put(self, layer: str, cells: Cells, values: F32) -> None:
        self._uploaded.discard(layer)
        self._layers[layer][:, cells] = values

    def schedule(self, modes: Modes) -> None:
        self._modes = modes
        self._shares = Shares(strips_of(modes, 0, self._grid.columns, self._grid.rows))
        if self._dispersion:
            self._dispersion.schedule(modes)

    def step(self, uniforms: StepUniforms, count: int, incoming: F32 | None) -> None:
        self._uploaded &= {"cover"}
        if uniforms is not self._uniforms:
            self._prepare(uniforms)
        layers: Any = self._layers
        run, step, moved, new = self._shares.run, self._step, self._moved, self._new
        for _ in range(count):
            self._step_flow(uniforms.edges, _MISSING if incoming is None else incoming)
            if "froth" in layers:
                run(cpu_tracers.carry_froth, step, layers["flow"], layers["froth"], new)
                run(cpu_tracers.copy_strips, step, new[:2], layers["froth"])
            if "dye" in layers:
                run(cpu_tracers.carry_dye, step, moved, layers["dye"], new)
                run(cpu_tracers.copy_strips, step, new, layers["dye"])

    def _prepare(self, uniforms: StepUniforms) -> None:
        grid, self._uniforms = self._grid, uniforms
        layout = {"columns": grid.columns, "rows": grid.rows, "first": grid.first, "up": grid.up}
        self._step = Step.one(**layout, features=uniforms.features, constants=uniforms.constants)
        if uniforms.levels != (self._dispersion.levels if self._dispersion else ()):
            self._dispersion = CpuDispersion(grid, uniforms.levels) if uniforms.levels else None
            self.schedule(self._modes)

    def _step_flow(self, edges: Any, incoming: Any) -> None:
        layers: Any = self._layers
        run, step, flow, moved, sums = self._shares.run, self._step, layers["flow"], self._moved, _MISSING
        run(move_mass, step, edges, flow, layers.get("cover", _MISSING), moved)
        if self._dispersion:
            run(find_slopes, step, flow, moved, self._dispersion.nodes)
            self._dispersion.run()
            sums = self._dispersion.sums
        run(move_momentum, step, edges, flow, moved, sums, layers.get("roughness", _MISSING), self._new)
        cpu_edges.find_edges(step, edges, incoming, flow, moved, self._edges)
        run(cpu_tracers.copy_strips, step, self._new[: 1 + self._grid.dimensions], flow)
        cpu_edges.fill_ghosts(step, edges, self._edges, flow)

    def fastest_signal(self) -> float:
        grid = self._grid
        flow: Any = self._layers["flow"]
        return cpu_tracers.fastest_signal(flow, grid.first, grid.up, grid.columns, grid.rows)

    def bind(self, layers: Names, first_unit: int) -> None:
        if self._textures is None:
            from tidewright.systems.water.solver.gl_layers import GlLayers

            self._textures = GlLayers(self._grid)
        for layer in layers:
            if layer not in self._uploaded:
                self._textures.write(layer, self._layers.get(layer))
                self._uploaded.add(layer)
        self._textures.bind(layers, first_unit)

    def release(self) -> None:
        if self._textures is not None:
            self._textures.release()
        self._layers.clear()
