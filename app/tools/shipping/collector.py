"""Chooses the files of a game: those in its folder, and those elsewhere that any of them names."""

from __future__ import annotations

import fnmatch
import glob
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path, PureWindowsPath

from tidewright.ecs.files.folders import PROJECT_FILE
from tidewright.ecs.files.saver import SCENE
from tidewright.ecs.files.text import shown
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.projects.scripts import NOT_THE_GAMES, has_module
from tidewright.systems.replay.outputs import REPLAY, is_sealed
from tidewright.systems.storage import start_files
from tidewright.systems.storage.files import RESOURCES
from tidewright.systems.tiles.tiled import project_of
from tidewright.tools.shipping.folder import MANIFEST
from tidewright.tools.shipping.names import ANY, Script, names_in_data

TOOL_FOLDERS = (".git", ".hg", ".svn", ".bzr", ".jj", "CVS", "__pycache__", "node_modules")
TOOL_FILES = ("pyvenv.cfg", "conda-meta", "CACHEDIR.TAG", MANIFEST)
SECRETS = (
    ".env", ".env.*", "*.env", ".envrc", ".netrc", ".npmrc", ".pypirc", ".git-credentials", "*.key", "*.p12",
    "*.pfx", "*.jks", "*.keystore", "credentials", "credentials.json", "client_secret*.json", "secrets.json",
    "secrets.toml", "secrets.y*ml",
)  # fmt: skip
SECRET_FOLDERS = (".ssh", ".aws", ".gnupg", ".secrets")
NAMING = (".tmx", ".tmj", ".tsx", ".tsj", ".tx", ".tj", ".tiled-project", ".glsl")
"""What the engine follows to other files, as it does scenes."""
MEDIA = (
    ".png", ".jpg", ".jpeg", ".webp", ".gif", ".bmp", ".tga", ".tif", ".tiff", ".wav", ".ogg", ".mp3",
    ".flac", ".ttf", ".otf", ".ttc", ".po", ".woff", ".woff2", *start_files.SUFFIXES, *NAMING,
)  # fmt: skip


def _tidy(path: Path) -> Path:
    """Without `..`, but with its links."""
    return Path(os.path.abspath(path))  # noqa: PTH100


