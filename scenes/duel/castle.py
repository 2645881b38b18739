"""A castle: one seat's lives, mortar and harbour."""

from __future__ import annotations

import tidewright as tw
from tidewright.scenes.duel import tuning
from tidewright.scenes.duel.events import events_of
from tidewright.scenes.duel.fireballs import launch_fireball
from tidewright.scenes.duel.ships import launch_ship


class Castle(tw.Node):
    seat: int = 0
    lives: int = tuning.LIVES
    aim: float = 0.0
    """The x at which the mortar points."""
    reload: float = 1.0
    until_launch: float = 0.5
    age: float = 0.0

    def _ready(self) -> None:
        self.aim = tuning.from_edge(self.seat, 20.0)
        for distance in tuning.SHIPS_AT_START:
            launch_ship(self.get_tree().world, self.seat, tuning.from_edge(self.seat, distance))

    def _input(self, event: tw.InputEvent) -> None:
        if event.seat == self.seat and event.position is not None:
            self.aim = event.position.x

    def _physics_process(self, delta: float) -> None:
        self.aim += tw.Input.get_axis("left", "right", self.seat) * tuning.AIM_SPEED * delta
        self.aim = min(max(self.aim, tuning.NEAREST_AIM), tuning.WIDTH - tuning.NEAREST_AIM)
        if not self.get_tree().finished:
            self.age += delta
            self._work_mortar(delta)
            self._work_harbour(delta)

    def _work_mortar(self, delta: float) -> None:
        tree = self.get_tree()
        if 0 < self.reload <= delta:
            events_of(tree).reloaded.emit(tw.Vector2(self.aim, tuning.SEA_LEVEL), self.seat)
        self.reload = max(0.0, self.reload - delta)
        if self.reload == 0 and tw.Input.is_action_pressed("fire", self.seat):
            self.reload = tuning.RELOAD
            target = self.aim + tree.get_rng("scatter").randf_range(-1, 1) * tuning.scatter(
                self.seat, self.aim
            )
            launch_fireball(tree, self.seat, min(max(target, tuning.SHORE), tuning.WIDTH - tuning.SHORE))

    def _work_harbour(self, delta: float) -> None:
        self.until_launch -= delta
        if self.until_launch <= 0:
            tree, haste = self.get_tree(), min(self.age / tuning.QUICKENING_TIME, 1.0)
            interval = tuning.FIRST_LAUNCH_INTERVAL * (1 - haste) + tuning.LAST_LAUNCH_INTERVAL * haste
            self.until_launch = interval * tree.get_rng("harbours").randf_range(0.9, 1.1)
            launch_ship(tree.world, self.seat, tuning.from_edge(self.seat, tuning.HARBOUR))
