"""The loop on displays that Xvfb is not. Time is imitated too, so the speed of this machine is no matter."""

import importlib
import math
import signal
import sys
from types import SimpleNamespace
from unittest.mock import MagicMock

import pytest

import tidewright as tw
from tidewright.matches.replays import Setup
from tidewright.shell.loop import Loop
from tidewright.shell.play.live import LiveScreen
from tidewright.shell.window import clock
from tidewright.systems.replay.reader import Replay

MAGENTA = b"\xff\x00\xff"


class Light(tw.Node2D):
    frames: int = 0


GAME = tw.Game("light", Light)


class Display:
    """Shows what is swapped to it, and then spoils the back buffer, as a real one may."""

    def __init__(self, monkeypatch, rate, vsync, record=None, reported=None):
        import pyglet

        self.now, self.rate, self.vsync, self.swaps, self.slept = 100.0, rate, vsync, [], 0.0
        self.loop = Loop(LiveScreen(Setup(GAME, ["bot:easy"], seed=1, backend="numpy", record=record)))
        self.window, self.tree = self.loop.window, self.loop.screen.tree
        screen = SimpleNamespace(
            get_mode=lambda: SimpleNamespace(rate=rate if reported is None else reported)
        )
        monkeypatch.setattr(self.window.display, "get_screens", lambda: [screen])
        monkeypatch.setattr(self.window.context, "set_vsync", lambda on: None, raising=False)
        monkeypatch.setattr(self.window.context, "flip", self.flip)
        monkeypatch.setattr(self.window, "get_framebuffer_size", lambda: (64, 36))
        monkeypatch.setattr(clock, "time", SimpleNamespace(perf_counter=lambda: self.now, sleep=self.sleep))
        start = pyglet.clock.get_default().time() - self.now
        monkeypatch.setattr(pyglet.clock.get_default(), "time", lambda: start + self.now)
        self.loop.game_window._follow_display()

    def sleep(self, seconds):
        self.slept += seconds
        self.now += seconds + 0.0008  # the system wakes a sleeper late

    def flip(self):
        screen = self.window.ctx.screen
        self.swaps.append(screen.read(viewport=(0, 0, 1, 1), components=4)[:3] != MAGENTA)
        screen.clear(color=(255, 0, 255, 255))
        self.now += 0.002
        if self.vsync:
            self.now = math.ceil(self.now * self.rate) / self.rate

    def run(self, seconds, each_frame=lambda: None):
        end, frame = self.now + seconds, self.loop.frame

        def timed(delta):
            each_frame()
            if self.now >= end:
                self.ticks = self.tree.tick
                self.loop.devices.on_close()
            frame(delta)

        self.loop.frame = timed
        self.loop.run()


@pytest.mark.parametrize("rate", [60, 144])
@pytest.mark.parametrize("vsync", [True, False])
def test_every_refresh_shows_one_drawn_frame(monkeypatch, rate, vsync):
    display = Display(monkeypatch, rate, vsync)
    display.run(2.0)
    assert all(display.swaps)
    assert len(display.swaps) == pytest.approx(2 * rate, abs=1 if vsync else 0.02 * 2 * rate)
    assert display.ticks == pytest.approx(120, abs=2)
    if vsync:
        assert display.slept < 2 / rate, "vsync alone sets the pace"


@pytest.mark.parametrize(("vsync", "frames"), [(True, 120), (False, 242)])
def test_a_display_that_does_not_give_its_rate_is_neither_held_back_nor_spun(monkeypatch, vsync, frames):
    display = Display(monkeypatch, 120, vsync, reported=0)
    display.run(1.0)
    assert len(display.swaps) == pytest.approx(frames, abs=2)


def test_a_minimised_window_keeps_time_and_sleeps_without_drawing(monkeypatch):
    display = Display(monkeypatch, 60, vsync=True)
    display.window.dispatch_event("on_hide")
    restored = display.now + 2.0
    hidden_swaps = []

    def restore():
        if display.now >= restored and not hidden_swaps:
            hidden_swaps.append((len(display.swaps), display.slept))
            display.window.dispatch_event("on_show")

    display.run(3.0, restore)
    assert hidden_swaps[0][0] == 0
    assert hidden_swaps[0][1] > 1.9
    assert len(display.swaps) == pytest.approx(60, abs=3)
    assert display.ticks == pytest.approx(180, abs=3)


def test_being_told_to_terminate_closes_the_recording(monkeypatch, tmp_path):
    display = Display(monkeypatch, 60, vsync=True, record=tmp_path / "a.replay")
    before = signal.getsignal(signal.SIGTERM)
    display.run(60.0, lambda: len(display.swaps) == 20 and signal.raise_signal(signal.SIGTERM))
    assert len(display.swaps) == 20
    assert Replay(tmp_path / "a.replay").result is not None
    assert signal.getsignal(signal.SIGTERM) == before


@pytest.fixture
def mac(monkeypatch):
    """macOS's path through pyglet's own loop, with a stand-in for Objective-C."""
    from tidewright.shell.window import event_loop

    darwin = MagicMock()
    monkeypatch.setitem(sys.modules, "pyglet.libs.darwin", darwin)
    monkeypatch.setattr(event_loop, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(signal, "SIGHUP", getattr(signal, "SIGHUP", signal.SIGABRT), raising=False)
    monkeypatch.setattr("pyglet.window.Window._enable_event_queue", True)  # that loop clears it
    importlib.import_module("tidewright.shell.window.cocoa")
    yield darwin.cocoapy
    del sys.modules["tidewright.shell.window.cocoa"]


def test_on_a_mac_pyglets_loop_runs_the_frames_and_errors_come_out_of_it(mac, monkeypatch):
    import pyglet

    display = Display(monkeypatch, 60, vsync=True)
    monkeypatch.setattr(display.window, "dispatch_events", lambda: pytest.fail("it polled"))

    def resize_or_fail():
        assert pyglet.app.event_loop.is_running
        pyglet.app.event_loop.idle()  # as during a resize
        if len(display.swaps) == 30:
            raise KeyError("the game's own")

    with pytest.raises(KeyError, match="the game's own"):
        display.run(60.0, resize_or_fail)
    assert display.swaps == [True] * 30
    assert not pyglet.app.event_loop.is_running


def test_on_a_mac_quitting_closes_the_recording_before_the_process_ends(mac, monkeypatch, tmp_path):
    display = Display(monkeypatch, 60, vsync=True, record=tmp_path / "a.replay")
    (handler,) = mac.ObjCSubclass.return_value.method.return_value.call_args.args
    results = []

    def quit_the_app():
        if len(display.swaps) == 30:
            handler(None, None)
            results.append(Replay(tmp_path / "a.replay").result)
            raise SystemExit

    with pytest.raises(SystemExit):
        display.run(60.0, quit_the_app)
    assert results[0] is not None
    mac.get_NSString.assert_called_with("NSApplicationWillTerminateNotification")
    mac.get_selector.assert_called_with(handler.__name__.replace("_", ":"))
