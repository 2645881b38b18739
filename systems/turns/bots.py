"""Bots for turn-based games. They see one seat's view, and count work, not seconds."""

from __future__ import annotations

from collections.abc import Generator, Sequence
from typing import Any, TypeVar, cast

from tidewright.ecs.world.errors import StateError
from tidewright.ecs.world.random import RandomNumberGenerator
from tidewright.systems.turns.records import Command
from tidewright.systems.turns.referee import Referee
from tidewright.systems.turns.rules import Rules

S = TypeVar("S")
Thinking = Generator[None, None, Command]


class Bot:
    """Plays one seat of a turn-based game. Override `choose`; the base class plays at random."""

    def __init__(self, rules: Any, seat: int, level: str, rng: RandomNumberGenerator) -> None:
        self.rules, self.seat, self.level, self.rng = rules, seat, level, rng

    def choose(self, view: Any, legal: Sequence[Command]) -> Command | Thinking:
        """Return a command. To think for long, be a generator that yields after each millisecond's work."""
        return self.rng.pick(legal)


def _seat_bot(kind: type[Bot], rules: Rules[Any], seat: int, level: str, seed: int) -> Bot:
    return kind(rules, seat, level, RandomNumberGenerator(seed, f"bot {seat}"))


def seat_bots(kind: type, rules: Rules[Any], players: Sequence[str], seed: int) -> dict[int, Bot]:
    """A game that has no bot of its own gets one that plays at random."""
    kind = kind if issubclass(kind, Bot) else Bot
    return {
        seat: _seat_bot(kind, rules, seat, player.removeprefix("bot:"), seed)
        for seat, player in enumerate(players)
        if player.startswith("bot:")
    }


def checked_choice(bot: Bot, referee: Referee[Any], command: Command) -> Command:
    if reason := referee.check(bot.seat, command):
        raise StateError(f"{type(bot).__name__} chose {command!r:.80} for seat {bot.seat}. {reason}")
    return command


def think(bot: Bot, referee: Referee[Any]) -> Thinking:
    """A bot's choice, a slice of work at a time."""
    if not (legal := referee.legal(bot.seat)):
        raise StateError(f"The rules wait for seat {bot.seat}, but give it no legal command.")
    choice = bot.choose(referee.view(bot.seat), legal)
    return (yield from choice) if isinstance(choice, Generator) else choice


def decide(bot: Bot, referee: Referee[Any]) -> Command:
    thinking = think(bot, referee)
    while True:
        try:
            next(thinking)
        except StopIteration as done:
            return cast(Command, done.value)


def play_out(
    rules: Rules[S], bot: type[Bot], levels: Sequence[str], seed: int = 0, *, most: int = 100_000
) -> Referee[S]:
    """Play bots of these levels against each other, as `simulate` would, for at most `most` commands."""
    referee = Referee(rules, seed)
    referee._keeps_steps = False
    bots = [_seat_bot(bot, rules, seat, level, seed) for seat, level in enumerate(levels)]
    for _ in range(most):
        if not (waiting := referee.waiting):
            break
        referee.play(waiting[0], decide(bots[waiting[0]], referee))
    return referee
