"""The things that float in the bay."""

from __future__ import annotations

import tidewright as tw


class Boat(tw.RigidBody2D):
    """Turns towards the way that it is told to go, and opens its throttle once it faces that way."""

    THRUST, RUDDER = 5.0, 14.0
    course: tw.Vector2 = tw.Vector2()

    def _physics_process(self, delta: float) -> None:
        if self.course:
            ahead = tw.Vector2.from_angle(self.rotation)
            turn = tw.clamp(ahead.angle_to(self.course), -1.0, 1.0)
            self.apply_torque(self.mass * (turn * self.RUDDER - 4 * self.angular_velocity) * 0.8)
            self.apply_central_force(ahead * (self.mass * self.THRUST * max(ahead.dot(self.course), 0.2)))


class Buoy(tw.RigidBody2D):
    """Moored by a slack spring."""

    def _ready(self) -> None:
        self.mooring = self.position

    def _physics_process(self, delta: float) -> None:
        self.apply_central_force((self.mooring - self.position) * (self.mass * 0.8))


def make_crate(position: tw.Vector2, rotation: float, drop_height: float) -> tw.RigidBody2D:
    crate = tw.RigidBody2D(
        "Crate",
        position=position,
        rotation=rotation,
        shape=tw.RectangleShape2D((1.2, 1.2)),
        mass=380.0,
        groups=["crates"],
        components=[tw.Sprite(texture="bay/crate.png", size=(1.2, 1.2)), tw.WaveDrift(gain=4.0)],
        z_index=2,
    )
    crate.get_component(tw.Hull).drop_height = drop_height
    return crate
