import json
import os
import subprocess
import sys

import numpy as np
import pytest

import tidewright as tw
from tests.ecs.files.cast import nodes, write
from tests.ecs.files.test_loading import chain_of_nodes
from tidewright.cli import main
from tidewright.projects.catalog import find_game, find_installed
from tidewright.testing import GameRunner

RAFT = """import tidewright as tw
from parts import tuning

class Raft(tw.Node2D):
    taps: int = 0

    def _physics_process(self, delta):
        import parts.tuning

        self.position += (parts.tuning.SPEED * tw.Input.get_action_strength("right"), tuning.SPEED)
        if tw.Input.is_action_pressed("fire"):
            self.taps += 1
            self.add_child(tw.load_scene("main.toml").instantiate()).set_physics_process(False)
"""


def project(folder, speed=1, settings="", raft=RAFT):
    write(folder, "project.toml", settings)
    write(folder, "parts/tuning.py", f"SPEED = {speed}")
    write(folder, "raft.py", raft)
    write(folder, "main.toml", nodes("type = 'Raft'"))
    write(folder, "tests/helper.py", "raise SystemExit")
    return folder


def run(capsys, *arguments):
    status = main(list(map(str, arguments)))
    return status, *capsys.readouterr()


def test_two_projects_with_the_same_names_do_not_clash(tmp_path):
    with GameRunner(project(tmp_path / "a", 1)) as a, GameRunner(project(tmp_path / "b", 5)) as b:
        for game in (a, b):
            start = game.tree.snapshot()
            game.scene.free()
            game.tree.restore(start)
            game.press("right")
            game.tap("fire")
            game.step(2)
            assert type(game.scene.get_node("Raft")) is type(game.scene)
        assert (a.scene.position, b.scene.position, a.scene.taps) == ((2, 2), (10, 10), 1)
    assert not {"raft", "parts"} & set(sys.modules)


def test_every_setting_of_a_project_takes_effect(tmp_path):
    extras = """import tidewright as tw
class Score(tw.Node):
    points: int = 0
class Scoring(tw.System):
    def update(self, delta):
        self.tree.root.get_node("Score").points += 1
def slow_motion(tree):
    tree.time_scale = 0.5
def peek(scene, seat):
    return "right"
class Pilot(tw.Bot):
    def think(self, look):
        return {look(): 1.0}
"""
    settings = """name = "rafts"
title = "Rafts!"
seats = ["Red", "Blue"]
autoloads = ["Score", "music.toml"]
plugins = ["Scoring", "extras.slow_motion"]
bot = "Pilot"
view = "peek"
actions = { right = "key:d", fire = ["pad:a"] }
"""
    write(project(tmp_path, settings=settings), "extras.py", extras)
    write(tmp_path, "music.toml", nodes("name = 'Music'"))
    game = find_game(tmp_path)
    assert (game.name, game.title, game.seats, list(game.actions)) == (
        "rafts",
        "Rafts!",
        ["Red", "Blue"],
        ["right", "fire"],
    )
    with GameRunner(game, players="bot,human") as test:
        test.step(3)
        root = test.tree.root
        assert [node.name for node in root.get_children()] == ["Score", "Music", "Raft"]
        assert (root.get_node("Score").points, test.tree.time_scale, test.scene.position.x) == (3, 0.5, 3)
        with pytest.raises(tw.InvalidValueError, match="does not play seat 0"):
            test.press("right")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("titel = 'x'", "key 'titel': a project has no such key. Did you mean 'title'?"),
        ("seats = 2", "key 'seats': needs a list"),
        ("seats = []", "key 'seats': needs at least one"),
        ("name = '../x'", "key 'name'"),
        ("scene = 'mian.toml'", "Did you mean 'main.toml'?"),
        ("scene = 'Rfat'", "Did you mean 'Raft'?"),
        ("bot = 'Raft'", "no script has a tw.Bot class 'Raft'"),
        ("scripts = ['rat.py']", "Did you mean 'raft.py'?"),
        ("actions.fire = ['key:spcae']", "Did you mean 'key:space'?"),
        ("format = 2\nnovelty = 1", "only format 1"),
    ],
)
def test_a_wrong_project_is_one_message(tmp_path, capsys, settings, message):
    status, out, err = run(capsys, "simulate", project(tmp_path, settings=settings))
    assert (status, out, err.count("\n"), "project.toml" in err) == (2, "", 1, True)
    assert message in err


@pytest.mark.parametrize(
    ("old", "new", "messages"),
    [
        ("import parts.tuning", "1 / 0", ['raft.py", line 8, in _physics_process', "ZeroDivisionError"]),
        ("import parts.tuning", "self.get_node('Oar')", ["raft.py:8, in _physics_process", "no child 'Oar'"]),
        ("taps: int = 0", "taps: int = = 0", ['raft.py", line 5', "SyntaxError"]),
        ("from parts import tuning", "import nonesuch", ['raft.py", line 2', "nonesuch"]),
    ],
)
def test_an_exception_shows_the_authors_frames_alone(tmp_path, capsys, old, new, messages):
    status, _, err = run(capsys, "simulate", project(tmp_path, raft=RAFT.replace(old, new)), "--ticks", 1)
    assert status == 2
    assert all(message in err for message in messages), err
    assert err.count('File "') <= 1


