"""Works out which entities are the same in the initial states of two versions of a game."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable

from tidewright.ecs.state.migrations.encoded import EncodedState
from tidewright.ecs.world.registry import ENGINE_PREFIX


def pair_entities(old: EncodedState, new: EncodedState) -> dict[int, int]:
    """For each entity of `new` that `old` has too, its number there."""
    pairs = {0: 0, next(iter(new.nodes)): next(iter(old.nodes))}
    if old.document["scene"] and new.document["scene"]:
        pairs[new.document["scene"]] = old.document["scene"]

    def parent(side: EncodedState, entity: int) -> int:
        number: int = side.nodes[entity]["parent"]
        return number if side is old else pairs.get(number, -number)

    def in_place(side: EncodedState, entity: int) -> Hashable:
        return parent(side, entity), side.nodes[entity]["name"]

    def moved(side: EncodedState, entity: int) -> Hashable:
        return side.nodes[entity]["name"], side.type_of(side.nodes[entity])

    def renamed(side: EncodedState, entity: int) -> Hashable:
        kind = side.type_of(side.nodes[entity])
        # One of the engine's own nodes could be there for any purpose, so it must also be set up alike.
        fields = kind.startswith(ENGINE_PREFIX) and str(side.nodes[entity].get("fields"))
        return parent(side, entity), kind, fields

    while any(_pair_unique(old, new, pairs, key) for key in (in_place, moved, renamed)):
        pass
    _pair_nodeless(old, new, pairs)
    return pairs


def _pair_unique(
    old: EncodedState, new: EncodedState, pairs: dict[int, int], key: Callable[[EncodedState, int], Hashable]
) -> bool:
    groups: dict[Hashable, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for index, (side, paired) in enumerate(((new, set(pairs)), (old, set(pairs.values())))):
        for entity in side.nodes.keys() - paired:
            groups[key(side, entity)][index].append(entity)
    found = {ours[0]: theirs[0] for ours, theirs in groups.values() if len(ours) == len(theirs) == 1}
    pairs.update(found)
    return bool(found)


def _pair_nodeless(old: EncodedState, new: EncodedState, pairs: dict[int, int]) -> None:
    """In order, among those with the same components, or else with some in common.

    Extra entities of an archetype that was there before are a change of tuning, so they pair with none, as 0.
    """
    olds, news = _archetypes(old), _archetypes(new)
    gone = [archetype for archetype in olds if archetype not in news]
    for kinds, entities in news.items():
        like = kinds if kinds in olds else max(gone, key=lambda one: len(one & kinds), default=None)
        if like is not None and (like == kinds or like & kinds):
            gone = [one for one in gone if one != like]
            pairs.update(dict.fromkeys(entities, 0) | dict(zip(entities, olds[like], strict=False)))


def _archetypes(side: EncodedState) -> dict[frozenset[str], list[int]]:
    archetypes = defaultdict(list)
    for entity, kinds in side.kinds.items():
        if entity not in side.nodes:
            archetypes[frozenset(kinds)].append(entity)
    return archetypes
