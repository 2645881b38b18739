"""What drains, blasts and dye do to the particles in them, and how the gaps of those that leave close."""

from __future__ import annotations

from tidewright.ecs.world.kernels import Array, inlined, kernel
from tidewright.systems.gpu.passes import Int, across, atomic_add
from tidewright.systems.gpu.scalars import (
    ONE,
    Float,
    reciprocal,
    root,
)
from tidewright.systems.liquid.solver.records import (
    BLAST,
    CAUSE_BITS,
    DRAIN,
    DYE,
    LEAVERS,
    STIR,
    Part,
    Particle,
    Plane,
    Step,
    Zone,
)
from tidewright.systems.liquid.solver.solids import (
    is_walled_off,
)


@inlined
def _enter_zones(
    bins: Array[Int],
    parts: Array[Part],
    planes: Array[Plane],
    zones: Array[Zone],
    step: Step,
    particle: Particle,
) -> int:
    """Returns the first drain that it is in, or -1."""
    drain = -1
    for index in range(step.zones):
        zone = zones[index]
        x, y = particle.x - zone.x, particle.y - zone.y
        if x * x + y * y >= zone.radius * zone.radius:
            continue
        if is_walled_off(bins, parts, planes, step, zone.x, zone.y, particle.x, particle.y, -1):
            continue
        if zone.kind == DRAIN and drain < 0:
            drain = index
        elif zone.kind == DYE:
            particle.dye = zone.dye
        elif zone.kind == BLAST:
            kick = zone.strength * reciprocal(root(x * x + y * y + Float(0.25)))
            particle.vx, particle.vy, particle.foam = particle.vx + kick * x, particle.vy + kick * y, ONE
        elif zone.kind == STIR:
            particle.vx += zone.strength * (zone.vx - particle.vx)
            particle.vy += zone.strength * (zone.vy - particle.vy)
    return drain


@kernel
def visit_zones(
    bins: Array[Int],
    parts: Array[Part],
    planes: Array[Plane],
    zones: Array[Zone],
    particles: Array[Particle],
    tally: Array[Int],
    leavers: Array[Int],
    step: Step,
) -> None:
    """Lists those that are in a drain or beyond an open edge, in no order."""
    for index in across(step.particles):
        particle = particles[index]
        cause = _enter_zones(bins, parts, planes, zones, step, particle) + 1
        inside = ONE <= particle.x < Float(step.columns - 1) and ONE <= particle.y < step.sky
        if cause > 0 or not inside:
            leavers[atomic_add(tally, LEAVERS, 1)] = Int(index << CAUSE_BITS | (cause if inside else 0))


@kernel
def close_up(leavers: Array[Int], particles: Array[Particle], step: Step, count: int) -> None:
    """Here `leavers` has pairs: a place that is empty, and the particle to put there."""
    for index in across(count):
        particles[leavers[2 * index]] = particles[leavers[2 * index + 1]]
