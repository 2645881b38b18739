"""The board's state, the players' orders, and the game master's calls. Cells are 1 to 20 from the left."""

from __future__ import annotations

from tidewright import turns
from tidewright.scenes.duel.tuning import LIVES, SEASONS, SUMMER

CELLS = 20
HOMES = (1, CELLS)
WAYS = (1, -1)
RULER = (-2, -1, 0, 1, 2, 3)
"""Where each face of the die puts a fireball, counted away from the shooter."""
SPEED = NEW_SHIPS = 2


def seasons_in(round_: int) -> tuple[int, int]:
    """Of the left half and the right."""
    turned, since = divmod(round_ + 1, 4)
    right = turned % len(SEASONS)
    return (right if since else (right - 1) % len(SEASONS)), right


def season_at(round_: int, cell: int) -> int:
    return seasons_in(round_)[cell > CELLS // 2]


def token_before(round_: int) -> bool:
    """The second round of each full season."""
    return round_ == 2 or (round_ > 2 and round_ % 4 == 1)


def span(season: int) -> int:
    """How many cells that season's special covers."""
    return 2 if season == SUMMER else 3


def covered(season: int, leftmost: int) -> tuple[int, ...]:
    return tuple(range(leftmost, leftmost + span(season)))


def landing(seat: int, aim: int, face: int) -> int:
    return aim + WAYS[seat] * RULER[face - 1]


class Fire(turns.Command, saved_as="duel.board.Fire"):
    cell: int


class Cast(turns.Command, saved_as="duel.board.Cast"):
    cell: int
    """The leftmost of those that it covers."""


class Boat(turns.State, saved_as="duel.board.Boat"):
    number: int
    team: int
    cell: int
    star: bool = False


class Board(turns.State, saved_as="duel.board.Board"):
    round: int = 1
    lives: list[int] = [LIVES, LIVES]
    tokens: list[bool] = [False, False]
    boats: list[Boat] = []
    launched: int = 0
    in_harbour: list[int] = [0, 0]
    """New ships that wait for the ice to leave their cell."""
    floes: list[tuple[int, ...]] = []
    orders: list[Fire | Cast | None] = [None, None]
    over: bool = False

    @property
    def first(self) -> int:
        """Who chooses and resolves first in this round."""
        return (self.round - 1) % 2

    def season_of(self, seat: int) -> int:
        return season_at(self.round, HOMES[seat])

    def frozen(self, cell: int) -> bool:
        return any(cell in floe for floe in self.floes)

    def on(self, *cells: int) -> list[Boat]:
        return [boat for boat in self.boats if boat.cell in cells]

    def reach(self, boat: Boat, by: int) -> int:
        """Where a move ends: in front of ice, at the boat's own end, or off the board at the enemy's."""
        cell, step = boat.cell, 1 if by > 0 else -1
        for _ in range(abs(by)):
            if self.frozen(cell + step) or (cell == HOMES[boat.team] and step != WAYS[boat.team]):
                break
            cell += step
            if not 1 <= cell <= CELLS:
                break
        return cell


class Ordered(turns.Event):
    seat: int
    order: Fire | Cast


class Shot(turns.Event):
    seat: int
    aim: int
    face: int
    cell: int
    outcome: str
    """One of "hit", "waves", "ice" and "lost"."""


class SpecialCast(turns.Event):
    seat: int
    season: int
    cells: tuple[int, ...]


class Struck(turns.Event):
    """What a fireball or a special did to the boats beneath it, by their numbers."""

    seat: int
    sunk: tuple[int, ...] = ()
    lost_star: tuple[int, ...] = ()
    won_star: tuple[int, ...] = ()


class Move(turns.Event):
    boat: int
    start: int
    end: int
    face: int = 0
    """The roll that chose its way, if there was one."""


class Moved(turns.Event):
    moves: tuple[Move, ...]
    by_waves: bool


class Arrived(turns.Event):
    team: int
    boats: tuple[int, ...]


class Launched(turns.Event):
    boats: tuple[int, ...]


class RoundBegan(turns.Event):
    round: int


class Thawed(turns.Event):
    cells: tuple[int, ...]


class TokenRolled(turns.Event):
    faces: tuple[int, int]
    winner: int | None
    """None for a tie, which is rolled again."""
    wasted: bool = False
