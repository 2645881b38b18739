"""What is selected in a run: it is kept across seeks, picked with the mouse, and ringed."""

from __future__ import annotations

import math

from imgui_bundle import imgui

from tidewright.ecs.scene.internal import entity_of
from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.world import guard
from tidewright.ecs.world.scalars import clamp
from tidewright.ecs.world.vector import Vector2
from tidewright.editor.editor import Editor
from tidewright.editor.gui import style
from tidewright.editor.running.picture import Picture
from tidewright.tools.inspector.fields import TREE
from tidewright.tools.inspector.marker import RING, nearest_entity, pose_on_screen
from tidewright.tools.inspector.outline import describe


class Subject:
    """At a tick that lacks it, the tree is selected in its place, until it is there again."""

    def __init__(self, editor: Editor) -> None:
        self._editor, self._shown = editor, TREE
        self._entity, self._path = TREE, ""
        """The number of what is simulated, which every playing repeats; or else a node's path."""

    def take_from_stage(self, tree: Tree) -> None:
        """A run starts with the editor's selection, if it starts in that scene."""
        editor, scene = self._editor, tree.current_scene
        self._entity, self._path = TREE, ""
        if editor.selection and scene and editor.scene.as_posix().endswith(f"/{scene.scene_file_path}"):
            self._path = "/".join([scene.get_path(), *editor.selection[-1]])

    def follow(self) -> None:
        """Call before and after the run's tree changes."""
        editor, tree = self._editor, self._editor.run_tree
        if tree is not None and (chosen := editor.run_entity) != self._shown:
            node = tree.node_of(chosen)
            repeats = chosen > 0 and tree.world.store.name not in guard.for_show
            self._entity, self._path = (chosen, "") if repeats or node is None else (TREE, node.get_path())
        editor.run_entity = self._shown = TREE if tree is None else self._find(tree)

    def pick(self, picture: Picture) -> None:
        """What is nearest the mouse."""
        point = picture.to_screen(Vector2(*imgui.get_mouse_pos()))
        self._editor.run_entity = nearest_entity(picture.tree, point) or TREE
        self._entity, self._path = TREE, ""
        self._shown = TREE

    def ring(self, picture: Picture) -> None:
        entity, canvas = self._editor.run_entity, imgui.get_window_draw_list()
        pose = pose_on_screen(picture.tree, entity)
        if pose is None or not all(map(math.isfinite, (*pose.position, pose.rotation))):
            return
        place, margin = picture.to_window(pose.position), RING + 4
        low, high = picture.area.position + (margin, margin), picture.area.end - (margin, margin)
        center = Vector2(clamp(place.x, low.x, high.x), clamp(place.y, low.y, high.y))
        way = Vector2.from_angle(-pose.rotation) if center == place else center.direction_to(place)
        canvas.push_clip_rect(picture.room.position, picture.room.end, True)
        for color, width in ((style.BACKGROUND.with_alpha(0.7), 5.0), (style.ACCENT, 2.0)):
            canvas.add_circle(center, RING, style.packed(color), 0, width)
            canvas.add_line(center + way * RING, center + way * (RING + 9), style.packed(color), width)
        name = describe(picture.tree, entity)[0] + " (out of view)" * (not picture.area.has_point(place))
        size = Vector2(*imgui.calc_text_size(name)) + (14, 4)
        top = center.y + RING + 10 if center.y + RING + size.y < high.y else center.y - RING - 10 - size.y
        corner = Vector2(clamp(center.x - size.x / 2, low.x - RING, high.x + RING - size.x), top)
        canvas.add_rect_filled(corner, corner + size, style.packed(style.BACKGROUND.with_alpha(0.85)), 10)
        canvas.add_text(corner + (7, 2), style.packed(style.ACCENT), name)
        canvas.pop_clip_rect()

    def _find(self, tree: Tree) -> int:
        if self._path:
            node = tree.root.get_node_or_null(self._path)
            return TREE if node is None else entity_of(node)
        return self._entity if tree.world.exists(self._entity) else TREE
