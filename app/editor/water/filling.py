"""Fills water to a level, and keeps it as the scene's start."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from imgui_bundle import imgui

from tidewright.ecs.files.text import SceneError
from tidewright.ecs.scene.node import Node
from tidewright.editor.editor import Editor
from tidewright.editor.gui import style
from tidewright.editor.viewport import ink
from tidewright.editor.viewport.viewport import Pointer
from tidewright.editor.water import marks
from tidewright.editor.water.flow import Flow
from tidewright.editor.water.fluids import (
    Fluid,
    Value,
    all_fluids,
    bounds_of,
    fluid_at,
    path_of,
    selected,
    setting,
    tidy,
    upright,
)
from tidewright.editor.water.own_files import file_named, new_name, own_name
from tidewright.editor.workbench import Workbench
from tidewright.systems.liquid.authoring import liquid_start
from tidewright.systems.storage.start_files import Start, packed
from tidewright.systems.water.authoring import basin_at, bed_and_depth, cell_at, fill
from tidewright.systems.water.node import Water2D
from tidewright.systems.water.solver.checks import MAX_HEIGHT
from tidewright.systems.water.solver.grid import Mask
from tidewright.systems.water.starts import PUDDLE, start_of


def chosen_fluids(editor: Editor) -> list[Fluid]:
    """Those that are selected, or else all that the file lays out."""
    fluids = [one for one in all_fluids(editor.stage) if one in editor.stage.paths]
    return [one for one in fluids if editor.stage.paths[one] in editor.selection] or fluids


def keep_starts(editor: Editor, fluids: Sequence[Fluid], label: str) -> None:
    """As they are now. If that is refused, the stage is as the file says again."""
    values: list[Value] = []
    files: dict[Path, bytes] = {}
    stage, names = editor.stage, " and ".join(fluid.name for fluid in fluids)
    kept = {path_of(editor, fluid): _start_of(fluid) for fluid in fluids}
    try:
        for fluid, (path, start) in zip(fluids, kept.items(), strict=True):
            name = own_name(editor, path, "start_file")
            name = name or new_name(editor, path, f".{start.kind}", taken=files)
            files[file_named(editor, name)] = packed(start)
            values.append(setting(editor, fluid, "start_file", name))
        editor.set_values(label, values, files)
    finally:
        if editor.stage is stage:
            editor.restage()
    if all(_begins_with(editor.stage.live(path), start) for path, start in kept.items()):
        editor.say(f"The scene now starts with {names} as you see {'it' if len(fluids) == 1 else 'them'}.")
    else:
        editor.say(f"Kept {names}, but a script changes that as the scene opens.")


def _start_of(fluid: Fluid) -> Start:
    return start_of(fluid.solver) if isinstance(fluid, Water2D) else liquid_start(fluid)


def _begins_with(node: Node | None, start: Start) -> bool:
    main = "depth" if start.kind == "water" else "motion"
    return isinstance(node, Fluid) and np.array_equal(_start_of(node).arrays[main], start.arrays[main])


def drop_starts(editor: Editor, fluids: Sequence[Fluid], label: str, values: Sequence[Value] = ()) -> None:
    """A file that has been saved stays in the project. One that has not is forgotten."""
    fluids = [fluid for fluid in fluids if fluid.start_file]
    names = filter(None, (own_name(editor, path_of(editor, fluid), "start_file") for fluid in fluids))
    dropped = [setting(editor, fluid, "start_file", None) for fluid in fluids]
    editor.set_values(label, [*values, *dropped], {file_named(editor, name): None for name in names})


class Fill(marks.WaterTool):
    name, icon, keys = "Fill", "fill-drip", "6"
    help = "Click a basin to fill or empty it to the level. Ctrl+click takes the level from there."
    WAYS = {
        "Basin": "Only what is connected to the click. All the water, as you then see it, becomes the start.",
        "Everywhere": "Sets the water's `level`, and drops any start that was kept.",
    }

    def __init__(self, bench: Workbench, flow: Flow) -> None:
        super().__init__(bench)
        self.flow, self.way = flow, "Basin"
        self._levels: dict[tuple[Path, str], float] = {}
        self._water: Water2D | None = None
        self._tint = marks.Tint(bench, style.WATER)
        self._asked: object = None
        self._cell, self._mask = (0, 0), np.zeros((1, 1), bool)

    def draw_options(self) -> None:
        self.way = marks.choice(self.way, self.WAYS)
        waters = upright(self.editor.stage, Water2D)
        water = selected(self.editor, Water2D) or (
            self._water if self._water in waters else next(iter(waters), None)
        )
        if water and not water.side_view:  # there, it is the pointer's height
            limits, level = (-MAX_HEIGHT, MAX_HEIGHT), self._level_for(water)
            self._levels[self._key(water)] = marks.number(
                "Level", level, *limits, "m", "The surface's height", 0.01
            )

    def put_down(self) -> None:
        self._asked = None

    def update(self, pointer: Pointer) -> None:
        water = fluid_at(self.editor, pointer.world, Water2D)
        if water is None or not pointer.over or not self.bench.is_editing():
            return
        point = pointer.world - water.global_position
        self._water, cell = water, cell_at(water, *point)
        bed, depth = bed_and_depth(water, *cell)
        if imgui.get_io().key_ctrl and not water.side_view:
            ink.note(pointer.window, f"Take the level: {bed + depth:.2f} m")
            if pointer.pressed:
                self._levels[self._key(water)] = round(bed + depth, 2)
            return
        level = tidy(point.y if water.side_view else self._level_for(water))
        mask = self._reach(water, cell, level)
        self._draw(water, mask, level)
        if self.way == "Basin" and not mask[cell]:
            ink.note(pointer.window, f"The ground here, at {bed:.2f} m, is above the level", style.DIM)
            return
        emptying = depth > PUDDLE and bed + depth > level + 0.005
        ink.note(pointer.window, f"{'Empty' if emptying else 'Fill'} to {level:.2f} m")
        if pointer.pressed and self.way == "Basin":
            path_of(self.editor, water)
            fill(water, basin_at(water, *cell, level), level)
            keep_starts(self.editor, [water], f"Fill a basin of {water.name}")
        elif pointer.pressed:
            self._set_level(water, level)

    def _set_level(self, water: Water2D, level: float) -> None:
        values = [setting(self.editor, water, "level", level)]
        if water.initial_depth is not None:
            values.append(setting(self.editor, water, "initial_depth", None))
        if water.side_view and level <= 0:
            raise SceneError("A side view's level must be above its node.")
        drop_starts(self.editor, [water], f"Fill {water.name} to {level:g} m", values)

    def _reach(self, water: Water2D, cell: tuple[int, int], level: float) -> Mask:
        """It is found again only when the pointer leaves it."""
        if is_new := self._asked != (water, level, self.way):
            self._asked = water, level, self.way
            self.flow.part()
        if is_new or (self.way == "Basin" and cell != self._cell and not self._mask[cell]):
            self._cell = cell
            self._mask = basin_at(water, *cell, level) if self.way == "Basin" else water.solver.bed < level
            self._tint.set(self._mask * 0.55)
        return self._mask

    def _level_for(self, water: Water2D) -> float:
        """At first its own if that wets anything, or else a little beneath most of the land."""
        if (key := self._key(water)) not in self._levels:
            bed, level = water.solver.bed, water.level or 0.0
            self._levels[key] = level if bed.min() < level else round(float(np.median(bed)) - 0.2, 1)
        return self._levels[key]

    def _key(self, water: Water2D) -> tuple[Path, str]:
        return self.editor.scene, water.get_path()

    def _draw(self, water: Water2D, mask: Mask, level: float) -> None:
        if water.side_view:
            bed = water.solver.bed[0]
            highs = np.maximum(bed, level)
            marks.band(
                self.view, water.global_position, water.cell_size, bed, highs, mask[0] * 0.5, style.WATER
            )
        else:
            self._tint.draw(bounds_of(water))
