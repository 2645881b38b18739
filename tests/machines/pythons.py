"""Other Pythons, from conda-forge, with the engine installed: Linux's, and Windows' under Wine."""

import contextlib
import getpass
import os
import shutil
import subprocess
import sys
import tomllib
from dataclasses import dataclass
from pathlib import Path

import pytest
from filelock import FileLock

from tests import user_folders
from tests.desktop import Desktop
from tests.install import clean

CACHE = clean.ROOT / ".machines_cache"
WINDOWS_VERSION = "3.12"
WINE_SETTINGS = {
    "WINEDEBUG": "-all",
    # Microsoft's own C runtime, whose sines are not Wine's, and no dialogs or menu entries.
    "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree,mshtml=;winemenubuilder.exe,winedbg.exe=d",
}


@dataclass
class Python:
    command: list
    variables: dict
    home: Path
    """Holds the folders that a player would have on this machine."""

    def path(self, path):
        """As this Python spells it."""
        return f"Z:{path}" if self.command[0] == "wine" else str(path)

    def run(self, *arguments):
        # Wine's Python needs pipes for its streams, not files or a terminal.
        streams = {"input": "", "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        command = [*self.command, *arguments]
        return subprocess.run(
            command, cwd=clean.ROOT, env=self.variables, encoding="utf-8", errors="replace", **streams
        )


def need(*programs):
    if sys.platform != "linux":
        pytest.skip("Linux imitates the other machines")
    if missing := [name for name in programs if not shutil.which(name)]:
        pytest.fail(f"Install {' and '.join(missing)}: see docs/engine/checks.md.", pytrace=False)


def create(folder, version, platform=None):
    CACHE.mkdir(exist_ok=True)
    command = ["micromamba", "create", "--yes", "--quiet", "--root-prefix", CACHE, "--prefix", folder]
    command += ["--override-channels", "--channel", "conda-forge", f"python={version}"]
    command += ["--platform", platform] if platform else []
    with FileLock(CACHE / "lock"):
        clean.call(*command, cwd=CACHE, variables=clean.OWN_VARIABLES | {"CONDA_OVERRIDE_WIN": "10"})


def requirements(wheel):
    extras = tomllib.loads((clean.ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    linters = ("mypy", "ruff")
    return [wheel, *(one for one in extras["optional-dependencies"]["dev"] if not one.startswith(linters))]


def outer_variables():
    """Without what this run of pytest has set, so that the inner run has to look after itself."""
    ours = ("PYTEST_", "TIDEWRIGHT_HEADLESS", "ARCADE_HEADLESS", *clean.LEAKS, *user_folders.VARIABLES)
    return {name: value for name, value in os.environ.items() if not name.startswith(ours)}


def linux(folder, version, wheel):
    need("micromamba")
    create(folder / "python", version)
    installed = clean.Installation(folder, *requirements(wheel), python=folder / "python/bin/python")
    home = folder / "home"
    home.mkdir()
    # The tests of installing need the user's settings for uv, which lie where we are moving the player's.
    settings = Path(clean.OWN_VARIABLES.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "uv"
    (home / "uv").symlink_to(settings)
    variables = outer_variables() | user_folders.moved_to(home)
    return Python([installed.environment / "bin/python"], variables, home)


@contextlib.contextmanager
def windows(folder, wheel):
    """Gives the Python, and the desktop on which its windows open."""
    need("micromamba", "wine", "wineserver", "Xvfb")
    root, prefix = folder / "python", folder / "prefix"
    create(root, WINDOWS_VERSION, "win-64")
    target = ["--target", root / "Lib/site-packages", "--python", sys.executable, "--link-mode=copy"]
    target += ["--python-platform=windows", f"--python-version={WINDOWS_VERSION}", "--only-binary=:all:"]
    clean.uv("pip", "install", *target, *requirements(wheel), cwd=folder)
    bridge_gaps_in_wine(root)
    with Desktop() as desktop:
        variables = outer_variables() | WINE_SETTINGS
        variables |= {"DISPLAY": desktop.display, "WINEPREFIX": str(prefix)}
        variables["WINEPATH"] = f"Z:{root}/Library/bin"
        python = Python(
            ["wine", root / "python.exe"], variables, prefix / "drive_c/users" / getpass.getuser() / "AppData"
        )
        desktop.python, desktop.environment = python.command, variables
        # Wine's services would hold on to the pipes of whichever program started them.
        quiet = {"env": variables, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        try:
            subprocess.run(["wine", "winecfg", "-v", "win10"], check=True, **quiet)
            yield python, desktop
        finally:
            subprocess.run(["wineserver", "--kill"], **quiet)
            subprocess.run(["wineserver", "--wait"], **quiet)


def bridge_gaps_in_wine(root):
    """Wine 8 lacks four things that Windows has. None is bridged in the engine."""
    packages = root / "Lib/site-packages"
    (root / "DLLs/_wmi.pyd").unlink()
    (packages / "wine.pth").write_text("import _winapi; del _winapi.CopyFile2\n", "utf-8")
    replace(packages / "pyglet/input/win32/xinput.py", b"lib[108]", b"lib.XInputGetCapabilities")
    # On Xvfb, OpenGL in a child window stays black. Without that child, pyglet hears no mouse.
    window = packages / "pyglet/window/win32/__init__.py"
    replace(window, b"GetDC(self._view_hwnd)", b"GetDC(self._hwnd)")
    replace(window, b"constants.WS_CHILD | constants.WS_VISIBLE", b"constants.WS_POPUP")


def replace(file, old, new):
    assert old in file.read_bytes(), f"{file} has changed"
    file.write_bytes(file.read_bytes().replace(old, new))
