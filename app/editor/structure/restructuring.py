"""The steps that structural edits share, and their one step of the history."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import MISSING
from pathlib import Path
from typing import Any

from tidewright.ecs.files.builder import settable_properties
from tidewright.ecs.files.document import Document, Entry
from tidewright.ecs.files.text import SceneError
from tidewright.ecs.scene.internal import name_of
from tidewright.ecs.scene.node import Node
from tidewright.editor.editor import Editor
from tidewright.editor.files.scene_text import NodePath, SceneText, path_text, property_key
from tidewright.editor.files.toml_spans import Key
from tidewright.editor.stage import Stage
from tidewright.editor.structure.blocks import BlockList, Part
from tidewright.editor.structure.dependents import mended_dependents, scripts_naming
from tidewright.editor.structure.outline import Outline, Where, following
from tidewright.editor.structure.relocation import Relocation


def name_at(stage: Stage, path: NodePath) -> str:
    return path[-1] if path else stage.text.keys(()).get("name") or name_of(stage.nodes[()])


def child_names(stage: Stage, parent: NodePath) -> list[str]:
    return [path[-1] for path in stage.children[parent]]


def outermost(stage: Stage, paths: Iterable[NodePath]) -> list[NodePath]:
    """Those that are not beneath another of them, in tree order."""
    chosen = set(paths)
    ordered = (path for path in stage.nodes if path in chosen)
    return [path for path in ordered if not any(path[:count] in chosen for count in range(len(path)))]


def maker_of(stage: Stage, path: NodePath) -> str:
    """The scene file or the class that makes a node which is not the open scene's own."""
    while not stage.is_own(path):
        path = path[:-1]
    keys = stage.text.keys(path)
    return str(keys["instance"] if "instance" in keys else f"the class {keys.get('type', 'Node')}")


def check_own(stage: Stage, paths: Iterable[NodePath], done: str) -> None:
    for path in paths:
        if not path:
            raise SceneError(f"A scene's root cannot be {done}.")
        if not stage.is_own(path):
            raise SceneError(f"{path[-1]} comes from {maker_of(stage, path)}, so it cannot be {done} here.")


def label_of(verb: str, paths: Sequence[NodePath]) -> str:
    return f"{verb} {paths[0][-1]}" if len(paths) == 1 else f"{verb} {len(paths)} nodes"


