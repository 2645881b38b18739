"""Starts the game in a folder that `tidewright ship` has made. It is the only game there."""

from __future__ import annotations

import sys
from importlib.metadata import EntryPoint
from pathlib import Path

from tidewright import cli
from tidewright.ecs.world.compiling import compiler
from tidewright.projects import catalog
from tidewright.projects.game import Game
from tidewright.projects.project import plain_name
from tidewright.systems.audio import device, speaker
from tidewright.systems.gpu.context import has_display
from tidewright.systems.replay import library

GAMES: list[Game] = []


def main(name: str, entry: str, target: str) -> int:
    if sys.argv[1:] == [speaker.FROZEN_ARGUMENT]:
        device.main()
    if sys.argv[1:] == [compiler.FROZEN_ARGUMENT]:  # only if the code that was shipped is damaged
        compiler.main()
        return 0
    library.HOME = f"tidewright-{plain_name(name)}"  # so that it never clears away another game's replays
    catalog.offer_only(EntryPoint(name, entry or f"{__name__}:GAMES", catalog.GROUP))
    if target:
        GAMES.extend(catalog.games_at(Path(__file__).resolve().parents[1] / target))
    return cli.main(None if sys.argv[1:] or has_display() else ["doctor"])
