import json
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest

from tests.desktop import Desktop
from tests.install import clean
from tidewright.cli import main
from tidewright.matches.replays import game_finder, open_replay
from tidewright.systems.replay.format import ReplayError
from tidewright.systems.replay.reader import Replay
from tidewright.tools.shipping import build
from tidewright.tools.shipping.bundle import bundle_of

LOG = """
import statistics
from xml.dom import minidom

import tidewright as tw
from bay import Boat


class Log(tw.Node):
    cosmetic = True

    def _ready(self):
        tag = minidom.parseString("<a/>").firstChild.tagName
        tw.UserData("log").save([statistics.median([1, 5, 9]), tag])
"""


def add_log(project):
    """A script in a folder, which needs parts of the standard library that the engine does not."""
    (project / "extras").mkdir()
    (project / "extras" / "log.py").write_text(LOG)
    settings = project / "project.toml"
    settings.write_text('autoloads = ["Log"]\n' + settings.read_text())


@pytest.fixture
def project(tmp_path):
    assert main(["new", str(tmp_path / "bay")]) == 0
    add_log(tmp_path / "bay")
    return tmp_path / "bay"


def test_a_project_ships_its_own_files_and_the_libraries_that_they_import(project):
    for name in (".env", "out/bot.replay", "release/.tidewright-ship", "release/bay"):
        (project / name).parent.mkdir(exist_ok=True)
        (project / name).touch()
    bundle = bundle_of(str(project))
    assert {place.as_posix() for place in bundle.files} == {
        f"game/bay/{name}"
        for name in (
            "README.md",
            "bay.py",
            "bed.png",
            "crate.toml",
            "extras/log.py",
            "main.toml",
            "project.toml",
        )
    }
    assert {"statistics", "xml.dom.minidom"} <= set(
        bundle.collector.imports
    ) and "bay" not in bundle.collector.imports
    assert (bundle.name, bundle.target) == ("bay", "game/bay")
    assert bundle_of(str(project / "crate.toml")).target == "game/bay/crate.toml"


def test_an_installed_game_ships_its_package():
    bundle = bundle_of("duel")
    assert (bundle.entry, bundle.packages) == ("tidewright.scenes.duel:GAME", ["tidewright.scenes.duel"])
    assert {"__init__.py", "cover.png"} <= {
        place.relative_to("tidewright/scenes/duel").as_posix() for place in bundle.files
    }


def test_shipping_never_replaces_an_authors_folder(project, capsys):
    assert main(["ship", str(project), "--out", str(project)]) == 2
    assert "nothing was changed" in capsys.readouterr().err
    assert (project / "bay.py").is_file()


def test_a_shipped_folder_is_replaced_only_by_one_that_runs(project, tmp_path, monkeypatch, capsys):
    def ship(script):
        def pretend(bundle, scratch, arguments):
            (scratch / "dist").mkdir()
            (scratch / "dist" / build.program_of(bundle)).write_text(script, encoding="utf-8")
            return scratch / "dist"

        monkeypatch.setattr(build, "_build", pretend)
        return main(["ship", str(project), "--out", str(tmp_path / "release")])

    call = build._call
    monkeypatch.setattr(build, "_call", lambda line, *rest, cwd: call([sys.executable, *line], *rest, cwd))
    monkeypatch.setattr(build, "find_spec", lambda name: None)
    assert ship("") == 2 and "pip install pyinstaller" in capsys.readouterr().err
    monkeypatch.setattr(build, "find_spec", lambda name: True)
    assert (ship("# first"), ship("# second"), ship("raise SystemExit('No scipy')")) == (0, 0, 2)
    assert "does not run:\nNo scipy" in capsys.readouterr().err
    assert [path.read_bytes() for path in tmp_path.glob("release/bay*")] == [b"# second"]


def test_a_script_in_the_home_folder_is_refused(tmp_path, monkeypatch, capsys):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    (tmp_path / "toy.py").write_text("import tidewright as tw\nclass Main(tw.Node): ...\n")
    assert main(["ship", str(tmp_path / "toy.py")]) == 2
    assert "a folder of its own" in capsys.readouterr().err


def hand_over(wheel, tmp_path, target):
    """Ships a game from a clean environment, moves the folder, and destroys all that it was made from."""
    author = clean.Installation(tmp_path / "author", f"tidewright[ship] @ {wheel.as_uri()}")
    if isinstance(target, os.PathLike):
        target = shutil.copytree(target, author.work / "source" / target.name)
    print(author.run("tidewright", "ship", target), end="")
    (made,) = (author.work / "dist").iterdir()
    folder = tmp_path / "Zoë's games"
    made.rename(folder)
    shutil.rmtree(tmp_path / "author")
    return folder / made.name


