import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import tidewright as tw
from tests.desktop import Desktop
from tests.ecs.files.cast import nodes, write
from tests.systems.tiles.maps import TILES, TILESET, objects, tile_layer, tmx
from tidewright.cli import main
from tidewright.ecs.scene import tree as trees
from tidewright.matches.replays import Setup
from tidewright.projects.catalog import find_game
from tidewright.projects.user_data import data_folder
from tidewright.shell.play.live import LiveScreen
from tidewright.shell.router import screen_for
from tidewright.systems.replay.reader import Replay
from tidewright.tools.reloading.loop import STILL_RUNNING, WAITING, ReloadingLoop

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


class Workbench:
    def __init__(self, folder, project=None):
        self.folder, self.replay = project or make_project(folder / "game"), folder / "a.replay"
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
        return self.loop.renderer.capture(self.loop.screen.tree).getpixel((900, 60))


@pytest.fixture
def bench(tmp_path):
    before = set(trees.open_trees)
    made = Workbench(tmp_path)
    yield made
    if made.loop.screen is not None:
        made.loop.close()
    assert set(trees.open_trees) == before


def test_a_reload_keeps_the_backend_for_the_screens_that_follow(bench):
    bench.loop._reload(set())
    assert (bench.status.note, bench.loop.screen.backend) == ("Reloaded", "numpy")


def test_a_turn_based_game_restarts_and_edits_wait_while_the_menu_is_open(tmp_path):
    script = tmp_path / "crates.py"
    script.write_text((Path(__file__).parents[3] / "examples" / "last_crate.py").read_text())
    screen = LiveScreen(Setup(find_game(script), ["human", "human"], 1, "numpy"))
    loop = ReloadingLoop(screen, lambda: find_game(script))

    def run():
        for _ in range(5):
            loop.frame(0.1)

    try:
        run()
        loop.screen._leave()
        script.write_text(script.read_text().replace("crates: int = 12", "crates: int = 7"))
        run()
        assert not loop.status.note
        loop.screen.pages[0].choose(loop.screen.listings[0])
        loop.screen.pages[-1].start()
        run()
        assert (loop.status.error, loop.status.note) == ("", "Restarted, since it is turn-based")
        assert loop.screen.match.host.referee.state.crates == 7
    finally:
        loop.close()


def test_edits_apply_while_the_state_and_the_recording_carry_on(bench):
    bench.edit("walker.py", "(self.pace, 0)", "(self.pace * 3, 0)")
    assert bench.pace() == 6
    bench.edit("main.toml", "pace = 2", "pace = 5")
    assert bench.pace() == 15
    bench.edit("main.toml", "pace = 5", "")
    assert bench.pace() == 3
    bench.edit("main.toml", "0.01", "0.02")
    assert bench.walker.get_node("../Water2D").friction == 0.02
    bench.edit("walker.py", "pass", "self.trail = [7]")
    assert (bench.walker.trail, bench.sky()) == ([7], (255, 0, 0))
    bench.edit("sky.glsl", "1.0, 0.0, 0.0", "0.0, 1.0, 0.0")
    assert (bench.sky(), bench.status.error) == ((0, 255, 0), "")
    ticks = bench.loop.screen.tree.tick
    assert bench.walker.steps == ticks > 190
    bench.loop.close()
    assert Replay(bench.replay).ticks == ticks


def test_a_height_fields_shader_is_reloaded(tmp_path, monkeypatch):
    field = "type = 'HeightField2D'; water = '../Water2D'; position = [16, 9]; material.shader = 'sky.glsl'"
    scene = nodes("name = 'Main'", "type = 'Walker'", "type = 'Water2D'; size = [8, 8]", field)
    monkeypatch.setitem(globals(), "SCENE", scene)
    bench = Workbench(tmp_path)
    try:
        bench.edit("sky.glsl", "1.0, 0.0, 0.0", "0.0, 1.0, 0.0")
        picture = bench.loop.renderer.capture(bench.loop.screen.tree, (320, 180))
        assert picture.getpixel((160, 90)) == (0, 255, 0)
    finally:
        bench.loop.close()


def test_a_replay_verifies_across_a_reload(bench):
    bench.edit("sky.glsl", "1.0, 0.0, 0.0", "0.0, 1.0, 0.0")
    bench.play(12)
    bench.loop.close()
    assert main(["verify", str(bench.replay), "--project", str(bench.folder)]) == 0


