"""The duel's numbers, in metres and seconds. Seat 0 is on the left."""

from collections.abc import Sequence
from typing import NamedTuple

import tidewright as tw

TEAM_NAMES = ("Red", "Blue")
TEAM_ART = ("red", "blue")
TEAM_COLORS = ("#ff6a52", "#5aa2ff")
LIVES = 5

WIDTH, HEIGHT = 48.0, 27.0
SEA_LEVEL = 7.5

# Distances from a castle's own edge of the screen.
HARBOUR = 5.0
SHORE = 7.2
MORTAR = 5.3
MORTAR_HEIGHT = 15.8
BARREL_LENGTH = 1.4

SEASONS = ("summer", "fall", "winter", "spring")
SUMMER, FALL, WINTER, SPRING = range(4)
ROUND = 4.0
"""The seconds that stand for one round of the board."""
READY_TIME, PAUSE_TIME = 3.0, 4.0
MOST_BOUTS = 7
"""Drawn bouts are played again, but not for ever."""

# The aim starts slowly, so that a tap is a fine adjustment.
FINE_AIM_SPEED, AIM_SPEED, AIM_RAMP = 7.0, 24.0, 0.35
NEAREST_AIM = 8.0
RELOAD = 3.3
EARLY_FIRE = 0.25
"""A press this long before the mortar is ready still fires it."""
FIREBALL_RADIUS = 0.35
FIREBALL_GRAVITY_SCALE = 2.0


class Impact(NamedTuple):
    radius: float
    depth: float
    speed: float
    """Of the water that it throws outwards."""


MISS, BLAST = Impact(2.55, 0.55, 1.4), Impact(2.55, 0.8, 1.5)

SHIP_SIZE = (2.6, 0.8)
SHIP_DRAFT = 0.35
SHIP_DRAG = 2.5
WAVE_DRIFT = 6.0
# A crest floods a ship that meets it head-on, by its height above the bow times its speed.
# Water that is slower than `SLACK` only lifts it.
FLOOD_RATE, FREEBOARD, SLACK = 75.0, 0.345, 0.15
BAILING = 0.08
"""The share of a ship that its crew empties in a second, so that far-off waves add up to nothing."""
SHIPS_AT_START = (13.4, 17.0)
SHIP_GAP = 3.1
"""A ship slows from a metre more than this behind a friend, middle to middle, and stops at this."""
SINKING_TIME = 4.0

FIRST_PEARL, PEARL_INTERVAL = 4.0, 10.0
PEARL_SPREAD = 6.0
"""How far from the middle a pearl may rise."""
PEARL_RISE, HAUL_TIME = 3.0, 5.0
"""Seconds. Both leave time for a shot."""
PEARL_DRAG, PEARL_DRIFT = 1.0, 16.0
HOME_WATER = 13.0
"""A pearl that is washed this near to a castle's edge is that castle's."""
MOST_POWER = 2

# The wind rises until no gunner can keep up, so every bout ends. Launches quicken with the ships' speed,
# which keeps the fleets spread out.
SHIP_SPEED, SPEED_GAIN, GALE = 1.5, 0.016, 0.00018
FIRST_SPACING, LAST_SPACING, CLOSING_TIME = 12.0, 8.4, 65.0
"""Metres from the head of one pair of ships to that of the next, and the seconds in which they close up."""


def ship_speed(time: float) -> float:
    """`time` seconds into a bout."""
    return SHIP_SPEED + (SPEED_GAIN + GALE * time) * time


def launch_interval(time: float) -> float:
    """The seconds from the second ship of one pair to the first of the next."""
    spacing = tw.lerp(FIRST_SPACING, LAST_SPACING, min(time / CLOSING_TIME, 1.0))
    return (spacing - SHIP_GAP) / ship_speed(time)


def leader(scores: Sequence[int]) -> int | None:
    left, right = scores
    return None if left == right else int(right > left)


def heading(seat: int) -> float:
    return 1.0 if seat == 0 else -1.0


def from_edge(seat: int, distance: float) -> float:
    """The x that lies `distance` from a seat's own edge. Given an x, it returns the distance."""
    return distance if seat == 0 else WIDTH - distance


def flight_time(seat: int, target: float) -> float:
    return 1.55 + 0.016 * from_edge(seat, target)


def scatter(seat: int, target: float) -> float:
    """The furthest that a shot can land from its aim."""
    return 0.45 + 0.025 * from_edge(seat, target)
