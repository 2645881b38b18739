"""A whole turn by mouse and the next by pad, in a real window."""

import itertools
import time
from pathlib import Path

from tests.desktop import Desktop, commands_so_far
from tests.scenes.campus.positions import YORK, at, move
from tests.virtual_pad import VirtualPad
from tidewright import turns
from tidewright.cli import main
from tidewright.scenes.campus.rules import Conquest

SHRINK = 4
"""A small window is cheap to draw."""


def seed_where_wentworth_begins_and_the_library_follows():
    def fits(seed):
        state = turns.Referee(Conquest(), seed).state
        return [state.starts[seat] for seat in state.order(state.first)[:2]] == [
            at("Wentworth"),
            at("Library"),
        ]

    return next(filter(fits, itertools.count()))


def test_a_turn_by_mouse_and_a_turn_by_pad(tmp_path):
    path, pad = tmp_path / "match.replay", VirtualPad(tmp_path / "event0")

    def recorded():
        return commands_so_far(path, Conquest)

    def by_mouse(wanted):
        desktop.xdotool("click", 3)
        for sector in (wanted.source, wanted.target):
            x, y = (round(along / SHRINK) for along in YORK.sectors[sector].stand)
            desktop.xdotool("mousemove", "--window", desktop.window, x, y, "click", 1)

    def by_pad(wanted):
        for button in ("b", "rb", "a"):
            pad.tap(button)
        pad.axis("hat_y", 1)
        pad.axis("hat_y", 0)
        pad.tap("a")

    plan = [
        (by_mouse, move("Wentworth", "Environment")),
        (by_mouse, move("Environment", "Music")),
        (by_pad, move("Library", "Vanbrugh")),
        (by_pad, move("Vanbrugh", "Central Hall")),
    ]
    with Desktop() as desktop:
        options = "--players", "human,human,human,human", "--record", path, "--backend", "numpy", "--seed"
        desktop.launch(
            *(
                tmp_path / "event0",
                "play",
                "campus",
                *options,
                seed_where_wentworth_begins_and_the_library_follows(),
            ),
            module="tests.with_pad",
            cwd=Path(__file__).parents[3],
            title="Campus conquest",
        )
        desktop.xdotool("windowsize", "--sync", desktop.window, 1280 // SHRINK, 720 // SHRINK)
        for done, (give, wanted) in enumerate(plan):
            # Presses during an animation only hurry it, so each move is given until it is taken.
            def taken(done=done, give=give, wanted=wanted):
                return len(recorded()) > done or give(wanted) or time.sleep(0.2)

            desktop.wait_until(taken, wanted)
    pad.close()
    assert recorded()[:4] == [wanted for _, wanted in plan]
    assert main(["verify", str(path), "--backend", "numpy"]) == 0
