"""Decides which tiles of a large grid are stepped. The rest are dry or asleep, and cost nothing.

To its neighbours such a tile is a wall, so no water is ever lost. Tiles wake well ahead of anything that moves.
One that is about to sleep is first `CLOSING`: it is stepped as if it were ice, which stops the flow at its faces.

Every few steps the back end surveys the tiles that are stepped. What it finds is heeded only at the next survey,
so that nothing waits for a GPU. All of this counts steps, and so is the same on every back end.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tidewright.ecs.world.kernels import Matrix, kernel
from tidewright.systems.water.solver.bins import BOTTOM, LEFT, RIGHT, TOP
from tidewright.systems.water.solver.grid import GHOSTS, Cells, Grid, Mask
from tidewright.systems.water.solver.passes import Later
from tidewright.systems.water.solver.strips import AWAKE, TILE, Modes, tile_counts
from tidewright.systems.water.solver.uniforms import WALL, StepUniforms

LEAST_CELLS = 1 << 16
"""A smaller grid is stepped whole, and so is a side view."""
PERIOD = 6
"""Steps between surveys. In two of them, water runs less than half a tile, and a wave less than a whole one."""
LINGER = 11
"""Surveys for which a tile stays awake, since a standing wave is still for a moment as it turns."""
WET, RESTLESS = 15, 16
"""What a survey finds. `WET` is a bit for each quarter of the tile, row by row."""
Bytes = NDArray[np.uint8]


@dataclass
class TileState:
    ages: Bytes  # surveys until it is asleep
    seen: Bytes  # what the last survey but one found, and what has been touched since
    coming: Bytes  # the same of the last survey
    steps: int = 0  # since that


def is_tiled(grid: Grid) -> bool:
    return grid.dimensions == 2 and grid.rows * grid.columns >= LEAST_CELLS


@kernel
def mark_boxes(boxes: Matrix[np.int32], marks: Matrix[bool]) -> None:
    for at in range(len(boxes)):
        left, right, bottom, top = (
            int(boxes[at, LEFT]),
            int(boxes[at, RIGHT]),
            int(boxes[at, BOTTOM]),
            int(boxes[at, TOP]),
        )
        for row in range(bottom // TILE, (top - 1) // TILE + 1 if left < right and bottom < top else 0):
            for column in range(left // TILE, (right - 1) // TILE + 1):
                marks[row, column] = True


def _spread(flags: Mask, reach: int) -> Mask:
    """Each flag, and those within `reach` along both axes."""
    flags = flags.copy()
    for lines in (flags, flags.T):
        done = 0
        while done < reach:
            shift = min(done + 1, reach - done)
            lines[shift:] |= lines[:-shift]
            lines[:-shift] |= lines[shift:]
            done += shift
    return flags


def _near_water(seen: Bytes) -> Mask:
    """The tiles that have a wet quarter, or touch one."""
    quarters = np.empty((2 * len(seen), 2 * seen.shape[1]), bool)
    for bit in range(4):
        quarters[bit >> 1 :: 2, bit & 1 :: 2] = seen & 1 << bit
    near = _spread(quarters, 1)
    near = near[::2] | near[1::2]
    return np.asarray(near[:, ::2] | near[:, 1::2])


class Tiles:
    """Whatever changes a cell must `touch` it. For a grid that is stepped whole, that does nothing."""

    def __init__(self, grid: Grid, state: TileState | None) -> None:
        self._grid, self.enabled = grid, is_tiled(grid)
        shape = tile_counts(grid.rows, grid.columns)
        unknown = (np.full(shape, value, np.uint8) for value in (LINGER, WET | RESTLESS, WET | RESTLESS))
        self._state = state or TileState(*unknown)
        self._touched: Any = np.zeros(shape, bool)
        self._fed: Mask = np.zeros(shape, bool)
        self._survey: tuple[Cells, Later] | None = None
        self._woken_for: object = None
        self.modes: Modes = np.full(shape, AWAKE, np.uint8)

    def touch(self, boxes: Any) -> None:
        """Rows of left, right, bottom and top, in real cells and within the grid."""
        if self.enabled:
            mark_boxes(boxes, self._touched)

    def touch_box(self, left: int, bottom: int, columns: int, rows: int) -> None:
        self.touch(np.array([(left, left + columns, bottom, bottom + rows)], np.int32))

    def touch_cells(self, cells: Cells) -> None:
        if self.enabled:
            self._touched[self._over(cells)] = True

    def feed(self, cells: Cells) -> None:
        """These have a source, and never sleep."""
        self._fed, self._woken_for = np.zeros_like(self._fed), None
        if self.enabled:
            self._fed[self._over(cells)] = True

    def _over(self, cells: Cells) -> tuple[Cells, Cells]:
        grid = self._grid
        rows, columns = np.divmod(cells, grid.width)
        return np.clip(rows - GHOSTS, 0, grid.rows - 1) // TILE, np.clip(
            columns - GHOSTS, 0, grid.columns - 1
        ) // TILE

    def state(self) -> TileState | None:
        if not self.enabled:
            return None
        self._note_touches()
        self._collect()
        return self._state

    def _note_touches(self) -> None:
        if self._touched.any():
            state, touched = self._state, self._touched
            if (state.seen[touched] != WET | RESTLESS).any():
                self._woken_for = None
            state.seen[touched] = state.coming[touched] = WET | RESTLESS
            touched[:] = False

    def _collect(self) -> None:
        if self._survey is not None:
            (tiles, later), self._survey = self._survey, None
            self._state.coming.reshape(-1)[tiles] |= later.get().ravel()[: len(tiles)].astype(np.uint8)

    def plan_step(self, uniforms: StepUniforms, survey: Callable[[Cells], Later]) -> bool:
        """Call before each step. Returns whether `modes` has changed."""
        state, before = self._state, self.modes
        self._note_touches()
        if state.steps == 0:
            self._collect()
            state.seen, self._woken_for = state.coming.copy(), None
            state.ages -= state.ages > 0
        # The filter of slopes reaches at once over a few depths.
        reach = 1 + math.ceil(uniforms.levels[-1].reach / TILE) if uniforms.levels else 1
        rule = reach, bool(uniforms.features["wind"]), tuple(uniforms.edges[:, 0] != WALL)
        if rule != self._woken_for:
            self._wake(*rule)
            self._woken_for, self.modes = rule, np.minimum(state.ages, AWAKE)
        if state.steps == 0 and (tiles := np.flatnonzero(state.ages)).size:
            state.coming.reshape(-1)[tiles] = 0
            self._survey = tiles, survey(tiles)
        state.steps = (state.steps + 1) % PERIOD
        return self.modes is not before and not np.array_equal(self.modes, before)

    def _wake(self, reach: int, windy: bool, open_edges: tuple[bool, ...]) -> None:
        state = self._state
        stirred = (state.seen & (RESTLESS | WET * windy) > 0) | self._fed
        near = _near_water(state.seen | self._fed * np.uint8(WET))
        wanted = stirred | _spread(stirred, reach) & near
        for is_open, edge in zip(
            open_edges, (wanted[:, 0], wanted[:, -1], wanted[0], wanted[-1]), strict=True
        ):
            edge |= is_open
        if state.steps == 0:  # dry land need not linger
            np.minimum(state.ages, 1, out=state.ages, where=~near)
        state.ages[wanted] = LINGER
