"""Chooses what lies beyond each side of a water, and changes its size."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from imgui_bundle import imgui

from tidewright.ecs.files.text import SceneError
from tidewright.ecs.scene.properties import record_fields
from tidewright.ecs.world.rect import Rect2
from tidewright.ecs.world.scalars import clamp
from tidewright.ecs.world.vector import Point, Vector2
from tidewright.editor.editor import Editor
from tidewright.editor.files.scene_text import NodePath
from tidewright.editor.files.toml_patch import Table
from tidewright.editor.gui import gestures, style
from tidewright.editor.gui.widgets import colored, tip
from tidewright.editor.viewport import ink
from tidewright.editor.viewport.view import View
from tidewright.editor.viewport.viewport import Pointer
from tidewright.editor.water import marks
from tidewright.editor.water.fluids import (
    Fluid,
    bounds_of,
    is_side_view,
    path_of,
    setting,
    tidy,
    upright,
    written,
)
from tidewright.editor.water.relief import Relief, sized, with_images
from tidewright.editor.workbench import Workbench
from tidewright.systems.liquid.node import Liquid2D
from tidewright.systems.water.node import Water2D
from tidewright.systems.water.solver import Absorbing, FixedLevel, Inflow, WaveMaker
from tidewright.systems.water.solver.checks import MAX_SIDE
from tidewright.systems.water.starts import PUDDLE

REACH, HANDLE = 12.0, 5.0
"""Points."""
TIDE_PERIOD = 20.0
"""Seconds. A wave maker that is slower is called a tide."""
LAYERS = ("bed", "friction", "manning")
_SIDES: dict[str, tuple[Point, Point, Any]] = {
    "left": ((0, 0), (0, 1), np.s_[:, 0]),
    "right": ((1, 0), (1, 1), np.s_[:, -1]),
    "bottom": ((0, 0), (1, 0), np.s_[0]),
    "top": ((0, 1), (1, 1), np.s_[-1]),
}


class Kind(NamedTuple):
    icon: str
    help: str
    numbers: tuple[str, ...] = ()


KINDS = {
    "Wall": Kind("square", "Nothing passes, and waves reflect."),
    "Inflow": Kind(
        "right-to-bracket", "A river comes in, where the bed is low enough.", ("discharge", "below")
    ),
    "Outflow": Kind(
        "right-from-bracket", "Water leaves, down to a level. Below that it comes in.", ("level",)
    ),
    "Open sea": Kind("wind", "Calm sea, into which waves leave.", ("level",)),
    "Waves": Kind("water", "A wave maker: open sea that sends a swell in.", ("height", "period")),
    "Tide": Kind("moon", "A slow rise and fall. A closed bay doubles its height.", ("height", "period")),
    "Open": Kind("right-from-bracket", "Liquid that leaves is lost."),
}


class Side(NamedTuple):
    fluid: Fluid
    name: str

    @property
    def ends(self) -> tuple[Vector2, Vector2]:
        area, (start, end, _) = bounds_of(self.fluid), _SIDES[self.name]
        return area.position + area.size * start, area.position + area.size * end

    @property
    def kind(self) -> str:
        if isinstance(self.fluid, Liquid2D):
            return "Open" if self.name in self.fluid.open_edges else "Wall"
        match self.fluid.edges[self.name]:
            case Inflow():
                return "Inflow"
            case FixedLevel():
                return "Outflow"
            case Absorbing():
                return "Open sea"
            case WaveMaker() as waves:
                period = (
                    waves.period if waves.height or not waves.series else len(waves.series) * waves.interval
                )
                return "Waves" if period < TIDE_PERIOD else "Tide"
        return "Wall"

    def distance_to(self, point: Vector2) -> float:
        low, high = self.ends
        return point.distance_to((clamp(point.x, low.x, high.x), clamp(point.y, low.y, high.y)))


def sides_of(fluid: Fluid) -> list[Side]:
    return [Side(fluid, name) for name in list(_SIDES)[: 2 if is_side_view(fluid) else 4]]


def nearest_side(fluid: Fluid, point: Vector2) -> Side:
    return min(sides_of(fluid), key=lambda side: side.distance_to(point))


def draw_side(view: View, side: Side, lit: bool = False) -> None:
    start, end = map(view.to_window, side.ends)
    color = style.ACCENT if lit else style.ERROR if side.kind in ("Outflow", "Open") else style.WATER
    ink.stroke([start, end], color, 3 if lit else 2)
    marks.badge((start + end) / 2, KINDS[side.kind].icon, color, lit)


def usual_edge(kind: str, side: Side) -> Table | None:
    """With numbers that suit the bed and the water along that side. None is a wall."""
    water = side.fluid
    assert isinstance(water, Water2D)
    bed, depth = (one[_SIDES[side.name][2]] for one in (water.solver.bed, water.solver.depth))
    lowest, bank, rest = float(bed.min()), float(np.median(bed)), water.level or 0.0
    wet = depth > PUDDLE
    found = float(np.median((bed + depth)[wet])) if wet.any() else lowest
    sea: Table = {} if rest > lowest and abs(found - rest) < 0.25 else {"level": tidy(found)}
    channel: Table = {"below": tidy((lowest + bank) / 2)} if bank - lowest > 0.1 else {}
    return {
        "Inflow": {"type": "Inflow", "discharge": 0.5} | channel,
        "Outflow": {"type": "FixedLevel", "level": tidy(rest)},
        "Open sea": {"type": "Absorbing"} | sea,
        "Waves": {"type": "WaveMaker", "height": 0.3, "period": 3} | sea,
        "Tide": {"type": "WaveMaker", "height": 0.5, "period": 60} | sea,
    }.get(kind)


def set_edges(editor: Editor, water: Water2D, label: str, sides: Mapping[str, Table | None]) -> None:
    edges = {side: edge for side, edge in (written(editor, water, "edges") | sides).items() if edge}
    editor.set_values(label, [setting(editor, water, "edges", edges)])


class Edges(marks.WaterTool):
    name, icon, keys = "Edges", "border-top-left", "8"
    help = "Click a side to choose its edge, or drag an edge to another side. The corner sets the size."

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._open: tuple[NodePath, str] = (), "left"
        self._held: Side | None = None
        self._sizing: Fluid | None = None
        self._fields = marks.Fields()

    def draw_options(self) -> None:
        colored("Click a side, or drag the corner's handle.", style.DIM)

    def put_down(self) -> None:
        self._held = self._sizing = None

    def update(self, pointer: Pointer) -> None:
        view, fluids = self.view, upright(self.editor.stage, Water2D, Liquid2D)
        if gestures.is_cancelled() or (self._sizing or (self._held and self._held.fluid)) not in fluids:
            self.put_down()
        at_corner = None
        for fluid in fluids:
            ink.outline(view, bounds_of(fluid), style.TEXT.with_alpha(0.6))
            corner = view.to_window(bounds_of(fluid).end)
            if hovered := pointer.over and corner.distance_to(pointer.window) <= REACH:
                at_corner = fluid
            ink.dot(corner, style.ACCENT if hovered else style.TEXT, HANDLE, square=True)
        if self._sizing:
            self._size(self._sizing, pointer)
        elif self._held:
            self._drag(self._held, pointer)
        elif at_corner:
            imgui.set_mouse_cursor(imgui.MouseCursor_.resize_nesw)
            if pointer.pressed:
                self._take_handle(at_corner)
        elif pointer.over:
            self._offer([side for fluid in fluids for side in sides_of(fluid)], pointer)
        self._draw_popup()

    def _offer(self, sides: list[Side], pointer: Pointer) -> None:
        side = min(sides, key=lambda side: side.distance_to(pointer.world), default=None)
        if side and side.distance_to(pointer.world) * self.view.zoom <= REACH:
            draw_side(self.view, side, lit=True)
            ink.note(pointer.window, f"{side.name.title()}: {side.kind.lower()}")
            if pointer.pressed:
                self._held = side
            elif gestures.is_right_click():
                self._choose(side, "Wall")

    def _drag(self, side: Side, pointer: Pointer) -> None:
        other, water = nearest_side(side.fluid, pointer.world), side.fluid
        draw_side(self.view, other, lit=True)
        if pointer.down:
            return
        self._held = None
        if other == side or side.kind == "Wall" or not isinstance(water, Water2D):
            self._open = path_of(self.editor, water), other.name
            imgui.open_popup("Edge")
        else:
            edge = written(self.editor, water, "edges").get(side.name)
            set_edges(self.editor, water, "Move an edge", {side.name: None, other.name: edge})

    def _choose(self, side: Side, kind: str) -> None:
        editor, fluid, label = self.editor, side.fluid, f"Set the {side.name} edge"
        if kind == side.kind:
            return
        if isinstance(fluid, Water2D):
            set_edges(editor, fluid, label, {side.name: usual_edge(kind, side)})
        else:
            names = [name for name in fluid.open_edges if name != side.name] + [side.name] * (kind == "Open")
            editor.set_values(label, [setting(editor, fluid, "open_edges", names)])

    def _draw_popup(self) -> None:
        imgui.push_style_var(imgui.StyleVar_.window_padding, imgui.ImVec2(10, 10))
        is_open = imgui.begin_popup("Edge")
        imgui.pop_style_var()
        if not is_open:
            return
        fluid = self.editor.stage.live(self._open[0])
        if not isinstance(fluid, Water2D | Liquid2D) or gestures.is_cancelled():
            imgui.close_current_popup()
        else:
            side = Side(fluid, self._open[1])
            colored(f"The {side.name} side of {fluid.name}", style.DIM)
            imgui.separator()
            names, chosen = list(KINDS)[:-1] if isinstance(fluid, Water2D) else ("Wall", "Open"), side.kind
            for name in names:
                flags = imgui.SelectableFlags_.no_auto_close_popups * bool(KINDS[name].numbers)
                if imgui.selectable(f"{style.icon(KINDS[name].icon)}  {name}", name == side.kind, flags)[0]:
                    chosen = name
                tip(KINDS[name].help)
            if chosen != side.kind:
                self._choose(side, chosen)
            elif isinstance(fluid, Water2D):
                self._draw_numbers(fluid, side)
        imgui.end_popup()

    def _draw_numbers(self, water: Water2D, side: Side) -> None:
        edge = water.edges[side.name]
        kind: type = type(edge)
        if KINDS[side.kind].numbers:
            imgui.separator()
        for name in KINDS[side.kind].numbers:
            quantity, present = record_fields(kind)[name].quantity, getattr(edge, name)
            if present is None:
                present = tidy((water.level or 0.0) if name == "level" else water.solver.bed.max() + 1)
            imgui.align_text_to_frame_padding()
            limits = quantity.low, quantity.high, quantity.unit
            value = self._fields.number(name.title(), present, *limits, "", 0.01, column=90)
            imgui.new_line()
            if value is not None:
                raw = written(self.editor, water, "edges").get(side.name, {"type": kind.__name__})
                set_edges(self.editor, water, f"Set the {name}", {side.name: raw | {name: tidy(value, 3)}})
                return

    def _take_handle(self, fluid: Fluid) -> None:
        path_of(self.editor, fluid)
        if isinstance(fluid, Liquid2D):
            self._sizing = fluid
        elif fluid.initial_depth is not None or fluid.initial_velocity is not None:
            raise SceneError(
                f"{fluid.name}'s initial arrays have a value for each cell, so its size is fixed."
            )
        else:
            with_images(self.bench, fluid, LAYERS, lambda: setattr(self, "_sizing", fluid))

    def _size(self, fluid: Fluid, pointer: Pointer) -> None:
        """In whole cells, and never so small that a source or a gauge is left off."""
        cell, area = fluid.cell_size or 1.0, bounds_of(fluid)
        held: list[Any] = [*fluid.sources, *fluid.gauges.values()] if isinstance(fluid, Water2D) else []
        least = np.max([(2 * cell, 2 * cell), *(one.position for one in held)], axis=0)
        wanted = np.rint(np.divide(pointer.world - fluid.global_position, cell))
        columns, rows = np.clip(wanted, np.ceil(least / cell), MAX_SIDE).astype(int).tolist()
        size = Vector2(columns * cell, area.size.y if is_side_view(fluid) else rows * cell)
        ink.outline(self.view, Rect2(area.position, size), style.ACCENT)
        text = f"{size.x:.4g} m" if is_side_view(fluid) else f"{size.x:.4g} x {size.y:.4g} m"
        ink.note(pointer.window, text)
        if pointer.down:
            return
        self._sizing = None
        if size.distance_to(area.size) > cell / 2:
            resize(self.editor, fluid, (1 if is_side_view(fluid) else rows, columns))


def resize(editor: Editor, fluid: Fluid, shape: tuple[int, int]) -> None:
    """Its images are cut or extended to match, or they would stretch."""
    files: dict[Path, bytes] = {}
    if isinstance(fluid, Liquid2D):
        cell = fluid.cell_size or 1.0
        values = [setting(editor, fluid, "size", [tidy(count * cell, 6) for count in shape[::-1]])]
    else:
        values = [sized(editor, fluid, shape)]
        for key in (key for key in LAYERS if isinstance(getattr(fluid, key), str)):
            (relief := Relief(editor, fluid, key)).resize(shape)
            more, images = relief.changes()
            values, files = values + more, files | images
    editor.set_values(f"Resize {fluid.name}", values, files)