class Restructuring:
    """Change `after` to say what the scene will have, then `relocate`, then `commit`."""

    def __init__(
        self,
        editor: Editor,
        moves: Mapping[NodePath, NodePath | None] | None = None,
        text: SceneText | None = None,
    ) -> None:
        self.editor, self.stage = editor, editor.stage
        self.moves = {old: new for old, new in (moves or {}).items() if old != new}
        self.blocks, self.where = BlockList(text or editor.text), following(self.moves)
        self.before = Outline.of(self.stage)
        self.after = self.before.moved(self.where)
        self.orders: dict[NodePath, list[str]] = {}
        """The children of each node that gains one, or whose own change places."""
        self._relocations: list[Relocation] = []

    def order_of(self, parent: NodePath) -> list[str]:
        """To be changed in place."""
        if parent not in self.orders:
            self.orders[parent] = child_names(self.stage, parent)
        return self.orders[parent]

    def relocation(self, before: Outline, where: Where, source: Path, strict: bool = False) -> Relocation:
        """Of blocks that come into this scene."""
        self._relocations.append(Relocation(before, self.after, where, source, self.editor.scene, strict))
        return self._relocations[-1]

    def relocate(self) -> None:
        self.after = self.after.ordered(self.orders)
        self.blocks.rewrite(self.relocation(self.before, self.where, self.editor.scene).block)

    def insert(self, tops: Iterable[NodePath], parts: Sequence[Part]) -> None:
        """Each branch goes where `orders` has it, as nearly as the order of blocks can say."""
        branches: dict[NodePath, list[Part]] = {top: [] for top in tops}
        for part in parts:
            above = (part.path[: count + 1] for count in range(len(part.path))) if part.path else ()
            if top := next((path for path in above if path in branches), None):
                branches[top].append(part)
        made = {part.path for part in self.blocks.parts if _makes(part.block.keys)}
        before: dict[NodePath | None, list[Part]] = {}
        for parent, names in self.orders.items():
            waiting: list[Part] = []
            for path in ((*parent, name) for name in names):
                waiting += branches.get(path, ())
                if path in made:
                    before[path], waiting = waiting, []
            if waiting:
                self.blocks.append(waiting, parent)
        self.blocks.insert(before)

    def text(self) -> SceneText:
        text = self.blocks.text()
        orders = ((parent, self._child_order(text, parent)) for parent in self.orders)
        changed = [(path, names) for path, names in orders if names != text.keys(path).get("child_order", [])]
        text = text.with_values((path, ("child_order",), names or MISSING) for path, names in changed)
        return text.with_values(self._overrides(text)) if self.moves else text

    def commit(
        self,
        label: str,
        select: Sequence[NodePath],
        text: SceneText | None = None,
        files: Mapping[Path, bytes] | None = None,
        dropped: Sequence[str] = (),
    ) -> None:
        """It tells of whatever else it had to change."""
        editor, old = self.editor, self.before.members
        changed = {path: one for path, one in self.after.members.items() if old.get(path, one) != one}
        changed = {} if any(self.moves.values()) else changed  # there, another node has taken the path
        others = mended_dependents(editor, self.moves, changed) if self.moves or changed else {}
        editor.edit(label, text or self.text(), {**others, **(files or {})}, select)
        lost = (place for relocation in self._relocations for place in relocation.lost)
        names = [f"{'.'.join(map(str, key))} of {path_text(path)}" for path, key in lost]
        notes = [f"Dropped {', '.join([*dropped, *names])}."] if dropped or names else []
        notes += [f"Changed {', '.join(file.name for file in others)} to match."] if others else []
        if scripts := scripts_naming(editor, self.moves):
            notes.append(f"Check get_node in {', '.join(scripts)}, which may still use the old path.")
        if notes:
            editor.say(" ".join(notes))

    def _overrides(self, text: SceneText) -> Iterator[tuple[NodePath, Key, Any]]:
        """An instance's own file may name a node that has moved or gone. This one then has the last word."""
        values: dict[tuple[NodePath, Key], Any] = {}
        relocation_of = functools.cache(
            lambda file: Relocation(self.before, self.after, self.where, file, file)
        )
        for old, entry in _inner_entries(self.stage.document, ()):
            if (new := self.where(old)) is None or entry.source.path == self.editor.scene:
                continue
            for name in entry.properties:
                values.pop((new, property_key(name)), None)
            if stale := dict(relocation_of(entry.source.path).changes(entry.keys, old, new)):
                relocation = self.relocation(self.before, self.where, entry.source.path)
                changes = relocation.changes(entry.keys, old, new)
                values |= {(new, key): value for key, value in changes if key in stale}
        for (path, key), value in values.items():
            kind: type = self.after.kind_of(path) or Node
            info = settable_properties(kind).get(str(key[-1]))
            if value is MISSING and info and (str in info.type.kinds or info.type.optional):
                value = "" if str in info.type.kinds else {"type": "None"}
            if value is not MISSING and text.get(path, key) is MISSING:
                yield path, key, value

    def _child_order(self, text: SceneText, parent: NodePath) -> list[str]:
        """The one in the file if that will do, or else the shortest."""
        wanted, base = self.orders[parent], self.stage.inherited(parent)
        own = [
            path[-1]
            for path, block in text.nodes.items()
            if path and path[:-1] == parent and _makes(block.keys)
        ]
        inherited = set(wanted).difference(own)
        given = [name_of(child) for child in base.get_children()] if base else []
        natural = [name for name in dict.fromkeys([*given, *wanted]) if name in inherited] + own
        present: list[str] = text.keys(parent).get("child_order", [])
        if list(dict.fromkeys([*present, *natural]))[: len(wanted)] == wanted:
            return present
        rank, count = {name: index for index, name in enumerate(natural)}, len(wanted) - 1
        while count and rank[wanted[count - 1]] < rank[wanted[count]]:
            count -= 1
        return wanted[:count]


def _inner_entries(document: Document, place: NodePath) -> Iterator[tuple[NodePath, Entry]]:
    """With its path in the whole scene, in the order in which they take effect."""
    for entry in document.source.nodes:
        if entry.instance and (inner := document.instances.get(entry.instance)):
            yield from _inner_entries(inner, (*place, *entry.path))
        yield (*place, *entry.path), entry


def _makes(keys: Mapping[str, object]) -> bool:
    return "type" in keys or "instance" in keys
