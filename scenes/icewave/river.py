"""The rivers: their beds, their landmarks, and the settled flow from which every match starts."""

from __future__ import annotations

import functools
import math
from typing import Any, NamedTuple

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
_SETTLING_TIME, _BENDING_TIME = 12.0, 4.0


class Reach(NamedTuple):
    """A stretch of river. Each is its own mirror image, so neither seat has the better side."""

    title: str
    bow: float = 0.0
    """The metres by which the wave lies upstream at the banks, and downstream in each bowl."""
    bowls: int = 1
    floe_interval: float = 0.0
    """About how many seconds lie between slabs of ice, or 0 for none."""

    def bend(self, x: float) -> float:
        """How far upstream of the landmarks the wave lies here."""
        return self.bow and self.bow * tw.cos(x * (math.tau * self.bowls / WIDTH))


REACHES = {
    "bridge": Reach("Old Bridge"),
    "horseshoe": Reach("Horseshoe", bow=0.6),
    "thaw": Reach("Thaw", bow=0.25, bowls=2, floe_interval=3.5),
}
OPTION = tw.Option(
    "river",
    "River",
    {name: reach.title for name, reach in REACHES.items()},
    help="A straight wave, one bowl, or two bowls and drifting ice.",
)


def reach_of(tree: tw.Tree) -> Reach:
    return REACHES[tree.options.get("river", "bridge")]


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


@functools.cache
def _settled_river(reach: Reach) -> tuple[NDArray[np.floating], ...]:
    """The bed, depth and velocity of every cell. Each line is the settled one, slid along the river."""
    rows = np.arange(ROWS)
    bends = np.array([reach.bend((column + 0.5) * CELL_SIZE) for column in range(COLUMNS // 2)]) / CELL_SIZE
    # The ramp stays where it is, and the kicker moves.
    slid = rows[:, None] + np.clip((rows[:, None] - 12) / 14, 0, 1) * np.concatenate([bends, bends[::-1]])
    bed, depth, speed = (
        tw.interp(slid.ravel(), rows, line).reshape(slid.shape)[::-1] for line in _settled_line()
    )
    velocity = np.stack([0 * speed, -speed], axis=-1)
    if not reach.bow:
        return bed, depth, velocity
    water = tw.Water(bed, depth, CELL_SIZE, None, velocity, FRICTION, backend="numpy", damping=DAMPING)
    water.edges = {"top": INFLOW, "bottom": TAILWATER}
    water.advance(_BENDING_TIME)
    return water.bed, water.depth, water.velocity


class River(tw.Water2D):
    """A walled channel. The scene that holds it calls `lay` before it enters the tree."""

    def __init__(self, name: str | None = None, **properties: Any) -> None:
        super().__init__(name, **properties)
        self.lay(REACHES["bridge"])
        self.cell_size, self.level, self.dispersive = CELL_SIZE, TAILWATER.level, False
        self.friction, self.damping, self.foam_lifetime = FRICTION, DAMPING, 1.2
        self.edges = {"top": INFLOW, "bottom": TAILWATER}

    def lay(self, reach: Reach) -> None:
        self.bed, self.initial_depth, self.initial_velocity = (grid.copy() for grid in _settled_river(reach))


def water_of(tree: tw.Tree) -> tw.Water:
    return tree.root.get_node("Ride/River", River).solver
