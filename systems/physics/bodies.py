"""The nodes that forces and contacts move, and those that they cannot."""

from __future__ import annotations

import math
from typing import Annotated, Any, ClassVar, Self

from tidewright.ecs.scene.node import Node
from tidewright.ecs.scene.node2d import global_pose, parent_pose
from tidewright.ecs.scene.properties import Forwarded
from tidewright.ecs.scene.shorthands import shorthand
from tidewright.ecs.scene.signal import Signal
from tidewright.ecs.scene.units import Metres, Quantity
from tidewright.ecs.world.transform import Velocity
from tidewright.ecs.world.vector import Point, Vector2
from tidewright.systems.physics.body import Body, gravity_of
from tidewright.systems.physics.collider import Collider
from tidewright.systems.physics.geometry import Geometry
from tidewright.systems.physics.hull import Drag, Hull, Wake
from tidewright.systems.physics.kernels.bodies import LEAST_MASS_SCALE
from tidewright.systems.physics.objects import CollisionObject2D, Ranged
from tidewright.systems.physics.outline import area_of
from tidewright.systems.physics.shapes import number, pair

CRATE_DENSITY = 160.0
"""kg for each m² of shape."""


class PhysicsBody2D(CollisionObject2D):
    """The base of everything solid."""

    friction = Ranged(Collider.friction, 0, 100)
    """Coulomb's coefficient. A contact uses the geometric mean of the two."""
    bounce = Ranged(Collider.bounce, 0, 1)
    """The share of its speed that an impact gives back. Where both have one, the geometric mean."""
    parts_water = Forwarded(Collider.parts_water)
    """Whether water must go round it while it is static or frozen. Turn it off for a pier or a grating."""


class StaticBody2D(PhysicsBody2D):
    """A floor or wall that nothing can push. However it is moved, it carries what stands on it."""


def _mass_for(geometry: Geometry) -> float:
    return CRATE_DENSITY * area_of(geometry)


class MovingBody2D(PhysicsBody2D):
    """The base of the bodies that have a mass, and can float."""

    _requires: ClassVar[tuple[type, ...]] = (Velocity, Body)

    entered_water = Signal[()]()
    """Only a body that `floats` notices water."""
    exited_water = Signal[()]()

    _mass_chosen: bool = False

    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        node = super().__new__(cls)
        body = node.get_component(Body)
        body.mass = body._shape_mass = CRATE_DENSITY
        body._fits_hull = True
        return node

    @property
    def mass(self) -> float:
        """In kg. Until it is set, 160 for each m² of the shape, as it is scaled."""
        body = self.get_component(Body)
        return body._shape_mass * self._area_scale() if self._mass_follows(body) else body.mass

    @mass.setter
    def mass(self, mass: Annotated[float, Quantity("kg")]) -> None:
        self.get_component(Body).mass = number(f"The mass of {self!r}", mass, 1e-6, 1e12, " kg")
        self.get_component(Body)._shape_mass, self._mass_chosen = 0.0, True

    @staticmethod
    def _mass_follows(body: Body) -> bool:
        return body.mass == body._shape_mass * body._mass_scale > 0

    def _area_scale(self) -> float:
        wide, tall = global_pose(self).scale
        return max(abs(wide * tall), LEAST_MASS_SCALE)

    @property
    def floats(self) -> bool:
        """Whether it has a `Hull`, with `Drag` and a `Wake`. The hull follows the shape until resized."""
        return self.has_component(Hull)

    @floats.setter
    def floats(self, floats: bool) -> None:
        size, offset = self.get_component(Collider)._geometry.hull
        for component in (Hull(size=size, offset=offset), Drag(), Wake()):
            if floats and not self.has_component(type(component)):
                self.add_component(component)
            elif not floats and self.has_component(type(component)):
                self.remove_component(type(component))

    @shorthand
    def get_gravity(self) -> Vector2:
        """The scene's, in m/s², before any `gravity_scale`."""
        return gravity_of(self.get_tree())

    def is_in_water(self) -> bool:
        """Whether it floats, and touches water."""
        return self.floats and self.get_component(Hull).in_water

    def _shapes_changed(self, without: Node | None = None) -> None:
        """At once, since its mass and hull follow them."""
        body, collider = self.get_component(Body), self.get_component(Collider)
        before = collider._geometry
        self._gather_shapes(without)
        after = collider._geometry
        if not self._mass_chosen and math.isclose(
            body.mass, body._shape_mass * body._mass_scale or _mass_for(before), rel_tol=1e-3
        ):
            body._shape_mass, body._mass_scale = _mass_for(after), self._area_scale()
            body.mass = body._shape_mass * body._mass_scale
        if after.digest == before.digest:
            return
        body._gyration_squared = after.gyration_squared(collider.center_of_mass)
        if self.floats:
            hull = self.get_component(Hull)
            (old_size, old_offset), (size, offset) = before.hull, after.hull
            if hull.size.distance_to(old_size) < 1e-9:
                hull.size = size
            if hull.offset.distance_to(old_offset) < 1e-9:
                hull.offset = offset


