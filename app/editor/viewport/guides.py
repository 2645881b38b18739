"""What gives the stage its measure: the grid, the axes, the rulers and the game's frame."""

from __future__ import annotations

import math

from imgui_bundle import imgui

from tidewright.ecs.world.color import Color
from tidewright.ecs.world.vector import Vector2
from tidewright.editor.gui import style
from tidewright.editor.viewport import ink
from tidewright.editor.viewport.snapping import digits_at
from tidewright.editor.viewport.view import View
from tidewright.editor.viewport.viewport import Viewport

RULER, RULER_TYPE = 17.0, 11.5
LEAST_GAP = 16.0
"""Points between the grid's lines."""
FINE, STRONG = Color().with_alpha(0.055), Color().with_alpha(0.14)


def grid_steps(zoom: float) -> tuple[float, int]:
    """The metres between lines, and how many of those there are to a numbered one."""
    least = LEAST_GAP / zoom
    power = 10.0 ** math.floor(math.log10(least))
    return next(
        (power * lead, count) for lead, count in ((1, 5), (2, 5), (5, 4), (10, 5)) if power * lead >= least
    )


def _marks(view: View, axis: int) -> list[tuple[float, float, bool]]:
    """Each line's metres, its place in the window, and whether it is numbered."""
    (step, count), region = grid_steps(view.zoom), view.region
    zero, way = view.to_window((0, 0))[axis], (view.zoom, -view.zoom)[axis]
    numbers = range(math.ceil(region.position[axis] / step), math.floor(region.end[axis] / step) + 1)
    return [(number * step, round(zero + number * step * way), number % count == 0) for number in numbers]


def draw_grid(view: View) -> None:
    canvas, (left, top), (right, bottom) = imgui.get_window_draw_list(), view.area.position, view.area.end
    for metres, x, strong in _marks(view, 0):
        color = ink.Y_AXIS.with_alpha(0.6) if not metres else STRONG if strong else FINE
        canvas.add_rect_filled((x, top), (x + 1, bottom), ink.packed(color))
    for metres, y, strong in _marks(view, 1):
        color = ink.X_AXIS.with_alpha(0.6) if not metres else STRONG if strong else FINE
        canvas.add_rect_filled((left, y), (right, y + 1), ink.packed(color))


def draw_frame(viewport: Viewport) -> None:
    """What the game shows first."""
    ink.outline(viewport.view, viewport.camera_region(), ink.CAMERA)


def draw_rulers(view: View) -> None:
    canvas, (left, top), (right, bottom) = imgui.get_window_draw_list(), view.area.position, view.area.end
    ground, dim = ink.packed(style.WELL), ink.packed(style.DIM)

    def write(x: float, y: float, text: str) -> None:
        canvas.add_text(imgui.get_font(), RULER_TYPE, (x, y), dim, text)

    canvas.add_rect_filled((left, top), (right, top + RULER), ground)
    for metres, x, strong in _marks(view, 0):
        canvas.add_rect_filled((x, top + (3 if strong else RULER - 3)), (x + 1, top + RULER), dim)
        if strong:
            write(x + 4, top + 1, f"{metres:.8g}")
    canvas.add_rect_filled((left, top), (left + RULER, bottom), ground)
    for metres, y, strong in _marks(view, 1):
        canvas.add_rect_filled((left + (3 if strong else RULER - 3), y), (left + RULER, y + 1), dim)
        if strong:  # ImGui cannot write upwards, so its vertices are turned
            first = canvas.vtx_buffer.size()
            write(left + RULER, y, f"{metres:.8g}")
            imgui.internal.shade_verts_transform_pos(
                canvas, first, canvas.vtx_buffer.size(), (left + RULER, y), 0, -1, (left + 1, y - 4)
            )
    over, mouse = imgui.is_item_hovered(), Vector2(*imgui.get_mouse_pos())
    if over:
        canvas.add_rect_filled((mouse.x, top), (mouse.x + 1, top + RULER), ink.packed(style.ACCENT))
        canvas.add_rect_filled((left, mouse.y), (left + RULER, mouse.y + 1), ink.packed(style.ACCENT))
    canvas.add_rect_filled((left, top), (left + RULER, top + RULER), ground)
    write(left + 4, top + 2, "m")
    (x, y), digits = view.to_world(mouse), digits_at(view.zoom)
    place = f"{x:z.{digits}f}, {y:z.{digits}f} m     " * over
    ink.label((right - 6, bottom - 6), f"{place}{float(f'{view.zoom:.3g}'):g} px/m", style.DIM, (1, 1))
