"""Takes a snapshot: all of a tree's simulation state, as data."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tidewright.ecs.scene.internal import (
    connections_by_signal,
    entity_of,
    is_simulated,
    name_of,
    parent_of,
    walk,
)
from tidewright.ecs.scene.node import Node, is_cosmetic_node, is_instance_valid
from tidewright.ecs.scene.rebuilding import bookkeeping
from tidewright.ecs.scene.signal import receiver_of
from tidewright.ecs.scene.snapshot import COSMETIC_WRITES, LINKS, Snapshot
from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.state.codec import Encoder, UnsavableError
from tidewright.ecs.state.links import encode_links
from tidewright.ecs.world import registry
from tidewright.ecs.world.component import NAMES, Component, DenseComponent, columns_of, fields_of
from tidewright.ecs.world.errors import StateError


class Graft(NamedTuple):
    """What a saved node's scene file or class has gained since: nodes, and types of component, by path."""

    origin: str
    nodes: list[str]
    components: dict[str, list[str]]


def take_snapshot(tree: Tree) -> Snapshot:
    store, encoder = tree.world.store, Encoder(tree)
    store.activate()
    encoder.columns = {id(array): column for column, array in store.tables.arrays.items()}
    scene = tree.current_scene
    document: dict[str, Any] = {
        "tick": tree.tick,
        "seed": tree.seed,
        "paused": bool(tree.paused),
        "time_scale": float(tree.time_scale),
        "finished": tree.finished,
        "winner": None if tree.winner is None else int(tree.winner),
        "scene": entity_of(scene) if scene is not None and is_simulated(scene) else None,
        "streams": {name: rng.state for name, rng in tree.streams.items() if rng.state != rng.first_state},
        "next_entity": store.next_entity,
        "entities": encoder.array(np.array(sorted(store.simulated()), np.int64)),
        "doomed": [entity_of(node) for node in tree.deferred.frees if is_simulated(node)]
        + [entity for entity in store.despawned if entity > 0],
    }
    # Restoring decodes these in the same order.
    document["nodes"] = [_node(node, encoder) for node in walk(tree.root) if is_simulated(node)]
    kinds = _sorted_kinds(tree, encoder)
    document["tables"] = [_table(tree, kind, encoder) for kind in kinds if issubclass(kind, DenseComponent)]
    plain = [kind for kind in kinds if not issubclass(kind, DenseComponent)]
    document["components"] = [_components(tree, kind, encoder) for kind in plain]
    resources = [resource for resource in store.resources.values() if isinstance(resource, Component)]
    document["resources"] = [
        {"type": encoder.type_of(type(one)), "fields": encoder.record(one, type(one).__name__)}
        for one in sorted(resources, key=lambda one: encoder.type_of(type(one)))
    ]
    calls = [one for one in tree.deferred.calls if not (node := receiver_of(one)) or is_instance_valid(node)]
    document["calls"] = encoder.fields({"deferred calls": tuple(calls)}, "the tree")["deferred calls"]
    if writes := tree.cosmetic_writes.latest():
        document[COSMETIC_WRITES] = {path: encoder.fields(values) for path, values in writes.items()}
    if links := encode_links(encoder, kinds):
        document[LINKS] = links
    for kind in encoder.types.values():
        if kind not in store.changes.kinds:
            store.changes.add_class(kind)
    store.changes.check(encoder.met, tree.extras())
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
        for name, connections in connections_by_signal(node).items()
        if (live := tuple((c.callback, c.one_shot, c.deferred) for c in connections if c.alive and c.saved))
    }
    optional = {
        "fields": fields,
        "connections": encoder.fields(connections, node),
        "state": _own_state(node, encoder),
        **bookkeeping(node),
    }
    parent = parent_of(node)
    above = 0 if parent is None else entity_of(parent)
    record = {"entity": entity_of(node), "type": kind, "name": name_of(node), "parent": above}
    return record | {key: value for key, value in optional.items() if value}


def _own_state(node: Node, encoder: Encoder) -> Any:
    if (state := node._save_state()) is None:
        return None
    encoder.adopting = True
    try:
        return encoder.fields({"state": state}, node)["state"]
    finally:
        encoder.adopting = False


def _sorted_kinds(tree: Tree, encoder: Encoder) -> list[type]:
    kinds = []
    for kind, holders in tree.world.store.holders().items():
        entity = next((entity for entity in holders if entity > 0), 0)
        if kind is not Node and entity:
            if registry.registration(kind) is None:
                raise StateError(
                    f"Cannot save the {kind.__name__} of {_holder(tree, entity)}: "
                    "make its class a tw.Component, or give it @tw.saved()."
                )
            kinds.append(kind)
    try:
        return sorted(kinds, key=encoder.type_of)
    except UnsavableError as cause:
        raise StateError(f"Cannot save the components: {cause}") from None


def _holder(tree: Tree, entity: int) -> Node | str:
    """For an error. A node's path is slow to find, so it is left until then."""
    return tree.node_of(entity) or f"entity {entity}"


def _table(tree: Tree, kind: type[DenseComponent], encoder: Encoder) -> dict[str, Any]:
    view = tree.world.view(kind)
    columns: dict[str, Any] = {}
    for name, column in sorted(columns_of(kind).items()):
        if column.transient:
            continue
        if column.kind is str:
            columns[name] = _texts(view[column], encoder)
        else:
            columns[name] = encoder.array(view[column])
    return {"type": encoder.type_of(kind), "entities": encoder.array(view.entities), "columns": columns}


def _texts(numbers: NDArray[np.int32], encoder: Encoder) -> list[Any]:
    """The numbers differ between runs, so each row has its text's place in alphabetical order."""
    counts = np.bincount(numbers)
    used = sorted(counts.nonzero()[0].tolist(), key=NAMES.texts.__getitem__)
    places = np.empty(len(counts), np.int32)
    places[used] = range(len(used))
    return ["texts", [NAMES.texts[number] for number in used], encoder.array(places[numbers])]


def _components(tree: Tree, kind: type, encoder: Encoder) -> dict[str, Any]:
    held: list[tuple[int, object]] = tree.world.query(kind)
    what = f"the {kind.__name__}"
    rows = [[entity, encoder.record(one, what, _holder(tree, entity))] for entity, one in held]
    return {"type": encoder.type_of(kind), "rows": rows}
