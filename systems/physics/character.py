"""A body that a script moves, and that slides along what it meets."""

from __future__ import annotations

import math
from typing import Any, NamedTuple, Self

from tidewright.ecs.scene.internal import check_writable, entity_of
from tidewright.ecs.scene.node import Node
from tidewright.ecs.scene.node2d import Node2D, global_pose, parent_pose
from tidewright.ecs.scene.properties import Forwarded
from tidewright.ecs.scene.units import Metres, Radians
from tidewright.ecs.world.saved import saved
from tidewright.ecs.world.schedule import TICK_RATE
from tidewright.ecs.world.transform import MOVED_ELSEWHERE, Pose, Transform, Velocity
from tidewright.ecs.world.vector import Point, Vector2
from tidewright.systems.physics import sweep
from tidewright.systems.physics.bodies import MovingBody2D
from tidewright.systems.physics.body import Body
from tidewright.systems.physics.collider import Collider
from tidewright.systems.physics.geometry import Part, box_round
from tidewright.systems.physics.queries import parts_in
from tidewright.systems.physics.shapes import pair

MARGIN = 0.001
"""Metres kept from every surface, so that the joints between tiles catch nothing."""
MAX_SLIDES = 6
ANGLE_TOLERANCE = 0.01


@saved()
class KinematicCollision2D(NamedTuple):
    """What stopped a move, in the world's axes. `collider` is None for an `entity` that has no node."""

    position: Vector2
    normal: Vector2
    collider: Node | None
    entity: int
    travel: Vector2
    """The part of the motion that was made."""
    remainder: Vector2


class _Mover:
    """A character's shapes among whatever is within `reach` metres, moved by `offset` so far."""

    def __init__(self, node: CharacterBody2D, reach: float) -> None:
        self.node, self.tree, self.reach, self.offset = node, node.get_tree(), reach + 4 * MARGIN, Vector2()
        pose = global_pose(node)
        self.parts = [part.placed(pose) for part in node.get_component(Collider)._geometry.parts]
        self._look_round()

    def _look_round(self) -> None:
        self.obstacles: list[tuple[Part, Part, Part, int]] = []
        if self.parts:
            left, bottom, right, top = box_round(part.box() for part in self.parts)
            (x, y), reach = self.offset, self.reach
            box = left + x - reach, bottom + y - reach, right + x + reach, top + y + reach
            near = parts_in(self.tree, box, self.node.collision_mask, [entity_of(self.node)])
            self.obstacles = [
                (sweep.difference(theirs, ours), theirs, ours, entity)
                for entity, theirs in near
                for ours in self.parts
            ]

    def recover(self) -> None:
        """Get out of whatever has moved into it, deepest first."""
        for _ in range(MAX_SLIDES):
            gaps = [sweep.clearance(obstacle[0], self.offset) for obstacle in self.obstacles]
            gap, way = min(gaps, key=lambda one: one[0], default=(MARGIN, Vector2()))
            if gap >= MARGIN / 4:
                return
            self.offset += way * (MARGIN - gap)
            if gap < -MARGIN:
                self._look_round()

    def probe(self, motion: Vector2) -> KinematicCollision2D | None:
        # Look a margin further, so that a slow approach is a collision too.
        length = motion.length()
        ahead = motion * (1 + 2 * MARGIN / length) if length else motion
        hits = [(*hit, one) for one in self.obstacles if (hit := sweep.cast(one[0], self.offset, ahead))]
        if not hits:
            return None
        share, normal, (_, theirs, ours, entity) = min(hits, key=lambda hit: hit[0])
        point = sweep.touching_point(theirs, ours, self.offset + ahead * share, normal)
        travel = (ahead * max(share + MARGIN / min(ahead.dot(normal), -1e-12), 0.0)).limit_length(length)
        if travel.length() < 1e-9:
            travel = Vector2()
        return KinematicCollision2D(point, normal, self.tree.node_of(entity), entity, travel, motion - travel)

    def move(self, motion: Vector2) -> KinematicCollision2D | None:
        hit = self.probe(motion)
        self.offset += hit.travel if hit else motion
        return hit


