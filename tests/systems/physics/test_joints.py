import itertools
import math

import numpy as np
import pytest
from pytest import approx

import tidewright as tw
from tests.systems.physics.support import block, crate, energy, floor, no_gravity

BOB, ROD = tw.CircleShape2D(0.05), tw.RectangleShape2D((2, 0.1))


def join(tree, kind, position, a, b, **properties):
    return tree.root.add_child(kind(position=position, node_a=a, node_b=b, **properties))


def period_of(tree, read, ticks=600):
    values = []
    for _ in range(ticks):
        tree.step()
        values.append(read())
    crossings = [k + a / (a - b) for k, (a, b) in enumerate(itertools.pairwise(values)) if a < 0 <= b]
    return np.diff(crossings).mean() / 60


@pytest.mark.parametrize("kind", [tw.PinJoint2D, tw.RopeJoint2D])
def test_a_pendulums_period(tree, kind):
    bob = crate(tree, tw.Vector2(0, -2).rotated(0.1), shape=BOB)
    joint = join(tree, kind, (0, 0), "", bob, rotation=0.1)
    if kind is tw.RopeJoint2D:
        joint.length = 2
    expected = math.tau * math.sqrt(2 / 9.81) * (1 + 0.1**2 / 16)
    assert period_of(tree, lambda: bob.position.x) == approx(expected, rel=0.001)


@pytest.mark.parametrize("kind", [tw.PinJoint2D, tw.RopeJoint2D])
def test_a_wide_swing_keeps_its_energy(tree, kind):
    bob = crate(tree, (1, 0), shape=BOB, mass=1)
    join(tree, kind, (0, 0), "", bob, rotation=math.pi / 2)
    tree.step(600)
    assert -0.03 < energy([bob]) / 9.81 < 0.01


@pytest.mark.parametrize("kind", [tw.PinJoint2D, tw.RopeJoint2D])
@pytest.mark.parametrize("scene", ["towed", "hung", "swung"])
def test_a_rope_of_thirty_links_holds_a_hundred_times_a_links_mass(tree, kind, scene):
    way, link = tw.Vector2(0, -1) if scene == "hung" else tw.Vector2(-1, 0), tw.RectangleShape2D((0.25, 0.05))
    tug = block(tree, (0, 0), (0.1, 0.1), collision_layer=0)
    shared = {"collision_mask": 0, "rotation": way.angle(), "floats": False}
    bodies = [tug, *(crate(tree, way * (k + 0.5) / 4, shape=link, mass=1, **shared) for k in range(30))]
    bodies.append(barge := crate(tree, way * 8, mass=100, **shared))
    for k in range(31):
        extra = {"length": 0.001, "rotation": way.angle() + math.pi / 2} if kind is tw.RopeJoint2D else {}
        join(tree, kind, way * k / 4, bodies[k], bodies[k + 1], **extra)
    if scene == "towed":
        no_gravity(tree)
        barge.linear_damp = 1
        tug.add_component(tw.Velocity(linear=(3, 1)))
    longest = 0
    for _ in range(480):
        tree.step()
        ends = [
            tug.position,
            *(body.to_global((0.125, 0)) for body in bodies[1:-1]),
            barge.to_global((-0.5, 0)),
        ]
        longest = max(longest, np.hypot(*np.diff(ends, axis=0).T).sum())
    assert 7.49 < longest < 7.5 * 1.02
    assert scene != "towed" or barge.position.x > 16


def test_a_pins_limits(tree):
    arms = [crate(tree, (x, 0), shape=ROD) for x in (1, -1)]
    for arm in arms:
        join(
            tree,
            tw.PinJoint2D,
            (0, 0),
            "",
            arm,
            angular_limit_enabled=True,
            angular_limit_lower=-0.5,
            angular_limit_upper=0.8,
        )
        arm.collision_mask = 0
    tree.step(120)
    assert [arm.rotation for arm in arms] == approx([-0.5, 0.8], abs=0.002)
    assert arms[0].to_global((-1, 0)) == approx((0, 0), abs=0.001)


