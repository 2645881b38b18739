"""Corrects velocities for contacts, between the forces and the move."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from tidewright.ecs.scene.internal import entity_of
from tidewright.ecs.scene.system import System
from tidewright.ecs.world.arrays import every, greatest, least, some
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.schedule import Stage
from tidewright.ecs.world.transform import Floats, Transform, Velocity
from tidewright.ecs.world.vector import Vector2
from tidewright.systems.physics import terrain
from tidewright.systems.physics.body import Body, describe, gravity_of
from tidewright.systems.physics.collider import Collider, geometry_of
from tidewright.systems.physics.contacts import NO_IMPULSES, NO_PAIRS, Contacts, Pairs
from tidewright.systems.physics.geometry import Geometry
from tidewright.systems.physics.protocols import Terrain, terrains_of
from tidewright.systems.physics.proxies import GROUND, MASS, ROLES, WALLS, BodyRows, ProxyTable
from tidewright.systems.physics.shapes import number
from tidewright.systems.physics.world_colliders import Kind, WorldColliders

if TYPE_CHECKING:
    from tidewright.systems.physics.space import Space

ROUNDING = 1e-10
"""Smaller corrections are dropped, so a body that touches nothing moves exactly as with no collider."""
FARTHEST = 1e9
WALL_GAP = 1e-3


class ContactSystem(System):
    """Mirrors the components in a pymunk space, and takes from it the velocities that contacts allow."""

    stage = Stage.ACCELERATE
    runs_while_paused = True  # a rebuild that falls in a pause must still happen

    def __init__(self) -> None:
        self._space: Space | None = None
        self._retired: Space | None = None
        self._keys: NDArray[np.int64] = np.zeros(0, np.int64)
        self._mirrored: Floats = np.zeros((0, 10))
        self._terrain: dict[int, Geometry] = {}
        self._last_entered: Pairs | None = None
        self._bodies: BodyRows | None = None
        self._table: ProxyTable | None = None

    def update(self, delta: float) -> None:
        contacts = self.world.resource(Contacts)
        period = max(contacts.rebuild_period, 1)
        restored = contacts.entered is not self._last_entered  # nothing else replaces that array
        if self._space and (restored or self.tree.tick % period == 0):
            self._space, self._retired = None, self._space
        if not self.tree.paused and delta > 0:
            self._tick(contacts, delta)
        if self._space and (self.tree.tick + 1) % period == 0:
            contacts._impulses = self._space.impulses()

    def _tick(self, contacts: Contacts, delta: float) -> None:
        if len(self.world.view(Transform, Collider)):
            resuming = self._space is None and len(contacts.touching) > 0
            contacts._update(self._collide(delta, contacts._impulses if resuming else None))
        elif self._space or len(contacts.touching) or len(contacts.exited) or len(contacts.entered):
            self._space = None
            contacts._update(NO_PAIRS)
        self._last_entered = contacts.entered
        if len(contacts._impulses):
            contacts._impulses = NO_IMPULSES

    def contact_points(self) -> Floats:
        """Where bodies pushed on each other in the last tick."""
        current = self.world.resource(Contacts).entered is self._last_entered
        return self._space.contact_points() if self._space and current else np.zeros((0, 2))

    def _collide(self, delta: float, impulses: Floats | None) -> Pairs:
        colliders = WorldColliders(self.world)
        if self._bodies is None or not self._bodies.fit(colliders):
            self._bodies = BodyRows(colliders)
        view, bodies = colliders.view, self._bodies
        if bodies.any_held:
            view.where(view[Collider.freeze] | view[Collider.lock_rotation])[Velocity.angular] = 0.0
            view.where(view[Collider.freeze])[Velocity.linear] = 0.0
        if not (bodies.any_rigid or bodies.any_area):
            self._space = None
            return NO_PAIRS
        pull, found = gravity_of(self.tree), terrains_of(self.tree) if bodies.any_rigid else []
        motion = self._motion_of(colliders, bodies, pull, delta)
        terrains = _Terrains(found, colliders, bodies)
        pieces = terrains.pieces()
        if self._table is None or not self._table.fits(view.entities, bodies.rows, list(pieces)):
            self._table = ProxyTable(view.entities, bodies.rows, list(pieces))
        table = self._table
        all_motion = table.motion_of(motion, terrains.origins)
        space = self._mirror(table.keys, table.settings, all_motion, pieces)
        space.holds = terrains.holds

        # pymunk moves and then solves, and a tick solves and then moves: so start it one step back.
        all_motion[:, :3] -= all_motion[:, 3:6] * delta
        solved = space.solve(all_motion, delta, impulses).take(table.own, 0)
        terrains.keep_within(solved, delta)
        if pull:
            motion[:, 3:5] += motion[:, 6:] * (delta / bodies.rows[:, MASS, None])
        _correct(colliders, (solved - motion[:, :6]) * bodies.rigid[:, None])
        return _noticed(colliders, table, *space.touching())

    def _motion_of(self, colliders: WorldColliders, bodies: BodyRows, pull: Vector2, delta: float) -> Floats:
        view, frames = colliders.view, colliders.frames
        linear, angular = view[Velocity.linear], view[Velocity.angular]
        motion = np.zeros((len(view), 8))
        motion[:, :2], motion[:, 2] = colliders.position, colliders.rotation
        motion[:, 3:5] = frames.outward(linear) if frames else linear
        motion[:, 5] = angular * frames.handedness if frames else angular
        # Gravity goes back to being a force, or a resting ball would bounce on each tick's worth of it.
        if pull:
            gravity = (view[Body.gravity_scale] * bodies.rigid)[:, None] * (pull.x, pull.y)
            motion[:, 3:5] -= gravity * delta
            motion[:, 6:] = gravity * view[Body.mass][:, None]
        if not (greatest(np.abs(motion[:, :6])) < FARTHEST and bodies.finite):
            sane = (np.abs(motion[:, :6]) < FARTHEST).all(axis=1) & np.isfinite(colliders.scale).all(axis=1)
            who = describe(self.tree, int(view.entities[sane.argmin()]))
            raise InvalidValueError(f"The transform or velocity of {who} is NaN, or beyond {FARTHEST:g}.")
        return motion

    def _mirror(
        self, keys: NDArray[np.int64], settings: Floats, motion: Floats, pieces: dict[int, Geometry]
    ) -> Space:
        """Add, remake and remove pymunk's bodies, always in order of key."""
        space, old_keys, old = self._space, self._keys, self._mirrored
        if space and settings is old and pieces == self._terrain:
            return space
        from tidewright.systems.physics.space import BodyDef, Filter, Space

        kept = weighed = np.zeros(len(keys), bool)
        self._space = None  # until it is whole again
        if space is None:
            space, self._retired = Space(self._retired), None
        else:
            before = np.minimum(np.searchsorted(old_keys, keys), len(old_keys) - 1)
            same = old[before] == settings
            kept = (old_keys[before] == keys) & same[:, :MASS].all(axis=1)
            for key, geometry in pieces.items():
                kept[np.searchsorted(keys, key)] &= self._terrain.get(key) == geometry
            weighed = kept & same[:, MASS:].all(axis=1)
            for key in sorted({*old_keys.tolist()} - {*keys[kept].tolist()}):
                space.remove(key)
        for row in np.flatnonzero(~weighed).tolist():
            key = int(keys[row])
            kind, layer, mask, shapes, wide, tall, friction, bounce, mass, inertia = settings[row].tolist()
            if not (0 <= friction <= 100 and 0 <= bounce <= 1 and mass <= 1e12 and inertia > 0):
                who = describe(self.tree, key // ROLES)
                number(f"The friction of {who}", friction, 0, 100)
                number(f"The bounce of {who}", bounce, 0, 1)
                number(f"The mass of {who}", mass, 0, 1e12, " kg")
                raise InvalidValueError(f"{who} has no inertia; give its Hull a size.")
            if not kept[row]:
                geometry = pieces[key] if key in pieces else geometry_of(int(shapes), wide, tall)
                meets = Filter(int(kind), int(layer), int(mask))
                definition = BodyDef(meets, geometry, friction, bounce, wall=key % ROLES == WALLS)
                space.add(key, definition, motion[row, :3])
            if kind == Kind.RIGID:
                space.weigh(key, mass, inertia)
        self._space, self._keys, self._mirrored, self._terrain = space, keys, settings, pieces
        return space


class _Terrains:
    """The terrains in one tick. Walls stop only the bodies that their own terrain covers."""

    def __init__(self, found: list[Terrain], colliders: WorldColliders, bodies: BodyRows) -> None:
        self._found, self._colliders, self._walled = found, colliders, bodies.walled
        self.origins = {entity_of(one.node): one.origin for one in found}
        self._limits = {entity_of(one.node): terrain.limits_of(one) for one in found}

    def pieces(self) -> dict[int, Geometry]:
        """The terrain, by key."""
        pieces = {}
        for one in self._found:
            walls = terrain.walls_of(one, self._limits[entity_of(one.node)])
            for role, geometry in ((GROUND, terrain.ground_of(one)), (WALLS, walls)):
                if geometry.parts:
                    pieces[entity_of(one.node) * ROLES + role] = geometry
        return pieces

    @functools.cached_property
    def _holding(self) -> NDArray[np.int64]:
        """The terrain whose walls hold each collider, or 0. Only a tick with a body near a wall needs it."""
        holding = np.zeros(len(self._walled), np.int64)
        for one in reversed(self._found):
            holding[one.covers(self._colliders.position)] = entity_of(one.node)
        return np.where(self._walled, holding, 0)

    def holds(self, wall: int, body: int) -> bool:
        return bool(self._holding[self._colliders.view.entities.searchsorted(body // ROLES)] == wall // ROLES)

    def keep_within(self, solved: Floats, delta: float) -> None:
        """No centre may jump past a wall within a tick, as that wall would then let it go."""
        xs, ys = solved[:, 0], solved[:, 1]
        for entity, (left, bottom, right, top) in self._limits.items():
            x, y = self.origins[entity]
            room_x = min(least(xs) - x - left, x + right - greatest(xs))
            room_y = min(least(ys) - y - bottom, y + top - greatest(ys))
            if min(room_x, room_y) > 2 * (greatest(np.abs(solved[:, 3:5])) * delta + WALL_GAP):
                continue
            held = self._holding == entity
            position = solved[held, :2]
            low = np.minimum((left + x + WALL_GAP, bottom + y + WALL_GAP) - position, 0.0)
            high = np.maximum((right + x - WALL_GAP, top + y - WALL_GAP) - position, 0.0)
            solved[held, 3:5] = np.clip(solved[held, 3:5], low / delta, high / delta)


def _correct(colliders: WorldColliders, change: Floats) -> None:
    if every(slight := np.abs(change) < ROUNDING):
        return
    change[slight] = 0.0
    view, frames = colliders.view, colliders.frames
    shift, turn, push, spin = change[:, :2], change[:, 2], change[:, 3:5], change[:, 5]
    if frames:
        shift, push = frames.inward(shift), frames.inward(push)
        turn, spin = turn * frames.handedness, spin * frames.handedness
    view[Transform.position] += shift
    view[Transform.rotation] += turn
    view[Velocity.linear] += push
    view[Velocity.angular] += spin


def _noticed(
    colliders: WorldColliders, table: ProxyTable, pairs: NDArray[np.intp], pushed: NDArray[np.bool_]
) -> Pairs:
    """Each overlap, from the side of whichever of the two notices it."""
    if not len(pairs):
        return NO_PAIRS
    view, kind, rows = colliders.view, table.kind, table.rows
    one, other = pairs.T.ravel(), pairs.T[::-1].ravel()
    is_area, noticed = kind[other] == Kind.AREA, (kind[one] == Kind.RIGID) & np.concatenate((pushed, pushed))
    if some(is_area):
        senses = (kind[one] == Kind.AREA) & view[Collider.monitoring][rows[one]] & table.is_own[other]
        noticed |= senses & (~is_area | view[Collider.monitorable][rows[other]])
    noticed &= table.mask[one] & table.layer[other] != 0
    return np.array((table.entities[one], table.entities[other], is_area)).T.compress(noticed, axis=0)
