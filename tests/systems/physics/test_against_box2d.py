"""Box2D 3 is the oracle, in scenes that are not chaotic."""

import numpy as np
import pyb2d3 as b2
import pytest
from pytest import approx

import tidewright as tw
from tests.systems.physics.support import block, crate

CORNERS = [(-1, -0.5), (1.5, -0.5), (0, 1)]
SHAPES = {
    "box": (tw.RectangleShape2D((1, 0.6)), lambda: b2.box(0.5, 0.3)),
    "disc": (tw.CircleShape2D(0.3), lambda: b2.circle(radius=0.3)),
    "capsule": (tw.CapsuleShape2D(0.3, 2), lambda: b2.capsule((0, -0.7), (0, 0.7), 0.3)),
    "triangle": (tw.ConvexPolygonShape2D(CORNERS), lambda: b2.polygon(points=np.array(CORNERS, np.float32))),
    "segment": (tw.SegmentShape2D((-1, 0), (2, 1)), lambda: b2.segment((-1, 0), (2, 1))),
}


def turned(angle):
    """Box2D's own sine is right only to a thousandth."""
    rotation = b2.Rot()
    rotation.s, rotation.c = tw.sin_cos(angle)
    return rotation


class Twins:
    """The same scene in both."""

    def __init__(self, tree, gravity=-9.81):
        self.tree, self.world, self.pairs = tree, b2.World(gravity=(0, gravity)), []
        tree.world.resource(tw.Gravity).vector = (0, gravity)

    def ground(self, angle=0.0, friction=0.6):
        position = tw.Vector2(0, -0.5).rotated(angle)
        block(self.tree, position, (200, 1), rotation=angle, friction=friction)
        theirs = self.world.create_static_body(position=tuple(position), rotation=turned(angle))
        theirs.create_shape(b2.shape_def(material=b2.surface_material(friction=friction)), b2.box(100, 0.5))
        return theirs

    def body(self, name, position, angle=0.0, velocity=(0, 0), spin=0.0, bounce=0.0):
        shape, make = SHAPES[name]
        friction = 0 if bounce else 0.6  # Box2D leaves friction out of the rebound
        theirs = self.world.create_dynamic_body(position=tuple(position), rotation=turned(angle))
        theirs.create_shape(
            b2.shape_def(density=160, material=b2.surface_material(friction=friction, restitution=bounce)),
            make(),
        )
        theirs.linear_velocity, theirs.angular_velocity = velocity, spin
        ours = crate(
            self.tree, position, shape=shape, rotation=angle, bounce=bounce, linear_velocity=velocity,
            friction=friction, angular_velocity=spin, center_of_mass=tuple(theirs.local_center_of_mass()),
        )  # fmt: skip
        self.pairs.append((ours, theirs))
        return ours, theirs

    def agree(self, ticks, metres, speed):
        for _ in range(ticks):
            self.tree.step()
            for _ in range(4):  # at longer steps it rolls a disc 1% too slowly
                self.world.step(1 / 240, 2)
        for ours, theirs in self.pairs:
            assert ours.position == approx(tuple(theirs.position), abs=metres)
            # By size, since a rolling disc's velocity in Box2D points a little into the ground.
            assert ours.linear_velocity.length() == approx(theirs.linear_velocity_magnitude(), abs=speed)
            assert ours.angular_velocity == approx(theirs.angular_velocity, abs=3 * speed)


@pytest.mark.parametrize("name", ["box", "disc", "capsule", "triangle"])
def test_mass_and_inertia(tree, name):
    twins = Twins(tree)
    ours, theirs = twins.body(name, (0, 0))
    ours.apply_torque_impulse(1)
    assert (ours.mass, 1 / ours.angular_velocity) == approx(
        (theirs.mass, theirs.rotational_inertia()), rel=0.002
    )


@pytest.mark.parametrize(("name", "height"), [("box", 0.3), ("disc", 0.3), ("triangle", 0.5)])
@pytest.mark.parametrize(("slope", "friction"), [(0.2, 0.6), (0.5, 0.05), (0.7, 0.6)])
def test_resting_sliding_and_rolling_on_a_slope(tree, name, height, slope, friction):
    twins = Twins(tree)
    twins.ground(slope, friction)
    twins.body(name, tw.Vector2(0, height).rotated(slope), slope)
    twins.agree(120, metres=0.02, speed=0.02)


@pytest.mark.parametrize(("name", "angle"), [("box", 0.3), ("box", 1.3), ("triangle", 0.4), ("capsule", 1.0)])
def test_toppling_onto_a_face(tree, name, angle):
    twins = Twins(tree)
    twins.ground()
    twins.body(name, (0, 1), angle)
    twins.agree(300, metres=0.05, speed=0.02)


@pytest.mark.parametrize("bounce", [0, 0.5])
@pytest.mark.parametrize("name", ["box", "disc"])
def test_an_off_centre_blow(tree, name, bounce):
    twins = Twins(tree, gravity=0)
    twins.body("disc", (-1.5, 0.2), velocity=(3, 0), bounce=bounce)
    twins.body(name, (0, 0), bounce=bounce)
    twins.agree(40, metres=0.05, speed=0.1)


def test_a_double_pendulum(tree):
    twins = Twins(tree)
    above = "", twins.world.create_static_body()
    for k in range(2):
        way = tw.Vector2(0, -1).rotated(0.5)
        below, anchor = twins.body("capsule", way * (2 * k + 1), 0.5), way * 2 * k
        tree.root.add_child(tw.PinJoint2D(position=anchor, node_a=above[0], node_b=below[0]))
        anchors = {
            "local_anchor_a": above[1].local_point(tuple(anchor)),
            "local_anchor_b": below[1].local_point(tuple(anchor)),
        }
        twins.world.create_revolute_joint(body_a=above[1], body_b=below[1], **anchors)
        above = below
    twins.agree(240, metres=0.02, speed=0.05)


@pytest.mark.parametrize("name", SHAPES)
def test_rays(tree, name):
    (shape, make), world, rng = SHAPES[name], b2.World(), np.random.default_rng(1)
    tree.root.add_child(tw.StaticBody2D(position=(0.3, -0.2), rotation=0.7, shape=shape))
    world.create_static_body(position=(0.3, -0.2), rotation=turned(0.7)).create_shape(b2.shape_def(), make())
    hits = 0
    for _ in range(200):
        start, end = tw.Vector2.from_angle(rng.uniform(0, 7)) * 4, tuple(rng.uniform(-1, 1, 2))
        ours, theirs = (
            tw.intersect_ray(tree, start, end),
            world.cast_ray_closest(tuple(start), tuple(end - start)),
        )
        assert bool(ours) == theirs.hit
        if ours:
            hits += 1
            assert (*ours.position, *ours.normal) == approx((*theirs.point, *theirs.normal), abs=1e-3)
    assert hits > 10
