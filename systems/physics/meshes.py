"""Static colliders of very many parts, such as a level's tiles.

The `Collider` holds only a mesh's name, so a snapshot does not hold the parts. Whoever made the mesh keeps
it alive, and makes it again after a restore.
"""

from __future__ import annotations

from weakref import WeakValueDictionary

from tidewright.ecs.world.component import DenseComponent
from tidewright.ecs.world.errors import StateError
from tidewright.systems.physics.geometry import Geometry, Part

PREFIX = "mesh "
_meshes: WeakValueDictionary[str, Geometry] = WeakValueDictionary()


class MeshCollider(DenseComponent):
    """Marks a collider whose parts the solver places only while something is near it."""


def name_of(mesh: Geometry) -> str:
    return f"{PREFIX}{mesh.digest:x}"


def mesh_of(parts: list[Part]) -> Geometry:
    mesh = Geometry(tuple(parts))
    return _meshes.setdefault(name_of(mesh), mesh)


def mesh_named(name: str) -> Geometry:
    if (mesh := _meshes.get(name)) is None:
        raise StateError("A collider has the shapes of tiles that no TileMapLayer has now.")
    return mesh


NO_MESH = mesh_of([])
