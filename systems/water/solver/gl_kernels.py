"""Compiles the solver's shaders and runs them, leaving OpenGL as it was found."""

import ctypes
import functools
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any, NamedTuple

import moderngl

from tidewright import shaders
from tidewright.systems.gpu.context import gpu
from tidewright.systems.water.solver.grid import Names
from tidewright.systems.water.solver.pages import COLUMN_BITS
from tidewright.systems.water.solver.strips import TILE, TILE_BITS
from tidewright.systems.water.solver.uniforms import DEFINES

gpu()  # pyglet must learn whether there is a display before its GL functions are imported
from pyglet import gl  # noqa: E402

UNIFORM_BLOCK = 23  # a uniform block binding far from Arcade's camera, which has 0
CFL_BLOCK = 8  # cells along the side of a block in cfl.glsl
LIST_BITS = 8
LIST_WIDTH = 1 << LIST_BITS  # texels
LAYOUT = {
    "TILE": TILE,
    "TILE_BITS": TILE_BITS,
    "LIST_WIDTH": LIST_WIDTH,
    "LIST_BITS": LIST_BITS,
    "COLUMN_BITS": COLUMN_BITS,
}
MAX_GROUPS = 65_535  # along one axis of a dispatch
_SWITCHES = (gl.GL_BLEND, gl.GL_SCISSOR_TEST, gl.GL_CULL_FACE, gl.GL_RASTERIZER_DISCARD)


def _integers(name: int, count: int = 1) -> list[int]:
    values = (ctypes.c_int * count)()
    gl.glGetIntegerv(name, values)
    return list(values)


def borrowed(*, drawing: bool) -> AbstractContextManager[None]:
    """Put back the GL state that the solver changes, whether Arcade, pyglet or moderngl had set it."""
    return _borrowed_to_draw() if drawing else _Borrowed()


class _Borrowed:
    """The program and the texture unit. It is entered several times a tick, and a generator is slower."""

    def __enter__(self) -> None:
        self._program, self._unit = ctypes.c_int(), ctypes.c_int()
        gl.glGetIntegerv(gl.GL_CURRENT_PROGRAM, self._program)
        gl.glGetIntegerv(gl.GL_ACTIVE_TEXTURE, self._unit)

    def __exit__(self, *exception: object) -> None:
        gl.glUseProgram(self._program.value)
        gl.glActiveTexture(self._unit.value)


@contextmanager
def _borrowed_to_draw() -> Iterator[None]:
    (target,), (source,) = map(_integers, (gl.GL_DRAW_FRAMEBUFFER_BINDING, gl.GL_READ_FRAMEBUFFER_BINDING))
    (vertices,), viewport = _integers(gl.GL_VERTEX_ARRAY_BINDING), _integers(gl.GL_VIEWPORT, 4)
    colors = _integers(gl.GL_COLOR_WRITEMASK, 4)
    switched_on = [switch for switch in _SWITCHES if gl.glIsEnabled(switch)]
    for switch in switched_on:
        gl.glDisable(switch)
    gl.glColorMask(1, 1, 1, 1)
    try:
        with _Borrowed():
            yield
    finally:
        if gpu().software:  # llvmpipe 22 lets a read overtake a draw, if an earlier draw reads that texture
            gl.glFinish()
        gl.glBindFramebuffer(gl.GL_DRAW_FRAMEBUFFER, target)
        gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, source)
        gl.glBindVertexArray(vertices)
        gl.glViewport(*viewport)
        gl.glColorMask(*colors)
        for switch in switched_on:
            gl.glEnable(switch)


def spare_unit(index: int) -> int:
    """A texture unit that drawing is unlikely to use: those just below the one that moderngl keeps."""
    return gpu().gl.default_texture_unit - 1 - index


def pages_unit() -> int:
    """Below those of any pass's layers."""
    return spare_unit(8)


@functools.cache
def _framebuffer(outputs: int) -> int:
    # Not moderngl's, which would remember it as bound and bring it back during someone else's drawing.
    name = ctypes.c_uint()
    gl.glGenFramebuffers(1, name)
    gl.glBindFramebuffer(gl.GL_DRAW_FRAMEBUFFER, name)
    slots = (ctypes.c_uint * outputs)(*(gl.GL_COLOR_ATTACHMENT0 + slot for slot in range(outputs)))
    gl.glDrawBuffers(outputs, slots)
    return name.value


def draw(
    vertices: moderngl.VertexArray, outputs: Sequence[moderngl.Texture], points: int = 0, triangles: int = 1
) -> None:
    """Draw points, or else triangles, into textures. Call within `borrowed`."""

    def attach(names: Sequence[int]) -> None:
        for slot, name in enumerate(names):
            attachment = gl.GL_COLOR_ATTACHMENT0 + slot
            gl.glFramebufferTexture2D(gl.GL_DRAW_FRAMEBUFFER, attachment, gl.GL_TEXTURE_2D, name, 0)

    gl.glBindFramebuffer(gl.GL_DRAW_FRAMEBUFFER, _framebuffer(len(outputs)))
    attach([texture.glo for texture in outputs])
    gl.glViewport(0, 0, *outputs[0].size)
    vertices.render(gl.GL_POINTS if points else gl.GL_TRIANGLES, vertices=points or 3 * triangles)
    attach([0] * len(outputs))  # or a released texture would live on here


