"""Custom drawing: what a node's `_draw(canvas)` receives. All calls of a frame become a few draws."""

from __future__ import annotations

import functools
import itertools
import math
import struct
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tidewright.ecs.world.color import Color, ColorLike
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.messages import shown_text
from tidewright.ecs.world.vector import Point, Vector2
from tidewright.systems.render import glyphs
from tidewright.systems.render.item import ARC, BOTTOM, BOX, FIRST_TOP, IMAGE, ITEM_SIZE, TOP, TRIANGLE, Items
from tidewright.systems.render.kernels.strokes import line_items, place_glyphs
from tidewright.systems.render.triangulate import triangulate

if TYPE_CHECKING:
    from tidewright.systems.render.gl.atlas import Atlas

Align = Literal["left", "center", "right"]
WHITE = Color()
_pack = struct.Struct(f"{ITEM_SIZE}f").pack


def _color(color: ColorLike) -> tuple[float, ...]:
    return color if isinstance(color, tuple) and len(color) == 4 else Color.of(color)


class Canvas:
    """Draws in the node's own units: metres in the world, or 1280x720 with y up under a `CanvasLayer`."""

    def __init__(self, atlas: Atlas, text_scale: float = 1.0) -> None:
        self._atlas = atlas
        self.text_scale = text_scale
        """The tree's. `draw_string` does not apply it, and a `PromptBar` does."""
        self._items = bytearray()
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
        half_x, half_y, top = size[0] / 2, size[1] / 2, _color(color)
        bottom = top if bottom_color is None else _color(bottom_color)
        x, y = position[0] + half_x, position[1] + half_y
        self._items += _pack(x, y, half_x, half_y, 0, BOX, radius, width, softness, 0, 0, 0, *top, *bottom)

    def draw_circle(
        self, center: Point, radius: float, color: ColorLike, *, width: float = 0.0, softness: float = 0.0
    ) -> None:
        x, y, tint = center[0], center[1], _color(color)
        self._items += _pack(x, y, radius, radius, 0, BOX, radius, width, softness, 0, 0, 0, *tint, *tint)

    def draw_arc(
        self, center: Point, radius: float, start: float, end: float, color: ColorLike, width: float
    ) -> None:
        """Part of a ring, between two angles in radians."""
        tint, half_angle = _color(color), min(abs(end - start) / 2, math.pi - 1e-4)
        form = ((start + end) / 2, ARC, radius, width, 0, half_angle, 0, 0)
        self._items += _pack(*center, radius, radius, *form, *tint, *tint)

    def draw_line(self, start: Point, end: Point, color: ColorLike, width: float) -> None:
        across, up, tint = end[0] - start[0], end[1] - start[1], _color(color)
        x, y, half = start[0] + across / 2, start[1] + up / 2, (math.hypot(across, up) + width) / 2
        angle = math.atan2(up, across)
        self._items += _pack(x, y, half, width / 2, angle, BOX, width, 0, 0, 0, 0, 0, *tint, *tint)

    def draw_multiline(
        self, starts: ArrayLike, ends: ArrayLike, color: ColorLike | NDArray[np.floating], width: float
    ) -> None:
        """Many lines at once, from (n, 2) arrays. `color` may be an (n, 4) array."""
        first = _rows(starts, 2)
        last = first if ends is starts else _rows(ends, 2)
        if len(first) != len(last):
            first, last = (_rows(one, 2) for one in np.broadcast_arrays(first, last))
        self._add_lines(first, last, color, width)

    def draw_polyline(self, points: ArrayLike, color: ColorLike, width: float) -> None:
        corners = _rows(points, 2)
        self._add_lines(corners[:-1], corners[1:], color, width)

    def draw_polygon(self, points: Sequence[Point], color: ColorLike) -> None:
        """A filled outline, which may be concave but must not cross itself."""
        tint, corners = _color(color), tuple([(float(x), float(y)) for x, y in points])
        for a, b, c in triangulate(corners):
            self._items += _pack(0, 0, 1, 1, 0, TRIANGLE, *a, *b, *c, *tint, *tint)
        if tint[3] == 1 and len(corners) > 2:  # a hairline smooths the edge, but would show through glass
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
        region: tuple[int, int, int, int] | None = None,
    ) -> None:
        """An image, by file name, or as RGBA bytes that are read once. A negative size mirrors it.

        `region` is a part of a file's: x, y, width and height in pixels from its top left.
        """
        if isinstance(texture, np.ndarray):
            if region:
                raise InvalidValueError("draw_texture takes a region only of a file. Slice an array instead.")
            source = self._atlas.array_source(texture)
        elif region:
            pixels, path = abs(size[0]) * self.pixels_per_unit, self._atlas.files.find(texture)
            source = 0.0, *self._atlas.cell(path, region, pixels)
        else:
            source = self._atlas.source(texture, abs(size[0]) * self.pixels_per_unit)
        half_x, half_y, tint = size[0] / 2, size[1] / 2, _color(color)
        self._items += _pack(*center, half_x, half_y, rotation, IMAGE, additive, *source, *tint, *tint)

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
        font: str = "",
    ) -> None:
        """One line of text. `position` is level with the middle of its capitals, and `size` is its em.

        `font` names a file of the game's.
        """
        if type(text) is not str:
            text = shown_text(text)
        x, y = position[0], position[1]
        if shadow is not None:
            below = y - max(size / 16, 1 / self.pixels_per_unit)
            self.draw_cached(_draw_text, text, x, below, size, Color.of(shadow), align, bold, font, True)
        self.draw_cached(_draw_text, text, x, y, size, Color.of(color), align, bold, font, False)

    def draw_cached(self, draw: Callable[..., object], *args: Hashable, key: Hashable = None) -> None:
        """Call `draw(canvas, *args)`, or repeat what it drew if the last frame made the same call.

        Give as `key` whatever else it reads that can change. It and `args` are fixed values, such as tuples.
        """
        call, atlas = (draw, args, key, self.pixels_per_unit, self.text_scale), self._atlas
        try:
            items = atlas.earlier_drawings.get(call)
        except TypeError as error:
            raise InvalidValueError(f"Give draw_cached fixed values, such as tuples ({error}).") from None
        if items is None:
            start = len(self._items)
            draw(self, *args)
            items = bytes(self._items[start:])
        else:
            self._items += items
        atlas.drawings[call] = items

    def get_string_width(self, text: str, size: float, bold: bool = False, *, font: str = "") -> float:
        return glyphs.text_width(text, size, bold, font)

    def draw_prompt(self, label: str, position: Point, size: float = 14.0, *, text: str = "") -> float:
        """A key cap, and `text` after it, from the middle of its left edge. Returns the width used."""
        self.draw_cached(_draw_prompt, label, position[0], position[1], size, shown_text(text))
        return self.get_prompt_width(label, size, text=text)

    def get_prompt_width(self, label: str, size: float = 14.0, *, text: str = "") -> float:
        return prompt_width(label, size, text)

    def _add_lines(
        self, starts: Any, ends: Any, color: ColorLike | NDArray[np.floating], width: float
    ) -> None:
        colors = _rows(color, 4) if isinstance(color, np.ndarray) else _one_color(Color.of(color))
        if len(colors) not in (1, len(starts)):
            raise InvalidValueError(f"{len(starts)} lines cannot take {len(colors)} colours.")
        items: Any = np.zeros((len(starts), ITEM_SIZE), np.float32)
        line_items(starts, ends, colors, float(width), items)
        self._items += items.tobytes()


