"""Darkness, the lights in it, and what casts their shadows. `gl/lighting.py` draws them."""

from __future__ import annotations

import functools
from dataclasses import dataclass, field
from typing import Annotated, Literal

import numpy as np

from tidewright.ecs.scene.node import Node
from tidewright.ecs.scene.node2d import Node2D
from tidewright.ecs.scene.units import Metres, Quantity
from tidewright.ecs.world.color import Color, ColorLike
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.saved import saved
from tidewright.ecs.world.transform import Floats
from tidewright.ecs.world.vector import Point, Vector2
from tidewright.systems.render.protocols import Bounds
from tidewright.systems.render.shapes import Corners, Line2D, Polygon2D, corners_of, counter_clockwise

MODULATES, LIGHTS, OCCLUDERS = "_canvas_modulates", "_lights", "_light_occluders"
"""The keys under which a tree's index lists them."""


class _Listed(Node2D):
    _listed_as = ""

    def _attached(self) -> None:
        super()._attached()
        self.get_tree().index.callbacks.add(self._listed_as, self)

    def _detaching(self) -> None:
        self.get_tree().index.callbacks.discard(self._listed_as, self)


class CanvasModulate(_Listed):
    """The light where no other falls: it tints the world, or the `CanvasLayer` that it is in.

    Of several, the last that is visible counts.
    """

    _listed_as = MODULATES
    color: ColorLike = Color()


class PointLight2D(_Listed):
    """A pool of light in the world, which casts shadows and glints on water. Scaling stretches it."""

    _listed_as = LIGHTS
    enabled: bool = True
    color: ColorLike = Color()
    energy: float = 1.0
    blend_mode: Literal["add", "sub"] = "add"
    radius: Annotated[float, Quantity("m", low=0)] = 8.0
    """Where it has faded to nothing, unless it has a `texture`."""
    texture: str = ""
    """An image of the light, such as a beam, at 64 pixels a metre."""
    texture_scale: float = 1.0
    offset: Metres[Point] = Vector2()
    """Moves the pool of light, but not the point that shadows fall from."""
    height: Annotated[float, Quantity("m", low=0)] = 1.5
    """Above the plane. A lower light's glints reach further across water."""
    flicker: Annotated[float, Quantity(low=0, high=1)] = 0.0
    """The share of its energy that comes and goes, as a flame's does."""
    shadow_enabled: bool = True
    shadow_color: ColorLike = Color(0.0, 0.0, 0.0, 0.0)
    """What is left of the light in a shadow."""
    source_radius: Annotated[float, Quantity("m", low=0)] = 0.25
    """Of the flame or bulb. A larger one casts softer shadows, and 0 sharp ones."""
    shadow_item_cull_mask: int = 1
    """It is stopped by the occluders whose `occluder_light_mask` shares a bit with this."""


@saved()
@dataclass
class OccluderPolygon2D:
    """An outline that stops light. One that is not `closed` is a thin wall."""

    polygon: list[Point] = field(default_factory=list)
    closed: bool = True


class LightOccluder2D(_Listed):
    """Casts shadows. With no `occluder`, it has the shape of its parent: a body, a polygon or a line."""

    _listed_as = OCCLUDERS
    occluder: OccluderPolygon2D | None = None
    occluder_light_mask: int = 1


@functools.singledispatch
def edges_of(node: Node | None, near: Bounds) -> Floats:
    """The (n, 2, 2) edges of a node's shape, each with the inside on its left. Other kinds may register.

    Only what lies within `near` can cast a shadow that is seen.
    """
    raise InvalidValueError(
        f"{node!r} has no shape for its LightOccluder2D to take. Give that a tw.OccluderPolygon2D."
    )


@edges_of.register
def _of_occluder(node: LightOccluder2D, near: Bounds) -> Floats:
    if not isinstance(outline := node.occluder, OccluderPolygon2D):
        raise InvalidValueError(
            f"The occluder of {node!r} must be a tw.OccluderPolygon2D, not {outline!r:.60}."
        )
    return _outline(corners_of(node, outline.polygon), outline.closed)


@edges_of.register
def _of_polygon(node: Polygon2D, near: Bounds) -> Floats:
    return _outline(corners_of(node, node.polygon), True)


@edges_of.register
def _of_line(node: Line2D, near: Bounds) -> Floats:
    points = corners_of(node, node.points)
    return _outline(points + points[: node.closed], False)


@functools.lru_cache(maxsize=4096)
def _outline(corners: Corners, closed: bool) -> Floats:
    ring = counter_clockwise(corners) if closed else np.zeros((0, 2))
    if not len(ring):  # a thin wall is an outline that goes there and back
        ring = np.array(corners + corners[-2:0:-1]).reshape(-1, 2)
    return np.stack((ring, np.roll(ring, -1, axis=0)), axis=1)
