"""The action map: which keys, buttons and sticks mean which action."""

from __future__ import annotations

import string
from collections.abc import Iterable, Mapping

from tidewright.ecs.errors import InvalidValueError, suggestion

_KEYS = {
    *string.ascii_lowercase, *string.digits,
    *(f"f{n}" for n in range(1, 13)), *(f"num_{n}" for n in range(10)),
    "left", "right", "up", "down", "space", "enter", "escape", "tab", "backspace", "delete", "insert", "home",
    "end", "pageup", "pagedown", "lshift", "rshift", "lctrl", "rctrl", "lalt", "ralt", "comma", "period",
    "slash", "backslash", "semicolon", "apostrophe", "minus", "equal", "bracketleft", "bracketright", "grave",
    "num_enter", "num_add", "num_subtract",
}  # fmt: skip
_PAD_LABELS = {
    "a": "A", "b": "B", "x": "X", "y": "Y", "start": "Start", "back": "Back",
    "left_shoulder": "LB", "right_shoulder": "RB", "left_trigger": "LT", "right_trigger": "RT",
    "left_stick": "LS", "right_stick": "RS",
    **{f"dpad_{way}": "D-pad" for way in ("left", "right", "up", "down")},
    **{f"stick_{way}": "Stick" for way in ("left", "right", "up", "down")},
    **{f"right_stick_{way}": "R stick" for way in ("left", "right", "up", "down")},
}  # fmt: skip
_MOUSE_LABELS = {
    "left": "Click", "right": "Right click", "middle": "Middle click",
    "wheel_up": "Wheel", "wheel_down": "Wheel",
}  # fmt: skip
CONTROLS = frozenset(
    {f"{half}:{key}" for half in ("key", "key2") for key in _KEYS}
    | {f"pad:{name}" for name in _PAD_LABELS}
    | {f"mouse:{name}" for name in _MOUSE_LABELS}
)

DEFAULT_ACTIONS: Mapping[str, tuple[str, ...]] = {
    "left": ("key:a", "key2:left", "pad:stick_left", "pad:dpad_left"),
    "right": ("key:d", "key2:right", "pad:stick_right", "pad:dpad_right"),
    "down": ("key:s", "key2:down", "pad:stick_down", "pad:dpad_down"),
    "up": ("key:w", "key2:up", "pad:stick_up", "pad:dpad_up"),
    "fire": ("key:space", "key2:enter", "mouse:left", "pad:a", "pad:right_trigger"),
}


def label_of(control: str) -> str:
    """What a prompt shows for a control."""
    device, name = control.split(":")
    return {"pad": _PAD_LABELS, "mouse": _MOUSE_LABELS}.get(device, {}).get(
        name, name.replace("_", " ").title()
    )


class InputMap:
    """Actions and their controls, such as `"fire": ["key:space", "key2:enter", "mouse:left", "pad:a"]`.

    One map serves every seat. `key2` is the second player's half of a shared keyboard; a lone player
    has both halves.
    """

    def __init__(self, actions: Mapping[str, Iterable[str]] = DEFAULT_ACTIONS) -> None:
        self.actions: dict[str, tuple[str, ...]] = {}
        for action, controls in actions.items():
            self.bind(action, controls)

    def bind(self, action: str, controls: Iterable[str]) -> None:
        """Add an action, or replace its controls."""
        chosen = (controls,) if isinstance(controls, str) else tuple(controls)
        for control in chosen:
            if control not in CONTROLS:
                hint = suggestion(str(control), CONTROLS)
                raise InvalidValueError(f"The action {action!r} has an unknown control {control!r}.{hint}")
        self.actions[action] = chosen

    def check(self, action: str) -> None:
        if action not in self.actions:
            raise InvalidValueError(f"There is no action {action!r}.{suggestion(action, self.actions)}")
