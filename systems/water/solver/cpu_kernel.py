"""What the CPU's passes share: the twin of shaders/water/kernel.glsl.

A pass takes a row of cells through one short loop after another, none with a branch on a feature, so that
LLVM works on several cells at once. Every sum keeps the order that it has in the shaders, which explain it.
"""

from typing import Any

import numpy as np

from tidewright.ecs.world.kernels import Matrix, Record, inlined
from tidewright.systems.gpu.scalars import Float, unsigned
from tidewright.systems.water.solver.uniforms import Constants, Features

Layer = Matrix[Float]
"""(channels, cells). One that is switched off has no channels."""
NO_LAYER: Any = np.zeros((0, 0), np.float32)
LINES = 8  # of scratch, for each thread
LANES = 8  # cells that a loop takes at once


class Step(Record):
    columns: int
    rows: int
    first: int  # the first real cell
    up: int  # the distance to the cell above, which is 0 in a side view
    features: Features
    constants: Constants


@inlined
def load(layer: Layer, channel: int, cell: int) -> Float:
    return layer[channel, unsigned(cell)]


@inlined
def store(layer: Layer, channel: int, cell: int, value: Float) -> None:
    layer[channel, unsigned(cell)] = value


@inlined
def as_float(count: int) -> Float:
    """Only 32 bits are converted four at a time."""
    return Float(np.int32(count))


@inlined
def cell_at(step: Step, column: int, row: int) -> int:
    return step.first + row * step.up + column
