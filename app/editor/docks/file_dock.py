"""The project's files, and the engine's own art and sound, to open or to drag into the scene."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from imgui_bundle import imgui

from tidewright.ecs.world.vector import Vector2
from tidewright.editor import outside
from tidewright.editor.docks import scene_dialogs
from tidewright.editor.docks.project_settings import ProjectFile
from tidewright.editor.docks.thumbnails import Thumbnails
from tidewright.editor.gui import dragging, style
from tidewright.editor.gui.widgets import colored, icon_button
from tidewright.editor.placing import asset_name, place_file
from tidewright.editor.target import is_scene
from tidewright.editor.workbench import Dock, Workbench
from tidewright.projects.scripts import project_files
from tidewright.systems.audio.player import SOUND_SUFFIXES
from tidewright.systems.storage.files import BUILT_IN
from tidewright.tools.reloading.versions import IMAGES

ROW, INDENT, RELIST_SECONDS = 24.0, 14.0, 2.0
PROJECT, ENGINE = "", "Built in"
_ICONS = {
    **dict.fromkeys(IMAGES, "image"), **dict.fromkeys(SOUND_SUFFIXES, "volume-high"), ".tmx": "map",
    ".tmj": "map", ".py": "code", ".glsl": "wand-magic-sparkles", ".toml": "gear", ".po": "language",
}  # fmt: skip
_MEDIA = (*IMAGES, *SOUND_SUFFIXES, ".tmx", ".tmj", ".tsx", ".tsj")


class Row(NamedTuple):
    steps: tuple[str, ...]
    file: Path | None = None
    """None for a folder."""
    is_scene: bool = False


class FileDock:
    def __init__(self, bench: Workbench) -> None:
        self.bench, self.editor = bench, bench.editor
        self.thumbnails = Thumbnails(bench)
        self._search = ""
        self._unfolded: set[tuple[str, ...]] = {(PROJECT,)}
        self._chosen: Path | None = None
        self._built_in = [
            Row((ENGINE, *file.relative_to(folder).parts), file)
            for folder in BUILT_IN
            for file in project_files(folder)
            if file.suffix in _MEDIA
        ]
        self._files: list[Row] = []
        self._rows: list[Row] = []
        self._listed_at = -RELIST_SECONDS

    def draw(self) -> None:
        if imgui.get_time() > self._listed_at + RELIST_SECONDS:
            self._list()
        if icon_button("file-circle-plus", "New scene", enabled=self.editor.run_tree is None):
            scene_dialogs.ask_new_scene(self.bench)
        imgui.same_line()
        imgui.set_next_item_width(-1)
        flags = imgui.InputTextFlags_.auto_select_all | imgui.InputTextFlags_.escape_clears_all
        typed, self._search = imgui.input_text_with_hint(
            "##Filter files", "Filter files", self._search, flags
        )
        if typed:
            self._arrange()
        imgui.begin_child("Rows")
        imgui.push_style_var(imgui.StyleVar_.item_spacing, imgui.ImVec2(6, 0))
        rows, clipper = self._rows, imgui.ListClipper()
        clipper.begin(len(rows), ROW)
        while clipper.step():
            for row in rows[clipper.display_start : clipper.display_end]:
                imgui.push_id("/".join(row.steps))
                self._draw_row(row)
                imgui.pop_id()
        imgui.pop_style_var()
        if not rows:
            colored("No file has that in its name.", style.DIM)
        imgui.end_child()

    def accept_drop(self) -> None:
        if (file := dragging.dropped("file")) is not None:
            with self.editor.reporting():
                place_file(
                    self.editor, file, (), self.bench.viewport.view.to_world(Vector2(*imgui.get_mouse_pos()))
                )

    def _list(self) -> None:
        folder, self._listed_at = self.editor.folder, imgui.get_time()
        known = {row.file: row for row in self._files if row.is_scene}
        self._files = [
            known.get(file) or Row((PROJECT, *file.relative_to(folder).parts), file, is_scene(file))
            for file in self.editor.files()
        ]
        self._arrange()

    def _arrange(self) -> None:
        """Folders come before files. A search shows its matches unfolded."""
        rows: dict[tuple[str, ...], Row] = {}
        wanted = self._search.lower()
        for row in (*self._files, *self._built_in):
            if wanted in "/".join(row.steps[1:]).lower():
                for count in range(1, len(row.steps) + 1):
                    steps = row.steps[:count]
                    rows[steps] = row if steps == row.steps else Row(steps)
                    if not (wanted or steps in self._unfolded):
                        break
        rows.pop((PROJECT,), None)

        def order(row: Row) -> list[tuple[bool, str]]:
            *folders, last = map(str.lower, row.steps)
            return [*((False, folder) for folder in folders), (row.file is not None, last)]

        self._rows = sorted(rows.values(), key=order)

    def _draw_row(self, row: Row) -> None:
        name, file, canvas = row.steps[-1], row.file, imgui.get_window_draw_list()
        depth = len(row.steps) - 1 - (row.steps[0] == PROJECT)
        corner = Vector2(*imgui.get_cursor_screen_pos()) + (4 + INDENT * depth, 0)
        pressed = imgui.selectable(f"##{name}", file is not None and file == self._chosen, size=(0, ROW))[0]
        thumbnail = (
            self.thumbnails.of(file) if file and (row.is_scene or file.suffix.lower() in IMAGES) else None
        )
        if thumbnail:
            half = Vector2(*thumbnail.size) * min(14 / thumbnail.size[0], 10 / thumbnail.size[1])
            middle = corner + (14, ROW / 2)
            canvas.add_image_rounded(
                thumbnail.picture, middle - half, middle + half, (0, 0), (1, 1), 2**32 - 1, 2
            )
        else:
            folder = "folder-open" if row.steps in self._unfolded or self._search else "folder"
            icon = (
                "clapperboard"
                if row.is_scene
                else _ICONS.get(file.suffix.lower(), "file")
                if file
                else folder
            )
            canvas.add_text(
                corner + (7, 4), style.packed(style.DIM if file else style.WATER), style.icon(icon)
            )
        color = style.ACCENT if file == self.editor.scene else style.TEXT
        canvas.add_text(
            corner + (34, 4), style.packed(color), name + "*" * (file in self.editor.workspace.unsaved)
        )
        if file is None:
            if pressed:
                self._unfolded ^= {row.steps}
                self._arrange()
            return
        if pressed:
            self._chosen = file
        if imgui.is_item_hovered() and imgui.is_mouse_double_clicked(0):
            self._open(file)
        dragging.offer("file", file, name)
        if thumbnail and imgui.begin_item_tooltip():
            imgui.image(thumbnail.picture, thumbnail.size)
            colored(asset_name(self.editor, file), style.DIM)
            imgui.end_tooltip()
        imgui.push_style_var(imgui.StyleVar_.item_spacing, imgui.ImVec2(6, 5))
        if imgui.begin_popup_context_item("Menu"):
            with self.editor.reporting():
                self._draw_menu(file, row.is_scene)
            imgui.end_popup()
        imgui.pop_style_var()

    def _draw_menu(self, file: Path, scene: bool) -> None:
        editor, editing, project = self.editor, self.bench.is_editing(), ProjectFile(self.editor)
        if imgui.menu_item("Open", "", False)[0]:
            self._open(file)
        if (scene or file.suffix.lower() in _MEDIA) and imgui.menu_item(
            "Add to the scene", "", False, editing
        )[0]:
            place_file(
                editor, file, editor.selection[0] if editor.selection else (), self.bench.viewport.view.center
            )
        if scene:
            if imgui.menu_item("Open as text", "", False)[0]:
                outside.open_outside(file)
            if imgui.menu_item("New inherited scene...", "", False, editing)[0]:
                scene_dialogs.ask_new_scene(self.bench, base=file)
            if imgui.menu_item("Make it the main scene", "", False, editing and project.exists)[0]:
                project.set(("scene",), asset_name(editor, file))
        imgui.separator()
        if imgui.menu_item("Copy its name", "", False)[0]:
            imgui.set_clipboard_text(asset_name(editor, file))
        if imgui.menu_item("Show its folder", "", False)[0]:
            outside.open_with_system(file.parent)

    def _open(self, file: Path) -> None:
        with self.editor.reporting():
            if not is_scene(file):
                (outside.open_with_system if file.suffix.lower() in _MEDIA else outside.open_outside)(file)
            elif self.editor.run_tree is None:
                self.editor.open_scene(file.resolve())


def install(bench: Workbench) -> None:
    dock, hooks = FileDock(bench), bench.editor.hooks
    bench.docks.append(Dock("Files", "folder", "lower left", dock.draw))
    bench.viewport.markings.insert(0, dock.accept_drop)
    hooks.files_changed.append(lambda files: dock.thumbnails.forget(files - {bench.editor.scene}))
    hooks.staged.append(lambda old, new: dock.thumbnails.forget({new.file}))
    scene_dialogs.install(bench)
