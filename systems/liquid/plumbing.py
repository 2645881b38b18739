"""Taps and drains. Each works on the `Liquid2D` that it is over, wherever it is in the tree."""

from __future__ import annotations

import math
from typing import Annotated, Any

import numpy as np

from tidewright.ecs.scene.internal import is_simulated
from tidewright.ecs.scene.node2d import Node2D
from tidewright.ecs.scene.signal import Signal
from tidewright.ecs.scene.units import Metres, Quantity
from tidewright.ecs.world.color import ColorLike
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.vector import Vector2
from tidewright.systems.liquid.node import Liquid2D
from tidewright.systems.liquid.settings import dye_of
from tidewright.systems.liquid.solver.records import DRAIN, MOST_PARTICLES
from tidewright.systems.liquid.zones import Disturbance
from tidewright.systems.physics.shapes import number

TAPS, DRAINS = "_liquid_taps", "_liquid_drains"
_RANGES = {"rate": (0, 1e4, " m³/s"), "speed": (0.1, 100, " m/s"), "radius": (0, 1e4, " m")}


class _Fitting(Node2D):
    _group = ""
    _owed: float = 0.0

    def __setattr__(self, name: str, value: Any) -> None:
        if name in _RANGES and not (name == "rate" and value is None and self._group == DRAINS):
            value = number(f"{type(self).__name__}.{name}", value, *_RANGES[name])
        if name == "color":
            dye_of(value)
        super().__setattr__(name, value)

    def _attached(self) -> None:
        super()._attached()
        if not is_simulated(self):
            raise InvalidValueError(
                f"{self!r} is simulated, so it cannot be cosmetic, or under a node that is."
            )
        self.add_to_group(self._group)


class LiquidTap2D(_Fitting):
    """Pours into a `Liquid2D`, downwards unless it is turned. Its jet is `rate` / `speed` metres wide."""

    flowing: bool = True
    rate: Annotated[float, Quantity("m³/s", 0)] = 2.0
    speed: Annotated[float, Quantity("m/s", 0.1, 100)] = 4.0
    color: ColorLike | None = None
    """A dye."""
    poured_volume: float = 0.0
    """In m³, so far."""
    at_limit: bool = False
    """Whether it has stopped for want of particles. It goes on when some have left."""

    limit_reached = Signal[()]()

    _group = TAPS

    def _pour(self, liquid: Liquid2D, delta: float) -> bool:
        """Sends out whole rows across its mouth. Returns whether it has just reached the limit."""
        tank = liquid._finished()
        lanes = max(round(self.rate / self.speed * 2 / tank.cell), 1)
        rows = self.rate * delta / (tank.particle_volume * lanes)
        self._owed, due = math.modf(self._owed + rows)
        low, high = tank.cell / 4, tank.size - (tank.cell / 4,) * 2
        mouth = np.clip(self.global_position - liquid._origin(), low, high)
        if count := min(int(due) * lanes, liquid._room()):
            along = Vector2(0, -1).rotated(self.global_rotation)
            row, lane = np.divmod(np.arange(count)[:, None], lanes)
            # Each starts near the middle and moves to its lane, so that a wall within the jet stops it.
            across, aside = np.array([-along.y, along.x]), (lane - (lanes - 1) / 2) * (tank.cell / 2)
            sidestep = np.clip(aside, -4 * tank.cell, 4 * tank.cell)
            moves = sidestep * across + (self._owed + row) / rows * np.array(along * (self.speed * delta))
            points = np.clip(mouth + (aside - sidestep) * across, low, high)
            tank.add(points, along * self.speed, dye_of(self.color), moves)
            self.poured_volume += count * tank.particle_volume
        was = self.at_limit
        if due:
            self.at_limit = count < int(due) * lanes
        return self.at_limit and not was


class LiquidDrain2D(_Fitting):
    """Takes away the liquid within its radius, as a hole would."""

    open: bool = True
    radius: Metres[float] = 0.4
    rate: Annotated[float | None, Quantity("m³/s", 0)] = None
    """The most that it takes. None is all that comes."""
    drained_volume: float = 0.0
    """In m³, up to the tick before."""

    _group = DRAINS

    def _zone(self, liquid: Liquid2D, delta: float) -> tuple[Disturbance, int]:
        """And how many particles it may take."""
        quota = float(MOST_PARTICLES)
        if self.rate is not None:
            self._owed, quota = math.modf(self._owed + self.rate * delta / liquid._finished().particle_volume)
        return Disturbance(DRAIN, self.global_position - liquid._origin(), self.radius), int(quota)
