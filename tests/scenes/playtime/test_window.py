"""`tidewright play playtime` in a real window: the draft and a turn by mouse, then a turn by pad."""

import time
from pathlib import Path

import pytest

from tests.desktop import Desktop, commands_so_far
from tests.virtual_pad import VirtualPad
from tidewright.cli import main
from tidewright.scenes.playtime.rules.playtime import Playtime
from tidewright.scenes.playtime.rules.state import Cheat, Deploy, Lock, Pass
from tidewright.scenes.playtime.table import layout

SEED = 14499
"""It deals us Force Field and Super Power, and the bot nothing that moves a toy or bars its way."""
SHRINK = 4
"""A small window is cheap to draw."""
TEAM = Deploy(("teddy", "soldier", "robot", "dinosaur", "car"), (0, 1, 2, 3, 4))


class Mouse:
    def __init__(self, desktop):
        self.desktop = desktop

    def over(self, where):
        spot = where.centre if isinstance(where, layout.Box) else layout.Rug().place(where) * 40
        return (
            "mousemove",
            "--window",
            self.desktop.window,
            round(spot.x / SHRINK),
            round((720 - spot.y) / SHRINK),
        )

    def click(self, *places, back=0):
        clicks = [word for where in places for word in (*self.over(where), "click", "--delay", 0, 1)]
        self.desktop.xdotool(*("click", "--delay", 0, 3) * back, *clicks)

    def deploy(self):
        cards, row = [layout.DRAFT[kind] for kind in TEAM.toys], [(x, 0) for x in TEAM.columns]
        self.click(*cards, layout.BUTTON, *row, layout.BUTTON, back=11)

    def cheat(self):
        self.desktop.xdotool("keydown", "q", *self.over((1, 0)), "keyup", "q")

    def plan(self):
        self.click((1, 0), (1, 1), (1, 5), layout.BUTTON, back=3)


class Pad:
    def __init__(self, pad):
        self.pad = pad

    def flick(self, axis, amount, times=1):
        for _ in range(times):
            self.pad.axis(axis, amount)
            self.pad.axis(axis, 0)

    def to_the_corner(self):
        self.flick("x", -1, 7)
        self.flick("y", 1, 7)

    def cheat(self):
        self.to_the_corner()
        self.pad.tap("lb")

    def plan(self):
        self.pad.axis("rx", 1)
        time.sleep(0.2)  # the stick is read once a tick
        for _ in range(3):
            self.pad.tap("b")
        self.to_the_corner()
        self.pad.tap("a")
        self.flick("y", -1)
        for button in ("a", "a", "y"):
            self.pad.tap(button)


@pytest.mark.slow
def test_a_turn_with_a_cheat_by_mouse_and_another_by_pad(tmp_path):
    path, device = tmp_path / "match.replay", VirtualPad(tmp_path / "event0")

    def recorded():
        return commands_so_far(path, Playtime, seat=0)

    with Desktop() as desktop:
        match = "--players", "human,bot:easy", "--seed", SEED, "--option", "clock=off", "--backend", "numpy"
        desktop.launch(
            *(tmp_path / "event0", "play", "playtime", *match, "--record", path),
            module="tests.with_pad",
            cwd=Path(__file__).parents[3],
            title="Playtime",
        )
        desktop.xdotool("windowsize", "--sync", desktop.window, 1280 // SHRINK, 720 // SHRINK)
        mouse, pad = Mouse(desktop), Pad(device)
        script = [
            (mouse.deploy, TEAM),
            (mouse.cheat, Cheat(0, (1, 0))),
            (mouse.plan, Lock(1, (1, 1), 90)),
            (lambda: mouse.click(layout.BUTTON), Pass()),
            (pad.cheat, Cheat(1, (0, 0))),
            (pad.plan, Lock(0, (0, 1), 0)),
            (lambda: device.tap("y"), Pass()),
        ]
        for done, (give, wanted) in enumerate(script):
            # Input during an animation may be lost, so each command is given until it is taken.
            desktop.wait_until(
                lambda n=done, give=give: len(recorded()) > n or give() or time.sleep(0.3), wanted
            )
    device.close()
    assert recorded() == [wanted for _, wanted in script]
    assert main(["verify", str(path), "--backend", "numpy"]) == 0
