"""From the menu through a duel to its replay, in a real window."""

import tomllib
from pathlib import Path

import numpy as np
import pytest

from tests.desktop import Desktop
from tests.virtual_pad import VirtualPad
from tidewright.projects.catalog import find_installed
from tidewright.shell.settings import settings_path
from tidewright.systems.replay import library
from tidewright.systems.replay.reader import Replay

RIGGED = {"module": "tests.app.shell.rigged", "cwd": Path(__file__).parents[3], "title": "^Tidewright$"}
KEYS = {"accept": "Return", "back": "Escape", "up": "Up", "down": "Down", "left": "Left", "right": "Right"}
HATS = {"up": ("hat_y", -1), "down": ("hat_y", 1), "left": ("hat_x", -1), "right": ("hat_x", 1)}


def press_pad(pad, name):
    if name in HATS:
        pad.axis(*HATS[name])
        pad.axis(HATS[name][0], 0)
    else:
        pad.tap({"accept": "a", "back": "b"}[name])


def shots():
    replays = [Replay(entry.path) for entry in library.entries()]
    events = [event for replay in replays for tick in replay.events for event in replay.events[tick]]
    return [event for event in events if (event.seat, event.action) == (0, "fire") and event.strength]


@pytest.mark.parametrize("device", ["keyboard", pytest.param("pad", marks=pytest.mark.slow)])
def test_from_the_menu_through_a_duel_to_its_replay(tmp_path, device):
    pad = VirtualPad(tmp_path / "event0") if device == "pad" else None
    options = [option.name for option in find_installed("duel").options]
    below_bouts = len(options) - 1 - options.index("bouts")

    def press(*names):
        for name in names:
            press_pad(pad, name) if pad else desktop.xdotool("key", KEYS[name])

    with Desktop() as desktop:
        desktop.launch(*(["--pad", tmp_path / "event0"] if pad else []), **RIGGED)
        desktop.xdotool("windowsize", "--sync", desktop.window, 640, 360)
        press("accept")
        desktop.wait_for_title("^Seats - Castle duel")
        press("accept", *["up"] * (below_bouts + 1))
        steps_to_one = list(find_installed("duel").options[-1 - below_bouts].choices).index("1")
        press(*["right"] * steps_to_one, *["up"] * (options.index("bouts") + 1), "right")
        press(*["down"] * (len(options) + 1), "accept")
        desktop.wait_for_title("^Castle duel - ")
        press("accept")
        desktop.wait_for_title("^Blue wins - Castle duel")
        press("right", "accept")
        desktop.wait_for_title("^Castle duel replay")
        first = np.array(desktop.screenshot(), int)
        desktop.wait_until(lambda: (np.array(desktop.screenshot(), int) != first).mean() > 0.02, "motion")
        press("back")
        desktop.wait_for_title("^Seats - Castle duel")
        press("back", "back", "back", "accept")
        desktop.wait_for_exit()
    if pad:
        pad.close()
    (entry,) = library.entries()
    replay = Replay(entry.path)
    assert (list(replay.header.players), replay.header.options["bouts"]) == (["human", "bot:hard"], "1")
    assert (replay.result.finished, replay.result.winner, len(shots())) == (True, 1, 1)
    assert (
        tomllib.loads(settings_path().read_text())["matches"]["duel"]["realtime"]["players"][1] == "bot:hard"
    )


def test_on_a_dense_screen_the_picture_fills_the_window_and_clicks_land():
    """At 144 dpi, a window of 600x450 points has 900x675 pixels, and its picture is 900x506."""

    def bars():
        rows = np.array(desktop.screenshot()).sum(axis=2).min(axis=1) > 0
        return rows.shape == (675,) and (rows.argmax(), rows.sum()) == (85, 506)

    with Desktop() as desktop:
        desktop.launch("--dpi", 144, **RIGGED)
        desktop.xdotool("windowmove", desktop.window, 0, 0, "windowsize", "--sync", desktop.window, 900, 675)
        desktop.wait_until(bars, "the letterbox")
        for (x, y), title in (((722, 53), "^Settings"), ((110, 34), "^Tidewright$")):
            place = round(x * 900 / 1280), round(85 + (720 - y) * 900 / 1280)
            desktop.xdotool("mousemove", "--window", desktop.window, *place, "click", 1)
            desktop.wait_for_title(title)
