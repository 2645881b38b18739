"""Files from the first release keep their meaning. The games' replays are in test_replay_games.py."""

import shutil
from pathlib import Path

import pytest

import tidewright as tw
from tests.fixtures.record import FOLDER
from tidewright.catalog import find_game
from tidewright.cli import main
from tidewright.replays import resume_setup
from tidewright.screens.pages.art import locate, picture_of, seat_icon
from tidewright.systems.replay.reader import Replay
from tidewright.systems.shell.rulebook import read_rulebook
from tidewright.systems.shell.settings import Settings

PROJECT = FOLDER / "project"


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
