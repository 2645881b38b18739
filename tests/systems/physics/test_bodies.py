import math

import numpy as np
import pytest
from pytest import approx

import tidewright as tw
from tests.systems.physics.support import block, crate, floor, no_gravity, watch


def test_a_crate_at_rest_on_another_signals_once_in_a_minute(tree):
    floor(tree)
    log = watch(tree, crate(tree, (0, 0.5), "Lower"), upper := crate(tree, (0.1, 1.8), "Upper"))
    tree.step(3600)
    assert log.heard == [
        ("Lower", "body_entered", "Floor"),
        ("Lower", "body_entered", "Upper"),
        ("Upper", "body_entered", "Lower"),
    ]
    assert [body.name for body in upper.get_colliding_bodies()] == ["Lower"]


@pytest.mark.parametrize("stagger", [0.0, 0.1])
def test_a_stack_of_five_stays_still(tree, stagger):
    floor(tree)
    stack = [crate(tree, (stagger * (-1) ** k, 0.5 + k * (1 + stagger))) for k in range(5)]
    tree.step(300)
    poses = []
    for _ in range(400):
        tree.step()
        poses.append([(*one.position, one.rotation) for one in stack])
    assert np.ptp(poses, axis=0).max() < 1e-6
    assert stack[-1].position == approx((stagger, 4.5), abs=0.01)


@pytest.mark.parametrize(
    ("shape", "height"),
    [
        (tw.RectangleShape2D((2, 0.5)), 0.25),
        (tw.CircleShape2D(0.3), 0.3),
        (tw.CapsuleShape2D(0.3, 1.4), 0.7),
        (tw.SegmentShape2D(), 0.0),
        (tw.ConvexPolygonShape2D([(0, 0.8), (1, -0.4), (-1, -0.4)]), 0.4),
    ],
)
def test_each_shape_rests_at_its_height(tree, shape, height):
    floor(tree)
    body = crate(tree, (0, 1.5), shape=shape, lock_rotation=True)
    tree.step(120)
    assert body.position.y == approx(height, abs=0.006)


def test_a_body_that_touches_nothing_moves_as_if_it_had_no_collider(tree):
    body = crate(tree, (0.3, 0.7), linear_velocity=(3, 7), angular_velocity=1)
    twin = tree.world.spawn(tw.Transform(position=(0.3, 0.7)), tw.Velocity(linear=(3, 7)), tw.Body())
    tree.step(130)
    assert body.position == tree.world.get(twin, tw.Transform).position


def test_a_collision_keeps_momentum(tree):
    no_gravity(tree)
    light, heavy = crate(tree, (0, 0), mass=10, linear_velocity=(4, 0)), crate(tree, (2, 0), mass=30)
    tree.step(60)
    assert (light.linear_velocity.x, heavy.linear_velocity.x) == approx((1, 1))


@pytest.mark.parametrize(("ball", "wall"), [(0.7, 0.0), (0.0, 0.7), (0.7, 0.7), (0.49, 1.0)])
def test_bounce(tree, ball, wall):
    no_gravity(tree)
    floor(tree, bounce=wall)
    body = crate(tree, (0, 1), shape=tw.CircleShape2D(), bounce=ball, linear_velocity=(0, -5))
    tree.step(30)
    assert body.linear_velocity.y == approx(3.5)


def test_a_bouncy_ball_comes_to_rest(tree):
    floor(tree)
    ball = crate(tree, (0, 1), shape=tw.CircleShape2D(), bounce=0.5)
    tree.step(240)
    assert ball.linear_velocity.length() < 1e-6


def test_friction_stops_a_crate_in_coulombs_distance(tree):
    floor(tree, friction=0.8)
    body = crate(tree, (0, 0.5), friction=0.2, linear_velocity=(6, 0))
    tree.step(150)
    assert body.position.x == approx(36 / (2 * 0.4 * 9.81), rel=0.02)


def test_forces_and_impulses(tree):
    no_gravity(tree)
    body = crate(tree, (0, 0), mass=6)
    body.apply_impulse((6, 0), (0, 0.5))
    assert (*body.linear_velocity, body.angular_velocity) == approx((1, 0, -3))
    body.apply_force((0, 360), (0.5, 0))
    body.apply_torque(60)
    body.apply_central_force((360, 0))
    tree.step(2)
    assert (*body.linear_velocity, body.angular_velocity) == approx((2, 1, 1))


def test_a_frozen_body_holds_another_up_until_it_is_released(tree):
    shelf, box = crate(tree, (0, 0), freeze=True), crate(tree, (0.2, 1.2))
    tree.step(90)
    assert shelf.position == (0, 0)
    assert box.position.y == approx(1, abs=0.006)
    shelf.freeze = False
    tree.step(30)
    assert box.position.y < 0


