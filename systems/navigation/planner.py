"""Plans the quickest route from one place to another."""

from __future__ import annotations

import math
from typing import Any, NamedTuple, TypeVar

import numpy as np

from tidewright.ecs.scene.internal import entity_of
from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.world.component import Component
from tidewright.ecs.world.transform import Floats
from tidewright.ecs.world.vector import Point, Vector2
from tidewright.systems.navigation import chart as charts
from tidewright.systems.navigation.chart import Chart, Sea, SeaChart
from tidewright.systems.navigation.clearance import SLACK, cost_of, pull_string, room_at
from tidewright.systems.navigation.obstacles import Obstacles, find_obstacles
from tidewright.systems.navigation.search import EUCLIDEAN, NO_FLOW, NO_WEIGHTS, OCTILE, Field, search
from tidewright.systems.navigation.soundings import Soundings, sound
from tidewright.systems.physics.collider import ALL_LAYERS
from tidewright.systems.physics.shapes import number, pair
from tidewright.systems.water.node import WATERS, Water2D

T = TypeVar("T")
SEARCH_CELLS = 250_000
MOST_CACHED = 8
FARTHEST = 1e7
RULES = {"sides": 2, "metric": EUCLIDEAN, "heuristic": OCTILE}


class Navigation(Component):
    """A resource, which the first agent to plan adds."""

    spent: int = 0
    """Cells that searches have looked at, and that the ticks' budgets have not yet paid for."""
    soundings: dict[int, Soundings] = {}
    """By the water's entity."""


class Traveller(NamedTuple):
    radius: float
    draft: float
    speed: float
    mask: int
    own: int = 0  # the entity of its own body, if that is static


class Route(NamedTuple):
    points: Floats
    work: int
    cut_short: bool = False


def top_down_waters(tree: Tree) -> list[Water2D]:
    return [water for water in tree.get_nodes_in_group(WATERS) if not water.side_view]


def kept_soundings(tree: Tree) -> dict[int, Soundings]:
    return tree.world.resource(Navigation).soundings if tree.world.has_resource(Navigation) else {}


