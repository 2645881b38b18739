"""The river: its bed, its landmarks, and the settled flow from which every match starts."""

from __future__ import annotations

import functools
from typing import Any

import numpy as np
from numpy.typing import NDArray

import tidewright as tw

CELL_SIZE = 0.3
"""Coarse enough that the solver takes one step a tick."""
COLUMNS, ROWS = 40, 60
WIDTH, LENGTH = COLUMNS * CELL_SIZE, ROWS * CELL_SIZE
TROUGH_Y, POCKET_Y, CREST_Y = 9.8, 7.4, 4.7
"""The foot of the face, the easiest place to ride it, and its top. The river runs towards y = 0."""
INFLOW = tw.Inflow(2.0, depth=0.42)
TAILWATER = tw.FixedLevel(1.55)
FRICTION, DAMPING = 0.003, 0.01

# The bed's rise per metre, by distance from the inflow: a ramp, a kicker, and a step down into a pool.
_GRADES = (
    (0.0, -0.02), (1.0, -0.04), (3.0, -0.28), (6.3, -0.28), (8.2, 0.0), (9.8, 0.17), (13.0, 0.36),
    (13.3, 0.3), (13.8, -3.0), (14.1, -3.0), (14.5, 0.0),
)  # fmt: skip
_SETTLING_TIME = 12.0


@functools.cache
def _settled_line() -> tuple[NDArray[np.floating], ...]:
    """The bed, depth and speed down one line of the river, from the inflow."""
    fine, centres = np.arange(round(LENGTH * 100)) / 100, (np.arange(ROWS) + 0.5) * CELL_SIZE
    distances, grades = np.array(_GRADES).T
    heights = np.cumsum(tw.interp(fine, distances, grades)) / 100
    bed = tw.interp(centres, fine, heights - tw.interp(LENGTH - TROUGH_Y, fine, heights))
    # It must start as a torrent, or the pool drowns the kicker.
    depth = np.where(centres < LENGTH - CREST_Y + 0.5, 0.35, TAILWATER.level - bed)
    velocity = np.stack([INFLOW.discharge / depth, 0 * depth], axis=-1)
    line = tw.Water(
        bed[None], depth[None], CELL_SIZE, None, velocity[None], FRICTION, backend="numpy", damping=DAMPING
    )
    line.edges = {"left": INFLOW, "right": TAILWATER}
    line.advance(_SETTLING_TIME)
    return line.bed[0], line.depth[0], line.velocity[0, :, 0]


def resting_surface(y: float) -> float:
    """The height of the undisturbed surface, in metres."""
    bed, depth, _ = _settled_line()
    return tw.interp((LENGTH - y) / CELL_SIZE - 0.5, np.arange(ROWS), bed + depth)


class River(tw.Water2D):
    """A walled channel, the same from bank to bank."""

    def __init__(self, name: str | None = None, **properties: Any) -> None:
        super().__init__(name, **properties)
        bed, depth, speed = (np.tile(line[::-1, None], COLUMNS) for line in _settled_line())
        self.bed, self.initial_depth = bed, depth
        self.initial_velocity = np.stack([0 * speed, -speed], axis=-1)
        self.cell_size, self.level, self.dispersive = CELL_SIZE, TAILWATER.level, False
        self.friction, self.damping, self.foam_lifetime = FRICTION, DAMPING, 1.2
        self.edges = {"top": INFLOW, "bottom": TAILWATER}


def water_of(tree: tw.Tree) -> tw.Water:
    return tree.root.get_node("Ride/River", River).solver
