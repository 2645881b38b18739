"""The people on the bridge and the banks, and the snow that falls on them."""

from __future__ import annotations

import functools
import math
import random
from typing import NamedTuple

import numpy as np

import tidewright as tw
from tidewright.scenes.icewave.look import lens

KINDS, PICTURE, MIDDLE_HEIGHT = 10, tw.Vector2(1.3, 2.2), 0.9
FLAKES = 90


class Person(NamedTuple):
    kind: int
    feet: tw.Vector2
    size: float
    """Screen units a metre."""
    reserve: float
    """The excitement at which they start to clap."""


@functools.cache
def _people(on_bridge: bool) -> list[Person]:
    rng, places = random.Random(3), []
    if on_bridge:
        spots = range(130, 1160, 25)
        xs = [x + rng.uniform(-7, 7) for x in spots if rng.random() < 1.15 - abs(x - 640) / 700]
        places = [(tw.Vector2(x, rng.uniform(610, 618)), rng.uniform(36, 41)) for x in xs]
    else:
        for side in (-1, 1):
            for step in range(11):
                y = 13.7 - step * 0.66 + rng.uniform(-0.2, 0.2)
                out = rng.uniform(0.7, 0.95) + (0.65 if step % 2 else 0.0)
                stature = 0.72 if step % 5 == 2 else 1
                size = lens.scale_at(y, lens.BANK_HEIGHT) * rng.uniform(0.66, 0.78) * stature
                places.append((lens.on_screen(6 + side * (6 + out), y, lens.BANK_HEIGHT), size))
    kinds = [kind for _ in range(5) for kind in rng.sample(range(KINDS), KINDS)]
    people = [Person(kinds[index], *place, rng.uniform(0.03, 0.55)) for index, place in enumerate(places)]
    return sorted(people, key=lambda person: -person.feet.y)


class Crowd(tw.Node2D):
    """They turn to follow the riding, clap as `excitement` rises from 0 to 1, and then jump and cheer."""

    cosmetic = True
    on_bridge: bool = False
    excitement: float = 0.0
    watching: float = 640.0

    def _draw(self, canvas: tw.Canvas) -> None:
        time, still = tw.get_time(self), self.get_tree().reduced_motion
        for kind, (x, y), size, reserve in _people(self.on_bridge):
            beat, thrill = math.sin(time * (7 + 5 * reserve) + x), self.excitement - reserve
            pose = "cheer" if thrill > 0.28 else "clap" if thrill > 0 else "watch"
            hop = 0.0 if still else max(beat, 0.0) * (0.2 if pose == "cheer" else 0.05 * (pose == "clap"))
            sway = 0.0 if still else 0.025 * math.sin(time * 1.3 + x) + 0.03 * beat * (thrill > 0)
            wide = math.copysign(PICTURE.x * size, self.watching - x)
            centre = x - sway * size, y + (MIDDLE_HEIGHT + hop) * size
            picture = f"icewave/crowd/{pose}_{kind}.png"
            canvas.draw_texture(picture, centre, (wide, PICTURE.y * size), rotation=sway)


class Snowfall(tw.Node2D):
    cosmetic = True
    _flakes = np.random.default_rng(1).random((FLAKES, 3))

    def _draw(self, canvas: tw.Canvas) -> None:
        tree, time = self.get_tree(), tw.get_time(self)
        if not tree.reduced_motion:
            x, y, near = self._flakes[: round(FLAKES * tree.quality)].T
            across = (x * 1280 - time * (8 + 14 * near) + 12 * np.sin(time * 0.9 + y * 40)) % 1280
            dots = np.stack([across, (y * 720 - time * (22 + 36 * near)) % 720], axis=1)
            for layer, width in ((near < 0.7, 2.2), (near >= 0.7, 3.6)):
                canvas.draw_multiline(dots[layer], dots[layer], "#ffffffb0", width)
