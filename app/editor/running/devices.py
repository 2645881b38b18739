"""The keys, pads and mouse, as far as they are the game's and not the editor's."""

from __future__ import annotations

from typing import Any

from imgui_bundle import imgui

from tidewright.ecs.world.vector import Vector2
from tidewright.systems.input.devices import DeviceEvent, Devices, FocusLost, PointerMoved, TextTyped
from tidewright.systems.input.seating import ControlEvent
from tidewright.systems.render.glyphs import can_draw

_BUTTONS = ("mouse:left", "mouse:right", "mouse:middle")
_WITHHELD = ("key:f5", "key:f6", "key:f7", "key:f8", "key:f11")


class SharedDevices(Devices):
    """Pads are always the game's. The mouse comes from ImGui, which knows what covers the viewport."""

    def __init__(self, window: Any) -> None:
        super().__init__(window, can_draw)
        self._has_keys = False
        self._pointer: Vector2 | None = None
        self._held: set[int] = set()

    def drain(self) -> None:
        """Between runs, so that the next gets nothing stale."""
        super().poll()
        self._pointer, self._held = None, set()

    def give_keys(self, given: bool) -> None:
        if self._has_keys and not given:
            self._events.append(FocusLost())
        self._has_keys = given

    def follow_mouse(self, pointer: Vector2, over: bool) -> None:
        """`pointer` is in the game's screen units. A press that began `over` it is followed anywhere."""
        if (over or self._held) and pointer != self._pointer:
            self._pointer = pointer
            self._events.append(PointerMoved(*pointer))
        for button, control in enumerate(_BUTTONS):
            pressed = over and imgui.is_mouse_clicked(button)
            if pressed or (button in self._held and not imgui.is_mouse_down(button)):
                self._held ^= {button}
                self._events.append(ControlEvent(control, float(pressed)))
        if over:
            super().on_mouse_scroll(0, 0, 0, imgui.get_io().mouse_wheel)

    def poll(self) -> list[DeviceEvent]:
        return [event for event in super().poll() if self._is_games(event)]

    def _is_games(self, event: DeviceEvent) -> bool:
        if isinstance(event, ControlEvent) and event.control.startswith("key:"):
            return self._has_keys and event.control not in _WITHHELD
        return self._has_keys or not isinstance(event, TextTyped)

    def _pass_on(self, *arguments: Any, **named: Any) -> Any:
        """To ImGui."""

    on_key_press = on_close = on_mouse_scroll = _pass_on
    on_mouse_motion = on_mouse_drag = on_mouse_press = on_mouse_release = _pass_on
