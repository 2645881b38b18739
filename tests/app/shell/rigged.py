"""Runs bare `tidewright` with a virtual pad or a denser screen. Its clock races once the player has acted."""

import argparse
import sys

parser = argparse.ArgumentParser()
parser.add_argument("--pad", help="the FIFO of a VirtualPad")
parser.add_argument("--dpi", type=int)
rig = parser.parse_args()

if rig.dpi:
    from pyglet.display.xlib import XlibScreen

    XlibScreen.get_dpi = lambda screen: rig.dpi  # as Xft.dpi would say

from tidewright.cli import main  # noqa: E402
from tidewright.shell.play.live import LiveScreen  # noqa: E402

if rig.pad:
    from tests.virtual_pad import FifoDevice, evdev
    from tidewright.systems.input.pads import Pads

    def with_the_pad(pads, send, start=Pads.__init__):
        start(pads, send)
        pads.on_connect(evdev._create_controller(FifoDevice(rig.pad)))

    Pads.__init__ = with_the_pad


def racing(screen, seconds, usual=LiveScreen.ticks_due):
    return 120 if screen.seating._sent and not screen.pages else usual(screen, seconds)


LiveScreen.ticks_due = racing
sys.exit(main([]))
