"""Adding, renaming, moving and deleting nodes. Each is one step of the history, or raises a `SceneError`."""

from __future__ import annotations

import math
from collections.abc import Container, Iterable, Iterator
from dataclasses import MISSING
from typing import Any

from tidewright.ecs.files.text import SceneError
from tidewright.ecs.scene.node import Node
from tidewright.ecs.scene.node2d import Node2D, global_pose
from tidewright.ecs.world.transform import IDENTITY, Pose
from tidewright.ecs.world.vector import Vector2
from tidewright.editor.editor import Editor
from tidewright.editor.files.scene_text import Block, NodePath, SceneText, path_text
from tidewright.editor.files.toml_patch import Table, is_same
from tidewright.editor.files.toml_spans import Key
from tidewright.editor.stage import Stage
from tidewright.editor.structure.blocks import BlockList, Part, with_keys
from tidewright.editor.structure.outline import is_within
from tidewright.editor.structure.restructuring import (
    Restructuring,
    check_own,
    child_names,
    label_of,
    name_at,
    outermost,
)
from tidewright.systems.ui.control import Control


def free_name(wanted: str, taken: Container[str]) -> str:
    stem = wanted.rstrip("0123456789")
    name, number = wanted, int(wanted[len(stem) :] or 1)
    while name in taken:
        number += 1
        name = f"{stem}{number}"
    return name


def add_node(editor: Editor, parent: NodePath, name: str, keys: Table) -> NodePath:
    """`keys` has its `type` or `instance`, and any properties. It becomes the selection."""
    path = free_path(editor.stage, parent, name)
    editor.edit(f"Add {path[-1]}", with_new_node(editor.text, path, keys), select=[path])
    return path


def free_path(stage: Stage, parent: NodePath, name: str) -> NodePath:
    return (*parent, free_name(name, set(child_names(stage, parent))))


def with_new_node(text: SceneText, path: NodePath, keys: Table) -> SceneText:
    heading = {"name": path[-1]} | ({"parent": path_text(path[:-1])} if path[:-1] else {})
    blocks = BlockList(text)
    blocks.append([Part(Block.of("node", heading | keys, text.newline), path)], path[:-1])
    return blocks.text()


def rename(editor: Editor, path: NodePath, name: str) -> NodePath:
    """A name that a sibling has gets a number."""
    stage, name = editor.stage, Node(name.strip()).name  # which refuses what cannot be a name
    check_own(stage, filter(None, [path]), "renamed")
    new = path and (*path[:-1], free_name(name, set(child_names(stage, path[:-1])) - {path[-1]}))
    change = Restructuring(editor, {path: new})
    if not path:
        change.after.root_name = name
        change.blocks.rewrite(lambda one, at: with_keys(one, one.keys | {"name": name}) if at == () else one)
    change.relocate()
    change.commit(f"Rename to {name}", [new])
    return new


def set_unique(editor: Editor, path: NodePath, is_unique: bool) -> None:
    """A %Name that would no longer lead where it did becomes a plain path."""
    usual = getattr(editor.stage.inherited(path), "unique_name_in_owner", False)
    value = path, ("unique_name_in_owner",), MISSING if is_unique == usual else is_unique
    change = Restructuring(editor, text=editor.text.with_values([value]))
    change.after.members[path] = change.after.members[path]._replace(is_unique=is_unique)
    change.relocate()
    change.commit(f"Change the unique name of {name_at(editor.stage, path)}", editor.selection)


def move(
    editor: Editor, paths: Iterable[NodePath], parent: NodePath, index: int | None = None
) -> dict[NodePath, NodePath]:
    """Before the child that is now at `index`, or else last. Each keeps its place in the world."""
    stage = editor.stage
    tops, children = outermost(stage, paths), child_names(stage, parent)
    check_own(stage, (top for top in tops if not top or top[:-1] != parent), "moved")
    if any(is_within(parent, top) for top in tops):
        raise SceneError("A node cannot go beneath itself.")
    moves, taken = {}, set(children)
    for top in tops:
        moves[top] = top if top[:-1] == parent else (*parent, free_name(top[-1], taken))
        taken.add(moves[top][-1])
    index = len(children) if index is None else index
    earlier, later = (
        [name for name in names if (*parent, name) not in moves]
        for names in (children[:index], children[index:])
    )
    poses = (value for top in tops for value in _kept_pose(stage, top, parent))
    change = Restructuring(editor, moves, editor.text.with_values(poses))
    change.orders[parent] = [*earlier, *(new[-1] for new in moves.values()), *later]
    if change.orders[parent] != children:
        _rearrange(change, [moves[top] for top in tops if stage.is_own(top)])
        change.commit(label_of("Move", tops), list(moves.values()))
    return moves