class RigidBody2D(MovingBody2D):
    """A body that gravity, water, forces and contacts move. With no settings, a 1 m crate that floats.

    It moves in the world's axes, whatever its parent does. Forces and impulses are in those axes too, and so
    is their `position`, which is measured from the origin.
    """

    linear_velocity = Forwarded(Velocity.linear)
    """Of its centre of mass, in m/s."""
    angular_velocity = Forwarded(Velocity.angular)
    """In radians a second, counter-clockwise."""
    inertia = Ranged(Body.inertia, 0, 1e18)
    """In kg m². 0 means that of its shape."""
    gravity_scale = Ranged(Body.gravity_scale, -1e6, 1e6)
    linear_damp = Ranged(Body.linear_damp, 0, 1e6)
    """Per second."""
    angular_damp = Ranged(Body.angular_damp, 0, 1e6)
    """Per second."""
    freeze = Forwarded(Collider.freeze)
    """Stops it, and makes it as immovable as a static body."""
    lock_rotation = Forwarded(Collider.lock_rotation)
    can_sleep = Forwarded(Collider.can_sleep)
    _measured = ("sleeping",)

    body_entered = Signal[Node]()
    """Carries the body that it has begun to touch, or the `Water2D` whose bed, ice or wall it has."""
    body_exited = Signal[Node]()
    sleeping_state_changed = Signal[()]()
    """When the solver puts it to sleep or wakes it."""

    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        node = super().__new__(cls)
        for component in (Hull(), Drag(), Wake()):
            node.add_component(component)
        node.get_component(Body)._gyration_squared = 1 / 6
        return node

    @property
    def center_of_mass(self) -> Vector2:
        """In its own axes. It starts at the origin."""
        return self.get_component(Collider).center_of_mass

    @center_of_mass.setter
    def center_of_mass(self, center: Metres[Point]) -> None:
        collider = self.get_component(Collider)
        collider.center_of_mass = center = pair(f"the center_of_mass of {self!r}", center, -1e6, 1e6, " m")
        self.get_component(Body)._gyration_squared = collider._geometry.gyration_squared(center)

    @property
    def sleeping(self) -> bool:
        """Whether it has come to rest, and waits for something to disturb it."""
        return self.get_component(Collider).sleeping

    @sleeping.setter
    def sleeping(self, sleeping: bool) -> None:
        collider = self.get_component(Collider)
        collider.sleeping, collider._still = sleeping, 0.0
        if sleeping:
            self.linear_velocity, self.angular_velocity = Vector2(), 0.0

    def get_colliding_bodies(self) -> list[Node]:
        """What it touched in the last tick, in order of creation."""
        return self._touching(areas=False)

    @shorthand
    def get_contact_count(self) -> int:
        """How many bodies it touched in the last tick."""
        return len(self._touching(areas=False))

    def apply_central_force(self, force: Point) -> None:
        """Push with `force` newtons for this tick."""
        self.get_component(Body).force += pair("a force", force)

    def apply_force(self, force: Point, position: Point = (0.0, 0.0)) -> None:
        """Push with `force` newtons for this tick, `position` metres from the origin."""
        body, force = self.get_component(Body), pair("a force", force)
        body.torque += self._arm_to(pair("a force's position", position)).cross(force)
        body.force += force

    def apply_torque(self, torque: float) -> None:
        """Turn with `torque` N m for this tick."""
        self.get_component(Body).torque += number("A torque", torque, -1e18, 1e18)

    def apply_central_impulse(self, impulse: Point) -> None:
        """Strike with `impulse` N s."""
        impulse = pair("an impulse", impulse)
        if not self.freeze:
            mass, (along, up) = self.mass, self.get_component(Hull)._carried if self.floats else (0.0, 0.0)
            self.linear_velocity += impulse.x / (mass + along), impulse.y / (mass + up)

    def apply_impulse(self, impulse: Point, position: Point = (0.0, 0.0)) -> None:
        """Strike with `impulse` N s, `position` metres from the origin."""
        impulse = pair("an impulse", impulse)
        self.apply_torque_impulse(self._arm_to(pair("an impulse's position", position)).cross(impulse))
        self.apply_central_impulse(impulse)

    def apply_torque_impulse(self, impulse: float) -> None:
        """Spin with `impulse` N m s."""
        body = self.get_component(Body)
        impulse = number("A torque impulse", impulse, -1e30, 1e30)
        if not (self.freeze or self.lock_rotation):
            carried = self.get_component(Hull)._carried_inertia if self.floats else 0.0
            self.angular_velocity += impulse / (
                (body.inertia or self.mass * body._gyration_squared) + carried
            )

    def _arm_to(self, position: Vector2) -> Vector2:
        if not self.center_of_mass:
            return position
        return position - (self.to_global(self.center_of_mass) - self.global_position)

    def _attached(self) -> None:
        super()._attached()
        if (collider := self.get_component(Collider))._in_parents_axes:
            collider._in_parents_axes = False
            self.linear_velocity = self.linear_velocity.rotated(parent_pose(self).rotation)
