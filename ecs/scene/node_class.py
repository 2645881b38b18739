"""Checks a class of node as it is defined, and works out what its nodes need."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from tidewright.ecs.scene import starting_values
from tidewright.ecs.scene.shorthands import give_way
from tidewright.ecs.scene.signatures import check_callbacks
from tidewright.ecs.world import class_values, declared, registry
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.fingerprints import slots_of

if TYPE_CHECKING:
    from tidewright.ecs.scene.node import Node

CALLBACKS = ("_physics_process", "_process", "_input", "_unhandled_input", "_draw")


def prepare(cls: type[Node], root: type[Node]) -> None:
    """`root` is `Node`, whose own callbacks do nothing."""
    check_callbacks(cls)
    if slots := slots_of(cast(type, cls)):
        raise InvalidValueError(
            f"Remove __slots__ from {cls.__name__}: a node keeps {slots[0]!r} without it."
        )
    cls.__passed__ = {}
    cls._transient = registry.take_transient_fields(cls)
    registry.note_package(cls)
    give_way(cls)
    starting_values.take(cls)
    declared.convert_defaults(cls)
    cls._callbacks = tuple(n for n in CALLBACKS if getattr(cls, n, None) is not getattr(root, n, None))
    required = (kind for base in reversed(cls.__mro__) for kind in vars(base).get("_requires", ()))
    cls._requires = tuple(dict.fromkeys(required))
    annotated = class_values.annotations_of(cls.__mro__)
    fields = (name for name, annotation in annotated.items() if "ClassVar" not in str(annotation))
    mutable = (name for name in fields if isinstance(getattr(cls, name, None), list | dict | set))
    cls._mutable_defaults = tuple(mutable)
    class_values.prepare(cls)
