"""Sounds, sparks, flying things, rising words and the puddle."""

from __future__ import annotations

from collections.abc import Iterable

import tidewright as tw
from tidewright.scenes.playtime.rules import puddle
from tidewright.scenes.playtime.rules.grid import Tile
from tidewright.scenes.playtime.rules.shapes import Attack
from tidewright.scenes.playtime.table.layout import MIDDLE, TILE
from tidewright.scenes.playtime.table.paint import INK, PAPER, fade, label, picture, swath

PUDDLE_CELLS, PUDDLE_SECONDS = 7, 3.5
UNSEEN = -1 / tw.TICK_RATE
"""A drawing starts within a tick, and is first seen after it."""


class Puddle(tw.Node2D):
    """The rules' bucket on a finer grid, drawn by a shader that leaves the dry floor clear."""

    def __init__(self, centre: tw.Vector2, blocks: Iterable[Tile]) -> None:
        super().__init__(position=centre, z_index=2)
        depth, self._solid = puddle.bucket(PUDDLE_CELLS, blocks)
        side = puddle.SPAN * TILE
        self.water = tw.Water2D("Water", position=(-side / 2, -side / 2), visible=False, level=0.0)
        self.water.cell_size = TILE / PUDDLE_CELLS
        self.water.bed = 0 * depth
        self.water.initial_depth = TILE * depth
        self.water.dispersive, self.water.foaming, self.water.friction = False, False, puddle.FRICTION
        self.add_child(self.water)
        self._look = tw.ShaderMaterial("puddle.glsl", {"soaked": 0.0}, "../Water")
        self.add_child(tw.Sprite2D(size=(side * 0.8, side * 0.8), material=self._look))
        self._age = 0.0

    def _ready(self) -> None:
        if self._solid.any():
            self.water.solver.solid = self._solid

    def _physics_process(self, delta: float) -> None:
        self._age += delta
        self._look.set_shader_parameter("soaked", self._age / PUDDLE_SECONDS)
        if self._age > PUDDLE_SECONDS:
            self.queue_free()


class Effects(tw.TimedDrawings):
    def __init__(self) -> None:
        super().__init__(z_index=60)
        self.stars = self._pool("playtime/star.png", (0.55, 0.1), (2.5, 6.0))
        self.drops = self._pool("fx/drop.png", (0.4, 0.15), (2.0, 7.0))
        self.fluff = self._pool("fx/smoke.png", (0.6, 1.2), (0.8, 2.4))
        self.fluff.end_color = "#ffffff00"
        # One puddle dries unseen at the start, so that its shaders load with the scene.
        self.add_child(Puddle(tw.Vector2(), ())).visible = False

    def _pool(self, texture: str, size: tuple[float, float], speed: tuple[float, float]) -> tw.GPUParticles2D:
        pool = tw.GPUParticles2D(texture=texture, size=size, speed=speed, lifetime=0.7, damping=2.5, spin=5)
        return self.add_child(pool)

    def play(self, sound: str, pitch: float = 1.0) -> None:
        tw.play_sound(f"playtime/{sound}", pitch_scale=pitch, max_polyphony=2, random_pitch=1.04)

    def word(self, text: str, place: tw.Vector2, color: str, size: float = 0.8) -> None:
        def draw(canvas: tw.Canvas, done: float) -> None:
            spot, alpha = place + (0, 0.9 + 0.9 * done**0.5), round(min(4 * (1 - done), 1), 1)
            for offset in ((-0.05, 0), (0.05, 0), (0, 0.05), (0, -0.06)):  # a pale edge
                label(canvas, text, spot + offset, size, fade(PAPER, alpha))
            label(canvas, text, spot, size, fade(color, alpha))

        self.start(1.2, draw, age=UNSEEN)

    def announce(self, text: str, color: str, seconds: float) -> None:
        """A ribbon across the rug."""

        def draw(canvas: tw.Canvas, done: float) -> None:
            alpha = round(min(8 * done * seconds, 5 * (1 - done) * seconds, 1), 1)
            half = tw.Vector2(canvas.get_string_width(text, 1.3, True) / 2 + 1.9, 1.1)
            top, bottom = fade("#2a3a60", alpha), fade(INK, alpha)
            canvas.draw_rect(MIDDLE - half, half * 2, top, radius=1.1, bottom_color=bottom)
            canvas.draw_rect(MIDDLE - half, half * 2, fade(color, alpha), radius=1.1, width=0.12)
            label(canvas, text, MIDDLE, 1.3, fade(PAPER, alpha))
            for side in (-1, 1):
                picture(canvas, "star", MIDDLE + (side * (half.x - 1.05), 0), 1.1, alpha, side * done)

        self.start(seconds, draw, age=UNSEEN)

    def throw(
        self, name: str, start: tw.Vector2, end: tw.Vector2, seconds: float, size: float, arc: float = 0
    ) -> None:
        def draw(canvas: tw.Canvas, done: float) -> None:
            picture(canvas, name, start.lerp(end, done) + (0, 4 * arc * done * (1 - done)), size)

        self.start(seconds, draw, age=UNSEEN)

    def flash(self, attack: Attack, origin: tw.Vector2, angle: float, color: str) -> None:
        def draw(canvas: tw.Canvas, done: float) -> None:
            swath(canvas, attack, origin, angle, TILE, color, 0.7 * (1 - done))

        if not self.get_tree().reduced_motion:
            self.start(0.35, draw, age=UNSEEN)
