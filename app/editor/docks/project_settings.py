"""project.toml with its action map, and the choice of a text editor."""

from __future__ import annotations

import functools
from dataclasses import MISSING
from pathlib import Path
from typing import Any

from imgui_bundle import imgui

from tidewright.ecs.files import text
from tidewright.ecs.files.folders import PROJECT_FILE
from tidewright.ecs.files.text import SceneError
from tidewright.editor import outside
from tidewright.editor.docks.picker import Choice, Popups
from tidewright.editor.editor import Editor
from tidewright.editor.files.toml_patch import Table, patched_file, with_value
from tidewright.editor.files.toml_spans import Key
from tidewright.editor.gui import style
from tidewright.editor.gui.commands import Command
from tidewright.editor.gui.widgets import colored, icon_button, tip
from tidewright.editor.workbench import Workbench
from tidewright.projects.project import KEYS, Project
from tidewright.systems.input.bindings import CONTROLS, DEFAULT_ACTIONS, device_of, label_of

SETTINGS = {
    "title": "The window's title",
    "name": "Names its replays and saved progress. By default, the folder's name",
    "summary": "One sentence, for the menu",
    "scene": "The main scene. By default, main.toml",
    "seats": "A name for each player, with commas between",
    "stretch_aspect": "What a window that is not 16:9 shows: bars, or more of the game",
    "autoloads": "Scenes or classes that come before the main scene, and outlive it",
    "plugins": "Systems to add, or functions that take the tree",
    "bot": "A tw.Bot class. By default, one presses at random",
    "view": "A function that gives what a bot may see",
    "simulate_ticks": "Where simulate gives up. By default, 36000",
    "cover": "A 16:9 picture, for the menu",
    "seat_icons": "A picture for each seat",
    "rulebook": "A Markdown file",
    "font": "The font file of its controls",
    "fallback_fonts": "Font files for the characters that it lacks",
    "translations": ".po and .csv files",
    "fallback_locale": "The language that it is written in. By default, en",
    "scripts": "The files to import. By default, all",
}
_DEVICES = {
    "key": ("keyboard", "Key"),
    "key2": ("users", "Second player's key"),
    "pad": ("gamepad", "Pad"),
    "mouse": ("computer-mouse", "Mouse"),
}


@functools.lru_cache(maxsize=1)
def _parsed(data: bytes, file: Path) -> Table:
    return text.parse(text.decode(data, file), file)


class ProjectFile:
    def __init__(self, editor: Editor) -> None:
        self.editor, self.file = editor, editor.folder / PROJECT_FILE

    @property
    def exists(self) -> bool:
        return self.file.is_file()

    @property
    def keys(self) -> Table:
        return _parsed(self.editor.workspace.read(self.file) or b"", self.file)

    @property
    def actions(self) -> dict[str, list[str]]:
        actions = self.keys.get("actions", DEFAULT_ACTIONS)
        return {name: [bound] if isinstance(bound, str) else list(bound) for name, bound in actions.items()}

    def set(self, key: Key, value: Any) -> None:
        """What `Project` would refuse is refused here. `MISSING` goes back to the default."""
        keys = self.keys
        if key[0] == "actions" and "actions" not in keys:  # a map replaces the default one
            keys = keys | {"actions": self.actions}
        keys = with_value(keys, key, value)
        Project(self.editor.folder, keys).settings()
        data = patched_file(self.editor.workspace.read(self.file) or b"", keys)
        self.editor.edit(f"Set the project's {key[-1]}", files={self.file: data})


