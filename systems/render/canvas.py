"""Custom drawing: what a node's `_draw(canvas)` receives. All calls of a frame become a few draws."""

from __future__ import annotations

import itertools
import math
import struct
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tidewright.ecs.world.color import Color, ColorLike
from tidewright.ecs.world.vector import Point, Vector2
from tidewright.systems.render import glyphs
from tidewright.systems.render.triangulate import triangulate

if TYPE_CHECKING:
    from tidewright.systems.render.gl.atlas import Atlas

Items = NDArray[np.float32]
Align = Literal["left", "center", "right"]

# An item is 20 floats, in the order that shaders/render/quad.vert.glsl reads them.
ITEM_SIZE = 20
X, Y, HALF_X, HALF_Y, ROTATION, KIND, RADIUS, STROKE, SOFTNESS = range(9)
ADDITIVE, REGION, TOP, BOTTOM = RADIUS, slice(8, 12), slice(12, 16), slice(16, 20)
SOURCE = STROKE
"""An image has no stroke. In its place is twice its large image's number, plus 1 for nearest filtering."""
IMAGE, GLYPH, BOX, ARC, TRIANGLE = range(5)
WHITE = Color()
FEW_LINES = 8
_pack = struct.Struct(f"{ITEM_SIZE}f").pack


class Canvas:
    """Draws in the node's own units: metres in the world, or 1280x720 with y up under a `CanvasLayer`."""

    def __init__(self, atlas: Atlas) -> None:
        self._atlas = atlas
        self._pending: list[tuple[float, ...]] = []
        self._blocks: list[Items] = []
        self._count = 0
        self.pixels_per_unit = 1.0
        """How large one unit is on screen, for lines that should stay one pixel wide."""

    def draw_rect(
        self,
        position: Point,
        size: Point,
        color: ColorLike,
        *,
        radius: float = 0.0,
        width: float = 0.0,
        bottom_color: ColorLike | None = None,
        softness: float = 0.0,
    ) -> None:
        """From its lower-left corner. `radius` rounds it, `width` outlines it, `softness` blurs it."""
        half_x, half_y, top = size[0] / 2, size[1] / 2, Color.of(color)
        bottom = top if bottom_color is None else Color.of(bottom_color)
        x, y = position[0] + half_x, position[1] + half_y
        self._pending.append((x, y, half_x, half_y, 0, BOX, radius, width, softness, 0, 0, 0, *top, *bottom))

    def draw_circle(
        self, center: Point, radius: float, color: ColorLike, *, width: float = 0.0, softness: float = 0.0
    ) -> None:
        corner, size = (center[0] - radius, center[1] - radius), (2 * radius, 2 * radius)
        self.draw_rect(corner, size, color, radius=radius, width=width, softness=softness)

    def draw_arc(
        self, center: Point, radius: float, start: float, end: float, color: ColorLike, width: float
    ) -> None:
        """Part of a ring, between two angles in radians."""
        tint, half_angle = Color.of(color), min(abs(end - start) / 2, math.pi - 1e-4)
        form = ((start + end) / 2, ARC, radius, width, 0, half_angle, 0, 0)
        self._pending.append((*center, radius, radius, *form, *tint, *tint))

    def draw_line(self, start: Point, end: Point, color: ColorLike, width: float) -> None:
        across, up, tint = end[0] - start[0], end[1] - start[1], Color.of(color)
        box = (start[0] + across / 2, start[1] + up / 2, (math.hypot(across, up) + width) / 2, width / 2)
        self._pending.append((*box, math.atan2(up, across), BOX, width, 0, 0, 0, 0, 0, *tint, *tint))

    def draw_multiline(
        self, starts: ArrayLike, ends: ArrayLike, color: ColorLike | NDArray[np.floating], width: float
    ) -> None:
        """Many lines at once, from (n, 2) arrays. `color` may be an (n, 4) array."""
        first, last = np.asarray(starts, float).reshape(-1, 2), np.asarray(ends, float).reshape(-1, 2)
        if len(first) == len(last) <= FEW_LINES and not isinstance(color, np.ndarray):  # quicker one by one
            for start, end in zip(first.tolist(), last.tolist(), strict=True):
                self.draw_line(start, end, color, width)
            return
        span = last - first
        items = np.zeros((len(first), ITEM_SIZE), np.float32)
        items[:, :2] = first + span / 2
        items[:, HALF_X], items[:, HALF_Y] = (np.hypot(*span.T) + width) / 2, width / 2
        items[:, ROTATION], items[:, KIND], items[:, RADIUS] = np.arctan2(span[:, 1], span[:, 0]), BOX, width
        items[:, TOP] = items[:, BOTTOM] = color if isinstance(color, np.ndarray) else Color.of(color)
        self._add(items)

    def draw_polyline(self, points: ArrayLike, color: ColorLike, width: float) -> None:
        corners = np.asarray(points, float).reshape(-1, 2)
        self.draw_multiline(corners[:-1], corners[1:], color, width)

    def draw_polygon(self, points: Sequence[Point], color: ColorLike) -> None:
        """A filled outline, which may be concave but must not cross itself."""
        tint, corners = Color.of(color), tuple((float(x), float(y)) for x, y in points)
        for a, b, c in triangulate(corners):
            self._pending.append((0, 0, 1, 1, 0, TRIANGLE, *a, *b, *c, *tint, *tint))
        if tint.a == 1 and len(corners) > 2:  # a hairline smooths the edge, but would show through glass
            for start, end in itertools.pairwise((*corners, corners[0])):
                self.draw_line(start, end, tint, 1 / self.pixels_per_unit)

    def draw_texture(
        self,
        texture: str | NDArray[np.uint8],
        center: Point,
        size: Point,
        color: ColorLike = WHITE,
        *,
        rotation: float = 0.0,
        additive: bool = False,
    ) -> None:
        """An image, by file name, or as RGBA bytes that are read once. A negative size mirrors it."""
        if isinstance(texture, np.ndarray):
            source = self._atlas.array_source(texture)
        else:
            source = self._atlas.source(texture, abs(size[0]) * self.pixels_per_unit)
        form, tint = (rotation, IMAGE, float(additive)), Color.of(color)
        self._pending.append((*center, size[0] / 2, size[1] / 2, *form, *source, *tint, *tint))

    def draw_string(
        self,
        text: str,
        position: Point,
        size: float,
        color: ColorLike = WHITE,
        *,
        align: Align = "left",
        bold: bool = False,
        shadow: ColorLike | None = None,
    ) -> None:
        """One line of text. `position` is level with the middle of its capitals, and `size` is its em."""
        if shadow is not None:
            below = (position[0], position[1] - max(size / 16, 1 / self.pixels_per_unit))
            self.draw_string(text, below, size, shadow, align=align, bold=bold)
        look = text, position[0], position[1], size, Color.of(color), align, bold
        key = look, self.pixels_per_unit
        if (items := self._atlas.earlier_lines.get(key)) is None:
            items = self._line(*look)
        self._atlas.lines[key] = items
        self._add(items)

    def get_string_width(self, text: str, size: float, bold: bool = False) -> float:
        return glyphs.text_width(text, size, bold)

    def draw_prompt(self, label: str, position: Point, size: float = 14.0, *, text: str = "") -> float:
        """A key cap, and `text` after it, from the middle of its left edge. Returns the width used."""
        cap = Vector2(self.get_prompt_width(label, size), size * 1.7)
        corner = Vector2(position[0], position[1] - cap.y / 2)
        self.draw_rect(corner - (0, size / 7), cap, "#b9a583", radius=size * 0.4)
        self.draw_rect(corner, cap, "#fffaf0", radius=size * 0.4, bottom_color="#f0e1c0")
        self.draw_string(label, corner + cap / 2, size, "#14233c", align="center", bold=True)
        after = corner + (cap.x + size / 2, cap.y / 2)
        self.draw_string(text, after, size * 1.1, "#fbf1dc", shadow="#14233c")
        return self.get_prompt_width(label, size, text=text)

    def get_prompt_width(self, label: str, size: float = 14.0, *, text: str = "") -> float:
        cap = max(self.get_string_width(label, size, True) + size, size * 1.7)
        return cap + (size / 2 + self.get_string_width(text, size * 1.1) if text else 0.0)

    def _line(
        self, text: str, x: float, y: float, size: float, color: Color, align: Align, bold: bool
    ) -> Items:
        exact = size * self.pixels_per_unit
        pixels = min(max(round(exact), 1), glyphs.MAX_PIXELS)
        items = self._atlas.text(text, pixels, bold).copy()
        crisp = size / exact if pixels == round(exact) else size / pixels
        items[:, :4] *= size / pixels, crisp, crisp, crisp  # glyphs keep their pixels, and the line its width
        items[:, :2] += (x - self.get_string_width(text, size, bold) * _ANCHORS[align], y - 0.36 * size)
        items[:, TOP] = items[:, BOTTOM] = color
        return items

    def _add(self, items: Items) -> None:
        self._settle()
        self._blocks.append(items)
        self._count += len(items)

    def _settle(self) -> None:
        if self._pending:
            packed = b"".join(itertools.starmap(_pack, self._pending))
            self._blocks.append(np.frombuffer(packed, np.float32).reshape(-1, ITEM_SIZE))
            self._count += len(self._pending)
            self._pending.clear()

    def _drawn(self) -> int:
        return self._count + len(self._pending)

    def _take(self) -> Items:
        self._settle()
        blocks, self._blocks, self._count = self._blocks, [], 0
        return np.concatenate(blocks) if blocks else np.zeros((0, ITEM_SIZE), np.float32)


@contextmanager
def rewriting(canvas: Canvas, change: Callable[[Items], Items]) -> Iterator[None]:
    """What is drawn within passes through `change`, which must keep the number of items."""
    canvas._settle()
    first = len(canvas._blocks)
    yield
    canvas._settle()
    if blocks := canvas._blocks[first:]:
        canvas._blocks[first:] = [change(np.concatenate(blocks))]


_ANCHORS = {"left": 0.0, "center": 0.5, "right": 1.0}
