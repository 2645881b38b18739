"""What each sea does to waves and ships, and that it does the same for both seats."""

import numpy as np
import pytest

import tidewright as tw
from tidewright.scenes.duel import tuning, waters
from tidewright.scenes.duel.fireballs import launch_fireball
from tidewright.scenes.duel.pearls import Pearl
from tidewright.scenes.duel.ships import Ship
from tidewright.scenes.duel.waves import make_wave


def on(*seas):
    return pytest.mark.parametrize("arena", [{"sea": sea} for sea in seas], indirect=True, ids=seas)


def worst_floods(arena, x, *places):
    """What a miss at `x` does to enemies that sail from each of `places`. One that sinks has had 1."""
    ships = [arena.ship(1, place, speed=tuning.SHIP_SPEED) for place in places]
    make_wave(arena.duel, 0, x, tuning.MISS)
    floods = []
    for _ in range(14):
        arena.step(15)
        floods.append([arena.flood(ship) if ship in arena.afloat() else 1.0 for ship in ships])
    return np.max(floods, axis=0).tolist()


@on(*waters.SEAS)
def test_a_sea_is_the_same_from_either_end(arena):
    water = arena.duel.sea.solver
    for field in (water.bed, water.depth, np.broadcast_to(water.friction, water.shape)):
        np.testing.assert_allclose(field, field[:, ::-1], atol=1e-4)
    assert water.edges["left"] == water.edges["right"]
    assert all(source.position[0] == tuning.WIDTH / 2 for source in water.sources)


@pytest.mark.slow
@on(*waters.SEAS)
def test_the_same_play_from_the_other_seat_has_the_same_result(arena):
    def played(seat):
        arena.duel.clear_sea()
        arena.step(-arena.tree.tick % 60)
        arena.duel.clear_sea()
        for team, distance in (
            (seat, 9.0),
            (seat, 14.0),
            (1 - seat, 22.0),
            (1 - seat, 17.0),
            (1 - seat, 9.0),
        ):
            arena.ship(team, tuning.from_edge(team, distance))
        arena.duel.raise_pearl(tuning.from_edge(seat, 27.0))
        for shooter, distance in ((seat, 19.5), (1 - seat, 15.0)):
            launch_fireball(arena.tree, shooter, tuning.from_edge(shooter, distance))
            arena.wait(3.3)
        ships = [(tuning.from_edge(seat, arena.x(ship)), arena.flood(ship)) for ship in arena.afloat()]
        pearls = [(tuning.from_edge(seat, arena.x(pearl)), 0) for pearl, _ in arena.world.query(Pearl)]
        return np.array(sorted(ships) + pearls)

    left = played(0)
    assert len(left) >= 2
    np.testing.assert_allclose(played(1), left, atol=0.05)


@on("reef")
def test_a_wave_rears_up_on_the_reef_and_dies_there(arena):
    assert worst_floods(arena, 17.0, 22.5, 29.0) == [1.0, 0.0]


@on("deep")
def test_over_the_deep_a_miss_cannot_sink_a_ship(arena):
    assert worst_floods(arena, 20.0, 24.5)[0] < 0.5


@on("race")
def test_the_race_holds_a_ship_back_at_home_and_hurries_it_beyond_the_middle(arena):
    arena.wait(5)
    home, away = arena.ship(0, 10.0), arena.ship(0, 30.0)
    arena.wait(3)
    assert (arena.x(away) - 30) - (arena.x(home) - 10) > 2
    assert arena.flood(home) == 0


@pytest.mark.slow
@on("tide")
def test_the_tide_rises_and_falls_and_floods_nothing(arena):
    arena.becalm()
    ships, levels, floods = [arena.ship(team, 16.0) for team in (0, 1)], [], []
    for _ in range(64):
        arena.wait(1)
        levels.append(arena.duel.level)
        floods += map(arena.flood, ships)
    assert np.ptp(levels) > 0.8 and not any(floods)


@pytest.mark.slow
@on("basin")
def test_the_basin_sends_a_wave_back(arena):
    def surface(edges):
        arena.duel.clear_sea()
        arena.duel.sea.edges = edges
        make_wave(arena.duel, 0, 10.0, tuning.MISS)
        arena.wait(6)
        return arena.duel.sea.solver.surface[0, 40:120]

    assert np.abs(surface({}) - surface({"left": tw.Absorbing()})).max() > 0.15


def test_a_ship_that_is_about_to_land_is_drawn_in_front_of_those_that_set_out(arena):
    for team in (0, 1):
        raider, other = (arena.ship(one, tuning.from_edge(team, 38.0)) for one in (team, 1 - team))
        arena.step(10)
        assert arena.world.get(raider, tw.Appearance).z_index > arena.world.get(other, tw.Appearance).z_index
    assert len(arena.world.view(Ship)) == 4
