import pytest

from tidewright import turns
from tidewright.scenes.seawatch import GAME
from tidewright.scenes.seawatch.navigator import Navigator
from tidewright.scenes.seawatch.rules import commands as do
from tidewright.scenes.seawatch.rules.play import Seawatch
from tidewright.scenes.seawatch.table.ending import summary

NAMED = {challenge.name: challenge for challenge in GAME.challenges}
every_challenge = pytest.mark.parametrize("challenge", GAME.challenges, ids=NAMED)


class Idler(Navigator):
    """At the level "idle", it only passes."""

    def choose(self, view, legal):
        if self.level != "idle":
            return super().choose(view, legal)
        return next(one for one in (do.Restock(), do.Stay(), do.EndTurn(), do.Reply(False)) if one in legal)


def rules_of(challenge):
    return Seawatch(len(challenge.players.split(",")), {"challenge": challenge.name})


def medal(challenge, level):
    levels = challenge.players.replace("human", level).replace("bot:", "").split(",")
    referee = turns.play_out(rules_of(challenge), Idler, levels, challenge.seed, most=200)
    assert referee.over
    return challenge.medal(challenge.score(referee.state))


def played(name, *commands):
    referee = turns.Referee(rules_of(NAMED[name]), NAMED[name].seed)
    for command in commands:
        referee.play(referee.waiting[0], command)
    return referee


@every_challenge
def test_a_bot_earns_silver_or_better_and_passing_earns_nothing(challenge):
    assert medal(challenge, "hard") >= 2 and medal(challenge, "idle") == 0


def test_a_death_or_a_lost_call_ends_a_challenge_at_once():
    for referee in (played("two-calls", do.Stay(), do.Stay()), played("alongside", do.Stay(), do.Stay())):
        assert (referee.over, referee.winner, NAMED["alongside"].score(referee.state)) == (True, None, None)


def test_handing_everyone_to_the_stocked_ship_earns_gold():
    handing_over = do.Sail(48), do.Offer(1, people=3), do.EndTurn()
    referee = played("alongside", *handing_over, do.Sail(62), do.Stay(), do.Sail(90), do.Ask())
    assert (NAMED["alongside"].medal(NAMED["alongside"].score(referee.state)), referee.winner) == (3, 0)


def test_steering_ahead_of_the_drift_earns_gold():
    referee = played("drift", *map(do.Sail, (80, 91, 117, 138, 129, 103, 90)), do.Ask())
    assert NAMED["drift"].medal(NAMED["drift"].score(referee.state)) == 3


def test_two_rounds_of_stores_earn_gold():
    voyage = map(do.Sail, (62, 48, 62, 90))
    referee = played("stores", do.Restock(4, 6, 0), do.Stay(), do.Restock(0, 4, 2), *voyage, do.Ask())
    assert NAMED["stores"].medal(NAMED["stores"].score(referee.state)) == 3


def test_illness_ends_the_challenge_of_stores_and_the_ending_says_so():
    referee = played("stores", do.Restock(4, 6, 0), do.Stay(), do.Restock(0, 4, 0), do.Sail(62), do.Sail(48))
    assert (referee.over, referee.winner, NAMED["stores"].score(referee.state)) == (True, None, None)
    assert summary(referee.state, referee.rules)[2] == "People fell ill aboard."
