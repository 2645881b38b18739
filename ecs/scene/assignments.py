"""Looks over the first assignment of each type of value to each name of a class of node."""

from __future__ import annotations

import functools
import weakref
from typing import TYPE_CHECKING, Any

from tidewright.ecs.scene import handlers
from tidewright.ecs.scene.properties import node_properties, property_info
from tidewright.ecs.world import godot_names, slips
from tidewright.ecs.world.declared import STAND_INS, as_declared, declared_fields
from tidewright.ecs.world.errors import InvalidValueError

if TYPE_CHECKING:
    from tidewright.ecs.scene.node import Node

SURE_LENGTH = 7
"""A shorter name is too often one letter from another word, as `mass` is from `mast`."""
_SPEEDS = ("velocity", "linear_velocity")


def vet(node: Node, name: str, value: Any, passed: dict[str, set[type]]) -> Any:
    """The value to store. Its type joins `passed`, unless the next such value needs looking at too."""
    kind: type = type(node)
    if type(value) in STAND_INS and name in declared_fields(kind):
        return as_declared(kind, name, value)
    if name not in node_properties(kind):
        if (place := slips.running_place()) and (fault := name_fault(kind, name, place.module)):
            slips.warn(fault, place)
            return value
    elif isinstance(value, tuple) and _is_plain_number(kind, name):
        raise InvalidValueError(f"{kind.__name__}.{name} is one number, not {value!r:.60}.")
    if not (isinstance(value, handlers.FUNCTIONS) or handlers.unsavable_function(value)):
        passed.setdefault(name, set()).add(type(value))
    elif name not in node._transient:
        holder, remedy = weakref.proxy(node), f"declare `{name} = tw.transient(None)` in the class"
        handlers.check_savable(
            node, repr(name), value, remedy, lambda: bool(handlers.unsavable_function(vars(holder).get(name)))
        )
    return value


def _is_plain_number(kind: type, name: str) -> bool:
    """One of the engine's that has no setter to check it."""
    owner = next((base for base in kind.__mro__ if name in vars(base)), kind)
    if not (owner.__module__.startswith("tidewright.systems.") and type(vars(owner).get(name)) is float):
        return False
    return property_info(kind, name).type.kinds == (float,)


@functools.lru_cache(maxsize=4096)
def name_fault(kind: type, name: str, module: str) -> str:
    """Why code in `module` that assigns to `name` probably means something else; or ""."""
    if name.startswith("_") or hasattr(kind, name) or name in node_properties(kind):
        return ""
    own = "If it is a field of your own, declare it in your class."
    if not name.startswith(("get_", "set_", "is_")) and (advice := godot_names.advice(kind, name)):
        return f"{advice} {own}" if name in _SPEEDS or not slips.is_used(name, module) else ""
    if meant := nearest_property(kind, name):
        # A wrong letter may make another word, as in `notation`. A field that nothing reads is a slip anyway.
        reshuffled = len(name) != len(meant) or sorted(name.lower()) == sorted(meant)
        built_in = slips.is_ours(property_info(kind, meant).owner.__module__)
        sure = built_in and reshuffled and len(meant) >= SURE_LENGTH
        if sure or not slips.is_used(name, module):
            made = f"{kind.__name__} has no property {name!r}, so this makes a new field."
            return f"{made} Did you mean {meant!r}? {own}"
    return ""


def nearest_property(kind: type, name: str) -> str:
    """One that differs only as a typing error would. An ending, as in `positions` or `scaled`, is meant."""
    typed = slips.plain_spelling(name)
    for known in node_properties(kind):
        meant = slips.plain_spelling(known)
        numbered = name[-1].isdigit() or known[-1].isdigit() or name.endswith("_")
        if numbered or len(meant) < 4 or typed[:-1] == meant or meant == typed + "s":
            continue
        if len(typed) == len(meant) == 4 and typed[1:] == meant[1:] and typed != meant:  # `game`, not `name`
            continue
        if typed == meant or slips.is_one_key_off(typed, meant):
            return known
    return ""
