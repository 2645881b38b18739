"""Shows the shapes of bodies."""

from __future__ import annotations

import numpy as np

from tidewright.ecs.transform import rotated
from tidewright.ecs.vector import Vector2
from tidewright.systems.debug.force_overlay import all_hulls
from tidewright.systems.debug.overlay import Overlay
from tidewright.systems.render.canvas import Canvas
from tidewright.systems.ui import theme
from tidewright.systems.water.hull import Hull
from tidewright.systems.water.probes import PROBE_X, PROBE_Y, Motion


class ColliderOverlay(Overlay):
    def title(self) -> str:
        return "Colliders and hulls"

    def _draw(self, canvas: Canvas) -> None:
        hulls, pixel = all_hulls(self.get_tree()), 1 / canvas.pixels_per_unit
        motion = Motion.of(self.get_tree(), hulls)

        def placed(unit_points: np.ndarray) -> np.ndarray:
            local = hulls[Hull.size][:, None] * unit_points + hulls[Hull.offset][:, None]
            return motion.position[:, None] + rotated(local, motion.rotation[:, None])

        corners = placed(np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)]))
        canvas.draw_multiline(corners, np.roll(corners, 1, axis=1), theme.SHALLOWS, 1.5 * pixel)
        probes = placed(np.stack((PROBE_X, PROBE_Y), axis=1))
        canvas.draw_multiline(probes, probes, theme.PARCHMENT, 3.5 * pixel)

    def legend_height(self) -> float:
        return 22

    def draw_legend(self, canvas: Canvas, top_left: Vector2) -> None:
        canvas.draw_line(top_left - (0, 8), top_left + (22, -8), theme.SHALLOWS, 2)
        canvas.draw_string("Hull, with its probes", top_left + (30, -8), 13, theme.PARCHMENT)
