"""A kernel that takes a tuple is called without numba's dispatcher, and must refuse all that it would."""

from typing import NamedTuple

import numpy as np
import pytest

from tidewright.ecs.world.kernels import Array, Record, kernel, lasting


class Ball(Record):
    mass: float


class Coin(Record):
    worth: int


class Shelf(NamedTuple):
    heights: Array[float]
    balls: Array[Ball]


class Stranger(NamedTuple):
    heights: Array[float]
    balls: Array[Ball]


@kernel
def total(shelf: Shelf, extras: Array[float], ball: Ball, scale: float) -> float:
    return (shelf.heights[1] + shelf.balls[0].mass + extras[0] + ball.mass) * scale


ROW, BALL = np.arange(4.0), Ball.one(mass=10.0)
SHELF = Shelf(ROW, Ball.zeros(1))
FROZEN = np.broadcast_to(ROW, 4)
WRONG_ROWS = [ROW.astype(np.int64), ROW.reshape(2, 2), ROW[::2], FROZEN, [1.0, 2.0], None]


@pytest.mark.parametrize("kept", [lambda shelf: shelf, lasting])
def test_only_its_own_types_reach_the_code(kept):
    shelf = kept(SHELF)
    assert total(shelf, ROW, BALL, 2) == total(shelf, ROW, BALL, 2.0) == 22
    calls = [(shelf._replace(heights=row), ROW, BALL, 1.0) for row in WRONG_ROWS]
    calls += [(shelf, row, BALL, 1.0) for row in WRONG_ROWS]
    calls += [(kept(Stranger(*SHELF)), ROW, BALL, 1.0), (shelf._replace(balls=Coin.zeros(1)), ROW, BALL, 1.0)]
    calls += [(shelf, ROW, Coin.one(worth=1), 1.0), (shelf, ROW, BALL, None), (shelf, ROW, BALL)]
    for arguments in calls:
        with pytest.raises(TypeError):
            total(*arguments)
