"""Key codes sent to a real window, on an X server with real layouts."""

import ctypes
import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.desktop import Desktop

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it sets X11's layouts")
W, A, ONE, BRACKET, E, SHIFT, CAPS, F11, F12 = 25, 38, 10, 34, 26, 50, 66, 95, 96


class Typist:
    def __init__(self, desktop, log):
        self.desktop, self.log, self.read = desktop, log, 0

    def lines(self, kind, start=0):
        whole = self.log.read_text(encoding="utf-8").split("\n")[start:-1]
        return [line[1:] for line in map(json.loads, whole) if line[0] == kind]

    def switch(self, *options):
        command = ["setxkbmap", "-option", "", *options]
        subprocess.run(command, env=self.desktop.environment, check=True)

    def choose_group(self, group):
        """As a desktop's layout switcher does. xdotool would undo a switch made with a key."""
        xlib = ctypes.CDLL("libX11.so.6")
        xlib.XOpenDisplay.restype = ctypes.c_void_p
        display = ctypes.c_void_p(xlib.XOpenDisplay(self.desktop.display.encode()))
        xlib.XkbLockGroup(display, 0x100, group)
        xlib.XCloseDisplay(display)

    def expect_labels(self, *wanted):
        self.desktop.wait_until(lambda: self.lines("Layout")[-1:] == [list(wanted)], wanted)

    def send(self, *commands):
        """The keys that came of it, as "+w -w", and the text."""
        start = self.log.read_text(encoding="utf-8").count("\n")
        self.desktop.xdotool(*commands, "key", F12)
        self.desktop.wait_until(lambda: ["key:f12", 0] in self.lines("ControlEvent", start), "the last key")
        keys = [f"{'-+'[int(value)]}{name[4:]}" for name, value in self.lines("ControlEvent", start)[:-2]]
        return " ".join(keys), "".join(text for (text,) in self.lines("TextTyped", start))


@pytest.fixture(scope="module")
def typist(tmp_path_factory):
    log = tmp_path_factory.mktemp("keys") / "log"
    log.touch()
    with Desktop() as desktop:
        desktop.environment["LC_ALL"] = "C.UTF-8"
        desktop.xdotool("key", "shift")  # makes xdotool's keyboard the one that layouts apply to
        desktop.launch(log, module="probe", cwd=Path(__file__).parent)
        yield Typist(desktop, log)


@pytest.mark.parametrize(
    ("layout", "labels", "select_all", "text"),
    [
        ("us", "W A Z 1 - [ ;", "a", "wa1"),
        ("fr", "Z Q W 1 ) ^ M", "q", "zq&"),
        ("de", "W A Y 1 ß Ü Ö", "a", "wa1"),
        ("ru", "Ц Ф Я 1 - Х Ж", "a", "цф1"),  # noqa: RUF001
        ("ara", "W A Z 1 - [ ;", "a", "صش1"),
    ],
    ids=["us", "fr", "de", "ru", "ara"],
)
def test_keys_stay_while_labels_and_text_follow_the_layout(typist, layout, labels, select_all, text):
    typist.switch(layout)
    typist.expect_labels(labels, select_all)
    assert typist.send("key", W, A, ONE) == ("+w -w +a -a +1 -1", text)


def test_a_switch_between_two_layouts_under_a_held_key(typist):
    typist.switch("fr,ru")
    typist.expect_labels("Z Q W 1 ) ^ M", "q")
    assert typist.send("keydown", W)[0] == "+w"
    typist.choose_group(1)
    typist.expect_labels("Ц Ф Я 1 - Х Ж", "q")  # noqa: RUF001
    assert typist.send("keyup", W)[0] == "-w"
    typist.choose_group(0)
    typist.expect_labels("Z Q W 1 ) ^ M", "q")


def test_a_dead_key_is_a_key_and_still_accents(typist):
    typist.switch("fr")
    typist.desktop.xdotool("mousemove", "--window", typist.desktop.window, 50, 50)
    assert typist.send("key", BRACKET, E) == ("+bracketleft -bracketleft +e -e", "ê")


def test_a_key_released_under_shift_goes_up(typist):
    typist.switch("us")
    keys, _ = typist.send("keydown", ONE, "keydown", SHIFT, "keyup", ONE, "keyup", SHIFT)
    assert keys == "+1 +lshift -1 -lshift"


def test_the_numpad_ignores_num_lock_and_altgr_is_the_right_alt(typist):
    typist.switch("de")
    keys, text = typist.send("key", 80, 77, 80, 77, 104, 108, 94)
    assert [key for key in keys.split() if key[0] == "+" and "code" not in key] == [
        "+num_8", "+num_8", "+num_enter", "+ralt", "+intl_backslash",
    ]  # fmt: skip
    assert text == "8<"


def test_a_key_that_the_player_moved_stays_moved(typist):
    typist.switch("us", "-option", "caps:swapescape")
    assert typist.send("key", CAPS)[0] == "+escape -escape"


def test_repeats_type_but_do_not_press(typist):
    typist.switch("us")
    keys, typed = len(typist.lines("ControlEvent")), len(typist.lines("TextTyped"))
    typist.desktop.xdotool("keydown", W)
    typist.desktop.wait_until(lambda: len(typist.lines("TextTyped")) > typed + 3, "repeats")
    typist.send("keyup", W)
    assert typist.lines("ControlEvent")[keys:-2] == [["key:w", 1], ["key:w", 0]]


@pytest.mark.parametrize("released", ["elsewhere", "afterwards"])
def test_a_key_held_as_focus_goes_is_next_pressed_by_a_real_press(typist, released):
    typist.switch("us")
    desktop, losses = typist.desktop, len(typist.lines("FocusLost"))
    desktop.xdotool("keydown", W)  # and nothing after it, which would stop its repeats
    desktop.wait_until(lambda: typist.lines("ControlEvent")[-1:] == [["key:w", 1]], "the press")
    keys = len(typist.lines("ControlEvent"))
    desktop.xdotool("windowunmap", "--sync", desktop.window)
    desktop.wait_until(lambda: len(typist.lines("FocusLost")) > losses, "focus to go")
    if released == "elsewhere":
        desktop.xdotool("keyup", W)
    desktop.xdotool("windowmap", "--sync", desktop.window, "windowfocus", "--sync", desktop.window)
    if released == "afterwards":
        typed = len(typist.lines("TextTyped"))
        desktop.wait_until(lambda: len(typist.lines("TextTyped")) > typed + 3, "repeats")
    typist.send("keyup", W)
    assert typist.lines("ControlEvent")[keys:-2] == []
    assert typist.send("key", W)[0] == "+w -w"


def test_a_release_is_not_lost_with_the_window_that_full_screen_replaces(typist):
    desktop = typist.desktop
    for _ in range(2):
        old, start = desktop.window, len(typist.lines("ControlEvent"))
        desktop.xdotool("keydown", W, "key", F11, "keyup", W)
        desktop.wait_until(
            lambda start=start: ["key:w", 0] in typist.lines("ControlEvent")[start:], "W to go up"
        )
        desktop.wait_until(
            lambda old=old: desktop.wait_for_title("Tidewright") or desktop.window != old, "F11"
        )
        desktop.xdotool("windowfocus", "--sync", desktop.window)
        assert typist.send("key", W)[0] == "+w -w"
        assert typist.lines("ControlEvent")[start:].count(["key:f11", 1]) == 1
