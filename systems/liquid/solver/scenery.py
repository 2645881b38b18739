"""Picks the colliders that a liquid flows round, and sends them to its device."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from tidewright.ecs.world.world import World
from tidewright.systems.gpu.devices import Device
from tidewright.systems.gpu.passes import Int
from tidewright.systems.liquid.solver.placing import place_solids, sort_into_bins
from tidewright.systems.liquid.solver.records import BIN_BITS, Body, Part, Plane, Probe
from tidewright.systems.liquid.solver.shapes import shapes_of
from tidewright.systems.physics.collider import Collider, geometry_of
from tidewright.systems.physics.columns import Columns
from tidewright.systems.physics.geometry import Geometry
from tidewright.systems.physics.hull import Hull
from tidewright.systems.physics.kernels.records import RIGID, STATIC, State

_NO_NUMBERS = np.zeros(0, np.int64)


class Solids(NamedTuple):
    states: Any  # a `State` for every collider
    chosen: Any  # which of them, the rigid ones first
    floaters: int
    shapes: Any  # the text number of each one's
    masses: Any  # whole columns
    thicknesses: Any

    def digests(self) -> list[int]:
        """Of their shapes. Unlike the text numbers, they are the same in every run."""
        return [geometry_of(number).digest for number in self.shapes.tolist()]


NO_SOLIDS = Solids(State.zeros(0), _NO_NUMBERS, 0, _NO_NUMBERS, np.zeros(0), np.zeros(0))


def solids_near(world: World, states: Any, box: tuple[float, ...], layer: int, mask: int) -> Solids:
    """One with no hull feels nothing. One beneath a rigid body is left out, as its parent would not."""
    if not len(states):
        return NO_SOLIDS
    columns: Any = world.resource(Columns).current()
    table, rows, kinds = world.store.tables.table, states["row"], states["kind"]
    x, y, reach = (
        states["pivot_x"],
        states["pivot_y"],
        states["reach"] + abs(states["dx"]) + abs(states["dy"]),
    )
    near = (x + reach > box[0]) & (y + reach > box[1]) & (x - reach < box[2]) & (y - reach < box[3])
    near &= (rows >= 0) & (states["count"] > 0) & (states["layer"] & mask != 0)
    free = near & (kinds == RIGID) & (states["mask"] & layer != 0)
    rigid = free & table(Hull).present[rows]
    fixed = near & (kinds == STATIC) & (states["carrier"] == 0) & table(Collider).arrays["parts_water"][rows]
    chosen = np.concatenate((rigid.nonzero()[0], (fixed | (free & ~rigid)).nonzero()[0]))
    shapes = columns.colliders.shapes[rows[chosen]]
    return Solids(states, chosen, int(rigid.sum()), shapes, columns.dynamics.mass, columns.hulls.thickness)


class Scenery:
    """Keeps only what saves work."""

    def __init__(self, device: Device) -> None:
        self._device = device
        self._key: object = None
        self._room = 64, 64
        self.probes = 0

    def place(self, solids: Solids, walls: Geometry, region: Any) -> Any:
        """Sends all but the bodies, which it returns. The region's own walls are the last."""
        if self._key != (key := (solids.shapes.tobytes(), solids.floaters, walls)):
            self._key = key
            self._shapes = shapes_of([*map(geometry_of, solids.shapes.tolist()), walls], solids.floaters)
            spans, ends = self._shapes.spans, np.append(self._shapes.pieces[:, 0], len(self._shapes.sides))
            self._parts = Part.zeros(int((spans[:, 1] - spans[:, 0]).sum()))
            self._planes = Plane.zeros(int((ends[spans[:, 1]] - ends[spans[:, 0]]).sum()))
        bodies = Body.zeros(len(solids.chosen) + 1)
        room = bodies, self._parts, self._planes
        while True:
            probes = Probe.zeros(self._room[0])
            parts, planes, self.probes = place_solids(
                solids.states, solids.chosen, self._shapes, region, *room, probes
            )
            if self.probes <= len(probes):
                break
            self._room = 2 * self.probes, self._room[1]
        count = (((int(region["columns"]) - 1) >> BIN_BITS) + 1) * (
            ((int(region["rows"]) - 1) >> BIN_BITS) + 1
        )
        while True:
            bins: Any = np.zeros(count + self._room[1], Int)
            if (used := sort_into_bins(bodies, self._parts[:parts], self._planes, region, bins)) <= len(bins):
                break
            self._room = self._room[0], 2 * (used - count)
        send(self._device, "parts", Part, self._parts[:parts])
        send(self._device, "planes", Plane, self._planes[:planes])
        send(self._device, "probes", Probe, probes[: self.probes])
        send(self._device, "bins", Int, bins[:used])
        return bodies


def send(device: Device, name: str, item: Any, rows: Any) -> None:
    device.reserve(name, item, len(rows))
    device.write(name, rows)
