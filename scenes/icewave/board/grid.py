"""The four rows of six on the river, and the cells on which the mover may land."""

from __future__ import annotations

import functools
import math
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

import tidewright as tw
from tidewright.scenes.icewave.board import layout
from tidewright.scenes.icewave.board.rules import CELLS, on_wave
from tidewright.scenes.icewave.look.style import FOAM, INK, TEAM_COLORS

if TYPE_CHECKING:
    from tidewright.scenes.icewave.board.table import CardTable


@functools.cache
def _edges() -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    tiles = np.array([layout.outline_of(cell) for cell in CELLS])
    return tiles.reshape(-1, 2), np.roll(tiles, 1, axis=1).reshape(-1, 2)


class CardGrid(tw.Node2D):
    table: CardTable
    drift: float = 0.0
    """How far the drift has got, from 0 to 1."""

    def _draw(self, canvas: tw.Canvas) -> None:
        table, (starts, ends) = self.table, _edges()
        canvas.draw_multiline(starts - (0, 1.5), ends - (0, 1.5), INK.with_alpha(0.35), 2)
        canvas.draw_multiline(starts, ends, FOAM.with_alpha(0.6), 1.8)
        if 0 < self.drift < 1:
            self._draw_drift(canvas)
        if not table.cards or not on_wave(home := table.view.cells[table.mover]):
            return
        if table.forces or not table.busy:
            _draw_tile(canvas, layout.outline_of(home), TEAM_COLORS[table.mover], 0.2)
        for force in table.forces:
            cell, fate = layout.outcome(table.view, table.pieces[table.mover].weight, force)
            if on_wave(cell):
                _draw_tile(canvas, layout.outline_of(cell), fate.color, 0.42)
            start, end = layout.seen_at(home), layout.seen_at(cell)
            dots = np.linspace(start, end, round(start.distance_to(end) / 13) + 1)[1:-1]
            canvas.draw_multiline(dots, dots, INK.with_alpha(0.6), 8)
            canvas.draw_multiline(dots, dots, fate.color, 5)

    def _draw_drift(self, canvas: tw.Canvas) -> None:
        color = FOAM.with_alpha(0.8 * math.sin(math.pi * self.drift))
        for cell in CELLS:
            x, y = layout.seen_at(cell) + (0, 14 - 36 * self.drift)
            canvas.draw_polyline([(x - 16, y + 9), (x, y), (x + 16, y + 9)], color, 4)


def _draw_tile(canvas: tw.Canvas, outline: list[tw.Vector2], color: tw.Color, alpha: float) -> None:
    canvas.draw_polygon(outline, color.with_alpha(alpha))
    canvas.draw_polyline([*outline, outline[0]], color, 4)