def test_a_motor_turns_at_its_speed_until_it_lacks_the_torque(tree):
    arm = crate(tree, (1, 0), shape=ROD, mass=10)
    pin = join(tree, tw.PinJoint2D, (0, 0), "", arm, motor_enabled=True)
    tree.step(60)
    assert (arm.rotation, pin.get_reaction_torque(), *pin.get_reaction_force()) == approx(
        (0, 98.1, 0, 98.1), abs=0.01
    )
    pin.motor_target_velocity = 2
    tree.step(240)
    assert arm.rotation == approx(8, abs=0.02)
    pin.motor_max_torque, arm.angular_damp, arm.linear_damp = 98.1 / 2, 3, 3
    tree.step(900)
    assert math.cos(arm.rotation) == approx(0.5, abs=0.01)


def test_a_car_drives(tree):
    floor(tree)
    body = crate(tree, (-20, 0.7), shape=ROD, mass=300)
    for x in (-20.8, -19.2):
        wheel = crate(tree, (x, 0.4), shape=tw.CircleShape2D(0.4), mass=10)
        join(
            tree,
            tw.PinJoint2D,
            wheel.position,
            body,
            wheel,
            motor_enabled=True,
            motor_target_velocity=-10,
            motor_max_torque=150,
        )
    tree.step(300)
    assert body.linear_velocity == approx((4, 0), abs=0.01)


def test_a_groove_holds_a_slider_between_its_ends(tree):
    slider = crate(tree, tw.Vector2(0, -1).rotated(1), shape=BOB)
    join(tree, tw.GrooveJoint2D, (0, 0), "", slider, rotation=1, length=3, initial_offset=1)
    tree.step(30)
    assert slider.linear_velocity == approx(tw.Vector2(0, -9.81 * math.cos(1) / 2).rotated(1), abs=0.001)
    tree.step(60)
    assert slider.position == approx(tw.Vector2(0, -3).rotated(1), abs=0.001)
    slider.linear_velocity, slider.gravity_scale = (-50, 50), 0
    tree.step(10)
    assert slider.position == approx((0, 0), abs=0.001)


def test_a_spring_has_hookes_period_and_sag(tree):
    weight = crate(tree, (0, -2), mass=10)
    spring = join(tree, tw.DampedSpringJoint2D, (0, 0), "", weight, length=2, stiffness=400, damping=0)
    sag = 10 * 9.81 / 400
    assert period_of(tree, lambda: weight.position.y + 2 + sag) == approx(math.tau / math.sqrt(40), rel=0.001)
    assert energy([weight]) + 200 * (weight.position.y + 2) ** 2 == approx(-2 * 98.1, abs=0.3)
    spring.damping, spring.rest_length = 100, 1
    tree.step(200)
    assert weight.position.y == approx(-1 - sag, abs=0.001)


def test_a_very_stiff_spring_is_stable(tree):
    weight = crate(tree, (0, -1), mass=0.01)
    join(tree, tw.DampedSpringJoint2D, (0, 0), "", weight, stiffness=1e12, damping=0)
    tree.step(60)
    assert weight.position.y == approx(-1, abs=1e-4)


def test_a_rope_is_slack_until_it_is_taut_and_can_be_winched(tree):
    weight = crate(tree, (0, -1))
    rope = join(tree, tw.RopeJoint2D, (0, 0), "", weight, max_length=3)
    tree.step(30)
    assert weight.linear_velocity.y == approx(-9.81 / 2)
    tree.step(60)
    assert weight.position.y == approx(-3, abs=0.001)
    rope.create_tween().tween_property(rope, "max_length", 2, 1)
    tree.step(90)
    assert weight.position.y == approx(-2, abs=0.005)


def test_a_welded_cantilever_holds_its_line(tree):
    beams = [block(tree, (-0.5, 0), (1, 1)), *(crate(tree, (2 * k + 1, 0), shape=ROD) for k in range(3))]
    for k in range(3):
        join(tree, tw.WeldJoint2D, (2 * k, 0), beams[k], beams[k + 1])
    tree.step(180)
    assert beams[-1].position == approx((5, 0), abs=0.02)


@pytest.mark.parametrize(
    "kind", [tw.PinJoint2D, tw.WeldJoint2D, tw.GrooveJoint2D, tw.RopeJoint2D, tw.DampedSpringJoint2D]
)
def test_a_joint_breaks_past_its_strength_and_says_so_once(tree, kind):
    weight, heard = crate(tree, (0, -1), mass=10, linear_damp=8), []
    joint = join(tree, kind, (0, 0), "", weight, break_force=400)
    joint.initial_offset = 1  # a groove's slider starts at the end
    joint.broken.connect(lambda: heard.append(tree.tick), transient=True)
    tree.step(120)
    assert (joint.is_broken(), *joint.get_reaction_force()) == approx((False, 0, 98.1), abs=0.5)
    weight.mass = 50
    tree.step(90)
    assert joint.is_broken() and len(heard) == 1 and weight.position.y < -2.2


