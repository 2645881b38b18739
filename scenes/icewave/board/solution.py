"""Solves a bout exactly, by value iteration over every pair of cells and every hand of cards."""

from __future__ import annotations

import itertools
from collections.abc import Generator, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tidewright.scenes.icewave.board.rules import CELLS, COLUMNS, NUMBERS, Cell, Wave, landing, on_wave

OFF = len(CELLS)
"""The index of anywhere off the wave."""
WIN, LOSS, NEITHER = np.eye(3)
HANDS = np.array(list(itertools.combinations(range(len(NUMBERS)), 3)))
"""For each hand, the indices of its forces."""
PRECISION = 1e-9
Table = NDArray[np.float64]
_SOLVED: dict[bool, tuple[Table, Table]] = {}
"""For best play and for random play, the odds after the starter's move, and after the other's."""


class Odds(NamedTuple):
    """Of the bout, for the surfer about to move."""

    win: float
    loss: float
    neither: float


def _index(cell: Cell) -> int:
    return CELLS.index(cell) if on_wave(cell) else OFF


_LANDINGS = np.array(
    [[[_index(landing(cell, w, force)) for force in NUMBERS] for w in NUMBERS] for cell in CELLS]
)
_DRIFTED = np.array([_index((row + 1, column)) for row, column in CELLS])


def _after_a_move(before: Table, drifts: bool) -> Table:
    """The mover's odds by [other's cell, mover's landing], from the other's `before` their next move."""
    odds = np.empty((OFF + 1, OFF + 1, 3))
    odds[:OFF, :OFF] = before[..., (1, 0, 2)]
    odds[OFF, :], odds[:, OFF], odds[OFF, OFF] = WIN, LOSS, NEITHER
    if drifts:
        odds[:OFF, :OFF] = odds[np.ix_(_DRIFTED, _DRIFTED)]
    odds[range(OFF), range(OFF)] = WIN
    return odds[:OFF]


def _before_a_move(after: Table, best: bool) -> Generator[None, None, Table]:
    """The mover's odds by [mover's cell, other's cell], before the cards are dealt."""
    odds = np.empty((OFF, OFF, 3))
    for first in range(0, OFF, COLUMNS):
        row = slice(first, first + COLUMNS)
        outcomes = after[:, _LANDINGS[row]].swapaxes(0, 1)  # mover, other, weight, force, result
        if best:
            by_pair = outcomes.reshape(-1, len(NUMBERS), len(NUMBERS), 3)
            leads = (by_pair[..., 0] - by_pair[..., 1]).transpose(2, 0, 1).copy()  # force, pair, weight
            chosen = leads[HANDS.T].sum(axis=0).argmax(axis=2)  # hand, pair
            firsts = (np.arange(len(by_pair)) * len(NUMBERS) + chosen) * len(NUMBERS)
            dealt = by_pair.reshape(-1, 3).take(firsts + HANDS.T[..., None], axis=0)  # card, hand, pair
            odds[row] = dealt.reshape(HANDS.size, -1, OFF, 3).mean(axis=0)
        else:
            odds[row] = outcomes.mean(axis=(2, 3))
        yield
    return odds


def solve_in_slices(best: bool = True) -> Iterator[None]:
    """Solving takes about a second, once. A bot spreads it over ticks with this."""
    starter = np.zeros((OFF, OFF, 3))
    while best not in _SOLVED:
        after_second = _after_a_move(starter, drifts=True)
        after_first = _after_a_move((yield from _before_a_move(after_second, best)), drifts=False)
        starter = yield from _before_a_move(after_first, best)
        if starter.sum(axis=-1).min() > 1 - PRECISION:  # the rest is the chance that the bout goes on
            _SOLVED[best] = after_first, after_second


def odds_of(wave: Wave, weight: int, best: bool = True) -> Odds:
    """If the mover puts their weight there, and both then play their best, or else at random."""
    for _ in solve_in_slices(best):
        pass
    by_landing = _SOLVED[best][wave.mover != wave.starter][_index(wave.cells[1 - wave.mover])]
    draws = [by_landing[_index(landing(wave.cells[wave.mover], weight, force))] for force in wave.cards]
    return Odds(*np.mean(draws, axis=0).tolist())
