"""Shows the shapes of bodies and areas, their contacts, joints, rays and hulls."""

from __future__ import annotations

import functools

import numpy as np

from tidewright.ecs.scene.node import is_instance_valid
from tidewright.ecs.scene.node2d import global_poses, parent_poses
from tidewright.ecs.world.color import Color
from tidewright.ecs.world.transform import Floats, Pose, rotated
from tidewright.ecs.world.vector import Point, Vector2
from tidewright.systems.overlays.overlay import Overlay, draw_arrows, draw_label
from tidewright.systems.physics import terrain
from tidewright.systems.physics.collider import geometry_of
from tidewright.systems.physics.geometry import edges_of
from tidewright.systems.physics.inspection import ASLEEP, contact_points, joint_lines, survey
from tidewright.systems.physics.joints import Joint2D
from tidewright.systems.physics.kernels.records import AREA, CHARACTER, RIGID, STATIC
from tidewright.systems.physics.probes import Readings, load_hulls
from tidewright.systems.physics.protocols import terrains_of
from tidewright.systems.physics.ray import RAYS
from tidewright.systems.render.canvas import Canvas
from tidewright.systems.ui import theme

KINDS = {
    STATIC: ("Static, or frozen", theme.PARCHMENT),
    RIGID: ("Rigid", theme.GOLD),
    ASLEEP: ("Asleep", Color.of("#a8895a")),
    CHARACTER: ("Character", Color.of("#9dea6b")),
    AREA: ("Area", Color.of("#e29bff")),
}
RAY_COLOR, CONTACT_COLOR = theme.EMBER, Color.of("#ff4d6d")
JOINT_COLOR = Color.of("#4df0d2")
EDGE = theme.INK.with_alpha(0.7)
ROW, SECOND_COLUMN = 21.0, 140.0


@functools.lru_cache(maxsize=1024)
def _outline(text_number: int, wide: float, tall: float) -> Floats:
    """(lines, 2, 2). A circle gets a spoke, to show it turning. An arrow points the way through a part."""
    lines: list[tuple[Point, Point]] = []
    for part in geometry_of(text_number).parts if wide and tall else ():
        part = part.placed(Pose(scale=Vector2(wide, tall)))
        lines += edges_of(part.outline(48))
        if any(part.up):
            middle, inner, _ = part.circles()
            tip, size = middle + Vector2(*part.up) * (inner + 0.25), Vector2(*part.up) * -0.12
            lines += [(middle, tip), (tip, tip + size.rotated(0.6)), (tip, tip + size.rotated(-0.6))]
        if len(part.points) == 1:
            lines.append((part.points[0], Vector2(part.radius, 0.0) + part.points[0]))
    return np.array(lines, np.float64).reshape(-1, 2, 2)


def _draw_lines(canvas: Canvas, lines: Floats, color: Color, pixels: float = 2.0) -> None:
    """With a dark edge, so that they read on any colour. A line of no length is a dot."""
    for shade, width in ((EDGE, pixels + 2), (color, pixels)):
        canvas.draw_multiline(lines[:, 0], lines[:, 1], shade, width / canvas.pixels_per_unit)


def _draw_dots(canvas: Canvas, points: Floats, color: Color, pixels: float = 7.0) -> None:
    _draw_lines(canvas, np.stack((points, points), axis=1), color, pixels)


