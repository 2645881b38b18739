"""Shows the water's forces on each hull."""

from __future__ import annotations

import numpy as np

from tidewright.ecs.tables import View
from tidewright.ecs.transform import Transform, Velocity
from tidewright.ecs.tree import Tree
from tidewright.ecs.vector import Vector2
from tidewright.systems.debug.overlay import Overlay, draw_arrows, draw_key, round_up
from tidewright.systems.physics.body import Body, G, gravity_of
from tidewright.systems.render.canvas import Canvas
from tidewright.systems.render.plugin import Display
from tidewright.systems.ui import theme
from tidewright.systems.water.hull import Hull
from tidewright.systems.water.probes import Motion

KEY_LENGTH = 60.0
WEIGHT_COLOR = "#fbf1dc"
FORCES = {
    "Buoyancy": (Hull._buoyancy, "#6fd6cf"),
    "Drag": (Hull._drag, "#ff7a3c"),
    "Wave drift": (Hull._drift, "#ffe14d"),
    "Planing lift": (Hull._lift, "#e29bff"),
}


def all_hulls(tree: Tree) -> View:
    return tree.world.view(Transform, Velocity, Body, Hull)


class ForceOverlay(Overlay):
    key_newtons = 1000.0

    def title(self) -> str:
        return "Forces on each hull"

    def _draw(self, canvas: Canvas) -> None:
        tree = self.get_tree()
        if not len(hulls := all_hulls(tree)):
            return
        weight = (hulls[Body.mass] * hulls[Body.gravity_scale])[:, None] * gravity_of(tree)
        # Seen from above, weight is out of sight and the forces that remain are far smaller.
        self.key_newtons = round_up(float(np.median(hulls[Body.mass])) * G * (1.0 if weight.any() else 0.1))
        metres_per_newton = KEY_LENGTH * tree.world.resource(Display).view.scale.x / self.key_newtons
        centers = Motion.of(tree, hulls).position
        draw_arrows(canvas, centers, weight * metres_per_newton, WEIGHT_COLOR)
        for field, color in FORCES.values():
            draw_arrows(canvas, centers, hulls[field] * metres_per_newton, color, 2.6)

    def legend_height(self) -> float:
        return 62

    def draw_legend(self, canvas: Canvas, top_left: Vector2) -> None:
        keys = [("Weight", WEIGHT_COLOR), *((name, color) for name, (_, color) in FORCES.items())]
        for index, (name, color) in enumerate(keys):
            draw_key(canvas, top_left + (index % 2 * 150, -8 - index // 2 * 20), color, name)
        draw_key(
            canvas, top_left + (150, -48), theme.PARCHMENT, f"= {self.key_newtons / 1000:g} kN", KEY_LENGTH
        )
