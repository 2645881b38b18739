"""The duel's scene, and who wins."""

from __future__ import annotations

import tidewright as tw
from tidewright.scenes.duel import tuning
from tidewright.scenes.duel.castle import Castle
from tidewright.scenes.duel.effects import Effects
from tidewright.scenes.duel.events import DuelEvents
from tidewright.scenes.duel.hud import AimGuide, Hud
from tidewright.scenes.duel.scenery import CastleView, Scenery


class Duel(tw.Node):
    def _ready(self) -> None:
        self.add_child(DuelEvents("Events")).ship_arrived.connect(self._on_ship_arrived)
        sea = tw.Water2D(
            "Sea",
            side_view=True,
            position=(0.0, tuning.SEA_LEVEL - tuning.SEA_DEPTH),
            size=(tuning.WIDTH, tuning.SEA_DEPTH),
            draw_below=tuning.SEA_LEVEL - tuning.SEA_DEPTH + 0.5,
            level=tuning.SEA_DEPTH,
            cell_size=tuning.CELL_SIZE,
            edges={"left": tw.Absorbing(), "right": tw.Absorbing()},
            show_bed=False,
            z_index=3,
        )
        self.add_child(sea)
        self.castles = [
            self.add_child(Castle(name, seat=seat)) for seat, name in enumerate(tuning.TEAM_NAMES)
        ]

    def _decorate(self) -> None:
        self.add_child(tw.Camera2D(position=(tuning.WIDTH / 2, tuning.HEIGHT / 2), view_height=tuning.HEIGHT))
        self.add_child(Scenery())
        for castle in self.castles:
            self.add_child(CastleView(castle=castle))
            self.add_child(AimGuide(castle=castle, z_index=5))
        self.add_child(Effects())
        self.add_child(tw.CanvasLayer(children=[Hud(castles=self.castles)]))

    def _on_ship_arrived(self, position: tw.Vector2, team: int) -> None:
        if not self.get_tree().finished:
            self.castles[1 - team].lives -= 1
            self.call_deferred(self._judge)  # after every arrival of this tick

    def _judge(self) -> None:
        left, right = (castle.lives for castle in self.castles)
        if min(left, right) <= 0:
            self.get_tree().finish(None if left == right else int(right > left))
