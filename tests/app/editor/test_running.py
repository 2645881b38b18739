import gc
import subprocess
import sys
import textwrap
import threading
from importlib.metadata import EntryPoint
from pathlib import Path

import pytest

from tests.app.editor.user import User
from tests.desktop import Desktop
from tidewright import cli
from tidewright.ecs.scene.internal import entity_of
from tidewright.ecs.scene.tree import open_trees
from tidewright.editor.files.recovery import editor_folder
from tidewright.editor.running.controls import Controls
from tidewright.matches.match import Match
from tidewright.projects import catalog
from tidewright.projects.user_data import data_folder
from tidewright.shell.settings import settings_path
from tidewright.systems.audio import speaker
from tidewright.systems.audio.buses import AudioServer
from tidewright.systems.gpu.context import gpu
from tidewright.systems.input.seating import ControlEvent
from tidewright.systems.replay import library
from tidewright.systems.replay.reader import Replay

ROOT = Path(__file__).parents[3]
SIZE = (900, 520)
PROJECT = """format = 1
name = "walk"
seats = ["One", "Two"]
bot = "Drifter"
[actions]
right = ["key:d", "pad:dpad_right"]
fire = ["mouse:left"]
"""
SCENE = """format = 1
[[node]]
name = "Main"
type = "Node2D"
[[node]]
name = "Walker"
type = "Walker"
position = [4, 9]
[[node]]
name = "Flag"
type = "Node2D"
cosmetic = true
position = [20, 4]
"""
SCRIPT = """import sys
import tidewright as tw

class Drifter(tw.Bot):
    def think(self, look):
        return {"right": 1.0}

class Walker(tw.Node2D):
    drift: int = 0
    shots: int = 0

    def _physics_process(self, delta):
        self.position += (tw.Input.get_action_strength("right") / 8, 0)
        self.drift += tw.Input.is_action_pressed("right", seat=1)
        if tw.Input.is_action_just_pressed("fire"):
            self.shots += 1
            self.get_parent().add_child(tw.Node2D("Shot", position=tw.Input.get_pointer()))
            tw.mark_event("Fired")
"""


class Player(User):
    """Offscreen, a window has no physical keys, so these are put where its keyboard would put them."""

    def __init__(self, target, **options):
        super().__init__(target, **{"size": SIZE, "backend": "numpy", **options})
        owners = (getattr(draw, "__self__", None) for draw in self.bench.corner)
        self.controls = next(owner for owner in owners if isinstance(owner, Controls))

    def hold(self, name, down=True):
        if self.controls.playing and not self.real:
            self.controls.playing.devices._events.append(ControlEvent(f"key:{name.lower()}", float(down)))
        super().hold(name, down)

    @property
    def tree(self):
        return self.editor.run_tree

    def node(self, path):
        return self.tree.current_scene.get_node(path)

    def in_game(self, x, y):
        """A point of the world."""
        picture = (self.controls.playing or self.controls.timeline.scrubbing).picture
        return picture.to_window(picture._display.view.to_inner((x, y)))

    def scrub_to(self, tick):
        self.click((self.controls.timeline.track.x_of(tick), self.find("Timeline")[1]))
        self.arrive()

    def arrive(self):
        while self.controls.timeline.transport.target is not None:
            self.wait(1)

    def run_for(self, ticks, hashes=None):
        end = self.tree.tick + ticks
        while self.controls.playing and self.tree.tick < end:
            self.wait(1, seconds=0.09)
            if hashes is not None:
                hashes[self.tree.tick] = self.tree.state_hash()


def make(folder, script=SCRIPT, scene=SCENE, project=PROJECT):
    folder.mkdir(exist_ok=True)
    for name, text in (("project.toml", project), ("main.toml", scene), ("walk.py", script)):
        (folder / name).write_text(text)
    return folder.resolve()


def with_methods(code):
    return SCRIPT + textwrap.indent(textwrap.dedent(code), "    ")


def contents(*folders):
    files = (file for folder in folders for file in folder.rglob("*") if file.is_file())
    return {file: file.read_bytes() for file in files}


