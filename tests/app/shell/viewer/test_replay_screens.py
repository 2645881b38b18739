"""The viewer, the browser and saves, from each kind of device."""

import shutil

import pytest

import tidewright as tw
from tests.desktop import Desktop
from tests.systems.replay import toy
from tidewright.cli import main
from tidewright.matches.match import HUMAN, Match
from tidewright.matches.replays import Setup, game_finder, open_replay
from tidewright.projects.catalog import find_installed
from tidewright.shell.play.live import LiveScreen
from tidewright.shell.router import follow_route
from tidewright.shell.viewer import bar, browser_view
from tidewright.shell.viewer.browser import BrowserScreen
from tidewright.shell.viewer.viewer import ViewerScreen
from tidewright.systems.gpu.context import gpu
from tidewright.systems.input.seating import ControlEvent
from tidewright.systems.render.plugin import Display
from tidewright.systems.replay import library
from tidewright.systems.replay.reader import Replay

DEVICES = ("keyboard", "mouse", "pad")
VIEWER = {
    "toggle": ("space", "a"), "step": ("period", "dpad_right"), "step_back": ("comma", "dpad_left"),
    "faster": ("up", "dpad_up"), "slower": ("down", "dpad_down"), "next": ("pagedown", "right_shoulder"),
    "previous": ("pageup", "left_shoulder"), "overlay": ("o", "back"), "inputs": ("i", "x"),
    "camera": ("c", "left_stick"), "take_over": ("t", "y"), "leave": ("escape", "b"),
}  # fmt: skip
BROWSER = {
    "watch": ("enter", "a"), "continue": ("c", "x"), "star": ("s", "y"), "delete": ("delete", "left_stick"),
    "leave": ("escape", "b"),
}  # fmt: skip


def draw(screen, seconds=0.0):
    gpu()
    from tidewright.systems.render.gl.renderer import renderer

    renderer().capture(screen.tree, (160, 90), seconds)


class Player:
    """Does what the main loop does, with one device."""

    def __init__(self, screen, device="keyboard"):
        self.screen, self.device = screen, device

    def send(self, control, value):
        self.screen.deliver(ControlEvent(control, value, int(control.startswith("pad:"))))

    def tap(self, control):
        self.send(control, 1.0)
        self.send(control, 0.0)
        self.wait(0.0)

    def click(self, place):
        self.screen.deliver_pointer(tw.Vector2(*place))
        self.tap("mouse:left")

    def do(self, *commands):
        for command in commands:
            watching = isinstance(self.screen, ViewerScreen)
            buttons, names = (bar.KEYS, VIEWER) if watching else (browser_view.ACTIONS, BROWSER)
            if self.device == "mouse":
                self.click(next(one.area.center for one in buttons if one.command == command))
            else:
                self.tap(f"pad:{names[command][1]}" if self.device == "pad" else f"key:{names[command][0]}")

    def choose(self, label):
        menu = self.screen.menu
        index = [text for text, _ in menu.choices].index(label)
        if self.device == "mouse":
            area = menu._buttons[index].get_global_rect()
            self.click(area.position + area.size / 2)
        else:
            for control in ["down"] * index + ["enter"]:
                self.tap(
                    f"key:{control}"
                    if self.device == "keyboard"
                    else "pad:" + {"down": "dpad_down", "enter": "a"}[control]
                )

    def wait(self, seconds, frames=1):
        for _ in range(frames):
            previous, self.screen = self.screen, follow_route(self.screen)
            if self.screen is not previous:
                previous.close()
            if self.screen is not None:
                self.screen.tree.world.activate()
                self.screen.update(seconds / frames)
                if isinstance(self.screen, ViewerScreen):
                    self.screen.transport.arrive()
                draw(self.screen, seconds / frames)


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    path = tmp_path_factory.mktemp("screens") / "toy.replay"
    return path, toy.record(path, 400)


@pytest.fixture
def viewer(recorded, monkeypatch):
    monkeypatch.setattr("tidewright.shell.viewer.transport.FRAME_BUDGET", 1e9)
    screen = ViewerScreen(
        toy.GAME, open_replay(recorded[0], "numpy", game_finder(known=toy.GAME))[1], backend="numpy"
    )
    yield screen
    screen.close()


