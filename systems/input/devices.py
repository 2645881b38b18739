"""Collects a window's keys and mouse, and the pads, into one ordered list. Loads pyglet."""

from __future__ import annotations

from typing import Any, NamedTuple

from pyglet.window import key, mouse

from tidewright.systems.input.pads import Pads
from tidewright.systems.input.seating import ControlEvent

_BUTTONS = {mouse.LEFT: "mouse:left", mouse.RIGHT: "mouse:right", mouse.MIDDLE: "mouse:middle"}
_KEY_ALIASES = {"return": "enter", "quoteleft": "grave"}


class PointerMoved(NamedTuple):
    """In the window's own units, from its lower left."""

    x: float
    y: float


class FocusLost(NamedTuple):
    pass


class TextTyped(NamedTuple):
    """Characters, after the keyboard's layout and dead keys. The keys themselves are reported too."""

    text: str


DeviceEvent = ControlEvent | PointerMoved | FocusLost | TextTyped


def _key_control(symbol: int) -> str:
    name = key.symbol_string(symbol).lower().lstrip("_")
    return f"key:{_KEY_ALIASES.get(name, name)}"


class Devices:
    """The `on_` methods are pyglet's event handlers."""

    def __init__(self, window: Any) -> None:
        self._window = window
        self._events: list[DeviceEvent] = []
        self.pads = Pads(self._events.append)
        self.close_requested = False
        window.push_handlers(self)

    def poll(self) -> list[DeviceEvent]:
        self._window.dispatch_events()
        self.pads.pump()
        events = self._events.copy()
        self._events.clear()
        return events

    def close(self) -> None:
        self._window.remove_handlers(self)
        self.pads.close()

    def on_key_press(self, symbol: int, modifiers: int) -> bool:
        self._events.append(ControlEvent(_key_control(symbol), 1.0))
        return True

    def on_key_release(self, symbol: int, modifiers: int) -> None:
        self._events.append(ControlEvent(_key_control(symbol), 0.0))

    def on_text(self, text: str) -> None:
        if text.isprintable():
            self._events.append(TextTyped(text))

    def on_mouse_motion(self, x: float, y: float, *rest: object) -> None:
        if self._events and isinstance(self._events[-1], PointerMoved):
            self._events.pop()
        self._events.append(PointerMoved(x, y))

    on_mouse_drag = on_mouse_motion

    def on_mouse_press(self, x: float, y: float, button: int, modifiers: int) -> None:
        self.on_mouse_motion(x, y)
        if button in _BUTTONS:
            self._events.append(ControlEvent(_BUTTONS[button], 1.0))

    def on_mouse_release(self, x: float, y: float, button: int, modifiers: int) -> None:
        if button in _BUTTONS:
            self._events.append(ControlEvent(_BUTTONS[button], 0.0))

    def on_mouse_scroll(self, x: float, y: float, across: float, along: float) -> None:
        if along:
            control = "mouse:wheel_up" if along > 0 else "mouse:wheel_down"
            self._events += [ControlEvent(control, 1.0), ControlEvent(control, 0.0)]

    def on_deactivate(self) -> None:
        self._events.append(FocusLost())

    def on_close(self) -> bool:
        self.close_requested = True
        return True  # the window holds the process's GL context, so it is hidden rather than destroyed
