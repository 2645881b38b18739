"""Who will sit in each seat of a match, while that is being chosen."""

from __future__ import annotations

from collections.abc import Sequence

from tidewright.systems.input.bindings import InputMap
from tidewright.systems.input.seating import Device, Seating
from tidewright.systems.turns.presenter import HUMAN, REMOTE

ABSENT, STAND_IN = "absent", "bot:normal"
NAMES = {
    HUMAN: "Player",
    "bot:easy": "Easy bot",
    STAND_IN: "Normal bot",
    "bot:hard": "Hard bot",
    REMOTE: "Network guest",
    ABSENT: "Empty",
}


class SeatAssignment:
    """Only the last seats may be empty, as a match numbers its seats from 0 with no gaps."""

    def __init__(
        self, seats: int, fewest: int, players: Sequence[str] | None = None, networked: bool = False
    ) -> None:
        self.fewest, self._offered = fewest, [one for one in NAMES if networked or one != REMOTE]
        wanted = list(players or [HUMAN] + [STAND_IN] * (seats - 1))[:seats]
        wanted += [STAND_IN] * (fewest - len(wanted))
        self.players = [one if one in self._offered and one != ABSENT else STAND_IN for one in wanted]
        self.players += [ABSENT] * (seats - len(wanted))
        self.claims: dict[Device, int] = {}
        self._before: dict[int, str] = {}

    @property
    def present(self) -> list[str]:
        return [player for player in self.players if player != ABSENT]

    @property
    def humans(self) -> list[int]:
        return [seat for seat, player in enumerate(self.players) if player == HUMAN]

    @property
    def awaits_a_player(self) -> bool:
        return bool(self.humans) and len(self.players) > 1 and not self.claims

    def make_room_for_a_guest(self) -> None:
        """Guests get the seats that are set aside for them, or else the first that has no player."""
        if REMOTE not in self.players:
            self.seat(next((seat for seat, one in enumerate(self.players) if one != HUMAN), 1), REMOTE)

    def choices(self, seat: int) -> list[str]:
        return [player for player in self._offered if player != ABSENT or seat >= self.fewest]

    def device_of(self, seat: int) -> Device | None:
        return next((device for device, claimed in self.claims.items() if claimed == seat), None)

    def devices_of(self, seat: int, pads: list[int]) -> list[Device]:
        """What the seat would get in a real-time match, which also shares out those that have not joined."""
        seating = Seating(InputMap({}), self.humans, self.claims)
        seating.set_pads(pads)
        return seating.devices_of(seat)

    def seat(self, seat: int, player: str) -> None:
        self.players[seat] = player
        for other in range(len(self.players)):
            if other > seat and player == ABSENT:
                self.players[other] = ABSENT
            elif other < seat and self.players[other] == ABSENT:
                self.players[other] = STAND_IN
        self.claims = {device: one for device, one in self.claims.items() if self.players[one] == HUMAN}

    def join(self, device: Device, wanted: int | None = None) -> int | None:
        """Give the device the `wanted` seat, or a waiting player's, or a bot's. None if all are taken."""
        free = [seat for seat in range(len(self.players)) if seat not in self.claims.values()]
        if not free or (device in self.claims and wanted not in free):
            return None
        seat = min(free, key=lambda seat: (seat != wanted, self.players[seat] != HUMAN))
        if (left := self.claims.pop(device, None)) is not None:
            self.seat(left, self.players[seat] if self.players[seat] != ABSENT else STAND_IN)
        self._before[seat] = self.players[seat]
        self.seat(seat, HUMAN)
        self.claims[device] = seat
        return seat

    def leave(self, device: Device) -> None:
        """Its seat goes back to what it was."""
        seat = self.claims.pop(device)
        before = self._before.pop(seat, HUMAN if len(self.humans) == 1 else STAND_IN)
        followed = any(player != ABSENT for player in self.players[seat + 1 :])
        self.seat(seat, STAND_IN if before == ABSENT and followed else before)
