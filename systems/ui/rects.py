"""Controls that fill their rectangle: with a colour or a shader, or with a frame that keeps its corners."""

from __future__ import annotations

import itertools
import math
from typing import Annotated, Literal, NamedTuple

from tidewright.ecs.scene.units import Quantity
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.rect import Rect2
from tidewright.ecs.world.vector import Point, Vector2
from tidewright.systems.render.canvas import Canvas
from tidewright.systems.render.sprites import Rect, ShadedRect, check_material
from tidewright.systems.ui.clipping import clipped
from tidewright.systems.ui.control import Control
from tidewright.systems.ui.labels import image_size

AxisStretch = Literal["stretch", "tile", "tile_fit"]
Margin = Annotated[int, Quantity("px", low=0)]


class ColorRect(Control, ShadedRect):
    """A rectangle of one colour, or of a `material`. With "full_rect" anchors, it fills the screen."""

    def __setattr__(self, name: str, value: object) -> None:
        if name == "material":
            check_material(self, value)
        super().__setattr__(name, value)

    def _draw(self, canvas: Canvas) -> None:
        if self.material is None:  # sharper than usual, so that it fills its last pixels
            canvas.draw_rect((0, 0), self._size, self.color, softness=-0.3 / canvas.pixels_per_unit)


class _Span(NamedTuple):
    """One of the three parts of an axis, from the left or the top."""

    start: float
    length: float
    first_pixel: int
    pixels: int
    tile: float
    """How long each copy is."""


class NinePatchRect(Control):
    """A frame of any size from one image, whose corners keep their size: a screen unit to a pixel."""

    texture: str = ""
    region_rect: Rect = (0.0, 0.0, 0.0, 0.0)
    """The part of the image to use: x, y, width and height in pixels from its top left. Zeros mean all."""
    patch_margin_left: Margin = 0
    patch_margin_top: Margin = 0
    patch_margin_right: Margin = 0
    patch_margin_bottom: Margin = 0
    draw_center: bool = True
    axis_stretch_horizontal: AxisStretch = "stretch"
    """How the middle is filled. "tile_fit" stretches the tiles a little, so that the last is whole."""
    axis_stretch_vertical: AxisStretch = "stretch"
    _natural = ("", Vector2())

    def _get_minimum_size(self) -> Point:
        if self._natural[0] != self.texture:
            self._natural = (
                self.texture,
                image_size(self.get_tree(), self.texture) if self.texture else Vector2(),
            )
        return (
            self.patch_margin_left + self.patch_margin_right,
            self.patch_margin_top + self.patch_margin_bottom,
        )

    def _draw(self, canvas: Canvas) -> None:
        texture, natural = self._natural
        if not texture:
            return
        x, y, width, height = map(round, self.region_rect if self.region_rect[2] else (0, 0, *natural))
        left, right, top, bottom = (
            self.patch_margin_left, self.patch_margin_right, self.patch_margin_top, self.patch_margin_bottom
        )  # fmt: skip
        if left + right >= width or top + bottom >= height:
            raise InvalidValueError(
                f"The patch margins of {self!r} leave no middle in {width}x{height} pixels."
            )
        columns = _spans(self._size.x, x, width, left, right, self.axis_stretch_horizontal)
        rows = _spans(self._size.y, y, height, top, bottom, self.axis_stretch_vertical)
        canvas.draw_cached(_draw_patches, texture, columns, rows, self._size.y, self.draw_center)


def _spans(length: float, first: int, pixels: int, before: int, after: int, mode: str) -> tuple[_Span, ...]:
    room, middle = length - before - after, pixels - before - after
    tile = {"stretch": room, "tile": middle, "tile_fit": room / max(round(room / middle), 1)}[mode]
    return (
        _Span(0, before, first, before, before),
        _Span(before, room, first + before, middle, tile),
        _Span(length - after, after, first + pixels - after, after, after),
    )


def _draw_patches(
    canvas: Canvas,
    texture: str,
    columns: tuple[_Span, ...],
    rows: tuple[_Span, ...],
    height: float,
    center: bool,
) -> None:
    for index, (across, down) in enumerate(itertools.product(columns, rows)):
        if min(across.length, down.length) <= 0 or (index == 4 and not center):
            continue
        region, top = (across.first_pixel, down.first_pixel, across.pixels, down.pixels), height - down.start
        counts = (range(math.ceil(span.length / span.tile - 1e-6)) for span in (across, down))
        with clipped(canvas, Rect2(across.start, top - down.length, across.length, down.length)):
            for column, row in itertools.product(*counts):
                middle = across.start + (column + 0.5) * across.tile, top - (row + 0.5) * down.tile
                canvas.draw_texture(texture, middle, (across.tile, down.tile), region=region)
