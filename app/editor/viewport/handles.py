"""The handles on a node's own geometry: where each is, and what values a new place for it gives."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, Literal, NamedTuple

from tidewright.ecs.scene.node2d import Node2D, global_pose, parent_pose
from tidewright.ecs.world.rect import Rect2
from tidewright.ecs.world.transform import IDENTITY, Pose
from tidewright.ecs.world.vector import Vector2
from tidewright.editor.viewport import figures
from tidewright.editor.viewport.anchoring import Anchoring, container_of
from tidewright.editor.viewport.change import Values
from tidewright.editor.viewport.snapping import rounded
from tidewright.systems.audio.positional import AudioStreamPlayer2D
from tidewright.systems.liquid.node import Liquid2D
from tidewright.systems.liquid.plumbing import LiquidDrain2D
from tidewright.systems.liquid.settings import cell_for
from tidewright.systems.navigation.path import Path2D, PathFollow2D
from tidewright.systems.physics import shapes
from tidewright.systems.physics.joints import GrooveJoint2D, LongJoint2D
from tidewright.systems.physics.objects import CollisionObject2D
from tidewright.systems.physics.ray import Cast2D, ShapeCast2D
from tidewright.systems.physics.shape_nodes import CollisionShape2D
from tidewright.systems.render.camera import Camera2D
from tidewright.systems.render.lights import PointLight2D
from tidewright.systems.render.sprites import Sprite2D
from tidewright.systems.ui.control import Control

LEAST = 0.01
"""Metres. No size is dragged to less."""
_BOX = (-1, -1), (1, -1), (1, 1), (-1, 1), (0, -1), (1, 0), (0, 1), (-1, 0)


class Handle(NamedTuple):
    """Places are in the node's own units, as it lay when the handle was made."""

    name: str
    place: Vector2
    moved: Callable[[Vector2], Values]
    look: Literal["square", "round", "bend", "add"] = "square"
    """One that adds something acts on a click, too."""
    removed: Callable[[], Values] | None = None
    stem: Vector2 | None = None
    """A line leads to it from here."""
    ghost: Callable[[Vector2], Rect2] | None = None
    """What to draw, where the node cannot change as it stands."""


def shape_of(node: Node2D) -> shapes.Shape2D | None:
    if isinstance(node, CollisionObject2D):
        return figures.own_shape(node)
    return node.shape if isinstance(node, CollisionShape2D | ShapeCast2D) else None


def handles_of(node: Node2D, is_root: bool) -> Iterator[Handle]:
    """All but those of a row of points, which a `Chain` has."""
    own = Pose(node.position, node.rotation, node.scale)
    # One side can stay put only if the node may move, and takes nothing with it.
    free = not (is_root or node.get_child_count())
    if shape := shape_of(node):
        yield from _of_shape(
            shape, own if free and not (figures.has_picture(node) or isinstance(node, Cast2D)) else None
        )
    match node:
        case Control() if not container_of(node):
            anchoring = Anchoring(node)
            yield from _box(
                Rect2((0, 0), node.size),
                lambda box: anchoring.resized(rounded(own.to_outer(box.position), 4), box.size),
                least=1.0,
            )
        case Sprite2D() if node.texture:
            rect = figures.sprite_rect(node)
            yield from _centred_box(
                rect, lambda size: {"size": size}, own if free else None, keep_aspect=True
            )
        case Liquid2D():
            yield from _of_liquid(node, own)
        case Cast2D():
            yield Handle(
                "Target", Vector2(*node.target_position), lambda to: {"target_position": to}, "round"
            )
        case LongJoint2D():
            yield from _of_joint(node, own)
        case PointLight2D() if not node.texture:
            yield from _radius(
                "Radius", node.radius, lambda radius: {"radius": radius}, Vector2(*node.offset)
            )
        case AudioStreamPlayer2D() | LiquidDrain2D():
            name = "radius" if isinstance(node, LiquidDrain2D) else "max_distance"
            label, scale = name.replace("_", " ").capitalize(), global_pose(node).scale
            yield from _radius(label, getattr(node, name), lambda radius: {name: radius}, scale=scale)
        case Camera2D():
            yield from _of_camera(node)
        case PathFollow2D() if isinstance(path := node.get_parent(), Path2D) and path.points:
            along = path.curve.get_closest_offset
            yield Handle(
                "Progress", Vector2(), lambda to: {"progress": round(along(own.to_outer(to)), 3)}, "round"
            )


def dragged_box(
    rect: Rect2,
    side: tuple[int, int],
    to: Vector2,
    both_ways: bool = False,
    keep_aspect: bool = False,
    least: float = LEAST,
) -> Rect2:
    """With a side or a corner at a new place. The opposite one stays, or else the middle does."""
    fixed = rect.get_center() - rect.size * side * (0.0 if both_ways else 0.5)
    reach = (to - fixed) * side * (2 if both_ways else 1)
    size = Vector2(*(max(reach[axis], least) if side[axis] else rect.size[axis] for axis in (0, 1)))
    if keep_aspect and all(side) and rect.has_area():
        size = rounded(rect.size * max(size / rect.size), 3)
    return Rect2(fixed + size * side * (0.0 if both_ways else 0.5) - size / 2, size)


def _box(rect: Rect2, values: Callable[[Rect2], Values], **options: Any) -> Iterator[Handle]:
    def moved(side: tuple[int, int], to: Vector2) -> Values:
        box = dragged_box(rect, side, to, **options)
        return values(Rect2(box.position, rounded(box.size, 4)))

    for side in _BOX:
        yield Handle("Size", rect.get_center() + rect.size * side / 2, functools.partial(moved, side))


