"""An author's own game, with no code for replays, through the command line."""

import av
import numpy as np
import pytest
from PIL import Image

from tidewright.cli import main
from tidewright.commands.export import frame_ticks
from tidewright.matches.replays import resume_setup
from tidewright.projects.catalog import find_game
from tidewright.systems.replay import library
from tidewright.systems.replay.format import ReplayError
from tidewright.systems.replay.reader import Replay

SCRIPT = """
import tidewright as tw

class Runner(tw.Node2D):
    def _physics_process(self, delta):
        self.position += (12.0 * delta, 0)
        if self.get_tree().tick == 89:
            self.get_tree().finish(0)

    def _draw(self, canvas):
        canvas.draw_circle((0, 9), 2, "#ff0000")

GAME = tw.Game("race", Runner, seats=("Hare",))
"""


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Records race.replay. Each call gives the status, and what was printed."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "race.py").write_text(SCRIPT)

    def command(line):
        try:
            status = main(line.split())
        except SystemExit as stop:
            status = stop.code
        return status, "".join(capsys.readouterr())

    assert command("simulate race.py --backend numpy --record race.replay")[0] == 0
    return command


def runner_x(picture):
    """In metres."""
    pixels = np.array(picture.convert("RGB"), int)
    return np.nonzero(pixels[..., 0] - pixels[..., 2] > 150)[1].mean() * 32 / picture.width


def test_an_authors_replay_needs_its_project(run):
    status, said = run("verify race.replay")
    assert status == 2 and "--project" in said
    status, said = run("verify race.replay --project race.py")
    assert status == 0 and "all 90 ticks agree" in said
    assert run("synctest race.py")[0] == 0


def test_a_replay_of_one_level_names_the_scene_that_opens_it(run, tmp_path):
    (tmp_path / "project.toml").write_text("")
    for name in "main", "second":
        (tmp_path / f"{name}.toml").write_text(f'format = 1\n[[node]]\nname = "{name}"\ntype = "Runner"')
    assert run("simulate second.toml --backend numpy --ticks 5 --record second.replay")[0] == 0
    for command in "verify second.replay", "export second.replay last.png":
        status, said = run(f"{command} --project .")
        assert status == 2 and "began in second.toml, not main.toml" in said
        assert "--project second.toml" in said
    with pytest.raises(ReplayError, match="began in second"):
        resume_setup(find_game(tmp_path), Replay(tmp_path / "second.replay"), "numpy").start()
    assert run("verify second.replay --project second.toml")[0] == 0
    (tmp_path / "second.toml").rename(tmp_path / "main.toml")
    assert run("export second.replay last.png --project .")[0] == 0


def test_resume_asks_for_the_project_of_an_authors_save(run):
    run(f"simulate race.py --backend numpy --ticks 5 --record {library.new_replay_path('race', 0)}")
    assert run("resume")[1].endswith("no game 'race'. A replay of your own game opens with --project DIR.\n")
    assert "no display" in run("resume --project race.py")[1]


RENAMED = SCRIPT.replace("Runner(tw.Node2D):", 'Sprinter(tw.Node2D, formerly="Runner"):\n    legs: int = 4')
RENAMED = RENAMED.replace("Runner, seats", "Sprinter, seats").replace("(12.0 *", "(3.0 * self.legs *")


@pytest.mark.parametrize("script", [SCRIPT.replace("12.0", "6.0"), RENAMED], ids=["retuned", "renamed"])
def test_after_a_change_verify_fails_and_export_reaches_the_result(run, tmp_path, script):
    (tmp_path / "later.py").write_text(script)
    status, said = run("verify race.replay --project later.py")
    assert status == 1 and "of entity 2" in said
    status, said = run("export race.replay end.png --project later.py")
    assert status == 0 and "Hare wins" in said
    assert ("resynchronised" in said) == (script != RENAMED)  # which runs as it did
    with Image.open("end.png") as picture:
        assert picture.size == (1280, 720)
        assert runner_x(picture) == pytest.approx(18, abs=0.1)


@pytest.mark.parametrize("suffix", ["gif", "webp", "mp4"])
def test_a_range_is_exported_at_a_size_and_rate(run, suffix):
    flags = "--start 0.5 --end 0:01 --size 160x90 --fps 10 --project race.py"
    status, said = run(f"export race.replay out/a.{suffix} {flags}")
    assert status == 0 and "100%" in said
    if suffix == "mp4":
        with av.open("out/a.mp4") as film:
            assert film.streams.video[0].average_rate == 10
            frames = [frame.to_image() for frame in film.decode(video=0)]
    else:
        with Image.open(f"out/a.{suffix}") as film:
            frames = [film.seek(n) or film.convert("RGB") for n in range(film.n_frames)]
            assert film.info["duration"] == 100
    assert {frame.size for frame in frames} == {(160, 90)}
    assert [runner_x(frame) for frame in frames] == pytest.approx(np.linspace(6, 12, 6), abs=0.25)


def test_an_overlay_is_exported(run):
    for name, flag in (("plain", ""), ("with", "--overlay timings")):
        assert run(f"export race.replay {name}.png --end 0 --project race.py {flag}")[0] == 0
    with Image.open("plain.png") as plain, Image.open("with.png") as overlaid:
        assert (np.array(plain) != np.array(overlaid)).mean() > 0.02


def test_the_last_frame_is_the_last_tick():
    assert [frame_ticks(0, end, 20) for end in (0, 6, 7)] == [[0], [0, 3, 6], [0, 3, 6, 7]]


def test_bad_requests_get_one_message_and_leave_nothing(run, tmp_path):
    before = set(tmp_path.iterdir())
    for line, message in {
        "export race.replay a.avi": "must end in one of",
        "export race.replay a.gif --start 9": "lasts 1.50 s",
        "export race.replay a.gif --start 1 --end 0.5": "before --start",
        "export race.replay a.gif --start nan": "needs a time",
        "export race.replay a.gif --fps 60": "at most 50",
        "export race.replay a.gif --size 99999x1": "needs sides",
        "export race.replay a.mp4 --size 161x90": "must be even",
        "export race.replay race.py/a.gif": "cannot be written",
        "export race.py a.gif": "not a Tidewright replay",
        "resume race.replay": "that match is over",
        "resume race.replay --at 1 --seat 1": "has seats 0 to 0",
        "resume race.replay --at 1": "no display",
        "resume": "no unfinished match",
        "watch race.replay": "no display",
    }.items():
        status, said = run(f"{line} --project race.py")
        assert (status, said.count("\n")) == (2, 1) and message in said, line
    assert set(tmp_path.iterdir()) == before


def test_a_scene_that_cannot_be_saved_from_the_start_says_so_once(run, tmp_path):
    (tmp_path / "odd.py").write_text(
        SCRIPT.replace("    def _draw", "    def _ready(self):\n        self.f = object()\n\n    def _draw")
    )
    status, said = run("simulate odd.py --backend numpy --ticks 2")
    assert (status, said.count("Cannot save")) == (2, 1)


def test_synctest_names_what_escaped(run, tmp_path):
    leaky = SCRIPT.replace("(12.0 * delta, 0)", "(LOG.append(1) or len(LOG), 0)") + "LOG = []\n"
    (tmp_path / "leaky.py").write_text(leaky)
    status, said = run("synctest leaky.py")
    assert status == 1 and "tick 1 differs in tw.Transform.position of entity 2" in said and ".LOG" in said
