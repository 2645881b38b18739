"""The two GPU back ends, which run the same kernels as compute or as fragment shaders."""

import weakref
from typing import Any

import moderngl
import numpy as np

from tidewright.systems.gpu.context import gpu
from tidewright.systems.water.solver.gl_kernels import (
    CFL_BLOCK,
    UNIFORM_BLOCK,
    Kernel,
    TileList,
    borrowed,
    kernel,
)
from tidewright.systems.water.solver.gl_layers import GlLayers, download
from tidewright.systems.water.solver.gl_passes import GlPasses
from tidewright.systems.water.solver.gl_pyramid import GlPyramid
from tidewright.systems.water.solver.gl_tiles import level_modes, list_tiles
from tidewright.systems.water.solver.grid import F32, LAYERS, Cells, Grid, Mask, Names, Rectangle
from tidewright.systems.water.solver.pyramid import Level
from tidewright.systems.water.solver.strips import CLOSING, Modes, tile_counts
from tidewright.systems.water.solver.uniforms import Constants, StepUniforms

# The features that each kernel asks about. Leaving out the rest saves compiling it again when they change.
_SWITCHES = {
    "mass": {"PLANE", "DISPERSIVE", "DAMPING", "COVER", "SPONGE"},
    "momentum": {
        "PLANE",
        "DISPERSIVE",
        "FRICTION",
        "ROUGHNESS",
        "WIND",
        "COVER",
        "OPEN_EDGES",
        "SPONGE",
        "WAVES",
    },
}
_SPARES = {layer: f"new_{layer}" for layer in LAYERS}


