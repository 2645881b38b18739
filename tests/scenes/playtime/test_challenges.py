import pytest

from tests.scenes.ladders import by_rote, score
from tidewright import turns
from tidewright.scenes.playtime import GAME
from tidewright.scenes.playtime.rules.playtime import Playtime
from tidewright.scenes.playtime.rules.state import Lock

PASSING = by_rote(GAME, [0.0])  # Lock() and Pass() are listed first


@pytest.mark.parametrize("challenge", GAME.challenges, ids=lambda challenge: challenge.name)
def test_a_bot_earns_a_medal_and_passing_earns_none(challenge):
    assert challenge.medal(score(GAME, challenge, "hard"))
    assert not challenge.medal(score(GAME, challenge, "blind", PASSING))


def test_a_skirmish_ends_with_its_round_and_is_won_by_a_medal():
    referee = turns.Referee(Playtime(2, {"challenge": "nap"}))
    referee.play(0, Lock(0, (1, 3), 45))
    for _ in range(2):
        assert referee.waiting == (0,)
        referee.play(0, Lock())
    assert (referee.over, referee.winner, referee.rules.skirmish.score(referee.state)) == (True, 0, 4)
