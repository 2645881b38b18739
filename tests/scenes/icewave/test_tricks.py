"""Scoring, and the solo run."""

import re

import pytest

import tidewright as tw
from tests.scenes.icewave.riverside import calm, heard, hold, match, place
from tidewright.scenes.icewave import SOLO, challenges, tricks
from tidewright.scenes.icewave import score as scoring
from tidewright.scenes.icewave.riding import topple
from tidewright.scenes.icewave.score import Score


def test_different_tricks_raise_the_combo_up_to_five():
    score = Score()
    points = [score.award(name) for name in ("Carve", "Air", "180", "Bank turn", "360", "Lip turn")]
    assert points == [40, 80, 300, 400, 900, 500]
    assert (score.points, score.stake, score.combo) == (0, 2220, 5)


def test_repeats_halve_and_lower_the_combo_until_they_are_forgotten():
    score = Score()
    assert [score.award("180") for _ in range(6)] == [100, 50, 25, 12, 6, 3]
    for name in ("Carve", "Air", "Lip turn", "360", "Tube", "Soaker"):
        score.award(name)
    assert score.award("180") == 100 * 5
    assert [score.award("Soaker") for _ in range(2)] == [60 * 4, 30 * 3]


def test_the_crowd_trebles_what_it_called_for_and_adds_to_what_is_cashed():
    score = Score(call="Tube")
    assert (score.award("Tube"), score.call, score.answered) == (750, "", 1)
    score.award("Carve")
    score.add_spray(1.0)
    assert (score.stake, score.excitement) == (750 + 80 + 80, pytest.approx(0.31))
    assert score.cash() == score.points == 910 + 282 and score.stake == 0


def test_the_crowd_calls_for_another_trick_once_one_is_done():
    with match("solo") as game:
        score = game.scene.scores[0]
        game.step_until(lambda: score.call, 70)
        score.award(first := score.call)
        game.step_until(lambda: score.call, 70)
        assert score.call != first


@pytest.mark.parametrize(("peak", "tricks"), [(6.0, [(0, "Tube", 500)]), (9.0, [])])
def test_a_tube_is_a_crouch_high_under_the_peak(peak, tricks):
    with calm() as game:
        scored, game.scene.peak.x = heard(game, "tricked"), peak
        hold(game, "crouch")
        for _ in range(10):
            place(game, 0, 6.0, 6.4).crouch = 1.0
            game.step(8)
        assert scored == tricks


@pytest.mark.parametrize(("key", "trick"), [("down", "Nose grab"), ("up", "Tail grab")])
def test_a_crouched_lean_in_the_air_is_a_grab(key, trick):
    with calm() as game:
        scored, surfer = heard(game, "tricked"), place(game, 0, 3.0, speed=3.0)
        surfer.phase_time = surfer.crouch = 1.0
        hold(game, "crouch", key)
        game.tap("jump")
        game.step_until(lambda: scored, 80)
        assert scored == [(0, trick, 120)]


@pytest.mark.parametrize(
    ("apex", "name"),
    [
        ((6, 7.4), "Carve"),
        ((1.5, 7.4), "Bank turn"),
        ((10.5, 6), "Bank turn"),
        ((6, 6.2), "Lip turn"),
        ((6, 9), "Bottom turn"),
    ],
)
def test_a_turn_is_named_by_its_place(apex, name):
    assert tricks.turn_name(tw.Vector2(*apex)) == name


def test_a_bounce_is_no_air():
    assert tricks.air_names(Score(over_surge=True), 0.3, 0) == []


@pytest.mark.parametrize(("start", "names"), [(3.0, ["Carve"]), (6.8, ["Soaker", "Bank turn"])])
def test_crossing_one_way_and_then_the_other_scores_a_turn_and_spray(start, names):
    with calm() as game:
        scored, score = heard(game, "tricked"), game.scene.scores[0]
        place(game, 0, start)
        hold(game, "right")
        game.step(55)
        assert not scored
        hold(game, "left")
        game.step_until(lambda: len(scored) == len(names), 90)
        assert [name for _, name, _ in scored] == names and 30 < score.spray + score.staked_spray < 100
        assert (score.points, score.staked_tricks) == (int(score.spray), sum(points for *_, points in scored))


def test_wiggling_and_bouncing_off_a_bank_are_not_turns():
    with calm() as game:
        scored = heard(game, "tricked")
        for key in ("left", "right") * 4:
            hold(game, key)
            game.step(12)
        hold(game)
        place(game, 0, 11.0, speed=3.5)
        game.step(60)
        assert not scored


@pytest.mark.parametrize(("speed", "points"), [(0.0, 12), (3.0, 40)])
def test_an_air_from_a_standstill_is_worth_less(speed, points):
    with calm(assist="off") as game:
        scored = heard(game, "tricked")
        place(game, 0, 2.0, speed=speed).phase_time = 1.0
        game.tap("jump")
        game.step_until(lambda: scored, 60)
        assert scored == [(0, "Air", points)]


def test_a_combo_is_cashed_after_a_calm_ride_and_the_crowd_cools():
    with calm() as game:
        score = game.scene.scores[0]
        score.award("540")
        thrilled = score.excitement = 0.8
        for _ in range(4):
            game.step(30)
            place(game, 0, 6.0)  # before it drifts into a carve
        assert 120 + game.step_until(lambda: not score.combo) == pytest.approx(150, abs=1)
        assert score.excitement == pytest.approx(0.905 * thrilled, abs=0.01) and score.spray < 5
        assert (score.tricks, score.applause) == (260, pytest.approx(260 * score.excitement, abs=4))


def test_a_fall_loses_the_stake_but_not_what_was_cashed_and_the_clock_runs_on():
    with match("solo") as game:
        run, score = game.scene, game.scene.scores[0]
        score.award("360")
        score.cash()
        score.award("540")
        topple(game.tree, run.surfers[0], "tipped")
        game.step(60)
        assert (score.tricks, score.stake, score.combo, run.falls) == (180, 0, 0, 1)
        assert run.clock == pytest.approx(1.0, abs=0.05)


def test_a_run_ends_after_a_minute_and_nothing_scores_after_it():
    with match("solo") as game:
        run = game.scene
        run.clock = challenges.RUN_TIME - 0.5
        hold(game, "left")
        assert game.step_until(lambda: game.tree.finished) == 30
        points = run.scores[0].points
        game.tap("jump")
        game.step(70)
        assert run.scores[0].points == points > 0 and run.falls == 0


def test_the_rulebook_gives_the_real_points():
    page = (SOLO.folder / SOLO.rulebook).read_text(encoding="utf-8").partition("## Solo")[2]
    cells = re.findall(r"\| ([\d, ]+) \|$", page, re.MULTILINE)
    assert [int(points) for cell in cells for points in cell.split(",")] == list(scoring.TRICKS.values())
