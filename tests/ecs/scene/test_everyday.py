"""Godot's everyday members, and fields that are declared vectors."""

import math

import numpy as np
import pytest

import tidewright as tw
from tidewright import Color, Rect2, Vector2


class Dart(tw.Node2D):
    heading: Vector2 = (1, 0)
    target: "tw.Vector2 | None" = None
    drift = Vector2()
    cell: tw.Point = (0, 0)
    tint: Color = "#f00"
    struck = tw.Signal[int]()
    hits = 0

    def hit(self, count):
        self.hits += count


class Errand(tw.Component):
    goal: Vector2 = (1, 0)


@pytest.mark.parametrize("pair", [(1, 0), [1, 0], np.array([1.0, 0.0]), (np.float64(1), 0)], ids=repr)
def test_a_field_that_is_declared_a_vector_is_one(pair):
    dart, errand = Dart(heading=pair), Errand()
    assert errand.goal * 2 == Dart().heading * 2 == Errand(pair).goal * 2 == (2, 0)
    for _ in range(2):
        dart.target = dart.drift = errand.goal = pair
        assert dart.heading * 2 == dart.target * 2 == dart.drift * 2 == errand.goal * 2 == (2, 0)
    dart.target, dart.cell = None, pair
    assert dart.target is None and dart.cell is pair and dart.tint == Color.RED


def test_a_saved_tuple_becomes_a_vector(tree):
    dart = tree.root.add_child(Dart(components=[Errand()]))
    vars(dart)["heading"] = vars(dart.get_component(Errand))["goal"] = (0, 1)
    tree.restore(tree.snapshot())
    assert dart.heading * 2 == dart.get_component(Errand).goal * 2 == (0, 2)


def test_a_number_that_godot_has_as_a_vector_is_refused_where_it_is_set():
    with pytest.raises(tw.InvalidValueError, match="zoom is one number"):
        tw.Camera2D(zoom=Vector2(2, 2))


def test_an_authors_members_win_even_from_a_later_mixin():
    class Shy:
        rotation_degrees = 7

        def hide(self):
            return "mine"

    class Crab(tw.Node2D, Shy):
        show = False

    crab = Crab(show=True, rotation_degrees=9)
    assert (crab.hide(), crab.visible, crab.show, crab.rotation_degrees, crab.rotation) == (
        "mine",
        True,
        True,
        9,
        0,
    )


def test_degrees_are_only_a_view_of_the_rotation(tmp_path):
    parent = tw.Node2D(rotation_degrees=90, children=[child := tw.Node2D(rotation_degrees=45)])
    assert (parent.rotation, child.global_rotation_degrees) == (math.pi / 2, 135)
    tw.save_scene(parent, tmp_path / "a.toml")
    assert "degrees" not in (tmp_path / "a.toml").read_text()


def test_moving_and_hiding(tree):
    parent = tree.root.add_child(tw.Node2D(scale=(2, 2), children=[node := tw.Node2D(), tw.Node()]))
    node.rotate(math.pi / 2)
    node.move_local_x(1)
    node.move_local_y(2)
    node.translate((5, 0))
    node.global_translate((0, 2))
    assert node.position == pytest.approx((3, 2))
    assert node.get_angle_to((7, 5)) == pytest.approx(-math.pi / 4)
    parent.hide()
    assert node.visible and not node.is_visible_in_tree()
    parent.show()
    node.move_to_front()
    assert node.is_visible_in_tree() and parent.get_child(-1) is node


def test_finding_relatives_and_calling_by_name(tree):
    deep = tw.Node("Coin2")
    dart = tree.root.add_child(Dart(children=[tw.Node("Bag", children=[deep]), tw.Node("Last")], groups="ba"))
    coin = dart.get_child(0).add_sibling(tw.Node("Coin1"))
    assert (coin.get_index(), dart.get_child_count(), dart.get_groups()) == (1, 3, ["ba"])
    assert dart.find_children("Coin*") == [deep, coin] and deep.find_parent("D*") is dart
    assert (dart.find_child("Coin?"), dart.find_child("Coin?", recursive=False)) == (deep, coin)
    dart.struck.connect(dart.hit)
    dart.emit_signal("struck", 2)
    assert dart.has_method("hit") and not dart.has_method("hits") and dart.hits == 2
    with pytest.raises(tw.InvalidValueError, match="Did you mean 'struck'"):
        dart.emit_signal("struk")
    dart.set_deferred("hits", 9)
    tree.restore(tree.snapshot())
    assert dart.hits == 2
    tree.step()
    assert dart.hits == 9


def test_a_character_reports_its_floor(tree):
    floor = tree.root.add_child(tw.StaticBody2D(shape=tw.RectangleShape2D((20, 1)), rotation=0.2))
    hero = tree.root.add_child(tw.CharacterBody2D(position=(0, 1.5)))
    area = tree.root.add_child(tw.Area2D(position=(0, 1.2), collision_layer=2))
    for _ in range(30):
        hero.velocity += hero.get_gravity() / 60
        hero.move_and_slide()
        tree.step()
    assert hero.is_on_floor_only() and hero.get_floor_angle() == pytest.approx(0.2)
    assert hero.get_last_slide_collision().get_collider() is floor
    assert area.has_overlapping_bodies() and not area.has_overlapping_areas()
    assert area.get_collision_layer_value(2) and not area.get_collision_layer_value(1)


V, BOX = Vector2(3.0, -4.0), Rect2(0, 0, 2, 2)


@pytest.mark.parametrize(
    ("got", "expected"),
    [
        (V.bounce(Vector2.UP), (3, 4)),
        (V.reflect(Vector2.UP), (-3, -4)),
        (V.slide(Vector2.UP), (3, 0)),
        (V.project((2, 0)), (3, 0)),
        (V.orthogonal(), (-4, -3)),
        (V / (3, 2), (1, -2)),
        (V.clamp(Vector2.ZERO, Vector2.ONE), (1, 0)),
        (Vector2(2.5, -0.5).round(), (3, -1)),
        (Vector2(2.5, -0.5).floor(), (2, -1)),
        (Vector2(2.6, -0.6).snapped((0.5, 1)), (2.5, -1)),
        (Vector2.RIGHT.slerp((0, 3), 0.5), (2**0.5, 2**0.5)),
        (Vector2.ONE.angle_to_point((1, 2)), math.pi / 2),
        (V.distance_squared_to(Vector2.ZERO), 25),
        ((np.float32(2) * V).length(), 10),
        (np.float64(1) - V, (-2, 5)),
        ((np.array([1.0, 2.0]) * V).tolist(), [3, -8]),
        (Color("#f00", 0.5), (1, 0, 0, 0.5)),
        (Color.from_rgba8(255, 51, 0), (1, 0.2, 0, 1)),
        (Color.from_hsv(1 / 3, 1, 1), Color.GREEN),
        (Color.RED.darkened(0.25).lightened(0.5), (0.875, 0.5, 0.5, 1)),
        (Color.html("ff8000").inverted().to_html(), "007fffff"),
        (Color.WHITE * 0.5, (0.5,) * 4),
    ],
)
def test_vectors_and_colours_give_godots_results(got, expected):
    assert got == pytest.approx(expected)


def test_rectangles():
    beside = Rect2(2, 0, 1, 1)
    assert not BOX.intersects(beside) and BOX.intersects(beside, include_borders=True)
    assert BOX.merge(beside) == BOX.expand((3, 1)) == Rect2(3, 2, -3, -2).abs() == Rect2(0, 0, 3, 2)
    assert BOX.grow(1).encloses(beside) and not BOX.encloses(beside) and BOX.grow(1).get_area() == 16
