"""Moves the particles, and stops them at solids."""

from __future__ import annotations

from tidewright.ecs.world.kernels import Array, inlined, jitable, kernel
from tidewright.systems.gpu.passes import Int, across
from tidewright.systems.gpu.scalars import (
    HALF,
    ONE,
    TWO,
    ZERO,
    Float,
    bounded,
    greater,
    lesser,
)
from tidewright.systems.liquid.solver.records import (
    OPEN,
    Body,
    Part,
    Particle,
    Plane,
    Step,
)
from tidewright.systems.liquid.solver.solids import (
    FAR,
    bin_at,
    bin_of,
    bins_across,
    clip,
    height_over,
    is_walled_off,
    nearest_plane,
)
from tidewright.systems.liquid.solver.weights import (
    HIT_UNIT,
    limited,
)

SKIN, THIN_SKIN, SLACK = Float(0.2), Float(0.02), Float(0.004)
"""A particle keeps the first from solids, or the second if it is squeezed, to within the third."""
TRIES = 4
LONGEST_SQUIRT = Float(32)
WALL_DRAG = Float(1.5)  # a second, on a drop that slides


@inlined
def carried(body: Body, x: Float, y: Float) -> tuple[Float, Float]:
    """Where a point would be, had it moved with a body."""
    if body.moved == 0:
        return x, y
    x, y = x - body.from_x, y - body.from_y
    return body.x + body.cos * x - body.sin * y, body.y + body.sin * x + body.cos * y


@jitable
def _first_hit(
    bins: Array[Int],
    parts: Array[Part],
    planes: Array[Plane],
    bodies: Array[Body],
    step: Step,
    ax: Float,
    ay: Float,
    bx: Float,
    by: Float,
    skin: Float,
    waiting: int,
) -> tuple[int, int, Float]:
    """The part that a move meets first as that part sees it, the plane, and how far above it to end.

    The body that is `waiting` moves only after it.
    """
    soonest, met, plane, goal = TWO, -1, 0, skin
    left, right = bin_of(lesser(ax, bx), step.columns), bin_of(greater(ax, bx), step.columns)
    for row in range(bin_of(lesser(ay, by), step.rows), bin_of(greater(ay, by), step.rows) + 1):
        for entry in range(bins[row * bins_across(step) + left], bins[row * bins_across(step) + right + 1]):
            part = parts[bins[entry]]
            x, y = carried(bodies[part.body], ax, ay)
            to_x, to_y = carried(bodies[part.body], bx, by) if part.body == waiting else (bx, by)
            enters, leaves, entrance = clip(planes, part, x, y, to_x, to_y, skin - SLACK)
            if part.body == waiting:  # the end must be clear of where it is going, too
                height, entrance = nearest_plane(planes, part, bx, by)
                if height < THIN_SKIN or enters <= leaves:
                    return int(bins[entry]), entrance, skin
            if enters > leaves or enters >= soonest:
                continue
            wanted = skin
            if entrance < 0:  # one that is buried comes out gradually
                height, entrance = nearest_plane(planes, part, x, y)
                wanted = lesser(skin, height + HALF)
            if height_over(planes[entrance], bx, by) < wanted - SLACK:
                soonest, met, plane, goal = enters, int(bins[entry]), entrance, wanted
    return met, plane, goal


@inlined
def _strike(body: Body, plane: Plane, particle: Particle, is_spray: bool, step: Step) -> None:
    """Takes away its speed into the plane. Pressure already tells a body of all but the spray."""
    x, y = carried(body, particle.x, particle.y)
    vx, vy = particle.vx - (x - particle.x), particle.vy - (y - particle.y)
    closing = lesser(vx * plane.nx + vy * plane.ny, ZERO)
    drag = lesser(WALL_DRAG * step.seconds + TWO * step.viscosity, HALF) if is_spray else ZERO
    lost_x = closing * plane.nx + drag * (vx - closing * plane.nx)
    lost_y = closing * plane.ny + drag * (vy - closing * plane.ny)
    particle.vx, particle.vy = particle.vx - lost_x, particle.vy - lost_y
    resting = closing > -TWO * (abs(step.gravity_x) + abs(step.gravity_y))
    if is_spray and body.mass > ZERO and not resting:  # drops lie far thicker on a deck than real ones would
        body.hits += 1
        body.hit_x += int(HIT_UNIT * lost_x)
        body.hit_y += int(HIT_UNIT * lost_y)
        body.hit_turn += int(HIT_UNIT * ((x - body.x) * lost_y - (y - body.y) * lost_x))


