"""A liquid that has come to rest takes no steps, until something near it changes."""

from __future__ import annotations

import numpy as np

from tidewright.ecs.world.transform import Floats
from tidewright.ecs.world.vector import Vector2
from tidewright.systems.liquid.solver.scenery import Solids
from tidewright.systems.liquid.solver.tank import EDGES, Tank
from tidewright.systems.liquid.zones import Disturbance

TIME_TO_SLEEP = 2.0  # s
NUDGE = 0.05
"""Cells. A solid wakes it by moving this far."""


def surroundings(
    tank: Tank, solids: Solids, holes: list[tuple[Disturbance, int]], origin: Vector2, gravity: Vector2
) -> Floats:
    """All that it depends on from outside, as numbers that wake it if any changes by 1."""
    states, chosen, scale = solids.states, solids.chosen, 1 / (NUDGE * tank.cell)
    x, y, angle, reach = (states[name][chosen] for name in ("pivot_x", "pivot_y", "angle", "reach"))
    shapes = np.array(solids.digests(), np.float64)
    sizes = (states[name][chosen] * reach * scale for name in ("scale_x", "scale_y"))
    own = [
        *(gravity * 1e6),
        tank.density * 1e3,
        solids.floaters,
        *(edge in tank.open_edges for edge in EDGES),
    ]
    own += [metres * scale for hole, _ in holes for metres in (*hole.position, hole.radius)]
    places = (x - origin.x) * scale, (y - origin.y) * scale, angle * reach * scale
    return np.concatenate((own, *places, *sizes, shapes))


def is_unchanged(before: Floats | None, now: Floats) -> bool:
    return before is not None and len(before) == len(now) and bool((abs(before - now) < 1).all())
