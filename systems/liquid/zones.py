"""What scripts and bodies do to a disc of liquid, as it waits for the next step."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from tidewright.ecs.world.saved import saved
from tidewright.ecs.world.vector import Point
from tidewright.systems.liquid.solver.records import BLAST, HOLLOW, Zone
from tidewright.systems.liquid.solver.tank import Tank

HOLLOW_SHARE, LONGEST_HOLLOW = 0.8, 0.25
"""A blast leaves this much of its radius with no pressure, until it is empty or for so many seconds."""


@saved("LiquidDisturbance")
@dataclass(frozen=True)
class Disturbance:
    """From the liquid's node. A blast's strength is in m/s, and a hollow's is the time it has left."""

    kind: int
    position: Point
    radius: float
    strength: float = 0.0
    velocity: Point = (0.0, 0.0)
    dye: int = 0


def with_hollows(disturbances: list[Disturbance]) -> list[Disturbance]:
    """Without its hollow, the pressure would undo a blast at once."""
    hollows = [
        Disturbance(
            HOLLOW, one.position, HOLLOW_SHARE * one.radius, min(one.radius / one.strength, LONGEST_HOLLOW)
        )
        for one in disturbances
        if one.kind == BLAST and one.strength > 0
    ]
    return disturbances + hollows


def lasting_on(disturbances: list[Disturbance], delta: float) -> list[Disturbance]:
    hollows = (one for one in disturbances if one.kind == HOLLOW and one.strength > delta)
    return [replace(one, strength=one.strength - delta) for one in hollows]


def zones_of(disturbances: list[Disturbance], tank: Tank, delta: float) -> Any:
    per_metre, per_speed = 1 / tank.cell, delta / tank.cell
    rows = [
        (
            one.kind,
            *(min(max(metres * per_metre + 1, -1e8), 1e8) for metres in one.position),
            one.radius * per_metre,
            *(round(speed * per_speed, 9) for speed in one.velocity),
            round(one.strength * (per_speed if one.kind == BLAST else 1), 9),
            one.dye,
        )
        for one in disturbances
    ]
    return np.array(rows, Zone.dtype)