@pytest.mark.parametrize("device", DEVICES)
def test_the_viewer_and_a_take_over_work_from_one_device(recorded, viewer, device):
    player, tree = Player(viewer, device), viewer.tree
    player.do("faster", "faster", "faster", "faster")
    player.wait(0.125)
    assert (viewer.transport.speed, tree.tick) == (8, 60)
    player.do(*["slower"] * 7)
    player.wait(0.51)
    assert (viewer.transport.speed, tree.tick) == (0.1, 63)
    player.do("toggle", "step", "step_back", "step_back")
    player.wait(1)
    assert tree.tick == 62
    player.do("next", "next", "previous")
    assert tree.tick == 150 - 60
    player.do("inputs", "camera", "overlay")
    assert viewer.inputs.visible and viewer.overlays.shown == "height"
    assert tree.world.resource(Display).view.scale.x * 720 == pytest.approx(12)
    assert tree.state_hash() == recorded[1][90]

    player.do("take_over")
    player.choose("Play as Two")
    live = player.screen
    assert (live.match.humans, live.tree.state_hash()) == ([1], recorded[1][90])
    player.wait(2.5, frames=25)
    live.close()
    assert Replay(live.match.recorder.path).ticks > 120
    assert toy.difference(live.match.recorder.path) is None


def test_the_controls_make_way_while_it_plays_untouched(viewer):
    player = Player(viewer)
    player.tap("key:down")
    viewer.transport.paused = False
    player.wait(4.5, frames=45)
    assert not viewer.bar.visible
    viewer.deliver_pointer(tw.Vector2(300, 500))
    assert viewer.bar.visible
    player.tap("key:space")
    player.wait(4.5, frames=45)
    assert viewer.bar.visible
    player.tap("key:h")
    viewer.deliver_pointer(tw.Vector2(400, 500))
    assert not viewer.bar.visible


def test_the_hide_button_says_how_to_undo_it(viewer):
    player = Player(viewer, "mouse")
    player.do("toggle", "hide")
    assert not viewer.bar.visible and "right click" in viewer._hint()
    player.wait(2.1)
    assert not viewer._hint()
    player.tap("mouse:right")
    assert viewer.bar.visible


def test_the_mouse_scrubs_pans_and_zooms(viewer):
    player, track, display = Player(viewer), bar.TRACK, viewer.tree.world.resource(Display)
    viewer.deliver_pointer(tw.Vector2(track.left + 30, track.center.y))
    player.send("mouse:left", 1.0)
    viewer.deliver_pointer(tw.Vector2(track.left + 0.8 * track.width, 500))
    player.wait(0.1, frames=2)
    assert viewer.tree.tick == 320
    player.send("mouse:left", 0.0)
    viewer.deliver_pointer(tw.Vector2(300, 500))
    grabbed = display.view.to_outer(tw.Vector2(300, 500))
    player.tap("mouse:wheel_up")
    player.send("mouse:left", 1.0)
    viewer.deliver_pointer(tw.Vector2(500, 400))
    player.wait(0)
    assert display.view.scale.x * 720 == pytest.approx(15)
    assert display.view.to_outer(tw.Vector2(500, 400)) == pytest.approx(grabbed)


def test_the_rate_that_is_reached_is_shown(viewer, monkeypatch):
    monkeypatch.setattr("tidewright.shell.viewer.transport.FRAME_BUDGET", -1)  # so one tick a frame
    Player(viewer).do("faster", "faster")
    for _ in range(150):
        viewer.update(1 / 30)
    assert (viewer.transport.speed, viewer.transport.rate) == (4, pytest.approx(0.5, abs=0.01))


def test_the_viewer_says_that_it_resynchronised(recorded, viewer, monkeypatch):
    monkeypatch.setattr(toy, "SPEED", 4.0)
    Player(viewer).wait(7.0)
    assert viewer.tree.state_hash() == recorded[1][-1]
    assert "resynchronised" in viewer.bar.notes()[0]