class GlBackend(GlLayers):
    """See `Backend`."""

    switches: Names = ()
    """For all its shaders."""

    def __init__(self, grid: Grid, *, compute: bool, size: tuple[int, int] | None = None) -> None:
        super().__init__(grid, size)
        self._compute = compute
        self._modes: Modes | None = None
        self._tiles: tuple[TileList | None, list[TileList]] = None, []  # for the layers, and for each level
        self._listed: Modes | None = None
        self._unprepared: Mask = np.ones(tile_counts(grid.rows, grid.columns), bool)
        """The tiles for which the spares, `moved` and the pyramid may be wrong."""
        self._uniforms: StepUniforms | None = None
        self._kernels: dict[tuple[object, ...], tuple[Kernel, Names]] = {}  # with their outputs
        self._pyramid = GlPyramid((), (), compute=compute)
        counts = np.array([grid.columns, grid.rows, 0, 0], np.int32).tobytes()
        self._block = gpu().gl.buffer(counts + bytes(64 + Constants.dtype.itemsize), dynamic=True)
        self._owned.append(self._block)
        self.passes = GlPasses(grid, weakref.proxy(self), compute=compute)
        self._switches = {"PLANE"} if grid.dimensions == 2 else set()
        with borrowed(drawing=False):
            self.texture("moved", 4)
            self.texture("new_flow", 4)

    def write(self, layer: str, values: F32 | None) -> None:
        super().write(layer, values)
        if values is not None:
            self._unprepare(layer)

    def _unprepare(self, layer: str) -> None:
        if layer in ("flow", "froth", "dye", "nodes"):
            self._unprepared[:] = True

    def schedule(self, modes: Modes) -> None:
        self._modes = modes

    def _held(self) -> Mask:
        """The tiles that are in its textures."""
        return np.ones_like(self._unprepared)

    def _build_pyramid(self, levels: tuple[Level, ...]) -> None:
        switches = self.switches + ("TILED",) * (self._modes is not None)
        self._pyramid = GlPyramid(levels, switches, compute=self._compute)
        self._unprepare("nodes")
        for index, level in enumerate(levels[:1] if self.switches else levels):
            for name in ("nodes", "sums"):
                self.texture(f"{name}{index or ''}", 4, None if self.switches else level[:2])

    def _list_tiles(self) -> None:
        if self._modes is None:
            return
        modes = self._modes
        if (
            self._unprepared.any()
        ):  # to close a tile again changes nothing, but writes all that is kept for it
            modes = np.maximum(modes, (self._unprepared & self._held()) * np.uint8(CLOSING))
            self._unprepared[:] = False
        if modes is not self._listed:
            levels, self._listed = level_modes(self._grid, self._pyramid.levels, modes), modes
            cells, *others = self._place_levels(list_tiles(self, self._grid, modes, levels), levels)
            self._tiles = cells, others

    def _place_levels(self, lists: list[TileList], modes: list[Modes]) -> list[TileList]:
        return lists

    def step(self, uniforms: StepUniforms, count: int, incoming: F32 | None) -> None:
        self.changed(*self._copies)
        if uniforms is not self._uniforms:
            self._block.write(uniforms.edges.tobytes() + uniforms.constants.tobytes(), offset=16)
            self._uniforms = uniforms
            self._kernels.clear()
            self._switches = {
                name.upper() for name in uniforms.features.dtype.names if uniforms.features[name]
            }
        with borrowed(drawing=not self._compute):
            if uniforms.levels != self._pyramid.levels:
                self._build_pyramid(uniforms.levels)
            self._switches.discard("WAVES")
            if incoming is not None:
                self.texture("incoming", 4, (len(incoming), 1)).write(incoming)
                self._switches.add("WAVES")
            cover, roughness = (("cover",) * self.has("cover"), ("roughness",) * self.has("roughness"))
            waves, sums = ("incoming",) * (incoming is not None), ("sums",) * bool(uniforms.levels)
            for _ in range(count):
                self._list_tiles()
                self.bind_uniforms()
                cells, levels = self._tiles
                self._run("mass", ("flow", *cover), ("moved",), (), cells)
                if sums:
                    self._run("slopes", ("flow", "moved"), ("nodes",), (), levels[0] if levels else None)
                    self._pyramid.run(self._textures, levels)
                self._run("momentum", ("flow", "moved", *waves, *sums, *roughness), (), ("flow",), cells)
                self._swap("flow")
                if self.has("froth"):
                    self._run("froth", ("flow", "froth"), (), ("froth",), cells)
                    self._swap("froth")
                if self.has("dye"):
                    self._run("dye", ("moved", "dye"), (), ("dye",), cells)
                    self._swap("dye")

    def _run(
        self, name: str, reads: Names, writes: Names, renews: Names, tiles: TileList | None = None
    ) -> None:
        """Run a kernel. A layer that it `renews` goes to a spare texture, to be swapped in."""
        textures, key = self._textures, (name, reads, renews)
        if key not in self._kernels:
            switches = self._switches & _SWITCHES.get(name, {"PLANE"}) | ({"TILED"} if tiles else set())
            outputs = writes + tuple(_SPARES[layer] for layer in renews)
            self._kernels[key] = (
                kernel(name, frozenset((*switches, *self.switches)), reads, outputs, self._compute),
                outputs,
            )
        for layer in renews:
            if _SPARES[layer] not in textures:
                self.texture(_SPARES[layer], len(LAYERS[layer]))
        program, outputs = self._kernels[key]
        program.run([textures[layer] for layer in reads], [textures[layer] for layer in outputs], tiles)

    def _swap(self, layer: str) -> None:
        textures, spare = self._textures, _SPARES[layer]
        textures[layer], textures[spare] = textures[spare], textures[layer]

    def bind(self, layers: Names, first_unit: int, wanted: Rectangle, changed: Mask) -> Rectangle:
        self.use(layers, first_unit)
        return Rectangle(0, 0, *self._size)

    def reach(self, boxes: Any) -> None:
        """Call before a pass works on these boxes of real cells."""

    def reach_cells(self, cells: Cells) -> None:
        """Likewise."""

    def bind_uniforms(self) -> None:
        self._block.bind_to_uniform_block(UNIFORM_BLOCK)

    def fastest_signal(self, changed: Mask | None = None) -> float:
        return float(download(self.find_fastest()).max())

    def find_fastest(self) -> moderngl.Texture:
        blocks = -(-self._grid.columns // CFL_BLOCK), -(-self._grid.rows // CFL_BLOCK)
        with borrowed(drawing=not self._compute):
            self.bind_uniforms()
            fastest = self.texture("fastest", 2, blocks)
            self._run("cfl", ("flow",), ("fastest",), ())
        return fastest
