"""Keeps a grid's layers in textures, and moves values between them and numpy."""

from __future__ import annotations

import ctypes
import functools
import weakref
from typing import TYPE_CHECKING, NamedTuple

import moderngl
import numpy as np

from tidewright.ecs.world.arrays import greatest, least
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
MARGIN, COPY_CELLS = 8, 4096
"""Cells that lie close are read as a rectangle of up to this size, since their neighbours tend to be next."""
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


class _Copy(NamedTuple):
    """A rectangle of a layer."""

    left: int
    bottom: int
    texels: F32  # (rows, columns, channels)

    def holds(self, left: int, bottom: int, right: int, top: int) -> bool:
        rows, columns, _ = self.texels.shape
        return (
            self.left <= left
            and self.bottom <= bottom
            and right <= self.left + columns
            and top <= self.bottom + rows
        )


def _bounds(rows: Cells, columns: Cells) -> tuple[int, int, int, int]:
    return int(least(columns)), int(least(rows)), int(greatest(columns)) + 1, int(greatest(rows)) + 1


class GlLayers:
    """The storage half of `Backend`."""

    passes: GlPasses

    def __init__(self, grid: Grid, size: tuple[int, int] | None = None) -> None:
        """`size` is that of a layer's texture, unless that is as big as the grid."""
        release_abandoned()
        self._grid, self._size = grid, size or (grid.width, grid.height)
        side, free = gpu().gl.info["GL_MAX_TEXTURE_SIZE"], gl_kernels.free_memory()
        if max(self._size) > side:
            raise _too_big(grid, f"its textures end at {side} a side")
        if free is not None and (needed := 48 * self._size[0] * self._size[1]) > free:
            raise _too_big(grid, f"it has {free >> 20} MB free and would need {needed >> 20}")
        across, up = (1 if side.bit_count() == 1 else 3 for side in self._size)
        self._blank_size = across, up  # a power of two where a layer's side is one
        self._layers: set[str] = set()  # the textures of that size
        self._textures: dict[str, moderngl.Texture] = {}
        self._copies: dict[str, _Copy] = {}  # until the GPU changes the layer
        self.changes = 0
        """Counts the changes to any layer."""
        self._owned: list[_Releasable] = []
        weakref.finalize(self, _abandoned.append, self._owned)

    def texture(self, name: str, channels: int = 4, size: tuple[int, int] | None = None) -> moderngl.Texture:
        """The texture of this name, made if it is missing. It starts as zeros, and by default is a layer."""
        if name not in self._textures:
            if size is None:
                size = self._size
                self._layers.add(name)
            try:
                texture = gpu().gl.texture(
                    size, channels, np.zeros((*size, channels), np.float32), dtype="f4"
                )
            except moderngl.Error as error:
                raise _too_big(self._grid, str(error)) from None
            if gl_kernels.out_of_memory():
                texture.release()
                raise _too_big(self._grid, "it ran out of memory")
            texture.repeat_x = texture.repeat_y = False
            self._owned.append(texture)
            self._textures[name] = texture
        return self._textures[name]

    def texture_or_blank(self, layer: str) -> moderngl.Texture:
        return self._textures.get(layer) or _blank(layer, self._blank_size)

    def changed(self, *layers: str) -> None:
        self.changes += 1
        for layer in layers:
            self._copies.pop(layer, None)

    def enlarge(self, size: tuple[int, int]) -> None:
        """Call within `borrowed`."""
        self._size, old = size, self._size
        for name in sorted(self._layers):
            texels = download(self._textures[name])
            self._drop(name)
            self.texture(name, texels.shape[1]).write(texels, viewport=(0, 0, *old))

    def _drop(self, name: str) -> None:
        self._layers.discard(name)
        if (texture := self._textures.pop(name, None)) is not None:
            self._owned[:] = [item for item in self._owned if item is not texture]
            texture.release()

    def has(self, layer: str) -> bool:
        return layer in self._textures

    def read(self, layer: str) -> F32:
        if self._grid.dimensions == 1:
            return self._copy(layer, 0, 0, self._grid.width, 1).texels.reshape(self._grid.width, -1).T
        return download(self._textures[layer]).T

    def _copy(self, layer: str, left: int, bottom: int, right: int, top: int) -> _Copy:
        """One that holds this rectangle."""
        if (copy := self._copies.get(layer)) is None or not copy.holds(left, bottom, right, top):
            left, bottom = max(left - MARGIN, 0), max(bottom - MARGIN, 0)
            right, top = min(right + MARGIN, self._size[0]), min(top + MARGIN, self._size[1])
            texels = read_rectangle(self._textures[layer], left, bottom, right - left, top - bottom)
            copy = _Copy(left, bottom, texels)
            if (right - left) * (top - bottom) <= MOST_PICKED:
                self._copies[layer] = copy
        return copy

    def write(self, layer: str, values: F32 | None) -> None:
        self.changed(layer)
        if values is None:
            self._drop(layer)
            self._drop(f"new_{layer}")
            return
        with borrowed(drawing=False):
            self.texture(layer, len(values)).write(np.ascontiguousarray(values.T, np.float32))

    def take(self, layer: str, cells: Cells) -> F32:
        channels, (rows, columns) = (
            self._textures[layer].components,
            np.divmod(cells.ravel(), self._size[0]),
        )
        if not cells.size:
            return np.zeros((channels, *cells.shape), np.float32)
        left, bottom, right, top = bounds = _bounds(rows, columns)
        if cells.size > MOST_PICKED or (right - left) * (top - bottom) <= max(COPY_CELLS, 2 * cells.size):
            copy = self._copy(layer, *bounds)
            texels = copy.texels[rows - copy.bottom, columns - copy.left]
        else:
            texels = self.passes.take(layer, cells).get()[:, :channels]
        return np.asarray(texels.T.reshape(channels, *cells.shape))

    def put(self, layer: str, cells: Cells, values: F32, first: int = 0) -> None:
        if not cells.size:
            return
        texture, channels = self._textures[layer], range(first, first + len(values))
        rows, columns = np.divmod(cells, texture.width)
        bounds = _bounds(rows, columns)
        if cells.size > MOST_PICKED or (layer in self._copies and self._copies[layer].holds(*bounds)):
            left, bottom, texels = self._copy(layer, *bounds)
            texels[rows - bottom, columns - left, first : channels.stop] = values.T
            self.changed()
            with borrowed(drawing=False):
                texture.write(texels, viewport=(left, bottom, texels.shape[1], len(texels)))
            return
        self.changed(layer)
        points = np.zeros((cells.size, 6), np.float32)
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

    def use(self, layers: Names, first_unit: int) -> None:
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


def read_rectangle(texture: moderngl.Texture, left: int, bottom: int, width: int, height: int) -> F32:
    """As (rows, columns, channels)."""
    values, bound = np.empty((height, width, texture.components), np.float32), ctypes.c_int()
    channels = (gl.GL_RED, gl.GL_RG, gl.GL_RGB, gl.GL_RGBA)[texture.components - 1]
    slot = gl.GL_READ_FRAMEBUFFER, gl.GL_COLOR_ATTACHMENT0, gl.GL_TEXTURE_2D
    gl.glGetIntegerv(gl.GL_READ_FRAMEBUFFER_BINDING, bound)
    gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, _reading_framebuffer())
    gl.glFramebufferTexture2D(*slot, texture.glo, 0)
    gl.glPixelStorei(gl.GL_PACK_ALIGNMENT, 4)
    gl.glReadPixels(left, bottom, width, height, channels, gl.GL_FLOAT, values.ctypes.data)
    gl.glFramebufferTexture2D(*slot, 0, 0)
    gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, bound.value)
    return values


def _too_big(grid: Grid, why: str) -> InvalidValueError:
    return InvalidValueError(
        f"A grid of {grid.rows} x {grid.columns} cells is too big for {gpu().renderer}: {why}."
    )
