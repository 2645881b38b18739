"""The root of strait.toml: the views that both modes share, by name."""

from __future__ import annotations

import tidewright as tw
from tidewright.scenes.duel import tuning
from tidewright.scenes.duel.look.afloat import Floods, Ice, Stars, Wrecks
from tidewright.scenes.duel.look.castle_view import CastleView
from tidewright.scenes.duel.look.effects import Effects
from tidewright.scenes.duel.look.scenery import Scenery

MARGIN, CROP, MOST_ZOOM = 0.25, 3.0, 1.35
"""The metres that are left for shaking, those of the sea bed that a zoom of 2 would lose, and 21:9's zoom."""


class Strait(tw.Node2D):
    cosmetic = True

    def _ready(self) -> None:
        self.scenery = self.get_node("Scenery", Scenery)
        self._camera = self.get_node("Camera", tw.Camera2D)
        self.castles = self.find_children(CastleView)
        self.wrecks = self.get_node("Wrecks", Wrecks)
        self.stars = self.get_node("Stars", Stars)
        self.floods = self.get_node("Floods", Floods)
        self.ice = self.get_node("Ice", Ice)
        self.effects = self.get_node("Effects", Effects)

    def _process(self, delta: float) -> None:
        """The scene always spans the window's width. A taller window shows more sky, and a wider one less."""
        width, height = self.get_tree().get_visible_rect().size
        zoom = self._camera.zoom = min(width / 1280, MOST_ZOOM)
        shown = self._camera.view_height / zoom * height / 720
        self._camera.position = tuning.WIDTH / 2, MARGIN + CROP * (zoom - 1) + shown / 2

    def use_sea(self, sea: tw.Water2D) -> None:
        """Colour this water by the season, and stand the ice on it."""
        self.scenery.water = self.ice.water = sea
