import contextlib

import numpy as np
import pytest

import tidewright as tw
from tests.systems.render.pictures import BLANK, BLUE, GREEN, RED


def square(color, x, y):
    return tw.Polygon2D(polygon=[(-1, -1), (1, -1), (1, 1), (-1, 1)], color=color, position=(x, y))


class Main(tw.Node):
    def _ready(self):
        for color, x, y in ("#f00", 16, 9), ("#0f0", -4, 9), ("#0f0", 16, 22):
            self.add_child(square(color, x, y))
        self.button = tw.Button(action="fire", size=(80, 80), anchors_preset="top_right")
        corner = tw.ColorRect(color="#00f", size=(80, 80), anchors_preset="bottom_left")
        self.add_child(tw.CanvasLayer(children=[corner, self.button]))


def played(aspect):
    return tw.testing.GameRunner(tw.Game("shapes", Main, stretch_aspect=aspect), backend="numpy")


def picture(game, width, height):
    pixels = np.asarray(game.screenshot(size=(width, height)))[::-1]
    return lambda x, y: tuple(pixels[y, x].tolist())


def test_a_window_of_any_shape_is_filled_round_the_usual_view_and_anchors_follow_it():
    with played("expand") as game:
        at = picture(game, 480, 180)
        assert [at(240, 90), at(40, 90), at(5, 5), at(5, 170)] == [RED, GREEN, BLUE, BLANK]
        assert game.tree.get_visible_rect() == tw.Rect2(-320, 0, 1920, 720)
        assert game.scene.button.get_global_rect().end == (1600, 720)
        at = picture(game, 320, 320)
        assert [at(160, 160), at(160, 290), at(5, 5), at(5, 75)] == [RED, GREEN, BLUE, BLANK]


def test_by_default_there_are_bars():
    with played("keep") as game:
        at = picture(game, 480, 180)
        assert [at(240, 90), at(40, 90), at(85, 5)] == [RED, (0, 0, 0), BLUE]
        assert game.tree.get_visible_rect() == tw.Rect2(0, 0, 1280, 720)


def test_a_cameras_limits_hold_at_the_windows_own_edge():
    with played("expand") as game:
        game.scene.add_child(tw.Camera2D(limit_left=-5, position=(0, 9)))
        at = picture(game, 480, 180)
        assert [at(1, 90), at(21, 90), at(210, 90)] == [GREEN, BLANK, RED]


def test_the_simulation_cannot_read_the_windows_shape():
    class Nosy(tw.Node):
        def _physics_process(self, delta):
            self.get_tree().get_visible_rect()

    with tw.testing.GameRunner(Nosy) as game, pytest.raises(tw.StateError, match="window's shape"):
        game.step()


@pytest.mark.parametrize(
    "read",
    [
        lambda label: label.size,
        lambda label: label.position,
        lambda label: label.global_position,
        lambda label: label.to_global((0, 0)),
        lambda label: label.to_local((0, 0)),
        lambda label: label.get_child(0).global_position,
    ],
)
def test_nor_through_an_anchored_control(read):
    class Nosy(tw.Node):
        def _physics_process(self, delta):
            read(self.get_node(self.path))

    for aspect in ("keep", "expand"):
        with played(aspect) as game:
            inner = game.scene.button.add_child(tw.Label("Inner", children=[tw.Node2D()]))
            free = game.scene.button.get_parent().add_child(tw.Label("Free", children=[tw.Node2D()]))
            nosy = game.scene.add_child(Nosy())
            nosy.path = free.get_path()
            game.step()
            nosy.path = inner.get_path()
            refused = pytest.raises(tw.StateError, match="window's shape")
            with refused if aspect == "expand" else contextlib.nullcontext():
                game.step()


def test_to_the_simulation_a_cameras_centre_depends_on_no_frame():
    class Tracker(tw.Node2D):
        def _physics_process(self, delta):
            self.position += (5, 0)
            self.seen = [*getattr(self, "seen", ()), self.get_child(0).get_screen_center_position().x]

    with played("expand") as game:
        camera = tw.Camera2D(limit_left=-8, position_smoothing_speed=1)
        tracker = game.scene.add_child(Tracker(children=[camera]))
        for _ in range(3):
            game.step()
            picture(game, 480, 180)
        assert tracker.seen == [8, 10, 15] and camera.get_screen_center_position().x == 16


def test_a_smoothed_camera_keeps_to_its_limits_as_the_window_changes_shape():
    with played("expand") as game:
        camera = game.scene.add_child(tw.Camera2D(limit_bottom=0, position_smoothing_speed=1))
        game.step(2)
        picture(game, 320, 200)
        assert camera.get_screen_center_position().y == pytest.approx(10)


@pytest.mark.parametrize("size", [(0, 10), (10.5, 10), 100, (10, 10**6)])
def test_a_screenshots_size_is_checked(size):
    with played("keep") as game, pytest.raises(tw.InvalidValueError, match="size"):
        game.screenshot(size=size)


def test_a_project_chooses_it(tmp_path):
    (tmp_path / "main.py").write_text("import tidewright as tw\nclass Empty(tw.Node): pass\n")
    (tmp_path / "project.toml").write_text('scene = "Empty"\nstretch_aspect = "expand"\n')
    with tw.testing.GameRunner(tmp_path) as game:
        assert picture(game, 100, 100)(0, 0) == BLANK
    (tmp_path / "project.toml").write_text('scene = "Empty"\nstretch_aspect = "expnad"\n')
    with pytest.raises(tw.TidewrightError, match="expand"):
        tw.testing.GameRunner(tmp_path)
