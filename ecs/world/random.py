"""Seeded random streams whose whole state is one integer."""

import hashlib
from collections.abc import MutableSequence, Sequence
from typing import TypeVar

from tidewright.ecs.world import guard
from tidewright.ecs.world.errors import InvalidValueError

T = TypeVar("T")
_MASK = 2**64 - 1


class RandomNumberGenerator:
    """A SplitMix64 stream. It uses no library maths, so it is the same on every platform and release."""

    def __init__(self, seed: int = 0, stream: str = "") -> None:
        digest = hashlib.blake2b(f"{seed}/{stream}".encode(), digest_size=8).digest()
        self.state = int.from_bytes(digest, "little")

    def randi(self) -> int:
        """64 random bits."""
        bits = self.state = (self.state + 0x9E3779B97F4A7C15) & _MASK
        bits = ((bits ^ bits >> 30) * 0xBF58476D1CE4E5B9) & _MASK
        bits = ((bits ^ bits >> 27) * 0x94D049BB133111EB) & _MASK
        return bits ^ bits >> 31

    def randf(self) -> float:
        """From 0 up to, but not including, 1."""
        return (self.randi() >> 11) / 2**53

    def randf_range(self, low: float, high: float) -> float:
        return low + (high - low) * self.randf()

    def randi_range(self, low: int, high: int) -> int:
        """From `low` to `high`, both included."""
        if high < low:
            raise InvalidValueError(f"randi_range needs low <= high, not {low} and {high}.")
        return low + (self.randi() * (high - low + 1) >> 64)

    def randfn(self, mean: float = 0.0, deviation: float = 1.0) -> float:
        """Near-normal: a sum of twelve uniform numbers, so never beyond six deviations."""
        return mean + deviation * ((sum(self.randi() >> 16 for _ in range(12)) / 2**48) - 6.0)

    def pick(self, items: Sequence[T]) -> T:
        if not len(items):
            raise InvalidValueError("There is nothing to pick from.")
        return items[self.randi_range(0, len(items) - 1)]

    def shuffle(self, items: MutableSequence[T]) -> None:
        for index in range(len(items) - 1, 0, -1):
            other = self.randi_range(0, index)
            items[index], items[other] = items[other], items[index]


class Stream(RandomNumberGenerator):
    """One of a tree's named generators. It is simulation state, so only a tick may draw from it."""

    def __init__(self, seed: int, name: str) -> None:
        super().__init__(seed, name)
        self.name, self.first_state = name, self.state

    def randi(self) -> int:
        if guard.reason:
            guard.refuse(f"The random stream {self.name!r} (unlike tree.cosmetic_rng)")
        return super().randi()
