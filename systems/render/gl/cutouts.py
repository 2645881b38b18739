"""Cells of sheets, each copied into the atlas by itself so that its neighbours never bleed into it."""

from __future__ import annotations

import math
from pathlib import Path

from PIL import Image

from tidewright.ecs.errors import InvalidValueError
from tidewright.systems.render.gl.atlas import LARGEST_IMAGE, Atlas, Region, _open

PixelRect = tuple[int, int, int, int]


class Cutouts:
    def __init__(self, atlas: Atlas) -> None:
        self.atlas = atlas
        self._allocator: object = None
        self._sheets: dict[Path, Image.Image] = {}
        self._regions: dict[tuple[Path, PixelRect, int], Region] = {}

    def region(self, path: Path, rect: PixelRect, pixels_wide: float) -> Region:
        """Where a copy of part of an image lies that suits being drawn `pixels_wide`."""
        if self._allocator is not self.atlas._allocator:  # the atlas has been emptied
            self._allocator, self._sheets, self._regions = self.atlas._allocator, {}, {}
        x, y, width, height = rect
        too_large = math.ceil(2 * math.log2(max(width, height, 1) / LARGEST_IMAGE))
        level = max(math.floor(2 * math.log2(max(width / max(pixels_wide, 4.0), 1.0))), too_large)
        if (path, rect, level) not in self._regions:
            if path not in self._sheets:
                self._sheets[path] = _open(path).convert("RGBa")
            sheet = self._sheets[path]
            if not (0 <= x < x + width <= sheet.width and 0 <= y < y + height <= sheet.height):
                whole = f"{path} is {sheet.width}x{sheet.height} pixels"
                raise InvalidValueError(f"{whole}, so it has no {width}x{height} at ({x}, {y}).")
            size = max(1, round(width / 2 ** (level / 2))), max(1, round(height / 2 ** (level / 2)))
            part = sheet.crop((x, y, x + width, y + height)).resize(size, Image.Resampling.HAMMING)
            self._regions[path, rect, level] = self.atlas._place(part, extend=True)
        return self._regions[path, rect, level]
