import numpy as np
import pytest

import tidewright as tw
from tidewright.cli import main
from tidewright.scenes.duel.board.fleet import Berth, BerthSystem
from tidewright.scenes.duel.board.layout import cell_at, place_of
from tidewright.scenes.duel.board.pieces import Board, Boat, Cast, Fire


@pytest.fixture
def game():
    with tw.testing.GameRunner("duel", mode="board") as runner:
        yield runner


def set_up(game, **fields):
    vars(game.referee.state).update(vars(Board(**fields)))
    game.refresh()
    game.step()


def settle(game):
    game.step()
    game.scene.hurry()
    game.step_until(lambda: not game.scene.busy, 2000)


def ship_cells(game):
    return sorted(map(cell_at, game.tree.world.view(Berth, tw.Transform)[tw.Transform.position][:, 0]))


def test_orders_come_from_keys_and_the_pointer_and_the_first_can_be_taken_back(game):
    set_up(game, tokens=[False, True])
    table = game.scene
    game.tap("cast")
    game.press("left")
    game.step(30)
    game.release("left")
    assert (table.notice, table.order) == ("A special needs a token.", Fire(8))
    game.tap("fire")
    settle(game)
    for nudge in (0.0, 0.04):
        game.point(place_of(3) + (nudge, 0))
        game.step()
    assert table.order == Fire(9), "the keys keep the aim"
    game.point(place_of(20))
    game.tap("cast")
    game.step()
    assert (table.viewer, table.order, game.referee.state.orders) == (1, Cast(19), [Fire(8), None])
    game.tap("undo")
    settle(game)
    assert (table.viewer, game.referee.state.orders) == (0, [None, None])


def test_every_roll_is_shown_and_the_ships_end_where_the_rules_say(game):
    set_up(game, boats=[Boat(0, 0, 9), Boat(1, 1, 11), Boat(2, 1, 16)], launched=3)
    game.referee.dice.rig([3, 2, 6, 4, 5, 5, 1, 2])
    game.play(Fire(10))
    game.play(Fire(17), seat=1)
    master, throws = game.scene.master, []
    while game.scene.busy:
        game.scene.hurry()
        game.step()
        throws += [throw for throw in master.throws if throw not in throws]
    assert [throw.face for throw in throws] + list(master.token_roll[0].faces) == [3, 2, 6, 4, 5, 5, 1, 2]
    assert ship_cells(game) == sorted(boat.cell for boat in game.referee.state.boats) == [1, 1, 9, 11, 20, 20]


def test_ships_are_entities_that_a_system_moves(game):
    set_up(game, boats=[Boat(0, 0, 9)], launched=1)
    game.tree.remove_system(BerthSystem)
    game.referee.state.boats[0].cell = 15
    game.scene.fleet.follow(game.referee.state)
    game.step(30)
    assert ship_cells(game) == [9]


def test_a_jump_shows_the_season_and_freezes_or_thaws_the_sea(game):
    sea, scenery = game.scene.get_node("Sea"), game.scene.strait.scenery
    set_up(game, round=11, floes=[(4, 5, 6)], boats=[Boat(0, 0, 3, True)])
    frozen = np.flatnonzero(sea.solver.frozen[0]) * sea.cell_size
    assert (sorted(set(map(cell_at, frozen))), scenery.left, scenery.right) == ([4, 5, 6], 2, 3)
    before = np.asarray(game.screenshot(), int)
    set_up(game)
    assert not sea.solver.frozen.any() and not ship_cells(game)
    assert np.abs(np.asarray(game.screenshot(), int) - before).mean() > 10


def test_a_bot_match_finishes_and_verifies(tmp_path, capsys):
    replay = str(tmp_path / "board.replay")
    assert main(["simulate", "duel", "--mode", "board", "--record", replay]) == 0
    assert '"finished": true' in capsys.readouterr().out
    assert main(["verify", replay]) == main(["export", replay, str(tmp_path / "end.png")]) == 0


def test_the_tutorial_can_be_played_to_its_end():
    with tw.testing.GameRunner("duel", mode="board", tutorial=True) as game:
        game.confirm()
        for cell, special in ((8, False), (6, False), (10, True)):
            lesson, numbers = game.lesson, {boat.number for boat in game.referee.state.boats}
            game.point(place_of(cell))
            for action in ["cast"] * special + ["fire"]:
                game.tap(action)
            settle(game)
            assert game.lesson is not lesson
        game.confirm()
        assert game.lesson is None and game.referee.state.lives == [5, 5]
        assert not any(boat.number in numbers for boat in game.referee.state.boats)
