"""Keeps a grid's layers in textures, and moves values between them and numpy."""

import functools
import weakref

import moderngl
import numpy as np

from tidewright.ecs.world.arrays import greatest, least
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.systems.gpu.context import gpu
from tidewright.systems.water.solver import gl_kernels
from tidewright.systems.water.solver.gl_kernels import borrowed
from tidewright.systems.water.solver.grid import F32, LAYERS, Cells, Grid, Names

# Up to this many cells, copying a whole layer is quicker than drawing a pass to pick some out.
COPY_CELLS = 70_000
_GATHER_WIDTH = 1024
# A whole texel as one item, by its number of channels: numpy puts items far quicker than rows.
_TEXELS = {channels: np.dtype((np.void, 4 * channels)) for channels in range(1, 5)}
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
        self._copies: dict[str, F32] = {}  # (cells, channels), for layers not stepped since they were read
        self._owned: list[_Releasable] = []
        weakref.finalize(self, _abandoned.append, self._owned)

    def _texture(self, name: str, channels: int, size: tuple[int, int] | None = None) -> moderngl.Texture:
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
            if self._grid.size <= COPY_CELLS:
                self._copies[layer] = values
        return values.T

    def write(self, layer: str, values: F32 | None) -> None:
        self._copies.pop(layer, None)
        if values is None:
            self._drop(layer)
            self._drop(f"new_{layer}")
            return
        with borrowed(drawing=False):
            self._texture(layer, len(values)).write(np.ascontiguousarray(values.T, np.float32))

    def take(self, layer: str, cells: Cells) -> F32:
        if self._copies_whole(cells):
            texels = self.read(layer).T.take(cells.ravel(), 0)
            return texels.T.reshape(texels.shape[1], *cells.shape)
        texture, height = self._textures[layer], cells.size // _GATHER_WIDTH + 1
        places = np.zeros((height * _GATHER_WIDTH, 2), np.float32)
        places[: cells.size, 1], places[: cells.size, 0] = np.divmod(cells.ravel(), self._grid.width)
        if "places" in self._textures and self._textures["places"].height != height:
            self._drop("places")
            self._drop("gathered")
        with borrowed(drawing=True):
            wanted = self._texture("places", 2, (_GATHER_WIDTH, height))
            found = self._texture("gathered", 4, (_GATHER_WIDTH, height))
            wanted.write(places)
            texture.use(gl_kernels.spare_unit(0))
            wanted.use(gl_kernels.spare_unit(1))
            gl_kernels.draw(gl_kernels.gatherer(), [found])
        values = download(found)[: cells.size, : texture.components]
        return values.T.reshape(texture.components, *cells.shape).copy()

    def put(self, layer: str, cells: Cells, values: F32) -> None:
        if not cells.size:
            return
        texture, width = self._textures[layer], self._grid.width
        if self._copies_whole(cells):
            whole = self.read(layer).T
            texel = _TEXELS[len(values)]
            whole.view(texel).put(cells, np.ascontiguousarray(values.T, np.float32).view(texel))
            first, end = int(least(cells)) // width, int(greatest(cells)) // width + 1
            with borrowed(drawing=False):
                texture.write(whole[first * width : end * width], viewport=(0, first, width, end - first))
            return
        rows, columns = np.divmod(cells, width)
        points = np.zeros((cells.size, 6), np.float32)
        points[:, 0], points[:, 1] = (2 * columns + 1) / width - 1, (2 * rows + 1) / self._grid.height - 1
        points[:, 2 : 2 + len(values)] = values.T
        with borrowed(drawing=True):
            vertices, buffer = gl_kernels.scatterer()
            buffer.orphan(points.nbytes)
            buffer.write(points)
            gl_kernels.draw(vertices, [texture], points=cells.size)

    def _copies_whole(self, cells: Cells) -> bool:
        return self._grid.size <= max(COPY_CELLS, 4 * cells.size)

    def bind(self, layers: Names, first_unit: int) -> None:
        release_abandoned()
        with borrowed(drawing=False):
            for unit, layer in enumerate(layers, first_unit):
                (self._textures.get(layer) or _blank(layer, self._blank_size)).use(unit)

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


def _too_big(grid: Grid, why: str) -> InvalidValueError:
    return InvalidValueError(
        f"A grid of {grid.rows} x {grid.columns} cells is too big for {gpu().renderer}: {why}."
    )
