"""Finds the images, sounds and shaders that nodes name."""

from __future__ import annotations

from pathlib import Path

from tidewright import assets
from tidewright.ecs.world.errors import InvalidValueError, suggestion
from tidewright.systems.storage.images import split_key

BUILT_IN = (assets.ROOT / "images", assets.ROOT / "sounds")


class Files:
    """A name is relative to the game's folder, or else to the engine's own art and sound."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folders = (folder or Path.cwd(), *BUILT_IN)
        self._found: dict[str, Path] = {}

    def find(self, name: str) -> Path:
        if name not in self._found:
            file = split_key(name)[0]
            path = next((folder / name for folder in self.folders if (folder / file).is_file()), None)
            if path is None:
                raise InvalidValueError(f"There is no file {name!r} in {self.folders[0]}.{self._hint(name)}")
            self._found[name] = path
        return self._found[name]

    def _hint(self, name: str) -> str:
        wanted = Path(name)
        if name.startswith("res://"):
            return ' Leave out "res://".'
        for folder in BUILT_IN:
            for found in (path for path in folder.glob("*/*") if path.name == wanted.name):
                return f" Did you mean {found.relative_to(folder).as_posix()!r}?"
        nearby = [
            path for folder in self.folders for path in (folder / wanted.parent).glob(f"*{wanted.suffix}")
        ]
        return suggestion(name, {(wanted.parent / path.name).as_posix() for path in nearby})
