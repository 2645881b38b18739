"""What the player is shown on the board: which units may move, where to, and at what odds."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

import tidewright as tw
from tidewright.scenes.campus.geometry import spaced
from tidewright.scenes.campus.look import style
from tidewright.scenes.campus.look.style import GOLD, INK, PARCHMENT, PIXELS_A_METRE
from tidewright.scenes.campus.odds import odds
from tidewright.scenes.campus.state import TOP_LEVEL, Campus, StormyCampus

if TYPE_CHECKING:
    from tidewright.scenes.campus.table import CampusTable

FLOOD = tw.Color.of("#9fe0f8")


class Guides(tw.Node2D):
    table: CampusTable

    def _physics_process(self, delta: float) -> None:
        cursor, lights = self.table.cursor, {}
        if self.table.legal:
            lights = {} if cursor.held is None else dict.fromkeys(cursor.targets, 0.45)
            if cursor.sector is not None:
                lights[cursor.sector] = 0.8 if cursor.sector in lights else 0.4
        self.table.board.territory.lights = lights

    def _draw(self, canvas: tw.Canvas) -> None:
        cursor, view = self.table.cursor, self.table.view
        if not self.table.legal:
            return
        if cursor.held is None:
            for sector in cursor.choices:
                self._ring(canvas, sector, PARCHMENT, 25 + 2 * self._pulse())
        else:
            self._ring(canvas, cursor.held, GOLD, 27)
            if cursor.sector in cursor.targets:
                self._trail(canvas, view, cursor.held, cursor.sector)
            for target in cursor.choices:
                self._chip(canvas, view, cursor.held, target)
        if cursor.sector is not None and not cursor.by_mouse:
            tall = 46 + 5 * view.levels[cursor.sector] if view.levels[cursor.sector] else 28
            x, y = self._stand(cursor.sector) + (0, tall + 2 * self._pulse())
            for color, width in ((INK, 10), (GOLD, 6)):
                canvas.draw_polyline([(x - 9, y + 10), (x, y), (x + 9, y + 10)], color, width)

    def _pulse(self) -> float:
        tree = self.get_tree()
        return 0.0 if tree.reduced_motion else math.sin(tree.tick / 10)

    def _stand(self, sector: int) -> tw.Vector2:
        return self.table.board.stands[sector] * PIXELS_A_METRE

    def _ring(self, canvas: tw.Canvas, sector: int, color: tw.Color, radius: float) -> None:
        """Brackets either side of a unit."""
        centre = self._stand(sector) + (0, 16)
        for middle in (0.25, math.pi - 0.25):
            for paint, width in ((INK.with_alpha(0.6), 6), (color, 3)):
                canvas.draw_arc(centre, radius + 4, middle - 0.55, middle + 0.55, paint, width)

    def _trail(self, canvas: tw.Canvas, view: Campus, source: int, target: int) -> None:
        sectors, way = view.chart.sectors, view.chart.way(source, target)
        route = style.route_in_world([sectors[source].stand, *way, sectors[target].stand]) * PIXELS_A_METRE
        dots = spaced(np.asarray(route), 13)[2:-2]
        for color, width in ((INK.with_alpha(0.7), 9), (PARCHMENT, 6)):
            canvas.draw_multiline(dots, dots, color, width)

    def _chip(self, canvas: tw.Canvas, view: Campus, source: int, target: int) -> None:
        """What a move would be: an attack at these odds, a swap, a capture or a plain step."""
        own, size, color = view.owners[target] == view.seat, 12.0, PARCHMENT
        if own:
            text = "Swap" if view.levels[target] else "Move"
        elif view.levels[target]:
            chance = odds(view, source, target)
            text, size, color = style.percent(chance), 16, style.odds_color(chance)
        else:
            text = "Capture" if view.levels[source] == TOP_LEVEL else "+1 level"
        if isinstance(view, StormyCampus) and target in view.flood and view.round == view.gale_round:
            text, color = f"{text}, floods", FLOOD
        size *= canvas.text_scale
        half = canvas.get_string_width(text, size, True) / 2 + 7
        x, y = self._stand(target) + ((half + 6, 6) if view.levels[target] else (0, 8))
        canvas.draw_rect((x - half - 2, y - 13), (2 * half + 4, 26), INK, radius=13)
        canvas.draw_rect((x - half, y - 11), (2 * half, 22), color, radius=11)
        canvas.draw_string(text, (x, y), size, INK, align="center", bold=True)