def _centred_box(
    rect: Rect2, sized: Callable[[Vector2], Values], own: Pose | None, keep_aspect: bool = False
) -> Iterator[Handle]:
    """Given its `own` pose, the node moves so that the opposite side stays."""

    def values(box: Rect2) -> Values:
        shift = box.get_center() - rect.get_center()
        return sized(box.size) | ({"position": rounded(own.to_outer(shift), 4)} if own else {})

    return _box(rect, values, both_ways=own is None, keep_aspect=keep_aspect)


def _radius(
    name: str,
    radius: float,
    values: Callable[[float], Values],
    center: Vector2 = IDENTITY.position,
    scale: Vector2 = IDENTITY.scale,
) -> Iterator[Handle]:
    """`scale` is the node's, if the radius does not follow it."""

    def moved(axis: int, to: Vector2) -> Values:
        return values(max(round(abs((to - center)[axis] * scale[axis]), 4), LEAST))

    for side in _BOX[4:]:
        axis = int(not side[0])
        place = center + Vector2(*side) * (radius / (scale[axis] or 1.0))
        yield Handle(name, place, functools.partial(moved, axis), "round")


def _of_shape(shape: shapes.Shape2D, own: Pose | None) -> Iterator[Handle]:
    def changed(**fields: Any) -> Values:
        return {"shape": replace(shape, **fields)}

    match shape:
        case shapes.RectangleShape2D(size):
            yield from _centred_box(Rect2(Vector2(*size) / -2, size), lambda size: changed(size=size), own)
        case shapes.CircleShape2D(radius):
            yield from _radius("Radius", radius, lambda radius: changed(radius=radius))
        case shapes.CapsuleShape2D(radius, height):

            def widened(to: Vector2) -> Values:
                return changed(radius=max(abs(to.x), LEAST), height=max(height, 2 * abs(to.x), 2 * LEAST))

            def lengthened(to: Vector2) -> Values:
                return changed(radius=min(radius, max(abs(to.y), LEAST)), height=2 * max(abs(to.y), LEAST))

            for way in (1, -1):
                yield Handle("Radius", Vector2(way * radius, 0.0), widened, "round")
                yield Handle("Height", Vector2(0.0, way * height / 2), lengthened, "round")
        case shapes.SegmentShape2D(a, b):
            yield Handle("End", Vector2(*a), lambda to: changed(a=to))
            yield Handle("End", Vector2(*b), lambda to: changed(b=to))


def _of_liquid(node: Liquid2D, own: Pose) -> Iterator[Handle]:
    rect = Rect2((0, 0), node.size)

    def values(box: Rect2) -> Values:
        cell_for(node, box.size, None, node.viscosity)  # refuses what no grid could hold
        return {"size": box.size, "position": rounded(own.to_outer(box.position), 4)}

    for side, handle in zip(_BOX, _box(rect, values, least=1.0), strict=True):
        yield handle._replace(ghost=functools.partial(dragged_box, rect, side, least=1.0))

    def level(to: Vector2) -> float:
        return min(max(to.y, 0.0), rect.size.y)

    yield Handle(
        "Level",
        Vector2(rect.size.x / 4, node.level),
        lambda to: {"level": level(to)},
        "round",
        ghost=lambda to: Rect2(0, 0, rect.size.x, level(to)),
    )


def _of_joint(node: LongJoint2D, own: Pose) -> Iterator[Handle]:
    pose, outer, end = global_pose(node), parent_pose(node), figures.far_end(node, node.length)

    def between(near: Vector2, far: Vector2) -> Values:
        span, was = pose.to_outer(far) - pose.to_outer(near), pose.to_outer(end) - pose.position
        return {
            "position": rounded(own.to_outer(near), 4),
            "rotation": math.remainder(own.rotation + was.angle_to(span) * outer.handedness, math.tau),
            "length": max(round(span.length(), 4), LEAST),
        }

    yield Handle("Anchor on node_b", end, lambda to: between(Vector2(), to), "round")
    yield Handle("Anchor on node_a", Vector2(), lambda to: between(to, end), "round")
    if isinstance(node, GrooveJoint2D):
        length, place = node.length, figures.far_end(node, min(node.initial_offset, node.length))
        yield Handle(
            "Initial offset",
            place,
            lambda to: {"initial_offset": round(length * min(max(to.y / end.y, 0), 1), 4)},
        )


def _of_camera(node: Camera2D) -> Iterator[Handle]:
    """Its view and its limits are upright in the world, however it is turned."""
    pose, view, limits, zoom = (
        global_pose(node),
        figures.camera_rect(node),
        figures.camera_limits(node),
        node.zoom,
    )

    def zoomed(to: Vector2) -> Values:
        share = max((pose.to_outer(to) - view.get_center()).abs() * 2 / view.size)
        return {"view_height": max(round(view.size.y * share * zoom, 2), LEAST)}

    def limited(name: str, axis: int, to: Vector2) -> Values:
        return {name: round(pose.to_outer(to)[axis], 4)}

    for side in _BOX[:4]:
        yield Handle("View height", pose.to_inner(view.get_center() + view.size * side / 2), zoomed)
    for side, word in zip(_BOX[4:], ("bottom", "right", "top", "left"), strict=True):
        name, place = f"limit_{word}", pose.to_inner(limits.get_center() + limits.size * side / 2)
        handle = Handle(
            f"{word.capitalize()} limit", place, functools.partial(limited, name, int(not side[0])), "round"
        )
        lifted: Callable[[], Values] = functools.partial(dict, {name: math.inf * sum(side)})
        yield (
            handle._replace(removed=lifted)
            if math.isfinite(getattr(node, name))
            else handle._replace(look="add")
        )
