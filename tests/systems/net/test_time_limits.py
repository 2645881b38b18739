"""Nobody can stall a hosted match. Every socket here is on loopback, to a host that the test has started."""

import contextlib
import dataclasses
import math

import pytest

from tests.systems.net.sitting import Sitting, run_until
from tests.systems.turns import auction
from tests.systems.turns.auction import Bid, Lock, Peek
from tidewright import turns
from tidewright.ecs.world.errors import StateError
from tidewright.matches.replays import open_replay
from tidewright.systems.turns.clocks import GRACE_TICKS, TIME_RAN_OUT
from tidewright.systems.turns.wire import pack_command

SECONDS = 2
ALLOWED = 60 * SECONDS + GRACE_TICKS


class Timed(auction.Auction):
    default = Lock()

    def time_limit(self, state, seat):
        return turns.TimeLimit(SECONDS, state.left, self.default)


GAME = dataclasses.replace(auction.GAME, rules=Timed)


@pytest.fixture
def sitting(tmp_path):
    with contextlib.closing(Sitting(GAME, ["human", "remote"], tmp_path)) as sitting:
        yield sitting


def host_steps(sitting, until, most=20 * ALLOWED):
    """The guests are not stepped, as if they were frozen."""
    for ticks in range(most):
        if until():
            return ticks
        sitting.match.step()
    raise AssertionError("The match has stalled.")


def request(sitting, guest, command, **fields):
    """As a copy of the game that minds neither its table nor its timer would. Returns the refusal."""
    hosting, answers = sitting.hosting, []
    carry_out = hosting._carry_out
    hosting._carry_out = lambda *asked: answers.append(carry_out(*asked)) or answers[-1]
    guest.client.send({"type": "command", "command": pack_command(command), **fields})
    while not answers:
        hosting.poll()
    del hosting._carry_out
    return answers[0]


def test_no_clock_runs_until_everyone_has_joined(sitting):
    for _ in range(2 * ALLOWED):
        sitting.match.step()
    assert (sitting.match.tree.tick, sitting.table.time_left) == (0, SECONDS)


@pytest.mark.parametrize("absent", [False, True], ids=["frozen", "absent"])
def test_the_match_ends_without_its_people_and_replays_exactly(sitting, tmp_path, absent):
    guest = sitting.join(1)
    if absent:
        guest.client.close()
    left = sitting.hosting.clocks.time_left(1)
    ticks = host_steps(sitting, lambda: sitting.referee.state.left == 2)
    assert ticks == pytest.approx(60 * left + GRACE_TICKS, abs=12)
    host_steps(sitting, lambda: sitting.referee.over)
    assert ("refused", TIME_RAN_OUT) in sitting.table.log
    _, playback = open_replay(tmp_path / "host.replay", "numpy", lambda _: GAME)
    with playback:
        while not playback.ended:
            playback.step()
        assert (playback.tree.state_hash(), playback.resynchronised) == (sitting.match.tree.state_hash(), 0)


@pytest.mark.parametrize("pattern", [[Bid(1), Bid(2)], [Lock(), turns.Undo()], [Peek()]], ids=str)
def test_a_stream_of_commands_buys_no_more_than_twice_the_time(sitting, pattern):
    guest, ticks = sitting.join(1), 0
    while sitting.hosting.clocks.time_left(1) > 0 and 1 not in sitting.hosting.clocks.overruled:
        request(sitting, guest, pattern[ticks // 5 % len(pattern)])
        for _ in range(5):
            sitting.match.step()
        ticks += 5
        assert ticks < 2 * ALLOWED
    host_steps(sitting, lambda: 1 in sitting.hosting.clocks.overruled, 2 * ALLOWED)
    assert request(sitting, guest, turns.Undo()) == TIME_RAN_OUT


def test_a_command_that_crossed_the_hosts_does_not_land_in_the_next_turn(sitting):
    guest = sitting.join(1)
    host_steps(sitting, lambda: sitting.referee.state.left == 2)
    assert request(sitting, guest, Bid(1), seen=0) == TIME_RAN_OUT
    table = guest.display_tree.current_scene
    run_until(sitting, lambda: table.legal and table.view.left == 2)
    assert ("refused", TIME_RAN_OUT) in table.log and table.submit(Bid(1))
    run_until(sitting, lambda: sitting.referee.state.bids[1] == 1)


def test_joining_again_shows_the_time_that_is_left_and_adds_none(sitting):
    sitting.join(1)
    host_steps(sitting, lambda: sitting.hosting.clocks.time_left(1) < 1)
    sitting.guests.pop().close()
    sitting.hosting.clocks.step = lambda animating: None  # however long joining takes
    table = sitting.join(1).display_tree.current_scene
    run_until(sitting, lambda: math.isfinite(table.time_left))
    assert table.time_left <= sitting.hosting.clocks.time_left(1) < 1


def test_an_illegal_command_in_a_limit_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(Timed, "default", Bid(99))
    with contextlib.closing(Sitting(GAME, ["human", "remote"], tmp_path)) as sitting:
        sitting.hosting.started = True
        with pytest.raises(StateError, match=r"time limit of seat \d gives Bid"):
            host_steps(sitting, lambda: False)
