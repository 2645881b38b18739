"""Nodes that hold two bodies together, or one to the world."""

from __future__ import annotations

import math
from typing import Any, ClassVar, Self

import numpy as np

from tidewright.ecs.scene.internal import entity_of, is_moving
from tidewright.ecs.scene.node import Node, is_instance_valid
from tidewright.ecs.scene.node2d import Node2D, global_pose
from tidewright.ecs.scene.properties import Forwarded
from tidewright.ecs.scene.signal import Signal
from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.scene.units import Metres
from tidewright.ecs.world.arrays import some
from tidewright.ecs.world.component import DenseComponent, column, columns_of
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.transform import IDENTITY, Pose, Transform, enabled
from tidewright.ecs.world.vector import Vector2
from tidewright.systems.physics.bodies import PhysicsBody2D
from tidewright.systems.physics.kernels.bodies import TERRAIN_KEYS
from tidewright.systems.physics.kernels.joints import GROOVE, PIN, ROPE, SPRING, WELD, JointState
from tidewright.systems.physics.objects import Ranged
from tidewright.systems.physics.shapes import LARGEST, SMALLEST, number, pair

WORLD = TERRAIN_KEYS
DOWN = Vector2(0.0, -1.0)
NO_JOINTS = JointState.zeros(0)


class Joint(DenseComponent):
    """The engine's record of a joint. A column fills the field of `JointState` that has its name."""

    _kind = column(0)  # 0 while it holds nothing
    _entity_a = column(0, transient=True)
    _entity_b = column(0, transient=True)
    _anchor_ax = column(0.0)
    _anchor_ay = column(0.0)
    _anchor_bx = column(0.0)
    _anchor_by = column(0.0)
    _axis_x = column(0.0)
    _axis_y = column(-1.0)
    _reference = column(0.0)
    _length = column(1.0, unit="m")
    _rest_length = column(0.0, unit="m")
    _stiffness = column(10_000.0, unit="N/m")
    _damping = column(200.0, unit="N s/m")
    _lower = column(0.0, unit="rad")
    _upper = column(0.0, unit="rad")
    _motor_speed = column(0.0, unit="rad/s")
    _motor_torque = column(10_000.0, unit="N m")
    _break_force = column(math.inf, unit="N")
    _break_torque = column(math.inf, unit="N m")
    _limited = column(False)
    _motor = column(False)
    _disable_collision = column(True)
    _force_x = column(0.0)
    _force_y = column(0.0)
    _force_motor = column(0.0)
    _force_lower = column(0.0)
    _force_upper = column(0.0)
    _pull = column(Vector2())  # the mean over the last tick, on the second body
    _twist = column(0.0)
    _fresh = column(False)  # until its first tick


_LOADED = {
    name[1:]: one for name, one in columns_of(Joint).items() if name[1:] in (JointState.dtype.names or ())
}
_FORCES = {name: one for name, one in _LOADED.items() if name.startswith("force_")}


