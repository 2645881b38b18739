"""The inspector's panels, and what passes between them."""

from __future__ import annotations

from collections.abc import Callable

from tidewright.ecs.scene.node import ProcessMode, is_instance_valid
from tidewright.ecs.world import guard
from tidewright.systems.overlays.overlays import Overlays
from tidewright.systems.render.camera import CanvasLayer
from tidewright.systems.render.canvas import Canvas
from tidewright.systems.ui import theme
from tidewright.systems.ui.buttons import Button
from tidewright.systems.ui.containers import HBoxContainer, PanelContainer, VBoxContainer
from tidewright.systems.ui.control import Control, Preset
from tidewright.systems.ui.gui import gui_of
from tidewright.systems.ui.labels import LINE_HEIGHT, Label, elided
from tidewright.systems.ui.line_edit import LineEdit
from tidewright.tools.inspector.fields import TREE
from tidewright.tools.inspector.marker import Marker
from tidewright.tools.inspector.outline import NODELESS, Outline, describe
from tidewright.tools.inspector.property_list import READ_ONLY, PropertyList
from tidewright.tools.inspector.timings import Timings

LAYER = 2000
LEFT_WIDTH, RIGHT_WIDTH, MARGIN = 290, 340, 12
STYLE = theme.Theme(font_size=13, corner_radius=14, follows_text_size=False)
HINT = "Click a value to edit it. F1 closes."


class Inspector(CanvasLayer):
    """Shows the tree that it is in. It calls `edited` after each change that it makes to the simulation."""

    layer = LAYER
    process_mode = ProcessMode.ALWAYS

    def __init__(self, edited: Callable[[], None], editable: bool = True, entity: int = TREE) -> None:
        super().__init__("Inspector")
        self._edited, self._first, self._steps_wanted = edited, entity, 0
        self._hint = HINT if editable else f"{READ_ONLY} F1 closes."
        self.outline, self.property_list = Outline(self), PropertyList()
        self.timings = Timings(size_flags_stretch_ratio=0.36)
        self.marker = Marker(covered=(LEFT_WIDTH + 36, RIGHT_WIDTH + 36))
        self.property_list.editable = editable
        self.search = LineEdit(placeholder_text="Search names, classes, components")
        self.hold, self.step = Button(text="Hold", toggle_mode=True), Button(text="Step")
        self.pick = Button(text="Pick", toggle_mode=True)
        self.title, self.kind = _heading("", 17), Label(font_size=12, font_color=theme.SHALLOWS)
        self.status = Label(autowrap=True, font_size=12, custom_minimum_size=(0, 3 * LINE_HEIGHT * 12))
        for button in (tools := (self.hold, self.step, self.pick)):
            button.size_flags_horizontal = "expand_fill"
        browsing = [_heading("Inspector", 17), HBoxContainer(separation=6, children=tools), self.search]
        lists = [self.outline, _heading("Systems, ms a tick", 13), self.timings]
        self.add_child(self.marker)
        self.add_child(_panel("left_wide", LEFT_WIDTH, [*browsing, *lists]))
        titles = VBoxContainer(separation=0, children=[self.title, self.kind])
        self.add_child(_panel("right_wide", RIGHT_WIDTH, [titles, self.property_list, self.status]))

    @property
    def holding(self) -> bool:
        """Whether ticks are stopped. Unlike `tree.paused`, this is no part of the simulation."""
        return self.hold.button_pressed

    def take_steps(self) -> int:
        """How many single ticks have been asked for since the last call."""
        steps, self._steps_wanted = self._steps_wanted, 0
        return steps

    def _ready(self) -> None:
        gui = gui_of(self.get_tree())
        self.search.text_changed.connect(self.outline.search)
        self.search.text_submitted.connect(lambda _: gui.set_focus(self.outline))
        self.outline.selected.connect(self._show)
        self.property_list.followed.connect(self.outline.select)
        self.property_list.reported.connect(self._report)
        self.property_list.edited.connect(self._after_edit)
        self.step.pressed.connect(self._step)
        self.pick.toggled.connect(self._set_picking)
        self.marker.picked.connect(self._picked)
        gui.lay_out()
        self.outline.select(self._first if self.get_tree().world.exists(self._first) else TREE)
        self._return_focus = gui.remember_focus()
        gui.set_focus(None)
        gui.borrow_focus(self.outline)
        self._overlays = self.get_tree().root.find_children(Overlays)
        for overlays in self._overlays:
            overlays.covered = LEFT_WIDTH + 8

    def _exit_tree(self) -> None:
        self._return_focus()
        for overlays in filter(is_instance_valid, self._overlays):
            overlays.covered = 0.0

    def _process(self, delta: float) -> None:
        name, kind = describe(self.get_tree(), self.property_list.subject)
        room = RIGHT_WIDTH - 2 * MARGIN
        kind += ", cosmetic" if self.property_list.subject < 0 else ""
        self.title.text, self.kind.text = elided(name, 17, room, True), elided(kind, 12, room)

    def _show(self, entity: int) -> None:
        if entity != NODELESS:
            self.marker.subject = entity
            self.property_list.inspect(entity)

    def _report(self, problem: str) -> None:
        self.status.text = problem[:300] or self.property_list.help() or self._hint
        self.status.font_color = theme.EMBER.lerp("#fff", 0.3) if problem else theme.PARCHMENT.with_alpha(0.5)

    def _after_edit(self) -> None:
        with guard.read_only(""):
            self._edited()

    def _step(self) -> None:
        self.hold.button_pressed, self._steps_wanted = True, self._steps_wanted + 1

    def _set_picking(self, picking: bool) -> None:
        self.marker.mouse_filter = "stop" if picking else "ignore"

    def _picked(self, entity: int) -> None:
        self.pick.button_pressed = False
        self.outline.select(entity)


class _Pane(PanelContainer):
    def _draw(self, canvas: Canvas) -> None:
        """Opaque, for small text, and with no rim, which software GL would shade as a second whole panel."""
        look = self._palette
        canvas.draw_rect((0, 0), self._size, look.panel_top, radius=look.radius, bottom_color=look.panel)


def _heading(text: str, size: float) -> Label:
    return Label(text=text, font_size=size, bold=True, font_color=theme.GOLD)


def _panel(side: Preset, width: float, contents: list[Control]) -> PanelContainer:
    column = VBoxContainer(separation=8, children=contents)
    return _Pane(
        anchors_preset=side, anchor_margin=8, size=(width, 0), margin=MARGIN, theme=STYLE, children=[column]
    )
