"""The four rows of six on the river, and the cells on which the mover may land."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

import tidewright as tw
from tidewright.scenes.icewave.board import layout
from tidewright.scenes.icewave.board.rules import CELLS, Cell, on_wave
from tidewright.scenes.icewave.look.style import FOAM, INK, TEAM_COLORS

if TYPE_CHECKING:
    from tidewright.scenes.icewave.board.table import CardTable


def _draw_edges(canvas: tw.Canvas) -> None:
    tiles = np.array([layout.outline_of(cell) for cell in CELLS])
    starts, ends = tiles.reshape(-1, 2), np.roll(tiles, 1, axis=1).reshape(-1, 2)
    canvas.draw_multiline(starts - (0, 1.5), ends - (0, 1.5), INK.with_alpha(0.35), 2)
    canvas.draw_multiline(starts, ends, FOAM.with_alpha(0.6), 1.8)


class CardGrid(tw.Node2D):
    table: CardTable
    drift: float = 0.0
    """How far the drift has got, from 0 to 1."""

    def _draw(self, canvas: tw.Canvas) -> None:
        table = self.table
        canvas.draw_cached(_draw_edges)
        if 0 < self.drift < 1:
            self._draw_drift(canvas)
        if not table.cards or not on_wave(home := table.view.cells[table.mover]):
            return
        if table.forces or not table.busy:
            canvas.draw_cached(_draw_tile, home, TEAM_COLORS[table.mover], 0.2)
        for force in table.forces:
            cell, fate = layout.outcome(table.view, table.pieces[table.mover].weight, force)
            canvas.draw_cached(_draw_landing, home, cell, fate.color(self.get_tree().color_blind))

    def _draw_drift(self, canvas: tw.Canvas) -> None:
        color = FOAM.with_alpha(0.8 * math.sin(math.pi * self.drift))
        for cell in CELLS:
            x, y = layout.seen_at(cell) + (0, 14 - 36 * self.drift)
            canvas.draw_polyline([(x - 16, y + 9), (x, y), (x + 16, y + 9)], color, 4)


def _draw_landing(canvas: tw.Canvas, home: Cell, cell: Cell, color: tw.Color) -> None:
    if on_wave(cell):
        _draw_tile(canvas, cell, color, 0.42)
    start, end = layout.seen_at(home), layout.seen_at(cell)
    dots = np.linspace(start, end, round(start.distance_to(end) / 13) + 1)[1:-1]
    canvas.draw_multiline(dots, dots, INK.with_alpha(0.6), 8)
    canvas.draw_multiline(dots, dots, color, 5)


def _draw_tile(canvas: tw.Canvas, cell: Cell, color: tw.Color, alpha: float) -> None:
    outline = layout.outline_of(cell)
    canvas.draw_polygon(outline, color.with_alpha(alpha))
    canvas.draw_polyline([*outline, outline[0]], color, 4)
