"""Buoyancy, drag, wave drift and planing lift, for all hulls at once.

A hull that lacks `Drag`, `WaveDrift` or `Planing` reads zeros from that table, so it feels nothing of it.
"""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

from tidewright.ecs.node import Node
from tidewright.ecs.schedule import Stage, System
from tidewright.ecs.signal import emit
from tidewright.ecs.tables import View
from tidewright.ecs.transform import Floats, Velocity
from tidewright.systems.physics.body import Body, G
from tidewright.systems.water.hull import WATER_DENSITY, Drag, Hull, Planing, Wake, WaveDrift
from tidewright.systems.water.probes import PROBE_COLUMNS, PROBE_ROWS, PROBES, Reading, Readings

MAX_LIFT_IN_G = 6.0
"""Stands in for added mass, which keeps a very light hull from being shot out of the water."""
GROUND_FRICTION = 0.4
CLEARANCE_TO_LEAVE = 0.05
"""Metres. Without it, a skimming hull would enter and leave on every ripple."""
PLANING_DEPTH = 0.1
SPLASH_SPEED = 1.0


class _Forces:
    """The forces on the hulls of one reading. Arrays are (hulls, 1) or (hulls, probes)."""

    def __init__(self, reading: Reading, delta: float) -> None:
        self.reading, self.delta, self.side_view = reading, delta, reading.water.side_view
        hulls = self.hulls = reading.hulls.including(Drag, WaveDrift, Planing, Wake)
        self.mass, self.size = hulls[Body.mass][:, None], hulls[Hull.size]
        self.thickness = hulls[Hull.thickness][:, None]
        self.volume = self.size[:, :1] * self.size[:, 1:] * self.thickness
        self.footprint = self.size[:, :1] * (self.thickness if self.side_view else self.size[:, 1:])
        self.level = reading.level.mean(axis=1)
        self.known = hulls[Hull._water] == reading.water._entity
        # Following the surface, rather than staying still, is what bobbing is damped towards.
        self.rise = np.clip(np.where(self.known, self.level - hulls[Hull.water_level], 0.0) / delta, -8, 8)
        self.arm_x, self.arm_y = reading.arm_x, reading.arm_y
        self.immersion, self.sunk = self._immerse_sideways() if self.side_view else self._immerse_from_above()
        self.sunk = self.sunk * reading.wet
        self.submerged = self.sunk.mean(axis=1)
        # Each probe's share of the mass. The shares add up to 1 afloat, and to less when barely wet.
        displaced = self.sunk * (WATER_DENSITY * self.volume / PROBES)
        self.share = displaced / np.maximum(displaced.sum(axis=1, keepdims=True) / self.mass, 1.0)
        self.upthrust = G * np.minimum(displaced, self.share * MAX_LIFT_IN_G)
        spin, velocity = hulls[Velocity.angular][:, None], reading.motion.velocity
        self.slip_x = velocity[:, :1] - spin * reading.arm_y - reading.flow_x
        flow_y = self.rise[:, None] if self.side_view else reading.flow_y
        self.slip_y = velocity[:, 1:] + spin * reading.arm_x - flow_y
        stiffness = WATER_DENSITY * G * self.footprint / self.mass
        self.bob_damping = 2 * hulls[Hull.damping][:, None] * np.sqrt(stiffness)

    def _immerse_sideways(self) -> tuple[Floats, Floats]:
        """How far each part's underside is below the surface, and what fraction of the part is."""
        reading = self.reading
        wide, tall = self.size[:, :1] / PROBE_COLUMNS, self.size[:, 1:] / PROBE_ROWS
        upright = np.abs(reading.cos) * tall >= np.abs(reading.sin) * wide
        # The edge of a part that is nearest to vertical, pointing up.
        edge_x = np.where(upright, -reading.sin * tall, reading.cos * wide)
        edge_y = np.where(upright, reading.cos * tall, reading.sin * wide)
        edge_x, edge_y = edge_x * np.sign(edge_y), np.maximum(np.abs(edge_y), 1e-9)
        immersion = reading.level - (reading.motion.position[:, 1:] + reading.arm_y) + edge_y / 2
        sunk = np.clip(immersion / edge_y, 0.0, 1.0)
        # Forces act at the middle of the wet portion, which is what decides whether a box stays upright.
        self.arm_x = reading.arm_x - edge_x * (1 - sunk) / 2
        self.arm_y = reading.arm_y - edge_y * (1 - sunk) / 2
        return immersion, sunk

    def _immerse_from_above(self) -> tuple[Floats, Floats]:
        hulls, floor = self.hulls, self.reading.floor.mean(axis=1)
        draft = np.minimum(self.mass / (WATER_DENSITY * self.footprint), self.thickness)[:, 0]
        drop = hulls[Hull.drop_height]
        start = np.maximum(np.where(drop > 0, self.level, self.level - draft), floor) + drop
        hulls[Hull.elevation] = np.where(self.known, hulls[Hull.elevation], start)
        immersion = self.reading.level - hulls[Hull.elevation][:, None]
        return immersion, np.clip(immersion / self.thickness, 0.0, 1.0)

    def apply(self) -> None:
        hulls, reading = self.hulls, self.reading
        lift, lift_x, lift_y = self._planing()
        # Pressure acts along the surface's normal, so a hull slides down the face of a wave.
        buoyancy_y = self.upthrust if self.side_view else -self.upthrust * reading.slope_y
        above_rest = reading.level - reading.water._rest_level_in_world()
        drift = self.share * hulls[WaveDrift.gain][:, None] * above_rest
        parts = {
            Hull._buoyancy: (-self.upthrust * reading.slope_x, buoyancy_y),
            Hull._drag: self._drag(),
            Hull._drift: (drift * reading.flow_x, drift * reading.flow_y),
            Hull._lift: (lift_x, lift_y + lift if self.side_view else lift_y),
        }
        force, total_x, total_y = np.zeros((len(hulls), 2)), np.zeros_like(lift), np.zeros_like(lift)
        for field, (x, y) in parts.items():
            hulls[field] = summed = np.stack((x.sum(axis=1), y.sum(axis=1)), axis=1)
            force, total_x, total_y = force + summed, total_x + x, total_y + y
        hulls[Body.force] += force
        hulls[Body.torque] += (self.arm_x * total_y - self.arm_y * total_x).sum(axis=1)
        if not self.side_view:
            self._heave((self.upthrust + lift).sum(axis=1))
        hulls[Hull.submerged], hulls[Hull.water_level] = self.submerged, self.level
        hulls[Hull.water_velocity] = np.stack(
            (reading.flow_x.mean(axis=1), reading.flow_y.mean(axis=1)), axis=1
        )
        hulls[Hull._water] = reading.water._entity

    def _drag(self) -> tuple[Floats, Floats]:
        hulls, cos, sin = self.hulls, self.reading.cos, self.reading.sin
        along, across = self.slip_x * cos + self.slip_y * sin, self.slip_y * cos - self.slip_x * sin
        extra = hulls[Drag.quadratic][:, None] * np.sqrt(along * along + across * across)
        most = 0.5 / self.delta  # more would overshoot within a tick
        along = along * np.minimum(hulls[Drag.along][:, None] + extra, most) * self.share
        across = across * np.minimum(hulls[Drag.across][:, None] + extra, most) * self.share
        drag_x, drag_y = across * sin - along * cos, -along * sin - across * cos
        if self.side_view:
            at_surface = (self.submerged < 1)[:, None]
            drag_y -= self.slip_y * np.minimum(self.bob_damping, most) * self.share * at_surface
        return drag_x, drag_y

    def _planing(self) -> tuple[Floats, Floats, Floats]:
        """Each probe's upward lift, and the drag that the lift induces."""
        hulls, reading = self.hulls, self.reading
        if not hulls[Planing.slope].any():
            return (np.zeros_like(self.sunk),) * 3
        trim = hulls[Planing.trim][:, None]
        if self.side_view:
            speed, way_x, way_y = np.abs(self.slip_x), np.sign(self.slip_x), np.zeros_like(self.slip_x)
            attack = trim + (reading.sin * np.sign(reading.cos) - reading.slope_x) * way_x
            area = self.footprint / PROBE_COLUMNS * (np.arange(PROBES) < PROBE_COLUMNS)
        else:
            forward = self.slip_x * reading.cos + self.slip_y * reading.sin
            speed, way_x, way_y = (
                np.abs(forward),
                np.sign(forward) * reading.cos,
                np.sign(forward) * reading.sin,
            )
            attack = trim + reading.slope_x * way_x + reading.slope_y * way_y
            area = self.footprint / PROBES
        attack = np.clip(attack, 0.0, 0.5)
        wetted = area * np.clip(self.immersion / PLANING_DEPTH, 0.0, 1.0) * reading.wet
        lift = 0.5 * WATER_DENSITY * speed * speed * wetted * hulls[Planing.slope][:, None] * attack
        lift = np.minimum(lift, self.mass * (G * MAX_LIFT_IN_G / PROBES))
        return lift, -lift * attack * way_x, -lift * attack * way_y

    def _heave(self, support: Floats) -> None:
        """Seen from above, height is not in the transform, so the hull keeps its own; land can carry it."""
        hulls, reading, mass, delta = self.hulls, self.reading, self.mass[:, 0], self.delta
        damping = np.minimum(self.bob_damping[:, 0] * self.share.sum(axis=1) / mass * delta, 1.0)
        climb = hulls[Hull.climb] + (self.rise - hulls[Hull.climb]) * damping + (support / mass - G) * delta
        elevation, floor = hulls[Hull.elevation] + climb * delta, reading.floor.mean(axis=1)
        hulls[Hull.aground] = aground = elevation < floor
        hulls[Hull.elevation], hulls[Hull.climb] = np.maximum(elevation, floor), np.where(aground, 0.0, climb)
        if not aground.any():
            return
        load = np.maximum(mass * G - support, 0.0) * aground
        arms = np.stack((reading.arm_x, reading.arm_y), axis=1)
        arms -= arms.mean(axis=2, keepdims=True)
        spread = np.maximum((arms * arms).sum(axis=2), 1e-9)
        uphill = np.clip((arms * reading.floor[:, None]).sum(axis=2) / spread, -2.0, 2.0)
        force = hulls[Body.force] - load[:, None] * uphill
        # Friction is whatever would stop it this tick, up to Coulomb's limit.
        stop = force + reading.motion.velocity * (mass / delta)[:, None]
        grip = np.minimum(GROUND_FRICTION * load / np.maximum(np.hypot(*stop.T), 1e-9), 1.0)
        hulls[Body.force] = force - stop * grip[:, None]
        hulls[Velocity.angular] /= 1 + 4 * delta * load / (mass * G)

    def in_water(self) -> NDArray[np.bool_]:
        near = ((self.immersion > -CLEARANCE_TO_LEAVE) & self.reading.wet).any(axis=1)
        return np.asarray((self.submerged > 0) | (self.hulls[Hull.in_water] & near))

    def falling_speed(self) -> Floats:
        return -(self.reading.motion.velocity[:, 1] if self.side_view else self.hulls[Hull.climb])


