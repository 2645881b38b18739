"""Cuts polygons into triangles."""

import functools

from tidewright.ecs.vector import Point


@functools.lru_cache(maxsize=512)
def triangulate(corners: tuple[Point, ...]) -> list[tuple[Point, Point, Point]]:
    from arcade.earclip import earclip

    return list(earclip(list(corners))) if len(corners) > 2 else []
