"""Builds the tracked files, and installs them into environments that know nothing of the checkout."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tidewright.ecs.world.compiling import cache, library

ROOT = Path(__file__).parents[2]
PACKAGE_FOLDERS = ("app", "assets", "ecs", "scenes", "shaders", "systems")
BIN = "Scripts" if os.name == "nt" else "bin"
LEAKS = ("PYTHONPATH", "PYTHONHOME", "VIRTUAL_ENV", "UV_PROJECT_ENVIRONMENT")
OWN_VARIABLES = dict(os.environ)
"""From before a test hides the user's folders, where uv may be told which index to use."""


def call(*command, cwd, variables=os.environ):
    """Returns the standard output, and fails the test on any error."""
    variables = {name: value for name, value in variables.items() if name not in LEAKS}
    done = subprocess.run(list(map(str, command)), cwd=cwd, env=variables, capture_output=True, text=True)
    assert done.returncode == 0, f"{command}\n{done.stdout}\n{done.stderr}"
    return done.stdout


def uv(*arguments, cwd):
    found = shutil.which("uv") or shutil.which(ROOT / ".tools" / BIN / "uv")
    assert found, "uv is missing; `python run.py test` installs it"
    return call(found, *arguments, cwd=cwd, variables=OWN_VARIABLES)


def tracked_files():
    """Every file that git does not ignore."""
    with tempfile.TemporaryDirectory() as empty:  # so that it also works in a copy that is not a clone
        call("git", "init", "--bare", cwd=empty)
        git = ("git", f"--git-dir={empty}", f"--work-tree={ROOT}")
        names = call(*git, "ls-files", "-z", "--others", "--exclude-standard", cwd=ROOT).split("\0")
    return sorted({name for name in names if (ROOT / name).is_file()})


def copy_source(folder):
    for name in tracked_files():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, folder / name)
    return folder


def build_wheel(source, folder):
    """uv makes the sdist, and then the wheel from that."""
    uv("build", "--python", sys.executable, "--out-dir", folder, cwd=source)
    (wheel,) = folder.glob("*.whl")
    return wheel


def git_url(source, folder):
    shutil.copytree(source, folder, ignore=shutil.ignore_patterns("*.egg-info"))
    author = ("-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false")
    for step in (("init",), ("add", "--all"), (*author, "commit", "--no-verify", "--message", "Source")):
        call("git", *step, cwd=folder)
    return f"git+{folder.as_uri()}"


class Installation:
    """A new environment in `folder`, and an empty working folder beside it."""

    def __init__(self, folder, *requirements, python=sys.executable):
        self.environment, self.work = folder / "environment", folder / "work"
        self.work.mkdir(parents=True)
        uv("venv", "--python", python, self.environment, cwd=folder)
        uv("pip", "install", "--python", self.environment, *requirements, cwd=folder)

    def share_kernels(self):
        """Spares it their compiling."""
        (folder,) = self.environment.glob("**/tidewright/ecs/world/compiling")
        (folder / "__pycache__").mkdir(exist_ok=True)
        compiled = library.prepare()
        (folder / "__pycache__" / cache.INSTALLED.name).write_bytes(
            cache.contents(compiled.key, compiled.code.result())
        )
        return self

    def run(self, program, *arguments, cwd="."):
        return call(self.environment / BIN / program, *arguments, cwd=self.work / cwd)
