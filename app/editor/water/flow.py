"""Runs the stage's fluids, and carries them from each stage to the next."""

from __future__ import annotations

import time
from collections.abc import Hashable
from operator import attrgetter, methodcaller

import numpy as np

from tidewright.ecs.scene.system import System
from tidewright.ecs.world.schedule import TICK_RATE
from tidewright.editor.files.recovery import digest
from tidewright.editor.stage import Stage
from tidewright.editor.water.fluids import Fluid, all_fluids, is_side_view
from tidewright.editor.water.own_files import find_file
from tidewright.editor.workbench import Workbench
from tidewright.systems.liquid.authoring import carry_liquid_over, hold_bodies_still
from tidewright.systems.liquid.node import Liquid2D
from tidewright.systems.liquid.patch import all_liquids
from tidewright.systems.liquid.stepping import LiquidSystem
from tidewright.systems.physics.shape_nodes import ShapeSystem
from tidewright.systems.water.authoring import carry_over, settle
from tidewright.systems.water.gates import PartingSystem
from tidewright.systems.water.node import Water2D
from tidewright.systems.water.plugin import WaterSystem

MOST_TICKS = 4
"""In a frame. A slow machine slows the water, and not the mouse."""
FAST, FAST_SECONDS = 10, 0.04
"""Fast forward is up to so many times as quick, in up to so much of each frame."""


class Flow:
    def __init__(self, bench: Workbench) -> None:
        self.bench, self.editor = bench, bench.editor
        self.running = self.fast = False
        self.ticks = 0
        """How many have run since the water was as the scene starts it."""
        self._owed, self._resetting = 0.0, False
        self._starts: dict[Fluid, Hashable] = {}
        self._staged(None, self.editor.stage)
        self.editor.hooks.staged.append(self._staged)
        bench.each_frame.append(self._advance)

    def can_run(self) -> bool:
        return self.bench.is_editing() and bool(all_fluids(self.editor.stage))

    def toggle(self) -> None:
        self.running, self._owed = not self.running, 0.0

    def step(self) -> None:
        self.running = False
        self._run(1)

    def reset(self) -> None:
        self._resetting = True
        try:
            self.editor.restage()
        finally:
            self._resetting = False

    def part(self) -> None:
        """Let the bodies take their places in the water, as they do in the first tick."""
        self._process(ShapeSystem, PartingSystem)

    def _advance(self, seconds: float) -> None:
        if self.running and self.can_run():
            self.bench.busy, pace = True, FAST if self.fast else 1
            self._owed = min(self._owed + seconds * TICK_RATE * pace, MOST_TICKS * pace)
            ticks, self._owed = divmod(self._owed + 1e-6, 1)
            self._run(int(ticks))

    def _run(self, ticks: int) -> None:
        tree, until = self.editor.stage.tree, time.monotonic() + FAST_SECONDS
        self._process(ShapeSystem)
        if all_liquids(tree):
            hold_bodies_still(tree)
        for count in range(ticks):
            if count >= MOST_TICKS and time.monotonic() > until:
                break
            self._process(PartingSystem, WaterSystem, LiquidSystem)
            self.ticks += 1
            tree.tick += 1  # the shaders' clock

    def _process(self, *systems: type[System]) -> None:
        stage = self.editor.stage
        stage.tree.world.activate()
        paused, stage.tree.paused = stage.tree.paused, False
        stage.revision += 1
        try:
            for system in systems:
                stage.tree.get_system(system).process(1 / TICK_RATE)
        except Exception:
            self.running = False
            raise
        finally:
            stage.tree.paused = paused

    def _staged(self, old: Stage | None, stage: Stage) -> None:
        starts, self._starts = self._starts, {fluid: self._start_of(fluid) for fluid in all_fluids(stage)}
        before = (
            [fluid for fluid in all_fluids(old) if fluid in starts] if old and not self._resetting else []
        )
        pairs = _pairs(before, list(self._starts))
        pairs = {new: was for new, was in pairs.items() if starts[was] == self._starts[new]}
        self.running, self.ticks = self.running and old is not None, self.ticks if pairs else 0
        stage.tree.tick += self.ticks
        for fluid in self._starts:
            was = pairs.get(fluid)
            settles = isinstance(fluid, Water2D) and fluid.start_flowing and not fluid.start_file
            if isinstance(fluid, Liquid2D) and isinstance(was, Liquid2D) and self.ticks:
                carry_liquid_over(was, fluid)
            elif isinstance(fluid, Water2D) and isinstance(was, Water2D) and (self.ticks or settles):
                carry_over(was, fluid)
            elif isinstance(fluid, Water2D) and settles:
                settle(fluid)

    def _start_of(self, fluid: Fluid) -> Hashable:
        """What says where its water is at first. When that is edited, the author wants to see it."""
        if fluid.start_file:
            return digest(find_file(self.editor, fluid.start_file).read_bytes())
        if isinstance(fluid, Liquid2D):
            return fluid.level
        arrays = (
            np.asarray(one).tobytes()
            for one in (fluid.initial_depth, fluid.initial_velocity)
            if one is not None
        )
        return fluid.level, fluid.start_flowing, fluid.settling_cell_size, *map(digest, arrays)


def _pairs(old: list[Fluid], new: list[Fluid]) -> dict[Fluid, Fluid]:
    """Each new one's old self: by its path, or by its place in the world if it was renamed or moved."""
    pairs: dict[Fluid, Fluid] = {}
    for mark in (methodcaller("get_path"), attrgetter("global_position")):
        free = {(mark(one), *_kind(one)): one for one in old if one not in pairs.values()}
        for one in new:
            if one not in pairs and (key := (mark(one), *_kind(one))) in free:
                pairs[one] = free.pop(key)
    return pairs


def _kind(fluid: Fluid) -> tuple[bool, bool]:
    return isinstance(fluid, Liquid2D), is_side_view(fluid)
