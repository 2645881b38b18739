"""Ships, fireballs, waves and the controls."""

import itertools

import esper
import pytest

import tidewright as tw
from tidewright.ecs.scene.tree import MotionSystem
from tidewright.scenes.duel import castle, tuning
from tidewright.scenes.duel.fireballs import Fireball, launch_fireball
from tidewright.scenes.duel.ships import SailingSystem, Ship, Wreck, flood_ship
from tidewright.scenes.duel.waves import make_wave


def test_ships_are_found_by_esper_and_stop_without_their_processors(arena):
    ship = arena.ship(0, 10.0, speed=tuning.SHIP_SPEED)
    arena.wait(1)
    ((entity, (_, transform, velocity)),) = esper.get_components(Ship, tw.Transform, tw.Velocity)
    assert entity == ship
    assert transform.position.x == pytest.approx(10 + tuning.SHIP_SPEED, abs=0.1)
    esper.remove_processor(SailingSystem)
    arena.wait(2)
    assert abs(velocity.linear.x) < 0.03
    velocity.linear, before = (5, 0), transform.position
    esper.remove_processor(MotionSystem)
    arena.step(10)
    assert transform.position == before


def test_a_ship_keeps_clear_of_the_friend_ahead_but_sails_through_an_enemy(arena):
    first, second, enemy = arena.ship(0, 20.5), arena.ship(0, 20.0), arena.ship(1, 24.0)
    arena.wait(2.5)
    assert arena.x(first) - arena.x(second) > tuning.SHIP_SIZE[0]
    assert arena.x(enemy) < arena.x(first) - 2
    assert len(arena.afloat()) == 3


def test_ships_are_launched_in_pairs_with_open_water_between(arena):
    arena.duel.practice = False
    arena.step()
    arena.world.despawn(arena.afloat())
    arena.red.until_launch, arena.blue.until_launch, arena.red._pair_started = 0.0, 1e9, False
    arena.runner.step_until(lambda: len(arena.afloat()) == 3)
    inside, between = (a - b for a, b in itertools.pairwise(map(arena.x, arena.afloat())))
    assert tuning.SHIP_GAP < inside < tuning.SHIP_GAP + 1.1
    assert between > 2 * tuning.SHIP_SIZE[0]


def test_the_rising_wind_outruns_any_gunner():
    def ships_per_shot(time):
        return 2 * tuning.RELOAD / (tuning.launch_interval(time) + tuning.SHIP_GAP / tuning.ship_speed(time))

    assert ships_per_shot(0) < 1 < ships_per_shot(40)
    assert ships_per_shot(150) > 3


def test_a_ship_washed_home_stops_at_its_harbour(arena):
    ship = arena.ship(1, tuning.from_edge(1, 6.0), speed=-12.0)
    arena.step(12)
    assert tuning.from_edge(1, arena.x(ship)) == pytest.approx(tuning.HARBOUR, abs=0.1)
    assert arena.blue.lives == tuning.LIVES


@pytest.mark.parametrize(("seat", "target"), [(0, 9.0), (0, 39.0), (1, 9.0), (1, 24.0)])
def test_a_shot_lands_where_it_was_sent(arena, seat, target):
    splashes = arena.hear("splashed")
    launch_fireball(arena.tree, seat, target)
    arena.runner.step_until(lambda: splashes)
    assert [(place.x, team) for place, team in splashes] == [(pytest.approx(target, abs=0.35), seat)]


def test_shots_scatter_over_the_bracket_which_widens_with_distance(arena, monkeypatch):
    targets = []
    monkeypatch.setattr(castle, "launch_fireball", lambda tree, seat, target: targets.append(target))
    arena.runner.press("fire")
    arena.step()
    for aim in (10.0, 38.0):
        arena.red.aim, spread = aim, tuning.scatter(0, aim)
        targets.clear()
        for _ in range(200):
            arena.red.reload = 0.0
            arena.red.work_weapons(arena.duel, 1 / 60)
        assert aim - spread <= min(targets) < aim - 0.9 * spread
        assert aim + spread >= max(targets) > aim + 0.9 * spread
    assert tuning.scatter(0, 38.0) == tuning.scatter(1, 10.0) > 1.5 * tuning.scatter(0, 10.0)


def test_a_direct_hit_sinks_friend_and_foe_and_makes_no_wave(arena):
    arena.becalm()
    friend, foe, neighbour = arena.ship(0, 24.0), arena.ship(1, 24.0), arena.ship(1, 28.0)
    backfires, splashes = arena.hear("backfired"), arena.hear("splashed")
    launch_fireball(arena.tree, 0, 24.0)
    arena.wait(2.2)
    assert arena.world.view(Wreck).entities.tolist() == [friend, foe]
    assert (arena.world.query(Fireball), splashes) == ([], [])
    assert [team for _, team in backfires] == [0]
    arena.wait(2.5)
    assert arena.world.get(friend, tw.Transform).position.y < tuning.SEA_LEVEL - 1
    arena.wait(1.5)
    assert arena.world.view(tw.Hull).entities.tolist() == [neighbour]


def test_a_shot_on_land_fizzles(arena):
    fizzles, splashes = arena.hear("fizzled"), arena.hear("splashed")
    launch_fireball(arena.tree, 0, tuning.WIDTH - tuning.SHORE + 1)
    arena.wait(2.4)
    assert (len(fizzles), splashes, arena.world.query(Fireball)) == (1, [], [])


