"""Buoyancy, drag, wave drift and planing lift, for all hulls at once.

A hull that lacks `Drag`, `WaveDrift` or `Planing` reads zeros from that table, so it feels nothing of it.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from tidewright.ecs.scene.internal import entity_of
from tidewright.ecs.scene.node import Node, is_instance_valid
from tidewright.ecs.scene.signal import emit
from tidewright.ecs.scene.system import System
from tidewright.ecs.world.arrays import HALF, ONE, ZERO, clipped, every, some
from tidewright.ecs.world.maths import hypot
from tidewright.ecs.world.schedule import Stage
from tidewright.ecs.world.transform import Floats, Velocity
from tidewright.ecs.world.vector import Vector2
from tidewright.systems.physics.body import Body, G
from tidewright.systems.physics.hull import FORCES, Hull, Wake
from tidewright.systems.physics.hull_layout import PROBES, gyration_squared, per_hull, per_probe
from tidewright.systems.physics.probes import Reading, Readings
from tidewright.systems.physics.protocols import Impact

MAX_LIFT_IN_G = 6.0
"""Stands in for added mass, which keeps a very light hull from being shot out of the fluid."""
GROUND_FRICTION = 0.4
CLEARANCE_TO_LEAVE = 0.05
"""Metres. Without it, a skimming hull would enter and leave on every ripple."""
PLANING_DEPTH = 0.1
SPLASH_SPEED = 1.0
_PROBES, _RISES = np.array(float(PROBES)), (np.array(-8.0), np.array(8.0))


class _Forces:
    """The forces on the hulls of one reading. An array has a value for each hull, or for each probe."""

    def __init__(self, reading: Reading, delta: float) -> None:
        self.reading, self.delta, self.side_view = reading, delta, reading.fluid.side_view
        hulls, layout = self.hulls, self.layout = reading.hulls, reading.layout
        self.mass = hulls[Body.mass]
        only_from_above = () if self.side_view else (reading.flow_y, reading.floor)
        means = per_hull(reading.level, reading.flow_x, *only_from_above) / _PROBES
        self.level, self.flow = means[0], np.zeros((len(self.mass), 2))
        self.flow[:, 0] = means[1]
        if not self.side_view:
            self.flow[:, 1], self.floor = means[2], means[3]
        known = hulls[Hull._water] == entity_of(reading.fluid.node)
        # Following the surface, rather than staying still, is what bobbing is damped towards.
        change = self.level - hulls[Hull.water_level]
        self.any_new = not every(known)
        if self.any_new:
            change[~known] = 0.0
            if not self.side_view:
                self._launch(known)
        self.rise = clipped(change / delta, *_RISES)
        self.arm_x, self.arm_y = reading.arm_x, reading.arm_y
        self.immersion, sunk = self._immerse_sideways() if self.side_view else self._immerse_from_above()
        if not every(reading.wet):
            sunk *= reading.wet
        displaced = sunk * layout.displacement
        sums = per_hull(sunk, displaced)
        self.submerged = sums[0] / _PROBES
        # Each probe's share of the mass. The shares add up to 1 afloat, and to less when barely wet.
        self.share = displaced / per_probe(np.maximum(sums[1] / self.mass, ONE))
        self.upthrust = G * np.minimum(displaced, self.share * MAX_LIFT_IN_G)
        spin, velocity = per_probe(hulls[Velocity.angular]), reading.motion.velocity
        self.slip_x, self.slip_y = per_probe(velocity[:, 0]), per_probe(velocity[:, 1])
        self.slip_x -= spin * reading.arm_y
        self.slip_x -= reading.flow_x
        self.slip_y += spin * reading.arm_x
        self.slip_y -= per_probe(self.rise) if self.side_view else reading.flow_y
        self.bob_damping = 2 * hulls[Hull.damping] * np.sqrt(layout.stiffness / self.mass)

    def _immerse_sideways(self) -> tuple[Floats, Floats]:
        """How far each part's underside is below the surface, and what fraction of the part is."""
        reading, wide, tall = self.reading, self.layout.part_length, self.layout.part_width
        # The edge of a part that is nearest to vertical, pointing up.
        edge_x = -reading.hull_sin * tall
        edge_y = reading.hull_cos * tall
        lying_y = reading.hull_sin * wide
        if some(lying := np.abs(edge_y) < np.abs(lying_y)):
            edge_x = np.where(lying, reading.hull_cos * wide, edge_x)
            edge_y = np.where(lying, lying_y, edge_y)
        edge_x = per_probe(edge_x * np.sign(edge_y))
        edge_y = per_probe(np.maximum(np.abs(edge_y), 1e-9))
        immersion = reading.level - (per_probe(reading.motion.position[:, 1]) + reading.arm_y)
        immersion += edge_y * HALF
        sunk = (immersion / edge_y).clip(ZERO, ONE)
        # Forces act at the middle of the wet portion, which is what decides whether a box stays upright.
        lowered = (ONE - sunk) * HALF
        edge_x *= lowered
        edge_y *= lowered
        self.arm_x, self.arm_y = reading.arm_x - edge_x, reading.arm_y - edge_y
        return immersion, sunk

    def _launch(self, known: NDArray[np.bool_]) -> None:
        """From above, a hull that is new to this fluid starts afloat, or at its `drop_height`."""
        hulls = self.hulls
        draft = np.minimum(self.mass / (self.layout.density * self.layout.footprint), hulls[Hull.thickness])
        drop = hulls[Hull.drop_height]
        start = np.maximum(np.where(drop > 0, self.level, self.level - draft), self.floor) + drop
        hulls[Hull.elevation] = np.where(known, hulls[Hull.elevation], start)

    def _immerse_from_above(self) -> tuple[Floats, Floats]:
        immersion = self.reading.level - per_probe(self.hulls[Hull.elevation])
        return immersion, (immersion / self.layout.thickness).clip(ZERO, ONE)

    def apply(self) -> None:
        hulls, reading, support = self.hulls, self.reading, self.upthrust
        # Pressure acts along the surface's normal, so a hull slides down the face of a wave.
        downhill = -support
        buoyancy = downhill * reading.slope_x, support if self.side_view else downhill * reading.slope_y
        parts = {Hull._buoyancy: buoyancy, Hull._drag: self._drag()}
        if self.layout.drifts:
            rest = reading.fluid.rest_level + (reading.fluid.origin.y if self.side_view else 0.0)
            drift = self.share * self.layout.drift_gain * (reading.level - rest)
            parts[Hull._drift] = drift * reading.flow_x, drift * reading.flow_y
        if self.layout.planes:
            lift, lift_x, lift_y = self._planing()
            parts[Hull._lift] = lift_x, lift_y + lift if self.side_view else lift_y
            support = support + lift
        xs, ys = zip(*parts.values(), strict=True)
        torque = self.arm_x * sum(ys[1:], ys[0]) - self.arm_y * sum(xs[1:], xs[0])
        sums = per_hull(*xs, *ys, torque, *(() if self.side_view else (support, self.share)))
        count = len(parts)
        forces = sums[: 2 * count].reshape(2, count, -1).transpose(1, 2, 0).copy()  # (parts, hulls, 2)
        for index, field in enumerate(parts):
            hulls[field] = forces[index]
        for field in FORCES.values():
            if field not in parts:
                hulls[field] = ZERO
        if self.any_new:
            hulls[Hull._water] = entity_of(reading.fluid.node)
        force, torque = np.add.reduce(forces), sums[2 * count]
        if (center := reading.motion.center) is not None:
            torque = torque - (center[:, 0] * force[:, 1] - center[:, 1] * force[:, 0])
        hulls[Body.force] += force
        hulls[Body.torque] += torque
        if not self.side_view:
            self._heave(sums[-2], sums[-1])
        hulls[Hull.submerged], hulls[Hull.water_level] = self.submerged, self.level
        hulls[Hull.water_velocity] = self.flow

    def _drag(self) -> tuple[Floats, Floats]:
        layout, cos, sin = self.layout, self.reading.cos, self.reading.sin
        along = self.slip_x * cos + self.slip_y * sin
        across = self.slip_y * cos - self.slip_x * sin
        most = np.array(0.5 / self.delta)  # more would overshoot within a tick
        rates = (layout.drag_along, layout.drag_across) if layout.keeled else (layout.drag_along,)
        extra = ZERO
        if layout.drag_grows:
            extra = layout.drag_quadratic * np.sqrt(along * along + across * across)
        limited = [np.minimum(rate + extra, most) for rate in rates]
        for slip, rate in ((along, limited[0]), (across, limited[-1])):
            slip *= rate
            slip *= self.share
        drag_x, drag_y = across * sin - along * cos, -along * sin - across * cos
        if self.side_view:
            at_surface = np.minimum(self.bob_damping, most) * (self.submerged < ONE)
            drag_y -= self.slip_y * per_probe(at_surface) * self.share
        return drag_x, drag_y

    def _planing(self) -> tuple[Floats, Floats, Floats]:
        """Each probe's upward lift, and the drag that the lift induces."""
        layout, reading = self.layout, self.reading
        if self.side_view:
            speed, way_x, way_y = np.abs(self.slip_x), np.sign(self.slip_x), ZERO
            attack = layout.trim + (reading.sin * np.sign(reading.cos) - reading.slope_x) * way_x
        else:
            forward = self.slip_x * reading.cos + self.slip_y * reading.sin
            speed, way = np.abs(forward), np.sign(forward)
            way_x, way_y = way * reading.cos, way * reading.sin
            attack = layout.trim + reading.slope_x * way_x + reading.slope_y * way_y
        attack = clipped(attack, ZERO, HALF)
        wetted = layout.planing_area * clipped(self.immersion / PLANING_DEPTH, ZERO, ONE) * reading.wet
        lift = 0.5 * self.layout.density * speed * speed * wetted * layout.lift_slope * attack
        lift = np.minimum(lift, per_probe(self.mass * (G * MAX_LIFT_IN_G / PROBES)))
        induced = -lift * attack
        return lift, induced * way_x, induced * way_y

    def _heave(self, support: Floats, share: Floats) -> None:
        """Seen from above, height is not in the transform, so the hull keeps its own; land can carry it."""
        hulls, reading, mass, delta = self.hulls, self.reading, self.mass, self.delta
        climb = hulls[Hull.climb]
        damping = np.minimum(self.bob_damping * share / mass * delta, ONE)
        climb = climb + (self.rise - climb) * damping + (support / mass - G) * delta
        elevation = hulls[Hull.elevation] + climb * delta
        hulls[Hull.aground] = aground = elevation < self.floor
        climb[aground] = 0.0
        hulls[Hull.elevation], hulls[Hull.climb] = np.maximum(elevation, self.floor), climb
        if not some(aground):
            return
        load = np.maximum(mass * G - support, 0.0) * aground
        arms = np.array((reading.arm_x, reading.arm_y)).reshape(2, -1, PROBES)
        arms -= arms.sum(axis=2, keepdims=True) / PROBES
        spread = np.maximum((arms * arms).sum(axis=2), 1e-9)
        uphill = clipped((arms * reading.floor.reshape(-1, PROBES)).sum(axis=2) / spread, -2.0, 2.0).T
        force = hulls[Body.force] - load[:, None] * uphill
        # Friction is whatever would stop it this tick, up to Coulomb's limit.
        stop = force + reading.motion.velocity * (mass / delta)[:, None]
        grip = np.minimum(GROUND_FRICTION * load / np.maximum(hypot(*stop.T), 1e-9), 1.0)
        hulls[Body.force] = force - stop * grip[:, None]
        hulls[Velocity.angular] /= 1 + 4 * delta * load / (mass * G)

    def immersed(self) -> NDArray[np.bool_]:
        touching: NDArray[np.bool_] = self.submerged > ZERO
        if every(touching) or not some(leaving := self.hulls[Hull.in_water] > touching):
            return touching
        near = ((self.immersion > -CLEARANCE_TO_LEAVE) & self.reading.wet).reshape(-1, PROBES).any(axis=1)
        return np.asarray(touching | (leaving & near))

    def splash(self, index: int) -> None:
        """Tell the fluid of a hull that has just entered it, if it fell fast and has a `Wake`."""
        reading, hulls = self.reading, self.hulls
        speed = -float(reading.motion.velocity[index, 1] if self.side_view else hulls[Hull.climb][index])
        if speed > SPLASH_SPEED and (strength := float(hulls[Wake.strength][index])) > 0:
            position = Vector2(*reading.motion.position[index].tolist())
            size, mass = Vector2(*hulls[Hull.size][index].tolist()), float(self.mass[index])
            depth = float((reading.level - reading.floor).reshape(-1, PROBES)[index].mean())
            reading.fluid.splash(Impact(position, size, mass, speed, strength, depth))


