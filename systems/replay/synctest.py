"""Finds state that escapes the serialiser, by rolling back and simulating again, as GGRS's sync test does."""

from __future__ import annotations

import hashlib
import random
import sys
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from types import ModuleType

import numpy as np

from tidewright.ecs.scene.internal import name_of
from tidewright.ecs.scene.node import Node
from tidewright.ecs.scene.snapshot import Snapshot
from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.state.schedule import without_lost_systems
from tidewright.ecs.world.component import Component
from tidewright.ecs.world.registry import transient_fields
from tidewright.systems.input.actions import InputPort
from tidewright.systems.input.events import InputEvent
from tidewright.systems.replay.difference import describe_differences
from tidewright.systems.replay.marks import belongs_to_engine

_NAMES = ("first", "then")


@dataclass(frozen=True)
class Desync:
    restored_tick: int
    tick: int
    how: str
    detail: str
    suspects: list[str]
    """Unsaved things that were not as they had been when the restored tick was first reached."""


def sync_test(tree: Tree, step: Callable[[], None], fresh: Callable[[], Tree], window: int) -> Desync | None:
    """Play `window` ticks with `step`; then repeat them in the same tree, and in one from `fresh`.

    The first finds what a restore fails to undo, and the second what it fails to bring back.
    """
    start, unsaved = tree.snapshot(), dict(_unsaved(tree))
    played: list[tuple[list[InputEvent], Snapshot]] = []
    for _ in range(window):
        step()
        played.append((list(tree.world.resource(InputPort).entered), tree.snapshot()))

    def repeat(target: Tree, how: str) -> Desync | None:
        target.restore(start)
        now = dict(_unsaved(target))
        suspects = [name for name in {**unsaved, **now} if unsaved.get(name) != now.get(name)]
        for events, expected in [([], start), *played]:
            if expected is not start:
                target.world.resource(InputPort).queue = list(events)
                try:
                    target.step()
                except Exception as error:
                    return Desync(start.tick, expected.tick, how, f"the game raised {error!r}", suspects)
            if (found := target.snapshot()).hash() != expected.hash():
                detail = describe_differences(expected, found, _NAMES) or "which fields share one value"
                return Desync(start.tick, expected.tick, how, detail, suspects)
        return None

    def lost_system(target: Tree, how: str) -> Desync | None:
        """At any tick, since one may come and go within the window."""
        for state in (start, *(snapshot for _, snapshot in played)):
            if lost := without_lost_systems(target, state)[1]:
                return Desync(state.tick, state.tick, how, "which systems run", list(lost.values()))
        return None

    waiting = tree.world.resource(InputPort).queue
    desync = repeat(tree, "in the same tree")
    tree.world.resource(InputPort).queue = waiting
    if desync is None:
        with fresh() as other:
            desync = lost_system(other, "in a new tree") or repeat(other, "in a new tree")
        tree.world.activate()
    return desync


def _unsaved(tree: Tree) -> Iterator[tuple[str, str]]:
    """The places where a game can keep something that no snapshot holds."""
    kinds: dict[type, None] = {}
    systems = {type(system): system for system in tree.get_systems()}
    for holder in (*systems.values(), *tree.world.store.resources.values()):
        if not belongs_to_engine(kind := type(holder)):
            kinds[kind] = None
            saved = isinstance(holder, Component) or kind in systems
            for name, value in getattr(holder, "__dict__", {}).items():
                if not saved or name in transient_fields(kind):
                    yield f"{kind.__name__}.{name}", _fingerprint(value)
    for kind, entities in tree.world.store.holders().items():
        for entity in sorted(entity for entity in entities if entity > 0):
            holder = tree.world.store.records()[entity][kind]
            if not belongs_to_engine(type(holder)):
                kinds[type(holder)] = None
                owner = repr(holder) if kind is Node else f"the {kind.__name__} of entity {entity}"
                for name in sorted(transient_fields(type(holder))):
                    yield f"the transient field {name} of {owner}", _fingerprint(getattr(holder, name, None))
    modules = dict.fromkeys(sys.modules[kind.__module__] for kind in kinds if kind.__module__ in sys.modules)
    spaces: list[type | ModuleType] = [*kinds, *modules]
    for space in spaces:
        for name, value in list(vars(space).items()):
            if not name.startswith("__"):
                yield f"the global {space.__name__}.{name}", _fingerprint(value)
    yield "Python's own random module", _fingerprint(random.getstate())
    yield "numpy's own random generator", _fingerprint(np.random.get_state())  # noqa: NPY002


def _fingerprint(value: object, depth: int = 3) -> str:
    match value:
        case None | bool() | int() | float() | str() | bytes() | np.generic():
            return repr(value)
        case np.ndarray():
            return hashlib.sha256(value.tobytes()).hexdigest()
        case random.Random():
            return repr(value.getstate())
        case np.random.Generator():
            return repr(value.bit_generator.state)
        case Node():
            return name_of(value)
        case dict() if depth:
            return str([(_fingerprint(k, depth - 1), _fingerprint(v, depth - 1)) for k, v in value.items()])
        case list() | tuple() | deque() if depth:
            return str([_fingerprint(item, depth - 1) for item in value])
        case set() | frozenset() if depth:
            return str(sorted(_fingerprint(item, depth - 1) for item in value))
    kind = type(value)
    if kind.__module__ == "itertools":
        return repr(value)
    if depth and kind.__module__ != "builtins" and not callable(value) and not belongs_to_engine(kind):
        return _fingerprint(getattr(value, "__dict__", {}), depth - 1)
    return kind.__name__
