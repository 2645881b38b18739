"""The ships: entities that the engine floats, and that a system steers along their courses."""

from __future__ import annotations

import itertools
from collections.abc import Sequence

import tidewright as tw
from tidewright.scenes.seawatch import look
from tidewright.scenes.seawatch.rules import board
from tidewright.scenes.seawatch.rules.state import Season

SPEED, TOW_SPEED = 2.7, 1.3
HELM = 9.0
"""How quickly a ship takes up the velocity that it wants, per second."""
ABREAST = (
    ((0.0, 0.0),),
    ((-0.24, 0.24), (0.24, -0.28)),
    ((0.0, 0.36), (-0.42, -0.26), (0.42, -0.26)),
    ((-0.42, 0.34), (0.42, 0.34), (-0.42, -0.3), (0.42, -0.3)),
)
"""Where one to four ships that share a hex lie, from its berth."""
OFF_ISLANDS = 0.3, 0.3
"""How far ships lie from the berths of Malta and Lampedusa, to leave the town and its name in sight."""
SIZE, CROWDED = 1.45, (1.0, 0.85, 0.72, 0.72)


class Course(tw.Component):
    """The points still to pass. The last stays, as the ship's mooring."""

    points: list[tw.Vector2] = []
    speed: float = SPEED


class Steering(tw.System):
    def update(self, delta: float) -> None:
        for _, course, transform, velocity in self.world.query(Course, tw.Transform, tw.Velocity):
            position = transform.position
            if len(course.points) > 1 and position.distance_to(course.points[0]) < 0.3:
                del course.points[0]
            way = course.points[0] - position
            pace = course.speed if len(course.points) > 1 else min(course.speed, 5 * way.length())
            velocity.linear = velocity.linear.lerp(way.normalized() * pace, min(HELM * delta, 1.0))
            transform.rotation = velocity.angular = 0.0


def waypoints(way: Sequence[int]) -> list[tw.Point]:
    legs = ((board.GATES[pair], board.BERTHS[pair[1]]) for pair in itertools.pairwise(way))
    return [board.BERTHS[way[0]], *itertools.chain.from_iterable(legs)]


def _company(season: Season, seat: int) -> list[int]:
    """The seats whose ships lie in this one's hex."""
    return [one for one, ship in enumerate(season.ships) if ship.hex == season.ships[seat].hex]


class Vessel(tw.Node2D):
    """A hull on the water, with its picture standing upright on the chart."""

    def launch(self, picture: str, place: tw.Point) -> Vessel:
        self.position, self.z_index = place, 3
        self.add_component(tw.Velocity())
        self.add_component(tw.Body(mass=22.0))
        self.add_component(tw.Hull(size=(0.6, 0.34), thickness=0.3))
        self.add_component(tw.Drag(along=1.5, across=1.5, quadratic=0.0))
        self.add_component(tw.Wake(strength=0.55))
        self.add_component(Course(points=[tw.Vector2(*place)]))
        self.shrink = 1.0
        self.picture = self.add_child(tw.Sprite2D(texture=picture, size=(SIZE, SIZE), offset=(0, 0.17)))
        return self

    def steer(self, points: Sequence[tw.Point], speed: float = SPEED) -> None:
        course = self.get_component(Course)
        course.points, course.speed = [tw.Vector2(*point) for point in points], speed

    @property
    def under_way(self) -> bool:
        points = self.get_component(Course).points
        return len(points) > 1 or self.position.distance_to(points[0]) > 0.25

    def _process(self, delta: float) -> None:
        hull = self.get_component(tw.Hull)
        onward = self.get_component(tw.Velocity).linear.x
        picture = self.picture
        if abs(onward) > 0.6:
            picture.flip_h = onward < 0
        heave, roll = (tw.clamp(one, -0.12, 0.12) for one in (hull.water_level * 2.5, hull.water_velocity.x))
        ease = min(10 * delta, 1.0)
        picture.position = picture.position.lerp((0, heave), ease)
        picture.scale = picture.scale.lerp((self.shrink, self.shrink), ease)
        picture.rotation = tw.lerp(picture.rotation, -1.6 * roll, ease)


class Fleet(tw.Node2D):
    """Keeps a vessel for each ship that has a port, and puts a count under those with people aboard."""

    def _ready(self) -> None:
        self.vessels: dict[int, Vessel] = {}
        self._flags = self.add_child(_Flags(z_index=6))
        self.get_tree().add_system(Steering())

    def follow(self, season: Season, jump: bool = False) -> None:
        self._flags.shown = []
        for seat, ship in enumerate(season.ships):
            if not ship.hex:
                if seat in self.vessels:
                    self.vessels.pop(seat).queue_free()
                continue
            mooring = self.mooring(season, seat)
            if seat not in self.vessels:
                self.vessels[seat] = self.add_child(Vessel().launch(look.SHIP_PICTURES[seat], mooring))
                self.vessels[seat].picture.flip_h = mooring[0] > 16
            vessel = self.vessels[seat]
            vessel.steer([mooring])
            vessel.shrink = CROWDED[len(_company(season, seat)) - 1]
            vessel.z_index = 4 if mooring[1] < board.BERTHS[ship.hex][1] else 3
            if jump and vessel.under_way:
                vessel.position = mooring
            self._flags.shown.append((seat, vessel, ship.people, ship.ill))

    @staticmethod
    def mooring(season: Season, seat: int) -> tw.Point:
        here, company = season.ships[seat].hex, _company(season, seat)
        (x, y), (right, up) = board.BERTHS[here], ABREAST[len(company) - 1][company.index(seat)]
        aside, above = OFF_ISLANDS if here in board.CENTRAL_PORTS else (0, 0)
        return x + right + aside, y + up + above


class _Flags(tw.Node2D):
    shown: list[tuple[int, Vessel, int, bool]] = []

    def _draw(self, canvas: tw.Canvas) -> None:
        tree = self.get_tree()
        for seat, vessel, people, ill in self.shown:
            if tree.color_blind:
                look.draw_emblem(canvas, seat, vessel.position + tw.Vector2(-0.45, 0.5) * vessel.shrink, 0.15)
            if people:
                place, color = (
                    vessel.position + (0, -0.31 * vessel.shrink),
                    look.DANGER if ill else look.PARCHMENT,
                )
                # In a crowd there is room only for the number.
                look.draw_count(canvas, place, people, color, tree.text_scale, vessel.shrink == 1)
