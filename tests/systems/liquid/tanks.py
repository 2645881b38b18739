"""Scenes and measurements that the liquid's tests share. Run it to print the figures in the manual."""

import math

import numpy as np

import tidewright as tw

G = 9.81
MARTIN_AND_MOYCE = {0.85: 1.25, 1.21: 1.44, 1.60: 1.88, 2.28: 2.69, 2.95: 3.73, 3.60: 4.53, 3.91: 5.00}
"""The front x/a at t sqrt(2g/a), of a column twice as tall as its width a (Martin and Moyce, 1952)."""


def tank(width, height, backend="numpy", **settings):
    tree = tw.SceneTree(backend=backend)
    settings.setdefault("cell_size", 0.25)
    return tree, tree.root.add_child(tw.Liquid2D(size=(width, height), **settings))


def wall(tree, x, y, width, height, **settings):
    shape = tw.RectangleShape2D((width, height))
    return tree.root.add_child(tw.StaticBody2D(position=(x, y), shape=shape, **settings))


def line(tree, *points):
    return tree.root.add_child(tw.StaticBody2D(shape=tw.ChainShape2D(points)))


def crate(tree, x, y, width, height, density, **settings):
    shape, mass = tw.RectangleShape2D((width, height)), density * width * height
    return tree.root.add_child(tw.RigidBody2D(position=(x, y), shape=shape, mass=mass, **settings))


def bucket(tree, x, y, mass=10.0, **settings):
    """2 m wide and 2.5 m high, with walls of no thickness."""
    shape = tw.ChainShape2D(((-1, 2.5), (-1, 0), (1, 0), (1, 2.5)))
    return tree.root.add_child(tw.RigidBody2D(position=(x, y), shape=shape, mass=mass, **settings))


def level(liquid, left, right):
    xs = np.arange(left + 0.125, right, 0.25)
    return liquid.sample_points(np.stack((xs, np.full(len(xs), 0.1)), axis=1)).surface.mean()


def speeds(liquid):
    return np.hypot(*liquid.velocities.T)


def column_fronts(width=4.0, **settings):
    """Each over the laboratory's."""
    tree, liquid = tank(8 * width, 3 * width, **settings)
    liquid.fill(tw.Rect2(0, 0, width, 2 * width))
    times, fronts = [0.0], [1.0]
    while times[-1] < max(MARTIN_AND_MOYCE):
        tree.step()
        times.append(tree.tick / tw.TICK_RATE * math.sqrt(2 * G / width))
        fronts.append((liquid.positions[:, 0].max() + liquid.cell_size / 4) / width)
    return np.interp(list(MARTIN_AND_MOYCE), times, fronts) / list(MARTIN_AND_MOYCE.values())


def sloshing_period(width=8.0, depth=3.0):
    """Over linear theory's."""
    tree, liquid = tank(width, 2 * depth, level=depth)
    gravity, k = tree.world.resource(tw.Gravity), math.pi / width
    gravity.vector = (0.8, -G)
    tree.step(45)
    gravity.vector, period = None, math.tau / math.sqrt(G * k * math.tanh(k * depth))
    offsets = []
    for _ in range(round(3.2 * period * tw.TICK_RATE)):
        tree.step()
        offsets.append(liquid.positions[:, 0].mean() - width / 2)
    crossings = np.flatnonzero(np.diff(np.sign(offsets)))
    return 2 * np.diff(crossings).mean() / tw.TICK_RATE / period


def jet_speed(hole=1.0):
    """Through a thin wall, over Torricelli's for the height that the jet has fallen to."""
    tree, liquid = tank(16, 10, open_edges=["right", "bottom"])
    line(tree, (0, 2), (10, 2), (10, 3))
    line(tree, (10, 3 + hole), (10, 10))
    liquid.fill(tw.Rect2(0, 2, 10, 7))
    tree.step(90)
    ratios = []
    for _ in range(60):
        tree.step()
        x, y = liquid.positions.T
        jet, surface = (x > 11) & (x < 12), liquid.sample((4, 3)).surface
        ratios.append(np.mean(speeds(liquid)[jet] / np.sqrt(2 * G * (surface - y[jet]))))
    return np.mean(ratios)


def joined_levels():
    """Of a wide vessel and a narrow one, with a pipe between, and the true level."""
    tree, liquid = tank(12, 8)
    wall(tree, 7.5, 4.5, 3, 7)
    liquid.fill(tw.Rect2(0, 0, 6, 6))
    tree.step(45 * tw.TICK_RATE)
    return level(liquid, 0, 6), level(liquid, 9, 12), (liquid.volume - 3) / 9


def draft(density, width=2.0, height=1.0, seconds=20):
    """Over Archimedes'."""
    tree, liquid = tank(8, 5, level=2.5)
    tree.step()
    body = crate(tree, 4.07, 2.6 + height / 2, width, height, density, lock_rotation=True)
    tree.step(seconds * tw.TICK_RATE)
    sides = (0, body.position.x - width / 2), (body.position.x + width / 2, 8)
    surface = level(liquid, *max(sides, key=lambda side: side[1] - side[0]) + np.array([0.5, -0.5]))
    return (surface - body.position.y + height / 2) / (height * density / 1000)


def violent_minute():
    """A dam break, and then a blast each second."""
    tree, liquid = tank(32, 18)
    liquid.fill(tw.Rect2(0, 0, 10, 15.625))
    random = np.random.default_rng(1)
    for _ in range(60):
        tree.step(tw.TICK_RATE)
        liquid.explode(random.uniform((2, 1), (30, 4)), 2.0, 15.0)
    return tree, liquid


if __name__ == "__main__":
    print("fronts", np.round(column_fronts(), 3), "period", sloshing_period(), "jet", jet_speed())
    print("joined", joined_levels())
    print("drafts", np.round([draft(density) for density in range(100, 1000, 100)], 3))
    tree, liquid = violent_minute()
    while not liquid.sleeping:
        tree.step(tw.TICK_RATE)
    print(
        f"asleep {tree.tick / tw.TICK_RATE - 60:.0f} s later, at", level(liquid, 0, 32) * 32 / liquid.volume
    )
