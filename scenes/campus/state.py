"""What a match of Campus conquest is made of: its state, its commands and its events."""

from __future__ import annotations

from typing import Literal

from tidewright import turns
from tidewright.scenes.campus.chart import Chart
from tidewright.scenes.campus.map_file import read_map

TEAMS = ("Foxes", "Owls", "Hares", "Mice")
RANKS = ("Fresher", "Scholar", "Graduate", "Doctor", "Chancellor")
NOBODY = -1
MOVES_A_TURN, TOP_LEVEL, LANDMARK_BONUS = 2, 5, 2
LANDMARKS_TO_DOMINATE = 3
LAST_ROUND = 60
ROUNDS_A_GALE = 3

Ending = Literal["", "conquest", "domination", "time", "challenge"]


class Campus(turns.State):
    """A sector's unit belongs to the sector's owner, so its level is all there is to know of it."""

    map: str
    """The map file's text, so that a replay outlives any edit of the file."""
    owners: list[int]
    levels: list[int]
    """0 where there is no unit."""
    starts: list[int]
    """Each seat's first landmark."""
    first: int = 0
    """The seat that begins each round."""
    seat: int = 0
    moves: int = MOVES_A_TURN
    round: int = 1
    out: list[int] = []
    ending: Ending = ""
    winner: int | None = None

    @property
    def chart(self) -> Chart:
        return read_map(self.map)

    def units(self, seat: int) -> list[int]:
        return [sector for sector, level in enumerate(self.levels) if level and self.owners[sector] == seat]

    def landmarks(self, seat: int) -> list[int]:
        return [sector for sector in self.chart.landmarks if self.owners[sector] == seat]

    def bonus(self, seat: int, resource: str) -> int:
        sectors = self.chart.sectors
        return LANDMARK_BONUS * sum(sectors[sector].landmark == resource for sector in self.landmarks(seat))

    def order(self, seat: int) -> list[int]:
        """The seats still in the match, in the order of their turns, from `seat` on."""
        seats = ((seat + step) % len(TEAMS) for step in range(len(TEAMS)))
        return [one for one in seats if one not in self.out]


class StormyCampus(Campus):
    """With the lake's gales."""

    wind: str = ""
    """Where the next one blows from."""
    flood: list[int] = []
    """The sectors that it will flood."""

    @property
    def gale_round(self) -> int:
        """It breaks at the end of this round."""
        return self.round + -self.round % ROUNDS_A_GALE


class Move(turns.Command):
    """Into an empty sector it is a step, onto one's own unit a swap, and onto a rival's a conflict."""

    source: int
    target: int


class Pass(turns.Command):
    """Ends the turn."""


class TurnBegan(turns.Event):
    seat: int


class Spawned(turns.Event):
    sector: int
    seat: int


class Moved(turns.Event):
    source: int
    target: int


class Swapped(turns.Event):
    source: int
    target: int


class Captured(turns.Event):
    sector: int
    seat: int
    level: int
    """Of the unit, now."""


class Fought(turns.Event):
    """The loser is gone. Each pair is the attacker's and then the defender's."""

    source: int
    target: int
    seats: tuple[int, int]
    levels: tuple[int, int]
    rolls: tuple[int, int]
    bonuses: tuple[int, int]
    won: bool


class Flooded(turns.Event):
    """The sectors are now nobody's, and their units are gone."""

    sectors: tuple[int, ...]


class Forecast(turns.Event):
    wind: str


class Eliminated(turns.Event):
    seat: int


class Ended(turns.Event):
    ending: Ending
    winner: int | None
