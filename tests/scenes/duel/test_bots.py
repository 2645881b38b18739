"""What the bots choose, and the tutorial."""

import dataclasses
import re

import pytest

import tidewright as tw
from tidewright.scenes.duel import REALTIME, bot, tactics, tuning
from tidewright.scenes.duel.fireballs import launch_fireball
from tidewright.scenes.duel.ships import Ship, flood_ship
from tidewright.scenes.duel.tactics import TARGETS, SeenSea, SeenShip

HARD = bot.SKILLS["hard"]
ONLY_HITS = dataclasses.replace(HARD, uses_waves=False)


def sea(*ships, season=tuning.SUMMER, seat=0, floes=()):
    """Each ship is a team and a place, and perhaps a star."""
    seen = [SeenShip(team, x, 1.5 * tuning.heading(team), bool(star), 0.0) for team, x, *star in ships]
    return SeenSea(seat, season, 1.5, seen, list(floes))


def best(worth):
    return float(TARGETS[worth.argmax()])


def test_a_deliberate_miss_can_be_the_best_shot(arena):
    """Of a pair that earlier waves have mostly filled, a hit sinks one and the right miss sinks both."""

    def survivors(choose):
        arena.duel.clear_sea()
        arena.step()
        for x in (27.0, 31.0):
            flood_ship(arena.world, arena.ship(1, x, speed=tuning.SHIP_SPEED), 0.99)
        target = choose(bot.look(arena.duel, 0).sea())
        splashes = arena.hear("splashed")
        launch_fireball(arena.tree, 0, target)
        arena.wait(6.5)
        return len(arena.afloat()), len(splashes)

    assert survivors(lambda seen: 27.0 - seen.ship_speed * tuning.flight_time(0, 24.0)) == (1, 0)
    assert survivors(lambda seen: best(tactics.shot_worth(seen, HARD, 0.0))) == (0, 1)


def test_a_ship_about_to_land_gets_a_direct_shot_with_a_lead():
    assert best(tactics.shot_worth(sea((1, 12.0)), HARD, 0.0)) == pytest.approx(9.4, abs=1.0)


@pytest.mark.parametrize("skill", [HARD, ONLY_HITS], ids=["waves", "hits"])
def test_both_seats_choose_alike(skill):
    ships = [(1, 20.3), (1, 23.6), (0, 14.1), (1, 33.2), (0, 30.7)]
    mirrored = [(1 - team, tuning.WIDTH - x) for team, x in ships]
    for season in range(4):
        left, right = sea(*ships, season=season), sea(*mirrored, season=season, seat=1)
        assert best(tactics.special_worth(left, skill)) == tuning.WIDTH - best(
            tactics.special_worth(right, skill)
        )
    assert tactics.shot_worth(left, skill, 0.3) == pytest.approx(tactics.shot_worth(right, skill, 0.3)[::-1])


def test_a_bot_expects_no_wave_through_ice_and_no_progress_from_a_ship_behind_it():
    worth = tactics.shot_worth(sea((1, 27.9), floes=[(21.5, 26.5)]), HARD, 0.0)
    assert best(worth) == pytest.approx(27.9, abs=1.0)
    assert not worth[TARGETS < 22].any()


@pytest.mark.parametrize(
    ("season", "x"), [(tuning.SUMMER, 34), (tuning.FALL, 17), (tuning.WINTER, 34), (tuning.SPRING, 17)]
)
def test_only_lightning_is_cast_among_friends_and_stars_go_to_those_without(season, x):
    melee, others = [(1, 17.0), (1, 20.0), (0, 14.5), (0, 17.5)], [(1, 35.0), (0, 26.0, "star")]
    worth = tactics.special_worth(sea(*melee, *others, season=season), ONLY_HITS)
    assert best(worth) == pytest.approx(x, abs=3.0)


@pytest.mark.parametrize("level", bot.SKILLS)
def test_a_bot_spends_its_power_on_the_enemy(level):
    with tw.testing.GameRunner(REALTIME, seed=1, players=f"bot:{level},human") as game:
        duel, sunk = game.scene, []
        duel.get_node("Look").free()
        duel.phase, duel.practice = "fight", True
        duel.seasons.start_in(tuning.FALL)
        duel.castles[0].power = tuning.MOST_POWER
        duel.events.ship_sank.connect(lambda place, team: sunk.append(team), transient=True)
        game.step_until(lambda: sunk, 15 * 60)
        assert set(sunk) == {1} and duel.castles[0].power == 1


def test_the_tutorial_can_be_played_to_its_end():
    with tw.testing.GameRunner(REALTIME, tutorial=True) as game:
        duel, taught = game.scene, []
        duel.get_node("Look").free()
        while (lesson := game.lesson) is not None:
            taught.append(re.findall(r"{(\w+)}", lesson.text))
            if lesson.until is None:
                game.confirm()
            else:
                game.step_until(lambda lesson=lesson: follow(game, lesson), 40 * 60)
        assert taught == [[], ["left", "right"], ["fire"], [], ["fire"], ["cast"], [], []]
        assert (duel.phase, duel.seasons.left, duel.castles[0].power) == ("fight", tuning.FALL, 0)


def follow(game, lesson):
    """Steer to the lesson's mark with the keys, and do as it says there. True once it is passed."""
    mark = lesson.point_at() if callable(lesson.point_at) else lesson.point_at
    off = 0.0 if mark is None else mark[0] - game.scene.castles[0].aim
    game.press("left", float(off < -0.4))
    game.press("right", float(off > 0.4))
    if mark is not None and abs(off) <= 0.4:
        game.tap("cast" if "{cast}" in lesson.text else "fire")
    return game.lesson is not lesson


def test_an_idle_pupil_loses_no_lives_and_gets_another_ship():
    with tw.testing.GameRunner(REALTIME, tutorial=True) as game:
        game.confirm()
        game.point((28.0, 8.0))
        game.step(3)
        lesson, world = game.lesson, game.tree.world
        for _ in range(tuning.LIVES + 1):
            (ship,) = world.view(Ship).entities.tolist()
            world.get(ship, tw.Transform).position = (tuning.SHORE - 0.1, tuning.SEA_LEVEL)
            game.step(2)
        assert (game.lesson, game.scene.castles[0].lives) == (lesson, tuning.LIVES)
