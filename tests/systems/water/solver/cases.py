"""Flows whose answers are known. The tests bound their errors, and benchmarks/water_plots.py draws them."""

import functools
import subprocess
import sys
from typing import NamedTuple

import numpy as np

from tests.systems.water.solver.scenarios import centres, pond
from tidewright.systems.water.solver import GRAVITY, Absorbing, FixedLevel, Inflow, Water


class Profile(NamedTuple):
    """Simulated and exact depths over a bed."""

    x: np.ndarray
    bed: np.ndarray
    depth: np.ndarray
    exact: np.ndarray

    @property
    def error(self):
        """The relative L1 error."""
        return np.abs(self.depth - self.exact).sum() / self.exact.sum()


@functools.cache
def swashes(arguments):
    """The columns of an exact solution, as the SWASHES program prints them."""
    command = [sys.executable, "-m", "swashes", *arguments.split()]
    printed = subprocess.run(command, capture_output=True, text=True, check=True)
    return np.loadtxt(printed.stdout.splitlines()).T


def lake_at_rest(dispersive=False):
    x, exact, _, bed = swashes("1 1 1 5 400")[:4]
    water = Water([bed], [exact], 25 / 400, 1 / 50, dispersive=dispersive)
    water.step(100 * 50)
    return Profile(x, bed, water.depth[0], exact)


def dam_break(downstream):
    """Stoker's onto 1 mm of water, or Ritter's onto none."""
    x, exact, _, bed = swashes("1 3 1 1 400" if downstream else "1 3 1 2 400")[:4]
    water = Water([bed], [np.where(x < 5, 0.005, downstream)], 10 / 400, 1 / 50)
    water.step(6 * 50)
    return Profile(x, bed, water.depth[0], exact)


def bump_with_shock(dispersive=False):
    x, exact, _, bed = swashes("1 1 1 3 400")[:4]
    edges = {"left": Inflow(0.18), "right": FixedLevel(0.33)}
    water = Water([bed], [0.33 - bed], 25 / 400, 1 / 80, dispersive=dispersive, edges=edges)
    water.step(400 * 80)
    return Profile(x, bed, water.depth[0], exact)


def thacker_bowl():
    """Three whole periods, after which the exact solution is the starting one again."""
    x, _, exact, _, _, _, bed = swashes("2 1 1 1 200 200")[:7].reshape(7, 200, 200)
    water = Water(bed, exact, 4 / 200, 6.72855 / 1000)
    water.step(1000)
    return Profile(x[:, 0], bed, water.depth, exact)


def volume_drift(dispersive=False):
    """The relative change of volume in a closed basin with a beach, over 20 s of splashing."""
    random = np.random.default_rng(2)
    bed = np.linspace(-2, 0.5, 64) + 0.1 * random.random((48, 64))
    water = Water(bed, np.maximum(-bed, 0), dispersive=dispersive, damping=0.02)
    before = water.volume
    for _ in range(10):
        water.splash(random.uniform(0, 12, 2), 1.5, 1.0)
        water.advance(2)
    return abs(water.volume / before - 1)


def standing_wave(depth, columns, halves, rows=1, halves_across=0, seconds=1 / 60, dispersive=True):
    """In 0.25 m cells: its speed's error against Airy's, and the share of its height lost a period."""
    x, y = centres(pond(rows, columns))
    kx, ky = 4 * np.pi * halves / columns, 4 * np.pi * halves_across / rows
    mode, k = np.cos(kx * x) * np.cos(ky * y), np.hypot(kx, ky)
    period = 2 * np.pi / np.sqrt(GRAVITY * k * np.tanh(k * depth))
    water = Water(0 * x - depth, depth + 0.002 * mode, time_step=None, dispersive=dispersive, backend="numpy")
    heights = []
    while water.time < 3.3 * period:
        water.advance(seconds)
        heights.append((water.surface * mode).sum() / (0.002 * (mode * mode).sum()))
    heights = np.array(heights)
    before = np.flatnonzero(heights[1:] * heights[:-1] < 0)
    half_period = np.diff(before + heights[before] / (heights[before] - heights[before + 1])).mean() * seconds
    last = slice(before[-2], before[-1])
    phases = np.pi * seconds / half_period * np.arange(len(heights))[last]
    parts = np.linalg.lstsq(np.column_stack([np.cos(phases), np.sin(phases)]), heights[last])[0]
    return period / (2 * half_period) - 1, (1 - np.hypot(*parts)) / 3


