import math

import numpy as np
import pytest

from tests.scenes.seawatch.voyages import OPEN_SEA, of_kind, ship, voyage
from tidewright import turns
from tidewright.scenes.seawatch import GAME
from tidewright.scenes.seawatch.rules import board, weather
from tidewright.scenes.seawatch.rules import commands as do
from tidewright.scenes.seawatch.rules import events as ev
from tidewright.scenes.seawatch.rules.play import Seawatch
from tidewright.scenes.seawatch.rules.state import Season, Storm


@pytest.fixture
def one_storm(monkeypatch):
    monkeypatch.setattr(weather, "STORMS", 1)

    def over(number, rounds):
        season = Season([], storms=[Storm(*(round(100 * one) for one in board.BERTHS[number]), 0, 0, 99)])
        for _ in range(rounds):
            weather.blow(season, turns.Dice())
        return season

    return over


def test_weather_is_an_option_that_is_on_by_default():
    assert next(iter(GAME.options[1].choices)) == "on"
    assert max(turns.Referee(Seawatch(2)).state.roughness) == 3
    fair = turns.Referee(Seawatch(2, {"weather": "off"})).state
    assert (fair.storms, fair.roughness, fair.sea) == ([], (), {})


def test_a_storm_raises_the_sea_most_at_its_eye(one_storm):
    season, rings = one_storm(104, 3), {}
    for number, distance in board.distances(104).items():
        rings.setdefault(min(distance, 4), []).append(season.roughness_at(number))
    means = [np.mean(ring) for ring in rings.values()]
    assert 3 == means[0] > means[1] > means[2] > means[4] == 0


def test_land_gives_shelter(one_storm):
    season, eye, behind_sardinia, in_the_open = one_storm(19, 1), board.CENTRES[19], 28, 45
    apart = [math.dist(eye, board.CENTRES[number]) for number in (behind_sardinia, in_the_open)]
    assert apart[0] == pytest.approx(apart[1], rel=0.02)
    assert (season.roughness_at(behind_sardinia), season.roughness_at(in_the_open)) == (0, 1)


def test_the_sea_outlasts_its_storm_and_then_settles(one_storm, monkeypatch):
    season, rough_hexes = one_storm(104, 3), []
    monkeypatch.setattr(weather, "STORMS", 0)
    season.storms = []
    for _ in range(8):
        weather.blow(season, turns.Dice())
        rough_hexes.append(np.count_nonzero(season.roughness))
    assert rough_hexes[0] > 3
    assert rough_hexes[-1] == 0


@pytest.mark.parametrize(("roughness", "chance"), [(0, 15), (1, 20), (2, 27), (3, 36)])
def test_rough_water_raises_the_chance_of_distress(roughness, chance):
    for roll, found in ((chance, 2), (chance + 1, 0)):
        referee = voyage(ship(fuel=1), rolls=[roll, 2], roughness=(roughness,) * len(board.CENTRES))
        (search,) = of_kind(referee.play(0, do.Stay()), ev.Searched)
        assert (search.hex, search.roughness, search.chance, search.found) == (
            OPEN_SEA,
            roughness,
            chance,
            found,
        )


@pytest.mark.parametrize("backend", ["compute", pytest.param("fragment", marks=pytest.mark.slow)])
def test_every_back_end_would_decide_the_same(backend):
    def after_five_rounds(backend):
        season, dice = Season([]), turns.Dice(5)
        for _ in range(5):
            weather.blow(season, dice, backend)
        return season.roughness, season.sea["fields"]["depth"].tobytes()

    assert after_five_rounds(backend) == after_five_rounds("numpy")


def test_each_round_logs_a_whole_number_for_every_hex():
    referee = turns.Referee(Seawatch(1), state=voyage(ship(fuel=1)).state)
    (began,) = of_kind(referee.play(0, do.Stay()), ev.RoundBegan)
    assert began.roughness == referee.state.roughness
    assert (len(began.roughness), set(began.roughness)) == (len(board.CENTRES), {0, 1, 2, 3})


def test_matches_do_not_share_a_sea():
    first = turns.Referee(Seawatch(1), 1).state.roughness
    assert turns.Referee(Seawatch(1), 2).state.roughness != first
    assert turns.Referee(Seawatch(1), 1).state.roughness == first