def ticks_in(folder):
    try:
        return max((Replay(path, checked=False).ticks for path in folder.glob("*.replay")), default=0)
    except ReplayError:  # its header is being written
        return 0


@pytest.mark.slow
def test_a_shipped_project_is_played_with_real_keys_and_no_python(wheel, project, tmp_path):
    program, home = hand_over(wheel, tmp_path, project), tmp_path / "home"
    data = home / ".local/share/tidewright-bay"
    with Desktop() as desktop:
        bare = {"DISPLAY": desktop.display, "HOME": str(home), "PATH": str(tmp_path / "nothing")}
        desktop.process = subprocess.Popen([program], cwd="/", env=bare, stderr=subprocess.PIPE, text=True)
        desktop.wait_for_title("^Bay$")
        desktop.wait_until(lambda: np.asarray(desktop.screenshot()).std() > 30, "the menu")
        desktop.xdotool("windowfocus", "--sync", desktop.window)

        def starts():
            desktop.xdotool("key", "space")
            return (data / "games/bay/log.json").exists()

        desktop.wait_until(starts, "the match")
        desktop.xdotool("keydown", "d")
        pressed = ticks_in(data / "replays")
        desktop.wait_until(lambda: ticks_in(data / "replays") > pressed + 180, "three seconds of play")
        desktop.screenshot().save(tmp_path / "playing.png")
        desktop.xdotool("keyup", "d", "key", "Escape", "key", "Up", "key", "Return")
        desktop.wait_for_exit()

    assert json.loads((data / "games/bay/log.json").read_text())["data"] == [5, "a"]
    assert [path.name for path in data.parent.iterdir()] == ["tidewright-bay"]
    (replay,) = (data / "replays").glob("*.replay")
    assert subprocess.run([program, "verify", replay], env={"HOME": str(home)}).returncode == 0
    _, playback = open_replay(replay, "numpy", game_finder(project))
    with playback:
        start = playback.tree.current_scene.get_node("Boat").position
        playback.seek(playback.replay.ticks)
        assert playback.tree.current_scene.get_node("Boat").position.x > start.x + 2


PILE = """
import tidewright as tw


class Main(tw.Node):
    def _ready(self):
        self.add_child(tw.StaticBody2D(position=(0, -0.5), shape=tw.RectangleShape2D((40, 1))))
        for n in range(12):
            crate = tw.RigidBody2D(position=(0.3 * (n % 3), 1 + 1.2 * n), shape=tw.RectangleShape2D((1, 1)))
            self.add_child(crate).linear_velocity = (0, -5)
"""


@pytest.mark.slow
def test_shipped_bodies_need_no_compiling_and_give_the_same_bits(wheel, tmp_path, capsys):
    (tmp_path / "pile").mkdir()
    (tmp_path / "pile" / "pile.py").write_text(PILE)
    (tmp_path / "pile" / "project.toml").write_text('format = 1\nname = "pile"\nscene = "Main"\n')
    program = hand_over(wheel, tmp_path, tmp_path / "pile")
    assert main(["simulate", str(tmp_path / "pile"), "--ticks=240", "--backend=numpy"]) == 0
    expected = json.loads(capsys.readouterr().out.splitlines()[-1])

    def play(**variables):
        command = [program, "simulate", "pile", "--ticks=240", "--backend=numpy"]
        done = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)
        assert (done.returncode, json.loads(done.stdout or "null")) == (0, expected), done.stderr
        return done.stderr

    assert "Compiling" not in play() + play(NUMBA_CPU_NAME="nehalem", NUMBA_CPU_FEATURES="")
    (kernels,) = program.parent.rglob("*.kernels")
    assert str(tmp_path).encode() not in kernels.read_bytes()
    kernels.write_bytes(kernels.read_bytes()[:-1])
    assert "Compiling" in play()


@pytest.mark.slow
def test_a_shipped_package_has_its_modes_and_no_other_game(wheel, tmp_path, capsys):
    program = hand_over(wheel, tmp_path, "duel")
    match = [
        "simulate",
        "duel",
        "--mode",
        "board",
        "--ticks",
        "6",
        "--screenshot",
        str(tmp_path / "board.png"),
    ]
    shipped = json.loads(clean.call(program, *match, cwd=tmp_path))
    print(shipped)
    assert main(match[:-2]) == 0
    assert shipped == json.loads(capsys.readouterr().out.splitlines()[-1])
    other = subprocess.run([program, "simulate", "campus"], capture_output=True, text=True)
    assert (other.returncode, "There is no game 'campus'" in other.stderr) == (2, True)
