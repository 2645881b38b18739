"""The bay's water, with its dam and its weather."""

from __future__ import annotations

from typing import Any

import numpy as np

import tidewright as tw
from tidewright.scenes.sandbox import terrain

SWELL = tw.WaveMaker(height=0.16, period=3.2, choppiness=0.3, level=0.0)
STORM_SEA = tw.WaveMaker(height=1.0, period=2.8, choppiness=0.45, level=0.0)
STORM_WIND = tw.Vector2(17.0, 5.0)
STORM_LIGHT = "#b4bfd2"
STORM_RISE_TIME = 3.0


class Bay(tw.Water2D):
    dam_standing: bool = True
    stormy: bool = False
    storm: float = 0.0
    """How far the wind has risen, from 0 to 1."""

    dam_changed = tw.Signal[bool]()

    def __init__(self, name: str | None = None, **properties: Any) -> None:
        bed = terrain.natural_bed()
        bed = np.where(terrain.dam_cells(), np.maximum(bed, terrain.dam_crest()), bed)
        sea = tw.Absorbing(level=0.0)
        super().__init__(name, **properties)
        self.bed, self.initial_depth = bed, np.maximum(terrain.starting_level() - bed, 0.0)
        self.cell_size, self.level, self.friction = terrain.CELL_SIZE, 0.0, 0.006
        self.edges = {"left": SWELL, "bottom": sea, "top": sea}
        self.foam_lifetime = 1.4
        self.sources = (tw.Source((61.0, 27.0), rate=1.4, radius=1.5),)

    def set_dam(self, standing: bool) -> None:
        if standing != self.dam_standing:
            self.dam_standing, natural = standing, terrain.natural_bed()
            wanted = np.maximum(natural, terrain.dam_crest()) if standing else natural
            self.solver.bed = np.where(terrain.dam_cells(), wanted, self.solver.bed)
            self.dam_changed.emit(standing)

    def set_storm(self, stormy: bool) -> None:
        self.stormy = stormy
        self.edges = {"left": STORM_SEA if stormy else SWELL}

    def _physics_process(self, delta: float) -> None:
        storm = tw.clamp(self.storm + delta / STORM_RISE_TIME * (1 if self.stormy else -1), 0.0, 1.0)
        if storm != self.storm:
            self.storm, self.wind = storm, STORM_WIND * storm
            self.modulate = tw.Color().lerp(STORM_LIGHT, storm)