def test_a_weak_joint_takes_little_from_a_hard_blow_and_a_weld_breaks_by_torque(tree):
    ball = crate(tree, (0, 0), mass=10, gravity_scale=0, linear_velocity=(20, 0))
    join(tree, tw.PinJoint2D, (0, 0), "", ball, break_force=600)
    shelves = [crate(tree, (1, y), shape=ROD, mass=10) for y in (5, 9)]
    welds = [
        join(tree, tw.WeldJoint2D, (0, y), "", shelves[k], break_torque=(90, 120)[k])
        for k, y in enumerate((5, 9))
    ]
    tree.step(30)
    assert ball.linear_velocity.x == approx(19, abs=0.01)
    assert [weld.is_broken() for weld in welds] == [True, False]


@pytest.mark.parametrize(("disable", "apart"), [(True, 0.5), (False, 1)])
def test_joined_bodies_collide_only_if_asked(tree, disable, apart):
    no_gravity(tree)
    a, b = crate(tree, (0, 0)), crate(tree, (0.5, 0))
    join(tree, tw.RopeJoint2D, (0, 0), a, b, max_length=9, disable_collision=disable)
    tree.step(60)
    assert b.position.x - a.position.x == approx(apart, abs=0.002)


def test_a_scene_file_holds_joints_by_path_whatever_their_order(tree, tmp_path):
    pin = tw.PinJoint2D("Pin", node_a="../Post", node_b="../Arm", motor_enabled=True, motor_target_velocity=1)
    arm = tw.RigidBody2D("Arm", position=(1, 0), shape=ROD)
    rope = tw.RopeJoint2D("Rope", node_b=arm, length=2, max_length=5, break_force=1e6)
    tw.save_scene(tw.Node2D(children=[pin, rope, tw.StaticBody2D("Post"), arm]), tmp_path / "mill.toml")
    mill = tree.root.add_child(tw.load_scene(tmp_path / "mill.toml").instantiate())
    tree.step(60)
    assert mill.get_node("Arm").position == approx(tw.Vector2.from_angle(1), abs=0.01)


@pytest.mark.parametrize("what", ["body", "joint"])
@pytest.mark.parametrize("how", ["free", "remove", "disable"])
def test_a_joint_lets_go_when_it_or_its_body_leaves(tree, what, how):
    hook, weight = block(tree, (0, 0), (1, 1)), crate(tree, (0, -2))
    joint = join(tree, tw.PinJoint2D, (0, 0), hook, weight)
    tree.step(60)
    assert weight.sleeping
    node = hook if what == "body" else joint
    if how == "disable":
        node.process_mode = tw.ProcessMode.DISABLED
    else:
        node.free() if how == "free" else tree.root.remove_child(node)
    tree.step(30)
    assert weight.position.y < -3


def test_a_joint_outlasts_reparenting(tree):
    hook, bob = block(tree, (0, 0), (1, 1)), crate(tree, (2, 0), "Bob", shape=BOB)
    joint = join(tree, tw.PinJoint2D, (0, 0), hook, "../Bob")
    holder = tree.root.add_child(tw.Node2D(position=(4, 4), rotation=1))
    for node in (joint, bob, hook):
        tree.step(10)
        node.reparent(holder)
    tree.step(10)
    assert bob.global_position.length() == approx(2, abs=0.001) and bob.global_position.y < -1


