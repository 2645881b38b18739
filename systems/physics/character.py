"""A body that a script moves, and that slides along what it meets."""

from __future__ import annotations

import math
from typing import Any, ClassVar, Literal, Self, get_args

from tidewright.ecs.scene.internal import check_writable
from tidewright.ecs.scene.properties import Forwarded
from tidewright.ecs.scene.shorthands import shorthand
from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.scene.units import Metres, Radians
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.schedule import TICK_RATE
from tidewright.ecs.world.transform import MOVED_ELSEWHERE, Transform, Velocity, enabled
from tidewright.ecs.world.vector import Point, Vector2
from tidewright.systems.physics.bodies import MovingBody2D
from tidewright.systems.physics.body import Body, describe
from tidewright.systems.physics.collider import Collider
from tidewright.systems.physics.columns import Columns
from tidewright.systems.physics.contacts import Contacts, records
from tidewright.systems.physics.footing import Footing
from tidewright.systems.physics.kernels.characters import (
    COLLIDE,
    RIDE,
    SLIDE,
    TEST,
    UNSOUND,
    Move,
    move_character,
)
from tidewright.systems.physics.kernels.records import Memory
from tidewright.systems.physics.queries import KinematicCollision2D, collision_from
from tidewright.systems.physics.shapes import number, pair

OnLeave = Literal["add_velocity", "add_upward_velocity", "do_nothing"]
_ON_LEAVE = {name: number for number, name in enumerate(get_args(OnLeave))}
_ZERO, _MOVE = Vector2(), Move.zeros(1)
_NO_FLOORS = 0.0, 0.0, False, False, 0
Hits = list[tuple[Any, ...]]


def _move(tree: Tree, entity: int, mode: int, *asked: Any) -> tuple[Hits, tuple[Any, ...]]:
    """What a character met, and the five results of its `Move`. `asked` are the kernel's from `delta` on."""
    columns, row_of = tree.world.resource(Columns), tree.world.store.tables.row_of
    memories, row = records(tree.world.resource(Contacts)._memories, Memory), row_of[entity]
    while True:
        scene: Any = columns.scene()
        floor_row = row_of.get(columns.footings.floor[row], -1)
        count = move_character(
            scene, columns.footings, columns.dynamics.linear, memories, _MOVE, mode, row, floor_row, *asked
        )
        if count >= 0:
            return [scene.hits.item(index) for index in range(count)], _MOVE.item(0)[:5]
        if count == UNSOUND:
            raise InvalidValueError(
                f"The transform or velocity of {describe(tree, entity)} is NaN, or too large."
            )
        columns.mend(count)


def carry_characters(tree: Tree, delta: float) -> None:
    """Once all else has moved, those that slid in this tick go with their floors, and out of moving walls."""
    if len(view := tree.world.view(Transform, Footing)):
        view = enabled(view)
        for entity in view.entities[view[Footing._slid]].tolist():
            _move(tree, entity, RIDE, delta, *_ZERO, *_NO_FLOORS)


class CharacterBody2D(MovingBody2D):
    """Moves only when its script calls `move_and_slide` or `move_and_collide`, and never through things.

    The script adds gravity to `velocity`. With `floats=True` the water adds its forces to it as well.
    """

    _requires: ClassVar[tuple[type, ...]] = (Footing,)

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
    platform_on_leave: OnLeave = "add_velocity"
    """What it keeps of a moving floor's velocity on leaving it: all, all but what is downward, or none."""

    _slides: tuple[tuple[Vector2, Vector2, int, Vector2, Vector2], ...] = ()
    _floor_normal: Vector2 = Vector2()
    _wall_normal: Vector2 = Vector2()
    _on_ceiling: bool = False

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
            self.get_component(Footing)._floor = 0

    def is_on_floor(self) -> bool:
        """As of the last `move_and_slide`, like the rest of these."""
        return bool(self._floor_normal)

    def is_on_wall(self) -> bool:
        return bool(self._wall_normal)

    def is_on_ceiling(self) -> bool:
        return self._on_ceiling

    @shorthand
    def is_on_floor_only(self) -> bool:
        return self.is_on_floor() and not (self.is_on_wall() or self._on_ceiling)

    @shorthand
    def is_on_wall_only(self) -> bool:
        return self.is_on_wall() and not (self.is_on_floor() or self._on_ceiling)

    @shorthand
    def get_floor_angle(self) -> float:
        """The slope in radians, never negative. 0 off the floor."""
        return abs(self._floor_normal.angle_to(self.up_direction)) if self._floor_normal else 0.0

    @shorthand
    def get_last_slide_collision(self) -> KinematicCollision2D | None:
        return self.get_slide_collision(-1) if self._slides else None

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

    def get_platform_velocity(self) -> Vector2:
        """That of the floor beneath it, in m/s."""
        return self.get_component(Footing)._velocity if self._floor_normal else _ZERO

    def move_and_collide(self, motion: Point, test_only: bool = False) -> KinematicCollision2D | None:
        """Move by `motion` metres in the world's axes, and stop at the first thing in the way."""
        if not test_only:
            check_writable(self)
        tree, mode = self.get_tree(), TEST if test_only else COLLIDE
        hits, _ = _move(tree, self._entity, mode, 1 / TICK_RATE, *pair("a motion", motion), *_NO_FLOORS)
        return collision_from(tree, hits[0]) if hits else None

    def move_and_slide(self) -> bool:
        """Move by `velocity` for one tick, and take from it what surfaces stop. True if it met any."""
        check_writable(self)
        if (on_leave := _ON_LEAVE.get(self.platform_on_leave)) is None:
            raise InvalidValueError(
                f"The platform_on_leave of {self!r} must be one of {', '.join(_ON_LEAVE)}."
            )
        tree, up = self.get_tree(), pair("up_direction", self.up_direction)
        angle = number("floor_max_angle", self.floor_max_angle, 0, math.inf)
        snap = number("floor_snap_length", self.floor_snap_length, 0, 1e6, " m")
        floors = angle, snap, bool(self.floor_stop_on_slope), self._floor_normal != _ZERO, on_leave
        hits, found = _move(tree, self._entity, SLIDE, tree.time_scale / TICK_RATE, *up, *floors)
        slides = [
            (Vector2(x, y), Vector2(nx, ny), entity, Vector2(went_x, went_y), Vector2(left_x, left_y))
            for x, y, nx, ny, entity, went_x, went_y, left_x, left_y in hits
        ]
        vars(self).update(  # the guard has been asked already
            _floor_normal=Vector2(found[0], found[1]),
            _wall_normal=Vector2(found[2], found[3]),
            _on_ceiling=found[4],
            _slides=tuple(slides),
        )
        return bool(hits)
