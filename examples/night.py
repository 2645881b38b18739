"""A river at night. The boat's lantern and those on the banks glint on the waves, and rocks cast shadows."""

import numpy as np

import tidewright as tw


def ground(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    out = (y - 9 - 2 * tw.sin(x / 6)) / 5.5
    return 3.2 * out * out / (1 + out * out) + 0.08 * tw.sin(x / 1.3) * tw.sin(y)


def solid(texture: str, place: tw.Point, size: float) -> tw.StaticBody2D:
    look = tw.Sprite2D(texture=f"bay/{texture}.png", size=(size, size))
    parts = [look, tw.LightOccluder2D()]
    return tw.StaticBody2D(position=place, shape=tw.CircleShape2D(0.36 * size), children=parts)


def lantern(color: str, place: tw.Point, radius: float = 9) -> tw.PointLight2D:
    glow = tw.Sprite2D(texture="fx/glow.png", size=(1.1, 1.1), modulate=color, additive=True, unshaded=True)
    return tw.PointLight2D(position=place, color=color, radius=radius, flicker=0.12, children=[glow])


class Boat(tw.RigidBody2D):
    def _physics_process(self, delta: float) -> None:
        ahead = tw.Vector2.from_angle(self.rotation)
        self.apply_central_force(ahead * (tw.Input.get_axis("down", "up") * 3000))
        self.apply_torque(tw.Input.get_axis("right", "left") * 2500)


class Main(tw.Node):
    def _ready(self) -> None:
        x, y = np.arange(0.125, 32, 0.25), np.arange(0.125, 18, 0.25)
        self.add_child(tw.Water2D(bed=ground(x, y[:, None]), cell_size=0.25, level=1.5))
        self.add_child(tw.CanvasModulate(color="#26345e"))
        for place, size in ((15.5, 12.3), 1.8), ((17.5, 7.4), 1.3), ((24.5, 5.5), 1.5), ((4.5, 7), 1.2):
            self.add_child(solid("rock_1", place, size))
        for place in (3, 3), (10.5, 2.6), (21, 16), (29.5, 14.8):
            self.add_child(solid("bush", place, 2.2))
        self.add_child(solid("hut", (26.5, 15.5), 3))
        self.add_child(lantern("#ffb060", (24.5, 11.2)))
        self.add_child(lantern("#ff9a50", (7.5, 6)))
        boat = self.add_child(Boat(position=(4, 10.5), shape=tw.RectangleShape2D((2.9, 1.3))))
        boat.add_component(tw.Drag(along=0.6, across=3.0))
        boat.add_child(tw.Sprite2D(texture="bay/boat.png"))
        boat.add_child(lantern("#ffd9a0", (1.1, 0), radius=11))
