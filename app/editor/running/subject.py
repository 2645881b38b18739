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
from tidewright.editor.viewport import ink
from tidewright.editor.viewport.picking import entity_at
from tidewright.systems.render.plugin import Display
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
        """What is drawn under the mouse, or else whose origin is nearest."""
        tree, point = picture.tree, picture.to_screen(Vector2(*imgui.get_mouse_pos()))
        drawn = entity_at(tree, tree.world.resource(Display).view.to_outer(point), picture.zoom)
        self._editor.run_entity = drawn or nearest_entity(tree, point) or TREE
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
        ink.circle(center, RING, style.ACCENT, 2)
        ink.stroke([center + way * RING, center + way * (RING + 9)], style.ACCENT, 2)
        name = describe(picture.tree, entity)[0] + " (out of view)" * (not picture.area.has_point(place))
        above = center.y + 2 * RING + 10 > high.y
        ink.label(center + (0, (RING + 10) * (-1 if above else 1)), name, style.ACCENT, (0.5, float(above)))
        canvas.pop_clip_rect()

    def _find(self, tree: Tree) -> int:
        if self._path:
            node = tree.root.get_node_or_null(self._path)
            return TREE if node is None else entity_of(node)
        return self._entity if tree.world.exists(self._entity) else TREE
