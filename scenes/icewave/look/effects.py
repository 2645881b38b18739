"""Spray, sound, shake and rumble. It knows nothing of who calls it."""

from __future__ import annotations

import math
from collections.abc import Sequence

import tidewright as tw
from tidewright.scenes.icewave import river
from tidewright.scenes.icewave.look import lens
from tidewright.scenes.icewave.look.skeleton import PLUNGE_TIME, Stance

CHEER_REST = 1.2
PLUMES = 15


def _place(stance: Stance, across: float = 0.0) -> tw.Vector2:
    return lens.to_world(lens.on_screen(stance.shown_x + across, stance.y, stance.surface))


class Lip(tw.Node2D):
    """Plumes that leap from the breaking crest and fall back."""

    cosmetic = True

    def _draw(self, canvas: tw.Canvas) -> None:
        time, count = tw.get_time(self), round(PLUMES * self.get_tree().quality)
        for index in range(count):
            turn, age = divmod(time * 1.7 + index * 0.618, 1)
            chance = math.sin(index * 12.9 + turn * 78.2) * 437.5 % 1
            side, size = 1 if chance * 7 % 1 > 0.5 else -1, 70 + 46 * chance
            x = 0.3 + (index + chance * 0.8) / count * (river.WIDTH - 0.6)
            tall = size * 0.8 * math.sin(math.pi * (0.12 + 0.8 * age))
            centre = lens.on_screen(x, river.CREST_Y + 0.45 - 0.4 * age, 1.62) + (0, 0.36 * tall - 6)
            white = 1, 1, 1, min(3 * math.sin(math.pi * age), 1.0)
            canvas.draw_texture("icewave/plume.png", centre, (side * size * (0.8 + 0.4 * age), tall), white)


class Effects(tw.SimulationView):
    camera: tw.Camera2D

    def _ready(self) -> None:
        self._mist, self._drops, self._sparks = self.find_children(tw.GPUParticles2D)
        self._hiss = self.get_node("Carve", tw.AudioStreamPlayer)
        self._cheered = -math.inf

    def follow(self, stances: Sequence[Stance]) -> None:
        """Throw the spray of the ticks since the last frame."""
        tree, ticks = self.get_tree(), self.catch_up()
        playing = ticks and not self.jumped
        hardest = max(abs(one.carve) for one in stances) if playing else 0.0
        self._hiss.volume_db = tw.lerp(self._hiss.volume_db, tw.linear_to_db(max(hardest, 1e-3)), 0.3)
        if not playing:
            return
        for _ in range(min(ticks, 3)):
            x = tree.cosmetic_rng.randf_range(0.0, river.WIDTH)
            lip = lens.to_world(lens.on_screen(x, river.CREST_Y + 0.2, 1.7))
            self._drops.burst(lip, 3, velocity=(0, 3.2), power=0.8)
        for stance in stances:
            if not stance.fallen:
                self._carve(stance, ticks)
            elif 0 <= stance.fallen - PLUNGE_TIME < ticks / tw.TICK_RATE:
                self._splash(_place(stance, stance.falling_side * 0.9), 1.0)
                tw.play_sound("splash", random_pitch=1.08, random_volume_offset_db=2)
                self._jolt(stance.seat, 1.0)

    def _carve(self, stance: Stance, ticks: int) -> None:
        if (hard := abs(stance.carve)) < 0.08:
            return
        out = -math.copysign(1.0, stance.carve)
        rail = _place(stance, out * 0.25) + tw.Vector2(0, -0.5).rotated(stance.heading)
        throw = tw.Vector2(out * (1.5 + 5.0 * hard), 1.5 + 5.0 * hard)
        self._drops.burst(rail, 16 * hard * ticks, velocity=throw, power=0.5 + hard)
        self._mist.burst(rail, 0.9 * hard * ticks, velocity=throw * 0.85)
        if hard > 0.4:
            tw.Input.start_joy_vibration(stance.seat, 0.35 * hard, 0.0, 0.06)

    def _splash(self, place: tw.Vector2, size: float) -> None:
        for across, up in ((-3.0, 4.0), (0.0, 6.5), (3.0, 4.0)):
            throw = tw.Vector2(across, up) * (0.45 + 0.55 * size)
            self._drops.burst(place + (across * 0.1, 0), 70 * size, velocity=throw, power=0.7 + 0.6 * size)
            self._mist.burst(place + (across * 0.1, 0), 7 * size, velocity=throw * 0.7, power=1.5)

    def _jolt(self, seat: int, force: float) -> None:
        self.camera.shake(0.13 * force, 0.3)
        tw.Input.start_joy_vibration(seat, 0.6 * force, force, 0.1 + 0.2 * force)

    def jump(self, stance: Stance) -> None:
        self._splash(_place(stance), 0.2)
        tw.play_sound("icewave/leap", random_pitch=1.08, random_volume_offset_db=2)

    def land(self, stance: Stance, flight: float) -> None:
        force = min(flight * 0.6, 0.7)
        self._splash(_place(stance), force)
        tw.play_sound("icewave/landing", -10 + 14 * force, random_pitch=1.08, random_volume_offset_db=2)
        self._jolt(stance.seat, force * 0.8)

    def bump(self, point: tw.Point, speed: float, seats: Sequence[int]) -> None:
        place, force = lens.to_world(lens.on_screen(*point)), min(0.2 + speed / 5, 1.0)
        self._splash(place, force * 0.5)
        self._sparks.burst(place + (0, 1.0), 12 * force)
        tw.play_sound("thud", -12 + 12 * force)
        for seat in seats:
            self._jolt(seat, force)

    def trick(self, stance: Stance, combo: int, points: int) -> None:
        self._sparks.burst(_place(stance) + (0, 1.4), min(3 + points / 60, 24))
        tw.play_sound("icewave/trick", pitch_scale=2 ** ((0, 0, 2, 4, 7, 9)[min(combo, 5)] / 12))
        self.cheer(min(points / 900, 1.0))

    def cheer(self, strength: float = 1.0) -> None:
        now = tw.get_time(self)
        if strength >= 1 or not 0 <= now - self._cheered < CHEER_REST:
            self._cheered = now
            tw.play_sound("icewave/cheer", -12 + 14 * strength, random_pitch=1.07)
