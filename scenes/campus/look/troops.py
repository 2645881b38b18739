"""The units on the board. Each event starts their journeys, and systems do the rest."""

from __future__ import annotations

import math

import tidewright as tw
from tidewright import turns
from tidewright.scenes.campus.look import style
from tidewright.scenes.campus.look.board import Board
from tidewright.scenes.campus.look.effects import Effects
from tidewright.scenes.campus.look.motion import Fading, Unit, depth, send
from tidewright.scenes.campus.state import Campus

PICTURE, FOOT = (68, 88), 13
WALKING_SPEED = 9.0
FACE_TO_FACE = 1.1
"""Metres between an attacker and a defender."""


class Troops:
    def __init__(self, board: Board, effects: Effects) -> None:
        self.board, self.effects, self.world, self.lake = board, effects, board.world, board.lake

    def at(self, sector: int) -> int:
        return next(entity for entity, unit in self.world.query(Unit) if unit.sector == sector)

    def position(self, entity: int) -> tw.Vector2:
        return self.world.get(entity, tw.Transform).position

    def show(self, view: Campus) -> None:
        """Make the units those of a view, each at its stand."""
        missing = {sector for sector, level in enumerate(view.levels) if level}
        for entity, unit in self.world.query(Unit):
            if unit.sector in missing:
                missing.remove(unit.sector)
                self._settle(entity, unit.sector, view.owners[unit.sector], view.levels[unit.sector])
            else:
                self.world.remove(entity, Unit)
                self.world.despawn(entity)
        for sector in sorted(missing):
            self._settle(self._new(), sector, view.owners[sector], view.levels[sector])

    def change_liveries(self) -> None:
        for _, unit, sprite in self.world.query(Unit, tw.Sprite):
            sprite.texture = style.art(f"unit_{style.livery(self.board, unit.seat)}_{unit.level}")

    def spawn(self, sector: int, seat: int) -> None:
        self._settle(entity := self._new(), sector, seat, 1)
        self.world.get(entity, Unit).swell = -1.0
        self.effects.sparkle(self.board.stands[sector], seat, 14)

    def promote(self, sector: int, level: int) -> None:
        unit = self.world.get(entity := self.at(sector), Unit)
        unit.swell = 0.45 * (level > unit.level)
        self._settle(entity, sector, unit.seat, level)

    def travel(
        self, source: int, target: int, *, swap: bool = False, attack: bool = False
    ) -> turns.Animation:
        """Walk, cross a bridge or row. An attacker stops short, and a swap goes both ways."""
        stands, crossing = self.board.stands, self.board.chart.crossing(source, target)
        walkers = [(self.at(source), 1), *([(self.at(target), -1)] if swap else [])]
        way = style.route_in_world(self.board.chart.way(source, target))
        ends = [stands[target], stands[source]]
        if attack:
            last = tw.Vector2(*way[-1].tolist()) if len(way) else stands[source]
            side = math.copysign(FACE_TO_FACE, last.x - stands[target].x)
            ends[0] += (side if 0.5 < ends[0].x + side < 31.5 else -side, 0)
        if crossing is not None:
            yield max(self.walk(entity, way[::sense][0].tolist()) for entity, sense in walkers)
            if crossing.by_boat:
                seconds, hops = self.lake.launch(crossing, way), 0
                tw.play_sound("splash_small", random_pitch=1.08, random_volume_offset_db=2)
            else:
                seconds, hops = 0.5, 4
                tw.play_sound("campus/step", random_pitch=1.08, random_volume_offset_db=2)
            for entity, sense in walkers:
                send(self.world, entity, tw.Leg(way[::sense].tolist(), seconds, hops, hop_height=0.15))
            for _ in range(4):
                yield seconds / 5
                if not crossing.by_boat:
                    self.lake.ripple(self.position(walkers[0][0]))
            yield seconds / 5
        yield max(self.walk(entity, end) for (entity, _), end in zip(walkers, ends, strict=False))
        for (entity, _), sector in zip([] if attack else walkers, (target, source), strict=False):
            self.world.get(entity, Unit).sector = sector

    def advance(self, source: int, target: int) -> float:
        """A winner's last step."""
        self.world.get(entity := self.at(source), Unit).sector = target
        return self.walk(entity, self.board.stands[target])

    def walk(self, entity: int, end: tw.Point) -> float:
        start = self.position(entity)
        far = start.distance_to(end)
        tw.play_sound("campus/step", random_pitch=1.08, random_volume_offset_db=2)
        leg = tw.Leg((start, end), 0.12 + far / WALKING_SPEED, hops=max(1, round(far / 1.4)))
        return send(self.world, entity, leg)

    def lunge(self, source: int, target: int) -> float:
        here, there = self.position(self.at(source)), self.board.stands[target]
        return send(self.world, self.at(source), tw.Leg((here, here.lerp(there, 0.7), here), 0.24))

    def defeat(self, sector: int, field: int) -> float:
        """Beside the lake, the loser of a fight at `field` is thrown in. Inland it is sent packing."""
        entity = self.at(sector)
        start, seat = self.position(entity), self.world.remove(entity, Unit).seat
        self.effects.puff(start)
        if field not in self.lake.lakeside:
            self.world.add(entity, Fading(0.7))
            return send(self.world, entity, tw.Leg((start, start + (0.6, 1.6)), 0.6, 1, 0.8, turns=1))
        water = self.lake.landing(start)

        def fall_in() -> None:
            self.world.despawn(entity)
            self.lake.duck(water, seat)
            self.effects.splash(water)

        return send(self.world, entity, tw.Leg((start, water), 0.65, 1, 1.8, turns=1), fall_in)

    def spill(self, sector: int, seat: int) -> None:
        """Throw a team's dye from a sector that it has taken into the nearest water."""
        start = self.board.stands[sector]
        water, radius = self.lake.nearest(start), 1.15 if sector in self.lake.lakeside else 0.7
        drop = self.world.spawn(
            tw.Transform(position=start),
            tw.Sprite(texture="fx/drop.png", size=tw.Vector2(0.55, 0.55)),
            tw.Appearance(z_index=style.SPRAY, modulate=style.team_color(self.board, seat)),
        )

        def land() -> None:
            self.world.despawn(drop)
            self.lake.spill(water, seat, radius)
            self.effects.spray.burst(water, 14, power=0.6, color=style.team_color(self.board, seat))

        seconds = 0.4 + start.distance_to(water) / 16
        send(self.world, drop, tw.Leg((start, water), seconds, 1, 1.5), land)

    def _new(self) -> int:
        picture = style.sprite("unit_0_1", PICTURE, FOOT)
        return self.world.spawn(Unit(), tw.Transform(), picture, tw.Appearance())

    def _settle(self, entity: int, sector: int, seat: int, level: int) -> None:
        world, stand = self.world, self.board.stands[sector]
        if world.has(entity, tw.Journey):
            world.remove(entity, tw.Journey)
        unit = world.get(entity, Unit)
        unit.sector, unit.seat, unit.level = sector, seat, level
        world.get(entity, tw.Transform).position = stand
        world.get(entity, tw.Appearance).z_index = depth(stand)
        world.get(entity, tw.Sprite).texture = style.art(f"unit_{style.livery(self.board, seat)}_{level}")
