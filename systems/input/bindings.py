"""The action map: which keys, buttons and sticks mean which action."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from tidewright.ecs.world.errors import InvalidValueError, suggestion
from tidewright.systems.input.events import no_action
from tidewright.systems.input.layout import INTERNATIONAL, PUNCTUATION, US_CHARACTERS, current_layout

_KEYS = {
    *US_CHARACTERS, *INTERNATIONAL,
    *(f"f{n}" for n in range(1, 13)), *(f"num_{n}" for n in range(10)),
    "left", "right", "up", "down", "space", "enter", "escape", "tab", "backspace", "delete", "insert", "home",
    "end", "pageup", "pagedown", "lshift", "rshift", "lctrl", "rctrl", "lalt", "ralt",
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
_KEY_LABELS = {
    "escape": "Esc", "pageup": "Page up", "pagedown": "Page down", "lshift": "Shift", "rshift": "Right shift",
    "lctrl": "Ctrl", "rctrl": "Right ctrl", "lalt": "Alt", "ralt": "Right alt",
    "num_add": "Num +", "num_subtract": "Num -", **PUNCTUATION,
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


def device_of(control: str) -> str:
    """One of "key", "key2", "mouse" and "pad"."""
    return control.partition(":")[0]


def label_of(control: str, exact: bool = False) -> str:
    """What a prompt shows for a control. `exact` adds the direction of a stick, d-pad or wheel."""
    device, name = control.split(":")
    if device.startswith("key") and (printed := current_layout().labels.get(name)):
        return printed
    labels = {"pad": _PAD_LABELS, "mouse": _MOUSE_LABELS}.get(device, _KEY_LABELS)
    label = labels.get(name, name.replace("_", " ").capitalize())
    part, _, way = name.rpartition("_")
    return f"{label} {way}" if exact and part in ("dpad", "stick", "right_stick", "wheel") else label


def by_position(
    symbolic: Mapping[str, Iterable[str]], defaults: Mapping[str, Iterable[str]]
) -> dict[str, list[str]]:
    """Controls that name what a key types, as the keys that type it on the player's layout.

    An action in `defaults` whose key one of these lands on goes by its letter too, or that key would do both.
    """

    def moved(control: str) -> str:
        device, name = control.split(":")
        return f"{device}:{current_layout().key_for(name)}" if device.startswith("key") else control

    rest = {action: controls for action, controls in defaults.items() if action not in symbolic}
    chosen = {_physical(control) for controls in symbolic.values() for control in controls}
    others = {_physical(control) for controls in rest.values() for control in controls}
    while displaced := ({moved(control) for control in chosen} & others) - chosen:
        chosen |= displaced
    return {
        action: [moved(control) if _physical(control) in chosen else control for control in controls]
        for action, controls in {**rest, **symbolic}.items()
        if action in symbolic or any(_physical(one) in chosen and moved(one) != one for one in controls)
    }


def _physical(control: str) -> str:
    """Both halves of the keyboard are one keyboard."""
    return control.replace("key2:", "key:")


def _checked(action: str, controls: Iterable[str]) -> tuple[str, ...]:
    if isinstance(controls, Mapping) or not isinstance(controls, Iterable):
        raise InvalidValueError(f"The action {action!r} needs a list of controls, not {controls!r}.")
    chosen = (controls,) if isinstance(controls, str) else tuple(controls)
    for control in chosen:
        if not isinstance(control, str) or control not in CONTROLS:
            hint = suggestion(str(control), CONTROLS)
            raise InvalidValueError(f"The action {action!r} has an unknown control {control!r}.{hint}")
    return tuple(dict.fromkeys(chosen))


class InputMap:
    """Actions and their controls, such as `"fire": ["key:space", "key2:enter", "mouse:left", "pad:a"]`.

    One map serves every seat. `key2` is the second player's half of a shared keyboard; a lone player
    has both halves.
    """

    def __init__(self, actions: Mapping[str, Iterable[str]] = DEFAULT_ACTIONS) -> None:
        self.actions: dict[str, tuple[str, ...]] = {}
        self.defaults: dict[str, tuple[str, ...]] = {}
        for action, controls in actions.items():
            self.bind(action, controls)

    def bind(self, action: str, controls: Iterable[str]) -> None:
        """Add an action, or replace its controls."""
        self.actions[action] = _checked(action, controls)
        self.defaults.setdefault(action, self.actions[action])

    def get_conflicts(self, action: str, control: str) -> list[str]:
        """The other actions that `control` would press too, on either half of the keyboard."""
        self.check(action)
        _checked(action, control)
        return [
            other
            for other, controls in self.actions.items()
            if other != action and _physical(control) in map(_physical, controls)
        ]

    def rebind(self, action: str, control: str) -> list[str]:
        """Make `control` the action's only one on its device, and return the actions it was taken from.

        Each of those gets the control that was replaced, if that is of the same device: the two swap.
        """
        losers, device = self.get_conflicts(action, control), device_of(control)
        old = self.actions[action]
        spare = [one for one in old if device_of(one) == device and not self.get_conflicts(action, one)][:1]
        twins = [one for one in CONTROLS if _physical(one) == _physical(control)]
        swap = {twin: spare if twin == control else [] for twin in twins}
        for loser in losers:
            self.actions[loser] = tuple(kept for one in self.actions[loser] for kept in swap.get(one, [one]))
        others = [one for one in old if device_of(one) != device and one not in twins]
        self.actions[action] = (*others, control)
        return losers

    def reset(self) -> None:
        """Give each action the controls that it first had."""
        self.actions.update(self.defaults)

    def to_dict(self) -> dict[str, list[str]]:
        """Plain data, for a JSON or TOML file of settings."""
        return {action: list(controls) for action, controls in self.actions.items()}

    def load_dict(self, data: Mapping[str, Iterable[str]]) -> None:
        """Take controls from `to_dict`'s data. Unnamed actions keep theirs, and bad data changes nothing."""
        if not isinstance(data, Mapping):
            raise InvalidValueError(f"Bindings are a table of actions and their controls, not {data!r}.")
        for action in data:
            self.check(action)
        self.actions.update({action: _checked(action, controls) for action, controls in data.items()})

    def check(self, action: str) -> None:
        """Raise an error that suggests the nearest name, unless the action exists."""
        if action not in self.actions:
            raise InvalidValueError(no_action(action, self.actions))
