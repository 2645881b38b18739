"""Attaching a script to a node, and opening one."""

from __future__ import annotations

import re
from pathlib import Path

from imgui_bundle import imgui

from tidewright.editor.docks import rows
from tidewright.editor.docks.inspector_dock.path_fields import node_label
from tidewright.editor.docks.inspector_dock.scripting import attach_script, name_fault, snake_case
from tidewright.editor.files.scene_text import NodePath
from tidewright.editor.gui import style
from tidewright.editor.outside import open_outside
from tidewright.editor.workbench import Workbench


def open_script(bench: Workbench, file: Path, line: int = 0, news: str = "") -> None:
    """Another program sees only what is saved."""
    editor = bench.editor

    def save_and_open() -> None:
        with editor.reporting():
            editor.save()
            if file not in editor.workspace.unsaved:
                open_outside(file, line)

    if file in editor.workspace.unsaved:
        question = (
            f"{news or f'{file.name} has unsaved changes.'} Save everything, and open it in your text editor?"
        )
        bench.dialogs.ask("Open the script?", question, {"Save and open": save_and_open, "Later": None})
    else:
        open_outside(file, line)


class AttachDialog:
    def __init__(self, bench: Workbench, path: NodePath) -> None:
        self.bench, self.editor, self.path = bench, bench.editor, path
        words = re.split(r"[\W_]+", node_label(self.editor.stage, path[-1:]))
        self.name = "".join(word[:1].upper() + word[1:] for word in words)
        self.name = f"My{self.name}" if name_fault(self.editor, self.name) else self.name

    def draw(self) -> bool:
        if (kind := self.editor.stage.kinds.get(self.path)) is None:
            return True
        imgui.align_text_to_frame_padding()
        imgui.text_unformatted("Class name")
        imgui.same_line()
        if imgui.is_window_appearing():
            imgui.set_keyboard_focus_here()
        imgui.set_next_item_width(-1)
        flags = imgui.InputTextFlags_.auto_select_all
        self.name = imgui.input_text("##Class name", self.name, flags)[1].strip()
        entered = imgui.is_item_deactivated() and imgui.is_key_pressed(imgui.Key.enter, False)
        fault = name_fault(self.editor, self.name)
        plan = f"{snake_case(self.name)}.py will hold a class that extends {kind.__name__}."
        rows.note(fault or plan, style.ERROR if fault else style.DIM)
        imgui.begin_disabled(bool(fault))
        attached = (imgui.button("Attach") or entered) and not fault
        imgui.end_disabled()
        if attached:
            with self.editor.reporting():
                file = attach_script(self.editor, self.path, self.name)
                open_script(self.bench, file, news=f"{self.name} is in {file.name}.")
        imgui.same_line()
        return imgui.button("Cancel") or attached
