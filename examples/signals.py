"""Signals, a timer and a tween: a bell buoy rings, and the sea answers."""

import tidewright as tw


class Bell(tw.Sprite2D):
    rang = tw.Signal[tw.Vector2]()

    def _ready(self) -> None:
        self.add_child(tw.Timer(wait_time=1.5, autostart=True)).timeout.connect(self.ring)

    def ring(self) -> None:
        self.scale = (1.6, 1.6)
        self.create_tween().tween_property(self, "scale", (1.0, 1.0), 0.5)
        self.rang.emit(self.position)


class Main(tw.Node):
    rings: int = 0

    def _ready(self) -> None:
        self.sea = self.add_child(tw.Water2D())
        bell = self.add_child(Bell(texture="bay/buoy.png", position=(16, 9), size=(1.5, 1.5)))
        bell.rang.connect(self.on_bell_rang)

    def on_bell_rang(self, place: tw.Vector2) -> None:
        self.rings += 1
        self.sea.splash(place, radius=1.2, depth=0.4)
