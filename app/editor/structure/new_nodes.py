"""The classes of node that can be added, and what a new one starts with."""

from __future__ import annotations

import inspect
from collections.abc import Sized
from typing import Any

from tidewright.ecs.files import builder, folders
from tidewright.ecs.files.values import required_arguments
from tidewright.ecs.scene.node import Node
from tidewright.ecs.scene.node2d import Node2D
from tidewright.ecs.scene.simulation_view import SimulationView
from tidewright.ecs.world.vector import Vector2
from tidewright.editor.classes import offered
from tidewright.editor.editor import Editor
from tidewright.editor.files.scene_text import NodePath
from tidewright.editor.files.toml_patch import Table
from tidewright.editor.stage import Stage
from tidewright.editor.structure.edits import free_path, with_new_node
from tidewright.editor.structure.outline import Outline
from tidewright.projects.progress import Progress
from tidewright.systems.liquid.node import Liquid2D
from tidewright.systems.navigation.path import Path2D
from tidewright.systems.physics.objects import CollisionObject2D
from tidewright.systems.physics.shape_nodes import CollisionPolygon2D
from tidewright.systems.render.arcade_node import Arcade2D
from tidewright.systems.render.camera import SCREEN, CanvasLayer
from tidewright.systems.render.height_field import HeightField2D
from tidewright.systems.render.lights import CanvasModulate
from tidewright.systems.render.parallax import Parallax2D
from tidewright.systems.render.shapes import Line2D, Polygon2D
from tidewright.systems.render.timed_drawings import TimedDrawings
from tidewright.systems.tiles.bodies import TileMapBody
from tidewright.systems.tiles.level import TiledMap
from tidewright.systems.tiles.tile_map import TileMapLayer
from tidewright.systems.ui.buttons import Button
from tidewright.systems.ui.containers import Panel
from tidewright.systems.ui.control import Control
from tidewright.systems.ui.labels import Label, TextureRect
from tidewright.systems.ui.rects import ColorRect, NinePatchRect
from tidewright.systems.water.node import Water2D

_SQUARE = [[-1, -1], [1, -1], [1, 1], [-1, 1]]
_BEND = [[-2, 0], [0, 1], [2, 0]]
_STARTS: list[tuple[Any, str, Any]] = [
    (CollisionObject2D, "shape", {"type": "RectangleShape2D", "size": [1, 1]}),
    (CollisionPolygon2D | Polygon2D, "polygon", _SQUARE),
    (Line2D | Path2D, "points", _BEND),
    (Label, "text", "Label"),
    (Button, "text", "Button"),
    (ColorRect | Panel | NinePatchRect | TextureRect, "size", [200, 120]),
]
_AT_ORIGIN = (
    Water2D, Liquid2D, TiledMap, TileMapLayer, Parallax2D, CanvasModulate,
    SimulationView, TimedDrawings, Arcade2D,
)  # fmt: skip


def addable_classes(editor: Editor) -> list[type[Node]]:
    """Without those that the engine makes itself."""
    kinds = (kind for kind in offered(editor, Node) if not issubclass(kind, Progress | TileMapBody))
    return [kind for kind in kinds if not (inspect.isabstract(kind) or required_arguments(kind))]


def middle_for(stage: Stage, parent: NodePath, middle: Vector2) -> Vector2 | None:
    """A level's new node goes where the author is looking. A part of a thing starts at the thing's origin."""
    is_thing = issubclass(stage.kinds.get((), Node), CollisionObject2D | Control | CanvasLayer)
    return None if parent or is_thing else middle.snapped((0.1, 0.1))


def add_new(editor: Editor, parent: NodePath, kind: type[Node], middle: Vector2) -> NodePath:
    """Beneath the root, it appears at `middle`, in the world; and a control, in the middle of the screen."""
    stage, text = editor.stage, editor.text
    with folders.importing(editor.folder):
        trial = builder.new_node(kind)
    holder: type = stage.kinds.get(parent, Node)
    if isinstance(trial, Control) and not (parent or issubclass(holder, Control | CanvasLayer)):
        layer, holder = _first(stage, CanvasLayer), CanvasLayer
        parent = layer or free_path(stage, (), "Screen")
        text = text if layer else with_new_node(text, parent, {"type": stage.reader.types.name_of(holder)})
    path = free_path(stage, parent, kind.__name__) if parent in stage.nodes else (*parent, kind.__name__)
    keys: Table = {"type": stage.reader.types.name_of(kind)} | _first_values(editor, path, trial)
    if isinstance(trial, Node2D) and not isinstance(trial, _AT_ORIGIN) and trial.position == (0, 0):
        if issubclass(holder, CanvasLayer):
            keys["position"] = [round(part) for part in SCREEN / 2]
        elif (spot := middle_for(stage, parent, middle)) is not None:
            inner = root.to_local(spot) if isinstance(root := stage.live(()), Node2D) else spot
            keys["position"] = [round(part, 1) for part in inner]
    editor.edit(f"Add {path[-1]}", with_new_node(text, path, keys), select=[path])
    return path


def _first(stage: Stage, wanted: type) -> NodePath | None:
    return next((path for path, kind in stage.kinds.items() if issubclass(kind, wanted)), None)


def _first_values(editor: Editor, path: NodePath, trial: Node) -> Table:
    """For those of its properties that its class leaves empty."""
    if trial.get_children():  # a script has dressed it
        return {}
    if isinstance(trial, HeightField2D) and not trial.water and trial.heights is None:
        if (water := _first(editor.stage, Water2D)) is None:
            return {"heights": [[0, 0], [0, 1]]}
        return {"water": Outline.of(editor.stage).spell(path, water, "")}
    if isinstance(trial, TiledMap) and not trial.map_file:
        maps = [file for file in editor.files() if file.suffix in (".tmx", ".tmj")]
        return {"map_file": maps[0].relative_to(editor.folder).as_posix()} if maps else {}
    starts = ((name, value) for kinds, name, value in _STARTS if isinstance(trial, kinds))
    return {name: value for name, value in starts if _is_empty(getattr(trial, name))}


def _is_empty(value: Any) -> bool:
    if isinstance(value, Vector2):
        return value == (0, 0)
    return value is None or (isinstance(value, Sized) and not len(value))
