"""Pools on three floors: one spills, the next drains, and a pump lifts the water back to the top."""

import tidewright as tw

FLOW = 0.5  # m³/s


class Pools(tw.Node2D):
    def _ready(self) -> None:
        self.roof = self.pool((3, 12.5), length=9, rim=(2.6, 2.0), show_sky=True)
        self.landing = self.pool((10, 7), length=12, rim=(2.6, 2.6))
        self.cellar = self.pool((6, 0.6), length=23, rim=(3.2, 3.2))
        # Sources are placed in each water's own metres.
        self.roof.sources = (tw.Source((1.5, 0), FLOW, radius=1),)
        self.landing.sources = (tw.Source((10, 0), -FLOW),)
        self.cellar.sources, self.cellar.drains_fall = (tw.Source((1, 0), -FLOW),), False
        for place in ((6, 15.5), (17, 10), (15, 4), (25, 4)):
            self.add_child(tw.RigidBody2D(position=place, children=[tw.Sprite2D(texture="bay/crate.png")]))

    def pool(
        self, position: tuple[float, float], length: float, rim: tuple[float, float], show_sky: bool = False
    ) -> tw.Water2D:
        water = tw.Water2D(side_view=True, position=position, size=(length, 3), level=2, rim=rim, z_index=1)
        water.show_sky, water.draw_below = show_sky, 0.4
        return self.add_child(water)
