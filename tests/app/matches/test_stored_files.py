"""Files from the first release keep their meaning."""

import shutil
import sys
from pathlib import Path

import pytest

import tidewright as tw
from tests.fixtures.record import FOLDER, fixture_of, shipped_games
from tests.systems.replay.test_format import chunks, joined
from tidewright.cli import main
from tidewright.matches.replays import game_finder, open_replay, resume_setup, tree_for
from tidewright.projects.catalog import find_game
from tidewright.shell.pages.art import locate, picture_of, seat_icon
from tidewright.shell.rulebook.parser import read_rulebook
from tidewright.shell.settings import Settings
from tidewright.systems.physics import body
from tidewright.systems.replay.format import HASH, KEYFRAME
from tidewright.systems.replay.playback import simulate_tick
from tidewright.systems.replay.reader import Replay
from tidewright.systems.turns.dice import Dice

PROJECT = FOLDER / "project"
REPLAYS = sorted(FOLDER.rglob("*.replay"))
DUEL, BOARD = FOLDER / "duel-realtime.replay", FOLDER / "duel-board.replay"
every_replay = pytest.mark.parametrize("path", REPLAYS, ids=lambda path: path.stem)


def differing_ticks(path):
    """Simulates from tick 0 on the inputs alone, and compares every stored hash."""
    replay = Replay(path)
    assert {0, replay.ticks} < set(replay.hashes) and not (replay.damage or list(replay.jumps))
    differing = []
    with tree_for(game_finder(PROJECT)(replay), replay, "numpy") as tree:
        for tick in replay.hashes:
            while tree.tick < tick:
                simulate_tick(replay, tree)
            if tree.state_hash() != replay.hash(tick):
                differing.append(tick)
    return differing


def play_to_result(path):
    """Returns how often it had to snap to a keyframe."""
    _, playback = open_replay(path, "numpy", game_finder(PROJECT))
    with playback:
        replay, tree = playback.replay, playback.tree
        for _ in range(replay.ticks):
            playback.step()
        assert (tree.tick, playback.error, replay.damage) == (replay.ticks, "", "")
        assert (tree.finished, tree.winner) == (replay.result.finished, replay.result.winner)
        now, last = tree.snapshot().document, replay.state(KEYFRAME, replay.ticks).document
        assert now["streams"] == last["streams"]
        assert {node["entity"] for node in now["nodes"]} == {node["entity"] for node in last["nodes"]}
        return playback.resynchronised


def test_every_game_has_a_fixture():
    missing = [fixture_of(game).name for game in shipped_games() if not fixture_of(game).exists()]
    assert not missing, "run `python -m tests.fixtures.record`"


@every_replay
def test_an_old_replay_verifies_by_its_stored_hashes(path):
    if sys.platform != "linux" and not Replay(path).header.turn_based:
        pytest.skip("real-time hashes are only exact on the platform that recorded them")
    assert differing_ticks(path) == []


@every_replay
def test_an_old_replay_plays_to_its_result(path):
    """This must hold on any platform, and after any change to the physics."""
    play_to_result(path)


@every_replay
def test_an_old_replay_runs_on_from_each_keyframe(path):
    _, playback = open_replay(path, "numpy", game_finder(PROJECT))
    with playback:
        for tick in sorted(playback.replay.keyframes, reverse=True):  # backwards, so that each is restored
            playback.seek(tick)
            for _ in range(30):
                playback.step()
            assert (playback.tree.tick, playback.error) == (min(tick + 30, playback.replay.ticks), "")


def test_nudged_physics_fails_the_hashes_but_keeps_the_result(monkeypatch):
    monkeypatch.setattr(body, "G", body.G + 1e-9)
    assert differing_ticks(DUEL)[-1] == Replay(DUEL).ticks
    assert play_to_result(DUEL) > 0


def test_changed_rules_fail_the_hashes(monkeypatch):
    roll = Dice.roll

    def roll_and_miscount(dice, sides=6):
        dice.rolled += 1
        return roll(dice, sides)

    monkeypatch.setattr(Dice, "roll", roll_and_miscount)
    assert differing_ticks(BOARD)[-1] == Replay(BOARD).ticks


def test_a_changed_hash_fails_at_its_tick_alone(tmp_path):
    parts = [
        (kind, tick, b"0" * 16 if (kind, tick) == (HASH, 7) else content)
        for kind, tick, content in chunks(BOARD.read_bytes())
    ]
    (tmp_path / "changed.replay").write_bytes(joined(parts))
    assert differing_ticks(tmp_path / "changed.replay") == [7]


@pytest.fixture
def crossing():
    with tw.testing.GameRunner(PROJECT, players="bot:normal,human", backend="numpy") as runner:
        yield runner


