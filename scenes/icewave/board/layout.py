"""Where the card game's cells lie on the river, and its surfboards on the screen."""

from __future__ import annotations

import enum
import functools

import tidewright as tw
from tidewright.scenes.icewave import river
from tidewright.scenes.icewave.board.rules import COLUMNS, NUMBERS, ROWS, Cell, Wave, landing, on_wave
from tidewright.scenes.icewave.look import lens
from tidewright.scenes.icewave.look.style import EMBER, FOAM, GOLD, Screen

CELL = tw.Vector2(1.62, 1.55)
FIRST_ROW_Y = 11.2
REGION = 42.0
"""The side of a surfboard's region, in screen units."""


class Fate(enum.Enum):
    SAFE = "Safe", FOAM, "#ffffff"
    RAM = "Rams!", GOLD, "#ffe14d"
    FALL = "Falls", EMBER, "#e0602a"
    DRIFT = "Drifts off", "#ffa9c0", "#6f9bff"

    def __init__(self, label: str, *colors: tw.Color | str) -> None:
        self.label, self._colors = label, [tw.Color.of(color) for color in colors]

    def color(self, color_blind: bool) -> tw.Color:
        return self._colors[color_blind]


def outcome(wave: Wave, weight: int, force: int) -> tuple[Cell, Fate]:
    """Where the mover would land, and what that would mean."""
    cell = landing(wave.cells[wave.mover], weight, force)
    if not on_wave(cell):
        return cell, Fate.FALL
    if cell == wave.cells[1 - wave.mover]:
        return cell, Fate.RAM
    return cell, Fate.DRIFT if cell[0] == ROWS else Fate.SAFE


def _on_river(row: float, column: float) -> tw.Vector2:
    x = river.WIDTH / 2 + (column - (COLUMNS + 1) / 2) * CELL.x
    return tw.Vector2(x, FIRST_ROW_Y - (row - 1) * CELL.y)


def place_of(cell: Cell) -> tw.Vector2:
    """On the river. A cell that is off the wave lies just outside the grid, between it and the walls."""
    return _on_river(tw.clamp(cell[0], 0.15, ROWS + 0.95), tw.clamp(cell[1], 0.16, COLUMNS + 0.84))


@functools.cache
def seen_at(cell: Cell) -> tw.Vector2:
    return lens.BEHIND.on_screen(*place_of(cell))


@functools.cache
def outline_of(cell: Cell) -> list[tw.Vector2]:
    """A tile with cut corners, draped over the resting river."""
    half, cut = 0.465, 0.07
    upper = [(half, half - cut), (half - cut, half), (cut - half, half), (-half, half - cut)]
    around = upper + [(-x, -y) for x, y in upper]
    return [lens.BEHIND.on_screen(*_on_river(cell[0] + down, cell[1] + across)) for across, down in around]


def surfboard_at(screen: Screen, seat: int) -> tw.Vector2:
    return tw.Vector2(screen.from_edge(seat, 92), screen.bottom + 212)


def region_offset(number: int) -> tw.Vector2:
    """From the middle of a surfboard, in regions. Upstream is up."""
    row, column = divmod(number - 1, 3)
    return tw.Vector2(column - 1, 1 - row)


def region_at(screen: Screen, seat: int, number: int) -> tw.Vector2:
    return surfboard_at(screen, seat) + region_offset(number) * REGION


def region_under(screen: Screen, seat: int, point: tw.Point) -> int | None:
    gaps = {number: max(map(abs, region_at(screen, seat, number) - point)) for number in NUMBERS}
    return next((number for number, gap in gaps.items() if gap <= REGION / 2), None)
