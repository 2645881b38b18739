"""Bodies that scripts move, one-way shapes, and what rides on them."""

import pytest
from pytest import approx

import tidewright as tw
from tests.systems.physics.support import block, crate, floor, no_gravity


class Rider(tw.CharacterBody2D):
    def _physics_process(self, delta):
        self.velocity = (0 if self.is_on_floor() else self.velocity.x, self.velocity.y - 9.81 * delta)
        self.move_and_slide()


class Mover(tw.Node):
    way = (0, 0)

    def _physics_process(self, delta):
        self.get_parent().position += tw.Vector2(*self.way) * delta


def set_moving(lift, how, way):
    if how == "tween":
        lift.create_tween().tween_property(lift, "position", tw.Vector2(*way) * 2, 2).as_relative()
    elif how == "animation":
        track = tw.PropertyTrack(
            ".:position", [(0, lift.position), (2, lift.position + tw.Vector2(*way) * 2)]
        )
        lift.add_child(tw.AnimationPlayer(animations={"go": tw.Animation([track])})).play("go")
    elif how == "script":
        lift.add_child(Mover(way=way))
    else:
        (lift.get_parent() if how == "parent" else lift).add_component(tw.Velocity(linear=way))


@pytest.fixture
def lift(tree):
    shape = tw.RectangleShape2D((8, 0.3))
    return tree.root.add_child(tw.Node2D()).add_child(tw.StaticBody2D(shape=shape, position=(0, -0.15)))


@pytest.mark.parametrize("way", [(3, 0), (0, 3)])
def test_a_tweened_lift_carries_a_crate(tree, lift, way):
    body = crate(tree, (0, 0.5))
    tree.step(60)
    lift.create_tween().set_trans("sine").tween_property(lift, "position", way, 2).as_relative()
    for _ in range(122):
        tree.step()
        assert body.position - lift.position == approx((0, 0.65), abs=0.002)


@pytest.mark.parametrize("how", ["tween", "animation", "script", "velocity", "parent"])
@pytest.mark.parametrize("way", [(0, 4), (3, -2)])
@pytest.mark.parametrize("one_way", [False, True])
def test_however_a_lift_is_moved_its_riders_never_lag(tree, lift, how, way, one_way):
    lift.one_way_collision = one_way
    hero, body = tree.root.add_child(Rider(position=(-2, 0.51))), crate(tree, (2, 0.5))
    tree.step(60)
    set_moving(lift, how, way)
    for _ in range(100):
        tree.step()
        assert hero.position - lift.global_position == approx((-2, 0.65), abs=0.002)
        assert body.position.y - lift.global_position.y > 0.64
    assert body.linear_velocity == approx(way, abs=0.001)
    assert hero.get_platform_velocity() == approx(way)


@pytest.mark.parametrize(("leave", "behind"), [("add_velocity", 0), ("do_nothing", 4)])
def test_a_character_keeps_its_platforms_velocity_in_a_jump(tree, leave, behind):
    deck = block(tree, (0, -0.15), (20, 0.3), components=[tw.Velocity(linear=(4, 0))])
    hero = tree.root.add_child(Rider(position=(0, 0.51), platform_on_leave=leave))
    tree.step(20)
    before, hero.velocity = hero.position.x - deck.position.x, (0, 5)
    tree.step(100)
    assert before - (hero.position.x - deck.position.x) == approx(behind, abs=0.1)


def test_a_character_rides_a_raft_without_holding_it_down_or_back(tree):
    tree.root.add_child(tw.Water2D(side_view=True, size=(40, 8), level=3))
    outline = [(-2, -0.3), (2, -0.3), (2, 0.8), (1.8, 0.8), (1.8, 0.3), (-1.8, 0.3), (-1.8, 0.8), (-2, 0.8)]
    rafts = [
        crate(
            tree, (x, 2), shape=tw.ConcavePolygonShape2D(outline), lock_rotation=True, linear_velocity=(1, 0)
        )
        for x in (10, 30)
    ]
    for raft in rafts:
        raft.remove_component(tw.Wake)
    hero = tree.root.add_child(Rider(position=(8.71, 2.802)))
    tree.step(300)
    assert rafts[0].position + (20, 0) == approx(rafts[1].position, abs=0.02)
    assert hero.is_on_floor() and hero.position.y == approx(rafts[0].position.y + 0.8, abs=0.003)


def test_a_crate_rests_on_a_characters_head_and_a_wall_pushes_it_at_once(tree):
    floor(tree)
    hero, hat = tree.root.add_child(Rider(position=(0, 0.501))), crate(tree, (0, 2))
    tree.step(120)
    assert (*hero.position, hat.position.y) == approx((0, 0.501, 1.5), abs=0.003)
    wall = block(tree, (-1, 0.4), (0.1, 0.6), components=[tw.Velocity(linear=(3, 0))])
    tree.step(30)
    assert hero.position.x - wall.position.x == approx(0.551, abs=0.001)