def test_lock_rotation_keeps_a_crate_level_on_a_ledge(tree):
    block(tree, (0, -0.5), (2, 1))
    locked, free = crate(tree, (1.3, 0.6), lock_rotation=True), crate(tree, (-1.3, 0.6))
    tree.step(90)
    assert locked.rotation == 0
    assert locked.position.y > 0.49 > free.position.y


def test_a_script_may_move_a_resting_body(tree):
    floor(tree)
    body = crate(tree, (0, 0.5))
    tree.step(10)
    body.position, body.linear_velocity = (5, 3), (6, 0)
    tree.step()
    assert body.position == approx((5.1, 3 - 9.81 / 3600))


def test_bodies_beneath_moved_and_turned_parents(tree):
    floor(tree)
    outer = tree.root.add_child(tw.Node2D(position=(3, 4), rotation=0.4))
    body = outer.add_child(tw.Node2D(position=(1, 0), rotation=0.7)).add_child(tw.RigidBody2D(rotation=-1.1))
    start = body.global_position
    tree.step(150)
    assert body.global_position == approx((start.x, 0.5), abs=0.01)
    body.apply_central_impulse((0, 800))
    tree.step(10)
    assert body.global_position.x == approx(start.x, abs=0.01)
    assert body.global_position.y > 1


def test_a_platform_carries_a_crate(tree):
    floor(tree, components=[tw.Velocity(linear=(1, 0))])
    body = crate(tree, (0, 0.5))
    tree.step(60)
    assert body.linear_velocity == approx((1, 0), abs=1e-6)


def test_child_shapes_can_be_moved_disabled_and_freed(tree):
    upper, lower = tw.CollisionShape2D(position=(5, 0)), tw.CollisionShape2D(position=(5, -2))
    tree.root.add_child(tw.StaticBody2D(children=[upper, lower]))
    body, missing = crate(tree, (5, 1.1)), crate(tree, (0, 1.1))

    def settled():
        tree.step(70)
        return approx(body.position.y, abs=0.01)

    assert settled() == 1
    assert missing.position.y < -2
    upper.position = (5, -0.5)
    assert settled() == 0.5
    upper.disabled = True
    assert settled() == -1
    lower.free()
    tree.step(60)
    assert body.position.y < -4


def test_mass_and_hull_follow_the_shape_until_they_are_set():
    assert tw.RigidBody2D().mass == 160
    raft = tw.RigidBody2D(shape=tw.RectangleShape2D((4, 0.5)))
    assert (raft.mass, raft.get_component(tw.Hull).size) == (320, (4, 0.5))
    ball = tw.RigidBody2D(mass=160, shape=tw.CircleShape2D(1))
    assert ball.mass == 160
    assert math.prod(ball.get_component(tw.Hull).size) == approx(math.pi, rel=1e-3)
    boat = tw.RigidBody2D(components=[tw.Hull(size=(3, 2))], shape=tw.CircleShape2D())
    assert boat.get_component(tw.Hull).size == (3, 2)


def test_a_disc_rolls_down_a_slope_at_two_thirds_of_sliding(tree):
    block(tree, (0, 0), (60, 1), rotation=-0.3)
    disc = crate(tree, tw.Vector2(0, 1).rotated(-0.3), shape=tw.CircleShape2D(), floats=False)
    tree.step(60)
    assert disc.linear_velocity.length() == approx(9.81 * math.sin(0.3) * 2 / 3, rel=0.01)


