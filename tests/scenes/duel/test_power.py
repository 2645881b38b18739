"""Pearls, and what a cast costs."""

import pytest

from tidewright.scenes.duel import specials, tuning
from tidewright.scenes.duel.castle import Castle
from tidewright.scenes.duel.duel import Duel
from tidewright.scenes.duel.pearls import Pearl, float_pearl
from tidewright.scenes.duel.ships import Ship, sink_ship
from tidewright.scenes.duel.waves import make_wave


def test_pearls_rise_near_the_middle_at_set_times(arena):
    arena.duel.practice, risen = False, arena.hear("pearl_rose")
    for count, time in enumerate((4, 14, 24)):
        arena.duel.phase_time = time - 0.03
        arena.step()
        assert len(risen) == count
        arena.step()
    assert [abs(place.x - 24) <= tuning.PEARL_SPREAD for (place,) in risen] == [True] * 3


def test_a_ship_hauls_a_pearl_in_and_the_power_comes_only_then(arena):
    arena.becalm()
    ship, collected = arena.ship(1, 24.5), arena.hear("collected")
    float_pearl(arena.duel, 24.0, rising=0.5)
    arena.wait(0.3)
    assert not arena.world.get(ship, Ship).hauling
    arena.wait(tuning.HAUL_TIME)
    assert (arena.blue.power, arena.world.query(Pearl)) == (0, [])
    arena.wait(0.5)
    assert (arena.red.power, arena.blue.power, arena.blue.record.pearls, len(collected)) == (0, 1, 1, 1)


def test_a_ship_drops_its_pearl_if_it_sinks_and_delivers_it_if_it_lands(arena):
    sunk, landed = arena.ship(0, 20.0), arena.ship(0, tuning.WIDTH - tuning.SHORE + 0.1)
    for ship in (sunk, landed):
        arena.world.get(ship, Ship).hauling = 3.0
    sink_ship(arena.tree, sunk, 1)
    arena.step()
    assert [round(arena.x(pearl)) for pearl, _ in arena.world.query(Pearl)] == [20]
    assert (arena.red.power, arena.red.record.landed, arena.blue.record.hit) == (1, 1, 1)


def test_a_full_castles_ships_leave_a_pearl_alone(arena):
    arena.red.power = tuning.MOST_POWER
    arena.ship(0, 24.0)
    float_pearl(arena.duel, 24.0, rising=0.0)
    arena.step(12)
    assert len(arena.world.query(Pearl)) == 1


@pytest.mark.parametrize("seat", [0, 1])
def test_a_wave_washes_a_pearl_home_whoever_made_it(arena, seat):
    arena.duel.raise_pearl(tuning.from_edge(seat, 19.0))
    make_wave(arena.duel, 0, tuning.from_edge(seat, 21.5), tuning.MISS)
    arena.runner.step_until(lambda: not arena.world.query(Pearl), 240)
    assert [castle.power for castle in arena.duel.castles] == [seat == 0, seat == 1]


def test_ice_takes_a_pearl(arena):
    arena.duel.raise_pearl(24.0)
    arena.strike(tuning.WINTER, 0, 24.0)
    arena.step(6)
    assert (arena.world.query(Pearl), arena.red.power) == ([], 0)


def test_a_cast_takes_the_place_of_a_shot_and_strikes_exactly_at_the_aim(arena):
    casts, strikes, fired = map(arena.hear, ("cast", "struck", "fired"))
    arena.red.aim, arena.red.reload, arena.red.power = 31.0, 0.5, 2
    arena.runner.tap("cast")
    arena.runner.tap("cast", seat=1)
    arena.wait(0.4)
    assert (casts, arena.red.power) == ([], 2), "not while it reloads, nor without power"
    arena.runner.tap("cast")
    arena.runner.press("fire")
    arena.wait(0.2)
    assert (casts, strikes, arena.red.power) == ([((31.0, tuning.SEA_LEVEL), 0, tuning.SUMMER)], [], 1)
    arena.wait(specials.WIND_UP)
    assert (strikes, fired) == (casts, [])
    assert arena.red.reload == pytest.approx(tuning.RELOAD - 0.9, abs=0.05)


def test_an_old_saves_token_is_a_casts_worth_of_power():
    fields = {"token": True}
    Castle._migrate(fields, 1)
    assert fields == {"power": 1, "_asked": ""}


@pytest.mark.parametrize(("time", "due"), [(0.0, 4.0), (3.9, 4.0), (50.0, 54.0)])
def test_an_old_save_is_not_owed_the_pearls_that_it_missed(time, due):
    fields = {"phase_time": time, "next_roll": 64.0}
    Duel._migrate(fields, 1)
    assert fields == {"phase_time": time, "next_pearl": due}