@pytest.mark.parametrize("seat", [0, 1])
def test_a_miss_sends_the_same_wave_both_ways_and_floods_only_those_that_meet_it(arena, seat):
    arena.becalm()
    way = tuning.heading(seat)
    behind, beyond = arena.ship(seat, 24 - 5 * way), arena.ship(seat, 24 + 5 * way)
    enemy = arena.ship(1 - seat, 24 + 5 * way)
    make_wave(arena.duel, seat, 24.0, tuning.MISS)
    arena.wait(3)
    behind_by, beyond_by, enemy_by = (way * (arena.x(ship) - 24) for ship in (behind, beyond, enemy))
    assert beyond_by > 6 and enemy_by > 6
    assert behind_by == pytest.approx(-enemy_by, abs=0.02)
    assert arena.flood(beyond) == 0
    assert 0.1 < arena.flood(enemy) == pytest.approx(arena.flood(behind), abs=0.02)


def test_a_well_placed_miss_sinks_an_enemy_and_backfires_on_a_friend_as_near(arena):
    for team in (0, 1):
        arena.ship(team, tuning.from_edge(team, 19.6), speed=tuning.SHIP_SPEED)
    make_wave(arena.duel, 0, 24.0, tuning.MISS)
    arena.wait(2)
    assert (arena.afloat(), arena.red.record.swamped, arena.red.record.backfires) == ([], 1, 1)


def test_a_crew_bails(arena):
    ship = arena.ship(0, 10.0)
    flood_ship(arena.world, ship, 0.5)
    arena.wait(1)
    assert arena.flood(ship) == pytest.approx(0.5 - tuning.BAILING)


def test_with_the_solver_stopped_a_miss_moves_and_floods_nothing(arena):
    arena.becalm()
    ship = arena.ship(1, 28.0)
    arena.duel.sea.process_mode = tw.ProcessMode.DISABLED
    make_wave(arena.duel, 0, 24.0, tuning.MISS)
    arena.wait(2)
    assert (arena.x(ship), arena.flood(ship)) == (pytest.approx(28.0, abs=1e-6), 0)


def test_a_flooded_ship_rides_lower_and_sails_as_fast(arena):
    dry, wet = arena.ship(0, 20.0), arena.ship(0, 10.0)
    flood_ship(arena.world, wet, 0.95)
    arena.wait(2.5)
    heights = [arena.world.get(ship, tw.Transform).position.y for ship in (dry, wet)]
    assert heights[0] - heights[1] == pytest.approx(0.25, abs=0.08)
    assert arena.x(dry) - arena.x(wet) == pytest.approx(10, abs=0.2)


@pytest.mark.parametrize(("maker", "backfires"), [(0, 0), (1, 1)])
def test_a_ship_that_fills_sinks_and_it_is_a_backfire_if_the_wave_was_its_own(arena, maker, backfires):
    ship, heard = arena.ship(1, 28.5), arena.hear("backfired")
    flood_ship(arena.world, ship, 0.95)
    make_wave(arena.duel, maker, 24.0, tuning.MISS)
    arena.wait(1.5)
    assert (arena.world.view(Wreck).entities.tolist(), len(heard)) == ([ship], backfires)


def test_a_wave_from_astern_carries_a_ship_onto_the_shore(arena):
    arena.becalm()
    arena.ship(0, tuning.WIDTH - tuning.SHORE - 1.2)
    make_wave(arena.duel, 0, tuning.WIDTH - tuning.SHORE - 6, tuning.MISS)
    arena.wait(2.5)
    assert arena.blue.lives == tuning.LIVES - 1


def test_a_nudge_of_the_mouse_leaves_the_keys_their_aim(arena):
    arena.runner.point((30.0, 12.0))
    arena.runner.tap("left")
    arena.step(3)
    by_keys = arena.red.aim
    for x, aim in ((30.04, by_keys), (30.5, by_keys), (32.0, 32.0), (32.04, 32.04)):
        arena.runner.point((x, 12.0))
        arena.step()
        assert by_keys < 30 and arena.red.aim == pytest.approx(aim, abs=0.01)


def test_each_seat_aims_and_fires_its_own_mortar(arena):
    arena.runner.point((30.0, 12.0), seat=0)
    arena.runner.press("left", seat=1)
    arena.runner.tap("fire", seat=1)
    arena.step(4)
    assert arena.red.aim == 30.0
    assert 27.3 < arena.blue.aim < 27.6, "a tap is a small step"
    assert [fireball.team for _, fireball in arena.world.query(Fireball)] == [1]
    arena.step(56)
    assert arena.blue.aim == tuning.NEAREST_AIM, "holding crosses half the sea in a second"


@pytest.mark.parametrize(("early_by", "shots"), [(tuning.EARLY_FIRE - 0.05, 1), (tuning.EARLY_FIRE + 0.1, 0)])
def test_a_press_just_before_the_reload_ends_still_fires(arena, early_by, shots):
    fired, reloaded = arena.hear("fired"), arena.hear("reloaded")
    arena.red.reload = early_by
    arena.runner.tap("fire")
    arena.step(5)
    assert not fired
    arena.wait(0.5)
    assert (len(fired), len(reloaded)) == (shots, 1)
