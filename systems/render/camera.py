"""What part of the world is seen, and the layers that are fixed to the screen."""

from __future__ import annotations

import math

from tidewright.ecs.scene.node import Node
from tidewright.ecs.scene.node2d import Node2D, global_pose
from tidewright.ecs.scene.shorthands import shorthand
from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.scene.units import Metres, PerSecond
from tidewright.ecs.world import guard
from tidewright.ecs.world.registry import transient
from tidewright.ecs.world.transform import Pose
from tidewright.ecs.world.vector import Point, Vector2

SCREEN = Vector2(1280.0, 720.0)
"""The units of a `CanvasLayer`. A window of another shape has bars round them, or shows more."""
DEFAULT_VIEW_HEIGHT = 18.0
CAMERAS = "_cameras"


class CanvasLayer(Node):
    """Draws its children on the screen instead of in the world: 1280x720 units from the lower left."""

    cosmetic = True
    layer: int = 1
    """Higher is drawn later. The world is layer 0."""
    visible: bool = True

    @shorthand
    def show(self) -> None:
        self.visible = True

    @shorthand
    def hide(self) -> None:
        self.visible = False


class Camera2D(Node2D):
    """The centre of the view. Beneath a node, it follows that node. The last enabled camera is used.

    With no camera, the view is 32x18 m with the origin at its lower left.
    """

    cosmetic = True
    enabled: bool = True
    view_height: Metres[float] = DEFAULT_VIEW_HEIGHT
    """Metres from the bottom of a 16:9 screen to the top, at a zoom of 1."""
    zoom: float = 1.0
    offset: Metres[Point] = Vector2()
    ignore_rotation: bool = True
    position_smoothing_speed: PerSecond[float] = 0.0
    """How quickly the view catches up, per second. 0 follows exactly."""
    limit_left: Metres[float] = -math.inf
    limit_right: Metres[float] = math.inf
    limit_bottom: Metres[float] = -math.inf
    limit_top: Metres[float] = math.inf
    _center: Vector2 | None = transient(None)
    _shown: Vector2 = transient(SCREEN)
    _shake: float = transient(0.0)
    _shake_fade: float = transient(0.0)
    _clock: float = transient(0.0)

    def _attached(self) -> None:
        super()._attached()
        self.add_to_group(CAMERAS)

    def shake(self, distance: float, duration: float = 0.4) -> None:
        """Rattle the view by up to `distance` metres, fading over `duration` seconds."""
        if distance >= self._shake and not (self._tree and self._tree.reduced_motion):
            self._shake, self._shake_fade = distance, distance / max(duration, 1e-3)

    def make_current(self) -> None:
        """Enable this camera, and disable the others."""
        for camera in self.get_tree().get_nodes_in_group(CAMERAS):
            camera.enabled = camera is self

    def reset_smoothing(self) -> None:
        """Jump to the target in the next frame, as after a teleport."""
        self._center = None

    def get_screen_center_position(self) -> Vector2:
        """Where the view was centred in the latest frame, within its limits and before offset and shake.

        The simulation gets the same for a 16:9 window with no smoothing, since it must not depend on frames.
        """
        if self._tree is not None and self._tree.stepping and not guard.is_for_show():
            return self._limited(self.global_position, SCREEN)
        return self.global_position if self._center is None else self._center

    def _limited(self, center: Vector2, shown: Vector2) -> Vector2:
        reach = shown * (self.view_height / max(self.zoom, 1e-6)) / (2 * SCREEN.y)
        return Vector2(
            _within(center.x, self.limit_left + reach.x, self.limit_right - reach.x),
            _within(center.y, self.limit_bottom + reach.y, self.limit_top - reach.y),
        )

    def _follow(self, target: Pose, delta: float, shown: Vector2 = SCREEN) -> Pose:
        """Advance by one frame; return the pose in the world of the screen's units. So many are `shown`."""
        height = self.view_height / max(self.zoom, 1e-6)
        half = Vector2(height * SCREEN.x / SCREEN.y, height) / 2
        wanted = self._limited(target.position, shown)
        if self._center is not None and self.position_smoothing_speed > 0:
            wanted = wanted.lerp(self._center, math.exp(-self.position_smoothing_speed * delta))
        if shown != self._shown:  # a window of a new shape must not see past the limits while it eases
            wanted = self._limited(wanted, shown)
        self._center, self._shown = wanted, shown
        self._clock += delta
        self._shake = max(0.0, self._shake - self._shake_fade * delta)
        rattle = Vector2(math.sin(self._clock * 71), math.sin(self._clock * 53 + 1)) * self._shake
        rotation = 0.0 if self.ignore_rotation else target.rotation
        corner = wanted + self.offset + rattle - half.rotated(rotation)
        return Pose(corner, rotation, Vector2(1.0, 1.0) * (height / SCREEN.y))


def _within(value: float, low: float, high: float) -> float:
    return (low + high) / 2 if low > high else min(max(value, low), high)


DEFAULT_VIEW = Pose(scale=Vector2(1.0, 1.0) * (DEFAULT_VIEW_HEIGHT / SCREEN.y))


def current_camera(tree: Tree) -> Camera2D | None:
    cameras: list[Camera2D] = tree.get_nodes_in_group(CAMERAS)
    return next((camera for camera in reversed(cameras) if camera.enabled), None)


def follow_camera(tree: Tree, delta: float) -> None:
    """Move the camera on by a frame that is not drawn."""
    if (camera := current_camera(tree)) is not None:
        camera._follow(global_pose(camera), delta)


def opening_view(tree: Tree) -> Pose:
    """Where the screen lies in the world before any frame has been drawn."""
    if (camera := current_camera(tree)) is None:
        return DEFAULT_VIEW
    view = camera._follow(global_pose(camera), 0.0)
    camera.reset_smoothing()
    return view
