"""The node that puts pouring liquid in a scene."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np
from numpy.typing import ArrayLike

from tidewright.ecs.scene.internal import check_writable, is_simulated
from tidewright.ecs.scene.node2d import Node2D, global_pose
from tidewright.ecs.scene.signal import Signal
from tidewright.ecs.scene.units import Metres, Quantity
from tidewright.ecs.world.color import ColorLike
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.registry import transient
from tidewright.ecs.world.transform import Floats
from tidewright.ecs.world.vector import Point, Vector2
from tidewright.systems.gpu.backend import FluidBackend
from tidewright.systems.liquid import settings, starts
from tidewright.systems.liquid.readings import LiquidReading, read
from tidewright.systems.liquid.sleep import TIME_TO_SLEEP
from tidewright.systems.liquid.solver import filling, saving
from tidewright.systems.liquid.solver.choice import device_for
from tidewright.systems.liquid.solver.records import (
    BLAST,
    DYE,
    MOST_PARTICLES,
    PER_CELL,
    STIR,
    Particle,
)
from tidewright.systems.liquid.solver.scenery import Solids, solids_near
from tidewright.systems.liquid.solver.tank import SKY, Tank
from tidewright.systems.liquid.zones import Disturbance
from tidewright.systems.physics.collider import ALL_LAYERS
from tidewright.systems.physics.motions import colliders_at_rest
from tidewright.systems.physics.shapes import number, pair
from tidewright.systems.storage.files import Files

LIQUIDS = "_liquids"
GRID_PROPERTIES = "size", "cell_size", "start_file", "level"


class Liquid2D(Node2D):
    """Liquid that pours, seen from the side, in a walled region. It flows round bodies, and pushes them.

    The node is at the region's lower left. It may be moved, but not rotated or scaled. Methods take points
    of the world. The grid is made on entering a tree, from the properties up to `level`.
    """

    size: Metres[Point] = Vector2(32.0, 18.0)
    cell_size: Metres[float | None] = None
    """A cell holds four particles. By default it suits the size, and is at most 0.25 m."""
    start_file: str | None = None
    """Liquid that the editor kept, in place of filling up to `level`."""
    level: Metres[float] = 0.0
    """It starts filled to this height, round whatever is there on its first tick."""

    density: Annotated[float, Quantity("kg/m³", 1, 1e5)] = 1000.0
    viscosity: Annotated[float, Quantity("m²/s", 0)] = 0.0
    """0.05 looks like oil, 1 like honey and 10 like lava."""
    open_edges: Sequence[str] = ()
    """Those of "left", "right", "bottom" and "top" that have no wall."""
    max_particles: int | None = None
    """By default, as many as fill the region."""
    collision_layer: int = 1
    """A body feels it only if its `collision_mask` has one of these layers."""
    collision_mask: int = ALL_LAYERS
    """The layers whose bodies it flows round, and signals."""

    shallow_color: ColorLike = "#6fd6cf"
    deep_color: ColorLike = "#12476b"
    show_sky: bool = True
    """Whether a sky is drawn behind everything. Turn it off if you draw your own."""
    show_walls: bool = True
    """Whether the region's floor and sides are drawn, just outside it."""

    hull_entered = Signal[int]()
    """Carries the entity of a hull that has touched this liquid."""
    hull_exited = Signal[int]()
    limit_reached = Signal[()]()
    """A tap has stopped, because there are `max_particles`."""

    _tank: Tank | None = transient(None)
    _waiting: list[tuple[Any, ...]] = transient([])  # fills that were asked for outside a tree
    _disturbances: list[Disturbance] = []
    _drains: list[Any] = []  # those of the last step, in order
    _unplaced: int = 0  # the first particles, made before the rest of the scene may have entered
    _last_origin: Vector2 | None = None
    _still: float = 0.0  # seconds
    _surroundings: Floats | None = None  # as they were when it became still

    def __setattr__(self, name: str, value: Any) -> None:
        value = settings.checked(self, name, value)
        if self._tank is not None and name in GRID_PROPERTIES and value != getattr(self, name):
            raise InvalidValueError(f"{name} of {self!r} was used to make its grid; make a new Liquid2D.")
        if self._tank is not None and name == "viscosity":
            settings.check_viscosity(self, value, self._tank.cell)
        super().__setattr__(name, value)

    @property
    def sleeping(self) -> bool:
        """Whether it has come to rest, and so costs almost nothing. Whatever could move it wakes it."""
        return self._still >= TIME_TO_SLEEP

    @property
    def particle_count(self) -> int:
        return self._finished().count

    @property
    def volume(self) -> float:
        """In m³, as if it were 1 m broad."""
        return self.particle_count * self._finished().particle_volume

    @property
    def lost_volume(self) -> float:
        """The m³ that have left by its open edges."""
        return self._finished().lost * self._finished().particle_volume

    @property
    def positions(self) -> Floats:
        """A copy of where the particles are in the world, as (n, 2). Their order changes when any leaves."""
        particles = self._finished().particles()
        cells = np.stack((particles["x"], particles["y"]), axis=1)
        return np.asarray(self._finished().to_metres(cells) + self.global_position)

    @property
    def velocities(self) -> Floats:
        """In m/s, in the same order."""
        particles = self._finished().particles()
        cells = np.stack((particles["vx"], particles["vy"]), axis=1, dtype=np.float64)
        return np.asarray(cells * self._finished().speed_unit)

    def fill(
        self, rect: tuple[Point, Point], color: ColorLike | None = None, velocity: Point = (0, 0)
    ) -> None:
        """Add liquid in a `Rect2`, wherever there is neither a body nor liquid already."""
        check_writable(self)
        low, high = settings.corners(rect)
        dye, velocity = settings.dye_of(color), pair("velocity", velocity, -1e3, 1e3, " m/s")
        if self._tank is None:
            self._waiting.append((rect, color, velocity))
        else:
            self._fill((*(low - self._origin()), *(high - self._origin())), dye, velocity)

    def volume_in(self, rect: tuple[Point, Point]) -> float:
        """The m³ within a `Rect2`."""
        (low, high), places = settings.corners(rect), self.positions
        return int(((places >= low) & (places < high)).all(axis=1).sum()) * self._finished().particle_volume

    def erase(self, rect: tuple[Point, Point] | None = None) -> None:
        """Take away the liquid in a `Rect2`, or all of it."""
        check_writable(self)
        tank, (low, high) = self._finished(), settings.corners(rect or ((-1e9, -1e9), (2e9, 2e9)))
        places = self.positions
        self._keep(~((places >= low) & (places <= high)).all(axis=1))
        fields, origin = tank.fields(), self._origin()
        x, y = (tank.to_metres(np.arange(count) + 0.5) for count in (tank.columns, tank.rows))
        x, y = x + origin.x, y[:, None] + origin.y
        filling.mark_dry(tank, fields, (x >= low.x) & (x <= high.x) & (y >= low.y) & (y <= high.y))

    def explode(self, position: Point, radius: float = 1.5, speed: float = 10.0) -> None:
        """Throw the liquid in a disc outwards at `speed` m/s, which opens a hollow and shoves the rest."""
        speed = number("speed", speed, 0, 1e3, " m/s")
        self._disturb(BLAST, position, radius, strength=speed)

    def stir(self, position: Point, radius: float, velocity: Point) -> None:
        """Give the liquid in a disc this velocity, once."""
        self._disturb(STIR, position, radius, strength=1.0, velocity=pair("velocity", velocity, -1e3, 1e3))

    def pour_dye(self, position: Point, radius: float, color: ColorLike) -> None:
        """Colour the liquid in a disc. The colour's alpha is its strength, so a clear one washes it out."""
        self._disturb(DYE, position, radius, dye=settings.dye_of(color))

    def sample(self, position: Point) -> LiquidReading:
        """One reading."""
        wet, surface, depth, velocity, pressure, inside = self.sample_points([pair("position", position)])
        found = float(surface[0]), float(depth[0]), Vector2(*velocity[0].tolist()), float(pressure[0])
        return LiquidReading(bool(wet[0]), *found, bool(inside[0]))

    def sample_points(self, points: ArrayLike) -> LiquidReading:
        """A reading whose members are arrays, with a row for each of (n, 2) points."""
        return read(self._finished(), settings.points_of(points), self._origin(), self.density)

    def _disturb(self, kind: int, position: Point, radius: float, **more: Any) -> None:
        check_writable(self)
        self._finished()
        place, radius = pair("position", position) - self._origin(), number("radius", radius, 0, 1e6, " m")
        self._disturbances.append(Disturbance(kind, place, radius, **more))

    def _fill(self, box: tuple[float, ...], dye: int, velocity: Point) -> None:
        tank = self._finished()
        across, up = filling.lattice(tank, *box)
        if len(across) * len(up) > MOST_PARTICLES:
            raise self._too_many(len(across) * len(up))
        points = filling.empty_places(tank, across, up)
        points = points[self._has_room(points)]
        if len(points) > self._room():
            raise self._too_many(tank.count + len(points))
        self._still = 0.0
        tank.add(points, velocity, dye)
        filling.mark_wet(tank, points)

    def _too_many(self, count: int) -> InvalidValueError:
        return InvalidValueError(
            f"{self!r} would have {count:,} particles, and may have {self._limit():,}. "
            "Fill less, or give it a larger cell_size."
        )

    def _limit(self) -> int:
        tank = self._finished()
        whole = PER_CELL * (tank.columns - 2) * (tank.rows - 2)
        return min(whole, MOST_PARTICLES) if self.max_particles is None else self.max_particles

    def _room(self) -> int:
        return max(self._limit() - self._finished().count, 0)

    def _has_room(self, points: Floats) -> Any:
        tank, solids = self._finished(), self._solids(colliders_at_rest(self.get_tree()))
        tank.open_edges = tuple(self.open_edges)
        return tank.has_room(points, solids, self._origin())

    def _keep(self, kept: Any) -> None:
        self._still = 0.0
        self._unplaced = int(np.count_nonzero(kept[: self._unplaced]))
        self._finished().replace(self._finished().particles()[kept].view(Particle.dtype))

    def _solids(self, states: Any) -> Solids:
        (x, y), (width, height), margin = self._origin(), self.size, 2 * self._finished().cell
        box = (
            x - margin,
            y - margin,
            x + width + margin,
            y + height * (SKY if "top" in self.open_edges else 1) + margin,
        )
        return solids_near(self.get_tree().world, states, box, self.collision_layer, self.collision_mask)

    def _finished(self) -> Tank:
        if self._tank is None:
            raise InvalidValueError(f"{self!r} has no liquid until it enters a tree.")
        self._tank.finish()
        return self._tank

    def _origin(self) -> Vector2:
        pose = global_pose(self)
        if pose.rotation or pose.scale != (1, 1):
            raise InvalidValueError(
                f"{self!r} cannot be rotated or scaled, by itself or by a parent. "
                "Set its size, or turn gravity and the camera."
            )
        return pair(f"the position of {self!r}", pose.position, -1e9, 1e9, " m")

    def _attached(self) -> None:
        super()._attached()
        if not is_simulated(self):
            raise InvalidValueError(
                f"{self!r} is simulated, so it cannot be cosmetic, or under a node that is."
            )
        self.add_to_group(LIQUIDS)
        if not self._entering:  # a restore takes it as it was saved
            return
        self._origin()
        if self._tank is None:
            tank = self._build()
            if self.start_file:
                path = self.get_tree().world.resource(Files).find(self.start_file)
                starts.begin_from(tank, starts.read_liquid(path, self.start_file), self._limit())
            else:
                self._fill((0, 0, math.inf, self.level), 0, (0, 0))
            while self._waiting:
                self.fill(*self._waiting.pop(0))
            self._unplaced = self.particle_count

    def _build(self) -> Tank:
        cell = settings.cell_for(self, self.size, self.cell_size, self.viscosity)
        settings.check_viscosity(self, self.viscosity, cell)
        self.cell_size = cell
        device = device_for(self.get_tree().world.resource(FluidBackend).name)
        self._tank = Tank(device, self.size, cell)
        return self._tank

    def _save_state(self) -> Any:
        return saving.state_of(self._finished())

    def _load_state(self, state: Any) -> None:
        tank = self._tank
        if tank is None or (tank.size, tank.cell) != (self.size, self.cell_size):
            self._tank = None
            tank = self._build()
        saving.restore(tank, state)
