"""The devices round a table."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from tidewright.systems.input.bindings import InputMap
from tidewright.systems.input.seating import Device, Seating


class TableSeating(Seating):
    """Every device acts as seat 0, but a pad rumbles for the person who holds it."""

    def __init__(self, input_map: InputMap, people: Sequence[int], joined: Mapping[Device, int]) -> None:
        super().__init__(input_map, [0], dict.fromkeys(joined, 0))
        self._people, self._joined = people, dict(joined)

    def rumble(self, seat: int, weak: float, strong: float, duration: float) -> None:
        """Someone without a pad of their own has the spare ones, or with no device at all borrows any."""
        own = [pad for pad in self.pad_seats if self._joined.get(pad) == seat]
        spare = [pad for pad in self.pad_seats if pad not in self._joined]
        shared = [] if seat in self._joined.values() else list(self.pad_seats)
        if self.rumble_pad and seat in self._people:
            for pad in own or spare or shared:
                self.rumble_pad(pad, weak, strong, duration)
