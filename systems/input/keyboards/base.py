"""What the three systems' keyboards share."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from tidewright.systems.input.layout import Characters
from tidewright.systems.input.seating import ControlEvent

Send = Callable[[ControlEvent], None]


def numbered(rows: dict[int, str]) -> dict[int, str]:
    """Names by code, from runs of names and the code of each run's first."""
    return {code: name for first, row in rows.items() for code, name in enumerate(row.split(), first)}


CHARACTER_KEYS = numbered({
    0x02: "1 2 3 4 5 6 7 8 9 0 minus equal",
    0x10: "q w e r t y u i o p bracketleft bracketright",
    0x1E: "a s d f g h j k l semicolon apostrophe grave",
    0x2B: "backslash z x c v b n m comma period slash",
    0x56: "intl_backslash",
})  # fmt: skip
"""By PC scan code, which Windows and Linux both use for these and for the numpad."""
NUMPAD = numbered({0x47: "num_7 num_8 num_9 num_subtract num_4 num_5 num_6 num_add num_1 num_2 num_3 num_0"})


class Keyboard:
    """Sends one press and one release for each stroke. By itself it has no keys, for a headless window."""

    def __init__(self, window: Any, send: Send) -> None:
        self._window, self._send = window, send
        self._held: set[str] = set()
        self._replaced: list[tuple[dict[int, Any], int, Any]] = []
        # Hooks dispatch this event. pyglet may queue it, which keeps it in order with text and focus.
        if "on_physical_key" not in window.event_types:
            window.register_event_type("on_physical_key")
        window.push_handlers(self)

    def read_layout(self) -> tuple[Characters, Characters]:
        """What the keys type, and what they are in shortcuts."""
        return {}, {}

    def update(self) -> None:
        """Once a frame, after the window's events."""

    def close(self) -> None:
        self._window.remove_handlers(self)
        for table, entry, original in self._replaced:
            del table[entry]
            if original is not None:
                table[entry] = original
        self._replaced.clear()

    def on_deactivate(self) -> None:
        self._held.clear()  # whoever holds actions hears of the lost focus itself

    def _set(self, name: str, down: bool) -> None:
        if down != (name in self._held):
            self._held ^= {name}
            self._send(ControlEvent(f"key:{name}", float(down)))

    def _replace(self, table: dict[int, Any], entry: int, value: Any) -> None:
        """Change one of pyglet's tables until `close`."""
        self._replaced.append((table, entry, table.get(entry)))
        table[entry] = value