class FileCollector:
    """A place is a path as the game spells it. A link there ships as a copy of what it leads to.

    `base` is the folder from which the game's names start.
    """

    def __init__(self, folder: Path, base: Path, exclude: Sequence[Path] = ()) -> None:
        self.folder, self.base = folder, base
        self.files: dict[Path, Path] = {}
        """Each place, and the real file that goes there."""
        self.top = folder
        """The folder that holds every place."""
        self.imports: set[str] = set()
        self.names_arcades_art = False
        self._exclude = [_tidy(path) for path in exclude] + [path.resolve() for path in exclude]
        self._passed: set[Path] = set()
        self._read: set[Path] = set()
        self._sought: set[tuple[Path, Path, str]] = set()
        self._waiting: list[tuple[Path, Path]] = []
        """Places whose names are yet to be read, each with its real folder."""
        self._included: list[Path] = []

    @property
    def left_out(self) -> list[Path]:
        """What an author might have expected to ship."""
        return sorted(self._passed - self.files.keys() - {up for one in self.files for up in one.parents})

    def collect(self, start: Path, include: Sequence[Path] = ()) -> None:
        """`start` is the game's folder, or its one module."""
        for path in include:
            if not path.exists():
                raise InvalidValueError(f"--include: there is no file or folder {path}.")
            place = _tidy(path)
            if not place.is_relative_to(self.folder):
                place = place.parent.resolve() / place.name
            self._included.append(place)
            self._walk(place, place, named=True) if place.is_dir() else self._add(place, place, read=True)
        self._walk(start, start) if start.is_dir() else self._add(start, start, read=True)
        self._follow()

    def need(self, file: Path) -> None:
        self._add(file, file, read=True)
        self._follow()

    def _follow(self) -> None:
        while self._waiting:
            place, beside = self._waiting.pop()
            if place.suffix == ".py":
                self._read_script(place)
                continue
            suffix, source = place.suffix.lower(), self.files[place]
            if suffix in (".tmx", ".tmj", ".json") and (project := project_of(beside / place.name)):
                self._seek(os.path.relpath(project, beside), place.parent, beside, place)
            for name in dict.fromkeys(names_in_data(source, suffix)):
                if suffix not in NAMING:
                    self._seek(name, self.base, self.base, place)
                # A scene that is itself a link finds its instances beside the real file.
                self._seek(name, place.parent, source.parent if name.endswith(".toml") else beside, place)

    def _read_script(self, place: Path) -> None:
        script = Script(self.files[place], Path(os.path.relpath(place, self.base)).as_posix())
        for name in script.names():
            self._seek(name, self.base, self.base, place)
            # An unknown folder at its start is most likely the game's own.
            self._seek(name.removeprefix(f"{ANY}/"), self.base, self.base, place)
        for level, module in script.imports():
            start, parts = _tidy(place.joinpath(*[".."] * level)) if level else self.folder, module.split(".")
            if not level and not has_module(start, parts[0]):
                self.imports.add(module)
            elif start.is_relative_to(self.folder):
                for stem in ("/".join(parts[: count + 1]) for count in range(len(parts))):
                    self._seek(f"{stem}.py", start, start, place)
                    self._seek(f"{stem}/__init__.py", start, start, place)

    def _walk(self, place: Path, source: Path, named: bool = False, media_only: bool = False) -> None:
        """`named` if the game names this folder. `media_only` below one such as `build`."""
        for inner in sorted(source.iterdir()):
            there, name = place / inner.name, inner.name
            if self._is_excluded(there, inner) or (inner.is_dir() and _is_a_tools(inner)):
                continue
            is_tests = there in (self.folder / "test", self.folder / "tests")
            if name[0] == "." or is_tests or (inner.is_file() and _is_secret(inner)):
                self._passed.add(there)
            elif inner.is_dir():
                above = (place, *place.parents, self.folder)  # a link to one of these would loop
                if not any(up.resolve().is_relative_to(inner.resolve()) for up in above):
                    self._walk(there, inner, named, media_only or (not named and name in NOT_THE_GAMES))
            elif not inner.is_file() or (name == "conftest.py" or there.match("test_*.py")):
                continue
            elif (media_only or place.name == "out") and (REPLAY.recognises(inner) or is_sealed(inner)):
                self._passed.add(there)
            elif (suffix := there.suffix.lower()) in MEDIA or (suffix == ".toml" and SCENE.recognises(inner)):
                self._add(there, inner, read=True)
            elif media_only:
                self._passed.add(there)
            else:
                is_script = suffix == ".py" and name != "setup.py"
                self._add(there, inner, read=named or name == PROJECT_FILE or is_script)

    def _seek(self, name: str, start: Path, real_start: Path, by: Path) -> None:
        """Add whatever `name`, which the file `by` holds, may mean."""
        if (start, real_start, name) in self._sought or not 0 < len(name) < 1000 or "\n" in name:
            return
        self._sought.add((start, real_start, name))
        self.names_arcades_art |= name.startswith(RESOURCES)
        name = re.sub(f"{ANY}+", ANY, name.replace("\\", "/"))
        if name.startswith("/") or PureWindowsPath(name).drive:
            self._refuse_absolute(name, by)
            return
        name = os.path.normpath(name)
        parts = Path(name).parts
        climb = parts.count("..")
        if ANY in name and not _is_specific(parts[climb:]):
            return
        for found in _matches(real_start, name):
            place, source = _tidy(start / found), real_start / found
            if self._is_excluded(place, source) or self.folder.is_relative_to(source.resolve()):
                continue
            if climb and ANY in parts[climb] and not place.is_relative_to(self.folder):
                if not any(map(place.is_relative_to, self._included)) and source.is_file():
                    raise self._doubt(by, f"may name {shown(place)}, among others beside the game's folder")
            elif self._take(place, source, by, exact=ANY not in name):
                self._reach(_tidy(start.joinpath(*parts[:climb])))

    def _take(self, place: Path, source: Path, by: Path, exact: bool) -> bool:
        real = source.resolve()
        holders = [up for up in (real, *real.parents) if not self.folder.resolve().is_relative_to(up)]
        tools = any(_is_a_tools(up) for up in holders if up.is_dir())
        if source.is_dir():
            if not exact or tools or real.name in SECRET_FOLDERS:
                return False
            self._walk(place, source, named=True)
        elif place not in self.files and (tools or _is_secret(source)):
            if exact or not tools:
                what = "is among a tool's own files" if tools else "looks like a secret"
                raise self._doubt(by, f"{'names' if exact else 'may name'} {shown(place)}, which {what}")
            return False
        else:
            self._add(place, source, read=True)
        return True

    def _refuse_absolute(self, name: str, by: Path) -> None:
        suffix = Path(name).suffix.lower()
        if suffix in (*MEDIA, ".toml", ".json", ".md", ".csv", ".txt"):
            for found in map(Path, _matches(self.base, name)):
                if not self._is_excluded(found, found):
                    raise InvalidValueError(
                        f"{shown(by)} names {found} by its whole path, which players will not have. "
                        "Name it from the game's folder, or use --exclude if the game does without it."
                    )

    def _doubt(self, by: Path, cause: str) -> InvalidValueError:
        return InvalidValueError(
            f"{shown(by)} {cause}. Ship it with --include, or leave it out with --exclude."
        )

    def _add(self, place: Path, source: Path, read: bool) -> None:
        real = source.resolve()
        if self.files.setdefault(place, real) != real:
            raise InvalidValueError(
                f"{shown(self.files[place])} and {shown(real)} would both ship as {shown(place)}, "
                "because of a link. Rename one."
            )
        self._reach(place.parent)
        if read and place not in self._read:
            self._read.add(place)
            self._waiting.append((place, source.parent.resolve()))

    def _reach(self, folder: Path) -> None:
        if folder.anchor != self.top.anchor:
            raise InvalidValueError(f"{folder} is on another drive than the game.")
        self.top = Path(os.path.commonpath([self.top, folder]))

    def _is_excluded(self, place: Path, source: Path) -> bool:
        return any(one.is_relative_to(path) for path in self._exclude for one in (place, source.resolve()))


def _matches(start: Path, name: str) -> Iterator[str]:
    pattern = "*".join(map(glob.escape, name.split(ANY)))
    for found in sorted(glob.glob(pattern, root_dir=start)):  # noqa: PTH207 (it passes over hidden files)
        if (start / found).is_file() or (start / found).is_dir():
            yield found


def _is_specific(parts: Sequence[str]) -> bool:
    """Unlike `f"{score}/{most}"`, which would match nearly everything."""
    return any(ANY not in part for part in parts) or bool(re.search(r"\.\w+$", parts[-1]))


def _is_a_tools(folder: Path) -> bool:
    """Version control, a virtual environment, a cache, or an earlier output of `ship`."""
    return folder.resolve().name in TOOL_FOLDERS or any((folder / name).exists() for name in TOOL_FILES)


def _is_secret(file: Path) -> bool:
    for path in (file, file.resolve()):
        name = path.name.lower()
        if path.parent.name in SECRET_FOLDERS or any(fnmatch.fnmatch(name, one) for one in SECRETS):
            return True
    with file.open("rb") as opened:
        return file.suffix != ".py" and b"PRIVATE KEY-----" in opened.read(4096)
