import math

import numpy as np
import pytest
from pytest import approx

import tidewright as tw
from tests.systems.physics.support import block, crate, floor


def test_a_ray_finds_the_nearest_surface_before_any_tick(tree):
    ground, box = floor(tree), crate(tree, (0, 2), collision_layer=2)
    assert tw.intersect_ray(tree, (0, 9), (0, -9)) == (approx((0, 2.5)), (0, 1), box, box.entity)
    assert tw.intersect_ray(tree, (0, 9), (0, -9), collision_mask=1).collider is ground
    assert tw.intersect_ray(tree, (0, 9), (0, -9), exclude=[box]).collider is ground
    assert tw.intersect_ray(tree, (0, 2), (0, -9)).collider is ground
    assert tw.intersect_ray(tree, (0, 9), (0, 2.6)) is None
    assert tw.intersect_ray(tree, (0, 9), (0, 9)) is None
    box.position = (4, 2)
    assert tw.intersect_ray(tree, (4, 9), (4, -9)).collider is box


def test_rays_meet_areas_only_when_asked_and_meet_the_bed(tree):
    water = tree.root.add_child(tw.Water2D(side_view=True, bed=np.full(16, 1.0), position=(-2, -3)))
    area = tree.root.add_child(tw.Area2D())
    hit = tw.intersect_ray(tree, (0, 9), (0, -9))
    assert (hit.collider, hit.position) == (water, approx((0, -2)))
    assert tw.intersect_ray(tree, (0, 9), (0, -9), collide_with_areas=True).collider is area


def test_a_ray_node_turns_with_its_parent_and_ignores_it(tree):
    wall, body = block(tree, (5, 0), (1, 9)), crate(tree, (0, 0))
    ray = body.add_child(tw.RayCast2D(position=(0, 2), target_position=(0, -9)))
    assert not ray.is_colliding()
    body.rotation = math.pi / 2
    assert ray.get_collider() is wall
    assert (*ray.get_collision_point(), *ray.get_collision_normal()) == approx((4.5, 0, -1, 0))
    ray.exclude_parent = False
    assert ray.get_collider() is body
    ray.enabled = False
    assert ray.get_hit() is None


def test_a_point_finds_all_that_hold_it(tree):
    ground, box = floor(tree), crate(tree, (0, 0.2), collision_layer=2)
    area = tree.root.add_child(tw.Area2D())
    assert [hit.collider for hit in tw.intersect_point(tree, (0, -0.1))] == [ground, box]
    assert tw.intersect_point(tree, (0, -0.1), 1) == [(approx((0, 0)), (0, 1), ground, ground.entity)]
    (hit,) = tw.intersect_point(tree, (0, 0.3), collide_with_bodies=False, collide_with_areas=True)
    assert hit.collider is area
    assert tw.intersect_point(tree, (0, 0.3), exclude=[box]) == []


def test_a_shape_finds_all_that_it_overlaps_however_many(tree):
    crates = [crate(tree, (k, 0)) for k in range(400)]
    plank = tw.RectangleShape2D((299.5, 0.2))
    assert [hit.collider for hit in tw.intersect_shape(tree, plank, (150, 0))] == crates[:301]
    (hit,) = tw.intersect_shape(tree, plank, (150, 0), rotation=math.pi / 2)
    assert hit.collider is crates[150]
    assert tw.intersect_shape(tree, tw.CircleShape2D(0.5), (-0.9, 0.9)) == []


def test_a_swept_shape_stops_where_it_would_touch(tree):
    floor(tree)
    wall = block(tree, (5, 1), (1, 2))
    hit = tw.cast_shape(tree, tw.CircleShape2D(0.5), (0, 2.3), (9, 2.3))
    assert hit.collider is wall
    assert (*hit.position, *hit.normal) == approx((4.5, 2, -0.8, 0.6))
    assert (*hit.travel, *hit.remainder) == approx((4.1, 0, 4.9, 0))
    assert tw.cast_shape(tree, tw.CircleShape2D(0.5), (0, 2.6), (9, 2.6)) is None
    probe = tw.ShapeCast2D(shape=tw.RectangleShape2D((2, 2)), target_position=(0, -8))
    crate(tree, (0, 5), children=[probe])
    assert (*probe.get_collision_point(), probe.get_closest_collision_safe_fraction()) == approx((0, 0, 0.5))
    probe.position = (0, -4.5)
    assert probe.is_colliding() and probe.get_closest_collision_safe_fraction() == 0


@pytest.mark.parametrize("ask", [
    lambda tree: tw.intersect_point(tree, (math.nan, 0)),
    lambda tree: tw.intersect_ray(tree, (0, 0), (0, math.inf)),
    lambda tree: tw.intersect_shape(tree, tw.CircleShape2D, (0, 0)),
    lambda tree: tw.cast_shape(tree, tw.CircleShape2D(), (0, 0), (1, 1), rotation=math.nan),
])  # fmt: skip
def test_a_bad_query_is_refused(tree, ask):
    with pytest.raises(tw.InvalidValueError, match=r"point|end|class|rotation"):
        ask(tree)
