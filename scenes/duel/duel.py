"""The root of duel.toml, which decides who wins."""

from __future__ import annotations

import tidewright as tw
from tidewright.scenes.duel.castle import Castle


class Duel(tw.Node):
    def _ready(self) -> None:
        self.castles = self.find_children(Castle)

    def on_ship_arrived(self, position: tw.Vector2, team: int) -> None:
        if not self.get_tree().finished:
            self.castles[1 - team].lives -= 1
            self.call_deferred(self._judge)  # after every arrival of this tick

    def _judge(self) -> None:
        left, right = (castle.lives for castle in self.castles)
        if min(left, right) <= 0:
            self.get_tree().finish(None if left == right else int(right > left))