class ColliderOverlay(Overlay):
    def title(self) -> str:
        return "Colliders and hulls"

    def _draw(self, canvas: Canvas) -> None:
        self._draw_hulls(canvas)
        self._draw_terrain(canvas)
        self._draw_colliders(canvas)
        self._draw_rays(canvas)
        self._draw_joints(canvas)
        _draw_dots(canvas, contact_points(self.get_tree()), CONTACT_COLOR)

    def _draw_hulls(self, canvas: Canvas) -> None:
        tree = self.get_tree()
        readings, (bodies, _, fault) = tree.world.resource(Readings), load_hulls(tree)
        outlines = readings.library.arrays
        for slot in np.unique(bodies["outline"]).tolist() if not fault else ():
            shape, alike = outlines.shapes[slot], bodies[bodies["outline"] == slot, None, None]
            edges = outlines.texels[shape["first_edge"] : shape["last_edge"]].reshape(-1, 2, 2)
            x = edges[..., 0] * shape["width"] * alike["scale_x"]
            y = edges[..., 1] * shape["height"] * alike["scale_y"]
            across = alike["pivot_x"] + alike["arm_x"] + x * alike["cos"] - y * alike["sin"]
            up = alike["pivot_y"] + alike["arm_y"] + x * alike["sin"] + y * alike["cos"]
            lines = np.stack((across, up), axis=-1).reshape(-1, 2, 2)
            canvas.draw_multiline(lines[:, 0], lines[:, 1], theme.SHALLOWS, 1.5 / canvas.pixels_per_unit)
        for (water,), hulls in readings.latest:
            fluid, points = readings.fluids[water["entity"]], hulls.points()
            if not is_instance_valid(fluid.node):
                continue
            ys = fluid.sample(points).level if hulls.side_view else points[1]
            _draw_dots(
                canvas, np.column_stack((points[0] + water["x"], ys + water["y"])), theme.SHALLOWS, 3.0
            )

    def _draw_terrain(self, canvas: Canvas) -> None:
        for one in terrains_of(self.get_tree()):
            width, height = one.size[0], min(one.wall_height, terrain.SKY) if one.side_view else one.size[1]
            corners = np.array([(0, height), (0, 0), (width, 0), (width, height), (0, height)])
            lines = np.stack((corners[:-1], corners[1:]), axis=1)[np.isfinite(terrain.limits_of(one))]
            if bed := one.bed():
                points = terrain.profile_of(bed)
                lines = np.concatenate((lines, np.stack((points[:-1], points[1:]), axis=1)))
            blocks = np.array(one.blocks()).reshape(-1, 4)[:, [0, 1, 2, 1, 2, 3, 0, 3]].reshape(-1, 4, 2)
            sides = np.stack((blocks, np.roll(blocks, 1, axis=1)), axis=2).reshape(-1, 2, 2)
            lines = np.concatenate((lines, sides))
            _draw_lines(canvas, lines + one.origin, KINDS[STATIC][1])

    def _draw_colliders(self, canvas: Canvas) -> None:
        tree = self.get_tree()
        view, kinds, shapes = survey(tree)
        colliders = global_poses(view, parent_poses(tree, view))
        looks = np.column_stack((kinds, shapes, colliders.scale))
        distinct, which = np.unique(looks, axis=0, return_inverse=True)
        for index, (kind, shapes, wide, tall) in enumerate(distinct.tolist()):
            rows = which.ravel() == index
            lines = rotated(_outline(int(shapes), wide, tall)[None], colliders.rotation[rows, None, None])
            lines += colliders.position[rows, None, None]
            _draw_lines(canvas, lines.reshape(-1, 2, 2), KINDS[int(kind)][1])

    def _draw_joints(self, canvas: Canvas) -> None:
        drawn = [joint_lines(joint) for joint in self.get_tree().root.find_children(Joint2D)]
        _draw_lines(
            canvas, np.array([line for lines, _ in drawn for line in lines]).reshape(-1, 2, 2), JOINT_COLOR
        )
        _draw_dots(
            canvas, np.array([dot for _, dots in drawn for dot in dots]).reshape(-1, 2), JOINT_COLOR, 9.0
        )

    def _draw_rays(self, canvas: Canvas) -> None:
        for ray in self.get_tree().get_nodes_in_group(RAYS):
            if ray.enabled:
                start, hit = ray.global_position, ray.get_hit()
                end = hit.position if hit else ray.to_global(ray.target_position)
                draw_arrows(canvas, np.array([start]), np.array([end - start]), RAY_COLOR)
                if hit:
                    _draw_dots(canvas, np.array([end]), CONTACT_COLOR)

    def legend_height(self) -> float:
        return 5 * ROW

    def draw_legend(self, canvas: Canvas, top_left: Vector2) -> None:
        for row, (name, color) in enumerate(KINDS.values()):
            place = top_left - (0, 8 + row * ROW)
            canvas.draw_rect(place - (0, 6), (20, 12), color, width=2)
            draw_label(canvas, name, place + (28, 0))
        hull, ray, contact, joint = (top_left + (SECOND_COLUMN, -8 - row * ROW) for row in range(4))
        _draw_lines(canvas, np.array([(joint, joint + (20, 0))]), JOINT_COLOR)
        _draw_dots(canvas, np.array([joint + (10, 0)]), JOINT_COLOR, 9.0)
        canvas.draw_rect(hull - (0, 6), (20, 12), theme.SHALLOWS, width=1.5)
        _draw_dots(canvas, np.array([hull + (6, 0), hull + (14, 0)]), theme.SHALLOWS, 3.0)
        draw_arrows(canvas, np.array([ray]), np.array([(20.0, 0.0)]), RAY_COLOR)
        _draw_dots(canvas, np.array([contact + (10, 0)]), CONTACT_COLOR)
        for place, name in ((hull, "Hull and probes"), (ray, "Ray"), (contact, "Contact"), (joint, "Joint")):
            draw_label(canvas, name, place + (28, 0))
