"""Shows one of the water's fields: colours, the values under the cursor, and a cross-section."""

from __future__ import annotations

import functools
import math
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from tidewright.ecs.scene.internal import ancestors
from tidewright.ecs.scene.node2d import Node2D, global_pose
from tidewright.ecs.world.color import Color
from tidewright.ecs.world.transform import Floats, Pose
from tidewright.ecs.world.vector import Vector2
from tidewright.systems.overlays.catalog import FIELDS, SHOWN_DEPTH, Field, Grid
from tidewright.systems.overlays.colormaps import colorize
from tidewright.systems.overlays.overlay import Overlay, draw_arrows, draw_key, draw_label, round_up
from tidewright.systems.render.camera import SCREEN, CanvasLayer
from tidewright.systems.render.canvas import Canvas
from tidewright.systems.render.height_field import HeightField2D, project_cells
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


class _Reading(NamedTuple):
    patch: Patch
    values: Grid
    shown: Grid
    """How visible each cell is."""


def _window(water: Water2D, view: Pose) -> CellWindow | None:
    pose = global_pose(water)
    xs, ys = zip(
        *(pose.to_inner(view.to_outer(SCREEN * (x, y))) for x in (0, 1) for y in (0, 1)), strict=True
    )
    return cells_in_view(water.solver, (min(xs), min(ys), max(xs), max(ys)), abs(pose.scale.x) / view.scale.x)


def _cell_at(places: Floats, point: Vector2) -> tuple[int, int] | None:
    """The row and column that are drawn nearest to a point, unless it is off the surface."""
    gaps = np.linalg.norm(places - point, axis=-1)
    row, column = divmod(int(gaps.argmin()), gaps.shape[1])
    around = places[max(row - 1, 0) : row + 2, max(column - 1, 0) : column + 2]
    reach = np.linalg.norm(around - places[row, column], axis=-1).max()
    return (row, column) if gaps[row, column] <= reach else None


def _middle(window: CellWindow, row: int) -> float:
    """The y of one of a window's rows, in the water's metres."""
    return (window.rows[row] + 0.5) * window.cell_size


def _hidden_alone(water: Water2D) -> bool:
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
    water: Water2D


class _SheetPainter(Painter[_Sheet]):
    def paint(self, sheet: _Sheet, frame: Frame) -> None:
        if colors := sheet.overlay._texture(sheet.water, frame.kit.context):
            frame.fill_with(*colors)


