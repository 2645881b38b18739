import itertools

import pytest
from pytest import approx

import tidewright as tw
from tests.systems.physics.support import block, crate, floor, no_gravity, watch


@pytest.mark.parametrize(
    ("mask", "layer", "rests"), [(1, 1, True), (1, 2, False), (6, 2, True), (0, 1, False)]
)
def test_only_a_bodys_own_mask_decides_whether_a_floor_stops_it(tree, mask, layer, rests):
    floor(tree, collision_layer=layer, collision_mask=0)
    body = crate(tree, (0, 1), collision_mask=mask)
    tree.step(60)
    assert (body.position.y > 0) == rests


def test_a_body_cannot_push_one_that_does_not_notice_it(tree):
    no_gravity(tree)
    seeing = crate(tree, (0, 0), "Seeing", collision_mask=2, linear_velocity=(3, 0))
    blind = crate(tree, (2, 0), "Blind", collision_layer=2, collision_mask=0)
    log = watch(tree, seeing, blind)
    tree.step(90)
    assert blind.position == (2, 0)
    assert seeing.position.x == approx(1, abs=0.01)
    assert log.heard == [("Seeing", "body_entered", "Blind")]


def test_a_mask_can_change_during_a_contact(tree):
    floor(tree)
    log = watch(tree, body := crate(tree, (0, 0.5), "Crate"))
    tree.step(5)
    body.set_collision_mask_value(1, False)
    tree.step(40)
    assert body.position.y < -1
    assert [signal for _, signal, _ in log.heard] == ["body_entered", "body_exited"]


def test_many_combinations_of_layers(tree):
    cases = list(itertools.product(range(8), repeat=2))
    bodies = []
    for index, (mask, layer) in enumerate(cases):
        block(tree, (3 * index, -0.5), (2, 1), collision_layer=layer, collision_mask=index)
        bodies.append(crate(tree, (3 * index, 0.6), collision_mask=mask, collision_layer=layer))
    tree.step(45)
    assert [body.position.y > 0 for body in bodies] == [bool(mask & layer) for mask, layer in cases]


def test_an_area_signals_a_body_that_falls_through_it(tree):
    area = tree.root.add_child(tw.Area2D("Zone", shape=tw.CircleShape2D(1)))
    body, log = crate(tree, (0, 2), "Crate"), watch(tree, area)
    crate(tree, (0.2, 2), collision_layer=2, collision_mask=0)
    tree.step(35)
    assert area.get_overlapping_bodies() == [body]
    assert area.overlaps_body(body)
    tree.step(45)
    assert log.heard == [("Zone", "body_entered", "Crate"), ("Zone", "body_exited", "Crate")]
    assert body.linear_velocity == approx((0, -9.81 * 80 / 60))


def test_areas_notice_areas_static_bodies_and_characters(tree):
    area = tree.root.add_child(tw.Area2D("Zone"))
    other = tree.root.add_child(tw.Area2D("Other", position=(0.5, 0), collision_mask=0))
    tree.root.add_child(tw.Area2D("Hidden", monitorable=False))
    tree.root.add_child(tw.CharacterBody2D("Hero"))
    floor(tree)
    log = watch(tree, area, other)
    tree.step(130)
    assert area.get_overlapping_areas() == [other]
    other.position = (5, 5)
    tree.step()
    area.monitoring = False
    tree.step()
    assert [entry[1:] for entry in log.heard] == [
        ("area_entered", "Other"), ("body_entered", "Hero"), ("body_entered", "Floor"),
        ("area_exited", "Other"), ("body_exited", "Hero"), ("body_exited", "Floor"),
    ]  # fmt: skip


def test_an_area_follows_a_mirrored_and_scaled_parent(tree):
    hero = tree.root.add_child(tw.Node2D(scale=(-2, 2)))
    area = hero.add_child(tw.Area2D(position=(1, 0)))
    behind, _ = block(tree, (-3.3, 0), (1, 1)), block(tree, (2, 0), (1, 1))
    tree.step()
    assert area.get_overlapping_bodies() == [behind]


def test_a_body_that_leaves_the_tree_exits_while_it_is_still_valid(tree):
    log = watch(tree, area := tree.root.add_child(tw.Area2D("Zone")))
    body = block(tree, (0, 0), (1, 1), "Box")
    tree.step()
    body.free()
    assert area.get_overlapping_bodies() == []
    tree.step(2)
    assert log.heard == [("Zone", "body_entered", "Box"), ("Zone", "body_exited", "Box")]


class Mine(tw.RigidBody2D):
    how = "queue_free"

    def _ready(self):
        self.body_entered.connect(self.explode)

    def explode(self, other):
        if isinstance(other, tw.RigidBody2D):
            getattr(other, self.how)()
            getattr(self, self.how)()


@pytest.mark.parametrize("how", ["free", "queue_free"])
def test_bodies_can_be_freed_inside_contact_signals(tree, how):
    floor(tree)
    mine = tree.root.add_child(Mine(position=(0, 0.5), how=how))
    victim, bystander = crate(tree, (1, 0.5), "Victim"), crate(tree, (2, 0.5), "Bystander")
    log = watch(tree, bystander)
    tree.step(70)
    assert not tw.is_instance_valid(mine)
    assert not tw.is_instance_valid(victim)
    about_victim = [signal for _, signal, other in log.heard if other == "Victim"]
    assert about_victim == ([] if how == "free" else ["body_entered", "body_exited"])
    assert [body.name for body in bystander.get_colliding_bodies()] == ["Floor"]


def test_a_box_of_lines_slides_down_a_line_as_a_solid_one_would(tree):
    corners, slope = ((-1, 0), (1, 0), (1, 1), (-1, 1)), 0.4
    down = tw.Vector2.from_angle(-slope)
    tree.root.add_child(tw.StaticBody2D(shape=tw.SegmentShape2D(down * -5, down * 50), friction=0.1))
    shape = tw.ChainShape2D(corners, closed=True)
    box = tree.root.add_child(
        tw.RigidBody2D(shape=shape, position=(0, 0.05), rotation=0.02 - slope, mass=200, friction=0.1)
    )
    tree.step(120)
    assert box.position.dot(down) == pytest.approx(9.81 * (tw.sin(slope) - 0.1 * tw.cos(slope)) * 2, rel=0.05)
