"""The same water as a lit surface from a tilted camera, with a sprite standing on it."""

import tidewright as tw


class View(tw.HeightField2D):
    cosmetic = True

    def _ready(self) -> None:
        self.ship = self.add_child(tw.Sprite2D(texture="duel/ship_red.png"))

    def _process(self, delta: float) -> None:
        self.ship.global_position = self.project((14, 7))


class Main(tw.Node):
    def _ready(self) -> None:
        edges = {"left": tw.WaveMaker(height=0.6, period=3.0, choppiness=0.3), "right": tw.Absorbing()}
        self.add_child(tw.Water2D("Sea", size=(24, 14), level=1.5, edges=edges, visible=False))
        self.add_child(View(water="../Sea", position=(16, 10), focus_height=1.5, yaw=0.25))
