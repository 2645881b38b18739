"""Shows one field of the waters and liquids: colours, the values under the cursor, and a cross-section."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from tidewright.ecs.scene.internal import ancestors
from tidewright.ecs.scene.node2d import Node2D, global_pose
from tidewright.ecs.world.color import Color
from tidewright.ecs.world.transform import Floats
from tidewright.ecs.world.vector import Vector2
from tidewright.systems.liquid.adapter import LiquidAdapter
from tidewright.systems.liquid.node import Liquid2D
from tidewright.systems.liquid.patch import LiquidPatch, all_liquids, lattice_of
from tidewright.systems.overlays.catalog import FIELDS, SHOWN_DEPTH, Field, Grid
from tidewright.systems.overlays.colormaps import colorize
from tidewright.systems.overlays.overlay import Overlay, draw_arrows, draw_key, draw_label, round_up
from tidewright.systems.render.camera import CanvasLayer
from tidewright.systems.render.canvas import Canvas
from tidewright.systems.render.height_field import HeightField2D, project_cells
from tidewright.systems.render.plugin import Display
from tidewright.systems.render.protocols import Bounds, Painter, RenderRegistry
from tidewright.systems.ui import theme
from tidewright.systems.water.adapter import WaterAdapter
from tidewright.systems.water.node import Water2D, all_waters
from tidewright.systems.water.patch import Patch
from tidewright.systems.water.window import CellWindow, cells_in_view, whole_grid

if TYPE_CHECKING:
    from tidewright.systems.render.gl.frame import Frame

OPACITY = 0.9
ARROW_SPACING = 34.0
"""In screen units; also the length of an arrow at the top of the legend's range."""
LONGEST_ARROW = 1.5
PLOT_HEIGHT = 64.0
RANGE_MEMORY = 6.0
"""Seconds. The range widens at once and narrows slowly, so that the legend does not flicker."""
RIVER_SPEED = 0.5
"""In m/s. A water seen from above whose mean flow along y is faster is cut along y."""
Fluid = Water2D | Liquid2D


class _Reading(NamedTuple):
    patch: Any
    """A `Patch` or a `LiquidPatch`."""
    window: CellWindow
    values: Grid
    shown: Grid
    """How visible each cell is."""


def _is_row(water: Fluid) -> bool:
    """Whether its cells are one row of columns. Any other's are a grid that lies flat on the screen."""
    return isinstance(water, Water2D) and water.side_view


def _covers(water: Fluid, point: Vector2) -> bool:
    adapter = WaterAdapter(water) if isinstance(water, Water2D) else LiquidAdapter(water)
    return bool(adapter.covers(np.array([point]))[0])


def _window(water: Fluid, display: Display) -> CellWindow | None:
    pose, view = global_pose(water), display.view
    xs, ys = zip(*(pose.to_inner(view.to_outer(corner)) for corner in display.corners()), strict=True)
    grid: Any = water.solver if isinstance(water, Water2D) else lattice_of(water)
    return cells_in_view(grid, (min(xs), min(ys), max(xs), max(ys)), abs(pose.scale.x) / view.scale.x)


def _cell_at(places: Floats, point: Vector2) -> tuple[int, int] | None:
    """The row and column that are drawn nearest to a point, unless it is off the surface."""
    gaps = np.linalg.norm(places - point, axis=-1)
    row, column = divmod(int(gaps.argmin()), gaps.shape[1])
    around = places[max(row - 1, 0) : row + 2, max(column - 1, 0) : column + 2]
    reach = np.linalg.norm(around - places[row, column], axis=-1).max()
    return (row, column) if gaps[row, column] <= reach else None


def _middle(window: CellWindow, lines: Sequence[int], index: int) -> float:
    """Of one of a window's rows or columns, in the water's metres."""
    return (lines[index] + 0.5) * window.cell_size


def _runs_along_y(water: Fluid, reading: _Reading) -> bool:
    if not isinstance(water, Water2D) or water.side_view or not reading.shown.any():
        return False
    across, along = np.abs(reading.patch.velocity[reading.shown > 0].mean(axis=0))
    return bool(along > max(RIVER_SPEED, 2 * across))


def _line(reading: _Reading, along_y: bool, row: int, column: int | None) -> tuple[Any, Any]:
    """The index of a section's cells."""
    if along_y:
        return slice(None), reading.shown.shape[1] // 2 if column is None else column
    return row, slice(None)


def _hidden_alone(water: Fluid) -> bool:
    """If what holds it is hidden too, nothing else is drawing it."""
    holders = [one for one in ancestors(water) if isinstance(one, Node2D | CanvasLayer)]
    return not water.visible and all(one.visible for one in holders)


