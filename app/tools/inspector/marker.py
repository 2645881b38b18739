"""Marks the selection where it is drawn, and picks a new one with the mouse."""

from __future__ import annotations

import numpy as np

from tidewright.ecs.scene.internal import ancestors
from tidewright.ecs.scene.node import Node
from tidewright.ecs.scene.node2d import Node2D, global_pose
from tidewright.ecs.scene.signal import Signal
from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.world.scalars import clamp
from tidewright.ecs.world.transform import Pose, Transform
from tidewright.ecs.world.vector import Vector2
from tidewright.systems.render import glyphs
from tidewright.systems.render.camera import CanvasLayer
from tidewright.systems.render.canvas import Canvas
from tidewright.systems.render.placement import Layout, Placement
from tidewright.systems.render.plugin import Display
from tidewright.systems.ui import theme
from tidewright.systems.ui.control import Control
from tidewright.systems.ui.labels import elided
from tidewright.tools.inspector.fields import TREE
from tidewright.tools.inspector.outline import describe

RING = 15.0
PICKING_REACH = 80.0


def _on_screen(node: Node) -> bool:
    return any(isinstance(one, CanvasLayer) for one in ancestors(node))


def pose_on_screen(tree: Tree, entity: int) -> Pose | None:
    world, node = tree.world, tree.node_of(entity)
    if not world.exists(entity) or not world.has(entity, Transform):
        return None
    own = world.get(entity, Transform)
    pose = global_pose(node) if isinstance(node, Node2D) else Pose(own.position, own.rotation)
    if node is not None and _on_screen(node):
        return pose
    view = world.resource(Display).view
    return Pose(view.to_inner(pose.position), pose.rotation - view.rotation)


def nearest_entity(tree: Tree, point: Vector2) -> int | None:
    """The visible thing in the world with its origin nearest a point of the screen, simulated if tied."""
    placed, view = Placement(tree, Layout(tree), 1.0).placed, tree.world.resource(Display).view
    entities, (x, y) = tree.world.store.tables.entities[: len(placed)], view.to_outer(point)
    distances = np.hypot(placed["x"] - x, placed["y"] - y) / view.scale.x + (entities < 0)
    near = np.flatnonzero(placed["visible"] & ~placed["on_screen"] & (distances < PICKING_REACH))
    return int(entities[near[distances[near].argmin()]]) if len(near) else None


class Marker(Control):
    """Covers the screen, and takes a click only while its `mouse_filter` is "stop"."""

    subject: int = TREE
    covered: tuple[float, float] = (0.0, 0.0)
    """How much of the screen's left and right is hidden. The mark stays between, and points the way."""
    picked = Signal[int]()

    def _covers(self, point: Vector2) -> bool:
        return self.get_tree().world.resource(Display).screen.has_point(point)

    def _press(self, point: Vector2 | None) -> None:
        if point is not None and (entity := nearest_entity(self.get_tree(), point)) is not None:
            self.picked.emit(entity)

    def _draw(self, canvas: Canvas) -> None:
        tree, pointer = self.get_tree(), self._gui.pointer
        if self._hovered and pointer is not None:
            canvas.draw_circle(pointer, RING, theme.SHALLOWS, width=2)
        pose = pose_on_screen(tree, self.subject)
        if pose is None or not np.isfinite([*pose.position, pose.rotation]).all():
            return
        node: Node | None = tree.node_of(self.subject)
        if isinstance(node, Control) and _on_screen(node):
            size = node.size * pose.scale
            canvas.draw_rect(pose.position - (3, 3), size + (6, 6), theme.GOLD, radius=5, width=2)
            return
        screen = tree.world.resource(Display).screen
        low, high = screen.position + (self.covered[0], 16), screen.end - (self.covered[1], 16)
        center = Vector2(*np.clip(pose.position, low, high).tolist())
        if outside := center != pose.position:
            ways = [(center.direction_to(pose.position), theme.GOLD)]
        else:
            along = Vector2.from_angle(pose.rotation)
            ways = [(along, theme.EMBER), (Vector2(-along.y, along.x), theme.SHALLOWS)]
        canvas.draw_circle(center, RING + 1.5, theme.INK.with_alpha(0.7), width=5.5)
        canvas.draw_circle(center, RING, theme.GOLD, width=2.5)
        for way, color in ways:
            canvas.draw_line(center, center + way * (RING + 11), theme.INK.with_alpha(0.7), 5)
            canvas.draw_line(center, center + way * (RING + 11), color, 2.5)
        name = elided(describe(tree, self.subject)[0], 12, 200, True) + " (out of view)" * outside
        width = glyphs.text_width(name, 12, True) + 16
        left = clamp(center.x - width / 2, low.x, high.x - width)
        bottom = center.y - RING - 28 if center.y > low.y + 44 else center.y + RING + 16
        canvas.draw_rect((left, bottom), (width, 20), theme.INK.with_alpha(0.9), radius=10)
        canvas.draw_string(name, (left + 8, bottom + 10), 12, theme.GOLD, bold=True)
