"""Kernels that pass a side view's water under the bodies that hang low in it.

The solver's waves know nothing of ceilings, so the column at such a throat is closed to them.
"""

from __future__ import annotations

import math

import numpy as np

from tidewright.ecs.world.kernels import Array, Matrix, inlined, jitable, kernel
from tidewright.systems.water.solver.grid import BED, DEPTH
from tidewright.systems.water.solver.sills import FILM, SEAL, Slice
from tidewright.systems.water.solver.uniforms import GRAVITY

CONTRACTION = 0.61  # of the jet under a gate
CRITICAL = 2 / 3  # of the head: the depth of water that pours freely, so a gate above this is clear of it


@inlined
def _level(flow: Matrix[np.float32], cell: int) -> float:
    return float(flow[BED, cell]) + float(flow[DEPTH, cell])


@kernel
def find_throats(
    hanging: Array[Slice], flow: Matrix[np.float32], clear: Array[bool], gaps: Array[float]
) -> None:
    """`gaps` start as zeros. Each sluice gets the metres that it leaves open."""
    blocked = 0.0
    for index in range(len(hanging)):  # from left to right
        one, level = hanging[index], -math.inf
        for cell in range(one.cell - 1, one.cell + 2):
            level = max(level, _level(flow, cell)) if flow[DEPTH, cell] > FILM else level
        bed = float(flow[BED, one.cell])
        blocked += max(min(one.high, level) - max(one.low, bed), 0.0)
        if index + 1 < len(hanging) and hanging[index + 1].cell == one.cell:
            continue
        gap, before = max(level - bed - blocked, SEAL), gaps[one.cell - 1]
        if blocked > 0 and gap < CRITICAL * (level - bed) and not 0 < before <= gap:
            gaps[one.cell - 1], gaps[one.cell] = 0.0, gap  # of two together, the narrower
        blocked = 0.0
    for cell in range(1, len(gaps) - 1):
        if not (clear[cell - 1] and clear[cell] and clear[cell + 1]):
            gaps[cell] = 0.0


@jitable
def _reach(
    flow: Matrix[np.float32], liquid: Array[bool], first: int, way: int, side: float
) -> tuple[int, float, float]:
    """The columns that feel a throat, about as far as the water is deep: their number, weight and level."""
    count, most = 1, int(flow[DEPTH, first] / side)
    while count < most and liquid[first] and liquid[first + way * count]:
        cell = first + way * count
        if (
            min(_level(flow, cell), _level(flow, cell - way))
            <= max(flow[BED, cell], flow[BED, cell - way]) + side
        ):
            break
        count += 1
    total = levels = 0.0
    for step in range(count):
        weight = _weight(flow, first + way * step, step, count)
        total, levels = total + weight, levels + weight * _level(flow, first + way * step)
    return count, total, levels / total if count > 1 else _level(flow, first)


@inlined
def _weight(flow: Matrix[np.float32], cell: int, step: int, count: int) -> float:
    return float(flow[DEPTH, cell]) * (1 - step / count) if count > 1 else 1.0


@jitable
def _pour(
    flow: Matrix[np.float32],
    dye: Matrix[np.float32],
    first: int,
    way: int,
    count: int,
    share: float,
    source: int,
) -> None:
    """Add `share` of each column's weight, dyed as `source` is."""
    for step in range(count):
        cell = first + way * step
        added = share * _weight(flow, cell, step, count)
        depth = float(flow[DEPTH, cell]) + added
        flow[DEPTH, cell] = np.float32(depth if depth > 1e-12 else 0.0)
        for channel in range(len(dye) if added > 1e-12 else 0):
            mixed = dye[channel, cell] + (float(dye[channel, source]) - dye[channel, cell]) * (added / depth)
            dye[channel, cell] = np.float32(mixed if mixed > 1e-12 else 0.0)


@kernel
def discharge(
    gaps: Array[float],
    liquid: Array[bool],
    side: float,
    seconds: float,
    flow: Matrix[np.float32],
    dye: Matrix[np.float32],
) -> bool:
    """By Torricelli's law. Returns whether any passed."""
    stirred = False
    for cell in range(len(gaps)):
        if gaps[cell] == 0:
            continue
        way = 1 if _level(flow, cell - 1) > _level(flow, cell + 1) else -1
        above, supply, upper = _reach(flow, liquid, cell - way, -way, side)
        below, room, lower = _reach(flow, liquid, cell + way, way, side)
        crest = float(max(flow[BED, cell - 1], flow[BED, cell], flow[BED, cell + 1]))
        upper, lower = max(upper, crest), max(lower, crest)
        head, depth = max(upper - lower, 0.0), float(flow[DEPTH, cell])
        rate, level = CONTRACTION * gaps[cell] * math.sqrt(2 * GRAVITY * head), (upper + lower) / 2
        most = supply / 4 if above > 1 else (upper - crest) / 2
        passed = min(rate * seconds / side, head / (2 / (above + 1) + 2 / (below + 1)), most)
        # The throat's own water follows theirs, so that it makes no wave when it opens.
        filling = min((level - _level(flow, cell)) / 4, most / 2) if upper > crest else -depth
        if passed > 0 or filling != 0:
            stirred = True
            _pour(flow, dye, cell + way, way, below, (passed - min(filling, 0.0)) / room, cell - way)
            _pour(flow, dye, cell, way, 1, filling, cell - way)
            _pour(flow, dye, cell - way, -way, above, -(passed + max(filling, 0.0)) / supply, cell)
    return stirred