def test_a_new_node_restarts_the_match(bench):
    bench.play(10)
    bench.edit("main.toml", "pace = 2", "pace = 2\n[[node]]\ntype = 'Node2D'")
    assert bench.walker.has_node("../Node2D")
    assert bench.walker.steps < 30
    assert "Restarted" in bench.status.note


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
def test_a_broken_edit_shows_its_error_and_the_game_runs_on(bench, name, old, new, message):
    good = (bench.folder / name).read_text()
    bench.edit(name, old, new)
    bench.play(4)
    assert message in bench.status.error
    assert (bench.status.outcome, bench.pace(), bench.sky()) == (STILL_RUNNING, 2, (255, 0, 0))
    assert bench.walker.steps > 60
    picture = np.array(bench.loop.renderer.capture(bench.loop.screen.tree), int)
    assert picture[680, 640].sum() < 150 < picture[680, 10].sum()  # the panel covers the sky
    write(bench.folder, name, good)
    bench.play(5)
    assert (bench.status.error, bench.pace()) == ("", 2)


@pytest.mark.parametrize("line", ["self.steps += 1", 'canvas.draw_circle((0, 0), 1, "#fff")'])
def test_with_no_working_version_the_game_waits_for_a_mend(tmp_path, monkeypatch, line):
    monkeypatch.setitem(globals(), "SCRIPT", SCRIPT.replace(line, f"{line}; assert self.steps < 10"))
    bench = Workbench(tmp_path)
    try:
        assert (bench.status.outcome, bench.pace()) == (WAITING, None)
        bench.edit("walker.py", "; assert self.steps < 10", "")
        assert (bench.status.error, bench.pace()) == ("", 2)
    finally:
        bench.loop.close()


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


def test_a_scene_reached_by_change_scene_is_checked_and_reloaded(bench):
    write(bench.folder, "level.toml", nodes("name = 'Level'", "type = 'Walker'; pace = 5"))
    bench.play(5)
    tree = bench.loop.screen.tree
    tree.change_scene(tw.load_scene(bench.folder / "level.toml").instantiate())
    bench.edit("level.toml", "pace = 5", "pace = 7")
    assert bench.pace() == 7
    bench.edit("level.toml", "pace = 7", "pase = 7")
    assert "Did you mean 'pace'" in bench.status.error
    assert (bench.pace(), bench.loop.screen.tree.current_scene.name) == (7, "Level")


def test_a_field_added_to_ready_reaches_the_opening_s_nodes_and_is_named_for_spawned_ones(bench):
    bench.edit("walker.py", "pass", "self.boost = 2")
    bench.edit("walker.py", "(self.pace, 0)", "(self.pace * self.boost, 0)")
    assert (bench.status.error, bench.pace()) == ("", 4)
    bench.loop.screen.tree.current_scene.add_child(type(bench.walker)("Late"))
    bench.edit("walker.py", "boost", "gear")
    assert "Late' was restored without 'gear'" in bench.status.error
    assert (bench.status.outcome, bench.pace()) == (STILL_RUNNING, 4)
    bench.edit("walker.py", "steps: int = 0", "steps: int = 0\n    gear = 2")
    assert (bench.status.error, bench.status.note) == ("", "Reloaded")
    assert bench.loop.screen.tree.current_scene.has_node("Late")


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


@pytest.mark.parametrize("later", [False, True], ids=["the first scene", "a later one"])
def test_an_edited_map_or_tileset_takes_effect(bench, later):
    Image.new("RGB", (128, 16)).save(bench.folder / "sheet.png")
    write(bench.folder, "set.tsx", TILESET.format(TILES))
    layers = tile_layer(["#. "]) + objects('<object id="1" name="Spot" x="16" y="0"><point/></object>')
    write(bench.folder, "a.tmx", tmx(layers, (3, 1), tileset='<tileset firstgid="1" source="set.tsx"/>'))
    level = "name = 'Map'; type = 'TiledMap'; map_file = 'a.tmx'; tile_size = [1, 1]; position = [0, 9]"
    write(bench.folder, "level.toml" if later else "main.toml", nodes("name = 'Main'", level))
    bench.play(5)
    if later:
        bench.loop.screen.tree.change_scene(tw.load_scene(bench.folder / "level.toml").instantiate())
        bench.play(1)

    def solid():
        return [x for x in range(3) if tw.intersect_point(bench.loop.screen.tree, (x + 0.5, 9.5))]

    assert solid() == [0]
    bench.edit("a.tmx", "1,4,0", "0,4,1")
    assert solid() == [2] and bench.status.note == "Reloaded"
    bench.edit("set.tsx", '<tile id="0">', '<tile id="3">')
    assert solid() == [1]
    bench.edit("a.tmx", 'x="16"', 'x="48"')
    assert bench.loop.screen.tree.current_scene.get_node("Map/Things/Spot").position == (3, 1)


