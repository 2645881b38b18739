"""Playable tutorials: a script of lessons that runs beside an unrecorded match."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.vector import Point
from tidewright.projects.scene_tree import SceneTree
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

    def __init__(
        self,
        tree: SceneTree,
        referee: Referee[Any] | None = None,
        play: Callable[[int, Command], None] | None = None,
    ) -> None:
        self._tree, self._referee, self._play = tree, referee, play

    @property
    def tree(self) -> SceneTree:
        """The tree on screen."""
        return self._tree

    @property
    def scene(self) -> Any:
        return self.tree.current_scene

    @property
    def referee(self) -> Referee[Any]:
        """In a turn-based game: change its state or rig its dice. The table follows at the next lesson."""
        if self._referee is None:
            raise InvalidValueError("Only a turn-based game has a referee.")
        return self._referee

    def play(self, seat: int, command: Command) -> None:
        """In a turn-based game, give a command for an idle seat, with its animations."""
        if self._play is None:
            raise InvalidValueError("Only a turn-based game has commands.")
        self._play(seat, command)
