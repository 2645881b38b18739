"""The water solver. docs/reference/water.md describes it. Start at water.py. It loads no graphics."""

from tidewright.systems.water.solver.choice import BACKENDS, BackendChoice, choose_backend
from tidewright.systems.water.solver.edges import (
    Absorbing,
    Edge,
    FixedLevel,
    Gauge,
    Inflow,
    Source,
    Wall,
    WaveMaker,
)
from tidewright.systems.water.solver.instruments import GaugeRecord
from tidewright.systems.water.solver.sampling import WaterSample
from tidewright.systems.water.solver.terrain import bed_from_image
from tidewright.systems.water.solver.uniforms import GRAVITY
from tidewright.systems.water.solver.water import Water

__all__ = [
    "BACKENDS",
    "GRAVITY",
    "Absorbing",
    "BackendChoice",
    "Edge",
    "FixedLevel",
    "Gauge",
    "GaugeRecord",
    "Inflow",
    "Source",
    "Wall",
    "Water",
    "WaterSample",
    "WaveMaker",
    "bed_from_image",
    "choose_backend",
]
