"""Finds the stage's waters and liquids, and what their file says of them."""

from __future__ import annotations

from dataclasses import MISSING
from typing import Any, TypeVar

from tidewright.ecs.files.text import SceneError
from tidewright.ecs.files.writer import Writer
from tidewright.ecs.scene.node import Node
from tidewright.ecs.scene.node2d import Node2D, global_pose
from tidewright.ecs.scene.properties import property_info
from tidewright.ecs.world.rect import Rect2
from tidewright.ecs.world.vector import Vector2
from tidewright.editor.editor import Editor
from tidewright.editor.files.scene_text import NodePath
from tidewright.editor.files.toml_spans import Key
from tidewright.editor.stage import Stage
from tidewright.systems.liquid.node import Liquid2D
from tidewright.systems.liquid.patch import all_liquids
from tidewright.systems.water.authoring import heights_of
from tidewright.systems.water.node import Water2D, all_waters

Fluid = Water2D | Liquid2D
F = TypeVar("F", bound=Fluid)
Value = tuple[NodePath, Key, Any]


def all_fluids(stage: Stage) -> list[Fluid]:
    return [*all_waters(stage.tree), *all_liquids(stage.tree)]


def upright(stage: Stage, *kinds: type[F]) -> list[F]:
    """Those that the tools can work on. A cosmetic water may be turned or scaled, for show."""
    poses = ((one, global_pose(one)) for one in all_fluids(stage))
    return [
        one for one, pose in poses if isinstance(one, kinds) and not pose.rotation and pose.scale == (1, 1)
    ]


def is_side_view(fluid: Fluid) -> bool:
    return isinstance(fluid, Water2D) and fluid.side_view


def bounds_of(fluid: Fluid) -> Rect2:
    """In the world. A side view's reach from beneath its bed to above its ground and its water."""
    if not (isinstance(fluid, Water2D) and fluid.side_view):
        return Rect2(fluid.global_position, fluid.size)
    bottom, top = heights_of(fluid)
    return Rect2(fluid.global_position + (0, bottom), (fluid.size[0], top - bottom))


def selected(editor: Editor, *kinds: type[F]) -> F | None:
    found = (one for one in upright(editor.stage, *kinds) if editor.stage.paths.get(one) in editor.selection)
    return next(found, None)


def fluid_at(editor: Editor, point: Vector2, *kinds: type[F], reach: float = 0.0) -> F | None:
    """Of those within `reach`, the selected one or else the smallest. A side view has its sky too."""

    def holds(fluid: Fluid) -> bool:
        area = bounds_of(fluid).grow(reach)
        sky = Rect2(area.position, area.size + (0, area.size.x / 2 * is_side_view(fluid)))
        return sky.has_point(point)

    def distance(fluid: Fluid) -> tuple[float, float]:
        return max(point.y - bounds_of(fluid).end.y, 0), bounds_of(fluid).get_area()

    near = [one for one in upright(editor.stage, *kinds) if holds(one)]
    chosen = selected(editor, *kinds)
    return chosen if chosen in near else min(near, key=distance, default=None)


def path_of(editor: Editor, node: Node) -> NodePath:
    if node not in editor.stage.paths:
        raise SceneError(f"A script adds {node.name}, so the scene file cannot change it.")
    return editor.stage.paths[node]


def written(editor: Editor, node: Node, name: str) -> Any:
    """A property as TOML: what the file says, or else what the node would have without it."""
    path = path_of(editor, node)
    if (raw := editor.text.get(path, (name,))) is not MISSING:
        return raw
    base = editor.stage.inherited(path) or node
    kind: type = type(base)
    return Writer(editor.scene, set()).write(getattr(base, name), property_info(kind, name).type, base)


def setting(editor: Editor, node: Node, name: str, raw: Any) -> Value:
    """An empty value removes the key, unless the node would then inherit another."""
    path = path_of(editor, node)
    if raw is None or raw in ([], {}):
        inherited = getattr(editor.stage.inherited(path), name, None)
        absent = inherited is None or (hasattr(inherited, "__len__") and not len(inherited))
        raw = MISSING if absent else {"type": "None"} if raw is None else raw
    return path, (name,), raw


def tidy(number: float, places: int = 2) -> float:
    rounded = round(float(number), places)
    return int(rounded) if rounded.is_integer() else rounded


def placed(holder: Node | None, point: Vector2) -> list[float]:
    """A point of the world, as the position of a child of `holder`."""
    return [
        tidy(part) for part in (global_pose(holder).to_inner(point) if isinstance(holder, Node2D) else point)
    ]
