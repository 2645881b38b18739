"""What a bot sees, and what it thinks each place on the sea is worth as a target."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

import tidewright as tw
from tidewright.scenes.duel import specials, tuning
from tidewright.scenes.duel.ships import FAR_SHORE, HALF_LENGTH

Floats = NDArray[np.float64]


class SeenShip(NamedTuple):
    team: int
    x: float
    speed: float
    star: bool
    flood: float


class SeenSea(NamedTuple):
    """The sea as one seat sees it, and the season at its castle."""

    seat: int
    season: int
    ship_speed: float
    ships: list[SeenShip]
    floes: list[tuple[float, float]]


@dataclass(frozen=True)
class Skill:
    lead: float
    """The share of a ship's travel during the flight that it allows for."""
    error: float
    """The deviation of its aim, in metres."""
    hesitation: float
    """The mean wait, in seconds, after the mortar is ready."""
    uses_waves: bool = False


STEP = 0.5
TARGETS = np.arange(tuning.NEAREST_AIM, tuning.WIDTH - tuning.NEAREST_AIM + 0.01, STEP)
LANDINGS = np.arange(4.0, tuning.WIDTH - 4.0 + 0.01, STEP)
ON_WATER = (LANDINGS > tuning.SHORE) & (LANDINGS < FAR_SHORE)
DOUBT = 0.8
"""How far off a forecast of a ship's place may be, in metres."""
CENTRING = 0.03
"""Among equal targets, this prefers the middle one to the leftmost, which would favour one seat."""

# What a miss does to an enemy ship, by how far the ship has sailed past the place: how many metres it is
# carried on, and how much it floods. A ship that sails into the crater is carried out of the other side.
WAVE_DISTANCES = (-24.0, -14.0, -10.0, -6.0, -4.0, -3.0, -2.0, -1.0, 3.0, 11.0, 24.0)
WAVE_PUSHES = (0.0, -1.2, -2.3, -3.2, -3.7, -3.0, 1.5, 3.0, 1.5, 0.7, 0.0)
WAVE_FLOODS = (0.0, 0.15, 0.35, 0.6, 0.95, 0.85, 0.2, 0.0, 0.0, 0.0, 0.0)
# How that compares for a friend, which meets the smaller wave, and for either in summer's great wave.
BACKWASH, GREAT_WAVE = 0.18, 1.6

NEW_SHIP = 0.5
"""The worth of a ship at its harbour, where one that is about to arrive is worth 1."""
METRE = 0.04
"""The worth of a metre to a ship that is about to arrive."""
LEAK = 0.6
"""The share of a ship's worth that lies in flooding it without sinking it."""
STAR = 0.7
"""A star's worth, against its ship's."""


def _chances(seat: int) -> Floats:
    """For each of `TARGETS`, the chance of each of `LANDINGS`."""
    spread = np.array([[tuning.scatter(seat, x)] for x in TARGETS.tolist()])
    stray = np.abs(LANDINGS - TARGETS[:, None])
    band = np.clip((spread + DOUBT - stray) / (2 * DOUBT), 0.0, 1.0) * (1 - CENTRING * stray)
    return np.asarray(band / band.sum(axis=1, keepdims=True))


CHANCES = [_chances(seat) for seat in (0, 1)]
FLIGHTS = [np.array([[tuning.flight_time(seat, x)] for x in LANDINGS.tolist()]) for seat in (0, 1)]


