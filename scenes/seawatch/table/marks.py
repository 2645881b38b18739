"""Marks on the chart: quiet hexes, those within reach, the cursor and the course to it."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import cast

import numpy as np

import tidewright as tw
from tidewright.scenes.seawatch import look
from tidewright.scenes.seawatch.rules import board
from tidewright.scenes.seawatch.rules.state import Patrol, Season, Ship
from tidewright.scenes.seawatch.table.fleet import waypoints


class Marks(tw.Node2D):
    def _ready(self) -> None:
        self.z_index = 2
        self.season = Season([])
        self.quiet: dict[int, int] = {}
        """The rounds for which each stays so, counting this one."""
        self.active: tuple[int, int] | None = None
        """The hex and the seat of the ship whose turn it is."""
        self.add_child(_Chances(z_index=4))
        self.clear()

    def follow(self, season: Season) -> None:
        self.season = season
        self.quiet = {number: last - season.round + 1 for number, last in season.quiet.items()}

    def clear(self) -> None:
        self.offer({}, None)

    def offer(self, choices: Mapping[int, bool], cursor: int | None, ship: Ship | None = None) -> None:
        """`choices` says of each hex whether going there is dangerous."""
        self.choices, self.ways = dict(choices), self.season.passages(ship) if ship else {}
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
        tree = self.get_tree()
        for number, rounds in self.quiet.items():
            canvas.draw_texture(f"seawatch/quiet_{rounds}.png", board.CENTRES[number], (0.62, 0.62))
        for number, dangerous in self.choices.items():
            safe = look.FOAM if tree.color_blind else look.REACH
            picture, tint = ("hex_warning", "#ffffff") if dangerous else ("hex", safe)
            canvas.draw_texture(f"seawatch/{picture}.png", board.CENTRES[number], look.HEX, tint)
        pulse = 0.0 if tree.reduced_motion else math.sin(tree.tick / 11)
        if self.active:
            x, y = board.BERTHS[self.active[0]]
            canvas.draw_circle((x, y), 0.56 + 0.03 * pulse, look.ship_color(self, self.active[1]), width=0.07)
        if self.cursor:
            if way := self.ways.get(self.cursor):
                canvas.draw_polyline(waypoints(way), look.GOLD, 0.07)
                canvas.draw_circle(board.BERTHS[self.cursor], 0.13, look.GOLD)
            ring = np.array(board.corners(self.cursor))
            for color, width in ((look.INK.with_alpha(0.6), 0.17), (look.GOLD, 0.1 + 0.015 * pulse)):
                canvas.draw_multiline(ring, np.roll(ring, 1, 0), color, width)


class _Chances(tw.Node2D):
    """Of finding a boat, from each hex within reach that is near one."""

    def _draw(self, canvas: tw.Canvas) -> None:
        marks, scale = cast("Marks", self.get_parent()), self.get_tree().text_scale
        if not isinstance(season := marks.season, Patrol):
            return
        taken = {one.hex for one in season.calls} | {one.hex for one in season.ships}
        for number in marks.choices:
            if chance := season.chance_at(number):
                place = tw.Vector2(*board.CENTRES[number]) + (0, 0.46 if number in taken else -0.02)
                size = tw.Vector2(0.72, 0.31) * scale
                canvas.draw_rect(place - size / 2, size, look.SIGNAL, radius=size.y / 2)
                canvas.draw_string(f"{chance}%", place, 0.275 * scale, look.INK, align="center", bold=True)
