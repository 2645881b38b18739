"""The people on the bridge and the banks, and the snow that falls on them."""

from __future__ import annotations

import functools
import math
import random
from typing import NamedTuple

import numpy as np

import tidewright as tw
from tidewright.scenes.icewave.look import lens
from tidewright.scenes.icewave.look.style import Screen

KINDS, PICTURE, MIDDLE_HEIGHT = 10, tw.Vector2(1.3, 2.2), 0.9
HOPS = (0.0, 0.05, 0.2)
FLAKES = 90


class Person(NamedTuple):
    pictures: tuple[str, ...]
    """Watching, clapping and cheering."""
    feet: tw.Vector2
    size: float
    """Screen units a metre."""
    reserve: float
    """The excitement at which they start to clap."""


def _pictures(kind: int) -> tuple[str, ...]:
    return tuple(f"icewave/crowd/{pose}_{kind}.png" for pose in ("watch", "clap", "cheer"))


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
                size = lens.BEHIND.scale_at(y, lens.BANK_HEIGHT) * rng.uniform(0.66, 0.78) * stature
                places.append((lens.BEHIND.on_screen(6 + side * (6 + out), y, lens.BANK_HEIGHT), size))
    kinds = [kind for _ in range(5) for kind in rng.sample(range(KINDS), KINDS)]
    people = [
        Person(_pictures(kinds[index]), *place, rng.uniform(0.03, 0.55)) for index, place in enumerate(places)
    ]
    return sorted(people, key=lambda person: -person.feet.y)


class Crowd(tw.Node2D):
    """They turn to follow the riding, clap as `excitement` rises from 0 to 1, and then jump and cheer."""

    cosmetic = True
    on_bridge: bool = False
    excitement: float = 0.0
    watching: float = 640.0

    def _draw(self, canvas: tw.Canvas) -> None:
        time, still = tw.get_time(self), self.get_tree().reduced_motion
        (wide, tall), excitement, watching = PICTURE, self.excitement, self.watching
        for pictures, (x, y), size, reserve in _people(self.on_bridge):
            pose = 2 if excitement > reserve + 0.28 else 1 if excitement > reserve else 0
            sway, rise = 0.0 if still else 0.025 * math.sin(time * 1.3 + x), MIDDLE_HEIGHT
            if pose and not still:
                beat = math.sin(time * (7 + 5 * reserve) + x)
                sway, rise = sway + 0.03 * beat, rise + max(beat, 0.0) * HOPS[pose]
            shape = (wide if watching >= x else -wide) * size, tall * size
            canvas.draw_texture(pictures[pose], (x - sway * size, y + rise * size), shape, rotation=sway)


@functools.lru_cache(maxsize=4)
def _flakes(count: int) -> list[tuple[np.ndarray, np.ndarray, np.ndarray, float]]:
    """For the far and the near ones: their starts, velocities, phases and width."""
    x, y, near = np.random.default_rng(1).random((FLAKES, 3))[:count].T
    starts, velocities = np.stack([x, y], 1), -np.stack([8 + 14 * near, 22 + 36 * near], 1)
    layers = (near < 0.7, 2.2), (near >= 0.7, 3.6)
    return [(starts[layer], velocities[layer], 40 * y[layer], width) for layer, width in layers]


class Snowfall(tw.Node2D):
    cosmetic = True

    def _draw(self, canvas: tw.Canvas) -> None:
        tree, time = self.get_tree(), tw.get_time(self)
        left, right, bottom, top, _ = Screen.of(self)
        size = right - left, top - bottom
        if not tree.reduced_motion:
            for starts, velocities, phases, width in _flakes(round(FLAKES * tree.quality)):
                dots = starts * size + velocities * time
                dots[:, 0] += 12 * np.sin(phases + time * 0.9)
                dots = dots % size + (left, bottom)
                canvas.draw_multiline(dots, dots, "#ffffffb0", width)
