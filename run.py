"""Sets Tidewright up from a fresh clone, and runs it. It needs only Python.

python run.py             play
python run.py test        lint, types, import rules and tests; further arguments go to pytest
python run.py lint        the same without the tests
python run.py validate    the long checks
python run.py bench       every speed target beside its peer; with a NAME, only benchmarks/NAME.py
python run.py ...         anything else goes to the `tidewright` command
"""

from __future__ import annotations

import hashlib
import importlib.util
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV, TOOLS = ROOT / ".venv", ROOT / ".tools"
SOURCE_FOLDERS = ("app", "assets", "ecs", "scenes", "shaders", "systems")
SUPPORTED_PYTHONS = ((3, 11), (3, 12), (3, 13))
UV = "uv>=0.13,<1"

PLAY_PACKAGES = ("libgl1", "libegl1", "libgl1-mesa-dri", "libfontconfig1", "libxrender1")
TEST_PACKAGES = {"xvfb": "Xvfb", "xdotool": "xdotool", "x11-xkb-utils": "setxkbmap"}
"""Debian's packages, each with a program that it holds."""
VALIDATE_PACKAGES = {
    **TEST_PACKAGES,
    "glslang-tools": "glslangValidator",
    "pulseaudio": "pulseaudio",
    "pulseaudio-utils": "parec",
    "wine": "wine",
    "wine64": "wine",
}
LIBRARIES = {"GL": "OpenGL (Mesa)", "EGL": "EGL", "fontconfig": "fontconfig", "Xrender": "libXrender"}


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def program(environment: Path, name: str) -> str:
    return str(environment / ("Scripts" if os.name == "nt" else "bin") / name)


def set_up(*command: str, **environment: str) -> None:
    """Run a step of the set-up. Its output goes to standard error, which keeps JSON output clean."""
    if subprocess.call(command, cwd=ROOT, stdout=sys.stderr, env={**os.environ, **environment}):
        sys.exit(f"run.py: set-up failed at: {' '.join(command)}")


def install_system_packages(tools: dict[str, str]) -> None:
    if sys.platform != "linux":
        return
    if not (shutil.which("apt-get") and shutil.which("dpkg-query")):
        name_missing_libraries(set(tools.values()))
        return
    wanted = [*PLAY_PACKAGES, *tools]
    if not (shutil.which("uv") or importlib.util.find_spec("ensurepip")):
        wanted.append(f"python3.{sys.version_info[1]}-venv")
    query = ["dpkg-query", "--show", "--showformat=${Package} ${db:Status-Status}\n", *wanted]
    listed = subprocess.run(query, capture_output=True, text=True, check=False).stdout.splitlines()
    missing = [package for package in wanted if f"{package} installed" not in listed]
    if not missing:
        return
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    install = ["apt-get", "install", "--yes", "--no-install-recommends", *missing]
    say(f"Tidewright needs these system packages: {' '.join(missing)}")
    if sudo and not (shutil.which("sudo") and (os.environ.get("CI") or agrees("Install them with sudo?"))):
        say(f"Going on without them. To install them: sudo {' '.join(install)}")
        return
    subprocess.call([*sudo, "apt-get", "update"], stdout=sys.stderr)  # one stale source need not stop us
    set_up(*sudo, *install, DEBIAN_FRONTEND="noninteractive")


def agrees(question: str) -> bool:
    if not sys.stdin.isatty():
        return False
    say(f"{question} [Y/n]")
    return sys.stdin.readline().lower() in ("\n", "y\n", "yes\n")


def name_missing_libraries(programs: set[str]) -> None:
    from ctypes.util import find_library

    missing = [label for name, label in LIBRARIES.items() if not find_library(name)]
    missing += [name for name in sorted(programs) if not shutil.which(name)]
    if missing:
        say(f"Install these with your system's package manager: {', '.join(missing)}")


def find_uv() -> str:
    if found := shutil.which("uv") or shutil.which(program(TOOLS, "uv")):
        return found
    set_up(sys.executable, "-m", "venv", str(TOOLS))
    set_up(program(TOOLS, "python"), "-m", "pip", "install", "--quiet", UV)
    return program(TOOLS, "uv")


