"""The outline or the icon that stands for a node that draws nothing, or that has a painter of its own."""

from __future__ import annotations

import math
from typing import Literal, NamedTuple

import numpy as np

from tidewright.ecs.scene.internal import ancestors
from tidewright.ecs.scene.node2d import Node2D, global_pose
from tidewright.ecs.world.color import Color
from tidewright.ecs.world.rect import Rect2
from tidewright.ecs.world.transform import Pose
from tidewright.ecs.world.vector import Vector2
from tidewright.editor.gui import style
from tidewright.editor.viewport import ink
from tidewright.editor.viewport.plane import CIRCLE, Points, line, ring
from tidewright.systems.audio.positional import AudioListener2D, AudioStreamPlayer2D
from tidewright.systems.liquid.node import Liquid2D
from tidewright.systems.liquid.plumbing import LiquidDrain2D, LiquidTap2D
from tidewright.systems.navigation.path import Path2D
from tidewright.systems.physics import shapes
from tidewright.systems.physics.area import Area2D
from tidewright.systems.physics.joints import DampedSpringJoint2D, Joint2D, LongJoint2D
from tidewright.systems.physics.objects import CollisionObject2D
from tidewright.systems.physics.ray import Cast2D, ShapeCast2D
from tidewright.systems.physics.shape_nodes import CollisionPolygon2D, CollisionShape2D, ShapeNode2D
from tidewright.systems.render.camera import SCREEN, Camera2D, CanvasLayer
from tidewright.systems.render.gl.renderer import renderer
from tidewright.systems.render.gl.sprite_items import shown_part
from tidewright.systems.render.height_field import HeightField2D
from tidewright.systems.render.kernels.sprites import PIXELS_PER_METRE
from tidewright.systems.render.lights import CanvasModulate, LightOccluder2D, PointLight2D
from tidewright.systems.render.particles import GPUParticles2D
from tidewright.systems.render.shapes import Line2D, Polygon2D
from tidewright.systems.render.sprites import Sprite, Sprite2D
from tidewright.systems.tiles.bodies import TileMapBody
from tidewright.systems.tiles.tile_map import TileMapLayer
from tidewright.systems.ui.control import Control
from tidewright.systems.water.node import Water2D

BODY, AREA, JOINT = Color.of("#7cc4ff"), Color.of("#9be08a"), Color.of("#ff9ec7")
LIGHT, PLAIN = Color.of("#ffe9a8"), style.TEXT
CROSS = "+"
"""In place of an icon's name."""
FLUIDS = Water2D, Liquid2D
_EFFECTS = GPUParticles2D, AudioStreamPlayer2D, AudioListener2D, PointLight2D
NEAR = 2.0
"""Metres from its parent's origin."""
_ICONS: dict[type, tuple[str, Color]] = {
    Camera2D: ("video", ink.CAMERA),
    PointLight2D: ("lightbulb", LIGHT),
    CanvasModulate: ("moon", LIGHT),
    AudioStreamPlayer2D: ("volume-high", PLAIN),
    AudioListener2D: ("headphones", PLAIN),
    GPUParticles2D: ("wand-magic-sparkles", PLAIN),
    HeightField2D: ("mountain", PLAIN),
    Joint2D: ("link", JOINT),
    LiquidTap2D: ("faucet-drip", style.WATER),
    LiquidDrain2D: ("arrows-to-circle", style.WATER),
}


class Figure(NamedTuple):
    lines: tuple[Points, ...] = ()
    """In the node's own units."""
    color: Color | None = None
    """With none, it is drawn only while it is selected."""
    inside: Literal["", "picture", "shape", "water"] = ""
    """What a click within a closed line finds."""
    icon: str = ""


def is_on_screen(node: Node2D) -> bool:
    return any(isinstance(one, CanvasLayer) for one in ancestors(node))


def has_picture(node: Node2D) -> bool:
    """Whether it draws something itself."""
    return hasattr(node, "_draw") or (node.has_component(Sprite) and bool(node.get_component(Sprite).texture))


