"""Connects a signal to a method, which it can also write."""

from __future__ import annotations

import inspect
from dataclasses import MISSING
from typing import Any

from imgui_bundle import imgui

from tidewright.ecs.files.values import ARGUMENTS, BadValueError
from tidewright.ecs.scene.node import Node
from tidewright.ecs.scene.value_types import ValueType
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.editor import classes
from tidewright.editor.docks import rows
from tidewright.editor.docks.inspector_dock import connections
from tidewright.editor.docks.inspector_dock.connections import Link
from tidewright.editor.docks.inspector_dock.form import Form
from tidewright.editor.docks.inspector_dock.path_fields import node_choices, node_label
from tidewright.editor.docks.inspector_dock.script_dialogs import open_script
from tidewright.editor.docks.inspector_dock.scripting import is_name, is_writable, snake_case, with_handler
from tidewright.editor.docks.inspector_dock.slots import Change, Slot
from tidewright.editor.docks.picker import Choice, Picker
from tidewright.editor.files.scene_text import NodePath, path_text
from tidewright.editor.files.toml_patch import Table
from tidewright.editor.gui import style
from tidewright.editor.gui.widgets import colored, tip
from tidewright.editor.workbench import Workbench

WIDTH, LIST_ROWS = 660.0, 7
_OPTIONS = {
    "one_shot": ("One shot", "Disconnect after the first call."),
    "deferred": ("Deferred", "Wait for the end of the tick."),
}


