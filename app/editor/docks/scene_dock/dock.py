"""The scene tree, and the commands that change its shape."""

from __future__ import annotations

import functools
from collections.abc import Callable
from pathlib import Path

from imgui_bundle import imgui

from tidewright.ecs.files.text import SceneError
from tidewright.editor import outside
from tidewright.editor.docks.picker import ask_to_pick
from tidewright.editor.docks.scene_dialogs import ask_branch_file
from tidewright.editor.docks.scene_dock.choices import class_choices, scene_choices
from tidewright.editor.docks.scene_dock.listing import Look, RunRows, SceneRows
from tidewright.editor.docks.scene_dock.view import TreeView, Zone
from tidewright.editor.files.scene_text import NodePath, path_text
from tidewright.editor.gui import dragging, style
from tidewright.editor.gui.commands import Command, keys_text
from tidewright.editor.gui.widgets import colored, icon_button
from tidewright.editor.placing import place_file
from tidewright.editor.structure import copying, edits
from tidewright.editor.structure.converting import change_type, check_changeable
from tidewright.editor.structure.new_nodes import add_new, middle_for
from tidewright.editor.structure.outline import following
from tidewright.editor.structure.restructuring import check_own, name_at
from tidewright.editor.workbench import Dock, Workbench


class SceneView(TreeView[NodePath]):
    """Of one scene, which it edits."""

    def __init__(self, dock: SceneDock) -> None:
        super().__init__(SceneRows(dock.bench, dock.show_problems))
        self.dock, self.editor = dock, dock.editor

    def hint(self) -> str:
        if not self.editor.readable:
            return "This scene cannot be read. The Problems dock says why."
        if len(self.editor.stage.nodes) == 1 and not self.rows.search:
            return f"Add a node with {keys_text('Ctrl+A')} or the button above, or drop a file here."
        return super().hint()

    def offer(self, key: NodePath, look: Look) -> None:
        paths = self.editor.selection if self.is_chosen(key) else [key]
        dragging.offer("nodes", paths, look.name if len(paths) == 1 else f"{len(paths)} nodes")

    def accept(self, key: NodePath | None, zone: Zone) -> None:
        flags = imgui.DragDropFlags_.accept_no_draw_default_rect
        if (paths := dragging.dropped("nodes", flags)) is not None:
            self.later(
                lambda: self._keep_folds(edits.move(self.editor, paths, *self._place(key or (), zone)))
            )
        elif (file := dragging.dropped("file", flags)) is not None:
            self.later(lambda: self.dock.place(file, self._place(key or (), zone)[0]))

    def ask_rename(self, key: NodePath) -> None:
        check_own(self.editor.stage, filter(None, [key]), "renamed")
        self.start_renaming(key)

    def rename(self, key: NodePath, name: str) -> None:
        self._keep_folds({key: edits.rename(self.editor, key, name)})

    def draw_menu(self) -> None:
        if imgui.begin_popup("Menu"):
            for number, command in enumerate(self.dock.commands + self.dock.extras):
                if number and command.starts_group:
                    imgui.separator()
                if command.menu_item():
                    self.later(command.run)
            imgui.end_popup()

    def _place(self, key: NodePath, zone: Zone) -> tuple[NodePath, int | None]:
        """The parent and the index that a drop means."""
        if zone == "into":
            return key, None
        if zone == "after" and self.rows.has_children(key) and self.rows.is_open(key):
            return key, 0
        return key[:-1], self.editor.stage.children[key[:-1]].index(key) + (zone == "after")

    def _keep_folds(self, moves: dict[NodePath, NodePath]) -> None:
        where = following(moves)
        for path, is_open in list(self.rows.folds.items()):
            if (new := where(path)) and new != path:
                self.rows.fold(new, is_open)


