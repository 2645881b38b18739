import pytest

from tests.scenes.ladders import by_rote, score
from tidewright.scenes.campus import GAME

PASSING = by_rote(GAME, [1.0])  # Pass is listed last


@pytest.mark.parametrize("challenge", GAME.challenges, ids=lambda challenge: challenge.name)
def test_a_bot_earns_a_medal_and_passing_earns_none(challenge):
    assert challenge.medal(score(GAME, challenge, "hard"))
    assert not challenge.medal(score(GAME, challenge, "blind", PASSING))
