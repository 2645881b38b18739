"""The Inspector dock: the selection's properties and components."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator

from imgui_bundle import imgui

from tidewright.ecs.files.values import BadValueError, settable_fields
from tidewright.ecs.scene.value_types import value_type
from tidewright.ecs.world.component import Component, DenseComponent
from tidewright.editor import classes
from tidewright.editor.docks import rows
from tidewright.editor.docks.inspector_dock import slots
from tidewright.editor.docks.inspector_dock.form import Form
from tidewright.editor.docks.inspector_dock.path_fields import node_label
from tidewright.editor.docks.inspector_dock.run_view import RunView
from tidewright.editor.docks.inspector_dock.script_dialogs import AttachDialog, open_script
from tidewright.editor.docks.inspector_dock.scripting import class_line, why_not_attachable
from tidewright.editor.docks.inspector_dock.sheet import Part, Sheet
from tidewright.editor.docks.picker import Choice
from tidewright.editor.gui import style
from tidewright.editor.gui.commands import Command
from tidewright.editor.gui.widgets import colored, tip
from tidewright.editor.workbench import Workbench


class Inspector:
    def __init__(self, bench: Workbench) -> None:
        self.bench, self.editor = bench, bench.editor
        self.form, self.run_view = Form(bench, self._cancel), RunView(bench.editor)
        self._sheet: Sheet | None = None
        self._query = ""
        self._closed: set[str] = set()
        self._waiting: list[tuple[str, Callable[[], None]]] = []
        self._revision: tuple[object, int] | None = None
        """The stage and its revision, before a drag began to change it."""
        bench.each_frame.append(self._settle)
        attach = Command("Edit", "Attach script...", self._attach, "", self._can_attach, starts_group=True)
        bench.commands.append(attach)

    def draw(self) -> None:
        editor = self.editor
        if editor.run_tree is not None:
            self.run_view.heading(editor.run_tree)
        elif editor.selection and editor.readable:
            self._heading(self._current_sheet())
        else:
            rows.note("Select a node to see its properties.")
            return
        self._query = rows.search_box("Filter properties", "Filter properties", self._query)
        rows.begin_list("Properties")
        if editor.run_tree is not None:
            self.run_view.draw(editor.run_tree, self._query)
        else:
            sheet = self._current_sheet()
            imgui.push_id(str((editor.scene, sheet.paths[0], len(sheet.paths))))  # typing stays with its node
            self._rows(sheet, self._query.strip())
            imgui.pop_id()
        rows.end_list()
        self._make_edits()

    def _current_sheet(self) -> Sheet:
        if self._sheet is None or not self._sheet.is_current():
            if self._sheet and self._sheet.paths != self.editor.selection:
                self.form.refuse("", "")
            self._sheet = Sheet(self.editor, self._submit)
        return self._sheet

    # Edits wait until the rows are drawn, as one may replace the stage.

    def _submit(self, id: str, edit: Callable[[], None]) -> None:
        self._waiting.append((id, edit))

    def _settle(self, seconds: float) -> None:
        self.form.entries.settle()
        self._make_edits()

    def _make_edits(self) -> None:
        editor = self.editor
        while self._waiting:
            id, edit = self._waiting.pop(0)
            text, self._revision = editor.text, self._revision or (editor.stage, editor.stage.revision)
            try:
                edit()
                self.form.refuse("", "")
            except BadValueError as error:
                self.form.refuse(id, str(error))
            finally:
                if editor.text is not text:
                    self._revision = None
                elif not self.form.entries.is_dragging:
                    self._cancel()

    def _cancel(self) -> None:
        """Takes back what a drag has shown."""
        before, self._revision = self._revision, None
        if before and before != (self.editor.stage, self.editor.stage.revision):
            self.editor.restage()

    # Drawing.

    def _heading(self, sheet: Sheet) -> None:
        path, kind, single = sheet.paths[0], sheet.kinds[0], len(sheet.paths) == 1
        keys = sheet.text.keys(path)
        imgui.align_text_to_frame_padding()
        if not single:
            colored(f"{len(sheet.paths):,} nodes", style.TEXT)
            tip("These are the properties that they all have. An edit sets them all.")
            return
        script = classes.script_of(self.editor, kind) if kind else None
        side, name = imgui.get_frame_height(), node_label(sheet.stage, path[-1:])
        imgui.dummy((max(imgui.get_content_region_avail().x - 2 * side, 1), side))
        left, right = imgui.get_item_rect_min().x, imgui.get_item_rect_max().x
        rows.clipped(name, style.TEXT, left, right)
        if (left := left + imgui.calc_text_size(name).x + 10) < right - 20:
            what = keys.get("instance") or (kind.__name__ if kind else keys.get("type", ""))
            rows.clipped(what, style.DIM if kind else style.ERROR, left, right)
        tip(classes.summary(kind) if kind else "Its class is unknown. What the file says of it is kept.")
        rows.to_right(1 + bool(script))
        if script and kind:
            if rows.small("scroll", "Open script", f"Open {script.name}", style.TEXT):
                open_script(self.bench, script, class_line(self.editor, kind))
            imgui.same_line(0, 0)
        why_not = why_not_attachable(self.editor, path)
        help = f"Attach script\n{why_not or 'Gives the node a class of its own, in a new file.'}"
        if rows.small("file-circle-plus", "Attach script", help, style.TEXT, not why_not):
            self._attach()

    def _can_attach(self) -> bool:
        selection = self.editor.selection
        return (
            self.bench.is_editing()
            and len(selection) == 1
            and not why_not_attachable(self.editor, selection[0])
        )

    def _attach(self) -> None:
        self.bench.dialogs.show("Attach script", AttachDialog(self.bench, self.editor.selection[0]).draw)

    def _rows(self, sheet: Sheet, query: str) -> None:
        for problem in [one for one in sheet.stage.problems if one.node == sheet.paths[0]][:3]:
            rows.note(problem.message.strip().rpartition("\n")[2], style.ERROR)
        start = imgui.get_cursor_pos_y()
        strays = [slot for slot in sheet.strays if rows.matches(query, slot.id)]
        if strays and rows.heading("Unknown keys", "Unknown keys", self._closed, bool(query)):
            for slot in strays:
                self.form.row(slot)
        for owner, listed in sheet.sections.items():
            name = owner.__name__.lstrip("_")
            wanted = [slot for slot in listed if rows.matches(query, slot.id)]
            if wanted and self._section(name, name, owner, query):
                for slot in wanted:
                    self.form.row(slot)
        for part in sheet.parts:
            self._component(sheet, part, "" if rows.matches(query, part.slot.id) else query)
        if query and imgui.get_cursor_pos_y() == start:
            rows.note("No property matches.")
        if None not in sheet.kinds:
            self._add_component(sheet)

    def _section(self, text: str, id: str, kind: type, query: str) -> bool:
        is_open = rows.heading(text, id, self._closed, bool(query))
        if imgui.is_item_hovered():
            tip(classes.summary(kind))
        return is_open

    def _component(self, sheet: Sheet, part: Part, query: str) -> None:
        name = part.slot.id
        if query and not any(rows.matches(query, field) for field in settable_fields(part.kind)):
            return
        text = f"{style.icon('puzzle-piece')} {name}"
        is_open = self._section(text, f"{name} component", part.kind, self._query)
        rows.to_right(1)
        if rows.small(
            "trash-can", f"Remove {name}", part.fixed or "Remove this component", enabled=not part.fixed
        ):
            self._submit(name, functools.partial(sheet.remove_component, part.kind))
        self.form.show_refusal(name)
        if is_open:
            self.form.fields(part.slot, part.kind, 0, part.defaults, query)

    def _add_component(self, sheet: Sheet) -> None:
        def choices() -> Iterator[Choice]:
            nodes, world = [sheet.stage.nodes[path] for path in sheet.paths], sheet.stage.tree.world
            for kind in classes.offered(self.editor, Component, DenseComponent):
                if not (world.has_resource(kind) or all(node.has_component(kind) for node in nodes)):
                    yield Choice(kind.__name__, kind, classes.summary(kind), classes.summary(kind))

        imgui.spacing()
        opened = imgui.button(f"{style.icon('plus')} Add component###Add component", (-1, 0))
        tip("A component is data that systems act on. A Hull floats, and a Sprite is drawn.")
        if choice := self.form.popups.pick("Components", opened, choices):
            raw = slots.blank(value_type(choice.value), sheet.stage.reader.types)
            self._submit("Add component", functools.partial(sheet.add_component, choice.value, raw))
        self.form.show_refusal("Add component")
