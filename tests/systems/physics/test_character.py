import math

import numpy as np
import pytest
from pytest import approx

import tidewright as tw
from tests.systems.physics.support import block, crate, floor, no_gravity

SHAPES = [tw.RectangleShape2D((0.6, 1)), tw.CapsuleShape2D(0.3, 1), tw.CircleShape2D(0.5)]


class Walker(tw.CharacterBody2D):
    pace = 0.0
    airborne = 0

    def _physics_process(self, delta):
        self.velocity = (self.pace, self.velocity.y - 9.81 * delta)
        self.move_and_slide()
        self.airborne += not self.is_on_floor()


def walker(tree, position, **properties):
    return tree.root.add_child(Walker(position=position, **properties))


def ramp(tree, angle):
    """Rises to the right from (2, 0)."""
    points = [(2, 0), (22, 0), (22, 20 * math.tan(angle))]
    return tree.root.add_child(tw.StaticBody2D(shape=tw.ConvexPolygonShape2D(points)))


@pytest.mark.parametrize("shape", SHAPES)
def test_it_lands_crosses_tiles_and_stops_at_a_wall(tree, shape):
    for x in range(8):
        block(tree, (x, -0.5), (1, 1))
    wall, hero = block(tree, (7, 2), (1, 4)), walker(tree, (0, 1), shape=shape)
    tree.step(30)
    assert hero.is_on_floor() and hero.velocity == (0, 0)
    hero.pace, hero.airborne = 3, 0
    tree.step(60)
    assert hero.position == approx((3, 0.5), abs=0.005)
    assert not hero.is_on_wall()
    tree.step(90)
    assert hero.is_on_wall() and hero.airborne == 0
    assert (*hero.get_wall_normal(), *hero.velocity) == approx((-1, 0, 0, 0))
    assert wall in [hero.get_slide_collision(k).collider for k in range(hero.get_slide_collision_count())]


def test_a_ceiling_ends_a_jump_along_a_wall(tree):
    floor(tree), block(tree, (0, 2.5), (9, 1)), block(tree, (1, 1), (1, 2))
    hero = walker(tree, (0, 0.5), pace=2)
    tree.step(5)
    hero.velocity = (0, 14)
    tree.step(5)
    assert hero.is_on_ceiling() and hero.is_on_wall() and not hero.is_on_floor()
    assert (hero.position.y, hero.velocity.y) == approx((1.5, 0), abs=0.003)
    tree.step(40)
    assert hero.is_on_floor()


@pytest.mark.parametrize("shape", SHAPES)
def test_it_climbs_stands_on_and_descends_a_slope_without_leaving_it(tree, shape):
    floor(tree), ramp(tree, 0.5)
    hero = walker(tree, (0, 0.5), shape=shape, pace=4)
    tree.step(100)
    assert hero.position.y > 2
    assert hero.get_floor_normal() == approx((-math.sin(0.5), math.cos(0.5)))
    hero.pace, stood = 0, hero.position
    tree.step(60)
    assert hero.position == approx(stood, abs=0.002)
    hero.pace = -4
    tree.step(100)
    assert hero.position.y == approx(0.5, abs=0.003)
    assert hero.airborne == 0


@pytest.mark.parametrize("shape", SHAPES)
def test_a_steep_slope_is_a_wall(tree, shape):
    floor(tree), ramp(tree, 1.0)
    climber = walker(tree, (0, 0.5), shape=shape, pace=4, collision_layer=0)
    faller = walker(tree, (4, 5), shape=shape, collision_layer=0)
    tree.step(150)
    assert climber.is_on_wall() and climber.airborne == 0
    assert (climber.position.y, faller.position.y) == approx((0.5, 0.5), abs=0.005)


def test_it_slides_down_a_slope_if_told_to(tree):
    ramp(tree, 0.5)
    hero = tree.root.add_child(tw.CharacterBody2D(position=(12, 6.3), floor_stop_on_slope=False))
    for _ in range(60):
        hero.velocity += (0, -9.81 / 60)
        hero.move_and_slide()
    assert hero.velocity.length() == approx(9.81 * math.sin(0.5), rel=0.02)


def test_move_and_collide_never_tunnels(tree):
    line = tree.root.add_child(tw.StaticBody2D(shape=tw.SegmentShape2D((5, -9), (5, 9))))
    hero = tree.root.add_child(tw.CharacterBody2D(velocity=(9, 9)))
    tree.step()
    assert hero.move_and_collide((1000, 0), test_only=True).collider is line
    assert hero.position == (0, 0)
    hit = hero.move_and_collide((1000, 0))
    assert (*hero.position, *hit.position, *hit.normal) == approx((4.499, 0, 5, 0, -1, 0))
    assert hit.travel + hit.remainder == approx((1000, 0))
    hero.collision_mask = 2
    assert hero.move_and_collide((3, 0)) is None


def test_from_above_everything_is_a_wall(tree):
    floor(tree)
    hero = tree.root.add_child(tw.CharacterBody2D(position=(0, 0.6), up_direction=(0, 0), velocity=(6, -12)))
    assert hero.move_and_slide()
    assert hero.is_on_wall() and not hero.is_on_floor()
    assert (hero.position.x, *hero.velocity) == approx((0.1, 6, 0))


@pytest.mark.parametrize("velocity", [(2, 0), (1, 3), (-1, -3)])
def test_it_rides_a_platform(tree, velocity):
    platform = block(tree, (0, -0.5), (3, 1), components=[tw.Velocity()])
    hero = walker(tree, (0, 0.5))
    tree.step(2)
    platform.get_component(tw.Velocity).linear = velocity
    tree.step(60)
    assert hero.position == approx(tw.Vector2(0, 0.5) + velocity, abs=0.005)
    assert hero.airborne == 0


def test_it_pushes_crates_that_it_does_not_notice(tree):
    no_gravity(tree)
    box, hero = (
        crate(tree, (2, 0), collision_layer=2),
        tree.root.add_child(tw.CharacterBody2D(velocity=(2, 0))),
    )
    for _ in range(60):
        hero.move_and_slide()
        tree.step()
    assert box.position.x == approx(3, abs=0.05)


def test_it_walks_over_a_rolling_bed(tree):
    tree.root.add_child(tw.Water2D(side_view=True, level=0, bed=1 + 0.5 * np.sin(np.arange(80) / 4)))
    hero = walker(tree, (1, 2.2), shape=SHAPES[1])
    tree.step(30)
    hero.pace, hero.airborne = 4, 0
    tree.step(200)
    assert hero.position.x > 12.5
    assert hero.airborne == 0


def test_it_can_float(tree):
    tree.root.add_child(
        tw.Water2D(
            side_view=True, size=(12, 0), level=2, edges={"left": tw.Absorbing(), "right": tw.Absorbing()}
        )
    )
    hero, events = walker(tree, (6, 2.7), floats=True, mass=500), []
    hero.entered_water.connect(lambda: events.append("in"), transient=True)
    tree.step(360)
    assert events == ["in"]
    assert hero.position.y == approx(2, abs=0.08)
