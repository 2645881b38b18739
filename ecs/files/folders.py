"""Which game a scene file belongs to, and so what the names in it mean."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from weakref import WeakSet

from tidewright.ecs.scene.tree import Tree, active_tree
from tidewright.ecs.world import registry
from tidewright.ecs.world.errors import InvalidValueError, suggestion

PROJECT_FILE = "project.toml"
_MARKERS = (PROJECT_FILE, "__init__.py")

own_types: dict[Path, Mapping[str, type]] = {}
_claimed: WeakSet[type] = WeakSet()
_importing: list[Path] = []


@dataclass(frozen=True)
class GameFolder:
    """A tree's resource. A tree without one uses the working folder."""

    path: Path


def folder_of(tree: Tree) -> Path:
    world = tree.world
    return world.resource(GameFolder).path.resolve() if world.has_resource(GameFolder) else Path.cwd()


def current_folder() -> Path:
    """That of the project being imported, or else of the running tree, or else the working folder."""
    try:
        return _importing[-1] if _importing else folder_of(active_tree())
    except InvalidValueError:
        return Path.cwd()


@contextmanager
def importing(folder: Path) -> Iterator[None]:
    _importing.append(folder)
    try:
        yield
    finally:
        _importing.pop()


def is_home(folder: Path) -> bool:
    """Whether it is a project or a package."""
    return any((folder / marker).is_file() for marker in _MARKERS)


def home_of(file: Path) -> Path:
    """The project or package that holds a file, or else the file's own folder."""
    for marker in _MARKERS:
        for folder in file.parents:
            if (folder / marker).is_file():
                return folder
    return file.parent


def claim_types(folder: Path, types: Mapping[str, type]) -> None:
    """Make a project's types its own, so that another project may use the same names."""
    own_types[folder] = types
    _claimed.update(types.values())


class TypeNames:
    """Type names as one file sees them: the author's first, then the engine's."""

    def __init__(self, file: Path) -> None:
        self._own = next((own_types[folder] for folder in file.parents if folder in own_types), None)

    def get(self, name: str) -> type | None:
        if self._own and name in self._own:
            return self._own[name]
        found, built_in = (registry.registered().get(one) for one in (name, registry.ENGINE_PREFIX + name))
        if found in _claimed and (self._own is not None or built_in):
            return built_in
        return found or built_in

    def find(self, name: str, among: type | None = None) -> type:
        """`among` narrows the suggestion."""
        if found := self.get(name):
            return found
        kinds = [kind for kind in registry.registered().values() if among is None or issubclass(kind, among)]
        hint = suggestion(name, {self.name_of(kind) for kind in kinds if self.get(self.name_of(kind))})
        raise InvalidValueError(f"there is no type {name!r}.{hint or ' Is its script imported?'}")

    def name_of(self, kind: type) -> str:
        entry = registry.registration(kind)
        if entry is None:
            raise InvalidValueError(f"a {kind.__name__} cannot be saved; give its class @tw.saved().")
        short = entry.name.removeprefix(registry.ENGINE_PREFIX)
        return short if self.get(short) is kind else entry.name
