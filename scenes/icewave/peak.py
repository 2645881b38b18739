"""The peak: the current is squeezed towards a line that wanders from side to side, and heaps up there."""

from __future__ import annotations

import numpy as np

import tidewright as tw
from tidewright.scenes.icewave import river

REACH = 1.4
"""A surfer within so many metres of its middle is at the peak."""
SPEED, ROOM, LEAST_MOVE = 0.8, 2.6, 2.5
"""It moves at this many m/s, keeps so far from the banks, and goes at least so far before it turns."""
SOURCE_Y, HALF_WIDTH, SQUEEZE = 13.4, 2.6, 1.5
"""Where the current is squeezed towards it, and the most m³/s² with which that is done on each metre."""
TRAVEL_TIME = 0.85
"""From there to the pocket."""
SQUEEZING_TICKS = 3
_ACROSS = np.linspace(-1, 1, 15)[1:-1]
_PUSHES = np.stack([-tw.sin(np.pi * _ACROSS), 0 * _ACROSS], axis=1) * (HALF_WIDTH / 7)


class Peak(tw.Component):
    x: float = river.WIDTH / 2
    """Where it is on the face."""
    source: float = river.WIDTH / 2
    """Where it is being made, and so where it will be."""
    goal: float = river.WIDTH / 2


def peak_of(tree: tw.Tree) -> Peak:
    return tree.world.resource(Peak)


def is_at_peak(tree: tw.Tree, x: float) -> bool:
    return abs(x - peak_of(tree).x) < REACH


class PeakSystem(tw.System):
    stage = tw.Stage.DISTURB_WATER

    def update(self, delta: float) -> None:
        if self.tree.tick % SQUEEZING_TICKS:
            return
        peak, span = peak_of(self.tree), SQUEEZING_TICKS * delta
        while abs(peak.goal - peak.source) < SPEED * span:
            goal = self.tree.get_rng("peak").randf_range(ROOM, river.WIDTH - ROOM)
            peak.goal = goal if abs(goal - peak.source) > LEAST_MOVE else peak.goal
        peak.source += SPEED * span * (1 if peak.goal > peak.source else -1)
        peak.x = tw.lerp(peak.x, peak.source, span / TRAVEL_TIME)
        sources = np.stack([peak.source + _ACROSS * HALF_WIDTH, np.full(len(_ACROSS), SOURCE_Y)], axis=1)
        river.water_of(self.tree).push(sources, _PUSHES * (SQUEEZE * span))