def prompt_width(label: str, size: float, text: str) -> float:
    cap = max(glyphs.text_width(label, size, True) + size, size * 1.7)
    return cap + (size / 2 + glyphs.text_width(text, size * 1.1) if text else 0.0)


def _rows(values: ArrayLike, columns: int) -> Any:
    return np.array(values, float, order="C").reshape(-1, columns)


@functools.lru_cache(maxsize=64)
def _one_color(color: tuple[float, ...]) -> Any:
    return _rows(color, 4)


def _draw_text(
    canvas: Canvas,
    text: str,
    x: float,
    y: float,
    size: float,
    color: tuple[float, ...],
    align: Align,
    bold: bool,
    font: str,
    is_shadow: bool,
) -> None:
    exact = size * canvas.pixels_per_unit
    pixels = min(max(round(exact), 1), glyphs.most_pixels(text), canvas._atlas.most_glyph_pixels)
    laid_out = canvas._atlas.text(text, pixels, bold, font)
    items: Any = laid_out.copy()
    crisp = size / exact if pixels == round(exact) else size / pixels
    left = x - glyphs.text_width(text, size, bold, font) * _ANCHORS[align]
    # Glyphs keep their pixels, and the line its width.
    place_glyphs(items, left, y - 0.36 * size, size / pixels, crisp, *color)
    if not is_shadow and (font or not text.isascii()):  # an emoji keeps its own colours
        pictures = laid_out[:, FIRST_TOP] > 0
        items[pictures, TOP] = items[pictures, BOTTOM] = 1, 1, 1, color[3]
    canvas._items += items.tobytes()


def _draw_prompt(canvas: Canvas, label: str, x: float, y: float, size: float, text: str) -> None:
    cap = Vector2(canvas.get_prompt_width(label, size), size * 1.7)
    corner = Vector2(x, y - cap.y / 2)
    canvas.draw_rect(corner - (0, size / 7), cap, "#b9a583", radius=size * 0.4)
    canvas.draw_rect(corner, cap, "#fffaf0", radius=size * 0.4, bottom_color="#f0e1c0")
    canvas.draw_string(label, corner + cap / 2, size, "#14233c", align="center", bold=True)
    after = corner + (cap.x + size / 2, cap.y / 2)
    canvas.draw_string(text, after, size * 1.1, "#fbf1dc", shadow="#14233c")


@contextmanager
def rewriting(canvas: Canvas, change: Callable[[Items], Items]) -> Iterator[None]:
    """What is drawn within passes through `change`."""
    start = len(canvas._items)
    yield
    if drawn := canvas._items[start:]:
        canvas._items[start:] = change(np.frombuffer(drawn, np.float32).reshape(-1, ITEM_SIZE)).tobytes()


_ANCHORS = {"left": 0.0, "center": 0.5, "right": 1.0}
