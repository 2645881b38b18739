import numpy as np
import pytest

import tidewright as tw
from tests.desktop import Desktop
from tests.ecs.scene_file.cast import nodes, write
from tidewright.catalog import find_game
from tidewright.cli import main
from tidewright.ecs import tree as trees
from tidewright.replays import Setup
from tidewright.screens.live import LiveScreen
from tidewright.screens.reloading import STILL_RUNNING, WAITING, ReloadingLoop
from tidewright.systems.replay.reader import Replay

SCRIPT = """import tidewright as tw

class Walker(tw.Node2D):
    pace: float = 1.0
    steps: int = 0

    def _ready(self):
        pass

    def _physics_process(self, delta):
        self.steps += 1
        self.position += (self.pace, 0)

    def _draw(self, canvas):
        canvas.draw_circle((0, 0), 1, "#fff")
"""
SCENE = nodes(
    "name = 'Main'",
    "type = 'Walker'; pace = 2",
    "name = 'Sky'; type = 'Sprite2D'; position = [16, 9]; size = [32, 18]; material.shader = 'sky.glsl'",
    "type = 'Water2D'; size = [2, 2]; friction = 0.01",
)
SHADER = "vec4 fragment() { return vec4(1.0, 0.0, 0.0, 1.0); }\n"


def make_project(folder):
    for name, text in {
        "project.toml": "",
        "walker.py": SCRIPT,
        "main.toml": SCENE,
        "sky.glsl": SHADER,
    }.items():
        write(folder, name, text)
    return folder


class Session:
    def __init__(self, folder):
        self.folder, self.replay = make_project(folder / "game"), folder / "a.replay"
        screen = LiveScreen(Setup(find_game(self.folder), ["human"], 1, "numpy", self.replay))
        self.loop = ReloadingLoop(screen, lambda: find_game(self.folder))
        self.status = self.loop.status
        self.play(3)

    @property
    def walker(self):
        return self.loop.screen.tree.current_scene.get_node("Walker")

    def play(self, frames):
        for _ in range(frames):
            self.loop.frame(0.1)

    def edit(self, name, old, new):
        text = (self.folder / name).read_text()
        assert old in text
        write(self.folder, name, text.replace(old, new))
        self.play(5)

    def pace(self):
        """Metres a tick, as it runs now; None if it does not."""
        start, steps = self.walker.position.x, self.walker.steps
        self.play(1)
        return (
            (self.walker.position.x - start) / (self.walker.steps - steps)
            if self.walker.steps > steps
            else None
        )

    def sky(self):
        return self.loop._renderer.capture(self.loop.screen.tree).getpixel((900, 60))


@pytest.fixture
def session(tmp_path):
    before = set(trees._trees)
    made = Session(tmp_path)
    yield made
    if made.loop.screen is not None:
        made.loop.close()
    assert set(trees._trees) == before


def test_edits_apply_while_the_state_and_the_recording_carry_on(session):
    session.edit("walker.py", "(self.pace, 0)", "(self.pace * 3, 0)")
    assert session.pace() == 6
    session.edit("main.toml", "pace = 2", "pace = 5")
    assert session.pace() == 15
    session.edit("main.toml", "pace = 5", "")
    assert session.pace() == 3
    session.edit("main.toml", "0.01", "0.02")
    assert session.walker.get_node("../Water2D").friction == 0.02
    session.edit("walker.py", "pass", "self.trail = [7]")
    assert (session.walker.trail, session.sky()) == ([7], (255, 0, 0))
    session.edit("sky.glsl", "1.0, 0.0, 0.0", "0.0, 1.0, 0.0")
    assert (session.sky(), session.status.error) == ((0, 255, 0), "")
    ticks = session.loop.screen.tree.tick
    assert session.walker.steps == ticks > 190
    session.loop.close()
    assert Replay(session.replay).ticks == ticks


def test_a_replay_verifies_across_a_reload(session):
    session.edit("sky.glsl", "1.0, 0.0, 0.0", "0.0, 1.0, 0.0")
    session.play(12)
    session.loop.close()
    assert main(["verify", str(session.replay), "--project", str(session.folder)]) == 0


