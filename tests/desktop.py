"""A real X server with a real `tidewright` process on it, driven by xdotool."""

import os
import subprocess
import sys
import time

import numpy as np
import pytest
from PIL import ImageGrab

from tidewright.systems.replay.format import ReplayError
from tidewright.systems.replay.reader import Replay
from tidewright.systems.turns.wire import unpack_command

PATIENCE = 90


def commands_so_far(path, rules, seat=None):
    """Of one seat or of all, from a replay that the game is still writing, or has yet to begin."""
    try:
        events = Replay(path).events
    except ReplayError:
        return []
    given = (one for tick in sorted(events) for one in events[tick] if seat in (None, one.seat))
    return [unpack_command(one.command, rules.commands) for one in given]


class Desktop:
    def __init__(self):
        if sys.platform != "linux":
            pytest.skip("it drives a window with Xvfb and xdotool")
        read, write = os.pipe()
        command = ["Xvfb", "-displayfd", str(write), "-screen", "0", "1400x900x24", "-nolisten", "tcp"]
        command.append("-noreset")  # or each xdotool that leaves it empty may turn away the game
        self._server = subprocess.Popen(command, pass_fds=[write], stderr=subprocess.DEVNULL)
        os.close(write)
        with os.fdopen(read) as pipe:
            self.display = f":{pipe.readline().strip()}"
        offscreen = ("TIDEWRIGHT_HEADLESS", "ARCADE_HEADLESS")
        self.environment = {name: value for name, value in os.environ.items() if name not in offscreen}
        self.environment["DISPLAY"] = self.display
        self.python = [sys.executable]
        self.process = None

    def launch(self, *arguments, title="Tidewright", cwd=None, module="tidewright"):
        command = [*self.python, "-m", module, *map(str, arguments)]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)  # Wine's Python needs all three
        self.process = subprocess.Popen(command, cwd=cwd, env=self.environment, text=True, **pipes)
        self.wait_for_title(title)
        self.xdotool("windowfocus", "--sync", self.window)

    def wait_for_title(self, title):
        search = ("search", "--onlyvisible", "--name", title)
        self.window = self.wait_until(lambda: self.xdotool(*search, check=False), f"a window {title!r}")

    def xdotool(self, *arguments, check=True):
        command = ["xdotool", *map(str, arguments)]
        done = subprocess.run(command, env=self.environment, capture_output=True, text=True, timeout=PATIENCE)
        assert not check or done.returncode == 0, done.stderr
        return done.stdout.strip()

    def screenshot(self):
        lines = self.xdotool("getwindowgeometry", "--shell", self.window).splitlines()
        place = {name: int(value) for name, value in (line.split("=") for line in lines)}
        box = (place["X"], place["Y"], place["X"] + place["WIDTH"], place["Y"] + place["HEIGHT"])
        return ImageGrab.grab(box, xdisplay=self.display)

    def pixel(self, x, y):
        return np.array(self.screenshot().getpixel((x, y)), int)

    def wait_until(self, condition, what):
        """Waits on what happened rather than for a time, so that a slow machine still passes."""
        deadline = time.monotonic() + PATIENCE
        while not (result := condition()):
            assert self.process.poll() is None, self.process.stderr.read()
            assert time.monotonic() < deadline, f"gave up waiting for {what}"
            time.sleep(0.05)
        return result

    def wait_for_exit(self):
        errors = self.process.communicate(timeout=PATIENCE)[1]
        assert self.process.returncode == 0, errors
        assert "Traceback" not in errors, errors

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        for process in filter(None, (self.process, self._server)):
            process.terminate()
            process.wait()
