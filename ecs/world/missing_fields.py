"""Explains an AttributeError that comes of a field which only `_ready` sets, which is not a column, or
which only Godot has.
"""

from __future__ import annotations

import dis
import re
from dataclasses import FrozenInstanceError
from typing import Any
from weakref import WeakSet

from tidewright.ecs.world import godot_names, registry
from tidewright.ecs.world.errors import StateError
from tidewright.ecs.world.handle import Handle

_FROZEN = "It cannot be changed. Assign a new one, as in `node.shape = tw.RectangleShape2D((2, 2))`."
restored: WeakSet[Any] = WeakSet()
"""The nodes whose fields came from a snapshot, and not from `_ready`."""


def explain(error: AttributeError) -> None:
    """Add a note, or raise a clearer error, if the cause is known."""
    # Before Python 3.13, a failed assignment gives its class and name only in words.
    if words := re.match(r"'(\w+)' object has no attribute '(\w+)'", str(error)):
        owner, field = words.groups()
        kinds = (one for one in registry.registered().values() if one.__name__ == owner)
        if any(issubclass(one, Handle) and not one.__dictoffset__ for one in kinds):  # dense: no __dict__
            error.add_note(f"{owner}.{field} is not a column. Declare it with tw.column(...).")
    kind, name = type(error.obj), error.name
    advice = _FROZEN if isinstance(error, FrozenInstanceError) else godot_names.advice(kind, name or "")
    if advice and advice not in str(error):
        error.args = (f"{error}. {advice}",)
    if not (issubclass(kind, Handle) and name and error.obj in restored):
        return
    if setter := _set_by(kind, name, ["_ready", "_enter_tree"]):
        clearer = StateError(
            f"{error.obj!r} was restored without {name!r}, since {setter} does not run again. Give the field "
            f"a default in the class {kind.__name__}, or if it holds something for show, set it in _decorate."
        )
        raise clearer.with_traceback(error.__traceback__) from None


def _set_by(kind: type, field: str, callbacks: list[str]) -> str:
    """The callback that assigns to a field, itself or through the class's other methods; or ""."""
    for callback in callbacks:
        methods = [callback]
        for method in methods:
            for base in kind.__mro__:
                code = getattr(vars(base).get(method), "__code__", None)
                for step in dis.get_instructions(code) if code else ():
                    if (step.opname, step.argval) == ("STORE_ATTR", field):
                        return callback
                methods += [name for name in (code.co_names if code else ()) if name not in methods]
    return ""
