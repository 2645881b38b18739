"""No test reaches the replays, settings or user data of whoever runs it."""

import subprocess
import sys
from pathlib import Path

import pytest
from platformdirs.macos import MacOS

import tidewright as tw
from tidewright.projects.user_data import data_folder
from tidewright.shell.settings import settings_path
from tidewright.systems.replay.library import replay_folder

SCORES = tw.UserData("scores")
GAME = tw.Game("keeper", tw.Node, tutorial=tw.Tutorial(lambda coach: iter([tw.Lesson("Hello")]), "human"))


def places():
    return [replay_folder(), settings_path(), data_folder("keeper")]


@pytest.fixture(scope="module")
def places_of_a_module():
    return places()


def test_a_test_has_folders_of_its_own(tmp_path):
    assert all(place.is_relative_to(tmp_path) for place in places())


@pytest.mark.skipif(sys.platform == "win32", reason="it needs POSIX paths")
def test_macos_would_move_them_too(tmp_path):
    assert MacOS().user_data_path == MacOS().user_config_path == tmp_path / "user"


def test_they_stay_private_outside_a_test(places_of_a_module, tmp_path_factory, monkeypatch):
    monkeypatch.undo()
    temporary = tmp_path_factory.getbasetemp()
    assert all(place.is_relative_to(temporary) for place in places_of_a_module + places())


def test_a_subprocess_has_the_same_folders():
    script = f"from {Path(__file__).stem} import places; print(ascii(list(map(str, places()))))"
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=Path(__file__).parent, text=True)
    assert printed.strip() == ascii(list(map(str, places())))


@pytest.mark.parametrize("keywords", [{}, {"tutorial": True}, {"players": "bot"}])
def test_an_authors_test_neither_reads_nor_writes_the_players_files(tmp_path, keywords):
    with tw.testing.GameRunner(GAME, user_data=data_folder("keeper")):
        assert SCORES.save([3, 1])

    def files():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    before = files()
    with tw.testing.GameRunner(GAME, **keywords) as game:
        game.step(5)
        assert SCORES.load() is None
        assert not SCORES.save([0])
    assert files() == before
