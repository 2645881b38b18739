"""What each seat is pressing, as the simulation sees it."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Callable

from tidewright.ecs.scene.system import System
from tidewright.ecs.scene.tree import Tree, active_tree
from tidewright.ecs.world.component import Component
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.schedule import Stage
from tidewright.ecs.world.vector import Point, Vector2
from tidewright.systems.input.bindings import InputMap
from tidewright.systems.input.display_only import check_display_only
from tidewright.systems.input.events import DEAD_ZONE, InputEvent, InterfaceEvent, action_event, pointer_event
from tidewright.systems.input.seating import Seating

SeatAction = tuple[int, str]
LONGEST_RUMBLE = 30.0
_NO_DIRECTION = Vector2()


class ActionState(Component):
    held: dict[SeatAction, float] = {}
    pressed: dict[SeatAction, float] = {}
    released: set[SeatAction] = set()
    pointers: dict[int, Vector2] = {}


class InputPort:
    """The one way into the simulation. Events queued here enter on the next tick, whoever sent them."""

    def __init__(self) -> None:
        self.map = InputMap()
        self.queue: list[InputEvent] = []
        self.entered: list[InputEvent] = []
        """The events of the latest tick, for the recorder."""
        self.seating: Seating | None = None
        self.listener: Callable[[str | None], object] | None = None
        """Who gets the next control pressed, in place of the game."""
        self._levels: dict[tuple[SeatAction, bool], float] = {}

    def admit(self) -> None:
        """Move the queue to `entered`. An action held both on screen and by a device takes the stronger."""
        self.entered, queue, self.queue = [], self.queue, []
        for event in queue:
            if event.position is None and not event.command:
                key, on_screen = (event.seat, event.action), isinstance(event, InterfaceEvent)
                self._levels[key, on_screen] = event.strength
                other = self._levels.get((key, not on_screen), 0.0)
                if on_screen or other > event.strength:
                    event = InputEvent(*key, max(event.strength, other))
            self.entered.append(event)


class InputSystem(System):
    """Applies the queued events to the actions, and passes each to `_input`."""

    stage = Stage.INPUT
    runs_while_paused = True

    def update(self, delta: float) -> None:
        port, state = self.world.resource(InputPort), self.world.resource(ActionState)
        port.admit()
        state.pressed.clear()
        state.released.clear()
        for event in port.entered:
            if event.command:
                continue
            if event.position is not None:
                state.pointers[event.seat] = event.position
                self.tree.index.send_input(event)
                continue
            key = event.seat, event.action
            was_down, is_down = state.held.pop(key, 0.0) > DEAD_ZONE, event.strength > DEAD_ZONE
            if event.strength:
                state.held[key] = event.strength
            if is_down and not was_down:
                state.pressed[key] = event.strength
            elif was_down and not is_down:
                state.released.add(key)
            heard = dataclasses.replace(event, _crossed=was_down != is_down, _actions=port.map.actions)
            self.tree.index.send_input(heard)


def input_plugin(tree: Tree) -> None:
    """It needs no other plugin. Devices, bots and replays feed its `InputPort`."""
    tree.world.add_resource(InputPort())
    tree.world.add_resource(ActionState())
    tree.add_system(InputSystem())


def _port() -> InputPort:
    return active_tree().world.resource(InputPort)


def _state(action: str | None = None) -> ActionState:
    world = active_tree().world
    if action is not None and action not in (known := world.resource(InputPort).map).actions:
        known.check(action)
    return world.resource(ActionState)


def _raw_strength(action: str, seat: int) -> float:
    state, key = _state(action), (seat, action)
    # A tap that began and ended between two ticks is held for this one.
    held, tapped = state.held.get(key, 0.0), state.pressed.get(key, 0.0)
    return tapped if tapped > held else held


class Input:
    """The actions of the running tree, by seat. A player, a bot and a replay all look the same here."""

    @staticmethod
    def is_action_pressed(action: str, seat: int = 0) -> bool:
        return _raw_strength(action, seat) > DEAD_ZONE

    @staticmethod
    def is_action_just_pressed(action: str, seat: int = 0) -> bool:
        """True for exactly one tick, even after a tap shorter than a tick."""
        return (seat, action) in _state(action).pressed

    @staticmethod
    def is_action_just_released(action: str, seat: int = 0) -> bool:
        return (seat, action) in _state(action).released

    @staticmethod
    def get_action_strength(action: str, seat: int = 0) -> float:
        """From 0 to 1, rescaled beyond a dead zone of 0.2."""
        return max(0.0, (_raw_strength(action, seat) - DEAD_ZONE) / (1 - DEAD_ZONE))

    @staticmethod
    def get_axis(negative: str, positive: str, seat: int = 0) -> float:
        return Input.get_action_strength(positive, seat) - Input.get_action_strength(negative, seat)

    @staticmethod
    def get_vector(
        negative_x: str = "left",
        positive_x: str = "right",
        negative_y: str = "down",
        positive_y: str = "up",
        seat: int = 0,
    ) -> Vector2:
        """A direction no longer than 1, with a round dead zone."""
        raw = Vector2(
            _raw_strength(positive_x, seat) - _raw_strength(negative_x, seat),
            _raw_strength(positive_y, seat) - _raw_strength(negative_y, seat),
        )
        if not raw:
            return _NO_DIRECTION
        strength = (min(raw.length(), 1.0) - DEAD_ZONE) / (1 - DEAD_ZONE)
        return raw.normalized() * strength if strength > 0 else _NO_DIRECTION

    @staticmethod
    def get_pointer(seat: int = 0) -> Vector2 | None:
        """Where the seat's mouse points in the world, or None if it has never moved."""
        return _state().pointers.get(seat)

    @staticmethod
    def action_press(action: str, strength: float = 1.0, seat: int = 0) -> None:
        """Press an action from the next tick, as a device would. For tests and tools."""
        _port().map.check(action)
        _port().queue.append(action_event(seat, action, strength))

    @staticmethod
    def action_release(action: str, seat: int = 0) -> None:
        Input.action_press(action, 0.0, seat)

    @staticmethod
    def move_pointer(position: Point, seat: int = 0) -> None:
        """Move a seat's pointer from the next tick. For tests and tools."""
        _port().queue.append(pointer_event(seat, position))

    @staticmethod
    def get_prompt(action: str, seat: int = 0) -> str:
        """The name of the action's control on the device that the seat last used, or "" if it has none.

        For cosmetic nodes only, since a replay has no devices: simulation code gets an error.
        """
        check_display_only(active_tree(), "A prompt", "Show it with tw.ActionPrompt, or from a cosmetic node")
        port = _port()
        port.map.check(action)
        return port.seating.prompt(action, seat) if port.seating else ""

    @staticmethod
    def get_map() -> InputMap:
        """The action map, for remapping. Like `get_prompt`, it is refused to simulation code."""
        check_display_only(active_tree(), "The action map", "Remap from a control or another cosmetic node")
        return _port().map

    @staticmethod
    def listen(callback: Callable[[str | None], object] | None) -> None:
        """Give the next control pressed, such as "pad:x", to `callback` instead of the game.

        It gets None if the player cancels with Esc or Start, or if `listen` is called again first.
        """
        port = _port()
        previous, port.listener = port.listener, callback
        if previous is not None:
            previous(None)

    @staticmethod
    def start_joy_vibration(seat: int, weak: float, strong: float, duration: float) -> None:
        """Rumble the seat's pads, if it has any, from 0 to 1 for `duration` seconds (30 at most)."""
        if not all(0 <= value < math.inf for value in (weak, strong, duration)):
            raise InvalidValueError(
                f"A rumble needs strengths and a duration of 0 or more, not {weak}, {strong} and {duration}."
            )
        # Drivers count milliseconds in 16 bits, and take 0 to mean for ever.
        if (seating := _port().seating) and duration > 0:
            seating.rumble(seat, min(weak, 1.0), min(strong, 1.0), min(max(duration, 0.001), LONGEST_RUMBLE))
