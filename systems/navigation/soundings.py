"""What agents know of the water. It lags behind the water itself, and so is saved."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tidewright.ecs.world.saved import saved
from tidewright.ecs.world.vector import Point, Vector2
from tidewright.systems.water.node import Water2D

PERIOD = 15
"""Ticks between bands."""
MOST_POINTS, MOST_IN_A_BAND, LEAST_BANDS = 1 << 18, 1 << 15, 4
CENTIMETRE = 0.01


@saved()
@dataclass(frozen=True, eq=False)
class Soundings:
    """Of one water, in its own metres. Each band that is read makes a new one, so charts can tell."""

    values: NDArray[np.int16]
    """(rows, columns, 3): the depth in cm, and the current in cm/s."""
    spacing: Vector2
    next_row: int = 0

    def current_at(self, point: Point) -> Vector2 | None:
        column, row = math.floor(point[0] / self.spacing.x), math.floor(point[1] / self.spacing.y)
        if 0 <= row < self.values.shape[0] and 0 <= column < self.values.shape[1]:
            return Vector2(*self.values[row, column, 1:].tolist()) * CENTIMETRE
        return None


def sound(water: Water2D) -> Soundings:
    """All of it: at every cell, or more thinly if there are very many."""
    rows, columns = water.solver.shape
    stride = math.ceil(math.sqrt(rows * columns / MOST_POINTS))
    rows, columns = -(-rows // stride), -(-columns // stride)
    spacing = Vector2(water.size[0] / columns, water.size[1] / rows)
    return Soundings(_read(water, spacing, range(rows), columns), spacing)


def sound_again(water: Water2D, old: Soundings) -> Soundings:
    """With its next band of rows brought up to date."""
    values, first = old.values.copy(), old.next_row
    rows, columns, _ = values.shape
    end = min(first + min(-(-rows // LEAST_BANDS), MOST_IN_A_BAND // columns), rows)
    values[first:end] = _read(water, old.spacing, range(first, end), columns)
    return Soundings(values, old.spacing, end % rows)


def _read(water: Water2D, spacing: Vector2, rows: range, columns: int) -> NDArray[np.int16]:
    x, y = np.meshgrid((np.arange(columns) + 0.5) * spacing.x, (np.array(rows) + 0.5) * spacing.y)
    found = water.solver.sample(np.stack((x.ravel(), y.ravel()), axis=1))
    values = np.column_stack((found.depth * (found.frozen < 0.5), found.velocity))
    return np.rint(np.clip(values * 100, -32000, 32000)).astype(np.int16).reshape(len(rows), columns, 3)
