"""How a node that draws itself, or a fluid, joins the renderer: its plugin adds it to `RenderRegistry`."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, TypeVar
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from tidewright.ecs.scene.node import Node
from tidewright.ecs.scene.node2d import Node2D
from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.transform import Floats
from tidewright.ecs.world.vector import Point, Vector2

if TYPE_CHECKING:
    from tidewright.systems.render.gl.frame import Frame, Toolkit

N = TypeVar("N", bound=Node2D, contravariant=True)
Bounds = tuple[float, ...]
"""Left, bottom, right and top, in a node's own units."""
ANYWHERE = (-math.inf, -math.inf, math.inf, math.inf)
FIELDS_GLSL = "water/fields.glsl"
"""Declares a fluid's textures, and the functions through which shaders read them."""


class Painter(Protocol[N]):
    """Draws one node with shaders of its own. A subclass needs only `paint`."""

    glints: bool = False
    """Whether it asks for `Frame.glints`."""

    def paint(self, node: N, frame: Frame, /) -> None:
        """Called at the node's place in the drawing order."""

    def is_idle(self, node: N, time: float, /) -> bool:
        """Whether it has nothing to do in this frame, so that the items on either side may share a draw."""
        return False

    def paint_backdrop(self, node: N, frame: Frame, /) -> None:
        """Called before anything else is drawn."""
        return

    def warm_up(self, node: N, frame: Frame, /) -> None:
        """Use each shader that would otherwise compile during play. What it draws is thrown away."""
        return

    def coarse_bounds(self, node: N, /) -> Bounds | None:
        """Where it paints, if it may be shaded at fewer pixels below full quality. None keeps it sharp."""
        return None


class SometimesPainted(Node2D):
    """A node that needs its `Painter` only while one of its properties is set."""

    _painted_for: ClassVar[str]

    def _needs_painter(self) -> bool:
        raise NotImplementedError

    def __setattr__(self, name: str, value: object) -> None:
        tree = self._tree if name == self._painted_for else None
        before = tree and self._needs_painter()
        super().__setattr__(name, value)
        if tree and before != self._needs_painter():
            tree.index.revision += 1


class FluidFields(Protocol):
    """A fluid, as materials, particles and `HeightField2D` read it."""

    origin: Vector2
    size: Point
    side_view: bool

    @property
    def node(self) -> Node: ...

    def covers(self, points: Floats) -> NDArray[np.bool_]:
        """Which of (n, 2) points of the world are over it."""

    def bind(self, first_unit: int) -> dict[str, Any]:
        """Bind up to four textures, and return the uniforms of `FIELDS_GLSL`."""

    def surface_at(self, point: Point) -> float:
        """The surface's height at a point of the world."""

    def lowest_bed(self) -> float: ...


class RenderRegistry:
    def __init__(self) -> None:
        self.painters: dict[type[Node2D], Callable[[Any, Toolkit], Painter[Any]]] = {}
        """What makes the painter for a node of each class, when it is first drawn."""
        self.fluids: list[Callable[[Tree], Iterable[Node]]] = []
        """What finds the nodes of each kind of fluid, for `fields_of`."""
        self.overlays: dict[Node, Callable[[Any], tuple[Any, Bounds] | None]] = {}
        """By a fluid's node: given the GL context, a texture to lay over it and where, if it is in view."""
        self.made: WeakKeyDictionary[Node, Any] = WeakKeyDictionary()
        """Each node's painter, until the node is freed."""


@functools.singledispatch
def fields_of(node: Node) -> FluidFields:
    """Each kind of fluid registers how to read its node."""
    raise InvalidValueError(f"{node!r} is not a Water2D or another fluid.")


def fields_for(
    node: Node2D, path: str = "", read: Callable[[Node], FluidFields] = fields_of
) -> FluidFields | None:
    """The fluid at `path` from a node. With no path, the one that the node is over, or else the first."""
    if path:
        return read(node.get_node(path))
    tree = node.get_tree()
    fluids = [read(one) for find in tree.world.resource(RenderRegistry).fluids for one in find(tree)]
    if len(fluids) > 1:
        here = np.array([node.global_position])
        return next((one for one in fluids if one.covers(here)[0]), fluids[0])
    return fluids[0] if fluids else None
