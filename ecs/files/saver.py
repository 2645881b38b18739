"""Writes nodes back to a scene file.

A twin of the scene is built alongside, as loading would build it. Only what the twin still lacks is written,
and each value is read back into the twin, so nothing is saved that would not load.
"""

from __future__ import annotations

import functools
import inspect
from collections.abc import Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from tidewright.ecs.files import builder, folders, text
from tidewright.ecs.files.builder import build, new_node, set_component, set_property, settable_properties
from tidewright.ecs.files.document import FORMAT, MAX_NESTING, NODE_KEYS, read_document
from tidewright.ecs.files.outputs import OutputKind
from tidewright.ecs.files.packed import document_named
from tidewright.ecs.files.text import SceneError, shown
from tidewright.ecs.files.values import ARGUMENTS, KEYWORDS, BadValueError, blaming, is_record
from tidewright.ecs.files.writer import OutsideError, Writer, path_between, relative_name
from tidewright.ecs.scene import lifecycle
from tidewright.ecs.scene.internal import (
    children_by_name,
    components_of,
    connections_by_signal,
    groups_of,
    parent_of,
)
from tidewright.ecs.scene.node import Node, is_instance_valid
from tidewright.ecs.scene.properties import record_fields
from tidewright.ecs.scene.value_types import ValueType
from tidewright.ecs.world.color import Color
from tidewright.ecs.world.component import DenseComponent
from tidewright.ecs.world.errors import InvalidValueError, TidewrightError
from tidewright.ecs.world.vector import Vector2

Table = dict[str, Any]
_UNSET = object()
_SIMPLE = (bool, int, float, str, Vector2, Color)


def _is_scene(file: Path) -> bool:
    try:
        return isinstance(text.read_toml(file).get("node"), list)
    except SceneError:
        return False


SCENE = OutputKind("a scene file", _is_scene, SceneError)


def save_scene(node: Node, path: str | Path) -> None:
    """Write `node` and its descendants as a scene file. It replaces only a scene, and only on success.

    Instances stay instances, and only what differs from the defaults is written. A relative path starts from
    the running game's folder, or else from the working folder.
    """
    if not is_instance_valid(node):
        raise InvalidValueError(f"save_scene needs a node, not {node!r}.")
    file = (folders.current_folder() / path).resolve()
    data = _Saving(node, file).run().encode()
    if len(data) > text.MAX_BYTES:
        raise SceneError(f"{shown(file)} would be larger than the limit of 8 MB.")
    read_document(file, data)  # refuses cycles, and what is past the limits
    with SCENE.writing(file) as temporary:
        temporary.write_bytes(data)


def laid_out_properties(node: Node) -> dict[str, ValueType]:
    """The types of the properties that describe a node. Computed ones come last."""
    kind: type = type(node)
    from_file = builder.laid_out.get(node, ())
    wanted = [info for info in settable_properties(kind).values() if info.stored or info.name in from_file]
    return {info.name: info.type for info in sorted(wanted, key=lambda info: info.computed)}


def own_groups(node: Node) -> set[str]:
    return {group for group in groups_of(node) if not group.startswith("_")}


def own_components(node: Node) -> dict[type, Any]:
    parts = components_of(node).items()
    return {kind: part for kind, part in parts if part is not node and not kind.__name__.startswith("_")}


def connections_of(node: Node, root: Node, writer: Writer) -> Iterator[Table]:
    """Those to the nodes of the scene."""
    for signal, connections in connections_by_signal(node).items():
        for one in connections:
            if not one.alive or one.transient or one in lifecycle.scripted:
                continue
            if one.receiver is None:
                raise BadValueError(f"{signal} is connected to {one.callback!r}, which is no node's method.")
            if one.receiver in writer.members:
                table = {"from": path_between(root, node), "signal": signal}
                table |= {"to": path_between(root, one.receiver), "method": one.function.__name__}
                options: Table = {"one_shot": one.one_shot, "deferred": one.deferred}
                if isinstance(one.callback, functools.partial):
                    options["args"] = writer.write(list(one.callback.args), ARGUMENTS, root)
                    options["keywords"] = writer.write(one.callback.keywords, KEYWORDS, root)
                yield table | {key: value for key, value in options.items() if value}


def _plainly_equal(first: object, second: object, name: str) -> bool:
    """A short cut past most properties, which are simple and unchanged."""
    try:
        one, other = getattr(first, name), getattr(second, name)
    except (AttributeError, TidewrightError):
        return False
    return one is other or (type(one) is type(other) and type(one) in _SIMPLE and one == other)


def _same_columns(first: object, second: object) -> bool:
    kind: type = type(first)
    names = record_fields(kind)
    return issubclass(kind, DenseComponent) and all(_plainly_equal(first, second, name) for name in names)


