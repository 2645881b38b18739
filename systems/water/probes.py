"""Reads the water under every hull, in one batch a tick for each body of water."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from tidewright.ecs.errors import InvalidValueError
from tidewright.ecs.node2d import parent_frames
from tidewright.ecs.schedule import Stage, System
from tidewright.ecs.tables import View
from tidewright.ecs.transform import Floats, Transform, Velocity, rotated
from tidewright.ecs.tree import Tree
from tidewright.systems.physics.body import Body
from tidewright.systems.water.hull import Hull

if TYPE_CHECKING:
    from tidewright.systems.water.node import Water2D

WATERS = "_waters"
PROBE_COLUMNS, PROBE_ROWS = 4, 2
PROBES = PROBE_COLUMNS * PROBE_ROWS
# The centres of eight equal parts of a box of size 1.
PROBE_X = np.tile((np.arange(PROBE_COLUMNS) + 0.5) / PROBE_COLUMNS - 0.5, PROBE_ROWS)
PROBE_Y = np.repeat((np.arange(PROBE_ROWS) + 0.5) / PROBE_ROWS - 0.5, PROBE_COLUMNS)
WET_DEPTH = 1e-3


@dataclass
class Motion:
    """Hulls in the world's frame, whatever their parents'."""

    position: Floats
    rotation: Floats
    velocity: Floats

    @staticmethod
    def of(tree: Tree, hulls: View) -> Motion:
        position, rotation, velocity = (
            hulls[Transform.position],
            hulls[Transform.rotation],
            hulls[Velocity.linear],
        )
        if frames := parent_frames(tree, hulls):
            origin, angle = frames
            return Motion(origin + rotated(position, angle), rotation + angle, rotated(velocity, angle))
        return Motion(position, rotation, velocity)

    def where(self, mask: NDArray[np.bool_]) -> Motion:
        return Motion(self.position[mask], self.rotation[mask], self.velocity[mask])


@dataclass
class Reading:
    """The hulls over one water, and what their probes found. Probe arrays are (hulls, probes)."""

    water: Water2D
    hulls: View
    motion: Motion
    cos: Floats
    sin: Floats
    arm_x: Floats
    arm_y: Floats
    level: Floats
    """In a side view, as a height in the world."""
    floor: Floats
    """The bed, or the top of ice."""
    wet: NDArray[np.bool_]
    flow_x: Floats
    flow_y: Floats
    slope_x: Floats
    slope_y: Floats


class Readings:
    """Passes this tick's readings from sampling to the forces."""

    def __init__(self) -> None:
        self.latest: list[Reading] = []
        self.ashore: View | None = None


class ProbeSystem(System):
    """Finds the water that each hull is over, and samples it."""

    stage = Stage.SAMPLE_WATER

    def update(self, delta: float) -> None:
        readings = self.world.resource(Readings)
        readings.latest, readings.ashore = [], None
        hulls = self.world.view(Transform, Velocity, Body, Hull)
        if not len(hulls):
            return
        sized = (hulls[Hull.size].min(axis=1) > 0) & (hulls[Hull.thickness] > 0)
        placed = np.isfinite(hulls[Transform.position].sum(axis=1) + hulls[Transform.rotation])
        for sound, need in (
            (sized, "a size and a thickness above 0 m"),
            (placed, "a position and rotation that are neither NaN nor infinite"),
        ):
            if not sound.all():
                entity = int(hulls.entities[sound.argmin()])
                raise InvalidValueError(
                    f"The Hull of {self.tree.node_of(entity) or f'entity {entity}'} needs {need}."
                )
        motion, unclaimed = Motion.of(self.tree, hulls), np.ones(len(hulls), bool)
        waters: list[Water2D] = self.tree.get_nodes_in_group(WATERS)
        # Where side views are stacked, a hull belongs to the nearest one beneath it.
        for water in sorted(waters, key=lambda one: one.global_position.y * one.side_view)[::-1]:
            over = unclaimed & water._covers(motion.position)
            if over.all():
                readings.latest.append(_read(water, hulls, motion))
            elif over.any():
                readings.latest.append(_read(water, hulls.where(over), motion.where(over)))
            unclaimed &= ~over
        if unclaimed.any():
            readings.ashore = hulls.where(unclaimed)


def _read(water: Water2D, hulls: View, motion: Motion) -> Reading:
    size, offset = hulls[Hull.size], hulls[Hull.offset]
    along, across = size[:, :1] * PROBE_X + offset[:, :1], size[:, 1:] * PROBE_Y + offset[:, 1:]
    cos, sin = np.cos(motion.rotation)[:, None], np.sin(motion.rotation)[:, None]
    arm_x, arm_y = along * cos - across * sin, along * sin + across * cos
    origin = water.global_position
    local = motion.position - origin
    points = np.stack((local[:, :1] + arm_x, local[:, 1:] + arm_y), axis=-1).reshape(-1, 2)
    sample = water.solver.sample(points)

    def per_probe(values: NDArray[np.floating]) -> Floats:
        return values.astype(np.float64).reshape(-1, PROBES)

    datum = origin.y if water.side_view else 0.0
    level, frozen = per_probe(sample.surface) + datum, sample.frozen.reshape(-1, PROBES) > 0.5
    floor = np.where(frozen, level, per_probe(sample.bed) + datum)
    wet = (per_probe(sample.depth) > WET_DEPTH) & ~frozen
    flow, slope = sample.velocity, sample.slope
    fields = map(per_probe, (flow[:, 0], flow[:, 1], slope[:, 0], slope[:, 1]))
    return Reading(water, hulls, motion, cos, sin, arm_x, arm_y, level, floor, wet, *fields)
