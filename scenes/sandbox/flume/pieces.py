"""What a player adds to the flume: stones, crates, ships and fireballs."""

from __future__ import annotations

import math

import tidewright as tw

STONE_PITCH, STONE_RADIUS = 0.5, 0.18
STONE = tw.CapsuleShape2D(STONE_RADIUS, STONE_PITCH + 2 * STONE_RADIUS)
CRATE = tw.RectangleShape2D((0.9, 0.9))
HULL = tw.ConvexPolygonShape2D(
    ((-0.55, -0.28), (0.5, -0.28), (0.86, -0.02), (1.04, 0.42), (-1.04, 0.42), (-0.9, -0.04))
)
MOORING_POST, STERN, MOORING_LENGTH = tw.Vector2(6.2, 8.4), tw.Vector2(-1.0, 0.45), 5.6
GRAVITY = tw.Vector2(0.0, -9.81)
FUSE_DEPTH = 0.6
"""A fireball goes through spray and streams, and bursts this far under a surface."""


def make_stone(start: tw.Vector2, end: tw.Vector2, look: int) -> tw.StaticBody2D:
    """A length of wall. Its round ends overlap its neighbours', so a wall is tight at any bend."""
    return tw.StaticBody2D(
        "Stone",
        position=start.lerp(end, 0.5),
        rotation=(end - start).angle() % math.pi - math.pi / 2,
        shape=STONE,
        groups=["stones"],
        components=[tw.Sprite(texture=f"flume/stone_{look}.png")],
        z_index=3,
    )


def make_crate(position: tw.Vector2, rotation: float, heavy: bool) -> tw.RigidBody2D:
    return tw.RigidBody2D(
        "Crate",
        position=position,
        rotation=rotation,
        shape=CRATE,
        mass=1600.0 if heavy else 330.0,
        groups=["cargo"],
        components=[tw.Sprite(texture="flume/strongbox.png" if heavy else "bay/crate.png", size=CRATE.size)],
    )


def make_ship(position: tw.Vector2, team: str) -> tw.RigidBody2D:
    """Its ballast rights it after a capsize."""
    return tw.RigidBody2D(
        "Ship",
        position=position,
        shape=HULL,
        mass=430.0,
        center_of_mass=(0.0, -0.3),
        angular_damp=1.5,
        groups=["cargo"],
        components=[tw.Sprite(texture=f"duel/ship_{team}.png", size=(2.72, 4.48))],
    )


def moor(ship: tw.RigidBody2D) -> None:
    """Tie a level ship to the pier, which keeps it out of the surf."""
    line = MOORING_POST - (ship.position + STERN)
    rope = tw.RopeJoint2D("Mooring", position=STERN, rotation=line.angle() + math.pi / 2, groups=["moorings"])
    rope.node_a, rope.length, rope.max_length = "..", line.length(), MOORING_LENGTH
    ship.add_child(rope)


def lob(start: tw.Vector2, target: tw.Vector2) -> tw.Vector2:
    """The velocity of a shot that passes through the target."""
    seconds = 0.5 + start.distance_to(target) / 22
    return (target - start) / seconds - GRAVITY * (seconds / 2)


class Shot(tw.Node2D):
    """A fireball from the mortar. It flies in front of the mill, which would shield much of the sea."""

    velocity: tw.Vector2 = tw.Vector2()
    power: float = 1.0

    burst = tw.Signal[tw.Vector2, float, bool]()
    """Where, how hard, and whether in water."""

    def _physics_process(self, delta: float) -> None:
        start = self.position
        self.position += (self.velocity + GRAVITY * (delta / 2)) * delta
        self.velocity += GRAVITY * delta
        self.rotation -= 6 * delta
        tree = self.get_tree()
        hit = tw.intersect_ray(tree, start, self.position, exclude=tree.get_nodes_in_group("mill"))
        here = self.get_node("../Liquid", tw.Liquid2D).sample(self.position)
        if hit or (here.wet and here.surface - self.position.y > FUSE_DEPTH) or self.position.y < 0:
            self.burst.emit(
                hit.position if hit else self.position, self.power, here.surface > self.position.y
            )
            self.queue_free()
