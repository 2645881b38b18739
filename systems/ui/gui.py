"""Gives device events to a tree's controls before the game, and tracks focus, hover and presses."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from tidewright.ecs.scene.internal import tree_order
from tidewright.ecs.scene.tree import Tree, open_trees
from tidewright.ecs.world import guard
from tidewright.ecs.world.vector import Vector2
from tidewright.systems.input.actions import InputPort
from tidewright.systems.input.bindings import CONTROLS
from tidewright.systems.input.events import DEAD_ZONE
from tidewright.systems.input.seating import ControlEvent
from tidewright.systems.render.plugin import Display
from tidewright.systems.translation.server import on_change
from tidewright.systems.ui.focus import WAYS, neighbour

if TYPE_CHECKING:
    from tidewright.systems.ui.control import Control

HANDLER = (
    "by a control's handler: clicks are not recorded, so replays would differ. Send an action instead, as "
    'with tw.Button(action="restart") or tw.Input.action_press, and act on it in _physics_process'
)
REPEAT_DELAY, REPEAT_PERIOD = 0.4, 0.08
PRESS, REARM = 0.5, 0.35
"""How far a stick goes to count as a press, and how far it must return before the next."""
MOST_LAYOUT_PASSES = 4
_COMMANDS = {
    **{f"{prefix}{way}": way for way in WAYS for prefix in ("key:", "pad:dpad_", "pad:stick_")},
    **dict.fromkeys(("key:enter", "key:num_enter", "key:space", "pad:a"), "accept"),
    "key:escape": "cancel",
    "pad:b": "cancel",
}
_REPEATING = {*WAYS, "key:tab", "key:backspace", "key:delete", "key:pageup", "key:pagedown"}
_CANCEL_LISTENING = ("key:escape", "pad:start")
_RESERVED = ("key:f1", "key:f3", "key:f11", "pad:back")

Source = tuple[str, int]
"""A control, and the pad that it is on."""


class Clipboard(Protocol):
    def get_clipboard_text(self) -> str: ...
    def set_clipboard_text(self, text: str) -> None: ...


@dataclass
class _PrivateClipboard:
    text: str = ""

    def get_clipboard_text(self) -> str:
        return self.text

    def set_clipboard_text(self, text: str) -> None:
        self.text = text


def gui_of(tree: Tree) -> Gui:
    world = tree.world
    return world.resource(Gui) if world.has_resource(Gui) else world.add_resource(Gui(tree))


def _translate_again() -> None:
    for tree in open_trees.values():
        for control in tree.world.resource(Gui).controls if tree.world.has_resource(Gui) else ():
            control._invalidate()


on_change.append(_translate_again)


class Gui:
    """A press belongs to the controls or to the game until it ends, and every release reaches the game."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.controls: dict[Control, None] = {}
        self.focus: Control | None = None
        self.borrowed = False
        """Whether the player took focus from the game with Tab or a click, and so may give it back."""
        self.hovered: Control | None = None
        self.pointer: Vector2 | None = None
        self.clipboard: Clipboard = _PrivateClipboard()
        self.seconds = 0.0
        self._held: tuple[Control, Source] | None = None
        self._ours: dict[Source, bool] = {}  # whether each has passed PRESS
        self._games: set[Source] = set()
        self._repeat: tuple[Source, float] | None = None
        self._skip_text = False
        self._text_scale = tree.text_scale
        self._stale: dict[Control, None] = {}
        self._laying_out = self._layout_queued = False
        tree.world.resource(Display).on_resize.append(self._invalidate_all)

    # Events. Those that return a bool say whether the game must not have the event.

    def control(self, event: ControlEvent) -> bool:
        source, seating = (event.control, event.pad), self._port.seating
        if source in self._games and event.value > DEAD_ZONE:
            return False
        with self._handling():
            if event.value <= DEAD_ZONE:
                self._end(source)
                return False
            if self._ours.get(source):
                if event.value < REARM:
                    self._end(source)
                    self._ours[source] = False
            elif event.value > PRESS:
                focus = self.focus
                if self._begin(source) or source in self._ours:
                    self._ours[source] = True
                    if seating is not None:
                        seating.notice(event)
                self._skip_text = self.focus is not focus
            elif self._port.listener or (self.focus and event.control in _COMMANDS):
                self._ours[source] = False
            if source not in self._ours:
                self._games.add(source)
        return source in self._ours

    def point(self, position: Vector2) -> bool:
        moved, self.pointer = position != self.pointer, position
        with self._handling():
            if self._held and self._held[1][0] == "mouse:left":
                self._held[0]._drag(self._held[0]._from_screen(position))
                return True
            over, focus = self.hovered, self.focus
            busy = focus is None or focus._takes_text or self.borrowed or self._held or self._port.listener
            if moved and over and not busy and not over._focus_on_click and over in self.focusable():
                self.set_focus(over, reveal=False)
        return False

    def type(self, text: str) -> None:
        with self._handling():
            if self.focus and not self._skip_text:
                self.focus._type(text)

    def update(self, seconds: float) -> None:
        """Once a frame: repeats what is held, and drops controls that have been hidden."""
        self.seconds += seconds
        if self._text_scale != self.tree.text_scale:
            self._text_scale = self.tree.text_scale
            self._invalidate_all()
        with self._handling():
            if self._repeat and self.seconds >= self._repeat[1]:
                source = self._repeat[0]
                self._repeat = source, max(self._repeat[1] + REPEAT_PERIOD, self.seconds)
                self.run_command(_COMMANDS.get(source[0], source[0]))

    def release_all(self, but_pads: Container[int] | None = None) -> None:
        """Forget what is held: everything, or only what is on pads other than these."""
        for source in [*self._ours, *self._games]:
            if but_pads is None or (source[1] and source[1] not in but_pads):
                with self._handling():
                    self._end(source, completed=False)

    def is_down(self, *keys: str) -> bool:
        return any((f"key:{key}", 0) in held for key in keys for held in (self._ours, self._games))

    @property
    def shift(self) -> bool:
        return self.is_down("lshift", "rshift")

    @property
    def repeating(self) -> bool:
        """Whether a held key or button is giving its command again and again."""
        return self._repeat is not None

    @contextmanager
    def _handling(self) -> Iterator[None]:
        self.tree.world.activate()
        with guard.read_only(HANDLER):
            self._refresh()
            yield
            # A deferred handler must not wait for the tick, in which nothing guards the simulation.
            self.tree.deferred.run_calls(cosmetic=True)

    def _refresh(self) -> None:
        self.lay_out()
        if self._held and not self._held[0]._usable():
            self._let_go(completed=False)
        if (focus := self.focus) and (focus.focus_mode == "none" or not focus._usable()):
            # A button that disables itself must not strand a player who has only a pad.
            others = self.focusable() if focus.is_visible_in_tree() and not self.borrowed else []
            nearby = (neighbour(focus, way, others) for way in ("down", "right", "up", "left"))
            self.set_focus(next(filter(None, nearby), None))
        over, before = self._under_pointer(), self.hovered
        if over is not before:
            self.hovered = over
            for control, signal in ((before, "mouse_exited"), (over, "mouse_entered")):
                if control in self.controls:
                    control._emit(signal)

    def _under_pointer(self) -> Control | None:
        if (pointer := self.pointer) is None:
            return None
        solid = (one for one in self.controls if one.mouse_filter == "stop" and one.is_visible_in_tree())
        return max((one for one in solid if one._covers(pointer)), key=lambda one: one._depth(), default=None)

    @property
    def _port(self) -> InputPort:
        return self.tree.world.resource(InputPort)

    # Presses.

    def _begin(self, source: Source) -> bool:
        name = source[0]
        if listener := self._port.listener:
            if name in _CANCEL_LISTENING or (name in CONTROLS and name not in _RESERVED):
                self._port.listener = None
                listener(None if name in _CANCEL_LISTENING else name)
            return True
        if name.startswith("mouse:"):
            return self._click(source)
        command, focus = _COMMANDS.get(name, name), self.focus
        typing = focus is not None and focus._takes_text and name.startswith("key:")
        if typing and name == "key:space":
            return True
        if command == "accept" and focus is not None:
            self._hold(focus, source, None)
            return True
        if name.startswith("pad:stick_") and self._repeat and self._repeat[0][0].startswith("pad:stick_"):
            return focus is not None  # a diagonal is one step, not two
        used = self.run_command(command)
        if used and command in _REPEATING:
            self._repeat = source, self.seconds + REPEAT_DELAY
        return used or (typing and command != "cancel")

    def run_command(self, command: str) -> bool:
        """Act as if the player had given a direction, "cancel" or a key; say whether it was used."""
        focus = self.focus
        if focus is not None and self._bubble(focus, command):
            return True
        if command == "key:tab":
            return self._tab()
        if focus is None:
            return False
        if command == "cancel" and self.borrowed:
            self.set_focus(None)
            return True
        if command in WAYS and (found := neighbour(focus, command, self.focusable())):
            self.set_focus(found)
        return command in WAYS

    def _tab(self) -> bool:
        order = self.focusable()[:: -1 if self.shift else 1]
        actions = self._port.map.actions.values()
        if not order or (self.focus is None and any({"key:tab", "key2:tab"} & set(one) for one in actions)):
            return False
        self.borrow_focus(order[(order.index(self.focus) + 1) % len(order) if self.focus in order else 0])
        return True

    def _click(self, source: Source) -> bool:
        over, name = self.hovered, source[0]
        if name == "mouse:left":
            if over and over in self.focusable() and (self.focus or over._focus_on_click):
                self.borrow_focus(over, reveal=False)
            elif self.borrowed:
                self.set_focus(None)
            if over in self.controls and over._usable() and self.pointer is not None:
                self._hold(over, source, over._from_screen(self.pointer))
        elif over is not None:
            self._bubble(over, name)
        return over is not None

    def _bubble(self, start: Control, command: str) -> bool:
        return any(one._usable() and one._command(command) for one in [*start._lineage()])

    def _hold(self, control: Control, source: Source, point: Vector2 | None) -> None:
        if self._held is None:
            self._held = control, source
            control._press(point)

    def _end(self, source: Source, completed: bool = True) -> None:
        self._games.discard(source)
        self._ours.pop(source, None)
        self._skip_text = False
        if self._repeat and self._repeat[0] == source:
            self._repeat = None
        if self._held and self._held[1] == source:
            on_it = self.hovered if source[0] == "mouse:left" else self.focus
            self._let_go(completed and on_it is self._held[0])

    def _let_go(self, completed: bool) -> None:
        if self._held:
            control, self._held = self._held[0], None
            control._release(completed)

    # Focus.

    def focusable(self) -> list[Control]:
        """In tree order."""
        modal = [one._depth() for one in self.controls if one._modal and one.is_visible_in_tree()]
        able = [one for one in self.controls if one.focus_mode == "all" and one._usable()]
        able = [one for one in able if not modal or one._depth() >= max(modal)]
        return sorted(able, key=tree_order)

    def is_behind(self, control: Control, other: Control) -> bool:
        return control._depth() < other._depth()

    def borrow_focus(self, control: Control, reveal: bool = True) -> None:
        self.borrowed = self.borrowed or self.focus is None
        self.set_focus(control, reveal)

    def set_focus(self, control: Control | None, reveal: bool = True) -> None:
        before, self.focus = self.focus, control
        self.borrowed = self.borrowed and control is not None
        if before is control:
            return
        if before is not None:
            before._emit("focus_exited")
        if control is not None and self.focus is control:
            for holder in [*control._lineage()][1:] if reveal else ():
                holder._reveal(control)
            control._emit("focus_entered")

    def remember_focus(self) -> Callable[[], None]:
        """For a menu or tool to call as it opens. The result gives focus back when it closes."""
        control, borrowed = self.focus, self.borrowed

        def give_back() -> None:
            if self.focus is None and control in self.controls and control in self.focusable():
                self.set_focus(control)
                self.borrowed = borrowed

        return give_back

    def forget(self, control: Control) -> None:
        """The control is leaving the tree."""
        if self._held and self._held[0] is control:
            self._let_go(completed=False)
        self.controls.pop(control, None)
        self._stale.pop(control, None)
        if self.focus is control:
            self.focus, self.borrowed = None, False
        if self.hovered is control:
            self.hovered = None

    # Layout.

    def invalidate(self, root: Control) -> None:
        self._stale[root] = None
        if not self._layout_queued:
            self._layout_queued = True
            self.tree.deferred.add(self._lay_out_queued, cosmetic=True)

    def _invalidate_all(self) -> None:
        for control in self.controls:
            control._invalidate()

    def _lay_out_queued(self) -> None:
        try:
            self.lay_out()
        finally:
            self._layout_queued = False

    def lay_out(self) -> None:
        """Wrapped text learns its height from its width, which takes more than one pass."""
        if self._laying_out or not self._stale:
            return
        self._laying_out = True
        try:
            for _ in range(MOST_LAYOUT_PASSES):
                roots, self._stale = self._stale, {}
                for root in roots:
                    if root in self.controls:
                        root._lay_out()
        finally:
            self._laying_out = False
