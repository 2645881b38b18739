"""Carries a running game's state into a newer version of that game.

The two versions are compared at tick 0. What the author changed there takes its new value, and everything
else is restored from the running game.
"""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from tidewright.ecs.scene.node import Node
from tidewright.ecs.scene.snapshot import Snapshot
from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.state.codec import Encoder
from tidewright.ecs.state.snapshot import saved_fields
from tidewright.ecs.world import registry
from tidewright.ecs.world.component import Component, fields_of

Place = tuple[int, str, str]
"""An entity (0 for resources), a type's saved name (or "" for the node itself), and a field."""
STATE = "(state)"


class InitialState:
    """A game at tick 0, as digests."""

    def __init__(self, tree: Tree) -> None:
        document = tree.snapshot().document
        self.scene = document["scene"]
        self.shape = [
            [record["entity"], record["type"][0], record["name"], record["parent"], record.get("groups")]
            for record in document["nodes"]
        ]
        self.shape += [[record.get("connections") for record in document["nodes"]], [document["next_entity"]]]
        self.digests = {place: _digest(tree, value) for place, value in _values(tree)}
        self.shape.append(sorted({place[:2] for place in self.digests if place[0] and place[1]}))


def transfer_state(state: Snapshot, old: InitialState, tree: Tree, new: InitialState) -> None:
    """Put `state` into `tree`, which is at tick 0. The two initial states must have one shape."""
    edited = {place: value for place, value in _values(tree) if new.digests[place] != old.digests.get(place)}
    nodes = dict(tree.index.nodes)
    tree.restore(state)
    holders = dict(_holders(tree))
    for place in sorted({*edited, *(old.digests.keys() - new.digests.keys())}):
        holder, name = holders.get(place[:2]), place[2]
        if holder is None or nodes.get(place[0]) is not tree.node_of(place[0]):
            continue  # the running game has done away with it
        if place not in edited:
            with suppress(TypeError):  # it has slots
                vars(holder).pop(name, None)
        elif name == STATE:
            holder._load_state(edited[place])
        else:
            object.__setattr__(holder, name, edited[place])
    tree.restore(tree.snapshot())  # so that whatever is derived from those values follows


def _holders(tree: Tree) -> Iterator[tuple[tuple[int, str], Any]]:
    tree.world.activate()
    for kind, entities in tree.world.store.holders().items():
        simulated = [entity for entity in entities if entity > 0]
        if kind is Node:
            yield from (((entity, ""), tree.node_of(entity)) for entity in simulated)
        elif entry := registry.registration(kind):
            yield from (((entity, entry.name), tree.world.get(entity, kind)) for entity in simulated)
    for resource in tree.world.store.resources.values():
        if isinstance(resource, Component) and (entry := registry.registration(type(resource))):
            yield (0, entry.name), resource


def _values(tree: Tree) -> Iterator[tuple[Place, Any]]:
    for owner, holder in _holders(tree):
        fields = saved_fields(holder) if isinstance(holder, Node) else fields_of(holder)
        if isinstance(holder, Node) and (state := holder._save_state()) is not None:
            fields[STATE] = state
        for name, value in fields.items():
            yield (*owner, name), value


def _digest(tree: Tree, value: Any) -> str:
    encoder = Encoder(tree)
    data = encoder.value(value)
    return Snapshot({"value": data}, encoder.arrays).hash() if encoder.arrays else json.dumps(data)
