"""The Select tool: it drags nodes, and the handles on one node's own geometry."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from imgui_bundle import imgui

from tidewright.ecs.scene.node2d import Node2D
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.vector import Vector2
from tidewright.editor.files.scene_text import NodePath
from tidewright.editor.gui import gestures, style
from tidewright.editor.viewport import drags, ink, picking, plane, snapping
from tidewright.editor.viewport.anchoring import container_of
from tidewright.editor.viewport.chains import Chain, chain_of
from tidewright.editor.viewport.change import Change, Values
from tidewright.editor.viewport.handles import Handle, handles_of
from tidewright.editor.viewport.tools import REACH, Kit, NodeTool
from tidewright.editor.viewport.viewport import Pointer
from tidewright.systems.ui.control import Control

MOST_HANDLES = 300
BACKDROP = 0.6
"""Of the game's frame."""
LEAST_SPREAD, EXTENSION = 30.0, 26.0
"""Points. Handles that lie closer together would leave nothing of the node to take hold of."""


class Subject(NamedTuple):
    """The one selected node, with those of its handles that are in sight."""

    path: NodePath
    held: drags.Held
    chain: Chain | None
    handles: list[Handle]
    places: plane.Points
    """In the window."""

    @property
    def is_blank(self) -> bool:
        return self.chain is not None and len(self.chain.rows) < self.chain.least