def test_a_teleported_wall_flings_nothing_and_a_swung_paddle_does(tree):
    no_gravity(tree)
    wall, passed = block(tree, (-5, 0), (1, 1)), crate(tree, (0, 0))
    nudged, beside = block(tree, (0, 9), (1, 1)), crate(tree, (1.1, 9))
    paddle, ball = (
        block(tree, (0, 20), (4, 0.1)),
        crate(tree, (1.5, 20.5), shape=tw.CircleShape2D(0.1), friction=0),
    )
    tree.step()
    wall.position, nudged.position = (5, 0), (0.3, 9)
    nudged.reset_physics_interpolation()
    paddle.create_tween().tween_property(paddle, "rotation", 0.8, 0.1)
    tree.step(30)
    assert passed.position == (0, 0)
    assert (beside.position.x, beside.linear_velocity.x) == approx((1.3, 0), abs=0.005)
    assert 12 < ball.linear_velocity.length() < 20


@pytest.mark.parametrize("shape", [tw.RectangleShape2D((4, 0.3)), tw.SegmentShape2D((-2, 0.15), (2, 0.15))])
@pytest.mark.parametrize(("speed", "height"), [(4, -1.5), (5.9, -1.5), (7, 0.65), (12, 0.65)])
def test_a_one_way_platform_lets_things_up_and_not_down(tree, shape, speed, height):
    block(tree, (0, -2.5), (9, 1))
    tree.root.add_child(tw.StaticBody2D(children=[tw.CollisionShape2D(shape=shape, one_way_collision=True)]))
    body = crate(tree, (-1, -1.5), linear_velocity=(0, speed))
    hero = tree.root.add_child(Rider(position=(1, -1.499), velocity=(0, speed)))
    tree.step(180)
    assert (body.position.y, hero.position.y) == approx((height, height), abs=0.003)


def test_a_one_way_shape_turns_with_its_body_and_stops_a_bullet(tree):
    no_gravity(tree)
    block(tree, (0, 0), (9, 0.1), one_way_collision=True, rotation=1.5707963)
    ball = tw.CircleShape2D(0.1)
    stopped, let = (crate(tree, (x, x), shape=ball, linear_velocity=(-100 * x, 0)) for x in (-3, 3))
    tree.step(3)
    assert (stopped.position.x, let.position.x) == approx((-0.15, -12), abs=0.002)


def test_a_rising_one_way_lift_catches_a_falling_character(tree):
    block(tree, (0, -3), (4, 0.1), one_way_collision=True, components=[tw.Velocity(linear=(0, 6))])
    heroes = [tree.root.add_child(Rider(position=(0, k / 13), collision_layer=0)) for k in range(13)]
    tree.step(60)
    assert [hero.position.y for hero in heroes] == approx([3.551] * 13, abs=0.002)


@pytest.mark.parametrize("rate", [12, 16, 40])
def test_a_fast_flipper_strikes_the_ball(tree, rate):
    flipper = block(tree, (0, 0), (4, 0.1))
    ball = crate(tree, (1.2, 0.15), shape=tw.CircleShape2D(0.1))
    tree.step(40)
    flipper.create_tween().tween_property(flipper, "rotation", 1, 1 / rate)
    tree.step(10)
    assert ball.linear_velocity.length() > rate and ball.position.y > 1


@pytest.mark.parametrize("wait", [10, 90])
def test_a_body_that_is_moved_into_a_one_way_platform_drops_through(tree, wait):
    floor(tree, one_way_collision=True)
    body = crate(tree, (0, 0.5))
    tree.step(wait)
    body.position -= (0, 0.02)
    tree.step(60)
    assert body.position.y < -4


@pytest.mark.parametrize("speed", [3, 15, 28])
@pytest.mark.parametrize("how", ["tween", "velocity"])
def test_a_thin_fast_wall_pushes_a_character_along(tree, speed, how):
    block(tree, (0, -0.5), (200, 1))
    wall = tree.root.add_child(tw.StaticBody2D(position=(-2, 0), shape=tw.SegmentShape2D((0, 0), (0, 2))))
    hero = tree.root.add_child(Rider(position=(0, 0.501), shape=tw.CapsuleShape2D()))
    tree.step(5)
    set_moving(wall, how, (speed, 0))
    tree.step(60)
    assert hero.position.x - wall.position.x == approx(0.251, abs=0.002)
