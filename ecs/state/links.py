"""A snapshot's `links`: which of its values are one, and what its systems hold. They are not hashed.

The hash covers values. How they are tied together shows in the values of later ticks.
"""

from __future__ import annotations

import types
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from tidewright.ecs.scene.internal import entity_of, tree_of
from tidewright.ecs.scene.node import Node, is_cosmetic_node, is_instance_valid
from tidewright.ecs.scene.system import System
from tidewright.ecs.state.codec import Decoder, Encoder, UnsavableError
from tidewright.ecs.state.schedule import added_systems, encode_schedule
from tidewright.ecs.world.changes import Attributes
from tidewright.ecs.world.class_values import default_of
from tidewright.ecs.world.component import Component, DenseComponent
from tidewright.ecs.world.errors import StateError, TidewrightError
from tidewright.ecs.world.fingerprints import ATOMS, fingerprint, is_cached
from tidewright.ecs.world.views import blocks_of


def encode_links(encoder: Encoder, kinds: Iterable[type]) -> dict[str, Any]:
    """Call last. `kinds` are those of the tree's components."""
    hashed = len(encoder.arrays)
    systems = encoder.tree.world.store.changes.systems()
    added = added_systems(encoder.tree)
    saved = {name: _system(one, encoder, whole=one.holder in added) for name, one in systems.items()}
    links = {
        "systems": {name: fields for name, fields in saved.items() if fields},
        "schedule": encode_schedule(encoder.tree, saved),
        "hashed_arrays": hashed if len(encoder.arrays) > hashed else 0,
        "cosmetic": _cosmetic(encoder),
        "copies": _copies(encoder),
        "held": _held(encoder, kinds),
        "blocks": blocks_of({n: one for n, one in encoder.met.values() if type(one) is np.ndarray}),
    }
    return {key: value for key, value in links.items() if value}


def _system(attributes: Attributes, encoder: Encoder, whole: bool) -> dict[str, Any]:
    """Fields that are as they began are left to the code, unless they are tied to the rest of the state.

    No code will make a system that was added in play again, so that is saved `whole`.
    """
    system, fields, saved = attributes.holder, attributes.now(encoder.unchanged), {}
    changed = attributes.changed() if fields else []
    for name, value in sorted(fields.items()):
        if type(value) in ATOMS and not (whole or name in changed):
            continue
        if whole or name in changed or _is_tied(value, encoder):
            met, arrays = len(encoder.met), len(encoder.arrays)
            try:
                saved[name] = encoder.value(value)
            except UnsavableError as cause:
                if name in changed and not (is_cosmetic_node(value) or is_cached(system, name)):
                    raise StateError(f"Cannot save {type(system).__name__}.{name}: {cause}") from None
                del encoder.arrays[arrays:]
                while len(encoder.met) > met:
                    encoder.met.popitem()
    return saved


def _is_tied(value: Any, encoder: Encoder) -> bool:
    parts: list[Any] = []
    kinds = {mark for mark in fingerprint(value, parts) if isinstance(mark, type)}
    if any(issubclass(kind, Node | Component | DenseComponent | types.MethodType) for kind in kinds):
        return True
    return any(encoder.shares(part) for part in parts)


def _cosmetic(encoder: Encoder) -> list[list[Any]]:
    """`[entity, field, path]` for each field of a simulated node that holds a cosmetic one."""
    return [[entity_of(node), name, one.get_path()] for node, name, one in encoder.cosmetic if tree_of(one)]


def _copies(encoder: Encoder) -> list[list[Any]]:
    """`[holder, field, [index, number], ...]` for the parts of unchanged copies that saved values share."""
    found = []
    for holder, name, parts in encoder.unchanged:
        if shared := [[i, encoder.number(part)] for i, part in enumerate(parts) if encoder.shares(part)]:
            if isinstance(holder, System):
                place = ["system", type(holder).__name__]
            else:
                place = encoder.reference(holder) or ["same", encoder.number(holder)]
            found.append([place, name, *shared])
    return found


def _held(encoder: Encoder, kinds: Iterable[type]) -> list[list[Any]]:
    """`[number, entity, type name]` for each value that is a resource, as entity 0, or a plain component."""
    world = encoder.tree.world
    resources = world.store.resources.values()
    held: list[tuple[int, object]] = [(0, one) for one in resources if isinstance(one, Component)]
    for kind in kinds:
        if not issubclass(kind, Component | DenseComponent):
            held += world.query(kind)
    return sorted(
        [encoder.met[id(one)][0], entity, encoder.type_of(type(one))[0]]
        for entity, one in held
        if id(one) in encoder.met
    )


def link_held(links: Mapping[str, Any], decoder: Decoder) -> None:
    """Call once the entities and resources exist, and before any field is decoded."""
    world = decoder.tree.world
    for number, entity, name in links.get("held", ()):
        with suppress(TidewrightError):  # a later version of the game has done away with it
            kind = decoder.type_named(name)
            decoder.held[number] = world.get(entity, kind) if entity else world.resource(kind)


def restore_links(links: Mapping[str, Any], decoder: Decoder) -> None:
    """Call when all else has been decoded, and the schedule restored."""
    systems, saved = decoder.tree.world.store.changes.systems(), links.get("systems", {})
    for name in sorted({*systems, *saved}):
        if name in systems:
            systems[name].restore(decoder.fields(saved.get(name, {})), keep=is_cosmetic_node)
        else:
            with suppress(StateError):
                decoder.fields(saved[name])  # the next system may share one of them
    for place, name, *shared in links.get("copies", ()):
        with suppress(LookupError, TidewrightError):  # as above
            holder = systems[place[1]].holder if place[0] == "system" else decoder.value(place)
            if (default := default_of(type(holder), name)) and name not in vars(holder):
                parts: list[Any] = []
                fingerprint(default.value, parts)
                default.give(holder, _shared_parts(parts, shared, decoder))


def _shared_parts(parts: list[Any], shared: list[list[int]], decoder: Decoder) -> dict[int, Any]:
    copies = {}
    for index, number in shared:
        part = parts[index]
        if number not in decoder.met and type(part) is np.ndarray:
            decoder.met[number] = decoder.blocks.copy(number, part)
        if number in decoder.met and fingerprint(decoder.met[number]) == fingerprint(part):
            copies[id(part)] = decoder.met[number]
    return copies


def link_cosmetic(links: Mapping[str, Any], nodes: Mapping[int, Node]) -> None:
    for entity, name, path in links.get("cosmetic", ()):
        node = nodes.get(entity)
        if node is None or not is_instance_valid(node) or vars(node).get(name) is not None:
            continue
        if is_cosmetic_node(held := node.get_node_or_null(path)):
            vars(node)[name] = held
