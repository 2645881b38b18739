"""How a fluid or a terrain joins physics: its plugin adds a function that finds it to `PhysicsRegistry`.

Those functions are called each tick, so what they return may be made afresh and need keep nothing.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from tidewright.ecs.scene.node import Node
from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.world.transform import Floats
from tidewright.ecs.world.vector import Point, Vector2
from tidewright.systems.physics.collider import ALL_LAYERS
from tidewright.systems.physics.immersion import Immersion


class Domain(Protocol):
    origin: Vector2
    """In the world. Lengths and heights are in metres from here."""
    side_view: bool
    """If not, it is seen from above, and its heights are towards the viewer."""

    @property
    def node(self) -> Node:
        """What signals and rays name."""

    def covers(self, points: Floats) -> NDArray[np.bool_]:
        """Which of (n, 2) points of the world are over it."""


class FluidSample(NamedTuple):
    """A fluid at n points."""

    wet: NDArray[np.bool_]
    level: Floats  # the height of the surface
    floor: Floats  # the height of what a hull would run aground on
    flow: Floats  # (n, 2) in m/s. In a side view, its y adds to the surface's rise.
    slope: Floats  # (n, 2) rise of the surface per metre


class Impact(NamedTuple):
    """A hull with a `Wake` as it falls into a fluid."""

    position: Vector2  # in the world
    size: Vector2
    mass: float
    speed: float  # downwards
    strength: float  # of its wake
    depth: float  # of the fluid there


class Fluid(Domain, Protocol):
    """Floats the hulls that it covers. Its node may declare the signals `hull_entered` and `hull_exited`."""

    density: float
    """In kg/m³."""
    rest_level: float
    """The height of the surface when it is calm."""

    @property
    def collision_layer(self) -> int:
        """It floats the hulls whose masks have one of these bits."""

    @property
    def collision_mask(self) -> int:
        """The layers whose hulls it `notices`."""

    def sample(self, points: Floats) -> FluidSample:
        """Called once a tick with every probe, and for an overlay: a row of x and a row of y."""

    def splash(self, impact: Impact) -> None: ...


class SummingFluid(Fluid, Protocol):
    """One that sums the forces on its hulls where it lies, and so is not sampled each tick."""

    def immerse(self, hulls: Immersion) -> Callable[[], NDArray[np.float32]]:
        """Starts on the `Sums`, as `Immersion.sum_on_cpu` has them. What it returns waits for them."""


def notices(mask: int, layers: Any) -> Any:
    """Whether hulls on these layers disturb a fluid, and are signalled. A full mask leaves none out."""
    return (layers & mask != 0) | (mask == ALL_LAYERS)


class Bed(NamedTuple):
    """The ground of a side view. It is the key to the cached shapes that are made from it."""

    heights: bytes  # a float32 for the middle of each cell
    cell_size: float
    thickness: float  # beneath the origin


class Terrain(Domain, Protocol):
    """A solid bed and blocks, which stop everything, and walls that hold in the bodies that it covers."""

    size: Point

    @property
    def wall_height(self) -> float:
        """In a side view, a body whose origin is higher passes the walls, unless it is afloat."""

    def walls(self) -> tuple[bool, bool, bool, bool]:
        """Whether there is one at the left, bottom, right and top."""

    def bed(self) -> Bed | None: ...

    def blocks(self) -> tuple[tuple[float, float, float, float], ...]:
        """The left, bottom, right and top of each."""


@dataclass
class PhysicsRegistry:
    fluids: list[Callable[[Tree], Iterable[Fluid]]] = field(default_factory=list)
    terrains: list[Callable[[Tree], Iterable[Terrain]]] = field(default_factory=list)


D = TypeVar("D", bound=Domain)


def fluids_of(tree: Tree) -> list[Fluid]:
    return _found(tree, tree.world.resource(PhysicsRegistry).fluids)


def terrains_of(tree: Tree) -> list[Terrain]:
    return _found(tree, tree.world.resource(PhysicsRegistry).terrains)


def _found(tree: Tree, finders: list[Callable[[Tree], Iterable[D]]]) -> list[D]:
    """In the order in which they claim bodies: of stacked side views the highest, else the last found."""
    domains = [domain for find in finders for domain in find(tree)]
    if len(domains) > 1:
        domains.sort(key=lambda one: one.origin.y * one.side_view)
    return domains[::-1]
