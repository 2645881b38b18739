"""Puts a tree back into a snapshot's state.

Nodes that exist in both are kept and overwritten, so their cosmetic children, and whatever refers to
them, survive. The others are dropped, or rebuilt without their callbacks and with the cosmetic children
that their `__init__`, their scene file and their `_decorate` give them.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from tidewright.ecs.files.cosmetics import graft, restore_cosmetic_nodes, with_cosmetic_followers
from tidewright.ecs.files.writer import path_between
from tidewright.ecs.scene import internal, lifecycle, rebuilding
from tidewright.ecs.scene.internal import children_of, in_cosmetic, is_simulated, parent_of, tree_of, walk
from tidewright.ecs.scene.node import Node
from tidewright.ecs.scene.signal import Connection
from tidewright.ecs.scene.snapshot import COSMETIC_WRITES, LINKS, Snapshot
from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.state.codec import Decoder
from tidewright.ecs.state.links import link_cosmetic, link_held, restore_links
from tidewright.ecs.state.migrations.encoded import Record, tagged
from tidewright.ecs.state.migrations.structure import instantiate, new_node
from tidewright.ecs.state.schedule import Schedule
from tidewright.ecs.state.snapshot import saved_fields
from tidewright.ecs.world import missing_fields, registry
from tidewright.ecs.world.class_values import drop_copies
from tidewright.ecs.world.component import NAMES, Component, DenseComponent
from tidewright.ecs.world.declared import as_declared, declared_fields
from tidewright.ecs.world.errors import StateError
from tidewright.ecs.world.random import Stream


def restore(tree: Tree, snapshot: Snapshot) -> None:
    try:
        _Restoration(tree, snapshot).run()
    except (LookupError, TypeError, ValueError, AttributeError, RecursionError) as error:
        if isinstance(error, AttributeError):
            missing_fields.explain(error)
        cause = f"{type(error).__name__}: {error}"
        raise StateError(f"The saved state does not fit this game ({cause}).") from error


class _Restoration:
    def __init__(self, tree: Tree, snapshot: Snapshot) -> None:
        self.tree, self.world, self.document = tree, tree.world, snapshot.document
        self.store = tree.world.store
        # Where two modules have classes of one name, a snapshot still in memory knows which it meant.
        for name, kind in snapshot.types.items():
            if name not in tree.saved_types and registry.is_current(kind):
                tree.saved_types[name] = kind
        self._is_of_this_code = bool(snapshot.types) and snapshot.types.items() <= tree.saved_types.items()
        self.links = self.document.get(LINKS, {})
        self.decoder = Decoder(tree, snapshot.arrays, snapshot.shared, self.links.get("blocks", ()))
        self.grafts = snapshot.grafts
        self.nodes: dict[int, Node] = {}
        self.rebuilt: list[Node] = []

    def run(self) -> None:
        document, tree = self.document, self.tree
        self.world.activate()
        schedule = Schedule(tree, self.links)
        for cause in schedule.lost.values():
            raise StateError(cause)
        self._choose_nodes()
        if not self._is_of_this_code:  # refusals come before anything is lost
            self._check_entities()
            self._check_names()
        self._drop_nodes()
        self._link_nodes()
        self._match_entities()
        self._set_clock_and_streams()
        link_held(self.links, self.decoder)
        for record in document["nodes"]:
            self._fill_node(self.nodes[record["entity"]], record)
        self._fill_components()
        tree.deferred.calls[:] = self.decoder.value(document["calls"])
        schedule.restore()
        restore_links(self.links, self.decoder)
        tree.deferred.frees = [node for node in tree.deferred.frees if in_cosmetic(node)]
        self.world.despawn(document["doomed"])
        tree.current_scene = self.nodes[document["scene"]] if document["scene"] else None
        self._graft()
        restore_cosmetic_nodes(tree, self.rebuilt)
        tree.index.reorder()
        for node in list(walk(tree.root)):
            if tree_of(node):
                node._attached()  # cosmetic nodes too, whose parents may have new rows
            elif (parent := parent_of(node)) is not None and tree_of(parent):
                lifecycle.enter(node, tree)
                lifecycle.make_ready(node)
        missing_fields.restored.update(self.rebuilt)
        link_cosmetic(self.links, self.nodes)
        for node in reversed(self.rebuilt):
            node._decorate()
        link_cosmetic(self.links, self.nodes)  # again, for those that `_decorate` has made
        writes = {path: self.decoder.fields(one) for path, one in document.get(COSMETIC_WRITES, {}).items()}
        tree.cosmetic_writes.return_to(tree.root, writes)
        self.store.tables.compact()

    def _kind(self, record: Record) -> Any:
        return self.decoder.type_named(record["type"][0])

    def _check_entities(self) -> None:
        entities = self.decoder.array(self.document["entities"]).tolist()
        if entities != sorted({*entities, *self.nodes}) or entities[0] <= 0:
            raise ValueError("its entities are out of order, or lack a node's")

    def _check_names(self) -> None:
        """The types, versions and methods that the snapshot needs of the game."""
        document = self.document
        for section in ("nodes", "tables", "components", "resources"):
            for record in document[section]:
                registry.check_version(self._kind(record), record["type"][1])
        values = [one.get(key) for one in document["nodes"] for key in ("fields", "connections", "state")]
        values += [fields for one in document["components"] for _, fields in one["rows"]]
        values += [document["calls"], *(one["fields"] for one in document["resources"])]
        running = {type(system).__name__ for system in self.store.begin_play().systems.values()}
        running |= {name for name, *_ in self.links.get("schedule", {}).get("added", ())}
        values += [fields for name, fields in self.links.get("systems", {}).items() if name in running]
        for value in (one for data in values if isinstance(data, list | dict) for one in tagged(data)):
            match value:
                case ["object", str(name), int(version), _]:
                    registry.check_version(self.decoder.type_named(name), version)
                case ["enum", str(name), _] | ["component", int(), str(name)]:
                    self.decoder.type_named(name)
                case ["method", ["node", int(entity)], str(name)] if not hasattr(self.nodes[entity], name):
                    record = next(one for one in document["nodes"] if one["entity"] == entity)
                    raise StateError(f"The {record['type'][0]} {record['name']!r} has no method {name!r}.")

    def _choose_nodes(self) -> None:
        for record in self.document["nodes"]:
            node = self._survivor(record) if record["parent"] else self.tree.root
            if node is None:
                self.rebuilt.append(node := _blank(self._kind(record)))
            self.nodes[record["entity"]] = node

    def _survivor(self, record: Record) -> Node | None:
        """The node that is already in a saved one's place, if it has the same type and number."""
        node = internal.children_by_name(self.nodes[record["parent"]]).get(record["name"])
        if node is None or type(node) is not self._kind(record) or record["entity"] in self.grafts:
            return None
        same = internal.entity_of(node) == record["entity"]
        return node if same or (is_simulated(node) and node.get_path() in self.tree.known_by_path) else None

    def _graft(self) -> None:
        """Gained nodes enter the tree later, with the cosmetic ones."""
        for entity, (origin, paths, components) in self.grafts.items():
            if (owner := self.nodes.get(entity)) is None:
                continue
            template = instantiate(origin, self.tree)
            for path, names in components.items():
                for kind in map(self.decoder.type_named, names):
                    if (node := owner.get_node_or_null(path)) is not None and not node.has_component(kind):
                        node.add_component(internal.components_of(template.get_node(path)).pop(kind))
            if missing := [template.get_node(path) for path in paths if not owner.has_node(path)]:
                graft(template, owner, missing)

    def _drop_nodes(self) -> None:
        """Those that are kept under the same number keep their entities and components too."""
        kept = set(self.nodes.values())
        old_nodes = [node for node in walk(self.tree.root) if is_simulated(node)]
        for node in old_nodes:
            for child in node.get_children() if node not in kept else ():
                if in_cosmetic(child):
                    child.free()
        for node in reversed(old_nodes):
            if self.nodes.get(internal.entity_of(node)) is node:
                rebuilding.unhook(node)
                continue
            lifecycle.detach(node)
            if node not in kept:
                rebuilding.discard(node)
        for record in self.document["nodes"]:
            rebuilding.reset(self.nodes[record["entity"]], record)

    def _link_nodes(self) -> None:
        children: dict[int, list[Node]] = {entity: [] for entity in self.nodes}
        for record in self.document["nodes"]:
            if record["parent"]:
                children[record["parent"]].append(self.nodes[record["entity"]])
        for entity, parent in self.nodes.items():
            # Each cosmetic child stays behind the sibling that it followed, to keep the drawing order.
            rebuilding.set_children(parent, with_cosmetic_followers(children[entity], children_of(parent)))

    def _match_entities(self) -> None:
        """Change only what differs, which after a few ticks is little."""
        store, document = self.store, self.document
        entering = {entity: node for entity, node in self.nodes.items() if tree_of(node) is None}
        store.delete([entity for entity in entering if entity in store.records()])
        store.set_entities(self.decoder.array(document["entities"]).tolist())
        store.next_entity = int(document["next_entity"])
        for entity, node in entering.items():
            lifecycle.attach(node, self.tree, entity)
        holders: dict[Any, list[int]] = {kind: [] for kind in store.holders() if kind is not Node}
        for record in document["tables"]:  # a migration may give a type two records
            kind, entities = self._kind(record), self.decoder.array(record["entities"]).tolist()
            store.tables.overwrite(kind, entities, self._columns(kind, record))
            holders.setdefault(kind, []).extend(entities)
        for record in document["components"]:
            holders.setdefault(self._kind(record), []).extend(entity for entity, _ in record["rows"])
        for kind, entities in holders.items():
            lacking = store.set_holders(kind, entities)
            if issubclass(kind, DenseComponent):
                store.add_handles(kind, {entity: kind() for entity in lacking})
                continue
            # An entity with no node may only share its number with the saved one.
            for entity in {*lacking, *(entity for entity in entities if entity not in self.nodes)}:
                store.attach(entity, kind.__new__(kind))
        self._choose_resources()
        for entity, node in self.nodes.items():
            for kind in rebuilding.required_components(node):
                if not node.has_component(kind):
                    store.attach(entity, kind())

    def _choose_resources(self) -> None:
        """One that the tree was set up with stays, as the snapshot may be of an earlier version."""
        saved, resources = [*map(self._kind, self.document["resources"])], self.store.resources
        for kind in resources.keys() - self.store.begin_play().resources - {*saved}:
            if issubclass(kind, Component):
                del resources[kind]
        for kind in saved:
            if kind not in resources:
                self.world.add_resource(kind.__new__(kind))

    def _columns(self, kind: type[DenseComponent], record: Record) -> dict[str, Any]:
        columns, version = {}, record["type"][1]
        for name, data in record["columns"].items():
            if data[0] == "texts":
                numbers = np.array([NAMES.number(text) for text in data[1]], np.int32)
                columns[name] = numbers[self.decoder.array(data[2])]
            else:
                columns[name] = self.decoder.array(data)
        if not self._is_of_this_code:  # a migration may change them in place
            columns = {name: values.copy() for name, values in columns.items()}
        return registry.upgrade(kind, columns, version)

    def _set_clock_and_streams(self) -> None:
        tree, document = self.tree, self.document
        tree.tick, tree.seed = int(document["tick"]), int(document["seed"])
        tree.paused, tree.time_scale = bool(document["paused"]), float(document["time_scale"])
        tree.finished, tree.winner = bool(document["finished"]), document["winner"]
        for name in document["streams"]:
            tree.get_rng(name)
        for name, stream in tree.streams.items():
            stream.first_state = Stream(tree.seed, name).state
            stream.state = int(document["streams"].get(name, stream.first_state))

    def _fill_node(self, node: Node, record: Record) -> None:
        kind: type = type(node)
        fields = registry.upgrade(kind, self.decoder.fields(record.get("fields", {})), record["type"][1])
        drop_copies(node)
        if unsaved := saved_fields(node).keys() - fields.keys():
            # A field that this code always has, but the snapshot lacks, was added since: use its default.
            defaults = _default_fields(node)
            missing_fields.restored.add(node)
            for name in unsaved:
                del vars(node)[name]
            fields = {name: defaults[name] for name in unsaved if name in defaults} | fields
        for name in declared_fields(kind).keys() & fields.keys():
            fields[name] = as_declared(kind, name, fields[name])
        vars(node).update(fields)
        connections = {
            name: [Connection(*parts) for parts in saved]
            for name, saved in self.decoder.fields(record.get("connections", {})).items()
        }
        current = internal.connections_by_signal(node)
        for name, existing in current.items():
            connections.setdefault(name, []).extend(c for c in existing if c.alive and _for_show(c))
        current.update(connections)
        if "state" in record:
            node._load_state(self.decoder.value(record["state"]))

    def _fill_components(self) -> None:
        for record in self.document["components"]:
            kind = self._kind(record)
            for entity, fields in record["rows"]:
                self.decoder.fill(self.world.get(entity, kind), record["type"][1], fields)
        for record in self.document["resources"]:
            self.decoder.fill(self.world.resource(self._kind(record)), record["type"][1], record["fields"])


def _for_show(connection: Connection) -> bool:
    return not connection.saved or (connection.receiver is not None and connection.receiver.cosmetic)


def _default_fields(node: Node) -> dict[str, Any]:
    """What `__init__` sets, with any child that it made exchanged for the node's own, or else None."""
    new = new_node(type(node))
    fields = dict(vars(new))
    for name, value in fields.items():
        if isinstance(value, Node) and (value is new or new.is_ancestor_of(value)):
            fields[name] = node.get_node_or_null(path_between(new, value))
    return fields


def _blank(kind: type) -> Node:
    """A new node with its defaults and cosmetic children, and none of the simulated ones."""
    node = new_node(kind)
    for child in node.get_children():
        if not child.cosmetic:
            child.free()
    return node
