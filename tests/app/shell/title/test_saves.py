"""Saves as the player meets them: on a game's page, and through restarts."""

import pytest

import tidewright as tw
from tests.app.shell import toys
from tidewright.matches.replays import Setup
from tidewright.projects.catalog import find_game
from tidewright.projects.user_data import data_folder
from tidewright.shell.play.live import LiveScreen
from tidewright.systems.replay import library
from tidewright.systems.replay.library import Retention
from tidewright.tools.reloading.loop import ReloadingLoop

RACE, SOLO = toys.REGATTA


def save(game, ticks):
    with Setup(game, ["human"] * len(game.seats), backend="numpy").start() as match:
        for _ in range(ticks):
            match.step()
    return match.recorder.path


def labels(sitting):
    return [getattr(one, "text", "") for one in sitting.screen.gui.focusable()]


@pytest.mark.parametrize("device", ["keyboard", "pad", "mouse"])
def test_a_games_page_offers_its_saves(sit, device):
    older = save(SOLO, 130)
    save(RACE, 70), save(toys.CRATES, 0)
    sitting = sit(device=device)
    sitting.choose("regatta", "Saves (2)")
    sitting.look()
    assert [label.split("  ·  ")[1:] for label in labels(sitting)] == [
        ["Race", "at 0:01"],
        ["Solo", "at 0:02"],
    ]
    sitting.choose(sitting.screen.gui.focusable()[1])
    assert (sitting.screen.match.recorder.path, sitting.screen.tree.tick) == (older, 130)


def test_the_last_of_many_saves_can_be_reached(sit):
    first, *_ = [save(SOLO, ticks) for ticks in range(12)]
    sitting = sit(device="pad")
    sitting.choose("regatta", "Saves (12)")
    sitting.tap(*["down"] * 11, "accept")
    assert sitting.screen.match.recorder.path == first


def test_restarts_are_pruned_and_the_saves_on_either_side_are_not(sit, monkeypatch):
    monkeypatch.setattr(library, "KEPT_REPLAYS", 2)
    first = save(SOLO, 5)
    sitting = sit()
    sitting.choose("Continue")
    for _ in range(5):
        sitting.pause()
        sitting.choose("Restart")
    sitting.pause()
    sitting.choose("Save and leave", "regatta")
    assert "Saves (2)" in labels(sitting) and first.exists() and len(library.entries()) == 4


def test_closing_the_window_leaves_a_save(sit):
    sit(LiveScreen(Setup(SOLO, ["human"], backend="numpy"))).wait(0.3)
    sitting = sit()
    sitting.choose("last-crate")
    assert not any(label.startswith("Saves") for label in labels(sitting))
    sitting.tap("back")
    sitting.choose("regatta")
    assert "Saves (1)" in labels(sitting)


SCRIPT = """import tidewright as tw

class Diary(tw.Node):
    cosmetic = True

    def _physics_process(self, delta):
        tw.UserData("diary").save("first")

class Main(tw.Node):
    def _ready(self):
        self.add_child(Diary())
"""


def test_a_reloaded_game_still_saves_and_a_reload_that_restarts_abandons(tmp_path):
    (script := tmp_path / "diarist.py").write_text(SCRIPT, encoding="utf-8")
    loop = ReloadingLoop(
        LiveScreen(Setup(find_game(script), ["human"], 1, "numpy")), lambda: find_game(script)
    )
    first = loop.screen.match.recorder.path

    def edit(text):
        loop.frame(0.1)
        script.write_text(text, encoding="utf-8")
        for _ in range(6):
            loop.frame(0.1)
        return loop.status.note

    try:
        assert edit(SCRIPT.replace("first", "second")) == "Reloaded"
        assert tw.UserData("diary").load() == "second"
        assert edit(SCRIPT + "        self.add_child(tw.Node())\n").startswith("Restarted")
    finally:
        loop.close()
    standings = {entry.path == first: library.retention_of(entry.path) for entry in library.entries()}
    assert standings == {True: Retention.PRUNABLE, False: Retention.SAVE}


def test_the_player_is_told_once_that_user_data_was_set_aside(sit):
    data_folder("regatta").mkdir(parents=True)
    (data_folder("regatta") / "best.json").write_bytes(b"{")
    sitting = sit(LiveScreen(Setup(SOLO, ["human"], backend="numpy")))
    assert tw.UserData("best").save(1)
    sitting.wait(0.3)
    assert ["best.broken" in message for message in sitting.context.messages] == [True]


def test_the_player_is_told_of_damage(sit, capsys):
    path = save(SOLO, 70)
    data = bytearray(path.read_bytes())
    data[50] ^= 4
    path.write_bytes(data)
    sitting = sit()
    sitting.choose("Continue")
    assert sitting.screen.tree.tick == 70
    assert (
        "is damaged" in sitting.context.messages[0] and sitting.context.messages[0] in capsys.readouterr().err
    )
