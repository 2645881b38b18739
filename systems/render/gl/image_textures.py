"""The image files that are drawn from textures of their own."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from arcade import ArcadeContext, gl

SPARE = 64
"""How many it may hold before it drops those that are out of use."""
Upload = Callable[[ArcadeContext, Path], gl.Texture2D]


class _Entry(NamedTuple):
    texture: gl.Texture2D
    modified: int
    edition: int
    frame: int


class ImageTextures:
    """Keeps all that the last frame drew, however many."""

    def __init__(self, context: ArcadeContext) -> None:
        self._context, self._frame = context, 0
        self._entries: dict[tuple[Upload, Path], _Entry] = {}  # the least recently used first

    def begin_frame(self) -> None:
        for key in list(self._entries)[:-SPARE]:
            if self._entries[key].frame < self._frame:
                del self._entries[key]
        self._frame += 1

    def get(self, upload: Upload, path: Path, edition: int) -> gl.Texture2D:
        """In a new `edition` of the atlas, the file may have changed."""
        old = self._entries.pop((upload, path), None)
        modified = old.modified if old and old.edition == edition else path.stat().st_mtime_ns
        texture = old.texture if old and old.modified == modified else upload(self._context, path)
        self._entries[upload, path] = _Entry(texture, modified, edition, self._frame)
        return texture
