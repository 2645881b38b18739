"""Marks on the chart: quiet hexes, those within reach, the cursor and the course to it."""

from __future__ import annotations

import math
from collections.abc import Mapping

import numpy as np

import tidewright as tw
from tidewright.scenes.seawatch import look
from tidewright.scenes.seawatch.rules import board
from tidewright.scenes.seawatch.rules.state import Season
from tidewright.scenes.seawatch.table.fleet import waypoints

HEX = (1.32, 1.32)


class Marks(tw.Node2D):
    z_index = 2

    def _ready(self) -> None:
        self.quiet: dict[int, int] = {}
        """The rounds for which each stays so, counting this one."""
        self.active: tuple[int, tw.Color] | None = None
        self.clear()

    def follow(self, season: Season) -> None:
        self.quiet = {number: last - season.round + 1 for number, last in season.quiet.items()}

    def clear(self) -> None:
        self.offer({}, None)

    def offer(self, choices: Mapping[int, bool], cursor: int | None, start: int | None = None) -> None:
        """`choices` says of each hex whether going there is dangerous."""
        self.choices, self.start = dict(choices), start
        self.point_at(cursor)

    def point_at(self, number: int | None) -> None:
        self.cursor = number
        self._column = board.CENTRES[number][0] if number else 0.0

    def step(self, right: int, up: int) -> None:
        """To the next choice in the row, or to the nearest in the next row, so that all can be reached."""
        if self.cursor is None:
            return
        x, y = board.CENTRES[self.cursor]
        places = {number: board.CENTRES[number] for number in self.choices}
        if right:
            ahead = [one for one, (to_x, to_y) in places.items() if to_y == y and (to_x - x) * right > 0]
            self.point_at(min(ahead, key=lambda one: abs(places[one][0] - x), default=self.cursor))
        elif ahead := [one for one, (_, to_y) in places.items() if (to_y - y) * up > 0]:
            gaps = {one: (abs(places[one][1] - y), abs(places[one][0] - self._column)) for one in ahead}
            self.cursor = min(ahead, key=gaps.__getitem__)

    def _draw(self, canvas: tw.Canvas) -> None:
        for number, rounds in self.quiet.items():
            canvas.draw_texture(f"seawatch/quiet_{rounds}.png", board.CENTRES[number], (0.62, 0.62))
        for number, dangerous in self.choices.items():
            picture = "seawatch/hex_warning.png" if dangerous else "seawatch/hex.png"
            canvas.draw_texture(picture, board.CENTRES[number], HEX)
        tree = self.get_tree()
        pulse = 0.0 if tree.reduced_motion else math.sin(tree.tick / 11)
        if self.active:
            x, y = board.BERTHS[self.active[0]]
            canvas.draw_circle((x, y), 0.56 + 0.03 * pulse, self.active[1], width=0.07)
        if self.cursor:
            if self.start and self.start != self.cursor:
                canvas.draw_polyline(waypoints(board.route(self.start, self.cursor)), look.GOLD, 0.07)
                canvas.draw_circle(board.BERTHS[self.cursor], 0.13, look.GOLD)
            ring = np.array(board.corners(self.cursor))
            for color, width in ((look.INK.with_alpha(0.6), 0.17), (look.GOLD, 0.1 + 0.015 * pulse)):
                canvas.draw_multiline(ring, np.roll(ring, 1, 0), color, width)
