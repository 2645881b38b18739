"""What the menus offer, with their keys."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable
from dataclasses import dataclass

from imgui_bundle import imgui

MENUS = ("Scene", "Edit", "View", "Water", "Project", "Help")
_KEY_NAMES = {
    "ctrl": "mod_ctrl",
    "shift": "mod_shift",
    "alt": "mod_alt",
    "up": "up_arrow",
    "down": "down_arrow",
    "=": "equal",
    "-": "minus",
    "[": "left_bracket",
    "]": "right_bracket",
}


@functools.cache
def chord_of(keys: str) -> int:
    """As in "Ctrl+Shift+Z". On a Mac, ImGui takes Cmd for Ctrl."""
    names = (f"_{name}" if name.isdigit() else _KEY_NAMES.get(name, name) for name in keys.lower().split("+"))
    return sum(imgui.Key[name].value for name in names)


def keys_text(keys: str) -> str:
    return keys.replace("Ctrl", "Cmd") if sys.platform == "darwin" else keys


@dataclass
class Command:
    menu: str
    label: str
    run: Callable[[], object]
    keys: str = ""
    """The menu shows the first, if there are several with spaces between."""
    enabled: Callable[[], bool] = lambda: True
    checked: Callable[[], bool] = lambda: False
    starts_group: bool = False
    while_playing: bool = False
    """Whether its keys work while a game has the keyboard."""

    def menu_item(self) -> bool:
        return imgui.menu_item(
            self.label, keys_text(self.keys.partition(" ")[0]), self.checked(), self.enabled()
        )[0]

    def is_pressed(self) -> bool:
        """A text box that is being typed in keeps its own keys."""
        return (
            any(imgui.shortcut(chord_of(keys), imgui.InputFlags_.route_global) for keys in self.keys.split())
            and self.enabled()
        )
