"""The tools that select nodes and move, turn or scale them."""

from __future__ import annotations

import math
from dataclasses import dataclass

from imgui_bundle import imgui

from tidewright.ecs.world.color import Color
from tidewright.ecs.world.errors import TidewrightError
from tidewright.ecs.world.rect import Rect2
from tidewright.ecs.world.vector import Vector2
from tidewright.editor.gui import gestures, style
from tidewright.editor.gui.widgets import colored
from tidewright.editor.viewport import anchoring, drags, ink, picking, plane, snapping
from tidewright.editor.viewport.drags import ARM, Drag
from tidewright.editor.viewport.guides import RULER
from tidewright.editor.viewport.outlines import MOST_MARKED, Outlines
from tidewright.editor.viewport.snapping import Snapping
from tidewright.editor.viewport.survey import Survey, Surveyor
from tidewright.editor.viewport.viewport import Pointer, Tool
from tidewright.editor.workbench import Workbench
from tidewright.systems.ui.control import Control

REACH = 8.0
"""Points: how near a handle must be."""
ARROWS = {
    imgui.Key.left_arrow: Vector2(-1.0, 0.0),
    imgui.Key.right_arrow: Vector2(1.0, 0.0),
    imgui.Key.down_arrow: Vector2(0.0, -1.0),
    imgui.Key.up_arrow: Vector2(0.0, 1.0),
}
AXIS_COLORS = ink.X_AXIS, ink.Y_AXIS


@dataclass
class Kit:
    """What the tools share."""

    bench: Workbench
    surveyor: Surveyor
    outlines: Outlines
    snapping: Snapping


