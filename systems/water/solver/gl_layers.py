"""Keeps a grid's layers in textures, and moves values between them and numpy."""

from __future__ import annotations

import ctypes
import functools
import weakref
from typing import TYPE_CHECKING

import moderngl
import numpy as np

from tidewright.ecs.world.errors import InvalidValueError
from tidewright.systems.gpu.context import gpu
from tidewright.systems.water.solver import gl_kernels
from tidewright.systems.water.solver.gl_kernels import borrowed
from tidewright.systems.water.solver.grid import F32, LAYERS, Cells, Grid, Names

gpu()  # pyglet must learn whether there is a display before its GL functions are imported
from pyglet import gl  # noqa: E402

if TYPE_CHECKING:
    from tidewright.systems.water.solver.gl_passes import GlPasses

MOST_PICKED = 1 << 18  # cells that one pass takes or puts
_Releasable = moderngl.Texture | moderngl.Buffer

# The collector may run on any thread or in the middle of a pass, so it only leaves objects here.
_abandoned: list[list[_Releasable]] = []


def release_abandoned() -> None:
    while _abandoned:
        for item in _abandoned.pop():
            item.release()


@functools.cache
def _blank(layer: str, size: tuple[int, int]) -> moderngl.Texture:
    """Like the real layer in all but size, or llvmpipe would compile each shader again when that comes."""
    channels = len(LAYERS[layer])
    texture = gpu().gl.texture(size, channels, bytes(4 * size[0] * size[1] * channels), dtype="f4")
    texture.repeat_x = texture.repeat_y = False
    return texture


