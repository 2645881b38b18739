"""A scene that uses all of the solver: a pile, every joint, a lift, a rider, an area and a sleeper."""

import tidewright as tw
from tests.systems.physics.support import SHAPES


class WorksRider(tw.CharacterBody2D):
    def _physics_process(self, delta):
        self.velocity = (
            0.3,
            3 if self.is_on_floor() and self.position.y > 2 else self.velocity.y - 9.81 * delta,
        )
        self.move_and_slide()


class Works(tw.Node2D):
    events: set = set()
    age: int = 0

    def _ready(self):
        add, between = self.add_child, self.get_tree().rng.randf_range
        pit = [(-9, 9), (-8, 0), (-2, -0.5), (8, 0), (9, 9), (10, 9), (10, -2), (-10, -2), (-10, 9)]
        add(tw.StaticBody2D(children=[tw.CollisionPolygon2D(polygon=pit)]))
        pile = [
            add(tw.RigidBody2D(
                position=(between(-6, 0), 1 + k / 2), shape=SHAPES[k % len(SHAPES)], rotation=between(0, 6),
                bounce=0.5 * (k % 3 == 0), mass=between(20, 200), center_of_mass=(0.1 * (k % 2), 0),
                collision_layer=1 + (k % 7 == 0), collision_mask=1 + 2 * (k % 5 == 0),
            ))
            for k in range(24)
        ]  # fmt: skip
        joints = tw.PinJoint2D, tw.WeldJoint2D, tw.GrooveJoint2D, tw.DampedSpringJoint2D, tw.RopeJoint2D
        for k, kind in enumerate(joints):
            add(kind(position=pile[2 * k].position, node_a=pile[2 * k], node_b=pile[2 * k + 1]))
        wheel = add(tw.RigidBody2D(position=(-3, 1.2), shape=tw.RectangleShape2D((2, 0.2))))
        add(tw.PinJoint2D(position=wheel.position, node_b=wheel, motor_enabled=True, motor_target_velocity=2))
        weak = add(
            tw.RopeJoint2D(
                position=pile[-1].position + (0, 1), node_b=pile[-1], max_length=3, break_force=2000
            )
        )
        weak.broken.connect(self.broke)
        lift = add(
            tw.StaticBody2D(position=(4, 1), shape=tw.RectangleShape2D((4, 0.2)), one_way_collision=True)
        )
        lift.create_tween().set_trans("sine").tween_property(lift, "position", (5, 4), 4)
        add(WorksRider(position=(3, 1.7)))
        self.parcel = add(tw.RigidBody2D(position=(5, 1.7)))
        add(tw.RigidBody2D(position=(9.5, 9.5))).sleeping_state_changed.connect(self.slept)
        add(tw.Area2D(position=(-3, 4), shape=tw.CircleShape2D(2))).body_entered.connect(self.entered)
        self.lift = lift

    def _physics_process(self, delta):
        self.age += 1
        if self.age % 50 == 0:
            self.parcel.reparent(self.lift if self.age % 100 else self)

    def broke(self):
        self.events.add("broken")

    def slept(self):
        self.events.add("slept")

    def entered(self, body):
        self.events.add("entered")
