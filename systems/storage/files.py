"""Finds the images, sounds and shaders that nodes name."""

from __future__ import annotations

from importlib.util import find_spec
from pathlib import Path

from tidewright import assets
from tidewright.ecs.files.drafts import draft_or
from tidewright.ecs.world.errors import InvalidValueError, suggestion
from tidewright.systems.storage.images import split_key

BUILT_IN = (assets.ROOT / "images", assets.ROOT / "sounds")
RESOURCES = ":resources:"


def arcade_folders() -> tuple[Path, ...]:
    """Found without importing Arcade, which loads graphics."""
    spec = find_spec("arcade")
    assert spec and spec.origin
    return tuple(Path(spec.origin).parent / "resources" / name for name in ("assets", "system"))


class Files:
    """A name is relative to the game's folder, or else to the engine's own art and sound.

    One that starts with ":resources:" is Arcade's.
    """

    def __init__(self, folder: Path | None = None) -> None:
        self.folders = (folder or Path.cwd(), *BUILT_IN)
        self._found: dict[str, Path] = {}

    def find(self, name: str) -> Path:
        if name not in self._found:
            folders: tuple[Path, ...] = self.folders
            rest = name
            if name.startswith(RESOURCES):
                folders, rest = arcade_folders(), name.removeprefix(RESOURCES).lstrip("/")
            file = split_key(rest)[0]
            folder = next((one for one in folders if draft_or(one / file).is_file()), None)
            if folder is None:
                raise InvalidValueError(
                    f"There is no file {name!r} in {folders[0]}.{self._hint(rest, folders)}"
                )
            if (draft := draft_or(folder / rest)) != folder / rest:
                return draft  # it goes when it is saved, so it is not remembered
            self._found[name] = folder / rest
        return self._found[name]

    def _hint(self, name: str, folders: tuple[Path, ...]) -> str:
        wanted = Path(name)
        if name.startswith("res://"):
            return ' Leave out "res://".'
        for folder in BUILT_IN:
            for found in (path for path in folder.glob("*/*") if path.name == wanted.name):
                return f" Did you mean {found.relative_to(folder).as_posix()!r}?"
        nearby = [path for folder in folders for path in (folder / wanted.parent).glob(f"*{wanted.suffix}")]
        return suggestion(name, {(wanted.parent / path.name).as_posix() for path in nearby})
