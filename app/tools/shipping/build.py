"""Has PyInstaller build a game, and tries the result."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from tidewright import terminal
from tidewright.ecs.world.compiling import cache, library
from tidewright.ecs.world.errors import InvalidValueError, TidewrightError
from tidewright.projects.project import plain_name
from tidewright.systems.gpu.context import GpuUnavailableError, gpu
from tidewright.tools.shipping import folder
from tidewright.tools.shipping.bundle import Bundle

TRIAL_TICKS = 60
# The player's graphics driver is loaded into the same process, and may need newer ones than the author has.
PLAYERS_OWN_LIBRARIES = ("libstdc++", "libgcc_s", "libX11", "libXau", "libXdmcp", "libxcb")
PARENT_LANGUAGES = ("root", "en", "fr", "no")
"""Those from which Babel's others inherit."""

_START = (
    "import sys\n\nfrom tidewright.shipped import main\n\nsys.exit(main({name!r}, {entry!r}, {target!r}))\n"
)
# Sources go too, so that a traceback shows its lines.
_HOOK = """
from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

def wanted(name):
    return not name.removeprefix("tidewright.").startswith(("scenes.", "assets.make", "templates", "editor"))

hiddenimports = {imports!r} + collect_submodules("tidewright", wanted) + collect_submodules("glcontext")
hiddenimports += ["_cffi_backend"]  # the sound libraries import it from C, where PyInstaller cannot see
datas = [({data!r}, ".")] + copy_metadata("tidewright", recursive=True)
datas += [({kernels!r}, "tidewright/ecs/world/compiling/__pycache__")]
datas += collect_data_files("tidewright", excludes=["scenes", "templates", "assets/make", "**/*.kernels"])
module_collection_mode = dict(tidewright="pyz+py")
for package in {packages!r}:
    hiddenimports += collect_submodules(package)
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
_ARCADES_ART = 'datas += collect_data_files("arcade", includes=["resources"])\n'


def program_of(bundle: Bundle) -> str:
    return plain_name(bundle.name) + (".exe" if os.name == "nt" else "")


def ship(bundle: Bundle, out: Path, arguments: Sequence[str] = ()) -> list[str]:
    """Makes or replaces the folder `out` once its program has been seen to run. Returns notes to show."""
    try:
        folder.check_replaceable(out)
        if find_spec("PyInstaller") is None:
            install = terminal.inline([sys.executable, "-m", "pip", "install", "pyinstaller"])
            raise TidewrightError(f"Shipping needs PyInstaller in this environment: {install}")
        with tempfile.TemporaryDirectory(prefix="tidewright-ship-") as scratch:
            copy_files(bundle, Path(scratch, "data"))
            built = _build(bundle, Path(scratch), arguments)
            return _try(bundle, built, Path(scratch, "trial")) + folder.replace(built, out)
    except OSError as error:
        raise InvalidValueError(f"{out}: cannot ship the game there ({error}).") from None


def copy_files(bundle: Bundle, data: Path) -> None:
    """Copy the game's files to where they will be in the bundle."""
    for place, file in bundle.files.items():
        (data / place).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, data / place)
        (data / place).chmod(file.stat().st_mode | 0o644)  # players may be other users


def _try(bundle: Bundle, built: Path, empty: Path) -> list[str]:
    """Pictures and shaders are only opened when they are drawn."""
    trial = [str(built / program_of(bundle)), "simulate", bundle.name, f"--ticks={TRIAL_TICKS}"]
    trial += ["--backend=numpy", "--record=trial.replay"]  # or a crash would go among the player's replays
    notes = []
    try:
        gpu()
        trial.append("--screenshot=trial.png")
    except GpuUnavailableError:
        notes.append("There is no OpenGL here, so the game was tried without drawing it.")
    empty.mkdir()
    _call(trial, "The shipped game does not run", cwd=empty)
    return notes


def _build(bundle: Bundle, scratch: Path, arguments: Sequence[str]) -> Path:
    name, dist = plain_name(bundle.name), scratch / "dist"
    imports, data = sorted(bundle.collector.imports), str(scratch / "data")
    kernels, compiled = scratch / cache.INSTALLED.name, library.prepare()
    kernels.write_bytes(cache.contents(compiled.key, compiled.code.result()))
    hook = _HOOK.format(imports=imports, data=data, packages=bundle.packages, kernels=str(kernels))
    written = {
        "_start.py": _START.format(name=bundle.name, entry=bundle.entry, target=bundle.target),
        "hook-tidewright.py": hook,
        "hook-arcade.py": _ARCADE_HOOK + _ARCADES_ART * _uses_arcade(bundle),
    }
    for file, content in written.items():
        (scratch / file).write_text(content, encoding="utf-8")
    command = [sys.executable, "-P", "-m", "PyInstaller", str(scratch / "_start.py"), f"--name={name}"]
    command += [f"--distpath={dist}", f"--workpath={scratch / 'work'}", f"--specpath={scratch}"]
    command.append(f"--additional-hooks-dir={scratch}")
    command.append("--exclude-module=readline")  # no game needs it, and its licence is the GPL
    command.append("--exclude-module=tidewright.editor")  # nor the editor, which would bring Dear ImGui
    _call([*command, *arguments], "PyInstaller failed")
    authors_paths = "*.dist-info/direct_url.json"
    for pattern in (authors_paths, *(f"{one}.so.*" for one in PLAYERS_OWN_LIBRARIES)):
        for unwanted in dist.glob(f"*/_internal/{pattern}"):
            unwanted.unlink()
    if not any(module.partition(".")[0] == "babel" for module in imports):
        kept = {*PARENT_LANGUAGES, *(locale.partition("_")[0] for locale in bundle.locales)}
        for data_file in dist.glob("*/_internal/babel/locale-data/*.dat"):  # 30 MB in all
            if data_file.stem.partition("_")[0] not in kept:
                data_file.unlink()
    return dist / name if list(dist.iterdir()) == [dist / name] and (dist / name).is_dir() else dist


def _uses_arcade(bundle: Bundle) -> bool:
    collector = bundle.collector
    return collector.names_arcades_art or any(name.split(".")[0] == "arcade" for name in collector.imports)


def _call(command: list[str], failure: str, cwd: Path | None = None) -> None:
    # A pipe would stay open for as long as any process that the command has left behind.
    with tempfile.TemporaryFile("w+", encoding="locale", errors="replace") as errors:
        done = subprocess.run(command, cwd=cwd, stdout=subprocess.DEVNULL, stderr=errors, check=False)
        if done.returncode:
            errors.seek(0)
            raise TidewrightError("\n".join([f"{failure}:", *errors.read().splitlines()[-15:]]))
