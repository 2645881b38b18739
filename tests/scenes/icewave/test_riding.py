"""The board on the water, through a player's inputs."""

import dataclasses
import math

import numpy as np
import pytest

import tidewright as tw
from tests.scenes.icewave.riverside import calm, heard, hold, place
from tidewright.scenes.icewave import motion, planing, river, surges
from tidewright.scenes.icewave.controls import POINTER_CENTRE, POINTER_REACH
from tidewright.scenes.icewave.riding import RidingSystem, WakeSystem
from tidewright.scenes.icewave.surfer import Phase, Surfer


def test_with_the_water_stilled_the_board_stops_planing_and_sinks():
    with calm(assist="off") as game:
        falls, surfer, water = heard(game, "fell"), game.scene.surfers[0], river.water_of(game.tree)
        game.step(30)
        assert surfer.lift > 0.7
        pond = tw.Water(np.full(water.shape, surfer.surface - 1), np.ones(water.shape), river.CELL_SIZE)
        water.set_state(pond.get_state())
        lifts = []
        game.step_until(lambda: lifts.append(surfer.lift) or falls, 60)
        assert max(lifts[1:6]) < 0.05 and max(lifts[1:]) < 0.5
        assert falls == [(0, "sank")]


@pytest.mark.parametrize(("helped", "same"), [(0.0, True), (1.0, False)])
def test_unassisted_only_motion_relative_to_the_water_matters(helped, same):
    def change(shift):
        surfer = Surfer(position=tw.Vector2(6, 8), velocity=shift + (1.0, 0.5), height=-0.08, pitch=0.2)
        surfer.roll, surfer.heading, surfer.turning, surfer.lean = 0.3, -0.4, 0.5, tw.Vector2(0.5, 0.2)
        before = surfer.velocity
        probes = [planing.Probe(0.0, shift + (0.3, -6.0), (0.0, 0.0))] * len(planing.PROBES)
        motion.feel_water(surfer, probes)
        motion.shift_weight(surfer, helped)
        motion.ride(surfer, probes, helped, 1 / 60)
        return [*(surfer.velocity - before), surfer.climb, surfer.rolling, surfer.pitching, surfer.turning]

    assert (change(tw.Vector2(2, 5)) == pytest.approx(change(tw.Vector2()))) is same


def test_the_slope_of_the_face_is_what_holds_a_board_against_the_current():
    def pull(slope):
        surfer = Surfer(height=-0.07, pitch=0.2 - slope)
        probes = [planing.Probe(-slope * ahead, (0.0, -6.0), (0.0, -slope)) for _, ahead in planing.PROBES]
        load = planing.water_load(surfer, probes)
        return load.force.y / load.support

    assert pull(0.0) < -0.2 and pull(0.3) - pull(0.0) == pytest.approx(0.3, abs=0.01)


@pytest.mark.parametrize("assist", ["on", "off"])
@pytest.mark.parametrize(("key", "way"), [("left", -1), ("right", 1)])
def test_weight_beside_the_waters_force_rolls_and_steers_the_board(assist, key, way):
    with calm(assist=assist) as game:
        surfer = game.scene.surfers[0]
        hold(game, key)
        game.step(1)
        assert 0 < surfer.lean.x * way < 0.4
        game.step(5)
        assert (surfer.weight.x - surfer.pressure.x) * way > 0.05
        game.step(30)
        assert surfer.roll * way > 0.4 and surfer.heading * way < -0.25 and surfer.velocity.x * way > 2
        assert surfer.carve * way > 0.7 and surfer.spray == abs(surfer.carve)


def test_weight_forward_slides_down_the_face_and_weight_back_climbs_it():
    found = {}
    for key in ("up", "down"):
        with calm() as game:
            hold(game, key)
            game.step(80)
            found[key] = dataclasses.replace(game.scene.surfers[0])
    assert found["down"].position.y > river.POCKET_Y + 0.3 > river.POCKET_Y - 0.3 > found["up"].position.y
    assert found["up"].pitch > found["down"].pitch + 0.05


def test_the_mouse_leans_once_it_has_really_moved_and_keys_take_over_again():
    with calm() as game:
        surfer = game.scene.surfers[0]
        for offset, lean in ((0.9, 0.0), (0.8, 0.0), (-0.5, -0.5), (4.0, 1.0)):
            game.point(POINTER_CENTRE + (offset * POINTER_REACH, 0))
            game.step(18)
            assert surfer.lean == pytest.approx((lean, 0), abs=0.01)
        game.tap("up")
        game.step(18)
        assert surfer.lean == pytest.approx((0, 0), abs=0.01)


def test_only_the_riding_system_moves_a_surfer():
    with calm() as game:
        game.tree.remove_system(RidingSystem)
        before = game.scene.surfers[0].position
        hold(game, "left")
        game.step(10)
        assert game.scene.surfers[0].position == before


