"""Particles: spray, fire, debris and flotsam. They are moved and drawn on the GPU, and only for show."""

from __future__ import annotations

import math
from collections import deque
from typing import Annotated, Any, NamedTuple

from tidewright.ecs.scene.node2d import Node2D
from tidewright.ecs.scene.units import Metres, MetresPerSecond, PerSecond, Quantity, Radians, Seconds
from tidewright.ecs.world.color import Color, ColorLike
from tidewright.ecs.world.schedule import TICK_RATE
from tidewright.ecs.world.vector import Point, Vector2
from tidewright.systems.render.protocols import RenderRegistry

MAX_WAITING_BURSTS = 4096


class Burst(NamedTuple):
    time: float
    position: Point
    number: float
    velocity: Point
    power: float
    color: Color


class GPUParticles2D(Node2D):
    """A pool of particles of one kind. Call `burst`, or set `emitting`. They stay put when the node moves.

    The quality setting scales every count.
    """

    cosmetic = True
    texture: str = "fx/drop.png"
    amount: int = 100_000
    """The most that may be alive; beyond it the oldest go first. Memory is taken only as needed."""
    emitting: bool = False
    rate: PerSecond[float] = 50.0
    """Particles a second while emitting."""
    lifetime: Seconds[float] = 1.0
    """Seconds. Each lives from 60% to 100% of it."""
    emission_radius: Metres[float] = 0.0
    direction: Radians[float] = 0.0
    spread: Radians[float] = math.pi
    """Radians either side of `direction`."""
    speed: MetresPerSecond[Point] = (1.0, 2.0)
    """The least and the most, in m/s."""
    gravity: Annotated[Point, Quantity("m/s²")] = Vector2()
    damping: PerSecond[float] = 0.0
    """Per second."""
    spin: Annotated[float, Quantity("rad/s")] = 0.0
    """The most, in radians a second, either way."""
    size: Metres[Point] = (0.2, 0.2)
    """Width at birth and at death, in metres."""
    color: ColorLike = Color()
    end_color: ColorLike | None = None
    additive: bool = False
    flow: PerSecond[float] = 0.0
    """How quickly, per second, they take up the water's velocity. In a side view they also float."""
    dies_in_water: bool = False
    """In a side view, whether they vanish on falling through the surface."""
    _bursts: deque[Burst]

    def __new__(cls, *args: Any, **kwargs: Any) -> GPUParticles2D:
        node = super().__new__(cls)
        node._bursts = deque(maxlen=MAX_WAITING_BURSTS)
        return node

    def burst(
        self,
        position: Point,
        count: float,
        *,
        velocity: Point = (0.0, 0.0),
        power: float = 1.0,
        color: ColorLike = "#ffffff",
    ) -> None:
        """Emit `count` particles at a point of the world. A fraction is a chance of one more.

        `velocity` is added to theirs, `power` multiplies their speed, and `color` tints them.
        """
        time = self.get_tree().tick / TICK_RATE
        self._bursts.append(Burst(time, position, count, velocity, power, Color.of(color)))


def clear_particles(node: GPUParticles2D) -> None:
    node._bursts.clear()
    if pool := node.get_tree().world.resource(RenderRegistry).made.get(node):
        pool.clear()