@pytest.fixture
def walk(tmp_path):
    return make(tmp_path / "walk")


@pytest.fixture
def user(walk):
    with Player(walk) as made:
        yield made


def check_scrubbing(user, hashes):
    ticks = sorted(hashes)
    for tick in [*ticks[::-4], *ticks[1::4]]:
        user.controls.timeline.transport.seek(tick)
        user.arrive()
        assert (user.tree.tick, user.tree.state_hash()) == (tick, hashes[tick])


@pytest.mark.parametrize("project", ["walk", pytest.param("bay", marks=pytest.mark.slow)])
def test_a_scrubbed_tick_is_the_one_that_was_played_even_after_playing_on(request, project):
    """The longer crosses a keyframe."""
    with Player(request.getfixturevalue(project)) as user:
        stage, before, hashes = user.editor.stage, user.editor.stage.tree.state_hash(), {}
        user.press("F5")
        user.hold("d")
        user.press("space")
        user.run_for(330 if project == "bay" else 80, hashes)
        user.press("F8")
        check_scrubbing(user, hashes)
        middle = sorted(hashes)[-3]
        user.controls.timeline.transport.seek(middle + 1)
        user.arrive()
        user.press("comma")
        assert user.tree.state_hash() == hashes[middle]

        user.press("t")
        assert user.controls.playing and user.tree.state_hash() == hashes[middle]
        again = {tick: one for tick, one in hashes.items() if tick <= middle}
        user.controls.playing.screen._countdown = 0
        user.run_for(25, again)
        user.press("F8")
        check_scrubbing(user, again)
        user.controls.timeline.transport.seek(max(hashes))
        user.arrive()
        assert user.tree.state_hash() != hashes[max(hashes)]
        user.press("Escape")
        assert user.tree is None and user.editor.stage is stage and stage.tree.state_hash() == before


def test_the_project_or_the_open_scene_is_played_with_its_unsaved_edits(walk):
    (walk / "other.toml").write_text(SCENE.replace('"Main"', '"Other"'))
    before = contents(walk)
    with Player(walk) as user:
        user.editor.set_values("Move", [(("Walker",), ("position",), [7, 2])])
        user.editor.open_scene(walk / "other.toml")
        user.wait()
        user.click("Play the project")
        assert (user.tree.current_scene.name, user.node("Walker").position) == ("Main", (7, 2))
        assert user.node("Walker").drift > 0  # the bot's seat
        user.press("F6")
        assert (user.tree.current_scene.name, user.node("Walker").position) == ("Other", (4, 9))
    assert contents(walk) == before


def test_keys_and_mouse_reach_the_game_only_while_it_has_them(user):
    user.press("F5")
    walker = user.node("Walker")
    user.click(user.in_game(10, 5))
    assert user.node("Shot").position.distance_to((10, 5)) < 0.1
    user.hold("d")
    user.wait()
    assert walker.position.x > 4 and user.bench.game_has_keys

    user.click((SIZE[0] - 30, SIZE[1] - 60))  # a dock
    stopped = walker.position
    user.press("d")
    assert (walker.position, walker.shots, user.bench.game_has_keys) == (stopped, 1, False)
    user.controls.playing.devices._events.append(ControlEvent("key:f3", 1.0))
    user.click(user.in_game(10, 5))
    assert walker.position == stopped and user.controls.playing.overlays.shown is None
    user.press("F3")
    user.press("d")
    assert walker.position.x > stopped.x and user.controls.playing.overlays.shown

    user.click("Pause")
    tick = user.tree.tick
    user.press("F7")
    user.press("F7")
    user.press("F2")
    assert user.tree.tick == tick + 2
    user.click("Pause")
    assert user.tree.tick > tick + 2 and user.bench.game_has_keys
    user.hold("shift")
    user.press("F8")
    assert user.controls.timeline


