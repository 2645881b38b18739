"""Rewrites blocks so that they mean what they did, once nodes have moved or gone."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable, Iterator
from dataclasses import MISSING, dataclass, field
from pathlib import Path
from typing import Any

from tidewright.ecs.files.builder import set_property, settable_properties
from tidewright.ecs.files.document import NODE_KEYS
from tidewright.ecs.files.folders import TypeNames
from tidewright.ecs.files.values import NotYetError, Reader
from tidewright.ecs.files.writer import relative_name
from tidewright.ecs.scene.internal import children_by_name, groups_of
from tidewright.ecs.scene.node import Node
from tidewright.ecs.scene.signal import Signal
from tidewright.ecs.scene.value_types import ANY
from tidewright.editor.files.scene_text import Block, NodePath
from tidewright.editor.files.toml_patch import Table, is_same, value_at, with_value
from tidewright.editor.files.toml_spans import Key
from tidewright.editor.structure.blocks import placed, with_keys
from tidewright.editor.structure.outline import Outline, Where
from tidewright.editor.structure.references import LostError, Reference, Replacer


@dataclass
class Relocation:
    before: Outline
    after: Outline
    where: Where
    source: Path
    """The file that the blocks were written for."""
    target: Path
    strict: bool = False
    """Whether a path that led nowhere before is dropped too, as for blocks from another scene."""
    lost: dict[tuple[NodePath, Key], None] = field(default_factory=dict)
    """The values that named a node which has gone, by their node's old path."""

    def __post_init__(self) -> None:
        self._types = TypeNames(self.target)
        self._losses = 0

    def block(self, block: Block, path: NodePath | None) -> Block | None:
        """A connection has no `path`. None if the block has no place any more."""
        if path is None:
            return self._connection(block)
        if (new := self.where(path)) is None:
            return None
        block = block if new == path else placed(block, new, path[-1] if path else None)
        keys = block.keys
        for key, value in self.changes(block.keys, path, new):
            keys = with_value(keys, key, value)
        if "instance" in keys:
            keys = keys | {"instance": self._file(keys["instance"])}
        if "child_order" in keys:
            children = (self.where((*path, name)) for name in keys["child_order"])
            names = [child[-1] for child in children if child and child[:-1] == new]
            if names != keys["child_order"]:
                keys = with_value(keys, ("child_order",), names or MISSING)
        return with_keys(block, keys)

    def changes(self, keys: Table, old: NodePath, new: NodePath) -> Iterator[tuple[Key, Any]]:
        """The properties and components of a node that need another value, or `MISSING`."""
        replacer = Replacer(self._types, functools.partial(self._in_node, old, new, keys), self._file)
        for key, replace in self._values(replacer, keys, self.after.kind_of(new)):
            raw, losses = value_at(keys, key), self._losses
            try:
                value = replace(raw)
            except LostError:
                value = MISSING
            if self._losses > losses:
                self.lost[old, key] = None
            if not is_same(raw, value):
                yield key, value

    def _values(
        self, replacer: Replacer, keys: Table, kind: type | None
    ) -> Iterator[tuple[Key, Callable[[Any], Any]]]:
        known = settable_properties(kind) if kind else {}
        plain = [(name,) for name in keys if name not in NODE_KEYS]
        for key in (*plain, *(("properties", name) for name in keys.get("properties", ()))):
            yield key, functools.partial(replacer.field, info=known.get(key[-1]))
        for name in keys.get("components", ()):
            yield ("components", name), functools.partial(replacer.record, kind=self._types.get(name))

    def _connection(self, block: Block) -> Block | None:
        keys, losses = dict(block.keys), self._losses
        replacer = Replacer(self._types, functools.partial(self._respelled, (), ()), self._file)
        for end, member in (("from", "signal"), ("to", "method")):
            old = keys.get(end, ".")
            try:
                text = replacer.node(Reference(old))
            except LostError:
                return None
            if (self.strict or self._has(self.before, old, block, member)) and not self._has(
                self.after, text, block, member
            ):
                return None
            if text != old:
                keys[end] = text
        keys |= {name: replacer.value(keys[name], ANY) for name in ("args", "keywords") if name in keys}
        return None if self._losses > losses else with_keys(block, keys)

    @staticmethod
    def _has(outline: Outline, text: str, connection: Block, member: str) -> bool:
        """Whether the node has the connection's signal or its method. One of an unknown class may."""
        path = outline.follow((), text)
        if path is None or (kind := outline.kind_of(path)) is None:
            return True
        found = getattr(kind, connection.keys[member], None)
        return isinstance(found, Signal) if member == "signal" else inspect.isfunction(found)

    def _in_node(self, old: NodePath, new: NodePath, keys: Table, reference: Reference) -> str:
        if not reference.in_track:
            return self._respelled(old, new, reference)
        root = keys.get("root_node")
        if (start := self.before.follow(old, root if isinstance(root, str) else "..")) is None:
            return reference.text
        kept = None if root is None else self.where(start)
        fresh = (new[:-1] if new else ("..",)) if kept is None else kept
        return self._respelled(start, fresh, reference)

    def _respelled(self, old: NodePath, new: NodePath, reference: Reference) -> str:
        """A path that started from the node at `old`, as it must be written from `new`."""
        text, was = reference.text, self.before.follow(old, reference.text)
        if was is None and not (self.strict and text.startswith("%")):
            return text
        end = self.after.follow(new, text) if was is None else self.where(was)
        if reference.is_guess:
            return self.after.spell(new, end, text) if end is not None and end in self.after.members else text
        held = self.strict or (was is not None and _fits(self.before, was, reference))
        if end is None or (held and not _fits(self.after, end, reference)):
            self._losses += 1
            raise LostError
        return self.after.spell(new, end, text)

    def _file(self, name: str) -> str:
        if self.source.parent == self.target.parent:
            return name
        return relative_name((self.source.parent / name.replace("\\", "/")).resolve(), self.target)


def _fits(outline: Outline, path: NodePath, reference: Reference) -> bool:
    kind = outline.kind_of(path)
    return path in outline.members and (kind is None or issubclass(kind, reference.needs))


def unfit_keys(reader: Reader, keys: Table, trial: Node) -> Iterator[tuple[Key, Any]]:
    """Each key that `trial` cannot take, with what can stay of its value."""
    properties = {name: raw for name, raw in keys.items() if name not in NODE_KEYS}
    for name, raw in (properties | keys.get("properties", {})).items():
        try:
            set_property(reader, trial, name, raw)
        except NotYetError:
            pass
        except Exception:  # a script's setter may raise anything
            yield (name,) if name in properties else ("properties", name), MISSING
    has = {
        "children": children_by_name(trial).__contains__,
        "groups": groups_of(trial).__contains__,
        "components": lambda name: trial.has_component(reader.types.get(name) or object),
    }
    for what, names in keys.get("without", {}).items():
        if (kept := list(filter(has[what], names))) != names:
            yield ("without", what), kept or MISSING
