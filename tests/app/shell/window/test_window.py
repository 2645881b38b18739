"""The game as a player meets it: a real window, keyboard and mouse."""

import numpy as np
import pytest

from tests.desktop import Desktop
from tidewright.cli import main
from tidewright.systems.replay.format import ReplayError
from tidewright.systems.replay.reader import Replay

LEGEND = (500, 82)  # sky, until an overlay's panel covers it


def recorded(path):
    try:
        replay = Replay(path)
    except ReplayError:
        return 0, []
    return replay.ticks, [event for tick in sorted(replay.events) for event in replay.events[tick]]


def presses(path):
    return {(event.seat, event.action) for event in recorded(path)[1] if event.strength}


def test_a_duel_is_played_recorded_verified_and_watched(tmp_path):
    path = tmp_path / "match.replay"
    with Desktop() as desktop:
        desktop.launch("play", "duel", "--players", "human,human", "--record", path, title="Castle duel")
        desktop.xdotool("key", "d", "Left", "space", "Return")
        desktop.xdotool("mousemove", "--window", desktop.window, 800, 360)
        wanted = {(0, "right"), (0, "fire"), (1, "left"), (1, "fire")}
        desktop.wait_until(lambda: presses(path) == wanted, "the keys to be recorded")

        # A taller window shows more sky, so its middle is higher in the world.
        desktop.xdotool("windowsize", "--sync", desktop.window, 640, 600)

        def points_at_the_middle():
            for x in (201, 200):
                desktop.xdotool("mousemove", "--window", desktop.window, x, 300)
            return any(
                e.position == pytest.approx((15, 22.3), abs=0.3) for e in recorded(path)[1] if e.position
            )

        desktop.wait_until(points_at_the_middle, "the second pointer")
        assert any(
            event.position == pytest.approx((30, 13.5), abs=0.3)
            for event in recorded(path)[1]
            if event.position
        )

        desktop.xdotool("windowsize", "--sync", desktop.window, 1280, 720)
        desktop.wait_until(lambda: desktop.pixel(*LEGEND).sum() > 350, "a clear sky")
        desktop.xdotool("key", "F3")
        desktop.wait_until(lambda: desktop.pixel(*LEGEND).sum() < 250, "the legend")
        desktop.xdotool("key", "Escape", "Up", "Return")
        desktop.wait_for_exit()

        assert main(["verify", str(path), "--backend", "numpy"]) == 0

        desktop.launch("watch", path, title="replay")
        desktop.wait_until(lambda: desktop.pixel(640, 120).sum() > 0, "the first frame")
        first = np.array(desktop.screenshot(), int)
        desktop.wait_until(lambda: (np.array(desktop.screenshot(), int) != first).mean() > 0.02, "motion")
        desktop.xdotool("key", "Escape")
        desktop.wait_for_exit()