@pytest.mark.parametrize(
    "ending",
    ["", "def Main(): return Drifter()", "GAME = tw.Game('drift', Drifter)\nclass Later(tw.Node): ..."],
)
def test_a_one_file_script_has_replays_for_nothing(tmp_path, capsys, ending):
    source = "import tidewright as tw\nclass Drifter(tw.Node2D):\n    def _physics_process(self, delta):\n"
    script = write(
        tmp_path, "01-drift.py", f"{source}        self.position += tw.Input.get_vector()\n{ending}"
    )
    with GameRunner(script, record=tmp_path / "a.replay") as game:
        game.press("up")
        assert game.step_until(lambda: game.scene.position.y >= 70) == 70
        with pytest.raises(AssertionError, match="after 5 ticks"):
            game.step_until(lambda: False, 5)
    assert run(capsys, "verify", tmp_path / "a.replay", "--project", script)[0] == 0


def test_a_scene_file_plays_with_its_projects_scripts_or_its_own(tmp_path):
    with GameRunner(
        write(project(tmp_path / "a", 4), "levels/2.toml", nodes("name = 'Two'; type = 'Raft'"))
    ) as game:
        game.step()
        assert (game.scene.name, game.scene.position.y) == ("Two", 4)
    write(tmp_path, "lone.py", "import tidewright as tw\nclass Lone(tw.Node):\n    depth: float = 0.0")
    with GameRunner(write(tmp_path, "lone.toml", nodes("type = 'Lone'; depth = 2"))) as game:
        assert game.scene.depth == 2


def test_the_name_in_a_replay_never_loads_a_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    project(tmp_path / "rafts", raft="raise SystemExit")
    for name in ("rafts", str(tmp_path / "rafts"), "rafts/raft.py"):
        with pytest.raises(tw.InvalidValueError, match="There is no game"):
            find_installed(name)


def test_check_prints_the_resolved_tree(tmp_path, capsys):
    tables = ("type = 'Camera2D'", "name = 'A'; instance = 'main.toml'; taps = 3; groups = ['g']")
    status, out, _ = run(capsys, "check", write(project(tmp_path), "level.toml", nodes(*tables)))
    root = json.loads(out)
    (child,) = root["children"]
    assert (status, root["type"], root["properties"]["limit_left"]) == (0, "Camera2D", "-inf")
    assert (child["type"], child["scene"], child["groups"], child["properties"]["taps"]) == (
        "Raft",
        "main.toml",
        ["g"],
        3,
    )


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("texure = 'a.png'", "mean 'texture'"),
        ("texture = 'bay/bot.png'", "mean 'bay/boat.png'"),
        ("[", "TOML"),
    ],
)
def test_check_refuses_with_one_message(tmp_path, capsys, lines, message):
    status, out, err = run(capsys, "check", write(tmp_path, "a.toml", nodes(f"type = 'Sprite2D'; {lines}")))
    assert (status, out, err.count("\n"), "a.toml" in err, message in err) == (2, "", 1, True, True)


def test_check_takes_the_deepest_scene_and_the_shipped_ones(tmp_path, capsys):
    assert run(capsys, "check", chain_of_nodes(tmp_path, 256))[1].count('"name": "n"') == 256
    for file in find_installed("duel").folder.glob("*.toml"):
        assert run(capsys, "check", file)[0] == 0


def test_a_new_game_passes_its_own_tests_and_its_bot_scores(tmp_path, capsys):
    folder = tmp_path / "Île game"
    assert run(capsys, "new", folder)[0] == run(capsys, "check", folder / "main.toml")[0] == 0
    clean = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST")}
    done = subprocess.run(
        [sys.executable, "-m", "pytest"], cwd=folder, env=clean, capture_output=True, text=True
    )
    assert "2 passed" in done.stdout, done.stdout
    with GameRunner(folder, players="bot") as game:
        game.step_until(lambda: game.scene.collected)
        picture = np.array(game.screenshot(tmp_path / "out" / "bay.png"), int)
    red, green, blue = picture[400, 500]
    assert (picture.shape, red < min(green, blue), (tmp_path / "out" / "bay.png").is_file()) == (
        (720, 1280, 3),
        True,
        True,
    )


def test_new_leaves_a_folder_with_files_alone(tmp_path, capsys):
    mine = write(tmp_path / "game", "README.md", "mine")
    for target in (mine.parent, mine, mine / "inside"):
        assert run(capsys, "new", target)[0] == 2
    assert (list(mine.parent.iterdir()), mine.read_text()) == ([mine], "mine")


def test_a_runner_takes_a_node_or_its_class():
    class Pointer(tw.Node2D):
        def _physics_process(self, delta):
            self.position = tw.Input.get_pointer()

    for target in (Pointer, Pointer()):
        with GameRunner(target) as game:
            game.point((3, 4))
            game.step()
            assert game.scene.position == (3, 4)
