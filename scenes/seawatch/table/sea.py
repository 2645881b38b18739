"""The sea that is seen: simulated water over the chart's coast, stirred by the storms of the rules."""

from __future__ import annotations

import numpy as np

import tidewright as tw
from tidewright.scenes.seawatch import look
from tidewright.scenes.seawatch.rules import board
from tidewright.scenes.seawatch.rules.state import Season

CLOUDS, CLOUD_OPACITY = "seawatch.clouds", 0.88
CHART, RIBBON = (43.0, 20.2), (3.2, 0.7)
DEEPEST = 0.5
GUST_TICKS = 6
HEAVE = np.array([0.0005, 0.0014, 0.003, 0.005])
"""By roughness: the most that a gust lifts or lowers in a hex, in m³."""
WHITECAPS = np.array([0.0, 0.007, 0.014, 0.024])
"""By roughness: the m² of foam that a gust leaves in a hex."""
OPEN_SEA = ((0, 6, 5, 10), (5, 7.3, 14, 16.4), (14, 4.7, 19, 18), (19, 2.8, 23.5, 16), (23.5, 3.8, 32, 14.4))
"""Boxes that hold all the chart's clear sea. Water is drawn only there, which halves its cost."""
NAMES = {
    4: (9.675, 16.275),
    22: (23.625, 13.425),
    52: (3.925, 9.9),
    90: (18.475, 7.925),
    97: (26.8, 8.0),
    100: (16.35, 6.95),
}
"""Where each port's ribbon hangs, on whole pixels of a 1280x720 window."""


class SeaStates(tw.Node2D):
    """Each hex's roughness, as crests. The chart's land is drawn over them."""

    roughness: tuple[int, ...] = ()

    def _draw(self, canvas: tw.Canvas) -> None:
        canvas.draw_cached(self._draw_crests, key=self.roughness)

    def _draw_crests(self, canvas: tw.Canvas) -> None:
        for number, level in enumerate(self.roughness, 1):
            if level:
                canvas.draw_texture(f"seawatch/sea_{level}.png", board.CENTRES[number], look.HEX)


class Sea(tw.Node2D):
    def _ready(self) -> None:
        bed = np.where(board.SOUNDINGS > 0, -DEEPEST * (0.35 + 0.65 * board.SOUNDINGS / 9), 0.3)
        water = tw.Water2D("Water", position=board.BED_CORNER, bed=bed, cell_size=board.BED_CELL, level=0.0)
        water.damping, water.friction, water.foam_lifetime = 0.04, 0.3, 1.3
        water.visible = False  # the sprites below draw it
        self.water = self.add_child(water)
        for left, bottom, right, top in OPEN_SEA:
            place, size = ((left + right) / 2, (bottom + top) / 2), (right - left, top - bottom)
            material = tw.ShaderMaterial("sea.glsl", water="../Water")
            self.add_child(tw.Sprite2D(position=place, size=size, material=material))
        self.states = self.add_child(SeaStates())
        self.add_child(tw.Sprite2D(texture="seawatch/chart.png", position=(16, 9), size=CHART))
        self._names = [
            self.add_child(
                tw.Sprite2D(texture=f"seawatch/name_{port}.png", position=place, size=RIBBON, z_index=5)
            )
            for port, place in NAMES.items()
        ]
        self.roughness = np.zeros(len(board.CENTRES), int)
        self._places = np.array(list(board.CENTRES.values())) - board.BED_CORNER
        self._clouds: list[tuple[tuple[int, int], tw.Sprite2D]] = []
        self._rng = np.random.default_rng(1)

    def follow(self, season: Season, seconds: float = 0.0) -> None:
        """Take up a view's weather, the clouds drifting to their places in so many seconds."""
        self.roughness[:], self.states.roughness = season.roughness or 0, season.roughness
        if [eye for eye, _ in self._clouds] == [(storm.x, storm.y) for storm in season.storms]:
            return
        before, self._clouds = self._clouds, []
        for storm in season.storms:
            place = (storm.x / 100, storm.y / 100 + 0.75)
            was = (storm.x - storm.drift_x, storm.y - storm.drift_y)
            if old := next((pair for pair in before if pair[0] == was), None):
                before.remove(old)
            cloud = old[1] if old else self._new_cloud(place, 0.0 if seconds else CLOUD_OPACITY)
            tween = cloud.create_tween().set_parallel().set_trans("sine")
            tween.tween_property(cloud, "position", place, seconds)
            tween.tween_property(cloud, "modulate:a", CLOUD_OPACITY, seconds)
            self._clouds.append(((storm.x, storm.y), cloud))
        for _, cloud in before:
            look.fade_away(cloud, seconds)

    def enlarge_names(self, scale: float) -> None:
        for name in self._names:
            name.scale = (scale, scale)

    def clear_sky(self) -> None:
        for cloud in self.get_tree().get_nodes_in_group(CLOUDS):
            cloud.queue_free()
        self._clouds = []

    def _new_cloud(self, place: tw.Point, opacity: float) -> tw.Sprite2D:
        cloud = tw.Sprite2D(texture="seawatch/storm.png", position=place, size=(1.5, 1.125), groups=[CLOUDS])
        cloud.z_index, cloud.modulate = 1, tw.Color(1, 1, 1, opacity)
        return self.add_child(cloud)

    def _physics_process(self, delta: float) -> None:
        if self.get_tree().tick % GUST_TICKS:
            return
        points = self._places + self._rng.uniform(-0.55, 0.55, (2, *self._places.shape))
        # Water is moved from a trough to a crest, not made: a gust with either end ashore is dropped.
        columns, rows = (points / board.BED_CELL).astype(int).T
        wet = (board.SOUNDINGS[rows, columns] > 1).all(axis=1)
        volumes = HEAVE[self.roughness] * self._rng.uniform(0.3, 1, len(wet)) * wet
        self.water.solver.displace(np.concatenate(points), np.concatenate((volumes, -volumes)))
        self.water.solver.add_foam(np.concatenate(points), np.tile(WHITECAPS[self.roughness], 2))
