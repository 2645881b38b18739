"""Shows where each agent means to go, and the curves of paths."""

from __future__ import annotations

import numpy as np

from tidewright.ecs.scene.node2d import Node2D
from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.world.color import ColorLike
from tidewright.ecs.world.vector import Vector2
from tidewright.systems.navigation.agent import AGENTS, NavigationAgent2D
from tidewright.systems.navigation.path import PATHS
from tidewright.systems.overlays.overlay import Overlay, draw_key
from tidewright.systems.render.canvas import Canvas
from tidewright.systems.ui import theme

COLORS = {"To its target": "#a6f05a", "As near as it can": "#ff7a3c", "Path2D": "#e29bff"}
OPEN, BLOCKED, CURVE = COLORS.values()


def has_paths(tree: Tree) -> bool:
    return bool(tree.get_nodes_in_group(AGENTS) or tree.get_nodes_in_group(PATHS))


class PathOverlay(Overlay):
    def title(self) -> str:
        return "Paths"

    def _draw(self, canvas: Canvas) -> None:
        for path in self.get_tree().get_nodes_in_group(PATHS):
            _draw_line(canvas, [path.to_global(point) for point in path.curve.get_baked_points()], CURVE)
        for agent in self.get_tree().get_nodes_in_group(AGENTS):
            _draw_agent(canvas, agent)

    def legend_height(self) -> float:
        return 42

    def draw_legend(self, canvas: Canvas, top_left: Vector2) -> None:
        for index, (name, color) in enumerate(COLORS.items()):
            draw_key(canvas, top_left + (index % 2 * 150, -8 - index // 2 * 20), color, name)


def _draw_agent(canvas: Canvas, agent: NavigationAgent2D) -> None:
    body, target, pixel = agent.get_parent(), agent.target_position, 1 / canvas.pixels_per_unit
    if target is None or agent.is_target_reached() or not isinstance(body, Node2D):
        return
    color = OPEN if agent.is_target_reachable() else BLOCKED
    ahead = agent.get_current_navigation_path()[agent.get_current_navigation_path_index() :]
    _draw_line(canvas, [body.global_position, *ahead], color)
    for point in ahead:
        canvas.draw_circle(point, 4 * pixel, color)
    canvas.draw_circle(target, max(agent.target_desired_distance, 7 * pixel), color, width=2 * pixel)


def _draw_line(canvas: Canvas, points: list[Vector2], color: ColorLike) -> None:
    if len(points) > 1:
        for shade, pixels in ((theme.INK.with_alpha(0.7), 3.8), (color, 2.2)):
            canvas.draw_polyline(np.array(points), shade, pixels / canvas.pixels_per_unit)
