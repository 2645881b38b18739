"""The flume in a real window: a wall by mouse, a crate by keys, and every tool by pad."""

import contextlib
import time
from pathlib import Path

import pytest

from tests.desktop import Desktop
from tests.virtual_pad import VirtualPad
from tidewright.matches.replays import open_replay
from tidewright.scenes.sandbox.flume.flume import TOOLS
from tidewright.systems.replay.format import ReplayError
from tidewright.systems.replay.reader import Replay

PIXELS_PER_METRE = 10
"""A small window is cheap to draw."""


@pytest.mark.slow
def test_the_mouse_the_keys_and_a_pad_work_the_tools(tmp_path):
    path, pad = tmp_path / "flume.replay", VirtualPad(tmp_path / "event0")

    def presses(action):
        with contextlib.suppress(ReplayError):
            events = [one for tick in Replay(path).events.values() for one in tick]
            return sum(one.action == action and one.strength > 0.5 for one in events)
        return 0

    def give(action, send):
        before = presses(action)
        send()
        desktop.wait_until(lambda: presses(action) > before, action)

    def over(x, y):
        return (
            "mousemove",
            "--window",
            desktop.window,
            round(x * PIXELS_PER_METRE),
            round((18 - y) * PIXELS_PER_METRE),
        )

    with Desktop() as desktop:
        play = (
            "play",
            "sandbox",
            "--mode",
            "flume",
            "--players",
            "human",
            "--backend",
            "numpy",
            "--record",
            path,
        )
        root = Path(__file__).parents[3]
        desktop.launch(tmp_path / "event0", *play, module="tests.with_pad", cwd=root, title="Sandbox")
        desktop.xdotool("windowsize", "--sync", desktop.window, 32 * PIXELS_PER_METRE, 18 * PIXELS_PER_METRE)
        time.sleep(1)  # for the game to hear of its new size
        give("fire", lambda: desktop.xdotool(*over(11.5, 1), "click", 1))
        give("fire", lambda: desktop.xdotool(*over(14, 10), "mousedown", 1))
        desktop.xdotool(*over(20, 10), "sleep", 0.5, "mouseup", 1)
        give("crate", lambda: desktop.xdotool("key", 3))
        give("fire", lambda: desktop.xdotool("key", "space"))
        give("up", lambda: pad.axis("y", -1))
        pad.axis("y", 0)
        for _ in TOOLS:
            give("next", lambda: pad.tap("rb"))
            give("fire", lambda: pad.tap("a"))
            give("other", lambda: pad.tap("b"))
    pad.close()

    _, playback = open_replay(path, "numpy")
    with playback.tree as tree:
        flume, used, most_stones, highest = tree.current_scene, set(), 0, 0
        while not playback.ended:
            playback.step()
            pressed = [one.action for one in playback.replay.events.get(tree.tick - 1, ()) if one.strength]
            used |= {(flume.in_hand.name, action) for action in pressed if action in ("fire", "other")}
            most_stones, highest = (
                max(most_stones, len(flume.pieces("stones"))),
                max(highest, flume.pointer.y),
            )
        assert playback.notes() == []
    assert used == {(tool.name, action) for tool in TOOLS for action in ("fire", "other")}
    assert 12 <= most_stones <= 14 and highest > 11
