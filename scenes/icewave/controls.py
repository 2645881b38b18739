"""Turns a seat's keys, stick or mouse into a lean, a crouch and a wish to jump."""

from __future__ import annotations

from typing import Any

import tidewright as tw
from tidewright.scenes.icewave.surfer import Surfer

ACTIONS = {
    "left": ("key:a", "key2:left", "pad:stick_left", "pad:dpad_left"),
    "right": ("key:d", "key2:right", "pad:stick_right", "pad:dpad_right"),
    "up": ("key:w", "key2:up", "pad:stick_up", "pad:dpad_up"),
    "down": ("key:s", "key2:down", "pad:stick_down", "pad:dpad_down"),
    "crouch": ("key:lshift", "key2:rshift", "mouse:right", "pad:left_trigger", "pad:x"),
    "jump": ("key:space", "key2:enter", "mouse:left", "pad:a", "pad:right_trigger"),
}
LEAN_TIME, CROUCH_TIME = 0.06, 0.16
"""The seconds in which the body follows two thirds of the way, which also makes a tap a small lean."""
JUMP_PATIENCE = 0.15
POINTER_CENTRE, POINTER_REACH = tw.Vector2(6.0, 9.0), 3.0
"""The mouse is a stick: no lean at this point of the world, which is the middle of the screen, and a full
lean so many metres from it."""
POINTER_NUDGE = 1.0
"""The mouse takes over from the keys once it has moved this far, so a knock on the desk does nothing."""


class Hands(tw.Component, version=2):
    pointing: bool = False
    resting_at: tw.Vector2 | None = None
    """Where the pointer lay when the keys or the stick were last used."""
    forward: str = "down"
    """The action that leans forward. The wave is seen from upstream, so ahead is down the screen."""

    @classmethod
    def _migrate(cls, fields: dict[str, Any], version: int) -> None:
        fields["forward"] = "up"


class ControlSystem(tw.System):
    def update(self, delta: float) -> None:
        for _, surfer, hands in self.world.query(Surfer, Hands):
            seat = surfer.seat
            right, up = _stick(hands, seat)
            ahead = up if hands.forward == "up" else -up
            surfer.lean = surfer.lean.lerp((right, ahead), min(delta / LEAN_TIME, 1.0))
            surfer.unsteered = surfer.unsteered + delta if surfer.afloat and not (right or up) else 0.0
            crouch = tw.Input.get_action_strength("crouch", seat)
            surfer.crouch = tw.lerp(surfer.crouch, crouch, min(delta / CROUCH_TIME, 1.0))
            pressed = tw.Input.is_action_just_pressed("jump", seat)
            surfer.jump_wanted = JUMP_PATIENCE if pressed else max(surfer.jump_wanted - delta, 0.0)


def _stick(hands: Hands, seat: int) -> tw.Vector2:
    stick, pointer = tw.Input.get_vector(seat=seat), tw.Input.get_pointer(seat)
    if pointer is None:
        return stick
    if stick or hands.resting_at is None:
        hands.pointing, hands.resting_at = False, pointer
    elif pointer.distance_to(hands.resting_at) > POINTER_NUDGE:
        hands.pointing = True
    return ((pointer - POINTER_CENTRE) / POINTER_REACH).limit_length() if hands.pointing else stick
