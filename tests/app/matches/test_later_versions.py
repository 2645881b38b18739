"""A replay or save of one version of a game, opened in later ones that have gained or lost something."""

import dataclasses
from pathlib import Path

import pytest

import tidewright as tw
from tests.app.matches.versions import BOAT, CHANGES, LAMP, NO_FLAG, each_tick, node, release
from tests.app.shell.sitting import Sitting
from tests.fixtures.record import fixture_of, shipped_games
from tidewright.cli import main
from tidewright.ecs.state.migrations.migration import Migration
from tidewright.matches.match import Match, Resume
from tidewright.matches.replays import game_finder, open_replay, tree_for
from tidewright.shell.viewer.viewer import ViewerScreen
from tidewright.systems.replay import format as wire
from tidewright.systems.replay.format import ReplayError
from tidewright.systems.replay.reader import Replay


def play(game, path, until, save=None):
    resume = save and Resume(Replay(save), Replay(save).ticks)
    with Match(game, 1, ["bot:random"] * 2, "numpy", path, resume) as match:
        while match.tree.tick < until:
            match.step()
        return facts(match.tree) if game.rules is None else match.host.referee.state


def facts(tree):
    """What play has made of the race, which no later version may lose."""
    race = tree.current_scene
    assert race.roll is race.crew
    buoy, dinghy = tree.world.get(race.buoy, tw.Transform), race.find_children(tw.Node2D)
    rowed = [one.position for one in dinghy if type(one).__name__ == "Dinghy"]
    freed = race.has_node("Gull"), race.has_node("Wreck/Oar")
    return (
        tree.tick,
        tree.winner,
        race.boat.position,
        race.log.laps,
        race.crew[:],
        buoy.position,
        rowed,
        freed,
    )


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    folder = tmp_path_factory.mktemp("first")
    game = release(folder)
    return folder, play(game, folder / "whole", 330), play(game, folder / "save", 310)


@pytest.mark.parametrize("change", CHANGES)
def test_a_replay_reaches_its_result_and_a_save_goes_on(first, tmp_path, change):
    (folder, ending, saved), (edits, holds) = first, CHANGES[change]
    game = release(tmp_path, *edits)
    with open_replay(folder / "whole", "numpy", lambda replay: game)[1] as playback:
        for tick in (8, 300, 305, 2, 320, 330):
            playback.seek(tick)
            playback.tree.process_frame(0.1)
        assert (facts(playback.tree), playback.error) == (ending, "")
        assert holds(playback.tree.current_scene)
    replay = Replay(folder / "save")
    with Match(game, 1, ["human"] * 2, "numpy", tmp_path / "on", Resume(replay, replay.ticks)) as match:
        assert facts(match.tree) == saved
        assert holds(match.tree.current_scene)
        while not match.tree.finished:
            match.step()
            match.tree.process_frame(0.1)


def test_the_viewer_and_export_play_it_through_and_say_what_changed(first, tmp_path, capsys):
    folder, ending, _ = first
    release(tmp_path, *LAMP, *NO_FLAG)
    path, project = folder / "whole", tmp_path / "race.py"
    words = ["export", path, tmp_path / "a.gif", "--project", project, "--size", "32x18", "--fps", "1"]
    assert main([str(word) for word in words]) == 0
    said = capsys.readouterr().err
    assert "has since gained /root/Race/Lamp, and lost /root/Race/Flag." in said and "B wins" in said
    with Sitting(ViewerScreen(*open_replay(path, "numpy", game_finder(project)))) as sitting:
        while not sitting.screen.playback.over:
            sitting.wait(1)
        assert (facts(sitting.screen.tree), sitting.screen.problem) == (ending, "")


def test_a_save_passes_through_three_versions(first, tmp_path):
    """The second frees the node that it added, so the third must not bring it back."""
    edits = [BOAT, node("Lamp") + BOAT, *each_tick('tree.tick == 312 and self.get_node("Lamp").free()')]
    edits += ["self.get_parent().get_children()", "[]"]
    saved = play(release(tmp_path / "2", *edits), tmp_path / "second", 315, first[0] / "save")
    game = release(tmp_path / "3", *edits, BOAT, node("Mast") + BOAT)
    assert play(game, tmp_path / "third", 315, tmp_path / "second") == saved
    with open_replay(tmp_path / "third", "numpy", lambda replay: game)[1] as playback:
        for tick, has_lamp in ((315, False), (300, True), (311, True), (0, True), (315, False)):
            playback.seek(tick)
            race = playback.tree.current_scene
            assert (race.has_node("Lamp"), race.has_node("Mast")) == (has_lamp, True)
        assert facts(playback.tree) == saved


def test_what_cannot_be_carried_over_is_named_and_the_save_is_unharmed(first, tmp_path):
    game, save = release(tmp_path, "class Dinghy(", "class Skiff(", "(Dinghy(", "(Skiff("), tmp_path / "save"
    save.write_bytes(before := (first[0] / "save").read_bytes())
    with pytest.raises(ReplayError, match=r"tick 310 cannot be restored: .*'Dinghy'"):
        play(game, save, 330, save)
    assert save.read_bytes() == before


def test_a_turn_based_save_goes_on_under_new_rules(tmp_path):
    script = (Path(__file__).parents[3] / "examples/last_crate.py").read_text()
    saved = play(release(tmp_path / "1", script=script), tmp_path / "save", 3)
    edits = ["seat: int = 0", "seat: int = 0\n    coins: int = 0", "return Quay()", "return Quay(coins=5)"]
    edits += [
        "for _ in range(command.count):",
        "assert state.crates < 12\n        for _ in range(command.count):",
    ]
    game = release(tmp_path / "2", *edits, script=script)
    state = play(game, tmp_path / "on", 3, tmp_path / "save")
    assert (state.crates, state.coins) == (saved.crates, 5)
    assert play(game, tmp_path / "more", 4, tmp_path / "on").crates < saved.crates


@pytest.mark.slow
@pytest.mark.parametrize("game", list(shipped_games()), ids=lambda game: f"{game.name}-{game.mode}")
def test_a_shipped_game_takes_a_new_first_node_and_is_otherwise_the_same(game):
    replay = Replay(fixture_of(game))
    state, old = (replay.state(wire.KEYFRAME, tick) for tick in (replay.ticks, 0))
    with tree_for(game, replay, "numpy") as tree:
        new = tree.snapshot()
        tree.restore(state)
        plain = tree.state_hash()
        tree.restore(Migration(tree.saved_types, state, old, new).run({}))
        assert tree.state_hash() == plain
    if game.rules is None:
        later = dataclasses.replace(game, autoloads=[tw.Node, *game.autoloads])
        with open_replay(replay.path, "numpy", lambda replay: later)[1] as playback:
            while not playback.ended:
                playback.step()
                playback.tree.process_frame(1 / 60)
            assert playback.error == "" and "gained /root/Node." in " ".join(playback.notes())
            playback.tree.root.get_node("Node").free()
            playback.tree.world.store.next_entity -= 1
            assert playback.tree.state_hash() == plain
