"""Has PyInstaller make a standalone folder of one game. `shipped.py` is what then runs in it."""

from __future__ import annotations

import ast
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path

from tidewright.catalog import entry_of, find_game
from tidewright.ecs.errors import InvalidValueError, TidewrightError
from tidewright.project import plain_name
from tidewright.project_scripts import project_files
from tidewright.shipped import GAME_FOLDER

MARK = ".tidewright-ship"
"""Tells a folder that may be replaced from one that is the author's."""
# The player's graphics driver is loaded into the same process, and may need newer ones than the author has.
PLAYERS_OWN_LIBRARIES = ("libstdc++", "libgcc_s", "libX11", "libXau", "libXdmcp", "libxcb")

_START = (
    "import sys\n\nfrom tidewright.shipped import main\n\nsys.exit(main({name!r}, {entry!r}, {target!r}))\n"
)
# Sources go too, since a restore reads each `_ready`.
_HOOK = """
from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

def wanted(name):
    return not name.startswith(("tidewright.scenes.", "tidewright.assets.make", "tidewright.template"))

hiddenimports = {imports!r} + collect_submodules("tidewright", wanted) + collect_submodules("glcontext")
datas = {files!r} + copy_metadata("tidewright", recursive=True)
datas += collect_data_files("tidewright", excludes=["scenes", "template", "assets/make"])
module_collection_mode = dict(tidewright="pyz+py")
for package in {packages!r}:
    hiddenimports += collect_submodules(package)
    datas += collect_data_files(package)
    module_collection_mode[package] = "pyz+py"
"""
# Arcade's own hook puts VERSION where Arcade cannot read it, and adds art that the engine never uses.
_ARCADE_HOOK = """
from PyInstaller.utils.hooks import collect_data_files, collect_submodules

hiddenimports = collect_submodules("arcade.gl.backends.opengl")
datas = collect_data_files("arcade", includes=[
    "VERSION", "resources/system/shaders", "resources/system/gamecontrollerdb.txt",
    "resources/system/fonts/ttf/Liberation/*Sans_Regular*",
    "resources/system/fonts/ttf/Liberation/*Sans_Bold.*",
    "resources/system/fonts/ttf/Liberation/LICENSE*",
])
"""


@dataclass
class Cargo:
    """What one game adds to the engine."""

    name: str
    entry: str = ""
    """An installed game's entry point."""
    target: str = ""
    """Or else what to play, within `GAME_FOLDER`."""
    files: dict[Path, Path] = field(default_factory=dict)
    """Each of the author's files, and its folder in the bundle."""
    imports: list[str] = field(default_factory=list)
    packages: list[str] = field(default_factory=list)


def cargo_of(target: str) -> Cargo:
    game = find_game(target)
    if entry := entry_of(target):
        module = sys.modules[entry.module]
        return Cargo(entry.name, entry.value, packages=[module.__package__ or entry.module])
    path = Path(target).expanduser().resolve()
    own = Path(game.folder or path).resolve()
    folder = own if path.is_relative_to(own) else path.parent
    if folder == Path.home().resolve() or not own.is_relative_to(folder):
        raise InvalidValueError(
            f"Every file in {folder} would be shipped. Give the game a folder of its own."
        )
    inside = Path(folder.name)  # a project with no name takes its folder's
    shipped = [mark.parent for mark in folder.rglob(MARK)]
    files = [
        file
        for file in project_files(folder)
        if not (
            file.match("test_*.py") or file.name == "conftest.py" or any(map(file.is_relative_to, shipped))
        )
    ]
    return Cargo(
        game.name,
        target=(inside / path.relative_to(folder)).as_posix(),
        files={file: GAME_FOLDER / inside / file.parent.relative_to(folder) for file in files},
        imports=sorted({name for file in files if file.suffix == ".py" for name in _imports(file, folder)}),
    )


def _imports(script: Path, folder: Path) -> Iterator[str]:
    """Scripts are loaded from their files, so PyInstaller cannot see which libraries they need."""
    try:
        nodes = list(ast.walk(ast.parse(script.read_bytes())))
    except (SyntaxError, ValueError):  # the game has loaded, so it does not use this one
        return
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    for node in nodes:
        if isinstance(node, ast.ImportFrom) and node.module and not node.level:
            names += [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
    for name in names:
        top = name.partition(".")[0]
        if not ((folder / f"{top}.py").is_file() or any((folder / top).glob("*.py"))):
            yield name


def ship(cargo: Cargo, out: Path, arguments: Sequence[str] = ()) -> Path:
    """Makes or replaces the folder `out` once its program has been seen to run, and returns that."""
    if out.exists() and not (out.is_dir() and ((out / MARK).is_file() or not any(out.iterdir()))):
        raise InvalidValueError(f"{out} exists and was not made by `tidewright ship`; nothing was changed.")
    if find_spec("PyInstaller") is None:
        raise TidewrightError(
            "Shipping needs PyInstaller in this environment: python -m pip install pyinstaller"
        )
    program = plain_name(cargo.name) + (".exe" if os.name == "nt" else "")
    try:
        with tempfile.TemporaryDirectory(prefix="tidewright-ship-") as scratch:
            built = _build(cargo, Path(scratch), arguments)
            trial = [str(built / program), "simulate", cargo.name, "--ticks", "2", "--backend", "numpy"]
            _call(trial, "The shipped game does not run", cwd=scratch)
            (built / MARK).touch()
            if out.exists():
                shutil.rmtree(out)
            out.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(built, out)
    except OSError as error:
        raise InvalidValueError(f"{out}: cannot ship the game there ({error}).") from None
    return out / program


def _build(cargo: Cargo, scratch: Path, arguments: Sequence[str]) -> Path:
    name, dist = plain_name(cargo.name), scratch / "dist"
    files = [(str(file), str(place)) for file, place in cargo.files.items()]
    written = {
        "_start.py": _START.format(name=cargo.name, entry=cargo.entry, target=cargo.target),
        "hook-tidewright.py": _HOOK.format(imports=cargo.imports, files=files, packages=cargo.packages),
        "hook-arcade.py": _ARCADE_HOOK,
    }
    for file, content in written.items():
        (scratch / file).write_text(content, encoding="utf-8")
    places = {
        "distpath": dist,
        "workpath": scratch / "work",
        "specpath": scratch,
        "additional-hooks-dir": scratch,
    }
    arguments = ["--exclude-module=readline", *arguments]  # no game needs it, and its licence is the GPL
    command = [sys.executable, "-P", "-m", "PyInstaller", str(scratch / "_start.py"), f"--name={name}"]
    _call(
        [*command, *(f"--{flag}={place}" for flag, place in places.items()), *arguments], "PyInstaller failed"
    )
    authors_paths = "*.dist-info/direct_url.json"
    for pattern in (authors_paths, *(f"{library}.so.*" for library in PLAYERS_OWN_LIBRARIES)):
        for unwanted in dist.glob(f"*/_internal/{pattern}"):
            unwanted.unlink()
    return dist / name if list(dist.iterdir()) == [dist / name] and (dist / name).is_dir() else dist


def _call(command: list[str], failure: str, cwd: str | None = None) -> None:
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode:
        raise TidewrightError("\n".join([f"{failure}:", *done.stderr.splitlines()[-15:]]))