def test_esc_opens_the_games_menu_which_leads_back_to_the_editor(user):
    user.press("F5")
    user.press("Escape")
    screen, tick = user.controls.playing.screen, user.tree.tick
    assert [label for label, _ in screen.menu.choices] == ["Resume", "Restart", "Settings", "Stop"]
    user.press("Up")
    user.press("Enter")
    assert user.controls.timeline and user.tree.tick == tick


def test_the_timeline_is_worked_by_mouse_and_keeps_the_selection(user):
    user.editor.select([("Flag",)])
    user.press("F5")
    user.run_for(20)
    user.click(user.in_game(25, 14))
    user.run_for(20)
    user.click("Stop")
    last = user.tree.tick
    assert user.editor.run_entity == entity_of(user.node("Flag"))
    user.click(user.in_game(25.3, 14))
    shot = user.editor.run_entity
    assert shot == entity_of(user.node("Shot"))

    user.scrub_to(5)
    assert (user.tree.tick, user.editor.run_entity) == (5, 0)
    user.click("Next mark")
    fired = user.tree.tick
    assert user.editor.run_entity == shot and user.controls.timeline.track.held_at(fired) == "fire"
    user.click("Step back")
    assert (user.tree.tick, user.editor.run_entity) == (fired - 1, 0)
    user.choose("Speed", "0.25x")
    user.press("space")
    start = user.tree.tick
    user.wait(2, seconds=0.2)
    assert user.tree.tick == start + 6
    user.press("space")

    place = user.in_game(4, 9)
    user.drag(place, place + (40, 30))
    user.scroll(3)
    assert user.in_game(4, 9).distance_to(place + (40, 30)) < 3
    assert user.editor.run_entity == shot  # a drag picks nothing
    user.choose("Overlay", "Colliders")
    left = user.tree.tick
    user.click("Back to editing")
    assert user.bench.is_editing()
    user.click("The last run")
    assert user.tree.tick == left < last and user.controls.timeline.scrubbing.overlays.shown == "colliders"
    user.press("F8")
    user.editor.set_values("Move", [(("Walker",), ("position",), [7, 2])])
    user.click("The last run")
    assert user.tree is None and user.status.startswith("main.toml has changed since the last run")


FAULTS = {
    "tick": "def _ready(self):\n    self.get_tree().create_timer(0.25).timeout.connect(self.fail)\n",
    "frame": "def _process(self, delta):\n    if self.get_tree().tick >= 15:\n        self.fail()\n",
    "drawing": "def _draw(self, canvas):\n    if self.get_tree().tick >= 15:\n        self.fail()\n",
}


@pytest.mark.parametrize(
    ("where", "raised"),
    [
        ("tick", "1 / 0"),
        ("frame", "sys.exit(3)"),
        pytest.param("tick", "sys.exit(3)", marks=pytest.mark.slow),
        pytest.param("frame", "1 / 0", marks=pytest.mark.slow),
        pytest.param("drawing", "1 / 0", marks=pytest.mark.slow),
    ],
)
def test_an_exception_stops_the_run_which_scrubs_up_to_it(tmp_path, where, raised):
    script = with_methods(f"{FAULTS[where]}def fail(self):\n    {raised}\n")
    with Player(folder := make(tmp_path / "walk", script)) as user:
        user.press("F5")
        user.run_for(60)
        user.wait(10)
        expected = [(folder / "walk.py", script.count("\n"))] if raised == "1 / 0" else []
        assert [(one.file, one.line) for one in user.editor.log] == expected
        assert user.tree.tick == 14 and user.controls.timeline.scrubbing.picture.surface
        user.press("End")
        user.scrub_to(3)
        assert user.tree.tick == 3 and user.node("Walker").drift == 3

        (folder / "walk.py").write_text(
            script.replace(raised, "self.shots = 0" * (where == "tick") or "pass")
        )
        user.click("Play on from here")
        user.controls.playing.screen._countdown = 0
        user.run_for(20)
        assert user.controls.playing and not user.editor.log


