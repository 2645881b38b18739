"""A keyboard, mouse and pad for tests, which need no window."""

from __future__ import annotations

from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.world.errors import InvalidValueError, suggestion
from tidewright.ecs.world.schedule import TICK_RATE
from tidewright.ecs.world.vector import Point, Vector2
from tidewright.systems.input.actions import InputPort
from tidewright.systems.input.bindings import CONTROLS
from tidewright.systems.input.seating import ControlEvent, Seating
from tidewright.systems.render.plugin import Display
from tidewright.systems.ui.control import Control
from tidewright.systems.ui.gui import gui_of

_SENDABLE = {control for control in CONTROLS if not control.startswith("key2:")}


class VirtualDevices:
    """Sends keys, clicks and pad presses to a tree as a window would: to its controls, then to seat 0.

    Controls are named as in the input map, such as "key:enter" and "pad:dpad_down".
    """

    def __init__(self, tree: Tree) -> None:
        self._tree, self._gui, self._port = tree, gui_of(tree), tree.world.resource(InputPort)
        self._seating = self._port.seating = self._port.seating or Seating(self._port.map, [0])

    def press(self, control: str, strength: float = 1.0) -> None:
        """Hold a key or button down, or push a stick part of the way."""
        if control not in _SENDABLE:
            raise InvalidValueError(f"There is no control {control!r}.{suggestion(str(control), _SENDABLE)}")
        if not 0 <= strength <= 1:
            raise InvalidValueError(f"The strength of {control!r} must be from 0 to 1, not {strength}.")
        self._control(ControlEvent(control, strength, pad=int(control.startswith("pad:"))))

    def release(self, control: str) -> None:
        self.press(control, 0.0)

    def tap(self, *controls: str) -> None:
        """Press and release each in turn."""
        for control in controls:
            self.press(control)
            self.release(control)

    def move_mouse(self, target: Control | Point) -> None:
        """To the middle of a control, or to a point in screen units."""
        self._point(target._to_screen(target.size / 2) if isinstance(target, Control) else Vector2(*target))

    def click(self, target: Control | Point) -> None:
        """Click there, on whatever is in front."""
        self.move_mouse(target)
        self.tap("mouse:left")

    def type_text(self, text: str) -> None:
        """Type into the control that has focus."""
        self._gui.type(text)

    def wait(self, seconds: float) -> None:
        """Run ticks and frames, during which held controls repeat."""
        for _ in range(round(seconds * TICK_RATE)):
            self._gui.update(1 / TICK_RATE)
            self._tree.step()
            self._tree.process_frame(1 / TICK_RATE)

    def _control(self, event: ControlEvent) -> None:
        if event.pad:
            self._port.queue += self._seating.set_pads([*self._seating.pad_seats.keys() | {event.pad}])
        if not self._gui.control(event):
            self._port.queue += self._seating.translate(event)

    def _point(self, position: Vector2) -> None:
        display = self._tree.world.resource(Display)
        if not self._gui.point(position):
            display.pointer = position
            self._port.queue += self._seating.point(display.view.to_outer(position))