class NodeTool(Tool):
    """A click selects. A drag does what the subclass begins, or else selects by a box."""

    steps: tuple[snapping.Step, ...] = ()

    def __init__(self, kit: Kit) -> None:
        self.kit, self.editor, self.viewport = kit, kit.bench.editor, kit.bench.viewport
        self.drag: Drag | None = None
        self._press: Pointer | None = None
        self._boxing = False
        self._refusal = ""
        self._nudged: Vector2 | None = None
        self._last_click = Vector2(math.inf, math.inf)

    @property
    def survey(self) -> Survey:
        return self.kit.surveyor.survey

    def draw_gizmo(self, pointer: Pointer) -> None:
        pass

    def begin(self, press: Pointer) -> Drag | None:
        """The pointer has left where it was pressed. None makes a box."""
        raise NotImplementedError

    def make(self, kind: type[drags.D], start: Vector2) -> drags.D:
        nodes = drags.leaders(self.survey, self.editor.selection)
        return kind(self.editor, self.survey, self.kit.snapping, start, nodes)

    def hits(self, pointer: Pointer) -> list[picking.Hit]:
        return picking.hits_at(self.survey, pointer.world, self.kit.bench.preferences.get("Outlines", True))

    def is_again(self, pointer: Pointer) -> bool:
        """Whether the last click was here."""
        return pointer.world.distance_to(self._last_click) * self.viewport.view.zoom <= gestures.SLACK

    def draw_options(self) -> None:
        nodes = self.survey.nodes(self.editor.selection[:MOST_MARKED])
        on_screen = bool(nodes) and all(map(self.survey.on_screen, nodes.values()))
        colored("Snap", style.TEXT if self.kit.snapping.on else style.DIM)
        imgui.same_line()
        swaps = {snapping.DISTANCE: snapping.SCREEN_DISTANCE} if on_screen else {}
        self.kit.snapping.draw_steps(*(swaps.get(step, step) for step in self.steps))
        if controls := {path: node for path, node in nodes.items() if isinstance(node, Control)}:
            anchoring.draw_options(self.editor, controls)
        else:
            imgui.dummy((0, 0))

    def update(self, pointer: Pointer) -> None:
        if not self.kit.bench.is_editing() or (self.drag and self.drag.change.is_stale):
            self.put_down()
            return
        area, canvas = self.viewport.view.area, imgui.get_window_draw_list()
        inset = RULER * self.kit.bench.preferences.get("Rulers", True)
        canvas.push_clip_rect(area.position + (inset, inset), area.end, True)
        with self.kit.bench.guarded():
            self.draw_gizmo(pointer)
            self._heed_keys(pointer)
            self.heed_pointer(pointer)
        canvas.pop_clip_rect()
        self.kit.outlines.rigid = self.drag is not None and not isinstance(self.drag, drags.Reshape)

    def put_down(self) -> None:
        drag = self.drag
        self.drag, self._press, self._boxing, self._nudged, self._refusal = None, None, False, None, ""
        self.kit.outlines.rigid = False
        if drag:
            drag.change.cancel()

    def finish(self) -> None:
        if self.drag and self._nudged is not None and not self.drag.change.is_stale:
            self._commit(self.drag)

    def click(self, press: Pointer) -> None:
        """Shift adds or removes. Alt, or another click in the same place, goes on to what is behind."""
        paths, selection, io = [hit.path for hit in self.hits(press)], self.editor.selection, imgui.get_io()
        chosen = paths[:1]
        if (io.key_alt or (self.is_again(press) and not io.key_shift)) and paths:
            current = next(
                (index for index, path in enumerate(paths) if path in selection), 0 if io.key_alt else -1
            )
            chosen = [paths[(current + 1) % len(paths)]]
        if io.key_shift:
            chosen = [path for path in (*selection, *chosen) if (path in selection) != (path in chosen)]
        self.editor.select(chosen)
        self._last_click = press.world

    def escape(self) -> None:
        if self.drag or self._press:
            self.put_down()
        else:
            self.editor.select([])

    def heed_pointer(self, pointer: Pointer) -> None:
        if pointer.pressed and self._nudged is None:
            self._press = pointer
        if (press := self._press) is None:
            return
        if not (self.drag or self._boxing) and pointer.window.distance_to(press.window) > gestures.SLACK:
            self._press = None  # so that a refusal ends it
            self.drag = self.begin(press)
            self._press, self._boxing = press, self.drag is None
        box = Rect2(press.world, pointer.world - press.world).abs()
        if self.drag:
            self._follow(self.drag, pointer)
        elif self._boxing:
            low, high = self.viewport.view.to_window(press.world), pointer.window
            canvas, (low, high) = imgui.get_window_draw_list(), (low.min(high), low.max(high))
            canvas.add_rect_filled(low, high, ink.packed(style.ACCENT.with_alpha(0.12)))
            canvas.add_rect(low, high, ink.packed(style.ACCENT))
        if pointer.down:
            return
        if self.drag:
            self._commit(self.drag)
            return
        boxing = self._boxing
        self.put_down()
        if boxing:
            kept = self.editor.selection if imgui.get_io().key_shift else []
            self.editor.select([*kept, *picking.within_box(self.survey, box)])
        else:
            self.click(press)

    def _follow(self, drag: Drag, pointer: Pointer) -> None:
        """What a node will not take is told beside the pointer, and it stays as it last could be."""
        try:
            drag.follow(pointer.world)
            self._refusal = ""
        except TidewrightError as error:
            self._refusal = str(error)
        except BaseException:
            self.put_down()
            raise
        ink.note(pointer.window, self._refusal or drag.reading, style.ERROR if self._refusal else style.TEXT)

    def _commit(self, drag: Drag) -> None:
        refusal, self.drag = self._refusal, None
        self.put_down()
        drag.change.commit(drag.label)
        if refusal:
            self.editor.say(refusal)

    def _heed_keys(self, pointer: Pointer) -> None:
        io = imgui.get_io()
        heard = imgui.is_window_focused() and not io.want_text_input
        if (heard or pointer.over) and not io.want_text_input and gestures.is_cancelled():
            self.escape()
        if self._press is None and heard and self.editor.selection and not (io.key_ctrl or io.key_alt):
            for key, way in ARROWS.items():
                if imgui.is_key_pressed(key):
                    self._nudge(way * (10 if io.key_shift else 1))
        if not any(map(imgui.is_key_down, ARROWS)):
            self.finish()  # a key that is held makes one step of the history

    def _nudge(self, way: Vector2) -> None:
        """By the snapping's step, or else by a round distance of a point or more."""
        move = self.drag if isinstance(self.drag, drags.Move) else self.make(drags.Move, Vector2())
        unit = move.first.layer.scale.x
        least = 10.0 ** math.ceil(-math.log10(move.zoom * unit))
        step = 1.0 if move.first.on_screen else least
        if self.kit.snapping.on:
            step = self.kit.snapping.distance(move.first.on_screen)
        self.drag, self._nudged = move, (self._nudged or Vector2()) + way * (step * unit)
        move.shift(self._nudged)


