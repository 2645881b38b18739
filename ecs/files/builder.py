"""Makes the nodes that a scene file describes."""

from __future__ import annotations

import dataclasses
import functools
import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar, cast
from weakref import WeakKeyDictionary

from tidewright.ecs.files.document import NODE_KEYS, Document, Entry
from tidewright.ecs.files.packed import name_of
from tidewright.ecs.files.values import (
    ARGUMENTS,
    KEYWORDS,
    BadValueError,
    NotYetError,
    Reader,
    blaming,
    is_record,
    required_arguments,
)
from tidewright.ecs.scene import lifecycle, paths
from tidewright.ecs.scene.internal import children_by_name, groups_of
from tidewright.ecs.scene.node import Node
from tidewright.ecs.scene.node2d import Node2D
from tidewright.ecs.scene.properties import PropertyInfo, node_properties
from tidewright.ecs.scene.signal import BoundSignal, Signal, live_connections
from tidewright.ecs.world.errors import TidewrightError, suggestion
from tidewright.ecs.world.fingerprints import is_frozen
from tidewright.ecs.world.registry import transient_fields

T = TypeVar("T")

documents: WeakKeyDictionary[Node, Document] = WeakKeyDictionary()
"""For the root of each instance."""
laid_out: WeakKeyDictionary[Node, set[str]] = WeakKeyDictionary()
"""The transient properties that a scene file set."""


@dataclasses.dataclass
class Leniency:
    """Lets the editor show what it can of a broken scene. A node that cannot be made has a stand-in."""

    plain: bool = False
    """Whether the engine's own classes stand in for every script's."""
    faults: list[tuple[Entry, Exception]] = dataclasses.field(default_factory=list)
    meant: dict[Node, type[Node] | None] = dataclasses.field(default_factory=dict)
    """The class of the node that each stands in for, if that is known."""

    def stand_in(self, kind: type[Node] | None) -> Node:
        bases = kind.__mro__ if kind else [Node2D]
        node = new_node(next(base for base in bases if issubclass(base, Node) and _is_built_in(base)))
        self.meant[node] = kind
        return node

    def excuses(self, entry: Entry, node: object) -> bool:
        """Where a stand-in lacks a script's members, that is no fault of the file's."""
        return self.plain or node in self.meant or (bool(self.meant) and entry.section == "connection")


def _is_built_in(kind: type) -> bool:
    return kind.__module__.startswith(("tidewright.ecs.", "tidewright.systems."))


def build(document: Document, leniency: Leniency | None = None) -> Node:
    """It recurses once for each nested file, which `MAX_NESTING` bounds."""
    # A file may be instanced thousands of times.
    builder_of = functools.cache(lambda document: _Builder(document, leniency))
    return builder_of(document).run(builder_of)


@contextmanager
def _blaming(entry: Entry, key: str) -> Iterator[None]:
    try:
        with blaming(key, entry.error):
            yield
    except (NotYetError, TidewrightError):
        raise
    except Exception as error:  # from a script, whose author wants the traceback
        error.add_note(str(entry.error(key, "this raised the error above.")))
        raise


def new_node(kind: type) -> Node:
    if not issubclass(kind, Node):
        raise BadValueError(f"{kind.__name__} is not a type of node.")
    if needed := required_arguments(cast(Any, kind)):
        raise BadValueError(
            f"{kind.__name__}.__init__ needs {needed[0]!r}; a scene file passes no arguments."
        )
    return kind()


@functools.cache
def settable_properties(kind: type) -> dict[str, PropertyInfo]:
    """Those that a scene file may set."""
    found = node_properties(kind).items()
    return {name: info for name, info in found if info.editable and name not in ("name", "scene_file_path")}


def set_property(reader: Reader, node: Node, key: str, raw: Any) -> None:
    kind: type = type(node)
    if key not in (known := settable_properties(kind)):
        raise BadValueError(f"{kind.__name__} has no such property.{suggestion(key, [*known, *NODE_KEYS])}")
    setattr(node, key, reader.read_property(raw, known[key]))
    if key in transient_fields(type(node)):
        laid_out.setdefault(node, set()).add(key)