class BuoyancySystem(System):
    """Applies the fluid's forces to each hull, and signals those that enter or leave it."""

    stage = Stage.FORCES

    def update(self, delta: float) -> None:
        readings = self.world.resource(Readings)
        if delta <= 0:
            return
        crossings: list[tuple[Node | None, int, bool]] = []
        for reading in readings.latest:
            hulls, forces = reading.hulls, _Forces(reading, delta)
            hulls[Body._gyration_squared] = reading.layout.gyration_squared
            immersed = forces.immersed()
            if crossed := (immersed != hulls[Hull.in_water]).nonzero()[0].tolist():
                hulls[Hull.in_water] = immersed
            for index in crossed:
                crossings.append((reading.fluid.node, int(hulls.entities[index]), bool(immersed[index])))
                if immersed[index]:
                    forces.splash(index)
            forces.apply()
        if (ashore := readings.ashore) is not None:
            ashore[Body._gyration_squared] = gyration_squared(ashore)
        if ashore is not None and some(ashore[Hull._water]):  # it has just left one
            for index in np.flatnonzero(ashore[Hull.in_water]).tolist():
                fluid = self.tree.node_of(int(ashore[Hull._water][index]))
                crossings.append((fluid, int(ashore.entities[index]), False))
            for field in FORCES.values():
                ashore[field] = 0
            ashore[Hull.in_water] = ashore[Hull.submerged] = ashore[Hull._water] = 0
        for fluid, entity, entered in crossings:
            if node := self.tree.node_of(entity):
                emit(node, "entered_water" if entered else "exited_water")
            if is_instance_valid(fluid):
                emit(fluid, "hull_entered" if entered else "hull_exited", entity)
