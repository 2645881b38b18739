"""The bay's props. They are all cosmetic."""

from __future__ import annotations

import tidewright as tw
from tidewright.scenes.sandbox import terrain
from tidewright.scenes.sandbox.bay import Bay

# Picture, width in metres, and places.
PROPS = (
    ("rock_1", 1.5, ((13.4, 25.6), (46.6, 31.4), (53.2, 18.2), (24.2, 20.6))),
    ("rock_2", 2.0, ((14.6, 21.0), (49.4, 21.6), (62.2, 18.6))),
    ("rock_3", 2.5, ((44.4, 34.0), (51.2, 32.0))),
    (
        "bush",
        2.0,
        ((21.6, 22.2), (57.6, 15.6), (60.4, 9.4), (54.6, 33.6), (49.0, 34.6), (56.6, 3.4), (63, 14)),
    ),
    ("hut", 4.0, ((57.4, 11.6), (60.6, 5.2))),
    ("lighthouse", 4.0, ((18.2, 23.4),)),
    ("palm_1", 4.0, ((21.4, 24.6), (54.4, 7.4), (61.2, 15.8), (47.6, 33.4), (62.6, 34.4))),
    ("palm_2", 4.0, ((55.6, 17.6), (53.4, 2.2), (62.8, 9.6), (57.4, 34.8), (62.4, 1.4))),
)


class Scenery(tw.Node2D):
    cosmetic = True

    def _process(self, delta: float) -> None:
        self.modulate = self.get_node("../Bay", Bay).modulate

    def _draw(self, canvas: tw.Canvas) -> None:
        canvas.draw_cached(self._draw_props, self.get_node("../Bay", Bay).dam_standing)

    def _draw_props(self, canvas: tw.Canvas, dam_standing: bool) -> None:
        x, y = terrain.DAM
        canvas.draw_texture("bay/jetty.png", (47.6, 11.0), (6.0, 1.6))
        for offset in (-4.0, -2.0, 2.0, 4.0) if dam_standing else (-4.0, 4.0):
            canvas.draw_texture("bay/dam.png", (x, y + offset), (1.5, 2.0))
            if not dam_standing:
                canvas.draw_texture("bay/rock_1.png", (x - 0.2, y + offset * 0.75), (1.3, 1.3))
        for picture, width, places in PROPS:
            for place in places:
                canvas.draw_texture(f"bay/{picture}.png", place, (width, width))
