"""Short set matches that teach a game, and keep medals."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from tidewright.ecs.world.errors import InvalidValueError

OPTION = "challenge"
MEDALS = ("No medal", "Bronze", "Silver", "Gold")


@dataclass(frozen=True, eq=False)
class Challenge:
    """A match that is always set up alike. The game finds its `name` in `tree.options["challenge"]`, lays it
    out, and finishes it."""

    name: str
    """Its medal is kept under this, so do not change it."""
    title: str
    text: str
    """What to do, in a sentence or two. `{action}` becomes the player's control."""
    score: Callable[[Any], float | None]
    """Given the finished scene, or a turn-based game's rule state. None means that it was failed."""
    medals: Sequence[float]
    """The scores that earn bronze, silver and gold. They fall, if less is better."""
    _: KW_ONLY
    unit: str = ""
    players: str = "human"
    seed: int = 1
    options: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[\w-]+", self.name):
            raise InvalidValueError(f"A challenge's name has letters, digits, - and _, unlike {self.name!r}.")
        rising = sorted(set(self.medals))
        if len(rising) != 3 or list(self.medals) not in (rising, rising[::-1]):
            raise InvalidValueError(f"The challenge {self.name!r} needs three different medals, in order.")

    def best(self, *scores: float) -> float:
        return max(scores) if self.medals[2] > self.medals[0] else min(scores)

    def medal(self, score: float | None) -> int:
        """From 0 for none to 3 for gold."""
        return 0 if score is None else sum(self.best(score, mark) == score for mark in self.medals)

    def shown(self, score: float) -> str:
        return f"{round(score, 2):,.15g} {self.unit}".strip()
