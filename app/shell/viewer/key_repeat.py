"""Turns the movements of keys, buttons and sticks into presses, which repeat while held."""

from __future__ import annotations

from tidewright.systems.input.seating import ControlEvent

FIRST_REPEAT, REPEAT = 0.4, 0.07


class KeyRepeat:
    def __init__(self) -> None:
        self.values: dict[str, float] = {}
        self.by_pad = False
        self._until_repeat: dict[str, float] = {}

    def take(self, event: ControlEvent) -> bool:
        """Whether this event begins a press."""
        self.values[event.control] = event.value
        if event.value < 0.4:
            self._until_repeat.pop(event.control, None)
        elif event.value > 0.6 and event.control not in self._until_repeat:
            self._until_repeat[event.control], self.by_pad = FIRST_REPEAT, bool(event.pad)
            return True
        return False

    def repeats(self, seconds: float) -> list[str]:
        """The controls whose press repeats in this frame."""
        due = []
        for control, left in self._until_repeat.items():
            # One slow frame, such as a seek, must not turn a tap into a hold.
            self._until_repeat[control] = left = left - min(seconds, REPEAT)
            if left <= 0:
                self._until_repeat[control] = REPEAT
                due.append(control)
        return due

    def strength(self, *controls: str) -> float:
        """Of the one that is pressed hardest, past a stick's dead zone."""
        return max(0.0, max(self.values.get(control, 0.0) for control in controls) - 0.2) / 0.8

    def release_all(self) -> None:
        self.values.clear()
        self._until_repeat.clear()
