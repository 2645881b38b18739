"""Compiles the solver's shaders for features that a water has yet to use, on a copy of it."""

from __future__ import annotations

import itertools

from tidewright.systems.water.solver import Source, Water
from tidewright.systems.water.solver.gl_fused import LEAST_CELLS


def compile_ahead(water: Water) -> None:
    """The first foam, dye, ice or wind would otherwise stall a frame, until the driver has cached it."""
    # From the size of the fused pass on, a grid takes too long to copy, and on software GL to compile for.
    if water.backend == "numpy" or water.shape[0] * water.shape[1] >= LEAST_CELLS:
        return
    copy = Water.from_state(water.get_state(), water.backend)
    try:
        copy.foaming = True
        copy.pour_dye((0, 0), copy.cell_size, (0, 0, 0))
        # A source brings in the same shaders as ice and obstacles do.
        for copy.sources, copy.wind in itertools.product(((), (Source((0, 0), 0.0),)), ((0, 0), (1, 0))):
            copy.advance(1e-3)
    finally:
        copy.release()