def test_bad_joints_are_named_and_leave_the_tree_usable(tree):
    weight, gone, plain = (
        crate(tree, (0, -1), "Weight"),
        crate(tree, (5, 0)),
        tree.root.add_child(tw.Node2D()),
    )
    gone.free()
    for body, message in (
        ("../Wieght", "node_a of .* is missing.*Did you mean 'Weight'"),
        (gone, "node_a of .* has been freed"),
        (plain, "must be a body"),
        (tw.RigidBody2D(), "not in its tree"),
        (weight, "to itself"),
        (3, "a body or its path"),
    ):
        with pytest.raises(tw.InvalidValueError, match=message):
            join(tree, tw.PinJoint2D, (0, 0), body, weight)
    with pytest.raises(tw.InvalidValueError, match="position of"):
        join(tree, tw.PinJoint2D, (math.nan, 0), "", weight)
    with pytest.raises(tw.InvalidValueError, match="stiffness"):
        tw.DampedSpringJoint2D(stiffness=math.nan)
    joint = join(tree, tw.PinJoint2D, (0, 0), "", weight, angular_limit_enabled=True, angular_limit_lower=1)
    with pytest.raises(tw.InvalidValueError, match="has been freed"):
        joint.node_a = gone
    with pytest.raises(tw.InvalidValueError, match="above its angular_limit_upper"):
        tree.step()
    joint.angular_limit_lower = -1
    tree.step(60)
    assert weight.position == approx((0, -1), abs=0.001)
    assert tree.root.find_children(tw.PinJoint2D) == [joint]


@pytest.mark.parametrize(("sag", "mass"), [(0, 20), (0, 160), (1, 160)])
def test_a_rope_bridge_never_throws_a_crate_higher_than_it_fell_from(tree, sag, mass):
    points, last = [tw.Vector2(k / 2, -sag * (1 - (k / 10 - 1) ** 2)) for k in range(21)], ""
    for a, b in itertools.pairwise(points):
        shape = tw.RectangleShape2D((a.distance_to(b), 0.1))
        plank = crate(tree, a.lerp(b, 0.5), shape=shape, rotation=(b - a).angle())
        join(tree, tw.PinJoint2D, a, last, plank)
        last = plank
    join(tree, tw.PinJoint2D, points[-1], last, "")
    load = crate(tree, (5, 2), mass=mass)
    for _ in range(480):
        tree.step()
        assert load.position.y < 2
    assert -0.5 < load.position.y + sag < 0.6


@pytest.mark.parametrize("speed", [10, 30, 80, 200])
def test_a_whirling_ball_gains_no_speed(tree, speed):
    no_gravity(tree)
    ball = crate(tree, (1, 0), shape=BOB, linear_velocity=(0, speed), angular_velocity=speed)
    join(tree, tw.PinJoint2D, (0, 0), "", ball)
    for _ in range(300):
        tree.step()
        assert ball.linear_velocity.length() < 1.01 * speed
    if speed == 10:  # a faster whirl slows, as docs/making/joints.md says
        assert ball.linear_velocity.length() > 9


@pytest.mark.parametrize("scale", [0.5, 0.1, 0.02])
def test_slow_motion_neither_kicks_a_stack_nor_strains_a_chain(tree, scale):
    floor(tree)
    top = [crate(tree, (9, 0.5 + k), can_sleep=False) for k in range(6)][-1]
    links = ["", *(crate(tree, (0, 8.5 - k), mass=10, can_sleep=False) for k in range(5))]
    hook, *_ = (join(tree, tw.PinJoint2D, (0, 9 - k), links[k], links[k + 1]) for k in range(5))
    tree.step(120)
    for tree.time_scale in (scale, scale, 1, 1):
        tree.step()
        assert top.linear_velocity.length() < 0.02
        assert hook.get_reaction_force().y == approx(490.5, rel=0.05)


def test_mirroring_a_body_leaves_its_joints_alone(tree):
    floor(tree)
    left, right = crate(tree, (0, 0.5)), crate(tree, (2, 0.5))
    join(tree, tw.WeldJoint2D, (1, 1), left, right)
    tree.step(9)
    left.scale = (-1, 1)
    tree.step(30)
    assert right.position == approx((2, 0.5), abs=0.002)


def test_a_rig_may_be_placed_after_it_is_added_and_a_yanked_body_comes_back_gently(tree):
    bob = tw.RigidBody2D(position=(0, -2), shape=BOB)
    rig = tree.root.add_child(tw.Node2D(children=[bob, tw.PinJoint2D(node_b=bob)]))
    rig.position = (50, 0)
    tree.step(30)
    assert bob.global_position == approx((50, -2), abs=0.001)
    bob.position = (0, -7)
    for _ in range(200):
        tree.step()
        assert bob.linear_velocity.length() < 3.1
    assert bob.position == approx((0, -2), abs=0.01)
