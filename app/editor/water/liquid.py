"""Makes a liquid, or fills or empties part of one, from a rectangle."""

from __future__ import annotations

from imgui_bundle import imgui

from tidewright.ecs.world.rect import Rect2
from tidewright.ecs.world.vector import Vector2
from tidewright.editor.files.toml_patch import Table
from tidewright.editor.gui import gestures, style
from tidewright.editor.structure import add_node
from tidewright.editor.viewport import ink
from tidewright.editor.viewport.viewport import Pointer
from tidewright.editor.water import marks
from tidewright.editor.water.filling import keep_starts
from tidewright.editor.water.fluids import all_fluids, bounds_of, path_of, placed, tidy, upright
from tidewright.editor.workbench import Workbench
from tidewright.systems.liquid.node import Liquid2D

SNAP, LEAST_SIDE = 0.25, 1.0
"""Metres, for a new liquid."""


class LiquidBox(marks.WaterTool):
    name, icon, keys = "Liquid", "glass-water", "9"
    help = "Drag out a region of liquid. Within one, drag to fill a part, or with Shift to empty it."

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.full = 30.0
        self._start: Vector2 | None = None

    def draw_options(self) -> None:
        self.full = round(marks.number("Full", self.full, 0, 100, "%%", "How full a new region starts", 0.5))

    def put_down(self) -> None:
        self._start = None

    def update(self, pointer: Pointer) -> None:
        liquids = upright(self.editor.stage, Liquid2D)
        for one in liquids:
            ink.outline(self.view, bounds_of(one), style.TEXT.with_alpha(0.6))
        if pointer.pressed and self.bench.is_editing():
            self._start = pointer.world
        if self._start is None or gestures.is_cancelled():
            self._start = None
            return
        start, end = self._start, pointer.world
        liquid = next((one for one in liquids if bounds_of(one).has_point(start)), None)
        if liquid is None:
            start, end = (Vector2(*(round(part / SNAP) * SNAP for part in point)) for point in (start, end))
        area, emptying = Rect2(start, end - start).abs(), liquid is not None and imgui.get_io().key_shift
        area = area.intersection(bounds_of(liquid)) if liquid else area
        wet = area.size * (1, 1 if liquid else self.full / 100)
        corners = marks.corners_of(self.view, Rect2(area.position, wet))
        color = style.ERROR if emptying else style.WATER
        imgui.get_window_draw_list().add_rect_filled(*corners, style.packed(color.with_alpha(0.45)))
        ink.outline(self.view, area, style.ACCENT)
        verb = "A new liquid of" if liquid is None else "Empty" if emptying else "Fill"
        ink.note(pointer.window, f"{verb} {area.size.x:.2f} x {area.size.y:.2f} m")
        if pointer.down:
            return
        self._start = None
        if liquid and min(area.size) * self.view.zoom > gestures.SLACK:
            path_of(self.editor, liquid)
            liquid.erase(area) if emptying else liquid.fill(area)
            keep_starts(self.editor, [liquid], f"{verb} a part of {liquid.name}")
        elif liquid is None and min(area.size) >= LEAST_SIDE:
            self._add(area, wet.y)
        elif liquid is None:
            self.editor.say(f"Drag out a rectangle of at least {LEAST_SIDE:g} m each way.")

    def _add(self, area: Rect2, level: float) -> None:
        stage = self.editor.stage
        keys: Table = {"type": "Liquid2D", "position": placed(stage.live(()), area.position)}
        keys |= {"size": [tidy(side) for side in area.size], "level": tidy(level)}
        add_node(self.editor, (), "Liquid", keys | ({"show_sky": False} if all_fluids(stage) else {}))
