"""A line of text that has been laid out. Lengths are in ems, from the left end of its baseline."""

from __future__ import annotations

import itertools
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from PIL import Image

    from tidewright.systems.text.fonts import Font


class Glyph(NamedTuple):
    font: Font | None
    """With None, `number` is a character of the engine's own font."""
    number: int
    x: float
    y: float


class Bitmap(NamedTuple):
    image: Image.Image
    """Premultiplied, and white unless it is `colored`."""
    left: int
    bottom: int
    """Pixels from the pen, on the baseline."""
    colored: bool = False


class Cell(NamedTuple):
    """The place of one grapheme, which is `text[start:end]`."""

    start: int
    end: int
    left: float
    right: float
    right_to_left: bool = False


class Line(NamedTuple):
    glyphs: list[Glyph]
    cells: list[Cell]
    """In the order of reading."""
    width: float

    def carets(self) -> dict[int, float]:
        """Where a caret stands, by its index in the text: just after what was read last."""
        first = self.cells[0] if self.cells else Cell(0, 0, 0.0, 0.0)
        places = {0: first.right if first.right_to_left else first.left}
        return places | {cell.end: cell.left if cell.right_to_left else cell.right for cell in self.cells}

    def spans(self, start: int, end: int) -> list[tuple[float, float]]:
        """The left and right of each piece of a selection. A change of direction may split it."""
        pieces: list[tuple[float, float]] = []
        for left, right in sorted(cell[2:4] for cell in self.cells if start <= cell.start < end):
            pieces.append((pieces.pop()[0] if pieces and left - pieces[-1][1] < 1e-6 else left, right))
        return pieces

    def lengths(self) -> dict[int, float]:
        """How wide the text is up to each index that lies between graphemes."""
        widths = itertools.accumulate(cell.right - cell.left for cell in self.cells)
        return {0: 0.0} | {cell.end: width for cell, width in zip(self.cells, widths, strict=True)}
