"""Counts the reads for which the CPU waits on the GPU, at the calls that make them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any
from unittest.mock import patch

from tidewright.systems.gpu.context import gpu


def _texture_bytes(texture: Any, *rest: Any, **named: Any) -> int:
    return int(texture.width * texture.height * texture.components * int(texture.dtype[-1]))


@contextmanager
def counting_reads() -> Iterator[list[int]]:
    """The list gains the bytes of each."""
    gpu()
    import moderngl
    from pyglet import gl

    sizes: list[int] = []

    def counted(read: Callable[..., Any], size: Callable[..., int]) -> Callable[..., Any]:
        def call(*arguments: Any, **named: Any) -> Any:
            sizes.append(size(*arguments, **named))
            return read(*arguments, **named)

        return call

    readers: list[tuple[Any, str, Callable[..., int]]] = [
        (gl, "glReadPixels", lambda x, y, width, height, *rest: 16 * width * height)
    ]
    for name in ("read", "read_into"):
        readers.append((moderngl.Texture, name, _texture_bytes))
        readers.append((moderngl.Buffer, name, lambda buffer, *rest, **named: buffer.size))
    with ExitStack() as stack:
        for owner, name, size in readers:
            stack.enter_context(patch.object(owner, name, counted(getattr(owner, name), size)))
        yield sizes
