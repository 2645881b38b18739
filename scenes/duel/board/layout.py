"""Where the board lies on the sea, in metres."""

import tidewright as tw
from tidewright.scenes.duel import tuning
from tidewright.scenes.duel.board.pieces import CELLS
from tidewright.scenes.duel.specials import CELL

STRIP_Y, COUNT_Y, RULER_Y = 5.85, 4.65, 3.05


def x_of(cell: float) -> float:
    return tuning.SHORE + (cell - 0.5) * CELL


def place_of(*cells: int) -> tw.Vector2:
    """The middle of these cells, on a calm sea."""
    return tw.Vector2(x_of(sum(cells) / len(cells)), tuning.SEA_LEVEL)


def cell_at(x: float) -> int:
    return tw.clamp(int((x - tuning.SHORE) // CELL) + 1, 1, CELLS)
