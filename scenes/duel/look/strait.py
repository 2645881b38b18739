"""The root of strait.toml: the views that both modes share, by name."""

from __future__ import annotations

import tidewright as tw
from tidewright.scenes.duel.look.afloat import Floods, Ice, Stars, Wrecks
from tidewright.scenes.duel.look.castle_view import CastleView
from tidewright.scenes.duel.look.effects import Effects
from tidewright.scenes.duel.look.scenery import Scenery


class Strait(tw.Node2D):
    cosmetic = True

    def _ready(self) -> None:
        self.scenery = self.get_node("Scenery", Scenery)
        self.castles = self.find_children(CastleView)
        self.wrecks = self.get_node("Wrecks", Wrecks)
        self.stars = self.get_node("Stars", Stars)
        self.floods = self.get_node("Floods", Floods)
        self.ice = self.get_node("Ice", Ice)
        self.effects = self.get_node("Effects", Effects)

    def use_sea(self, sea: tw.Water2D) -> None:
        """Colour this water by the season, and stand the ice on it."""
        self.scenery.water = self.ice.water = sea
