"""A boat on water, steered by keys or a pad. F3 shows the overlays, and the match is recorded."""

import tidewright as tw


class Boat(tw.RigidBody2D):
    def _physics_process(self, delta: float) -> None:
        ahead = tw.Vector2.from_angle(self.rotation)
        self.apply_central_force(ahead * (tw.Input.get_axis("down", "up") * 3000))
        self.apply_torque(tw.Input.get_axis("right", "left") * 2500)


class Main(tw.Node):
    def _ready(self) -> None:
        self.add_child(tw.Water2D())
        boat = self.add_child(Boat(position=(8, 9), shape=tw.RectangleShape2D((2.9, 1.3))))
        boat.add_component(tw.Drag(along=0.6, across=3.0))
        boat.add_child(tw.Sprite2D(texture="bay/boat.png"))
