"""Passes a window's keys and mouse to Dear ImGui."""

from __future__ import annotations

import string
from typing import Any

import pyglet
from imgui_bundle import imgui
from pyglet.window import key, mouse

_NAMED = {
    "tab": key.TAB, "left_arrow": key.LEFT, "right_arrow": key.RIGHT, "up_arrow": key.UP,
    "down_arrow": key.DOWN, "page_up": key.PAGEUP, "page_down": key.PAGEDOWN, "home": key.HOME,
    "end": key.END, "insert": key.INSERT, "delete": key.DELETE, "backspace": key.BACKSPACE,
    "enter": key.ENTER, "keypad_enter": key.NUM_ENTER, "escape": key.ESCAPE, "minus": key.MINUS,
    "equal": key.EQUAL, "comma": key.COMMA, "period": key.PERIOD, "left_bracket": key.BRACKETLEFT,
    "right_bracket": key.BRACKETRIGHT, "keypad_add": key.NUM_ADD, "keypad_subtract": key.NUM_SUBTRACT,
    "space": key.SPACE, **{letter: getattr(key, letter.upper()) for letter in string.ascii_lowercase},
    **{f"f{number}": getattr(key, f"F{number}") for number in range(1, 13)},
    **{f"_{digit}": getattr(key, f"_{digit}") for digit in string.digits},
}  # fmt: skip
KEYS = {symbol: imgui.Key[name] for name, symbol in _NAMED.items()}
_MODIFIERS = {
    imgui.Key.mod_ctrl: (key.MOD_CTRL, key.LCTRL, key.RCTRL),
    imgui.Key.mod_shift: (key.MOD_SHIFT, key.LSHIFT, key.RSHIFT),
    imgui.Key.mod_alt: (key.MOD_ALT | key.MOD_OPTION, key.LALT, key.RALT, key.LOPTION, key.ROPTION),
    imgui.Key.mod_super: (key.MOD_COMMAND, key.LCOMMAND, key.RCOMMAND),
}
_BUTTONS = {mouse.LEFT: 0, mouse.RIGHT: 1, mouse.MIDDLE: 2}
_CURSORS: dict[int, str] = {
    imgui.MouseCursor_.text_input: "text", imgui.MouseCursor_.resize_all: "size",
    imgui.MouseCursor_.hand: "hand",
    imgui.MouseCursor_.resize_ns: "size_up_down", imgui.MouseCursor_.resize_ew: "size_left_right",
    imgui.MouseCursor_.resize_nesw: "size_up_right", imgui.MouseCursor_.resize_nwse: "size_down_right",
}  # fmt: skip


class GuiEvents:
    """The `on_` methods are pyglet's event handlers."""

    def __init__(self, window: Any) -> None:
        self._window, self._io = window, imgui.get_io()
        self._cursor: str | None = None
        self._last_press = (-1, 0)
        """Its frame and its key."""
        self.close_requested = False
        self.minimised = False
        self.stirred = False
        """Whether anything has happened since this was last cleared."""
        window.push_handlers(self)
        if not pyglet.options.headless:
            platform = imgui.get_platform_io()
            platform.platform_get_clipboard_text_fn = lambda _: window.get_clipboard_text()
            platform.platform_set_clipboard_text_fn = lambda _, text: window.set_clipboard_text(text)

    def poll(self) -> None:
        if not pyglet.app.event_loop.is_running:  # as it is on macOS, where it delivers the events itself
            self._window.dispatch_events()
        if (cursor := _CURSORS.get(imgui.get_mouse_cursor())) != self._cursor and not pyglet.options.headless:
            self._cursor = cursor
            self._window.set_mouse_cursor(self._window.get_system_mouse_cursor(cursor))

    def close(self) -> None:
        self._window.remove_handlers(self)

    def on_key_press(self, symbol: int, modifiers: int) -> bool:
        self._key(symbol, modifiers, True)
        return True  # or pyglet would close the window on Esc

    def on_key_release(self, symbol: int, modifiers: int) -> None:
        self._key(symbol, modifiers, False)

    def on_text(self, text: str) -> None:
        if text >= " ":
            self._io.add_input_characters_utf8(text)

    def on_mouse_motion(self, x: float, y: float, *rest: object) -> None:
        (width, height), shown = self._window.get_size(), self._io.display_size
        self._io.add_mouse_pos_event(x * shown.x / max(width, 1), (height - y) * shown.y / max(height, 1))
        self.stirred = True

    on_mouse_drag = on_mouse_motion

    def on_mouse_press(self, x: float, y: float, button: int, modifiers: int) -> None:
        self._key(0, modifiers, False)
        self.on_mouse_motion(x, y)
        if button in _BUTTONS:
            self._io.add_mouse_button_event(_BUTTONS[button], True)

    def on_mouse_release(self, x: float, y: float, button: int, modifiers: int) -> None:
        self.on_mouse_motion(x, y)
        if button in _BUTTONS:
            self._io.add_mouse_button_event(_BUTTONS[button], False)

    def on_mouse_scroll(self, x: float, y: float, across: float, along: float) -> None:
        self._io.add_mouse_wheel_event(-across, along)
        self.stirred = True

    def on_activate(self) -> None:
        self.stirred = True

    def on_deactivate(self) -> None:
        """Everything is let go where it is. ImGui's own way sends the mouse, and any drag, to infinity."""
        for one in (*_MODIFIERS, *KEYS.values()):
            self._io.add_key_event(one, False)
        for button in _BUTTONS.values():
            self._io.add_mouse_button_event(button, False)
        self.stirred = True

    def on_hide(self) -> None:
        self.minimised = True

    def on_show(self) -> None:
        self.minimised, self.stirred = False, True

    on_expose = on_show

    def on_close(self) -> bool:
        self.close_requested = self.stirred = True
        return True

    def _key(self, symbol: int, modifiers: int, down: bool) -> None:
        """A modifier's own press does not yet show among the `modifiers`."""
        frame, pressed = self._last_press
        if symbol in KEYS and down:
            self._last_press = imgui.get_frame_count(), symbol
        elif frame == imgui.get_frame_count() and any(symbol in one[1:] for one in _MODIFIERS.values()):
            # Or one slow frame would take in both, and a quick Ctrl+S would be a plain S.
            self._io.add_key_event(KEYS[pressed], False)
        for modifier, (bit, *symbols) in _MODIFIERS.items():
            self._io.add_key_event(modifier, down if symbol in symbols else bool(modifiers & bit))
        if symbol in KEYS:
            self._io.add_key_event(KEYS[symbol], down)
        self.stirred = True
