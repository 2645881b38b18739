import esper
import numpy as np
import pytest

import tidewright as tw
from tidewright.match import Match
from tidewright.scenes.duel import GAME, tuning
from tidewright.scenes.duel.fireballs import Fireball, launch_fireball
from tidewright.scenes.duel.ships import SailingSystem, Ship, Wreck, launch_ship


@pytest.fixture
def duel():
    """Two idle humans, and an empty sea on which nothing more is launched."""
    with Match(GAME, 1, ["human", "human"], "numpy") as match:
        tree = match.tree
        for castle in tree.current_scene.castles:
            castle.until_launch = 1e9
        tree.world.despawn(tree.world.view(Ship).entities)
        tree.step()
        yield tree


def x_of(tree, entity):
    return tree.world.get(entity, tw.Transform).position.x


def becalm(tree, team, x):
    """A ship that only floats."""
    if esper.get_processor(SailingSystem):
        tree.remove_system(SailingSystem)
    ship = launch_ship(tree.world, team, x)
    tree.world.get(ship, tw.Velocity).linear = (0, 0)
    return ship


def test_ships_are_found_by_esper_and_stop_without_their_processors(duel):
    ship = launch_ship(duel.world, 0, 10.0)
    duel.step(120)
    ((entity, (_, transform, velocity)),) = esper.get_components(Ship, tw.Transform, tw.Velocity)
    assert entity == ship
    assert transform.position.x == pytest.approx(10 + 2 * tuning.SHIP_SPEED, abs=0.3)
    esper.remove_processor(SailingSystem)
    duel.step(400)
    assert abs(velocity.linear.x) < 0.03
    velocity.linear, before = (5, 0), transform.position
    esper.remove_processor(tw.MotionSystem)
    duel.step(10)
    assert transform.position == before


def test_a_miss_lifts_tilts_and_carries_ships_away_on_both_sides(duel):
    left, right = becalm(duel, 0, 19.5), becalm(duel, 1, 28.5)
    launch_fireball(duel, 0, 24.0)
    highest = steepest = 0.0
    for _ in range(480):
        duel.step()
        transform = duel.world.get(left, tw.Transform)
        highest = max(highest, transform.position.y - tuning.SEA_LEVEL)
        steepest = max(steepest, abs(transform.rotation))
    assert x_of(duel, left) < 19.5 - 1.5
    assert x_of(duel, right) > 28.5 + 1.5
    assert highest > 0.2
    assert 0.1 < steepest < 1.0
    assert len(duel.world.view(Ship)) == 2


def test_with_the_solver_stopped_a_miss_moves_nothing(duel):
    ship = becalm(duel, 0, 19.5)
    duel.root.get_node("Duel/Sea").process_mode = tw.ProcessMode.DISABLED
    launch_fireball(duel, 0, 24.0)
    duel.step(300)
    assert x_of(duel, ship) == pytest.approx(19.5, abs=1e-6)


def test_a_direct_hit_sinks_friend_and_foe_but_not_a_neighbour(duel):
    friend, foe, neighbour = becalm(duel, 0, 24.0), becalm(duel, 1, 24.0), becalm(duel, 1, 28.0)
    launch_fireball(duel, 0, 24.0)
    duel.step(150)
    assert duel.world.view(Wreck).entities.tolist() == [friend, foe]
    assert duel.world.query(Fireball) == []
    duel.step(150)
    assert duel.world.get(friend, tw.Transform).position.y < tuning.SEA_LEVEL - 1
    duel.step(150)
    assert duel.world.view(tw.Hull).entities.tolist() == [neighbour]


@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.parametrize("target", [9.0, 24.0, 39.0])
def test_a_shot_lands_where_it_was_aimed(duel, seat, target):
    landed = []
    duel.root.get_node("Duel/Events").splashed.connect(lambda place, team: landed.append(place.x))
    launch_fireball(duel, seat, target)
    duel.step(150)
    assert landed == [pytest.approx(target, abs=0.35)]


def test_each_arrival_takes_a_life_and_the_fifth_ends_the_match(duel):
    red, blue = duel.current_scene.castles
    for lives in (4, 3, 2, 1, 0):
        assert not duel.finished
        launch_ship(duel.world, 0, tuning.WIDTH - tuning.SHORE - 0.2)
        duel.step(30)
        assert (red.lives, blue.lives) == (5, lives)
    assert (duel.finished, duel.winner) == (True, 0)


@pytest.mark.parametrize(("arrivals", "winner"), [((0, 1), None), ((0, 1, 1), 1)])
def test_when_both_castles_fall_the_less_damaged_wins(duel, arrivals, winner):
    for castle in duel.current_scene.castles:
        castle.lives = 1
    for team in arrivals:
        launch_ship(duel.world, team, tuning.from_edge(1 - team, tuning.SHORE))
    duel.step()
    assert (duel.finished, duel.winner) == (True, winner)


def test_a_ship_washed_home_stops_at_its_harbour(duel):
    ship = launch_ship(duel.world, 1, tuning.from_edge(1, 6.0))
    duel.world.get(ship, tw.Velocity).linear = (12, 0)
    duel.step(40)
    assert tuning.from_edge(1, x_of(duel, ship)) > tuning.HARBOUR - 0.3
    assert duel.current_scene.castles[1].lives == 5


def test_each_seat_aims_and_fires_its_own_mortar(duel):
    red, blue = duel.current_scene.castles
    duel.step(60)
    tw.Input.move_pointer((30.0, 12.0), seat=0)
    tw.Input.action_press("left", seat=1)
    tw.Input.action_press("fire", seat=1)
    duel.step(30)
    assert (red.aim, blue.aim) == pytest.approx((30.0, 28.0 - tuning.AIM_SPEED / 2))
    assert [fireball.team for _, fireball in duel.world.query(Fireball)] == [1]


def play(seed, players):
    with Match(GAME, seed, players, "numpy") as match:
        while not match.tree.finished:
            match.step()
            ships = match.tree.world.view(Ship, tw.Transform)
            assert np.abs(ships[tw.Transform.rotation]).max(initial=0) < 1.5, "a ship has capsized"
            assert match.tree.tick < 300 * tw.TICK_RATE
        return match.tree.winner


def test_an_aiming_bot_beats_random_play():
    assert play(3, ["bot:random", "bot:hard"]) == 1


@pytest.mark.slow
@pytest.mark.parametrize("hard_seat", [0, 1])
def test_hard_beats_random_from_either_side(hard_seat):
    players = ["bot:hard", "bot:random"][:: 1 - 2 * hard_seat]
    wins = sum(play(seed, players) == hard_seat for seed in range(20))
    print(f"hard in seat {hard_seat} won {wins} of 20")
    assert wins >= 17
