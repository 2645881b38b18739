"""Finds what `tidewright edit` was asked to open, and loads its game."""

from __future__ import annotations

from pathlib import Path

from tidewright.ecs.files.drafts import draft_or
from tidewright.ecs.files.folders import PROJECT_FILE, home_of, is_home
from tidewright.ecs.files.text import SceneError, read_toml, shown, write_atomically
from tidewright.ecs.world.errors import InvalidValueError, suggestion
from tidewright.editor.files.toml_patch import value_at
from tidewright.projects.catalog import entry_of, find_installed
from tidewright.projects.project import plain_name
from tidewright.projects.scripts import project_files

EMPTY_SCENE = 'format = 1\n\n[[node]]\nname = "{name}"\ntype = "Node2D"\n'


def is_scene(file: Path) -> bool:
    """By its look alone, since a broken one must be opened too."""
    try:
        is_toml = file.suffix.lower() == ".toml" and (draft := draft_or(file)).is_file()
        return is_toml and b"[[node]]" in draft.read_bytes().translate(None, b" \t")
    except OSError:
        return False


def find_scene(target: str) -> Path:
    """The scene to open first. An empty folder becomes a project."""
    path = Path(target).expanduser().resolve()
    if not path.exists() and entry_of(target):
        if (scene := find_installed(target).scene_file) is None:
            raise InvalidValueError(f"{target} has no scene file: its script lays it out.")
        return scene
    if not path.exists():
        hint = suggestion(path.name, (other.name for other in path.parent.glob("*")))
        raise InvalidValueError(
            f"There is no file or folder {target}.{hint or ' An empty folder starts a new project.'}"
        )
    if path.is_file() and path.name != PROJECT_FILE:
        if path.suffix.lower() != ".toml":
            raise InvalidValueError(f"{shown(path)} is neither a scene file nor a project.")
        return path
    folder = path if path.is_dir() else path.parent
    if not any(entry.name[0] != "." for entry in folder.iterdir()):
        write_atomically(folder / "main.toml", EMPTY_SCENE.format(name="Main").encode())
        project = f'format = 1\nname = "{plain_name(folder.name)}"\nscene = "main.toml"\n'
        write_atomically(folder / PROJECT_FILE, project.encode())
    if not is_home(home_of(folder / PROJECT_FILE)):
        raise InvalidValueError(
            f"{shown(folder)} has no {PROJECT_FILE}. Name a scene file, or an empty folder for a new project."
        )
    try:
        main = value_at(read_toml(folder / PROJECT_FILE), ("scene",))
    except SceneError:  # the editor will show it
        main = None
    named = folder / (main if isinstance(main, str) else "main.toml")
    if (scene := next(filter(is_scene, (named, *project_files(folder))), None)) is None:
        raise InvalidValueError(f"{shown(folder)} has no scene file to edit.")
    return scene.resolve()