class _Saving:
    def __init__(self, root: Node, file: Path) -> None:
        self.root, self.file = root, file
        self.members: set[Node] = set()
        self.writer = Writer(file, self.members)
        self.reader, self.types = self.writer.reader, self.writer.reader.types
        self.twins: dict[Node, Node] = {}
        self.tables: dict[Node, Table] = {}
        self._read_document = functools.cache(read_document)

    def run(self) -> str:
        self._pair_nodes()
        connections: list[Table] = []
        for node, twin in self.twins.items():
            self.reader.holder = twin
            self._properties(node, twin)
            self._groups(node, twin)
            self._components(node, twin)
            with self._blaming(node, "connections"):
                connections += self._connections(node, twin)
        parts = [f"format = {FORMAT}\n"]
        for node in self.twins:
            if self.tables[node].keys() - {"name", "parent"}:
                parts.append(text.table("[[node]]", self.tables[node]))
        return "\n".join(parts + [text.table("[[connection]]", table) for table in connections])

    def _blaming(self, node: Node, key: str) -> AbstractContextManager[None]:
        def explain(place: str, cause: Exception) -> SceneError:
            return SceneError(f"{shown(self.file)}: cannot save {place!r} of {node!r}: {cause}")

        return blaming(key, explain)

    def _pair_nodes(self) -> None:
        stack = [(self.root, self._new_twin(self.root), 0)]
        while stack:
            node, twin, depth = stack.pop()
            if depth > MAX_NESTING:
                raise SceneError(f"{shown(self.file)}: the scene is nested deeper than {MAX_NESTING}.")
            self.twins[node] = twin
            self.members.update((node, twin))
            children = [child for child in node.get_children() if child not in lifecycle.scripted]
            wanted = {child.name: (type(child), child.scene_file_path) for child in children}
            for old in twin.get_children():
                if wanted.get(old.name) != (type(old), old.scene_file_path):
                    self._without(node, "children", old.name)
                    old.free()
            for child in children:
                if child.name in children_by_name(twin):
                    self.tables[child] = self._heading(child)
                else:
                    lifecycle.link(twin, self._new_twin(child))
            twins = children_by_name(twin)
            if [twins[name] for name in wanted] != twin.get_children():
                self.tables[node]["child_order"] = list(wanted)
            stack.extend((child, twins[child.name], depth + 1) for child in reversed(children))

    def _heading(self, node: Node) -> Table:
        if node is self.root or (parent := parent_of(node)) is self.root or parent is None:
            return {"name": node.name}
        return {"name": node.name, "parent": path_between(self.root, parent)}

    def _new_twin(self, node: Node) -> Node:
        table = self.tables[node] = self._heading(node)
        with self._blaming(node, "type"):
            if (base := self._base_of(node)) is None:
                table["type"], twin = self.types.name_of(type(node)), new_node(type(node))
            else:
                table["instance"], twin = relative_name(base, self.file), build(self._read_document(base))
        twin.name = node.name
        return twin

    def _base_of(self, node: Node) -> Path | None:
        """The file that a node instances. The root's own file is being replaced, so it has only its base."""
        if not (name := node.scene_file_path):
            return None
        document = builder.documents.get(node) or document_named(name, folders.current_folder())
        if node is not self.root:
            return document.source.path
        base = document.source.nodes[0].instance
        return None if base == self.file else base

    def _without(self, node: Node, what: str, name: str) -> None:
        self.tables[node].setdefault("without", {}).setdefault(what, []).append(name)

    def _written(self, holder: Node, name: str, wanted: ValueType) -> Any:
        """A property as TOML data, or the reason why it cannot be."""
        try:
            value = getattr(holder, name, _UNSET)
            return value if value is _UNSET else self.writer.write(value, wanted, holder)
        except (BadValueError, TidewrightError) as error:
            return error

    def _properties(self, node: Node, twin: Node) -> None:
        table = self.tables[node]
        for name, wanted in laid_out_properties(node).items():
            if _plainly_equal(node, twin, name):
                continue
            raw, usual = self._written(node, name, wanted), self._written(twin, name, wanted)
            if raw is _UNSET or raw == usual:
                continue
            with self._blaming(node, name):
                if isinstance(raw, Exception):
                    # What a script made, it will make again.
                    remade = isinstance(raw, OutsideError) and raw.node in lifecycle.scripted
                    computed = inspect.isdatadescriptor(getattr(type(node), name, None))
                    if remade or (isinstance(usual, Exception) and (computed or str(raw) == str(usual))):
                        continue
                    raise raw
                set_property(self.reader, twin, name, raw)
            (table.setdefault("properties", {}) if name in NODE_KEYS else table)[name] = raw

    def _groups(self, node: Node, twin: Node) -> None:
        if added := own_groups(node) - groups_of(twin):
            self.tables[node]["groups"] = sorted(added)
        for group in sorted(own_groups(twin) - groups_of(node)):
            self._without(node, "groups", group)

    def _components(self, node: Node, twin: Node) -> None:
        parts, usual = own_components(node), own_components(twin)
        for kind in usual:
            if kind not in parts:
                self._without(node, "components", self.types.name_of(kind))
        for kind in sorted(parts, key=lambda kind: kind.__name__):
            with self._blaming(node, f"components.{kind.__name__}"):
                name = self.types.name_of(kind)
                if not is_record(kind):
                    raise BadValueError("a scene file can hold only a component that is a dataclass.")
                if kind in usual and _same_columns(parts[kind], usual[kind]):
                    continue
                fields = self.writer.fields(parts[kind], node, everything=kind in usual)
                if kind in usual:
                    before = self.writer.fields(usual[kind], twin, everything=True)
                    fields = {key: raw for key, raw in fields.items() if raw != before[key]}
                if fields or kind not in usual:
                    set_component(self.reader, twin, name, fields)
                    self.tables[node].setdefault("components", {})[name] = fields

    def _connections(self, node: Node, twin: Node) -> list[Table]:
        wanted = list(connections_of(node, self.root, self.writer))
        present = list(connections_of(twin, self.twins[self.root], self.writer))
        result: list[Table] = []
        for signal in sorted({table["signal"] for table in wanted + present}):
            new, old = ([one for one in tables if one["signal"] == signal] for tables in (wanted, present))
            if new[: len(old)] != old:  # the order of calls matters, so begin afresh
                ends = {(one["from"], one["to"], one["method"]): None for one in old}
                result += [
                    {"from": sender, "signal": signal, "to": to, "method": method, "disconnect": True}
                    for sender, to, method in ends
                ]
                old = []
            result += new[len(old) :]
        return result
