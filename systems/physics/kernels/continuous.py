"""Stops a body short of what the solver has sent it through, as when it was struck or glanced off something.

It keeps its velocity, and the next tick's contact acts on that.
"""

from __future__ import annotations

from tidewright.ecs.world.elementary import sin_cos
from tidewright.ecs.world.kernels import Array, inlined, jitable, kernel
from tidewright.systems.physics.kernels.broad_phase import overlapping, swept_box, swing, travel
from tidewright.systems.physics.kernels.distance import MISSED, cast, separation
from tidewright.systems.physics.kernels.islands import count_stillness
from tidewright.systems.physics.kernels.narrow_phase import ONE_WAY_DEPTH, passes
from tidewright.systems.physics.kernels.pairs import are_joined, notices
from tidewright.systems.physics.kernels.placing import length, rotate
from tidewright.systems.physics.kernels.records import RIGID, Corner, Proxy, Space, State

DEEPEST = 0.01
"""Metres that a body may go into what cannot move."""
MOST_ADVANCES = 400


@jitable
def _at(corners: Array[Corner], proxy: Proxy, body: State, share: float, moved: Proxy) -> None:
    """Make `moved`, which has corners of its own, the part after a share of its body's motion."""
    sin, cos = sin_cos(body.turn * share)
    moved.count, moved.radius = proxy.count, proxy.radius
    for index in range(proxy.count):
        old, new = corners[proxy.first + index], corners[moved.first + index]
        x, y = rotate(old.x - body.pivot_x, old.y - body.pivot_y, sin, cos)
        new.x = body.pivot_x + body.dx * share + x
        new.y = body.pivot_y + body.dy * share + y
        new.nx, new.ny = rotate(old.nx, old.ny, sin, cos)


@jitable
def _time_of_impact(
    corners: Array[Corner], a: Proxy, b: Proxy, other: State, body: State, spare_a: Proxy, spare_b: Proxy
) -> float:
    """The share of the tick after which `b` is too deep in `a`, by conservative advancement."""
    dx, dy = body.dx - other.dx, body.dy - other.dy
    depth = (a.inner + b.inner) / 4
    if other.kind != RIGID:
        depth = min(depth, DEEPEST)
    if length(dx, dy) + swing(a, other) + swing(b, body) <= depth:
        return MISSED
    gap, nx, ny = separation(corners, a, b, 0.0, 0.0)
    inside, share = gap < -ONE_WAY_DEPTH, 0.0
    if gap <= -depth / 2:  # it is that deep already, so only its middle is stopped
        spare_b.count, spare_b.radius = 1, b.inner / 4
        corners[spare_b.first].x, corners[spare_b.first].y = b.center_x, b.center_y
        corners[spare_b.first].nx, corners[spare_b.first].ny = 0.0, 1.0
        share, nx, ny, _ = cast(corners, a, spare_b, 0.0, 0.0, dx, dy)
        return MISSED if passes(a, b, other, body, nx, ny, inside) else share
    turning = abs(other.turn) * a.arm + abs(body.turn) * b.arm
    for _ in range(MOST_ADVANCES):
        closing = turning - dx * nx - dy * ny
        if closing * (1 - share) <= gap + depth:
            return MISSED
        share += (gap + depth) / closing
        _at(corners, a, other, share, spare_a)
        _at(corners, b, body, share, spare_b)
        gap, mx, my = separation(corners, spare_a, spare_b, 0.0, 0.0)
        if gap < 1e-9 - depth * 0.6:
            break
        nx, ny = mx, my
    return MISSED if passes(a, b, other, body, nx, ny, inside) else share


@inlined
def _stop(body: State, other: State, share: float) -> None:
    """From then on it goes with what it met."""
    x = body.pivot_x + body.dx * share - other.pivot_x
    y = body.pivot_y + body.dy * share - other.pivot_y
    x, y = x - other.dx * share, y - other.dy * share
    sin, cos = sin_cos(other.turn * (1 - share))
    turned_x, turned_y = rotate(x, y, sin, cos)
    body.dx = body.dx * share + other.dx * (1 - share) + (turned_x - x)
    body.dy = body.dy * share + other.dy * (1 - share) + (turned_y - y)
    body.turn = body.turn * share + (other.turn * (1 - share) if body.inverse_inertia else 0.0)


@kernel
def finish_motion(space: Space, damping: Array[float], delta: float) -> None:
    """Of two rigid bodies the faster gives way, and then both to the ground."""
    bodies, proxies, corners, tree, leaves, joined, found = space
    spare_a, spare_b = proxies[len(proxies) - 2], proxies[len(proxies) - 1]
    for index in range(len(bodies)):
        body = bodies[index]
        if body.kind != RIGID or body.asleep:
            continue
        for rigid in (True, False):
            earliest, met, moved = 1.0, -1, travel(body)
            for number in range(body.first, body.first + body.count):
                proxy = proxies[number]
                if moved <= (proxy.inner / 8 if rigid else min(proxy.inner / 4, DEEPEST)):
                    continue
                for hit in range(overlapping(tree, leaves, swept_box(proxy, body, 0.0), found)):
                    obstacle = proxies[found[hit]]
                    other = bodies[obstacle.body]
                    if obstacle.body == index or (other.kind == RIGID) != rigid or not notices(body, other):
                        continue
                    if (rigid and travel(other) > moved) or are_joined(joined, index, obstacle.body):
                        continue
                    share = _time_of_impact(corners, obstacle, proxy, other, body, spare_a, spare_b)
                    if share < earliest:
                        earliest, met = share, obstacle.body
            if met >= 0:
                _stop(body, bodies[met], earliest)
        count_stillness(body, damping[body.row] > 0, delta)
