"""What a bot sees, and what it thinks each place on the sea is worth as a target."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

import tidewright as tw
from tidewright.scenes.duel import specials, tuning
from tidewright.scenes.duel.ships import FAR_SHORE, HALF_LENGTH
from tidewright.scenes.duel.waters import STRETCHES, current_at

Floats = NDArray[np.float64]


class SeenShip(NamedTuple):
    team: int
    x: float
    speed: float
    star: bool
    flood: float
    hauling: float = 0.0


class SeenSea(NamedTuple):
    """The sea as one seat sees it, and the season at its castle."""

    seat: int
    season: int
    ship_speed: float
    ships: list[SeenShip]
    floes: list[tuple[float, float]]
    pearls: Sequence[float] = ()
    currents: Sequence[float] = (0.0,) * STRETCHES
    depths: Floats | float = 3.0
    """At each of `LANDINGS`."""


@dataclass(frozen=True)
class Skill:
    lead: float
    """The share of a ship's travel during the flight that it allows for."""
    error: float
    """The deviation of its aim, in metres."""
    hesitation: float
    """The mean wait, in seconds, after the mortar is ready."""
    uses_waves: bool = False
    wary: bool = False
    """Whether, though it never misses on purpose, it shuns a shot whose wave would do it harm."""

    def counted(self, wave_gain: Floats) -> Floats:
        return wave_gain if self.uses_waves else np.minimum(wave_gain, 0.0)


STEP = 0.5
TARGETS = np.arange(tuning.NEAREST_AIM, tuning.WIDTH - tuning.NEAREST_AIM + 0.01, STEP)
LANDINGS = np.arange(4.0, tuning.WIDTH - 4.0 + 0.01, STEP)
ON_WATER = (LANDINGS > tuning.SHORE) & (LANDINGS < FAR_SHORE)
DOUBT = 0.6
"""How far off a forecast of a ship's place may be, in metres."""
CENTRING = 0.03
"""Among equal targets, this prefers the middle one to the leftmost, which would favour one seat."""

# What a miss does to an enemy ship, by how far the ship has sailed past the place: how many metres it is
# carried on, and how much it floods. A ship that sails into the crater is carried out of the other side.
WAVE_DISTANCES = (-16.0, -12.0, -9.0, -6.5, -5.5, -4.5, -4.0, -3.5, -2.5, -1.5, 1.5, 3.0, 11.0)
WAVE_PUSHES = (-0.3, -1.4, -2.1, -3.3, -2.6, -2.9, -0.7, 0.5, 5.0, 5.1, 1.7, 0.9, 0.4)
WAVE_FLOODS = (0.0, 0.1, 0.43, 0.33, 0.73, 1.35, 1.04, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0)
GREAT_WAVE = 3.0
"""How summer's compares."""
DEPTHS, STRENGTHS = (1.0, 2.0, 3.0, 4.5, 7.0), (0.05, 0.6, 1.0, 0.6, 0.35)
"""How a wave compares, by the depth in which it is made."""
SHOAL, SHOAL_LOSS = 1.6, 0.4
"""A wave loses so much of its strength in each metre of water that is shallower than this."""
# How far a miss throws a pearl, by its distance.
PEARL_DISTANCES, PEARL_THROWS = (0.0, 1.0, 3.0, 8.0, 14.0), (0.0, 12.0, 11.0, 5.0, 0.5)

