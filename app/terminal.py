"""Prints to whatever is listening, and spells commands for the user's shell."""

from __future__ import annotations

import io
import os
import re
import shlex
import sys
from collections.abc import Sequence
from pathlib import PurePath, PureWindowsPath

WINDOWS = os.name == "nt"
Command = Sequence[str | PurePath]
_BARE = re.compile(r"[\w./\\:-]+")


def tolerate_any_text() -> None:
    """A pipe on Windows has a legacy code page. What that lacks is escaped, as Python does on stderr."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def engine(*words: str | PurePath) -> Command:
    """One of the engine's commands, which a shipped game's own program takes too."""
    return [sys.executable if getattr(sys, "frozen", False) else "tidewright", *words]


def block(*commands: Command) -> str:
    """Indented lines to paste; one set for each shell, if no spelling suits them all."""
    spellings = _spellings(commands)
    return "\n".join(
        f"In {shell}:\n" * (len(spellings) > 1) + "\n".join(f"  {line}" for line in lines)
        for shell, lines in spellings.items()
    )


def inline(command: Command) -> str:
    """A command within a sentence."""
    spellings = _spellings([command])
    return " or ".join(
        f"`{line}`" + f" in {shell}" * (len(spellings) > 1) for shell, (line,) in spellings.items()
    )


def _spellings(commands: Sequence[Command]) -> dict[str, list[str]]:
    texts = [[_text(word) for word in command] for command in commands]
    if not WINDOWS:
        return {"sh": [shlex.join(words) for words in texts]}
    cmd, powershell = [_for_cmd(words) for words in texts], [_for_powershell(words) for words in texts]
    return {"cmd": cmd} if cmd == powershell else {"cmd": cmd, "PowerShell": powershell}


def _text(word: str | PurePath) -> str:
    like_a_flag = isinstance(word, PurePath) and str(word).startswith("-")
    return f"./{word}" if like_a_flag else str(word)


def _quoted(word: str) -> str:
    # No Windows path holds a double quote, but a backslash at the end would escape the closing one.
    return word if _BARE.fullmatch(word) else '"' + re.sub(r"(\\+)$", r"\1\1", word) + '"'


def _with_drive(words: list[str]) -> list[str]:
    """cmd's `cd` stays on the current drive. `pushd` does not, and PowerShell has it too."""
    return ["pushd", words[1]] if words[0] == "cd" and PureWindowsPath(words[1]).drive else words


def _for_cmd(words: list[str]) -> str:
    line = " ".join(map(_quoted, _with_drive(words)))
    # Quotes do not stop %NAME%, so each sign is escaped outside them.
    return re.sub(r"(\\*)%", r'\1\1"^%"', line) if line.count("%") > 1 else line


def _for_powershell(words: list[str]) -> str:
    if words[0] == "cd" and re.search(r"[\[\]`]|^~", words[1]):
        return f"cd -LiteralPath {_literal(words[1])}"  # not a wildcard or the home folder
    spelt = [_literal(word) if re.search("[$`“”„]", word) else _quoted(word) for word in _with_drive(words)]
    return "& " * (spelt[0] != _with_drive(words)[0]) + " ".join(spelt)


def _literal(word: str) -> str:
    return "'" + re.sub("['\u2018-\u201b]", r"\g<0>\g<0>", word) + "'"
