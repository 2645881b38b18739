"""Puts a referee in a tree whose every tick is one command, so that replays, saves and hashes just work."""

from __future__ import annotations

from typing import Any, Protocol

from tidewright.ecs.scene.system import System
from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.world.component import Component
from tidewright.systems.input.actions import InputPort
from tidewright.systems.replay.marks import mark_event
from tidewright.systems.turns.records import Command, Event
from tidewright.systems.turns.referee import Position, Referee
from tidewright.systems.turns.rules import Rules
from tidewright.systems.turns.wire import unpack_command


class TurnRecord(Component):
    position: Position | None = None


class Observer(Protocol):
    """Follows each command, to keep what some seat may see of it."""

    def before_command(self) -> None: ...
    def after_event(self, event: Event) -> None: ...
    def after_command(self) -> None: ...


class TurnSystem(System):
    """Carries out the commands among the tick's inputs."""

    def __init__(self, referee: Referee[Any]) -> None:
        self._referee = referee
        self.observers: list[Observer] = []

    @property
    def referee(self) -> Referee[Any]:
        position = self.world.resource(TurnRecord).position  # a restore replaces it
        assert position is not None
        self._referee._position = position
        return self._referee

    def update(self, delta: float) -> None:
        for entered in self.world.resource(InputPort).entered:
            if entered.command:
                self._play(entered.seat, unpack_command(entered.command, self._referee.rules.commands))

    def _play(self, seat: int, command: Command) -> None:
        referee = self.referee
        for observer in self.observers:
            observer.before_command()
        events = referee._play(seat, command, [observer.after_event for observer in self.observers])
        for observer in self.observers:
            observer.after_command()
        for label in filter(None, map(referee.rules.highlight, events)):
            mark_event(label)
        if referee.over:
            self.tree.finish(referee.winner)


def add_rules(tree: Tree, rules: Rules[Any]) -> None:
    referee = Referee(rules, tree.seed)
    tree.world.add_resource(TurnRecord(referee._position))
    tree.world.store.changes.add_rules(rules)
    tree.add_system(TurnSystem(referee))
