"""What a player has chosen but not yet locked in, and the time that they have left."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import Literal

from tidewright import turns
from tidewright.scenes.playtime.rules.catalog import TEAM, TOYS
from tidewright.scenes.playtime.rules.grid import ON_RUG, Tile, seen_by
from tidewright.scenes.playtime.rules.movement import destinations
from tidewright.scenes.playtime.rules.playtime import SECOND_CHANCE, WINDOW_SECONDS, filled_draft
from tidewright.scenes.playtime.rules.rounds import due_back, return_tiles
from tidewright.scenes.playtime.rules.state import Lock, Pass, Return, Room, Toy

Step = Literal["draft", "place", "return", "toy", "move", "aim", "ready", "pass", "window", "done"]
SECOND_WINDOW = 2.0
"""The least time that is left when a cheat reopens the window."""


@dataclass
class Intent:
    """One seat's, for one phase of one turn. `room` is what the table shows."""

    seat: int
    room: Room
    allowed: float
    left: float = 0.0
    sent: bool = False
    picks: list[str] = field(default_factory=list)
    drafted: bool = False
    columns: dict[str, int] = field(default_factory=dict)
    toy: int | None = None
    to: Tile | None = None
    aim: int | None = None
    _start: Tile | None = None

    @classmethod
    def begin(cls, seat: int, room: Room, seconds: float) -> Intent:
        """`seconds` is the length of a turn, which may be infinite."""
        if room.phase == "window" and math.isfinite(seconds):
            seconds = WINDOW_SECONDS
        allowed = math.inf if room.phase == "setup" else seconds
        return cls(seat, room, allowed, allowed)

    @property
    def step(self) -> Step:
        side, phase = self.room.sides[self.seat], self.room.phase
        if side.locked or self.sent or phase == "over":
            return "done"
        if phase == "setup":
            return "draft" if not self.drafted else "place" if len(self.columns) < TEAM else "ready"
        if phase != "prepare":
            return phase
        if self.toy is None:
            return "toy" if side.fresh else "pass"
        return "move" if self.to is None else "aim" if self.aim is None else "ready"

    @property
    def chosen(self) -> Toy | None:
        return None if self.toy is None else self.room.sides[self.seat].toys[self.toy]

    @property
    def in_hand(self) -> str:
        """The kind of toy that is about to be put on the start row."""
        if self.step == "return":
            return due_back(self.room, self.seat)[0].kind
        return next(kind for kind in self.picks if kind not in self.columns) if self.step == "place" else ""

    @property
    def placed(self) -> list[Toy]:
        return [
            Toy(kind, self.seat, self.picks.index(kind), seen_by(self.seat, (column, 0)), TOYS[kind].health)
            for kind, column in self.columns.items()
        ]

    @property
    def open_tiles(self) -> list[Tile]:
        """Where the toy in hand, or the chosen toy, may go."""
        if self.step in ("place", "return"):
            return return_tiles(self.room, self.seat)
        return destinations(self.chosen, self.room.standing(), self.room.blocks) if self.chosen else []

    def follow(self, room: Room) -> None:
        """Keep whatever of the plan a cheat has left possible. Once locked, it is the one in the rules."""
        self.room = room
        if room.phase == "prepare" and (plan := room.sides[self.seat].plan):
            self.toy, self._start, self.to, self.aim = plan.toy, plan.start, plan.to, plan.aim
        if (toy := self.chosen) is None:
            return
        if toy not in room.sides[self.seat].fresh:
            self.toy = self.to = self.aim = None
        elif self.to and (toy.tile != self._start or self.to not in self.open_tiles):
            self.to = self.aim = None
            self.left = max(self.left, SECOND_CHANCE)
        self._start = toy.tile

    def resume(self) -> None:
        """If what was sent has been refused or reopened, choose again."""
        if self.sent and not self.room.sides[self.seat].locked:
            least = SECOND_WINDOW if self.room.phase == "window" else SECOND_CHANCE
            self.sent, self.left = False, max(self.left, least)

    def pick(self, kind: str) -> str:
        """Add a toy to the draft or take it out. Like `touch`, it returns why not."""
        if kind in self.picks:
            self.picks.remove(kind)
        elif len(self.picks) == TEAM:
            return f"A team is {TEAM} toys. Put one back first."
        else:
            self.picks.append(kind)
        return ""

    def touch(self, tile: Tile) -> str:
        """Place a toy or lift it again, choose one, or choose where it goes."""
        toy = self.room.standing().get(tile)
        if self.room.phase == "setup":
            if toy is not None:
                del self.columns[toy.kind]
            elif tile in self.open_tiles:
                self.columns[self.in_hand] = seen_by(self.seat, tile)[0]
            elif self.step == "place" and tile in ON_RUG:
                return "Toys start on your own row."
        elif self.step == "move" and tile in self.open_tiles:
            self.to = tile
        elif toy in self.room.sides[self.seat].fresh and toy is not None:
            self.toy, self._start, self.to, self.aim = toy.index, tile, None, None
        elif toy is None and self.step == "move" and tile in ON_RUG:
            return "That toy cannot move there."
        return ""

    def step_back(self) -> None:
        if self.aim is not None:
            self.aim = None
        elif self.to is not None:
            self.to = None
        elif self.toy is not None:
            self.toy = None
        elif self.columns:
            self.columns.popitem()
        elif self.drafted:
            self.drafted = False
        elif self.picks:
            self.picks.pop()

    def command(self, sealed: bool) -> turns.Command:
        """Whatever has been chosen so far."""
        match self.room.phase:
            case "setup":
                return filled_draft(self.columns, self.picks)
            case "return":
                return self.returning(self.open_tiles[len(self.open_tiles) // 2])
            case "window":
                return Pass()
        return Lock(self.toy, self.to, self.aim, sealed)

    def returning(self, tile: Tile) -> Return:
        return Return(due_back(self.room, self.seat)[0].index, tile)