def would_cover_parent(node: Node2D) -> bool:
    """A boat's smoke, sound and lamp have icons only while they are selected."""
    parent = node.get_parent()
    if not isinstance(node, _EFFECTS) or not isinstance(parent, Node2D) or node.position.length() > NEAR:
        return False
    return has_picture(parent) or isinstance(parent, CollisionObject2D)


def own_shape(node: CollisionObject2D) -> shapes.Shape2D | None:
    """With no shape at all, it is a box."""
    shaped = isinstance(node, TileMapBody) or any(isinstance(one, ShapeNode2D) for one in node.get_children())
    return node.shape or (None if shaped else shapes.RectangleShape2D())


def sprite_rect(node: Sprite2D) -> Rect2:
    sprite, atlas = node.get_component(Sprite), renderer().kit.atlas
    if not (size := sprite.size.abs()).x:
        region = [round(side) for side in sprite.region_rect]
        part = shown_part(atlas, sprite.texture, sprite.hframes, sprite.vframes, sprite.frame, region)
        size = Vector2(*(part[2:] if part else atlas.size_of(sprite.texture)))
        size /= 1 if is_on_screen(node) else PIXELS_PER_METRE
    return Rect2(sprite.offset - size / 2, size)


def far_end(node: LongJoint2D, metres: float) -> Vector2:
    """In its own units. A joint's length is not scaled."""
    return Vector2(0.0, -metres / (abs(global_pose(node).scale.y) or 1.0))


def camera_rect(node: Camera2D) -> Rect2:
    """In the world, but for its limits."""
    size = SCREEN * (node.view_height / max(node.zoom, 1e-6) / SCREEN.y)
    return Rect2(node.global_position + node.offset - size / 2, size)


def camera_limits(node: Camera2D) -> Rect2:
    """In the world. A side with no limit is a little outside the view."""
    loose = camera_rect(node).grow(camera_rect(node).size.y / 25)
    given = node.limit_left, node.limit_bottom, node.limit_right, node.limit_top
    left, bottom, right, top = (
        limit if math.isfinite(limit) else side
        for limit, side in zip(given, (*loose.position, *loose.end), strict=True)
    )
    return Rect2(left, bottom, right - left, top - bottom)


