"""Where a screen can ask to go. `overlay` is the one to open with, and `back` is where leaving leads."""

from __future__ import annotations

from pathlib import Path
from typing import Final, Literal, NamedTuple

from tidewright.matches.guest import Guest
from tidewright.matches.replays import GameFinder, Setup


class Title(NamedTuple):
    last: Setup | None = None


class Play(NamedTuple):
    setup: Setup
    overlay: str | None = None


class Resume(NamedTuple):
    save: Path
    find: GameFinder
    overlay: str | None = None


class Join(NamedTuple):
    guest: Guest
    overlay: str | None = None


class Watch(NamedTuple):
    replay: Path
    find: GameFinder
    overlay: str | None
    back: Route


class Browse(NamedTuple):
    find: GameFinder
    overlay: str | None
    back: Route
    chosen: Path | None = None


QUIT: Final = "quit"
Route = Title | Play | Resume | Join | Watch | Browse | Literal["quit"]
