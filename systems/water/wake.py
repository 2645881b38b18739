"""How moving hulls disturb the water."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

from tidewright.ecs.scene.internal import entity_of
from tidewright.ecs.scene.system import System
from tidewright.ecs.world.arrays import HALF, ONE, ZERO, greatest, some
from tidewright.ecs.world.maths import hypot, sin_cos
from tidewright.ecs.world.schedule import Stage
from tidewright.ecs.world.tables import View
from tidewright.ecs.world.transform import Floats, Transform, Velocity, enabled
from tidewright.systems.physics.body import G
from tidewright.systems.physics.collider import ALL_LAYERS, Collider
from tidewright.systems.physics.hull import FLUID_ENTITY, Hull, Wake
from tidewright.systems.physics.probes import Motion
from tidewright.systems.physics.protocols import Impact, notices
from tidewright.systems.water.node import WATERS, Water2D

DENSITY = 1000.0
LEAST_SPEED = 0.15
"""m/s through the water. Below it a hull leaves no wake, so that resting bodies stay at rest."""
FOAMING_SPEED = 1.0
Indices = NDArray[np.intp]


class WakeSystem(System):
    """Moves water from behind each travelling hull to in front of it, which keeps the volume."""

    stage = Stage.DISTURB_WATER

    def update(self, delta: float) -> None:
        hulls = enabled(self.world.view(Transform, Velocity, Hull, Wake))
        if not (len(hulls) and self.tree.index.groups[WATERS]):
            return
        motion, submerged = Motion.of(self.tree, hulls), hulls[Hull.submerged]
        slip = motion.velocity - hulls[Hull.water_velocity]
        for water in self.tree.get_nodes_in_group(WATERS):
            speed = np.abs(slip[:, 0]) if water.side_view else hypot(slip[:, 0], slip[:, 1])
            if not some(moving := speed > LEAST_SPEED):
                continue
            moving &= (hulls[FLUID_ENTITY] == entity_of(water)) & (submerged > ZERO)
            if water.side_view:
                moving &= submerged < ONE
            if water.collision_mask != ALL_LAYERS:
                layers = np.where(hulls.having(Collider), hulls.including(Collider)[Collider.layer], 1)
                moving &= notices(water.collision_mask, layers)
            if len(rows := moving.nonzero()[0]):
                _stir(water, hulls, motion, slip.take(rows, 0), speed.take(rows), rows, delta)


def _stir(
    water: Water2D, hulls: View, motion: Motion, slip: Floats, speed: Floats, rows: Indices, delta: float
) -> None:
    """Make the wakes of some `rows` of the hulls, which have this `slip` through the water."""
    size = hulls[Hull.size].take(rows, 0)
    position, rotation = motion.position.take(rows, 0), motion.rotation[rows]
    long, broad, strength, origin = size[:, 0], size[:, 1], hulls[Wake.strength][rows], water.global_position
    (sin, cos), way_x = sin_cos(rotation), slip[:, 0] / speed
    volume = long * broad * hulls[Hull.submerged][rows]
    if water.side_view:  # its water is 1 m broad, whatever the hull's thickness
        along, across = np.abs(cos), np.abs(sin)
    else:
        way_y, volume = slip[:, 1] / speed, volume * hulls[Hull.thickness][rows]
        along, across = np.abs(way_x * cos + way_y * sin), np.abs(way_y * cos - way_x * sin)
    length = np.maximum(along * long + across * broad, 2 * water.cell_size)
    half_length, points = length * HALF, np.zeros((4 * len(rows), 2))
    x, ahead = position[:, 0] - origin.x, way_x * half_length
    if water.side_view:
        bow, stern = x + ahead, x - ahead
        points[:, 0] = np.concatenate((bow, bow, stern, stern))
    else:
        quarter_beam = (across * long + along * broad) / 4
        points[:, 0] = _corners(x, ahead, -way_y * quarter_beam)
        points[:, 1] = _corners(position[:, 1] - origin.y, way_y * half_length, way_x * quarter_beam)
    added = strength * volume * np.minimum(speed * delta / length, HALF) * HALF
    taken = -added
    foam = None
    if water.foaming and greatest(speed) > FOAMING_SPEED:
        churn = strength * np.maximum(speed - FOAMING_SPEED, ZERO) * (2.5 * delta)
        at_bow = churn * HALF
        foam = np.concatenate((at_bow, at_bow, churn, churn))
    water.solver._stir(points, np.concatenate((added, added, taken, taken)), foam)


def _corners(middle: Floats, ahead: Floats, aside: Floats) -> Floats:
    """One coordinate of both sides of each bow, and then of each stern."""
    bow, stern = middle + ahead, middle - ahead
    return np.concatenate((bow + aside, bow - aside, stern + aside, stern - aside))


def make_crater(water: Water2D, impact: Impact) -> None:
    """It holds a share of the energy that a hull falls in with."""
    (length, width), speed = impact.size, impact.speed
    radius = max(0.7 * (length if water.side_view else math.sqrt(length * width)), 2 * water.cell_size)
    # A crater much narrower than the water is deep would bob in place instead of spreading.
    radius = max(radius, min(0.35 * impact.depth, 3 * radius))
    area = radius * (1.0 if water.side_view else radius)
    by_energy = 0.5 * speed * math.sqrt(impact.mass / (DENSITY * G * area))
    # The hull falls on into its own crater, so a deeper one would throw it out higher than it began.
    by_fall = 0.4 * speed * speed / (2 * G)
    water.splash(impact.position, radius, min(impact.strength * min(by_energy, by_fall), radius / 2))
