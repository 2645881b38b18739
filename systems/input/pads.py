"""Gamepads through pyglet, with hot-plug. Import it only once the GL context is open."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Callable
from typing import Any

import pyglet
from pyglet.input import Controller, DeviceException

from tidewright.systems.input.seating import ControlEvent

STICK_NOISE = 0.06
_NAMES = {
    "leftshoulder": "left_shoulder", "rightshoulder": "right_shoulder", "lefttrigger": "left_trigger",
    "righttrigger": "right_trigger", "leftstick": "left_stick", "rightstick": "right_stick",
}  # fmt: skip
_STICKS = {"leftstick": "stick", "rightstick": "right_stick"}


class Pads:
    """The connected pads, numbered from 1 in order of arrival. Having none, or no way to look, is normal."""

    def __init__(self, send: Callable[[ControlEvent], None]) -> None:
        self.connected: dict[int, Controller] = {}
        self.problem = ""
        """Why pads are missing, for `doctor`."""
        self._send = send
        self._numbers = itertools.count(1)
        self._values: dict[tuple[int, str], float] = {}
        self.manager: Any = None
        try:
            self.manager = pyglet.input.ControllerManager()
        except (OSError, NotImplementedError, AttributeError) as error:
            self.problem = str(error)
            return
        self.manager.push_handlers(on_connect=self.on_connect, on_disconnect=self.on_disconnect)
        for controller in self.manager.get_controllers():
            self.on_connect(controller)

    def on_connect(self, controller: Controller) -> None:
        if controller in self.connected.values():
            return
        try:
            controller.open()
        except (OSError, DeviceException) as error:
            self.problem = f"{controller.name}: {error}"
            return
        self.connected[next(self._numbers)] = controller
        controller.push_handlers(
            on_button_press=lambda pad, name: self._set(pad, name, 1.0),
            on_button_release=lambda pad, name: self._set(pad, name, 0.0),
            on_trigger_motion=lambda pad, name, value: self._set(pad, name, value),
            on_stick_motion=lambda pad, name, vector: self._set_axes(pad, _STICKS[name], vector),
            on_dpad_motion=lambda pad, vector: self._set_axes(pad, "dpad", vector),
        )

    def on_disconnect(self, controller: Controller) -> None:
        for number in [number for number, other in self.connected.items() if other is controller]:
            del self.connected[number]
            self._values = {key: value for key, value in self._values.items() if key[0] != number}
            controller.pop_handlers()
            with contextlib.suppress(OSError, KeyError):
                controller.close()

    def rumble(self, pad: int, weak: float, strong: float, duration: float) -> None:
        if controller := self.connected.get(pad):
            # Many pads have no motors, and one may be unplugged before we hear of it.
            with contextlib.suppress(OSError, TypeError, ValueError, AttributeError):
                controller.rumble_play_weak(weak, duration)
                controller.rumble_play_strong(strong, duration)

    def close(self) -> None:
        for controller in list(self.connected.values()):
            self.on_disconnect(controller)
        if self.manager is not None:
            self.manager.pop_handlers()
            self.manager = None

    def _set_axes(self, controller: Controller, name: str, vector: Any) -> None:
        for way, value in (("left", -vector.x), ("right", vector.x), ("down", -vector.y), ("up", vector.y)):
            self._set(controller, f"{name}_{way}", value)

    def _set(self, controller: Controller, name: str, value: float) -> None:
        name = _NAMES.get(name, name)
        value = float(value) if value > STICK_NOISE else 0.0
        for number, other in self.connected.items():
            if other is controller and self._values.get((number, name), 0.0) != value:
                self._values[number, name] = value
                self._send(ControlEvent(f"pad:{name}", value, number))