class SettingsDialog:
    def __init__(self, editor: Editor) -> None:
        self.project = ProjectFile(editor)
        self._typed: dict[str, str] = {}
        self._popups = Popups()
        self._new_action = self._refusal = ""

    def draw(self) -> bool:
        height = min(440.0, imgui.get_main_viewport().size.y - 170)
        if imgui.begin_tab_bar("Pages"):
            for page, draw in (("General", self._draw_general), ("Actions", self._draw_actions)):
                if imgui.begin_tab_item(page)[0]:
                    imgui.begin_child(page, (0, height))
                    draw()
                    imgui.end_child()
                    imgui.end_tab_item()
            imgui.end_tab_bar()
        done = imgui.button("Close")
        imgui.same_line()
        colored(
            self._refusal or "Changes are saved with the scene.",
            style.ERROR if self._refusal else style.DIM,
            wrapped=True,
        )
        return done

    def _set(self, key: Key, value: Any) -> None:
        try:
            self.project.set(key, value)
            self._refusal = ""
        except SceneError as error:
            self._refusal = str(error).rpartition(f"{PROJECT_FILE}: ")[2]

    def _draw_general(self) -> None:
        for key, help in SETTINGS.items():
            value = self.project.keys.get(key, "")
            imgui.align_text_to_frame_padding()
            imgui.text_unformatted(key.replace("_", " ").capitalize())
            tip(help)
            imgui.same_line(120)
            if key == "stretch_aspect":
                pressed, expands = imgui.checkbox("Fill a window of any shape", value == "expand")
                if pressed:
                    self._set((key,), "expand" if expands else MISSING)
                continue
            imgui.set_next_item_width(-1)
            shown = ", ".join(map(str, value)) if isinstance(value, list) else str(value)
            changed, typed = imgui.input_text_with_hint(f"##{key}", help, shown)
            if changed:
                self._typed[key] = typed.strip()
            if imgui.is_item_deactivated() and self._typed.get(key, shown) != shown:
                self._set((key,), _value_of(key, self._typed.pop(key)))

    def _draw_actions(self) -> None:
        actions = self.project.actions
        for action, controls in actions.items():
            imgui.push_id(action)
            if icon_button("trash", f"Remove {action}"):
                self._set(("actions", action), MISSING)
            imgui.same_line()
            imgui.text_unformatted(action)
            imgui.same_line(130)
            for control in controls:
                icon, device = _DEVICES.get(device_of(control), ("question", ""))
                label = (
                    f"{style.icon(icon)} {label_of(control, exact=True) if control in CONTROLS else control}"
                )
                if imgui.calc_text_size(label).x + 50 > imgui.get_content_region_avail().x:
                    imgui.new_line()
                    imgui.set_cursor_pos_x(130)
                if imgui.button(f"{label}##{control}"):
                    self._set(("actions", action), [one for one in controls if one != control])
                tip(f"{device}. Click to remove it.")
                imgui.same_line()
            opened = icon_button("plus", f"Add a control to {action}")
            unused = functools.partial(_other_controls, controls)
            if choice := self._popups.pick("Controls", opened, unused):
                self._set(("actions", action), [*controls, choice.value])
            imgui.separator()
            imgui.pop_id()
        imgui.set_next_item_width(200)
        self._new_action = imgui.input_text_with_hint(
            "##New action", "A new action's name", self._new_action
        )[1]
        entered = imgui.is_item_deactivated() and imgui.is_key_pressed(imgui.Key.enter, False)
        imgui.same_line()
        if (imgui.button("Add action") or entered) and (name := self._new_action.strip()):
            self._set(("actions", name), actions.get(name, []))
            self._new_action = ""


def _other_controls(controls: list[str]) -> list[Choice]:
    unused = sorted(CONTROLS.difference(controls), key=lambda control: control.split(":"))
    return [Choice(control, control) for control in unused]


def _value_of(key: str, typed: str) -> Any:
    if not typed:
        return MISSING
    if KEYS[key] == list[str]:
        return [word.strip() for word in typed.split(",") if word.strip()]
    return int(typed) if KEYS[key] is int and typed.isdecimal() else typed


def _ask_text_editor(bench: Workbench) -> None:
    command = outside.text_editor()

    def draw() -> bool:
        nonlocal command
        colored("Scripts open in this program, in every project.", style.DIM)
        for name, preset in outside.PRESETS.items():
            command = preset if imgui.radio_button(name, command == preset) else command
        imgui.set_next_item_width(-1)
        command = imgui.input_text_with_hint("##Command", "Or a command, with {file} and {line}", command)[1]
        if imgui.button("OK"):
            outside.set_text_editor(command)
            return True
        imgui.same_line()
        return imgui.button("Cancel")

    bench.dialogs.show("Text editor", draw)


def install(bench: Workbench) -> None:
    editor = bench.editor

    def show() -> None:
        Project(editor.folder)  # a broken file is told of here, once
        bench.dialogs.show("Project settings", SettingsDialog(editor).draw, 680)

    bench.commands += [
        Command(
            "Project",
            "Project settings...",
            show,
            enabled=lambda: editor.run_tree is None and ProjectFile(editor).exists,
        ),
        Command("Project", "Text editor...", lambda: _ask_text_editor(bench)),
        Command("Project", "Show its folder", lambda: outside.open_with_system(editor.folder)),
    ]
