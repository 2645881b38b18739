"""Starts Icewave matches with no scenery, and watches them."""

import contextlib
import random
from collections import deque

import tidewright as tw
from tidewright.scenes.icewave import river
from tidewright.scenes.icewave.peak import PeakSystem
from tidewright.scenes.icewave.surfer import Phase


@contextlib.contextmanager
def match(mode, assist="on", reach="bridge", backend="numpy", **settings):
    options = {"assist": assist, "river": reach}
    with tw.testing.GameRunner("icewave", mode=mode, options=options, backend=backend, **settings) as game:
        game.scene.get_node("Look").free()
        game.scene.countdown = 0.25
        game.step_until(lambda: game.scene.surfers[0].afloat)
        yield game


@contextlib.contextmanager
def calm(mode="solo", assist="on", **settings):
    """With no surges, no peak and no clock."""
    with match(mode, assist, **settings) as game:
        game.tree.remove_system(PeakSystem)
        game.scene.peak.x = -9.0
        game.scene.practice = True
        yield game


def heard(game, signal):
    """A list that gains the arguments of each emission."""
    calls = []
    getattr(game.scene.events, signal).connect(lambda *arguments: calls.append(arguments), transient=True)
    return calls


def place(game, seat, x, y=river.POCKET_Y, speed=0.0):
    """Put a surfer in trim, crossing the river at `speed`."""
    surfer = game.scene.surfers[seat]
    surfer.stand(x, y)
    surfer.height -= 0.06
    surfer.velocity, surfer.heading, surfer.pitch = tw.Vector2(speed, 0), -speed / 6.5, -0.03
    surfer.enter(Phase.RIDING)
    return surfer


def hold(game, *actions):
    for action in ("left", "right", "up", "down", "crouch"):
        game.press(action, float(action in actions))


class SlowHands:
    """Crosses the river on keys. It sees 250 ms late, misjudges speeds, and hits a wrong key one time in ten.

    It shares nothing with the game's bots, and neither jumps nor heeds surges.
    """

    def __init__(self, game, seed):
        self.game, self.rng, self.seen, self.way = game, random.Random(seed), deque(maxlen=16), 1

    def step(self):
        surfer, rng = self.game.scene.surfers[0], self.rng
        self.seen.append((surfer.position, surfer.velocity, surfer.roll))
        if self.game.tree.tick % 6 == 0:
            place, speed, roll = self.seen[0]
            if (place.x + 0.6 * speed.x - river.WIDTH / 2) * self.way > 2.5:
                self.way = -self.way
            across = 2.2 * self.way - speed.x - 3.5 * roll + rng.gauss(0, 0.8)
            along = river.POCKET_Y - place.y - speed.y + rng.gauss(0, 0.4)
            keys = {"right": across > 0.9, "left": across < -0.9, "down": along > 0.4, "up": along < -0.6}
            wrong = rng.random() < 0.1
            hold(self.game, *([rng.choice(list(keys))] if wrong else (key for key in keys if keys[key])))
        self.game.step()
