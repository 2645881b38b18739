"""The node that puts simulated water in a scene."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Annotated, Any, Generic, NamedTuple, Self, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tidewright.ecs.scene.internal import check_writable, is_simulated
from tidewright.ecs.scene.node2d import Node2D, global_pose
from tidewright.ecs.scene.signal import Signal
from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.scene.units import Metres, MetresPerSecond, Quantity, Seconds
from tidewright.ecs.world.color import Color, ColorLike
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.registry import register, transient
from tidewright.ecs.world.vector import Point, Vector2
from tidewright.systems.gpu.backend import FluidBackend
from tidewright.systems.physics.body import SEEN_FROM_ABOVE
from tidewright.systems.physics.collider import ALL_LAYERS
from tidewright.systems.physics.objects import check_bits
from tidewright.systems.storage.files import Files
from tidewright.systems.water.settling import rough_flow
from tidewright.systems.water.solver import Water, bed_from_image
from tidewright.systems.water.solver.checks import MAX_HEIGHT, MAX_SIDE, flag, number, pair
from tidewright.systems.water.solver.edges import EDGE_TYPES, Edge, Gauge, Source, Wall
from tidewright.systems.water.starts import begin_from, read_water

T = TypeVar("T")
GRID_PROPERTIES = (
    "side_view",
    "size",
    "cell_size",
    "level",
    "bed",
    "bed_range",
    "initial_depth",
    "initial_velocity",
    "start_file",
    "start_flowing",
    "settling_cell_size",
)
WATERS, COSMETIC_WATERS = "_waters", "_cosmetic_waters"
SIDE_VIEW_LEVEL, TOP_DOWN_LEVEL = 5.0, 1.5
RIM_WIDTH = 0.2
"""Metres. A rim's walls stand outside the grid."""
FLOOR_SLACK = 0.02
"""Metres beneath a side view that count as in it, for a body whose origin is at its feet."""
_settles = ContextVar("settles", default=True)

for _kind in (*EDGE_TYPES.values(), Source, Gauge):
    register(_kind)


class _Values(NamedTuple):
    surface: float
    depth: float
    velocity: Vector2


class WaterReading(_Values):
    """The `surface`, `depth` and `velocity` at one point, as a tuple.

    `surface` is a world y in a side view, and a height from above.
    """

    inside: bool = True
    """Whether the point is within its sides, floor and top. If not, the rest is the nearest edge's."""


class Setting(Generic[T]):
    """A property that the solver holds once there is one, so that it may be changed at any time."""

    def __init__(self, default: T) -> None:
        self.default = default

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    @overload
    def __get__(self, node: None, owner: type) -> Self: ...
    @overload
    def __get__(self, node: Water2D, owner: type) -> T: ...
    def __get__(self, node: Water2D | None, owner: type) -> Any:
        if node is None:
            return self
        solver = node._solver
        return getattr(solver, self.name) if solver else node._settings.get(self.name, self.default)

    def __set__(self, node: Water2D, value: T) -> None:
        if node._solver:
            setattr(node._solver, self.name, value)
        else:
            node._settings[self.name] = value


class Roughness(Setting[Any], Generic[T]):
    """A setting that may also name an image. As `bed` does, it then reads as the name."""

    def __get__(self, node: Water2D | None, owner: type) -> Any:
        if node is not None and node._images and self.name in node._images:
            return node._images[self.name]
        return super().__get__(node, owner)

    def __set__(self, node: Water2D, value: Any) -> None:
        images = {name: image for name, image in (node._images or {}).items() if name != self.name}
        if isinstance(value, str):
            images[self.name] = value
            value = node._shades(value, self.name, node._solver.shape) if node._solver else self.default
        super().__set__(node, value)
        if images or node._images:
            node._images = images


@contextmanager
def unsettled() -> Iterator[None]:
    """Waters that are made meanwhile skip `start_flowing`. The editor has their flow already."""
    token = _settles.set(False)
    try:
        yield
    finally:
        _settles.reset(token)


