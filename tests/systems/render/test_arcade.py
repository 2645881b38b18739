import math
import os
import subprocess
import sys

import numpy as np
import pytest

import tidewright as tw
from tests.systems.render.pictures import BLANK, BLUE, GREEN, RED, WHITE, Picture, quartered


class Guest(tw.Arcade2D):
    def _ready(self):
        import arcade

        self.sprites = arcade.SpriteList()
        self.sprites.append(arcade.Sprite(arcade.Texture(quartered().convert("RGBA")), scale=16))
        self.text = arcade.Text("L", 256, -64, (255, 255, 255), 200)

    def _draw_arcade(self):
        import arcade

        self.sprites.draw(pixelated=True)
        arcade.draw_circle_filled(-320, 0, 64, GREEN)
        self.text.draw()


def test_arcade_draws_in_order_under_the_node_and_the_camera(tree):
    guest = tree.root.add_child(Guest(position=(16, 9)))
    tree.root.add_child(
        tw.Sprite2D(texture="four.png", position=(11, 10), size=(2, 2), modulate=(1, 1, 1, 0.5))
    )
    picture = Picture(tree)
    assert picture.quarters(16, 9, 1) == [RED, GREEN, BLUE, WHITE] and picture.at(11, 8.5) == GREEN
    assert picture.at(10.5, 9.5) == pytest.approx((0, 128, 128), abs=2)
    letter = (picture.pixels[:, 200:240] == 255).all(axis=2).sum(axis=1)
    assert letter[81] > 2 * letter[95] > 0, "its foot is at the bottom"
    guest.rotation = math.pi
    tree.root.add_child(tw.Camera2D(position=(24, 9), zoom=2))  # which leaves the sprite's middle at the edge
    picture = Picture(tree)
    assert [picture.at(2, 11), picture.at(2, 7), picture.at(10, 9)] == [BLUE, RED, GREEN]


def test_in_a_canvas_layer_a_pixel_is_a_screen_unit_and_the_rest_of_the_frame_is_unharmed(tree):
    tree.root.add_child(tw.Water2D())
    tree.root.add_child(tw.CanvasLayer(layer=2, children=[tw.Label(text="Score", font_size=60)]))
    before = Picture(tree)
    layer = tree.root.add_child(tw.CanvasLayer(children=[Guest(position=(640, 360))]))
    picture = Picture(tree)
    assert picture.quarters(16, 9, 3) == [RED, GREEN, BLUE, WHITE]
    assert np.array_equal(picture.pixels[:40], before.pixels[:40])
    layer.free()
    assert np.array_equal(Picture(tree).pixels, before.pixels)


def test_what_is_half_clear_hides_half_of_a_layer_behind_a_lit_world(tree):
    class Shade(tw.Arcade2D):
        def _draw_arcade(self):
            import arcade

            arcade.draw_lbwh_rectangle_filled(0, 0, 256, 256, (0, 0, 0, 128))
            arcade.draw_sprite(arcade.SpriteSolidColor(128, 128, 512, 128, (0, 0, 0, 128)))

    tree.root.add_child(tw.CanvasLayer(layer=-1, children=[tw.ColorRect(anchors_preset="full_rect")]))
    tree.root.add_child(tw.CanvasModulate(color="#888", children=[Shade()]))
    picture = Picture(tree)
    assert [picture.at(2, 2), picture.at(8, 2)] == [pytest.approx((127, 127, 127), abs=2)] * 2


def test_arcades_resources_are_named_as_in_arcade(tree):
    sprite = tree.root.add_child(
        tw.Sprite2D(texture=":resources:images/items/coinGold.png", position=(16, 9))
    )
    assert Picture(tree).at(16, 9) != BLANK
    sprite.texture = ":resources:/images/items/coinGolf.png"
    with pytest.raises(tw.InvalidValueError, match="coinGold"):
        Picture(tree)


SCRIPT = """
import arcade
import tidewright as tw

class Main(tw.Arcade2D):
    def _draw_arcade(self):
        arcade.draw_lbwh_rectangle_filled(0, 0, 640, 640, arcade.color.RED)
"""


@pytest.mark.slow
@pytest.mark.parametrize("target", ["'game.py'", "own.Main"])
def test_a_script_may_import_arcade_first_with_no_display(tmp_path, target):
    (tmp_path / "game.py").write_text(SCRIPT)
    late = "    def _ready(self):\n        global arcade\n        import arcade\n"
    (tmp_path / "own.py").write_text(SCRIPT.replace("import arcade", "") + late)
    runner = f"tw.testing.GameRunner({target}, backend='numpy')"
    code = f"import own, tidewright as tw; print({runner}.screenshot().getpixel((9, 700)))"
    env = {name: value for name, value in os.environ.items() if name not in ("DISPLAY", "ARCADE_HEADLESS")}
    done = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, env=env, capture_output=True, text=True)
    assert done.stdout.strip() == str(RED), done.stderr
