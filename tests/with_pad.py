"""The command line with a virtual pad plugged in. The first argument is the pad's FIFO."""

import sys

from tests.virtual_pad import FifoDevice, evdev
from tidewright.cli import main
from tidewright.shell.loop import Loop


def plug_in_and_run(loop, run=Loop.run):
    loop.devices.pads.on_connect(evdev._create_controller(FifoDevice(sys.argv[1])))
    run(loop)


Loop.run = plug_in_and_run
sys.exit(main(sys.argv[2:]))
