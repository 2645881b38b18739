"""How a large grid is split for software GL: shaders/water/fused.glsl does the interior in one pass, and the
two ordinary passes do the rim."""

from collections.abc import Sequence
from itertools import product

from tidewright.systems.water.solver.grid import GHOSTS, Grid

LEAST_CELLS, LEAST_SIDE = 30_000, 48
"""On smaller or thinner grids, the rim and the longer compile cost more than is saved."""
BLOCK = (4, 2)
"""Columns and rows, of which there must be two or more. Larger blocks are no faster, and compile slowly."""
STRIP_ROWS = 64
"""At most. Each strip begins with a wasted block, but short ones stay in the cache and share out evenly."""
GROUP = (8, 1)
_MARGIN = GHOSTS + 1  # the last cell holds the far edge's face
RIMS = {"mass": _MARGIN + 1, "momentum": _MARGIN}
"""How many rings each pass does. The rim's momentum needs the mass of the next ring in."""


def pays(grid: Grid) -> bool:
    return grid.rows * grid.columns >= LEAST_CELLS and min(grid.rows, grid.columns) >= LEAST_SIDE


def strips(size: tuple[int, int]) -> tuple[int, int, int]:
    """For a texture's interior: how many strips lie side by side, how many end to end, and their rows."""
    columns, rows = size[0] - 2 * _MARGIN, size[1] - 2 * _MARGIN
    along = -(-rows // STRIP_ROWS)
    return -(-columns // BLOCK[0]), along, -(-rows // along)


def block_defines(inputs: Sequence[str]) -> dict[str, object]:
    """Mass is moved a row ahead of momentum, and reads the flow two rows ahead of itself.

    A block's texels are all read first, so that their cache misses overlap.
    """
    columns, rows = BLOCK
    flow_columns, mass_columns = range(-3, columns + 3), range(-1, columns + 1)

    def calls(macro: str, name: str, xs: range, ys: range) -> str:
        return "".join(f"{macro}({name}, {x}, {y}) " for y, x in product(ys, xs))

    kept_flow, kept_mass, mass_rows = range(-2, 3), range(-1, 1), range(1, rows + 1)
    first = [
        calls("CLEAR", "moved", mass_columns, kept_mass),
        calls("CLEAR", "flow", flow_columns, kept_flow),
        calls("READ", "flow", flow_columns, range(rows - 3, 3)),
    ]
    schedule = [
        calls("READ", "flow", flow_columns, range(3, rows + 3)),
        *(calls("READ", name, mass_columns, mass_rows) for name in inputs if name != "flow"),
        calls("RUN", "mass", mass_columns, mass_rows),
        calls("RUN", "momentum", range(columns), range(rows)),
        calls("KEEP", "flow", flow_columns, kept_flow),
        calls("KEEP", "moved", mass_columns, kept_mass),
    ]
    return {
        "BLOCK_WIDTH": columns,
        "BLOCK_HEIGHT": rows,
        "FIRST_SCHEDULE": "".join(first),
        "SCHEDULE": "".join(schedule),
    }
