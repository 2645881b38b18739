"""A few steps that use every pass."""

from __future__ import annotations

import numpy as np

from tidewright.ecs.world.component import NAMES
from tidewright.systems.gpu.devices import Device
from tidewright.systems.liquid.solver.filling import empty_places
from tidewright.systems.liquid.solver.records import BLAST, DRAIN, Zone
from tidewright.systems.liquid.solver.scenery import Solids
from tidewright.systems.liquid.solver.tank import Tank
from tidewright.systems.physics.collider import Placed, encode
from tidewright.systems.physics.kernels.records import State
from tidewright.systems.physics.shapes import RectangleShape2D


def rehearse(device: Device) -> bytes:
    """Returns the state of a thick liquid with a turning crate, a drain and a blast in it."""
    tank, crate = Tank(device, (5, 4), 0.25), State.zeros(1)
    tank.viscosity = 0.1
    for names, value in (("x pivot_x y pivot_y", 2.1), ("scale_x scale_y", 1), ("angle spin vy", 0.4)):
        crate[names.split()] = value
    crate[["inverse_mass", "inverse_mass_y", "inverse_inertia", "turn", "dy"]] = 0.005
    box = np.array([NAMES.number(encode([Placed(RectangleShape2D())]))])
    solids = Solids(crate, np.zeros(1, np.int64), 1, box, np.full(1, 200.0), np.ones(1))
    points = empty_places(tank, range(30), range(19))
    tank.add(points[tank.has_room(points, solids, (0, 0))], (1, 0), 0)
    zones = np.array([(DRAIN, 3, 2, 1, 0, 0, 0, 0), (BLAST, 14, 9, 2, 0, 0, 0.1, 0)], Zone.dtype)
    for _ in range(4):
        tank.step(1 / 60, (0, -9.81), solids, ((0, 0), (0, 0)), zones, [3])
    results = tank.particles(), tank.fields(), tank.floaters, tank.sample(points)
    return b"".join(one.tobytes() for one in results)