class ConnectDialog:
    def __init__(
        self,
        bench: Workbench,
        sender: NodePath,
        signal: str,
        carried: list[tuple[str, ValueType]],
        old: Link | None = None,
    ) -> None:
        self.bench, self.editor, self.form = bench, bench.editor, Form(bench)
        self.sender, self.signal, self.carried, self.old = sender, signal, carried, old
        self.keys: Table = dict(old.keys) if old else {}
        stage = self.editor.stage
        self._stage, self._fault = stage, ""
        self._others = [one for one in connections.links_from(stage, sender) if not one.ended and one != old]
        self._nodes = Picker(node_choices(stage, Node), "Search nodes")
        above = (sender[:count] for count in range(len(sender) + 1))
        scripted = (
            path for path in above if path in stage.kinds and is_writable(self.editor, stage.kinds[path])
        )
        self.receiver = old.receiver if old else next(scripted, sender)
        self.method = old.keys["method"] if old else self._suggestion()
        self._methods = self._list_methods()
        bench.dialogs.show(f"Connect {signal} of {node_label(stage, sender)}", self.draw, WIDTH)

    @property
    def _kind(self) -> type:
        return self._stage.kinds.get(self.receiver, Node)

    def draw(self) -> bool:
        if self.editor.stage is not self._stage:  # a file has changed on disk
            self._stage = self.editor.stage
            self._methods = self._list_methods()
        self.form.entries.settle()
        half = (imgui.get_content_region_avail().x - 10) / 2
        fitted = imgui.ChildFlags_.auto_resize_y
        imgui.begin_child("Nodes", (half, 0), fitted)
        colored("To the node", style.DIM)
        if node := self._nodes.draw(LIST_ROWS, self.receiver):
            suggested, self.receiver = self.method in ("", self._suggestion()), node.value
            self.method = self._suggestion() if suggested else self.method
            self._methods, self._fault = self._list_methods(), ""
        imgui.end_child()
        imgui.same_line(0, 10)
        imgui.begin_child("Methods", (half, 0), fitted)
        colored("And its method", style.DIM)
        if method := self._methods.draw(LIST_ROWS, self.method):
            self.method, self._fault = method.value, ""
        imgui.end_child()
        imgui.separator()
        entered = self._options()
        fault = self._fault or self._check()
        new = not hasattr(self._kind, self.method)
        plan = f"{self.method} will be added to the class {self._kind.__name__}." if new else ""
        usual = f"{self.signal} will call {self.method} of {node_label(self._stage, self.receiver)}."
        rows.note(fault or plan or usual, style.ERROR if fault and self.method else style.DIM)
        imgui.begin_disabled(bool(fault))
        pressed = (imgui.button("Connect") or entered) and not fault
        imgui.end_disabled()
        imgui.same_line()
        return imgui.button("Cancel") or (pressed and self._connect())

    def _options(self) -> bool:
        """Whether Enter was pressed on the method's name."""
        rows.label("Method", "Method", 0, style.TEXT)
        imgui.same_line()
        imgui.set_next_item_width(-1)
        changed, text = imgui.input_text("##Method", self.method, imgui.InputTextFlags_.auto_select_all)
        entered = imgui.is_item_deactivated() and imgui.is_key_pressed(imgui.Key.enter, False)
        if changed:
            self.method, self._fault = text.strip(), ""
        args = self.keys.get("args", [])
        self.form.row(Slot("args", "Bound arguments", ARGUMENTS, args, self._bind))
        rows.label("", "Options", 0, style.TEXT)
        for key, (label, help) in _OPTIONS.items():
            imgui.same_line()
            self.keys[key] = imgui.checkbox(label, self.keys.get(key, False))[1]
            tip(help)
        return entered

    def _bind(self, change: Change, final: bool) -> None:
        if final and (args := change(self.keys.get("args", []), ())) is not MISSING:
            self.keys["args"] = args
            self.form.refuse("", "")
            self._methods = self._list_methods()

    def _suggestion(self) -> str:
        own = "" if self.sender == self.receiver else snake_case(node_label(self._stage, self.sender[-1:]))
        return "_".join(filter(None, ("on", own, self.signal))) * is_writable(self.editor, self._kind)

    def _bound(self) -> list[ValueType]:
        return connections.bound_types(self._stage, self.keys.get("args", []))

    def _call_fault(self, method: str) -> str:
        try:
            given = [*self._bound(), *(wanted for _, wanted in self.carried)]
        except BadValueError as error:
            return f"A bound argument {error}"
        return connections.call_fault(self._kind, method, given, self.keys.get("keywords", {}))

    def _list_methods(self) -> Picker:
        """Those that fit come first. The engine's are listed only if they fit."""
        choices = []
        for name, method, is_own in connections.methods_of(self._kind):
            if not (fault := self._call_fault(name)) or is_own:
                parameters = f"({', '.join(list(inspect.signature(method).parameters)[1:])})"
                choices.append(Choice(name, name, parameters, fault or classes.summary(method), not fault))
        return Picker(sorted(choices, key=lambda one: not one.enabled), "Search methods")

    def _check(self) -> str:
        ends, args = (self.sender, self.signal, self.receiver, self.method), self.keys.get("args", [])
        if self.receiver not in self._stage.kinds:
            return "Choose a node."
        if not self.method:
            return "Choose a method. To write a new one, first attach a script to the node."
        if any(one.ends == ends and one.keys.get("args", []) == args for one in self._others):
            return f"{self.signal} is already connected to {self.method}."
        if hasattr(self._kind, self.method) or not is_writable(self.editor, self._kind):
            return self._call_fault(self.method)
        return "" if is_name(self.method) else f"{self.method} cannot name a method."

    def _connect(self) -> bool:
        ends = {"from": path_text(self.sender), "signal": self.signal, "to": path_text(self.receiver)}
        keys: dict[str, Any] = ends | {"method": self.method}
        keys |= {key: value for key, value in self.keys.items() if value and key not in keys}
        block = self.old.block if self.old else None
        if hasattr(self._kind, self.method):
            connections.connect(self.editor, keys, block)
            return True
        try:
            parameters = [*connections.named(self._bound(), "argument"), *self.carried]
            file, data, line = with_handler(self.editor, self._kind, self.method, parameters)
        except (BadValueError, InvalidValueError) as error:
            self._fault = str(error)
            return False
        connections.connect(self.editor, keys, block, {file: data})
        open_script(self.bench, file, line, f"{self.method} has been added to {file.name}.")
        return True
