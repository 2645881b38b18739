"""The dialog that keeps a run's replay as a file."""

from __future__ import annotations

import shutil
from pathlib import Path

from imgui_bundle import imgui

from tidewright.ecs.files.atomic import replacing
from tidewright.editor.gui import style
from tidewright.editor.gui.widgets import colored
from tidewright.editor.running.run import Run
from tidewright.editor.workbench import Workbench
from tidewright.systems.replay.format import SUFFIX
from tidewright.systems.replay.library import unused_path


def ask_to_keep(bench: Workbench, run: Run) -> None:
    editor = bench.editor
    name, refusal = unused_path(editor.folder / f"{run.game.name}{SUFFIX}").name, ""

    def keep() -> str:
        file = editor.folder / Path(name.strip().removesuffix(SUFFIX) + SUFFIX).expanduser()
        if file.exists():
            return f"{file.name} is there already. Choose another name."
        with replacing(file) as copy:
            shutil.copyfile(run.replay, copy)
        editor.say(f"Kept {file}.")
        return ""

    def draw() -> bool:
        nonlocal name, refusal
        project = "." if run.scene is None else run.scene.relative_to(editor.folder).as_posix()
        colored("A name in the project's folder, or a whole path.", style.TEXT)
        if imgui.is_window_appearing():
            imgui.set_keyboard_focus_here()
        imgui.set_next_item_width(-1)
        entered = imgui.is_key_pressed(imgui.Key.enter, False) or imgui.is_key_pressed(imgui.Key.keypad_enter)
        name = imgui.input_text("##File", name, imgui.InputTextFlags_.auto_select_all)[1]
        colored(f"It opens with: tidewright watch FILE --project {project}", style.DIM, wrapped=True)
        if editor.workspace.unsaved:
            colored("Save the scene too: this run was played with your unsaved edits.", style.ACCENT, True)
        if refusal:
            colored(refusal, style.ERROR, wrapped=True)
        imgui.spacing()
        if (imgui.button("Keep") or entered) and name.strip():
            try:
                refusal = keep()
            except (OSError, RuntimeError) as error:  # the latter, for a ~ with no home
                refusal = f"It cannot be written there ({getattr(error, 'strerror', None) or error})."
            if not refusal:
                return True
        imgui.same_line()
        return imgui.button("Cancel")

    bench.dialogs.show("Keep the replay", draw)
