import pytest

import tidewright as tw
from tests.app.shell.sitting import PointerMoved, Sitting
from tidewright.cli import main
from tidewright.matches.replays import Setup, open_replay
from tidewright.scenes.icewave import BOARD
from tidewright.scenes.icewave.board import layout
from tidewright.scenes.icewave.board.layout import Fate
from tidewright.scenes.icewave.board.rules import Lean, Wave
from tidewright.scenes.icewave.board.table import ACTIONS
from tidewright.scenes.icewave.look import lens
from tidewright.scenes.icewave.look.style import Screen
from tidewright.shell.play.live import LiveScreen

SCREEN = Screen(0, 1280, 0, 720, 1.0)


def table(cells=None, cards=(2, 5, 9), **settings):
    game = tw.testing.GameRunner("icewave", mode="board", **settings)
    if cells:
        game.referee.state.cells, game.referee.state.cards = cells, cards
        game.referee.dice.rig([2])
        game.refresh()
    return game


def tap(game, *actions):
    for action in actions:
        game.tap(action)
        game.step(2)


def settle(game):
    game.press("hurry")
    game.step_until(lambda: not game.scene.busy)
    game.release("hurry")


def assert_placed(scene):
    assert [piece.place for piece in scene.pieces] == [layout.place_of(cell) for cell in scene.view.cells]
    assert [card.number for card in scene.cards] == list(scene.view.cards)
    assert not any(piece.fallen for piece in scene.pieces)


def click(game, number):
    game.point(lens.to_world(layout.region_at(SCREEN, game.scene.mover, number)))
    tap(game, "confirm")


def test_the_numpad_binds_by_position():
    assert [ACTIONS[f"weight_{number}"][0] for number in (2, 7, 5)] == ["key:num_8", "key:num_1", "key:num_5"]


@pytest.mark.parametrize(
    "choose",
    [
        lambda game: tap(game, "up", "up", "right", "confirm"),
        lambda game: tap(game, "weight_5", "weight_3", "weight_3"),
        lambda game: click(game, 3),
    ],
    ids=["arrows", "numpad", "mouse"],
)
def test_each_device_plays_the_rulebooks_example(choose):
    with table([(3, 1), (3, 6)]) as game:
        choose(game)
        assert game.referee.state.cells == [(2, 2), (3, 6)]
        settle(game)
        assert_placed(game.scene)
        assert game.scene.mover == 1 and game.scene.legal


def test_real_devices_look_before_they_commit():
    sitting = Sitting(LiveScreen(Setup(BOARD, ["human", "human"], seed=1)))
    try:
        scene, rules_tree = sitting.screen.tree.current_scene, sitting.screen.match.tree
        sitting.look()
        zoom = sitting.loop.window.get_framebuffer_size()[1] / 720

        def point(seat, number):
            sitting.loop.devices._events.append(PointerMoved(*layout.region_at(SCREEN, seat, number) * zoom))

        for act, weight in (
            (lambda: sitting.tap("key:num_8"), 2),
            (lambda: point(0, 7), 7),
            (lambda: point(1, 3), 7),
            (lambda: sitting.tap("mouse:left"), 7),  # not on the mover's board
            (lambda: (sitting.plug(1), sitting.tap("pad:dpad_right")), 8),
        ):
            act()
            sitting.wait(0.1)
            assert (scene.pieces[0].weight, rules_tree.tick) == (weight, 0)
        point(0, 3)
        sitting.tap("mouse:left")
        sitting.wait(0.1)
        assert (scene.pieces[0].weight, rules_tree.tick) == (3, 1)
    finally:
        sitting.close()


def test_the_landings_are_marked_on_the_river():
    wave = Wave(cells=[(3, 2), (3, 4)])
    fates = [layout.outcome(wave, weight, force) for weight, force in ((6, 4), (6, 3), (6, 8), (4, 6))]
    assert fates == [((3, 4), Fate.RAM), ((4, 2), Fate.DRIFT), ((2, 3), Fate.SAFE), ((3, 0), Fate.FALL)]
    with table([(3, 1), (3, 6)], (4, 6, 8)) as game:
        tap(game, "weight_4")
        x, y = layout.seen_at((3, -1))
        assert game.screenshot().getpixel((x, 720 - y - 12)) == (255, 122, 60)
        tap(game, "weight_6")
        assert game.screenshot().getpixel((x, 720 - y - 12)) != (255, 122, 60)


def test_a_ram_splashes_the_river_and_the_next_bout_begins():
    with table([(3, 3), (2, 5)], (1, 4, 9)) as game:
        scene, splashes = game.scene, []
        splash = scene.river.solver.splash
        scene.river.solver.splash = lambda place, *a, **k: (splashes.append(place), splash(place, *a, **k))
        tap(game, "weight_3", "confirm")
        game.step_until(lambda: splashes)
        assert scene.pieces[1].fallen and not scene.pieces[0].fallen
        assert layout.place_of((2, 5)).distance_to(splashes[0]) < 1.5
        game.screenshot()
        settle(game)
        assert_placed(scene)
        assert (scene.view.wins, scene.mover) == ([1, 0], 1)


def test_hurry_shortens_a_move():
    ticks = []
    for hurry in (["confirm"], []):
        with table([(3, 1), (3, 6)]) as game:
            tap(game, "confirm", *hurry)
            ticks.append(game.step_until(lambda: not game.scene.busy))
    assert ticks[0] < ticks[1] / 2.5


def test_a_match_is_played_to_its_end_and_its_replay_verifies_and_seeks(tmp_path):
    path = tmp_path / "cards.twr"
    with table(players="human,human", seed=3, record=path) as game:
        while not game.tree.finished:
            click(game, 7 if game.scene.mover == 0 else 1)
            settle(game)
        winner = game.tree.winner
        assert game.scene.pieces[winner].joy == 1 and game.scene.pieces[1 - winner].fallen
        game.screenshot()
    assert main(["verify", str(path)]) == 0
    with open_replay(path, "auto")[1] as playback:
        scene = playback.display_tree.current_scene
        playback.seek(playback.ticks)
        playback.settle()
        assert scene.pieces[1 - winner].fallen
        playback.seek(1)
        playback.settle()
        assert_placed(scene)
        assert scene.panels.wins is None


def test_the_tutorial_can_be_followed_to_its_end():
    with table(tutorial=True) as game:
        game.step()
        game.confirm()
        game.confirm()
        tap(game, "confirm")
        assert game.referee.state.mover == 0 and game.scene.legal == [Lean(3)]
        tap(game, "up", "right", "confirm")
        game.press("hurry")
        game.step_until(lambda: game.lesson.until is None)
        assert game.referee.state.cells == [(3, 2), (4, 6)] and "back a row" in game.lesson.text
        game.confirm()
        game.step()
        click(game, 3)
        game.step_until(lambda: game.lesson.until is None)
        assert game.referee.state.wins == [1, 0]
        game.confirm()
        assert game.lesson is None and game.referee.waiting == (1,)
        game.step_until(lambda: game.scene.legal, 900)  # whoever keeps practising has a rival who moves
