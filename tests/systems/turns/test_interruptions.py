"""A seat that may act, though nobody waits for it."""

import contextlib
import dataclasses

from tests.systems.net.sitting import Sitting, run_until
from tests.systems.turns import auction
from tests.systems.turns.auction import Auction, Bid, Lock
from tidewright import turns
from tidewright.testing import GameRunner


class Heckling(Auction):
    """Whoever has locked may still raise their bid to 3."""

    def may_interrupt(self, state, seat):
        return True

    def legal(self, state, seat):
        if state.locked[seat]:
            return [] if state.bids[seat] == 3 else [Bid(3)]
        return super().legal(state, seat)

    def apply(self, state, seat, command, dice):
        if state.locked[seat]:
            state.bids[seat] = command.coins
        else:
            yield from super().apply(state, seat, command, dice)


GAME = dataclasses.replace(auction.GAME, rules=Heckling)


def test_a_seat_may_interrupt_and_take_it_back_but_not_once_the_match_is_over():
    referee = turns.Referee(Heckling(options={"lots": "1"}))
    referee.play(0, Lock())
    assert (referee.waiting, referee.legal(0)) == ((1,), [Bid(3)])
    referee.play(0, Bid(3))
    referee.play(1, Bid(1))
    assert (referee.state.bids, referee.legal(0)) == ([3, 1], [])
    referee.play(0, turns.Undo())
    assert referee.state.bids == [0, 1]
    referee.play(1, Lock())
    assert (referee.legal(0), referee.check(0, Bid(3))) == ([], "The match is over.")


def test_bots_are_not_asked_to_interrupt():
    plain, heckled = (turns.play_out(kind(), turns.Bot, ["easy"] * 2, 4) for kind in (Auction, Heckling))
    assert heckled.over and heckled.state == plain.state


def test_the_curtain_passes_over_a_seat_that_may_only_interrupt():
    with GameRunner(GAME, players="human,human") as game:
        game.play(Lock())
        game.step(5)
        assert (game.scene.viewer, game.scene.waiting, game.scene.legal) == (None, (1,), [])


def test_a_guest_may_interrupt(tmp_path):
    with contextlib.closing(Sitting(GAME, ["human", "remote"], tmp_path)) as sitting:
        table = sitting.join(1).display_tree.current_scene
        for command in (Lock(), Bid(3)):
            run_until(sitting, lambda: table.legal)
            assert table.submit(command)
        run_until(sitting, lambda: not table.busy)
        assert (table.view.bids[1], table.waiting, table.legal) == (3, (0,), [])


def test_an_interruption_that_crosses_another_command_is_not_played_on_the_next_turn(tmp_path):
    with contextlib.closing(Sitting(GAME, ["human", "remote"], tmp_path)) as sitting:
        table = sitting.join(1).display_tree.current_scene
        run_until(sitting, lambda: table.legal)
        table.submit(Lock())
        run_until(sitting, lambda: table.legal)
        assert table.submit(Bid(3))
        sitting.match.host.play(0, Lock())
        run_until(sitting, lambda: table.legal)
        assert (sitting.referee.state.left, sitting.referee.state.bids) == (2, [0, 0])
        assert ("refused", "Too late: someone else moved first.") in table.log
