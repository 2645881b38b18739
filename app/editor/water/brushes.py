"""The brushes that shape the bed and paint its friction."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

import numpy as np
from imgui_bundle import imgui

from tidewright.ecs.world.scalars import clamp
from tidewright.ecs.world.vector import Vector2
from tidewright.editor.gui import gestures, style
from tidewright.editor.viewport import ink
from tidewright.editor.viewport.viewport import Pointer
from tidewright.editor.water import marks
from tidewright.editor.water.flow import Flow
from tidewright.editor.water.fluids import bounds_of, fluid_at, selected, upright
from tidewright.editor.water.relief import Relief, with_images
from tidewright.editor.workbench import Workbench
from tidewright.systems.water.authoring import Window, bed_and_depth, cell_at, reshape_bed
from tidewright.systems.water.node import Water2D
from tidewright.systems.water.solver.checks import MAX_HEIGHT
from tidewright.systems.water.solver.grid import F64
from tidewright.systems.water.solver.state import ROUGHNESS

CORE = 0.35
"""The share of a brush's radius within which it has its whole strength."""
BLUR = 0.7
"""How far smoothing reaches, in radii."""
SIZES, SIZE_STEP = (0.1, 1000.0), 1.2


@dataclass
class Size:
    """The brushes share one."""

    metres: float = 4.0

    def change(self, steps: int) -> None:
        self.metres = round(clamp(self.metres * SIZE_STEP**steps, *SIZES), 2)


class Stroke:
    """Each pixel counts its nearest approach to the path, so neither speed nor frame rate matters."""

    def __init__(self, relief: Relief, start: Vector2) -> None:
        self.relief, self.start, self.last = relief, start, start
        self.stage, self.weights = relief.editor.stage, np.zeros(relief.values.shape)
        self.is_reversed = imgui.get_io().key_shift

    def extend(self, point: Vector2, radius: float) -> Window | None:
        """To a point in the water's metres. Gives the pixels that it has newly reached."""
        start, self.last = self.last, point
        y, x = self.relief.places(0), self.relief.places(1)
        if self.relief.water.side_view:
            y, start, point = 0 * y, Vector2(start.x, 0), Vector2(point.x, 0)
        rows, columns = (
            slice(*np.searchsorted(places, (min(ends) - radius, max(ends) + radius)).tolist())
            for places, ends in ((y, (start.y, point.y)), (x, (start.x, point.x)))
        )
        x, y, way = x[columns] - start.x, y[rows, None] - start.y, point - start
        along = np.clip((x * way.x + y * way.y) / max(way.dot(way), 1e-12), 0, 1)
        inward = np.clip((1 - np.hypot(x - along * way.x, y - along * way.y) / radius) / (1 - CORE), 0, 1)
        weights, had = inward * inward * (3 - 2 * inward), self.weights[rows, columns]
        if not (weights > had).any():
            return None
        np.maximum(had, weights, out=had)
        return rows, columns


