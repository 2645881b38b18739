"""What is kept between frames, left out of them or drawn another way must not change the picture."""

import numpy as np
import pytest

import tidewright as tw
from tests.systems.render.pictures import BLANK, BLUE, GREEN, RED, WHITE, Picture, quartered
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.kernels import interpreted
from tidewright.systems.render.gl import sprite_items
from tidewright.systems.render.gl.renderer import renderer


def drawing(tree, draw, **properties):
    class Drawing(tw.Node2D):
        def _draw(self, canvas):
            draw(canvas)

    return tree.root.add_child(Drawing(**properties))


def test_a_cached_drawing_is_made_again_only_when_its_arguments_key_or_scale_change(tree):
    calls, given = [], {"x": 5, "color": "#ff0000"}

    def spot(canvas, x):
        calls.append(x)
        canvas.draw_circle((x, 5), 1, given["color"])

    node = drawing(tree, lambda canvas: canvas.draw_cached(spot, given["x"], key=given["color"]))
    assert Picture(tree).at(5, 5) == RED
    node.position = (0, 4)
    assert (Picture(tree).at(5, 9), len(calls)) == (RED, 1)
    given["x"] = 10
    assert Picture(tree).at(10, 9) == RED
    given["color"] = "#00ff00"
    assert Picture(tree).at(10, 9) == GREEN
    node.scale = (2, 2)
    assert (Picture(tree).at(20, 14), len(calls)) == (GREEN, 4)
    given["x"] = [1]
    with pytest.raises(InvalidValueError, match="fixed values"):
        Picture(tree)


def test_cached_drawings_and_sprites_follow_their_pictures_to_new_places_in_the_atlas(tree, tmp_path):
    def picture(canvas):
        canvas.draw_texture("four.png", (5, 5), (4, 4))

    drawing(tree, lambda canvas: canvas.draw_cached(picture))
    tree.root.add_child(tw.Sprite2D(texture="four.png", position=(15, 5), size=(4, 4)))
    Picture(tree)
    quartered(32).rotate(180).save(tmp_path / "four.png")
    renderer().kit.atlas.forget_files()
    shown = Picture(tree)
    assert shown.quarters(5, 5) == shown.quarters(15, 5) == [WHITE, BLUE, GREEN, RED]


def test_a_layer_may_be_freed_while_it_holds_nothing(tree):
    empty = tree.root.add_child(tw.CanvasLayer())
    sprite = tw.Sprite2D(texture="four.png", position=(200, 200), size=(160, 160))
    tree.root.add_child(tw.CanvasLayer(children=[sprite]))
    Picture(tree)
    empty.free()
    assert Picture(tree).quarters(5, 5) == [RED, GREEN, BLUE, WHITE]


def test_a_colour_may_hold_what_numpy_gives_for_one_number(tree):
    red = np.where(True, 1.0, 0.0), 0, 0, 1
    drawing(tree, lambda canvas: canvas.draw_polyline([(1, 5), (9, 5)], red, 2))
    drawing(tree, lambda canvas: canvas.draw_string("Ahoy", (20, 5), 2, red))
    assert Picture(tree).at(5, 5) == RED


def test_sprites_may_show_more_looks_than_are_remembered(tree, monkeypatch):
    monkeypatch.setattr(sprite_items, "FEWEST_LOOKS", 0)
    renderer().kit.atlas.clear()
    sprite = tree.root.add_child(tw.Sprite2D(texture="four.png", position=(5, 5), size=(4, 4)))
    for x in range(16):
        sprite.region_rect = x, 0, 1, 1
        assert Picture(tree).at(5, 5) == (RED if x < 8 else GREEN)


def test_a_sprite_that_failed_leaves_the_others_whole(tree):
    tree.root.add_child(tw.Sprite2D(texture="four.png", position=(5, 5), size=(4, 4)))
    wrong = tree.root.add_child(tw.Sprite2D(texture="four.png", position=(15, 5), size=(4, 4), frame=3))
    for _ in range(2):
        with pytest.raises(InvalidValueError, match="no frame 3"):
            Picture(tree)
    wrong.hframes = wrong.vframes = 2
    shown = Picture(tree)
    assert (shown.quarters(5, 5), shown.at(15, 5)) == ([RED, GREEN, BLUE, WHITE], WHITE)


@pytest.mark.parametrize(
    "draw",
    [
        lambda canvas: canvas.draw_polygon([(-90, 0), (-90, 9), (20, 5)], "#ff000099"),
        lambda canvas: canvas.draw_line((-9, -9), (1, 6), "#ff0000", 2),
        lambda canvas: canvas.draw_circle((-2, 5), 1.8, "#ff0000", softness=3),
        lambda canvas: canvas.draw_rect((-9, 4), (10, 2), "#ff000000", bottom_color="#ff0000"),
    ],
)
def test_what_reaches_the_screen_from_beyond_its_edge_is_drawn(tree, draw):
    drawing(tree, draw)
    assert Picture(tree).at(0, 5) != BLANK


def test_old_drivers_and_uncompiled_kernels_give_the_same_picture(tree, monkeypatch):
    def draw(canvas):
        canvas.draw_rect((0, 0), (20, 15), "#0000ff")
        canvas.draw_string("Ahoy", (2, 3), 2)
        canvas.draw_polyline([(1, 1), (9, 4), (12, 1)], "#00ff00", 0.4)

    sprite = tw.Sprite2D(texture="four.png", position=(5, 5), size=(4, 4), z_index=1)
    drawing(tree, draw, position=(4, 0), rotation=0.2, children=[sprite])
    usual = Picture(tree).pixels
    monkeypatch.setattr(renderer()._batch, "draws_from_anywhere", False)
    assert np.array_equal(Picture(tree).pixels, usual)
    renderer().kit.atlas.clear()
    with interpreted():
        assert np.abs(Picture(tree).pixels - usual).max() <= 1
