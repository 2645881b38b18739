"""The values that the selected nodes have in common, and the checking and committing of edits to them."""

from __future__ import annotations

import functools
from collections.abc import Callable, Container, Iterator
from contextlib import suppress
from dataclasses import MISSING, dataclass
from typing import Any

from tidewright.ecs.files import builder
from tidewright.ecs.files.document import NODE_KEYS
from tidewright.ecs.files.saver import own_components
from tidewright.ecs.files.values import BadValueError, is_record, settable_fields
from tidewright.ecs.files.writer import Writer
from tidewright.ecs.scene.node import Node
from tidewright.ecs.scene.properties import PropertyInfo
from tidewright.ecs.scene.rebuilding import required_components
from tidewright.ecs.scene.value_types import value_type
from tidewright.ecs.world.vector import Vector2
from tidewright.editor.docks.inspector_dock.slots import (
    UNKNOWN,
    Change,
    Slot,
    is_number,
    is_offered,
    tidy,
    title,
)
from tidewright.editor.editor import Editor
from tidewright.editor.files.scene_text import NodePath, SceneText, path_text, property_key
from tidewright.editor.files.toml_patch import Table, is_same
from tidewright.editor.files.toml_spans import Key
from tidewright.editor.problems import problem_of
from tidewright.editor.stage import IN_PLACE, SCRIPTED, Stage

Values = list[tuple[NodePath, Key, Any]]


class _Anywhere(Container[Node]):
    def __contains__(self, node: object) -> bool:
        return True


def raw_of(stage: Stage, info: PropertyInfo, value: Any, holder: Node | None = None) -> Any:
    """As a file would have it, or `MISSING`."""
    with suppress(Exception):  # it may be anything of a script's
        raw = Writer(stage.file, _Anywhere()).write(value, info.type, holder or stage.nodes[()])
        is_vector = info.type.single.kind is Vector2 and isinstance(raw, list)
        return [tidy(part) for part in raw] if is_vector else raw
    return MISSING


def with_name(
    text: SceneText, path: NodePath, key: Key, name: str, present: bool
) -> tuple[NodePath, Key, Any]:
    """The value that puts a name in one of a node's lists, or takes it out."""
    old = [] if (listed := text.get(path, key)) is MISSING else listed
    new = [*dict.fromkeys([*old, name])] if present else [one for one in old if one != name]
    return path, key, new or MISSING


def _settable(kind: Any) -> dict[str, PropertyInfo]:
    return builder.settable_properties(kind) if kind else {}


def _properties(keys: Table) -> dict[Key, Any]:
    plain: dict[Key, Any] = {(name,): raw for name, raw in keys.items() if name not in NODE_KEYS}
    return plain | {("properties", name): raw for name, raw in keys.get("properties", {}).items()}


@dataclass
class Part:
    """A component."""

    kind: type
    slot: Slot
    defaults: dict[str, Any]
    """Its fields, as the node has them."""
    fixed: str
    """Why it cannot be removed, if so."""


