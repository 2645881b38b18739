"""Keeps a back end's layers in line with the `CpuState`: the bed, the ice, the obstacles and the sources.

Everything here trusts its arguments; `Water` has checked them.
"""

import dataclasses
from collections.abc import Mapping

import numpy as np

from tidewright.systems.water.solver.backend import Backend
from tidewright.systems.water.solver.bands import Bands
from tidewright.systems.water.solver.discs import disc_at
from tidewright.systems.water.solver.disturbances import snap, stored
from tidewright.systems.water.solver.edges import SIDES, Edge, Wall
from tidewright.systems.water.solver.footprints import COVERED
from tidewright.systems.water.solver.grid import (
    BED,
    DEPTH,
    F32,
    F64,
    GHOSTS,
    LAYERS,
    SUPPLY,
    WETNESS,
    Cells,
    Grid,
    Mask,
    U,
)
from tidewright.systems.water.solver.obstacles import Boxes, Obstacles
from tidewright.systems.water.solver.passes import Disc, Later
from tidewright.systems.water.solver.sills import GROUND, THROAT
from tidewright.systems.water.solver.state import ROUGHNESS, CpuState
from tidewright.systems.water.solver.strips import cells_of, tiles_over, tiles_with
from tidewright.systems.water.solver.tiles import Tiles, first_state, is_tiled
from tidewright.systems.water.solver.uniforms import FILM, GRAVITY, StepUniforms

_NO_CELLS: Cells = np.zeros(0, np.intp)
SAVED_LAYERS = ("flow", "froth", "dye", "displaced", "deepest")


def initial_flow(grid: Grid, bed: F64, depth: F64, velocity: F64 | None, edges: Mapping[str, Edge]) -> F32:
    """The flow layer, from values at the cell centres."""
    flow = np.zeros((4, grid.size), np.float32)
    flow[DEPTH], flow[BED] = grid.padded(stored(depth), repeat=True), grid.padded(stored(bed), repeat=True)
    if velocity is None:
        return flow
    for axis, stride in enumerate(grid.strides):
        speed, wet = grid.padded(stored(velocity[..., axis]), repeat=True), flow[DEPTH] > 0
        between = (speed[:-stride] + speed[stride:]) / 2
        flow[U + axis, :-stride] = stored(between * (wet[:-stride] & wet[stride:]))
        faces = grid.unfold(flow[U + axis]).swapaxes(0, 1 - axis)
        for side, outermost in zip(SIDES[2 * axis :], (faces[:GHOSTS], faces[-GHOSTS - 1 :]), strict=False):
            if edges.get(side, Wall()) == Wall():
                outermost[:] = 0
    return flow


