"""Decides which tiles of a large grid are stepped. The rest are dry or asleep, and cost nothing.

To its neighbours such a tile is a wall, so no water is lost. Tiles wake well ahead of anything that moves.
One that is to sleep is first `CLOSING`: it is stepped as if it were ice, which stops the flow at its faces.

Every few steps the back end surveys the tiles that are stepped. What it finds is heeded only at the next
survey, so that nothing waits for a GPU. All of this counts steps, and so is the same on every back end.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tidewright.ecs.world.kernels import Matrix, kernel
from tidewright.systems.water.solver.bins import BOTTOM, LEFT, RIGHT, TOP
from tidewright.systems.water.solver.cpu_kernel import NO_LAYER
from tidewright.systems.water.solver.edges import Boundary, WaveMaker
from tidewright.systems.water.solver.grid import F32, GHOSTS, Cells, Grid, Mask, Rectangle, U, V
from tidewright.systems.water.solver.passes import Later
from tidewright.systems.water.solver.strips import (
    AWAKE,
    TILE,
    Modes,
    spread,
    tile_counts,
    tiles_over,
    tiles_with,
)
from tidewright.systems.water.solver.twins import Lake
from tidewright.systems.water.solver.uniforms import DRY, WALL, StepUniforms
from tidewright.systems.water.solver.unrest import find_unrest

LEAST_CELLS = 1 << 16
"""A smaller grid is stepped whole, and so is a side view."""
PERIOD = 6
"""Steps between surveys. In two of them, water runs less than half a tile, and a wave less than one."""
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


def first_state(grid: Grid, layers: Mapping[str, F32]) -> TileState:
    """For water that has not been surveyed. What is quite still and quite level starts asleep.

    It clears the flow's corner ghosts, as a step would, since their tiles may never be stepped.
    """
    for rows, columns in itertools.product((slice(GHOSTS), slice(-GHOSTS, None)), repeat=2):
        grid.unfold(layers["flow"])[:, rows, columns] = 0
    flow: Any = layers["flow"]
    lake = Lake(
        grid.columns, grid.rows, grid.width, grid.first, flow, NO_LAYER, layers.get("froth", NO_LAYER)
    )
    moving = tiles_with((grid.inner(flow[U]) != 0) | (grid.inner(flow[V]) != 0))
    tiles, found = np.arange(moving.size), np.zeros(moving.size, np.float32)
    find_unrest(lake, tiles, np.float32(0), DRY, found)
    seen = found.astype(np.uint8).reshape(moving.shape) | moving * np.uint8(RESTLESS)
    return TileState(np.zeros_like(seen), seen, seen.copy())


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


def _near_water(seen: Bytes) -> Mask:
    """The tiles that have a wet quarter, or touch one."""
    quarters = np.empty((2 * len(seen), 2 * seen.shape[1]), bool)
    for bit in range(4):
        quarters[bit >> 1 :: 2, bit & 1 :: 2] = seen & 1 << bit
    near = spread(quarters, 1)
    near = near[::2] | near[1::2]
    return np.asarray(near[:, ::2] | near[:, 1::2])


def _inlets(uniforms: StepUniforms, boundaries: Sequence[Boundary]) -> tuple[float, ...]:
    """For each side, the height of the bed below which water may come in."""
    return tuple(
        -math.inf if kind == WALL else math.inf if isinstance(boundary.edge, WaveMaker) else level
        for boundary, (kind, level, *_) in zip(boundaries, uniforms.edges.tolist(), strict=True)
    )


class Tiles:
    """Whatever changes a cell must `touch` it. A grid that is stepped whole has no `state`."""

    def __init__(self, grid: Grid, state: TileState | None) -> None:
        self._grid, self.enabled = grid, state is not None
        shape = tile_counts(grid.rows, grid.columns)
        self._state = state or TileState(*np.full((3, *shape), LINGER, np.uint8))
        self._changed: Mask = np.zeros(shape, bool)  # since anyone asked
        self._untaken = {
            reader: np.zeros(shape, bool)
            for reader in ("drawing", "survey", "snapshots", "dye", "high water")
        }
        self._stirred = False  # whether it has been stepped since then, or if it is stepped whole, touched
        self._touched: Any = np.zeros(shape, bool)
        self._fed: Mask = np.zeros(shape, bool)
        self._survey: tuple[Cells, Later] | None = None
        self._woken_for: object = None
        self.modes: Modes = np.minimum(self._state.ages, AWAKE)

    def touch(self, boxes: Any) -> None:
        """Rows of left, right, bottom and top, in real cells and within the grid."""
        if self.enabled:
            mark_boxes(boxes, self._touched)
        else:
            self._stirred = True

    def touch_box(self, left: int, bottom: int, columns: int, rows: int) -> None:
        self.touch(np.array([(left, left + columns, bottom, bottom + rows)], np.int32))

    def touch_cells(self, cells: Cells) -> None:
        if self.enabled:
            self._touched[tiles_over(self._grid, cells)] = True
        else:
            self._stirred = True

    def take_changes(self, reader: str) -> Mask:
        """The tiles that may have changed since this reader last asked."""
        changed = self._changed | self._touched | (self.modes > 0) & self._stirred
        self._changed[:] = self._stirred = False
        for untaken in self._untaken.values():
            untaken |= changed
        found, self._untaken[reader] = self._untaken[reader], np.zeros_like(changed)
        return found

    def take_box(self, reader: str) -> Rectangle:
        """Round the real cells of `take_changes`."""
        grid = self._grid
        if not self.enabled:
            return Rectangle(GHOSTS, grid.ghost_rows, grid.columns, grid.rows)
        return self._box_round(self.take_changes(reader))

    def stir_stepped(self) -> Rectangle:
        """Note that the stepped tiles have changed, without waking them. Returns a box round them."""
        self._stirred = True
        return self._box_round(self.modes > 0)

    def _box_round(self, tiles: Mask) -> Rectangle:
        grid, (rows, columns) = self._grid, tiles.nonzero()
        if not rows.size:
            return Rectangle(0, 0, 0, 0)
        left, bottom = int(columns.min()) * TILE, int(rows.min()) * TILE
        right, top = (
            min(int(columns.max() + 1) * TILE, grid.columns),
            min(int(rows.max() + 1) * TILE, grid.rows),
        )
        return Rectangle(left + GHOSTS, bottom + GHOSTS, right - left, top - bottom)

    def survey_edges(self, bed: F32) -> None:
        """Note its lowest cell in each tile along each side."""
        if self.enabled:
            sides = bed[:, 0], bed[:, -1], bed[0], bed[-1]
            self._edge_beds = [np.minimum.reduceat(one, np.arange(0, len(one), TILE)) for one in sides]
            self._woken_for = None

    def feed(self, cells: Cells) -> None:
        """These have a source, and never sleep."""
        self._fed, self._woken_for = np.zeros_like(self._fed), None
        if self.enabled:
            self._fed[tiles_over(self._grid, cells)] = True

    def catch_up(self) -> None:
        """Call before reading its state."""
        self._note_touches()
        self._collect()

    def _note_touches(self) -> None:
        if self._touched.any():
            state, touched = self._state, self._touched
            if (state.seen[touched] != WET | RESTLESS).any():
                self._woken_for = None
            state.seen[touched] = state.coming[touched] = WET | RESTLESS
            self._changed |= touched
            touched[:] = False

    def _collect(self) -> None:
        if self._survey is not None:
            (tiles, later), self._survey = self._survey, None
            self._state.coming.reshape(-1)[tiles] |= later.get().ravel()[: len(tiles)].astype(np.uint8)

    def plan_step(
        self, uniforms: StepUniforms, boundaries: Sequence[Boundary], survey: Callable[[Cells], Later]
    ) -> bool:
        """Call before each step. Returns whether `modes` has changed."""
        state, before, self._stirred = self._state, self.modes, True
        if not self.enabled:
            return False
        self._note_touches()
        if state.steps == 0:
            self._collect()
            state.seen, self._woken_for = state.coming.copy(), None
            state.ages -= state.ages > 0
        # The filter of slopes reaches at once over a few depths.
        reach = 1 + math.ceil(uniforms.levels[-1].reach / TILE) if uniforms.levels else 1
        rule = reach, bool(uniforms.features["wind"]), _inlets(uniforms, boundaries)
        if rule != self._woken_for:
            self._wake(*rule)
            self._changed |= before > 0
            self._woken_for, self.modes = rule, np.minimum(state.ages, AWAKE)
        if state.steps == 0 and (tiles := np.flatnonzero(state.ages)).size:
            state.coming.reshape(-1)[tiles] = 0
            self._survey = tiles, survey(tiles)
        state.steps = (state.steps + 1) % PERIOD
        return self.modes is not before and not np.array_equal(self.modes, before)

    def _wake(self, reach: int, windy: bool, inlets: tuple[float, ...]) -> None:
        state = self._state
        stirred = (state.seen & (RESTLESS | WET * windy) > 0) | self._fed
        near = _near_water(state.seen | self._fed * np.uint8(WET))
        wanted = stirred | spread(stirred, reach) & near
        sides = (wanted.T, near.T), (wanted.T[::-1], near.T[::-1]), (wanted, near), (wanted[::-1], near[::-1])
        for side, ((lines, wet), inlet, beds) in enumerate(zip(sides, inlets, self._edge_beds, strict=True)):
            if inlet > -math.inf:  # what comes in must not meet a wall before the next survey is heeded
                narrow = side % 2 and (self._grid.rows if side > 1 else self._grid.columns) % TILE
                lines[: 2 if narrow else 1] |= spread((beds < inlet)[None], 1)[0] | wet[0]
        if state.steps == 0:  # dry land need not linger
            np.minimum(state.ages, 1, out=state.ages, where=~near)
        state.ages[wanted] = LINGER
