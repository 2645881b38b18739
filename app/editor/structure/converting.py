"""Turns a node into one of another class, or a branch into an instance of a new scene."""

from __future__ import annotations

from pathlib import Path

from tidewright.ecs.files import builder, folders
from tidewright.ecs.files.text import SceneError
from tidewright.ecs.files.values import Reader
from tidewright.ecs.files.writer import relative_name
from tidewright.ecs.scene.internal import children_by_name
from tidewright.ecs.scene.node import Node
from tidewright.editor.editor import Editor
from tidewright.editor.files.scene_text import Block, NodePath, SceneText
from tidewright.editor.files.toml_patch import parse
from tidewright.editor.files.toml_spans import lines_of
from tidewright.editor.stage import Stage
from tidewright.editor.structure.blocks import spaced, with_keys
from tidewright.editor.structure.outline import Member, Outline, following, is_within
from tidewright.editor.structure.relocation import Relocation, unfit_keys
from tidewright.editor.structure.restructuring import Restructuring, check_own, name_at

_PLACEMENT = ("position", "rotation", "rotation_degrees")
"""These stay with the instance, so that the new scene lies at its origin."""


def check_changeable(stage: Stage, path: NodePath) -> None:
    check_own(stage, filter(None, [path]), "given another type")
    if instance := stage.text.keys(path).get("instance"):
        raise SceneError(f"{name_at(stage, path)} has the type of the root of {instance}. Change it there.")


def change_type(editor: Editor, path: NodePath, kind: type[Node]) -> None:
    """What the new class cannot take is dropped: properties, connections, and others' references to it."""
    stage, keys = editor.stage, editor.text.keys(path)
    check_changeable(stage, path)
    if kind is stage.kinds.get(path):
        return
    with folders.importing(editor.folder):
        trial = builder.new_node(kind)
    made = children_by_name(trial)
    own = [child[-1] for child in stage.children[path] if stage.is_own(child)]
    if clashes := set(own).intersection(made).difference(keys.get("without", {}).get("children", ())):
        raise SceneError(f"A {kind.__name__} makes its own {min(clashes)}. Rename this one first.")
    gone = [child for child in stage.children[path] if child[-1] not in own and child[-1] not in made]
    unfit = list(unfit_keys(Reader(editor.scene), keys, trial))
    change = Restructuring(
        editor, dict.fromkeys(gone), editor.text.with_values((path, *one) for one in unfit)
    )
    heading = {"name": name_at(stage, path), "type": stage.reader.types.name_of(kind)}
    change.blocks.rewrite(lambda block, at: with_keys(block, block.keys | heading) if at == path else block)
    change.after.members[path] = change.after.members[path]._replace(kind=kind)
    change.relocate()
    text, dropped = change.text(), [".".join(map(str, key)) for key, _ in unfit]
    if count := len(editor.text.connections) - len(text.connections):
        dropped.append(f"{count} connection{'s' * (count > 1)}")
    change.commit(f"Make {heading['name']} a {kind.__name__}", [path], text, dropped=dropped)


def save_branch(editor: Editor, top: NodePath, file: Path) -> None:
    """What links the branch to the rest stays here, as connections and as changes to the instance."""
    check_own(editor.stage, [top], "saved as another scene")
    if editor.workspace.read(file) is not None or file.exists():
        raise SceneError(f"There is already a {file.name}.")
    change, newline = Restructuring(editor), editor.text.newline
    change.after.members[top] = change.after.members[top]._replace(is_instance=True)
    change.relocate()
    inward = following({top: (), (): None})
    inside = Outline(top[-1], change.before.moved(inward).members)
    inside.members[()] = Member(inside.kind_of(()), inside.members[()].is_unique, True)
    relocation = Relocation(change.after, inside, inward, editor.scene, file)
    blocks: list[Block] = []

    def take(block: Block, path: NodePath | None) -> Block | None:
        if (path is not None and not is_within(path, top)) or not (moved := relocation.block(block, path)):
            return block
        if path != top:
            blocks.append(moved)
            return None
        lead, stays = _split(block, ("name", "parent", *_PLACEMENT))
        keys = {name: value for name, value in moved.keys.items() if name not in _PLACEMENT}
        blocks.insert(0, with_keys(Block("node", moved.text[lead:], moved.keys), keys))
        return with_keys(stays, stays.keys | {"name": top[-1], "instance": relative_name(file, editor.scene)})

    whole = change.text()
    change.blocks.rewrite(take)
    text = change.text().with_values((path, key, whole.get(path, key)) for path, key in relocation.lost)
    saved = SceneText(f"format = 1{newline}", tuple(spaced(block, newline) for block in blocks))
    change.commit(f"Save {top[-1]} as {file.name}", [top], text, {file: saved.data})


def _split(block: Block, names: tuple[str, ...]) -> tuple[int, Block]:
    """Where its header starts; and a block of what leads up to that, with the lines of these keys."""
    lines = list(lines_of(block.text))
    header, *inner = (line for line in lines if line.header)
    own = (line for line in lines if line.value and not (inner and line.start > inner[0].start))
    kept = (line for line in own if line.value and line.value.key[0] in names)
    text = block.text[: header.end] + "".join(block.text[line.start : line.end] for line in kept)
    return header.start, Block("node", text, parse(text)["node"][0])
