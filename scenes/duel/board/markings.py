"""What is drawn over the sea: the numbered cells, the ruler, the orders and the dice."""

from __future__ import annotations

import math
from collections import Counter

import tidewright as tw
from tidewright.scenes.duel import tuning
from tidewright.scenes.duel.board import pieces
from tidewright.scenes.duel.board.layout import COUNT_Y, RULER_Y, STRIP_Y, x_of
from tidewright.scenes.duel.board.master import ROLL_SECONDS, Throw
from tidewright.scenes.duel.board.pieces import CELLS, Board, Cast, Fire
from tidewright.scenes.duel.board.table import BoardTable
from tidewright.scenes.duel.look.climate import CLIMATES, GOLD, INK, PARCHMENT, TEAM_COLORS, shine
from tidewright.scenes.duel.specials import CELL

DIE_HEIGHT = 5.4
"""Above the sea, clear of the masts and their stars."""


def _cells_of(board: Board, seat: int, order: Fire | Cast) -> tuple[int, ...]:
    return pieces.covered(board.season_of(seat), order.cell) if isinstance(order, Cast) else (order.cell,)


class Markings(tw.Node2D):
    table: BoardTable

    def _draw(self, canvas: tw.Canvas) -> None:
        table, lit = self.table, dict[int, tw.Color]()
        board, shot, choosing = table.view, table.master.shot, table.order
        orders = [choosing if seat == table.viewer and choosing else board.orders[seat] for seat in (0, 1)]
        for seat, order in enumerate(orders):
            if order is not None and shot is None:
                lit |= dict.fromkeys(_cells_of(board, seat, order), TEAM_COLORS[seat])
                self._draw_order(canvas, board, seat, order, order is choosing)
        if shot is not None:
            rolled = all(tw.get_time(self) - throw.thrown_at >= ROLL_SECONDS for throw in table.master.throws)
            canvas.draw_cached(self._draw_ruler, shot.seat, shot.aim, shot.face * rolled)
            lit |= {shot.cell: GOLD} if rolled else {}
        elif isinstance(choosing, Fire) and table.viewer is not None:
            canvas.draw_cached(self._draw_ruler, table.viewer, choosing.cell)
        boats = tuple((boat.cell, boat.team) for boat in board.boats)
        key = board.round, tuple(board.floes), boats, self.get_tree().text_scale
        canvas.draw_cached(self._draw_cells, tuple(lit.items()), key=key)
        for throw in table.master.throws:
            self._draw_throw(canvas, throw)

    def _draw_cells(self, canvas: tw.Canvas, colors: tuple[tuple[int, tw.Color], ...]) -> None:
        board, lit, scale = self.table.view, dict(colors), self.get_tree().text_scale
        corner, size = (tuning.SHORE - 0.2, STRIP_Y - 0.62), (CELLS * CELL + 0.4, 1.24)
        canvas.draw_rect(corner, size, INK.with_alpha(0.6), radius=0.5, bottom_color=INK.with_alpha(0.82))
        canvas.draw_rect(corner, size, GOLD.lerp(INK, 0.35), radius=0.5, width=0.06)
        for cell in range(1, CELLS + 1):
            x, fill = x_of(cell), lit.get(cell, CLIMATES[tuning.WINTER].magic if board.frozen(cell) else None)
            tile = (x - CELL / 2 + 0.07, STRIP_Y - 0.46), (CELL - 0.14, 0.92)
            season = CLIMATES[pieces.season_at(board.round, cell)].magic
            canvas.draw_rect(*tile, fill or season.with_alpha(0.1 + 0.1 * (cell % 2)), radius=0.34)
            ink = INK if fill else PARCHMENT
            canvas.draw_string(str(cell), (x, STRIP_Y), 0.6 * scale, ink, align="center", bold=True)
            counts = sorted(Counter(boat.team for boat in board.on(cell)).items())
            for row, (team, count) in enumerate(counts):
                y = COUNT_Y - 0.62 * row + 0.12 * (len(counts) - 1)
                canvas.draw_texture(f"ui/emblem_{tuning.TEAM_ART[team]}.png", (x - 0.27, y), (0.72, 0.72))
                canvas.draw_string(str(count), (x + 0.14, y), 0.56 * scale, PARCHMENT, bold=True, shadow=INK)

    def _draw_order(self, canvas: tw.Canvas, board: Board, seat: int, order: Fire | Cast, live: bool) -> None:
        season, casting = board.season_of(seat), isinstance(order, Cast)
        cells = _cells_of(board, seat, order)
        x, color = x_of((cells[0] + cells[-1]) / 2), CLIMATES[season].magic if casting else TEAM_COLORS[seat]
        bob = 0.12 * live * math.sin(tw.get_time(self) * 4)
        y = tuning.SEA_LEVEL + 4.6 + 1.5 * (seat != board.first) + bob
        width = len(cells) * CELL * 1.3
        canvas.draw_texture("duel/beam.png", (x, STRIP_Y + 3.6), (width, 7), color.with_alpha(0.7))
        canvas.draw_polygon([(x - 0.36, y - 0.55), (x + 0.36, y - 0.55), (x, y - 1.15)], TEAM_COLORS[seat])
        canvas.draw_circle((x, y), 0.72, INK.with_alpha(0.85))
        canvas.draw_circle((x, y), 0.72, TEAM_COLORS[seat], width=0.12)
        picture = f"duel/token_{tuning.SEASONS[season]}" if casting else f"ui/emblem_{tuning.TEAM_ART[seat]}"
        canvas.draw_texture(f"{picture}.png", (x, y), (1.05, 1.05))

    def _draw_ruler(self, canvas: tw.Canvas, seat: int, aim: int, rolled: int = 0) -> None:
        places = [x_of(pieces.landing(seat, aim, face)) for face in range(1, 7)]
        corner, size = (min(places) - CELL / 2, RULER_Y - 0.7), (6 * CELL, 1.4)
        canvas.draw_rect(corner, size, "#c8955a", radius=0.3, bottom_color="#8a5a33")
        canvas.draw_rect(corner, size, TEAM_COLORS[seat], radius=0.3, width=0.1)
        for face, x in enumerate(places, 1):
            if face == rolled:
                shine(canvas, (x, RULER_Y), (3.2, 3.2), GOLD, 0.9)
            side, alpha = (1.4, 1.0) if face == rolled else (1.1, 0.4 if rolled else 1.0)
            canvas.draw_line((x, RULER_Y + 0.55), (x, RULER_Y + 0.85), TEAM_COLORS[seat], 0.1)
            canvas.draw_texture(f"ui/die_{face}.png", (x, RULER_Y), (side, side), (1, 1, 1, alpha))

    def _draw_throw(self, canvas: tw.Canvas, throw: Throw) -> None:
        age = tw.get_time(self) - throw.thrown_at
        left = 1 - tw.clamp(age / ROLL_SECONDS)
        face = (int(age * 18) * 5 + round(throw.place.x)) % 6 + 1 if left else throw.face
        x, y = throw.place + (0, DIE_HEIGHT + 0.6 * left * abs(math.sin(age * 17)))
        shine(canvas, (x, y), (3.4, 3.4), TEAM_COLORS[throw.team], 0.5)
        tint = TEAM_COLORS[throw.team].lerp("#ffffff", 0.6)
        canvas.draw_texture(f"ui/die_{face}.png", (x, y), (1.6, 1.6), tint, rotation=7 * left**2)
        if throw.way and not left:
            tip, base = x + 1.55 * throw.way, x + 0.95 * throw.way
            canvas.draw_polygon([(base, y - 0.42), (tip, y), (base, y + 0.42)], GOLD)
