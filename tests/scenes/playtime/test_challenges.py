import pytest

from tests.scenes.ladders import by_rote, score
from tidewright import turns
from tidewright.scenes.playtime import GAME
from tidewright.scenes.playtime.rules.challenges import TRIALS
from tidewright.scenes.playtime.rules.movement import destinations
from tidewright.scenes.playtime.rules.playtime import Playtime
from tidewright.scenes.playtime.rules.rounds import victims
from tidewright.scenes.playtime.rules.state import Lock

PASSING = by_rote(GAME, [0.0])  # Lock() and Pass() are listed first


@pytest.mark.parametrize("challenge", GAME.challenges, ids=lambda challenge: challenge.name)
def test_a_bot_earns_a_medal_and_passing_earns_none(challenge):
    assert challenge.medal(score(GAME, challenge, "hard"))
    assert not challenge.medal(score(GAME, challenge, "blind", PASSING))


@pytest.mark.parametrize("name", ["sleeve", "bath"])
def test_a_lesson_in_cheating_gives_no_medal_without_a_cheat(name):
    room, most = TRIALS[name].room(), 0
    lunas = {toy.tile: toy for toy in room.sides[1].toys}  # as if no friend were ever in the way
    for toy in room.sides[0].toys:
        shots = ((tile, aim) for tile in destinations(toy, lunas, ()) for aim in range(0, 360, 3))
        most += toy.damage * max(sum(hit.seat for hit in victims(room, toy, *shot)) for shot in shots)
    assert 0 < most < TRIALS[name].medals[0]


def test_a_skirmish_ends_with_its_round_and_is_won_by_a_medal():
    referee = turns.Referee(Playtime(2, {"challenge": "nap"}))
    referee.play(0, Lock(0, (1, 3), 45))
    for _ in range(2):
        assert referee.waiting == (0,)
        referee.play(0, Lock())
    assert (referee.over, referee.winner, referee.rules.skirmish.score(referee.state)) == (True, 0, 4)
