"""Bodies of water that several tests share, and a way to compare states."""

import hashlib
import json

import numpy as np

from tidewright.systems.water.solver import Absorbing, FixedLevel, Inflow, Source, Water, WaveMaker

BACKENDS = ["numpy", "compute", "fragment"]


def digest(state):
    """A hash of every byte of a state. It fails on anything but JSON values and arrays."""

    def array(value):
        return [value.dtype.str, value.shape, hashlib.sha256(value.tobytes()).hexdigest()]

    return hashlib.sha256(json.dumps(state, default=array, allow_nan=False).encode()).hexdigest()


def centres(water):
    """x and y of every cell's centre."""
    rows, columns = water.shape
    return np.meshgrid(
        (np.arange(columns) + 0.5) * water.cell_size, (np.arange(rows) + 0.5) * water.cell_size
    )


def pond(rows=1, columns=120, depth=2.0, backend="numpy", **settings):
    """Still water whose surface is at 0."""
    return Water(
        np.full((rows, columns), -depth), np.full((rows, columns), depth), backend=backend, **settings
    )


def everything(backend, rows=36, columns=50, **changes):
    """A rough beach with every feature on."""
    random = np.random.default_rng(1)
    bed = np.linspace(-2, 0.4, columns) + 0.1 * random.random((rows, columns))
    edges = {"left": WaveMaker(0.3, 2.0, 0.5, series=(0, 0.1, -0.1), repeat=True), "right": Absorbing()}
    if rows > 1:
        edges |= {"right": Inflow(0.1, below=0.46), "bottom": Absorbing(), "top": FixedLevel(0.02)}
    solid = np.zeros((rows, columns), bool)
    solid[rows // 2 : rows // 2 + 3, 33:35] = True
    water = Water(
        bed,
        np.maximum(-bed, 0),
        velocity=random.normal(0, 0.1, (rows, columns, 2)),
        friction=0.004,
        dispersive=True,
        backend=backend,
        edges=edges,
        sources=[Source((3, 2), 0.5), Source((9, 6), -0.4, 1.0)],
        solid=solid,
        damping=0.02,
        wind=(12, -5),
        foaming=True,
    )
    for name, value in ({"manning": 0.05 * random.random((rows, columns))} | changes).items():
        setattr(water, name, value)
    water.freeze((7, 3), 0.6)
    return water


def stir(water, tick):
    """One tick's worth of everything that can be done to water, the same for the same tick."""
    random = np.random.default_rng(tick)
    size = np.array(water.shape[::-1]) * water.cell_size
    points = random.uniform(-0.1, 1.1, (20, 2)) * size
    water.displace(points, random.normal(0, 0.002, 20))
    water.push(points, random.normal(0, 0.01, (20, 2)))
    water.add_foam(points, 0.01)
    if tick % 15 == 0:
        water.splash(points[0], 0.8, 1.0, foam=0.8)
        water.pour_dye(points[1], 2.0, random.random(3))
        water.sculpt(points[2], 1.0, random.normal(0, 0.2))
        water.freeze(points[3], 0.5)
    if tick % 40 == 39:
        water.thaw(size / 2, size[0] / 4)
    return points
