"""The one form in which players, bots and replays reach the simulation."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from tidewright.ecs.world import slips
from tidewright.ecs.world.errors import InvalidValueError, suggestion
from tidewright.ecs.world.vector import Point, Vector2

DEAD_ZONE = 0.2
STRENGTH_STEPS = 256
POINTER_STEPS_PER_METRE = 1024


@dataclass(frozen=True)
class InputEvent:
    """A change in one seat's action, or a move of its pointer (then `position` is set, in the world)."""

    seat: int
    action: str = ""
    strength: float = 0.0
    position: Vector2 | None = None
    command: str = ""
    """A turn-based game's command, as JSON. Only its rules receive these."""
    canceled: bool = field(default=False, compare=False, repr=False)
    """At a turn-based table: released by a menu, another window or a lost pad, and not by the player."""
    _crossed: bool = field(default=False, compare=False, repr=False)
    _actions: Collection[str] = field(default=(), compare=False, repr=False)

    def is_action(self, action: str) -> bool:
        if action not in self._actions and self._actions:
            slips.warn(no_action(action, self._actions))
        return self.action == action

    def is_pressed(self) -> bool:
        """Whether this event is the one that pressed its action."""
        return self._crossed and self.strength > DEAD_ZONE

    def is_released(self) -> bool:
        return self._crossed and self.strength <= DEAD_ZONE

    def is_action_pressed(self, action: str) -> bool:
        """Whether this event is the one that pressed `action`."""
        return self.is_action(action) and self.is_pressed()

    def is_action_released(self, action: str) -> bool:
        return self.is_action(action) and self.is_released()


def no_action(action: str, actions: Iterable[str]) -> str:
    return f"There is no action {action!r}.{suggestion(str(action), actions)}"


class InterfaceEvent(InputEvent):
    """An action held by a control on screen. `InputPort` merges it with the seat's own devices."""


def action_event(seat: int, action: str, strength: float) -> InputEvent:
    """Rounded to a binary fraction, which a file holds exactly and briefly."""
    if not math.isfinite(strength):
        raise InvalidValueError(f"The strength of {action!r} must be from 0 to 1, not {strength}.")
    return InputEvent(seat, action, round(min(max(strength, 0.0), 1.0) * STRENGTH_STEPS) / STRENGTH_STEPS)


def pointer_event(seat: int, position: Point) -> InputEvent:
    if not all(map(math.isfinite, position)):
        raise InvalidValueError(f"A pointer cannot be at {position}.")
    x, y = (round(value * POINTER_STEPS_PER_METRE) / POINTER_STEPS_PER_METRE for value in position)
    return InputEvent(seat, position=Vector2(x, y))
