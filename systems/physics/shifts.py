"""Tells the bodies that a script has shifted along with their fluid that nothing has happened."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tidewright.ecs.scene.internal import entity_of
from tidewright.ecs.scene.node2d import global_poses, parent_poses
from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.world.transform import Transform
from tidewright.ecs.world.vector import Vector2
from tidewright.systems.physics.collider import Collider
from tidewright.systems.physics.contacts import Contacts, records
from tidewright.systems.physics.footing import Footing
from tidewright.systems.physics.hull import FLUID_ENTITY, Hull
from tidewright.systems.physics.kernels.bodies import FARTHEST, TERRAIN_KEYS
from tidewright.systems.physics.kernels.records import Manifold, Memory
from tidewright.systems.physics.protocols import Domain

TOLERANCE = 1e-6
"""Metres by which two shifts may differ and be the same."""


def shift_with(tree: Tree, domains: Sequence[Domain], offset: Vector2) -> None:
    """Call before the hulls are read, with all that have moved by `offset` since the last tick."""
    behind = _shift_contacts(tree, domains, offset)
    _shift_footings(tree, offset)
    hulls = tree.world.view(Hull)
    over = np.isin(hulls[FLUID_ENTITY], [entity_of(one.node) for one in domains if one.side_view])
    hulls[Hull.water_level] += offset.y * (over & ~np.isin(hulls.entities, behind))


def _shift_footings(tree: Tree, offset: Vector2) -> None:
    """Or a character that was shifted after its last slide would be carried as far again by its floor."""
    characters = tree.world.view(Transform, Footing)
    moved = characters[Transform.position] - characters[Footing._place]
    moved *= (np.abs(moved - offset) < TOLERANCE).all(axis=1, keepdims=True)
    characters[Footing._anchor] += moved
    characters[Footing._place] += moved


def _shift_contacts(tree: Tree, domains: Sequence[Domain], offset: Vector2) -> NDArray[np.int64]:
    """Move what the contact solver remembers. Returns the rigid bodies that stayed behind."""
    contacts, colliders = tree.world.resource(Contacts), tree.world.view(Transform, Collider)
    memory_rows, manifold_rows = contacts._memories.copy(), contacts._manifolds.copy()
    memories, manifolds = records(memory_rows, Memory), records(manifold_rows, Manifold)
    entities, known, rows = np.intersect1d(memories["key"], colliders.entities, return_indices=True)
    last, local = memories[known], colliders[Transform.position][rows]
    place = global_poses(colliders, parent_poses(tree, colliders)).position[rows]
    rigid = last["local_x"] != FARTHEST
    along = (np.abs(place - np.column_stack((last["x"], last["y"])) - offset) < TOLERANCE).all(axis=1)
    along &= ~rigid | (local[:, 0] != last["local_x"]) | (local[:, 1] != last["local_y"])
    if (along & rigid).any():  # or else it moves as a platform does, and carries them
        for axis, name in enumerate("xy"):
            memories[name][known[along]] = place[along, axis]
            memories[f"local_{name}"][known[along & rigid]] = local[along & rigid, axis]
        keys = entities[along].tolist()
        for domain in domains:
            keys += (pieces := [TERRAIN_KEYS + 2 * entity_of(domain.node) + wall for wall in (0, 1)])
            ground = np.isin(memories["key"], pieces)
            memories["x"][ground], memories["y"][ground] = domain.origin
        both = np.isin(manifolds["key_a"], keys) & np.isin(manifolds["key_b"], keys)
        for name, distance in zip(("x1", "y1", "x2", "y2"), (*offset, *offset), strict=True):
            manifolds[name][both] += distance
        contacts._memories, contacts._manifolds = memory_rows, manifold_rows
    return np.asarray(entities[rigid & ~along], np.int64)
