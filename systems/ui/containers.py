"""Controls that place their children."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Annotated, Literal

from tidewright.ecs.scene.units import Quantity
from tidewright.ecs.world.vector import Point, Vector2
from tidewright.systems.render.canvas import Canvas
from tidewright.systems.ui.control import Control, MouseFilter

_SHARES = {"begin": 0.0, "center": 0.5, "end": 1.0}


def fit(child: Control, corner: Point, room: Point) -> None:
    """Place a child in a rectangle as its size flags ask. Vertically, "begin" is the top."""
    position, size = list(corner), list(room)
    for axis, flags in enumerate((child.size_flags_horizontal, child.size_flags_vertical)):
        if flags.startswith("shrink_"):
            share, size[axis] = _SHARES[flags.removeprefix("shrink_")], child._minimum[axis]
            position[axis] += (room[axis] - size[axis]) * (1 - share if axis else share)
    child._place(Vector2(*position), Vector2(*size))


def largest(children: Sequence[Control]) -> Vector2:
    return Vector2(*(max((child._minimum[axis] for child in children), default=0.0) for axis in (0, 1)))


def _stretch(child: Control, axis: int) -> float:
    flags = child.size_flags_vertical if axis else child.size_flags_horizontal
    return max(child.size_flags_stretch_ratio, 0.0) if flags == "expand_fill" else 0.0


def _share_out(room: float, minimums: Sequence[float], stretches: Sequence[float]) -> list[float]:
    """Lengths in proportion to `stretches`, none of them below its minimum."""
    lengths = list(minimums)
    growing = [index for index, stretch in enumerate(stretches) if stretch]
    while growing:
        spare = room - sum(lengths) + sum(lengths[index] for index in growing)
        unit = spare / sum(stretches[index] for index in growing)
        fitting = [index for index in growing if unit * stretches[index] >= minimums[index]]
        if fitting == growing:
            for index in growing:
                lengths[index] = unit * stretches[index]
            break
        growing = fitting
    return lengths


class _Box(Control):
    separation: float = 10.0
    alignment: Literal["begin", "center", "end"] = "begin"
    """Where the children gather when none of them expands."""
    _axis = 0

    def _get_minimum_size(self) -> Point:
        children, axis = self._shown_children(), self._axis
        along = sum(child._minimum[axis] for child in children) + self.separation * max(len(children) - 1, 0)
        across = largest(children)[1 - axis]
        return (across, along) if axis else (along, across)

    def _arrange(self) -> None:
        children, axis, size = self._shown_children(), self._axis, self._size
        room = size[axis] - self.separation * (len(children) - 1)
        minimums = [child._minimum[axis] for child in children]
        lengths = _share_out(room, minimums, [_stretch(child, axis) for child in children])
        start = (room - sum(lengths)) * _SHARES[self.alignment]
        for child, length in zip(children, lengths, strict=True):
            if axis:
                fit(child, (0, size.y - start - length), (size.x, length))
            else:
                fit(child, (start, 0), (length, size.y))
            start += length + self.separation


class HBoxContainer(_Box):
    """A row, from left to right."""


class VBoxContainer(_Box):
    """A column, from the top down."""

    _axis = 1


class GridContainer(Control):
    """A table, filled row by row from the top left."""

    columns: Annotated[int, Quantity(low=1)] = 1
    h_separation: float = 10.0
    v_separation: float = 10.0

    def _lengths(self, axis: int, room: float) -> list[float]:
        """Of the columns, or of the rows."""
        children, count = self._shown_children(), self.columns
        if axis:
            lines = [children[first : first + count] for first in range(0, len(children), count)]
        else:
            lines = [children[first::count] for first in range(min(count, len(children)))]
        room -= (self.v_separation if axis else self.h_separation) * (len(lines) - 1)
        stretches = [max(_stretch(child, axis) for child in line) for line in lines]
        return _share_out(room, [largest(line)[axis] for line in lines], stretches)

    def _get_minimum_size(self) -> Point:
        widths, heights = self._lengths(0, 0.0), self._lengths(1, 0.0)
        return (
            sum(widths) + self.h_separation * max(len(widths) - 1, 0),
            sum(heights) + self.v_separation * max(len(heights) - 1, 0),
        )

    def _arrange(self) -> None:
        widths, children, top = self._lengths(0, self._size.x), iter(self._shown_children()), self._size.y
        for height in self._lengths(1, self._size.y):
            left = 0.0
            for width, child in zip(widths, children, strict=False):
                fit(child, (left, top - height), (width, height))
                left += width + self.h_separation
            top -= height + self.v_separation


class MarginContainer(Control):
    """Keeps its children in from its edges."""

    margin: float = 0.0
    """On every side that has none of its own."""
    margin_left: float | None = None
    margin_right: float | None = None
    margin_bottom: float | None = None
    margin_top: float | None = None

    def _margins(self) -> tuple[Vector2, Vector2]:
        """At the lower left, and in all."""
        sides = self.margin_left, self.margin_bottom, self.margin_right, self.margin_top
        left, bottom, right, top = (self.margin if side is None else side for side in sides)
        return Vector2(left, bottom), Vector2(left + right, bottom + top)

    def _get_minimum_size(self) -> Point:
        return largest(self._shown_children()) + self._margins()[1]

    def _arrange(self) -> None:
        corner, total = self._margins()
        for child in self._shown_children():
            fit(child, corner, self._size - total)


class CenterContainer(Control):
    """Keeps its children in its middle, at their minimum size."""

    def _get_minimum_size(self) -> Point:
        return largest(self._shown_children())

    def _arrange(self) -> None:
        for child in self._shown_children():
            child._place((self._size - child._minimum) / 2, child._minimum)


class Panel(Control):
    """A slab in the theme's colour, which keeps clicks from the game."""

    mouse_filter: MouseFilter = "stop"

    def _draw(self, canvas: Canvas) -> None:
        self._palette.draw_panel(canvas, (0, 0), self._size)


class PanelContainer(MarginContainer, Panel):
    """A panel that fits round its children."""

    margin = 20.0
