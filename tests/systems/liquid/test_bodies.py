"""Bodies in the liquid, and the liquid in bodies."""

import numpy as np
import pytest

import tidewright as tw
from tests.systems.liquid import tanks
from tests.systems.liquid.tanks import G, bucket, crate, level, tank, wall


@pytest.mark.parametrize(
    "density",
    [100, 500, 900, *(pytest.param(one, marks=pytest.mark.slow) for one in (200, 300, 400, 600, 700, 800))],
)
def test_a_crate_floats_at_archimedes_draft(density):
    assert tanks.draft(density) == pytest.approx(1, abs=0.1)


def test_a_plank_thinner_than_a_cell_floats_at_its_draft():
    assert tanks.draft(500, width=3, height=0.2) == pytest.approx(1, abs=0.1)


def test_a_hollow_boat_carries_more_than_its_planks_could():
    tree, liquid = tank(8, 5)
    shape = tw.ChainShape2D(((-2, 1), (-2, 0), (2, 0), (2, 1)))
    liquid.fill(tw.Rect2(0, 0, 8, 2))
    boat = tree.root.add_child(tw.RigidBody2D(position=(4, 2.05), shape=shape, mass=2000))
    tree.step(1200)
    assert liquid.sample((boat.position.x, 0.2)).pressure > 0
    side = (0, boat.position.x - 2.2) if boat.position.x > 4 else (boat.position.x + 2.2, 8)
    assert level(liquid, *side) - boat.position.y == pytest.approx(0.5, rel=0.1)


def test_a_stone_sinks_and_stays_where_it_lands():
    tree, _ = tank(6, 5, level=3)
    stone = crate(tree, 3.1, 3.6, 1, 1, 2500)
    tree.step(400)
    landed = stone.position
    tree.step(300)
    assert stone.position == pytest.approx((landed.x, 0.5), abs=0.01)
    assert (stone.is_in_water(), stone.get_component(tw.Hull).submerged) == (True, pytest.approx(1, abs=0.05))


@pytest.mark.parametrize("density", [0.5, 10, 100])
def test_a_light_crate_floats_off_the_floor_and_does_not_explode(density):
    tree, liquid = tank(6, 7)
    light = crate(tree, 3, 0.5, 1, 1, density)
    liquid.fill(tw.Rect2(0, 0, 6, 4))
    for _ in range(400):
        tree.step()
        assert light.linear_velocity.length() < 6
    assert 4 < light.position.y < 4.8


def test_a_flood_sweeps_a_crate_and_a_ball_along():
    tree, liquid = tank(20, 6)
    ball = tree.root.add_child(tw.RigidBody2D(position=(6, 0.1), shape=tw.CircleShape2D(0.1), mass=10))
    box = crate(tree, 8, 0.5, 1, 1, 500)
    liquid.fill(tw.Rect2(0, 0, 4, 5))
    tree.step(180)
    assert min(ball.position.x, box.position.x) > 12


@pytest.mark.parametrize("side", [-1, 1])
def test_a_wheel_turns_under_a_spout(side):
    tree, _ = tank(8, 9, open_edges=["bottom"])
    blades = [
        tw.CollisionShape2D(shape=tw.RectangleShape2D((4, 0.1)), rotation=turn * np.pi / 4)
        for turn in range(4)
    ]
    wheel = tree.root.add_child(tw.RigidBody2D(position=(4, 3), mass=400, children=blades))
    tree.root.add_child(tw.PinJoint2D(position=(4, 3), node_a=wheel.get_path()))
    tree.root.add_child(tw.LiquidTap2D(position=(4 + 1.5 * side, 8)))
    tree.step(300)
    jet = np.sqrt(4**2 + 2 * G * 5)
    assert 0.3 * jet < -side * wheel.angular_velocity * 1.5 < jet


def test_a_light_bucket_carries_it_and_weighs_what_it_holds():
    tree, liquid = tank(16, 10)
    pail = bucket(tree, 4, 3)
    liquid.fill(tw.Rect2(3, 3, 2, 1.5))
    hook = wall(tree, 4, 9, 0.2, 0.2)
    spring = {"stiffness": 60_000, "damping": 20_000, "rest_length": 3.5, "length": 3.5}
    tree.root.add_child(
        tw.DampedSpringJoint2D(position=(4, 9), node_a=hook.get_path(), node_b=pail.get_path(), **spring)
    )
    tree.step(300)
    assert 3 - pail.position.y == pytest.approx(3010 * G / 60_000, rel=0.05)
    hook.create_tween().tween_property(hook, "position", (10, 9), 6.0).set_trans(tw.Tween.TRANS_SINE)
    tree.step(500)
    assert pail.position.x > 8
    assert (np.hypot(*(liquid.positions - pail.position).T) < 2.5).all()


def test_a_swinging_bucket_gains_no_energy():
    tree, liquid = tank(14, 8)
    pail = bucket(tree, 7, 2)
    liquid.fill(tw.Rect2(6, 2, 2, 1.5))
    tree.root.add_child(tw.PinJoint2D(position=(7, 7), node_a=pail.get_path()))
    angles = []
    for tick in range(900):
        pail.apply_central_force((10_000 * (tick < 60), 0))
        tree.step()
        angles.append(abs(pail.rotation))
    assert 0.2 * max(angles[:300]) < max(angles[600:]) < 0.9 * max(angles[:300])


