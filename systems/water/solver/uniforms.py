"""Everything that one step needs besides the fields: the same float32 numbers for every back end."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from tidewright.ecs.world.kernels import Record
from tidewright.systems.gpu.scalars import Float
from tidewright.systems.physics.body import G
from tidewright.systems.water.solver.checks import MAX_HEIGHT, MAX_SPEED
from tidewright.systems.water.solver.edges import Absorbing, Boundary, FixedLevel, Inflow, WaveMaker
from tidewright.systems.water.solver.grid import F32, Grid
from tidewright.systems.water.solver.pyramid import SHALLOWNESS, WHOLE, Level, levels_of

GRAVITY = G  # or bodies and waves would fall differently
COURANT = 0.9  # the share of a cell that the fastest signal may cross in a step
AIR_DENSITY = 1.2e-3  # as a share of water's
SPONGE_CELLS = 12  # the width of the layer that absorbs dispersive waves, unless the water is deeper

# The shaders get these as #defines.
DRY = Float(1e-6)  # m: shallower water does not flow
FILM = Float(0.002)  # m: shallower water neither foams nor shortens the step
BLOCKED = Float(1e9)  # the head that marks ice and obstacles
CLIFF_SLOPE = Float(1.5)  # rise over run, which is 56 degrees
WALL, OPEN_SEA, INFLOW, FIXED_LEVEL = range(4)
DEFINES = {
    "GRAVITY": Float(GRAVITY),
    "DRY": DRY,
    "FILM": FILM,
    "BLOCKED": BLOCKED,
    "CLIFF_SLOPE": CLIFF_SLOPE,
}
DEFINES |= {name: Float(value) for name, value in (SHALLOWNESS | {"WHOLE": WHOLE}).items()}


@dataclass(frozen=True)
class Settings:
    """Water's settings. Each is described, with its unit, on `Water`."""

    friction: float = 0.0
    dispersive: bool = False
    damping: float = 0.0
    wind: tuple[float, float] = (0.0, 0.0)
    wind_drag: float = 0.1
    foaming: bool = False
    foam_lifetime: float = 3.0
    drying_time: float = 8.0
    manning: float = 0.0


class Features(Record):
    """What is switched on. The shaders are compiled for each combination, so the rest costs nothing."""

    plane: bool  # more than one row
    dispersive: bool
    damping: bool
    friction: bool
    roughness: bool  # friction comes from its layer
    wind: bool
    cover: bool
    open_edges: bool
    sponge: bool


class Constants(Record):
    """The floats of the uniform block in shaders/water/uniforms.glsl, in its order and explained there."""

    dt: Float
    dx: Float
    dt_dx: Float
    dx_dt: Float
    pull: Float
    max_speed: Float
    max_courant: Float
    max_depth: Float
    smoothing: Float
    drag: Float
    wind_x: Float
    wind_y: Float
    sponge_x: Float
    sponge_y: Float
    foam_kept: Float
    foam_onset: Float
    foam_gain: Float
    per_dx: Float
    drying: Float
    drain_off: Float


@dataclass(frozen=True, eq=False)
class StepUniforms:
    """`edges` has a row for each side: its kind and three numbers, as uniforms.glsl explains."""

    features: Any  # one record of `Features`,
    constants: Any  # and one of `Constants`
    edges: F32
    levels: tuple[Level, ...]  # none unless it is dispersive


def step_uniforms(
    grid: Grid,
    settings: Settings,
    boundaries: Sequence[Boundary],
    dt: float,
    *,
    cover: bool,
    roughness: bool,
    octaves: int,
) -> StepUniforms:
    dx, dimensions = grid.cell_size, grid.dimensions
    wave_number = GRAVITY * dt * dt / (dx * dx)
    max_courant = 0.75 if dimensions == 1 else 0.5
    wind_x, wind_y = settings.wind
    wind_speed = math.sqrt(wind_x * wind_x + wind_y * wind_y)
    stress = AIR_DENSITY * settings.wind_drag * wind_speed * dt
    widths = sponge_widths(grid, boundaries)
    constants = {
        "dt": dt,
        "dx": dx,
        "dt_dx": dt / dx,
        "dx_dt": dx / dt,
        "pull": GRAVITY * dt / dx,
        "max_speed": min(max_courant * dx / dt, MAX_SPEED),
        "max_courant": max_courant,
        "max_depth": min(0.83 / dimensions / wave_number, MAX_HEIGHT),
        "smoothing": min(settings.damping * dt / (dx * dx), 0.05 / dimensions),
        "drag": settings.friction * dt,
        "wind_x": stress * wind_x,
        "wind_y": stress * wind_y,
        "sponge_x": 1 / widths[0],
        "sponge_y": 1 / widths[1],
        "foam_kept": 1 / (1 + dt / settings.foam_lifetime),
        "foam_onset": 0.16 / (1 + wind_speed * wind_speed / 400),
        "foam_gain": 12 * dt,
        "per_dx": 1 / dx,
        "drying": dt / settings.drying_time,
        "drain_off": min(4 * dt, 1),
    }
    rows = [
        _edge_row(boundary, settings.dispersive, wave_number, widths[side // 2])
        for side, boundary in enumerate(boundaries)
    ]
    edges = np.array(rows, np.float32)
    features = Features.one(
        plane=dimensions == 2,
        dispersive=settings.dispersive,
        damping=settings.damping > 0,
        friction=settings.friction > 0 or roughness,
        roughness=roughness,
        wind=stress > 0,
        cover=cover,
        open_edges=any(row[0] != WALL for row in rows),
        sponge=any(row[0] == OPEN_SEA and row[3] > 0 for row in rows),
    )
    constants = {name: value if abs(value) > 1e-30 else 0 for name, value in constants.items()}
    levels = levels_of(grid, octaves) if octaves else ()
    return StepUniforms(features, Constants.one(**constants), edges, levels)


def sponge_widths(grid: Grid, boundaries: Sequence[Boundary]) -> list[int]:
    """In columns, and in rows."""
    deepest = max((one.depth for one in boundaries if isinstance(one.edge, Absorbing)), default=0.0)
    wanted = max(SPONGE_CELLS, int(deepest / grid.cell_size))
    return [max(min(wanted, count // 4), 1) for count in (grid.columns, grid.rows)]


def _edge_row(boundary: Boundary, dispersive: bool, wave_number: float, width: int) -> tuple[float, ...]:
    match boundary.edge:
        case Absorbing():
            # A weaker one sends back more of long waves in deep water, and a stronger one more of ripples.
            strength = 20 * math.sqrt(wave_number * boundary.depth) / width
            return OPEN_SEA, boundary.level, 0, strength * dispersive
        case WaveMaker(height=height, period=period):
            slowing = math.tau * math.tau / (period * period * GRAVITY)
            return OPEN_SEA, boundary.level, slowing * (dispersive and height > 0), 0
        case Inflow(discharge=discharge, depth=depth, below=below):
            # A positive depth is imposed; a negative one is a minimum.
            entry = -_critical_depth(discharge) if depth is None else depth
            return INFLOW, 2 * MAX_HEIGHT if below is None else below, discharge, entry
        case FixedLevel(level=level):
            return FIXED_LEVEL, level, 0, 0
    return WALL, 0, 0, 0


def _critical_depth(discharge: float) -> float:
    """(q² / g)^(1/3), by square roots alone because every platform rounds those alike."""
    cube, depth = max(discharge * discharge / GRAVITY, 1e-12), 1.0
    for _ in range(20):
        depth = math.sqrt(math.sqrt(cube * depth))
    return depth
