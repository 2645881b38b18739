"""Where new particles go."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from tidewright.ecs.world.transform import Floats
from tidewright.systems.liquid.solver.records import PER_CELL, WET
from tidewright.systems.liquid.solver.tank import Tank


def lattice(tank: Tank, left: float, bottom: float, right: float, top: float) -> tuple[range, range]:
    """The half cells whose middles are in a box, and in the region."""
    x, y = (
        range(*(math.ceil(min(max(end, 0.0), side) * 2 / tank.cell - 0.5) for end in ends))
        for ends, side in (((left, right), tank.size.x), ((bottom, top), tank.size.y))
    )
    return x, y


def empty_places(tank: Tank, across: range, up: range) -> Floats:
    """In metres, from the bottom row up. Cells are only topped up, so filling twice adds nothing."""
    rows, columns = (one.ravel() for one in np.mgrid[up.start : up.stop, across.start : across.stop])
    cells = ((rows >> 1) + 1) * tank.columns + (columns >> 1) + 1
    if tank.count:
        particles, fields = tank.particles(), tank.fields().ravel()
        x, y = (np.floor(2 * particles[axis] - 2).astype(np.int64) for axis in "xy")
        taken = np.isin(rows << 32 | columns, y << 32 | x)
        free = ~taken & ~((fields["kind"][cells] & WET != 0) & (fields["fill"][cells] > 0.8))
        rows, columns = rows[free], columns[free]
    return np.asarray((np.stack((columns, rows), axis=1) + 0.5) * (tank.cell / 2))


def mark_wet(tank: Tank, points: Floats) -> None:
    """So that they can be sampled before the next step."""
    fields: Any = tank.fields()
    x, y = tank.to_cells(points).astype(np.int64).T
    added = np.bincount(y * tank.columns + x, minlength=fields.size).reshape(fields.shape)
    fields["fill"] = np.where(added, np.minimum(fields["fill"] + added / PER_CELL, 1), fields["fill"])
    fields["kind"] |= WET * ((added > 0) & (fields["fill"] >= 0.5))
    tank.device.write("fields", fields.ravel())


def mark_dry(tank: Tank, fields: Any, cells: Any) -> None:
    fields["kind"][cells] &= ~WET
    for name in ("fill", "pressure", "vx", "vy"):
        fields[name][cells] = 0.0
    tank.device.write("fields", fields.ravel())
