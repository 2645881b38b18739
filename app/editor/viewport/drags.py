"""What a drag does: moves, turns or scales the selection, or moves a handle. Points are the world's."""

from __future__ import annotations

import math
from typing import NamedTuple, TypeVar

from imgui_bundle import imgui

from tidewright.ecs.scene.internal import ancestors
from tidewright.ecs.scene.node2d import Node2D
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.transform import Pose
from tidewright.ecs.world.vector import Vector2
from tidewright.editor.editor import Editor
from tidewright.editor.files.scene_text import NodePath
from tidewright.editor.viewport.anchoring import Anchoring, container_of, owned_by
from tidewright.editor.viewport.change import Change, Values
from tidewright.editor.viewport.figures import FLUIDS
from tidewright.editor.viewport.handles import Handle
from tidewright.editor.viewport.snapping import ANGLE, SCALE, Snapping, digits_at, rounded, stepped
from tidewright.editor.viewport.survey import Survey
from tidewright.systems.navigation.path import PathFollow2D
from tidewright.systems.ui.control import Control

D = TypeVar("D", bound="Drag")
EXACT = 4
"""The decimal places of what is worked out, and not placed by hand."""
LEAST_SCALE = 0.01
ARM = 70.0
"""Points: the length of an axis's arrow."""


class Held(NamedTuple):
    """A node, as it lay when the drag began."""

    node: Node2D
    own: Pose
    pose: Pose
    outer: Pose
    layer: Pose
    on_screen: bool
    anchoring: Anchoring | None

    @classmethod
    def of(cls, survey: Survey, node: Node2D) -> Held:
        anchoring = Anchoring(node) if isinstance(node, Control) else None
        poses = Pose(node.position, node.rotation, node.scale), survey.pose(node), survey.outer(node)
        return cls(node, *poses, survey.layer(node), survey.on_screen(node), anchoring)

    def shifted(self, step: Vector2, digits: int = EXACT) -> Values:
        """By a `step` in the world."""
        step = self.outer.to_inner(self.outer.position + step)
        if self.anchoring and self.anchoring.is_anchored:
            return self.anchoring.shifted(rounded(step, digits))
        place = (
            round(old + way, digits) if abs(way) > 1e-9 else old
            for old, way in zip(self.own.position, step, strict=True)
        )
        return {"position": Vector2(*place)}

    def snapped(self, point: Vector2, snapping: Snapping) -> Vector2:
        step = snapping.distance(self.on_screen)
        return self.layer.to_outer(Vector2(*(stepped(part, step) for part in self.layer.to_inner(point))))


def leaders(survey: Survey, paths: list[NodePath]) -> dict[NodePath, Node2D]:
    """Without those that another of them carries."""
    nodes = survey.nodes(paths)
    members = set(nodes.values())

    def is_carried(node: Node2D) -> bool:
        for one in ancestors(node):
            if one in members or not isinstance(one, Node2D):
                return one in members
        return False

    return {path: node for path, node in nodes.items() if not is_carried(node)}


def _numbers(value: object) -> str:
    if isinstance(value, tuple):
        return ", ".join(map(_numbers, value))
    return f"{round(value, EXACT) + 0.0:g}" if isinstance(value, int | float) else ""


class Drag:
    verb = ""

    def __init__(
        self,
        editor: Editor,
        survey: Survey,
        snapping: Snapping,
        start: Vector2,
        nodes: dict[NodePath, Node2D],
    ) -> None:
        """It raises if one of the nodes cannot be dragged so."""
        if not nodes:
            raise InvalidValueError(f"Only a Node2D has a place, so there is nothing to {self.verb.lower()}.")
        self.change, self.snapping, self.start, self.zoom = Change(editor), snapping, start, survey.zoom
        self.held = {path: Held.of(survey, node) for path, node in nodes.items()}
        self.first = next(iter(self.held.values()))
        self.pivot = sum((one.pose.position for one in self.held.values()), Vector2()) / len(nodes)
        self.label = f"{self.verb} {self.first.node.name if len(nodes) == 1 else f'{len(nodes)} nodes'}"
        self.reading = ""
        """What it has come to, for the eye."""
        for node in nodes.values():
            self.check(node)

    def check(self, node: Node2D) -> None:
        pass

    def follow(self, point: Vector2) -> None:
        raise NotImplementedError


def _check_free(node: Node2D) -> None:
    if isinstance(node, Control) and (container := container_of(node)):
        raise InvalidValueError(owned_by(container, node))
    if isinstance(node, PathFollow2D):
        raise InvalidValueError(f"{node.name} rides its path. Drag its round handle, or set its progress.")


class Move(Drag):
    verb = "Move"
    axis: int | None = None

    def check(self, node: Node2D) -> None:
        _check_free(node)

    def follow(self, point: Vector2) -> None:
        step, axis, origin = point - self.start, self.axis, self.first.pose.position
        if axis is None and imgui.get_io().key_shift:
            axis = int(abs(step.y) > abs(step.x))
        if snaps := self.snapping.applies:
            step = self.first.snapped(origin + step, self.snapping) - origin
        elif len(self.held) > 1:  # so that they keep their distances
            digits = digits_at(self.zoom * self.first.layer.scale.x)
            step = rounded(step / self.first.layer.scale, digits) * self.first.layer.scale
        self.shift(step if axis is None else step * (1 - axis, axis), snaps or len(self.held) > 1)

    def shift(self, step: Vector2, exact: bool = True) -> None:
        digits = EXACT if exact else digits_at(self.zoom * max(self.first.outer.scale.abs()))
        self.change.set({path: one.shifted(step, digits) for path, one in self.held.items()})
        self.reading = _numbers(self.first.node.position) + ("" if self.first.on_screen else " m")


