"""A tree's tables, shapes and terrain, bundled as the kernels take them."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tidewright.ecs.scene.internal import entity_of
from tidewright.ecs.scene.node import Node
from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.world import guard
from tidewright.ecs.world.component import Column, DenseComponent, columns_of
from tidewright.ecs.world.kernels import lasting
from tidewright.ecs.world.transform import DISABLED, MOVED_ELSEWHERE, PARENT, PARENT_ROW, Transform, Velocity
from tidewright.systems.physics import terrain
from tidewright.systems.physics.body import Body
from tidewright.systems.physics.collider import Collider
from tidewright.systems.physics.footing import Footing
from tidewright.systems.physics.hull import Drag, Hull, Planing, Wake, WaveDrift
from tidewright.systems.physics.kernels.accelerating import Forces
from tidewright.systems.physics.kernels.hull_records import Fittings, Hulls, Wakes
from tidewright.systems.physics.kernels.queries import Hit, Scene
from tidewright.systems.physics.kernels.records import (
    UNKNOWN_SHAPE,
    Colliders,
    Corner,
    Dynamics,
    Footings,
    Ground,
    Proxy,
    Transforms,
)
from tidewright.systems.physics.library import ShapeLibrary
from tidewright.systems.physics.meshes import MeshCollider
from tidewright.systems.physics.protocols import Terrain, terrains_of

NO_GROUND = Ground.zeros(0)
_BUNDLES = "transforms", "colliders", "dynamics", "footings", "hulls", "wakes", "fittings", "forces"


class Columns:
    """A resource, which is not saved. Call `current` before each use."""

    def __init__(self, tree: Tree) -> None:
        self._tree, self._tables = tree, tree.world.store.tables
        self._entities: object = None
        self._revision = -1
        self._scene: Scene | None = None
        self._room: tuple[Any, Any, Any] = Proxy.zeros(64), Corner.zeros(512), Hit.zeros(64)
        self.library = ShapeLibrary()
        self.stale: dict[Node, Callable[[], None]] = {}
        """The nodes whose shapes have changed, each with what brings its collider up to date."""

    def current(self) -> Columns:
        if self.stale:
            self.gather_stale()
        if self._revision != self._tables.revision:
            if self._entities is not self._tables.entities:  # they have all been laid out again
                self._bundle()
            rows = self._tables.table(Collider).span
            self._revision, self.span, self._scene = self._tables.revision, (rows.start, rows.stop), None
        return self

    def rows(self) -> NDArray[np.intp]:
        """Those of the colliders that are in the physics."""
        span, transforms = slice(*self.span), self._tables.table(Transform)
        held = self._tables.table(Collider).present[span] & transforms.present[span]
        held &= (self._tables.entities[span] > 0) & ~self._tables.arrays[DISABLED][span]
        return held.nonzero()[0] + span.start

    def gather_stale(self) -> None:
        with guard.read_only(""):  # the change itself was allowed
            while self.stale:
                self.stale.popitem()[1]()

    def learn_shapes(self) -> None:
        """For when a kernel has met a shape that the library lacks."""
        held = self._tables.table(Collider).present[: self._tables.count]
        self.library.trim()
        self.library.learn(np.unique(self._tables.column(Collider._shapes)[held]).tolist())

    def grounds(self, terrains: Iterable[Terrain], walls: bool) -> Any:
        """In order of key."""
        rows = []
        for one in sorted(terrains, key=lambda one: entity_of(one.node)):
            pieces = terrain.ground_of(one), terrain.walls_of(one) if walls else None
            for wall, geometry in enumerate(pieces):
                if geometry and geometry.parts:
                    rows.append((entity_of(one.node), self.library.slot_of(geometry), *one.origin, wall))
        return np.array(rows, Ground.dtype) if rows else NO_GROUND

    def scene(self) -> Scene:
        """For a query. If that fails, call `mend` and ask again."""
        self.current()
        terrains = terrains_of(self._tree)
        grounds = self.grounds(terrains, walls=False) if terrains else NO_GROUND
        scene = self._scene
        if scene is None or scene.grounds is not grounds or scene.library is not self.library.arrays:
            tables = self.transforms, self.colliders, self.library.arrays
            scene = self._scene = lasting(Scene(*tables, grounds, *self._room, *self.span))
        return scene

    def mend(self, failure: int) -> None:
        if failure == UNKNOWN_SHAPE:
            self.learn_shapes()
        else:
            count = 4 * len(self._room[0])
            self._room, self._scene = (Proxy.zeros(count), Corner.zeros(8 * count), Hit.zeros(count)), None

    def _bundle(self) -> None:
        def arrays(*wanted: Column[Any, Any] | type[DenseComponent]) -> list[Any]:
            """A type of component stands for which rows have it."""
            table = self._tables.table
            return [
                table(one.owner).arrays[one.name] if isinstance(one, Column) else table(one).present
                for one in wanted
            ]

        self._entities = entities = self._tables.entities
        pose = Transform.position, Transform.rotation, Transform.scale
        self.transforms = Transforms(entities, *arrays(Transform, *pose, PARENT, PARENT_ROW, DISABLED))
        self.colliders = Colliders(
            *arrays(Collider, Collider.layer, Collider.mask, Collider.sensor, Collider._shapes)
        )
        self.dynamics = Dynamics(
            *arrays(Velocity, Velocity.linear, Velocity.angular, MOVED_ELSEWHERE),
            *arrays(Body, Body.mass, Body.inertia, Body._gyration_squared),
            *arrays(Body._acceleration, Body._angular_acceleration, Body.linear_damp),
            *arrays(Collider.center_of_mass, Collider.friction, Collider.bounce),
            *arrays(Collider.freeze, Collider.lock_rotation, Collider._character),
            *arrays(Collider.can_sleep, Collider.sleeping, Collider._still),
            *arrays(Body._shape_mass, Body._mass_scale, Body._fits_hull),
            *arrays(Hull._boxed, Hull._carried, Hull._carried_inertia),
        )
        self.footings = Footings(*arrays(*(getattr(Footing, f"_{name}") for name in Footings._fields)))
        self.in_water, self.monitoring, self.monitorable, self.is_mesh = arrays(
            Hull.in_water, Collider.monitoring, Collider.monitorable, MeshCollider
        )
        named = {name.lstrip("_"): column for name, column in columns_of(Hull).items()}
        self.hulls = Hulls(*arrays(Hull, *(named[name] for name in Hulls._fields[1:])))
        hidden = (getattr(Wake, f"_{name}") for name in Wakes._fields[2:])
        self.wakes = Wakes(*arrays(Wake, Wake.strength, *hidden))
        self.fittings = Fittings(
            *arrays(Drag.along, Drag.across, Drag.quadratic, WaveDrift.gain, Planing.slope, Planing.trim),
            *arrays(Body.force, Body.torque),
        )
        self.forces = Forces(*arrays(Body.force, Body.torque, Body.gravity_scale, Body.angular_damp))
        for name in _BUNDLES:
            setattr(self, name, lasting(getattr(self, name)))