def test_a_projects_keys(crossing):
    game = find_game(PROJECT)
    assert (game.name, game.title, game.seats) == ("crossing", "Traversée", ["Port", "Starboard"])
    assert (game.simulate_ticks, game.summary) == (90, "Take the ferry across.")
    assert game.actions == {"ahead": ("key:w", "pad:a"), "horn": ("key:h",)}
    assert picture_of(game, game.cover) == str((PROJECT / "tiles.png").resolve())
    assert [Path(seat_icon(game, seat)).name for seat in (0, 1)] == ["boat.png", "crate.png"]
    assert [one.title for one in read_rulebook(Path(locate(game, game.rulebook)))] == ["Crossing", "Arriving"]
    crossing.step(30)
    assert crossing.tree.root.get_node("Logbook").ticks == 30
    assert crossing.scene.get_node("Ferry").linear_velocity.x > 0.5


def test_a_scenes_values_instances_and_connections(crossing):
    ferry, sea, bell = map(crossing.scene.get_node, ("Ferry", "Sea", "Bell"))
    assert (ferry.position, ferry.thrust, ferry.port, ferry.stops) == ((2, 2), 3, "Sète", {"quay": (7, 2.5)})
    assert (ferry.sea, ferry.tender.path, ferry.is_in_group("boats")) == (sea, "ferry.toml", True)
    assert ferry.shape == tw.RectangleShape2D((1.5, 0.75))
    assert [(child.name, child.modulate) for child in ferry.get_children()] == [("Picture", (1, 0.5, 0, 1))]
    assert (sea.solver.shape, sea.edges["left"].height) == ((8, 16), 0.1)
    assert (tw.Color.of(sea.deep_color), bell.process_mode) == (tw.Color.of("#123456"), tw.ProcessMode.ALWAYS)
    crossing.step(40)
    assert ferry.bells == ["first"]


@pytest.mark.parametrize("name", ["Reef", "Shoal"])
def test_tiled_maps(crossing, name):
    tiles = crossing.scene.get_node(name)
    assert [[tiles.get_cell((x, y)) for x in range(3)] for y in (1, 0)] == [[2, 0, 1], [1, 2, 2]]
    assert tiles.is_cell_flipped_h((2, 0))
    assert tiles.get_cell_tile_data((0, 1)) == {"name": "écueil", "solid": True}


def test_a_save_resumes(tmp_path):
    save = Replay(shutil.copy(PROJECT / "save.replay", tmp_path / "crossing.replay"))
    with resume_setup(find_game(PROJECT), save, "numpy").start() as match:
        ferry = match.tree.current_scene.get_node("Ferry")
        assert (match.tree.tick, match.humans, ferry.bells) == (70, [0], ["first"])
        assert ferry.position.x == pytest.approx(3.159, abs=1e-3)
        for _ in range(10):
            match.step()
        assert match.tree.root.get_node("Logbook").ticks == 80


def test_settings(tmp_path):
    settings = Settings(shutil.copy(FOLDER / "settings.toml", tmp_path / "settings.toml"))
    expected = {
        "sound.master": 80,
        "sound.effects": 90,
        "sound.ambience": 60,
        "display.full_screen": True,
        "display.quality": "medium",
        "display.reduced_motion": True,
        "pads.rumble": False,
        "controls.duel.realtime.fire": ["key:f", "key2:rshift", "mouse:left", "pad:a"],
        "menu.game": "duel",
        "menu.host": "Zoë-laptop",
        "menu.modes.duel": "realtime",
        "matches.duel.realtime.players": ["human", "bot:hard"],
        "matches.duel.realtime.options.bouts": "1",
    }
    assert {key: settings[tuple(key.split("."))] for key in expected} == expected
    assert settings.messages == []


def test_user_data(tmp_path):
    shutil.copy(FOLDER / "best.json", tmp_path)
    with tw.testing.GameRunner(tw.Node, user_data=tmp_path):
        assert tw.UserData("best").load() == {"points": 12, "name": "Zoë"}


def test_a_campus_map():
    from tidewright.scenes.campus.map_file import read_map

    chart = read_map((FOLDER / "campus-map.toml").read_text(encoding="utf-8"))
    assert (chart.name, len(chart.sectors)) == ("Mill Pond", 8)


@pytest.mark.parametrize(
    ("key", "name", "misspelt"),
    [
        ("cover", "tiles.png", "tile.png"),
        ("seat_icons", "bay/crate.png", "bay/krate.png"),
        ("rulebook", "rulebook.md", "rulebok.md"),
    ],
)
def test_check_names_a_file_that_the_menu_would_miss(tmp_path, capsys, key, name, misspelt):
    file = shutil.copytree(PROJECT, tmp_path / "project") / "project.toml"
    file.write_text(file.read_text(encoding="utf-8").replace(name, misspelt), encoding="utf-8")
    assert main(["check", str(file.parent)]) == 2
    error = capsys.readouterr().err
    assert f"key {key!r}" in error and f"Did you mean {name!r}" in error