class Brush(marks.WaterTool):
    key, strength = "bed", 1.0

    def __init__(self, bench: Workbench, flow: Flow, size: Size) -> None:
        super().__init__(bench)
        self.flow, self.size = flow, size
        self._stroke: Stroke | None = None

    def wanted(self, stroke: Stroke, pixels: Window) -> F64 | float:
        """What the pixels become under the brush's middle."""
        raise NotImplementedError

    def draw_options(self) -> None:
        self.size.metres = marks.number("Size", self.size.metres, *SIZES, "m", "The brush's width ([ and ])")
        self.draw_strength()

    def draw_strength(self) -> None:
        self.strength = marks.number("Strength", self.strength, 0.05, 1, "", "How much one stroke does", 0.01)

    def update(self, pointer: Pointer) -> None:
        water = fluid_at(self.editor, pointer.world, Water2D, reach=self.size.metres / 2)
        water = water if selected(self.editor, Water2D) in (water, None) else None
        if self._stroke and (gestures.is_cancelled() or self._stroke.stage is not self.editor.stage):
            self.put_down()
            return
        if water and pointer.pressed and self.bench.is_editing():
            with_images(self.bench, water, (self.key,), partial(self._begin, water, pointer))
        if stroke := self._stroke:
            water = stroke.relief.water
            self._paint(stroke, pointer.world - water.global_position)
        self.draw_tint(water)
        if pointer.over or stroke:
            self._draw_ring(water, pointer)
        if stroke and not pointer.down:
            self._finish(stroke)

    def put_down(self) -> None:
        if self._stroke:
            self._stroke = None
            self.editor.restage()

    def draw_tint(self, water: Water2D | None) -> None:
        pass

    def show(self, water: Water2D, cells: Window, values: F64) -> None:
        reshape_bed(water, cells, values, stirred=self.flow.ticks > 0, running=self.flow.running)

    def reading(self, water: Water2D, row: int, column: int) -> str:
        bed, depth = bed_and_depth(water, row, column)
        return f"Bed {round(bed, 2) + 0.0:.2f} m   " + (f"Depth {depth:.2f} m" if depth >= 0.005 else "Dry")

    def _begin(self, water: Water2D, pointer: Pointer) -> None:
        self._stroke = Stroke(Relief(self.editor, water, self.key), pointer.world - water.global_position)

    def _radius(self, water: Water2D | None) -> float:
        return max(self.size.metres / 2, 1.1 * water.cell_size if water else 0)

    def _paint(self, stroke: Stroke, point: Vector2) -> None:
        relief = stroke.relief
        if pixels := stroke.extend(point, self._radius(relief.water)):
            before = relief.before[pixels]
            values = before + (self.wanted(stroke, pixels) - before) * stroke.weights[pixels]
            relief.values[pixels] = np.clip(values, -MAX_HEIGHT, MAX_HEIGHT)
            self.show(relief.water, *relief.cells(pixels))
            stroke.stage.revision += 1

    def _finish(self, stroke: Stroke) -> None:
        self._stroke = None
        if np.abs(stroke.relief.values - stroke.relief.before).max() > 1e-6:
            try:
                stroke.relief.commit(f"{self.name} {stroke.relief.water.name}", on_stage=True)
            except Exception:
                self.editor.restage()
                raise

    def _draw_ring(self, water: Water2D | None, pointer: Pointer) -> None:
        view, radius = self.view, self._radius(water) * self.view.zoom
        ink.circle(pointer.window, radius, style.ACCENT if water else style.DIM)
        place = pointer.window + (min(radius, 90) * 0.7 + 8,) * 2
        if water is None:
            chosen = selected(self.editor, Water2D)
            text = f"{chosen.name} is selected, and is not here" if chosen else "There is no water here"
            text = text if upright(self.editor.stage, Water2D) else "Begin with Water > Add water"
            ink.label(place, text, style.DIM)
            return
        ink.circle(pointer.window, radius * CORE, style.ACCENT.with_alpha(0.5), 1)
        cell = cell_at(water, *(pointer.world - water.global_position))
        if water.side_view:
            ground = water.global_position.y + bed_and_depth(water, *cell)[0]
            foot = view.to_window((pointer.world.x, ground))
            ink.stroke([pointer.window, foot], style.ACCENT.with_alpha(0.5), 1)
        ink.label(place, self.reading(water, *cell))


class Raise(Brush):
    name, icon, keys = "Raise", "mound", "1"
    help = "Drag to raise the bed. With Shift it digs."
    strength, sign, measure = 0.5, 1, "Height"

    def draw_strength(self) -> None:
        self.strength = marks.number(
            self.measure, self.strength, 0.01, 1000, "m", "How far one stroke moves the bed"
        )

    def wanted(self, stroke: Stroke, pixels: Window) -> F64:
        sign = -self.sign if stroke.is_reversed else self.sign
        return np.asarray(stroke.relief.before[pixels] + sign * self.strength)


class Dig(Raise):
    name, icon, keys = "Dig", "trowel", "2"
    help = "Drag to dig the bed. With Shift it raises."
    strength, sign, measure = 1.0, -1, "Depth"


