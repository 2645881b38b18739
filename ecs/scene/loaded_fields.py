"""Finds the fields that hold user data, which is newer than any snapshot and so is never restored.

Such a field is the first of an author's to be given a value that has just been loaded.
"""

from typing import Any
from weakref import WeakKeyDictionary

from tidewright.ecs.world import registry
from tidewright.ecs.world.fingerprints import atoms_of

unclaimed: set[tuple[type, object]] = set()
"""What has been loaded since this tick or frame began."""
by_node: WeakKeyDictionary[Any, set[str]] = WeakKeyDictionary()


def offer(loaded: object) -> None:
    # A zero has nothing to lose, and is what most other fields start at.
    unclaimed.update((type(one), one) for one in atoms_of(loaded) if one)


def claim(node: object, name: str, value: object) -> None:
    if not (isinstance(value, int | float | str) and (type(value), value) in unclaimed):
        return
    if not any(name in vars(base) for base in type(node).__mro__ if not registry.is_authors(base)):
        unclaimed.remove((type(value), value))
        by_node.setdefault(node, set()).add(name)
