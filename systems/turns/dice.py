"""The only source of chance in a turn-based game."""

from __future__ import annotations

from collections.abc import Iterable, MutableSequence, Sequence
from typing import TypeVar

from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.random import RandomNumberGenerator
from tidewright.systems.turns.records import State

T = TypeVar("T")


class Dice(State):
    """Seeded dice. A test or a tutorial can `rig` the next rolls; every other method is made of rolls."""

    seed: int = 0
    rolled: int = 0
    """How many rolls there have been."""
    _rigged: list[int] = []
    _rng: RandomNumberGenerator | None = None

    def rig(self, rolls: Iterable[int]) -> Dice:
        """Make these the next rolls, in place of any that were rigged before."""
        self._rigged = list(rolls)
        return self

    def roll(self, sides: int = 6) -> int:
        """From 1 to `sides`."""
        if sides < 1:
            raise InvalidValueError(f"A die needs at least one side, not {sides}.")
        self.rolled += 1
        if self._rigged:
            if 1 <= (face := self._rigged.pop(0)) <= sides:
                return face
            raise InvalidValueError(f"Roll {self.rolled} is rigged as {face}, but its die has {sides} sides.")
        if self._rng is None:
            self._rng = RandomNumberGenerator(self.seed, "dice")
        return 1 + (self._rng.randi() * sides >> 64)

    def chance(self, percent: int) -> bool:
        """Whether a roll from 1 to 100 is `percent` or less."""
        return self.roll(100) <= percent

    def pick(self, items: Sequence[T]) -> T:
        """One roll: 1 picks the first."""
        if not items:
            raise InvalidValueError("There is nothing to pick from.")
        return items[self.roll(len(items)) - 1]

    def shuffle(self, items: MutableSequence[T]) -> None:
        """One roll for each item but the last; all ones leave the order as it is."""
        for index in range(len(items) - 1):
            other = index + self.roll(len(items) - index) - 1
            items[index], items[other] = items[other], items[index]