def run_up(height):
    """Synolakis's solitary wave on a 1:19.85 beach in 1 m of water: the run-up, x, bed and some surfaces."""
    gamma = np.sqrt(0.75 * height)
    half_length = np.arccosh(np.sqrt(20)) / gamma
    x = np.arange(-15, 19.85 + 3 * half_length + 5, 0.05)
    bed = np.maximum(-x / 19.85, -1)
    wave = height / np.cosh(gamma * (x - 19.85 - half_length)) ** 2
    velocity = np.stack([-wave * np.sqrt(GRAVITY * (1 + height)) / (1 + wave), 0 * x], axis=-1)
    water = Water([bed], [(wave - bed) * (x > 0)], 0.05, 1 / 200, [velocity], 0.003, True)
    highest, surfaces = 0.0, []
    for _ in range(22 * 20):
        surfaces.append(np.where(water.depth[0] > 1e-3, water.surface[0], np.nan))
        highest = max(highest, np.nanmax(surfaces[-1][x < 0], initial=0))
        water.step(10)
    return highest, x, bed, surfaces


def reflection(dispersive, width, rows=1, side="right"):
    """What an absorbing edge sends back of a pulse `width` metres wide, over the height that reaches it.

    The reflection is the difference from the same pulse in a sea that goes on. Only the cells that are
    further from the edge than its sponge and half the depth count: the sponge drags on the water beside it.
    """
    turn = {"right": lambda a: a, "left": np.fliplr, "top": np.transpose, "bottom": lambda a: a.T[::-1]}[side]
    back = (lambda a: a[::-1].T) if side == "bottom" else turn

    def sea(columns):
        x = (np.arange(columns) + 0.5) * 0.25
        depth = turn(np.tile(2 + 0.1 * np.exp(-((x / width) ** 2)), (rows, 1)))
        return Water(0 * depth, depth, dispersive=dispersive, edges={side: Absorbing()})

    short, long = sea(80), sea(320)
    arriving = returning = 0.0
    for _ in range(14 * 10):
        for water in (short, long):
            water.step(12)
        arriving = max(arriving, np.abs(back(long.depth)[:, 79] - 2).max())
        returning = max(returning, np.abs(back(short.depth)[:, :64] - back(long.depth)[:, :64]).max())
    return returning / arriving


def round_impact(dispersive):
    """A crater's rings after 2.5 s: the water, and the radius of the highest ring in each direction."""
    water = Water(np.full((144, 144), -2), np.full((144, 144), 2), dispersive=dispersive)
    water.splash((18, 18), 2.0, 0.5)
    water.step(300)
    angles, radii = np.meshgrid(np.linspace(0, 2 * np.pi, 72), np.arange(2, 17, 0.05))
    points = 18 + np.stack([radii * np.cos(angles), radii * np.sin(angles)], axis=-1)
    rings = water.sample(points.reshape(-1, 2)).surface.reshape(radii.shape)
    crest = np.maximum(rings - 0.5 * rings.max(), 0) * (np.abs(radii - radii.flat[rings.argmax()]) < 1.5)
    return water, np.average(radii, axis=0, weights=crest)


def river_wave(rows=48):
    """A torrent that runs down a ramp and over a kicker into slow water, already flowing."""
    x = (np.arange(128) + 0.5) * 0.25
    bed = np.interp(x, [3, 7, 12.5, 16], [0.5, 0, 0, -0.5])
    bed += np.where(x < 12.5, 0.7 * (np.maximum(x - 9, 0) / 3.5) ** 2, np.interp(x, [12.5, 16], [0.7, 0]))
    depth = np.where(x < 12.5, 0.3, 1.1 - bed)
    velocity = np.stack([1.5 / depth, 0 * x], axis=-1)
    edges = {"left": Inflow(1.5, depth=0.3), "right": FixedLevel(1.1)}
    bed, depth, velocity = (np.stack([line] * rows) for line in (bed, depth, velocity))
    return Water(bed, depth, velocity=velocity, friction=0.003, edges=edges)


def river_face(water):
    """The length and height of the fast, rising water in front of the river wave's white water."""
    x, row = centres(water)[0][0], water.shape[0] // 2
    surface, depth, speed = water.surface[row], water.depth[row], water.velocity[row, :, 0]
    face = (np.gradient(surface, x) > 0.05) & (speed > np.sqrt(GRAVITY * depth)) & (x > 8)
    return face.sum() * water.cell_size, np.ptp(surface[face]) if face.any() else 0.0
