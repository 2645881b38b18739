"""Reads the fluid under every hull, in one batch a tick for each fluid."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NoReturn

import numpy as np
from numpy.typing import NDArray

from tidewright.ecs.scene.internal import entity_of
from tidewright.ecs.scene.node2d import global_poses, parent_poses
from tidewright.ecs.scene.system import System
from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.world.arrays import every, least, some
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.maths import sin_cos
from tidewright.ecs.world.schedule import Stage
from tidewright.ecs.world.tables import View
from tidewright.ecs.world.transform import Floats, Transform, Velocity, enabled, rotated
from tidewright.systems.physics.body import Body, describe
from tidewright.systems.physics.collider import Collider, in_world_axes
from tidewright.systems.physics.hull import Drag, Hull, Planing, Wake, WaveDrift
from tidewright.systems.physics.hull_layout import HullLayout, per_probe
from tidewright.systems.physics.protocols import Fluid, fluids_of

HUGE = 1e12
"""Metres. A hull's measures are multiplied together, and below this no product overflows."""


@dataclass
class Motion:
    """Hulls in the world's frame, whatever their parents'."""

    position: Floats
    rotation: Floats
    velocity: Floats
    """Of the origin."""
    center: Floats | None
    """From the origin to the centre of mass, if any is elsewhere."""

    @staticmethod
    def of(tree: Tree, hulls: View) -> Motion:
        parents, velocity = parent_poses(tree, hulls), hulls[Velocity.linear]
        position, rotation, scale = global_poses(hulls, parents)
        if parents:
            velocity = rotated(velocity, parents.rotation * ~in_world_axes(hulls))
        if not some(center := hulls.including(Collider)[Collider.center_of_mass]):
            return Motion(position, rotation, velocity, None)
        center = rotated(center * scale, rotation)
        turning = hulls[Velocity.angular][:, None] * center[:, ::-1] * (-1.0, 1.0)
        return Motion(position, rotation, velocity - turning, center)

    def where(self, mask: NDArray[np.bool_]) -> Motion:
        center = None if self.center is None else self.center[mask]
        return Motion(self.position[mask], self.rotation[mask], self.velocity[mask], center)


@dataclass
class Reading:
    """The hulls over one fluid, and what their probes found. Arrays have a value for each probe."""

    fluid: Fluid
    hulls: View
    motion: Motion
    layout: HullLayout
    wet: NDArray[np.bool_]
    hull_cos: Floats
    hull_sin: Floats
    """Of the rotation, once for each hull."""
    cos: Floats
    sin: Floats
    arm_x: Floats
    arm_y: Floats
    level: Floats
    """In a side view, as a height in the world."""
    floor: Floats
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
    """Finds the fluid that each hull is over, and samples it."""

    stage = Stage.SAMPLE_WATER

    def update(self, delta: float) -> None:
        readings = self.world.resource(Readings)
        layouts = {
            (entity_of(old.fluid.node), old.layout.side_view, old.layout.density): old.layout
            for old in readings.latest
        }
        readings.latest, readings.ashore = [], None
        hulls = enabled(self.world.view(Transform, Velocity, Body, Hull))
        if not len(hulls):
            return
        hulls, motion = hulls.including(Drag, WaveDrift, Planing, Wake), Motion.of(self.tree, hulls)
        placed, turned = np.isfinite(motion.position), np.isfinite(motion.rotation)
        if not (every(placed) and every(turned)):
            need = "a position and rotation that are neither NaN nor infinite"
            self._refuse(hulls, placed.all(axis=1) & turned, need)
        for fluid in fluids_of(self.tree):
            kind = fluid.side_view, fluid.density
            layout = layouts.get((entity_of(fluid.node), *kind)) or HullLayout(*kind)
            if every(over := fluid.covers(motion.position)):
                readings.latest.append(self._read(fluid, hulls, motion, layout))
                return
            if some(over):
                readings.latest.append(self._read(fluid, hulls.where(over), motion.where(over), layout))
                hulls, motion = hulls.where(~over), motion.where(~over)
        self._check_measures(hulls)
        readings.ashore = hulls

    def _read(self, fluid: Fluid, hulls: View, motion: Motion, layout: HullLayout) -> Reading:
        layout.update(hulls, self._check_measures)
        hull_sin, hull_cos = sin_cos(motion.rotation)
        cos, sin, along, across = per_probe(hull_cos), per_probe(hull_sin), layout.along, layout.across
        arm_x, arm_y = along * cos - across * sin, along * sin + across * cos
        points, origin = np.empty((2, len(along))), fluid.origin
        for axis, arm in enumerate((arm_x, arm_y)):
            np.add(per_probe(motion.position[:, axis] - origin[axis]), arm, out=points[axis])
        wet, level, floor, flow, slope = fluid.sample(points)
        if fluid.side_view:
            level, floor = level + origin.y, floor + origin.y
        pose = hull_cos, hull_sin, cos, sin, arm_x, arm_y
        surface = level, floor, flow[:, 0], flow[:, 1], slope[:, 0], slope[:, 1]
        return Reading(fluid, hulls, motion, layout, wet, *pose, *surface)

    def _check_measures(self, hulls: View) -> None:
        size, thickness, offset = hulls[Hull.size], hulls[Hull.thickness], hulls[Hull.offset]
        if not (least(size) > 0 and least(thickness) > 0):
            self._refuse(hulls, (size.min(axis=1) > 0) & (thickness > 0), "a size and a thickness above 0 m")
        if not every(near := size + np.abs(offset) < HUGE):
            self._refuse(hulls, near[:, 0] & near[:, 1], f"a size and an offset below {HUGE:g} m")

    def _refuse(self, hulls: View, sound: NDArray[np.bool_], need: str) -> NoReturn:
        who = describe(self.tree, int(hulls.entities[sound.argmin()]))
        raise InvalidValueError(f"The Hull of {who} needs {need}.")
