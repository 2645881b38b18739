"""A camera that the watcher of a replay moves."""

from __future__ import annotations

from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.world.scalars import clamp
from tidewright.ecs.world.vector import Vector2
from tidewright.systems.render.camera import SCREEN, Camera2D, current_camera
from tidewright.systems.render.plugin import Display

ZOOMS = (0.5, 12.0)
REACH = 3.0
"""How many of the game's own views it may stray from where it started."""


class FreeCamera:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self._node: Camera2D | None = None
        self._home = Vector2()

    @property
    def active(self) -> bool:
        return self._node is not None

    def pan(self, by: Vector2) -> None:
        """In screen units."""
        node = self._take()
        x, y = node.position + by * (node.view_height / node.zoom / SCREEN.y) - self._home
        reach = REACH * node.view_height
        node.position = self._home + (clamp(x, -reach, reach), clamp(y, -reach, reach))

    def zoom(self, factor: float, about: Vector2 | None = None) -> None:
        """What is at `about` on the screen stays there."""
        node, offset = self._take(), Vector2() if about is None else about - SCREEN / 2
        before, node.zoom = node.zoom, clamp(node.zoom * factor, *ZOOMS)
        self.pan(offset * (node.zoom / before - 1))

    def release(self) -> None:
        """Go back to the game's own camera."""
        if self._node is not None:
            self._node.free()
            self._node = None

    def keep_current(self) -> None:
        """The game may add a camera of its own at any tick, and the last in the tree is the one used."""
        if self._node is not None and current_camera(self.tree) is not self._node:
            self._node.enabled = True
            self.tree.root.move_child(self._node, len(self.tree.root.get_children()) - 1)

    def _take(self) -> Camera2D:
        if self._node is None:
            view = self.tree.world.resource(Display).view
            self._home = view.to_outer(SCREEN / 2)
            camera = Camera2D("FreeCamera", position=self._home, view_height=view.scale.y * SCREEN.y)
            self._node = self.tree.root.add_child(camera)
        return self._node
