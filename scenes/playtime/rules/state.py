"""The state of a match, and the players' commands."""

from __future__ import annotations

from typing import Literal

from tidewright import turns
from tidewright.scenes.playtime.rules.catalog import HAND, TOYS
from tidewright.scenes.playtime.rules.grid import Tile

Who = tuple[int, int]
"""A toy's seat, and its place in that team."""
Phase = Literal["setup", "return", "prepare", "window", "over"]
HIDDEN = "?"
"""A card that the viewer may not see."""


class Toy(turns.State):
    kind: str
    seat: int
    index: int
    tile: Tile | None
    """None while it is knocked out."""
    health: int
    tapped: bool = False
    shield: int = 0
    power: int = 0
    """Added to the damage of its next attack."""
    stride: int = 0
    """Added to the steps of its next turn."""
    frozen: bool = False
    back: int = 0
    """The round in which it returns, if it is knocked out."""

    @property
    def who(self) -> Who:
        return self.seat, self.index

    @property
    def damage(self) -> int:
        return max(TOYS[self.kind].damage + self.power, 0)


class Plan(turns.State):
    """A locked turn of one toy."""

    toy: int
    start: Tile
    to: Tile
    aim: int | None


class Queued(turns.State):
    """A secret cheat. It follows the toy that it was meant for, should another cheat move that first."""

    slot: int
    tile: Tile
    toward: Tile | None
    toy: Who | None
    partner: Who | None


class Side(turns.State):
    toys: list[Toy] = []
    deck: list[str] = []
    hand: list[str] = [""] * HAND
    """A used card leaves its slot empty."""
    used: list[str] = []
    queue: list[Queued] = []
    locked: bool = False
    """Whether it has done what this phase asks."""
    plan: Plan | None = None
    """None for a pass. Secret until the toys move."""
    sealed: bool = False
    knockouts: int = 0

    @property
    def fresh(self) -> list[Toy]:
        """The toys that have yet to take their turn."""
        return [toy for toy in self.toys if toy.tile and not toy.tapped]


class Room(turns.State):
    sides: list[Side]
    priority: int = 0
    """Whose cheat comes first when both cheat at once. It changes each turn."""
    phase: Phase = "setup"
    round: int = 0
    turn: int = 0
    """Counted from 1 in each round."""
    blocks: list[Tile] = []
    winner: int | None = None

    @property
    def order(self) -> tuple[int, int]:
        return self.priority, 1 - self.priority

    @property
    def moment(self) -> tuple[str, int, int]:
        return self.phase, self.round, self.turn

    def toy(self, who: Who) -> Toy:
        return self.sides[who[0]].toys[who[1]]

    def standing(self) -> dict[Tile, Toy]:
        """The toys on the rug, by tile."""
        return {toy.tile: toy for seat in self.order for toy in self.sides[seat].toys if toy.tile}


class Deploy(turns.Command):
    """The draft and the placement: five toys, and the column of each, counted from the seat's own left."""

    toys: tuple[str, ...]
    columns: tuple[int, ...]


class Lock(turns.Command):
    """With no `toy` the first free one is tapped, with no `to` it stays, and with no `aim` it holds its fire.

    A seat that has no toy left passes with `Lock()`. `sealed` gives up the window before the attacks.
    """

    toy: int | None = None
    to: Tile | None = None
    aim: int | None = None
    sealed: bool = False


class Cheat(turns.Command):
    """Play a card of the hand on a tile. One that moves a toy says `toward` where."""

    slot: int
    tile: Tile
    toward: Tile | None = None


class Queue(Cheat):
    """On a shared screen: a cheat that stays secret until both have locked in."""


class Pass(turns.Command):
    """Let the attacks land."""


class Return(turns.Command):
    toy: int
    tile: Tile
