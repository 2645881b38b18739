"""A whole turn by mouse and the next by pad, in a real window."""

from functools import partial
from pathlib import Path

from tests.desktop import Desktop, commands_so_far
from tests.scenes.seawatch.voyages import ALICANTE, CRETE
from tests.virtual_pad import VirtualPad
from tidewright.cli import main
from tidewright.scenes.seawatch.look import SHIP_COLORS
from tidewright.scenes.seawatch.rules import board
from tidewright.scenes.seawatch.rules import commands as do
from tidewright.scenes.seawatch.rules.play import Seawatch

SHRINK = 2
"""A small window is cheap to draw."""
CAPTAINS, QUAY, HELM = 518, 300, 250
"""The top edges of the dialogs."""
RIGHT = ("hat_x", 1)


def test_a_turn_by_mouse_and_a_turn_by_pad(tmp_path):
    path, pad = tmp_path / "match.replay", VirtualPad(tmp_path / "event0")

    def orders():
        return commands_so_far(path, Seawatch)

    def click(x, y):
        """In screen units."""
        desktop.xdotool("mousemove", "--window", desktop.window, x // SHRINK, (720 - y) // SHRINK, "click", 1)

    def click_hex(number):
        click(*(round(40 * metres) for metres in board.CENTRES[number]))

    def press(*steps):
        for axis, way in steps:
            pad.axis(axis, way)
            pad.axis(axis, 0)
        pad.tap("a")

    def asking(seat, top):
        """Whether a dialog of this height is open, with this seat's colour on its rim."""
        rim = desktop.pixel(400 // SHRINK, (720 - top) // SHRINK)
        return abs(rim / 255 - SHIP_COLORS[seat][:3]).max() < 0.1

    plan = [
        (0, CAPTAINS, lambda: click(1000, 300), do.ChooseCharacter("doctor")),
        (1, CAPTAINS, press, do.ChooseCharacter("humanitarian")),
        (1, HELM, press, do.ChoosePort(ALICANTE)),
        (0, HELM, lambda: click_hex(CRETE), do.ChoosePort(CRETE)),
        (0, QUAY, lambda: click(220, 218), do.Restock(6, 3, 1)),
        (0, HELM, lambda: click_hex(85), do.Sail(85)),
        (1, QUAY, lambda: press(RIGHT, RIGHT), do.Restock(3, 7, 0)),
        (1, HELM, lambda: press(RIGHT), do.Sail(53)),
    ]
    with Desktop() as desktop:
        options = "--players", "human,human", "--record", path, "--backend", "numpy", "--seed", 1
        options += "--option", "weather=off"
        launcher = {"module": "tests.with_pad", "cwd": Path(__file__).parents[3]}
        desktop.launch(tmp_path / "event0", "play", "seawatch", *options, title="Seawatch", **launcher)
        desktop.xdotool("windowsize", "--sync", desktop.window, 1280 // SHRINK, 720 // SHRINK)
        for seat, top, give, wanted in plan:
            desktop.wait_until(partial(asking, seat, top), f"the dialog for {wanted}")
            give()
        desktop.wait_until(lambda: len(orders()) == len(plan), "the orders to be recorded")
    pad.close()
    assert orders() == [wanted for *_, wanted in plan]
    assert main(["verify", str(path), "--backend", "numpy"]) == 0
