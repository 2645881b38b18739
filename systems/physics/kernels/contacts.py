"""The impulses of one contact: two points that push, solved as one block, and friction between them."""

from __future__ import annotations

import math
from typing import NamedTuple

from tidewright.ecs.world.kernels import Record, inlined, jitable
from tidewright.systems.physics.kernels.distance import FAR
from tidewright.systems.physics.kernels.narrow_phase import TOUCHING
from tidewright.systems.physics.kernels.pairs import notices
from tidewright.systems.physics.kernels.records import Manifold, State

PUSH, RELAX, LAST_RELAX, BOUNCE = range(4)
"""The passes: out of overlaps; then, having moved, without that speed; and last of all apart."""
FASTEST_RECOVERY = 3.0  # m/s
ARRIVED = 0.001  # m
LEAST_BOUNCE = 0.05  # m/s


class Pace(NamedTuple):
    rate: float  # substeps a second
    softness: float  # the share of its impulse that a constraint forgets in each
    recovery: float  # the speed at which it mends each metre of error


class Contact(Record):
    """An `arm` is a point's lever about a body's pivot. `k` is the inverse of the effective mass."""

    a: int
    b: int
    nx: float
    ny: float
    mass_a: float  # inverses, and zero for a body that does not notice the other
    inertia_a: float
    mass_b: float
    inertia_b: float
    mass_ay: float  # as they are along y
    mass_by: float
    arm_a1: float
    arm_b1: float
    arm_a2: float
    arm_b2: float
    tangent_a: float
    tangent_b: float
    k11: float
    k12: float
    k22: float
    tangent_mass: float
    coefficient: float
    gap1: float
    gap2: float
    impulse1: float
    impulse2: float
    friction: float
    total1: float
    total2: float
    rebound1: float
    rebound2: float


@inlined
def _along(c: Contact, a: State, b: State) -> tuple[float, float]:
    """How fast each point is parting."""
    linear = (b.vx - a.vx) * c.nx + (b.vy - a.vy) * c.ny
    return linear + b.spin * c.arm_b1 - a.spin * c.arm_a1, linear + b.spin * c.arm_b2 - a.spin * c.arm_a2


@inlined
def _gaps(c: Contact, a: State, b: State) -> tuple[float, float]:
    linear = (b.dx - a.dx) * c.nx + (b.dy - a.dy) * c.ny
    gap1 = c.gap1 + linear + b.turn * c.arm_b1 - a.turn * c.arm_a1
    return gap1, c.gap2 + linear + b.turn * c.arm_b2 - a.turn * c.arm_a2


@inlined
def _rebound(speed: float, gap: float, pull: float, least: float, delta: float) -> float:
    """The speed that gives back the whole of a fall through the gap. Velocities lag by half a tick."""
    if speed > -least:
        return 0.0
    speed += pull * delta / 2
    fall = max(gap, 0.0) - abs(pull) * delta * delta  # to err on the low side
    return max(math.sqrt(max(speed * speed - 2 * pull * fall, 0.0)) - pull * delta / 2, 0.0)


@jitable
def prepare(c: Contact, one: Manifold, a: State, b: State, step: float, delta: float) -> None:
    nx, ny = c.nx, c.ny = one.nx, one.ny
    c.mass_a, c.inertia_a = (a.inverse_mass, a.inverse_inertia) if notices(a, b) else (0.0, 0.0)
    c.mass_b, c.inertia_b = (b.inverse_mass, b.inverse_inertia) if notices(b, a) else (0.0, 0.0)
    c.mass_ay, c.mass_by = a.inverse_mass_y if c.mass_a else 0.0, b.inverse_mass_y if c.mass_b else 0.0
    bx, by, level = b.pivot_x + one.offset_x, b.pivot_y + one.offset_y, c.mass_a + c.mass_b
    upright = c.mass_ay + c.mass_by - level
    mass = level + upright * ny * ny
    c.arm_a1 = (one.x1 - a.pivot_x) * ny - (one.y1 - a.pivot_y) * nx
    c.arm_b1 = (one.x1 - bx) * ny - (one.y1 - by) * nx
    c.arm_a2 = (one.x2 - a.pivot_x) * ny - (one.y2 - a.pivot_y) * nx
    c.arm_b2 = (one.x2 - bx) * ny - (one.y2 - by) * nx
    c.k11 = mass + c.inertia_a * c.arm_a1 * c.arm_a1 + c.inertia_b * c.arm_b1 * c.arm_b1
    c.k12 = mass + c.inertia_a * c.arm_a1 * c.arm_a2 + c.inertia_b * c.arm_b1 * c.arm_b2
    c.k22 = mass + c.inertia_a * c.arm_a2 * c.arm_a2 + c.inertia_b * c.arm_b2 * c.arm_b2
    c.k12 *= 1 - 1e-9  # or bodies that cannot turn would leave it singular
    x, y = (one.x1, one.y1) if one.gap1 <= one.gap2 else (one.x2, one.y2)
    c.tangent_a = (x - a.pivot_x) * nx + (y - a.pivot_y) * ny
    c.tangent_b = (x - bx) * nx + (y - by) * ny
    turning = c.inertia_a * c.tangent_a * c.tangent_a + c.inertia_b * c.tangent_b * c.tangent_b
    c.tangent_mass = 1 / (level + upright * nx * nx + turning)
    c.coefficient, c.gap1, c.gap2 = math.sqrt(a.friction * b.friction), one.gap1, one.gap2
    c.impulse1 = one.force1 * step
    c.impulse2 = one.force2 * step
    c.friction = one.friction * step
    c.total1 = c.total2 = c.rebound1 = c.rebound2 = 0.0
    if a.bounce or b.bounce:
        bounce = math.sqrt(a.bounce * b.bounce) or max(a.bounce, b.bounce)
        pull_a, pull_b = a.ax * nx + a.ay * ny, b.ax * nx + b.ay * ny
        least = LEAST_BOUNCE + 2 * delta * max(abs(pull_a), abs(pull_b))  # or gravity would keep it hopping
        speed1, speed2 = _along(c, a, b)
        c.rebound1 = bounce * _rebound(speed1, c.gap1, pull_b - pull_a, least, delta)
        c.rebound2 = bounce * _rebound(speed2, c.gap2, pull_b - pull_a, least, delta) if c.gap2 < FAR else 0.0


