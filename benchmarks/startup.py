"""How long the command takes to show the menu, against a bare Arcade window. It needs a display.

python run.py bench startup
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time

from benchmarks.results import Result, report
from tests import user_folders
from tidewright.systems.gpu.context import has_display

RUNS = 9
TARGET = 2.5
WHAT = "from the command to the menu"
BARE = """
import arcade
window = arcade.Window(1280, 720, antialiasing=False)
window.clear()
window.flip()
window.ctx.finish()
print(flush=True)
"""
MENU = """
from tidewright.cli import main
from tidewright.shell.loop import Loop

def first_frame(loop):
    loop.frame(0.0)
    loop.window.ctx.finish()
    print(flush=True)
    loop.close()

Loop.run = first_frame
main([])
"""


def seconds(script: str, home: str) -> float:
    """Until a new process has shown its first frame."""
    environment = os.environ | user_folders.moved_to(home) | {"PYTHONPYCACHEPREFIX": home}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # or both sides would mostly time Python's compiler
    started = time.perf_counter()
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], env=environment, **pipes) as process:
        shown, elapsed = process.stdout.readline(), time.perf_counter() - started
        errors = process.communicate()[1]  # waits for the sound's process too, which would slow the next run
    if process.returncode or not shown:
        raise RuntimeError(f"No window opened: {script}\n{errors.decode()}")
    return elapsed


def targets() -> list[Result]:
    if not has_display():
        return [Result(WHAT, "", "it needs a display; try `xvfb-run`", None, at_most=TARGET)]
    with tempfile.TemporaryDirectory() as home:
        _, *pairs = [(seconds(BARE, home), seconds(MENU, home)) for _ in range(RUNS + 1)]  # one fills caches
    bare, menu = (statistics.median(times) for times in zip(*pairs, strict=True))
    return [Result(WHAT, f"{menu:.2f} s", f"a bare Arcade window: {bare:.2f} s", menu / bare, at_most=TARGET)]


if __name__ == "__main__":
    sys.exit(report(targets()))
