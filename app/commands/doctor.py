"""Check graphics, pads, audio and the kernels, and say how to mend what is missing."""

from __future__ import annotations

import platform
import sys
from argparse import ArgumentParser, Namespace
from importlib.metadata import version

from tidewright import terminal
from tidewright.ecs.world.compiling import cache, compiler
from tidewright.ecs.world.kernels import KERNELS
from tidewright.systems.gpu.context import GpuUnavailableError, gpu, has_display
from tidewright.systems.replay.library import replay_folder
from tidewright.systems.water.solver import choose_backend

_GL_REMEDY = (
    "On Debian or Ubuntu: sudo apt-get install libgl1 libegl1 libgl1-mesa-dri libfontconfig1 libxrender1"
    if sys.platform == "linux"
    else "Install the latest driver for your graphics card; OpenGL 3.3 is needed."
)


def add_arguments(parser: ArgumentParser) -> None:
    """It takes none."""


def run(options: Namespace) -> int:
    python = f"Python {platform.python_version()}, {platform.platform()}"
    _report("Tidewright", f"{version('tidewright')}, {python}")
    if has_display():
        _report("Display", "found")
    else:
        advice = "simulate and verify work without one; play and watch need a desktop or Xvfb."
        _report("Display", "none", advice)
    has_gl = _report_gl()
    choice = choose_backend("auto")
    inexact = "Its water is not bit-identical with numpy's, so its recordings are exact only on this device."
    _report("Back end", f"{choice.name}: {choice.reason}", "" if choice.exact else inexact)
    if has_gl:
        _report_pads()
    _report_audio()
    _report_kernels()
    _report("Replays", str(replay_folder()))
    return 0


def _report(topic: str, finding: str, advice: str = "") -> None:
    print(f"{topic:<11} {finding}" + (f"\n{'':<11} {advice}" if advice else ""))


def _report_gl() -> bool:
    try:
        device = gpu()
    except GpuUnavailableError as error:
        _report("OpenGL", str(error).partition(" Run ")[0], _GL_REMEDY)
        return False
    slow = "This is software rendering. It works; a graphics driver would be faster."
    _report("OpenGL", f"{device.gl.info['GL_VERSION']} on {device.renderer}", slow if device.software else "")
    return True


def _report_pads() -> None:
    from tidewright.systems.input.pads import Pads

    pads = Pads(lambda event: None)
    if pads.connected:
        _report("Gamepads", ", ".join(str(pad.name) for pad in pads.connected.values()))
    else:
        advice = "Keyboard and mouse work. Plug a pad in at any time"
        advice += "; it must be readable under /dev/input." if sys.platform == "linux" else "."
        _report("Gamepads", f"none ({pads.problem})" if pads.problem else "none", advice)
    pads.close()


def _report_kernels() -> None:
    if found := cache.read(compiler.current_key()):
        made = f"{len(KERNELS)} compiled by numba {version('numba')} for {compiler.PROCESSOR}"
        _report("Kernels", f"{made}, in {found.place}")
    else:
        command = terminal.inline(terminal.engine("compile"))
        advice = f"Their first use compiles them, in up to a minute; {command} does it now."
        _report("Kernels", "not compiled", advice)


def _report_audio() -> None:
    from tidewright.systems.audio.speaker import driver_name

    if name := driver_name():
        _report("Audio", name)
    else:
        _report("Audio", "none", "Games run silently. On Linux, sound needs PulseAudio, PipeWire or ALSA.")
