"""How a large grid is split for software GL: shaders/water/fused.glsl does the interior in one pass, and the
two ordinary passes do the rim."""

from collections.abc import Sequence
from itertools import product

LEAST_SIDE = 200
"""On smaller grids, the rim and the longer compile cost more than is saved."""
BLOCK = (3, 6)
"""Columns and rows. Larger blocks are no faster, and take much longer to compile."""
GROUP = (8, 1)
RIM_GROUP = (8, 4)
MARGIN = 3  # two ghosts, and the cell that holds the far edge's face


def interior_groups(size: tuple[int, int]) -> tuple[int, int]:
    across, along = ((size[axis] - 2 * MARGIN) // (BLOCK[axis] * GROUP[axis]) for axis in (0, 1))
    return across, along


def rim_strips(size: tuple[int, int]) -> tuple[list[tuple[int, int, int, int]], int]:
    """Four strips as (left, bottom, groups across, number of the first group), and how many groups in all.

    They reach a cell into the interior, whose mass the rim's momentum needs. Whatever they write there is
    overwritten, so the interior must run last.
    """
    (width, height), near = size, MARGIN + 1
    right, top = (MARGIN + interior_groups(size)[axis] * BLOCK[axis] * GROUP[axis] - 1 for axis in (0, 1))
    strips, total = [], 0
    for left, bottom, wide, high in (
        (0, 0, width, near),
        (0, top, width, height - top),
        (0, near, near, top - near),
        (right, near, width - right, top - near),
    ):
        across = -(-wide // RIM_GROUP[0])
        strips.append((left, bottom, across, total))
        total += across * -(-high // RIM_GROUP[1])
    return strips, total


def block_defines(inputs: Sequence[str]) -> dict[str, object]:
    """Goes up the block row by row, reading and moving mass only as needed, which keeps few values alive."""
    columns, rows = BLOCK
    schedule = []
    for y in range(-3, rows + 3):
        schedule += [f"READ({name}, {x}, {y})" for name, x in product(inputs, range(-3, columns + 3))]
        if y >= 1:
            schedule += [f"RUN(mass, {x}, {y - 2})" for x in range(-1, columns + 1)]
        if y >= 3:
            schedule += [f"RUN(momentum, {x}, {y - 3})" for x in range(columns)]
    return {"BLOCK_WIDTH": columns, "BLOCK_HEIGHT": rows, "SCHEDULE": " ".join(schedule)}
