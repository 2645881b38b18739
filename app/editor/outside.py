"""Opens a file in the author's own program."""

from __future__ import annotations

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from tidewright.ecs.files.atomic import write_whole
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.editor.files.recovery import editor_folder

PRESETS = {
    "The system's own": "",
    "VS Code": "code --goto {file}:{line}",
    "PyCharm": "pycharm --line {line} {file}",
    "Sublime Text": "subl {file}:{line}",
    "Zed": "zed {file}:{line}",
}
# Windows and macOS would run a script that they are simply asked to open.
_EDITS_TEXT = {"win32": "notepad {file}", "darwin": "open -t {file}"}.get(sys.platform, "xdg-open {file}")
_OPENS = {"win32": "explorer {file}", "darwin": "open {file}"}.get(sys.platform, "xdg-open {file}")


def _setting() -> Path:
    """It is the user's, and not the project's, so that opening a stranger's file starts nothing of theirs."""
    return editor_folder() / "text-editor.txt"


def text_editor() -> str:
    return _setting().read_text(encoding="utf-8-sig").strip() if _setting().is_file() else ""


def set_text_editor(command: str) -> None:
    write_whole(_setting(), command.encode())


def open_outside(file: Path, line: int = 0) -> None:
    """In the text editor."""
    _start(text_editor() or _EDITS_TEXT, file, line)


def open_with_system(file: Path) -> None:
    """A folder, a picture, a sound or a map."""
    _start(_OPENS, file, 0)


def _start(command: str, file: Path, line: int) -> None:
    try:
        program, *words = (word.strip('"') for word in shlex.split(command, posix=os.name != "nt"))
    except ValueError as error:
        raise InvalidValueError(f"The text editor's command cannot be read: {error}.") from None
    if (found := shutil.which(program)) is None:
        raise InvalidValueError(
            f"There is no program {program!r} to open {file.name}. See Project, Text editor."
        )
    words += ["{file}"] * ("{file}" not in command)
    arguments = [word.replace("{line}", str(max(line, 1))).replace("{file}", str(file)) for word in words]
    quiet = subprocess.DEVNULL
    subprocess.Popen([found, *arguments], stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True)
