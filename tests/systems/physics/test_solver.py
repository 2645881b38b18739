"""What an author may expect of rigid bodies with no settings."""

import math

import numpy as np
import pytest
from pytest import approx

import tidewright as tw
from tests.systems.physics.support import SHAPES, block, crate, energy, floor, no_gravity, walled_pit

BALL = tw.CircleShape2D(0.1)


def segment(tree, a, b, **properties):
    return tree.root.add_child(tw.StaticBody2D(shape=tw.SegmentShape2D(a, b), **properties))


def test_a_dropped_ball_stays_on_a_thin_plank(tree):
    block(tree, (0, 0), (60, 0.1))
    balls = [crate(tree, (k - 22, 1 + k / 4), shape=BALL) for k in range(45)]
    tree.step(150)
    assert [ball.position.y for ball in balls] == approx([0.15] * 45, abs=0.001)


@pytest.mark.parametrize("speed", [30, 300, 3000])
@pytest.mark.parametrize("shape", [BALL, tw.RectangleShape2D((0.2, 0.2)), tw.CapsuleShape2D(0.03, 0.5)])
def test_nothing_fast_leaves_a_ring_of_segments(tree, shape, speed):
    no_gravity(tree)
    ring = [tw.Vector2.from_angle(math.tau * k / 7) * 4 for k in range(7)]
    tree.root.add_child(tw.StaticBody2D(shape=tw.ChainShape2D(ring, closed=True)))
    for k in range(12):
        way = tw.Vector2.from_angle(k * 0.53)
        crate(
            tree,
            way * 2,
            shape=shape,
            linear_velocity=way.rotated(k) * speed,
            angular_velocity=5 * k,
            bounce=k % 2,
        )
    for _ in range(120):
        tree.step()
        places = tree.world.view(tw.Transform, tw.Body)[tw.Transform.position]
        assert np.hypot(*places.T).max() < 4


@pytest.mark.parametrize("start", np.linspace(-5.1, -0.2, 8))
def test_a_ball_at_300_metres_a_second_stops_at_a_segment(tree, start):
    no_gravity(tree)
    segment(tree, (0, -9), (0, 9))
    ball = crate(tree, (start, 0), shape=BALL, linear_velocity=(300, 0))
    tree.step(5)
    assert (ball.position.x, ball.linear_velocity.x) == approx((-0.1, 0), abs=0.001)


def test_a_ball_that_is_struck_through_a_gap_stops_at_the_segment_beyond(tree):
    no_gravity(tree)
    segment(tree, (1, -9), (1, 9))
    ball = crate(tree, (0, 0), shape=BALL)
    crate(tree, (-0.61, 0), linear_velocity=(300, 0), collision_layer=3, bounce=1)
    for _ in range(20):
        tree.step()
        assert ball.position.x < 1


def test_two_bullets_meet_and_a_bullet_moves_a_thin_plank(tree):
    no_gravity(tree)
    left, right = (crate(tree, (x, 0), shape=BALL, linear_velocity=(-100 * x, 0)) for x in (-3, 3))
    plank = crate(tree, (0, 9), shape=tw.RectangleShape2D((0.02, 2)), mass=1)
    bullet = crate(tree, (-3, 9), shape=BALL, linear_velocity=(300, 0), mass=1)
    tree.step(3)
    assert (left.position.x, right.position.x) == approx((-0.1, 0.1), abs=0.002)
    assert (plank.linear_velocity.x, bullet.linear_velocity.x) == approx((150, 150), rel=0.01)


@pytest.mark.parametrize("speed", [5, 40, 300])
@pytest.mark.parametrize("shape", [BALL, tw.RectangleShape2D((0.2, 0.2))])
def test_a_near_miss_is_a_miss(tree, shape, speed):
    no_gravity(tree)
    block(tree, (0, -0.5), (1, 1))
    movers = [
        crate(tree, (-3 - k / 7, 0.105), shape=shape, linear_velocity=(speed, 0), collision_layer=0)
        for k in range(20)
    ]
    tree.step(90)
    assert {mover.linear_velocity for mover in movers} == {(speed, 0)}


@pytest.mark.parametrize("shape", SHAPES)
def test_a_landing_sinks_under_two_centimetres(tree, shape):
    floor(tree)
    bodies = [
        crate(
            tree,
            (3 * k - 24, 1 + k * k / 4),
            shape=shape,
            rotation=k * 0.4,
            angular_velocity=k % 3 * 6,
            collision_layer=0,
        )
        for k in range(17)
    ]
    (part, *more), deepest = shape._parts(), 0
    for _ in range(270):
        tree.step()
        for body in bodies:
            lowest = min(
                body.to_global(point).y - one.radius for one in (part, *more) for point in one.points
            )
            deepest = max(deepest, -lowest if abs(body.position.x) < 28 else 0)
    assert deepest < 0.02


def test_crates_that_fall_together_land_without_sinking_into_each_other(tree):
    floor(tree)
    crates = [crate(tree, (0, 6 + 1.05 * k)) for k in range(5)]
    for _ in range(120):
        tree.step()
        assert np.diff([-0.5, *(one.position.y for one in crates)]).min() > 0.98


