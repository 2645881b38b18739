"""The strait in its seasons: the backdrop, the front, wildlife, the water's colour and the ambient sound."""

from __future__ import annotations

import math
from typing import Any

import tidewright as tw
from tidewright.scenes.duel import tuning
from tidewright.scenes.duel.look.climate import CLIMATES, SPARK, wrapped
from tidewright.scenes.duel.look.weather import Weather

SOFT = 5.0
"""Metres on each side of the front over which one season fades into the next."""
LEFT, RIGHT, HEIGHT = -0.5, tuning.WIDTH + 0.5, tuning.HEIGHT + 1
TEXELS_A_METRE = 32
AMBIENCE = ("ambience/gulls.ogg", "ambience/rain.ogg", "ambience/wind.ogg", "ambience/birds.ogg")
# Picture, starting x, height, scale and speed.
CLOUDS = ((2, 11, 21.6, 0.75, 0.2), (3, 39, 19.4, 0.65, 0.13), (3, 53, 23.2, 0.85, 0.26))
SKY = 3 * HEIGHT

LIGHT_PATHS = (30.5, 24.6, 20.5, 24.0)
"""The x of each season's glitter on the far sea."""
KELP = (11.6, 12.3, 17.5, 29.5, 35.6, 36.4)
# Picture, x and scale, which is negative to mirror it.
CLUMPS = ((1, 8.6, 1.15), (2, 20.5, 0.8), (1, 26.8, -0.62), (2, 39.6, -1.2))


