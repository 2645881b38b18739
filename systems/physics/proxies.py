"""What each of pymunk's bodies is made from. It is worked out again only when a column has changed."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from tidewright.ecs.world.arrays import every, some
from tidewright.ecs.world.transform import Floats, Velocity
from tidewright.ecs.world.vector import Vector2
from tidewright.systems.physics import terrain
from tidewright.systems.physics.body import Body
from tidewright.systems.physics.collider import ALL_LAYERS, DEFAULT_FRICTION, Collider, geometry_of
from tidewright.systems.physics.hull import Hull
from tidewright.systems.physics.world_colliders import Kind, WorldColliders

# A key is an entity times ROLES, plus which of the entity's pymunk bodies it is.
OWN, SHADOW, GROUND, WALLS = range(ROLES := 4)
# The columns of a body's row. A change before MASS makes the pymunk body anew.
KIND, LAYER, MASK, SHAPES, WIDE, TALL, FRICTION, BOUNCE, MASS, INERTIA = range(10)
_WATCHED = (
    *(Collider._shapes, Collider.layer, Collider.mask, Collider.friction, Collider.bounce),
    *(Collider.freeze, Collider.lock_rotation, Collider.sensor, Collider._character),
    *(Body.mass, Body.inertia, Body._gyration_squared),
)


class BodyRows:
    """A row for each collider, and what else follows from the same columns."""

    def __init__(self, colliders: WorldColliders) -> None:
        view, kinds = colliders.view, colliders.kinds()
        self.rigid = rigid = kinds == Kind.RIGID
        self.any_rigid, self.any_area = some(rigid), some(kinds == Kind.AREA)
        self.any_held = some(view[Collider.freeze] | view[Collider.lock_rotation])
        self.finite = every(np.isfinite(colliders.scale))
        self.walled = rigid & (view[Collider.mask] & terrain.TERRAIN_LAYER > 0)
        self.rows: Floats = np.ones((len(view), 10))
        if self.any_rigid or self.any_area:
            self._fill(colliders, kinds)
        self._made_from = _fingerprint(colliders)  # last, as filling may set a column

    def fit(self, colliders: WorldColliders) -> bool:
        return self._made_from == _fingerprint(colliders)

    def _fill(self, colliders: WorldColliders, kinds: NDArray[np.int64]) -> None:
        view, rigid, rows = colliders.view, self.rigid, self.rows
        rows[:, KIND], rows[:, SHAPES] = kinds, view[Collider._shapes]
        rows[:, WIDE : TALL + 1] = colliders.scale
        rows[:, LAYER], rows[:, MASK] = view[Collider.layer] & ALL_LAYERS, view[Collider.mask] & ALL_LAYERS
        rows[:, FRICTION], rows[:, BOUNCE] = view[Collider.friction], view[Collider.bounce]
        if some(bare := rigid & ~colliders.view.having(Hull)):  # buoyancy measures those with a hull
            shapes, which = np.unique(view[Collider._shapes][bare], return_inverse=True)
            gyration = np.array([geometry_of(one).gyration_squared for one in shapes.tolist()])[which]
            stretch = np.maximum((colliders.scale[bare] ** 2).mean(axis=1), 1e-6)
            view.where(bare)[Body._gyration_squared] = gyration * stretch
        mass, inertia = view[Body.mass], view[Body.inertia]
        inertia = np.where(inertia > 0, inertia, mass * view[Body._gyration_squared])
        inertia[view[Collider.lock_rotation]] = np.inf
        rows[:, MASS][rigid], rows[:, INERTIA][rigid] = mass[rigid], inertia[rigid]


def _fingerprint(colliders: WorldColliders) -> list[bytes]:
    arrays = colliders.view.entities, colliders.scale, *map(colliders.view.having, (Velocity, Body, Hull))
    return colliders.view.fingerprint(_WATCHED) + [array.tobytes() for array in arrays]


class ProxyTable:
    """The colliders with their shadows and the terrain, in order of key. It follows from its arguments."""

    def __init__(self, entities: NDArray[np.int64], settings: Floats, pieces: list[int]) -> None:
        self._made_from = entities.tobytes(), settings.tobytes(), pieces
        shadowed, own = _shadowed(settings), entities * ROLES
        keys = np.concatenate((own, own[shadowed] + SHADOW, np.array(pieces, np.int64)))
        order = np.argsort(keys)
        self.rows = np.concatenate((np.arange(len(own)), shadowed, np.zeros(len(pieces), np.intp)))[order]
        """Of the colliders, and 0 for terrain."""
        self.keys, self.settings = keys[order], settings[self.rows]
        self.entities, roles = np.divmod(self.keys, ROLES)
        self.is_own, self.own = roles == OWN, np.flatnonzero(roles == OWN)
        self._terrain_rows = np.flatnonzero(roles >= GROUND).tolist()
        self.settings[roles == SHADOW, KIND] = Kind.SHADOW
        ground = Kind.STATIC, terrain.TERRAIN_LAYER, 0, 0, 1, 1, DEFAULT_FRICTION, 0, 1, 1
        self.settings[roles >= GROUND] = ground
        self.settings[roles == WALLS, FRICTION] = 0.0  # or a hull could hang on one as the fluid fell
        self.kind, self.layer, self.mask = self.settings[:, : MASK + 1].astype(np.int64).T

    def fits(self, entities: NDArray[np.int64], settings: Floats, pieces: list[int]) -> bool:
        return self._made_from == (entities.tobytes(), settings.tobytes(), pieces)

    def motion_of(self, own_motion: Floats, origins: dict[int, Vector2]) -> Floats:
        """`origins` has the position of each terrain, by its entity."""
        motion = own_motion.take(self.rows, 0)
        for row in self._terrain_rows:
            motion[row] = (*origins[self.entities.item(row)], 0, 0, 0, 0, 0, 0)
        return motion


def _shadowed(settings: Floats) -> NDArray[np.intp]:
    """The rigid bodies that are noticed by another which they do not notice, so it cannot move them."""
    rows = np.flatnonzero(settings[:, KIND] == Kind.RIGID)
    bits = settings[rows, LAYER : MASK + 1].astype(np.int64)
    if (bits == bits[:1]).all():
        return rows[:0]
    filters, which = np.unique(bits[:, 0] << 32 | bits[:, 1], return_inverse=True)
    notices = (filters[:, None] & ALL_LAYERS) & (filters >> 32) != 0
    return np.asarray(rows[(notices & ~notices.T).any(axis=0)[which]])
