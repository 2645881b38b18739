"""How moving hulls disturb the water."""

from __future__ import annotations

import numpy as np

from tidewright.ecs.schedule import Stage, System
from tidewright.ecs.tables import View
from tidewright.ecs.transform import Transform, Velocity
from tidewright.systems.water.hull import Hull, Wake
from tidewright.systems.water.node import Water2D
from tidewright.systems.water.probes import WATERS, Motion

LEAST_SPEED = 0.15
"""m/s through the water. Below it a hull leaves no wake, so that resting bodies stay at rest."""
FOAMING_SPEED = 1.0


class WakeSystem(System):
    """Moves water from behind each travelling hull to in front of it, which keeps the volume."""

    stage = Stage.DISTURB_WATER

    def update(self, delta: float) -> None:
        hulls = self.world.view(Transform, Velocity, Hull, Wake)
        if not len(hulls):
            return
        motion = Motion.of(self.tree, hulls)
        slip = motion.velocity - hulls[Hull.water_velocity]
        for water in self.tree.get_nodes_in_group(WATERS):
            through = slip * (1.0, 0.0) if water.side_view else slip
            moving = (hulls[Hull._water] == water._entity) & (hulls[Hull.submerged] > 0)
            moving &= np.hypot(*through.T) > LEAST_SPEED
            if water.side_view:
                moving &= hulls[Hull.submerged] < 1
            if moving.any():
                _stir(water, hulls.where(moving), motion.where(moving), through[moving], delta)


def _stir(water: Water2D, hulls: View, motion: Motion, slip: np.ndarray, delta: float) -> None:
    size, speed = hulls[Hull.size], np.hypot(*slip.T)
    way = slip / speed[:, None]
    cos, sin = np.cos(motion.rotation), np.sin(motion.rotation)
    along, across = np.abs(way[:, 0] * cos + way[:, 1] * sin), np.abs(way[:, 1] * cos - way[:, 0] * sin)
    length = np.maximum(along * size[:, 0] + across * size[:, 1], 2 * water.cell_size)
    # A side view's water is 1 m broad, whatever the hull's thickness.
    volume = size.prod(axis=1) * hulls[Hull.submerged] * (1.0 if water.side_view else hulls[Hull.thickness])
    moved = hulls[Wake.strength] * volume * np.minimum(speed * delta / length, 0.5)
    center, half = motion.position - water.global_position, way * (length / 2)[:, None]
    quarter_beam = way[:, ::-1] * (-1.0, 1.0) * ((across * size[:, 0] + along * size[:, 1]) / 4)[:, None]
    bow, stern = center + half, center - half
    points = np.concatenate(
        (bow + quarter_beam, bow - quarter_beam, stern + quarter_beam, stern - quarter_beam)
    )
    water.solver.displace(points, np.concatenate((moved, moved, -moved, -moved)) / 2)
    if water.foaming and (speed > FOAMING_SPEED).any():
        churn = hulls[Wake.strength] * np.maximum(speed - FOAMING_SPEED, 0.0) * (2.5 * delta)
        water.solver.add_foam(points, np.concatenate((churn / 2, churn / 2, churn, churn)))