NEW_SHIP = 0.5
"""The worth of a ship at its harbour, where one that is about to arrive is worth 1."""
METRE = 0.03
"""The worth of a metre to a ship that is about to arrive."""
LEAK = 0.35
"""The share of a ship's worth that lies in flooding it without sinking it."""
STAR = 0.7
"""A star's worth, against its ship's."""
PEARL = 0.5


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
        teams, xs, speeds, stars, flood, hauling = np.array(sea.ships, np.float64).reshape(-1, 6).T
        self.flood = np.maximum(flood - tuning.BAILING * time, 0.0)
        self.places, self.sea = places[:, None], sea
        self.way, self.starred, self.enemy = 1 - 2 * teams, stars > 0, teams != sea.seat
        middle = tuning.WIDTH / 2
        cruise = sea.ship_speed + self.way * [current_at(sea.currents, x) for x in xs.tolist()]
        surge = self.way * speeds - cruise  # a wave's push, which soon fades
        travel = (cruise * time + 0.4 * surge) * skill.lead
        sailed = np.minimum(middle + self.way * (xs - middle) + travel, _berths(sea))
        self.past = sailed - (middle + self.way * (self.places - middle))
        self.urgency = np.square((sailed - tuning.HARBOUR) / (FAR_SHORE - tuning.HARBOUR))
        self.side = np.where(self.enemy, 1.0, -1.0) * (sailed < FAR_SHORE)
        self.prize = self.side * (NEW_SHIP + (1 - NEW_SHIP) * self.urgency + PEARL * (hauling > time))
        """What sinking each ship would gain."""

    def wave_gain(self, size: float = 1.0) -> Floats:
        """For each place, what its wave would gain, on both fleets and on the pearls."""
        depths = np.broadcast_to(self.sea.depths, LANDINGS.shape)
        made = size * tw.interp(tw.interp(self.places, LANDINGS, depths), DEPTHS, STRENGTHS)
        shoals = np.cumsum(depths < SHOAL) - (depths < SHOAL) / 2
        ships = self.places + self.way * self.past
        crossed = np.abs(tw.interp(ships, LANDINGS, shoals) - tw.interp(self.places, LANDINGS, shoals))
        strength = made * np.maximum(1 - SHOAL_LOSS * STEP * crossed, 0.0)
        return np.asarray(self._on_ships(strength).sum(axis=1) + self._on_pearls(made[:, 0]))

    def _on_pearls(self, strength: Floats) -> Floats | float:
        gain: Floats | float = 0.0
        for x in self.sea.pearls:
            off = x - self.places[:, 0]
            thrown = x + np.sign(off) * tw.interp(np.abs(off), PEARL_DISTANCES, PEARL_THROWS) * strength
            towards_home = tuning.heading(self.sea.seat) * (tuning.WIDTH / 2 - thrown)
            share = np.clip(towards_home / (tuning.WIDTH / 2 - tuning.HOME_WATER), -1.0, 1.0)
            start = (
                tuning.heading(self.sea.seat)
                * (tuning.WIDTH / 2 - x)
                / (tuning.WIDTH / 2 - tuning.HOME_WATER)
            )
            gain = gain + PEARL * (share * share * share - start * start * start)
        return gain

    def _on_ships(self, strength: Floats) -> Floats:
        flood = self.flood + tw.interp(self.past, WAVE_DISTANCES, WAVE_FLOODS) * strength
        sinks = np.clip((flood - np.maximum(self.flood, 0.8)) / 0.4, 0.0, 1.0)
        harm = sinks * (1 - LEAK * self.flood) + (1 - sinks) * LEAK * (flood - self.flood)
        push = tw.interp(self.past, WAVE_DISTANCES, WAVE_PUSHES) * (0.5 + 0.5 * strength)
        gain = self.prize * harm - self.side * self.urgency * METRE * push
        for left, right in self.sea.floes:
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
    if skill.uses_waves or skill.wary:
        splash = (1 - hit).prod(axis=1) * ON_WATER
        for left, right in sea.floes:
            splash *= (left > LANDINGS) | (right < LANDINGS)
        gain += splash * skill.counted(fleet.wave_gain())
    return np.asarray((CHANCES[sea.seat] * gain).sum(axis=1))


def special_worth(sea: SeenSea, skill: Skill, delay: float = 0.0) -> Floats:
    """For each of `TARGETS`, what the special of the castle's season should gain there."""
    fleet = Forecast(sea, skill, TARGETS, specials.WIND_UP + delay)
    # Counting a ship in part as it nears the rim leaves room for error.
    caught = np.clip((specials.reach(sea.season) + HALF_LENGTH - np.abs(fleet.past)) / DOUBT, 0.0, 1.0)
    caught *= 1 - CENTRING * np.abs(fleet.past)
    if sea.season == tuning.SPRING:
        gain = caught * -fleet.prize * ~(fleet.enemy | fleet.starred)
    elif sea.season == tuning.FALL:
        gain = caught * fleet.prize * fleet.enemy
    else:
        gain = caught * fleet.prize
        if sea.season == tuning.SUMMER and (skill.uses_waves or skill.wary):
            fleet.side, fleet.prize = fleet.side * (caught == 0), fleet.prize * (caught == 0)
            return np.asarray(gain.sum(axis=1) + skill.counted(fleet.wave_gain(GREAT_WAVE)))
    return np.asarray(gain.sum(axis=1))