class Smooth(Brush):
    name, icon, keys = "Smooth", "brush", "3"
    help = "Drag to smooth the bed."
    strength = 0.8

    def wanted(self, stroke: Stroke, pixels: Window) -> F64:
        """The mean of a square round each. Beyond the sides the bed goes on as it slopes."""
        relief, side_view = stroke.relief, stroke.relief.water.side_view
        before, radius = relief.before, self._radius(relief.water)
        reaches = [max(round(BLUR * radius / (2 * relief.places(axis)[0])), 1) for axis in (0, 1)]
        reaches[0] *= not side_view
        around = [
            slice(max(span.start - reach, 0), min(span.stop + reach, count))
            for span, reach, count in zip(pixels, reaches, before.shape, strict=True)
        ]
        missing = [
            (reach - (span.start - held.start), reach - (held.stop - span.stop))
            for span, held, reach in zip(pixels, around, reaches, strict=True)
        ]
        mean = np.pad(before[around[0], around[1]], missing, "reflect", reflect_type="odd")
        for reach in reaches:
            sums = np.cumsum(np.pad(mean, ((1, 0), (0, 0))), axis=0)
            mean = ((sums[2 * reach + 1 :] - sums[: -2 * reach - 1]) / (2 * reach + 1)).T
        return np.asarray(before[pixels] + (mean - before[pixels]) * self.strength)


class Flatten(Brush):
    name, icon, keys = "Flatten", "ruler-horizontal", "4"
    help = "Drag to bring the bed to the height at which the stroke began."

    def wanted(self, stroke: Stroke, pixels: Window) -> F64:
        relief, (x, y) = stroke.relief, stroke.start
        row, column = (np.abs(relief.places(axis) - along).argmin() for axis, along in enumerate((y, x)))
        height = y if relief.water.side_view else relief.before[row, column]
        return np.asarray(relief.before[pixels] + (height - relief.before[pixels]) * self.strength)


class Friction(Brush):
    name, icon, keys = "Friction", "seedling", "5"
    help = "Drag to paint the bed's friction. The rougher it is, the redder."
    key = "friction"
    KINDS = {
        "Drag": "The quadratic coefficient, `friction`. Sand is about 0.003, and reeds 0.1.",
        "Manning": "Manning's n, `manning`. A river is about 0.03, and a wood 0.1.",
    }

    def __init__(self, bench: Workbench, flow: Flow, size: Size) -> None:
        super().__init__(bench, flow, size)
        self.values = {"friction": 0.1, "manning": 0.06}
        self._tint = marks.Tint(bench, style.ERROR)
        self._tinted: tuple[Water2D, str] | None = None
        self._field: F64 = np.zeros((1, 1))

    def draw_strength(self) -> None:
        kind = marks.choice("Drag" if self.key == "friction" else "Manning", self.KINDS)
        key = self.key = "friction" if kind == "Drag" else "manning"
        self.values[key] = marks.number("Value", self.values[key], 0, ROUGHNESS[key], "", self.KINDS[kind])
        super().draw_strength()

    def wanted(self, stroke: Stroke, pixels: Window) -> F64:
        before = stroke.relief.before[pixels]
        return np.asarray(before + (self.values[self.key] - before) * self.strength)

    def show(self, water: Water2D, cells: Window, values: F64) -> None:
        field = self._read(water)
        field[cells] = np.clip(values, 0, ROUGHNESS[self.key])
        setattr(water.solver, self.key, field)
        self._tinted = None

    def reading(self, water: Water2D, row: int, column: int) -> str:
        return f"{self.key.title()} {self._field[row, column]:.3f}\n{super().reading(water, row, column)}"

    def draw_tint(self, water: Water2D | None) -> None:
        """On the water in hand, or the last that was."""
        waters = upright(self.editor.stage, Water2D)
        last = self._tinted[0] if self._tinted and self._tinted[0] in waters else next(iter(waters), None)
        if (water := water or selected(self.editor, Water2D) or last) is None:
            return
        if self._tinted != (water, self.key):
            self._tinted, self._field = (water, self.key), self._read(water)
            self._tint.set(_redness(self._field))
        if water.side_view:
            bed = water.solver.bed[0]
            lows = bed - 10 / self.view.zoom
            marks.band(
                self.view,
                water.global_position,
                water.cell_size,
                lows,
                bed,
                _redness(self._field)[0],
                style.ERROR,
            )
        else:
            self._tint.draw(bounds_of(water))

    def _read(self, water: Water2D) -> F64:
        return np.broadcast_to(getattr(water.solver, self.key), water.solver.shape).astype(np.float64)


def _redness(friction: F64) -> F64:
    return 0.8 * friction / (friction + 0.04)