def test_a_game_that_cannot_start_leaves_the_editor_and_the_next_play_takes_the_mended_script(user, walk):
    trees = set(open_trees)
    (walk / "walk.py").write_text("import tidewright as tw\n\nclass (\n")
    user.press("F5")
    assert user.tree is None and [(one.file.name, one.line) for one in user.editor.log] == [("walk.py", 3)]
    (walk / "walk.py").write_text(script := with_methods("def _ready(self):\n    raise KeyError\n"))
    user.press("F5")
    assert user.tree is None and [one.line for one in user.editor.log] == [script.count("\n")]
    assert len(open_trees) == len(trees) and not list(editor_folder().glob("*/runs/*"))

    script = with_methods("def _input(self, event):\n    event.is_action('rihgt')\n")
    (walk / "walk.py").write_text(script)
    user.press("F5")
    user.press("d")
    assert user.controls.playing
    assert [(one.line, one.is_warning) for one in user.editor.log] == [(script.count("\n"), True)]


SAVING = """
class Saved(tw.Progress):
    plays: int = 0

    def _physics_process(self, delta):
        self.plays += self.get_tree().tick == 2

class Scores(tw.Node):
    cosmetic = True

    def _process(self, delta):
        self.saved = tw.UserData("scores").save([1])
"""


def test_playing_leaves_nothing_behind_but_a_replay_that_is_kept(tmp_path):
    project = PROJECT.replace("[actions]", 'autoloads = ["Saved", "Scores"]\n[actions]')
    folder = make(tmp_path / "walk", SCRIPT + SAVING, project=project)
    with Match(catalog.find_game(folder), 1, ["human", "bot:easy"], user_data=data_folder("walk")) as match:
        match.tree.step(3)
    settings_path().parent.mkdir(parents=True, exist_ok=True)
    settings_path().write_text("[sound]\nmaster = 50\n")
    (killed := editor_folder() / "other-1234" / "runs" / "1").mkdir(parents=True)
    theirs = folder, data_folder("walk"), library.replay_folder()
    before = contents(*theirs)
    with Player(folder) as user:
        assert not killed.exists()
        user.press("F5")
        user.run_for(5)
        user.controls.playing.screen.context.settings["pads", "rumble"] = False
        assert user.tree.root.get_node("Saved").plays == 2 and user.tree.root.get_node("Scores").saved
        assert AudioServer.get_bus_volume_linear("Master") == 0.25
        user.press("F8")
        user.click("Keep the replay")
        user.type(str(tmp_path / "good"))
        user.press("Enter")
        assert Replay(tmp_path / "good.replay").ticks == user.tree.tick
        user.click("Keep the replay")
        user.type(str(tmp_path / "good"))
        user.click("Keep")
        assert user.bench.dialogs
        user.press("Escape")
        assert user.controls.timeline
    assert contents(*theirs) == before and not list(editor_folder().glob("*/runs"))
    assert (
        settings_path().read_text() == "[sound]\nmaster = 50\n"
        and AudioServer.get_bus_volume_linear("Master") == 1
    )
    assert cli.main(["verify", str(tmp_path / "good.replay"), "--project", str(folder)]) == 0


def gl_objects():
    from pyglet import gl

    gc.collect()
    gpu().window.ctx.gc()
    kinds = gl.glIsTexture, gl.glIsBuffer, gl.glIsFramebuffer, gl.glIsVertexArray, gl.glIsProgram
    return [sum(map(is_one, range(1, 5000))) for is_one in kinds]


@pytest.mark.slow
@pytest.mark.parametrize("backend", ["numpy", "auto"])
def test_twenty_plays_leak_nothing(bay, backend):
    with (bay / "main.toml").open("a") as scene:
        scene.write(
            '[[node]]\ntype = "AudioStreamPlayer"\nstream = "ui_move.wav"\nautoplay = true\nloop = true\n'
        )
    with Player(bay, backend=backend) as user:
        counts = []
        for _ in range(20):
            user.press("F5")
            assert any(voice.playing and voice.order().loop for voice in speaker._link.voices)
            user.press("F8")
            user.press("F8")
            assert not any(voice.playing for voice in speaker._link.voices)
            handlers, runs = len(user.window._event_stack), len(list(editor_folder().glob("*/runs/*")))
            alive = gl_objects(), sum(type(one) is type(user.editor.stage.tree) for one in gc.get_objects())
            counts.append((len(open_trees), *alive, threading.active_count(), handlers, runs))
        assert counts[-1] == counts[1]


