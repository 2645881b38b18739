"""The clicks and keys that every tool reads alike."""

from __future__ import annotations

from imgui_bundle import imgui

SLACK = 4.0
"""The points that the mouse may slip in a click."""
ANY_BUTTON = (
    imgui.ButtonFlags_.mouse_button_left
    | imgui.ButtonFlags_.mouse_button_middle
    | imgui.ButtonFlags_.mouse_button_right
)


def is_cancelled() -> bool:
    return imgui.is_key_pressed(imgui.Key.escape, False)


def is_right_click() -> bool:
    """And not the end of a pan."""
    return imgui.is_mouse_released(1) and imgui.get_io().mouse_drag_max_distance_sqr[1] < SLACK * SLACK


def is_deleting() -> bool:
    """It takes the key from the command that would delete the selected nodes, but not from a text box."""
    route = imgui.InputFlags_.route_global | imgui.InputFlags_.route_over_focused
    return imgui.shortcut(imgui.Key.delete, route)
