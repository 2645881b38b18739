import math

import numpy as np
import pymunk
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


def test_rays_agree_with_pymunk(tree):
    rng, body = np.random.default_rng(1), pymunk.Body(1, 1)
    body.position, body.angle, corners = (0.3, -0.2), 0.7, [(-1, -1), (1.5, -0.5), (0, 1)]
    node = tree.root.add_child(tw.StaticBody2D(position=(0.3, -0.2), rotation=0.7))
    for node.shape, theirs in (
        (tw.CircleShape2D(1), pymunk.Circle(body, 1)),
        (tw.CapsuleShape2D(0.5, 3), pymunk.Segment(body, (0, -1), (0, 1), 0.5)),
        (tw.SegmentShape2D((-1, 0), (2, 1)), pymunk.Segment(body, (-1, 0), (2, 1), 0)),
        (tw.ConvexPolygonShape2D(corners), pymunk.Poly(body, corners)),
    ):
        theirs.cache_bb()
        hits = 0
        for _ in range(100):
            start, end = tw.Vector2.from_angle(rng.uniform(0, 7)) * 4, tuple(rng.uniform(-2, 2, 2))
            hit = tw.intersect_ray(tree, start, end)
            # By distances, because pymunk's own ray can miss a capsule's round end.
            way = [start.lerp(hit.position if hit else end, k / 50) for k in range(50)]
            assert all(theirs.point_query(point).distance > 0 for point in way)
            if hit:
                hits += 1
                assert theirs.point_query(hit.position).distance == approx(0, abs=1e-9)
                assert theirs.point_query(hit.position + hit.normal).distance == approx(1)
        assert hits > 10