def test_a_turn_based_game_is_played_scrubbed_and_played_on(tmp_path, monkeypatch):
    (package := tmp_path.resolve() / "quay").mkdir()
    example = (ROOT / "examples" / "last_crate.py").read_text()
    ending = (
        '\nfrom pathlib import Path\nGAME = replace(GAME, scene="main.toml", folder=Path(__file__).parent)\n'
    )
    (package / "__init__.py").write_text(f"{example}\nfrom dataclasses import replace{ending}")
    (package / "main.toml").write_text('format = 1\n[[node]]\nname = "Harbour"\ntype = "Harbour"\n')
    monkeypatch.syspath_prepend(tmp_path.resolve())
    monkeypatch.setattr(
        catalog, "_installed", lambda: {"quay": EntryPoint("quay", "quay:GAME", catalog.GROUP)}
    )
    with Player(package / "main.toml") as user:
        user.press("F5")
        assert not user.editor.problems
        rules = user.controls.playing.screen.match.tree
        hashes = {0: rules.state_hash()}
        user.press("1")
        while rules.tick < 2:  # the author's move, and the bot's
            hashes[rules.tick] = rules.state_hash()
            user.wait(1, seconds=0.1)
        user.press("F8")
        for move in (0, 1):
            user.scrub_to(move)
            assert user.controls.timeline.scrubbing.playback.tree.state_hash() == hashes[move]
        user.click("Play on from here")
        assert user.controls.playing.screen.match.tree.state_hash() == hashes[1] and not user.editor.log
    del sys.modules["quay"]


def play_in_a_real_window(folder):
    from tests.virtual_pad import VirtualPad  # which only Linux has

    with Player(folder, size=None) as user:
        user.press("F5")
        walker = user.node("Walker")
        user.click(user.in_game(10, 5))
        assert user.node("Shot").position.distance_to((10, 5)) < 0.1
        user.hold("d")
        user.wait(3)
        user.choose("Project")  # a menu takes the keys
        stopped = walker.position
        user.hold("d", down=False)
        user.click("Pause, or step")
        user.press("F5")
        user.wait(3)
        assert walker.position == stopped and stopped.x > 4 and user.bench.game_has_keys
        pad = VirtualPad(Path(folder).parent / "event0")
        user.controls.playing.devices.pads.on_connect(pad.controller)
        pad.axis("hat_x", 1)
        user.wait(4)
        assert walker.position.x > stopped.x
        user.press("Escape")
        assert user.controls.playing.screen.menu
        user.press("F8")
        user.scrub_to(2)
        user.press("Right")
        assert user.tree.tick == 3
        user.press("Escape")
        assert user.bench.is_editing() and not user.editor.log


@pytest.mark.slow
def test_a_real_keyboard_and_mouse(walk):
    code = f"from {__name__} import *; play_in_a_real_window({str(walk)!r})"
    with Desktop() as desktop:
        subprocess.run(
            [sys.executable, "-c", code], env=desktop.environment, cwd=ROOT, check=True, timeout=120
        )


def test_a_click_in_a_run_picks_what_is_drawn_there(tmp_path):
    crate = """[[node]]
name = "Crate"
type = "StaticBody2D"
position = [16, 9]
[[node]]
name = "Picture"
parent = "Crate"
type = "Sprite2D"
texture = "bay/crate.png"
size = [8, 8]
[[node]]
name = "Mark"
type = "Node2D"
position = [18, 10]
"""
    with Player(make(tmp_path / "walk", scene=SCENE + crate)) as user:
        user.press("F5")
        user.press("F8")
        user.arrive()
        user.click(user.in_game(18, 10))
        assert user.editor.run_entity == entity_of(user.node("Crate"))