class GlLayers:
    """The storage half of `Backend`."""

    passes: GlPasses

    def __init__(self, grid: Grid) -> None:
        release_abandoned()
        context = gpu().gl
        side, free = context.info["GL_MAX_TEXTURE_SIZE"], gl_kernels.free_memory()
        if max(grid.width, grid.height) > side:
            raise _too_big(grid, f"its textures end at {side} a side")
        if free is not None and grid.size * 48 > free:
            raise _too_big(grid, f"it has {free >> 20} MB free and would need {grid.size * 48 >> 20}")
        self._grid = grid
        across, up = (1 if side.bit_count() == 1 else 3 for side in (grid.width, grid.height))
        self._blank_size = across, up  # a power of two where the grid's side is one
        self._textures: dict[str, moderngl.Texture] = {}
        self._copies: dict[str, F32] = {}  # (cells, channels), of a side view's layers until they change
        self.changes = 0
        """Counts the changes to any layer."""
        self._owned: list[_Releasable] = []
        weakref.finalize(self, _abandoned.append, self._owned)

    def _texture(self, name: str, channels: int = 4, size: tuple[int, int] | None = None) -> moderngl.Texture:
        """The texture of this name, made if it is missing. By default it is as big as the grid."""
        if name not in self._textures:
            size = size or (self._grid.width, self._grid.height)
            try:
                texture = gpu().gl.texture(size, channels, dtype="f4")
            except moderngl.Error as error:
                raise _too_big(self._grid, str(error)) from None
            if gl_kernels.out_of_memory():
                texture.release()
                raise _too_big(self._grid, "it ran out of memory")
            texture.repeat_x = texture.repeat_y = False
            self._owned.append(texture)
            self._textures[name] = texture
        return self._textures[name]

    texture = _texture

    def texture_or_blank(self, layer: str) -> moderngl.Texture:
        return self._textures.get(layer) or _blank(layer, self._blank_size)

    def changed(self, *layers: str) -> None:
        self.changes += 1
        for layer in layers:
            self._copies.pop(layer, None)

    def _drop(self, name: str) -> None:
        if (texture := self._textures.pop(name, None)) is not None:
            self._owned[:] = [item for item in self._owned if item is not texture]
            texture.release()

    def has(self, layer: str) -> bool:
        return layer in self._textures

    def read(self, layer: str) -> F32:
        values = self._copies.get(layer)
        if values is None:
            values = download(self._textures[layer])
            if self._grid.dimensions == 1:
                self._copies[layer] = values
        return values.T

    def write(self, layer: str, values: F32 | None) -> None:
        self.changed(layer)
        if values is None:
            self._drop(layer)
            self._drop(f"new_{layer}")
            return
        with borrowed(drawing=False):
            self._texture(layer, len(values)).write(np.ascontiguousarray(values.T, np.float32))

    def take(self, layer: str, cells: Cells) -> F32:
        channels = self._textures[layer].components
        if not cells.size:
            texels = np.zeros((0, channels), np.float32)
        elif self._grid.dimensions == 1 or cells.size > MOST_PICKED:
            texels = self.read(layer).T.take(cells.ravel(), 0)
        else:
            texels = self.passes.take(layer, cells).get()[:, :channels]
        return texels.T.reshape(channels, *cells.shape)

    def put(self, layer: str, cells: Cells, values: F32, first: int = 0) -> None:
        if not cells.size:
            return
        texture, channels = self._textures[layer], range(first, first + len(values))
        if layer in self._copies or cells.size > MOST_PICKED:
            whole = self.read(layer).T
            whole[cells, first : channels.stop] = values.T
            self.changed()
            with borrowed(drawing=False):
                texture.write(whole)
            return
        self.changed(layer)
        (rows, columns), points = np.divmod(cells, texture.width), np.zeros((cells.size, 6), np.float32)
        points[:, 0], points[:, 1] = (
            (2 * columns + 1) / texture.width - 1,
            (2 * rows + 1) / texture.height - 1,
        )
        points[:, 2 + first : 2 + channels.stop] = values.T
        with borrowed(drawing=True):
            vertices, buffer = gl_kernels.scatterer()
            buffer.orphan(points.nbytes)
            buffer.write(points)
            gl.glColorMask(*(channel in channels for channel in range(4)))
            gl_kernels.draw(vertices, [texture], points=cells.size)

    def bind(self, layers: Names, first_unit: int) -> None:
        release_abandoned()
        with borrowed(drawing=False):
            for unit, layer in enumerate(layers, first_unit):
                self.texture_or_blank(layer).use(unit)

    def release(self) -> None:
        self._textures.clear()
        self._copies.clear()
        while self._owned:
            self._owned.pop().release()
        release_abandoned()


def download(texture: moderngl.Texture) -> F32:
    """A texture's values as (texels, channels)."""
    values = np.empty((texture.width * texture.height, texture.components), np.float32)
    with borrowed(drawing=False):
        texture.read_into(values)
    return values


@functools.cache
def _reading_framebuffer() -> int:
    name = ctypes.c_uint()
    gl.glGenFramebuffers(1, name)
    return name.value


def read_corner(texture: moderngl.Texture, width: int, height: int) -> F32:
    """The lower left of a texture of four channels, as (texels, 4)."""
    values, bound = np.empty((width * height, 4), np.float32), ctypes.c_int()
    slot = gl.GL_READ_FRAMEBUFFER, gl.GL_COLOR_ATTACHMENT0, gl.GL_TEXTURE_2D
    gl.glGetIntegerv(gl.GL_READ_FRAMEBUFFER_BINDING, bound)
    gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, _reading_framebuffer())
    gl.glFramebufferTexture2D(*slot, texture.glo, 0)
    gl.glReadPixels(0, 0, width, height, gl.GL_RGBA, gl.GL_FLOAT, values.ctypes.data)
    gl.glFramebufferTexture2D(*slot, 0, 0)
    gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, bound.value)
    return values


def _too_big(grid: Grid, why: str) -> InvalidValueError:
    return InvalidValueError(
        f"A grid of {grid.rows} x {grid.columns} cells is too big for {gpu().renderer}: {why}."
    )
