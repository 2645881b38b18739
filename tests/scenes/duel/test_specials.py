"""The calendar and the four specials."""

import numpy as np
import pytest

import tidewright as tw
from tidewright.scenes.duel import specials, tuning
from tidewright.scenes.duel.fireballs import launch_fireball
from tidewright.scenes.duel.ships import HALF_LENGTH, Ship, flood_ship
from tidewright.scenes.duel.tuning import FALL, SPRING, SUMMER, WINTER
from tidewright.scenes.duel.waves import make_wave


def start_of(round_number):
    return (round_number - 1) * tuning.ROUND


def turn_to(arena, time):
    arena.duel.seasons.advance(time - arena.duel.seasons.clock)


def test_the_castles_follow_the_boards_calendar(arena):
    seasons, turns = arena.duel.seasons, arena.hear("season_turned")
    left = [SUMMER] * 3 + [FALL] * 4 + [WINTER] * 4 + [SPRING] * 4 + [SUMMER] * 3
    right = [*left[1:], SUMMER]
    for number, expected in enumerate(zip(left, right, strict=True), 1):
        for time in (start_of(number) + 0.05, start_of(number + 1) - 0.05):
            turn_to(arena, time)
            assert (seasons.of_castle(0), seasons.of_castle(1)) == expected, f"round {number}"
    assert turns == [(FALL,), (WINTER,), (SPRING,), (SUMMER,), (FALL,)]


def test_a_front_sweeps_from_beyond_the_right_edge_to_beyond_the_left(arena):
    seasons, fronts = arena.duel.seasons, []
    while seasons.left == SUMMER:
        seasons.advance(1 / 60)
        if seasons.left != seasons.right:
            fronts.append(seasons.front)
            assert (seasons.at(seasons.front - 0.1), seasons.at(seasons.front + 0.1)) == (SUMMER, FALL)
    assert fronts[0] > tuning.WIDTH + 5 and fronts[-1] < -5
    assert fronts == sorted(fronts, reverse=True)


def test_in_round_7_the_left_castle_casts_lightning_and_the_right_one_ice(arena):
    casts = arena.hear("cast")
    turn_to(arena, start_of(7) + 2)
    arena.red.aim, arena.blue.aim = 38.0, 10.0
    for castle in arena.duel.castles:
        castle.power = 1
        arena.runner.tap("cast", seat=castle.seat)
    arena.step()
    assert [(team, season) for _, team, season in casts] == [(0, FALL), (1, WINTER)]


@pytest.mark.parametrize(("season", "friend_lives"), [(SUMMER, False), (FALL, True), (WINTER, False)])
def test_a_special_sinks_what_it_touches_through_stars_and_only_lightning_spares_friends(
    arena, season, friend_lives
):
    edge, backfires = specials.reach(season) + HALF_LENGTH, arena.hear("backfired")
    friend = arena.ship(0, 24.0, star=True)
    arena.ship(1, 24 - edge + 0.1, star=True)
    outside = arena.ship(1, 24 + edge + 0.1)
    arena.strike(season, 0, 24.0)
    assert arena.afloat() == [friend] * friend_lives + [outside]
    assert len(backfires) == (not friend_lives)


def test_summers_great_wave_goes_both_ways_alike(arena):
    arena.becalm()
    left, right = arena.ship(1, 18.0), arena.ship(0, 30.0)
    arena.strike(SUMMER, 0, 24.0)
    arena.wait(4)
    assert 18 - arena.x(left) > 3
    assert 18 - arena.x(left) == pytest.approx(arena.x(right) - 30, abs=0.05)


def test_spring_stars_only_friends_and_a_star_takes_one_fireball_without_a_wave(arena):
    arena.becalm()
    friend, foe, far = arena.ship(1, 21.0), arena.ship(0, 26.0), arena.ship(1, 30.0)
    starred, broken, splashes = map(arena.hear, ("starred", "star_broke", "splashed"))
    for _ in range(2):
        arena.strike(SPRING, 1, 24.0)
    assert arena.world.view(Ship)[Ship.star].tolist() == [True, False, False]
    assert [(round(place.x), team) for place, team in starred] == [(21, 1)]
    launch_fireball(arena.tree, 0, 21.0)
    arena.wait(0.5)
    launch_fireball(arena.tree, 0, 21.0)
    arena.runner.step_until(lambda: broken)
    assert arena.afloat() == [friend, foe, far]
    arena.wait(0.6)
    assert (arena.afloat(), len(broken), splashes) == ([foe, far], 1, [])


def test_a_star_bails_out_a_ship_that_fills(arena):
    ship = arena.ship(1, 30.0, star=True)
    flood_ship(arena.world, ship, 0.95)
    make_wave(arena.duel, 0, 24.0, tuning.MISS)
    arena.wait(2)
    assert arena.afloat() == [ship]
    assert not arena.world.get(ship, Ship).star and arena.flood(ship) < 0.7


