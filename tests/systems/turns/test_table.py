import json

import pytest
from PIL import Image

import tidewright as tw
from tests.systems.turns import auction
from tests.systems.turns.auction import GAME, Auction, Bid, Lock, Offered, Ponderer, Sold
from tidewright import turns
from tidewright.cli import main
from tidewright.matches.match import Match, Resume
from tidewright.matches.replays import game_finder, open_replay, resume_setup
from tidewright.projects.tree_builder import build_tree
from tidewright.shell.viewer.viewer import ViewerScreen
from tidewright.systems.render.protocols import RenderRegistry
from tidewright.systems.replay.reader import Replay
from tidewright.systems.replay.verification import verify
from tidewright.systems.turns.presenter import Presenter
from tidewright.testing import GameRunner

BOTS = ["bot:hard", "bot:easy"]


def entries(table, kind):
    return [entry[1:] for entry in table.log if entry[0] == kind]


def play_all(match):
    while not match.tree.finished:
        match.step()


@pytest.fixture
def recording(tmp_path):
    with Match(GAME, 3, BOTS, "numpy", tmp_path / "a.replay", options={"lots": "9"}) as match:
        play_all(match)
    return tmp_path / "a.replay"


def test_a_jump_leaves_no_burst_hanging_in_the_air():
    with GameRunner(GAME) as game:
        pool = game.scene.add_child(tw.GPUParticles2D())
        pool.burst((16, 9), 20)
        game.screenshot()
        assert pool.get_tree().world.resource(RenderRegistry).made[pool].count == 20
        pool.burst((16, 9), 20)
        game.tree.world.resource(Presenter).jump()
        game.screenshot()
        assert pool.get_tree().world.resource(RenderRegistry).made[pool].count == 0


def test_a_table_animates_each_event_between_its_views_and_then_asks_again():
    with GameRunner(GAME, players="human,bot") as game:
        table = game.scene
        assert [entry[0] for entry in table.log] == ["reset", "show", "ask"]
        assert table.submit(Bid(2)) and not table.legal and not table.submit(Bid(1))
        assert game.step_until(lambda: table.legal) == pytest.approx(8, abs=1)
        ((event, before, after),) = entries(table, "animate")
        assert (event, before.bids, after.bids, table.view) == (Offered(0, 2), [0, None], [2, None], after)
        assert entries(table, "refused") == [("Wait a moment.",)]
        assert table.can_undo and table.undo()
        game.step(2)
        assert (table.view.bids, table.can_undo) == ([0, None], False)


def test_a_table_sees_no_other_seats_secrets_and_finishes_after_the_last_animation():
    with GameRunner(GAME, players="human,bot,bot", seed=2) as game:
        table = game.scene
        while not game.referee.over:
            game.step()
            if table.legal:
                table.submit(Lock())
        assert not game.tree.finished
        assert game.step_until(lambda: game.tree.finished) > 30
        assert game.tree.winner == game.referee.winner
        views = [part for entry in table.log for part in entry if isinstance(part, auction.Sale)]
        assert all(view.purses[1:] == view.bids[1:] == [None, None] for view in views)
        offers = [event for event, *_ in entries(table, "animate") if isinstance(event, Offered)]
        assert offers and all(offer.coins is None for offer in offers)


def test_a_curtain_falls_between_people_with_secrets():
    with GameRunner(GAME, players="human,human") as game:
        table, devices = game.scene, tw.VirtualDevices(game.tree)
        for seat in (0, 1):
            game.step(20)
            assert (table.viewer, table.legal, table.view.purses) == (None, [], [None, None])
            devices.tap("key:enter")
            assert (table.viewer, table.view.purses[1 - seat]) == (seat, None)
            for command in (Bid(seat + 1), Lock()):
                game.step_until(lambda: table.legal)
                table.submit(command)
        game.step(10)
        event, before, after = entries(table, "animate")[-1]
        assert (event, before.purses, after.purses) == (Sold(1), [None, None], [None, None])


def test_a_curtain_lifted_during_an_animation_gives_the_seats_own_view():
    with GameRunner(GAME, players="human,human,bot") as game:
        table = game.scene
        game.step(20)
        game.play(Bid(1), seat=2)
        tw.VirtualDevices(game.tree).tap("key:enter")
        assert table.busy and not table.legal
        game.step_until(lambda: not table.busy)
        assert table.legal and table.view == game.referee.view(0)


def test_a_curtain_calls_another_person_if_the_turn_moves_on_behind_it():
    with GameRunner(GAME, players="human,human") as game:
        game.play(Lock())
        game.step(20)
        tw.VirtualDevices(game.tree).tap("key:enter")
        assert game.scene.viewer == 1 and game.scene.legal


def test_a_bot_thinks_across_ticks_and_plays_the_same_match_as_with_no_table():
    with Match(GAME, 5, BOTS, "numpy") as quick:
        play_all(quick)
        assert quick.host.display_tree is None
        expected = quick.summary()
        assert quick.host.referee.state == turns.play_out(Auction(), Ponderer, ["hard", "easy"], 5).state
    with Match(GAME, 5, BOTS, "numpy") as shown:
        display_tree = shown.display_tree
        while not shown.tree.tick:
            shown.step()
        assert display_tree.tick >= Ponderer.SLICES / 3
        play_all(shown)
        assert shown.summary() == expected