class SelectTool(NodeTool):
    name, icon, keys = "Select", "arrow-pointer", "Q"
    help = "Click to select, and again for what is behind; Shift adds. Drag a node, a handle or a box."
    steps = (snapping.DISTANCE,)

    def __init__(self, kit: Kit) -> None:
        super().__init__(kit)
        self._subject: Subject | None = None
        self._seen: object = None
        self._chosen = ""
        """The handle that Delete would remove."""
        self._sketch: list[Vector2] = []
        """The points so far of a line that is drawn from nothing."""
        self._sketched: object = None

    @property
    def subject(self) -> Subject | None:
        editor, view, survey = self.editor, self.viewport.view, self.survey
        if (whose := (editor.scene, editor.selection[:2])) != self._sketched:
            self._sketched, self._sketch, self._chosen = whose, [], ""
        if (seen := (whose, survey, view.center, view.zoom, view.area)) != self._seen:
            self._seen, self._subject = seen, None
            if len(editor.selection) == 1:
                for path, node in survey.nodes(editor.selection).items():
                    self._subject = self._subject_of(path, node)
        return self._subject

    def _subject_of(self, path: NodePath, node: Node2D) -> Subject | None:
        view = self.viewport.view
        try:
            held, chain, handles = (
                drags.Held.of(self.survey, node),
                chain_of(node),
                list(handles_of(node, not path)),
            )
        except Exception:  # a script may have given one of its names to something else
            return None
        if chain and len(chain.rows) >= chain.least:
            handles += chain.handles(EXTENSION / view.zoom / (max(held.pose.scale.abs()) or 1.0))
        places = ink.in_window(view, plane.to_outer(held.pose, plane.line(one.place for one in handles)))
        spread = plane.bounds(np.append(places, complex(*view.to_window(held.pose.position))))
        cramped = len(handles) > 1 and spread is not None and spread.size.length() < LEAST_SPREAD
        seen = np.flatnonzero(plane.within(places, view.area.grow(REACH)) & (not cramped))
        kept: list[int] = []
        for index in seen[:: len(seen) // MOST_HANDLES + 1].tolist():
            if not (np.abs(places[kept] - places[index]) < 1.25 * REACH).any():
                kept.append(index)
        return Subject(
            path, held, None if cramped else chain, [handles[index] for index in kept], places[kept]
        )

    def handle_at(self, place: Vector2) -> Handle | None:
        """On an edge of a polygon or a line, it is one that adds a point."""
        if not (subject := self.subject) or subject.is_blank or imgui.get_io().key_alt:
            return None
        away = np.abs(subject.places - complex(*place))
        if len(away) and away.min() <= REACH:
            return subject.handles[int(away.argmin())]
        if subject.chain:
            line = ink.in_window(self.viewport.view, plane.to_outer(subject.held.pose, subject.chain.line))
            distance, edge, share = plane.nearest(line, complex(*place))
            if distance <= gestures.SLACK + 1:
                return subject.chain.splitter(edge, share)
        return None

    def draw_gizmo(self, pointer: Pointer) -> None:
        if isinstance(self.drag, drags.Move) or not (subject := self.subject):
            return
        if subject.is_blank:
            self._draw_sketch(subject, pointer)
            return
        if isinstance(subject.held.node, Control):
            self._draw_anchors(subject.held, subject.held.node)
        hovered = self.handle_at(pointer.window) if pointer.over and not pointer.down else None
        for handle in subject.handles:
            lit = handle is hovered or (handle.name == self._chosen and handle.removed is not None)
            self._draw_handle(subject, handle, lit)
        if hovered:
            self._draw_handle(subject, hovered, True)
            imgui.set_mouse_cursor(imgui.MouseCursor_.hand)
            ink.note(pointer.window, hovered.name + "\nRight click removes it" * bool(hovered.removed))
        if isinstance(drag := self.drag, drags.Reshape) and drag.handle.ghost:
            ghost = plane.to_outer(drag.first.pose, plane.ring(drag.handle.ghost(drag.place)))
            ink.stroke(ink.path_of(ink.in_window(self.viewport.view, ghost)), style.WATER, 2)

    def heed_pointer(self, pointer: Pointer) -> None:
        if (subject := self.subject) and subject.is_blank:
            if pointer.pressed:
                self._extend_sketch(subject, pointer)
        else:
            super().heed_pointer(pointer)
        if not (self.drag or pointer.down) and (subject := self.subject):
            self._heed_removal(subject, pointer)

    def begin(self, press: Pointer) -> drags.Drag | None:
        self._chosen = ""
        if handle := self.handle_at(press.window):
            return self._reshape(handle, press)
        if imgui.get_io().key_shift:
            return None
        if not self._is_on_selection(press, hits := self.hits(press)):
            if not hits or self._is_backdrop(hits[0]):
                return None
            self.editor.select([hits[0].path])
        return self.make(drags.Move, press.world)

    def click(self, press: Pointer) -> None:
        handle, self._chosen = self.handle_at(press.window), ""
        if handle and handle.look == "add":
            drag = self._reshape(handle, press)
            drag.follow(press.world)
            drag.change.commit(drag.label)
        elif handle:
            self._chosen = handle.name
        else:
            super().click(press)

    def escape(self) -> None:
        if self._sketch:
            self._sketch = []
        else:
            super().escape()

    def _reshape(self, handle: Handle, press: Pointer) -> drags.Reshape:
        drag = self.make(drags.Reshape, press.world)
        drag.handle, drag.place, self._chosen = handle, handle.place, handle.name
        return drag

    def _is_backdrop(self, hit: picking.Hit) -> bool:
        """Water, and what fills most of the game's frame, leave nowhere else for a box to begin."""
        frame, nodes = self.viewport.camera_region(), self.survey.nodes([hit.path]).values()
        if hit.kind not in (picking.PICTURE, picking.SHAPE):
            return hit.kind == picking.WATER
        boxes = (plane.bounds(self.survey.extents(self.survey.family(node))[1]) for node in nodes)
        return any(box and box.intersection(frame).get_area() > BACKDROP * frame.get_area() for box in boxes)

    def _is_on_selection(self, press: Pointer, hits: list[picking.Hit]) -> bool:
        """A selected node is held by its origin, by what it carries, and where it was just clicked."""
        selection, view = set(self.editor.selection), self.viewport.view
        origins = (
            self.survey.pose(node).position for node in self.survey.nodes(self.editor.selection[:1]).values()
        )
        if any(view.to_window(origin).distance_to(press.window) <= REACH for origin in origins):
            return True
        if not hits or hits[0].kind == picking.WATER:
            return False
        top = hits[0]
        if any(top.part[:count] in selection for count in range(bool(top.part), len(top.part) + 1)):
            return True
        behind = (hit for hit in hits if hit.path in selection and hit.kind != picking.WATER)
        return any(self.is_again(press) or hit.path[:-1] == top.path for hit in behind)

    def _apply(self, subject: Subject, values: Values) -> None:
        change = Change(self.editor)
        try:
            change.set({subject.path: values})
        finally:  # with nothing, if it was refused
            change.commit(f"Reshape {subject.held.node.name}")

    def _heed_removal(self, subject: Subject, pointer: Pointer) -> None:
        io = imgui.get_io()
        right_click = imgui.is_item_hovered() and gestures.is_right_click()
        if self._sketch:
            if imgui.is_window_focused() and not io.want_text_input and imgui.is_key_pressed(imgui.Key.enter):
                self._finish_sketch(subject)
            elif right_click or gestures.is_deleting():
                self._sketch.pop()
            return
        handle = self.handle_at(pointer.window) if pointer.over or right_click else None
        if not (right_click or (handle and handle.removed)) and imgui.is_window_focused():
            handle = next((one for one in subject.handles if one.name == self._chosen), None)
        if handle and handle.removed and (right_click or gestures.is_deleting()):
            self._chosen = ""
            self._apply(subject, handle.removed())

    # Drawing a polygon or a line from nothing.

    def _extend_sketch(self, subject: Subject, press: Pointer) -> None:
        """A click on its first or its last point ends it."""
        ends = (self._to_window(subject, point) for point in self._sketch[:1] + self._sketch[-1:])
        if any(end.distance_to(press.window) <= REACH for end in ends):
            self._finish_sketch(subject)
        else:
            self._sketch.append(
                drags.own_place(subject.held, press.world, self.kit.snapping, self.survey.zoom)
            )

    def _finish_sketch(self, subject: Subject) -> None:
        chain = subject.chain
        assert chain
        if len(self._sketch) < chain.least:
            raise InvalidValueError(f"{subject.held.node.name} needs at least {chain.least} points.")
        self._apply(subject, chain.values([chain.row_at(point) for point in self._sketch]))
        self._sketch = []

    def _draw_sketch(self, subject: Subject, pointer: Pointer) -> None:
        assert subject.chain
        places, area = [self._to_window(subject, point) for point in self._sketch], self.viewport.view.area
        ahead = drags.own_place(subject.held, pointer.world, self.kit.snapping, self.survey.zoom)
        loose = [self._to_window(subject, ahead)] * pointer.over
        ink.stroke([*places[-1:], *loose, *places[: int(subject.chain.closed)]], style.ACCENT.with_alpha(0.5))
        ink.stroke([*places], style.ACCENT)
        for place in (*places, *loose):
            ink.dot(place, style.TEXT, square=True)
        help = f"Click to draw {subject.held.node.name}. Enter ends it, and Esc gives up."
        ink.label((area.get_center().x, area.position.y + 26), help, style.ACCENT, (0.5, 0))

    def _to_window(self, subject: Subject, point: Vector2) -> Vector2:
        return self.viewport.view.to_window(subject.held.pose.to_outer(point))

    def _draw_handle(self, subject: Subject, handle: Handle, lit: bool) -> None:
        place, color = self._to_window(subject, handle.place), style.ERROR if lit else style.TEXT
        if handle.stem is not None:
            ink.stroke(
                [self._to_window(subject, handle.stem), place], style.TEXT.with_alpha(0.6), 1, shadow=False
            )
        if handle.look == "add":
            ink.dot(place, style.CHOSEN, 6)
            for arm in ((3.5, 0), (0, 3.5)):
                ink.stroke([place - arm, place + arm], color, shadow=False)
        elif handle.look == "bend":
            ink.dot(place, color if lit else style.WATER, 3)
        else:
            ink.dot(place, color, 4 if handle.look == "round" else 3.5, handle.look == "square")

    def _draw_anchors(self, held: drags.Held, node: Control) -> None:
        if (anchoring := held.anchoring) and anchoring.is_anchored and not container_of(node):
            left, bottom, right, top = anchoring.points
            for x, y, way in (
                (left, bottom, (-1, 1)),
                (right, bottom, (1, 1)),
                (right, top, (1, -1)),
                (left, top, (-1, -1)),
            ):
                place = self.viewport.view.to_window(held.outer.to_outer((x, y)))
                corners = place, place + Vector2(13, 5) * way, place + Vector2(5, 13) * way
                imgui.get_window_draw_list().add_triangle_filled(*corners, ink.packed(ink.Y_AXIS))
