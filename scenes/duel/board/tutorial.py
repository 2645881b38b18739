"""The board's tutorial, with rigged dice."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import tidewright as tw
from tidewright.scenes.duel.board.layout import place_of
from tidewright.scenes.duel.board.pieces import Board, Boat, Cast, Fire
from tidewright.scenes.duel.board.table import BoardTable

BLUE = 1
SAILS = (0.0, 0.8)


def _deal(coach: tw.Coach, round_: int, blue: list[int], rolls: list[int], token: bool = False) -> Board:
    """An even round, in which Blue has already aimed off the board. `rolls` follow its harmless shot."""
    board: Board = coach.referee.state
    board.boats = [Boat(board.launched + index, BLUE, cell) for index, cell in enumerate(blue)]
    board.launched += len(blue)
    board.round, board.tokens, board.orders = round_, [token, False], [None, Fire(20)]
    coach.referee.dice.rig([1, *rolls])
    return board


def lessons(coach: tw.Coach) -> Iterator[tw.Lesson]:
    table: BoardTable = coach.scene

    def mark(cell: int) -> Callable[[], tw.Vector2 | None]:
        """The ships on a cell, until the aim is on them."""
        return lambda: place_of(cell) + SAILS if table.legal and table.aims[0] != cell else None

    table.coached, board = True, _deal(coach, 2, [8, 8], [3])
    yield tw.Lesson(
        "You are **Red**. Each round both castles give one order, and then every ship sails two cells. "
        "A ship that crosses the board takes one of five lives.",
        point_at=place_of(8) + SAILS,
    )
    yield tw.Lesson(
        "Aim at the blue ships on **cell 8** with {left} and {right}, and press {fire}.",
        until=lambda: board.round > 2,
        point_at=mark(8),
        allow=lambda order: order == Fire(8),
    )
    _deal(coach, 4, [5, 5, 6], [1, 6, 4, 2, 1])
    yield tw.Lesson(
        "That was a lucky 3. A die picks one of the **ruler's** six cells, and a miss makes waves that "
        "push ships about. Fire at **cell 6** to see.",
        until=lambda: board.round > 4,
        point_at=mark(6),
        allow=lambda order: order == Fire(6),
    )
    _deal(coach, 6, [9, 10, 11], [], token=True)
    yield tw.Lesson(
        "Your **token** buys the season's special, and fall's lightning never misses. "
        "Press {cast}, cover **9 to 11**, and press {fire}.",
        until=lambda: board.round > 6,
        point_at=mark(10),
        allow=lambda order: order == Cast(9),
    )
    yield tw.Lesson(
        "Tokens are rolled for once a season. The rulebook has all four specials. Hold your shore!"
    )
    table.coached = False
