"""Godot's everyday members, such as `hide`, which give way to an author's own of the same name."""

from collections.abc import Callable
from typing import Any, TypeVar

from tidewright.ecs.world import registry

F = TypeVar("F", bound=Callable[..., Any])
_marked: set[object] = set()


def shorthand(method: F) -> F:
    """Marks a method or a getter. The engine never calls one, since an author may have replaced it."""
    _marked.add(method)
    return method


def is_shorthand(member: object) -> bool:
    member = member.fget if isinstance(member, property) else member
    return type(member) is type(shorthand) and member in _marked


def give_way(cls: type) -> None:
    """A subclass's members come first anyway. This is for a mixin that is listed after the node's class."""
    for base in cls.__mro__[1:]:
        if registry.is_authors(base):
            for name, member in vars(base).items():
                if is_shorthand(next(vars(one)[name] for one in cls.__mro__ if name in vars(one))):
                    setattr(cls, name, member)
