"""The back end that needs no GPU."""

from __future__ import annotations

import weakref
from typing import TYPE_CHECKING, Any

import numpy as np

from tidewright.systems.water.solver import cpu_edges, cpu_tracers
from tidewright.systems.water.solver.cpu_dispersion import CpuDispersion
from tidewright.systems.water.solver.cpu_kernel import NO_LAYER, Step
from tidewright.systems.water.solver.cpu_mass import move_mass
from tidewright.systems.water.solver.cpu_momentum import move_momentum
from tidewright.systems.water.solver.cpu_slopes import find_slopes
from tidewright.systems.water.solver.cpu_threads import Shares
from tidewright.systems.water.solver.grid import F32, HEAD, Cells, Grid, Mask, Names, Rectangle
from tidewright.systems.water.solver.pages import sparse_copy, untouched_zeros
from tidewright.systems.water.solver.strips import AWAKE, Modes, strips_of, tile_counts
from tidewright.systems.water.solver.twin_passes import TwinPasses
from tidewright.systems.water.solver.uniforms import BLOCKED, StepUniforms

if TYPE_CHECKING:
    from tidewright.systems.water.solver.gl_window import GlWindows


class NumpyBackend:
    """See `Backend`. It opens OpenGL only if asked to `bind`."""

    def __init__(self, grid: Grid, *, sparse: bool) -> None:
        self._grid, self._sparse = grid, sparse
        self.zeros: Any = untouched_zeros if sparse else np.zeros
        self._layers: dict[str, F32] = {}
        self._moved: Any = self.zeros((4, grid.size), np.float32)
        self._moved[HEAD] = BLOCKED  # as ghosts and sleeping tiles stay
        self._new: Any = self.zeros((4, grid.size), np.float32)  # of each layer in turn
        self._edges: Any = np.zeros((8, max(grid.rows, grid.columns)), np.float32)
        self._dispersion: CpuDispersion | None = None
        self._uniforms: StepUniforms | None = None
        self._windows: GlWindows | None = None
        self.passes = TwinPasses(grid, weakref.proxy(self), self.zeros)
        self._fastest: Any = np.zeros(tile_counts(grid.rows, grid.columns), np.float32)
        self.schedule(np.full(self._fastest.shape, AWAKE, np.uint8))
        self._whole = self._shares

    def has(self, layer: str) -> bool:
        return layer in self._layers

    def read(self, layer: str) -> F32:
        return self._layers[layer]

    def write(self, layer: str, values: F32 | None) -> None:
        if self._windows:
            self._windows.forget(layer)
        if values is None:
            self._layers.pop(layer, None)
        elif self._sparse:
            self._layers[layer] = sparse_copy(values)
        else:
            self._layers[layer] = np.array(values, np.float32, order="C")

    def take(self, layer: str, cells: Cells) -> F32:
        return self._layers[layer].take(cells, axis=1)

    def put(self, layer: str, cells: Cells, values: F32, first: int = 0) -> None:
        if self._windows and layer == "cover":
            self._windows.forget(layer)
        self._layers[layer][first : first + len(values), cells] = values

    def schedule(self, modes: Modes) -> None:
        self._modes: Any = modes
        self._shares = Shares(strips_of(modes, 0, self._grid.columns, self._grid.rows))
        if self._dispersion:
            self._dispersion.schedule(modes)

    def step(self, uniforms: StepUniforms, count: int, incoming: F32 | None) -> None:
        if uniforms is not self._uniforms:
            self._prepare(uniforms)
        layers: Any = self._layers
        run, step, moved, new = self._shares.run, self._step, self._moved, self._new
        for _ in range(count):
            self._step_flow(uniforms.edges, NO_LAYER if incoming is None else incoming)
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
            self._dispersion = CpuDispersion(grid, uniforms.levels, self.zeros) if uniforms.levels else None
            self.schedule(self._modes)

    def _step_flow(self, edges: Any, incoming: Any) -> None:
        layers: Any = self._layers
        run, step, flow, moved, sums = self._shares.run, self._step, layers["flow"], self._moved, NO_LAYER
        run(move_mass, step, edges, flow, layers.get("cover", NO_LAYER), moved)
        if self._dispersion:
            run(find_slopes, step, flow, moved, self._dispersion.nodes)
            self._dispersion.run()
            sums = self._dispersion.sums
        run(move_momentum, step, edges, flow, moved, sums, layers.get("roughness", NO_LAYER), self._new)
        cpu_edges.find_edges(step, self._modes, edges, incoming, flow, moved, self._edges)
        run(cpu_tracers.copy_strips, step, self._new[: 1 + self._grid.dimensions], flow)
        cpu_edges.fill_ghosts(step, self._modes, edges, self._edges, flow)

    def fastest_signal(self, changed: Mask | None = None) -> float:
        grid, shares = self._grid, self._whole
        if changed is not None and self._fastest.all():  # a tile that has been surveyed is above 0
            shares = Shares(strips_of(changed * np.uint8(AWAKE), 0, grid.columns, grid.rows))
        shares.run(cpu_tracers.find_fastest, grid.first, grid.up, self._layers["flow"], self._fastest)
        return float(self._fastest.max())

    def bind(self, layers: Names, first_unit: int, wanted: Rectangle, changed: Mask) -> Rectangle:
        if self._windows is None:
            from tidewright.systems.water.solver.gl_window import GlWindows

            self._windows = GlWindows(self._grid)
        window = self._windows.over(wanted, changed)
        stale = window.stale_part()
        for layer in layers:
            values = self._grid.unfold(self._layers[layer]) if layer in self._layers else None
            if not window.load(layer, values) and stale and values is not None and layer != "cover":
                window.send(layer, values, stale)
        return window.finish(layers, first_unit)

    def release(self) -> None:
        if self._windows:
            self._windows.release()
        self._layers.clear()
