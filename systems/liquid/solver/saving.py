"""A tank's state as plain arrays. What a file holds is checked, since no pass checks an index."""

from __future__ import annotations

from typing import Any

import numpy as np

from tidewright.ecs.world.errors import StateError
from tidewright.ecs.world.vector import Vector2
from tidewright.systems.liquid.solver.coupling import Floater
from tidewright.systems.liquid.solver.records import FASTEST, MOST_PARTICLES, WET, Field, Particle
from tidewright.systems.liquid.solver.tank import SKY, Tank
from tidewright.systems.physics.shapes import number, pair

_MOTION, _FIELDS = ("x", "y", "vx", "vy", "dx", "dy", "foam"), ("fill", "pressure", "vx", "vy")
_FLOATS = Floater.dtype.itemsize // 8


def state_of(tank: Tank) -> dict[str, Any]:
    particles, fields = tank.particles(), tank.fields()
    return {
        "motion": np.stack([particles[name] for name in _MOTION]),
        "dye": particles["dye"].copy(),
        "sight": (particles["sees"] | particles["held"] << 4).astype(np.uint8),
        "kinds": fields["kind"].astype(np.uint8),
        "fields": np.stack([fields[name] for name in _FIELDS]),
        "floaters": tank.floaters.view(np.float64).reshape(-1, _FLOATS).copy(),
        "delta": tank.delta,
        "gravity": tank.gravity,
        "at_rest": tank.at_rest,
        "lost": tank.lost,
        "drained": list(tank.drained),
    }


def restore(tank: Tank, state: dict[str, Any]) -> None:
    count, grid = len(state["dye"]), (tank.rows, tank.columns)
    farthest = SKY * max(grid) + 1e3
    motion = _checked(state, "motion", (len(_MOTION), min(count, MOST_PARTICLES)), farthest)
    sight, kinds = _checked(state, "sight", (count,), 255), _checked(state, "kinds", grid, 7)
    values = _checked(state, "fields", (len(_FIELDS), *grid), 1e6)
    floaters = _checked(state, "floaters", (len(state["floaters"]), _FLOATS), 1e30)
    particles, fields = Particle.zeros(count), Field.zeros(grid[0] * grid[1]).reshape(grid)
    for name, row in zip((*_MOTION, "from_x", "from_y"), (*motion, *motion[:2]), strict=True):
        particles[name] = (
            row if name in ("x", "y", "from_x", "from_y") else np.clip(row, -2 * FASTEST, 2 * FASTEST)
        )
    particles["dye"], particles["sees"], particles["held"] = state["dye"], sight & 15, sight >> 4
    fields["kind"] = kinds & (255 ^ WET)
    fields["kind"][1:-1, 1:-1] = kinds[1:-1, 1:-1]
    for name, layer in zip(_FIELDS, values, strict=True):
        fields[name] = layer
    tank.replace(particles)
    tank.device.write("fields", fields.ravel())
    tank.floaters = floaters.astype(np.float64).ravel().view(Floater.dtype)
    tank.delta = number("A liquid's last step", state["delta"], 1e-12, 1e3, " s")
    tank.gravity = Vector2(*pair("A liquid's gravity", state["gravity"]))
    tank.at_rest = bool(state["at_rest"])
    tank.lost, tank.drained = int(state["lost"]), [int(one) for one in state["drained"]]


def _checked(state: dict[str, Any], name: str, shape: tuple[int, ...], most: float) -> Any:
    array = np.asarray(state[name])
    if array.shape != shape or not (abs(array) <= most).all():
        raise StateError(f"A liquid's saved {name!r} must have the shape {shape}, and stay within {most:g}.")
    return array