def outline_of(shape: shapes.Shape2D) -> Points:
    match shape:
        case shapes.RectangleShape2D():
            return ring(Rect2(Vector2(*shape.size) / -2, shape.size))
        case shapes.CircleShape2D():
            return CIRCLE * shape.radius
        case shapes.CapsuleShape2D():
            cap = CIRCLE[: len(CIRCLE) // 2 + 1] * shape.radius + 1j * (shape.height / 2 - shape.radius)
            return np.concatenate((cap, -cap, cap[:1]))
        case shapes.SegmentShape2D():
            return line((shape.a, shape.b))
    return line(shape.points, getattr(shape, "closed", True))


def _arrow(tip: Vector2) -> Points:
    end = complex(*tip)
    barb = -end * min(0.25, 0.35 / max(abs(end), 1e-9))
    return np.array([0, end, end + barb * (1 + 0.5j), end, end + barb * (1 - 0.5j)])


def _joint_line(node: LongJoint2D) -> Points:
    end = complex(*far_end(node, node.length))
    if not isinstance(node, DampedSpringJoint2D):
        return np.array([0, end])
    coils = np.linspace(0.2, 0.8, 10) + 0.06j * (-1) ** np.arange(10)
    return np.asarray(end * np.concatenate(([0, 0.17], coils, [0.83, 1])))


def _shape_figure(node: Node2D, outline: Points) -> Figure:
    color = (
        AREA
        if isinstance(node if isinstance(node, CollisionObject2D) else node.get_parent(), Area2D)
        else BODY
    )
    return Figure((outline,), style.DIM if getattr(node, "disabled", False) is True else color, "shape")


def figure_of(node: Node2D) -> Figure | None:
    try:
        figure = _figure(node)
    except Exception:  # a script may have given one of these names to something else
        return None
    if figure and not all(np.isfinite(points).all() for points in figure.lines):
        return None
    return figure


def _figure(node: Node2D) -> Figure | None:
    icon, color = next((_ICONS[kind] for kind in type(node).__mro__ if kind in _ICONS), ("", PLAIN))
    match node:
        case Sprite2D() if node.texture:
            return Figure((ring(sprite_rect(node)),), None, "picture") if node.material else None
        case Sprite2D():
            return Figure((), PLAIN, icon="image")
        case Control():
            return Figure(
                (ring(Rect2((0, 0), node.size)),), None, "picture" if has_picture(node) else "shape"
            )
        case Water2D() | Liquid2D():
            return Figure((ring(Rect2((0, 0), node.size)),), None, "water")
        case CollisionObject2D():
            return _shape_figure(node, outline_of(shape)) if (shape := own_shape(node)) else None
        case CollisionShape2D():
            return _shape_figure(node, outline_of(node.shape))
        case CollisionPolygon2D() if node.polygon:
            return _shape_figure(node, line(node.polygon, True))
        case Polygon2D() if len(node.polygon):
            return Figure((line(node.polygon, True),), None, "picture")
        case Line2D() if len(node.points):
            return Figure((line(node.points, node.closed),))
        case Path2D() if len(node.points) > 1:
            return Figure((line(node.curve.get_baked_points()),), AREA)
        case LightOccluder2D() if node.occluder and node.occluder.polygon:
            return Figure((line(node.occluder.polygon, node.occluder.closed),), LIGHT, "shape")
        case LightOccluder2D() if node.occluder is None:
            return None  # it has its parent's shape
        case ShapeCast2D():
            outline, target = outline_of(node.shape), Vector2(*node.target_position)
            return Figure((_arrow(target), outline, outline + complex(*target)), style.ERROR)
        case Cast2D():
            return Figure((_arrow(Vector2(*node.target_position)),), style.ERROR)
        case LongJoint2D():
            return Figure((_joint_line(node),), color, icon=icon)
        case TileMapLayer():
            x, y, columns, rows = node.get_used_rect()
            cell = node.map_to_local((1, 1)) - node.map_to_local((0, 0))
            return Figure((ring(Rect2(node.map_to_local((x, y)) - cell / 2, cell * (columns, rows))),))
    if icon or not (has_picture(node) or node.get_child_count()):
        return Figure((), color, icon=icon or CROSS)
    return None


def reach_of(node: Node2D) -> list[Points]:
    """More lines for a selected node: how far it shines, is heard or sees, and what it holds."""
    pose = global_pose(node)
    unscaled = Pose(scale=pose.scale)

    def own(frame: Pose, points: Points) -> Points:
        return line(frame.to_inner((point.real, point.imag)) for point in points.tolist())

    match node:
        case PointLight2D() if not node.texture:
            return [CIRCLE * node.radius + complex(*node.offset)]
        case AudioStreamPlayer2D():
            return [own(unscaled, CIRCLE * node.max_distance)]
        case LiquidDrain2D():
            return [own(unscaled, CIRCLE * node.radius)]
        case LiquidTap2D():
            return [own(unscaled, _arrow(Vector2(0.0, -node.speed / 3)))]
        case Camera2D():
            return [own(pose, ring(rect)) for rect in (camera_rect(node), camera_limits(node))]
        case Joint2D():
            ends = Vector2(), far_end(node, node.length) if isinstance(node, LongJoint2D) else Vector2()
            named = (
                node.get_node_or_null(one) if one and isinstance(one, str) else one
                for one in (node.node_a, node.node_b)
            )
            return [
                line((end, node.to_local(body.global_position)))
                for end, body in zip(ends, named, strict=True)
                if isinstance(body, Node2D)
            ]
    return []
