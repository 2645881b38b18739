"""X11's keyboard: key codes from pyglet's table of event handlers, and the layout from XKB."""

from __future__ import annotations

import ctypes
import locale
from collections.abc import Callable
from ctypes import byref
from functools import partial
from typing import Any

from tidewright.systems.input.keyboards.base import CHARACTER_KEYS, NUMPAD, Keyboard, Send, numbered
from tidewright.systems.input.layout import Characters, has_latin_letters

KEY_PRESS, KEY_RELEASE = 2, 3
CORE_KEYBOARD, GROUPS, GROUP_SHIFT = 0x100, 4, 13
_CHARACTERS = {code + 8: name for code, name in CHARACTER_KEYS.items()} | {97: "intl_ro", 132: "intl_yen"}
_PLACES = _CHARACTERS | {code + 8: name for code, name in NUMPAD.items()}
# The rest go by keysym: their codes differ between servers, and people move them, as Esc to Caps Lock.
_KEYSYMS = numbered({
    0x20: "space", 0xFE03: "ralt", 0xFF08: "backspace tab", 0xFF0D: "enter", 0xFF1B: "escape",
    0xFF50: "home left up right down pageup pagedown end", 0xFF63: "insert", 0xFF8D: "num_enter",
    0xFFBE: "f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12", 0xFFE1: "lshift rshift lctrl rctrl",
    0xFFE9: "lalt ralt", 0xFFFF: "delete",
})  # fmt: skip
_DEAD_KEYS = dict(enumerate("`\u00b4^~\u00af\u02d8\u02d9\u00a8\u02da\u02dd\u02c7\u00b8\u02db", 0xFE50))


class X11Keyboard(Keyboard):
    """`xlib` is libX11."""

    def __init__(self, window: Any, send: Send, xlib: Any) -> None:
        super().__init__(window, send)
        self._xlib, self._display = xlib, window._x_display
        self._names: dict[int, str] = {}
        """Of the keys that are down, by code, since the layout may change under a held key."""
        self._carried: set[int] = set()
        """Down since before the focus or the window changed, so that their release may never come."""
        self._window_id = window._window
        for table in (window._event_handlers, window._view_event_handlers):
            for kind in (KEY_PRESS, KEY_RELEASE):
                self._replace(table, kind, partial(self._hook, table[kind]))

    def _hook(self, original: Callable[[Any], None], event: Any) -> None:
        if code := event.xkey.keycode:  # composed text has none
            self._window.dispatch_event("on_physical_key", code, event.type == KEY_PRESS)
        # Under the mouse, keys arrive at pyglet's inner window, where dead keys would not compose.
        event.xkey.window = self._window._window
        original(event)

    def on_physical_key(self, code: int, down: bool) -> None:
        if not down:
            self._carried.discard(code)
            if code in self._names:
                self._set(self._names.pop(code), False)
        elif code not in self._names and code not in self._carried:
            self._names[code] = _PLACES.get(code) or _KEYSYMS.get(self._keysym(code, 0), f"code_{code}")
            self._set(self._names[code], True)

    def on_deactivate(self) -> None:
        super().on_deactivate()
        self._carried.update(self._names)
        self._names.clear()

    def update(self) -> None:
        if self._window_id != self._window._window:  # going full screen replaces it
            self._window_id = self._window._window
            self._carried.update(self._names)
        if self._carried:
            bits = ctypes.create_string_buffer(32)
            self._xlib.XQueryKeymap(self._display, bits)
            down = int.from_bytes(bits.raw, "little")
            for code in [code for code in self._carried if not down >> code & 1]:
                self.on_physical_key(code, False)

    def read_layout(self) -> tuple[Characters, Characters]:
        state = (ctypes.c_uint8 * 32)()  # an XkbStateRec, which starts with the group
        self._xlib.XkbGetState(self._display, CORE_KEYBOARD, state)
        typed = self._characters(state[0])
        if has_latin_letters(typed):
            return typed, typed
        return typed, next(filter(has_latin_letters, map(self._characters, range(GROUPS))), typed)

    def _characters(self, group: int) -> Characters:
        state = group << GROUP_SHIFT
        return {
            name: (self._text(self._keysym(code, state)), self._text(self._keysym(code, state | 1)))
            for code, name in _CHARACTERS.items()
        }

    def _keysym(self, code: int, state: int) -> int:
        keysym = ctypes.c_ulong()
        self._xlib.XkbLookupKeySym(self._display, code, state, byref(ctypes.c_uint()), byref(keysym))
        return keysym.value

    def _text(self, keysym: int) -> str:
        if keysym < 0x100:
            return chr(keysym) if keysym else ""
        if keysym in _DEAD_KEYS:
            return _DEAD_KEYS[keysym]
        text = ctypes.create_string_buffer(16)
        self._xlib.XkbTranslateKeySym(self._display, byref(ctypes.c_ulong(keysym)), 0, text, 15, None)
        return text.value.decode(locale.getencoding(), "ignore")
