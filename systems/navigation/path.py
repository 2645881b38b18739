"""A curve in the tree, and the nodes that ride along it."""

from __future__ import annotations

from typing import Annotated, Any

from tidewright.ecs.scene.node2d import Node2D
from tidewright.ecs.scene.units import Metres, Quantity
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.vector import Vector2
from tidewright.systems.navigation.curve import Curve2D, Points
from tidewright.systems.physics.shapes import number

PATHS = "_paths"
FARTHEST = 1e12


class Path2D(Node2D):
    """Holds a `curve`, in its own axes, for its `PathFollow2D` children."""

    curve: Curve2D = Curve2D()

    _measured = ("points",)
    _digest: int = 0  # of the curve that its followers were last placed on

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "curve" and not isinstance(value, Curve2D):
            raise InvalidValueError(f"The curve of {self!r} must be a tw.Curve2D(points), not {value!r:.60}.")
        super().__setattr__(name, value)
        if name == "curve" and self._tree:
            self._heed_curve()

    @property
    def points(self) -> Points:
        """The curve's. Setting them, as a polyline in Tiled does, makes a new curve of straight pieces."""
        return self.curve.points

    @points.setter
    def points(self, points: Metres[Points]) -> None:
        self.curve = Curve2D(points)

    def _attached(self) -> None:
        super()._attached()
        self.add_to_group(PATHS)

    def _heed_curve(self) -> None:
        if self.curve.points and (digest := self.curve._baked.digest) != self._digest:
            self._digest = digest
            for child in self.get_children():
                if isinstance(child, PathFollow2D):
                    child._place()


class PathFollow2D(Node2D):
    """Sits `progress` metres along its parent `Path2D`, and so carries its own children along it."""

    h_offset: Metres[float] = 0.0
    """Ahead of its place on the curve; or along x, without `rotates`."""
    v_offset: Metres[float] = 0.0
    """To the left of it; or along y, without `rotates`."""
    rotates: bool = True
    """Whether its +x points along the curve."""
    loop: bool = True
    """Whether `progress` wraps round, instead of stopping at the ends."""

    _measured = ("progress_ratio",)
    _progress: float = 0.0
    _ratio: float | None = None  # one that was given before there was a curve to measure

    def __setattr__(self, name: str, value: Any) -> None:
        if name in ("h_offset", "v_offset"):
            value = number(f"The {name} of {self!r}", value, -FARTHEST, FARTHEST, " m")
        super().__setattr__(name, value)
        if name in ("h_offset", "v_offset", "rotates", "loop"):
            self._place()

    @property
    def progress(self) -> float:
        """How far along the curve it is."""
        return self._progress

    @progress.setter
    def progress(self, metres: Metres[float]) -> None:
        self._progress, self._ratio = number("PathFollow2D.progress", metres, -FARTHEST, FARTHEST, " m"), None
        self._place()

    @property
    def progress_ratio(self) -> float:
        """The same, from 0 at the start to 1 at the end."""
        length = curve.get_baked_length() if (curve := self._curve()) else 0.0
        return self._progress / length if length else self._ratio or 0.0

    @progress_ratio.setter
    def progress_ratio(self, ratio: Annotated[float, Quantity("")]) -> None:
        self._ratio = number("PathFollow2D.progress_ratio", ratio, -FARTHEST, FARTHEST)
        self._place()

    def _attached(self) -> None:
        super()._attached()
        if self._entering:  # a restore takes it as it was saved
            if not isinstance(self._parent, Path2D):
                raise InvalidValueError(f"{self!r} follows its parent, which must be a Path2D.")
            self._place()

    def _curve(self) -> Curve2D | None:
        path = self._parent
        return path.curve if self._tree and isinstance(path, Path2D) and path.curve.points else None

    def _place(self) -> None:
        if (curve := self._curve()) is None:
            return
        baked = curve._baked
        length = baked.offsets.item(-1)
        wanted = self._progress if self._ratio is None else self._ratio * length
        progress = min(max(wanted, 0.0), length)
        if self.loop and length and progress != wanted:
            progress = wanted % length or length
            if baked.at(0.0)[0] != baked.at(length)[0]:  # it jumps to the other end
                self.reset_physics_interpolation()
        self._progress, self._ratio = progress, None
        point, ahead = baked.at(progress)
        if self.rotates:
            self.rotation = ahead.angle()
        else:
            ahead = Vector2(1.0, 0.0)
        self.position = point + ahead * self.h_offset + Vector2(-ahead.y, ahead.x) * self.v_offset
