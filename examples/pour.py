"""Liquid that pours. A tap fills a bucket until it tips. Click, or press Space, to make a splash."""

import tidewright as tw

OUTLINE = ((-1.6, 2.2), (-1.1, -1.0), (1.1, -1.0), (2.2, 2.2))


class Main(tw.Node):
    def _ready(self) -> None:
        self.liquid = self.add_child(tw.Liquid2D(size=(32, 18), level=3, z_index=1))
        self.add_child(tw.LiquidTap2D(position=(12, 16), rate=2, color="#ff4f8b"))
        self.add_child(tw.LiquidDrain2D(position=(31, 0), rate=2))

        # Its weight hangs under the pin, so it stands upright until the liquid makes it top-heavy.
        bucket = tw.RigidBody2D(position=(12, 11), shape=tw.ChainShape2D(OUTLINE), mass=5000, angular_damp=1)
        bucket.center_of_mass = (0, -0.9)
        bucket.add_child(tw.Line2D(points=OUTLINE, width=0.2, default_color="#d39a58", z_index=2))
        self.add_child(bucket)
        self.add_child(tw.PinJoint2D(position=(12, 11), node_b=bucket))

        for x in (6, 18, 24):
            crate = self.add_child(tw.RigidBody2D(position=(x, 4), mass=400))
            crate.add_child(tw.Sprite2D(texture="bay/crate.png"))

    def _input(self, event: tw.InputEvent) -> None:
        if event.is_action_pressed("fire"):
            self.liquid.explode(tw.Input.get_pointer() or (22, 2))