def test_a_bots_illegal_choice_is_an_error_that_names_it(monkeypatch):
    monkeypatch.setattr(Ponderer, "choose", lambda self, view, legal: Bid(99))
    with Match(GAME, 1, BOTS, "numpy") as match, pytest.raises(tw.StateError, match=r"Ponderer chose Bid"):
        match.step()


def test_hurry_shortens_the_wait():
    with GameRunner(GAME, players="human,bot") as game:
        game.play(Lock(), seat=1)
        game.play(Lock())
        game.scene.hurry()
        assert game.step_until(lambda: not game.scene.busy) == pytest.approx(13, abs=2)


def test_a_replay_has_a_hash_for_each_command_and_keeps_seats_and_options(recording):
    replay = Replay(recording)
    assert list(replay.hashes) == list(range(replay.ticks + 1)) and replay.ticks > 40
    assert [mark.label for mark in replay.marks()] == ["Sold"] * 9
    with build_tree(GAME, 3, "numpy", {"lots": "9"}, 2) as tree:
        assert verify(replay, tree) is None
    with build_tree(GAME, 4, "numpy", {"lots": "9"}, 2) as tree:
        assert verify(replay, tree).tick == 0


def test_a_save_continues_with_its_dice_and_its_undo(tmp_path):
    path = tmp_path / "a.replay"
    with GameRunner(GAME, players="human,human", record=path) as game:
        for command in (Bid(1), Bid(2), turns.Undo(), Bid(3)):
            game.play(command)
        next_roll = turns.copy_state(game.referee.dice).roll(10**6)
    setup = resume_setup(GAME, Replay(path), "numpy")
    with Match(GAME, 0, setup.players, "numpy", tmp_path / "b.replay", Resume(Replay(path), 4)) as match:
        assert match.display_tree.seats == 2 and match.host.referee.state.bids == [3, 0]
        match.host.play(0, turns.Undo())
        assert match.host.referee.state.bids == [1, 0]
        assert turns.copy_state(match.host.referee.dice).roll(10**6) == next_roll
    with build_tree(GAME, 0, "numpy", seats=2) as tree:
        assert verify(Replay(tmp_path / "b.replay"), tree) is None


def test_the_viewer_animates_commands_and_a_seek_cuts_an_animation_short(recording):
    game, playback = open_replay(recording, "numpy", game_finder(known=GAME))
    viewer = ViewerScreen(game, playback)
    table = viewer.tree.current_scene
    while table.hammer.position.x < 20:
        viewer.update(1 / 60)
    assert table.busy and not table.legal and not table.submit(Lock())
    viewer.do("start")
    for _ in range(10):
        viewer.update(1 / 60)
    assert (table.hammer.position, table.view.left, playback.tree.tick) == ((16, 0), 9, 0)
    viewer.do("end")
    viewer.transport.arrive()
    assert viewer.tree.finished and table.view.left == 0
    viewer.do("step_back")
    assert not viewer.tree.finished and table.view.left == 1
    viewer.close()


def test_the_commands_work_by_moves(tmp_path, capsys):
    script, replay, film = auction.__file__, str(tmp_path / "a.replay"), tmp_path / "a.gif"
    assert main(["simulate", script, "--players", "bot,bot", "--option", "lots=9", "--record", replay]) == 0
    summary = json.loads(capsys.readouterr().out)
    assert summary["finished"] and summary["ticks"] == Replay(tmp_path / "a.replay").ticks
    assert main(["verify", replay, "--project", script]) == main(["synctest", script]) == 0
    small = ["--size", "64x36", "--fps", "10", "--project", script]
    assert main(["export", replay, str(film), "--start", "1", "--end", "12", *small]) == 0
    assert "up to move 12" in capsys.readouterr().err and Image.open(film).n_frames > 3
    assert main(["export", replay, str(film), "--start", "999", *small]) == 2
    assert "has no move 999" in capsys.readouterr().err


def test_a_tutorial_rigs_the_match_and_narrows_the_commands():
    with GameRunner(GAME, tutorial=True) as game:
        table = game.scene
        game.step(30)
        assert (game.lesson.text, table.view.purses[0], table.legal) == ("Welcome.", 20, [])
        game.confirm()
        assert table.legal == [Bid(2)] and not table.submit(Bid(1))
        table.submit(Bid(2))
        game.step_until(lambda: game.lesson.text == "Lock it." and table.legal)
        table.submit(Lock())
        game.step_until(lambda: game.lesson is None)
        assert table.view.lots == [6, 0]


def test_mistakes_in_putting_a_game_together_are_named():
    with pytest.raises(tw.InvalidValueError, match=r"needs a tw.turns.Table"):
        GameRunner(tw.Game("bare", tw.Node, seats=("A", "B"), rules=Auction))
    with pytest.raises(tw.InvalidValueError, match=r"needs a tw.turns.Bot"):
        tw.Game("no rules", tw.Node, bot=Ponderer)