def set_component(reader: Reader, node: Node, name: str, raw: Any) -> None:
    kind = reader.types.find(name)
    if not is_record(kind):
        raise BadValueError(f"{name} is not a component.")
    if not node.has_component(kind):
        node.add_component(reader.record(kind, raw))
        return
    component: Any = node.get_component(kind)
    fields = reader.fields(kind, raw)
    if isinstance(component, tuple):
        node.add_component(component._replace(**fields))  # type: ignore[attr-defined]
    elif is_frozen(kind):
        node.add_component(dataclasses.replace(component, **fields))
    else:
        for key, value in fields.items():
            setattr(component, key, value)


class _Builder:
    def __init__(self, document: Document, leniency: Leniency | None) -> None:
        self.document, self.name = document, name_of(document.source.path)
        self.reader, self.leniency = Reader(document.source.path), leniency

    def _attempt(self, entry: Entry, step: Callable[..., T], *arguments: Any) -> T | None:
        """A step that leniency lets fail."""
        try:
            return step(entry, *arguments)
        except Exception as error:
            if self.leniency is None or isinstance(error, NotYetError):
                raise
            if not self.leniency.excuses(entry, arguments[0]):
                self.leniency.faults.append((entry, error))
            return None

    def run(self, builder_of: Callable[[Document], _Builder]) -> Node:
        nodes: list[tuple[Entry, Node]] = []
        waiting: list[tuple[Entry, str, Node, Callable[[], None]]] = []
        self.reader.holder = None
        for entry in self.document.source.nodes:
            inner = self.document.instances.get(entry.instance) if entry.instance else None
            made = builder_of(inner).run(builder_of) if inner else self._make(entry)
            node = self._attempt(entry, self._place, nodes[0][1] if nodes else None, made)
            if node is None and nodes:
                continue
            node = node or made
            assert node is not None
            nodes.append((entry, node))
            self._attempt(entry, self._strip, node)
            groups_of(node).update(entry.keys.get("groups", ()))
            for key, assign in self._assignments(entry, node):
                try:
                    self._attempt(entry, _assign, node, key, assign)
                except NotYetError:
                    waiting.append((entry, key, node, assign))
        root = nodes[0][1]
        root.scene_file_path, documents[root] = self.name, self.document
        for entry, node in nodes:
            if "child_order" in entry.keys:
                self._attempt(entry, self._order, node)
        for entry, key, node, assign in waiting:
            self.reader.holder = node
            self._attempt(entry, _assign, node, key, assign)
        self.reader.holder = root
        for entry in self.document.source.connections:
            self._attempt(entry, self._connect, root)
        return root

    def _make(self, entry: Entry) -> Node | None:
        """None if it changes a node that is already there."""
        leniency, kind = self.leniency, None
        if leniency and entry.instance:
            return leniency.stand_in(None)
        if entry.number and "type" not in entry.keys:
            return None
        try:
            with _blaming(entry, "type"):
                found = self.reader.types.find(entry.keys.get("type", "tw.Node"), Node)
                kind = found if issubclass(found, Node) else None
                if leniency and leniency.plain and kind and not _is_built_in(kind):
                    return leniency.stand_in(kind)
                return new_node(found)
        except Exception as error:
            if leniency is None:
                raise
            leniency.faults.append((entry, error))
            return leniency.stand_in(kind)

    def _place(self, entry: Entry, root: Node | None, node: Node | None) -> Node:
        if root is None:
            assert node is not None
            with _blaming(entry, "name"):
                node.name = entry.keys.get("name", node.name)
            return node
        parent, name = root, entry.path[-1]
        for step in entry.path[:-1]:
            if step not in children_by_name(parent):
                raise entry.error("parent", _no_parent(root, parent, step))
            parent = children_by_name(parent)[step]
        if node is None:
            if name not in children_by_name(parent):
                for key in entry.properties:
                    if (hint := suggestion(key, ("type", "instance"))).startswith(" Did"):
                        raise entry.error(key, f"a new node needs a 'type' or an 'instance'.{hint}")
                cause = "there is no such node to change, and a new one needs a 'type' or an 'instance'."
                raise entry.error("name", cause + suggestion(name, children_by_name(parent)))
            return children_by_name(parent)[name]
        if name in children_by_name(parent):
            raise entry.error("name", "its parent already has that child. To change it, give no type.")
        with _blaming(entry, "name"):
            node.name = name
        lifecycle.link(parent, node)
        return node

    def _assignments(self, entry: Entry, node: Node) -> Iterator[tuple[str, Callable[[], None]]]:
        for key, raw in entry.properties.items():
            yield key, functools.partial(set_property, self.reader, node, key, raw)
        for name, raw in entry.keys.get("components", {}).items():
            yield f"components.{name}", functools.partial(set_component, self.reader, node, name, raw)

    def _strip(self, entry: Entry, node: Node) -> None:
        for what, names in entry.keys.get("without", {}).items():
            known = groups_of(node) if what == "groups" else children_by_name(node)
            for name in names:
                with _blaming(entry, f"without.{what}"):
                    if what == "components":
                        node.remove_component(self.reader.types.find(name))
                    elif name not in known:
                        raise BadValueError(f"{name!r} is not among its {what}.{suggestion(name, known)}")
                    elif what == "groups":
                        node.remove_from_group(name)
                    else:
                        children_by_name(node)[name].free()

    def _order(self, entry: Entry, node: Node) -> None:
        children = children_by_name(node)
        for name in entry.keys["child_order"]:
            if name not in children:
                raise entry.error("child_order", f"it has no child {name!r}.{suggestion(name, children)}")
        first = [children[name] for name in entry.keys["child_order"]]
        lifecycle.rank(node, list(dict.fromkeys([*first, *node.get_children()])))

    def _connect(self, entry: Entry, root: Node) -> None:
        keys = entry.keys
        with _blaming(entry, "from"):
            sender = paths.find(root, keys.get("from", "."))
        with _blaming(entry, "to"):
            receiver = paths.find(root, keys.get("to", "."))
        _check_member(entry, "signal", sender, lambda member: isinstance(member, Signal))
        _check_member(entry, "method", receiver, inspect.isfunction)
        callback = method = getattr(receiver, keys["method"])
        if "args" in keys or "keywords" in keys:
            with _blaming(entry, "args"):
                args = self.reader.read(keys.get("args", []), ARGUMENTS)
            with _blaming(entry, "keywords"):
                keywords = self.reader.read(keys.get("keywords", {}), KEYWORDS)
            callback = functools.partial(method, *args, **keywords)
        signal: BoundSignal[*tuple[Any, ...]] = getattr(sender, keys["signal"])
        if keys.get("disconnect"):
            found = [one for one in live_connections(signal) if one.function == method]
            if not found:
                raise entry.error("disconnect", "there is no such connection.")
            for connection in found:
                connection.ended = True
            return
        one_shot, deferred = keys.get("one_shot", False), keys.get("deferred", False)
        with _blaming(entry, "method"):
            signal.connect(callback, one_shot=one_shot, deferred=deferred)


def _assign(entry: Entry, node: Node, key: str, assign: Callable[[], None]) -> None:
    with _blaming(entry, key):
        assign()


def _no_parent(root: Node, parent: Node, step: str) -> str:
    if parent is root and step == root.name:
        return f"paths start beneath the root, so leave out {step!r}."
    return f"{parent.name!r} has no child {step!r} so far.{suggestion(step, children_by_name(parent))}"


def _check_member(entry: Entry, key: str, node: Node, fits: Callable[[object], bool]) -> None:
    kind, name = type(node), entry.keys[key]
    if name.startswith("__") or not fits(getattr(kind, name, None)):
        known = [one for one in dir(kind) if fits(getattr(kind, one, None)) and not one.startswith("__")]
        raise entry.error(key, f"{node!r} has no {key} {name!r}.{suggestion(name, known)}")