class Joint2D(Node2D):
    """The base of joints. It takes hold of its bodies as they stand when it is ready, or when one is set."""

    _requires: ClassVar[tuple[type, ...]] = (Joint,)
    _KIND: ClassVar[int] = 0

    disable_collision = Forwarded(Joint._disable_collision)
    """Whether its two bodies pass through each other."""
    break_force = Ranged(Joint._break_force, 0, math.inf)
    """It breaks when the mean force over a tick is more than this."""
    break_torque = Ranged(Joint._break_torque, 0, math.inf)

    broken = Signal[()]()

    _node_a: str | Node = ""
    _node_b: str | Node = ""
    _bodies: tuple[Node | None, Node | None] = (None, None)
    _placed: tuple[Vector2 | float, ...] = ()  # its pose in the world when it took hold
    _broken: bool = False

    @property
    def node_a(self) -> str | Node:
        """A body, or its path from the joint. Empty stands for the world."""
        return self._node_a

    @node_a.setter
    def node_a(self, body: str | Node) -> None:
        self._set_bodies(body, self._node_b)

    @property
    def node_b(self) -> str | Node:
        """The other. Angles and forces are its own, against the first's."""
        return self._node_b

    @node_b.setter
    def node_b(self, body: str | Node) -> None:
        self._set_bodies(self._node_a, body)

    def is_broken(self) -> bool:
        """Setting `node_a` or `node_b` mends it."""
        return self._broken

    def get_reaction_force(self) -> Vector2:
        """The newtons with which it pulled `node_b` in the last tick, in the world's axes."""
        return self.get_component(Joint)._pull

    def get_reaction_torque(self) -> float:
        """The N m with which it turned `node_b` in the last tick."""
        return self.get_component(Joint)._twist

    def _set_bodies(self, first: str | Node, second: str | Node) -> None:
        for name, body in (("node_a", first), ("node_b", second)):
            if not isinstance(body, str | Node):
                raise InvalidValueError(f"The {name} of {self!r} is a body or its path, not {body!r:.60}.")
        if self._tree:
            self._take_hold(self._find_bodies(first, second))
        self._node_a, self._node_b, self._broken = first, second, False

    def _find_bodies(self, first: str | Node, second: str | Node) -> tuple[Node | None, Node | None]:
        found: list[Node | None] = []
        for name, given in (("node_a", first), ("node_b", second)):
            try:
                body = (self.get_node(given) if given else None) if isinstance(given, str) else given
            except InvalidValueError as error:
                raise InvalidValueError(f"The {name} of {self!r} is missing. {error}") from None
            if body is not None and not is_instance_valid(body):
                raise InvalidValueError(f"The {name} of {self!r} has been freed.")
            if body is not None and not isinstance(body, PhysicsBody2D):
                raise InvalidValueError(f"The {name} of {self!r} must be a body, not {body!r}.")
            if body is not None and _top(body) is not _top(self):
                raise InvalidValueError(f"The {name} of {self!r} is not in its tree; add {body!r} first.")
            found.append(body)
        if found[0] is found[1] is not None:
            raise InvalidValueError(f"{self!r} cannot join {found[0]!r} to itself.")
        return found[0], found[1]

    def _far_end(self) -> float:
        """How far down its own axis it holds the second body."""
        return 0.0

    def _take_hold(self, bodies: tuple[Node | None, Node | None]) -> None:
        joint, pose = self.get_component(Joint), global_pose(self)
        pair(f"the position of {self!r}", pose.position)
        number(f"The rotation of {self!r}", pose.rotation, -1e12, 1e12)
        first, second = map(axes_of, bodies)
        down = (DOWN * math.copysign(1.0, pose.scale.y)).rotated(pose.rotation)
        joint._anchor_ax, joint._anchor_ay = first.to_inner(pose.position)
        joint._anchor_bx, joint._anchor_by = second.to_inner(pose.position + down * self._far_end())
        joint._axis_x, joint._axis_y = down.rotated(-first.rotation)
        joint._reference = second.rotation - first.rotation
        joint._kind = self._KIND if any(bodies) else 0
        joint._entity_a = joint._entity_b = 0
        self._bodies = bodies
        self._placed = tuple(pose)
        joint._fresh = True
        self._unload()

    def _unload(self) -> None:
        joint = self.get_component(Joint)
        joint._force_x = joint._force_y = joint._force_motor = joint._force_lower = joint._force_upper = 0.0
        joint._pull, joint._twist = Vector2(), 0.0

    def _hold_again(self) -> None:
        joint = self.get_component(Joint)
        if self._tree and joint._kind and joint._fresh and self._can_hold():
            self._take_hold(self._bodies)

    def _can_hold(self) -> bool:
        return all(
            body is None or (is_instance_valid(body) and _top(body) is _top(self)) for body in self._bodies
        )

    def _let_go(self) -> None:
        self.get_component(Joint)._kind, self._bodies = 0, (None, None)
        self._unload()

    def _resolve(self) -> None:
        """Find its bodies' entities, which change when they are reparented. If one has gone, it lets go."""
        if not self._can_hold():
            self._let_go()
            return
        joint = self.get_component(Joint)
        if self._placed != global_pose(self):
            self._hold_again()
        joint._entity_a, joint._entity_b = (entity_of(body) if body else WORLD for body in self._bodies)
        joint._fresh = False

    def _attached(self) -> None:
        super()._attached()
        if self._entering and not (self._broken or (is_moving(self) and any(self._bodies))):
            self._take_hold(self._find_bodies(self._node_a, self._node_b))
            if not self._is_ready and not self.ready.is_connected(self._hold_again):
                # Its bodies' scripts may yet place them.
                self.ready.connect(self._hold_again, one_shot=True)


def axes_of(body: Node | None) -> Pose:
    """Without its scale, so that mirroring a body leaves its joints where they are."""
    return Pose(*global_pose(body)[:2]) if isinstance(body, Node2D) else IDENTITY


def _top(node: Node) -> Node:
    while (parent := node.get_parent()) is not None:
        node = parent
    return node


