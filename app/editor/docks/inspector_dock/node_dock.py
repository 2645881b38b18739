"""The Node dock: the selection's signals and groups."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from imgui_bundle import imgui

from tidewright.ecs.files.saver import own_groups
from tidewright.ecs.files.text import inline
from tidewright.ecs.files.values import BadValueError
from tidewright.ecs.scene.properties import property_info
from tidewright.ecs.scene.value_types import ValueType
from tidewright.ecs.world.color import Color
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.editor import classes
from tidewright.editor.docks import rows
from tidewright.editor.docks.inspector_dock import connections
from tidewright.editor.docks.inspector_dock.connect_dialog import ConnectDialog
from tidewright.editor.docks.inspector_dock.connections import Link
from tidewright.editor.docks.inspector_dock.path_fields import node_label
from tidewright.editor.docks.inspector_dock.script_dialogs import open_script
from tidewright.editor.docks.inspector_dock.scripting import method_line
from tidewright.editor.docks.inspector_dock.sheet import with_name
from tidewright.editor.docks.picker import Choice, Popups
from tidewright.editor.files.scene_text import NodePath
from tidewright.editor.gui import style
from tidewright.editor.gui.widgets import tip
from tidewright.editor.workbench import Workbench

Carried = list[tuple[str, ValueType]]


class _Line(NamedTuple):
    link: Link
    fault: str


class NodeDock:
    def __init__(self, bench: Workbench) -> None:
        self.bench, self.editor = bench, bench.editor
        self._popups = Popups()
        self._closed: set[str] = set()
        self._seen: tuple[object, ...] = ()
        self._groups: list[str] = []
        self._signals: dict[type, dict[str, Carried]] = {}
        self._lines: dict[str, list[_Line]] = {}
        self._waiting: Callable[[], object] | None = None
        """It waits until the rows are drawn, as it may replace the stage."""

    def draw(self) -> None:
        editor = self.editor
        if not (self.bench.is_editing() and editor.selection):
            idle = editor.run_tree is None
            rows.note(f"{'Select a node' if idle else 'Close the run'} to see signals and groups.")
            return
        if self._seen != (editor.stage, editor.text, editor.selection):
            self._seen = editor.stage, editor.text, list(editor.selection)
            self._read()
        rows.begin_list("Signals")
        if rows.heading(f"{style.icon('tags')} Groups", "Groups", self._closed):
            self._draw_groups()
        if len(editor.selection) > 1:
            rows.note("Select one node to see its signals.")
        else:
            self._draw_signals(editor.selection[0])
        rows.end_list()
        if action := self._waiting:
            self._waiting = None
            action()

    def _read(self) -> None:
        stage, selection = self.editor.stage, self.editor.selection
        self._groups = sorted(set.intersection(*map(self._groups_of, selection)))
        kind = stage.kinds.get(selection[0])
        self._signals, self._lines = connections.signals_of(kind) if kind else {}, {}
        carried = {name: one for signals in self._signals.values() for name, one in signals.items()}
        for link in connections.links_from(stage, selection[0]):
            signal = link.keys["signal"]
            self._lines.setdefault(signal, []).append(_Line(link, self._fault(link, carried.get(signal))))

    def _fault(self, link: Link, carried: Carried | None) -> str:
        stage, keys = self.editor.stage, link.keys
        if link.receiver not in stage.nodes:
            return "There is no such node."
        if carried is not None and link.receiver in stage.kinds and (link.block and not link.ended):
            with suppress(BadValueError):  # it is among the problems
                given = [*connections.bound_types(stage, keys.get("args", [])), *(one for _, one in carried)]
                return connections.call_fault(
                    stage.kinds[link.receiver], keys["method"], given, keys.get("keywords", {})
                )
        return ""

    # Groups.

    def _inherited_groups(self, path: NodePath) -> set[str]:
        return own_groups(node) if (node := self.editor.stage.inherited(path)) else set()

    def _groups_of(self, path: NodePath) -> set[str]:
        keys = self.editor.text.keys(path)
        kept = self._inherited_groups(path).difference(keys.get("without", {}).get("groups", ()))
        return kept.union(keys.get("groups", ()))

    def _set_group(self, name: str, joined: bool) -> None:
        if joined and name.startswith("_"):
            raise InvalidValueError("Groups that start with _ are the engine's own.")
        text, values = self.editor.text, []
        for path in self.editor.selection:
            inherited = name in self._inherited_groups(path)
            values.append(with_name(text, path, ("groups",), name, joined and not inherited))
            values.append(with_name(text, path, ("without", "groups"), name, inherited and not joined))
        self.editor.set_values(f"{'Join' if joined else 'Leave'} {name}", values)

    def _draw_groups(self) -> None:
        def choices() -> Iterator[Choice]:
            used = {name for node in self.editor.stage.nodes.values() for name in own_groups(node)}
            return (Choice(name, name) for name in sorted(used.difference(self._groups)))

        for name in self._groups:
            self._line(name, name, style.TEXT, 1)
            if rows.small("xmark", f"Leave {name}", "Leave this group"):
                self._waiting = functools.partial(self._set_group, name, False)
        opened = imgui.button(f"{style.icon('plus')} Add to a group###Add to a group", (-1, 0))
        tip("A script finds a group's nodes with get_tree().get_nodes_in_group(name).")
        if choice := self._popups.pick("Groups", opened, choices, takes_text=True):
            self._waiting = functools.partial(self._set_group, choice.value, True)

    # Signals.

    def _draw_signals(self, path: NodePath) -> None:
        for owner, signals in self._signals.items():
            name = owner.__name__.lstrip("_")
            if rows.heading(f"{style.icon('tower-broadcast')} {name}", name, self._closed):
                for signal, carried in signals.items():
                    self._draw_signal(path, owner, signal, carried)
        known = {name for signals in self._signals.values() for name in signals}
        unknown = [name for name in self._lines if name not in known]
        if unknown and rows.heading("Unknown signals", "Unknown signals", self._closed):
            for signal in unknown:
                rows.note(signal, style.ERROR)
                self._draw_links(signal, None)

    def _draw_signal(self, path: NodePath, owner: type, signal: str, carried: Carried) -> None:
        parameters = ", ".join(f"{name}: {wanted}".replace("typing.", "") for name, wanted in carried)
        color = style.ACCENT if signal in self._lines else style.TEXT
        help = f"{property_info(owner, signal).help}\nDouble-click to connect it.".strip()
        twice = self._line(signal, signal, color, 1, f"({parameters})", help)
        if rows.small("plus", f"Connect {signal}", "Connect it to a method") or twice:
            self._waiting = functools.partial(ConnectDialog, self.bench, path, signal, carried)
        self._draw_links(signal, carried)

    def _draw_links(self, signal: str, carried: Carried | None) -> None:
        stage = self.editor.stage
        for number, (link, fault) in enumerate(self._lines.get(signal, ())):
            method, keys, own = link.keys["method"], link.keys, not (link.origin or link.ended)
            remarks = [
                node_label(stage, link.receiver),
                *(key.replace("_", " ") for key in ("one_shot", "deferred") if keys.get(key)),
            ]
            remarks += ["disconnected"] * link.ended + [f"from {link.origin}"] * bool(link.origin)
            call = f"{method}({inline(keys.get('args', []))[1:-1]})"
            help = "\n".join(
                filter(None, (call, ", ".join(remarks), fault or "Double-click to go to the method."))
            )
            color = style.ERROR if fault else style.DIM if link.ended else style.WATER
            editable, scripted = own and carried is not None, link.origin == "a script"
            imgui.push_id(f"{signal} {number}")
            text = f"  {style.icon('arrow-right')} {call}"
            if self._line(text, method, color, 1 + editable, ", ".join(remarks), help):
                self._waiting = functools.partial(self._go_to, link)
            if editable and carried is not None:
                if rows.small("pen", f"Edit {method}", "Edit this connection"):
                    self._waiting = functools.partial(
                        ConnectDialog, self.bench, link.sender, signal, carried, link
                    )
                imgui.same_line(0, 0)
            verb, icon = ("Reconnect", "rotate-left") if link.ended else ("Disconnect", "xmark")
            if rows.small(
                icon, f"{verb} {method}", "A script makes it." if scripted else verb, enabled=not scripted
            ):
                self._waiting = functools.partial(connections.toggle, self.editor, link)
            imgui.pop_id()

    def _go_to(self, link: Link) -> None:
        kind, method = self.editor.stage.kinds.get(link.receiver), link.keys["method"]
        if kind is None or not callable(getattr(kind, method, None)):
            raise InvalidValueError(f"There is no method {method} to go to.")
        owner, line = method_line(kind, method)
        if (script := classes.script_of(self.editor, owner)) is None:
            self.editor.say(f"{method} is the engine's own. {classes.summary(getattr(kind, method))}")
        else:
            open_script(self.bench, script, line)

    def _line(self, text: str, id: str, color: Color, buttons: int, remark: str = "", help: str = "") -> bool:
        """Whether it was double-clicked. It leaves room for its buttons."""
        side = imgui.get_frame_height()
        width = max(imgui.get_content_region_avail().x - buttons * (side - 4), 1)
        imgui.invisible_button(f"##{id}", (width, side))
        left, right = imgui.get_item_rect_min().x + rows.PAD, imgui.get_item_rect_max().x
        rows.clipped(text, color, left, right)
        if (left := left + imgui.calc_text_size(text).x + 5) < right - 20:
            rows.clipped(remark, style.DIM, left, right)
        if hovered := imgui.is_item_hovered():
            tip(help)
        imgui.same_line(0, 0)
        return hovered and imgui.is_mouse_double_clicked(0)
