"""Levers and wheels each have an `amount`, from 0 to 1. A gate, a spout or a drain follows its `source`'s."""

import math

import tidewright as tw


class Lever(tw.Area2D):
    on: bool = False
    amount: float = 0.0

    def _physics_process(self, delta: float) -> None:
        self.amount = tw.move_toward(self.amount, float(self.on), 1.5 * delta)
        self.get_node("Picture").frame = round(4 * self.amount)

    def use(self) -> None:
        self.on = not self.on
        tw.play_sound("flume/ratchet")


class Wheel(tw.RigidBody2D):
    turns: float = 1.0  # clockwise, to wind its chain all the way
    load: float = 0.0  # N m; a winch's load pulls back, and unwinds it when the water fails
    is_crank: bool = False  # if so, the amount goes up and down
    wound: float = 0.0
    amount: float = 0.0

    def _physics_process(self, delta: float) -> None:
        turned = -self.angular_velocity * delta / math.tau
        self.wound = tw.clamp(self.wound + turned / self.turns, 0, math.inf if self.is_crank else 1)
        self.amount = tw.smoothstep(0.1, 0.9, tw.pingpong(self.wound, 1))
        self.apply_torque(self.load if self.wound > 0 else 0)
        self.get_node("Sound").stream_paused = abs(self.angular_velocity) < 0.3


class Gate(tw.StaticBody2D):
    source: Lever | Wheel
    travel: float = 3.0  # metres, along its own y axis

    def _ready(self) -> None:
        self.shut = self.position

    def _physics_process(self, delta: float) -> None:
        self.position = self.shut + tw.Vector2(0, self.travel * self.source.amount).rotated(self.rotation)


class Spout(tw.LiquidTap2D):
    source: Lever | None = None

    def _physics_process(self, delta: float) -> None:
        self.flowing = self.source is None or self.source.on


class Drain(tw.LiquidDrain2D):
    source: Lever | None = None

    def _physics_process(self, delta: float) -> None:
        self.open = self.source is None or self.source.on


class Pool(tw.Node2D):
    size: tw.Vector2 = tw.Vector2(1, 1)  # of its rectangle in the map

    def _ready(self) -> None:
        self.get_node("%Liquid").fill(tw.Rect2(self.position - self.size / 2, self.size))
