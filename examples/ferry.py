"""A ferry that finds its own way. Space works the gate, and F3 goes through the overlays to its path."""

import numpy as np

import tidewright as tw

QUAYS = (3.0, 13.0), (29.0, 13.0)


class Ferry(tw.RigidBody2D):
    crossings: int = 0

    def _ready(self) -> None:
        self.add_child(tw.Sprite2D(texture="bay/boat.png", size=(2, 0.9)))
        self.agent = self.add_child(tw.NavigationAgent2D(draft=0.6, max_speed=4, target_position=QUAYS[1]))
        self.agent.target_reached.connect(self.turn_round)

    def _physics_process(self, delta: float) -> None:
        wanted = self.agent.get_next_velocity()
        through_water = self.linear_velocity - self.get_component(tw.Hull).water_velocity
        self.apply_central_force((wanted - through_water) * (6 * self.mass))
        self.angular_velocity = 4 * tw.Vector2.from_angle(self.rotation).angle_to(wanted) if wanted else 0

    def turn_round(self) -> None:
        self.crossings += 1
        self.agent.target_position = QUAYS[(self.crossings + 1) % 2]


class Gate(tw.StaticBody2D):
    def _physics_process(self, delta: float) -> None:
        if tw.Input.is_action_just_pressed("fire"):
            self.collision_layer ^= 1

    def _draw(self, canvas: tw.Canvas) -> None:
        canvas.draw_rect((-0.25, -3.5), (0.5, 7), "#6b4a32" if self.collision_layer else "#6b4a3240")


class Buoy(tw.PathFollow2D):
    def _physics_process(self, delta: float) -> None:
        self.progress += delta


class Main(tw.Node):
    def _ready(self) -> None:
        y, x = (np.mgrid[:72, :128] + 0.5) * 0.25
        self.add_child(tw.Water2D(bed=np.clip(3.2 - 0.8 * tw.hypot(0.6 * (x - 16), y - 9), 0, 2.4)))
        self.add_child(Gate(position=(16, 14.5), shape=tw.RectangleShape2D((0.5, 7))))
        self.add_child(Ferry("Ferry", position=QUAYS[0], shape=tw.RectangleShape2D((2, 0.9))))
        loop = tw.Curve2D([(25, 3), (30, 3), (25, 3)], [(0, 0), (0, 3), (0, -3)], [(0, 3), (0, -3)])
        buoy = Buoy("Buoy", rotates=False, children=[tw.Sprite2D(texture="bay/buoy.png")])
        self.add_child(tw.Path2D("Round", curve=loop, children=[buoy]))
