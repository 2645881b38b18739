"""The flume's moving props. They are all cosmetic, and follow the simulation."""

from __future__ import annotations

import math

import tidewright as tw
from tidewright.scenes.sandbox.flume.flume import DYES, MORTAR, Flume
from tidewright.scenes.sandbox.flume.pieces import MOORING_LENGTH, MOORING_POST, lob
from tidewright.scenes.sandbox.flume.waterworks import Plug

PINIONS, PINION_RADIUS = ((0.8, 7.25), (0.8, 3.15)), 0.62


class Gulls(tw.Node2D):
    cosmetic = True

    def _draw(self, canvas: tw.Canvas) -> None:
        time = tw.get_time(self)
        for gull in range(3):
            x = (14 + 1.3 * gull + time * (0.7 + 0.04 * gull)) % 40 - 4
            y = 14.2 + 0.5 * (gull % 2) + 0.4 * math.sin(0.5 * time + 2 * gull)
            picture = f"duel/gull_{(1, 2, 3, 2)[int(5 * time + gull) % 4]}.png"
            canvas.draw_texture(picture, (x, y), (0.72, 0.42))


class Machinery(tw.Node2D):
    """The pinions that drive the paddle's racks, and the mortar, which follows the pointer."""

    cosmetic = True
    aim: float = 0.6

    def _process(self, delta: float) -> None:
        flume = self.get_node("..", Flume)
        if flume.in_hand.name == "fireball":
            turn = math.remainder(lob(MORTAR, flume.pointer).angle() - self.aim, math.tau)
            self.aim += turn * min(20 * delta, 1.0)

    def _draw(self, canvas: tw.Canvas) -> None:
        turn = self.get_node("..", Flume).paddle.travel / PINION_RADIUS
        for (x, y), way in zip(PINIONS, (1, -1), strict=True):
            canvas.draw_texture("flume/pinion.png", (x, y), (1.5, 1.5), rotation=way * turn)
        canvas.draw_texture("duel/mortar.png", MORTAR, (2.1, 0.84), rotation=self.aim)
        canvas.draw_texture("duel/carriage.png", MORTAR - (0, 0.21), (1.12, 0.7))


class Moorings(tw.Node2D):
    cosmetic = True

    def _draw(self, canvas: tw.Canvas) -> None:
        for rope in self.get_tree().get_nodes_in_group("moorings"):
            end = rope.global_position
            span = end.distance_to(MOORING_POST)
            sag = 0.4 * math.sqrt(max(MOORING_LENGTH * MOORING_LENGTH - span * span, 0.0))
            shares = (step / 16 for step in range(17))
            points = [MOORING_POST.lerp(end, share) - (0, 4 * sag * share * (1 - share)) for share in shares]
            canvas.draw_polyline(points, "#ebdccd", 0.05)


class Cork(tw.Node2D):
    """Its parent plug, which hangs by a cord while it is out."""

    cosmetic = True
    out: float = 0.0

    def _process(self, delta: float) -> None:
        self.out += (self.get_node("..", Plug).pulled - self.out) * min(14 * delta, 1.0)

    def _draw(self, canvas: tw.Canvas) -> None:
        place, tie = tw.Vector2(-0.95, 0.5) * self.out, (-0.6, 0.12)
        canvas.draw_line(tie, place + (0, 0.2), "#ebdccd", 0.04)
        canvas.draw_texture("flume/cork.png", place, (1.0, 1.5), rotation=0.9 * self.out)


class Jug(tw.Node2D):
    """Shown at the pointer, and tipped while it pours."""

    cosmetic = True
    tip: float = 0.0

    def _process(self, delta: float) -> None:
        flume = self.get_node("..", Flume)
        self.visible = flume.in_hand.name == "pour" and flume.button_under_pointer() is None
        self.tip += (flume.jug.flowing - self.tip) * min(25 * delta, 1.0)
        self.position = flume.jug.position if flume.jug.flowing else flume.pointer
        self.rotation = 0.3 + 1.25 * self.tip

    def _draw(self, canvas: tw.Canvas) -> None:
        place, size = (0.5, -0.6), (1.7, 1.7)
        canvas.draw_texture("flume/jug.png", place, size)
        canvas.draw_circle((0.48, -0.8), 0.2, DYES[self.get_node("..", Flume).dye] or "#6fd6cf")
