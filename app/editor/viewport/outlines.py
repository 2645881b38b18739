"""Draws the figures of nodes that would otherwise be invisible, and marks the selection."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

import numpy as np

from tidewright.ecs.scene.node2d import Node2D
from tidewright.ecs.world.color import Color
from tidewright.ecs.world.rect import Rect2
from tidewright.ecs.world.transform import Pose
from tidewright.editor.files.scene_text import NodePath
from tidewright.editor.gui import style
from tidewright.editor.viewport import ink, plane
from tidewright.editor.viewport.figures import CROSS, Figure, figure_of, reach_of
from tidewright.editor.viewport.survey import Survey, Surveyor
from tidewright.editor.viewport.viewport import Viewport

MOST_OUTLINES, MOST_MARKED, MOST_DOTS = 150, 60, 1000
"""So that a frame costs no more in a large scene."""


class Outlines:
    def __init__(self, viewport: Viewport, surveyor: Surveyor) -> None:
        self._viewport, self._surveyor = viewport, surveyor
        self.rigid = False
        """While the selection is dragged as a whole, nothing is measured again."""
        self._boxes: dict[Node2D, Rect2 | None] = {}
        self._boxed: object = None
        self._marks: list[Callable[[], None]] = []
        self._marked: object = None
        self._traced: dict[int, tuple[Figure, object, list[ink.Path]]] = {}
        self._chosen: tuple[object, object, list[int], int] | None = None

    def draw_figures(self) -> None:
        survey, view = self._surveyor.survey, self._viewport.view
        looking = view.center, view.zoom, view.area, survey.screen
        basis = survey.figures if self.rigid else survey
        if self._chosen is None or self._chosen[:2] != (basis, looking):
            self._chosen = basis, looking, *self._in_view(survey, view.region)
        _, _, rows, left_out = self._chosen
        selection = self._viewport.editor.selection
        marked = set(survey.nodes(selection).values()) if len(selection) <= MOST_MARKED else ()
        earlier, self._traced = self._traced, {}
        for row in rows:
            node, figure = survey.figures.by_row[row]
            if node in marked or figure.color is None:
                continue
            lying = looking, survey.placed.item(row)
            traced = earlier.get(row)
            if traced is None or traced[0] is not figure or traced[1] != lying:
                traced = figure, lying, [self._path(survey.pose(node), points) for points in figure.lines]
            self._traced[row] = traced
            for path in traced[2]:
                ink.stroke(path, figure.color, 1.4)
            if figure.icon:
                self._mark(survey.pose(node), figure.icon, figure.color)
        if left_out:
            corner = view.area.position.x + 24, view.area.end.y - 6
            ink.label(corner, f"Zoom in to see {left_out:,} more outlines", style.DIM, (0, 1))

    def draw_selection(self) -> None:
        survey, view, selection = self._surveyor.survey, self._viewport.view, self._viewport.editor.selection
        if (wanted := (survey, view.center, view.zoom, view.area, list(selection))) != self._marked:
            self._marked, self._marks = wanted, list(self._selection_marks(survey, selection))
        for draw in self._marks:
            draw()
        if len(selection) > MOST_MARKED:
            place = view.area.get_center().x, view.area.position.y + 24
            ink.label(place, f"{len(selection):,} selected", style.ACCENT, (0.5, 0))

    def _selection_marks(self, survey: Survey, selection: list[NodePath]) -> Iterator[Callable[[], None]]:
        """Of a great many, each has only a dot."""
        if len(selection) > MOST_MARKED:
            for node in survey.nodes(selection[:: len(selection) // MOST_DOTS + 1]).values():
                place = self._viewport.view.to_window(survey.pose(node).position)
                yield partial(ink.dot, place, style.ACCENT, 2, square=True)
            return
        state = survey.stage, survey.stage.revision, self._viewport.shows_layers
        if state != self._boxed and not self.rigid:
            self._boxes, self._boxed = {}, state
        for node in survey.nodes(selection).values():
            pose, figure = survey.pose(node), figure_of(node) or Figure()
            with suppress(Exception):  # a script may have given one of its names to something else
                faint = (figure.color or style.TEXT).with_alpha(0.7)
                yield from (partial(ink.stroke, self._path(pose, one), faint, 1.0) for one in reach_of(node))
            lines = figure.lines
            if not (lines or figure.icon):
                if node not in self._boxes:
                    self._boxes[node] = survey.own_bounds(node)
                lines = (plane.ring(box),) if (box := self._boxes[node]) else ()
            yield from (partial(ink.stroke, self._path(pose, one), style.ACCENT) for one in lines)
            yield partial(self._mark, pose, figure.icon or CROSS, style.ACCENT)

    def _in_view(self, survey: Survey, region: Rect2) -> tuple[list[int], int]:
        """The rows to draw, nearest the middle first, and how many more there are."""
        figures, corners = survey.figures, survey.figure_corners.T
        (left, bottom), (right, top) = region.position, region.end
        seen = figures.shown & survey.placed["visible"][figures.rows]
        seen &= (corners.real.max(axis=0) >= left) & (corners.real.min(axis=0) <= right)
        seen &= (corners.imag.max(axis=0) >= bottom) & (corners.imag.min(axis=0) <= top)
        rows = figures.rows[seen]
        if len(rows) <= MOST_OUTLINES:
            return rows.tolist(), 0
        away = np.abs(corners[:, seen].mean(axis=0) - complex(*region.get_center()))
        return rows[away.argpartition(MOST_OUTLINES)[:MOST_OUTLINES]].tolist(), len(rows) - MOST_OUTLINES

    def _path(self, pose: Pose, points: plane.Points) -> ink.Path:
        return ink.path_of(ink.in_window(self._viewport.view, plane.to_outer(pose, points)))

    def _mark(self, pose: Pose, icon: str, color: Color) -> None:
        place = self._viewport.view.to_window(pose.position)
        ink.cross(place, color) if icon == CROSS else ink.icon(place, icon, color)