def frozen_span(arena):
    cells = np.flatnonzero(arena.duel.sea.solver.frozen[0]) * arena.duel.sea.cell_size
    return (cells.min(), cells.max() + arena.duel.sea.cell_size) if len(cells) else None


def test_ice_is_the_water_itself_and_stops_both_fleets_until_the_thaw(arena):
    red, blue, thaws = arena.ship(0, 19.0), arena.ship(1, 29.0), arena.hear("thawed")
    arena.strike(WINTER, 0, 24.0)
    (floe,) = arena.duel.floes
    assert frozen_span(arena) == pytest.approx((floe.left, floe.right), abs=0.15)
    arena.world.get(red, tw.Velocity).linear = (15, 0)
    arena.wait(tuning.ROUND + 0.1)
    assert arena.x(red) == pytest.approx(floe.left - HALF_LENGTH, abs=0.1)
    assert arena.x(blue) == pytest.approx(floe.right + HALF_LENGTH, abs=0.1)
    arena.duel.seasons.start_in(SPRING)
    arena.wait(1.5)
    assert (arena.duel.floes, frozen_span(arena), thaws) == ([], None, [(floe.middle, floe.width)])
    assert arena.x(red) > floe.left and arena.x(blue) < floe.right


def test_ice_reflects_waves_like_a_mirror(arena):
    def surface(frozen):
        arena.duel.clear_sea()
        if frozen:
            arena.strike(WINTER, 0, 26 + specials.reach(WINTER))
        make_wave(arena.duel, 0, 18.0, tuning.MISS)
        arena.wait(4)
        return arena.duel.sea.solver.surface[0] - arena.duel.sea.level

    open_sea, iced = surface(frozen=False), surface(frozen=True)
    edge, span = (round(metres / arena.duel.sea.cell_size) for metres in (26, 10))
    would_have_passed, echo = open_sea[edge : edge + span], (iced - open_sea)[edge - span : edge]
    assert np.abs(would_have_passed).max() > 0.25 and np.abs(iced[edge:]).max() < 1e-4
    assert np.corrcoef(echo[::-1], would_have_passed)[0, 1] > 0.9
    assert echo.std() == pytest.approx(would_have_passed.std(), rel=0.2)


def test_a_fireball_on_ice_does_nothing(arena):
    arena.strike(WINTER, 0, 20.0)
    fizzles, before = arena.hear("fizzled"), arena.duel.sea.solver.surface
    launch_fireball(arena.tree, 1, 20.0)
    arena.wait(2.3)
    assert [(round(place.x), team) for place, team in fizzles] == [(20, 1)]
    assert np.array_equal(arena.duel.sea.solver.surface, before)


def test_ice_across_a_harbour_makes_its_launches_wait(arena):
    arena.strike(WINTER, 1, tuning.NEAREST_AIM)
    arena.duel.practice = False
    arena.wait(0.5)
    assert arena.world.view(Ship)[Ship.team].tolist() == [1]
    arena.duel.floes[0].age = tuning.ROUND
    arena.duel.seasons.start_in(SPRING)
    arena.step(2)
    assert arena.world.view(Ship)[Ship.team].tolist() == [1, 0]


def test_ice_melts_as_spring_reaches_its_last_part(arena):
    for x in (14.0, 34.0):
        arena.strike(WINTER, 0, x)
    west, east = arena.duel.floes
    west.age = east.age = tuning.ROUND
    turn_to(arena, start_of(11))
    melted_at = []
    while arena.duel.floes:
        count = len(arena.duel.floes)
        arena.duel.seasons.advance(0.05)
        arena.step()
        melted_at += [arena.duel.seasons.front] * (count - len(arena.duel.floes))
    assert melted_at == pytest.approx([east.left, west.left], abs=0.6)
    assert arena.duel.seasons.clock < start_of(12)


def test_ice_that_is_cast_outside_winter_lasts_a_round(arena):
    arena.strike(WINTER, 0, 34.0)
    arena.duel.seasons.start_in(SPRING)
    assert arena.runner.step_until(lambda: not arena.duel.floes) == pytest.approx(tuning.ROUND * 60, abs=2)


@pytest.mark.parametrize("second", [22.0, 27.0])
def test_floes_with_no_room_for_a_ship_between_them_join_and_melt_as_one(arena, second):
    for x in (20.0, second):
        arena.strike(WINTER, 0, x)
    (floe,), reach = arena.duel.floes, specials.reach(WINTER)
    assert frozen_span(arena) == pytest.approx((20 - reach, second + reach), abs=0.15)
    floe.age = tuning.ROUND
    arena.duel.seasons.start_in(SPRING)
    arena.step()
    assert frozen_span(arena) is None
