"""The balance assist: a rider who eases a wild turn, and a drag against the ground that no real river gives.

It slows whatever goes wrong, and holds the board to no place.
"""

from __future__ import annotations

import tidewright as tw
from tidewright.scenes.icewave import river
from tidewright.scenes.icewave.planing import MASS
from tidewright.scenes.icewave.surfer import Surfer

OPTION = tw.Option(
    "assist",
    "Balance assist",
    {"on": "On", "off": "Off"},
    help="Slows a drift, and forgives knocks and landings.",
)
WIDEST_COURSE, EASING = 0.35, 0.3
"""Beyond this angle to the stream it eases the turn, by so many metres of weight a radian."""
PATIENCE = 3.0
"""After so many seconds with no lean, it lets go in another."""
SIDE_DRAG, STREAM_DRAG = 0.65, 0.6
"""Per second. Leaning the way that the board is going lifts the first."""


def is_assisted(tree: tw.Tree) -> bool:
    return tree.options.get("assist") != "off"


def help_given(surfer: Surfer, assisted: bool) -> float:
    """From 0 to 1."""
    return (1 - surfer.stagger) * tw.clamp(PATIENCE + 1 - surfer.unsteered) if assisted else 0.0


def counter_lean(surfer: Surfer) -> float:
    course = surfer.course
    return EASING * (course - tw.clamp(course, -WIDEST_COURSE, WIDEST_COURSE))


def nose_guard(surfer: Surfer) -> float:
    """How much of a forward lean it takes back, as the board nears the trough where a nose would dive."""
    return tw.clamp((surfer.face_y - river.POCKET_Y) / (river.TROUGH_Y - river.POCKET_Y), 0.0, 1.0) * 0.45


def steadying_force(surfer: Surfer) -> tw.Vector2:
    across, along = surfer.velocity
    driving = max(surfer.lean.x if across > 0 else -surfer.lean.x, 0.0)
    return tw.Vector2(-SIDE_DRAG * across * (1 - 0.6 * driving), -STREAM_DRAG * along) * MASS
