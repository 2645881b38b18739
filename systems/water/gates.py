"""Shows each water the static bodies that stand in it."""

from __future__ import annotations

import math

from tidewright.ecs.scene.system import System
from tidewright.ecs.world.schedule import Stage
from tidewright.systems.physics.standing import Standing
from tidewright.systems.water.node import WATERS, Water2D
from tidewright.systems.water.solver.parting import Footprints, Sills

SETTLING_MINUTES = 5
FITTING_SECONDS = 4.0  # in which a rough flow fits itself to the true banks, and to the bodies
LEAST_FLOOD = 0.01  # m a minute


class Parting:
    """What is kept between ticks to save work. A restore brings a new basin, and so a new one of these."""

    def __init__(self, water: Water2D) -> None:
        self.basin = basin = water.solver._basin
        self.edits, self._standing = basin.edits, Standing()
        self._bodies: Sills | Footprints | None = None
        self.starting = False  # in this tick, the water is filled round whatever is in it

    def update(self, water: Water2D, delta: float) -> None:
        basin, (width, height) = self.basin, water.size
        size = float(width), math.inf if water.side_view else float(height)
        outlines = self._standing.changes(water.get_tree(), water.global_position, size, water.collision_mask)
        if outlines and (self._bodies or len(outlines.proxies) or basin.cpu.barriers is not None):
            if self._bodies is None:
                self._bodies = Sills(basin, float(water.level or 0)) if water.side_view else Footprints(basin)
            self._bodies.place(outlines)
        self.step(delta)
        self.starting, basin.cpu.parted = not basin.cpu.parted, True

    def step(self, seconds: float) -> None:
        if isinstance(self._bodies, Sills):
            self._bodies.step(seconds)


class PartingSystem(System):
    """Makes every `Water2D` give way to the static bodies in it."""

    stage = Stage.DISTURB_WATER

    def update(self, delta: float) -> None:
        for water in self.tree.get_nodes_in_group(WATERS):
            if delta > 0 and water.can_process():
                cpu = water.solver._basin.cpu
                starting = not cpu.parted and cpu.time == 0
                _part(water, delta)
                settles = starting and water.start_flowing and not water.start_file
                if settles and water.settling_cell_size is not None:
                    water.solver.settle(FITTING_SECONDS)
                elif settles and cpu.barriers is not None:
                    _settle_again(water, delta)


def _part(water: Water2D, delta: float) -> None:
    basin, parting = water.solver._basin, water._parting
    if parting is None or parting.basin is not basin or parting.edits != basin.edits:
        parting = water._parting = Parting(water)
    parting.update(water, delta)


def _settle_again(water: Water2D, delta: float) -> None:
    """Round the bodies. A river that they dam has no steady flow, so it starts as if they had just shut."""
    solver, state = water.solver, water.solver.get_state()
    area, rises = water.size[0] * (1 if water.side_view else water.size[1]), [math.inf]

    def advance(seconds: float) -> None:
        ticks = math.ceil(seconds / delta) if water.side_view else 1  # only there is work done each tick
        for _ in range(ticks):
            water._parting.step(seconds / ticks)
            solver.advance(seconds / ticks)

    for _ in range(SETTLING_MINUTES):
        before = solver.volume
        if solver._settle(60.0, advance):
            return
        rises.append((solver.volume - before) / area)
        dammed = rises[-1] > max(0.95 * rises[-2], LEAST_FLOOD)
        if dammed and not water.side_view:  # from the side, it may yet rise over them
            break
    if dammed:
        solver.set_state(state)
