"""The three kinds of data in a turn-based game: its state, the players' commands, and what happened."""

from __future__ import annotations

import copy
import dataclasses
from collections.abc import Iterable
from enum import Enum
from typing import Any, TypeVar, dataclass_transform

from tidewright.ecs.world import registry
from tidewright.ecs.world.class_values import make_dataclass

T = TypeVar("T")


@dataclass_transform()
class State:
    """A rule state, or a part of one. A subclass is a dataclass, and is saved and hashed.

    Its class line takes `saved_as`, `version` and `formerly`, as a component's does.
    """

    def __init_subclass__(
        cls, saved_as: str | None = None, version: int = 1, formerly: Iterable[str] = ()
    ) -> None:
        make_dataclass(cls)
        registry.register(cls, saved_as, version, formerly)


@dataclass_transform(frozen_default=True)
class Command:
    """A player's move. A subclass is a frozen dataclass, and replays hold it by its name and fields.

    Fields may be `int`, `float`, `bool`, `str`, literals, enums, tuples of those, and `None`.
    """

    def __init_subclass__(
        cls, saved_as: str | None = None, version: int = 1, formerly: Iterable[str] = ()
    ) -> None:
        dataclasses.dataclass(cls, frozen=True)
        registry.register(cls, saved_as, version, formerly)


@dataclass_transform(frozen_default=True)
class Event:
    """Something that happened, for the table to animate. A subclass is a frozen dataclass."""

    def __init_subclass__(cls) -> None:
        dataclasses.dataclass(cls, frozen=True)
        registry.register(cls, f"event {registry.default_name(cls)}")  # for the network


class Undo(Command):
    """Takes back the seat's latest command. Every game has it."""


_UNCHANGING: set[type] = {int, float, bool, str, bytes, type(None), frozenset}


def copy_state(state: T) -> T:
    """A deep copy, several times as fast as `copy.deepcopy`. Frozen dataclasses are shared, not copied."""
    return _copy(state, {})  # type: ignore[no-any-return]


def _copy(value: Any, copies: dict[int, Any]) -> Any:
    kind = type(value)
    if kind in _UNCHANGING:
        return value
    if id(value) in copies:
        return copies[id(value)]
    made: Any
    if kind is list:
        made = copies[id(value)] = []
        made += [item if type(item) in _UNCHANGING else _copy(item, copies) for item in value]
    elif kind is dict:
        made = copies[id(value)] = {}
        made.update({key: _copy(item, copies) for key, item in value.items()})
    elif kind is tuple:
        made = tuple([item if type(item) in _UNCHANGING else _copy(item, copies) for item in value])
    elif isinstance(value, State):
        made = copies[id(value)] = object.__new__(kind)
        fields = vars(made)
        for name, item in vars(value).items():
            fields[name] = item if type(item) in _UNCHANGING else _copy(item, copies)
    elif isinstance(value, Enum) or (dataclasses.is_dataclass(kind) and kind.__dataclass_params__.frozen):  # type: ignore[attr-defined]
        _UNCHANGING.add(kind)
        made = value
    else:
        made = copy.deepcopy(value, copies)
    return made
