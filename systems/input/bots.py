"""Bots: players that live outside the simulation and press the same actions as people do."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from tidewright.ecs.world import guard
from tidewright.ecs.world.random import RandomNumberGenerator
from tidewright.systems.input.bindings import InputMap
from tidewright.systems.input.events import InputEvent, action_event

LEVELS = ("random", "easy", "normal", "hard")


class Bot:
    """Plays one seat. Override `think`; the base class presses actions at random.

    `level` is "random", "easy", "normal" or "hard", `rng` is the bot's own, and `actions` names the game's.
    Count its effort in ticks and work, never in seconds, so that a seed always gives the same match.
    """

    def __init__(self, seat: int, level: str, rng: RandomNumberGenerator, actions: Sequence[str]) -> None:
        self.seat, self.level, self.rng, self.actions = seat, level, rng, actions
        self._held: dict[str, float] = {}

    def think(self, look: Callable[[], Any]) -> Mapping[str, float]:
        """Return the actions to hold this tick, with strengths. `look()` gives the seat's view."""
        if self.actions and self.rng.randf() < 0.1:
            action = self.rng.pick(self.actions)
            self._held[action] = 1.0 - self._held.get(action, 0.0)
        return self._held


class BotSeat:
    """Turns what a bot holds into events."""

    def __init__(self, bot: Bot, input_map: InputMap, look: Callable[[], Any]) -> None:
        self.bot, self._map, self._look = bot, input_map, look
        self._sent: dict[str, float] = {}

    def events(self) -> list[InputEvent]:
        with guard.read_only(guard.BOT):
            held = self.bot.think(self._look)
        events = []
        for action, strength in (dict.fromkeys(self._sent, 0.0) | dict(held)).items():
            self._map.check(action)
            if strength == (sent := self._sent.get(action, 0.0)):
                continue
            if (event := action_event(self.bot.seat, action, strength)).strength != sent:
                self._sent[action] = event.strength
                events.append(event)
        return events