def shift(editor: Editor, paths: Iterable[NodePath], step: int) -> None:
    """One place earlier among their siblings if `step` is -1, or later if it is 1."""
    stage, change, shifted = editor.stage, Restructuring(editor), []
    tops = outermost(stage, filter(None, paths))
    chosen = set(tops)
    for top in tops[::-step]:
        order = change.order_of(top[:-1])
        here = order.index(top[-1])
        if 0 <= here + step < len(order) and (*top[:-1], order[here + step]) not in chosen:
            order.insert(here + step, order.pop(here))
            shifted.append(top)
    if shifted:
        _rearrange(change, list(filter(stage.is_own, shifted)))
        change.commit(label_of("Move", shifted), editor.selection)


def delete(editor: Editor, paths: Iterable[NodePath]) -> None:
    stage = editor.stage
    tops = outermost(stage, paths)
    check_own(stage, (top for top in tops if not top), "deleted")
    change = Restructuring(editor, dict.fromkeys(tops))
    change.relocate()
    dropped: dict[NodePath, list[str]] = {}
    for top in (top for top in tops if not stage.is_own(top)):
        already = editor.text.keys(top[:-1]).get("without", {}).get("children", [])
        dropped.setdefault(top[:-1], list(already)).append(top[-1])
    values = ((parent, ("without", "children"), names) for parent, names in dropped.items())
    change.commit(label_of("Delete", tops), [], change.text().with_values(values))


def _rearrange(change: Restructuring, tops: list[NodePath]) -> None:
    change.relocate()
    change.insert(tops, change.blocks.lift(set(tops)))


def _kept_pose(stage: Stage, path: NodePath, parent: NodePath) -> Iterator[tuple[NodePath, Key, Any]]:
    """From the file's values, since a script may have moved the node itself."""
    keys, kind, base = stage.text.keys(path), stage.kinds.get(path), stage.inherited(path)
    old, new = _pose_of(stage, path[:-1]), _pose_of(stage, parent)
    may_have_none = kind is None or issubclass(kind, Control)  # as when anchors place it
    if old == new or ("position" not in keys if may_have_none else not isinstance(base, Node2D)):
        return
    usual = Pose(base.position, base.rotation, base.scale) if isinstance(base, Node2D) else IDENTITY
    turn, unit = ("rotation_degrees", math.degrees(1)) if "rotation_degrees" in keys else ("rotation", 1.0)

    def values(pose: Pose) -> Table:
        position, scale = ([_tidy(part) for part in pair] for pair in (pose.position, pose.scale))
        return {"position": position, turn: _tidy(pose.rotation * unit), "scale": scale}

    try:
        position, scale = (Vector2(*keys.get(name, getattr(usual, name))) for name in ("position", "scale"))
        own = Pose(position, keys.get(turn, usual.rotation * unit) / unit, scale)
        world = old.compose(own)
    except TypeError:  # a bad value, which is among the problems
        return
    scale = Vector2(world.scale.x / (new.scale.x or 1.0), world.scale.y / (new.scale.y or 1.0))
    kept = Pose(new.to_inner(world.position), (world.rotation - new.rotation) * new.handedness, scale)
    for name, value in values(kept).items():
        if not is_same(value, values(own)[name]):
            yield path, (name,), MISSING if is_same(value, values(usual)[name]) else value


def _pose_of(stage: Stage, path: NodePath) -> Pose:
    return global_pose(node) if isinstance(node := stage.live(path), Node2D) else IDENTITY


def _tidy(number: float) -> float:
    rounded = round(number, 5)
    return int(rounded) if rounded == int(rounded) else rounded
