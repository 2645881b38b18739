"""The river, its banks and its crowd, with whoever is riding. Every mode instances riverside.toml."""

from __future__ import annotations

import math
from collections.abc import Sequence

import tidewright as tw
from tidewright.scenes.icewave import river
from tidewright.scenes.icewave.floes import Floe
from tidewright.scenes.icewave.look import lens
from tidewright.scenes.icewave.look.crowd import Crowd
from tidewright.scenes.icewave.look.effects import Effects, Lip
from tidewright.scenes.icewave.look.ice import Ice
from tidewright.scenes.icewave.look.riders import Ghost, Riders
from tidewright.scenes.icewave.look.skeleton import Stance

BANK, MARGIN = tw.Vector2(588, 710), tw.Vector2(240, 132)
"""A bank's picture, and how far it reaches beyond a screen of 16:9."""
BANK_STRIPS = ((0, 260, 450), (260, 380, 500), (380, 710, 588))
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
        self.lip, self.ice, self.wave = (
            flat.get_node("Lip", Lip),
            flat.get_node("Ice", Ice),
            self.get_node("Wave", tw.HeightField2D),
        )
        self.effects.camera, self.effects.lip = camera, self.lip
        for low, high, wide in BANK_STRIPS:
            for side, left, x in (("left", 0, 0), ("right", BANK.x - wide, 1280 + 2 * MARGIN.x - wide)):
                strip = tw.Sprite2D(texture=f"icewave/bank_{side}.png", size=(wide, high - low), z_index=-2)
                strip.region_rect = left, BANK.y - high, wide, high - low
                strip.position = tw.Vector2(x + wide / 2, (low + high) / 2) - MARGIN
                flat.add_child(strip)

    def use_river(
        self, water: river.River, view: lens.Lens = lens.BEHIND, reach: river.Reach = river.REACHES["bridge"]
    ) -> None:
        wave, self.lip.view, self.lip.reach, self.riders.view = self.wave, view, reach, view
        wave.water, wave.position = water.get_path(), lens.to_world(lens.FOCUS_AT)
        wave.scale = tw.Vector2(view.away, 1) * (lens.PIXELS_PER_METRE * lens.UNIT)
        wave.focus, wave.focus_height = (lens.FOCUS[0], view.focus_y), lens.FOCUS[2]
        wave.tilt, wave.distance, wave.height_scale = lens.TILT, lens.DISTANCE, view.height_scale
        shared = {
            "detail": "icewave/grain.png",
            "resting": [river.resting_surface((row + 0.5) * river.CELL_SIZE) for row in range(river.ROWS)],
        }
        if view.away > 0:
            landmarks = river.CREST_Y, river.TROUGH_Y, lens.BRIDGE_Y
            wave.material = tw.ShaderMaterial("look/river.glsl", shared | {"landmarks": landmarks})
        else:
            bow = reach.bow, math.tau * reach.bowls / river.WIDTH
            own = {"landmarks": (river.CREST_Y, river.TROUGH_Y), "bow": bow, "peak": self.lip.peak}
            wave.yaw, wave.material = math.pi, tw.ShaderMaterial("look/wave.glsl", shared | own)

    def show_river(self, peak: float, floes: Sequence[Floe]) -> None:
        """Call it each frame of a real-time match."""
        assert self.wave.material is not None
        self.wave.material.set_shader_parameter("peak", peak)
        self.lip.peak, self.ice.floes = peak, floes

    def pose(self, stances: Sequence[Stance], excitement: float) -> None:
        """Call it each frame."""
        self.riders.stances = stances
        watching = sum(self.lip.view.on_screen(one.x, one.y, one.surface).x for one in stances) / len(stances)
        for crowd in self.crowds:
            crowd.excitement, crowd.watching = excitement, watching
        self.effects.follow(stances)
