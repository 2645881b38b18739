"""The one way from a control to the simulation: an action, sent through the recorded door."""

from __future__ import annotations

from tidewright.systems.input.actions import ActionState, InputPort
from tidewright.systems.input.events import InterfaceEvent, action_event
from tidewright.systems.ui.control import FocusMode, MouseFilter
from tidewright.systems.ui.labels import TextControl


class ActionControl(TextControl):
    focus_mode: FocusMode = "all"
    mouse_filter: MouseFilter = "stop"
    action: str = ""
    """An action of the input map that it holds, as a key would. Replays record it."""
    seat: int = 0
    disabled: bool = False
    _sent: InterfaceEvent | None = None
    _shown_strength = 0.0

    def _strength(self) -> float:
        """How hard its state holds the action."""
        raise NotImplementedError

    def _follow(self, strength: float) -> None:
        """Show an action that something else has changed, such as a key or a replay."""

    def __setattr__(self, name: str, value: object) -> None:
        if name == "action" and value and self._tree is not None:
            self._tree.world.resource(InputPort).map.check(str(value))
        super().__setattr__(name, value)
        if name in ("action", "seat"):
            self._send()

    def _send(self, leaving: bool = False) -> None:
        if self._tree is None:
            return
        port, before = self._tree.world.resource(InputPort), self._sent
        strength = 0.0 if leaving or not self.action else action_event(0, "", self._strength()).strength
        unchanged = strength == (before.strength if before else 0.0)
        if before and (before.seat, before.action) != (self.seat, self.action):
            port.queue.append(InterfaceEvent(before.seat, before.action, 0.0))
        elif unchanged and (leaving or strength == self._shown_strength):
            return
        if self.action:
            port.queue.append(event := InterfaceEvent(self.seat, self.action, strength))
        self._sent, self._shown_strength = event if strength else None, strength

    def _process(self, delta: float) -> None:
        world = self.get_tree().world
        if self.action and InterfaceEvent not in map(type, world.resource(InputPort).queue):
            strength = world.resource(ActionState).held.get((self.seat, self.action), 0.0)
            if strength != self._shown_strength:
                self._shown_strength = strength
                self._follow(strength)

    def _attached(self) -> None:
        arriving = self not in self._gui.controls  # a restore attaches it again
        super()._attached()
        if self.action and arriving:
            self.get_tree().world.resource(InputPort).map.check(self.action)
            self._send()

    def _detaching(self) -> None:
        super()._detaching()
        self._send(leaving=True)