class Forecast:
    """The fleets as they will lie when something lands at each of `places`. Arrays are (places, ships)."""

    def __init__(self, sea: SeenSea, skill: Skill, places: Floats, time: Floats | float) -> None:
        teams, xs, speeds, stars, self.flood = np.array(sea.ships, np.float64).reshape(-1, 5).T
        self.places, self.floes = places[:, None], sea.floes
        self.way, self.starred, self.enemy = 1 - 2 * teams, stars > 0, teams != sea.seat
        middle = tuning.WIDTH / 2
        surge = self.way * speeds - sea.ship_speed  # a wave's push, which soon fades
        travel = (sea.ship_speed * time + 0.4 * surge) * skill.lead
        sailed = np.minimum(middle + self.way * (xs - middle) + travel, _berths(sea))
        self.past = sailed - (middle + self.way * (self.places - middle))
        self.urgency = ((sailed - tuning.HARBOUR) / (FAR_SHORE - tuning.HARBOUR)) ** 2
        self.side = np.where(self.enemy, 1.0, -1.0) * (sailed < FAR_SHORE)
        self.prize = self.side * (NEW_SHIP + (1 - NEW_SHIP) * self.urgency)
        """What sinking each ship would gain."""

    def wave_gain(self, strength: Floats | float) -> Floats:
        flood = self.flood + tw.interp(self.past, WAVE_DISTANCES, WAVE_FLOODS) * strength
        sinks = np.clip((flood - np.maximum(self.flood, 0.85)) / 0.3, 0.0, 1.0)
        harm = sinks * (1 - LEAK * self.flood) + (1 - sinks) * LEAK * (flood - self.flood)
        push = tw.interp(self.past, WAVE_DISTANCES, WAVE_PUSHES) * np.where(self.past < -2, strength, 1.0)
        gain = self.prize * harm - self.side * self.urgency * METRE * push
        for left, right in self.floes:
            middle = (left + right) / 2
            gain *= (self.places - middle) * (self.places + self.way * self.past - middle) > 0
        return np.asarray(gain)


def _berths(sea: SeenSea) -> list[float]:
    """How far each ship can sail before it joins a queue at the ice."""
    berths = []
    for ship in sea.ships:
        sailed = tuning.from_edge(ship.team, ship.x)
        edges = [tuning.from_edge(ship.team, floe[ship.team]) for floe in sea.floes]
        edge = min((edge for edge in edges if edge > sailed), default=np.inf)
        ahead = sum(
            other.team == ship.team and sailed < tuning.from_edge(ship.team, other.x) < edge
            for other in (sea.ships if edges else ())
        )
        berths.append(max(edge - HALF_LENGTH - ahead * tuning.SHIP_GAP, sailed))
    return berths


def shot_worth(sea: SeenSea, skill: Skill, delay: float) -> Floats:
    """For each of `TARGETS`, what a fireball that is fired after `delay` should gain."""
    fleet = Forecast(sea, skill, LANDINGS, FLIGHTS[sea.seat] + delay)
    hit = np.clip((HALF_LENGTH - np.abs(fleet.past)) / STEP + 0.5, 0.0, 1.0)
    left_to_sink = np.where(fleet.starred, STAR, 1.0 - LEAK * fleet.flood * skill.uses_waves)
    gain = (hit * fleet.prize * left_to_sink).sum(axis=1)
    if skill.uses_waves:
        splash = (1 - hit).prod(axis=1) * ON_WATER
        for left, right in sea.floes:
            splash *= (left > LANDINGS) | (right < LANDINGS)
        gain += splash * fleet.wave_gain(np.where(fleet.enemy, 1.0, BACKWASH)).sum(axis=1)
    return np.asarray((CHANCES[sea.seat] * gain).sum(axis=1))


def special_worth(sea: SeenSea, skill: Skill) -> Floats:
    """For each of `TARGETS`, what the special of the castle's season should gain there."""
    fleet = Forecast(sea, skill, TARGETS, specials.WIND_UP)
    # Counting a ship in part as it nears the rim leaves room for error.
    caught = np.clip((specials.reach(sea.season) + HALF_LENGTH - np.abs(fleet.past)) / DOUBT, 0.0, 1.0)
    caught *= 1 - CENTRING * np.abs(fleet.past)
    if sea.season == tuning.SPRING:
        gain = caught * -fleet.prize * ~(fleet.enemy | fleet.starred)
    elif sea.season == tuning.FALL:
        gain = caught * fleet.prize * fleet.enemy
    else:
        gain = caught * fleet.prize
        if sea.season == tuning.SUMMER and skill.uses_waves:
            gain += (caught == 0) * fleet.wave_gain(GREAT_WAVE)
    return np.asarray(gain.sum(axis=1))
