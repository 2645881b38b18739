"""The river, its banks and its crowd, with whoever is riding. Every mode instances riverside.toml."""

from __future__ import annotations

from collections.abc import Sequence

import tidewright as tw
from tidewright.scenes.icewave import river
from tidewright.scenes.icewave.look import lens
from tidewright.scenes.icewave.look.crowd import Crowd
from tidewright.scenes.icewave.look.effects import Effects
from tidewright.scenes.icewave.look.riders import Ghost, Riders
from tidewright.scenes.icewave.look.skeleton import Stance

BANK, MARGIN = tw.Vector2(360, 590), 12
BANK_STRIPS = ((0, 130, 150), (130, 260, 270), (260, 590, 360))
"""The bottom, top and width of each part of a bank's picture that the river may leave bare."""


class Riverside(tw.Node2D):
    cosmetic = True

    def _ready(self) -> None:
        camera, flat = self.get_node("Camera", tw.Camera2D), self.get_node("Flat", tw.Node2D)
        camera.position, camera.view_height = lens.CENTRE, lens.VIEW_HEIGHT
        flat.position, flat.scale = lens.CORNER, tw.Vector2(lens.UNIT, lens.UNIT)
        self.flat, self.effects = flat, self.get_node("Effects", Effects)
        self.riders, self.ghost = flat.get_node("Riders", Riders), flat.get_node("Ghost", Ghost)
        self.crowds = flat.find_children(Crowd)
        self.effects.camera = camera
        for low, high, wide in BANK_STRIPS:
            for side, left, x in (("left", 0, 0), ("right", BANK.x - wide, 1280 + 2 * MARGIN - wide)):
                strip = tw.Sprite2D(texture=f"icewave/bank_{side}.png", size=(wide, high - low), z_index=-2)
                strip.region_rect = left, BANK.y - high, wide, high - low
                strip.position = tw.Vector2(x + wide / 2 - MARGIN, (low + high) / 2 - MARGIN)
                flat.add_child(strip)

    def use_river(self, water: river.River) -> None:
        wave = self.get_node("Wave", tw.HeightField2D)
        wave.water, wave.position = water.get_path(), lens.to_world(lens.FOCUS_AT)
        wave.scale = tw.Vector2(1, 1) * (lens.PIXELS_PER_METRE * lens.UNIT)
        wave.focus, wave.focus_height = lens.FOCUS[:2], lens.FOCUS[2]
        wave.tilt, wave.distance = lens.TILT, lens.DISTANCE
        parameters = {
            "detail": "icewave/grain.png",
            "resting": [river.resting_surface((row + 0.5) * river.CELL_SIZE) for row in range(river.ROWS)],
            "landmarks": (river.CREST_Y, river.TROUGH_Y, lens.BRIDGE_Y),
        }
        wave.material = tw.ShaderMaterial("look/river.glsl", parameters)

    def pose(self, stances: Sequence[Stance], excitement: float) -> None:
        """Call it each frame."""
        self.riders.stances = stances
        watching = sum(lens.on_screen(one.x, one.y, one.surface).x for one in stances) / len(stances)
        for crowd in self.crowds:
            crowd.excitement, crowd.watching = excitement, watching
        self.effects.follow(stances)
