"""Slabs of ice that the current carries down."""

from __future__ import annotations

import tidewright as tw
from tidewright.scenes.icewave import river
from tidewright.scenes.icewave.riding import topple
from tidewright.scenes.icewave.surfer import Phase, surfers_of

RADIUS, REACH = 0.5, 0.7
"""Of the ice, and from its middle to that of a board that it hits."""
THICKNESS = 0.2
"""A board this far above the water passes over."""
WARNING = 0.5
"""The seconds for which one is announced before it enters."""


class Floe(tw.Component):
    position: tw.Vector2 = tw.Vector2()
    surface: float = 0.0
    age: float = 0.0


def send_floe(tree: tw.Tree, x: float) -> None:
    tree.world.spawn(Floe(tw.Vector2(x, river.LENGTH - RADIUS)))


def floes_of(tree: tw.Tree) -> list[Floe]:
    return [floe for _, floe in tree.world.query(Floe)]


class FloeSystem(tw.System):
    stage = tw.Stage.COLLIDE

    def update(self, delta: float) -> None:
        for entity, floe in self.world.query(Floe):
            floe.age += delta
            if floe.age < WARNING:
                continue
            found = river.water_of(self.tree).sample([floe.position])
            floe.position += tw.Vector2(*found.velocity[0].tolist()) * delta
            floe.surface = float(found.surface[0])
            if floe.position.y < river.CREST_Y + river.reach_of(self.tree).bend(floe.position.x):
                self.world.despawn(entity)
            for surfer in surfers_of(self.tree):
                low = surfer.phase is Phase.RIDING or surfer.height - surfer.surface < THICKNESS
                if surfer.afloat and low and surfer.position.distance_to(floe.position) < REACH:
                    topple(self.tree, surfer, "ice")
