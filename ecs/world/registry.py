"""Stable names for the types that snapshots and scene files may hold.

Loading looks names up here and never imports anything, so a file can only make types whose code the
player has already chosen to run.
"""

import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar, cast

from tidewright.ecs.world.errors import StateError, suggestion

T = TypeVar("T")
ENGINE_PREFIX = "tw."


@dataclass(frozen=True)
class Registration:
    name: str
    version: int


_by_name: dict[str, type] = {}
_by_type: dict[type, Registration] = {}
_packages: set[str] = set()
public: dict[str, object] = {}
"""What each `tw.NAME` is. The package fills it in."""


def register(cls: type, name: str | None = None, version: int = 1, formerly: Iterable[str] = ()) -> None:
    name = name or default_name(cls)
    _by_type[cls] = Registration(name, version)
    _by_name[name] = cls
    for old_name in [formerly] if isinstance(formerly, str) else formerly:
        _by_name[old_name] = cls


def default_name(cls: type) -> str:
    """The class's own name, so that moving it to another file breaks nothing that was saved."""
    match cls.__module__.split("."):
        case ["tidewright", "scenes", game, *_]:
            return f"{game}.{cls.__name__}"
        case ["tidewright", *_]:
            return ENGINE_PREFIX + cls.__name__
    return cls.__name__


def note_package(cls: type) -> None:
    """`cls` is part of a game, and so are the other classes of its package and of its mixins'."""
    own, *others = (base.__module__.partition(".")[0] for base in cls.__mro__)
    _packages.update({own}, set(others) - sys.stdlib_module_names - {"esper"})


def is_authors(cls: type) -> bool:
    """Whether it is a game's class, and not the engine's or a library's."""
    return is_authors_module(cls.__module__)


def is_authors_module(name: str) -> bool:
    package, _, rest = name.partition(".")
    return rest.startswith("scenes.") if package == "tidewright" else package in _packages


def registration(cls: type) -> Registration | None:
    return _by_type.get(cls)


def registered() -> dict[str, type]:
    """By name, former names included."""
    return _by_name


def resolve(name: str, preferred: Mapping[str, type]) -> type:
    """The type saved as `name`. Where two share a name, `preferred` says which one a tree has used."""
    if found := preferred.get(name) or _by_name.get(name):
        return found
    raise StateError(f"No loaded game defines the type {name!r}.{suggestion(name, _by_name)}")


def neighbours(cls: type) -> dict[str, type]:
    """The types from the same package as `cls`, by name, for `resolve` to prefer."""
    package = cls.__module__.rpartition(".")[0]
    return {
        entry.name: kind for kind, entry in _by_type.items() if kind.__module__.rpartition(".")[0] == package
    }


def is_current(cls: type) -> bool:
    """Whether its module still has it under its own name, which a reload ends."""
    return getattr(sys.modules.get(cls.__module__), cls.__qualname__, None) is cls


def check_version(cls: type, version: int) -> None:
    if version > (current := _by_type[cls]).version:
        raise StateError(f"{current.name} was saved at version {version}; this code has {current.version}.")


def upgrade(cls: type, fields: dict[str, Any], version: int) -> dict[str, Any]:
    """Bring fields that were saved at `version` up to date, through the type's `_migrate`."""
    check_version(cls, version)
    if version < _by_type[cls].version and (migrate := getattr(cls, "_migrate", None)):
        migrate(fields, version)
    return fields


@dataclass(frozen=True)
class Transient:
    default: Any


def transient(default: T) -> T:
    """Mark a field as neither saved nor hashed: `cache: dict = tw.transient({})`.

    It is for nodes, components, systems and rules. It may be written from `_process`, and must not influence
    the simulation.
    """
    return cast(T, Transient(default))


def transient_fields(kind: type) -> frozenset[str]:
    return getattr(kind, "_transient", frozenset())


def take_transient_fields(cls: type) -> frozenset[str]:
    """Replace a class's `transient` markers by their defaults; return the names, inherited ones too."""
    names = {name for base in cls.__mro__ for name in vars(base).get("_transient", ())}
    for base in cls.__mro__:  # a mixin has no hook of its own
        if marked := {name: one.default for name, one in vars(base).items() if isinstance(one, Transient)}:
            names.update(marked)
            for name, value in (marked | {"_transient": frozenset(marked)}).items():
                setattr(base, name, value)
    return frozenset(names)
