"""Finds the parts whose boxes overlap, in an R-tree packed along Morton's curve (Kamel and Faloutsos, 1993).

The tree is made afresh each tick, so nothing depends on the order in which things once moved. Node n has the
children 4n + 1 to 4n + 4, and the leaves are the proxies in the order of the curve.
"""

from __future__ import annotations

import math

from tidewright.ecs.world.kernels import Array, inlined, jitable, kernel
from tidewright.systems.physics.kernels.placing import frame_at, length, place_part
from tidewright.systems.physics.kernels.records import AREA, Box, Corner, Library, Proxy, State

MARGIN = 0.02
"""Metres. Parts this near have a contact, in case something pushes them together."""
CELL_BITS, CELLS_PER_METRE = 19, 16
Bounds = tuple[float, float, float, float]
INDEX_BITS = 24
INDEX = (1 << INDEX_BITS) - 1
"""The low bits of a number that is to be sorted, which say what it stands for."""


@inlined
def _spread(metres: float) -> int:
    """A cell's number, with a zero after each bit. The grid repeats every 32 km."""
    bits = int(metres * CELLS_PER_METRE + 1e12) & (1 << CELL_BITS) - 1
    bits = (bits | bits << 16) & 0x0000FFFF0000FFFF
    bits = (bits | bits << 8) & 0x00FF00FF00FF00FF
    bits = (bits | bits << 4) & 0x0F0F0F0F0F0F0F0F
    bits = (bits | bits << 2) & 0x3333333333333333
    return (bits | bits << 1) & 0x5555555555555555


@kernel
def place_proxies(
    library: Library,
    bodies: Array[State],
    areas: bool,
    proxies: Array[Proxy],
    corners: Array[Corner],
    leaves: Array[int],
) -> int:
    """Each box holds its part throughout the body's motion. Returns their count; sort that many leaves."""
    count = corner_count = 0
    for index in range(len(bodies)):
        body = bodies[index]
        if body.kind == AREA and not areas:
            continue
        frame = frame_at(body.x, body.y, body.angle, body.scale_x, body.scale_y)
        body.first = count
        for part in range(body.count):
            proxy, number = proxies[count], library.shapes[body.slot].first + part
            corner_count = place_part(library, number, frame, proxy, corners, corner_count)
            squared = 0.0
            for corner in range(proxy.first, corner_count):
                x, y = corners[corner].x - body.pivot_x, corners[corner].y - body.pivot_y
                squared = max(squared, x * x + y * y)
            proxy.body, proxy.arm, proxy.manifolds = index, math.sqrt(squared), -1
            proxy.left, proxy.bottom, proxy.right, proxy.top = swept_box(proxy, body, MARGIN / 2)
            curve = _spread(proxy.center_y) << 1 | _spread(proxy.center_x)
            leaves[count] = curve << INDEX_BITS | count
            count += 1
    return count


@inlined
def swing(proxy: Proxy, body: State) -> float:
    """The furthest that its body's turn can move a corner."""
    return proxy.arm * min(abs(body.turn), 2.0)


@inlined
def swept_box(proxy: Proxy, body: State, margin: float) -> Bounds:
    return swept(bounds(proxy), body.dx, body.dy, margin + swing(proxy, body))


@inlined
def travel(body: State) -> float:
    """The furthest that any point of a body moves in this tick."""
    return length(body.dx, body.dy) + abs(body.turn) * body.reach


@inlined
def bounds(box: Box | Proxy) -> Bounds:
    return box.left, box.bottom, box.right, box.top


@inlined
def swept(box: Bounds, dx: float, dy: float, margin: float) -> Bounds:
    left, bottom = box[0] + min(dx, 0.0) - margin, box[1] + min(dy, 0.0) - margin
    return left, bottom, box[2] + max(dx, 0.0) + margin, box[3] + max(dy, 0.0) + margin


@inlined
def overlap(a: Bounds, b: Bounds) -> bool:
    return (a[0] <= b[2]) & (b[0] <= a[2]) & (a[1] <= b[3]) & (b[1] <= a[3])


def node_count(leaves: int) -> int:
    width = 4
    while width < leaves:
        width *= 4
    return (4 * width - 1) // 3


@kernel
def build_tree(proxies: Array[Proxy], leaves: Array[int], tree: Array[Box]) -> None:
    first_leaf = len(tree) // 4
    for node in range(len(tree) - 1, -1, -1):
        box = tree[node]
        if first_leaf <= node < first_leaf + len(leaves):
            proxy = proxies[leaves[node - first_leaf] & INDEX]
            box.left, box.bottom, box.right, box.top = bounds(proxy)
            continue
        left, bottom, right, top = math.inf, math.inf, -math.inf, -math.inf
        for child in range(4 * node + 1, min(4 * node + 5, len(tree))):
            left, bottom = min(left, tree[child].left), min(bottom, tree[child].bottom)
            right, top = max(right, tree[child].right), max(top, tree[child].top)
        box.left, box.bottom, box.right, box.top = left, bottom, right, top


@jitable
def overlapping(tree: Array[Box], leaves: Array[int], box: Bounds, found: Array[int]) -> int:
    """Puts the proxies that overlap a box in `found`, which has room for every node, and counts them."""
    first_leaf = len(tree) // 4
    found[0], done, count = 0, 0, 1
    while done < count and found[done] < first_leaf:  # a level at a time, so the leaves come last
        first = 4 * found[done] + 1
        for child in range(first, first + 4):
            found[count] = child
            count += overlap(bounds(tree[child]), box)
        done += 1
    for index in range(done, count):
        found[index - done] = leaves[found[index] - first_leaf] & INDEX
    return count - done
