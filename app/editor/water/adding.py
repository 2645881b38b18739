"""Gives a scene its first water, and tilts a bed so that water runs down it."""

from __future__ import annotations

import math

import numpy as np
from imgui_bundle import imgui

from tidewright.ecs.world.vector import Vector2
from tidewright.editor.files.scene_text import Block
from tidewright.editor.files.toml_patch import Table
from tidewright.editor.gui import style
from tidewright.editor.gui.widgets import colored
from tidewright.editor.structure import free_name
from tidewright.editor.water import marks
from tidewright.editor.water.fluids import Value, placed, selected, tidy, upright
from tidewright.editor.water.own_files import file_named, new_name
from tidewright.editor.water.relief import Relief, image_of, range_round, with_images
from tidewright.editor.workbench import Workbench
from tidewright.systems.water.node import Water2D

PRESETS = {
    "Hillside": ("mountain", "Dry land that falls to the right, where water can leave. Dig a river in it."),
    "Dry land": ("seedling", "Level ground, for ponds and canals."),
    "Sea": ("water", "Open water. Raise islands from it."),
    "Side view": ("fish", "Water seen from the side, over a bed that you can shape."),
}
WAYS = {"Right": (1, 0), "Left": (-1, 0), "Down": (0, -1), "Up": (0, 1)}
CELL_SIZES, MOST_CELLS = (0.25, 0.5, 1, 2, 5, 10, 20, 50), 40_000
GRADIENT, WATER_TABLE = 1 / 128, -2
"""A hillside's, and the `level` of dry land, whose lowest part is at 0."""


def ask_to_add(bench: Workbench) -> None:
    def draw() -> bool:
        colored("It fills the game's first view. The Edges tool changes its size.", style.DIM, wrapped=True)
        imgui.spacing()
        for name, (icon, help) in PRESETS.items():
            chosen = imgui.button(f"{style.icon(icon)}  {name}", (120, 2 * imgui.get_text_line_height() + 6))
            imgui.same_line(0, 12)
            colored(help, style.TEXT, wrapped=True)
            if chosen:
                with bench.editor.reporting():
                    add_water(bench, name)
                return True
        imgui.spacing()
        return imgui.button("Cancel")

    bench.dialogs.show("Add water", draw)


def add_water(bench: Workbench, preset: str) -> None:
    """It is the root's first child, so that it is drawn beneath the rest."""
    editor, area, files = bench.editor, bench.viewport.camera_region(), {}
    name = free_name("Sea" if preset == "Sea" else "Water", {path[0] for path in editor.stage.children[()]})
    cell = next((one for one in CELL_SIZES if area.get_area() / one**2 <= MOST_CELLS), CELL_SIZES[-1])
    columns, rows = (max(math.ceil(side / cell - 1e-6), 2) for side in area.size)
    keys: Table = {"name": name, "type": "Water2D"}
    ground = tidy(area.size.y / 9, 1) if preset == "Side view" else 0
    if any(position := placed(editor.stage.live(()), area.position + (0, ground))):
        keys["position"] = position
    keys |= {"size": [tidy(columns * cell), tidy(rows * cell)]} | (
        {"cell_size": cell} if cell != 0.25 else {}
    )
    if preset == "Side view":
        keys |= {"side_view": True, "level": 2 * ground, "draw_below": ground}
    elif preset != "Sea":
        keys |= {"level": WATER_TABLE, "manning": 0.04}
    outlets: list[Value] = []
    if preset == "Hillside":
        bed = np.tile(np.linspace(min(columns * cell * GRADIENT, 3), 0, columns), (rows, 1))
        keys["bed"], keys["bed_range"] = (
            new_name(editor, (name,), "-bed.png"),
            list(range_round(-3, bed.max())),
        )
        outlets = [((name,), ("edges",), {"right": {"type": "FixedLevel", "level": WATER_TABLE}})]
        files[file_named(editor, keys["bed"])] = image_of(bed, *keys["bed_range"])
    blocks, block = list(editor.text.blocks), Block.of("node", keys, editor.text.newline)
    blocks.insert(blocks.index(editor.text.nodes[()]) + 1, block)
    editor.edit(
        f"Add {name}", editor.text.with_blocks(blocks).with_values(outlets), files, select=[block.path]
    )


def water_in_hand(bench: Workbench) -> Water2D | None:
    return selected(bench.editor, Water2D) or next(iter(upright(bench.editor.stage, Water2D)), None)


def ask_to_tilt(bench: Workbench) -> None:
    way, fall = "Right", 1.0

    def draw() -> bool:
        nonlocal way, fall
        if (water := water_in_hand(bench)) is None:
            return True
        colored(f"Raises one side of {water.name}'s bed, so that water runs:", style.TEXT, True)
        way = marks.choice(way, dict.fromkeys(list(WAYS)[: 2 if water.side_view else 4], ""))
        imgui.new_line()
        imgui.align_text_to_frame_padding()
        fall = marks.number("Fall", fall, 0.01, 1000, "m", "From one side to the other")
        imgui.new_line()
        imgui.spacing()
        if tilting := imgui.button("Tilt"):
            with bench.editor.reporting():
                tilt(Relief(bench.editor, water, "bed"), Vector2(*WAYS[way]), fall)
        imgui.same_line()
        return imgui.button("Cancel") or tilting

    if water := water_in_hand(bench):
        with_images(bench, water, ("bed",), lambda: bench.dialogs.show("Tilt the bed", draw))


def tilt(relief: Relief, way: Vector2, fall: float) -> None:
    along = relief.places(1) * way.x + relief.places(0)[:, None] * way.y
    relief.values += fall * (along.max() - along) / np.ptp(along)
    relief.commit(f"Tilt {relief.water.name}")
