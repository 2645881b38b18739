"""What the physics holds, for an overlay to draw."""

from __future__ import annotations

import itertools

import numpy as np
from numpy.typing import NDArray

from tidewright.ecs.scene.node import Node, is_instance_valid
from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.world.component import NAMES
from tidewright.ecs.world.tables import View
from tidewright.ecs.world.transform import DISABLED, Floats, Transform, Velocity, enabled
from tidewright.ecs.world.vector import Vector2
from tidewright.systems.physics.body import Body
from tidewright.systems.physics.collider import Collider
from tidewright.systems.physics.columns import Columns
from tidewright.systems.physics.contacts import Contacts, records
from tidewright.systems.physics.joints import Joint, Joint2D, axes_of
from tidewright.systems.physics.kernels.joints import GROOVE, SPRING, WELD
from tidewright.systems.physics.kernels.narrow_phase import TOUCHING
from tidewright.systems.physics.kernels.records import AREA, CHARACTER, RIGID, STATIC, Manifold

ASLEEP = -1
COILS = 12


def survey(tree: Tree) -> tuple[View, NDArray[np.int64], NDArray[np.int64]]:
    """The colliders, with the kind of each and the number that `geometry_of` takes."""
    tree.world.resource(Columns).gather_stale()
    view = enabled(tree.world.view(Transform, Collider))
    rigid = view.having(Velocity) & view.having(Body) & ~view[Collider.freeze]
    cases = view[Collider.sensor], view[Collider._character], rigid & view[Collider.sleeping], rigid
    return view, np.select(cases, (AREA, CHARACTER, ASLEEP, RIGID), STATIC), view[Collider._shapes]


def shapes_of(node: Node) -> int:
    """The number that `geometry_of` takes, for a body or an area."""
    node.get_tree().world.resource(Columns).gather_stale()
    return NAMES.number(node.get_component(Collider)._shapes)


def contact_points(tree: Tree) -> Floats:
    """Where bodies touched in the last tick."""
    manifolds = records(tree.world.resource(Contacts)._manifolds, Manifold)
    manifolds = manifolds[manifolds["touching"] > 0]
    limit = np.minimum(manifolds["gap1"], manifolds["gap2"]) + TOUCHING
    points = (
        np.column_stack((manifolds[f"x{n}"], manifolds[f"y{n}"]))[manifolds[f"gap{n}"] < limit] for n in "12"
    )
    return np.concatenate(list(points))


def joint_lines(node: Joint2D) -> tuple[list[tuple[Vector2, Vector2]], list[Vector2]]:
    """Lines and dots in the world, for a joint that holds."""
    joint, bodies = node.get_component(Joint), node._bodies
    gone = any(body is not None and not is_instance_valid(body) for body in bodies)
    if gone or not joint._kind or DISABLED.__get__(node.get_component(Transform), Transform):
        return [], []
    first, second = map(axes_of, bodies)
    a = first.to_outer((joint._anchor_ax, joint._anchor_ay))
    b = second.to_outer((joint._anchor_bx, joint._anchor_by))
    if joint._kind <= WELD:
        arms = [(pose.position, b) for pose, body in zip((first, second), bodies, strict=True) if body]
        return arms, [a, b]
    if joint._kind == GROOVE:
        return [(a, a + Vector2(joint._axis_x, joint._axis_y).rotated(first.rotation) * joint._length)], [b]
    aside = a.direction_to(b).rotated(np.pi / 2) * (0.06 * joint._length * (joint._kind == SPRING))
    coils = (a.lerp(b, (index + 0.5) / COILS) + aside * (-1) ** index for index in range(COILS))
    return list(itertools.pairwise((a, *coils, b))), [a, b]
