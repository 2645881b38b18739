"""A winding river 2 km long, and a camera that follows a boat along it. Only what is in view is drawn."""

import numpy as np

import tidewright as tw

LENGTH, WIDTH, CELL = 2000.0, 48.0, 0.25
LEVEL = 1.5


def middle(x: np.ndarray) -> np.ndarray:
    """The river's y at each x."""
    return WIDTH / 2 + 9 * tw.sin(x / 21) + 4 * tw.sin(x / 57)


def ground(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """A channel about 10 m wide, between rolling meadows."""
    out = (y - middle(x)) / (5 + tw.sin(x / 13))
    meadow = 3 + 0.5 * tw.sin(x / 7) * tw.sin(y / 5)
    return meadow * out * out / (1 + out * out)


class Boat(tw.RigidBody2D):
    def _physics_process(self, delta: float) -> None:
        ahead = tw.Vector2.from_angle(self.rotation)
        self.apply_central_force(ahead * (tw.Input.get_axis("down", "up") * 3000))
        self.apply_torque(tw.Input.get_axis("right", "left") * 2500)


class Main(tw.Node):
    def _ready(self) -> None:
        x, y = np.arange(CELL / 2, LENGTH, CELL), np.arange(CELL / 2, WIDTH, CELL)
        self.add_child(tw.Water2D("River", bed=ground(x, y[:, None]), cell_size=CELL, level=LEVEL))

        boat = self.add_child(Boat(position=(33, 35.2), shape=tw.RectangleShape2D((2.9, 1.3))))
        boat.add_component(tw.Drag(along=0.6, across=3.0))
        boat.add_child(tw.Sprite2D(texture="bay/boat.png"))
        limits = {"limit_left": 0, "limit_right": LENGTH, "limit_bottom": 0, "limit_top": WIDTH}
        boat.add_child(tw.Camera2D(position_smoothing_speed=3, **limits))
