"""A pymunk space that mirrors the colliders. It is the only module that imports pymunk.

Each tick the space is told where everything is, and asked for velocities.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
import pymunk
from numpy.typing import NDArray
from pymunk import batch
from pymunk.batch import ArbiterFields, BodyFields

from tidewright.ecs.world.transform import Floats
from tidewright.systems.physics.geometry import Geometry, Part
from tidewright.systems.physics.world_colliders import Kind

SKIN = 0.0025
"""Metres added all round a solid, and then allowed to overlap, so that resting contacts never flicker."""
ITERATIONS = 40
SEARCHING_ITERATIONS = 1000
"""For the impulses of a state that was saved without them."""
SAME_POINT = 0.05
PLAIN, BOUNCY, WALL = 1, 2, 3
FILTER_BITS = 32

_MOTION = BodyFields.POSITION | BodyFields.ANGLE | BodyFields.VELOCITY | BodyFields.ANGULAR_VELOCITY
_DRIVEN = _MOTION | BodyFields.FORCE
_TOUCH = ArbiterFields.BODY_A_ID | ArbiterFields.BODY_B_ID | ArbiterFields.CONTACT_COUNT
# pymunk never frees a buffer, so all spaces share these.
_READ, _WRITE = batch.Buffer(), batch.Buffer()
_NO_TOUCH = np.zeros((0, 2), np.intp), np.zeros(0, bool)


class Filter(NamedTuple):
    """All that decides whom a collider meets."""

    kind: int
    layer: int
    mask: int

    def notices(self, other: Filter) -> bool:
        if not self.mask & other.layer:
            return False
        if self.kind == Kind.AREA:
            return other.kind != Kind.SHADOW
        if self.kind != Kind.RIGID or other.kind == Kind.AREA:
            return False
        mutual = bool(other.mask & self.layer)
        return mutual if other.kind == Kind.RIGID else not (mutual and other.kind == Kind.SHADOW)

    def meets(self, other: Filter) -> bool:
        return self.notices(other) or other.notices(self)


class BodyDef(NamedTuple):
    """All that a pymunk body and its shapes are made from."""

    filter: Filter
    geometry: Geometry
    friction: float
    bounce: float
    wall: bool


class Proxy(NamedTuple):
    body: pymunk.Body
    shapes: list[pymunk.Shape]
    definition: BodyDef


class Space:
    """Bodies by key. `holds(wall, body)` says whether the walls with one key stop the body with another.

    Until its first step it takes the bodies that it can from the `previous` space, which is quicker than
    making them and gives the same results.
    """

    def __init__(self, previous: Space | None) -> None:
        self._previous = previous
        self.proxies: dict[int, Proxy] = {}
        self.holds: Callable[[int, int], bool] = lambda wall, body: True
        self._space = space = pymunk.Space()
        space.collision_slop, space.collision_bias = 2 * SKIN, 0.8**60
        space.collision_persistence = 1  # so that every arbiter that is listed touches now
        self._key_of: dict[int, int] = {}
        self._filters: dict[Filter, pymunk.ShapeFilter] = {}
        # The row of each body in pymunk's order, their ids in that order, and what sorts those.
        self._order: NDArray[np.intp] | None = None
        self._ids: NDArray[np.uintp] = np.zeros(0, np.uintp)
        self._by_id: NDArray[np.intp] = np.zeros(0, np.intp)
        for other in (PLAIN, BOUNCY):
            space.add_collision_handler(WALL, other).begin = self._begin
        for types in ((WALL, BOUNCY), (BOUNCY, PLAIN)):
            space.add_collision_handler(*types).pre_solve = _bounce

    def add(self, key: int, definition: BodyDef, pose: Floats) -> None:
        spare = self._previous.proxies.get(key) if self._previous else None
        if self._previous and spare and spare.definition == definition:
            self._previous.remove(key)
            pymunk.Body.update_position(spare.body, 0.0)  # forgets its push out of overlaps
            spare.body.velocity = 0, 0  # it would stretch the shape's box, and so reorder the contacts
        else:
            spare = _make(definition)
        body, shapes, _ = self.proxies[key] = spare
        x, y, body.angle = pose.tolist()
        body.position = x, y
        if definition.filter not in self._filters:
            self._admit(definition.filter)
        for shape in shapes:
            shape.filter = self._filters[definition.filter]
        self._space.add(body, *shapes)
        self._key_of[body.id], self._order = key, None

    def remove(self, key: int) -> None:
        body, shapes, _ = self.proxies.pop(key)
        self._space.remove(*shapes, body)
        del self._key_of[body.id]
        self._order = None

    def weigh(self, key: int, mass: float, inertia: float) -> None:
        body = self.proxies[key].body
        body.mass, body.moment = mass, inertia

    def _admit(self, wanted: Filter) -> None:
        """pymunk's filters need both sides to agree and Godot's only one, so each of ours gets a bit."""
        bit = 1 << len(self._filters) % FILTER_BITS
        self._filters[wanted], mask = pymunk.ShapeFilter(categories=bit, mask=0), 0
        met = {one: old for one, old in self._filters.items() if one.meets(wanted)}
        for one, old in met.items():
            self._filters[one], mask = old._replace(mask=old.mask | bit), mask | old.categories
        self._filters[wanted] = pymunk.ShapeFilter(categories=bit, mask=mask)
        for proxy in self.proxies.values():
            for shape in proxy.shapes if proxy.definition.filter in met else ():
                shape.filter = self._filters[proxy.definition.filter]
        if len(self._filters) == FILTER_BITS + 1:  # bits are now shared, so each new contact is checked
            for types in ((PLAIN, PLAIN), (BOUNCY, PLAIN), (BOUNCY, BOUNCY)):
                self._space.add_collision_handler(*types).begin = self._begin

    def _begin(self, arbiter: pymunk.Arbiter, space: pymunk.Space, data: Any) -> bool:
        first, second = (self._key_of[shape.body.id] for shape in arbiter.shapes)
        if arbiter.shapes[0].collision_type == WALL and not self.holds(first, second):
            return False
        return self.proxies[first].definition.filter.meets(self.proxies[second].definition.filter)

    def solve(self, motion: Floats, delta: float, impulses: Floats | None) -> Floats:
        """Step from rows, by key, of position, angle, velocity, spin and force. Force is not returned.

        A new space does not know the `impulses` that held up its stacks, and would let them sag. So it
        first takes a step whose motion is thrown away, to make the contacts that they are put back into.
        """
        self._previous = None
        if self._order is None:
            _READ.clear()
            batch.get_space_bodies(self._space, BodyFields.BODY_ID, _READ)
            self._ids = np.frombuffer(_READ.int_buf(), np.uintp).copy()
            keys = [self._key_of[one] for one in self._ids.tolist()]
            self._order, self._by_id = np.argsort(np.argsort(keys)), np.argsort(self._ids)
        _WRITE.set_float_buf(motion.take(self._order, 0).ravel())
        if impulses is not None:
            self._step(delta, ITERATIONS if len(impulses) else SEARCHING_ITERATIONS)
            self._put_back(impulses)
        self._step(delta, ITERATIONS)
        _READ.clear()
        batch.get_space_bodies(self._space, _MOTION, _READ)
        solved = np.empty((len(motion), 6))
        solved[self._order] = np.frombuffer(_READ.float_buf()).reshape(-1, 6)
        return solved

    def _step(self, delta: float, iterations: int) -> None:
        batch.set_space_bodies(self._space, _DRIVEN, _WRITE)
        self._space.iterations = iterations
        self._space.step(delta)

    def _contacts(self) -> Iterator[tuple[int, int, Any, Any]]:
        """Two keys in order, the point from the first's origin, and Chipmunk's record of the contact."""
        # pymunk has no public way to set an impulse; this is how it pickles them.
        key_of = {proxy.body._body: key for key, proxy in self.proxies.items()}
        for arbiter in self._space._get_arbiters():
            a, b = key_of[arbiter.body_a], key_of[arbiter.body_b]
            for index in range(arbiter.count):
                contact = arbiter.contacts[index]
                yield (a, b, contact.r1, contact) if a < b else (b, a, contact.r2, contact)

    def impulses(self) -> Floats:
        """A sorted row for each contact point: two keys, the point, and the normal and tangent impulses."""
        rows = sorted((a, b, at.x, at.y, one.jnAcc, one.jtAcc) for a, b, at, one in self._contacts())
        return np.array(rows, np.float64).reshape(-1, 6)

    def _put_back(self, impulses: Floats) -> None:
        known: dict[tuple[float, float], list[list[float]]] = {}
        for a, b, *rest in impulses.tolist():
            known.setdefault((a, b), []).append(rest)
        for a, b, at, contact in self._contacts():
            if near := known.get((a, b)):
                best = min(near, key=lambda old: abs(old[0] - at.x) + abs(old[1] - at.y))
                if abs(best[0] - at.x) + abs(best[1] - at.y) < SAME_POINT:
                    contact.jnAcc, contact.jtAcc = best[2:]

    def touching(self) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
        """The pairs of rows that overlapped in the last step, and whether each pair pushed."""
        assert self._order is not None
        _READ.clear()
        batch.get_space_arbiters(self._space, _TOUCH, _READ)
        found = np.frombuffer(_READ.int_buf(), np.uintp).reshape(-1, 3)
        if not len(found):
            return _NO_TOUCH
        places = self._by_id[self._ids.searchsorted(found[:, :2], sorter=self._by_id)]
        return self._order[places], found[:, 2] > 0

    def contact_points(self) -> Floats:
        _READ.clear()
        fields = ArbiterFields.CONTACT_COUNT | ArbiterFields.POINT_A_1 | ArbiterFields.POINT_A_2
        batch.get_space_arbiters(self._space, fields, _READ)
        counts = np.frombuffer(_READ.int_buf(), np.uintp)
        return np.frombuffer(_READ.float_buf()).reshape(-1, 2, 2)[counts[:, None] > (0, 1)]


def _make(definition: BodyDef) -> Proxy:
    kind = definition.filter.kind
    body = pymunk.Body(1.0, 1.0) if kind == Kind.RIGID else pymunk.Body(body_type=pymunk.Body.KINEMATIC)
    shapes = [_shape(body, part, 0.0 if kind == Kind.AREA else SKIN) for part in definition.geometry.parts]
    for shape in shapes:
        # pymunk multiplies the values of two shapes, so roots give their geometric mean.
        shape.friction, shape.elasticity = math.sqrt(definition.friction), math.sqrt(definition.bounce)
        shape.collision_type = WALL if definition.wall else BOUNCY if definition.bounce else PLAIN
        shape.sensor = kind == Kind.AREA
    return Proxy(body, shapes, definition)


def _shape(body: pymunk.Body, part: Part, skin: float) -> pymunk.Shape:
    points, radius = part.points, part.radius + skin
    if len(points) == 1:
        return pymunk.Circle(body, radius, points[0])
    if len(points) == 2:
        return pymunk.Segment(body, points[0], points[1], radius)
    return pymunk.Poly(body, points, radius=radius)


def _bounce(arbiter: pymunk.Arbiter, space: pymunk.Space, data: Any) -> bool:
    """A ball bounces on a floor that has no bounce of its own."""
    arbiter.restitution = max(shape.elasticity for shape in arbiter.shapes) ** 2
    return True
