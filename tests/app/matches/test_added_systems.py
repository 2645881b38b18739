"""A save always opens, whatever has become of a system that play added."""

import pytest

import tidewright as tw
from tidewright.cli import main
from tidewright.matches.match import Match
from tidewright.matches.replays import open_replay, resume_setup
from tidewright.projects.catalog import find_game
from tidewright.systems.replay.reader import Replay

SQUALL = """
import tidewright as tw

class Squall(tw.System):
    def __init__(self):
        self.force = 1

    def update(self, delta):
        self.tree.current_scene.total += self.force
"""
MAIN = """
import tidewright as tw

class Main(tw.Node):
    total: int = 0

    def _physics_process(self, delta):
        if self.get_tree().tick == 5:
            tree = self.get_tree()
            tree.add_system(Squall())
"""
WHOLE = SQUALL + MAIN
LATE = MAIN.replace("tree = self", "from squalls import Squall; tree = self")
UNSAVABLE = WHOLE.replace("(self):", "(self, call):\n        self.call = call").replace(
    "Squall()", "Squall(lambda: 1)"
)


def version(folder, source):
    """As a new process would load it, with no earlier class to find."""
    for kind in tw.System.__subclasses__():
        if kind.__name__ == "Squall":
            kind.__name__ = "Forgotten"
    (folder / "storm.py").write_text(source)
    return find_game(folder / "storm.py")


def save(folder, source):
    with Match(version(folder, source), 1, ["human"], "numpy", folder / "save") as match:
        for _ in range(20):
            match.step()
        return match.tree.current_scene.total


def go_on(folder, source):
    """What five more ticks make of the total, and what the player is told."""
    with resume_setup(version(folder, source), Replay(folder / "save"), "numpy").start() as match:
        for _ in range(5):
            match.step()
        return match.tree.current_scene.total, match.notice


def test_a_class_that_is_imported_late_is_found(tmp_path):
    (tmp_path / "squalls.py").write_text(SQUALL)
    total = save(tmp_path, LATE)
    assert go_on(tmp_path, LATE) == (total + 5, "")


@pytest.mark.parametrize(("source", "script"), [(MAIN, SQUALL), (LATE, "")], ids=["unused", "no class"])
def test_a_save_has_no_other_script_imported(tmp_path, source, script):
    (tmp_path / "squalls.py").write_text(SQUALL)
    total = save(tmp_path, LATE)
    (tmp_path / "squalls.py").write_text(script + "\nopen(__file__ + '.ran', 'w').close()")
    assert go_on(tmp_path, source)[0] == total and not (tmp_path / "squalls.py.ran").exists()


@pytest.mark.parametrize(
    ("first", "later"),
    [
        (UNSAVABLE, UNSAVABLE),
        (WHOLE, WHOLE.replace("Squall", "Tempest")),
        (WHOLE, WHOLE.replace("force = 1", "force = 1 / 0")),
    ],
    ids=["unsavable", "renamed", "raises"],
)
def test_one_that_cannot_be_made_again_is_skipped_and_the_save_is_kept(tmp_path, first, later):
    total, stored = save(tmp_path, first), (tmp_path / "save").read_bytes()
    notice = "The game has since lost the system Squall. The save is kept as it is."
    assert go_on(tmp_path, later) == (total, notice)
    assert (tmp_path / "save").read_bytes() == stored


def test_a_new_field_has_its_default_after_every_restore(tmp_path):
    total = save(tmp_path, WHOLE)
    later = WHOLE.replace("force = 1", "force, self.gust = 7, 2").replace("+= ", "+= self.gust + ")
    assert go_on(tmp_path, later) == (total + 15, "")
    with open_replay(tmp_path / "save", "numpy", lambda replay: version(tmp_path, later))[1] as playback:
        for _ in range(2):
            playback.tree.restore(playback.replay.state(*playback.replay.latest_state(20)))
            playback.tree.step()
            assert playback.tree.current_scene.total == total + 3


def test_synctest_names_an_unsavable_field_even_if_the_system_is_brief(tmp_path, capsys):
    leaving = "+= 1\n        if self.tree.tick == 9: self.tree.remove_system(Squall)"
    (tmp_path / "storm.py").write_text(UNSAVABLE.replace("+= self.force", leaving))
    assert main(["synctest", str(tmp_path / "storm.py"), "--ticks", "60", "--backend", "numpy"]) == 1
    assert "Cannot restore Squall.call: it cannot be saved" in capsys.readouterr().out
