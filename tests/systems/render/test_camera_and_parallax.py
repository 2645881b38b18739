import math

import numpy as np
import pytest

import tidewright as tw
from tests.systems.render.pictures import BLANK, BLUE, GREEN, RED, WHITE, Picture
from tidewright.systems.render.plugin import Display


def marker(position):
    return tw.Sprite2D(texture="four.png", hframes=2, vframes=2, size=(2, 2), position=position)


def test_a_camera_follows_zooms_and_turns(tree):
    boat = tree.root.add_child(tw.Sprite2D(texture="four.png", size=(2, 2), position=(100, -40)))
    camera = boat.add_child(tw.Camera2D(zoom=2))
    assert Picture(tree).quarters(16, 9, 1.9) == [RED, GREEN, BLUE, WHITE]
    boat.rotation = math.pi / 2
    assert Picture(tree).quarters(16, 9) == [GREEN, WHITE, RED, BLUE]
    camera.ignore_rotation = False
    assert Picture(tree).quarters(16, 9) == [RED, GREEN, BLUE, WHITE]


def test_limits_hold_the_edge_of_the_view_and_centre_a_small_world(tree):
    tree.root.add_child(marker((1, 5)))
    camera = tree.root.add_child(tw.Camera2D(position=(-50, 70), limit_left=0, limit_bottom=0, limit_top=10))
    assert Picture(tree).quarters(1, 9, 0.95) == [RED] * 4
    assert camera.get_screen_center_position() == (16, 5)


@pytest.mark.parametrize("frames", [2, 10])
def test_smoothing_does_not_depend_on_the_frame_rate(tree, frames):
    camera = tree.root.add_child(tw.Camera2D(position_smoothing_speed=2))
    Picture(tree)
    camera.position = (10, 0)
    for _ in range(frames):
        Picture(tree, 0.5 / frames)
    assert camera.get_screen_center_position().x == pytest.approx(10 * (1 - math.exp(-1)))
    camera.reset_smoothing()
    Picture(tree)
    assert camera.get_screen_center_position() == (10, 0)


@pytest.mark.parametrize("cosmetic", [True, False])
def test_shake_is_bounded_fades_and_is_not_hashed(tree, cosmetic):
    camera = tree.root.add_child(tw.Camera2D(position=(16, 9), cosmetic=cosmetic))
    before, shifts = tree.state_hash(), []
    camera.shake(0.5, 0.2)
    for _ in range(14):
        Picture(tree, 1 / 60)
        shifts.append(np.abs(tree.world.resource(Display).view.position).max())
    assert 0.2 < max(shifts) <= 0.5 and shifts[-1] == 0 and tree.state_hash() == before


def test_make_current(tree):
    first = tree.root.add_child(tw.Camera2D(children=[marker((0, 0))]))
    tree.root.add_child(tw.Camera2D(position=(100, 0)))
    assert Picture(tree).at(16, 9) == BLANK
    first.make_current()
    assert Picture(tree).at(16, 9) == RED


@pytest.mark.parametrize(("scale", "x"), [(0, 20), (0.5, 15), (1, 10), (1.5, 5)])
def test_parallax_scrolls_by_its_scale(tree, scale, x):
    layer = tree.root.add_child(tw.Parallax2D(scroll_scale=(scale, 1), children=[marker((20, 5))]))
    tree.root.add_child(tw.Camera2D(position=(26, 9)))
    assert Picture(tree).quarters(x, 5, 0.95) == [RED] * 4 and layer.position == (0, 0)


def test_a_repeat_covers_any_view_and_keeps_its_order(tree):
    tree.root.add_child(tw.Parallax2D(scroll_scale=(0.3, 0.3), repeat_size=(2, 2), children=[marker((7, 7))]))
    camera = tree.root.add_child(tw.Camera2D(position=(-5000, 800), rotation=0.5, ignore_rotation=False))
    assert (Picture(tree).pixels == RED).all(axis=2).mean() > 0.999
    camera.add_child(tw.Polygon2D(polygon=[(-1, -1), (1, -1), (0, 1)]))
    assert Picture(tree).at(16, 9) == WHITE


def test_autoscroll_repeats_shapes_and_custom_drawing(tree):
    class Dot(tw.Node2D):
        def _draw(self, canvas):
            canvas.draw_circle((1, 9), 0.5, "#0000ff")

    children = [Dot(), tw.Line2D(points=[(101, 2), (101, 4)], width=1)]
    tree.root.add_child(tw.Parallax2D(repeat_size=(10, 0), autoscroll=(4, 0), children=children))
    tree.step(30)
    picture = Picture(tree)
    assert [(picture.at(x, 9), picture.at(x, 3)) for x in (3, 13, 23)] == [(BLUE, WHITE)] * 3
    assert picture.at(1, 9) == BLANK


def test_an_absurd_repeat_is_refused(tree):
    tree.root.add_child(tw.Parallax2D(repeat_size=(1e-6, 0), children=[marker((0, 0))]))
    with pytest.raises(tw.InvalidValueError, match="enlarge its repeat_size"):
        Picture(tree)


def test_a_hidden_layer_hides_all_beneath_it(tree):
    from tidewright.systems.render.gl.renderer import renderer

    empty = renderer().capture(tree, (160, 90))
    panel = tw.PanelContainer(anchors_preset="full_rect", children=[tw.Label(text="Ahoy", font_size=99)])
    layer = tree.root.add_child(tw.CanvasLayer(children=[panel]))
    assert renderer().capture(tree, (160, 90)) != empty
    layer.visible = False
    assert renderer().capture(tree, (160, 90)) == empty