def test_a_map_named_json_is_reloaded_but_other_json_is_not(bench):
    Image.new("RGB", (16, 16)).save(bench.folder / "sheet.png")
    sizes = {"width": 2, "height": 1, "tilewidth": 16, "tileheight": 16}
    tiles = {"tilesets": [{"firstgid": 1, "image": "sheet.png", **sizes}], "orientation": "orthogonal"}
    layers = {"layers": [{"type": "tilelayer", "name": "Rock", "data": [1, 0], **sizes}]}
    write(bench.folder, "a.json", json.dumps(sizes | tiles | layers))
    level = "name = 'Map'; type = 'TiledMap'; map_file = 'a.json'"
    write(bench.folder, "main.toml", nodes("name = 'Main'", level))
    write(bench.folder, "scores.json", "[1]")
    bench.play(5)
    screen = bench.loop.screen
    bench.edit("scores.json", "1", "12")
    assert bench.loop.screen is screen
    bench.edit("a.json", "[1, 0]", "[0,  1]")
    assert bench.loop.screen.tree.current_scene.get_node("Map/Rock").get_used_cells() == [(1, 0)]


def test_a_reload_or_a_restart_keeps_the_player_s_progress(tmp_path):
    folder = make_project(tmp_path / "game")
    script = SCRIPT.replace("pass", "[self.add_child(tw.Node()) for _ in range(save(self).steps % 5)]")
    script = script.replace("self.steps += 1", "self.steps += 1; save(self).steps += 1")
    script += (
        "\nclass Save(tw.Progress):\n    steps: int = 0\n\nsave = lambda node: node.get_node('/root/Save')\n"
    )
    write(folder, "walker.py", script)
    write(folder, "project.toml", "autoloads = ['Save']")
    file = write(data_folder("game"), "progress.1.json", '{"steps": 1003}')
    bench = Workbench(tmp_path, folder)
    try:
        for name, old, new, note in (
            ("walker.py", "Progress):\n    steps: int = 0", "Progress):\n    steps: int = 7", "Reloaded"),
            ("main.toml", "'Sky'", "'Air'", "Restarted"),
            ("walker.py", "#fff", "#000", "Reloaded"),
        ):
            before = bench.loop.screen.tree.root.get_node("Save").steps
            bench.edit(name, old, new)
            assert (bench.status.error, bench.status.note[: len(note)]) == ("", note)
            steps = bench.loop.screen.tree.root.get_node("Save").steps
            assert before + 20 <= steps <= before + 30
    finally:
        bench.loop.close()
    assert json.loads(file.read_text()) == {"steps": steps}


CHALLENGE = """import tidewright as tw

class Wait(tw.Node):
    def _physics_process(self, delta):
        if self.get_tree().tick == 90:
            self.get_tree().finish()

GAME = tw.Game("wait", Wait, challenges=[tw.Challenge("one", "One", "Wait.", lambda scene: 1, (1, 2, 3))])
"""


@pytest.mark.slow
def test_a_reloaded_challenge_is_still_one_but_keeps_no_medal(tmp_path):
    write(tmp_path, "wait.py", CHALLENGE)
    game = find_game(tmp_path / "wait.py")
    screen = screen_for(Setup.of_challenge(game, game.challenges[0], "numpy"))
    loop = ReloadingLoop(screen, lambda: find_game(tmp_path / "wait.py"))
    loop.game_window.draw = lambda tree, blend, seconds: tree.process_frame(seconds)
    try:
        screen.pop()
        loop.frame(0.1)
        write(tmp_path, "wait.py", CHALLENGE.replace("scene: 1", "scene: 2.0"))
        for _ in range(60):
            loop.frame(0.1)
        assert loop.screen.pages[-1].title == "Silver: 2 (not kept)"
    finally:
        loop.close()
