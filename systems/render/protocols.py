"""How a node that draws itself, or a fluid, joins the renderer: its plugin adds it to `RenderRegistry`."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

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
Area = tuple[float, ...]
"""Left, bottom, right and top, in a node's own units."""
ANYWHERE = (-math.inf, -math.inf, math.inf, math.inf)
FIELDS_GLSL = "water/fields.glsl"
"""Declares a fluid's textures, and the functions through which shaders read them."""


class Painter(Protocol[N]):
    """Draws one node with shaders of its own. A subclass needs only `paint`."""

    def paint(self, node: N, frame: Frame, /) -> None:
        """Called at the node's place in the drawing order."""

    def paint_backdrop(self, node: N, frame: Frame, /) -> None:
        """Called before anything else is drawn."""
        return

    def warm_up(self, node: N, frame: Frame, /) -> None:
        """Use each shader that would otherwise compile during play. What it draws is thrown away."""
        return

    def coarse_area(self, node: N, /) -> Area | None:
        """Where it paints, if it may be shaded at fewer pixels below full quality. None keeps it sharp."""
        return None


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
        self.fields: list[Callable[[Tree], Iterable[FluidFields]]] = []
        """What finds each kind of fluid."""
        self.overlays: dict[Node, Callable[[Any], Any]] = {}
        """By a fluid's node: given the GL context, a texture to lay over it wherever it is drawn."""
        self.made: dict[Node, Any] = {}
        """Each node's painter, until the node leaves the tree."""


def fields_for(node: Node2D, path: str = "") -> FluidFields | None:
    """The fluid at `path` from a node. With no path, the one that the node is over, or else the first."""
    tree = node.get_tree()
    fluids = [one for find in tree.world.resource(RenderRegistry).fields for one in find(tree)]
    if not path:
        here = np.array([node.global_position])
        return next((one for one in fluids if one.covers(here)[0]), next(iter(fluids), None))
    named = node.get_node(path)
    for one in fluids:
        if one.node is named:
            return one
    raise InvalidValueError(f"{named!r} is not a Water2D or another fluid.")
