"""Sparkles, dust and spray, with their sounds."""

from __future__ import annotations

import math

import tidewright as tw
from tidewright.scenes.campus.look.style import SPRAY, team_color


class Effects(tw.Node2D):
    def _ready(self) -> None:
        self.z_index = SPRAY
        upwards = {"direction": math.pi / 2, "spread": 0.9, "gravity": (0.0, -9.0)}
        self.spray = self._pool("drop", lifetime=0.8, speed=(1.5, 5.0), size=(0.22, 0.1), **upwards)
        self.sparks = self._pool(
            "spark", lifetime=0.9, speed=(2.0, 5.5), size=(0.55, 0.1), spin=5.0, **upwards
        )
        self.dust = self._pool("smoke", lifetime=0.7, speed=(1.0, 3.0), size=(0.6, 1.2), damping=4.0)
        self.dust.color, self.dust.end_color = "#fbf1dcd0", "#fbf1dc00"

    def sparkle(self, place: tw.Vector2, seat: int, count: int) -> None:
        self.sparks.burst(place + (0, 0.6), count, color=team_color(self, seat).lerp("#ffffff", 0.35))

    def puff(self, place: tw.Vector2) -> None:
        self.dust.burst(place + (0, 0.5), 12)
        tw.play_sound("thud", random_pitch=1.08, random_volume_offset_db=2)

    def splash(self, place: tw.Vector2) -> None:
        self.spray.burst(place, 70)
        tw.play_sound("splash", random_pitch=1.05, random_volume_offset_db=2)
        tw.play_sound("campus/honk", random_pitch=1.05, random_volume_offset_db=2)

    def _pool(self, texture: str, **settings: object) -> tw.GPUParticles2D:
        return self.add_child(tw.GPUParticles2D(texture=f"fx/{texture}.png", amount=2000, **settings))
