"""Shows the water's forces on each hull, and any that a game reports."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import Protocol, runtime_checkable

import numpy as np

from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.world.tables import View
from tidewright.ecs.world.transform import Floats, Transform, Velocity
from tidewright.ecs.world.vector import Point, Vector2
from tidewright.systems.liquid.patch import all_liquids, pressed_by
from tidewright.systems.overlays.overlay import Overlay, draw_arrows, draw_key, draw_label, round_up
from tidewright.systems.physics.body import Body, G, gravity_of
from tidewright.systems.physics.hull import FORCES, Hull
from tidewright.systems.physics.probes import Motion
from tidewright.systems.render.canvas import Canvas
from tidewright.systems.ui import theme

KEY_LENGTH = 60.0
COLORS = dict(zip(("Weight", *FORCES), ("#fbf1dc", "#6fd6cf", "#ff7a3c", "#ffe14d", "#e29bff"), strict=True))
COLORS["Pressure"] = "#ff5c7a"
OTHER_COLORS = ("#a6f05a", "#ff8fb8", "#8fb8ff")
GROUP = "forces"
Arrows = tuple[str, Floats, Floats]


@runtime_checkable
class ForceSource(Protocol):
    """A node in `GROUP`, which reports a game's own forces."""

    def get_forces(self) -> Iterable[tuple[str, Point, Point]]:
        """A name, a global position and newtons for each."""


@runtime_checkable
class Outlined(Protocol):
    """A node in `GROUP` that also shows what its forces act on."""

    def get_outlines(self) -> Iterable[Sequence[Point]]:
        """The global corners of each thing."""


def all_hulls(tree: Tree) -> View:
    return tree.world.view(Transform, Velocity, Body, Hull)


class ForceOverlay(Overlay):
    key_newtons = 0.0
    colors: dict[str, str] = {}
    """Of each force that has been drawn, for the legend."""

    def title(self) -> str:
        return "Forces"

    def _draw(self, canvas: Canvas) -> None:
        self._draw_outlines(canvas)
        arrows = [*self._on_hulls(), *self._on_others()]
        if not self.key_newtons:
            return
        metres_per_newton = KEY_LENGTH * self._metres_per_unit() / self.key_newtons
        for name, places, newtons in arrows:
            if name not in self.colors:
                others = len(self.colors.keys() - COLORS.keys())
                self.colors[name] = COLORS.get(name, OTHER_COLORS[others % len(OTHER_COLORS)])
            draw_arrows(canvas, places, newtons * metres_per_newton, self.colors[name], 2.6)

    def _draw_outlines(self, canvas: Canvas) -> None:
        nodes = [node for node in self.get_tree().get_nodes_in_group(GROUP) if isinstance(node, Outlined)]
        for corners in (corners for node in nodes for corners in node.get_outlines() if len(corners)):
            for color, width in ((theme.INK, 4.5), (theme.PARCHMENT, 2.0)):
                canvas.draw_polyline([*corners, corners[0]], color, width / canvas.pixels_per_unit)

    def _on_hulls(self) -> list[Arrows]:
        tree = self.get_tree()
        if not len(hulls := all_hulls(tree)):
            return []
        weight = (hulls[Body.mass] * hulls[Body.gravity_scale])[:, None] * gravity_of(tree)
        # Seen from above, weight is out of sight and the forces that remain are far smaller.
        self.key_newtons = round_up(float(np.median(hulls[Body.mass])) * G * (1.0 if weight.any() else 0.1))
        centers = Motion.of(tree, hulls).position
        forces = {"Weight": weight} | {name: hulls[field] for name, field in FORCES.items()}
        if liquids := all_liquids(tree):  # its whole force on a rigid body is kept as buoyancy
            pressed = np.isin(hulls.entities, np.concatenate([pressed_by(one) for one in liquids]))[:, None]
            forces |= {"Buoyancy": forces["Buoyancy"] * ~pressed, "Pressure": forces["Buoyancy"] * pressed}
            forces = {name: newtons for name, newtons in forces.items() if newtons.any()}
        return [(name, centers, newtons) for name, newtons in forces.items()]

    def _on_others(self) -> list[Arrows]:
        """With no hulls, the first forces to be seen set the scale, so that it holds still."""
        nodes = [node for node in self.get_tree().get_nodes_in_group(GROUP) if isinstance(node, ForceSource)]
        arrows = [
            (name, np.array([place], float), np.array([newtons], float))
            for node in nodes
            for name, place, newtons in node.get_forces()
        ]
        sizes = [size for _, _, newtons in arrows if 0 < (size := math.hypot(*newtons[0])) < math.inf]
        if sizes and not self.key_newtons:
            self.key_newtons = round_up(float(np.median(sizes)) / 2)
        return arrows

    def legend_height(self) -> float:
        return 2 + 20 * (len(self.colors) // 2 + 1)

    def draw_legend(self, canvas: Canvas, top_left: Vector2) -> None:
        def place(index: int) -> Vector2:
            return top_left + (index % 2 * 150, -8 - index // 2 * 20)

        if not self.colors:
            draw_label(canvas, "Nothing floats here.", place(0))
            return
        for index, (name, color) in enumerate(self.colors.items()):
            draw_key(canvas, place(index), color, name)
        scale = f"= {self.key_newtons / 1000:g} kN"
        draw_key(canvas, place(len(self.colors)), theme.PARCHMENT, scale, KEY_LENGTH)
