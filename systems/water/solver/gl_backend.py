"""The two GPU back ends, which run the same kernels as compute or as fragment shaders."""

import numpy as np

from tidewright.systems.gpu.context import gpu
from tidewright.systems.water.solver import gl_fused
from tidewright.systems.water.solver.gl_kernels import CFL_BLOCK, UNIFORM_BLOCK, Kernel, borrowed, kernel
from tidewright.systems.water.solver.gl_layers import GlLayers, download
from tidewright.systems.water.solver.gl_pyramid import GlPyramid
from tidewright.systems.water.solver.grid import F32, LAYERS, Grid, Names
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
    "fused": {"PLANE", "DAMPING", "FRICTION", "WIND", "COVER", "SPONGE"},
}
_SPARES = {layer: f"new_{layer}" for layer in LAYERS}


class GlBackend(GlLayers):
    """See `Backend`."""

    def __init__(self, grid: Grid, *, compute: bool) -> None:
        super().__init__(grid)
        self._compute = compute
        self._in_line = compute and gpu().software and grid.dimensions == 2
        self._fusable = self._in_line and gl_fused.pays(grid)
        self._uniforms: StepUniforms | None = None
        self._kernels: dict[tuple[object, ...], tuple[Kernel, Names]] = {}  # with their outputs
        self._pyramid = GlPyramid((), self._texture, compute=compute)
        counts = np.array([grid.columns, grid.rows, 0, 0], np.int32).tobytes()
        self._block = gpu().gl.buffer(counts + bytes(64 + Constants.dtype.itemsize), dynamic=True)
        self._owned.append(self._block)
        self._switches = {"PLANE"} if grid.dimensions == 2 else set()
        with borrowed(drawing=False):
            self._texture("moved", 4)
            self._texture("new_flow", 4)

    def step(self, uniforms: StepUniforms, count: int, incoming: F32 | None) -> None:
        self._copies.clear()
        if uniforms is not self._uniforms:
            self._block.write(uniforms.edges.tobytes() + uniforms.constants.tobytes(), offset=16)
            self._uniforms = uniforms
            self._kernels.clear()
            self._switches = {
                name.upper() for name in uniforms.features.dtype.names if uniforms.features[name]
            }
        with borrowed(drawing=not self._compute):
            self._block.bind_to_uniform_block(UNIFORM_BLOCK)
            if uniforms.levels != self._pyramid.levels:
                self._pyramid = GlPyramid(uniforms.levels, self._texture, compute=self._compute)
            self._switches.discard("WAVES")
            if incoming is not None:
                self._texture("incoming", 4, (len(incoming), 1)).write(incoming)
                self._switches.add("WAVES")
            cover, roughness = (("cover",) * self.has("cover"), ("roughness",) * self.has("roughness"))
            waves, sums = ("incoming",) * (incoming is not None), ("sums",) * bool(uniforms.levels)
            # Dye and dispersion need what the mass pass finds, which the fused pass does not keep.
            fused = self._fusable and not (self.has("dye") or sums or roughness)
            for _ in range(count):
                self._run("mass", ("flow", *cover), ("moved",), (), rim=fused)
                if sums:
                    self._run("slopes", ("flow", "moved"), ("nodes",), ())
                    self._pyramid.run()
                self._run("momentum", ("flow", "moved", *waves, *sums, *roughness), (), ("flow",), rim=fused)
                if fused:
                    self._run("fused", ("flow", *cover), (), ("flow",))
                self._swap("flow")
                if self.has("froth"):
                    self._run("froth", ("flow", "froth"), (), ("froth",))
                    self._swap("froth")
                if self.has("dye"):
                    self._run("dye", ("moved", "dye"), (), ("dye",))
                    self._swap("dye")

    def _run(self, name: str, reads: Names, writes: Names, renews: Names, *, rim: bool = False) -> None:
        """Run a kernel. A layer that it `renews` goes to a spare texture, to be swapped in."""
        textures, key = self._textures, (name, reads, renews, rim)
        if key not in self._kernels:
            switches = self._switches & _SWITCHES.get(name, {"PLANE"}) | ({"RIM"} if rim else set())
            if self._in_line and name not in ("fused", "cfl", "slopes"):  # those have their own layouts
                switches.add("IN_LINE")
            outputs = writes + tuple(_SPARES[layer] for layer in renews)
            self._kernels[key] = kernel(name, frozenset(switches), reads, outputs, self._compute), outputs
        for layer in renews:
            if _SPARES[layer] not in textures:
                self._texture(_SPARES[layer], len(LAYERS[layer]))
        program, outputs = self._kernels[key]
        program.run([textures[layer] for layer in reads], [textures[layer] for layer in outputs])

    def _swap(self, layer: str) -> None:
        textures, spare = self._textures, _SPARES[layer]
        textures[layer], textures[spare] = textures[spare], textures[layer]

    def fastest_signal(self) -> float:
        blocks = -(-self._grid.columns // CFL_BLOCK), -(-self._grid.rows // CFL_BLOCK)
        with borrowed(drawing=not self._compute):
            self._block.bind_to_uniform_block(UNIFORM_BLOCK)
            fastest = self._texture("fastest", 2, blocks)
            self._run("cfl", ("flow",), ("fastest",), ())
        return float(download(fastest).max())
