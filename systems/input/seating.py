"""Shares out keyboard, mouse and pads among the human seats, and turns their controls into actions."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from tidewright.ecs.world.vector import Point
from tidewright.systems.input.bindings import InputMap, device_of, label_of
from tidewright.systems.input.events import DEAD_ZONE, InputEvent, action_event, pointer_event

Rumble = Callable[[int, float, float, float], None]
Device = str | int
"""A half of the keyboard, or a pad by its number. The mouse goes with "key"."""
HALVES = ("key", "key2")


class ControlEvent(NamedTuple):
    """A key, button or half of a stick's axis moved. `pad` numbers the pad, and is 0 for the rest."""

    control: str
    value: float
    pad: int = 0


class Seating:
    """`claims` gives the seat that each device has joined. The other devices are shared out."""

    def __init__(
        self, input_map: InputMap, humans: Sequence[int], claims: Mapping[Device, int] | None = None
    ) -> None:
        self.map, self.humans = input_map, list(humans)
        self.claims = {device: seat for device, seat in (claims or {}).items() if seat in humans}
        self.pad_seats: dict[int, int] = {}
        self.key_seats: dict[str, int] = {}
        self.unplugged: list[int] = []
        """The seats that have lost a pad that was in use. The next pads to arrive are theirs."""
        self.rumble_pad: Rumble | None = None
        self._down: dict[tuple[str, int], float] = {}
        self._sent: dict[tuple[int, str], float] = {}
        self._used: set[int] = set()
        self._share_keyboard()
        self._last_device = {seat: self._half_of(seat) for seat in humans}

    def set_pads(self, pads: Sequence[int]) -> list[InputEvent]:
        """Seat new pads, and release whatever unplugged ones were holding."""
        known = self.pad_seats | {pad: seat for pad, seat in self.claims.items() if isinstance(pad, int)}
        for pad, seat in known.items():
            in_hand = self._last_device[seat] == "pad" and (pad in self._used or not self._used_by(seat))
            if pad not in pads and (self.claims.pop(pad, None) is not None or in_hand):
                self.unplugged.append(seat)
        before, self.pad_seats = self.pad_seats, {pad: seat for pad, seat in known.items() if pad in pads}
        for pad in [pad for pad in pads if pad not in self.pad_seats] if self.humans else []:
            if self.unplugged:
                self.claims[pad] = self.unplugged.pop(0)
            self.pad_seats[pad] = self.claims[pad] if pad in self.claims else self._neediest(len(pads))
        self._share_keyboard()
        for pad, seat in self.pad_seats.items():
            if pad not in before and (pad in self.claims or seat not in self.claims.values()):
                self._last_device[seat] = "pad"
        for seat in self.humans:
            if self._last_device[seat] == "pad" and seat not in self.pad_seats.values():
                self._last_device[seat] = self._half_of(seat)
        self._down = {key: value for key, value in self._down.items() if key[1] == 0 or key[1] in pads}
        return self._changes()

    def devices_of(self, seat: int) -> list[Device]:
        owners: list[tuple[Device, int]] = [*self.key_seats.items(), *self.pad_seats.items()]
        return [device for device, owner in owners if owner == seat]

    def _used_by(self, seat: int) -> bool:
        return any(self.pad_seats.get(pad) == seat for pad in self._used)

    def _unclaimed(self) -> list[int]:
        return [seat for seat in self.humans if seat not in self.claims.values()]

    def _neediest(self, pads: int) -> int:
        """With too few pads to go round, the first player keeps the keyboard and mouse."""
        seats = self._unclaimed() or self.humans
        enough = pads - sum(isinstance(device, int) for device in self.claims) >= len(seats)
        return min(seats if enough else seats[::-1], key=list(self.pad_seats.values()).count)

    def _share_keyboard(self) -> None:
        """A half that nobody needs goes with the other half."""
        waiting = self._unclaimed()
        seats = {half: self.claims[half] for half in HALVES if half in self.claims}
        seats |= dict(zip([half for half in HALVES if half not in seats], waiting, strict=False))
        spare = [*seats.values(), *self.humans]
        self.key_seats = {half: seats.get(half, spare[0]) for half in HALVES} if spare else {}

    def _half_of(self, seat: int) -> str:
        halves = [half for half in HALVES if self.key_seats[half] == seat]
        return next((half for half in halves if half in self.claims), (halves or ["key"])[0])

    def translate(self, event: ControlEvent) -> list[InputEvent]:
        controls = [event.control]
        if event.control.startswith("key:"):
            controls.append(event.control.replace("key:", "key2:"))
        for control in controls:
            seat = self._seat_of(control, event.pad)
            if seat is None or not any(control in bound for bound in self.map.actions.values()):
                self._down.pop((control, event.pad), None)  # it may have been unbound while held
                continue
            self._down[control, event.pad] = event.value
            if event.value > DEAD_ZONE:
                self._last_device[seat] = device_of(control)
                self._used.add(event.pad)
        return self._changes()

    def notice(self, event: ControlEvent) -> None:
        """The interface took this event. Prompts follow a change between pad and keyboard all the same."""
        device = device_of(event.control)
        if (seat := self._seat_of(event.control, event.pad)) is None:
            return
        if device == "pad" or (self._last_device[seat] == "pad" and len(self.humans) == 1):
            self._last_device[seat] = device

    def point(self, position: Point) -> list[InputEvent]:
        return [pointer_event(seat, position) for seat in list(self.key_seats.values())[:1]]

    def release_all(self) -> list[InputEvent]:
        self._down.clear()
        return self._changes()

    def prompt(self, action: str, seat: int) -> str:
        controls = self.map.actions[action]
        if seat not in self.humans:
            return ""
        owned = [device for device in ("key", "mouse", "key2") if self._seat_of(f"{device}:", 0) == seat]
        owned += ["pad"] if seat in self.pad_seats.values() else []
        for device in sorted(owned, key=lambda device: device != self._last_device[seat]):
            for control in controls:
                if device_of(control) == device:
                    return label_of(control)
        return ""

    def rumble(self, seat: int, weak: float, strong: float, duration: float) -> None:
        for pad, owner in self.pad_seats.items():
            if owner == seat and self.rumble_pad:
                self.rumble_pad(pad, weak, strong, duration)

    def _seat_of(self, control: str, pad: int) -> int | None:
        if pad or not self.humans:
            return self.pad_seats.get(pad)
        return self.key_seats["key2" if control.startswith("key2:") else "key"]

    def _changes(self) -> list[InputEvent]:
        """An action is as strong as its strongest control, so letting go of one of two keys keeps it."""
        strengths = dict.fromkeys(self._sent, 0.0)
        for (control, pad), value in self._down.items():
            seat = self._seat_of(control, pad)
            for action, controls in self.map.actions.items():
                if seat is not None and control in controls:
                    strengths[seat, action] = max(value, strengths.get((seat, action), 0.0))
        events = []
        for key, value in strengths.items():
            if (event := action_event(*key, value)).strength != self._sent.get(key, 0.0):
                self._sent[key] = event.strength
                events.append(event)
        return events
