"""Joints: a motor turns a mill, a weld holds its jib, and a rope, a spring and a groove carry crates."""

import tidewright as tw


class Crane(tw.Node2D):
    def _ready(self) -> None:
        self.add_child(tw.Water2D(side_view=True, level=4))
        sails = self.beam((6, 11), (7, 0.4))
        self.add_child(
            tw.PinJoint2D(position=(6, 11), node_b=sails, motor_enabled=True, motor_target_velocity=1)
        )
        jib = self.beam((17, 11), (6, 0.4))
        self.add_child(tw.WeldJoint2D(position=(14, 11), node_b=jib))
        rope = tw.RopeJoint2D(position=(20, 11), rotation=1.2, length=4, node_a=jib)
        rope.node_b = self.crate(rope.to_global((0, -4)))
        self.add_child(rope)
        spring = tw.DampedSpringJoint2D(position=(15, 11), length=3, stiffness=900, damping=30, node_a=jib)
        spring.node_b = self.crate((15, 8))
        self.add_child(spring)
        groove = tw.GrooveJoint2D(position=(30, 13), rotation=-0.5, length=12, initial_offset=0)
        groove.node_b = self.crate((30, 13))
        self.add_child(groove)

    def beam(self, position: tuple[float, float], size: tuple[float, float]) -> tw.RigidBody2D:
        picture = tw.Sprite2D(texture="bay/crate.png", size=size)
        return self.add_child(
            tw.RigidBody2D(position=position, shape=tw.RectangleShape2D(size), children=[picture])
        )

    def crate(self, position: tuple[float, float]) -> tw.RigidBody2D:
        return self.beam(position, (1, 1))