def set_uniform(program: moderngl.Program | moderngl.ComputeShader, name: str, value: Any) -> None:
    member = program.get(name, None)
    if isinstance(member, moderngl.Uniform):
        member.value = value
    elif isinstance(member, moderngl.UniformBlock):
        member.binding = value


def _work_group(name: str, switches: frozenset[str]) -> tuple[int, int]:
    if "TILED" in switches:
        return TILE, TILE
    if "PLANE" not in switches:
        return 64, 1
    return {"cfl": (8, 4), "halve": (8, 8), "double": (8, 8)}.get(name, (32, 4))


class TileList(NamedTuple):
    texture: moderngl.Texture
    first: int
    length: int
    table: tuple[int, int, int] = 0, 0, 0  # of what they are tiles of: see pages.glsl


class Kernel:
    """One pass over a grid, as a compute shader or a fragment shader."""

    def __init__(
        self, name: str, switches: frozenset[str], inputs: Names, outputs: Names, compute: bool
    ) -> None:
        context = gpu().gl
        defines: dict[str, object] = {key: f"{float(value):.9e}" for key, value in DEFINES.items()}
        defines |= dict.fromkeys(sorted(switches), 1) | {"CFL_BLOCK": CFL_BLOCK} | LAYOUT
        self._group = _work_group(name, switches)
        self._runner: moderngl.ComputeShader | moderngl.VertexArray
        program: moderngl.ComputeShader | moderngl.Program
        if compute:
            defines |= {"COMPUTE": 1, "GROUP_WIDTH": self._group[0], "GROUP_HEIGHT": self._group[1]}
            source = shaders.load(f"water/{name}.glsl", version=430, defines=defines)
            program = self._runner = context.compute_shader(source)
        else:
            version = 400 if context.version_code >= 400 else 330
            if "GL_ARB_gpu_shader5" in context.extensions:
                defines["HAS_PRECISE"] = 1
            vertex = "water/tiles.glsl" if "TILED" in switches else "water/whole_grid.glsl"
            program = context.program(
                vertex_shader=shaders.load(vertex, version=version, defines=defines),
                fragment_shader=shaders.load(f"water/{name}.glsl", version=version, defines=defines),
            )
            self._runner = context.vertex_array(program, [])
        self._program = program
        set_uniform(program, "StepUniforms", UNIFORM_BLOCK)
        set_uniform(program, "pages", pages_unit())
        set_uniform(program, "tiles", pages_unit() - 1)
        for index, layer in enumerate(inputs + outputs):
            set_uniform(program, layer, index if compute else spare_unit(index))

    def set(self, values: Mapping[str, object]) -> None:
        """Its plain uniforms. Call within `borrowed`."""
        for name, value in values.items():
            set_uniform(self._program, name, value)

    def run(
        self,
        inputs: Sequence[moderngl.Texture],
        outputs: Sequence[moderngl.Texture],
        tiles: TileList | None = None,
    ) -> None:
        """The textures are in the order of their names. Call within `borrowed`."""
        if tiles and not tiles.length:
            return
        if tiles:
            self.set(
                {
                    "listed": (tiles.first, tiles.length),
                    "target_size": outputs[0].size,
                    "written_table": tiles.table,
                }
            )
            tiles.texture.use(pages_unit() - 1)
        if isinstance(self._runner, moderngl.VertexArray):
            for index, texture in enumerate(inputs):
                texture.use(spare_unit(index))
            draw(self._runner, outputs, triangles=2 * tiles.length if tiles else 1)
            return
        for index, texture in enumerate(inputs):
            texture.bind_to_image(index, read=True, write=False)
        for index, texture in enumerate(outputs, len(inputs)):
            texture.bind_to_image(index, read=False, write=True)
        if tiles:
            lines = -(-tiles.length // MAX_GROUPS)
            self._runner.run(-(-tiles.length // lines), lines)
        else:
            (width, height), (across, along) = outputs[0].size, self._group
            self._runner.run(-(-width // across), -(-height // along))
        gpu().gl.memory_barrier()


kernel = functools.cache(Kernel)


@functools.cache
def scatterer() -> tuple[moderngl.VertexArray, moderngl.Buffer]:
    context = gpu().gl
    program = context.program(
        vertex_shader=shaders.load("water/scatter.glsl", defines={"VERTEX": 1}),
        fragment_shader=shaders.load("water/scatter.glsl"),
    )
    buffer = context.buffer(reserve=24, dynamic=True)
    return context.vertex_array(program, [(buffer, "2f 4f", "place", "value")]), buffer


def out_of_memory() -> bool:
    """Whether an allocation has failed since GL's errors were last read."""
    errors = [gl.glGetError() for _ in range(4)]
    return gl.GL_OUT_OF_MEMORY in errors


def free_memory() -> int | None:
    """The device's free memory in bytes, where its driver tells."""
    extensions = gpu().gl.extensions
    for extension, name in (("GL_NVX_gpu_memory_info", 0x9049), ("GL_ATI_meminfo", 0x87FC)):
        if extension in extensions and (kilobytes := _integers(name, 4)[0]) > 0:
            return kilobytes * 1024
    return None