def test_a_new_node_restarts_the_match(session):
    session.play(10)
    session.edit("main.toml", "pace = 2", "pace = 2\n[[node]]\ntype = 'Node2D'")
    assert session.walker.has_node("../Node2D")
    assert session.walker.steps < 30
    assert "Restarted" in session.status.note


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("walker.py", "def _ready(self):", "def _ready(self)", "SyntaxError"),
        ("walker.py", "pass", "self.get_node('Mast')", "walker.py:8, in _ready"),
        ("walker.py", "self.steps += 1", "self.steps += 1 / 0", "ZeroDivisionError"),
        ("walker.py", "draw_circle", "draw_circel", "draw_circel"),
        ("walker.py", "self.steps += 1", "self.steps += 1; assert self.steps < 48, 'late'", "late"),
        ("main.toml", "pace", "pase", "Did you mean 'pace'"),
        ("sky.glsl", "return", "retrun", "sky.glsl"),
        ("project.toml", "", "scene = 3", "key 'scene'"),
    ],
)
def test_a_broken_edit_shows_its_error_and_the_game_runs_on(session, name, old, new, message):
    good = (session.folder / name).read_text()
    session.edit(name, old, new)
    session.play(4)
    assert message in session.status.error
    assert (session.status.outcome, session.pace(), session.sky()) == (STILL_RUNNING, 2, (255, 0, 0))
    assert session.walker.steps > 60
    picture = np.array(session.loop._renderer.capture(session.loop.screen.tree), int)
    assert picture[680, 640].sum() < 150 < picture[680, 10].sum()  # the panel covers the sky
    write(session.folder, name, good)
    session.play(5)
    assert (session.status.error, session.pace()) == ("", 2)


@pytest.mark.parametrize("line", ["self.steps += 1", 'canvas.draw_circle((0, 0), 1, "#fff")'])
def test_with_no_working_version_the_game_waits_for_a_mend(tmp_path, monkeypatch, line):
    monkeypatch.setitem(globals(), "SCRIPT", SCRIPT.replace(line, f"{line}; assert self.steps < 10"))
    session = Session(tmp_path)
    try:
        assert (session.status.outcome, session.pace()) == (WAITING, None)
        session.edit("walker.py", "; assert self.steps < 10", "")
        assert (session.status.error, session.pace()) == ("", 2)
    finally:
        session.loop.close()


def test_reloading_in_a_real_window(tmp_path):
    folder = make_project(tmp_path / "game")
    with Desktop() as desktop:
        desktop.launch("play", folder, "--reload")
        desktop.wait_until(lambda: desktop.pixel(900, 60).tolist() == [255, 0, 0], "the first sky")
        write(folder, "sky.glsl", "vec4 fragment() { broken }")
        desktop.wait_until(lambda: desktop.pixel(1200, 685).sum() < 150, "the error")
        write(folder, "sky.glsl", SHADER.replace("1.0, 0.0, 0.0", "0.0, 0.0, 1.0"))
        desktop.wait_until(lambda: desktop.pixel(1200, 685).tolist() == [0, 0, 255], "the mended sky")
        desktop.xdotool("key", "Escape", "Up", "Return")
        desktop.wait_for_exit()


def test_a_scene_reached_by_change_scene_is_checked_and_reloaded(session):
    write(session.folder, "level.toml", nodes("name = 'Level'", "type = 'Walker'; pace = 5"))
    session.play(5)
    tree = session.loop.screen.tree
    tree.change_scene(tw.load_scene(session.folder / "level.toml").instantiate())
    session.edit("level.toml", "pace = 5", "pace = 7")
    assert session.pace() == 7
    session.edit("level.toml", "pace = 7", "pase = 7")
    assert "Did you mean 'pace'" in session.status.error
    assert (session.pace(), session.loop.screen.tree.current_scene.name) == (7, "Level")


def test_a_handler_with_the_wrong_arguments_is_bad_input(tmp_path, capsys):
    script = """import tidewright as tw

class Main(tw.Node):
    def _ready(self):
        self.get_tree().create_timer(0.01).timeout.connect(self.ring)

    def ring(self, loudness):
        pass
"""
    write(tmp_path, "bell.py", script)
    assert main(["simulate", str(tmp_path / "bell.py"), "--ticks", "5"]) == 2
    assert "Main.ring() missing 1 required positional argument" in capsys.readouterr().err