class Water2D(Node2D):
    """Simulated water, seen from above or from the side. Every `Hull` over it floats on it.

    The node is at the water's lower left. It may be moved, but not rotated or scaled. Methods take points
    of the world. The grid is made on entering a tree, from the properties up to `settling_cell_size`.
    """

    side_view: bool = False
    size: Metres[Point] = Vector2(32.0, 18.0)
    """A `bed` array sets it. A side view's walls end at the height given, if that is over `level`."""
    cell_size: Metres[float] = 0.25
    level: Metres[float | None] = None
    """The height of the surface at rest, in metres. By default 5 in a side view, and 1.5 from above."""
    bed: ArrayLike | str | None = transient(None)
    """Heights in metres as (rows, columns) from the lower left, or a greyscale image. None is flat."""
    bed_range: Metres[Point] = (0.0, 3.0)
    """The heights of an image's black and white, in metres."""
    initial_depth: ArrayLike | None = transient(None)
    """In metres, in place of filling up to `level`."""
    initial_velocity: ArrayLike | None = transient(None)
    start_file: str | None = None
    """Water that the editor kept, in place of `level`'s, the initial arrays' and `start_flowing`'s."""
    start_flowing: bool = False
    """Whether its rivers, springs and wind have already made a steady flow."""
    settling_cell_size: Metres[float | None] = None
    """Larger cells in which `start_flowing` finds the flow, roughly but far sooner. None is `cell_size`."""

    rim: Metres[float | Point | None] = None
    """In a side view, the height of solid walls over which water spills: one, or the left and the right."""
    drains_fall: bool = True
    """In a side view, whether what the drains take falls from its underside."""

    dispersive = Setting(True)
    """Whether an impact spreads as a train of ripples, and a boat trails a V."""
    friction = Roughness[float | NDArray[np.float64] | str](0.003)
    """The bed's quadratic friction coefficient, an array of them as (rows, columns), or a greyscale image."""
    friction_range: Point = (0.0, 1.0)
    """The friction of an image's black and white."""
    manning = Roughness[float | NDArray[np.float64] | str](0.0)
    """Manning's n, an array of them, or a greyscale image. Its drag adds to `friction`."""
    manning_range: Point = (0.0, 0.2)
    """The n of an image's black and white."""
    damping = Setting[Annotated[float, Quantity("m²/s")]](0.01)
    """How quickly the shortest ripples fade, in m²/s."""
    wind = Setting[MetresPerSecond[Point]]((0.0, 0.0))
    """In m/s."""
    foaming = Setting(True)
    """Whether breaking waves and wakes make foam, which the flow then carries."""
    foam_lifetime = Setting[Seconds[float]](2.0)
    """The seconds in which foam fades to 1/e."""
    edges = Setting[Mapping[str, Edge]]({})
    """What lies beyond "left", "right", "bottom" and "top". The rest are walls."""
    sources = Setting[tuple[Source, ...]](())
    """Springs and drains, placed in the water's own metres."""
    gauges = Setting[Mapping[str, Gauge]]({})
    """By name, placed in the water's own metres. `solver.read_gauge` gives their readings."""
    marks_high_water = Setting(False)
    """Whether `solver.high_water` is kept."""

    collision_layer: int = 1
    """A body floats in it only if its `collision_mask` has one of these layers."""
    collision_mask: int = ALL_LAYERS
    """The layers whose bodies part it, make wakes and splashes in it, and are signalled by it."""

    shallow_color: ColorLike = "#6fd6cf"
    deep_color: ColorLike = "#12476b"
    color_stops: Sequence[tuple[float, ColorLike, ColorLike]] = transient(())
    """In a side view, up to 8 of (world x, shallow, deep), left to right, in place of those two colours.

    It is only for show, so `_process` may set it.
    """
    show_sky: bool = True
    """In a side view, whether a sky is drawn behind everything. A Tiled map's background colour replaces it.

    Turn it off if you draw your own, or to see the tree's `background_color`.
    """
    show_bed: bool = True
    """In a side view, whether ground and walls are drawn. If not, the water goes on down, over your art."""
    draw_below: Metres[float] = 0.0
    """In a side view, how many metres of ground there are beneath the node."""

    hull_entered = Signal[int]()
    """Carries the entity of a hull that has touched this water."""
    hull_exited = Signal[int]()

    _solver: Water | None = transient(None)
    _settings: dict[str, Any] = transient({})
    _images: dict[str, str] | None = None  # of `friction` and `manning`
    _falling: NDArray[np.float64] | None = None  # see spill.py
    _top: float = transient(math.inf)  # of a side view's walls, if it has no rim
    _parting: Any = transient(None)  # see gates.py
    _lost: float = 0.0
    _last_origin: Vector2 | None = None

    def __setattr__(self, name: str, value: Any) -> None:
        fixed = name in GRID_PROPERTIES and self._solver is not None
        if fixed and not np.array_equal(getattr(self, name), value):
            remedy = "assign to solver.bed" if name == "bed" else "make a new Water2D"
            raise InvalidValueError(f"{name} of {self!r} was used to make its grid; to change it, {remedy}.")
        if name == "rim" and isinstance(value, Sequence | np.ndarray):
            value = Vector2(*pair("rim", value, MAX_HEIGHT, "m"))
        elif name == "rim" and value is not None:
            value = number("rim", value, -MAX_HEIGHT, MAX_HEIGHT, "m")
        if name == "rim" and value is not None and self._solver is not None:
            self._check_rim(value, self._solver.bed)
        if name in ("collision_layer", "collision_mask"):
            value = check_bits(name, self, value)
        super().__setattr__(name, value)

    def _check_rim(self, rim: float | Point, bed: NDArray[np.floating]) -> None:
        if not self.side_view:
            raise InvalidValueError(f"{self!r} is seen from above, and only a side view has a rim.")
        for side, height, end in zip(
            ("left", "right"), np.broadcast_to(rim, 2), bed[0, [0, -1]], strict=True
        ):
            if np.float32(height) < np.float32(min(end, 0)):  # 0 is an open ledge, however high the bed is
                raise InvalidValueError(
                    f"The {side} rim of {self!r} is at {height:g} m, below its bed at {end:g} m. "
                    f"A rim is a height above the node; for an open ledge, use {min(end, 0):g}."
                )

    @property
    def solver(self) -> Water:
        """The `Water` behind this node, which works in metres from the node."""
        if self._solver is None:
            raise InvalidValueError(f"{self!r} has no water until it enters a tree.")
        return self._solver

    @property
    def falling_volume(self) -> float:
        """The m³ that have spilled or drained from it, and are still in the air."""
        return 0.0 if self._falling is None else math.fsum(self._falling[:, 0].tolist())

    @property
    def lost_volume(self) -> float:
        """The m³ that have fallen from it, and missed every other water."""
        return self._lost

    def splash(self, position: Point, radius: float = 1.5, depth: float = 0.5) -> None:
        """Make a crater with a rim, which keeps the volume and spreads as waves."""
        self.solver.splash(self._to_edit(position), radius, depth, foam=0.7 * self.foaming)

    def pour_dye(self, position: Point, radius: float, color: ColorLike) -> None:
        self.solver.pour_dye(self._to_edit(position), radius, Color.of(color)[:3])

    def sculpt(self, position: Point, radius: float, height: float) -> None:
        """Raise a mound on the bed by `height` metres, or dig if it is negative."""
        self.solver.sculpt(self._to_edit(position), radius, height)

    def freeze(self, position: Point, radius: float) -> None:
        """Turn a disc to ice, which reflects waves."""
        self.solver.freeze(self._to_edit(position), radius)

    def thaw(self, position: Point, radius: float) -> None:
        self.solver.thaw(self._to_edit(position), radius)

    def sample(self, position: Point) -> WaterReading:
        """One reading. For many, give `solver.sample` an array."""
        origin = self._origin()
        found = self.solver.sample(np.array([place := position - origin]))
        surface, inside = float(found.surface[0]), bool(found.inside[0])
        if self.side_view:
            inside = inside and self._bottom - FLOOR_SLACK <= place[1] <= max(self._wall_height, surface)
            surface += origin.y
        reading = WaterReading(surface, float(found.depth[0]), Vector2(*found.velocity[0].tolist()))
        reading.inside = bool(inside)
        return reading

    @property
    def _bottom(self) -> float:
        """The height of a side view's underside."""
        return min(-self.draw_below, self.solver._basin.find_obstacles().lowest)

    @property
    def _wall_height(self) -> float:
        if self.rim is not None:
            return max(self.rim) if isinstance(self.rim, tuple) else self.rim
        return self._top

    def _rims(self) -> tuple[float | None, ...]:
        """At the left and the right. Only a `Wall` has one."""
        if self.rim is None:
            return None, None
        heights = self.rim if isinstance(self.rim, tuple) else (self.rim, self.rim)
        ends = zip(heights, map(self.edges.get, ("left", "right")), strict=True)
        return tuple(height if isinstance(edge, Wall) else None for height, edge in ends)

    def _blocks(self) -> tuple[tuple[float, float, float, float], ...]:
        """The left, bottom, right and top of its rim's walls, its solid cells and its cliffs."""
        boxes = self.solver._basin.blocks()
        if not self.side_view or not (boxes or self.rim is not None):
            return boxes
        top = self._wall_height if self._wall_height < math.inf else (self.level or 0.0) + 1.0
        walls = zip((-RIM_WIDTH, self.size[0]), self._rims(), strict=True)
        spans = [(x, x + RIM_WIDTH, rim) for x, rim in walls if rim is not None]
        spans += [(left, right, top) for left, _, right, _ in boxes]
        return tuple((left, self._bottom, right, top) for left, right, top in spans if top > self._bottom)

    def _origin(self) -> Vector2:
        """Its place in the world. A cosmetic water may be turned and scaled once it is made, for show."""
        pose = global_pose(self)
        if (pose.rotation or pose.scale != (1, 1)) and (self._solver is None or is_simulated(self)):
            raise InvalidValueError(
                f"{self!r} cannot be rotated or scaled, by itself or by a parent. "
                "Set its size, or turn and zoom the camera."
            )
        return pose.position

    def _to_edit(self, position: Point) -> Vector2:
        check_writable(self)
        return Vector2(*position) - self._origin()

    def _attached(self) -> None:
        super()._attached()
        if self._entering:  # a restore takes it as it was saved
            self._origin()
            vars(self).pop("_last_origin", None)
        if self._solver is None:
            self._solver = self._build()
        if is_simulated(self):
            self.add_to_group(WATERS)
            if not self.side_view:
                self.add_to_group(SEEN_FROM_ABOVE)
        else:
            self.add_to_group(COSMETIC_WATERS)

    def _build(self) -> Water:
        if self.level is None:
            self.level = SIDE_VIEW_LEVEL if self.side_view else TOP_DOWN_LEVEL
        bed = self._bed_heights()
        if self.side_view != (len(bed) == 1):
            raise InvalidValueError(f"{self!r}: a side view's bed has one row, and any other has more.")
        if self.side_view and self.size[1] > self.level:  # or it says nothing of the walls, which have no top
            self._top = float(self.size[1])
        height = self.level if self.side_view else len(bed) * self.cell_size
        self.size = Vector2(bed.shape[1] * self.cell_size, height)
        depth = np.maximum(self.level - bed, 0.0) if self.initial_depth is None else self.initial_depth
        names = [name for name, value in vars(Water2D).items() if isinstance(value, Setting)]
        settings = {name: getattr(self, name) for name in names}
        settings |= {name: self._shades(one, name, bed.shape) for name, one in (self._images or {}).items()}
        backend = self.get_tree().world.resource(FluidBackend).name
        water = Water(bed, depth, self.cell_size, None, self.initial_velocity, backend=backend, **settings)
        if self.rim is not None:
            self._check_rim(self.rim, water.bed)
        if self.start_file:
            path = self.get_tree().world.resource(Files).find(self.start_file)
            begin_from(water, read_water(path, self.start_file, self.side_view, bed.size))
            return water
        if not flag("start_flowing", self.start_flowing):
            return water
        coarse = self.settling_cell_size
        coarse = None if coarse is None else number("settling_cell_size", coarse, self.cell_size, 1e6, "m")
        if not _settles.get():
            return water
        if coarse is None:
            water.settle()
            return water
        depth, velocity = rough_flow(water, round(coarse / self.cell_size))
        flowing = Water(bed, depth, self.cell_size, None, velocity, backend=backend, **settings)
        flowing._basin.cpu.boundaries = water._basin.cpu.boundaries  # a sea rests at the still level
        water.release()
        return flowing

    def _bed_heights(self) -> NDArray[np.floating]:
        if self.bed is not None and not isinstance(self.bed, str):
            return np.atleast_2d(np.asarray(self.bed))
        sides = self.size[:1] if self.side_view else self.size
        if not all(0 < length < math.inf for length in (self.cell_size, *sides)):
            raise InvalidValueError(f"{self!r}: size and cell_size must be above 0 m.")
        columns, rows = (max(2, round(side / self.cell_size)) for side in self.size)
        rows = 1 if self.side_view else rows
        if max(rows, columns) > MAX_SIDE:
            raise InvalidValueError(
                f"{self!r} would be {columns}x{rows} cells; the most is {MAX_SIDE} a side."
            )
        if self.bed is None:
            return np.zeros((rows, columns), np.float32)
        return self._shades(self.bed, "bed", (rows, columns))

    def _shades(self, image: str, name: str, shape: tuple[int, ...]) -> NDArray[np.floating]:
        low, high = pair(f"{name}_range", getattr(self, f"{name}_range"))
        path = self.get_tree().world.resource(Files).find(image)
        return bed_from_image(path, low, high, shape=(shape[0], shape[1]))

    def _save_state(self) -> Any:
        return self.solver._state(banded=True) | ({"top": self._top} if self._top < math.inf else {})

    def _load_state(self, state: Any) -> None:
        state = dict(state)
        self._top = number("top", state.pop("top", math.inf), high=math.inf)
        if self._solver is None:
            self._solver = Water.from_state(state, self.get_tree().world.resource(FluidBackend).name)
        else:
            self._solver.set_state(state)


def all_waters(tree: Tree) -> list[Water2D]:
    return [*tree.get_nodes_in_group(WATERS), *tree.get_nodes_in_group(COSMETIC_WATERS)]
