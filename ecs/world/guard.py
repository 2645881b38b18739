"""Keeps code that runs outside the tick (frames, bots) from writing simulation state."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NoReturn, TypeVar

import esper

from tidewright.ecs.world import missing_fields
from tidewright.ecs.world.errors import StateError

T = TypeVar("T")

FRAME = (
    "from _process or _draw, which run once a frame and would make replays differ. "
    "Do it in _physics_process, or mark the node cosmetic or the field transient"
)
BOT = "by a bot. A bot may only return actions"

reason = ""
"""Why writing is forbidden now; empty when it is allowed."""
for_show: set[str] = set()
"""The worlds that are never recorded, where anything may be written at any time."""
recorded: set[str] = set()
"""The worlds of a game's matches, which `play` records, so that all their state must be savable."""
in_cosmetic_callback = False
"""Whether the innermost callback is only for show, and so may read what a replay does not hold."""
reopening = False
"""Whether a scene is being built only to take a saved state, which may hold what is now refused."""


def call(cosmetic: bool, callback: Callable[..., T], *args: Any) -> T:
    global in_cosmetic_callback
    if cosmetic == in_cosmetic_callback:
        return callback(*args)
    in_cosmetic_callback = cosmetic
    try:
        return callback(*args)
    finally:
        in_cosmetic_callback = not cosmetic


class read_only:
    """A context. It is a class, since a generator's would cost each bot and tween four times as much."""

    def __init__(self, why: str) -> None:
        self._why = why

    def __enter__(self) -> None:
        global reason
        self._before, reason = reason, "" if esper.current_world in for_show else self._why

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        global reason
        try:
            if isinstance(error, AttributeError):
                missing_fields.explain(error)
        finally:
            reason = self._before


@contextmanager
def reopen(saved: bool = True) -> Iterator[None]:
    global reopening
    before, reopening = reopening, saved
    try:
        yield
    finally:
        reopening = before


def refuse(what: str) -> NoReturn:
    raise StateError(f"{what} is simulation state, and cannot be changed {reason}.")