def test_entities_with_no_node_collide(tree):
    ground = tree.world.spawn(tw.Transform(position=(0, -0.5)), tw.Collider(tw.RectangleShape2D((40, 1))))
    places = {tw.Transform.position: [(k, 1) for k in range(10)]}
    parts = tw.Transform(), tw.Velocity(), tw.Body(), tw.Collider(tw.CircleShape2D(0.2))
    balls = tree.world.spawn_many(10, *parts, values=places).entities.tolist()
    tree.step(90)
    assert tree.world.view(tw.Transform, tw.Body)[tw.Transform.position][:, 1] == approx(0.2, abs=0.006)
    contacts = tree.world.resource(tw.Contacts)
    assert contacts.touching.tolist() == [[ball, ground, 0] for ball in balls]
    tree.world.despawn(balls[0])
    tree.step(2)
    assert contacts.exited.tolist() == [[balls[0], ground, 0]]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: tw.RectangleShape2D((1, 0)), "y of RectangleShape2D.size"),
        (lambda: tw.RectangleShape2D(2), "two numbers"),
        (lambda: tw.CircleShape2D(math.nan), "CircleShape2D.radius"),
        (lambda: tw.CircleShape2D("1"), "CircleShape2D.radius"),
        (lambda: tw.CapsuleShape2D(1, 1), "twice the radius"),
        (lambda: tw.SegmentShape2D((1, 1), (1, 1)), "apart"),
        (lambda: tw.ConvexPolygonShape2D([(0, 0), (1, 1)]), "3 to 256"),
        (lambda: tw.ConvexPolygonShape2D([(0, 0), (1, 1), (2, 2)]), "in a line"),
        (
            lambda: tw.ConvexPolygonShape2D([(0, 0), (2, 0), (2, 2), (1, 0.5), (0, 2)]),
            r"dent at \(1.0, 0.5\)",
        ),
        (lambda: tw.ConcavePolygonShape2D([(0, 0), (2, 2), (2, 0), (0, 2)]), "crosses itself"),
        (lambda: tw.ConcavePolygonShape2D([(0, 0), (1, 1), (3, 3)]), "in a line"),
        (lambda: tw.ConcavePolygonShape2D([(0, 0), (1, math.nan), (3, 3)]), "point"),
        (lambda: tw.CollisionPolygon2D(polygon=[(0, 0)] * 10_001), "3 to 10,000"),
        (lambda: tw.CollisionPolygon2D(build_mode="solid"), "build_mode"),
        (lambda: tw.ChainShape2D([(1, 1), (1, 1)]), "one place"),
        (lambda: tw.RigidBody2D(center_of_mass=(math.nan, 0)), "center_of_mass"),
        (lambda: tw.RigidBody2D(shape=tw.CircleShape2D), "not its class"),
        (lambda: tw.Collider((1, 1)), "must be one of"),
        (lambda: tw.RigidBody2D(mass=0), "mass"),
        (lambda: tw.RigidBody2D(bounce=2), "bounce"),
        (lambda: tw.RigidBody2D(collision_mask=-1), "collision_mask"),
        (lambda: tw.Area2D().set_collision_layer_value(0, True), "1 to 32"),
        (lambda: tw.RigidBody2D().apply_force((math.inf, 0)), "force"),
    ],
)
def test_bad_values_are_named(make, message):
    with pytest.raises(tw.InvalidValueError, match=message):
        make()


def test_bad_state_is_named_and_can_be_mended(tree):
    with pytest.raises(tw.InvalidValueError, match="child of a body"):
        tree.root.add_child(tw.CollisionShape2D())
    floor(tree)
    body = crate(tree, (math.nan, 1), "Lost")
    with pytest.raises(tw.InvalidValueError, match=r"Lost.*NaN"):
        tree.step()
    body.position, body.get_component(tw.Collider).friction = (0, 1), -1
    with pytest.raises(tw.InvalidValueError, match=r"friction of .*Lost"):
        tree.step()
    body.friction = 1
    tree.step(60)
    assert body.position.y == approx(0.5, abs=0.006)


@pytest.mark.parametrize("seed", range(20))
def test_a_concave_outline_is_cut_into_convex_pieces_that_cover_it(seed):
    rng = np.random.default_rng(seed)
    count = int(rng.integers(4, 80))
    radii = rng.uniform(0.3, 5, count)
    points = [(tw.Vector2.from_angle(math.tau * k / count) * radii[k]) for k in range(count)]
    points = [(round(x, seed % 4 + 2), round(y, seed % 4 + 2)) for x, y in points][:: (-1) ** seed]
    area = abs(sum(tw.Vector2(*a).cross(b) for a, b in zip(points, points[1:] + points[:1], strict=True))) / 2
    parts = tw.ConcavePolygonShape2D([*points, points[0]])._parts()
    assert sum(part.moments().area for part in parts) == approx(area)
    assert len(parts) < count - 2 or count < 8


@pytest.mark.parametrize("name", ["linear_velocity", "position", "scale", "angular_velocity", "rotation"])
@pytest.mark.parametrize("bad", [math.nan, math.inf])
def test_a_nan_is_named_and_spreads_to_nothing_else(tree, name, bad):
    floor(tree)
    low, high = crate(tree, (0, 0.5), "Bad"), crate(tree, (0, 1.5))
    tree.step(5)
    good = getattr(low, name)
    setattr(low, name, (bad, 0) if isinstance(good, tuple) else bad)
    with pytest.raises(tw.InvalidValueError, match=r"Bad.*NaN"):
        tree.step()
    setattr(low, name, good)
    tree.step(60)
    assert high.position == approx((0, 1.5), abs=0.005)