class TransformTool(NodeTool):
    """A drag anywhere works on the selection. With none, it takes what it began on."""

    _measured: object = None
    _pivot: tuple[Vector2, tuple[Vector2, ...]] | None = None

    def pivot(self) -> tuple[Vector2, tuple[Vector2, ...]] | None:
        """Where the gizmo is in the window, and the ways of its arms there."""
        survey = self.survey
        if self.drag and not isinstance(self.drag, drags.Move) and len(self.drag.held) > 1:
            return self.viewport.view.to_window(self.drag.pivot), self.arms([])
        if (wanted := (survey, list(self.editor.selection))) != self._measured:
            poses = [survey.pose(node) for node in drags.leaders(survey, self.editor.selection).values()]
            middle = sum((pose.position for pose in poses), Vector2()) / max(len(poses), 1)
            self._measured = wanted
            self._pivot = (middle, self.arms([pose.rotation for pose in poses])) if poses else None
        return self._pivot and (self.viewport.view.to_window(self._pivot[0]), self._pivot[1])

    def arms(self, rotations: list[float]) -> tuple[Vector2, ...]:
        return ()

    def axis_at(self, place: Vector2) -> int | None:
        middle, ways = self.pivot() or (Vector2(), ())
        for axis, way in enumerate(ways):
            arm = plane.line((middle + way * 2 * REACH, middle + way * (ARM + REACH)))
            if plane.nearest(arm, complex(*place))[0] <= REACH:
                return axis
        return None

    def draw_gizmo(self, pointer: Pointer) -> None:
        if pivot := self.pivot():
            middle, ways = pivot
            hovered = self.axis_at(pointer.window) if pointer.over else None
            lit = getattr(self.drag, "axis", None) if self.drag else hovered
            for axis, way in enumerate(ways):
                color = AXIS_COLORS[axis].lerp("#fff", 0.6 * (axis == lit))
                ink.stroke([middle + way * REACH, middle + way * ARM], color, 2.5)
                self.draw_tip(middle + way * ARM, way, color)
            self.draw_middle(middle, pointer)

    def draw_tip(self, place: Vector2, way: Vector2, color: Color) -> None:
        ink.dot(place, color, 5, square=True)

    def draw_middle(self, middle: Vector2, pointer: Pointer) -> None:
        ink.dot(middle, style.ACCENT, 5, square=True)

    def begin(self, press: Pointer) -> Drag | None:
        if not self.editor.selection:
            self.editor.select(hit.path for hit in self.hits(press)[:1] if hit.kind != picking.WATER)
        return self.transform(press) if self.editor.selection else None

    def transform(self, press: Pointer) -> Drag:
        raise NotImplementedError


class MoveTool(TransformTool):
    name, icon, keys = "Move", "arrows-up-down-left-right", "W"
    help = "Drag to move the selection. An arrow, or Shift, keeps to one axis. The arrow keys nudge."
    steps = (snapping.DISTANCE,)

    def arms(self, rotations: list[float]) -> tuple[Vector2, ...]:
        return Vector2(1.0, 0.0), Vector2(0.0, -1.0)

    def draw_tip(self, place: Vector2, way: Vector2, color: Color) -> None:
        corners = (
            place + way * 12,
            place - way * 3 + way.orthogonal() * 6,
            place - way * 3 - way.orthogonal() * 6,
        )
        imgui.get_window_draw_list().add_triangle(*corners, ink.packed(ink.SHADOW), 2.5)
        imgui.get_window_draw_list().add_triangle_filled(*corners, ink.packed(color))

    def transform(self, press: Pointer) -> Drag:
        move = self.make(drags.Move, press.world)
        move.axis = self.axis_at(press.window)
        return move


class RotateTool(TransformTool):
    name, icon, keys = "Rotate", "rotate", "E"
    help = "Drag round the selection to turn it. Several nodes turn about their middle."
    steps = (snapping.ANGLE,)

    def draw_middle(self, middle: Vector2, pointer: Pointer) -> None:
        ink.stroke(ink.path_of(plane.CIRCLE * ARM + complex(*middle)), style.WATER, 2)
        if isinstance(self.drag, drags.Rotate):
            start = middle.direction_to(self.viewport.view.to_window(self.drag.start))
            ink.stroke([middle, middle + start * ARM], style.DIM, 1)
            ink.stroke([middle, middle + middle.direction_to(pointer.window) * ARM], style.ACCENT)
        ink.dot(middle, style.ACCENT, 3)

    def transform(self, press: Pointer) -> Drag:
        return self.make(drags.Rotate, press.world)


class ScaleTool(TransformTool):
    name, icon, keys = "Scale", "up-right-and-down-left-from-center", "S"
    help = "Drag away from the selection to enlarge it evenly, or drag an arm to stretch it along that axis."
    steps = (snapping.SCALE,)

    def arms(self, rotations: list[float]) -> tuple[Vector2, ...]:
        if len(rotations) != 1:
            return ()
        return Vector2.from_angle(-rotations[0]), Vector2.from_angle(-rotations[0] - math.pi / 2)

    def transform(self, press: Pointer) -> Drag:
        scale = self.make(drags.Scale, press.world)
        scale.axis = self.axis_at(press.window)
        return scale
