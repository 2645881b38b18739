"""A bed from an array, and edges: a swell runs in from the left and breaks on a beach."""

import numpy as np

import tidewright as tw


class Main(tw.Node):
    def _ready(self) -> None:
        y, x = (np.mgrid[:72, :128] + 0.5) * 0.25
        bed = np.clip((x - 12) * 0.13 + (y - 9) ** 2 * 0.006, 0.0, None)
        self.add_child(tw.Water2D("Sea", bed=bed, edges={"left": tw.WaveMaker(height=0.45, period=2.4)}))
