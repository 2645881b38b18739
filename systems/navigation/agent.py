"""The node that tells its parent which way to go."""

from __future__ import annotations

import math
from typing import Annotated, Any

import numpy as np

from tidewright.ecs.scene.internal import entity_of, is_simulated, tree_of
from tidewright.ecs.scene.node import Node
from tidewright.ecs.scene.node2d import Node2D, global_pose
from tidewright.ecs.scene.properties import property_info
from tidewright.ecs.scene.signal import Signal
from tidewright.ecs.scene.units import Metres, Quantity
from tidewright.ecs.world import guard
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.transform import Floats
from tidewright.ecs.world.vector import Point, Vector2
from tidewright.systems.navigation.following import distance_from_leg, has_passed
from tidewright.systems.navigation.planner import (
    FARTHEST,
    SEARCH_CELLS,
    Navigation,
    Planner,
    Route,
    Survey,
    Traveller,
    kept_soundings,
    top_down_waters,
)
from tidewright.systems.physics.collider import Collider, geometry_of
from tidewright.systems.physics.columns import Columns
from tidewright.systems.physics.kernels.bodies import kind_of
from tidewright.systems.physics.kernels.records import STATIC
from tidewright.systems.physics.objects import check_bits
from tidewright.systems.physics.shapes import number, pair

AGENTS = "_navigation_agents"
BUDGET = 8000
"""The cells that searches may look at in a tick. One that runs over is paid for by the next ticks."""
OVERHEAD = 500
"""What a plan counts as, beside its search."""
REVIEW_TICKS, CHASE_TICKS = 30, 15
WORTHWHILE = 0.95
"""A path that is still open gives way only to one that takes under this share of its time."""
DEFAULT_RADIUS = 0.5
Distance = Annotated[float, Quantity("m", 0.001, 1e6)]
_RANGED = (
    "radius", "draft", "max_speed", "path_desired_distance", "target_desired_distance", "path_max_distance",
    "path_search_max_cells",
)  # fmt: skip
_DECIDE_THE_WAY = ("radius", "draft", "collision_mask")