class _AboutPivot(Drag):
    """One node keeps its origin, and several keep the middle of theirs."""

    participle = ""

    def check(self, node: Node2D) -> None:
        carried = [node]
        for one in carried:
            if isinstance(one, FLUIDS):
                whose = "" if one is node else f"{node.name} holds {one.name}. "
                raise InvalidValueError(
                    f"{whose}Water cannot be {self.participle}: move it, or set its size."
                )
            carried += [child for child in one.get_children() if isinstance(child, Node2D)]
        if len(self.held) > 1:
            _check_free(node)

    def carried_to(self, one: Held, offset: Vector2) -> Values:
        """From the pivot."""
        return one.shifted(self.pivot + offset - one.pose.position) if len(self.held) > 1 else {}


class Rotate(_AboutPivot):
    verb, participle = "Rotate", "turned"
    swept = 0.0

    def check(self, node: Node2D) -> None:
        super().check(node)
        if isinstance(node, PathFollow2D) and node.rotates:
            raise InvalidValueError(f"{node.name} is turned by its path, while `rotates` is on.")

    def follow(self, point: Vector2) -> None:
        self.swept += math.remainder(
            (self.start - self.pivot).angle_to(point - self.pivot) - self.swept, math.tau
        )
        step = math.radians(self.snapping.size(ANGLE) if self.snapping.applies else 0.1)
        base = self.first.own.rotation * self.first.outer.handedness if len(self.held) == 1 else 0.0
        angle = stepped(base + self.swept, step) - base
        self.change.set(
            {
                path: self.carried_to(one, (one.pose.position - self.pivot).rotated(angle))
                | {"rotation": one.own.rotation + angle * one.outer.handedness}
                for path, one in self.held.items()
            }
        )
        shown = self.first.node.rotation if len(self.held) == 1 else angle
        self.reading = f"{_numbers(round(math.degrees(shown), 1))}°"


class Scale(_AboutPivot):
    """Several nodes are scaled evenly, since nodes cannot be skewed."""

    verb, participle = "Scale", "scaled"
    axis: int | None = None

    def follow(self, point: Vector2) -> None:
        along = self.start - self.pivot
        if self.axis is not None:
            way = Vector2(1 - self.axis, self.axis).rotated(self.first.pose.rotation)
            along = way * along.dot(way)
        if along.length() * self.zoom < ARM / 4:  # too near the pivot for a ratio to be steady
            along = (
                along.normalized() if self.axis is not None and along else Vector2(1.0, 1.0).normalized()
            ) * (ARM / self.zoom)
        factor = 1 + (point - self.start).dot(along) / along.length_squared()
        base = (abs(self.first.own.scale[self.axis or 0]) or 1.0) if len(self.held) == 1 else 1.0
        step = self.snapping.size(SCALE) if self.snapping.applies else LEAST_SCALE
        size = stepped(base * factor, step) or step
        factor = (max(size, step) if self.axis is None else size) / base  # only along an axis can it mirror
        factors = Vector2(*(factor if self.axis in (None, axis) else 1.0 for axis in (0, 1)))
        self.change.set(
            {
                path: self.carried_to(one, (one.pose.position - self.pivot) * factor)
                | {"scale": rounded(one.own.scale * factors, EXACT)}
                for path, one in self.held.items()
            }
        )
        self.reading = "× " + _numbers(self.first.node.scale if len(self.held) == 1 else factor)  # noqa: RUF001


def own_place(one: Held, point: Vector2, snapping: Snapping, zoom: float) -> Vector2:
    """A point of the world in a node's own units: snapped, or else no finer than a hand can mean."""
    if snapping.applies:
        return rounded(one.pose.to_inner(one.snapped(point, snapping)), EXACT)
    return rounded(one.pose.to_inner(point), digits_at(zoom * max(one.pose.scale.abs())))


class Reshape(Drag):
    verb = "Reshape"
    handle: Handle
    place = Vector2()

    def follow(self, point: Vector2) -> None:
        """The handle keeps its distance from the pointer, so that it does not jump when it is taken."""
        point += self.first.pose.to_outer(self.handle.place) - self.start
        self.place = own_place(self.first, point, self.snapping, self.zoom)
        values = self.handle.moved(self.place)
        self.change.set(dict.fromkeys(self.held, values), show=self.handle.ghost is None)
        self.reading = self._reading(values)

    def _reading(self, values: Values) -> str:
        fields = vars(values["shape"]) if "shape" in values else values
        hidden = "position", "rotation", "points", "polygon", "uv", "closed"
        words = [
            f"{name.replace('_', ' ')} {text}"
            for name, value in fields.items()
            if name not in hidden and (text := _numbers(value))
        ]
        return "\n".join(words) or _numbers(self.place)
