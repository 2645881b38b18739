"""The editor on a real X server, worked by its mouse and keyboard alone."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import ImageGrab

from tests.app.editor.user import key
from tests.desktop import Desktop
from tests.docs.reader import Reader

ROOT = Path(__file__).parents[3]
ABOVE, BELOW, BANK = (7.5, 11.5), (10.5, 11.3), (5, 3)
"""In the river above the gate and below it, and on the land."""


def build_and_play(folder):
    """The tutorial, as far as its timeline. This only looks; the page's steps make every edit."""
    with Reader(Path(folder), size=None) as reader:
        steps = reader.follow()

        def water(place):
            return reader.tree.current_scene.get_node("Water").sample(place)

        def seek(key):
            user.press(key)
            reader.arrive()
            return reader.tree.current_scene

        assert next(steps) == "river" and reader.user.real
        user, flowing = reader.user, water(BELOW)
        assert flowing.depth > 0.2 and flowing.velocity.x > 0.5 and water(BANK).depth == 0
        screen, (left, top) = ImageGrab.grab(), user.window.get_location()
        wet, dry = (screen.getpixel(tuple(map(int, user.at(*at) + (left, top)))) for at in (BELOW, BANK))
        assert wet[2] > dry[2] + 50

        assert next(steps) == "gate"
        assert water(ABOVE).surface > water(BELOW).surface + 0.6 and water(BELOW).depth < flowing.depth

        assert [next(steps), next(steps)] == ["signal", "timeline"]
        tick, scrubbed = reader.tree.tick, reader.tree.current_scene.get_node("Skiff").position
        last = seek("End").get_node("Skiff").position
        assert 3 * 60 < tick < reader.tree.tick - 60 and not reader.tree.current_scene.has_node("Sluice")
        first = seek("Home")
        assert (
            reader.tree.tick == 0 and first.get_node("Skiff").position.x < first.get_node("Sluice").position.x
        )
        assert first.get_node("Sluice").position.x < scrubbed.x < last.x - 2
        assert not user.editor.workspace.unsaved and not user.editor.log


@pytest.mark.slow
def test_a_river_is_dug_dammed_saved_played_and_scrubbed(tmp_path):
    code = f"from {__name__} import *; build_and_play({str(tmp_path)!r})"
    with Desktop() as desktop:
        subprocess.run(
            [sys.executable, "-c", code], env=desktop.environment, cwd=ROOT, check=True, timeout=600
        )
    reader = Reader(tmp_path / "salvage")
    reader.run("tidewright", "simulate", ".", "--ticks", "300")
    assert json.loads(reader.printed)["ticks"] == 300
    reader.run("tidewright", "check", ".")
    assert '"queue_free"' in reader.printed


@pytest.mark.slow
def test_the_command_fills_its_window_and_recovers_an_edit_after_a_kill(tmp_path):
    (folder := tmp_path / "pond").mkdir()
    saved, unsaved = r"main\.toml - pond", r"main\.toml\* - pond"

    def corners():
        """The buttons that play, and the status bar's help."""
        shown = desktop.screenshot()
        width, height = shown.size
        return [
            shown.crop(box).tobytes() for box in ((width - 200, 0, width, 22), (0, height - 22, 300, height))
        ]

    def settled_corners():
        before = corners()
        return all(len(set(one)) > 20 for one in before) and before == corners() and before

    with Desktop() as desktop:
        desktop.launch("edit", folder, title=saved)
        before = desktop.wait_until(settled_corners, "the first frames")
        desktop.xdotool("windowmove", desktop.window, 0, 0, "windowsize", "--sync", desktop.window, 1390, 870)
        desktop.wait_until(lambda: corners() == before, "the interface to reach the new corners")
        assert desktop.screenshot().size == (1390, 870)

        middle = tuple(desktop.pixel(695, 435))
        desktop.xdotool("key", "ctrl+a")
        desktop.wait_until(lambda: tuple(desktop.pixel(695, 435)) != middle, "the dialog")
        desktop.xdotool("type", "Timer")
        desktop.xdotool("key", "Return")
        desktop.wait_for_title(unsaved)
        desktop.process.kill()
        desktop.process.communicate()
        assert "Timer" not in (folder / "main.toml").read_text()

        desktop.launch("edit", folder, title=unsaved)
        desktop.xdotool("key", "ctrl+s")
        desktop.wait_for_title(saved)
        assert 'type = "Timer"' in (folder / "main.toml").read_text()
        desktop.xdotool("key", "ctrl+q")
        desktop.wait_for_exit()


def test_a_shortcut_counts_though_ctrl_is_let_go_within_its_frame(open_editor, tmp_path):
    (folder := tmp_path / "empty").mkdir()
    user = open_editor(folder, backend="numpy")
    user.hold("ctrl")
    user.app.events.on_key_press(key.A, key.MOD_CTRL)
    user.app.events.on_key_release(key.LCTRL, key.MOD_CTRL)
    user.app.events.on_key_release(key.A, 0)
    user.wait(3)
    assert user.sees("Search")
