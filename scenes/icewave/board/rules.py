"""The card game's rules. A cell is (row, column), from 1; rows count from upstream."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from tidewright import turns

Cell = tuple[int, int]
Events = Iterator[turns.Event]
ROWS, COLUMNS = 4, 6
CELLS = list(itertools.product(range(1, ROWS + 1), range(1, COLUMNS + 1)))
STARTS = ((3, 1), (3, 6))
NUMBERS = tuple(range(1, 10))
"""The regions of a surfboard, and the cards. 1, 2 and 3 are the upstream row."""
BOUTS_TO_WIN = 3


def landing(cell: Cell, weight: int, force: int) -> Cell:
    """A surfer moves by the centre of mass less the water's force."""
    (weight_row, weight_column), (force_row, force_column) = divmod(weight - 1, 3), divmod(force - 1, 3)
    return cell[0] + weight_row - force_row, cell[1] + weight_column - force_column


def on_wave(cell: Cell) -> bool:
    return 1 <= cell[0] <= ROWS and 1 <= cell[1] <= COLUMNS


class Lean(turns.Command, saved_as="icewave.board.Lean"):
    weight: int


class Wave(turns.State, saved_as="icewave.board.Wave"):
    cells: list[Cell] = list(STARTS)
    cards: tuple[int, ...] = ()
    """The three that the mover sees, of which one will be drawn."""
    starter: int = 0
    mover: int = 0
    bout: int = 1
    wins: list[int] = [0, 0]


class Dealt(turns.Event):
    seat: int
    cards: tuple[int, ...]


class Drawn(turns.Event):
    seat: int
    weight: int
    force: int


class Slid(turns.Event):
    seat: int
    start: Cell
    end: Cell
    """It may be off the wave, or the other surfer's."""


class Drifted(turns.Event):
    pass


class BoutEnded(turns.Event):
    winner: int | None
    how: str
    """One of "fall", "ram" and "drift"."""


class BoutBegan(turns.Event):
    bout: int


class CardRules(turns.Rules[Wave]):
    commands = (Lean,)

    def start(self, dice: turns.Dice) -> Wave:
        return Wave(cards=_three_cards(dice))

    def waiting(self, state: Wave) -> list[int]:
        return [state.mover] if max(state.wins) < BOUTS_TO_WIN else []

    def legal(self, state: Wave, seat: int) -> list[turns.Command]:
        return [Lean(weight) for weight in NUMBERS]

    def check(self, state: Wave, seat: int, command: turns.Command) -> str:
        assert isinstance(command, Lean)
        return "" if command.weight in NUMBERS else "Put your weight on a number from 1 to 9."

    def apply(self, state: Wave, seat: int, command: turns.Command, dice: turns.Dice) -> Events:
        assert isinstance(command, Lean)
        force, start = dice.pick(state.cards), state.cells[seat]
        yield Drawn(seat, command.weight, force)
        end = state.cells[seat] = landing(start, command.weight, force)
        yield Slid(seat, start, end)
        ending = None
        if not on_wave(end):
            ending = BoutEnded(1 - seat, "fall")
        elif end == state.cells[1 - seat]:
            ending = BoutEnded(seat, "ram")
        elif seat != state.starter:
            state.cells = [(row + 1, column) for row, column in state.cells]
            yield Drifted()
            if len(riding := [one for one in (0, 1) if on_wave(state.cells[one])]) < 2:
                ending = BoutEnded(riding[0] if riding else None, "drift")
        state.mover, state.cards = 1 - seat, ()
        if ending is not None:
            yield from _end_bout(state, ending)
        if self.waiting(state):
            state.cards = _three_cards(dice)
            yield Dealt(state.mover, state.cards)

    def winner(self, state: Wave) -> int:
        return state.wins.index(BOUTS_TO_WIN)

    def highlight(self, event: turns.Event) -> str:
        if not isinstance(event, BoutEnded):
            return ""
        return {"fall": "A fall", "ram": "A ram", "drift": "Washed away"}[event.how]


def _three_cards(dice: turns.Dice) -> tuple[int, ...]:
    deck = list(NUMBERS)
    return tuple(sorted(deck.pop(dice.roll(len(deck)) - 1) for _ in range(3)))


def _end_bout(wave: Wave, ending: BoutEnded) -> Events:
    if ending.winner is not None:
        wave.wins[ending.winner] += 1
    yield ending
    if max(wave.wins) < BOUTS_TO_WIN:
        wave.bout, wave.cells = wave.bout + 1, list(STARTS)
        wave.starter = wave.mover = 1 - wave.starter
        yield BoutBegan(wave.bout)
