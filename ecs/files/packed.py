"""A scene file, loaded and ready to be made into nodes."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, TypeVar, overload

from tidewright.ecs.files import folders
from tidewright.ecs.files.document import Document, read_document, read_scene_bytes
from tidewright.ecs.files.text import SceneError
from tidewright.ecs.scene.node import Node
from tidewright.ecs.world.saved import saved

N = TypeVar("N", bound=Node)

_files_by_name: dict[str, Path] = {}


@saved()
@dataclass(frozen=True)
class PackedScene:
    """What `load_scene` gives. A node may keep one in a field, and a scene file may set that field."""

    path: str
    """The file's name within its project, which is the same on every machine."""
    _transient: ClassVar[frozenset[str]] = frozenset({"_loaded"})

    @overload
    def instantiate(self) -> Any: ...
    @overload
    def instantiate(self, kind: type[N]) -> N: ...
    def instantiate(self, kind: type[Node] | None = None) -> Any:
        """New nodes, outside any tree. Give `kind` to have the root's type checked."""
        from tidewright.ecs.files.builder import build

        root = build(document_of(self))
        if kind is not None and not isinstance(root, kind):
            raise SceneError(f"The root of {self.path} is a {type(root).__name__}, not a {kind.__name__}.")
        return root


def document_of(scene: PackedScene) -> Document:
    if "_loaded" not in vars(scene):  # it came from a snapshot
        vars(scene)["_loaded"] = document_named(scene.path, folders.current_folder())
    document: Document = vars(scene)["_loaded"]
    return document


def load_scene(path: str | Path) -> PackedScene:
    """Read a scene file and those that it instances. Types and properties are checked by `instantiate`.

    A relative path starts from the running game's folder, or else from the working folder.
    """
    file = folders.current_folder() / path
    if "\0" in str(path):
        raise SceneError(f"{path!r} cannot name a file.")
    try:
        data = read_scene_bytes(file)
    except SceneError:
        if len(str(path)) > 255 or not Path(path).is_file():
            raise
        file = Path(path)
        data = read_scene_bytes(file)
    document = read_document(file.resolve(), data)
    scene = PackedScene(name_of(document.source.path))
    vars(scene)["_loaded"] = document
    return scene


def name_of(file: Path) -> str:
    name = file.relative_to(folders.home_of(file)).as_posix()
    _files_by_name[name] = file
    return name


def document_named(name: str, folder: Path) -> Document:
    """The file that has this `scene_file_path`. The name may come from a stranger's replay."""
    for home in (folders.home_of(folder / folders.PROJECT_FILE), folder):
        file = (home / name).resolve()
        if file.is_relative_to(home) and file.is_file() and name_of(file) == name:
            return read_document(file)
    if name not in _files_by_name:
        raise SceneError(f"There is no scene file {name!r} in {folder}.")
    return read_document(_files_by_name[name])
