"""Windows' keyboard: scan codes from pyglet's table of message handlers, and the layout from user32."""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from ctypes import wintypes
from functools import partial
from typing import Any

from pyglet.window import key

from tidewright.systems.input.keyboards.base import CHARACTER_KEYS, NUMPAD, Keyboard, Send, numbered
from tidewright.systems.input.layout import Characters

KEY_MESSAGES = KEYDOWN, KEYUP, SYSKEYDOWN, SYSKEYUP = 0x100, 0x101, 0x104, 0x105
VK_SHIFT, VK_PACKET = 0x10, 0xE7
VK_NAVIGATION = range(0x21, 0x2F)
VK_TO_SCAN, SCAN_TO_VK, VK_TO_CHARACTER = range(3)
EXTENDED, LEFT_CTRL, RIGHT_ALT = 0x100, 0x1D, 0x138
KEEP_DEAD_KEY = 4
_CHARACTERS = CHARACTER_KEYS | {0x73: "intl_ro", 0x7D: "intl_yen"}
_PLACES = _CHARACTERS | NUMPAD | numbered({
    0x01: "escape", 0x0E: "backspace tab", 0x1C: "enter lctrl", 0x38: "lalt space",
    0x3B: "f1 f2 f3 f4 f5 f6 f7 f8 f9 f10", 0x57: "f11 f12", 0x11C: "num_enter rctrl", 0x138: "ralt",
    0x147: "home up pageup", 0x14B: "left", 0x14D: "right", 0x14F: "end down pagedown insert delete",
})  # fmt: skip
_SHIFTS = {key.LSHIFT: "lshift", key.RSHIFT: "rshift"}


class WindowsKeyboard(Keyboard):
    """`unqueued` is pyglet's list of the messages that it handles as they arrive."""

    def __init__(self, window: Any, send: Send, user32: Any, unqueued: list[int]) -> None:
        super().__init__(window, send)
        self._user32 = user32
        self._pressed_here = False
        """Whether a key has gone down since focus came. Until then, any repeat is of an earlier press."""
        self._layout: tuple[Characters, Characters] = {}, {}
        self._layout_handle: int | None = None
        # AltGr is told by the next message, which would be gone if pyglet put this one by for later.
        unqueued += [message for message in KEY_MESSAGES if message not in unqueued]
        for message in KEY_MESSAGES:
            table = window._event_handlers
            self._replace(table, message, partial(self._hook, table[message]))

    def _hook(self, original: Callable[..., int | None], message: int, virtual: int, bits: int) -> int | None:
        code = bits >> 16 & 0x1FF
        if not code & 0xFF:  # sent by a program, such as an on-screen keyboard
            code |= self._user32.MapVirtualKeyW(virtual, VK_TO_SCAN) | EXTENDED * (virtual in VK_NAVIGATION)
        skipped = virtual in (VK_SHIFT, VK_PACKET) or (code == LEFT_CTRL and self._altgr_follows())
        if code and not skipped:
            name, down = _PLACES.get(code, f"code_{code}"), message in (KEYDOWN, SYSKEYDOWN)
            self._window.dispatch_event("on_physical_key", name, down, bool(bits >> 30 & 1))
        return original(message, virtual, bits)

    def _altgr_follows(self) -> bool:
        """AltGr arrives as the left Ctrl and then the right Alt, both with one time."""
        following, time = wintypes.MSG(), self._user32.GetMessageTime() % 2**32
        found = self._user32.PeekMessageW(ctypes.pointer(following), None, KEYDOWN, SYSKEYUP, 0)
        return bool(found) and following.lParam >> 16 & 0x1FF == RIGHT_ALT and following.time == time

    def on_physical_key(self, name: str, down: bool, repeat: bool) -> None:
        # The mark of a repeat is also on a real press of a held key's twin, such as the other Enter.
        self._pressed_here |= down and not repeat
        self._set(name, down and self._pressed_here)

    def on_key_press(self, symbol: int, modifiers: int) -> None:
        """pyglet takes Shift from raw input. Messages lose one of two releases, and invent others."""
        if symbol in _SHIFTS:
            self._set(_SHIFTS[symbol], True)

    def on_key_release(self, symbol: int, modifiers: int) -> None:
        if symbol in _SHIFTS:
            self._set(_SHIFTS[symbol], False)

    def on_deactivate(self) -> None:
        super().on_deactivate()
        self._pressed_here = False

    def read_layout(self) -> tuple[Characters, Characters]:
        """Read only when it is switched, since a dead key that is waiting would accent every letter."""
        if (handle := self._user32.GetKeyboardLayout(0)) != self._layout_handle:
            typed, latin = {}, {}
            for code, name in _CHARACTERS.items():
                virtual = self._user32.MapVirtualKeyW(code, SCAN_TO_VK)
                typed[name] = self._text(virtual, code, False), self._text(virtual, code, True)
                latin[name] = self._latin(virtual), ""
            self._layout, self._layout_handle = (typed, latin), handle
        return self._layout

    def _text(self, virtual: int, code: int, shift: bool) -> str:
        state, text = (ctypes.c_uint8 * 256)(), ctypes.create_unicode_buffer(8)
        state[VK_SHIFT] = 0x80 * shift
        length = self._user32.ToUnicode(virtual, code, state, text, len(text) - 1, KEEP_DEAD_KEY)
        return text.value[: abs(length)]  # a dead key gives -1 and its accent

    def _latin(self, virtual: int) -> str:
        """Every layout, in any alphabet, gives its letters and digits the codes of Latin ones."""
        if chr(virtual).isascii() and (chr(virtual).isupper() or chr(virtual).isdigit()):
            return chr(virtual).lower()
        return chr(self._user32.MapVirtualKeyW(virtual, VK_TO_CHARACTER) & 0xFFFF)