def jump(game, spin_ticks, *also):
    """Hold a spin for so many ticks, and wait for the end of the air."""
    surfer = game.scene.surfers[0]
    hold(game, *also)
    game.step(25)
    game.tap("jump")
    hold(game, *also, *["right"] * bool(spin_ticks))
    game.step(1)
    for tick in range(90):
        if tick == spin_ticks:
            hold(game, *also)
        if surfer.phase is Phase.AIRBORNE:
            game.step()
    hold(game)


@pytest.mark.parametrize(
    ("assist", "ticks", "also", "trick"),
    [
        ("off", 0, (), "Air"),
        ("off", 0, ("crouch",), "Big air"),
        ("off", 12, (), "180"),
        ("off", 23, (), "180"),
        ("off", 24, ("crouch",), "360"),
        ("off", 32, ("crouch",), "360"),
        ("on", 99, (), "180"),
        ("on", 99, ("crouch",), "540"),
    ],
)
def test_airs_and_spins_land_over_a_wide_range_of_timing(assist, ticks, also, trick):
    with calm(assist=assist) as game:
        tricks, falls = heard(game, "tricked"), heard(game, "fell")
        jump(game, ticks, *also)
        game.step(20)
        assert [name for _, name, _ in tricks] == [trick] and not falls
        assert game.scene.surfers[0].switched == (trick in ("180", "540"))


def test_a_sideways_landing_is_a_fall_and_scores_nothing():
    with calm(assist="off") as game:
        falls, surfer = heard(game, "fell"), game.scene.surfers[0]
        game.step(25)
        game.tap("jump")
        game.step_until(lambda: surfer.climb < -2 and motion.seconds_to_land(surfer) < 0.03)
        surfer.heading = math.pi / 2
        game.step(5)
        assert falls == [(0, "landing")] and game.scene.scores[0].tricks == 0


@pytest.mark.parametrize(
    ("cause", "x", "y", "speed", "changes"),
    [
        ("bank", 11.0, 7.4, 3.0, {}),
        ("washed", 6.0, 5.2, 0.0, {"velocity": tw.Vector2(0, -2)}),
        ("tipped", 6.0, 7.4, 0.0, {"rolling": 30.0}),
        ("nose", 6.0, 9.8, 0.0, {"pitch": -0.45}),
    ],
)
def test_each_kind_of_fall_restarts_within_a_second(cause, x, y, speed, changes):
    with calm(assist="off") as game:
        falls, surfer = heard(game, "fell"), place(game, 0, x, y, speed)
        vars(surfer).update(changes)
        game.step_until(lambda: falls, 60)
        assert falls == [(0, cause)]
        game.step_until(lambda: surfer.phase is Phase.RIDING, 60)
        assert surfer.position.distance_to((river.WIDTH / 2, river.POCKET_Y)) < 0.1


def test_with_assist_a_board_bounces_off_a_bank():
    with calm() as game:
        scrapes, surfer = heard(game, "scraped"), place(game, 0, 11.0, speed=3.0)
        game.step(50)
        assert scrapes and surfer.phase is Phase.RIDING and surfer.position.x < river.WIDTH


def test_even_with_assist_a_board_that_is_held_against_a_bank_falls():
    with calm() as game:
        falls = heard(game, "fell")
        place(game, 0, 11.4)
        hold(game, "right")
        game.step_until(lambda: falls, 150)
        assert falls == [(0, "bank")]


def test_a_great_surge_sweeps_off_a_surfer_unless_they_jump_it():
    for jumps in (False, True):
        with calm() as game:
            falls, tricks = heard(game, "fell"), heard(game, "tricked")
            surges.send_surge(game.tree, 6.0, 0.8)
            hold(game, "crouch")
            game.step_until(lambda game=game: game.scene.surges[0].y < river.POCKET_Y + 3.5)
            game.press("jump", jumps)
            game.step(120)
            assert bool(falls) != jumps
            assert [name for _, name, _ in tricks] == (["Surge air"] if jumps else [])


def test_a_carve_leaves_a_furrow_and_throws_water_to_the_outside():
    def surface(wakes):
        with calm() as game:
            if not wakes:
                game.tree.remove_system(WakeSystem)
            surfer = place(game, 0, 4.0, 8.5)
            hold(game, "right")
            game.step(36)
            return river.water_of(game.tree).surface[17:], surfer.position.x

    (stirred, x), (plain, _) = surface(True), surface(False)
    wake = stirred - plain
    assert wake.min() < -0.04 and wake.max() > 0.04
    ridge, furrow = (
        np.unravel_index(at, wake.shape)[1] * river.CELL_SIZE for at in (wake.argmax(), wake.argmin())
    )
    assert ridge < furrow < x
