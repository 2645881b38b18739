"""Spares the broad phase the parts of meshes that nothing is near."""

from __future__ import annotations

from tidewright.ecs.world.kernels import Array, kernel
from tidewright.systems.physics.kernels.broad_phase import travel
from tidewright.systems.physics.kernels.records import State

MARGIN = 2.0
"""Metres, for what contacts and joints may add to a body's motion."""


@kernel
def hide_far_parts(bodies: Array[State], meshes: Array[int], seekers: Array[int]) -> None:
    """Both are indices of bodies. A mesh that no seeker can reach is left with a count of 0."""
    fastest = 0.0
    for index in range(len(bodies)):
        fastest = max(fastest, travel(bodies[index]))
    slack = MARGIN + 3 * fastest  # whatever it strikes may leave faster than it came
    for index in range(len(meshes)):
        body, near, cursor = bodies[meshes[index]], False, 0
        while cursor < len(seekers) and not near:
            other, cursor = bodies[seekers[cursor]], cursor + 1
            apart = max(abs(other.x - body.x), abs(other.y - body.y))
            near = other.mask & body.layer != 0 and apart <= body.reach + other.reach + slack
        if not near:
            body.count = 0
