"""The `tidewright` command. Exit status: 0 fine, 1 a difference or a slip was found, 2 bad input."""

from __future__ import annotations

import argparse
import gc
import importlib
import os
import sys
import traceback
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import NoReturn

from tidewright import terminal
from tidewright.ecs.files.outputs import OutputKind
from tidewright.ecs.world.errors import TidewrightError
from tidewright.projects.catalog import DEFAULT_GAME
from tidewright.projects.scripts import authors_errors
from tidewright.systems.gpu.context import has_display
from tidewright.systems.replay.outputs import REPLAY, sealed_kind

COMMANDS = (
    "check", "compile", "doctor", "edit", "export", "new", "play", "resume", "ship", "simulate", "synctest",
    "verify", "watch",
)  # fmt: skip
INTERNAL_ERROR = 70
"""Not Python's own 1, which means that `verify` found a difference."""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help)\n")


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="tidewright",
        description="A 2D game engine in which water is real physics. With no command, it opens the menu.",
    )
    parser.add_argument("--version", action="version", version=f"tidewright {version('tidewright')}")
    subparsers = parser.add_subparsers(dest="command", metavar="COMMAND")
    for name in COMMANDS:
        module = importlib.import_module(f"tidewright.commands.{name}")
        command = subparsers.add_parser(name, help=module.__doc__, description=module.__doc__)
        command.set_defaults(run=module.run)
        module.add_arguments(command)
    return parser


def _open_menu(options: argparse.Namespace) -> int:
    gc.disable()  # what is made while starting up lasts, so searching it for garbage only delays the window
    try:
        from tidewright.commands.window import make_loop
        from tidewright.shell.compiling import once_compiled, open_window_and_link
        from tidewright.shell.title.screen import TitleScreen

        open_window_and_link()
        loop = make_loop(once_compiled(TitleScreen))
        gc.freeze()
    finally:
        gc.enable()
    loop.run()
    return 0


def _offscreen_arguments() -> list[str]:
    print("There is no display, so two bots will play offscreen.", file=sys.stderr)
    replay, picture = _free_name(".replay", REPLAY), _free_name(".png", sealed_kind("PNG"))
    return ["simulate", DEFAULT_GAME, "--record", replay, "--screenshot", picture]


def _free_name(suffix: str, kind: OutputKind) -> str:
    """Nobody chose this name, so a file that is in the way is no reason to refuse."""
    path, number = Path("out", DEFAULT_GAME + suffix), 1
    while path.is_file() and not kind.recognises(path):
        number += 1
        path = path.with_stem(f"{DEFAULT_GAME}-{number}")
    return str(path)


def main(arguments: Sequence[str] | None = None) -> int:
    terminal.tolerate_any_text()
    words = list(sys.argv[1:] if arguments is None else arguments)
    if not words and has_display():
        options = argparse.Namespace(run=_open_menu)  # sooner than by importing every command
    else:
        parser = build_parser()
        options = parser.parse_args(words)
        if options.command is None:
            options = parser.parse_args(_offscreen_arguments())
    try:
        with authors_errors():
            status: int = options.run(options)
    except TidewrightError as error:
        notes = [note for one in (error, error.__cause__) for note in getattr(one, "__notes__", ())]
        unsaid = [note for note in notes if note not in str(error)]
        print(f"tidewright: {error}", *unsaid, sep="\n", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except Exception:
        traceback.print_exc()
        return INTERNAL_ERROR
    return status