class SceneDock:
    def __init__(self, bench: Workbench) -> None:
        self.bench, self.editor = bench, bench.editor
        self.dock = Dock("Scene", "sitemap", "left", self.draw)
        self._views: dict[Path, SceneView] = {}
        self._run_view: TreeView[int] | None = None
        self._search = ""
        editor, command = self.editor, self._command
        self.commands = [
            command("Add a child node...", self._add, "Ctrl+A", starts_group=True),
            command("Instance a scene...", self._instance, "Ctrl+Shift+A"),
            command("Cut", self._cut, "Ctrl+X", self._is_branch, starts_group=True),
            command("Copy", self._copy, "Ctrl+C", self._is_branch),
            command("Paste", self._paste, "Ctrl+V"),
            command(
                "Duplicate", lambda: copying.duplicate(editor, editor.selection), "Ctrl+D", self._is_branch
            ),
            command("Delete", lambda: edits.delete(editor, editor.selection), "Delete", self._is_branch),
            command("Rename", self._rename, "F2", self._is_one, starts_group=True),
            command("Change type...", self._change_type, "", self._is_one),
            command("Move up", lambda: self._shift(-1), "Ctrl+Up", self._is_branch),
            command("Move down", lambda: self._shift(1), "Ctrl+Down", self._is_branch),
            command(
                "Save the branch as a scene...",
                self._save_branch,
                "",
                lambda: self._is_one() and self._is_branch(),
            ),
        ]
        self.extras = [
            command("Access by unique name", self._toggle_unique, "", self._is_one, starts_group=True),
            command(
                "Copy its path", lambda: imgui.set_clipboard_text(path_text(self._path)), "", self._is_one
            ),
            command(
                "Open as text", lambda: outside.open_outside(editor.scene, editor.text.line_of(self._path))
            ),
        ]
        """Only the context menu has these."""
        self.extras[0].checked = self._is_unique

    @property
    def view(self) -> SceneView:
        if self.editor.scene not in self._views:
            self._views[self.editor.scene] = SceneView(self)
        return self._views[self.editor.scene]

    def draw(self) -> None:
        editing = self.bench.is_editing()
        if icon_button("circle-plus", "Add a node", keys_text("Ctrl+A"), enabled=editing):
            self._add()
        imgui.same_line(0, 2)
        if icon_button("link", "Instance a scene", keys_text("Ctrl+Shift+A"), enabled=editing):
            self._instance()
        imgui.same_line()
        imgui.set_next_item_width(-1)
        flags = imgui.InputTextFlags_.escape_clears_all
        self._search = imgui.input_text_with_hint("##Filter nodes", "Filter nodes", self._search, flags)[1]
        view: SceneView | TreeView[int]
        if self.editor.run_tree is None:
            view, self._run_view = self.view, None
        else:
            colored(f"{style.icon('lock')} The run's nodes", style.ACCENT)
            view = self._run_view = self._run_view or TreeView(RunRows(self.editor))
        view.rows.search = self._search.strip()
        view.draw()

    def place(self, file: Path, parent: NodePath) -> None:
        middle = middle_for(self.editor.stage, parent, self.bench.viewport.view.center)
        place_file(self.editor, file, parent, middle)

    def show_problems(self) -> None:
        for dock in self.bench.docks:
            dock.wants_front = dock.name == "Problems"

    def _command(
        self,
        label: str,
        run: Callable[[], object],
        keys: str = "",
        applies: Callable[[], bool] = lambda: True,
        starts_group: bool = False,
    ) -> Command:
        def enabled() -> bool:
            return self.bench.is_editing() and not imgui.get_io().want_text_input and applies()

        return Command("Edit", label, run, keys, enabled, starts_group=starts_group)

    @property
    def _path(self) -> NodePath:
        """The node that was selected last, or else the root."""
        return self.editor.selection[-1] if self.editor.selection else ()

    def _is_one(self) -> bool:
        return len(self.editor.selection) == 1

    def _is_branch(self) -> bool:
        return any(self.editor.selection)

    def _is_unique(self) -> bool:
        return bool((node := self.editor.stage.live(self._path)) and node.unique_name_in_owner)

    def _toggle_unique(self) -> None:
        edits.set_unique(self.editor, self._path, not self._is_unique())

    def _add(self) -> None:
        editor, parent, middle = self.editor, self._path, self.bench.viewport.view.center
        title = f"Add a node to {name_at(editor.stage, parent)}"
        ask_to_pick(
            self.bench,
            title,
            class_choices(editor),
            "Add",
            lambda kind: add_new(editor, parent, kind, middle),
        )

    def _instance(self) -> None:
        title = f"Instance a scene in {name_at(self.editor.stage, self._path)}"
        if not (choices := scene_choices(self.editor)):
            raise SceneError("The project has no other scene. Make one, or save a branch as a scene.")
        ask_to_pick(self.bench, title, choices, "Instance", functools.partial(self.place, parent=self._path))

    def _change_type(self) -> None:
        check_changeable(self.editor.stage, self._path)
        title = f"Change the type of {name_at(self.editor.stage, self._path)}"
        take = functools.partial(change_type, self.editor, self._path)
        ask_to_pick(self.bench, title, class_choices(self.editor), "Change", take)

    def _save_branch(self) -> None:
        check_own(self.editor.stage, [self._path], "saved as another scene")
        ask_branch_file(self.bench, self._path)

    def _rename(self) -> None:
        self.dock.wants_front = True
        self.view.ask_rename(self._path)

    def _shift(self, step: int) -> None:
        edits.shift(self.editor, self.editor.selection, step)
        self.view.scroll_to(self._path)

    def _copy(self) -> None:
        imgui.set_clipboard_text(copying.copy(self.editor, self.editor.selection))

    def _cut(self) -> None:
        self._copy()
        edits.delete(self.editor, self.editor.selection)

    def _paste(self) -> None:
        copying.paste(self.editor, imgui.get_clipboard_text() or "", self._path)