@pytest.mark.parametrize("ratio", [3, 10, 20, 30, 60, 160])
def test_a_heavy_crate_rests_on_a_light_one(tree, ratio):
    floor(tree)
    light, heavy = crate(tree, (0, 0.5), mass=1, can_sleep=False), crate(tree, (0.1, 2), mass=ratio)
    for _ in range(360):
        tree.step()
        assert heavy.position.y > 1.47
    assert (*light.position, *heavy.position) == approx((0, 0.5, 0.1, 1.5), abs=0.03)


def test_a_stack_of_twenty_stands_awake_for_a_minute(tree):
    floor(tree)
    stack = [crate(tree, (0.01 * (k % 3), 0.5 + k), can_sleep=False) for k in range(20)]
    tree.step(3600)
    assert stack[-1].position == approx((0.01, 19.5), abs=0.03)


def test_a_pyramid_of_210_stands_awake_for_a_minute(tree):
    floor(tree)
    places = [(1.05 * (k + row / 2 - 10), 0.5 + row) for row in range(20) for k in range(20 - row)]
    crates = [crate(tree, place, can_sleep=False, floats=False) for place in places]
    tree.step(3600)
    assert np.abs(np.array([one.position for one in crates]) - places).max() < 0.03


def tiled_floor(tree, kind):
    xs, tile = range(-2, 40), tw.RectangleShape2D((1, 1))
    if kind == "bodies":
        for x in xs:
            block(tree, (x, -0.5), (1, 1), friction=0)
    elif kind == "crates":
        block(tree, (0, -1.5), (100, 1))
        for x in xs:
            crate(tree, (x, -0.5), friction=0, mass=5000)
    elif kind == "chain":
        tree.root.add_child(tw.StaticBody2D(friction=0, shape=tw.ChainShape2D([(x, 0) for x in xs])))
    elif kind == "comb":
        teeth = [point for x in xs for point in ((x, -1), (x + 0.5, -0.2))]
        outline = [(41, 0), *((x, 0) for x in reversed(xs)), *teeth]
        tree.root.add_child(tw.StaticBody2D(friction=0, children=[tw.CollisionPolygon2D(polygon=outline)]))
    else:
        shapes = [tw.CollisionShape2D(shape=tile, position=(x, -0.5 - y)) for x in xs for y in (0, 1)]
        tree.root.add_child(tw.StaticBody2D(friction=0, children=shapes))


@pytest.mark.parametrize("kind", ["shapes", "bodies", "crates", "chain", "comb"])
@pytest.mark.parametrize("speed", [0.3, 3, 12])
def test_nothing_catches_on_the_seams_of_a_flush_floor(tree, kind, speed):
    tiled_floor(tree, kind)
    box = tw.RectangleShape2D((0.8, 0.8))
    settings = [{"shape": box}, {"shape": box, "lock_rotation": True}, {"shape": tw.CircleShape2D(0.4)}]
    settings += [
        {"shape": box, "lock_rotation": True, "rotation": 0.3},
        {"shape": tw.CapsuleShape2D(0.4, 2), "rotation": math.pi / 2},
    ]
    sliders = [
        crate(
            tree,
            (0.13 * k, 0.4 + drop + 0.1 * (one.get("rotation") == 0.3)),
            friction=0,
            linear_velocity=(speed, 0),
            collision_layer=0,
            **one,
        )
        for one in settings
        for k, drop in enumerate((0.001, 0.05, 0.2, 0.5, 1, 2, 5))
    ]
    tree.step(180)
    assert [one.linear_velocity.x for one in sliders] == approx([speed] * len(sliders), rel=0.01)


def test_a_compound_body_slides_over_a_peg_and_down_a_tiled_wall(tree):
    block(tree, (0, -0.5), (0.3, 1), friction=0)
    planks = [tw.CollisionShape2D(position=(-k, 0)) for k in range(8)]
    raft = crate(tree, (0, 0.5), children=planks, friction=0, lock_rotation=True, linear_velocity=(3, 0))
    for k in range(30):
        block(tree, (20.5, -k), (1, 1), friction=0)
    faller = crate(tree, (19.5, 0), friction=0)
    for _ in range(120):
        faller.apply_central_force((3000, 0))
        tree.step()
    assert (raft.linear_velocity.x, faller.linear_velocity.y) == approx((3, -9.81 * 2), rel=0.001)


def test_a_real_step_stops_a_box_and_a_ramp_beside_a_tile_does_not(tree):
    floor(tree, friction=0)
    block(tree, (3, 0), (1, 0.04))
    ramp = tw.ConvexPolygonShape2D([(-3, -1), (-3, 0), (-13, 2), (-13, -1)])
    tree.root.add_child(tw.StaticBody2D(shape=ramp, friction=0))
    stopped, climber = (
        crate(tree, (x, 0.5), friction=0, lock_rotation=x > 0, linear_velocity=(3 * x, 0)) for x in (1, -1)
    )
    tree.step(90)
    assert stopped.position.x == approx(2, abs=0.005)
    assert climber.position.x < -4.5


