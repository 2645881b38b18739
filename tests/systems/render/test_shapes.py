import math

import numpy as np
import pytest

import tidewright as tw
from tests.systems.render.pictures import BLANK, BLUE, RED, WHITE, Picture

FRINGE = 0.05  # m: the soft edge adds half a pixel
ELL = [(0, 0), (4, 0), (8, 0), (8, 3), (3, 3), (3, 3), (3, 8), (0, 8)]


@pytest.mark.parametrize("corners", [ELL, ELL[::-1]])
def test_a_concave_polygon_with_needless_corners(tree, corners):
    tree.root.add_child(tw.Polygon2D(polygon=corners, color="#ff0000", position=(2, 2)))
    picture = Picture(tree)
    assert [picture.at(3, 9), picture.at(9, 3), picture.at(7, 7)] == [RED, RED, BLANK]
    assert picture.area(RED) == pytest.approx(39 + 32 * FRINGE, rel=0.01)


def test_random_stars_are_filled_once_and_wholly(tree):
    random, shape = np.random.default_rng(2), tree.root.add_child(tw.Polygon2D(position=(16, 9)))
    shape.color = (1, 0, 0, 0.5)
    for count in range(5, 45, 3):
        angles = np.linspace(0, 2 * np.pi, count, endpoint=False)
        x, y = np.round(random.uniform(4, 8, count) * (np.cos(angles), np.sin(angles)) * 2) / 2
        shape.polygon = list(zip(x, y, strict=True))
        area = (x * np.roll(y, -1) - y * np.roll(x, -1)).sum() / 2
        area += np.hypot(x - np.roll(x, 1), y - np.roll(y, 1)).sum() * FRINGE
        assert 2 * Picture(tree).area(RED) == pytest.approx(area, rel=0.01)


def test_a_scripts_drawing_goes_over_its_polygon(tree):
    class Marked(tw.Polygon2D):
        def _draw(self, canvas):
            canvas.draw_circle((1.5, 1.5), 1, "#0000ff")

    tree.root.add_child(Marked(polygon=ELL))
    picture = Picture(tree)
    assert [picture.at(1.5, 1.5), picture.at(6, 1)] == [BLUE, WHITE]


def test_a_translucent_line_is_even_at_its_mitred_joints(tree):
    square = [(4, 4), (12, 4), (12, 12), (4, 12)]
    line = tree.root.add_child(tw.Line2D(points=square, width=2, closed=True, default_color=(1, 0, 0, 0.5)))
    picture = Picture(tree)
    assert len({picture.at(*point) for point in [(8, 4), (12, 4), (12.7, 3.3), (4, 8), (3.3, 3.3)]}) == 1
    assert 2 * picture.area(RED) == pytest.approx(64, rel=0.02)
    line.closed = False
    assert Picture(tree).at(4, 8) == BLANK


def test_a_line_tapers_and_fades(tree):
    line = tree.root.add_child(tw.Line2D(width=4, end_width=0, default_color="#ff0000", end_color="#0000ff"))
    for x in (2, 4, 4, 22):
        line.add_point((x, 9))
    picture = Picture(tree)
    assert picture.at(12, 9) == pytest.approx((128, 0, 128), abs=3)
    assert picture.at(12, 9.8) != BLANK == picture.at(12, 10.2)


@pytest.mark.parametrize("points", [[], [(1, 1)], [(1, 1), (1, 1), (1, 1)]])
def test_too_few_points_draw_nothing(tree, points):
    tree.root.add_child(tw.Polygon2D(polygon=points, children=[tw.Line2D(points=points, closed=True)]))
    assert Picture(tree).area(WHITE) == 0


@pytest.mark.parametrize("points", [[1, 2, 3], [(0, 0), (math.nan, 1)]])
def test_bad_points_are_named(tree, points):
    tree.root.add_child(tw.Line2D("Rope", points=points))
    with pytest.raises(tw.InvalidValueError, match=r"Rope.*finite \(x, y\) pairs"):
        Picture(tree)


def test_shapes_come_back_with_a_restore(tree):
    shapes = tw.Polygon2D(polygon=ELL, children=[tw.Line2D(points=[(10, 1), (20, 9)], width=1)])
    tree.root.add_child(shapes)
    snapshot, before = tree.snapshot(), Picture(tree)
    assert tree.state_hash() == snapshot.hash()
    shapes.free()
    tree.restore(snapshot)
    assert before.at(15, 5) == WHITE and (Picture(tree).pixels == before.pixels).all()
