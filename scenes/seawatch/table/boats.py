"""The distress calls on the chart: each boat, the time that is left, and where the current sets it."""

from __future__ import annotations

import tidewright as tw
from tidewright.scenes.seawatch import look
from tidewright.scenes.seawatch.rules import board
from tidewright.scenes.seawatch.rules.calls import CONTACT
from tidewright.scenes.seawatch.rules.state import Patrol, Season

RING, DRIFT_SECONDS = 0.47, 0.9
BESIDE = (0.3, -0.22)
"""How far a boat is drawn from a berth that is taken."""


class Boat(tw.Node2D):
    people = rounds_left = 0
    track: tuple[int, ...] = ()
    """Its hex, and those of the next two rounds."""

    def _draw(self, canvas: tw.Canvas) -> None:
        self._draw_track(canvas)
        canvas.draw_circle((0, 0), RING + 0.11, look.INK.with_alpha(0.85))
        canvas.draw_circle((0, 0), RING + 0.11, look.SIGNAL, width=0.025)
        part = 4.4 / (max(*CONTACT, self.rounds_left) - 1)
        for index in range(self.rounds_left):
            canvas.draw_circle(tw.Vector2(0, RING).rotated(2.2 - index * part), 0.062, look.SIGNAL)
        canvas.draw_texture("seawatch/dinghy.png", (0, 0.16), (1.0, 1.0))
        look.draw_count(canvas, (0, -0.3), self.people, look.PARCHMENT, self.get_tree().text_scale, False)

    def _draw_track(self, canvas: tw.Canvas) -> None:
        """An arrow for next round, which is certain, and a dotted line for the one after."""
        if len(self.track) < 2 or self.track[0] == self.track[1]:
            return
        first, *later = (tw.Vector2(*board.BERTHS[number]) - self.position for number in self.track[1:])
        ahead = first.normalized()
        neck, side = first - ahead * 0.26, tw.Vector2(-ahead.y, ahead.x) * 0.15
        canvas.draw_line(ahead * (RING + 0.1), neck, look.SIGNAL, 0.08)
        canvas.draw_polygon([first, neck + side, neck - side], look.SIGNAL)
        for second in later:
            for step in range(1, 5) if second != first else ():
                canvas.draw_circle(first.lerp(second, step / 4.4), 0.04, look.SIGNAL.with_alpha(0.8))


class Boats(tw.Node2D):
    def _ready(self) -> None:
        self.z_index = 2
        self.boats: list[Boat] = []

    def follow(self, season: Season, drifting: bool = False) -> None:
        before, self.boats = list(self.boats), []
        taken = [ship.hex for ship in season.ships]
        for call in season.calls if isinstance(season, Patrol) else ():
            assert isinstance(season, Patrol)
            place = tw.Vector2(*board.BERTHS[call.hex]) + tw.Vector2(*BESIDE) * taken.count(call.hex)
            taken.append(call.hex)
            known = (
                one
                for one in before
                if one.people == call.people and call.hex == one.track[: 1 + drifting][-1]
            )
            if boat := next(known, None):
                before.remove(boat)
            else:
                boat = self.add_child(Boat(position=place))
            if drifting:
                boat.create_tween().set_trans("sine").tween_property(boat, "position", place, DRIFT_SECONDS)
            else:
                boat.position = place
            boat.people, boat.rounds_left = call.people, call.last_round - max(season.round, 1) + 1
            boat.track = tuple(season.drifted(call.hex, later) for later in range(min(boat.rounds_left, 3)))
            self.boats.append(boat)
        for boat in before:
            look.fade_away(boat, 0.4)