@inlined
def apply(c: Contact, a: State, b: State, impulse1: float, impulse2: float, friction: float) -> None:
    """What cannot move is not written, as every contact with the ground would then wait for the last."""
    x = (impulse1 + impulse2) * c.nx - friction * c.ny
    y = (impulse1 + impulse2) * c.ny + friction * c.nx
    if c.mass_a:
        a.vx, a.vy = a.vx - c.mass_a * x, a.vy - c.mass_ay * y
        a.spin -= c.inertia_a * (impulse1 * c.arm_a1 + impulse2 * c.arm_a2 + friction * c.tangent_a)
    if c.mass_b:
        b.vx, b.vy = b.vx + c.mass_b * x, b.vy + c.mass_by * y
        b.spin += c.inertia_b * (impulse1 * c.arm_b1 + impulse2 * c.arm_b2 + friction * c.tangent_b)


@inlined
def _target(gap: float, rebound: float, phase: int, pace: Pace) -> tuple[float, float]:
    """The least speed at which a point may part, and how soft it is."""
    if phase == BOUNCE and rebound:
        return rebound, 0.0
    if phase == PUSH and gap <= 0:
        return min(-gap * pace.recovery, FASTEST_RECOVERY), pace.softness
    if phase >= LAST_RELAX and gap > ARRIVED:  # the next tick will know better whether they meet
        return -FAR, 0.0
    return -max(gap, 0.0) * pace.rate, 0.0


@inlined
def solve(c: Contact, a: State, b: State, phase: int, pace: Pace) -> None:
    """The block's four cases are tried in turn (Murty, 1988)."""
    (gap1, gap2), (speed1, speed2) = _gaps(c, a, b), _along(c, a, b)
    target1, soft1 = _target(gap1, c.rebound1, phase, pace)
    target2, soft2 = _target(gap2, c.rebound2, phase, pace)
    need1 = target1 - speed1 + c.k11 * c.impulse1 + c.k12 * c.impulse2
    need2 = target2 - speed2 + c.k12 * c.impulse1 + c.k22 * c.impulse2
    k11, k22 = c.k11 * (1 + soft1), c.k22 * (1 + soft2)
    impulse1, impulse2 = k22 * need1 - c.k12 * need2, k11 * need2 - c.k12 * need1
    if impulse1 > 0 and impulse2 > 0:
        inverse = 1 / (k11 * k22 - c.k12 * c.k12)
        impulse1, impulse2 = impulse1 * inverse, impulse2 * inverse
    elif need1 > 0 and impulse2 <= 0:
        impulse1, impulse2 = need1 / k11, 0.0
    else:
        impulse1, impulse2 = 0.0, max(need2, 0.0) / k22
    change1, change2 = impulse1 - c.impulse1, impulse2 - c.impulse2
    spin_a = a.spin - c.inertia_a * (change1 * c.arm_a1 + change2 * c.arm_a2)
    spin_b = b.spin + c.inertia_b * (change1 * c.arm_b1 + change2 * c.arm_b2)
    slip = (b.vy - a.vy) * c.nx - (b.vx - a.vx) * c.ny + spin_b * c.tangent_b - spin_a * c.tangent_a
    limit = c.coefficient * (impulse1 + impulse2)
    friction = min(max(c.friction - slip * c.tangent_mass, -limit), limit)
    rubbed = friction - c.friction
    c.impulse1 = impulse1
    c.impulse2 = impulse2
    c.friction = friction
    c.total1, c.total2 = c.total1 + impulse1, c.total2 + impulse2
    apply(c, a, b, change1, change2, rubbed)


@inlined
def finish(c: Contact, one: Manifold, a: State, b: State, rate: float) -> bool:
    """Keeps what the next tick needs, and says whether it is to bounce."""
    gap1, gap2 = _gaps(c, a, b)
    c.rebound1 = c.rebound1 if c.total1 else 0.0
    c.rebound2 = c.rebound2 if c.total2 else 0.0
    bounces = c.rebound1 + c.rebound2 > 0
    kept = 0.0 if bounces else rate
    one.force1 = c.impulse1 * kept
    one.force2 = c.impulse2 * kept
    one.friction = c.friction * kept
    one.touching = 1.0 if c.total1 + c.total2 > 0 or min(gap1, gap2) < TOUCHING else 0.0
    return bounces
