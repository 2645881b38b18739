"""The events on a replay's timeline."""

from __future__ import annotations

import functools
import weakref
from collections.abc import Iterable
from typing import NamedTuple

from tidewright.ecs.scene.internal import is_simulated, walk
from tidewright.ecs.scene.node import Node
from tidewright.ecs.scene.signal import Signal
from tidewright.ecs.scene.tree import Tree, active_tree
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.schedule import TICK_RATE

EDITED, RELOADED = "Edited", "Reloaded"
"""Labels of jumps."""
MAX_LABELS = 256
EVENT, SIGNAL, JUMP, SEATS, FINISH = "event", "signal", "jump", "seats", "finish"


class Mark(NamedTuple):
    tick: int
    kind: str
    label: str


def mark_event(label: str) -> None:
    """Put `label` on the replay's timeline at this tick. It changes nothing in the simulation."""
    if not isinstance(label, str) or not label:
        raise InvalidValueError(f"mark_event needs some text, not {label!r}.")
    world = active_tree().world
    if world.has_resource(MarkCollector):
        world.resource(MarkCollector).add(EVENT, label)


class MarkCollector:
    """Collects a tree's marks, and listens to every signal that the game's own classes declare."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.listening = True
        self._waiting: list[tuple[str, str]] = []
        self._latest: dict[str, int] = {}
        self._heard: weakref.WeakSet[Node] = weakref.WeakSet()
        self._next_entity = 0
        self.listen_to_all()

    def add(self, kind: str, label: str, *ignored: object) -> None:
        """A signal is marked at most once a second."""
        if not self.listening:
            return
        if kind == SIGNAL:
            if self.tree.tick - self._latest.get(label, -TICK_RATE) < TICK_RATE:
                return
            self._latest[label] = self.tree.tick
        if (kind, label[:60]) not in self._waiting and len(self._waiting) < 16:
            self._waiting.append((kind, label[:60]))

    def take(self) -> list[Mark]:
        """Call at the end of each tick."""
        self._listen(map(self.tree.node_of, range(self._next_entity, self.tree.world.store.next_entity)))
        marks, self._waiting = [Mark(self.tree.tick, *mark) for mark in self._waiting], []
        return marks

    def listen_to_all(self) -> None:
        self._listen(node for node in walk(self.tree.root) if is_simulated(node))

    def _listen(self, nodes: Iterable[Node | None]) -> None:
        self._next_entity = self.tree.world.store.next_entity
        for node in nodes:
            kind: type = type(node)
            if node is not None and (names := _own_signals(kind)) and node not in self._heard:
                self._heard.add(node)
                for name in names:
                    label = name.strip("_").replace("_", " ").capitalize()
                    getattr(node, name).connect(functools.partial(self.add, SIGNAL, label), transient=True)


def belongs_to_engine(kind: type) -> bool:
    package, _, rest = kind.__module__.partition(".")
    return package == "tidewright" and not rest.startswith("scenes.")


@functools.lru_cache(maxsize=1024)
def _own_signals(kind: type) -> tuple[str, ...]:
    names = (name for base in kind.__mro__ if not belongs_to_engine(base) for name in vars(base))
    return tuple(name for name in dict.fromkeys(names) if isinstance(getattr(kind, name, None), Signal))


def worth_showing(marks: Iterable[Mark], room: int) -> list[Mark]:
    """All that were put there on purpose, then the game's signals, rarest first, while there is room."""
    groups: dict[tuple[str, str], list[Mark]] = {}
    for mark in marks:
        group = groups.setdefault((mark.kind, mark.label), [])
        if mark.kind != SIGNAL or len(group) <= room:
            group.append(mark)
    shown: list[Mark] = []
    for group in sorted(groups.values(), key=lambda group: (group[0].kind == SIGNAL, len(group))):
        if group[0].kind != SIGNAL or len(shown) + len(group) <= room:
            shown += group
    return sorted(shown)
