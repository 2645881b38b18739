"""How hulls disturb the water."""

from __future__ import annotations

import math

from tidewright.ecs.scene.internal import entity_of
from tidewright.ecs.scene.system import System
from tidewright.ecs.world.schedule import Stage
from tidewright.systems.physics.body import G
from tidewright.systems.physics.loads import loads_on
from tidewright.systems.physics.protocols import Impact
from tidewright.systems.water.node import WATERS, Water2D
from tidewright.systems.water.solver.blots import LEAST_REACH

DENSITY = 1000.0


class WakeSystem(System):
    """Puts what the hulls displace into each water, for its next step."""

    stage = Stage.MOVE  # after the bodies, whose plugin comes first

    def update(self, delta: float) -> None:
        for water in self.tree.get_nodes_in_group(WATERS):
            if delta > 0 and water.can_process():
                starting = water._parting is not None and water._parting.starting
                loads = loads_on(self.world, entity_of(water), LEAST_REACH * water.solver.cell_size, starting)
                water.solver._lay(*loads, delta)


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
