"""Runs a tutorial's script beside its match."""

from __future__ import annotations

from tidewright.matches.host import Host
from tidewright.projects.scene_tree import SceneTree
from tidewright.projects.tutorial import Coach, Lesson, Tutorial

IDLE = "idle"


class Lessons:
    """`tree` is the one on screen. Only a turn-based game has a `host`."""

    def __init__(self, tutorial: Tutorial, tree: SceneTree, host: Host | None) -> None:
        self._tree, self._host = tree, host
        self._script = tutorial.script(Coach(tree, host.referee, host.play) if host else Coach(tree))
        self.lesson: Lesson | None = None
        """None once the tutorial is done."""
        self.number = 0
        """Of the lesson, from 1."""
        self._advance()

    @property
    def holding(self) -> bool:
        """Whether the match stands still until the player confirms."""
        return self.lesson is not None and self.lesson.until is None

    def confirm(self) -> None:
        if self.holding:
            self._advance()

    def update(self) -> None:
        if self.lesson is not None and self.lesson.until is not None and self.lesson.until():
            self._advance()

    def _advance(self) -> None:
        self._tree.world.activate()
        self.lesson = lesson = next(self._script, None)
        self.number += lesson is not None
        if (host := self._host) is not None:
            if lesson is None:  # or whoever keeps practising would wait for ever for an idle seat's move
                host.seat_bots(["bot:easy" if player == IDLE else player for player in host.players])
            allow = None if lesson is None else lesson.allow
            host.restrict((lambda command: False) if self.holding else allow)
