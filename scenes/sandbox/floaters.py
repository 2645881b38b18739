"""The things that float in the bay."""

from __future__ import annotations

import tidewright as tw


class Boat(tw.RigidBody2D):
    """Turns towards the way that it is told to go, and opens its throttle once it faces that way."""

    THRUST, RUDDER = 5.0, 14.0
    MAST_FOOT, MAST_HEIGHT = tw.Vector2(0.45, 0.0), 4.0
    HALF_DECK = ((-1.35, 0.0), (-1.35, 0.48), (-0.3, 0.6), (0.6, 0.47), (1.4, 0.0))
    course: tw.Vector2 = tw.Vector2()

    def _physics_process(self, delta: float) -> None:
        if self.course:
            ahead = tw.Vector2.from_angle(self.rotation)
            turn = tw.clamp(ahead.angle_to(self.course), -1.0, 1.0)
            self.apply_torque(self.mass * (turn * self.RUDDER - 4 * self.angular_velocity) * 0.8)
            self.apply_central_force(ahead * (self.mass * self.THRUST * max(ahead.dot(self.course), 0.2)))

    def _draw(self, canvas: tw.Canvas) -> None:
        """Its mast leans as it pitches and rolls, and its lower side is in shade."""
        hull = self.get_component(tw.Hull)
        low = -1.0 if hull.roll > 0 else 1.0
        shade = tw.Color(0.05, 0.1, 0.2, min(2.5 * abs(hull.roll), 0.45))
        canvas.draw_polygon([(x, y * low) for x, y in self.HALF_DECK], shade)
        top = self.MAST_FOOT - tw.Vector2(hull.pitch, hull.roll) * self.MAST_HEIGHT
        canvas.draw_line(self.MAST_FOOT, top, "#3b2a1c", 0.11)
        canvas.draw_polygon([top + (0, 0.16), top - (0.75, 0), top - (0, 0.16)], "#e8503a")
        canvas.draw_circle(top, 0.1, "#fbf1dc")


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
