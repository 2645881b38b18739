"""The sandbox's tools, and where their buttons lie."""

from __future__ import annotations

from typing import NamedTuple

import tidewright as tw


class Tool(NamedTuple):
    name: str
    title: str
    use: str
    other_use: str
    radius: float


TOOLS = (
    Tool("fireball", "Fireball", "Throw", "Throw a big one", 2.0),
    Tool("crate", "Crates", "Drop", "Clear them away", 0.8),
    Tool("boat", "Boat", "Sail to the pointer", "Put it here", 0.8),
    Tool("raise", "Raise land", "Pile up", "Dig", 2.6),
    Tool("dig", "Dig", "Dig", "Pile up", 2.6),
    Tool("dam", "Dam", "Break or rebuild", "", 0.0),
    Tool("freeze", "Frost", "Freeze", "Thaw", 2.2),
    Tool("dye", "Dye", "Pour", "Next colour", 1.2),
    Tool("storm", "Storm", "Raise or calm", "", 0.0),
)

# In screen units. The view never moves, so the simulation can tell a click on a button from the pointer.
BUTTON_PITCH, BAR_MIDDLE, BAR_HALF_HEIGHT = 60.0, 42.0, 34.0
SCREEN_UNITS_PER_METRE = 20.0


def button_center(index: int) -> tw.Vector2:
    return tw.Vector2(640 + (index - (len(TOOLS) - 1) / 2) * BUTTON_PITCH, BAR_MIDDLE)


def button_under(point: tw.Vector2) -> int | None:
    for index in range(len(TOOLS)):
        across, up = point * SCREEN_UNITS_PER_METRE - button_center(index)
        if abs(across) <= BUTTON_PITCH / 2 and abs(up) <= BAR_HALF_HEIGHT:
            return index
    return None
