import math

import numpy as np
import pytest

import tidewright as tw
from tests.systems.render.pictures import BLANK, BLUE, GREEN, RED, WHITE, Picture

QUARTERS = [RED, GREEN, BLUE, WHITE]
ELL = [(0, 0), (0, -8), (4, -8), (4, -4), (8, -4), (8, 0)]


def test_a_polygons_texture_repeats_from_its_node_and_can_be_set_and_taken_away(tree):
    shape = tree.root.add_child(tw.Polygon2D(polygon=ELL, position=(4, 12), texture_scale=(1 / 16, 1 / 16)))
    assert Picture(tree).at(5, 11) == WHITE
    shape.texture = "four.png"
    picture = Picture(tree)
    assert [picture.quarters(*place, 1) for place in ((6, 10), (10, 10), (6, 6))] == [QUARTERS] * 3
    assert picture.at(10, 6) == BLANK
    shape.texture_offset, shape.color = (128, 0), "#ffff00"
    assert Picture(tree).quarters(6, 10, 1) == [GREEN, RED, (255, 255, 0), (0, 0, 0)]
    shape.texture = ""
    assert Picture(tree).at(5, 11) == (255, 255, 0)


@pytest.mark.parametrize("way", [1, -1])
def test_uv_pins_pixels_to_corners(tree, way):
    corners, uv = [(2, 2), (10, 2), (10, 10), (2, 10)], [(0, 16), (16, 16), (16, 0), (0, 0)]
    shape = tree.root.add_child(tw.Polygon2D("Rug", polygon=corners[::way], uv=uv[::way], texture="four.png"))
    assert Picture(tree).quarters(6, 6, 2) == QUARTERS
    shape.texture_rotation = math.pi
    assert Picture(tree).quarters(6, 6, 2) == QUARTERS[::-1]
    shape.uv = uv[:3]
    with pytest.raises(tw.InvalidValueError, match=r"Rug.*4 corners, but 3"):
        Picture(tree)


def test_a_lines_texture_tiles_or_stretches_along_it(tree):
    line = tree.root.add_child(tw.Line2D(points=[(2, 9), (7, 9), (18, 9)], width=4, texture="four.png"))
    picture = Picture(tree)
    assert [picture.quarters(x, 9, 1) for x in (4, 8, 16)] == [QUARTERS] * 3
    assert [picture.at(3, 10.8), picture.at(3, 11.2)] == [RED, BLANK]
    line.texture_mode = "stretch"
    assert Picture(tree).quarters(10, 9, 1.5) == QUARTERS


def test_too_few_points_draw_nothing(tree):
    tree.root.add_child(tw.Polygon2D(texture="four.png", children=[tw.Line2D(texture="four.png")]))
    assert Picture(tree).area(WHITE) == 0


def test_a_material_reads_the_screen_beneath_it_and_not_what_is_above(tree, tmp_path):
    source = "vec4 fragment() { return screen_texture(vec2(1.0 - SCREEN_UV.x, SCREEN_UV.y)).bgra; }"
    (tmp_path / "mirror.glsl").write_text(f'#include "render/screen.glsl"\n{source}')
    tree.root.add_child(tw.Polygon2D(polygon=ELL, position=(2, 16), color="#ff0000"))
    effect = tw.ColorRect(anchors_preset="full_rect", color="#ffffff")
    tree.root.add_child(tw.CanvasLayer(children=[effect, tw.ColorRect(size=(80, 80), color="#ff0000")]))
    assert (Picture(tree).pixels[20:] == 255).all()
    effect.material = tw.ShaderMaterial("mirror.glsl")
    picture = Picture(tree)
    assert [picture.at(29, 15), picture.at(3, 15), picture.at(1, 1)] == [BLUE, BLANK[::-1], RED]
    with pytest.raises(tw.InvalidValueError, match="ShaderMaterial"):
        effect.material = "mirror.glsl"


def test_a_haze_in_a_lit_world_leaves_the_layer_behind_it_in_sight(tree, tmp_path):
    source = "vec4 fragment() { return screen_texture(SCREEN_UV + vec2(0.125, 0.0)); }"
    (tmp_path / "haze.glsl").write_text(f'#include "render/screen.glsl"\n{source}')
    sky = tw.ColorRect(anchors_preset="full_rect", color="#00f")
    tree.root.add_child(tw.CanvasLayer(layer=-1, children=[sky]))
    tree.root.add_child(tw.CanvasModulate(color="#0f0"))
    tree.root.add_child(tw.Polygon2D(polygon=ELL, position=(16, 12)))
    tree.root.add_child(tw.Sprite2D(position=(16, 9), size=(16, 16), material=tw.ShaderMaterial("haze.glsl")))
    picture = Picture(tree)
    assert [picture.at(14, 10), picture.at(14, 14)] == [pytest.approx(GREEN, abs=2), BLUE]


@pytest.mark.parametrize("own", [3, 0.5, np.ones((2, 2, 4)), print])
def test_a_scripts_own_fields_of_the_same_names_change_nothing(tree, own):
    class Plot(tw.Polygon2D):
        def _ready(self):
            self.texture = self.uv = self.unshaded = self.y_sort_enabled = own

    roof = tw.Polygon2D(polygon=ELL, position=(0, 2), color="#0f0")
    tree.root.add_child(Plot(polygon=ELL, position=(4, 12), color="#f00", children=[roof]))
    tree.root.add_child(tw.Polygon2D(polygon=ELL, position=(10, 12), color="#00f"))
    picture = Picture(tree)
    assert [picture.at(5, 5), picture.at(5, 11), picture.at(11, 9)] == [RED, GREEN, BLUE]


def test_however_many_images_a_frame_uses_each_is_read_once(tree, tmp_path, monkeypatch):
    for number in range(70):
        (tmp_path / f"{number}.png").write_bytes((tmp_path / "four.png").read_bytes())
        tree.root.add_child(tw.Polygon2D(polygon=ELL, position=(4, 12), texture=f"{number}.png"))
    first = Picture(tree).pixels
    monkeypatch.delattr("PIL.Image.open")
    assert (Picture(tree).pixels == first).all()
