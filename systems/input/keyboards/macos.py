"""macOS's keyboard: key codes through pyglet's table of fixed keys, and the layout from Carbon."""

from __future__ import annotations

import ctypes
from ctypes import c_uint8, c_uint16, c_uint32, c_ulong, c_void_p, pointer
from typing import Any

from pyglet.window import key

from tidewright.systems.input.keyboards.base import Keyboard, Send, numbered
from tidewright.systems.input.layout import Characters

CARBON = "/System/Library/Frameworks/Carbon.framework/Carbon"
ISO_KEYBOARD = int.from_bytes(b"ISO ")
FOR_DISPLAY, SHIFT, NO_DEAD_KEYS = 3, 2, 1
_CHARACTERS = numbered({
    0x00: "a s d f h g z x c v intl_backslash b q w e r y t 1 2 3 4 6 5 equal 9 7 minus 8 0",
    0x1E: "bracketright o u bracketleft i p",
    0x25: "l j apostrophe k semicolon backslash comma slash n m period",
    0x32: "grave",
    0x5D: "intl_yen intl_ro",
})  # fmt: skip
_ISO_CHARACTERS = _CHARACTERS | {0x0A: "grave", 0x32: "intl_backslash"}
_RENAMED = {"return": "enter", "loption": "lalt", "roption": "ralt"}
_MODIFIERS = {"lcommand", "rcommand", "lshift", "rshift", "lctrl", "rctrl", "lalt", "ralt"}


def load_carbon() -> Any:
    carbon: Any = ctypes.CDLL(CARBON)
    carbon.TISCopyCurrentKeyboardLayoutInputSource.restype = c_void_p
    carbon.TISCopyCurrentASCIICapableKeyboardLayoutInputSource.restype = c_void_p
    carbon.TISGetInputSourceProperty.restype = carbon.CFDataGetBytePtr.restype = c_void_p
    carbon.LMGetKbdType.restype, carbon.KBGetLayoutType.restype = c_uint8, c_uint32
    carbon.layout_data = c_void_p.in_dll(carbon, "kTISPropertyUnicodeKeyLayoutData")
    return carbon


class MacKeyboard(Keyboard):
    """`keymap` is pyglet's symbol for each key code. It asks the layout only about codes that are missing."""

    def __init__(self, window: Any, send: Send, carbon: Any, keymap: dict[int, int]) -> None:
        super().__init__(window, send)
        self._carbon, self._places = carbon, _CHARACTERS
        self._codes = {key.user_key(code + 1): code for code in _CHARACTERS}  # A's code is 0
        for symbol, code in self._codes.items():
            self._replace(keymap, code, symbol)

    def on_key_press(self, symbol: int | None, modifiers: int) -> None:
        if symbol is None:
            return
        name = self._name(symbol)
        self._set(name, True)
        if modifiers & key.MOD_COMMAND:  # under Cmd, Cocoa reports the release of modifiers only
            for held in sorted(self._held - _MODIFIERS):
                self._set(held, False)

    def on_key_release(self, symbol: int | None, modifiers: int) -> None:
        if symbol is not None:
            self._set(self._name(symbol), False)

    def _name(self, symbol: int) -> str:
        if symbol in self._codes:
            return self._places[self._codes[symbol]]
        name = key.symbol_string(symbol).lower()
        return _RENAMED.get(name, name)

    def read_layout(self) -> tuple[Characters, Characters]:
        carbon = self._carbon
        if not self._held:  # a key must go up under the name that it went down with
            iso = carbon.KBGetLayoutType(carbon.LMGetKbdType()) == ISO_KEYBOARD
            self._places = _ISO_CHARACTERS if iso else _CHARACTERS
        return (
            self._characters(carbon.TISCopyCurrentKeyboardLayoutInputSource()),
            self._characters(carbon.TISCopyCurrentASCIICapableKeyboardLayoutInputSource()),
        )

    def _characters(self, source: int | None) -> Characters:
        if not source:
            return {}
        carbon = self._carbon
        try:
            if not (data := carbon.TISGetInputSourceProperty(c_void_p(source), carbon.layout_data)):
                return {}
            table = c_void_p(carbon.CFDataGetBytePtr(c_void_p(data)))
            return {
                name: (self._text(table, code, 0), self._text(table, code, SHIFT))
                for code, name in self._places.items()
            }
        finally:
            carbon.CFRelease(c_void_p(source))

    def _text(self, table: c_void_p, code: int, modifiers: int) -> str:
        length, text = c_ulong(), (c_uint16 * 4)()
        self._carbon.UCKeyTranslate(
            table, code, FOR_DISPLAY, modifiers, self._carbon.LMGetKbdType(), NO_DEAD_KEYS,
            pointer(c_uint32()), c_ulong(len(text)), pointer(length), text,
        )  # fmt: skip
        return bytes(text)[: 2 * length.value].decode("utf-16-le", "ignore")
