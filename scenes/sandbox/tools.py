"""The bay's tools."""

from tidewright.scenes.sandbox.toolbox import Tool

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
