"""What the viewer and the browser share: keys that repeat, a pop-up menu, and a way back."""

import re
from typing import NamedTuple

from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.world.vector import Vector2
from tidewright.shell.context import ShellContext
from tidewright.shell.routes import Route
from tidewright.shell.screen import Screen
from tidewright.shell.viewer.key_repeat import KeyRepeat
from tidewright.shell.widgets.badges import Area
from tidewright.systems.input.bindings import label_of
from tidewright.systems.input.seating import ControlEvent
from tidewright.systems.ui.menu import Menu

LEAVE_CONTROLS = ("key:escape", "pad:b", "pad:start")
_PUNCTUATION = {",": "Comma", ".": "Period", ";": "Semicolon", ":": "Colon"}


class Shortcut(NamedTuple):
    """A button, and the controls that do the same."""

    command: str
    area: Area
    text: str
    keyboard: str
    """A key's name in braces stands for its label in the player's layout."""
    pad: str

    def prompt(self, by_pad: bool) -> str:
        """Lone punctuation would be a speck at this size, so it is spelt out."""
        keys = re.sub(r"{(\w+)}", lambda found: label_of(f"key:{found[1]}"), self.keyboard)
        return self.pad if by_pad else _PUNCTUATION.get(keys, keys)


class ReplayScreen(Screen):
    editable = False

    def __init__(self, tree: Tree, title: str, backend: str, overlay: str | None, back: Route) -> None:
        super().__init__(tree, title, backend, overlay)
        self.back, self.keys, self.problem = back, KeyRepeat(), ""
        self.menu: Menu | None = None
        self.pointer: Vector2 | None = None

    @property
    def in_menu(self) -> bool:
        return self.menu is not None

    def open(self, context: ShellContext) -> None:
        super().open(context)
        self.keys.by_pad = context.device == "pad"

    def control(self, event: ControlEvent) -> None:
        pressed = self.keys.take(event)
        if pressed and self.menu is None:
            self._press(event.control)
        elif pressed and event.control in LEAVE_CONTROLS:
            self._close_menu()

    def lose_focus(self) -> None:
        self.keys.release_all()

    def _press(self, control: str) -> None:
        raise NotImplementedError

    def _close_menu(self) -> None:
        if self.menu is not None:
            self.menu.free()
            self.menu = None
            self.lose_focus()
