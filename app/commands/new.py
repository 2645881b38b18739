"""Make a working game, with tests, in a new folder."""

from __future__ import annotations

import shutil
from argparse import ArgumentParser, Namespace
from pathlib import Path

from tidewright import terminal
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.projects.project import plain_name

TEMPLATES = Path(__file__).parents[1] / "templates"
NAMED = ("project.toml", "README.md")
"""The files in which "my-game" and "My game" stand for the new game's name and title."""


def add_arguments(parser: ArgumentParser) -> None:
    names = sorted(project.parent.name for project in TEMPLATES.glob("*/project.toml"))
    parser.add_argument("folder", type=Path, metavar="DIR", help="a folder that is new or empty")
    parser.add_argument("--template", choices=names, default="bay", help="the game to copy (default: bay)")


def run(options: Namespace) -> int:
    folder: Path = options.folder
    name = plain_name(folder.resolve().name)
    title = name.replace("-", " ").replace("_", " ").strip().capitalize()
    try:
        if folder.exists() and not (folder.is_dir() and not any(folder.iterdir())):
            raise InvalidValueError(f"{folder} exists and is not an empty folder; nothing was changed.")
        _copy(TEMPLATES / options.template, folder)
        for file in (folder / one for one in NAMED):
            content = file.read_text(encoding="utf-8-sig")
            file.write_text(content.replace("my-game", name).replace("My game", title), encoding="utf-8")
    except OSError as error:
        raise InvalidValueError(f"{folder}: cannot make a project there ({error.strerror}).") from None
    steps = terminal.block(["cd", folder], terminal.engine("play", ".", "--reload"), ["pytest"])
    print(f"Made {folder}. Next:\n\n{steps}")
    return 0


def _copy(source: Path, folder: Path) -> None:
    """Not `copytree`, which would also copy the permissions of a read-only installation."""
    folder.mkdir(parents=True, exist_ok=True)
    for path in source.glob("[!_.]*"):
        if path.is_dir():
            _copy(path, folder / path.name)
        else:
            shutil.copyfile(path, folder / path.name)
