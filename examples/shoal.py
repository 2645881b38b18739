"""Entities with no nodes: one system steers 5,000 fish, a column at a time, towards the pointer."""

import numpy as np

import tidewright as tw

COUNT = 5000


class Fish(tw.DenseComponent):
    speed = tw.column(3.0)


class SwimSystem(tw.System):
    def update(self, delta: float) -> None:
        fish = self.world.view(Fish, tw.Transform, tw.Velocity)
        way = (tw.Input.get_pointer() or (16, 9)) - fish[tw.Transform.position]
        heading = fish[tw.Transform.rotation]
        heading = heading + tw.sin(tw.atan2(way[:, 1], way[:, 0]) - heading) * 0.7 * delta
        fish[tw.Transform.rotation] = heading
        sin, cos = tw.sin_cos(heading)
        fish[tw.Velocity.linear] = np.stack((cos, sin), 1) * fish[Fish.speed][:, None]


class Main(tw.Node):
    def _ready(self) -> None:
        tree = self.get_tree()
        tree.add_system(SwimSystem())
        random = np.random.default_rng(tree.rng.randi())
        parts = Fish(), tw.Transform(), tw.Velocity(), tw.Sprite(texture="duel/fish.png", size=(0.3, 0.15))
        fish = tree.world.spawn_many(COUNT, *parts)
        fish[tw.Transform.position] = random.random((COUNT, 2)) * (32, 18)
        fish[tw.Transform.rotation] = random.random(COUNT) * 2 * np.pi
        fish[Fish.speed] = 2 + 3 * random.random(COUNT)
