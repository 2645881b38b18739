"""The water's ways in and out: the millstream and its wheel, the cask, the plugs and the overflow."""

from __future__ import annotations

import math

import tidewright as tw

FLOOR, DEPTH, PIER = 2.0, 3.2, 8.3
"""No wave reaches the pier's underside, and all the water beneath that height counts as sea."""
SEA, SEA_VOLUME = tw.Rect2(0.0, FLOOR, 32.0, DEPTH), 43.4
CASK, CASK_DYE = tw.Rect2(26.6, 11.4, 4.0, 2.2), "#8a4dffc0"
STREAM, SPATE = 0.6, 2.4
"""The millstream in m³/s, when the sea is full and when it is low."""
MOST_OVERFLOW = 2.2
SURVEY_TICKS = 30


class Plug(tw.StaticBody2D):
    """A cork in a hole. It comes out along its own y axis, and opens a drain that is its child."""

    pulled: bool = False

    moved = tw.Signal[tw.Vector2, bool]()
    """Where it is, and whether it came out."""

    def set_pulled(self, pulled: bool) -> None:
        if pulled != self.pulled:
            self.pulled, self.collision_layer = pulled, 0 if pulled else 1
            for drain in self.find_children(tw.LiquidDrain2D):
                drain.open = pulled
            self.moved.emit(self.position, pulled)


class Wheel(tw.RigidBody2D):
    """An overshot wheel: a drum with slanting boards, which hold water on the side that goes down."""

    BOARDS, DRUM, RIM, SLANT = 10, 1.25, 2.1, 0.42

    def _ready(self) -> None:
        self.add_child(tw.CollisionShape2D(shape=tw.CircleShape2D(self.DRUM)))
        for board in range(self.BOARDS):
            angle = board * math.tau / self.BOARDS
            root = tw.Vector2.from_angle(angle) * (self.DRUM - 0.05)
            tip = tw.Vector2.from_angle(angle + self.SLANT) * self.RIM
            shape = tw.RectangleShape2D((root.distance_to(tip), 0.14))
            self.add_child(
                tw.CollisionShape2D(shape=shape, position=root.lerp(tip, 0.5), rotation=(tip - root).angle())
            )


class Waterworks(tw.Node):
    """Keeps the sea and the cask full. The wave curls only on the right depth."""

    def _ready(self) -> None:
        self.liquid = self.get_node("../Liquid", tw.Liquid2D)
        self.plugs = self.find_children(Plug)

    def refill(self) -> None:
        for plug in self.plugs:
            plug.set_pulled(False)
        self.liquid.erase()
        self.liquid.fill(SEA)
        self.liquid.fill(CASK, CASK_DYE)

    def nearest_plug(self, place: tw.Vector2) -> Plug:
        return min(self.plugs, key=lambda plug: plug.position.distance_to(place))

    def _physics_process(self, delta: float) -> None:
        if self.get_tree().tick % SURVEY_TICKS:
            return
        excess = self.liquid.volume_in(tw.Rect2(0.0, 0.0, 32.0, PIER)) - SEA_VOLUME
        self.get_node("Overflow", tw.LiquidDrain2D).rate = tw.clamp(STREAM + excess / 2, 0.0, MOST_OVERFLOW)
        most = STREAM if self.get_node("SeaPlug", Plug).pulled else SPATE
        self.get_node("Millstream", tw.LiquidTap2D).rate = tw.clamp(-excess / 3, STREAM, most)
        (left, bottom), (width, height) = CASK
        level = self.liquid.sample((left + width / 2, bottom + 0.2)).surface
        stopped = not any(plug.pulled for plug in self.plugs if plug.position.y > PIER)
        self.get_node("Spout", tw.LiquidTap2D).flowing = stopped and level < bottom + height - 0.3
