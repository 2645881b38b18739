import pytest

import tidewright as tw
from tidewright.matches.challenges import options_of, score_of
from tidewright.matches.match import Match
from tidewright.scenes.icewave import SOLO, challenges
from tidewright.scenes.icewave.look.hud import HINTS
from tidewright.scenes.icewave.riding import topple
from tidewright.scenes.icewave.score import TRICKS


def test_every_challenge_has_a_run_and_every_call_a_hint():
    assert [one.name for one in SOLO.challenges] == list(challenges.RUNS)
    assert {call for run in challenges.RUNS.values() for call in run.calls} == HINTS.keys() <= TRICKS.keys()


def test_staying_up_ends_at_the_first_fall_and_keeps_no_high_score():
    with tw.testing.GameRunner(SOLO, challenge="stay-up", backend="numpy") as game:
        game.scene.countdown = 0.02
        game.step_until(lambda: game.scene.clock > 0.5)
        topple(game.tree, game.scene.surfers[0], "tipped")
        game.step()
        assert game.score == 0.5 and game.scene.get_node("Look").records is None


def test_a_jump_over_no_surge_costs_one():
    with tw.testing.GameRunner(SOLO, challenge="surge", backend="numpy") as game:
        game.scene.countdown, game.scene.scores[0].answered = 0.02, 2
        game.step(30)
        game.tap("jump")
        game.step(60)
        assert game.scene.result == 1


@pytest.mark.slow
@pytest.mark.parametrize("challenge", SOLO.challenges, ids=lambda one: one.name)
def test_a_bot_earns_a_medal_and_doing_nothing_none(challenge):
    scores = []
    for player in ("bot:hard", "human"):
        with Match(SOLO, challenge.seed, [player], "numpy", options=options_of(SOLO, challenge)) as match:
            while not match.tree.finished:
                match.step()
            scores.append(score_of(match))
    print(f"{challenge.name}: hard {scores[0]}, nothing {scores[1]}")
    assert challenge.medal(scores[0]) > 0 == challenge.medal(scores[1])
