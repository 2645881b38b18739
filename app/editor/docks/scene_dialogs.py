"""Making, opening and closing scenes."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable
from pathlib import Path

from imgui_bundle import imgui

from tidewright.ecs.files import text
from tidewright.ecs.files.document import FORMAT
from tidewright.ecs.files.drafts import draft_or
from tidewright.ecs.files.folders import PROJECT_FILE
from tidewright.ecs.files.text import SceneError
from tidewright.ecs.files.writer import relative_name
from tidewright.editor.docks.picker import Choice, ask_to_pick, is_entered
from tidewright.editor.editor import Editor
from tidewright.editor.files.scene_text import NodePath
from tidewright.editor.gui import style
from tidewright.editor.gui.commands import Command
from tidewright.editor.gui.widgets import colored
from tidewright.editor.placing import asset_name, node_name
from tidewright.editor.structure.converting import save_branch
from tidewright.editor.target import is_scene
from tidewright.editor.workbench import Workbench

ROOTS = {"Level": "Node2D", "Body": "RigidBody2D", "Character": "CharacterBody2D", "Interface": "CanvasLayer"}


def _new_file(editor: Editor, name: str) -> Path:
    if not re.fullmatch(r"[\w -]{1,60}(/[\w -]{1,60})*", stem := name.strip().removesuffix(".toml")):
        raise SceneError("A scene's name has letters, digits, '-' and '_', and '/' after a folder.")
    file = (editor.folder / f"{stem}.toml").resolve()
    if draft_or(file).exists() or file.name == PROJECT_FILE:
        raise SceneError(f"{stem}.toml is taken.")
    return file


def new_scene(editor: Editor, file: Path, kind: str, base: Path | None = None) -> None:
    """It is written at once, so that other scenes can instance it."""
    root = {"name": node_name(file)} | ({"instance": relative_name(base, file)} if base else {"type": kind})
    text.write_atomically(file, f"format = {FORMAT}\n\n{text.table('[[node]]', root)}".encode())
    editor.workspace.notice([file])  # one of that name may have been deleted
    editor.open_scene(file)


def _ask_file(
    bench: Workbench, title: str, name: str, about: Callable[[], str], make: Callable[[Path], object]
) -> None:
    """`about` may draw more choices, and gives a line of help."""
    refusal = ""

    def draw() -> bool:
        nonlocal name, refusal
        if imgui.is_window_appearing():
            imgui.set_keyboard_focus_here()
        imgui.set_next_item_width(-1)
        flags = imgui.InputTextFlags_.auto_select_all
        name = imgui.input_text_with_hint("##Scene's name", "A name, such as levels/delta", name, flags)[1]
        help = about()
        colored(refusal or help, style.ERROR if refusal else style.DIM, wrapped=True)
        if imgui.button("Create") or is_entered():
            try:
                make(_new_file(bench.editor, name))
                return True
            except SceneError as error:
                refusal = str(error)
        imgui.same_line()
        return imgui.button("Cancel")

    bench.dialogs.show(title, draw)


def ask_new_scene(bench: Workbench, base: Path | None = None) -> None:
    kind = "Node2D"

    def about() -> str:
        nonlocal kind
        if base:
            return f"It inherits {base.name}."
        for label, root in ROOTS.items():
            kind = root if imgui.radio_button(label, kind == root) else kind
            imgui.same_line()
        imgui.new_line()
        return f"Its root is a {kind}."

    _ask_file(bench, "New scene", "", about, lambda file: new_scene(bench.editor, file, kind, base))


def ask_branch_file(bench: Workbench, top: NodePath) -> None:
    editor, stem = bench.editor, re.sub(r"(?<=[a-z])(?=[A-Z])|\W+", "_", top[-1]).lower()
    name = relative_name(editor.scene.with_name(stem), editor.folder / stem)
    about = f"{top[-1]} and what is beneath it go into this file, and an instance takes their place."
    make = functools.partial(save_branch, editor, top)
    _ask_file(bench, "Save the branch as a scene", name, lambda: about, make)


def ask_open_scene(bench: Workbench) -> None:
    editor = bench.editor
    choices = [Choice(asset_name(editor, file), file.resolve()) for file in editor.files() if is_scene(file)]
    ask_to_pick(bench, "Open scene", choices, "Open", editor.open_scene)


def install(bench: Workbench) -> None:
    editor = bench.editor

    def idle() -> bool:
        return editor.run_tree is None

    bench.commands[:0] = [
        Command("Scene", "New scene...", lambda: ask_new_scene(bench), "Ctrl+N", idle),
        Command("Scene", "Open scene...", lambda: ask_open_scene(bench), "Ctrl+O", idle),
        Command(
            "Scene",
            "Close scene",
            lambda: editor.close_scene(editor.scene),
            "Ctrl+W",
            lambda: idle() and len(editor.scenes) > 1,
        ),
    ]