class PinJoint2D(Joint2D):
    """A hinge at its position."""

    _KIND = PIN

    angular_limit_enabled = Forwarded(Joint._limited)
    angular_limit_lower = Ranged(Joint._lower, -math.pi, math.pi)
    """Counter-clockwise from how the bodies stood."""
    angular_limit_upper = Ranged(Joint._upper, -math.pi, math.pi)
    motor_enabled = Forwarded(Joint._motor)
    motor_target_velocity = Ranged(Joint._motor_speed, -1e4, 1e4)
    """Counter-clockwise."""
    motor_max_torque = Ranged(Joint._motor_torque, 0, math.inf)


class WeldJoint2D(Joint2D):
    """Holds its bodies rigidly together."""

    _KIND = WELD

    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        node = super().__new__(cls)
        joint = node.get_component(Joint)
        joint._motor, joint._motor_torque = True, math.inf
        return node


class LongJoint2D(Joint2D):
    """The base of the joints that reach from their position down their own y axis."""

    @property
    def length(self) -> float:
        """In metres, to its far end."""
        return self.get_component(Joint)._length

    @length.setter
    def length(self, length: Metres[float]) -> None:
        self.get_component(Joint)._length = number(f"The length of {self!r}", length, SMALLEST, LARGEST, " m")
        self._hold_again()

    def _far_end(self) -> float:
        return self.length


class GrooveJoint2D(LongJoint2D):
    """A slot in `node_a`, along which a point of `node_b` slides and turns."""

    _KIND = GROOVE
    _initial_offset: float = 0.5

    @property
    def initial_offset(self) -> float:
        """How many metres along the slot that point starts."""
        return self._initial_offset

    @initial_offset.setter
    def initial_offset(self, offset: Metres[float]) -> None:
        self._initial_offset = number(f"The initial_offset of {self!r}", offset, 0, LARGEST, " m")
        self._hold_again()

    def _far_end(self) -> float:
        return min(self._initial_offset, self.length)


class DampedSpringJoint2D(LongJoint2D):
    """A spring from its position, on `node_a`, to its far end, on `node_b`."""

    _KIND = SPRING

    rest_length = Ranged(Joint._rest_length, 0, LARGEST)
    """0 means `length`."""
    stiffness = Ranged(Joint._stiffness, 0, 1e15)
    damping = Ranged(Joint._damping, 0, 1e15)


class RopeJoint2D(LongJoint2D):
    """A weightless rope from its position, on `node_a`, to its far end, on `node_b`. It may go slack."""

    _KIND = ROPE

    max_length = Ranged(Joint._rest_length, 0, LARGEST)
    """0 means `length`. Change it to winch."""

    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        node = super().__new__(cls)
        node.disable_collision = False  # a tow must not pass through its tug
        return node


def load(tree: Tree) -> Any:
    """The joints as the kernels take them."""
    view = tree.world.view(Transform, Joint)
    if not len(view):
        return NO_JOINTS
    view, alive = enabled(view), tree.world.view(Transform).entities
    ends = np.stack((view[Joint._entity_a], view[Joint._entity_b]))
    known = (alive.take(alive.searchsorted(ends), mode="clip") == ends) | (ends == WORLD)
    for entity in view.entities[(view[Joint._kind] > 0) & ~(known[0] & known[1])].tolist():
        _node(tree, entity)._resolve()
    if some(crossed := view[Joint._limited] & (view[Joint._lower] > view[Joint._upper])):
        joint = _node(tree, int(view.entities[crossed.argmax()]))
        raise InvalidValueError(f"The angular_limit_lower of {joint!r} is above its angular_limit_upper.")
    joints = JointState.zeros(len(view))
    for name, field in _LOADED.items():
        joints[name] = view[field]
    return joints


def store(tree: Tree, joints: Any, delta: float) -> list[int]:
    """Keeps their forces. Returns the entities of those that have broken."""
    if not len(joints):
        return []
    view = enabled(tree.world.view(Transform, Joint))
    for name, field in _FORCES.items():
        view[field] = joints[name]
    solved = joints["solved"]
    pull = np.stack((joints["total_x"], joints["total_y"]), axis=1)
    view[Joint._pull] = np.where(solved[:, None], pull / delta, view[Joint._pull])
    view[Joint._twist] = np.where(solved, joints["total_torque"] / delta, view[Joint._twist])
    broken: list[int] = view.entities[joints["broken"]].tolist()
    for entity in broken:
        (joint := _node(tree, entity))._let_go()
        joint._broken = True
    return broken


def _node(tree: Tree, entity: int) -> Joint2D:
    node = tree.node_of(entity)
    assert isinstance(node, Joint2D)
    return node