class Scenery(tw.Node2D):
    """Everything behind the play, and the weather in front of it."""

    cosmetic = True
    left: int = tuning.SUMMER
    right: int = tuning.SUMMER
    front: float = tuning.WIDTH / 2
    """The x at which the `left` season gives way to the `right` one. It may stand still."""
    water: tw.Water2D | None = None
    """A sea to colour."""

    def _ready(self) -> None:
        # Every season's are made now, hidden, so that they load with the scene.
        pictures = [f"duel/backdrop_{season}.png" for season in tuning.SEASONS]
        self._stills = [self._add_panel(texture=picture) for picture in pictures]
        self._fronts, self._skies = (
            [
                self._add_panel(material=_misted(picture, climate.mist))
                for picture, climate in zip(pictures, CLIMATES, strict=True)
            ]
            for _ in range(2)
        )
        self._loops = [
            self.add_child(tw.AudioStreamPlayer(stream=stream, loop=True, autoplay=True, bus="Ambience"))
            for stream in (*AMBIENCE, "ambience/sea.ogg")
        ]
        self.add_child(Weather(scenery=self, z_index=7))
        self.add_child(Reef(scenery=self, z_index=4))
        self._shown: object = None
        self._process(0.0)

    def turning_at(self, x: float) -> float:
        """From 0 where it is wholly the `left` season, to 1 where it is wholly the `right` one."""
        return tw.clamp((x - self.front) / SOFT + 0.5)

    def share_at(self, x: float, *seasons: int) -> float:
        """How far it is one of these seasons at `x`, from 0 to 1."""
        if self.left == self.right:
            return float(self.left in seasons)
        turning = self.turning_at(x)
        return (self.left in seasons) * (1 - turning) + (self.right in seasons) * turning

    def _process(self, delta: float) -> None:
        state = self.left, self.right, self.front, self.water
        if state != self._shown:
            self._shown = state
            self._lay_out()
            self._mix_ambience()
            if self.water is not None:
                self.water.color_stops = [
                    (self.front + offset, CLIMATES[season].shallows, CLIMATES[season].depths)
                    for offset, season in ((-SOFT / 2, self.left), (SOFT / 2, self.right))
                ]

    def light_at(self, x: float) -> tw.Color:
        """The tint for something that stands at `x`."""
        if self.left == self.right:
            return CLIMATES[self.left].light
        return CLIMATES[self.left].light.lerp(CLIMATES[self.right].light, self.turning_at(x))

    def _add_panel(self, **look: Any) -> tw.Sprite2D:
        return self.add_child(tw.Sprite2D(size=(RIGHT - LEFT, HEIGHT), z_index=-2, **look))

    def _lay_out(self) -> None:
        """Side by side, so that only the strip about the front is painted twice."""
        for panel in (*self._stills, *self._fronts, *self._skies):
            panel.visible = False
        for season, front, layer in ((self.right, self.front, -2), (self.left, -99.0, -3)):
            sky = self._skies[season]  # for a window that is taller than the backdrop
            sky.visible, sky.z_index = True, layer
            sky.size, sky.offset = (RIGHT - LEFT, SKY), (tuning.WIDTH / 2, tuning.HEIGHT + 0.4 + SKY / 2)
            if sky.material:
                sky.material.set_shader_parameter("front", front)
        if self.left == self.right:
            _span(self._stills[self.left], LEFT, RIGHT)
            return
        _span(self._stills[self.left], LEFT, self.front + SOFT / 2)
        _span(self._stills[self.right], self.front + SOFT - 0.1, RIGHT)
        _span(arriving := self._fronts[self.right], self.front - SOFT, self.front + SOFT)
        if arriving.material:
            arriving.material.set_shader_parameter("front", self.front)

    def _mix_ambience(self) -> None:
        left = tw.clamp(self.front / tuning.WIDTH)
        for season, loop in enumerate(self._loops[: len(AMBIENCE)]):
            share = (season == self.left) * left + (season == self.right) * (1 - left)
            loop.volume_db, loop.stream_paused = 10 * math.log10(max(share, 1e-8)), share == 0

    def _draw(self, canvas: tw.Canvas) -> None:
        time = tw.get_time(self)
        for picture, start, y, scale, speed in CLOUDS:
            x = wrapped(start - speed * time, 6)
            tint = CLIMATES[self.left].cloud.lerp(CLIMATES[self.right].cloud, self.turning_at(x))
            canvas.draw_texture(f"duel/cloud_white_{picture}.png", (x, y), (12 * scale, 4 * scale), tint)
        for index in range(5):
            x = wrapped(11 + index * 1.6 + index // 3 * 19 + time * 1.1, 4)
            if share := self.share_at(x, tuning.SUMMER, tuning.SPRING):
                frame = (1, 2, 3, 2)[int(time * 5 + index * 1.3) % 4]
                place = x, 17.5 + index % 3 * 0.7 + math.sin(time * 0.5 + index)
                canvas.draw_texture(f"duel/gull_{frame}.png", place, (1.2, 0.7), (1, 1, 1, share))
        self._draw_glitter(canvas, time)
        self._draw_fish(canvas, time)

    def _draw_glitter(self, canvas: tw.Canvas, time: float) -> None:
        for season in {self.left, self.right}:
            for index in range(9):
                life, glint = math.modf(time * 0.7 + index / 9)
                x = LIGHT_PATHS[season] + 2.4 * math.sin(glint * 12.9 + index * 4.1)
                tint = (1, 1, 0.9, math.sin(life * math.pi) ** 2 * self.share_at(x, season))
                place = x, 8.25 + 0.5 * math.sin(glint * 7.7 + index)
                canvas.draw_texture(SPARK, place, (0.7, 0.5), tint, additive=True)

    def _draw_fish(self, canvas: tw.Canvas, time: float) -> None:
        for index in range(10):
            way = 1 if index < 6 else -1
            x = wrapped(12 + index * 0.9 + way * time * 0.7 + 14 * (way < 0), 3)
            place = (x, 3.9 - 0.5 * way + math.sin(index * 2.4) * 0.5 + math.sin(time + index) * 0.1)
            canvas.draw_texture("duel/fish.png", place, (0.7 * way, 0.35))


class Reef(tw.Node2D):
    """The sea bed's foreground, drawn over the water."""

    cosmetic = True
    scenery: Scenery

    def _draw(self, canvas: tw.Canvas) -> None:
        time = tw.get_time(self)
        for index, x in enumerate(KELP):
            sway, tall = 0.1 * math.sin(time * 0.9 + x), 2.3 + index % 3 * 0.45
            middle = x - sway * tall / 2, tall / 2 - 0.2
            tint = self.scenery.light_at(x).lerp("#2a7890", 0.4)
            canvas.draw_texture("duel/kelp.png", middle, (1, tall), tint, rotation=sway)
        for picture, x, scale in CLUMPS:
            size, tint = (7 * scale, 3 * abs(scale)), self.scenery.light_at(x)
            canvas.draw_texture(f"duel/reef_{picture}.png", (x, size[1] / 2 - 0.15), size, tint)


def _misted(picture: str, mist: tw.Color) -> tw.ShaderMaterial:
    return tw.ShaderMaterial(
        "look/front.glsl", {"picture": picture, "front": 0.0, "soft": SOFT, "mist": mist}
    )


def _span(panel: tw.Sprite2D, start: float, end: float) -> None:
    """Show the whole texels of a panel's picture that lie between two values of x."""
    first, last = (round((tw.clamp(x, LEFT, RIGHT) - LEFT) * TEXELS_A_METRE) for x in (start, end))
    if last > first:
        panel.visible, panel.region_rect = True, (first, 0, last - first, HEIGHT * TEXELS_A_METRE)
        panel.size = (last - first) / TEXELS_A_METRE, HEIGHT
        panel.offset = LEFT + (first + last) / 2 / TEXELS_A_METRE, tuning.HEIGHT / 2
