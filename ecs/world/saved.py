"""The decorator that lets an author's own records be simulation state."""

from collections.abc import Callable, Iterable
from dataclasses import is_dataclass
from enum import Enum
from typing import TypeVar

from tidewright.ecs.world.class_values import prepare
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.registry import register

T = TypeVar("T")


def saved(
    saved_as: str | None = None, *, version: int = 1, formerly: Iterable[str] = ()
) -> Callable[[type[T]], type[T]]:
    """Let a dataclass, named tuple or enum be simulation state: `@tw.saved()` above the class.

    Nodes and components need no decorator, and take the same arguments in their class line.
    `formerly` lists earlier names. After raising `version`, convert old fields in place in a class
    method `_migrate(cls, fields, version)`.
    """
    if isinstance(saved_as, type):
        raise InvalidValueError("Write @tw.saved() with its brackets.")

    def decorate(cls: type[T]) -> type[T]:
        if not (is_dataclass(cls) or issubclass(cls, Enum) or hasattr(cls, "_fields")):
            raise InvalidValueError(f"{cls.__name__} must be a dataclass, named tuple or enum to be saved.")
        register(cls, saved_as, version, formerly)
        if is_dataclass(cls):
            prepare(cls)
        return cls

    return decorate
