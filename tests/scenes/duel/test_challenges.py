import pytest

import tidewright as tw
from tidewright.scenes.duel import REALTIME

each = pytest.mark.parametrize("challenge", REALTIME.challenges, ids=lambda challenge: challenge.name)


def score_of(challenge, player):
    with tw.testing.GameRunner(REALTIME, challenge=challenge.name, players=player, backend="numpy") as game:
        game.scene.get_node("Look").free()
        game.step_until(lambda: game.tree.finished, 240 * tw.TICK_RATE)
        print(challenge.name, player, game.score)
        return game.score


@pytest.mark.slow
@each
def test_a_bot_earns_a_medal(challenge):
    assert any(challenge.medal(score_of(challenge, f"bot:{level}")) for level in ("hard", "normal"))


@pytest.mark.slow
@each
def test_doing_nothing_earns_none(challenge):
    assert not challenge.medal(score_of(challenge, "human"))


def test_a_drill_counts_its_shots_and_silences_the_enemy():
    with tw.testing.GameRunner(REALTIME, challenge="lightning", backend="numpy") as game:
        (red, blue), game.scene.phase = game.scene.castles, "fight"
        game.scene.get_node("Look").free()
        game.press("fire")
        for _ in range(5):
            red.reload = 0.0
            game.step(2)
        assert (red.record.shots, red.shots_left, red.power, blue.record.shots) == (3, 0, 2, 0)
