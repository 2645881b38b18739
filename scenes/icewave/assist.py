"""The balance assist: a steadier rider, and a drag against the ground that no real river gives."""

from __future__ import annotations

import tidewright as tw
from tidewright.scenes.icewave import river
from tidewright.scenes.icewave.planing import MASS, RAIL_BITES
from tidewright.scenes.icewave.surfer import Surfer

OPTION = tw.Option(
    "assist",
    "Balance assist",
    {"on": "On", "off": "Off"},
    help="Steadies the board, and keeps it on the wave.",
)
COUNTER_LEAN = 0.32
"""Metres of weight a radian of roll. It outweighs the toppling, so a board left alone comes upright."""
WIDEST_COURSE, EASING = 0.35, 0.3
"""Beyond this angle to the stream it eases the turn, by so many metres of weight a radian."""
SIDE_DRAG, STREAM_DRAG = 1.1, 1.0
"""Per second. Leaning the way that the board is going lifts the first."""
POCKET_PULL = 0.75
"""m/s² a metre above the pocket."""


def is_assisted(tree: tw.Tree) -> bool:
    return tree.options.get("assist") != "off"


def help_given(surfer: Surfer, assisted: bool) -> float:
    """From 0 to 1."""
    return 1 - surfer.stagger if assisted else 0.0


def counter_lean(surfer: Surfer) -> float:
    upright = -COUNTER_LEAN * tw.clamp(surfer.roll, -RAIL_BITES, RAIL_BITES) * (1 - abs(surfer.lean.x))
    course = surfer.course
    return upright + EASING * (course - tw.clamp(course, -WIDEST_COURSE, WIDEST_COURSE))


def nose_guard(surfer: Surfer) -> float:
    """How much of a forward lean it takes back, as the board nears the trough where a nose would dive."""
    return tw.clamp((surfer.position.y - river.POCKET_Y) / (river.TROUGH_Y - river.POCKET_Y), 0.0, 1.0) * 0.45


def steadying_force(surfer: Surfer) -> tw.Vector2:
    across, along = surfer.velocity
    driving = max(surfer.lean.x if across > 0 else -surfer.lean.x, 0.0)
    pull = POCKET_PULL * max(river.POCKET_Y - surfer.position.y, 0.0)
    return tw.Vector2(-SIDE_DRAG * across * (1 - 0.6 * driving), pull - STREAM_DRAG * along) * MASS
