"""The table when the screen changes hands, or a menu covers it."""

import contextlib

import pytest

from tests.scenes.playtime.rooms import room_of
from tests.scenes.playtime.test_table import CAR, ENEMY, Player
from tidewright.matches.replays import Setup
from tidewright.scenes.playtime import GAME
from tidewright.scenes.playtime.rules.state import HIDDEN, Cheat, Lock, Queued
from tidewright.scenes.playtime.table import layout
from tidewright.shell.play.live import LiveScreen
from tidewright.systems.input.seating import ControlEvent
from tidewright.testing import GameRunner


@pytest.fixture
def sharer():
    """Sunny has the screen that she shares with Luna."""
    with GameRunner(GAME, players="human,human", backend="numpy") as game:
        room = room_of({"car": CAR}, {"robot": ENEMY}, (["shield"], ["oops", "bath"]))
        vars(game.referee.state).update(vars(room))
        game.refresh()
        player = Player(game)
        game.step(20)
        player.tap("key:enter")
        assert player.table.viewer == 0
        yield player


@pytest.mark.parametrize("towards", [(0, 1), (6, 1)], ids=["left", "right"])
def test_the_way_that_a_toy_faces_does_not_tell_the_next_player_its_aim(sharer, towards):
    body = sharer.table.pieces.by_toy[0, 0].body
    before = body.flip_h
    sharer.click(CAR, CAR, towards, layout.BUTTON)
    sharer.settle()
    assert (sharer.table.viewer, body.flip_h) == (None, before)


def test_both_may_watch_an_outcome_that_leaves_the_same_player_to_act(sharer):
    game, table = sharer.game, sharer.table
    game.play(Lock(sealed=True))
    game.step(20)
    sharer.tap("key:enter")
    game.referee.state.sides[0].queue = [Queued(0, (3, 5), None, None, None)]
    game.referee.state.sides[0].hand[0] = "block"
    game.play(Lock(0, (3, 6), sealed=True), seat=1)
    game.step(2)
    assert game.referee.waiting == (1,) and table.busy
    assert table.room.sides[1].hand == [HIDDEN, HIDDEN, ""]
    sharer.settle()
    game.step(20)
    sharer.tap("key:enter")
    assert table.viewer == 1 and table.legal


@pytest.mark.parametrize("interruption", ["open_menu", "lose_focus"])
def test_a_menu_or_another_window_does_not_play_the_cheat_that_is_held(interruption):
    screen = LiveScreen(Setup(GAME, ["human", "bot:easy"], 1, "numpy"))
    with contextlib.closing(screen):
        state, table = screen.match.host.referee.state, screen.tree.current_scene
        screen.match.host._bots.clear()
        vars(state).update(vars(room_of({"car": CAR}, {"robot": ENEMY}, (["shield"], []))))
        screen.match.host.restrict(None)
        screen.control(ControlEvent("key:q", 1.0))
        screen.match.step()
        table.controls.rest_on(CAR)
        assert table.controls.cheat == Cheat(0, CAR)
        getattr(screen, interruption)()
        for _ in range(3):
            screen.match.step()
        assert (table.controls.held, state.sides[0].hand[0]) == (None, "shield")