def test_a_tank_of_lines_rests_on_a_slope_that_is_a_line():
    tree, liquid = tank(8, 7)
    tanks.line(tree, (0, 3), (8, 1))
    pail = bucket(tree, 4, 2.01, mass=200, rotation=-0.245)
    liquid.fill(tw.Rect2(3.5, 2.25, 1.5, 1))
    tree.step(900)
    assert max(tanks.speeds(liquid).max(), pail.linear_velocity.length()) < 0.1


def test_a_weight_on_a_piston_raises_the_other_vessel():
    tree, liquid = tank(8, 8)
    wall(tree, 4.1, 4.5, 0.2, 7)
    liquid.fill(tw.Rect2(0, 0, 8, 3))
    piston = crate(tree, 2, 3.5, 3.98, 1, 1000, lock_rotation=True)
    tree.step(1200)
    assert level(liquid, 4.3, 8) - (piston.position.y - 0.5) == pytest.approx(1, abs=0.05)


def test_a_crate_signals_once_each_way():
    tree, liquid = tank(6, 8, level=2)
    box, heard = crate(tree, 3, 3, 1, 1, 600), []
    for name, signal in (("in", box.entered_water), ("out", box.exited_water)):
        signal.connect(lambda name=name: heard.append(name), transient=True)
    for signal in (liquid.hull_entered, liquid.hull_exited):
        signal.connect(lambda entity: heard.append(tree.node_of(entity)), transient=True)
    tree.step(400)
    hull = box.get_component(tw.Hull)
    assert (hull.submerged, hull.water_level) == pytest.approx((0.6, 2.1), abs=0.08)
    box.position, box.gravity_scale, box.linear_velocity = (3, 6.5), 0.0, (0, 0)
    tree.step(30)
    assert heard == ["in", box, "out", box]
    assert not box.is_in_water()


def test_a_body_whose_mask_lacks_its_layer_falls_through_and_stirs_nothing():
    tree, liquid = tank(6, 5, level=2, collision_layer=2)
    box = crate(tree, 3, 3, 1, 1, 100)
    tree.step(200)
    assert (box.position.y, box.is_in_water(), liquid.sleeping) == (pytest.approx(0.5, abs=0.02), False, True)


def test_a_body_that_it_does_not_notice_floats_and_stirs_nothing():
    tree, liquid = tank(6, 5, level=2, collision_mask=2)
    box = crate(tree, 3, 2.6, 1, 0.5, 500)
    tree.step(400)
    assert (box.position.y, box.is_in_water(), liquid.sleeping) == (pytest.approx(2, abs=0.03), True, True)


class Swimmer(tw.CharacterBody2D):
    stroke: tw.Vector2 = tw.Vector2()

    def _physics_process(self, delta):
        self.velocity += (self.stroke * self.is_in_water() + (0, -G)) * delta
        self.move_and_slide()


def mean_height(body):
    """Once it has surfaced."""
    heights = []
    for _ in range(50):
        body.get_tree().step(12)
        heights.append(body.position.y)
    return np.mean(heights[25:])


def test_a_character_floats_swims_under_a_roof_and_makes_waves():
    tree, liquid = tank(12, 7, level=3)
    wall(tree, 6, 4.5, 2, 5)
    wall(tree, 12.5, 3, 1, 8)
    shape = tw.RectangleShape2D((0.6, 0.8))
    swimmer, heard = tree.root.add_child(Swimmer(position=(2, 5), shape=shape, floats=True, mass=336)), []
    for name, signal in (("in", swimmer.entered_water), ("out", swimmer.exited_water)):
        signal.connect(lambda name=name: heard.append(name), transient=True)
    assert mean_height(swimmer) == pytest.approx(3 - 0.7 * 0.8 + 0.4, abs=0.05)
    swimmer.stroke = tw.Vector2(4, -7)
    tree.step(120)
    assert tanks.speeds(liquid).max() > 0.5
    tree.step(180)
    assert (swimmer.position.x > 7, heard) == (True, ["in"])
    swimmer.stroke = tw.Vector2()
    assert mean_height(swimmer) == pytest.approx(2.84, abs=0.1)


def test_a_waterfall_does_not_float_a_character():
    tree, _ = tank(6, 9, open_edges=["left", "right"])
    tree.root.add_child(tw.LiquidTap2D(position=(3, 8.5), rate=4))
    swimmer = tree.root.add_child(Swimmer(position=(3, 0.5), floats=True, mass=600))
    for _ in range(240):
        tree.step()
        assert swimmer.position.y < 1.5


def test_a_crate_leaves_the_liquid_for_a_pond_beneath():
    tree, liquid = tank(6, 4, position=(0, 5), open_edges=["bottom"])
    tree.root.add_child(tw.Water2D(side_view=True, size=(6, 4), level=3))
    liquid.fill(tw.Rect2(0, 6, 6, 2))
    box = crate(tree, 3, 8.3, 1, 0.5, 500)
    tree.step(500)
    assert (liquid.volume, liquid.lost_volume) == (0, 12)
    assert box.position.y == pytest.approx(3.04, abs=0.1)
