"""Making, opening and closing scenes."""

from __future__ import annotations

import re
from pathlib import Path

from imgui_bundle import imgui

from tidewright.ecs.files import text
from tidewright.ecs.files.document import FORMAT
from tidewright.ecs.files.text import SceneError
from tidewright.ecs.files.writer import relative_name
from tidewright.editor.editor import Editor
from tidewright.editor.gui import style
from tidewright.editor.gui.commands import Command
from tidewright.editor.gui.widgets import colored, searched_list
from tidewright.editor.placing import node_name
from tidewright.editor.target import is_scene
from tidewright.editor.workbench import Workbench
from tidewright.projects.scripts import project_files

ROOTS = {"Level": "Node2D", "Body": "RigidBody2D", "Character": "CharacterBody2D", "Interface": "CanvasLayer"}


def new_scene_file(editor: Editor, name: str) -> Path:
    if not re.fullmatch(r"[\w -]+(/[\w -]+)*", stem := name.strip().removesuffix(".toml")):
        raise SceneError("A scene's name has letters, digits, '-' and '_', and '/' after a folder.")
    if (file := (editor.folder / f"{stem}.toml").resolve()).exists() or file.name == "project.toml":
        raise SceneError(f"{stem}.toml is taken.")
    return file


def new_scene(editor: Editor, name: str, kind: str, base: Path | None = None) -> None:
    """It is written at once, so that other scenes can instance it."""
    file = new_scene_file(editor, name)
    root = {"name": node_name(file)} | ({"instance": relative_name(base, file)} if base else {"type": kind})
    text.write_atomically(file, f"format = {FORMAT}\n\n{text.table('[[node]]', root)}".encode())
    editor.open_scene(file)


def ask_new_scene(bench: Workbench, base: Path | None = None) -> None:
    name, kind, refusal = "", "Node2D", ""

    def draw() -> bool:
        nonlocal name, kind, refusal
        if imgui.is_window_appearing():
            imgui.set_keyboard_focus_here()
        imgui.set_next_item_width(-1)
        name = imgui.input_text_with_hint("##Scene's name", "A name, such as levels/delta", name)[1]
        for label, root in () if base else ROOTS.items():
            kind = root if imgui.radio_button(label, kind == root) else kind
            imgui.same_line()
        imgui.new_line()
        about = f"It inherits {base.name}." if base else f"Its root is a {kind}."
        colored(refusal or about, style.ERROR if refusal else style.DIM, wrapped=True)
        if imgui.button("Create") or imgui.is_key_pressed(imgui.Key.enter, False):
            try:
                new_scene(bench.editor, name, kind, base)
                return True
            except SceneError as error:
                refusal = str(error)
        imgui.same_line()
        return imgui.button("Cancel")

    bench.dialogs.show("New scene", draw)


def ask_open_scene(bench: Workbench) -> None:
    editor, search = bench.editor, ""
    names = [
        file.relative_to(editor.folder).as_posix() for file in project_files(editor.folder) if is_scene(file)
    ]

    def draw() -> bool:
        nonlocal search
        search, chosen = searched_list("Search scenes", search, names)
        if chosen:
            editor.open_scene((editor.folder / chosen).resolve())
        return bool(chosen) or imgui.button("Cancel")

    bench.dialogs.show("Open scene", draw)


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