class NavigationAgent2D(Node):
    """Finds its parent a way to `target_position`. Each tick, move towards `get_next_path_position()`.

    It goes round static bodies, and with a `draft` keeps to water that is deep enough. It needs no baking.
    """

    radius: Annotated[float | None, Quantity("m", 0, 1e4)] = None
    """How far it keeps from walls and shallows. By default it is the circle round its parent's shape."""
    collision_mask: int | None = None
    """The layers that it goes round. By default they are its parent's."""
    draft: Annotated[float, Quantity("m", 0, 300)] = 0.0
    """The depth of water that it needs. At 0, it takes no notice of water."""
    max_speed: Annotated[float, Quantity("m/s", 0.001, 1e6)] = 3.0
    """Its speed through the water, which says how much the current matters."""
    path_desired_distance: Distance = 0.2
    """How near to a waypoint counts as reaching it. So does passing it."""
    target_desired_distance: Distance = 0.5
    """How near to the target counts as reaching it."""
    path_max_distance: Distance = 3.0
    """How far it may stray from its path before it plans another."""
    path_search_max_cells: Annotated[int, Quantity("", 100, 1e8)] = SEARCH_CELLS
    """After so many, a search settles for the nearest place that it has found, and goes on from there."""

    path_changed = Signal[()]()
    waypoint_reached = Signal[dict[str, Any]]()
    """Carries a dictionary with the waypoint's "position"."""
    target_reached = Signal[()]()
    navigation_finished = Signal[()]()
    """It is at the target, or as near as it can get."""

    _target: Vector2 | None = None
    _path: Floats | None = None
    _index: int = 0
    _aim: Vector2 | None = None  # the target that the path was planned for, until it is no longer any use
    _planned: int = 0  # the tick of that
    _due: int = 0  # the tick from which it wants another look
    _seen: int = 0  # the digest of the obstacles at the last look
    _cut_short: bool = False
    _finished: bool = False
    _reached: bool = False

    def __setattr__(self, name: str, value: Any) -> None:
        if name in _RANGED and not (name == "radius" and value is None):
            limits = property_info(NavigationAgent2D, name).quantity
            value = number(f"The {name} of {self!r}", value, limits.low, limits.high)
            value = int(value) if name == "path_search_max_cells" else value
        elif name == "collision_mask" and value is not None:
            value = check_bits(name, self, value)
        changed = name in _DECIDE_THE_WAY and value != getattr(self, name)
        super().__setattr__(name, value)
        if changed and self._aim is not None and not self._reached:
            self._plan_again()

    @property
    def target_position(self) -> Vector2 | None:
        """Where to go, in the world. It may be set every tick. None stops it."""
        return self._target

    @target_position.setter
    def target_position(self, point: Metres[Point | None]) -> None:
        if point is None:
            self._target = self._path = self._aim = None
            self._index, self._finished, self._reached = 0, False, False
            return
        target = pair(f"target_position of {self!r}", point, -FARTHEST, FARTHEST, " m")
        if target == self._target and not (self._finished and self._has_left(target)):
            return
        aim, afresh = self._aim, self._reached or target == self._target
        self._target, self._reached = target, False
        if (
            aim is None
            or afresh
            or not self._tree
            or aim.distance_to(target) > 0.2 * self._place().distance_to(target)
        ):
            self._plan_again()
        else:  # the path will do for a little longer
            self._due = min(self._due, self._planned + CHASE_TICKS)

    def get_next_path_position(self) -> Vector2:
        """The waypoint to move towards, in the world. With no path, it is where the parent is."""
        self._follow()
        return self._place() if self._path is None else self._waypoint(self._index)

    def get_next_velocity(self) -> Vector2:
        """The velocity through the water that takes it to the next waypoint, whatever the current."""
        waypoint = self.get_next_path_position()
        way = (here := self._place()).direction_to(waypoint)
        if self._finished or not way:
            return Vector2()
        current, kept = Vector2(), kept_soundings(tree := self.get_tree())
        for water in top_down_waters(tree) if self.draft else ():
            if soundings := kept.get(entity_of(water)):
                current = soundings.current_at(here - water.global_position) or current
        aside = (current - way * current.dot(way)).limit_length(self.max_speed)
        return way * math.sqrt(max(self.max_speed * self.max_speed - aside.dot(aside), 0.0)) - aside

    def is_navigation_finished(self) -> bool:
        """Whether it has no target, is there, or is as near as it can get."""
        self._follow()
        return self._finished or self._target is None

    def is_target_reached(self) -> bool:
        return self._reached

    def is_target_reachable(self) -> bool:
        """Whether the path ends within `target_desired_distance` of the target that it was planned for."""
        end, aim = self.get_final_position(), self._aim
        return aim is not None and end.distance_to(aim) <= self.target_desired_distance

    def get_final_position(self) -> Vector2:
        """The target, or the nearest place to it that can be reached."""
        self._follow()
        return self._place() if self._path is None else self._waypoint(-1)

    def get_current_navigation_path(self) -> list[Vector2]:
        """The waypoints as they were last planned, from where it then was."""
        return [] if self._path is None else [Vector2(*point) for point in self._path.tolist()]

    def get_current_navigation_path_index(self) -> int:
        return self._index

    def get_path_length(self) -> float:
        """Of the whole path, in metres."""
        points = self.get_current_navigation_path()
        return math.fsum(map(Vector2.distance_to, points, points[1:]))

    def distance_to_target(self) -> float:
        """In a straight line, or 0 with no target."""
        return 0.0 if self._target is None else self._place().distance_to(self._target)

    def _attached(self) -> None:
        super()._attached()
        self.add_to_group(AGENTS)

    def _body(self) -> Node2D:
        if not isinstance(self._parent, Node2D):
            raise InvalidValueError(f"{self!r} finds a way for its parent, which must be a Node2D.")
        return self._parent

    def _place(self) -> Vector2:
        return self._body().global_position

    def _waypoint(self, index: int) -> Vector2:
        assert self._path is not None
        return Vector2(self._path.item(index, 0), self._path.item(index, 1))

    def _has_left(self, target: Vector2) -> bool:
        """Whether it is no longer where it finished."""
        if self._reached:
            return self._place().distance_to(target) > self.target_desired_distance
        return self._place().distance_to(self._waypoint(-1)) > self._ending_distance()

    def _off_path(self, here: Vector2) -> float:
        """How far it is from the path that it is following, if any."""
        if self._path is None or self._aim is None or self._finished:
            return 0.0
        return distance_from_leg(self._path, self._index, here)

    def _ending_distance(self) -> float:
        return max(self.path_desired_distance, self.target_desired_distance)

    def _plan_again(self) -> None:
        self._aim, self._finished = None, False
        self._due = min(self._due, self._tree.tick) if self._tree else 0

    def _traveller(self) -> Traveller:
        body, radius, mask, own = self._body(), DEFAULT_RADIUS, 1, 0
        if body.has_component(Collider):
            world = self.get_tree().world
            columns, row = world.resource(Columns).current(), world.store.tables.row_of[entity_of(body)]
            reach = geometry_of(int(columns.colliders.shapes[row])).reach
            radius, mask = reach * max(map(abs, global_pose(body).scale)), int(columns.colliders.mask[row])
            own = entity_of(body) if kind_of(columns.colliders, columns.dynamics, row) == STATIC else 0
        radius = radius if self.radius is None else self.radius
        mask = mask if self.collision_mask is None else self.collision_mask
        return Traveller(radius, self.draft, self.max_speed, mask, own)

    def _is_due(self) -> bool:
        return self._target is not None and not self._reached and self._due <= self.get_tree().tick

    def _may_plan(self) -> bool:
        tree = self.get_tree()
        budgeted = tree.stepping and is_simulated(self) and tree.world.has_resource(Navigation)
        return not budgeted or tree.world.resource(Navigation).spent < BUDGET

    def _plan(self) -> None:
        """Take the quickest path, unless the one that it has is nearly as good."""
        tree, who, target, simulated = self.get_tree(), self._traveller(), self._target, is_simulated(self)
        assert target is not None
        if simulated and not tree.world.has_resource(Navigation):
            tree.world.add_resource(Navigation())
        planner, reviewing, route = tree.world.resource(Planner), self._aim == target, None
        obstacles = planner.obstacles(who)
        work, seen = OVERHEAD, obstacles.digest
        here = self._place()
        if not reviewing or self.draft or seen != self._seen or self._off_path(here) > who.radius:
            survey = planner.survey(who, obstacles, (here, target), keep=simulated)
            route = survey.route(here, target, self.path_search_max_cells)
            work += route.work
            if reviewing and not self._is_better(survey, route):
                route = None
        if simulated and tree.stepping:
            tree.world.resource(Navigation).spent += work
        self._seen, self._due = seen, tree.tick + REVIEW_TICKS
        if route is not None:
            self._path, self._index, self._cut_short = route.points, 0, route.cut_short
            self._aim, self._planned, self._finished = target, tree.tick, False
            self.path_changed.emit()

    def _is_better(self, survey: Survey, route: Route) -> bool:
        assert self._path is not None and self._target is not None
        old, new = (self._target.distance_to(path[-1].tolist()) for path in (self._path, route.points))
        if new < old - self._ending_distance() or new <= self.target_desired_distance < old:
            return True
        if self._finished:
            return False
        left = survey.cost(np.concatenate((route.points[:1], self._path[max(self._index, 1) :])))
        return left == math.inf or survey.cost(route.points) < WORTHWHILE * left

    def _follow(self) -> None:
        """Plan if that is due, and move on past what it has reached. A frame or a bot only looks."""
        if self._target is None or self._reached or (guard.reason and is_simulated(self)):
            return
        here = self._place()
        if self._off_path(here) > self.path_max_distance:
            self._plan_again()
        if self._is_due() and self._may_plan():
            self._plan()
        while self._path is not None and has_passed(
            self._path, self._index, here, self.path_desired_distance
        ):
            self._index += 1
            self.waypoint_reached.emit({"position": self._waypoint(self._index - 1)})
        if self._target is None or self._reached or self._path is None:  # a callback may have done that
            return
        if here.distance_to(self._target) <= self.target_desired_distance:
            self._finish(reached=True)
        elif self._aim is not None and not self._finished and self._index == len(self._path) - 1:
            end, near = self._waypoint(-1), self._ending_distance()
            if here.distance_to(end) > near:
                return
            has_moved_on = self._aim != self._target and end.distance_to(self._aim) <= near
            if has_moved_on or (self._cut_short and self.get_path_length() > 2 * near):
                self._plan_again()
            elif end.distance_to(self._target) > self.target_desired_distance:
                self._finish(reached=False)

    def _finish(self, reached: bool) -> None:
        """A callback may set the next target."""
        first, last, self._finished, self._reached = not self._finished, self._waypoint(-1), True, reached
        if first:
            self.waypoint_reached.emit({"position": last})
        if reached:
            self.target_reached.emit()
        if first:
            self.navigation_finished.emit()


def plan_for(agents: list[NavigationAgent2D]) -> None:
    """Those that have waited longest come first, while the budget lasts."""
    waiting = [agent for agent in agents if agent._is_due() and agent.can_process()]
    for agent in sorted(waiting, key=lambda agent: agent._due - REVIEW_TICKS * (agent._aim is None)):
        if tree_of(agent) and agent._is_due() and agent._may_plan():
            agent._plan()
