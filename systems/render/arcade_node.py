"""A place in the tree for Arcade's own drawing."""

from __future__ import annotations

import contextlib

from tidewright.ecs.scene.node2d import Node2D
from tidewright.systems.gpu.context import GpuUnavailableError, gpu


class Arcade2D(Node2D):
    """Override `_draw_arcade` to draw Arcade's sprite lists, text and shapes, under the game's camera."""

    cosmetic = True
    pixels_per_unit: float | None = None
    """How many of Arcade's pixels make one of the node's units: by default 64 a metre, or 1 on the screen."""

    def _attached(self) -> None:
        super()._attached()
        with contextlib.suppress(GpuUnavailableError):
            gpu()  # Arcade must learn whether there is a display before `_ready` imports it

    def _draw_arcade(self) -> None:
        """Called every frame, at the node's place in the drawing order. Arcade's origin is at the node."""