@pytest.mark.parametrize("device", DEVICES)
def test_the_browser_works_from_one_device(recorded, device):
    library.replay_folder().mkdir(parents=True)
    (library.replay_folder() / "a.replay").write_text("rubbish")
    path = shutil.copy(recorded[0], library.replay_folder() / "b.replay")
    player = Player(BrowserScreen(game_finder(known=toy.GAME), "numpy"), device)
    player.wait(0.2)
    assert [(card.title, bool(card.picture)) for card in player.screen.cards] == [("Toy", True), ("a", False)]
    player.do("star", "watch")
    assert isinstance(player.screen, ViewerScreen) and library.is_starred(path)
    player.do("leave")
    if device == "mouse":
        player.click(browser_view.card_area(1).center)
    else:
        player.tap("key:right" if device == "keyboard" else "pad:stick_right")
    player.do("watch")
    assert "not a Tidewright replay" in player.screen.problem
    player.do("delete")
    player.choose("Keep it")
    assert len(library.entries()) == 2
    player.do("delete")
    player.choose("Delete it")
    assert [entry.path for entry in library.entries()] == [path]
    player.do("continue")
    assert player.screen.tree.state_hash() == recorded[1][-1]
    player.screen.close()


def test_the_pause_menu_saves_and_quits():
    player = Player(LiveScreen(Setup(toy.GAME, [HUMAN, "bot:random"], 3, "numpy")))
    player.wait(0.3, frames=3)
    left = player.screen.tree.state_hash()
    player.tap("key:escape")
    player.choose("Save and quit")
    (entry,) = library.entries()
    assert player.screen is None and Replay(entry.path).hash(Replay(entry.path).ticks) == left


def test_frame_rate_pausing_and_overlays_do_not_change_the_hash():
    game, bots = find_installed("duel"), ["bot:random", "bot:hard"]
    with Match(game, 2, bots, "numpy") as match:
        hashes = [match.step() or match.tree.state_hash() for _ in range(80)]
    player = Player(LiveScreen(Setup(game, bots, 2, "numpy")))
    for seconds, key in zip([0.004, 0.1, 0.017, 0.25] * 4, ["f3", "f3", "escape", "escape"] * 4, strict=True):
        player.wait(seconds)
        player.send(f"key:{key}", 1.0)
        player.send(f"key:{key}", 0.0)
    tree = player.screen.tree
    assert tree.tick > 20 and tree.state_hash() == hashes[tree.tick - 1]
    player.screen.close()


@pytest.mark.slow
def test_in_a_real_window_a_match_is_saved_continued_browsed_and_taken_over():
    def ticks():
        return [Replay(entry.path).ticks for entry in library.entries()]

    with Desktop() as desktop:
        desktop.launch("play", "duel", title="Castle duel")
        desktop.wait_until(lambda: sum(ticks()) >= 60, "a second of play")
        desktop.xdotool("key", "Escape", "Up", "Return")
        desktop.wait_for_exit()
        (saved,) = ticks()
        desktop.launch("resume", title="Castle duel")
        desktop.wait_until(lambda: ticks()[0] >= saved + 60, "the save to grow")
        desktop.xdotool("key", "Escape", "Up", "Up", "Return")
        desktop.wait_for_title("^Tidewright$")
        desktop.xdotool("key", "Down", "Right", "Right", "Return")
        desktop.wait_for_title("Replays")
        (entry,) = library.entries()
        desktop.wait_until(entry.thumbnail.exists, "a thumbnail")
        desktop.xdotool("key", "s", "Return")
        desktop.wait_for_title("duel replay")
        middle, button = bar.TRACK.center, bar.KEYS[-1].area.center
        desktop.xdotool("key", "period")
        for x, y in (middle, button):
            desktop.xdotool("mousemove", "--window", desktop.window, int(x), int(720 - y), "click", 1)
        desktop.xdotool("key", "Down", "Return")
        desktop.wait_for_title("Castle duel - ")
        desktop.xdotool("key", "Escape", "Up", "Return")
        desktop.wait_for_exit()
    new, old = library.entries()
    taken = [mark.tick for mark in Replay(new.path).marks() if mark.label == "Blue taken over"]
    assert old.starred and taken == [pytest.approx(Replay(old.path).ticks / 2, abs=2)]
    assert main(["verify", str(new.path)]) == 0
