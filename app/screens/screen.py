"""What a game in play and a replay have in common on screen."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tidewright.ecs.tree import Tree
from tidewright.ecs.vector import Vector2
from tidewright.screens.clock import TickClock
from tidewright.systems.debug.overlays import Overlays
from tidewright.systems.input.seating import ControlEvent
from tidewright.systems.render.camera import CanvasLayer
from tidewright.systems.render.plugin import Display

if TYPE_CHECKING:
    from tidewright.systems.input.pads import Pads

INTERFACE_LAYER = 1000


class Screen:
    """Shows one tree. The loop calls `open`, then the input methods and `update` each frame, then `close`."""

    def __init__(self, tree: Tree, title: str, overlay: str | None) -> None:
        self.tree, self.title = tree, title
        self.clock = TickClock()
        self.next: Screen | None = self
        """What to show next frame; None closes the window."""
        self.overlays = tree.root.add_child(Overlays())
        self.overlays.show(overlay)
        self.interface = tree.root.add_child(CanvasLayer("Interface", layer=INTERFACE_LAYER))

    def open(self, pads: Pads) -> None:
        """The screen is about to be shown."""

    def control(self, event: ControlEvent) -> None:
        """A key, button or stick moved."""

    def point(self, position: Vector2) -> None:
        """The mouse moved, in screen units."""
        self.tree.world.resource(Display).pointer = position

    def lose_focus(self) -> None:
        """The window will not hear of keys that are now released."""

    def update(self, seconds: float) -> None:
        """Run the ticks that are due."""

    def ticks_due(self, seconds: float) -> int:
        if not self.overlays.paused:
            return self.clock.ticks_due(seconds)
        self.clock.blend = 1.0
        return self.overlays.take_steps()

    def close(self) -> None:
        self.tree.close()
