from dataclasses import replace

import pytest

from tests.app.shell import toys
from tidewright.matches.replays import Setup
from tidewright.shell import routes
from tidewright.shell.play.live import LiveScreen
from tidewright.systems.input.seating import ControlEvent
from tidewright.systems.replay import library
from tidewright.systems.replay.library import Retention

RACE = Setup(toys.RACE, ["human", "bot:easy"], 1, "numpy")


def test_a_route_that_fails_leaves_the_screen_working_and_says_why_once(sit, tmp_path):
    sitting = sit()
    title = sitting.screen
    title.go(routes.Resume(tmp_path / "gone.replay", sitting.context.game_of))
    sitting.wait(0.3)
    (message,) = sitting.context.messages
    assert sitting.screen is title and "gone.replay" in message
    sitting.choose("Quit")
    assert sitting.screen is None


@pytest.mark.parametrize(("course", "standing"), [("3", Retention.PRUNABLE), ("far", Retention.SAVE)])
def test_only_a_restart_that_works_gives_up_the_save(sit, course, standing):
    sitting = sit(screen := LiveScreen(RACE))
    sitting.wait(1)
    screen.setup = replace(RACE, options={"course": course})
    sitting.pause()
    sitting.choose("Restart")
    assert (sitting.screen is screen) == (standing is Retention.SAVE)
    sitting.close()
    assert library.retention_of(screen.match.recorder.path) is standing


def test_the_backend_is_kept_from_screen_to_screen(sit):
    sitting = sit(LiveScreen(RACE))
    sitting.pause()
    sitting.choose("Save and leave", "Replays")
    sitting.tap("key:enter", "key:escape", "key:c")
    assert sitting.screen.setup.backend == "numpy"


def test_a_shell_that_was_given_no_inspector_ignores_its_key():
    screen = LiveScreen(RACE)
    screen.deliver(ControlEvent("key:f1", 1.0, 0))
    screen.close()
    assert screen.inspector is None


@pytest.mark.parametrize("place", [(), ("Replays",)], ids=["title", "browser"])
def test_a_quick_tap_on_a_route_that_fails_leaves_no_key_held(sit, capsys, place):
    sitting = sit(screen := LiveScreen(RACE))
    sitting.wait(1)
    sitting.pause()
    sitting.choose("Save and leave", *place)
    if not place:
        sitting.find("Continue").grab_focus()
    screen.match.recorder.path.unlink()
    for _ in range(2):
        capsys.readouterr()
        sitting.loop.devices._events += [ControlEvent("key:enter", value, 0) for value in (1.0, 0.0)]
        sitting.wait(0.1)
        assert screen.match.recorder.path.name in capsys.readouterr().err