def source_files() -> list[Path]:
    files = (path for folder in SOURCE_FOLDERS for path in (ROOT / folder).rglob("*") if path.is_file())
    return sorted(path for path in files if "__pycache__" not in path.parts)


def extras_for(command: str, rest: list[str]) -> set[str]:
    """The optional dependencies that a command needs."""
    needed = {
        "test": True,
        "dev": command in ("test", "lint", "validate", "bench"),
        "editor": command == "edit",
        "ship": command == "ship",
        "mp4": any(word.lower().endswith(".mp4") for word in rest),
        # PyClaw, which takes a few minutes to build.
        "bench": command == "bench" and rest[:1] in ([], ["dam_breaks"]) and shutil.which("gfortran"),
        "sph": command == "bench" and rest[:1] in ([], ["liquid"]),
    }
    return {extra for extra, wanted in needed.items() if wanted}


def install_python_packages(extras: set[str]) -> bool:
    """Make .venv, unless it is already linked to this list of files and dependencies. True if it did."""
    # Windows may copy the files where others link them, so there an edit counts as a change.
    names = [f"{path} {path.stat().st_mtime if os.name == 'nt' else ''}" for path in source_files()]
    digest = hashlib.sha256("\n".join(names).encode() + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    stamp = VENV / "tidewright-extras"
    installed = stamp.read_text().split() if stamp.exists() and (ROOT / "build").exists() else []
    if digest in installed and extras <= set(installed):
        return False
    say("Setting up .venv ...")
    extras |= set(installed[1:])
    flags = [f"--extra={extra}" for extra in sorted(extras)]
    python = ["--python", sys.executable] if sys.version_info[:2] in SUPPORTED_PYTHONS else []
    command = [find_uv(), "sync", "--quiet", "--reinstall-package", "tidewright", *python, *flags]
    set_up(*command, UV_PROJECT_ENVIRONMENT=str(VENV), VIRTUAL_ENV=str(VENV))
    stamp.write_text(" ".join([digest, *extras]))
    return True


def call(*command: str, cwd: Path | None = ROOT) -> int:
    process = subprocess.Popen([program(VENV, command[0]), *command[1:]], cwd=cwd)
    while True:
        try:
            return process.wait()
        except KeyboardInterrupt:
            continue  # the child has it too, and may need a moment to close its recording


def check_types() -> int:
    """Run mypy, and fail unless it has read every source file."""
    command = [program(VENV, "mypy")]
    result = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, text=True, check=False)
    print(re.sub(r"^build.+?tidewright[\\/](?=\S+\.py)", "", result.stdout, flags=re.M), end="", flush=True)
    expected = sum(path.suffix == ".py" for path in source_files())
    if result.returncode == 0 and f" {expected} source files" not in result.stdout:
        say(f"mypy should have checked {expected} files. Does every source folder have an __init__.py?")
        return 1
    return result.returncode or call("mypy", "run.py")


def lint() -> int:
    results = [call("ruff", "check"), call("ruff", "format", "--check"), check_types()]
    return int(any([*results, call("python", "tests/import_rules.py")]))


def bench(name: str = "targets", *arguments: str) -> int:
    scripts = (path for path in (ROOT / "benchmarks").glob("*.py") if "__main__" in path.read_text("utf-8"))
    names = sorted(path.stem for path in scripts)
    if name not in names:
        say(f"There is no benchmark {name!r}. Name none for every target, or one of: {', '.join(names)}")
        return 2
    return call("python", "-m", f"benchmarks.{name}", *arguments)


def main(arguments: list[str]) -> int:
    command, rest = (arguments[0], arguments[1:]) if arguments else ("", [])
    install_system_packages({"test": TEST_PACKAGES, "validate": VALIDATE_PACKAGES}.get(command, {}))
    if install_python_packages(extras_for(command, rest)) and command != "lint":
        set_up(program(VENV, "tidewright"), "compile")
    if command == "lint":
        return lint()
    if command == "test":
        return int(any([lint(), call("pytest", "--numprocesses=2", *rest)]))
    if command == "validate":
        return call("pytest", "-m", "slow", "--numprocesses=2", "-rP", *rest)
    if command == "bench":
        return bench(*rest)
    return call("tidewright", *arguments, cwd=None)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
