"""The bots. Each blurs its judgement with noise, so that it cannot be read."""

from __future__ import annotations

from collections.abc import Generator, Sequence
from typing import NamedTuple

from tidewright import turns
from tidewright.scenes.playtime import tactics
from tidewright.scenes.playtime.rules.catalog import CARDS, TEAM, TOYS
from tidewright.scenes.playtime.rules.cheats import within
from tidewright.scenes.playtime.rules.grid import SIZE, Tile, apart
from tidewright.scenes.playtime.rules.rounds import attackers, victims
from tidewright.scenes.playtime.rules.state import Cheat, Deploy, Lock, Pass, Return, Room

EARLY_EFFECTS = {"stride", "freeze", "block"}
"""These are of use only before the toys move. The rest are kept for the window, when more is known."""
MOVING_EFFECTS = {"move", "swap", "scatter", "whirl", "puddle"}
PUDDLE_SLICES = 12
"""Trying a puddle runs the water's solver, so the bot rests after each, and no frame has to run two."""


class Temper(NamedTuple):
    noise: float
    """The most that is added to the worth of each turn, in points of health."""
    wary: bool
    """Whether it guesses which enemy will move, and keeps out of harm's way."""
    tries: int
    """How many ways of playing each card it looks at."""
    wobble: int
    """Degrees of error in its aim."""


TEMPERS = {
    "easy": Temper(5.0, False, 1, 22),
    "normal": Temper(2.0, False, 3, 6),
    "hard": Temper(0.6, True, 12, 0),
}


class Child(turns.Bot):
    def choose(self, view: Room, legal: Sequence[turns.Command]) -> turns.Thinking:
        if view.phase == "setup":
            return self._deploy()
        if (temper := TEMPERS.get(self.level)) is None:
            return self.rng.pick(legal)
        if view.phase == "return":
            return max(legal, key=lambda command: self._return_worth(view, command, temper))
        if cheat := (yield from self._cheat(view, legal, temper)):
            return cheat
        return Pass() if view.phase == "window" else self._lock(view, temper)

    def _deploy(self) -> Deploy:
        toys, columns = list(TOYS), list(range(SIZE))
        self.rng.shuffle(toys)
        self.rng.shuffle(columns)
        return Deploy(tuple(toys[:TEAM]), tuple(columns[:TEAM]))

    def _return_worth(self, view: Room, command: turns.Command, temper: Temper) -> float:
        """Near an enemy, but not beside one."""
        assert isinstance(command, Return)
        gaps = [apart(command.tile, toy.tile) for toy in view.sides[1 - self.seat].toys if toy.tile]
        return temper.noise * self.rng.randf() - abs(min(gaps, default=0) - 3)

    def _lock(self, view: Room, temper: Temper) -> Lock:
        rivals = [toy for toy in view.sides[1 - self.seat].fresh if not toy.frozen]
        mover = self.rng.pick(rivals) if temper.wary and rivals else None
        options = tactics.turns_open(view, self.seat, mover)
        best = max(options, key=lambda option: option[0] + temper.noise * self.rng.randf(), default=None)
        if best is None:
            return Lock()
        _, index, to, aim = best
        if aim is None:
            return Lock(index, to, tactics.hopeful_aim(view, view.sides[self.seat].toys[index], to))
        return Lock(index, to, (aim + self.rng.randi_range(-temper.wobble, temper.wobble)) % 360)

    def _cheat(
        self, view: Room, legal: Sequence[turns.Command], temper: Temper
    ) -> Generator[None, None, Cheat | None]:
        """The best of a few tries, if it is worth more than keeping the card for a later turn."""
        side, early = view.sides[self.seat], view.phase == "prepare"
        cheats, tries = [command for command in legal if isinstance(command, Cheat)], []
        for slot, name in enumerate(side.hand):
            if name and early != EARLY_EFFECTS.isdisjoint(CARDS[name].effects):
                ways = [cheat for cheat in cheats if cheat.slot == slot]
                if ways and not MOVING_EFFECTS.isdisjoint(CARDS[name].effects):
                    fray = self._fray(view, int(ways[0].toward is None))
                    ways = [cheat for cheat in ways if cheat.tile in fray]
                most = min(temper.tries, 3) if early else temper.tries
                tries += ways if len(ways) <= most else [self.rng.pick(ways) for _ in range(most)]
        if not tries:
            return None
        turns_left = max(len(one.fresh) for one in view.sides) - early
        gains = []
        for gain, cheat in tactics.cheat_gains(view, self.seat, tries):
            gains.append((gain, cheat))
            if "puddle" in CARDS[side.hand[cheat.slot]].effects:
                yield from [None] * PUDDLE_SLICES
        gain, cheat = max(gains, key=lambda pair: pair[0])
        patience = min(turns_left, 3) * (0.25 if early else 0.7) * (0.6 + 0.8 * self.rng.randf())
        return cheat if gain > 0.05 + patience else None

    def _fray(self, view: Room, margin: int) -> set[Tile]:
        """The tiles of the attackers and their victims, and those within `margin` of them."""
        toys = []
        for toy, aim in attackers(view):
            toys += [toy, *victims(view, toy, toy.tile, aim)] if toy.tile else []
        return {tile for toy in toys if toy.tile for tile in within(toy.tile, margin)}
