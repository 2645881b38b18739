"""Gives each fluid its hulls, in one batch a tick, to sum the forces on them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, cast

import numpy as np

from tidewright.ecs.scene.internal import entity_of
from tidewright.ecs.scene.node2d import global_poses, parent_poses
from tidewright.ecs.scene.system import System
from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.world.arrays import some
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.schedule import Stage
from tidewright.ecs.world.tables import View
from tidewright.ecs.world.transform import Floats, Velocity, rotated
from tidewright.systems.gpu.scalars import Float
from tidewright.systems.physics.body import describe
from tidewright.systems.physics.collider import Collider, in_world_axes
from tidewright.systems.physics.columns import Columns
from tidewright.systems.physics.hull import Hull
from tidewright.systems.physics.hull_library import HullLibrary
from tidewright.systems.physics.immersion import Immersion
from tidewright.systems.physics.kernels import probing
from tidewright.systems.physics.kernels.hull_records import Floater, Water
from tidewright.systems.physics.kernels.posing import pose_hulls
from tidewright.systems.physics.kernels.sum_records import LARGEST, Berth, Pose, Sample
from tidewright.systems.physics.pressures import take_hulls
from tidewright.systems.physics.protocols import Fluid, SummingFluid, fluids_of

NO_BODIES, NO_ANSWERS = Floater.zeros(0), np.zeros((0, 4), Float)
NEEDS = {
    probing.MISPLACED: "a position and rotation that are neither NaN nor infinite",
    probing.TOO_SMALL: "a size and a thickness above 0 m",
    probing.TOO_LARGE: f"a size and an offset below {probing.HUGE:g} m",
    probing.NEGATIVE: f"an added_mass from 0 to {probing.HUGE:g}",
    probing.BAD_WAKE: f"a Wake whose strength is from 0 to {probing.HUGE:g}",
}


@dataclass
class Motion:
    """Hulls in the world's frame, whatever their parents'."""

    position: Floats
    rotation: Floats
    velocity: Floats
    """Of the origin."""

    @staticmethod
    def of(tree: Tree, hulls: View) -> Motion:
        parents, velocity = parent_poses(tree, hulls), hulls[Velocity.linear]
        position, rotation, scale = global_poses(hulls, parents)
        if parents:
            velocity = rotated(velocity, parents.rotation * ~in_world_axes(hulls))
        if not some(center := hulls.including(Collider)[Collider.center_of_mass]):
            return Motion(position, rotation, velocity)
        center = rotated(center * scale, rotation)
        turning = hulls[Velocity.angular][:, None] * center[:, ::-1] * (-1.0, 1.0)
        return Motion(position, rotation, velocity - turning)


class Reading(NamedTuple):
    """One fluid's hulls."""

    water: Any  # one `Water` record
    hulls: Immersion


class Readings:
    """Passes this tick's hulls and readings from sampling to the forces."""

    def __init__(self) -> None:
        self.library = HullLibrary()
        self.bodies: Any = NO_BODIES
        self.fluids: dict[int, Fluid] = {}
        self.latest: list[Reading] = []
        self.sums: list[Any] = []
        """For each of those, the numbers of its `Sums`, unless time stands still."""
        self.wetted: dict[int, Reading] = {}
        """By each fluid's entity, the reading that the forces came from."""
        self.pressures: dict[int, Any] = {}
        """By a fluid's entity, this tick's `Pressure`s. One that has any puts them here as it steps."""


def load_hulls(tree: Tree) -> tuple[Any, Any, int]:
    """A `Floater` and a position for each hull, or else up to one that is at fault, and the fault."""
    rows = tree.world.store.tables.table(Hull).span
    if rows.start == rows.stop:
        return NO_BODIES, None, probing.SOUND
    columns, library = tree.world.resource(Columns).current(), tree.world.resource(Readings).library
    tables = columns.transforms, columns.colliders, columns.dynamics, columns.hulls, columns.wakes
    while True:
        room = Floater.zeros(rows.stop - rows.start), np.empty((rows.stop - rows.start, 2))
        count, fault = probing.load_hulls(*tables, library.arrays, rows.start, rows.stop, *room)
        if count >= 0:
            return room[0][: count + bool(fault)], room[1][:count], fault
        library.learn(np.unique(tree.world.view(Hull, Collider)[Collider._shapes]).tolist())


class ProbeSystem(System):
    """Finds the fluid that each hull is over, and reads the sums of its forces."""

    stage = Stage.SAMPLE_WATER

    def update(self, delta: float) -> None:
        readings = self.world.resource(Readings)
        readings.bodies, readings.fluids, readings.latest, readings.wetted = NO_BODIES, {}, [], {}
        bodies, positions, fault = load_hulls(self.tree)
        if fault:
            who = describe(self.tree, int(bodies["entity"][-1]))
            raise InvalidValueError(f"The Hull of {who} needs {NEEDS[fault]}.")
        if not len(bodies):
            return
        readings.bodies, outlines = bodies, readings.library.arrays
        readings.fluids = {entity_of(fluid.node): fluid for fluid in fluids_of(self.tree)}
        columns = self.world.resource(Columns)
        entities: Any = np.array(list(readings.fluids), np.int64)
        probing.measure_boxes(bodies, columns.dynamics.gyration_squared)
        tables = columns.hulls, columns.fittings, columns.dynamics.mass, outlines
        left = {entity: take_hulls(bodies, rows) for entity, rows in readings.pressures.items()}
        started: list[Callable[[], Any]] = []
        for entity, fluid in readings.fluids.items():
            covered: Any = fluid.covers(positions)
            if entity in left:
                covered &= left[entity]
            side_view = bool(fluid.side_view)
            facts = entity, fluid.collision_layer, side_view, fluid.density, *fluid.origin, delta
            water: Any = np.array([facts], Water.dtype)
            poses, berths = Pose.empty(len(bodies)), Berth.empty(len(bodies))
            count, probes = pose_hulls(
                bodies, covered, *tables, water, entities, poses, poses.view(Float), berths
            )
            if count:
                tick = side_view, Float(fluid.rest_level), Float(1 / max(delta, 1e-9))
                hulls = Immersion(poses[:count], berths[:count], outlines.texels, probes, *tick)
                readings.latest.append(Reading(water, hulls))
                started += [_start(fluid, hulls)] if delta > 0 else []
        readings.sums = [finish() for finish in started]


def _start(fluid: Fluid, hulls: Immersion) -> Callable[[], Any]:
    """What it returns waits for the sums. A `SummingFluid` makes them itself."""
    if hasattr(fluid, "immerse"):
        return cast(SummingFluid, fluid).immerse(hulls)
    found, samples = fluid.sample(hulls.points()), Sample.zeros(hulls.probes)
    numbers = samples.view(Float).reshape(hulls.probes, -1)
    columns = found.level, found.wet, found.floor, np.zeros(hulls.probes), found.flow, found.slope
    np.clip(np.column_stack(columns), -LARGEST, LARGEST, out=numbers)
    _, sums = hulls.sum_on_cpu(samples, NO_ANSWERS)
    return lambda: sums
