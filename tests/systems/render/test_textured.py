import math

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