@inlined
def _beyond(part: Part, plane: Plane, x: Float, y: Float, nearer: bool) -> tuple[Float, Float]:
    """Along a plane, and past one end of a part."""
    along = plane.nx * (y - HALF * (part.bottom + part.top)) - plane.ny * (
        x - HALF * (part.left + part.right)
    )
    half = HALF * (abs(plane.nx) * (part.top - part.bottom) + abs(plane.ny) * (part.right - part.left))
    way = bounded(
        (half + HALF if (along > ZERO) == nearer else -half - HALF) - along, -LONGEST_SQUIRT, LONGEST_SQUIRT
    )
    return x - way * plane.ny, y + way * plane.nx


@inlined
def _slide(
    bins: Array[Int],
    parts: Array[Part],
    planes: Array[Plane],
    bodies: Array[Body],
    step: Step,
    particle: Particle,
    is_spray: bool,
) -> tuple[Float, Float]:
    """Where its move ends. If it is squeezed it goes nearer, then out sideways, then with what moves."""
    from_x, from_y, skin = particle.x, particle.y, SKIN
    x, y = from_x + particle.dx, from_y + particle.dy
    mover, jaw, first, pinched = -1, 0, OPEN, False
    for attempt in range(3 * TRIES + 1):
        waiting = OPEN
        if attempt == TRIES:
            x, y, skin = from_x + particle.dx, from_y + particle.dy, THIN_SKIN
        elif 2 * TRIES <= attempt <= 2 * TRIES + 1 and mover >= 0 and pinched:
            x, y = _beyond(parts[mover], planes[jaw], from_x, from_y, attempt == 2 * TRIES)
            waiting, skin = parts[mover].body, ZERO
        elif attempt == 3 * TRIES and mover >= 0:
            x, y = carried(bodies[parts[mover].body], from_x, from_y)
            skin = ZERO
        met, index, goal = _first_hit(bins, parts, planes, bodies, step, from_x, from_y, x, y, skin, waiting)
        if waiting != OPEN:
            if met < 0:
                from_x, from_y, pinched = x, y, False
            x, y, skin = from_x, from_y, THIN_SKIN
            continue
        if met < 0:
            return x, y
        plane = planes[index]
        body = bodies[parts[met].body]
        push = goal - height_over(plane, x, y)
        x, y = x + push * plane.nx, y + push * plane.ny
        _strike(body, plane, particle, is_spray, step)
        if attempt < 2 * TRIES:
            first = parts[met].body if first == OPEN else first
            pinched = pinched or parts[met].body != first
            jaw = index if body.moved == 0 or mover < 0 else jaw
            mover = met if body.moved != 0 else mover
    return from_x, from_y


@inlined
def _dig_out(
    bins: Array[Int],
    parts: Array[Part],
    planes: Array[Plane],
    bodies: Array[Body],
    step: Step,
    particle: Particle,
) -> bool:
    """If a still solid has been put over it, it makes for the nearest side that is free, or else upwards."""
    x, y, buried, nearest, way_x, way_y = particle.x, particle.y, False, FAR, ZERO, ONE
    near, last = bin_at(step, x, y), OPEN
    for entry in range(bins[near], bins[near + 1]):
        part = parts[bins[entry]]
        height, _ = nearest_plane(planes, part, x, y)
        if height > Float(0.1) or bodies[part.body].moved != 0:
            continue
        buried, last = (
            bool(buried or height < -THIN_SKIN - THIN_SKIN or part.body == last),
            part.body,
        )  # or on a seam
        for index in range(part.first, part.last):
            plane = planes[index]
            out = SKIN - height_over(plane, x, y)
            to_x, to_y = x + out * plane.nx, y + out * plane.ny
            ax, ay = to_x - Float(1.2) * SKIN * plane.nx, to_y - Float(1.2) * SKIN * plane.ny
            height, _ = nearest_plane(planes, part, ax, ay)
            if (
                out < nearest
                and height < THIN_SKIN
                and not is_walled_off(bins, parts, planes, step, ax, ay, to_x, to_y, int(bins[entry]))
            ):
                nearest, way_x, way_y = out, plane.nx, plane.ny
    if buried:
        particle.x += lesser(nearest, HALF) * way_x
        particle.y = lesser(y + lesser(nearest, HALF) * way_y, greater(y, Float(step.rows - 2)))
        particle.vx, particle.vy = ZERO, ZERO
    return buried


@kernel
def move(
    bins: Array[Int],
    parts: Array[Part],
    planes: Array[Plane],
    bodies: Array[Body],
    particles: Array[Particle],
    step: Step,
) -> None:
    for index in across(step.particles):
        particle = particles[index]
        particle.vx, particle.vy = step.pace * particle.vx, step.pace * particle.vy
        particle.dx, particle.dy = limited(step.pace * particle.dx, step.pace * particle.dy)
        particle.from_x, particle.from_y = particle.x, particle.y
        if particle.sees != 0 or not _dig_out(bins, parts, planes, bodies, step, particle):
            particle.x, particle.y = _slide(bins, parts, planes, bodies, step, particle, particle.held == 0)
