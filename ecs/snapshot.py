"""The one serialiser: all of a tree's simulation state as data, and its hash."""

from __future__ import annotations

import hashlib
import json
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

import esper
import numpy as np
from numpy.typing import NDArray

from tidewright.ecs import registry
from tidewright.ecs.codec import Encoder, UnsavableError
from tidewright.ecs.component import NAMES, Component, DenseComponent, fields_of
from tidewright.ecs.errors import StateError
from tidewright.ecs.links import LINKS, encode_links
from tidewright.ecs.node import Node, is_cosmetic_node
from tidewright.ecs.signal import receiver_of

if TYPE_CHECKING:
    from tidewright.ecs.tree import Tree

SHOWN = "shown"
UNHASHED = SHOWN, LINKS
"""The entries of a snapshot that are left out of its hash: see shown.py and links.py."""


class Graft(NamedTuple):
    """What a saved node's scene file or class has gained since: nodes, and types of component, by path."""

    origin: str
    nodes: list[str]
    components: dict[str, list[str]]


@dataclass(frozen=True)
class Snapshot:
    """JSON data, and the arrays to which it refers by number. Treat both as read-only."""

    document: dict[str, Any]
    arrays: list[NDArray[Any]]
    _types: dict[str, type] = field(default_factory=dict, repr=False, compare=False)
    # Only an upgraded snapshot has these: see upgrade.py.
    _shared: dict[int, Any] = field(default_factory=dict, repr=False, compare=False)
    _grafts: dict[int, Graft] = field(default_factory=dict, repr=False, compare=False)

    @property
    def tick(self) -> int:
        return int(self.document["tick"])

    def hash(self) -> str:
        state = {key: value for key, value in self.document.items() if key not in UNHASHED}
        digest = hashlib.sha256(json.dumps(state, sort_keys=True, separators=(",", ":")).encode())
        for array in self.arrays[: self.document.get(LINKS, {}).get("hashed_arrays")]:
            digest.update(f"{array.dtype.str}{array.shape}".encode())
            digest.update(array.tobytes())
        return digest.hexdigest()[:16]


def take_snapshot(tree: Tree) -> Snapshot:
    world, encoder = tree.world, Encoder(tree)
    world.activate()
    encoder.columns = {id(array): column for column, array in world._tables.arrays.items()}
    scene = tree.current_scene
    document: dict[str, Any] = {
        "tick": tree.tick,
        "seed": tree.seed,
        "paused": bool(tree.paused),
        "time_scale": float(tree.time_scale),
        "finished": tree.finished,
        "winner": None if tree.winner is None else int(tree.winner),
        "scene": scene._entity if scene is not None and scene._simulated else None,
        "streams": {name: rng.state for name, rng in tree._streams.items() if rng.state != rng._first_state},
        "next_entity": world._next_entity,
        "entities": encoder.array(np.array(sorted(e for e in esper.get_entities() if e > 0), np.int64)),
        "doomed": [node._entity for node in tree._doomed if node._simulated]
        + [entity for entity in world._doomed if entity > 0],
    }
    # Restoring decodes these in the same order.
    document["nodes"] = [_node(node, encoder) for node in tree.root._walk() if node._simulated]
    kinds = _sorted_kinds(tree, encoder)
    document["tables"] = [_table(tree, kind, encoder) for kind in kinds if issubclass(kind, DenseComponent)]
    document["components"] = [
        _components(tree, kind, encoder) for kind in kinds if not issubclass(kind, DenseComponent)
    ]
    resources = [resource for resource in world._resources.values() if isinstance(resource, Component)]
    document["resources"] = [
        {
            "type": encoder.type_of(type(one)),
            "fields": encoder.fields(fields_of(one, encoder.unchanged), type(one).__name__),
        }
        for one in sorted(resources, key=lambda one: encoder.type_of(type(one)))
    ]
    calls = [call for call in tree._calls if not ((node := receiver_of(call)) and node._freed)]
    document["calls"] = encoder.fields({"deferred calls": tuple(calls)}, "the tree")["deferred calls"]
    if shown := tree._shown.latest():
        document[SHOWN] = {path: encoder.fields(values) for path, values in shown.items()}
    if links := encode_links(encoder, kinds):
        document[LINKS] = links
    for kind in encoder.types.values():
        if kind not in world._watch.kinds:
            world._watch.add_class(kind)
    world._watch.check()
    return Snapshot(document, encoder.arrays, encoder.types)


