import enum
import subprocess
import sys
from typing import Literal

import numpy as np
import pytest

import tidewright as tw
from tests.systems.turns.auction import Auction, Bid, Lock, Offered, Peek, Sold
from tidewright import turns
from tidewright.systems.turns.wire import pack_command, unpack_command
from tidewright.turns import Referee, Undo


def test_dice_are_seeded_fair_and_can_be_rigged():
    dice, same = turns.Dice(7), turns.Dice(7).rig([6, 40, 41, 2, 3, 1])
    assert (same.roll(), same.chance(40), same.chance(40), same.pick("abc")) == (6, True, False, "b")
    same.shuffle(cards := [1, 2, 3])
    assert cards == [3, 2, 1]
    rolls = [dice.roll() for _ in range(6000)]
    assert rolls[:20] == [same.roll() for _ in range(20)]
    assert np.bincount(rolls)[1:] == pytest.approx([1000] * 6, abs=100)
    with pytest.raises(tw.InvalidValueError, match="rigged as 7, but its die has 6 sides"):
        dice.rig([7]).roll()


def test_a_simultaneous_turn_waits_for_all_in_any_order():
    referee = Referee(Auction(3), rolls=[1, 1, 1, 4])
    assert referee.play(2, Bid(3)) == [Offered(2, 3)]
    for seat, waiting in ((2, (0, 1)), (0, (1,))):
        assert (referee.play(seat, Lock()), referee.waiting, referee.legal(seat)) == ([], waiting, [])
    assert referee.play(1, Lock()) == [Sold(2)]
    assert (referee.state.lots, referee.state.purses, referee.waiting) == ([0, 0, 4], [6, 6, 3], (0, 1, 2))


@pytest.mark.parametrize(
    ("seat", "command", "reason"),
    [
        (0, Bid(4), "do not allow"),
        (1, Bid(1), "not your turn"),
        (7, Bid(1), "not your turn"),
        (0, Bid(True), "Bid.coins must be int, not True"),
        (0, Bid(1.0), "must be int"),
        (0, "Bid", "not one of this game's commands"),
        (0, Undo(), "nothing that you can take back"),
    ],
)
def test_an_illegal_command_is_refused_with_a_reason_and_changes_nothing(seat, command, reason):
    referee = Referee(Auction())
    referee.play(1, Lock())
    before = turns.copy_state(referee._position.state), referee.dice.rolled
    with pytest.raises(turns.IllegalCommandError, match=reason):
        referee.play(seat, command)
    assert (referee.state, referee.dice.rolled) == before


def test_undo_goes_back_to_the_last_roll_and_keeps_the_others_plans():
    referee = Referee(Auction())
    for seat, command in ((0, Lock()), (1, Lock()), (0, Bid(1)), (0, Bid(2)), (1, Bid(3)), (0, Lock())):
        referee.play(seat, command)
    seen = []
    while not referee.check(0, Undo()):
        referee.play(0, Undo())
        seen.append((list(referee.state.bids), referee.waiting, referee.state.left))
    assert seen == [([2, 3], (0, 1), 2), ([1, 3], (0, 1), 2), ([0, 3], (0, 1), 2)]


def test_what_showed_a_secret_cannot_be_undone():
    referee = Referee(Auction())
    referee.play(0, Bid(1))
    referee.play(0, Peek())
    assert referee.check(0, Undo())


def test_a_command_that_another_seat_has_answered_cannot_be_undone():
    class InTurn(Auction):
        def waiting(self, state):
            return super().waiting(state)[:1]

    referee = Referee(InTurn(3))
    referee.play(0, Lock())
    assert not referee.check(0, Undo())
    referee.play(1, Bid(1))
    assert referee.check(0, Undo())


def test_a_copy_shares_nothing_mutable_and_keeps_its_own_sharing():
    class Hold(turns.State):
        cargo: list = [[1]]
        depths: object = None

    shared = [1, {"a": {2}}]
    hold = Hold([shared, (shared, Bid(1))], np.zeros(2))
    copy = turns.copy_state(hold)
    assert copy.cargo == hold.cargo and copy.cargo[0] is copy.cargo[1][0]
    copy.cargo[0][1]["a"].add(3)
    copy.depths += 1
    Hold().cargo[0].append(2)
    assert (shared, hold.depths.sum(), Hold().cargo) == ([1, {"a": {2}}], 0, [[1]])


class Tack(enum.Enum):
    PORT = "port"


class Steer(turns.Command, version=2, formerly="Helm"):
    path: tuple[tuple[int, int], ...] = ()
    angle: float = 0.0
    tack: Tack | None = None
    sail: Literal["full", "reefed"] = "full"
    name: str = ""

    @classmethod
    def _migrate(cls, fields, version):
        fields["angle"] = fields.pop("heading")


def test_commands_survive_json_and_old_ones_are_migrated():
    command = Steer(((1, 2), (3, 4)), 0.1, Tack.PORT, "reefed", 'Zoë "{x}"')
    assert unpack_command(pack_command(command), [Steer]) == command
    assert unpack_command('["Helm",1,{"heading":2}]', [Steer]) == Steer(angle=2.0)
    with pytest.raises(tw.StateError, match="saved at version 3"):
        unpack_command('["Steer",3,{}]', [Steer])


@pytest.mark.parametrize(
    "text",
    [
        *(
            "",
            "[]",
            "7",
            '["Bid",1,{"coins":1}]',
            '["tw.Node",1,{}]',
            "[[],1,{}]",
            "[" * 9999,
        ),
        *('["Steer",2,{"angle":NaN}]', '["Steer",2,{"angle":1e999}]', '["Steer",2,{"path":[[1]]}]'),
        *('["Steer",2,{"sail":"none"}]', '["Steer",2,{"tack":1}]', '["Steer",2,{"mast":1}]', '["Steer",2,7]'),
        '["Steer",2,{"name":"' + "x" * 20_000 + '"}]',
    ],
    ids=lambda text: text[:30],
)
def test_anything_else_is_refused(text):
    with pytest.raises(turns.IllegalCommandError, match="not one of this game's commands"):
        unpack_command(text, [Steer])


def test_a_command_that_no_replay_could_hold_names_its_field():
    class Load(turns.Command):
        crates: list[int]

    class Loading(Auction):
        commands = (Load,)

    with pytest.raises(tw.InvalidValueError, match=r"Load.crates cannot be list\[int\]"):
        Referee(Loading()).check(0, Load([1]))


def test_rules_and_bots_load_no_graphics():
    script = (
        "import sys; from tests.systems.turns.auction import *;"
        "assert turns.play_out(Auction(), Ponderer, ['hard'] * 2).over;"
        "assert not {'arcade', 'pyglet', 'moderngl'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_play_out_never_replaces_the_bot_that_it_is_given():
    asked = set()

    class Miser:
        def __init__(self, rules, seat, level, rng):
            self.seat = seat

        def choose(self, view, legal):
            asked.add(self.seat)
            return Lock()

    assert turns.play_out(Auction(), Miser, ["easy", "easy"]).over
    assert asked == {0, 1}