class FieldOverlay(Overlay):
    field: Field
    limit = _peak = 0.0
    _waters: list[Water2D] = []
    _read: dict[Water2D, _Reading] | None = None
    _tilted: dict[Water2D, Floats] = {}  # where a HeightField2D shows each cell
    _textures: dict[Water2D, Any] = {}
    _layers: dict[Water2D, _Columns | _Sheet] = {}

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
        self._waters, self._read = all_waters(self.get_tree()), None
        self._peak *= math.exp(-delta / RANGE_MEMORY)
        # They are drawn with the water, so that what floats on it stays in sight.
        self._registry().overlays = {water: functools.partial(self._texture, water) for water in self._waters}
        self._textures = {water: one for water, one in self._textures.items() if water in self._waters}
        self._tilted = {}
        for view in self.get_tree().root.find_children(HeightField2D):
            if view.visible and view.water and (drawn := view.get_node(view.water)) in self._waters:
                self._tilted[drawn] = project_cells(view, drawn.solver.surface, drawn.cell_size)
        self._place_layers()

    @property
    def _readings(self) -> dict[Water2D, _Reading]:
        """Of the waters in view. A frame takes them late, once the camera has found its place."""
        if self._read is None:
            self._read, field, view = {}, self.field, self._display().view
            for water in self._waters:
                window = whole_grid(water.solver) if water in self._tilted else _window(water, view)
                if window is None:
                    continue
                patch = Patch(water, window)
                values, shown = field.read(patch), (patch.depth > SHOWN_DEPTH) | field.on_land
                self._read[water] = _Reading(patch, values, shown.astype(np.float32))
                if shown.any() and not field.fixed:
                    # Seen from above, one waterfall should not wash out a whole sea.
                    usual, most = np.quantile(np.abs(values[shown]), (1.0 if water.side_view else 0.85, 1.0))
                    self._peak = max(self._peak, float(min(2 * usual, most)))
            self.limit = round_up(max(self._peak, field.least_range))
        return self._read

    def _place_layers(self) -> None:
        hidden = {one for one in self._waters if _hidden_alone(one)} - self._tilted.keys()
        waters = [one for one in self._waters if one.side_view or one in hidden]
        for gone in self._layers.keys() - set(waters):
            self._layers.pop(gone).free()
        for water in waters:
            if water not in self._layers:
                kind = _Columns if water.side_view else _Sheet
                self._layers[water] = self.add_child(kind(overlay=self, water=water))
            if not water.side_view:
                self._layers[water].global_position = water.global_position
            z_index = sum(one.z_index for one in (water, *ancestors(water)) if isinstance(one, Node2D))
            self._layers[water].z_index = z_index - self.z_index

    def _colors(self, water: Water2D) -> Grid:
        _, values, shown = self._readings[water]
        colors = colorize(values, self.low, self.limit, self.field.colors)
        colors[..., 3] = shown * OPACITY
        return colors

    def _texture(self, water: Water2D, context: Any) -> tuple[Any, Bounds] | None:
        if water not in self._readings:
            return None
        colors, window, clamp = self._colors(water), self._readings[water].patch.window, context.CLAMP_TO_EDGE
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
        if (cut := self._cut()) and not cut[0].side_view:
            water, row, _ = cut
            window = self._readings[water].patch.window
            ends = [water.global_position + (x, _middle(window, row)) for x in window.area[::2]]
            line = self._tilted[water][row] if water in self._tilted else ends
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

    def _draw_flow(self, canvas: Canvas, water: Water2D) -> None:
        spacing = ARROW_SPACING * self._display().view.scale.x
        patch, _, shown = self._readings[water]
        (left, bottom, *_), side = patch.window.area, patch.window.spacing
        stride, (rows, columns) = max(1, round(spacing / side)), shown.shape
        # They are counted from the water's corner, so that they keep their places as the view moves.
        first_column, first_row = ((stride // 2 - round(edge / side)) % stride for edge in (left, bottom))
        j, i = np.mgrid[min(first_row, rows - 1) : rows : stride, first_column:columns:stride].reshape(2, -1)
        starts = np.stack((i + 0.5, j + 0.5), axis=1) * side + (left, bottom)
        if water.side_view:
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

    def _cut(self) -> tuple[Water2D, int, int | None] | None:
        """The water under the cursor, and its reading's row and column; or else the first's middle row."""
        display = self._display()
        if display.pointer is not None:
            point = display.view.to_outer(display.pointer)
            for water, (patch, *_) in self._readings.items():
                if water in self._tilted:
                    if cell := _cell_at(self._tilted[water], point):
                        return water, *cell
                elif WaterAdapter(water).covers(np.array([point]))[0]:
                    (columns, rows), corner = patch.window.size, patch.window.area[:2]
                    x, y = (point - water.global_position - (corner[0], corner[1])) / patch.window.spacing
                    return water, min(max(int(y), 0), rows - 1), min(max(int(x), 0), columns - 1)
        return next(((water, len(one.values) // 2, None) for water, one in self._readings.items()), None)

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
            canvas.draw_string("There is no water here now.", top_left - (0, 70), 15, theme.SHALLOWS)

    def _draw_section(
        self, canvas: Canvas, corner: Vector2, water: Water2D, row: int, column: int | None
    ) -> None:
        patch, *grids = self._readings[water]
        values, shown = (grid[row] for grid in grids)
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
            canvas.draw_circle(tuple(points[column]), 3.5, theme.GOLD)
        caption = " to ".join(f"{round(x, 2 if x < 100 else 0):g}" for x in patch.window.area[::2]) + " m"
        caption += "" if water.side_view else f", at y = {_middle(patch.window, row):.1f} m"
        if water.side_view and self.field is FIELDS["vorticity"]:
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
        patch, values, _ = self._readings[water]
        value, depth, (u, v) = values[row, column], patch.depth[row, column], patch.velocity[row, column]
        flow = f"{u:+.2f}" if water.side_view else f"({u:+.2f}, {v:+.2f})"
        reading = f"{self.field.title}: {value:.3f} {self.field.unit}"
        return [reading, f"{depth:.2f} m deep, flowing at {flow} m/s"]

    def draw_cursor(self, canvas: Canvas) -> None:
        pointer = self._display().pointer
        if pointer is None or not (lines := self.readout()):
            return
        canvas.draw_circle(pointer, 7, theme.INK, width=4)
        canvas.draw_circle(pointer, 6, theme.GOLD, width=2)
        size = Vector2(max(canvas.get_string_width(line, 13) for line in lines) + 20, 46)
        corner = Vector2(min(pointer.x + 14, SCREEN.x - size.x - 4), max(pointer.y - 14 - size.y, 4))
        theme.draw_panel(canvas, corner, size, radius=8)
        for index, line in enumerate(lines):
            canvas.draw_string(line, corner + (10, 32 - 18 * index), 13, (theme.GOLD, theme.PARCHMENT)[index])