def saved_fields(node: Node) -> dict[str, Any]:
    """A node's own fields, less the transient ones and those that hold a cosmetic node."""
    return {name: value for name, value in fields_of(node).items() if not is_cosmetic_node(value)}


def _node(node: Node, encoder: Encoder) -> dict[str, Any]:
    try:
        kind = encoder.type_of(type(node))
    except UnsavableError as cause:
        raise StateError(f"Cannot save {node!r}: {cause}") from None
    own = fields_of(node, encoder.unchanged)
    for name in [name for name, value in own.items() if is_cosmetic_node(value)]:
        encoder.cosmetic.append((node, name, own.pop(name)))
    fields = encoder.fields(own, node)
    connections = {
        name: live
        for name, connections in node._connections.items()
        if (live := tuple((c.callback, c.one_shot, c.deferred) for c in connections if c.alive and c.saved))
    }
    optional = {
        "fields": fields,
        "connections": encoder.fields(connections, node),
        "state": encoder.fields({"state": node._save_state()}, node)["state"],
        "groups": sorted(node._groups),
        "silenced": sorted(node._silenced - {"_process"}),
        "name_serial": node._name_serial - 1,
    }
    parent = node._parent._entity if node._parent else 0
    record = {"entity": node._entity, "type": kind, "name": node._name, "parent": parent}
    return record | {key: value for key, value in optional.items() if value}


def _sorted_kinds(tree: Tree, encoder: Encoder) -> list[type]:
    kinds = []
    for kind, holders in tree.world._holders().items():
        entity = next((entity for entity in holders if entity > 0), 0)
        if kind is not Node and entity:
            if registry.registration(kind) is None:
                raise StateError(
                    f"Cannot save the {kind.__name__} of {_describe(tree, entity)}: "
                    "make its class a tw.Component, or give it @tw.saved()."
                )
            kinds.append(kind)
    try:
        return sorted(kinds, key=encoder.type_of)
    except UnsavableError as cause:
        raise StateError(f"Cannot save the components: {cause}") from None


def _describe(tree: Tree, entity: int) -> str:
    return repr(tree._nodes[entity]) if entity in tree._nodes else f"entity {entity}"


def _table(tree: Tree, kind: type[DenseComponent], encoder: Encoder) -> dict[str, Any]:
    view = tree.world.view(kind)
    columns: dict[str, Any] = {}
    for name, column in sorted(kind._columns.items()):
        if column.transient:
            continue
        if column.kind is str:
            numbers, indices = np.unique(view[column], return_inverse=True)
            texts = np.array([NAMES.texts[number] for number in numbers], dtype=str)
            sorted_indices = texts.argsort().argsort()[indices].astype(np.int32)
            columns[name] = ["texts", sorted(texts.tolist()), encoder.array(sorted_indices)]
        else:
            columns[name] = encoder.array(view[column])
    return {"type": encoder.type_of(kind), "entities": encoder.array(view.entities), "columns": columns}


@dataclass
class _Holder:
    """Names a component in an error, without the cost of doing so for each that saves well."""

    tree: Tree
    kind: type
    entity: int

    def __str__(self) -> str:
        return f"the {self.kind.__name__} of {_describe(self.tree, self.entity)}"


def _components(tree: Tree, kind: type, encoder: Encoder) -> dict[str, Any]:
    rows: list[tuple[int, object]] = tree.world.query(kind)
    return {
        "type": encoder.type_of(kind),
        "rows": [
            [entity, encoder.fields(fields_of(one, encoder.unchanged), _Holder(tree, kind, entity))]
            for entity, one in rows
        ],
    }
