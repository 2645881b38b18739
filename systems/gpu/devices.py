"""Where passes run, and their arrays lie: on the CPU as kernels, or on the GPU as compute shaders."""

from __future__ import annotations

import ast
import functools
import typing
import weakref
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any, Protocol

import numpy as np

from tidewright.ecs.world.kernels import Array, dtype_of
from tidewright.systems.gpu.context import gpu
from tidewright.systems.gpu.translation import GROUPS, Shader


class Device(Protocol):
    """A pass is given the arrays that its parameters name, and the settings."""

    def reserve(self, name: str, item: Any, count: int) -> None:
        """Make room for this many records or numbers. What was there stays, and the rest is zero."""

    def write(self, name: str, rows: Any, start: int = 0) -> None: ...

    def read(self, name: str, count: int, start: int = 0) -> Any:
        """A copy. It waits for the passes so far."""

    def peek(self, name: str) -> Any:
        """The array itself if that costs no wait, or else None."""

    def configure(self, settings: Any) -> None: ...

    def run(self, kernel: Any, *numbers: int) -> None: ...


def _room(had: int, count: int) -> int:
    return max(count, had + had // 2, 1)


@functools.cache
def _arrays_of(kernel: Any) -> list[str]:
    hints = typing.get_type_hints(kernel.function)
    return [name for name, kind in hints.items() if typing.get_origin(kind) is Array]


class CpuDevice:
    def __init__(self) -> None:
        self._arrays: dict[str, Any] = {}
        self._settings: Any = None
        self._calls: dict[Any, Callable[..., Any]] = {}

    def reserve(self, name: str, item: Any, count: int) -> None:
        old = self._arrays.get(name, ())
        if len(old) < max(count, 1):
            self._arrays[name] = np.zeros(_room(len(old), count), dtype_of(item))
            self._calls.clear()
            if len(old):
                self.write(name, old)

    def write(self, name: str, rows: Any, start: int = 0) -> None:
        # As bytes, since numpy copies records a field at a time.
        self._arrays[name][start : start + len(rows)].view(np.uint8)[:] = rows.view(np.uint8)

    def read(self, name: str, count: int, start: int = 0) -> Any:
        rows = self._arrays[name][start : start + count]
        return rows.view(np.uint8).copy().view(rows.dtype)

    def peek(self, name: str) -> Any:
        return self._arrays[name]

    def configure(self, settings: Any) -> None:
        self._settings = settings

    def run(self, kernel: Any, *numbers: int) -> None:
        if call := self._calls.get(kernel):
            call(self._settings, *numbers)
            return
        # numba checks the types once. That takes longer than most passes do on a coarse grid.
        arrays = [self._arrays[name] for name in _arrays_of(kernel)]
        kernel(*arrays, self._settings, *numbers)
        (code,) = kernel.compiled.overloads.values()
        self._calls[kernel] = functools.partial(code.entry_point, *arrays)


class _Program:
    def __init__(self, kernel: Any) -> None:
        self.shader = shader = Shader(kernel.function)
        self.compiled = gpu().gl.compute_shader(shader.source)
        self.uniforms: list[Any] = [
            self.compiled.get(f"{name}_", SimpleNamespace()) for name in shader.numbers
        ]
        self.group = GROUPS[len(shader.loops) - 1]
        parameters, ranges = ", ".join([shader.settings, *shader.numbers]), map(ast.unparse, shader.loops)
        self.loops = eval(f"lambda {parameters}: [{', '.join(ranges)}]", kernel.function.__globals__)


_program = functools.cache(_Program)
_abandoned: list[dict[str, Any]] = []
"""The next device frees them, since garbage may be collected on a thread that has no context."""


class GlDevice:
    def __init__(self) -> None:
        self._gl = gpu().gl
        self._types: dict[str, np.dtype[Any]] = {}
        self._settings = SimpleNamespace()
        self._block = self._gl.buffer(reserve=256)
        self.buffers: dict[str, Any] = {"": self._block}
        while _abandoned:
            for buffer in _abandoned.pop().values():
                buffer.release()
        weakref.finalize(self, _abandoned.append, self.buffers)

    def reserve(self, name: str, item: Any, count: int) -> None:
        self._types[name], old = dtype_of(item), self.buffers.get(name)
        size = self._types[name].itemsize
        if old is None or old.size < count * size:
            self.buffers[name] = self._gl.buffer(bytes(size * _room(old.size // size if old else 0, count)))
            if old:
                self._gl.copy_buffer(self.buffers[name], old)
                old.release()

    def write(self, name: str, rows: Any, start: int = 0) -> None:
        if len(rows):
            self.buffers[name].write(rows.view(np.uint8), start * rows.itemsize)

    def read(self, name: str, count: int, start: int = 0) -> Any:
        rows = np.empty(count, self._types[name])
        if count:
            self.buffers[name].read_into(rows.view(np.uint8), rows.nbytes, start * rows.itemsize)
        return rows

    def peek(self, name: str) -> None:
        return None

    def configure(self, settings: Any) -> None:
        self._settings = SimpleNamespace(**dict(zip(settings.dtype.names, settings.item(), strict=True)))
        self._block.write(settings.tobytes())

    def run(self, kernel: Any, *numbers: int) -> None:
        program = _program(kernel)
        loops = program.loops(self._settings, *numbers)
        if not all(loops):
            return
        self._block.bind_to_uniform_block(0)
        for binding, name in enumerate(program.shader.arrays):
            self.buffers[name].bind_to_storage_buffer(binding)
        for uniform, number in zip(program.uniforms, numbers, strict=True):
            uniform.value = number
        program.compiled.run(
            *(-(-len(loop) // size) for loop, size in zip(loops, program.group, strict=False))
        )
        self._gl.memory_barrier()
