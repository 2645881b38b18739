"""Open a project or a scene in the visual editor."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from importlib.util import find_spec

from tidewright import terminal
from tidewright.commands import flags
from tidewright.commands.window import require_display
from tidewright.ecs.world.errors import TidewrightError
from tidewright.systems.gpu.context import gpu


def add_arguments(parser: ArgumentParser) -> None:
    what = "a project, a scene file, or an empty folder for a new project; by default the working folder"
    parser.add_argument("target", metavar="PROJECT or SCENE", nargs="?", default=".", help=what)
    flags.add_backend(parser)


def run(options: Namespace) -> int:
    if find_spec("imgui_bundle") is None:
        install = terminal.inline([sys.executable, "-m", "pip", "install", "imgui-bundle~=1.93.0"])
        raise TidewrightError(f"The editor needs the extra `tidewright[editor]`: {install}")
    require_display("a scene file is TOML, which any text editor opens")
    gpu()  # before the editor imports pyglet
    from tidewright.editor.application import Application
    from tidewright.editor.target import find_scene

    Application(find_scene(options.target), options.backend).run()
    return 0
