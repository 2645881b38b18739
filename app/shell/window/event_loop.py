"""Calls the engine's frames in the way that each system wants. It loads graphics."""

from __future__ import annotations

import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import pyglet
import pyglet.app


def run_frames(
    frame: Callable[[], bool], ask_to_close: Callable[[], object], close: Callable[[], None]
) -> None:
    """Call `frame` until it returns False. `close` is called only if the process is about to be ended."""
    with _closing_on_signals(ask_to_close):
        if sys.platform == "darwin":
            from tidewright.shell.window.cocoa import before_quitting

            with before_quitting(close):
                run_in_pyglets_loop(frame)
        else:
            run_in_own_loop(frame)


def run_in_own_loop(frame: Callable[[], bool]) -> None:
    """Each frame polls for its own events."""
    pyglet.app.platform_event_loop.start()
    try:
        while frame():
            pyglet.clock.tick()  # which ends a pad's rumble
    finally:
        pyglet.app.platform_event_loop.stop()


def run_in_pyglets_loop(frame: Callable[[], bool]) -> None:
    """On macOS that is AppKit's, which delivers events between frames."""
    failures: list[BaseException] = []
    in_frame = False

    def call(seconds: float) -> None:
        nonlocal in_frame
        if in_frame:  # pyglet runs its clock again while a window is resized
            return
        in_frame = True
        try:
            going = frame()
        except BaseException as error:  # it cannot pass through AppKit, where it would be printed and lost
            failures.append(error)
            going = False
        in_frame = False
        if not going:
            pyglet.clock.unschedule(call)
            pyglet.app.exit()

    pyglet.clock.schedule(call)
    pyglet.app.run(None)
    if failures:
        raise failures[0]


@contextmanager
def _closing_on_signals(ask_to_close: Callable[[], object]) -> Iterator[None]:
    """Logging out, or closing the terminal, ends a match as closing its window does."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    # On macOS, pyglet would answer Ctrl+C by quitting in the middle of a tick.
    names = {"darwin": ["SIGTERM", "SIGHUP", "SIGINT"], "win32": ["SIGTERM", "SIGBREAK"]}
    numbers = [getattr(signal, name) for name in names.get(sys.platform, ["SIGTERM", "SIGHUP"])]

    def handle(number: int, stack: object) -> None:
        signal.signal(number, signal.SIG_DFL)  # a second one ends a game that hangs
        ask_to_close()

    heeded = [number for number in numbers if signal.getsignal(number) is not signal.SIG_IGN]
    before = {number: signal.signal(number, handle) for number in heeded}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