class Layers:
    """`clear` flags the cells that are neither ghost, ice nor obstacle; `liquid`, nor `closed`."""

    def __init__(self, cpu: CpuState, layers: Mapping[str, F32], backend: Backend) -> None:
        self.cpu, self.grid, self.backend = cpu, cpu.grid, backend
        self._real: Mask = self.grid.padded(np.ones((self.grid.rows, self.grid.columns), bool))
        self.clear, self.liquid, self._supplied = self._real.copy(), self._real.copy(), _NO_CELLS
        self.closed: Mask = np.zeros(self.grid.size, bool)
        """By bodies. In a side view, only a sluice is."""
        self.obstacles: Obstacles | None = None  # found when they are asked for
        if cpu.tiles is None and is_tiled(self.grid):
            cpu.tiles = first_state(self.grid, layers)
        self.tiles = Tiles(self.grid, cpu.tiles)
        self.edits = 0
        """Counts changes to the ice, the obstacles or a side view's bed. Bodies are then placed again."""
        self._uniforms: tuple[tuple[float, int], StepUniforms] | None = None
        self.bands = Bands(self.grid, backend)
        for layer in SAVED_LAYERS:
            backend.write(layer, layers.get(layer))
        sills = cpu.barriers if self.grid.dimensions == 1 else None
        ground = layers["flow"][BED] if sills is None else sills[GROUND]
        self._ground: F32 = self.grid.padded(self.grid.inner(ground), repeat=True)
        self._highest: Later | None = None
        self._watching: set[str] = set()  # what has been asked for, and so is found after every `advance`
        self.update_layers()
        covered = cpu.ice | cpu.solid
        self._cover(np.flatnonzero(covered if cpu.barriers is None else covered | cpu.barriers.any(axis=0)))
        self.tiles.survey_edges(self.grid.inner(self._ground))
        self._dyed = np.zeros(self.tiles.modes.shape, bool)  # the tiles that had dye when it last faded
        if "dye" in layers:
            self._dyed = tiles_with(self.grid.inner(np.maximum.reduce(layers["dye"]) > 0))
        self.update_roughness()
        if self.tiles.enabled:
            backend.schedule(self.tiles.modes)

    def change(self, **settings: object) -> None:
        changed = dataclasses.replace(self.cpu.settings, **settings)  # type: ignore[arg-type]
        if changed != self.cpu.settings:
            self.cpu.settings = changed
            self.update_layers()

    def update_layers(self) -> None:
        self._uniforms = None
        self.switch_layer("froth", self.cpu.settings.foaming)

    def switch_layer(self, layer: str, on: bool) -> None:
        if on != self.backend.has(layer):
            shape = len(LAYERS[layer]), self.grid.size
            values = np.zeros(shape, np.float32) if on else None
            if (
                values is not None and layer == "froth" and self.tiles.enabled
            ):  # sleeping water would not wet it
                self.grid.inner(values[WETNESS])[:] = self.grid.inner(self.backend.read("flow")[DEPTH]) > FILM
            self.write(layer, values)

    def write(self, layer: str, values: F32 | None) -> None:
        """As `Backend.write`, for a layer that is saved."""
        self.backend.write(layer, values)
        self.bands.forget(layer)

    def update_cover(self, cells: Cells) -> None:
        """Call after changing the sources, or in these cells the ice, the obstacles or what bodies close."""
        self.tiles.touch_cells(self._cover(cells))
        if self.grid.dimensions == 1:
            self.obstacles = None

    def _cover(self, cells: Cells) -> Cells:
        """Returns the cells whose cover may have changed."""
        cpu, real = self.cpu, self._real[cells]
        row = COVERED if self.grid.dimensions == 2 else THROAT
        self.closed[cells] = cpu.barriers is not None and (cpu.barriers[row, cells] > 0) & real
        self.clear[cells] = real & ~(cpu.ice[cells] | cpu.solid[cells])
        self.liquid[cells] = self.clear[cells] & ~self.closed[cells]
        before, (self._supplied, supply) = self._supplied, self._run_sources()
        self.tiles.feed(self._supplied)
        cells = np.union1d(cells, np.concatenate((before, self._supplied)))
        ice, solid, closed = cpu.ice[cells], cpu.solid[cells], self.closed[cells]
        cover = np.array((ice, solid | closed, np.zeros(len(cells)), closed & ~solid), np.float32)
        cover[SUPPLY, np.searchsorted(cells, self._supplied)] = stored(np.clip(supply, -1000, 1000))
        had = self.backend.has("cover")
        if not (cpu.sources or cover.any() or cpu.ice.any() or cpu.solid.any() or self.closed.any()):
            self.backend.write("cover", None)
        elif had:
            self.backend.put("cover", cells, cover)
        else:
            whole = np.zeros((4, self.grid.size), np.float32)
            whole[:, cells] = cover
            self.backend.write("cover", whole)
        if had != self.backend.has("cover"):
            self._uniforms = None
        return cells

    def _run_sources(self) -> tuple[Cells, F64]:
        """Lists the `drains`. Returns the cells under any source, and the m/s that springs give each."""
        cpu, grid = self.cpu, self.grid
        self.drains: list[tuple[int, Disc]] = []  # place in `sources`, and a disc that has m/s at its centre
        covered, supplies = [_NO_CELLS], [np.zeros(0)]
        for index, source in enumerate(cpu.sources):
            cells, reach = self.disc(source.position, source.radius, at_least=1.0)
            weights = snap(1 - reach, 24) * ~(cpu.solid[cells] | self.closed[cells])
            rate = float(snap(np.array(source.rate), 30))
            peak = rate / (max(float(weights.sum()), 1e-9) * grid.cell_area)
            covered.append(cells)
            supplies.append(weights * max(peak, 0.0))
            if rate < 0 and (
                drain := disc_at(grid, *self._in_cells(source.position, source.radius, 1.0), -peak)
            ):
                self.drains.append((index, drain))  # it runs between steps, where what it takes is measured
        cells, slots = np.unique(np.concatenate(covered), return_inverse=True)
        return cells, np.asarray(np.bincount(slots, np.concatenate(supplies)), np.float64)

    def put(self, layer: str, cells: Cells, values: F32, first: int = 0) -> None:
        """As `Backend.put`, and wakes the cells."""
        self.backend.put(layer, cells, values, first)
        self.tiles.touch_cells(cells)

    def flip(self, cells: Cells) -> None:
        """Call when bodies have closed or opened these cells, and `cpu.barriers` says so."""
        self.block(cells[~self.closed[cells]], empty=False)
        self.tiles.touch_cells(self._cover(cells))

    def ground(self) -> F32:
        """The author's bed. In a side view, the flow's has bodies on top."""
        return self._ground

    def set_ground(self, cells: Cells, heights: F32) -> None:
        """Depths are kept. What stood on the bed stays as high, until bodies are next placed."""
        grid, barriers, ground = self.grid, self.cpu.barriers, self._ground
        changed = (ground[cells] != heights) & self._real[cells]
        cells, heights = grid.with_ghosts(cells[changed], heights[changed])
        before, ground[cells], self._highest = ground[cells], heights, None
        if grid.dimensions == 2:
            self.tiles.survey_edges(grid.inner(ground))
            if self.obstacles and cells.size:
                self.obstacles.reshape(cells)
        else:
            self.obstacles, self.edits = None, self.edits + 1
            if barriers is not None:
                bed = self.backend.take("flow", cells)[BED]
                heights = np.where(bed > before, np.maximum(bed, heights), heights)
                barriers[GROUND] = ground
        self.put("flow", cells, heights[None], BED)

    def fade_dye(self, kept: float) -> None:
        if not self.tiles.enabled:
            self.write("dye", stored(self.backend.read("dye").astype(np.float64) * kept))
            return
        cells = np.unique(cells_of(self.grid, self._dyed | self.tiles.take_changes("dye")))
        dye = self.backend.take("dye", cells)
        cells, dye = cells[(dyed := dye.any(axis=0))], dye[:, dyed]
        self._dyed[:] = False
        self._dyed[tiles_over(self.grid, cells)] = True
        self.put("dye", cells, stored(dye.astype(np.float64) * kept))

    def find_obstacles(self) -> Obstacles:
        self.obstacles = self.obstacles or Obstacles(
            self.grid, self.backend.passes, self.cpu.solid, self.closed, self._ground
        )
        return self.obstacles

    def blocks(self) -> Boxes:
        self._watching.add("cliffs")
        return self.find_obstacles().boxes()

    def highest(self) -> float:
        """The top of the surface after the last step, for drawing."""
        self._watching.add("highest")
        self._highest = self._highest or self.backend.passes.highest()
        return self._highest.get().item(2)

    def look_ahead(self) -> None:
        """Start on what the rest of the tick and the frame will ask for, so that one read brings it all."""
        if "cliffs" in self._watching:
            self.find_obstacles().look()
        if "highest" in self._watching:
            self._highest = self.backend.passes.highest()

    def update_roughness(self) -> None:
        """Call after changing the friction. One coefficient for the whole bed needs no layer."""
        cpu, grid = self.cpu, self.grid
        self._uniforms = None
        if not (cpu.roughness or cpu.settings.manning):
            self.backend.write("roughness", None)
            return
        if not cpu.roughness:  # it is the same on every face
            friction, manning = cpu.settings.friction, cpu.settings.manning
            both = stored(np.array([[friction], [GRAVITY * manning * manning]] * 2))
            self.backend.write("roughness", np.broadcast_to(both, (4, grid.size)))
            return
        drag, n = (
            np.broadcast_to(cpu.roughness.get(name, getattr(cpu.settings, name)), (grid.rows, grid.columns))
            for name in ROUGHNESS
        )
        cells = np.array([grid.padded(one, repeat=True) for one in (drag, GRAVITY * n * n)], np.float64)
        faces = [(cells + np.roll(cells, -stride, axis=1)) / 2 for stride in (1, grid.strides[-1])]
        self.backend.write("roughness", stored(np.concatenate(faces)))

    def disc(self, position: tuple[float, float], radius: float, at_least: float) -> tuple[Cells, F64]:
        """As `Grid.disc`, for a disc in metres whose radius is `at_least` so many cells."""
        return self.grid.disc(*self._in_cells(position, radius, at_least))

    def _in_cells(
        self, position: tuple[float, float], radius: float, at_least: float
    ) -> tuple[float, float, float]:
        x, y, radius = snap(np.array([*position, radius]) / self.grid.cell_size, 10).tolist()
        return x, y, max(radius, at_least)

    def block(self, cells: Cells, *, empty: bool) -> None:
        """Stop the flow through every face of these cells, and take their water away if `empty`."""
        if not cells.size:
            return
        zeros = np.zeros((3, len(cells)), np.float32)
        for axis, stride in enumerate(self.grid.strides):
            self.put("flow", cells - stride, zeros[:1], U + axis)
        first = DEPTH if empty else U
        self.put("flow", cells, zeros[first:], first)
