"""Replays and tutorials of the real-time modes."""

import pytest

import tidewright as tw
from tests.fixtures.record import FOLDER
from tests.scenes.icewave.riverside import heard, hold
from tidewright.cli import main
from tidewright.matches.replays import open_replay
from tidewright.scenes.icewave import river
from tidewright.scenes.icewave.bot import look
from tidewright.scenes.icewave.surfer import Phase


@pytest.mark.parametrize(
    ("mode", "ticks"),
    [("versus", 450), *(pytest.param(mode, 2400, marks=pytest.mark.slow) for mode in ("versus", "solo"))],
)
def test_a_replay_seeks_exactly_and_verifies_on_numpy(tmp_path, mode, ticks):
    path, stops, hashes = tmp_path / "ride.replay", (ticks - 5, 200, 345), {}
    players = "bot:hard,bot:hard" if mode == "versus" else "bot:hard"
    settings = {"players": players, "backend": "compute", "record": path, "options": {"river": "thaw"}}
    with tw.testing.GameRunner("icewave", mode=mode, **settings) as game:
        surged = heard(game, "surged")
        game.scene.get_node("Look").free()
        for tick in range(1, ticks + 1):
            game.step()
            if tick in stops:
                hashes[tick] = game.tree.state_hash()
        assert surged
    assert main(["verify", str(path), "--backend", "numpy"]) == 0
    _, playback = open_replay(path, "compute")
    with playback.tree as tree:
        for tick in stops:
            playback.seek(tick)
            assert tree.state_hash() == hashes[tick]
        assert playback.notes() == []


def test_in_a_match_of_the_first_release_up_still_leans_forward():
    with open_replay(FOLDER / "icewave-versus.replay", "numpy")[1] as playback:
        playback.seek(299)
        ride = playback.tree.current_scene
        simulated = ride.surfers[1].position
        playback.step()
        assert ride.surfers[1].position.distance_to(simulated) < 0.2
        assert look(ride, 1).forward == "up"


def carve(game):
    surfer = game.scene.surfers[0]
    coming = surfer.position.x + 0.7 * surfer.velocity.x
    hold(game, "right" if coming < 4 or (coming < 8 and surfer.roll > -0.05) else "left")


def spin(game):
    hold(game, "crouch", *["left"] * (game.scene.surfers[0].phase is Phase.AIRBORNE))
    game.press("jump", game.tree.tick % 60 == 0)


def jump_surge(game):
    hold(game)
    y = game.scene.surfers[0].position.y
    game.press("jump", any(1 < surge.y - y < 3 for surge in game.scene.surges))


def mix(game):
    carve(game)
    game.press("jump", abs(game.scene.surfers[0].position.x - river.WIDTH / 2) < 0.3)


@pytest.mark.parametrize(
    ("mode", "last"), [("solo", [mix, hold]), ("versus", [lambda game: hold(game, "right")])]
)
def test_the_tutorial_can_be_played_through_and_waits_at_each_lesson(mode, last):
    with tw.testing.GameRunner("icewave", mode=mode, tutorial=True) as game:
        game.scene.get_node("Look").free()
        game.confirm()
        for play in (lambda game: hold(game, "down"), carve, spin, jump_surge, *last):
            lesson = game.lesson
            hold(game)
            game.step(40)
            assert game.lesson is lesson
            game.step_until(lambda play=play, lesson=lesson: game.lesson is not lesson or play(game), 900)
        game.confirm()
        assert game.lesson is None and not game.tree.finished
