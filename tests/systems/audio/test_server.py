"""`tidewright play` in a window, recorded from a PulseAudio server of the test's own."""

import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pytest

from tests.desktop import Desktop
from tests.systems.audio.sounds import impurity, tone, write
from tidewright.systems.audio.mixing import RATE

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="PulseAudio and Xvfb run only on Linux"),
]

PURE = 0.01
SCENE = """
[[node]]
type = "Hum"

[[node]]
name = "Tone"
parent = "."
type = "AudioStreamPlayer"
stream = "tone.flac"
loop = true
autoplay = true
"""
SCRIPT = """
import os

import tidewright as tw


class Hum(tw.Node):
    def _physics_process(self, delta):
        with open("ticks", "ab") as ticks:
            ticks.write(b".")
        if os.path.exists("stall"):
            os.remove("stall")
            sum(range(60_000_000))  # holds the interpreter's lock for about a second
"""


class Server:
    def __init__(self, folder):
        self.socket, self.process = folder / "socket", None
        (folder / "alsa.conf").touch()
        # With an empty ALSA, the game has no other device to turn to.
        self.variables = {
            "PULSE_SERVER": f"unix:{self.socket}",
            "ALSA_CONFIG_PATH": str(folder / "alsa.conf"),
        }
        self._environment = {"PATH": os.environ["PATH"], **self.variables}
        self._environment |= dict.fromkeys(("HOME", "XDG_RUNTIME_DIR"), str(folder))

    def start(self):
        self.socket.unlink(missing_ok=True)
        modules = [
            f"module-null-sink rate={RATE} format=float32le norewinds=1",
            f"module-native-protocol-unix auth-anonymous=1 socket={self.socket}",
        ]
        command = ["pulseaudio", "-n", "--exit-idle-time=-1", "--use-pid-file=no", "--disable-shm"]
        command += [f"--load={module}" for module in modules]
        self.process = subprocess.Popen(command, env=self._environment, stderr=subprocess.DEVNULL)
        while not self.socket.exists():
            assert self.process.poll() is None
            time.sleep(0.05)

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()

    def record(self, seconds):
        command = ["parec", "-d", "null.monitor", "--format=float32le", f"--rate={RATE}", "--channels=1"]
        command.append("--latency-msec=100")
        with subprocess.Popen(command, env=self._environment, stdout=subprocess.PIPE) as recorder:
            data = recorder.stdout.read(round(seconds * RATE) * 4)
            recorder.kill()
        assert len(data) == round(seconds * RATE) * 4
        return np.frombuffer(data, "<f4")


class Match:
    def __init__(self, desktop, server, folder):
        self.desktop, self.server, self.folder = desktop, server, folder
        desktop.environment |= server.variables

    def play(self, samples):
        write(self.folder / "tone.flac", samples)
        (self.folder / "main.toml").write_text(SCENE, encoding="utf-8")
        (self.folder / "hum.py").write_text(SCRIPT, encoding="utf-8")
        (self.folder / "project.toml").write_text('format = 1\nscene = "main.toml"', encoding="utf-8")
        (self.folder / "ticks").touch()
        self.desktop.launch("play", ".", title=".", cwd=self.folder)
        self.see_it_tick()

    def see_it_tick(self):
        ticks = self.folder / "ticks"
        enough = ticks.stat().st_size + 30
        self.desktop.wait_until(lambda: ticks.stat().st_size > enough, "ticks")

    def wait_for_sound(self):
        self.desktop.wait_until(lambda: self.server.record(0.5)[:1000].std() > 0.01, "sound")

    def device_process(self):
        threads = Path(f"/proc/{self.desktop.process.pid}/task")
        (child,) = " ".join(file.read_text() for file in threads.glob("*/children")).split()
        return int(child)


@pytest.fixture
def server():
    with tempfile.TemporaryDirectory() as folder:  # a socket's path must be short
        made = Server(Path(folder))
        yield made
        made.kill()


@pytest.fixture
def match(server, tmp_path):
    (tmp_path / "hum").mkdir()
    with Desktop() as desktop:
        yield Match(desktop, server, tmp_path / "hum")


@pytest.mark.parametrize("seconds", [0.25, 1.5], ids=["kept", "streamed"])
def test_a_loop_has_no_gap_even_through_a_slow_frame(server, match, seconds):
    server.start()
    match.play(tone(seconds))
    match.wait_for_sound()
    (match.folder / "stall").touch()
    heard = server.record(5)
    assert not (match.folder / "stall").exists()
    assert impurity(heard) < PURE


def test_a_gap_of_one_millisecond_would_be_noticed(server, match):
    server.start()
    match.play(np.concatenate([tone(1)[:-44], np.zeros(44)]))
    match.wait_for_sound()
    assert impurity(server.record(2)) > 50 * PURE


def test_the_match_outlives_its_device_and_sound_comes_back(server, match):
    match.play(tone(1))  # with no device at first
    for _ in range(2):
        server.start()
        match.wait_for_sound()
        assert impurity(server.record(2)) < PURE
        server.kill()
        match.see_it_tick()
    server.start()
    match.wait_for_sound()
    os.kill(match.device_process(), signal.SIGKILL)  # as a driver's crash would
    match.see_it_tick()
    match.wait_for_sound()


def test_a_server_that_hangs_holds_up_neither_the_match_nor_its_exit(server, match):
    server.start()
    match.play(tone(1))
    match.wait_for_sound()
    server.process.send_signal(signal.SIGSTOP)
    match.see_it_tick()
    match.desktop.process.send_signal(signal.SIGINT)
    errors = match.desktop.process.communicate(timeout=30)[1]  # which waits for the device process too
    assert "Traceback" not in errors


def test_doctor_names_the_driver(server):
    def report():
        command = [sys.executable, "-m", "tidewright", "doctor"]
        return subprocess.check_output(command, env=os.environ | server.variables, text=True)

    assert "Audio       none" in report()
    server.start()
    assert "Audio       PulseAudio" in report()