class Planner:
    """A resource, which is not saved. What it gives never depends on what it has cached."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._obstacles: dict[object, Obstacles] = {}
        self._charts: dict[object, Chart] = {}
        self._seas: dict[object, SeaChart] = {}

    def obstacles(self, who: Traveller) -> Obstacles:
        key = who.mask, who.own
        return _keep(self._obstacles, key, find_obstacles(self._tree, *key, self._obstacles.get(key)))

    def survey(self, who: Traveller, obstacles: Obstacles, trip: tuple[Point, Point], keep: bool) -> Survey:
        """`keep` says whether new soundings may become simulation state."""
        bounds, most = obstacles.bounds, charts.MOST_CELLS
        sea = self._sea(keep) if who.draft else ()
        if sea:
            ends = [(*origin, *origin + one.spacing * one.values.shape[1::-1]) for origin, one in sea]
            bounds = (*np.min(ends, 0)[:2].tolist(), *np.max(ends, 0)[2:].tolist())
            most = charts.MOST_WATER_CELLS
        layout = charts.lay_out(bounds, trip, who.radius, most)
        key = who.mask, who.own, layout
        chart = _keep(self._charts, key, self._charts.get(key) or Chart(layout))
        chart.show(obstacles)
        if not who.draft:
            return Survey(who, chart, chart.room, NO_FLOW, 0.0)
        known = self._seas.get((key, who.draft))
        if known is None or known.obstacles is not obstacles or known.sea != sea:
            known = SeaChart(chart, sea, who.draft)
        _keep(self._seas, (key, who.draft), known)
        return Survey(who, chart, known.room, known.flow if known.fastest else NO_FLOW, known.fastest)

    def _sea(self, keep: bool) -> Sea:
        kept, sea = kept_soundings(self._tree), []
        for water in top_down_waters(self._tree):
            soundings = kept.get(entity_of(water)) or sound(water)
            if keep:
                kept[entity_of(water)] = soundings
            sea.append((water.global_position, soundings))
        return tuple(sea)


def _keep(cache: dict[object, T], key: object, value: T) -> T:
    cache.pop(key, None)
    cache[key] = value
    if len(cache) > MOST_CACHED:
        del cache[next(iter(cache))]
    return value


class Survey:
    """The level as one traveller finds it now."""

    def __init__(self, who: Traveller, chart: Chart, room: Any, flow: Any, fastest: float) -> None:
        layout, self._walls = chart.layout, chart.room
        self._cell, self._corner = layout.cell, np.array((layout.x, layout.y))
        least = max(who.radius / layout.cell, charts.LEAST_RADIUS) - 1e-4
        weights: Any = NO_WEIGHTS
        self._field = Field(layout.columns, layout.rows, room.reshape(-1), least, weights, flow, who.speed)
        self._haste = who.speed / (who.speed + fastest)

    def cost(self, points: Any) -> float:
        """The metres that take as long in still water. It is infinite if the path is blocked."""
        return cost_of(self._field, self._to_cells(points)) * self._cell

    def route(self, origin: Point, target: Point, limit: int) -> Route:
        """To the target, or else to the nearest place that can be reached."""
        field, ends = self._field, self._to_cells((origin, target))
        start, goal = ends.tolist()
        fits = room_at(field, *goal) >= field.least * (1 - SLACK)
        if fits and not len(field.flow) and cost_of(field, ends) < math.inf:
            return Route(np.array((origin, target), np.float64), 0)
        way_out, spent = self._way_out(start, limit)
        if not len(way_out):
            return Route(np.array((origin,), np.float64), spent)
        first, last = way_out[-1, 1] * field.columns + way_out[-1, 0], _nearest_open(field, *goal)
        rules = RULES | {"haste": self._haste, "limit": limit}
        cells, work = search(field, start=first, goal=last, aim_x=goal[0], aim_y=goal[1], **rules)
        found = cells[-1, 1] * field.columns + cells[-1, 0] == last
        points = np.concatenate((ends[:1], way_out[:-1], cells, ends[1:][: int(found and fits)]))
        points = self._pulled(points, 1)
        if len(points) > 2:  # each corner overshoots, until it is pulled from the other end too
            points = self._pulled(_divided(points), -1)
        metres = (points + self._corner) * self._cell
        metres[0] = origin
        if found and fits:
            metres[-1] = target
        return Route(metres, spent + work + len(cells), not found and work >= limit)

    def _to_cells(self, points: Any) -> Any:
        return np.array(points, np.float64) / self._cell - self._corner

    def _way_out(self, start: list[float], limit: int) -> tuple[Any, int]:
        """The cells up to the nearest open one that is not behind a wall, if any; and the work of that."""
        field, nowhere = self._field, np.zeros((0, 2), np.int64)
        if (first := _nearest_open(field, *start)) is None:
            return nowhere, 0
        walls = field._replace(room=self._walls.reshape(-1), flow=NO_FLOW)
        # Squeezed or aground, it can pass wherever there is about as much room as it has now.
        walls = walls._replace(least=min(max(room_at(walls, *start) - 1, charts.LEAST_RADIUS), field.least))
        place = first % field.columns, first // field.columns
        if cost_of(walls, np.array((start, place))) < math.inf:
            return np.array([place]), 0
        first = _nearest_open(walls, *start)
        goals = np.asarray(field.room) >= np.float64(field.least)
        walls = walls._replace(room=np.where(goals, np.inf, self._walls.reshape(-1)))
        cells, work = search(walls, start=first, goal=-1, aim_x=0, aim_y=0, haste=0.0, limit=limit, **RULES)
        return cells if goals[cells[-1, 1] * field.columns + cells[-1, 0]] else nowhere, work

    def _pulled(self, points: Any, way: int) -> Any:
        room: Any = np.empty(len(points)), np.zeros(len(points), bool)
        pull_string(self._field, points, way, *room)
        return points[room[1]]


def _nearest_open(field: Field, x: float, y: float) -> int | None:
    rows, columns, least, span = field.rows, field.columns, np.float64(field.least), 2
    room = np.asarray(field.room).reshape(rows, columns)
    column, row = min(max(round(x), 0), columns - 1), min(max(round(y), 0), rows - 1)
    if room[row, column] >= least:
        return int(row * columns + column)
    while True:
        left, bottom = max(column - span, 0), max(row - span, 0)
        ys, xs = (room[bottom : row + span + 1, left : column + span + 1] >= least).nonzero()
        xs, ys, whole = xs + left, ys + bottom, span > rows + columns
        if len(xs):
            best = ((xs - x) ** 2 + (ys - y) ** 2).argmin()
            if whole or (xs[best] - column) ** 2 + (ys[best] - row) ** 2 < span * span:
                return int(ys[best] * columns + xs[best])
        elif whole:
            return None
        span *= 2


def _divided(points: Floats) -> Floats:
    """The same line, with a point every cell or so."""
    legs = np.diff(points, axis=0)
    counts = np.minimum(np.abs(legs).max(axis=1), 256).astype(np.int64) + 1
    leg = np.repeat(np.arange(len(legs)), counts)
    shares = (np.arange(len(leg)) - (np.cumsum(counts) - counts)[leg]) / counts[leg]
    return np.concatenate((points[leg] + legs[leg] * shares[:, None], points[-1:]))


def map_get_path(
    tree: Tree,
    origin: Point,
    destination: Point,
    *,
    radius: float = 0.5,
    draft: float = 0.0,
    max_speed: float = 3.0,
    collision_mask: int = 1,
) -> list[Vector2]:
    """The path that a `NavigationAgent2D` would take. It changes nothing, so a bot or `_process` may ask."""
    who = Traveller(
        number("radius", radius, 0, 1e4, " m"),
        number("draft", draft, 0, 300, " m"),
        number("max_speed", max_speed, 1e-3, 1e6, " m/s"),
        int(number("collision_mask", collision_mask, 0, ALL_LAYERS)),
    )
    start = pair("origin", origin, -FARTHEST, FARTHEST, " m")
    end = pair("destination", destination, -FARTHEST, FARTHEST, " m")
    planner = tree.world.resource(Planner)
    survey = planner.survey(who, planner.obstacles(who), (start, end), keep=False)
    route = survey.route(start, end, SEARCH_CELLS)
    return [Vector2(*point) for point in route.points.tolist()]
