"""A castle: one seat's lives, mortar, power and harbour."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import tidewright as tw
from tidewright.scenes.duel import specials, tuning
from tidewright.scenes.duel.events import events_of
from tidewright.scenes.duel.fireballs import launch_fireball
from tidewright.scenes.duel.ice import touches_ice
from tidewright.scenes.duel.mouse import Mouse
from tidewright.scenes.duel.record import Record
from tidewright.scenes.duel.ships import HALF_LENGTH, Ship, launch_ship, ships_between

if TYPE_CHECKING:
    from tidewright.scenes.duel.duel import Duel

FIRST_AIM = 20.0
FIRST_LAUNCH = 0.1


class Castle(tw.Node, version=2):
    seat: int = 0
    lives: int = tuning.LIVES
    aim: float = 0.0
    """The x at which the mortar points."""
    reload: float = 0.0
    """Seconds until the mortar can fire."""
    power: int = 0
    """The casts that it has in hand."""
    shots_left: int | None = None
    """In a challenge that counts them."""
    record: Record = Record()
    until_launch: float = FIRST_LAUNCH
    _pair_started: bool = False
    _sweep: float = 0.0
    """Seconds for which the aim has moved one way; negative to the left."""
    _asked: str = ""
    """The action that was pressed just before the reload ended."""
    _mouse: Mouse = Mouse()

    @classmethod
    def _migrate(cls, fields: dict[str, Any], version: int) -> None:
        fields["power"] = int(fields.pop("token", False))
        fields["_asked"] = "fire" if fields.pop("_fire_asked", False) else ""

    def muster(self) -> None:
        """Stand ready for a bout."""
        self.lives, self.reload, self.power = tuning.LIVES, 0.0, 0
        self._asked, self._pair_started = "", False
        self.aim, self.until_launch = tuning.from_edge(self.seat, FIRST_AIM), FIRST_LAUNCH
        for distance in tuning.SHIPS_AT_START:
            launch_ship(self.get_tree().world, self.seat, tuning.from_edge(self.seat, distance))

    def collect(self, place: tw.Vector2) -> None:
        self.power = min(self.power + 1, tuning.MOST_POWER)
        self.record.pearls += 1
        events_of(self.get_tree()).collected.emit(place, self.seat)

    def _input(self, event: tw.InputEvent) -> None:
        if event.seat == self.seat and event.position is not None and self._mouse.aims(event.position):
            self._aim_at(event.position.x)

    def _aim_at(self, x: float) -> None:
        self.aim = tw.clamp(x, tuning.NEAREST_AIM, tuning.WIDTH - tuning.NEAREST_AIM)

    def steer(self, delta: float) -> None:
        axis = tw.Input.get_axis("left", "right", self.seat)
        if axis or self._sweep:
            self._mouse.rest()
            self._sweep = (self._sweep if axis * self._sweep > 0 else 0.0) + axis * delta
            ramp = min(abs(self._sweep) / tuning.AIM_RAMP, 1.0)
            speed = tw.lerp(tuning.FINE_AIM_SPEED, tuning.AIM_SPEED, ramp)
            self._aim_at(self.aim + axis * speed * delta)

    def work_weapons(self, duel: Duel, delta: float) -> None:
        if self.reload > 0:
            self.reload = max(0.0, self.reload - delta)
            if self.reload == 0:
                duel.events.reloaded.emit(tw.Vector2(self.aim, tuning.SEA_LEVEL), self.seat)
        if self.reload > tuning.EARLY_FIRE or self.shots_left == 0:
            return
        if self.power and self._wants("cast"):
            self._asked = "cast"
        elif not self._asked and self._wants("fire"):
            self._asked = "fire"
        if self._asked and self.reload == 0:
            self._shoot(duel)

    def _wants(self, action: str) -> bool:
        held = self.reload == 0 and tw.Input.is_action_pressed(action, self.seat)
        return held or tw.Input.is_action_just_pressed(action, self.seat)

    def _shoot(self, duel: Duel) -> None:
        """A cast takes the place of a shot."""
        if self._asked == "cast":
            self.power -= 1
            specials.cast(duel, self.seat, self.aim)
        else:
            tree = self.get_tree()
            stray = tree.get_rng("scatter").randf_range(-1, 1) * tuning.scatter(self.seat, self.aim)
            launch_fireball(tree, self.seat, self.aim + stray)
        self.reload, self._asked = tuning.RELOAD, ""
        self.record.shots += 1
        if self.shots_left is not None:
            self.shots_left -= 1

    def work_harbour(self, duel: Duel, delta: float) -> None:
        """Ships leave in pairs, each as soon as it is due and has room."""
        self.until_launch -= delta
        if self.until_launch <= 0 and self._harbour_is_clear(duel):
            self._pair_started = not self._pair_started
            if not self._pair_started:
                unevenness = self.get_tree().get_rng("harbours").randf_range(0.9, 1.1)
                self.until_launch = tuning.launch_interval(duel.phase_time) * unevenness
            harbour = tuning.from_edge(self.seat, tuning.HARBOUR)
            launch_ship(self.get_tree().world, self.seat, harbour, duel.ship_speed, duel.level)

    def _harbour_is_clear(self, duel: Duel) -> bool:
        world, harbour = self.get_tree().world, tuning.from_edge(self.seat, tuning.HARBOUR)
        room = tuning.SHIP_GAP - HALF_LENGTH
        return not touches_ice(duel.floes, harbour, HALF_LENGTH) and not any(
            world.get(ship, Ship).team == self.seat
            for ship in ships_between(world, harbour - room, harbour + room)
        )
