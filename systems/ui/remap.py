"""A button with which a player changes an action's control."""

from __future__ import annotations

from typing import Literal

from tidewright.ecs.scene.signal import Signal
from tidewright.ecs.world.vector import Point
from tidewright.systems.input.actions import Input, InputPort
from tidewright.systems.input.bindings import device_of, label_of
from tidewright.systems.ui.buttons import Button

LONGEST_LIST = 16
"""In characters."""
_ASKING = {"key": "Press a key", "key2": "Press a key", "mouse": "Click", "pad": "Press a button"}


class RemapButton(Button):
    """Shows the control of its `action` on one device. Pressed, it takes the next control as the new one.

    It never presses the action. If another action has that control, the two swap.
    """

    device: Literal["key", "key2", "mouse", "pad"] = "key"
    remapped = Signal[list[str]]()
    """Carries the other actions that lost the control."""
    _shown_caption = ""

    @property
    def _port(self) -> InputPort:
        return self.get_tree().world.resource(InputPort)

    @property
    def _listening(self) -> bool:
        return self._port.listener == self._heard

    def _strength(self) -> float:
        return 0.0

    def _sunk(self) -> bool:
        return self._down or self._listening

    def _caption(self) -> str:
        if self._listening:
            return self._shown(_ASKING[self.device])
        controls = self._port.map.actions.get(self.action, ())
        labels = [label_of(one, exact=True) for one in controls if device_of(one) == self.device]
        listed = " or ".join(labels) or "None"
        if len(labels) > 1 and len(listed) > LONGEST_LIST:
            return f"{labels[0]}, {len(labels) - 1} more"
        return listed

    def _get_minimum_size(self) -> Point:
        width, height = super()._get_minimum_size()
        return max(width, 9 * self._em), height

    def _process(self, delta: float) -> None:
        if self._listening and not self._usable():
            self._port.listener = None
        if self._caption() != self._shown_caption:
            self._shown_caption = self._caption()
            self._invalidate()

    def _activate(self) -> None:
        self._port.map.check(self.action)
        Input.listen(self._heard)
        super()._activate()

    def _heard(self, control: str | None) -> None:
        # Any other device cancels, so that a player with only a pad is never trapped on a key's button.
        if control is not None and self.device.startswith(device_of(control)):
            chosen = f"{self.device}:{control.partition(':')[2]}"
            self._emit("remapped", self._port.map.rebind(self.action, chosen))

    def _detaching(self) -> None:
        if self._listening:
            self._port.listener = None
        super()._detaching()