class _Columns(Node2D):
    """A side view's colours, at its water's `z_index`, so that a game's guides stay in front of them."""

    overlay: FieldOverlay
    water: Water2D

    def _draw(self, canvas: Canvas) -> None:
        self.overlay._draw_columns(canvas, self.water)


class _Sheet(Node2D):
    """The colours of a hidden water, which its game draws with a shader of its own."""

    overlay: FieldOverlay
    water: Fluid


class _SheetPainter(Painter[_Sheet]):
    def paint(self, sheet: _Sheet, frame: Frame) -> None:
        if colors := sheet.overlay._texture(sheet.water, frame.kit.context):
            frame.fill_with(*colors)


class FieldOverlay(Overlay):
    field: Field
    limit = _peak = 0.0
    _waters: list[Fluid] = []
    _read: dict[Fluid, _Reading] | None = None
    _tilted: dict[Fluid, Floats] = {}  # where a HeightField2D shows each cell
    _textures: dict[Fluid, Any] = {}
    _layers: dict[Fluid, _Columns | _Sheet] = {}

    def _enter_tree(self) -> None:
        self._registry().painters[_Sheet] = lambda sheet, kit: _SheetPainter()

    def _registry(self) -> RenderRegistry:
        return self.get_tree().world.resource(RenderRegistry)

    def title(self) -> str:
        return self.field.title + (f" ({self.field.unit})" if self.field.unit else "")

    @property
    def low(self) -> float:
        return -self.limit if self.field.signed else 0.0

    def _process(self, delta: float) -> None:
        self._waters, self._read = [*all_waters(self.get_tree()), *all_liquids(self.get_tree())], None
        self._peak *= math.exp(-delta / RANGE_MEMORY)
        # They are drawn with the water, so that what floats on it stays in sight.
        self._registry().overlays = {water: functools.partial(self._texture, water) for water in self._waters}
        self._textures = {water: one for water, one in self._textures.items() if water in self._waters}
        self._tilted = {}
        for view in self.get_tree().root.find_children(HeightField2D):
            drawn = view.visible and view.water and view.get_node(view.water)
            if isinstance(drawn, Water2D):
                self._tilted[drawn] = project_cells(view, drawn.solver.surface, drawn.cell_size)
        self._place_layers()

    @property
    def _readings(self) -> dict[Fluid, _Reading]:
        """Of the waters in view. A frame takes them late, once the camera has found its place."""
        if self._read is None:
            self._read, field = {}, self.field
            for water in self._waters:
                if (reading := self._take_reading(water)) is None:
                    continue
                self._read[water], sizes = reading, np.abs(reading.values[reading.shown > 0])
                if len(sizes) and not field.fixed:
                    # In a grid, one waterfall should not wash out a whole sea.
                    usual, most = np.quantile(sizes, (1.0 if _is_row(water) else 0.85, 1.0))
                    self._peak = max(self._peak, float(min(2 * usual, most)))
            self.limit = round_up(max(self._peak, field.least_range))
        return self._read

    def _take_reading(self, water: Fluid) -> _Reading | None:
        field, tilted = self.field, isinstance(water, Water2D) and water in self._tilted and water.solver
        window = whole_grid(tilted) if tilted else _window(water, self._display())
        if window and isinstance(water, Water2D) and field.read:
            patch = Patch(water, window)
            shown = (patch.depth > SHOWN_DEPTH) | field.on_land
            return _Reading(patch, window, field.read(patch), shown.astype(np.float32))
        if window and isinstance(water, Liquid2D) and field.read_liquid:
            cells = LiquidPatch(water, *window.slices)
            return _Reading(cells, window, field.read_liquid(cells), cells.shown.astype(np.float32))
        return None

    def _place_layers(self) -> None:
        hidden = {one for one in self._waters if _hidden_alone(one)} - self._tilted.keys()
        waters = [one for one in self._waters if _is_row(one) or one in hidden]
        for gone in self._layers.keys() - set(waters):
            self._layers.pop(gone).free()
        for water in waters:
            if water not in self._layers:
                kind = _Columns if _is_row(water) else _Sheet
                self._layers[water] = self.add_child(kind(overlay=self, water=water))
            if not _is_row(water):
                self._layers[water].global_position = water.global_position
            z_index = sum(one.z_index for one in (water, *ancestors(water)) if isinstance(one, Node2D))
            self._layers[water].z_index = z_index - self.z_index

    def _colors(self, water: Fluid) -> Grid:
        *_, values, shown = self._readings[water]
        colors = colorize(values, self.low, self.limit, self.field.colors)
        colors[..., 3] = shown * OPACITY
        return colors

    def _texture(self, water: Fluid, context: Any) -> tuple[Any, Bounds] | None:
        if water not in self._readings:
            return None
        colors, window, clamp = self._colors(water), self._readings[water].window, context.CLAMP_TO_EDGE
        if water not in self._textures or self._textures[water].size != window.size:
            self._textures[water] = context.texture(window.size, wrap_x=clamp, wrap_y=clamp)
        colors[..., :3] *= colors[..., 3:]
        self._textures[water].write((colors * 255).astype(np.uint8).tobytes())
        return self._textures[water], window.area

    def _exit_tree(self) -> None:
        self._registry().overlays = {}

    def _draw(self, canvas: Canvas) -> None:
        if self.field is FIELDS["velocity"]:
            for water in self._readings:
                self._draw_flow(canvas, water)
        if (cut := self._cut()) and not _is_row(cut[0]):
            water, row, column = cut
            reading = self._readings[water]
            window, cells = (
                reading.window,
                _line(reading, along_y := _runs_along_y(water, reading), row, column),
            )
            ends = [(x, _middle(window, window.rows, row)) for x in window.area[::2]]
            if along_y:
                ends = [(_middle(window, window.columns, cells[1]), y) for y in window.area[1::2]]
            line = (
                self._tilted[water][cells] if water in self._tilted else np.add(ends, water.global_position)
            )
            canvas.draw_polyline(line, theme.INK.with_alpha(0.6), 1 / canvas.pixels_per_unit)

    def _draw_columns(self, canvas: Canvas, water: Water2D) -> None:
        if water not in self._readings:
            return
        patch, origin = self._readings[water].patch, water.global_position
        x, width = origin.x + (np.array(patch.window.columns) + 0.5) * water.cell_size, patch.window.spacing
        bed, surface = patch.bed[0] + origin.y, patch.surface[0] + origin.y
        top, bottom = (bed, bed - 1.0) if self.field.on_land else (surface, bed)
        colors = self._colors(water)[0]
        colors[:, 3] = colors[:, 3] > 0
        ends = np.stack((x, np.maximum(top - width * 0.7, bottom)), axis=1)
        canvas.draw_multiline(np.stack((x, bottom), axis=1), ends, colors, width * 1.4)

    def _draw_flow(self, canvas: Canvas, water: Fluid) -> None:
        spacing = ARROW_SPACING * self._metres_per_unit()
        patch, window, _, shown = self._readings[water]
        (left, bottom, *_), side = window.area, window.spacing
        stride, (rows, columns) = max(1, round(spacing / side)), shown.shape
        # They are counted from the water's corner, so that they keep their places as the view moves.
        first_column, first_row = ((stride // 2 - round(edge / side)) % stride for edge in (left, bottom))
        j, i = np.mgrid[min(first_row, rows - 1) : rows : stride, first_column:columns:stride].reshape(2, -1)
        starts = np.stack((i + 0.5, j + 0.5), axis=1) * side + (left, bottom)
        if _is_row(water):
            starts[:, 1] = patch.surface[j, i] - patch.depth[j, i] / 2
        vectors = patch.velocity[j, i] * shown[j, i, None] * (spacing / self.limit)
        vectors /= np.maximum(np.hypot(*vectors.T) / (LONGEST_ARROW * spacing), 1.0)[:, None]
        starts += water.global_position
        if water in self._tilted:  # each arrow lies along the surface, and keeps its length
            places, lengths = self._tilted[water], np.hypot(*vectors.T)[:, None]
            along, across = (np.gradient(places, axis=axis)[j, i] for axis in (0, 1))
            turned = across * vectors[:, :1] + along * vectors[:, 1:]
            starts, vectors = places[j, i], turned * lengths / np.maximum(np.hypot(*turned.T), 1e-9)[:, None]
        draw_arrows(canvas, starts - vectors / 2, vectors, theme.PARCHMENT, 1.6)

    def _cut(self) -> tuple[Fluid, int, int | None] | None:
        """The water under the cursor, and its reading's row and column; or else the first's middle row."""
        display = self._display()
        if display.pointer is not None:
            point = display.view.to_outer(display.pointer)
            for water, (_, window, *_) in self._readings.items():
                if water in self._tilted:
                    if cell := _cell_at(self._tilted[water], point):
                        return water, *cell
                elif _covers(water, point):
                    (columns, rows), corner = window.size, window.area[:2]
                    x, y = (point - water.global_position - (corner[0], corner[1])) / window.spacing
                    return water, min(max(int(y), 0), rows - 1), min(max(int(x), 0), columns - 1)
        for water, (*_, shown) in self._readings.items():
            wet = shown.nonzero()[0] if isinstance(water, Liquid2D) else ()  # its middle row may be air
            return water, int(np.median(wet)) if len(wet) else len(shown) // 2, None
        return None

    def legend_height(self) -> float:
        return 66 + PLOT_HEIGHT

    def draw_legend(self, canvas: Canvas, top_left: Vector2) -> None:
        colors, cut = self.field.colors[::4], self._cut()
        x = top_left.x + np.linspace(4, self.WIDTH - 4, len(colors))
        bar = np.stack((x, np.full_like(x, top_left.y - 4)), axis=1)
        canvas.draw_multiline(bar, bar - (0, 4), colors, 8)
        labels = top_left - (0, 24)
        draw_label(canvas, f"{self.low:g}", labels)
        draw_label(canvas, f"{(self.low + self.limit) / 2:g}", labels + (self.WIDTH / 2, 0), "center")
        draw_label(canvas, f"{self.limit:g}", labels + (self.WIDTH, 0), "right")
        if cut:
            self._draw_section(canvas, top_left - (0, 38 + PLOT_HEIGHT), *cut)
        else:
            missing = f"There is no {'water' if self.field.read else 'liquid'} here now."
            canvas.draw_string(missing, top_left - (0, 70), 15, theme.SHALLOWS)

    def _draw_section(
        self, canvas: Canvas, corner: Vector2, water: Fluid, row: int, column: int | None
    ) -> None:
        reading = self._readings[water]
        window, cells = reading.window, _line(reading, along_y := _runs_along_y(water, reading), row, column)
        values, shown = reading.values[cells], reading.shown[cells]
        canvas.draw_rect(corner, (self.WIDTH, PLOT_HEIGHT), Color(0, 0, 0, 0.28), radius=5)
        high = round_up(max(float(np.abs(values * shown).max()), self.limit))
        low = -high if self.field.signed else 0.0
        zero = corner + (0, PLOT_HEIGHT * -low / (high - low))
        canvas.draw_line(zero, zero + (self.WIDTH, 0), theme.FAINT, 1)
        share = np.clip((values - low) / (high - low), 0, 1)
        points = np.stack((np.linspace(0, self.WIDTH, len(values)), share * PLOT_HEIGHT), axis=1) + corner
        wet = (shown[:-1] * shown[1:]) > 0
        canvas.draw_multiline(points[:-1][wet], points[1:][wet], theme.SHALLOWS, 1.6)
        canvas.draw_string(f"{high:g}", corner + (5, PLOT_HEIGHT - 9), 11, theme.PARCHMENT)
        if column is not None:
            canvas.draw_circle(tuple(points[row if along_y else column]), 3.5, theme.GOLD)
        caption = " to ".join(f"{round(x, 2 if x < 100 else 0):g}" for x in window.area[along_y::2]) + " m"
        if along_y:
            caption += f", at x = {_middle(window, window.columns, cells[1]):.1f} m"
        elif not _is_row(water):
            caption += f", at y = {_middle(window, window.rows, row):.1f} m"
        if _is_row(water) and self.field is FIELDS["vorticity"]:
            caption = "A side view has none"
        draw_label(canvas, caption, corner - (0, 14))
        if self.field is FIELDS["velocity"]:
            place = corner + (self.WIDTH - 92, -14)
            draw_key(canvas, place, theme.PARCHMENT, f"{self.limit:g} m/s", ARROW_SPACING)

    def readout(self) -> list[str]:
        """The values under the cursor."""
        water, row, column = self._cut() or (None, 0, None)
        if water is None or column is None:
            return []
        patch, _, values, shown = self._readings[water]
        u, v = patch.velocity[row, column]
        flow = f"{u:+.2f}" if _is_row(water) else f"({u:+.2f}, {v:+.2f})"
        reading = f"{self.field.title}: {values[row, column]:.3f} {self.field.unit}"
        if isinstance(water, Water2D):
            return [reading, f"{patch.depth[row, column]:.2f} m deep, flowing at {flow} m/s"]
        pressure = patch.pressure[row, column] / 1000
        return [reading, f"{pressure:.1f} kPa, flowing at {flow} m/s"] if shown[row, column] else []

    def draw_cursor(self, canvas: Canvas) -> None:
        pointer = self._display().pointer
        if pointer is None or not (lines := self.readout()):
            return
        canvas.draw_circle(pointer, 7, theme.INK, width=4)
        canvas.draw_circle(pointer, 6, theme.GOLD, width=2)
        size = Vector2(max(canvas.get_string_width(line, 13) for line in lines) + 20, 46)
        (_, bottom), (right, _) = self._display().screen.position, self._display().screen.end
        corner = Vector2(min(pointer.x + 14, right - size.x - 4), max(pointer.y - 14 - size.y, bottom + 4))
        theme.draw_panel(canvas, corner, size, radius=8)
        for index, line in enumerate(lines):
            canvas.draw_string(line, corner + (10, 32 - 18 * index), 13, (theme.GOLD, theme.PARCHMENT)[index])
