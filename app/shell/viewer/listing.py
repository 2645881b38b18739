"""The replays that the browser lists, and their thumbnails."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from tidewright.matches.replays import GameFinder, length, open_replay, outcome
from tidewright.shell.pages.art import mode_title
from tidewright.systems.replay import library, video
from tidewright.systems.replay.format import ReplayError
from tidewright.systems.replay.library import Entry, Retention
from tidewright.systems.replay.reader import Replay
from tidewright.systems.storage.locks import is_locked

THUMBNAIL_SIZE = (576, 324)


def unfinished() -> Iterator[Replay]:
    """The saves, latest first, and then the matches in progress. Only their headers and ends are checked."""
    for entry in sorted(library.entries(), key=lambda entry: is_locked(entry.path)):
        spare = library.retention_of(entry.path) in (Retention.PRUNABLE, Retention.RECOVERED)
        if spare and not entry.starred:
            continue
        with contextlib.suppress(ReplayError):
            replay = Replay(entry.path, checked=False)
            if not (replay.result and replay.result.finished):
                yield replay


def special_status(replay: Replay) -> str:
    """What sets it apart from an ordinary replay or save, or ""."""
    if is_locked(replay.path):
        return "In play"
    return "Damaged" if replay.damage or library.retention_of(replay.path) is Retention.RECOVERED else ""


def date_of(seconds: float) -> str:
    when = datetime.fromtimestamp(seconds)
    return f"{when.day} {when:%b %H:%M}"


def result_text(replay: Replay) -> str:
    """A game for one has no rival to beat."""
    alone = len(replay.header.seats) == 1 and replay.result and replay.result.finished
    return "Finished" if alone else outcome(replay)


@dataclass
class Card:
    entry: Entry
    starred: bool
    title: str = ""
    mode: str = ""
    length: str = ""
    status: str = ""
    finished: bool = True
    picture: str | None = None
    """The thumbnail's file; "" if there can be none; None until it has been tried."""

    @property
    def caption(self) -> str:
        size = self.entry.size
        amount = f"{size / 1e6:.{int(size < 1e7)}f} MB" if size >= 1e6 else f"{-(-size // 1000)} kB"
        return f"{date_of(self.entry.modified)}, {amount}"

    def read(self, find: GameFinder) -> None:
        """Only the cards that are on show are read."""
        if self.title:
            return
        try:
            replay = Replay(self.entry.path, checked=False)
        except ReplayError:
            self.title, self.status, self.picture = self.entry.path.stem, "Cannot be read", ""
            return
        self.title, self.length = replay.header.title or replay.header.game or "Untitled", length(replay)
        if replay.header.mode != "default":
            with contextlib.suppress(Exception):  # its game is missing or broken, as watching it will say
                self.mode = mode_title(find(replay))
        self.finished = bool(replay.result and replay.result.finished)
        abandoned = not self.finished and library.retention_of(replay.path) is Retention.PRUNABLE
        self.status = special_status(replay) or ("Abandoned" if abandoned else result_text(replay))
        self.picture = str(self.entry.thumbnail) if self.entry.thumbnail.is_file() else None

    def render_thumbnail(self, find: GameFinder, backend: str) -> None:
        """Draw the last keyframe. A picture is never taken from the file, which may be a stranger's."""
        from tidewright.systems.render.gl.renderer import renderer

        try:
            _, playback = open_replay(self.entry.path, backend, find)
            with playback:
                playback.seek(playback.replay.keyframes.latest(playback.ticks))
                playback.settle()
                picture = renderer().capture(playback.display_tree, THUMBNAIL_SIZE)
            video.save(self.entry.thumbnail, iter([picture]), 1, 1)
            self.picture = str(self.entry.thumbnail)
        except Exception:  # its game is missing or broken, as watching it will say
            self.picture = ""
