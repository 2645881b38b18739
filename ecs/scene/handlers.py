"""Refuses a function that would never run, or could not be saved, at the line that hands it over."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from types import BuiltinFunctionType, FunctionType, MethodType
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from tidewright.ecs.world import guard, slips
from tidewright.ecs.world.errors import InvalidValueError, StateError
from tidewright.ecs.world.handle import Handle

if TYPE_CHECKING:
    from tidewright.ecs.scene.node import Node

WAIT = "To wait, connect a method to a timer."
FUNCTIONS = (FunctionType, BuiltinFunctionType, MethodType, functools.partial)
_SUSPENDS = inspect.CO_COROUTINE | inspect.CO_GENERATOR | inspect.CO_ASYNC_GENERATOR
doubts: WeakKeyDictionary[Node, list[tuple[Callable[[], bool], str]]] = WeakKeyDictionary()
"""For nodes outside a tree, which may yet turn out cosmetic: whether each fault remains, and its message."""


def suspends(function: object) -> bool:
    """Whether calling it only makes a coroutine or a generator."""
    code = getattr(getattr(function, "func", function), "__code__", None)
    return code is not None and bool(code.co_flags & _SUSPENDS)


def check_runs(handler: Any) -> None:
    if suspends(handler):
        function = getattr(handler, "func", handler)
        raise InvalidValueError(
            f"{slips.place_of(function)}: {function.__qualname__} cannot be async or yield, since nothing "
            f"would run it. {WAIT}"
        )


def explain_call(error: TypeError, handler: Any, signal: str, count: int) -> None:
    """A call with the wrong arguments fails before it has a frame, so no traceback shows the handler."""
    if hasattr(function := getattr(handler, "func", handler), "__code__"):
        try:
            inspect.signature(handler).bind(*range(count))
        except TypeError:
            carried = f"{count} argument{'s' * (count != 1)}"
            fix = f"{signal} carries {carried}, and its handler must take the same."
            error.args = (f"{slips.place_of(function)}: {error}. {fix}",)


def unsavable_function(value: Any, depth: int = 3) -> Any:
    """One in a value or its containers that is no node's method, or None."""
    if isinstance(value, functools.partial):
        value = (value.func, *value.args, *value.keywords.values())
    if isinstance(value, FUNCTIONS):
        return None if isinstance(getattr(value, "__self__", None), Handle) else value
    if depth and type(value) in (list, tuple, set, dict):
        for item in value.values() if isinstance(value, dict) else value:
            if function := unsavable_function(item, depth - 1):
                return function
    return None


def check_savable(node: Node, what: str, value: object, remedy: str, remains: Callable[[], bool]) -> None:
    """Only a game's own code is refused, in a match. A test may listen in with any function."""
    tree = node._tree
    if node.cosmetic or (tree is not None and not _is_recorded(node)):
        return
    if (function := unsavable_function(value)) is None:
        return
    selves = (frame.f_locals.get("self") for frame in slips.authors_frames())
    if not ((tree and tree.stepping) or any(isinstance(one, Handle) for one in selves)):
        return
    message = (
        f"{slips.running_place()}: {what} of {node!r} cannot hold the function {function.__qualname__}, "
        "which cannot be saved or replayed. Use a node's method, or a functools.partial of one. "
        f"If it is only for show, {remedy}."
    )
    if tree is not None:
        raise StateError(message)
    doubts.setdefault(node, []).append((remains, message))


def settle_doubts(node: Node) -> None:
    """Call as it enters a tree."""
    for remains, message in doubts.pop(node, ()):
        if _is_recorded(node) and remains():
            raise StateError(message)


def _is_recorded(node: Node) -> bool:
    return not node._in_cosmetic and node.get_tree().world.store.name in guard.recorded
