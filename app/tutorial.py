"""Playable tutorials: a script of lessons that runs beside an unrecorded match."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from tidewright.ecs.errors import InvalidValueError
from tidewright.ecs.vector import Point

if TYPE_CHECKING:
    from tidewright.match import Match
    from tidewright.scene_tree import SceneTree
    from tidewright.systems.turns.records import Command
    from tidewright.systems.turns.referee import Referee


@dataclass(frozen=True)
class Lesson:
    """One step of a tutorial. In `text`, `{action}` becomes the player's control, and `**bold**` is bold."""

    text: str
    until: Callable[[], object] | None = None
    """Asked after each tick. With none, the game waits until the player confirms."""
    point_at: Point | Callable[[], Point | None] | None = None
    """A place in the world to mark."""
    place: Literal["top", "bottom", "foot"] = "top"
    allow: Callable[[Command], bool] | None = None
    """In a turn-based game, the commands that the player may give."""


@dataclass(frozen=True)
class Tutorial:
    """`script(coach)` yields the lessons. Among the players, "idle" is a seat that does nothing."""

    script: Callable[[Coach], Iterator[Lesson]]
    players: str = "human,idle"
    seed: int = 1
    options: Mapping[str, str] = field(default_factory=dict)


class Coach:
    """What a tutorial's script may reach. It runs between ticks, and may change anything."""

    def __init__(self, match: Match, tutorial: Tutorial) -> None:
        self._match = match
        self._lessons = tutorial.script(self)
        self.lesson: Lesson | None = None
        """None once the tutorial is done."""
        self.number = 0
        """Of the lesson, from 1."""

    @property
    def tree(self) -> SceneTree:
        """The tree on screen."""
        return self._match.stage

    @property
    def scene(self) -> Any:
        return self.tree.current_scene

    @property
    def referee(self) -> Referee[Any]:
        """In a turn-based game: change its state or rig its dice. The table follows at the next lesson."""
        if self._match.host is None:
            raise InvalidValueError("Only a turn-based game has a referee.")
        return self._match.host.referee

    def play(self, seat: int, command: Command) -> None:
        """In a turn-based game, give a command for an idle seat, with its animations."""
        if self._match.host is None:
            raise InvalidValueError("Only a turn-based game has commands.")
        self._match.host.play(seat, command)

    @property
    def _holding(self) -> bool:
        return self.lesson is not None and self.lesson.until is None

    def _confirm(self) -> None:
        if self._holding:
            self._advance()

    def _follow(self) -> None:
        if self.lesson is not None and self.lesson.until is not None and self.lesson.until():
            self._advance()

    def _advance(self) -> None:
        self.tree.world.activate()
        self.lesson = lesson = next(self._lessons, None)
        self.number += lesson is not None
        if self._match.host is not None:
            if lesson is None:  # or whoever keeps practising would wait for ever for an idle seat's move
                players = ["bot:easy" if player == "idle" else player for player in self._match.players]
                self._match.host.seat_bots(players)
            allow = None if lesson is None else lesson.allow
            self._match.host.restrict((lambda command: False) if self._holding else allow)