def _slide(vector: Vector2, normal: Vector2) -> Vector2:
    """Without the part that goes into a surface."""
    return vector - normal * min(vector.dot(normal), 0.0)


class CharacterBody2D(MovingBody2D):
    """Moves only when its script calls `move_and_slide` or `move_and_collide`, and never through things.

    The script adds gravity to `velocity`. With `floats=True` the water adds its forces to it as well.
    """

    velocity = Forwarded(Velocity.linear)
    """In m/s, in the parent's axes."""
    up_direction: Point = Vector2(0.0, 1.0)
    """Tells floors from ceilings. With (0, 0), for a top-down game, everything is a wall."""
    floor_max_angle: Radians[float] = math.pi / 4
    """In radians. A steeper slope is a wall."""
    floor_snap_length: Metres[float] = 0.2
    """How many metres it steps down in a tick to stay on a floor, unless it is moving up."""
    floor_stop_on_slope: bool = True
    """Whether it stands still on a slope, rather than sliding down."""

    _slides: tuple[tuple[Vector2, Vector2, int, Vector2, Vector2], ...] = ()
    _floor_normal: Vector2 = Vector2()
    _wall_normal: Vector2 = Vector2()
    _on_ceiling: bool = False
    # The floor's entity, and where it stood: in the floor's axes and in its parent's, which may move too.
    _footing: tuple[int, Vector2, Vector2] | None = None

    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        node = super().__new__(cls)
        node.get_component(Body).gravity_scale = 0.0
        collider = node.get_component(Collider)
        collider._character = collider.lock_rotation = True
        return node

    def _attached(self) -> None:
        super()._attached()
        MOVED_ELSEWHERE.__set__(self.get_component(Velocity), True)
        if self._entering:
            self._footing = None

    def is_on_floor(self) -> bool:
        """As of the last `move_and_slide`, like the rest of these."""
        return bool(self._floor_normal)

    def is_on_wall(self) -> bool:
        return bool(self._wall_normal)

    def is_on_ceiling(self) -> bool:
        return self._on_ceiling

    def get_floor_normal(self) -> Vector2:
        """Zero off the floor."""
        return self._floor_normal

    def get_wall_normal(self) -> Vector2:
        """Zero away from walls."""
        return self._wall_normal

    def get_slide_collision_count(self) -> int:
        return len(self._slides)

    def get_slide_collision(self, index: int) -> KinematicCollision2D:
        position, normal, entity, travel, remainder = self._slides[index]
        collider = self.get_tree().node_of(entity)
        return KinematicCollision2D(position, normal, collider, entity, travel, remainder)

    def move_and_collide(self, motion: Point, test_only: bool = False) -> KinematicCollision2D | None:
        """Move by `motion` metres in the world's axes, and stop at the first thing in the way."""
        motion = pair("a motion", motion)
        mover = _Mover(self, motion.length())
        mover.recover()
        hit = mover.move(motion)
        if not test_only:
            self._shift(mover.offset)
        return hit

    def move_and_slide(self) -> bool:
        """Move by `velocity` for one tick, and take from it what surfaces stop. True if it met any."""
        check_writable(self)
        turn, up = parent_pose(self).rotation, pair("up_direction", self.up_direction).normalized()
        velocity = pair(f"the velocity of {self!r}", self.velocity).rotated(turn)
        motion, carried = velocity * (self.get_tree().time_scale / TICK_RATE), self._carried()
        grounded = self.is_on_floor() and velocity.dot(up) <= 1e-9
        mover = _Mover(self, motion.length() + carried.length() + self.floor_snap_length)
        if carried:
            self._ride(mover, carried)
        mover.recover()
        self._floor_normal = self._wall_normal = Vector2()
        self._on_ceiling, self._footing = False, None
        hits: list[KinematicCollision2D] = []
        floor, before = None, velocity
        while len(hits) < MAX_SLIDES and motion.length() > 1e-9 and (hit := mover.move(motion)):
            if self._is_floor(hit.normal, up):
                floor = hit
            elif self._is_floor(-hit.normal, up):
                self._on_ceiling = True
            else:
                self._wall_normal = hit.normal
            motion, velocity = self._deflect(hit, velocity, up)
            if hits and motion.dot(hits[-1].normal) < -1e-9:  # wedged between two surfaces
                motion, velocity = Vector2(), velocity if floor else Vector2()
            hits.append(hit)
        if floor is None and grounded:
            floor = self._snap(mover, up)
            velocity = _slide(velocity, up) if floor and self.floor_stop_on_slope else velocity
        self._shift(mover.offset)
        if floor:
            self._stand_on(floor)
        if velocity != before:
            self.velocity = velocity.rotated(-turn)
        self._slides = tuple(
            (hit.position, hit.normal, hit.entity, hit.travel, hit.remainder) for hit in hits
        )
        return bool(hits)

    def _deflect(self, hit: KinematicCollision2D, velocity: Vector2, up: Vector2) -> tuple[Vector2, Vector2]:
        """What is left of the motion and the velocity after a hit."""
        motion, normal = hit.remainder, hit.normal
        if self._is_floor(normal, up):
            if self.floor_stop_on_slope:
                return _slide(_slide(motion, up), normal), _slide(velocity, up)
        elif _slide(velocity, normal).dot(up) > max(velocity.dot(up), 0.0) + 1e-9:
            # Running at a steep slope must not climb it, so it counts as upright.
            upright = (normal - up * normal.dot(up)).normalized()
            motion, velocity = _slide(motion, upright), _slide(velocity, upright)
        elif velocity.dot(up) < 0 < normal.dot(up):
            # It keeps falling, or a script that sets its sideways speed each tick would make it cling.
            slid = _slide(velocity, normal)
            return _slide(motion, normal), slid + up * (velocity - slid).dot(up)
        return _slide(motion, normal), _slide(velocity, normal)

    def _is_floor(self, normal: Vector2, up: Vector2) -> bool:
        return bool(up) and abs(up.angle_to(normal)) <= self.floor_max_angle + ANGLE_TOLERANCE

    def _snap(self, mover: _Mover, up: Vector2) -> KinematicCollision2D | None:
        hit = mover.probe(up * -self.floor_snap_length)
        if hit is None or not self._is_floor(hit.normal, up):
            return None
        mover.offset += hit.travel
        return hit

    def _shift(self, offset: Vector2) -> None:
        if offset:
            self.global_position += offset

    def _pose_of(self, entity: int) -> Pose | None:
        tree = self.get_tree()
        if isinstance(node := tree.node_of(entity), Node2D):
            return global_pose(node)
        if not (tree.world.exists(entity) and tree.world.has(entity, Transform)):
            return None
        transform = tree.world.get(entity, Transform)
        return Pose(transform.position, transform.rotation, transform.scale)

    def _stand_on(self, floor: KinematicCollision2D) -> None:
        self._floor_normal = floor.normal
        if pose := self._pose_of(floor.entity):
            spot = pose.to_inner(floor.position)
            self._footing = floor.entity, spot, parent_pose(self).to_inner(pose.to_outer(spot))

    def _carried(self) -> Vector2:
        """How far the floor beneath it has moved since the last slide."""
        if self._footing is None or (pose := self._pose_of(self._footing[0])) is None:
            return Vector2()
        carried = pose.to_outer(self._footing[1]) - parent_pose(self).to_outer(self._footing[2])
        return carried if carried.length() > 1e-9 else Vector2()

    def _ride(self, mover: _Mover, carried: Vector2) -> None:
        assert self._footing is not None
        everything = mover.obstacles
        mover.obstacles = [obstacle for obstacle in everything if obstacle[3] != self._footing[0]]
        mover.move(carried)
        mover.obstacles = everything