def test_a_crate_falls_down_a_shaft_of_its_own_width(tree):
    block(tree, (-1, -5), (1, 10)), block(tree, (1, -5), (1, 10))
    body = crate(tree, (0, 1))
    tree.step(60)
    assert body.linear_velocity.y == approx(-9.81)


@pytest.mark.parametrize("seed", range(6))
def test_a_random_pile_gains_no_energy(seed):
    with tw.SceneTree(seed=seed) as tree:
        bodies = walled_pit(tree, 40, bounce=0.6 * (seed % 2), heaviest=(1, 4, 50)[seed % 3])
        least = start = energy(bodies)
        for _ in range(60):
            tree.step(5)
            assert energy(bodies) <= min(start, least + 0.001 * start)
            least = min(least, energy(bodies))
        assert all(abs(body.position.x) < 4.5 and body.position.y > 0 for body in bodies)


def test_a_perfectly_bouncy_ball_never_climbs_and_keeps_most_of_its_height(tree):
    floor(tree)
    ball, heights = crate(tree, (0, 2.1), shape=BALL, bounce=1), []
    for _ in range(600):
        tree.step()
        heights.append(ball.position.y)
    assert 1.5 < max(heights[-90:]) <= max(heights) < 2.1


def test_a_slow_billiard_ball_hands_on_its_speed(tree):
    no_gravity(tree)
    cue, other = (crate(tree, (x, 0), shape=BALL, bounce=1) for x in (0, 0.3))
    cue.linear_velocity = (0.3, 0)
    tree.step(60)
    assert (cue.linear_velocity.x, other.linear_velocity.x) == approx((0, 0.3), abs=1e-6)


def test_a_ball_rests_in_a_concave_cup_and_a_cup_holds_its_own(tree):
    floor(tree)
    outline = [(-1, 0), (1, 0), (1, 1), (0.8, 1), (0.8, 0.2), (-0.8, 0.2), (-0.8, 1), (-1, 1)]
    cup = crate(tree, (0, 0.3), shape=tw.ConcavePolygonShape2D(outline))
    ball = crate(tree, (0.3, 2), shape=BALL)
    tree.step(120)
    assert (cup.position.y, ball.position.y) == approx((0, 0.3), abs=0.002)


@pytest.mark.parametrize(
    ("shape", "scale", "height"),
    [
        (None, (3, 0.5), 0.25),
        (None, (-2, 2), 1),
        (tw.CircleShape2D(), (2, 2), 1),
        (tw.CircleShape2D(), (3, 0.5), 0.25),
    ],
)
@pytest.mark.parametrize("scaled", ["body", "parent", "child"])
def test_shapes_follow_scale(tree, shape, scale, height, scaled):
    floor(tree)
    parent = tree.root.add_child(tw.Node2D())
    child = tw.CollisionShape2D(shape=shape or tw.RectangleShape2D())
    body = tw.RigidBody2D(children=[child])
    {"body": body, "parent": parent, "child": child}[scaled].scale = scale
    parent.add_child(body).global_position = (1, 2)
    tree.step(120)
    assert body.global_position == approx((1, height), abs=0.002)


def test_inertia_follows_shape_and_scale(tree):
    no_gravity(tree)
    disc, slab = (
        crate(tree, (0, 0), shape=tw.CircleShape2D(2), mass=3),
        crate(tree, (9, 0), scale=(3, 1), mass=12),
    )
    for body in (disc, slab):
        body.apply_torque(60)
    tree.step()
    assert (disc.angular_velocity, slab.angular_velocity) == approx((1 / 6, 1 / 10), rel=0.001)


def test_a_body_turns_about_its_centre_of_mass(tree):
    no_gravity(tree)
    body = crate(tree, (0, 0), center_of_mass=(0.4, 0), mass=6)
    body.apply_central_impulse((0, 6))
    assert body.angular_velocity == 0
    body.apply_impulse((0, -6))
    assert body.angular_velocity == approx(2.4 / (6 * (1 / 6 + 0.16)))
    tree.step(50)
    assert body.to_global((0.4, 0)) == approx((0.4, 0))


def test_a_centre_of_mass_decides_whether_it_tips_and_which_way_up_it_floats(tree):
    block(tree, (-31, -0.5), (2, 1))
    kept, tipped = (crate(tree, (-29.8, 0.5), center_of_mass=(x, 0), collision_layer=0) for x in (-0.3, 0))
    tree.root.add_child(tw.Water2D(side_view=True, size=(12, 8), level=3))
    buoy = crate(tree, (6, 3), center_of_mass=(0.45, 0), mass=500, angular_damp=1)
    tree.step(600)
    assert kept.position == approx((-29.8, 0.5), abs=0.002) and tipped.position.y < -9
    assert buoy.rotation == approx(-math.pi / 2, abs=0.1)


@pytest.mark.parametrize("side", [0.02, 0.1])
def test_small_boxes_stack_to_their_height(tree, side):
    floor(tree)
    top = [crate(tree, (0, side * (k + 0.5)), shape=tw.RectangleShape2D((side, side))) for k in range(5)][-1]
    tree.step(120)
    assert top.position.y == approx(4.5 * side, rel=0.01)
