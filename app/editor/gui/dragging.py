"""Dragging things from one dock to another."""

from __future__ import annotations

from typing import Any, Literal

from imgui_bundle import imgui

Cargo = Literal["file", "nodes"]
"""A file is its `Path`, and nodes are a list of their paths."""
_carried: dict[Cargo, Any] = {}


def offer(cargo: Cargo, thing: object, label: str) -> None:
    """The last item may be dragged."""
    if imgui.begin_drag_drop_source():
        _carried[cargo] = thing
        imgui.set_drag_drop_payload_py_id(cargo, 0)
        imgui.text_unformatted(label)
        imgui.end_drag_drop_source()


def dropped(cargo: Cargo, flags: int = 0) -> Any:
    """What was just let go over the last item, or None."""
    if not imgui.begin_drag_drop_target():
        return None
    payload = imgui.accept_drag_drop_payload_py_id(cargo, flags)
    imgui.end_drag_drop_target()
    return None if payload is None else _carried[cargo]
