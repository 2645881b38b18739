"""Searches of a board or any other graph."""

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

Place = TypeVar("Place", bound=Hashable)


def distances_from(start: Place, neighbours: Callable[[Place], Iterable[Place]]) -> dict[Place, int]:
    """The fewest steps to each place that can be reached, nearest first, by breadth-first search."""
    found, frontier = {start: 0}, [start]
    for here in frontier:
        for neighbour in neighbours(here):
            if neighbour not in found:
                found[neighbour] = found[here] + 1
                frontier.append(neighbour)
    return found