class Sheet:
    """It is made again whenever the selection or the file changes. Values are the first node's."""

    def __init__(self, editor: Editor, submit: Callable[[str, Callable[[], None]], None]) -> None:
        """`submit` is given a slot's id and an edit, to make once the frame's rows are drawn."""
        self.editor, self._submit = editor, submit
        self.stage, self.text, self.paths = editor.stage, editor.text, list(editor.selection)
        self.kinds = list(dict.fromkeys(self.stage.kinds.get(path) for path in self.paths))
        self._node = self._laid_out(self.paths[0], self.text.keys(self.paths[0]))[0]
        self._read = functools.cache(self._value_of)  # thousands of nodes may inherit from one
        self.sections = self._sections()
        self.parts = list(self._parts())
        self.strays = list(self._strays()) if len(self.paths) == 1 else []
        """Keys that the class lacks."""

    def is_current(self) -> bool:
        editor = self.editor
        return self.stage is editor.stage and self.text is editor.text and self.paths == editor.selection

    # Reading.

    def _sections(self) -> dict[type, list[Slot]]:
        """By the class that declares them, nearest first."""
        if None in self.kinds:
            return {}
        first, *others = (_settable(kind) for kind in self.kinds)
        found: dict[type, list[Slot]] = {}
        for name, info in first.items():
            key = self._key(self.paths[0], name)
            given = [self.text.get(path, key) for path in self.paths]
            changed = any(raw is not MISSING for raw in given)
            if all(_alike(info, other.get(name)) for other in others) and (is_offered(info) or changed):
                raw = self._unset(info) if given[0] is MISSING else given[0]
                apply = functools.partial(
                    self._change, name, functools.partial(self._set_property, info, raw)
                )
                slot = Slot(name, title(name), info.type, raw, apply, info, info.quantity, changed)
                slot.mixed = changed and not all(is_same(given[0], other) for other in given)
                found.setdefault(info.owner, []).append(slot)
        return dict(reversed(found.items()))

    def _unset(self, info: PropertyInfo) -> Any:
        """A getter's value may follow from other properties and from children, as a mass does from shapes."""
        live = self.stage.live(self.paths[0])
        return self._read(live if info.computed and type(live) is self.kinds[0] else self._node, info)

    def _value_of(self, node: Node | None, info: PropertyInfo) -> Any:
        with suppress(Exception, SystemExit):  # a script's getter
            return raw_of(self.stage, info, getattr(node, info.name) if node else info.default, node)
        return MISSING

    def _key(self, path: NodePath, name: str) -> Key:
        grouped = name in self.editor.text.keys(path).get("properties", ())
        return ("properties", name) if grouped else property_key(name)

    def _component_key(self, path: NodePath, kind: type) -> Key:
        types = self.editor.stage.reader.types
        written = (
            name for name in self.editor.text.keys(path).get("components", ()) if types.get(name) is kind
        )
        return "components", next(written, None) or types.name_of(kind)

    def _parts(self) -> Iterator[Part]:
        """Without those that the class needs, whose fields are its properties."""
        if self._node is None:
            return
        first, types = self.paths[0], self.stage.reader.types
        held = {kind: part for kind, part in own_components(self._node).items() if is_record(kind)}
        named = (types.get(name) for name in self.text.keys(first).get("components", ()))
        inherited = self.stage.inherited(first)
        for kind in dict.fromkeys([*held, *(kind for kind in named if kind and is_record(kind))]):
            try:
                given = self.text.get(first, self._component_key(first, kind))
            except Exception:  # a file could not name it
                continue
            needed = kind in required_components(self._node)
            shared = all(self.stage.nodes[path].has_component(kind) for path in self.paths[1:])
            if shared and (isinstance(given, dict) or (given is MISSING and not needed)):
                name, raw = kind.__name__, {} if given is MISSING else given
                apply = functools.partial(self._change, name, functools.partial(self._set_component, kind))
                fields = settable_fields(kind).items() if kind in held else ()
                defaults = {
                    key: raw_of(self.stage, info, getattr(held[kind], key), self._node)
                    for key, info in fields
                }
                by_property = given is MISSING and not (inherited and inherited.has_component(kind))
                fixed = (
                    "The node's class needs it." * needed
                    or "One of the node's properties adds it." * by_property
                )
                yield Part(
                    kind, Slot(name, name, value_type(kind), raw, apply, changed=True), defaults, fixed
                )

    def _strays(self) -> Iterator[Slot]:
        keys, kind = self.text.keys(self.paths[0]), self.kinds[0]
        known, shown = _settable(kind), {part.kind for part in self.parts}
        found = {key: raw for key, raw in _properties(keys).items() if key[-1] not in known}
        for name, raw in keys.get("components", {}).items():
            if self.stage.reader.types.get(name) not in shown:
                found["components", name] = raw
        for key, raw in found.items():
            name = ".".join(map(str, key))
            apply = functools.partial(self._change, name, functools.partial(self._set_stray, key, raw))
            yield Slot(name, name, UNKNOWN, raw, apply, removable=True)

    # Editing. An edit may come late, so it is made to the text as it then is.

    def add_component(self, kind: type, raw: Table) -> None:
        text, values = self.editor.text, []
        for path in self.paths:
            key = self._component_key(path, kind)
            if key[1] in text.keys(path).get("without", {}).get("components", ()):
                values.append(with_name(text, path, ("without", "components"), str(key[1]), False))
            elif text.get(path, key) is MISSING:
                values.append((path, key, raw))
        self._commit(f"Add {kind.__name__}", values)

    def remove_component(self, kind: type) -> None:
        text, values = self.editor.text, []
        for path in self.paths:
            key, inherited = self._component_key(path, kind), self.editor.stage.inherited(path)
            values.append((path, key, MISSING))
            if inherited and inherited.has_component(kind):
                values.append(with_name(text, path, ("without", "components"), str(key[1]), True))
        self._commit(f"Remove {kind.__name__}", values)

    def _change(
        self, name: str, setting: Callable[[NodePath, Change], tuple[Key, Any]], change: Change, final: bool
    ) -> None:
        def edit() -> None:
            now = self.editor.stage
            if now.file != self.stage.file or any(
                _class(now, one) != _class(self.stage, one) for one in self.paths
            ):
                return
            values = [(path, *setting(path, change)) for path in self.paths]
            if final:
                self._commit(f"{'Reset' if values[0][2] is MISSING else 'Set'} {name}", values)
            else:
                self._preview(values)

        self._submit(name, edit)

    def _set_property(
        self, info: PropertyInfo, shown: Any, path: NodePath, change: Change
    ) -> tuple[Key, Any]:
        key = self._key(path, info.name)
        usual, given = self._read(self.editor.stage.inherited(path), info), self.editor.text.get(path, key)
        old = given if given is not MISSING else shown if path == self.paths[0] else usual
        raw = change(old, path)
        derived = info.computed and (is_number(raw) or isinstance(raw, list))
        needless = is_same(raw, usual) and not derived and (given is not MISSING or is_same(old, usual))
        return key, MISSING if needless else raw

    def _set_component(self, kind: type, path: NodePath, change: Change) -> tuple[Key, Any]:
        key, inherited = self._component_key(path, kind), self.editor.stage.inherited(path)
        raw = change({} if (given := self.editor.text.get(path, key)) is MISSING else given, path)
        return key, MISSING if not raw and inherited and inherited.has_component(kind) else raw

    def _set_stray(self, key: Key, raw: Any, path: NodePath, change: Change) -> tuple[Key, Any]:
        return key, change(raw, path)

    def _preview(self, values: Values) -> None:
        stage = self.editor.stage
        for path, key, raw in values:
            if key[0] != "components":
                info = _settable(stage.kinds[path])[str(key[-1])]
                stage.preview(
                    path, info.name, self._read(stage.inherited(path), info) if raw is MISSING else raw
                )
            elif node := stage.live(path):
                stage.reader.holder, stage.revision = node, stage.revision + 1
                with suppress(Exception):  # the commit will say why
                    builder.set_component(stage.reader, node, str(key[1]), raw)

    def _commit(self, label: str, values: Values) -> None:
        stage, before = self.editor.stage, self.editor.text
        after = before.with_values(values)
        for path, key, raw in values:
            if raw is MISSING or path not in stage.kinds:
                continue
            if key[0] in IN_PLACE:
                faults = self._refusals(path, {key: raw})
            else:
                faults, old = (self._laid_out(path, text.keys(path))[1] for text in (after, before))
                faults = {one: fault for one, fault in faults.items() if one == key or one not in old}
            known = key[-1] in _settable(stage.kinds[path]) or len(key) > 1
            if faults and known:
                raise BadValueError(next(iter(faults.values())))
        self.editor.edit(label, after)

    @functools.cached_property
    def _scripted_root(self) -> Node:
        return builder.build(self.editor.stage.document, builder.Leniency())

    def _holder(self, path: NodePath) -> Node:
        """Where paths start. Stand-ins will not do, as a path must lead to a node of the right class."""
        stage = self.editor.stage
        scripted = stage.way != SCRIPTED and self._scripted_root.get_node_or_null(path_text(path))
        return scripted or stage.nodes[path]

    def _refusals(self, path: NodePath, settings: dict[Key, Any], node: Node | None = None) -> dict[Key, str]:
        """Why the file would not load, by key. They are set on the node; without one they are only read."""
        stage, faults = self.editor.stage, {}
        stage.tree.world.activate()
        stage.reader.holder = self._holder(path)
        for key, raw in settings.items():
            name = str(key[-1])
            try:
                if node and key[0] == "components":
                    builder.set_component(stage.reader, node, name, raw)
                elif node:
                    builder.set_property(stage.reader, node, name, raw)
                elif info := _settable(stage.kinds[path]).get(name):
                    stage.reader.read_property(raw, info)
            except BadValueError as error:
                whole = error.place or not str(error)[:1].isupper()  # or it is a sentence already
                faults[key] = f"{name}{error.place}: {error}" if whole else str(error)
            except (Exception, SystemExit) as error:
                faults[key] = problem_of(error, stage.folder).message
        return faults

    def _laid_out(self, path: NodePath, keys: Table) -> tuple[Node | None, dict[Key, str]]:
        """A node outside any tree with these keys set, and what it refused."""
        stage = self.editor.stage
        if path not in stage.kinds:
            return None, {}
        if node := stage.inherited(path, fresh=True):
            for name in keys.get("without", {}).get("components", ()):
                with suppress(Exception):
                    node.remove_component(stage.reader.types.find(name))
        components: dict[Key, Any] = {
            ("components", name): raw for name, raw in keys.get("components", {}).items()
        }
        return node, self._refusals(path, _properties(keys) | components, node)


def _class(stage: Stage, path: NodePath) -> str | None:
    """By name, since scripts are imported afresh."""
    return getattr(stage.kinds.get(path), "__name__", "") if path in stage.nodes else None


def _alike(first: PropertyInfo, second: PropertyInfo | None) -> bool:
    return second is not None and (first.owner is second.owner or first.type.kinds == second.type.kinds)
