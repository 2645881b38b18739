"""What both modes share: a pointer, a row of tools, and the one in hand."""

from __future__ import annotations

from typing import ClassVar, NamedTuple

import tidewright as tw

# In screen units. The view never moves, so the simulation can tell a click on a button from the pointer.
SCREEN_WIDTH = 1280.0
BUTTON_PITCH, BAR_MIDDLE, BAR_HALF_HEIGHT = 60.0, 42.0, 34.0
REPEAT_TIME = 0.3


class Tool(NamedTuple):
    name: str
    title: str
    use: str
    other_use: str
    radius: float


def actions_for(tools: tuple[Tool, ...]) -> dict[str, tuple[str, ...]]:
    return {
        "left": ("key:a", "key2:left", "pad:stick_left"),
        "right": ("key:d", "key2:right", "pad:stick_right"),
        "down": ("key:s", "key2:down", "pad:stick_down"),
        "up": ("key:w", "key2:up", "pad:stick_up"),
        "fire": ("key:space", "mouse:left", "pad:a", "pad:right_trigger"),
        "other": ("key:x", "mouse:right", "pad:b", "pad:left_trigger"),
        "previous": ("key:q", "mouse:wheel_up", "pad:left_shoulder", "pad:dpad_left"),
        "next": ("key:e", "mouse:wheel_down", "pad:right_shoulder", "pad:dpad_right"),
        **{tool.name: (f"key:{number}",) for number, tool in enumerate(tools, start=1)},
    }


class Toolbox(tw.Node):
    """The root of a mode's scene. A mode gives its tools and the size of its view, and writes `_use`."""

    TOOLS: ClassVar[tuple[Tool, ...]]
    SIZE: ClassVar[tw.Vector2]

    pointer: tw.Vector2 = tw.Vector2()
    tool: int = 0
    dye: int = 0
    wait: float = 0.0
    """Seconds until a held button throws or drops again."""
    pressed_a_button: bool = False

    tool_used = tw.Signal[str, bool, bool]()
    """Its name, whether that is its main use, and whether the press is new."""

    @property
    def in_hand(self) -> Tool:
        return self.TOOLS[self.tool]

    @property
    def screen_units_per_metre(self) -> float:
        return SCREEN_WIDTH / self.SIZE.x

    def button_center(self, index: int) -> tw.Vector2:
        """In screen units."""
        return tw.Vector2(SCREEN_WIDTH / 2 + (index - (len(self.TOOLS) - 1) / 2) * BUTTON_PITCH, BAR_MIDDLE)

    def button_under_pointer(self) -> int | None:
        for index in range(len(self.TOOLS)):
            across, up = self.pointer * self.screen_units_per_metre - self.button_center(index)
            if abs(across) <= BUTTON_PITCH / 2 and abs(up) <= BAR_HALF_HEIGHT:
                return index
        return None

    def button_place(self, name: str) -> tw.Vector2:
        """Where in the world to point, to click a tool's button."""
        index = [tool.name for tool in self.TOOLS].index(name)
        return self.button_center(index) / self.screen_units_per_metre

    def guide(self, name: str, place: tw.Vector2 | None = None) -> tw.Vector2 | None:
        """For a lesson's marker: a tool's button until it is in hand, and then `place`."""
        return place if self.in_hand.name == name else self.button_place(name)

    def in_view(self, place: tw.Vector2, margin: float = 0.0) -> tw.Vector2:
        right, top = self.SIZE - (margin, margin)
        return tw.Vector2(tw.clamp(place.x, margin, right), tw.clamp(place.y, margin, top))

    def _input(self, event: tw.InputEvent) -> None:
        if event.position is not None:
            self.pointer = event.position
        step = event.is_action_pressed("next") - event.is_action_pressed("previous")
        self.tool = (self.tool + step) % len(self.TOOLS)
        for index, tool in enumerate(self.TOOLS):
            if event.is_action_pressed(tool.name):
                self.tool = index
        if event.is_action_pressed("fire"):
            button = self.button_under_pointer()
            self.pressed_a_button = button is not None
            self.tool = self.tool if button is None else button

    def _use_held_buttons(self, delta: float) -> None:
        self.wait = max(self.wait - delta, 0.0)
        for action in ("fire", "other"):
            if tw.Input.is_action_pressed(action) and not (action == "fire" and self.pressed_a_button):
                main, fresh = action == "fire", tw.Input.is_action_just_pressed(action)
                if ready := fresh or self.wait == 0:
                    self.wait = REPEAT_TIME
                    self.tool_used.emit(self.in_hand.name, main, fresh)
                self._use(main, fresh, ready, delta)

    def _use(self, main: bool, fresh: bool, ready: bool, delta: float) -> None:
        """Each tick that a button is held. It is `ready` when `fresh`, and every `REPEAT_TIME` after."""
        raise NotImplementedError
