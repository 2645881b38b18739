"""A castle: one seat's lives, mortar, token and harbour."""

from __future__ import annotations

from typing import TYPE_CHECKING

import tidewright as tw
from tidewright.scenes.duel import specials, tuning
from tidewright.scenes.duel.fireballs import launch_fireball
from tidewright.scenes.duel.ice import touches_ice
from tidewright.scenes.duel.ships import HALF_LENGTH, Ship, launch_ship, ships_between

if TYPE_CHECKING:
    from tidewright.scenes.duel.duel import Duel

FIRST_AIM = 20.0
FIRST_LAUNCH = 0.1


class Castle(tw.Node):
    seat: int = 0
    lives: int = tuning.LIVES
    aim: float = 0.0
    """The x at which the mortar points."""
    reload: float = 0.0
    """Seconds until the mortar can fire."""
    token: bool = False
    until_launch: float = FIRST_LAUNCH
    _pair_started: bool = False
    _sweep: float = 0.0
    """Seconds for which the aim has moved one way; negative to the left."""
    _fire_asked: bool = False

    def muster(self) -> None:
        """Stand ready for a bout."""
        self.lives, self.reload, self.token = tuning.LIVES, 0.0, False
        self._fire_asked = self._pair_started = False
        self.aim, self.until_launch = tuning.from_edge(self.seat, FIRST_AIM), FIRST_LAUNCH
        for distance in tuning.SHIPS_AT_START:
            launch_ship(self.get_tree().world, self.seat, tuning.from_edge(self.seat, distance))

    def _input(self, event: tw.InputEvent) -> None:
        if event.seat == self.seat and event.position is not None:
            self._aim_at(event.position.x)

    def _aim_at(self, x: float) -> None:
        self.aim = tw.clamp(x, tuning.NEAREST_AIM, tuning.WIDTH - tuning.NEAREST_AIM)

    def steer(self, delta: float) -> None:
        axis = tw.Input.get_axis("left", "right", self.seat)
        if axis or self._sweep:
            self._sweep = (self._sweep if axis * self._sweep > 0 else 0.0) + axis * delta
            ramp = min(abs(self._sweep) / tuning.AIM_RAMP, 1.0)
            speed = tw.lerp(tuning.FINE_AIM_SPEED, tuning.AIM_SPEED, ramp)
            self._aim_at(self.aim + axis * speed * delta)

    def work_weapons(self, duel: Duel, delta: float) -> None:
        if self.reload > 0:
            self.reload = max(0.0, self.reload - delta)
            if self.reload == 0:
                duel.events.reloaded.emit(tw.Vector2(self.aim, tuning.SEA_LEVEL), self.seat)
        if self.reload <= tuning.EARLY_FIRE and tw.Input.is_action_just_pressed("fire", self.seat):
            self._fire_asked = True
        if self.reload == 0 and (self._fire_asked or tw.Input.is_action_pressed("fire", self.seat)):
            tree, self.reload, self._fire_asked = self.get_tree(), tuning.RELOAD, False
            stray = tree.get_rng("scatter").randf_range(-1, 1) * tuning.scatter(self.seat, self.aim)
            launch_fireball(tree, self.seat, self.aim + stray)
        if self.token and tw.Input.is_action_just_pressed("cast", self.seat):
            self.token = False
            specials.cast(duel, self.seat, self.aim)

    def work_harbour(self, duel: Duel, delta: float) -> None:
        """Ships leave in pairs, each as soon as it is due and has room."""
        self.until_launch -= delta
        if self.until_launch <= 0 and self._harbour_is_clear(duel):
            self._pair_started = not self._pair_started
            if not self._pair_started:
                unevenness = self.get_tree().get_rng("harbours").randf_range(0.9, 1.1)
                self.until_launch = tuning.launch_interval(duel.phase_time) * unevenness
            harbour = tuning.from_edge(self.seat, tuning.HARBOUR)
            launch_ship(self.get_tree().world, self.seat, harbour, duel.ship_speed)

    def _harbour_is_clear(self, duel: Duel) -> bool:
        world, harbour = self.get_tree().world, tuning.from_edge(self.seat, tuning.HARBOUR)
        room = tuning.SHIP_GAP - HALF_LENGTH
        return not touches_ice(duel.floes, harbour, HALF_LENGTH) and not any(
            world.get(ship, Ship).team == self.seat
            for ship in ships_between(world, harbour - room, harbour + room)
        )
