"""The duel as a player on Windows meets it: in a window, with real keys."""

import numpy as np
import pytest

import tidewright as tw
from tidewright.matches.replays import tree_for
from tidewright.scenes.duel import REALTIME, tuning
from tidewright.systems.replay.format import ReplayError
from tidewright.systems.replay.playback import simulate_tick
from tidewright.systems.replay.reader import Replay

pytestmark = pytest.mark.slow
KEYS = {"d": (0, "right"), "space": (0, "fire"), "Left": (1, "left"), "Return": (1, "fire")}


def progress(path):
    """The ticks that are recorded so far, and the actions that are held at their end."""
    try:
        replay = Replay(path)
    except ReplayError:
        return 0, set()
    events = (event for tick in sorted(replay.events) for event in replay.events[tick] if event.action)
    strengths = {(event.seat, event.action): event.strength for event in events}
    return replay.ticks, {action for action, strength in strengths.items() if strength}


def aims_and_shots(replay):
    """How far each seat's aim moved, and the seats that fired."""
    with tree_for(REALTIME, replay, "numpy") as tree:
        duel, shots = tree.current_scene, set()
        duel.events.fired.connect(lambda muzzle, seat: shots.add(seat), transient=True)
        simulate_tick(replay, tree)
        first = np.array([castle.aim for castle in duel.castles])
        while tree.tick < replay.ticks:
            simulate_tick(replay, tree)
        return [castle.aim for castle in duel.castles] - first, shots


def test_two_people_play_the_duel_under_wine(windows, tmp_path):
    (python, desktop), path = windows, tmp_path / "match.replay"
    match = "duel", "--backend", "compute", "--players", "human,human", "--record", python.path(path)
    assert python.run("-m", "tidewright", "compile").returncode == 0  # it may outlast the wait for a window
    desktop.launch("play", *match, title="Castle duel")
    desktop.wait_until(lambda: progress(path)[0] > tuning.READY_TIME * tw.TICK_RATE, "the bout to begin")

    desktop.xdotool("keydown", *KEYS)
    desktop.wait_until(lambda: progress(path)[1] == set(KEYS.values()), "the keys to be held")
    pressed = progress(path)[0]
    desktop.wait_until(lambda: progress(path)[0] > pressed + 30, "half a second of play")
    picture = desktop.screenshot()
    desktop.xdotool("keyup", *KEYS)
    desktop.wait_until(lambda: not progress(path)[1], "the keys to be released")
    desktop.xdotool("key", "Escape", "Up", "Return")
    desktop.wait_for_exit()

    picture.save(tmp_path / "duel.png")
    red, _, blue = np.array(picture, int)[690, 400:880].mean(axis=0)
    assert blue > red + 40, "the sea is at the bottom"
    replay = Replay(path)
    assert (replay.header.backend, replay.header.device) == ("compute", "")
    (reds, blues), shots = aims_and_shots(replay)
    assert reds > 1 and blues < -1 and shots == {0, 1}
    verified = python.run("-m", "tidewright", "verify", python.path(path), "--backend", "numpy")
    assert verified.returncode == 0 and "recorded on compute, checked on numpy" in verified.stdout
    print(verified.stdout.splitlines()[-1], f"See {tmp_path / 'duel.png'}")
