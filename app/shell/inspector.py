"""What the shell needs of the inspector, which lies above it and is handed to the loop."""

from collections.abc import Callable
from typing import Protocol


class PropertyList(Protocol):
    subject: int

    def undo(self, error: Exception) -> bool: ...


class Inspector(Protocol):
    """A node, too."""

    @property
    def property_list(self) -> PropertyList: ...
    @property
    def holding(self) -> bool: ...
    def take_steps(self) -> int: ...


MakeInspector = Callable[[Callable[[], None], bool, int], Inspector]
"""Takes what to call after an edit, whether edits are allowed, and the entity to show first."""
