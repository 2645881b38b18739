"""Collects a window's keys and mouse, and the pads, into one ordered list. Loads pyglet."""

from __future__ import annotations

import ctypes
import sys
import time
import unicodedata
from collections.abc import Callable
from typing import Any, NamedTuple

import pyglet
from pyglet.window import mouse

from tidewright.systems.input.keyboards import macos, windows, x11
from tidewright.systems.input.keyboards.base import Keyboard, Send
from tidewright.systems.input.layout import Characters, Layout, set_layout
from tidewright.systems.input.pads import Pads
from tidewright.systems.input.seating import ControlEvent

_BUTTONS = {mouse.LEFT: "mouse:left", mouse.RIGHT: "mouse:right", mouse.MIDDLE: "mouse:middle"}
LAYOUT_SECONDS = 0.5
"""Between looks at the keyboard's layout."""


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


def _open_keyboard(window: Any, send: Send) -> Keyboard:
    if pyglet.options.headless:
        return Keyboard(window, send)
    if sys.platform == "win32":
        from pyglet.window.win32 import _priority_events

        return windows.WindowsKeyboard(window, send, ctypes.WinDLL("user32"), _priority_events)
    if sys.platform == "darwin":
        from pyglet.libs.darwin.quartzkey import keymap

        return macos.MacKeyboard(window, send, macos.load_carbon(), keymap)
    from pyglet.libs.x11 import xlib

    return x11.X11Keyboard(window, send, xlib._lib)


class Devices:
    """The `on_` methods are pyglet's event handlers. `can_draw` says whether the font has a key's label."""

    def __init__(self, window: Any, can_draw: Callable[[str], bool]) -> None:
        self._window, self._can_draw = window, can_draw
        self._events: list[DeviceEvent] = []
        self.pads = Pads(self._events.append)
        self.close_requested = False
        window.push_handlers(self)
        self._keyboard = _open_keyboard(window, self._events.append)
        self._characters: tuple[Characters, Characters] | None = None
        self._read_layout()

    def poll(self) -> list[DeviceEvent]:
        if not pyglet.app.event_loop.is_running:  # as it is on macOS, where it delivers the events itself
            self._window.dispatch_events()
            pyglet.app.platform_event_loop.step(0)  # the pads' events, which the window does not deliver
        self._keyboard.update()
        if time.monotonic() > self._layout_due:
            self._read_layout()
        events = self._events.copy()
        self._events.clear()
        return events

    def close(self) -> None:
        self._window.remove_handlers(self)
        self._keyboard.close()
        self.pads.close()
        set_layout(Layout())

    def _read_layout(self) -> None:
        self._layout_due = time.monotonic() + LAYOUT_SECONDS
        if (characters := self._keyboard.read_layout()) != self._characters:
            self._characters = characters
            set_layout(Layout.of(*characters, self._can_draw))

    def on_key_press(self, symbol: int, modifiers: int) -> bool:
        return True  # or pyglet would close the window on Esc

    def on_text(self, text: str) -> None:
        if not any(unicodedata.category(one) == "Cc" for one in text):  # Persian needs its joiners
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
