"""Adds the viewport's own tools, markings and commands."""

from __future__ import annotations

import functools

import numpy as np
from imgui_bundle import imgui

from tidewright.ecs.scene.internal import walk
from tidewright.ecs.scene.node2d import Node2D
from tidewright.editor.gui.commands import Command
from tidewright.editor.gui.widgets import begin_dropdown, icon_button
from tidewright.editor.viewport import guides, plane
from tidewright.editor.viewport.figures import camera_rect
from tidewright.editor.viewport.outlines import Outlines
from tidewright.editor.viewport.select_tool import SelectTool
from tidewright.editor.viewport.snapping import Snapping
from tidewright.editor.viewport.survey import Surveyor
from tidewright.editor.viewport.tools import Kit, MoveTool, RotateTool, ScaleTool
from tidewright.editor.workbench import Workbench
from tidewright.systems.render.camera import Camera2D

MARGIN = 0.12
"""Round a framed selection, as a share of its size."""


def install(bench: Workbench) -> None:
    viewport, preferences = bench.viewport, bench.preferences
    surveyor = Surveyor(viewport)
    kit = Kit(bench, surveyor, Outlines(viewport, surveyor), Snapping(preferences))
    for tool in (SelectTool, MoveTool, RotateTool, ScaleTool):
        bench.add_tool(tool(kit), "Edit")

    def shows(name: str) -> bool:
        return bool(preferences.get(name, True))

    def toggle(name: str) -> None:
        preferences[name] = not shows(name)

    def toggle_layers() -> None:
        viewport.shows_layers = not viewport.shows_layers

    def draw_markings() -> None:
        if shows("Grid"):
            guides.draw_grid(viewport.view)
        if shows("Camera frame"):
            guides.draw_frame(viewport)
        if shows("Outlines"):
            kit.outlines.draw_figures()
        kit.outlines.draw_selection()
        if shows("Rulers"):
            guides.draw_rulers(viewport.view)

    editing = bench.is_editing
    commands = [
        Command("View", "Frame the selection", lambda: frame_selection(kit), "F", editing),
        Command("View", "Frame everything", lambda: frame_everything(kit), "Shift+F", editing),
        *(
            Command(
                "View",
                name,
                functools.partial(toggle, name),
                checked=functools.partial(shows, name),
                starts_group=name == "Grid",
            )
            for name in ("Grid", "Rulers", "Outlines", "Camera frame")
        ),
        Command("View", "Screen layers", toggle_layers, checked=lambda: viewport.shows_layers),
    ]

    def draw_bar() -> None:
        if icon_button("magnet", "Snapping", "Keep drags to steps. Ctrl inverts it. (G)", kit.snapping.on):
            kit.snapping.toggle()
        imgui.same_line(0, 2)
        help = "Show the HUD and the menus, which are in CanvasLayers. Hide them to reach the world behind."
        if icon_button("display", "Screen layers", help, viewport.shows_layers):
            toggle_layers()
        imgui.same_line(0, 2)
        if icon_button("eye", "Markings", "Choose what is drawn over the scene, or frame it."):
            imgui.open_popup("Markings")
        if begin_dropdown("Markings"):
            for command in commands:
                if command.starts_group:
                    imgui.separator()
                if command.menu_item():
                    command.run()
            imgui.end_popup()

    bench.commands += [
        *commands,
        Command("Edit", "Snapping", kit.snapping.toggle, "G", editing, lambda: kit.snapping.on),
    ]
    viewport.markings.append(draw_markings)
    viewport.bar.append(draw_bar)


def frame_selection(kit: Kit) -> None:
    """With nothing selected, it frames what the game shows."""
    survey, viewport = kit.surveyor.survey, kit.bench.viewport
    tops = filter(None, map(survey.stage.live, kit.bench.editor.selection))
    nodes = [node for top in tops for node in walk(top) if isinstance(node, Node2D)]
    rows = np.array([survey.row(node) for node in nodes], np.int64)
    among = np.zeros(len(survey.placed), bool)
    among[rows] = True
    box = plane.bounds(survey.extents(among)[1]) or plane.bounds(
        survey.to_world(rows, np.zeros((len(rows), 1), complex))
    )
    if len(nodes) == 1 and isinstance(nodes[0], Camera2D):
        box = camera_rect(nodes[0])
    if box is None:
        viewport.view.fit(viewport.camera_region())
    elif max(box.size) > 1e-6:
        viewport.view.fit(box.grow(MARGIN * max(box.size)))
    else:
        viewport.view.center = box.position


def frame_everything(kit: Kit) -> None:
    viewport, box = kit.bench.viewport, plane.bounds(kit.surveyor.survey.extents()[1])
    viewport.view.fit(box if box and max(box.size) > 1e-6 else viewport.camera_region())
