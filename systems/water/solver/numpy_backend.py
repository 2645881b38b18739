"""The back end that needs no GPU."""

from __future__ import annotations

import weakref
from typing import TYPE_CHECKING

import numpy as np

from tidewright.systems.water.solver import numpy_flow, numpy_tracers
from tidewright.systems.water.solver.cpu_dispersion import CpuDispersion
from tidewright.systems.water.solver.grid import BED, DEPTH, F32, GHOSTS, NEW_DEPTH, Cells, Grid, Names
from tidewright.systems.water.solver.numpy_edges import apply_edges, make_sponge
from tidewright.systems.water.solver.numpy_flow import Fields, Span, Sponge
from tidewright.systems.water.solver.twin_passes import TwinPasses
from tidewright.systems.water.solver.uniforms import StepUniforms

if TYPE_CHECKING:
    from tidewright.systems.water.solver.gl_layers import GlLayers

_SPAN_CELLS = 24_000  # few enough that a pass's temporary arrays stay in the processor's cache


class NumpyBackend:
    """See `Backend`. It opens OpenGL only if asked to `bind`."""

    def __init__(self, grid: Grid) -> None:
        self._grid = grid
        self._layers: dict[str, F32] = {}
        self._spare: dict[str, F32] = {}
        self._moved = np.zeros((4, grid.size), np.float32)
        self._dispersion: CpuDispersion | None = None
        self._sponge: tuple[StepUniforms, Sponge] | None = None
        self._textures: GlLayers | None = None
        self._uploaded: set[str] = set()
        self.passes = TwinPasses(grid, weakref.proxy(self), self._uploaded.discard)
        self._ghosts = np.flatnonzero(~grid.padded(np.ones((grid.rows, grid.columns), bool)))
        first = grid.ghost_rows * grid.width + GHOSTS
        end, length = grid.size - first, max(_SPAN_CELLS, 8 * grid.width)
        self._spans = [Span(start, min(start + length, end)) for start in range(first, end, length)]

    def has(self, layer: str) -> bool:
        return layer in self._layers

    def read(self, layer: str) -> F32:
        return self._layers[layer]

    def write(self, layer: str, values: F32 | None) -> None:
        self._uploaded.discard(layer)
        if values is None:
            self._layers.pop(layer, None)
            self._spare.pop(layer, None)
        else:
            self._layers[layer] = np.array(values, np.float32, order="C")

    def take(self, layer: str, cells: Cells) -> F32:
        return self._layers[layer].take(cells, axis=1)

    def put(self, layer: str, cells: Cells, values: F32, first: int = 0) -> None:
        self._uploaded.discard(layer)
        self._layers[layer][first : first + len(values), cells] = values

    def step(self, uniforms: StepUniforms, count: int, incoming: F32 | None) -> None:
        self._uploaded &= {"cover"}
        if uniforms.features.sponge and (self._sponge is None or self._sponge[0] is not uniforms):
            self._sponge = uniforms, make_sponge(self._grid, uniforms)
        sponge = self._sponge[1] if self._sponge and uniforms.features.sponge else None
        if uniforms.levels != (self._dispersion.levels if self._dispersion else ()):
            self._dispersion = CpuDispersion(self._grid, uniforms.levels) if uniforms.levels else None
        for _ in range(count):
            self._step_flow(uniforms, sponge, incoming)
            self._step_tracers(uniforms)

    def _step_flow(self, uniforms: StepUniforms, sponge: Sponge | None, incoming: F32 | None) -> None:
        flow, new = self._swap("flow")
        relief = self._dispersion.relief if self._dispersion else None
        cover, roughness = self._layers.get("cover"), self._layers.get("roughness")
        fields = Fields(flow, self._moved, self._grid.strides, cover, sponge, relief, roughness)
        for span in self._spans:
            numpy_flow.move_mass(fields, span, uniforms)
        if self._dispersion:
            self._dispersion.run(flow, self._moved, uniforms.constants)
        for span in self._spans:
            numpy_flow.move_momentum(fields, new, span, uniforms)
        new[DEPTH], new[BED] = self._moved[NEW_DEPTH], flow[BED]
        apply_edges(self._grid, fields, new, uniforms, incoming)

    def _step_tracers(self, uniforms: StepUniforms) -> None:
        strides = self._grid.strides
        if "froth" in self._layers:
            froth, new = self._swap("froth")
            for span in self._spans:
                numpy_tracers.carry_froth(self._layers["flow"], froth, new, strides, span, uniforms)
            new[:, self._ghosts] = 0
        if "dye" in self._layers:
            dye, new = self._swap("dye")
            for span in self._spans:
                numpy_tracers.carry_dye(self._moved, dye, new, strides, span)
            new[:, self._ghosts] = 0

    def _swap(self, layer: str) -> tuple[F32, F32]:
        """A layer's values, and the array that takes their place."""
        old = self._layers[layer]
        new = self._spare[layer] if layer in self._spare else np.zeros_like(old)
        self._layers[layer], self._spare[layer] = new, old
        return old, new

    def fastest_signal(self) -> float:
        return numpy_tracers.fastest_signal(self._grid, self._layers["flow"])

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
        self._spare.clear()
