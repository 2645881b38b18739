"""Surges: extra water that is poured in at the top of the river, and that the solver carries down."""

from __future__ import annotations

import numpy as np

import tidewright as tw
from tidewright.scenes.icewave import river
from tidewright.scenes.icewave.events import events_of

SPEED = 9.0
"""In m/s: the current's speed plus a wave's."""
WARNING, POURING = 0.7, 0.3
"""The seconds from its announcement to its first water, and from that to its last."""
HALF_WIDTH = 4.0
SPOUT_Y = river.LENGTH - 0.7
_ACROSS = (np.arange(river.COLUMNS) + 0.5) * river.CELL_SIZE
_SPOUTS = np.stack([_ACROSS, np.full(river.COLUMNS, SPOUT_Y)], axis=1)
_FLOW_PER_HEIGHT = 15.0
"""The m²/s at the spouts for each metre of height that is left on the face."""
_FORWARD = 2.0
"""Water that is poured in this much faster than the river makes one wave. Otherwise it makes two."""


class Surge(tw.Component):
    x: float = river.WIDTH / 2
    height: float = 0.1
    """About how high it is when it reaches the face."""
    age: float = 0.0

    @property
    def y(self) -> float:
        """About where its crest is. Until it is poured, that is beyond the top of the river."""
        return SPOUT_Y - SPEED * (self.age - WARNING - POURING / 3)


def send_surge(tree: tw.Tree, x: float, height: float) -> None:
    tree.world.spawn(Surge(x, height))
    events_of(tree).surged.emit(x, height)


def surges_of(tree: tw.Tree) -> list[Surge]:
    return [surge for _, surge in tree.world.query(Surge)]


class SurgeSystem(tw.System):
    stage = tw.Stage.DISTURB_WATER

    def update(self, delta: float) -> None:
        for entity, surge in self.world.query(Surge):
            surge.age += delta
            if 0 < (part := (surge.age - WARNING) / POURING) < 1:
                shape = np.maximum(1 - ((_ACROSS - surge.x) / HALF_WIDTH) ** 2, 0.0) * 4 * part * (1 - part)
                volumes = shape * (surge.height * _FLOW_PER_HEIGHT * river.CELL_SIZE * delta)
                water = river.water_of(self.tree)
                water.displace(_SPOUTS, volumes)
                water.push(_SPOUTS, volumes[:, None] * (0.0, -_FORWARD))
            elif surge.y < river.CREST_Y:
                self.world.despawn(entity)