class BuoyancySystem(System):
    """Applies the water's forces to each hull, and signals those that enter or leave it."""

    stage = Stage.FORCES

    def update(self, delta: float) -> None:
        readings = self.world.resource(Readings)
        if delta <= 0:
            return
        crossings: list[tuple[Node | None, int, bool]] = []
        for reading in readings.latest:
            hulls, forces = reading.hulls, _Forces(reading, delta)
            self._measure_gyration(hulls)
            in_water, speed = forces.in_water(), forces.falling_speed()
            for index in np.flatnonzero(in_water != hulls[Hull.in_water]).tolist():
                crossings.append((reading.water, int(hulls.entities[index]), bool(in_water[index])))
                if in_water[index] and speed[index] > SPLASH_SPEED:
                    _splash(forces, index, float(speed[index]))
            hulls[Hull.in_water] = in_water
            forces.apply()
        if (ashore := readings.ashore) is not None:
            self._measure_gyration(ashore)
            for index in np.flatnonzero(ashore[Hull.in_water]).tolist():
                water = self.tree.node_of(int(ashore[Hull._water][index]))
                crossings.append((water, int(ashore.entities[index]), False))
            for field in (Hull.in_water, Hull.submerged, Hull._water, *_SHOWN_FORCES):
                ashore[field] = 0
        for water, entity, entered in crossings:
            if node := self.tree.node_of(entity):
                emit(node, "entered_water" if entered else "exited_water")
            if water is not None and not water._freed:
                emit(water, "hull_entered" if entered else "hull_exited", entity)

    @staticmethod
    def _measure_gyration(hulls: View) -> None:
        size, offset = hulls[Hull.size], hulls[Hull.offset]
        hulls[Body._gyration_squared] = (size * size / 12 + offset * offset).sum(axis=1)


_SHOWN_FORCES = (Hull._buoyancy, Hull._drag, Hull._drift, Hull._lift)


def _splash(forces: _Forces, index: int, speed: float) -> None:
    """A crater that holds a share of the energy that the hull falls in with."""
    strength = float(forces.hulls[Wake.strength][index])
    if strength > 0:
        water, (length, width) = forces.reading.water, forces.size[index].tolist()
        radius = max(0.7 * (length if forces.side_view else math.sqrt(length * width)), 2 * water.cell_size)
        # A crater much narrower than the water is deep would bob in place instead of spreading.
        deep = float((forces.reading.level[index] - forces.reading.floor[index]).mean())
        radius = max(radius, min(0.35 * deep, 3 * radius))
        area = radius * (1.0 if forces.side_view else radius)
        by_energy = 0.5 * speed * math.sqrt(float(forces.mass[index, 0]) / (WATER_DENSITY * G * area))
        # The hull falls on into its own crater, so a deeper one would throw it out higher than it began.
        by_fall = 0.4 * speed * speed / (2 * G)
        depth = min(strength * min(by_energy, by_fall), radius / 2)
        water.splash(tuple(forces.reading.motion.position[index].tolist()), radius, depth)
