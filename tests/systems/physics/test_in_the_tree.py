"""Bodies beneath parents, reparented and disabled."""

import pytest
from pytest import approx

import tidewright as tw
from tests.systems.physics.support import block, crate, floor, no_gravity, watch

DISABLED = tw.ProcessMode.DISABLED


def test_a_shot_flies_straight_whatever_its_ship_does(tree):
    no_gravity(tree)
    ship = crate(tree, (0, 0), linear_velocity=(0, 3), angular_velocity=1, rotation=0.5)
    shot = ship.add_child(tw.RigidBody2D(linear_velocity=(10, 0), collision_layer=0, collision_mask=0))
    tree.step(60)
    assert (*shot.global_position, shot.global_rotation) == approx((10, 0, 0.5))


def test_a_parent_that_a_script_moves_drags_only_a_frozen_body(tree):
    floor(tree)
    parent = tree.root.add_child(tw.Node2D())
    resting, held = (parent.add_child(tw.RigidBody2D(position=(x, 0.5), freeze=x > 0)) for x in (0, 3))
    tree.step(60)
    parent.position, parent.rotation = (0, 5), 0.1
    tree.step()
    assert resting.global_position == approx((0, 0.5), abs=0.001) and resting.sleeping
    assert held.position == (3, 0.5)
    resting.position = (0, 0)
    tree.step()
    assert resting.global_position == approx((0, 5), abs=0.01)


def test_reparenting_keeps_motion_and_contacts(tree):
    ground = floor(tree, friction=0)
    holder = tree.root.add_child(tw.Node2D(position=(3, 4), rotation=1, scale=(2, 2)))
    group = tree.root.add_child(tw.Node2D())
    body = group.add_child(tw.RigidBody2D("Crate", position=(0, 0.5), linear_velocity=(2, 0)))
    area = tree.root.add_child(tw.Area2D("Zone", shape=tw.CircleShape2D(9)))
    tree.step(5)
    log = watch(tree, body, area)
    for node in (group, body, ground, area):
        node.reparent(holder)
        assert body.get_colliding_bodies() == [ground] and area.overlaps_body(body)
        tree.step(5)
    assert (*body.global_position, *body.linear_velocity) == approx((50 / 60, 0.5, 2, 0), abs=0.001)
    assert log.heard == []


class Magnet(tw.Area2D):
    log: tuple = ()

    def _ready(self):
        self.body_entered.connect(self.grab)
        self.body_exited.connect(self.lose)

    def grab(self, body):
        self.log += ("in",)
        body.reparent(self)

    def lose(self, body):
        self.log += ("out",)


def test_an_area_that_adopts_a_body_hears_one_entry_and_one_exit(tree):
    no_gravity(tree)
    magnet, later = tree.root.add_child(Magnet()), tree.root.add_child(tw.Area2D("Later"))
    coin, log = crate(tree, (0.4, 0), "Coin"), watch(tree, later)
    tree.step(30)
    magnet.shape = tw.CircleShape2D(2)
    tree.step(5)
    coin.queue_free()
    tree.step(5)
    assert magnet.log == ("in", "out")
    assert [signal for _, signal, other in log.heard if other == "Coin"] == ["body_entered", "body_exited"]


@pytest.mark.parametrize("inherited", [False, True])
def test_a_disabled_body_leaves_the_physics_and_comes_back(tree, inherited):
    tree.root.add_child(tw.Water2D(side_view=True, size=(12, 8), level=3, position=(-6, -3)))
    pool = tree.root.add_child(tw.Node())
    body, trap = (
        pool.add_child(tw.RigidBody2D(linear_velocity=(1, 0))),
        pool.add_child(tw.Area2D(position=(0, 9))),
    )
    wall = pool.add_child(tw.StaticBody2D(position=(0, 7)))
    log, faller = watch(tree, trap), crate(tree, (0, 10))
    for node in [pool] if inherited else pool.get_children():
        node.process_mode = DISABLED
    tree.step(60)
    assert (body.position, body.linear_velocity, body.is_in_water(), log.heard) == ((0, 0), (1, 0), False, [])
    assert faller.position.y < 6 and not tw.intersect_point(tree, wall.position)
    for node in (pool, *pool.get_children()):
        node.process_mode = tw.ProcessMode.INHERIT
    tree.step()
    assert body.position.x > 0 and tw.intersect_point(tree, wall.position)


def test_a_disabled_node_is_not_moved_by_its_velocity_or_its_journey(tree):
    parts = [tw.Velocity(linear=(1, 0))], [tw.Journey([tw.Leg([(0, 0), (5, 0)], 1)])]
    nodes = [tree.root.add_child(tw.Node2D(components=one, process_mode=DISABLED)) for one in parts]
    tree.step(30)
    assert [node.position for node in nodes] == [(0, 0), (0, 0)]


def test_an_area_notices_a_bullet_that_crosses_it_within_a_tick(tree):
    no_gravity(tree)
    log = watch(tree, tree.root.add_child(tw.Area2D("Gate", shape=tw.RectangleShape2D((0.1, 2)))))
    crate(tree, (-7, 0), "Bullet", shape=tw.CircleShape2D(0.1), linear_velocity=(300, 0))
    tree.step(4)
    assert log.heard == [("Gate", "body_entered", "Bullet"), ("Gate", "body_exited", "Bullet")]


def test_shapes_added_one_at_a_time_are_there_for_a_query_and_a_snapshot(tree):
    ground = block(tree, (0, 0), (1, 1))
    ground.add_child(tw.CollisionShape2D(position=(5, 0)))
    assert tw.intersect_point(tree, (5, 0))
    ground.add_child(tw.CollisionShape2D(position=(9, 0)))
    with tw.SceneTree() as fresh:
        fresh.restore(tree.snapshot())
        assert tw.intersect_point(fresh, (9, 0))


@pytest.mark.parametrize("how", ["reset", "disable", "remove"])
def test_a_sleeper_that_is_put_in_mid_air_falls(tree, how):
    floor(tree)
    body = crate(tree, (0, 0.5))
    tree.step(60)
    if how == "disable":
        body.process_mode = DISABLED
    elif how == "remove":
        tree.root.remove_child(body)
    tree.step()
    body.position, body.process_mode = (0, 5), tw.ProcessMode.INHERIT
    body.reset_physics_interpolation()
    if how == "remove":
        tree.root.add_child(body)
    tree.step(90)
    assert body.position.y == approx(0.5, abs=0.002)


@pytest.mark.parametrize("kind", [tw.CharacterBody2D, tw.RigidBody2D])
def test_what_a_body_carries_does_not_push_it(tree, kind):
    no_gravity(tree)
    carrier = tree.root.add_child(kind(children=[tw.RigidBody2D(freeze=True, position=(0.4, 0))]))
    for _ in range(30):
        kind is tw.CharacterBody2D and carrier.move_and_slide()
        tree.step()
    assert carrier.position == (0, 0)


@pytest.mark.parametrize("start", [-7, -3.3, -1])
def test_an_area_notices_a_character_that_dashes_through(tree, start):
    log = watch(tree, tree.root.add_child(tw.Area2D("Gate", shape=tw.RectangleShape2D((0.1, 2)))))
    hero = tree.root.add_child(tw.CharacterBody2D("Hero", position=(start, 0), shape=tw.CircleShape2D(0.05)))
    tree.step()
    hero.move_and_collide((9, 0))
    tree.step(2)
    assert [signal for _, signal, _ in log.heard] == ["body_entered", "body_exited"]
