"""Changes of scene, through the shell and within one tree, leave nothing behind."""

import pytest

import tidewright as tw
from tests.app.shell.sitting import Sitting
from tests.fixtures.record import shipped_games
from tests.soak.gauges import GL_GAP, growth, read_gauges
from tidewright.projects.catalog import find_installed
from tidewright.projects.tree_builder import build_tree
from tidewright.shell.title.screen import TitleScreen
from tidewright.shell.title.seats import SeatsPage
from tidewright.systems.gpu.context import gpu
from tidewright.systems.render.gl.renderer import renderer

CHANGES = 200


class Tour:
    """Goes round every mode and screen with the mouse, drawing each."""

    def __init__(self, sitting):
        self.sitting, self.changes = sitting, 0

    def change(self, *labels, key=None):
        sitting, before = self.sitting, self.sitting.screen
        sitting.choose(*labels)
        if key:
            sitting.tap(key)
        assert sitting.screen is not before, f"{labels or key} led nowhere"
        self.changes += 1
        sitting.wait(0.5)
        sitting.draw()

    def from_pause(self, label):
        self.sitting.tap("key:escape")
        self.change(label)

    def open(self, game):
        self.sitting.context.settings["menu", "modes", game.name] = game.mode
        self.sitting.choose(game.name)
        assert isinstance(self.sitting.page, SeatsPage)
        assert self.sitting.page.game is game

    def round(self):
        for game in shipped_games():
            self.open(game)
            self.change(self.sitting.page.start_button)
            self.from_pause("Save and leave")
        self.change("Continue")
        self.from_pause("Restart")
        self.from_pause("Save and leave")
        self.change("Replays")
        for key in ("key:enter", "key:escape", "key:escape"):  # to the viewer, and back
            self.change(key=key)
        self.open(find_installed("duel"))
        self.change("Tutorial")
        self.from_pause("Leave to the menu")


@pytest.mark.slow
def test_200_changes_of_screen_leave_nothing_behind():
    with Sitting(TitleScreen(), device="mouse") as sitting:
        sitting.resize(480, 270)
        tour, readings = Tour(sitting), []
        sitting.wait(1)
        tour.round()  # imports each game, and compiles its shaders
        tour.changes = 0
        while tour.changes < CHANGES:
            tour.round()
            readings.append(read_gauges())
            print(f"{tour.changes} changes: {readings[-1]}")
    assert growth(readings) == {}


def change_scenes(tree, scene, changes, every):
    readings = []
    for change in range(1, changes + 1):
        getattr(tree.current_scene, "clear_sea", list)()  # the duel's ships have no nodes, so would stay
        tree.change_scene(scene())
        tree.step(2)
        renderer().capture(tree, (160, 90), 0.1)
        if change % every == 0:
            readings.append(read_gauges())
    return readings


@pytest.mark.slow
@pytest.mark.parametrize("name", ["duel", "icewave", "sandbox"])
def test_200_changes_of_scene_in_one_tree_leave_nothing_behind(name):
    game = find_installed(name)
    with build_tree(game, 1, "auto") as tree:
        assert growth(change_scenes(tree, game.scene, CHANGES, 20)) == {}


@pytest.mark.slow
def test_the_gauges_find_a_planted_leak(tree):
    hoard = []

    class Leaky(tw.Node):
        def _ready(self):
            self.get_tree().world.spawn()
            # So large that it cannot fit in memory that earlier tests have freed.
            hoard.extend([b"x" * 10**8, gpu().gl.buffer(reserve=4), [[] for _ in range(6000)]])

    for _ in range(2 * GL_GAP):
        gpu().gl.buffer(reserve=4).release()
    assert growth(change_scenes(tree, tw.Node, 6, 1)) == {}
    readings = change_scenes(tree, Leaky, 6, 1)
    for in_play, rise in ((False, 4), (True, 3)):
        found = growth(readings, in_play)
        assert found.keys() == {"MB", "objects", "blocks", "GL names", "entities"}
        assert (found["GL names"], found["entities"]) == (rise, rise)
