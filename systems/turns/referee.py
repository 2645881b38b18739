"""Applies a game's rules: the one place where a rule state changes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Generic, TypeVar

from tidewright.systems.turns.dice import Dice
from tidewright.systems.turns.records import Command, Event, State, Undo, copy_state
from tidewright.systems.turns.rules import IllegalCommandError, Rules
from tidewright.systems.turns.wire import wrong_field

S = TypeVar("S")
Watcher = Callable[[Event], None]
MOST_UNDONE = 64
"""How many commands in a row can be taken back."""


class Step(State):
    seat: int
    command: Command
    waiting: tuple[int, ...]
    """The seats that could have acted instead."""


class Position(State):
    """All that a save must hold."""

    state: Any
    dice: Dice
    before: Any = None
    """The state before `steps`, which are the commands that can still be undone."""
    steps: list[Step] = []


def acting(rules: Rules[S], state: S) -> tuple[int, ...]:
    """The seats that are waited for, then those that may interrupt."""
    waiting = tuple(rules.waiting(state))
    others = (seat for seat in range(rules.seats) if waiting and seat not in waiting)
    return waiting + tuple(seat for seat in others if rules.may_interrupt(state, seat))


def refusal(
    rules: Rules[Any], able: Sequence[int], seat: int, command: Command, can_undo: Callable[[], bool]
) -> str:
    """What is wrong with a command in any game, before its rules are asked. `able` seats may act."""
    if not able:
        return "The match is over."
    if type(command) is Undo:
        return "" if can_undo() else "There is nothing that you can take back."
    if type(command) not in rules.commands:
        return f"{command!r:.60} is not one of this game's commands."
    return wrong_field(command) if seat in able else "It is not your turn."


class Referee(Generic[S]):
    """One match, with no tree and no window. `state` starts it elsewhere; `rolls` rigs its first dice."""

    def __init__(
        self, rules: Rules[S], seed: int = 0, *, state: S | None = None, rolls: Iterable[int] = ()
    ) -> None:
        dice = Dice(seed).rig(rolls)
        self.rules = rules
        self._position = Position(rules.start(dice) if state is None else state, dice)
        self._keeps_steps = True

    @property
    def state(self) -> S:
        """The whole truth, secrets and all. Undo replaces the object, so do not keep it."""
        state: S = self._position.state
        return state

    @property
    def dice(self) -> Dice:
        return self._position.dice

    @property
    def waiting(self) -> tuple[int, ...]:
        """The seats that the match waits for."""
        return tuple(self.rules.waiting(self.state))

    @property
    def over(self) -> bool:
        return not self.waiting

    @property
    def winner(self) -> int | None:
        """None for a draw, and until the match is over."""
        return self.rules.winner(self.state) if self.over else None

    def view(self, seat: int | None) -> Any:
        return self.rules.view(self.state, seat)

    def legal(self, seat: int) -> list[Command]:
        """Empty unless the seat may act. `Undo` is never listed."""
        return list(self.rules.legal(self.state, seat)) if seat in acting(self.rules, self.state) else []

    def check(self, seat: int, command: Command) -> str:
        """Why a command would be refused, or ""."""
        able = acting(self.rules, self.state)
        reason = refusal(self.rules, able, seat, command, lambda: bool(self._without_latest(seat)))
        return reason or ("" if type(command) is Undo else self.rules.check(self.state, seat, command))

    def play(self, seat: int, command: Command) -> list[Event]:
        """Carry out a command, and return what happened. An illegal one raises, and changes nothing."""
        return self._play(seat, command, ())

    def _play(self, seat: int, command: Command, watchers: Sequence[Watcher]) -> list[Event]:
        """Each watcher is told of each event while the state is as that event left it."""
        if reason := self.check(seat, command):
            raise IllegalCommandError(reason)
        position = self._position
        if type(command) is Undo:
            undone = self._without_latest(seat)
            assert undone is not None
            position.state, position.steps = undone
            position.before = position.before if position.steps else None
            return []
        step, rolled, events = Step(seat, command, acting(self.rules, self.state)), position.dice.rolled, []
        if self._keeps_steps and (not position.steps or len(position.steps) >= MOST_UNDONE):
            position.before, position.steps = copy_state(position.state), []
        for event in self.rules.apply(position.state, seat, command, position.dice) or ():
            events.append(event)
            for watch in watchers:
                watch(event)
        if self._keeps_steps and position.dice.rolled == rolled and self.rules.undoable(command, events):
            position.steps.append(step)
        else:
            position.before, position.steps = None, []
        return events

    def _without_latest(self, seat: int) -> tuple[S, list[Step]] | None:
        """The state had the seat not given its latest command, and the steps that remain.

        Others' later commands stand only if they were given in the same simultaneous turn.
        """
        position, rules = self._position, self.rules
        latest = max((index for index, step in enumerate(position.steps) if step.seat == seat), default=-1)
        later = position.steps[latest + 1 :]
        if latest < 0 or any(step.seat not in position.steps[latest].waiting for step in later):
            return None
        state, steps, dice = copy_state(position.before), [], Dice()
        for step in position.steps[:latest] + later:
            waiting = acting(rules, state)
            if step.seat not in waiting or rules.check(state, step.seat, step.command):
                return None
            for _ in rules.apply(state, step.seat, step.command, dice) or ():
                pass
            steps.append(Step(step.seat, step.command, waiting))
        return None if dice.rolled else (state, steps)
