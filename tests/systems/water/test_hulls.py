"""Hulls are their shapes, carry water with them, tilt from above, and heed layers."""

import math

import numpy as np
import pytest
from pytest import approx

import tidewright as tw
from tidewright.systems.physics.hull import FORCES
from tidewright.systems.physics.probes import load_hulls
from tidewright.systems.physics.protocols import FluidSample, PhysicsRegistry

G, LEVEL = 9.81, 5.0
OPEN = {"left": tw.Absorbing(), "right": tw.Absorbing()}  # so that the level stays as it is


class Pool(tw.Node2D):
    """Water whose surface is given, and stays so."""

    side_view: bool = True
    slope: float = 0.0
    swell: float = 0.0
    upwelling: float = 0.0
    density, rest_level, origin, collision_layer, collision_mask = 1000.0, LEVEL, tw.Vector2(), 1, 1
    node = property(lambda self: self)

    def height(self, x):
        return LEVEL + self.slope * x + self.swell * np.cos(2 * x)

    def covers(self, points):
        return np.ones(len(points), bool)

    def sample(self, points):
        x = points[0]
        slope = np.column_stack((self.slope - 2 * self.swell * np.sin(2 * x), 0 * x))
        return FluidSample(x == x, self.height(x), 0 * x - 50, 0 * slope + (0, self.upwelling), slope)

    def splash(self, impact): ...


@pytest.fixture
def pool(tree):
    tree.world.resource(PhysicsRegistry).fluids.append(lambda tree: tree.root.find_children(Pool))
    return tree.root.add_child(Pool())


def add(tree, position=(0, LEVEL), **settings):
    return tree.root.add_child(tw.RigidBody2D(position=position, **settings))


def boxes(*parts):
    return [tw.CollisionShape2D(shape=tw.RectangleShape2D(size), position=place) for size, place in parts]


def hull_of(body):
    return body.get_component(tw.Hull)


def upthrust(body):
    return FORCES["Buoyancy"].__get__(hull_of(body), tw.Hull).y


def square_logs_angle(share):
    """Gilbert, "How things float" (1991)."""
    share = min(share, 1 - share)
    if share <= 1 / 4:
        return math.atan(math.sqrt(max(12 * share * (1 - share) - 2, 0)))
    return math.asin(min(16 * share / (9 - 16 * share), 1)) / 2


SHAPES = {
    "disc": (lambda: {"shape": tw.CircleShape2D(1)}, lambda x, y: x * x + y * y < 1),
    "capsule": (
        lambda: {"shape": tw.CapsuleShape2D(0.5, 2)},
        lambda x, y: x * x + np.maximum(abs(y) - 0.5, 0) ** 2 < 0.25,
    ),
    "triangle": (
        lambda: {"shape": tw.ConvexPolygonShape2D([(-1, -1), (1, -1), (-1, 1)])},
        lambda x, y: (x > -1) & (y > -1) & (x + y < 0),
    ),
    "concave": (
        lambda: {"shape": tw.ConcavePolygonShape2D([(-1, -1), (0, 0), (1, -1), (1, 1), (-1, 1)])},
        lambda x, y: (abs(x) < 1) & (y < 1) & (y > -abs(x)),
    ),
    "overlapping": (
        lambda: {"children": boxes(((2, 0.6), (0, 0)), ((0.6, 2), (0, 0)), ((1, 0.6), (0.5, 0)))},
        lambda x, y: (np.maximum(abs(x), abs(y)) < 1) & (np.minimum(abs(x), abs(y)) < 0.3),
    ),
}


@pytest.mark.parametrize("name", SHAPES)
@pytest.mark.parametrize(("scale", "slope", "swell"), [((1, 1), 0.3, 0), ((-1.5, 0.8), 0, 0.3)])
def test_the_wet_area_and_its_moment_match_a_count_of_points(tree, pool, name, scale, slope, swell):
    (make, inside), turn = SHAPES[name], 0.5
    pool.slope, pool.swell = slope, swell
    body = add(tree, rotation=turn, scale=scale, mass=1e7, inertia=1e7, **make())
    tree.step()
    u, v = np.meshgrid(np.arange(-1, 1, 0.004) + 0.002, np.arange(-1, 1, 0.004) + 0.001)
    x = u * scale[0] * math.cos(turn) - v * scale[1] * math.sin(turn)
    y = u * scale[0] * math.sin(turn) + v * scale[1] * math.cos(turn)
    wet, cell = inside(u, v) & (LEVEL + y < pool.height(x)), 0.004**2 * abs(math.prod(scale))
    assert upthrust(body) == approx(1000 * G * cell * wet.sum(), rel=0.01)
    assert hull_of(body).submerged == approx(wet.sum() / inside(u, v).sum(), rel=0.01)
    moment = cell * (wet * (x + y * (slope - 2 * swell * np.sin(2 * x)))).sum()
    assert body.angular_velocity * 1e7 * 60 / (1000 * G) == approx(moment, abs=0.01)


def test_square_logs_lie_at_their_stable_angles_and_drafts(tree, pool):
    shares = 0.01, 0.1, 0.23, 0.27, 0.5, 0.77, 0.9
    logs = [add(tree, (3 * n, LEVEL + 0.5 - s), mass=1000 * s, rotation=0.1) for n, s in enumerate(shares)]
    tree.step(3000)
    u, v = np.meshgrid(*[np.linspace(-0.5, 0.5, 700)] * 2)
    for share, log in zip(shares, logs, strict=True):
        angle = square_logs_angle(share)
        assert abs(math.remainder(log.rotation, math.pi / 2)) == approx(angle, abs=math.radians(1))
        heights = u * math.sin(angle) + v * math.cos(angle)
        draft = np.quantile(heights, share) - heights.min() if angle else share
        keel = log.position.y - (abs(math.sin(log.rotation)) + abs(math.cos(log.rotation))) / 2
        assert LEVEL - keel == approx(draft, rel=0.02)


@pytest.mark.parametrize("share", [0.01, 0.16, 0.5, 0.9])
def test_a_disc_has_no_favourite_angle(tree, share):
    depths = np.linspace(0, 2, 2001)
    areas = np.arccos(1 - depths) - (1 - depths) * np.sqrt(depths * (2 - depths))
    draft = np.interp(share * math.pi, areas, depths)
    tree.root.add_child(tw.Water2D(side_view=True, size=(32, 5), edges=OPEN))
    disc = add(tree, (16, 6 - draft), shape=tw.CircleShape2D(1), rotation=0.3, mass=1000 * share * math.pi)
    tree.step(900)
    assert (disc.rotation, 6 - disc.position.y) == (approx(0.3, abs=1e-3), approx(draft, rel=0.02))


def test_a_catamaran_floats_on_its_floats(tree):
    tree.root.add_child(tw.Water2D(side_view=True, size=(32, 5), edges=OPEN))
    parts = boxes(((1, 0.6), (-1.5, 0)), ((1, 0.6), (1.5, 0)), ((4, 0.1), (0, 0.35)), ((0.1, 4), (0, 2.4)))
    boat = add(tree, (16, 5), rotation=0.02, mass=600, children=parts)
    tree.step(900)
    assert (5.3 - boat.position.y, boat.rotation) == (approx(0.3, rel=0.02), approx(0, abs=0.005))


def test_a_stream_turns_a_wheel_of_planks(tree):
    edges = {"left": tw.Inflow(3), "right": tw.FixedLevel(1.5)}
    river = {"dispersive": False, "initial_velocity": np.full((1, 80, 2), (2.0, 0)), "edges": edges}
    tree.root.add_child(tw.Water2D(side_view=True, size=(20, 3), level=1.5, **river))
    planks = [
        tw.CollisionShape2D(shape=tw.RectangleShape2D((4, 0.2)), rotation=k * np.pi / 4) for k in range(4)
    ]
    wheel = add(tree, (10, 2.8), children=planks)
    tree.root.add_child(tw.PinJoint2D(position=(10, 2.8), node_a=wheel))
    tree.step(600)
    assert wheel.is_in_water() and wheel.rotation > math.pi
    assert 0 < wheel.angular_velocity < 2 / 1.3  # its paddles do not outrun the stream


def test_the_default_mass_follows_the_true_area_and_the_scale(tree):
    assert add(tree, (20, 0), **SHAPES["overlapping"][0]()).mass == approx(160 * (2 * 1.2 - 0.36))
    assert (
        add(tree, (30, 0), children=boxes(((1, 1), (0, 0)), ((1, 1), (0, 0)), ((1, 1), (1, 0)))).mass == 320
    )
    assert tw.RigidBody2D(shape=tw.CircleShape2D(1), scale=(2, -1)).mass == approx(320 * math.pi)
    free, chosen = add(tree), add(tree, (9, 0), mass=160)
    free.scale = chosen.scale = (2, 3)
    tree.step()
    assert [body.get_component(tw.Body).mass for body in (free, chosen)] == [960, 160]
    free.shape = tw.RectangleShape2D((2, 1))
    assert free.mass == 1920


def test_a_hull_with_a_size_is_a_box_and_one_without_is_its_collider(tree, pool):
    def wet_area(hull, *more):
        place = tw.Transform(position=(0, -9), scale=(2, 2))
        entity = tree.world.spawn(place, tw.Velocity(), tw.Body(), hull, *more)
        tree.step()
        tree.world.remove(entity, tw.Body)
        return FORCES["Buoyancy"].__get__(tree.world.get(entity, tw.Hull), tw.Hull).y / (1000 * G)

    assert wet_area(tw.Hull(), tw.Collider(tw.CircleShape2D(1), mask=1, layer=0)) == approx(4 * math.pi)
    assert wet_area(tw.Hull(size=(2, 1)), tw.Collider(tw.CircleShape2D(1), layer=0)) == approx(2)
    assert wet_area(tw.Hull()) == approx(1)
    sized, thin = (
        add(tree, (x, -9), shape=tw.CircleShape2D(1), components=[tw.Hull(thickness=0.5)]) for x in (20, 30)
    )
    hull_of(sized).size = (1, 1)
    tree.step()
    assert (upthrust(sized), upthrust(thin)) == approx((500 * G, 500 * G * math.pi))


@pytest.mark.parametrize("name", SHAPES)
def test_from_above_a_hull_floats_level_on_its_footprint(tree, name):
    water = tree.root.add_child(tw.Water2D(size=(8, 8), cell_size=1.0))
    body = add(tree, (4, 4), scale=(1.5, -1), rotation=1, **SHAPES[name][0]())
    body.remove_component(tw.Wake)
    hull_of(body).drop_height = 0.2
    tree.step(400)
    assert water.level - hull_of(body).elevation == approx(0.16, rel=0.02)
    assert (hull_of(body).pitch, hull_of(body).roll) == approx((0, 0), abs=1e-6)


@pytest.mark.parametrize("shape", [tw.CircleShape2D(0.25), tw.RectangleShape2D((2, 0.1)), None])
@pytest.mark.parametrize("added_mass", [0, 1])
def test_a_light_body_that_is_let_go_under_water_gains_no_energy_and_settles(tree, pool, shape, added_mass):
    body = add(tree, (0, LEVEL - 1.5), shape=shape, rotation=0.2)
    area = body.mass / 160
    body.mass, hull_of(body).added_mass = 10 * area, added_mass
    heights = []
    for _ in range(1500):
        tree.step()
        heights.append(body.position.y - LEVEL)
    assert max(heights) < (6 if added_mass else 1.5 * 99)  # the second is all the work that the water can do
    assert np.ptp(heights[-60:]) < 1e-3 and hull_of(body).submerged == approx(0.01, rel=0.02)


@pytest.mark.parametrize("density", [10, 300])
def test_with_nothing_to_damp_it_bobbing_never_grows(tree, pool, density):
    body = add(tree, (0, LEVEL + 1), mass=density, rotation=0.3, components=[tw.Hull(damping=0)])
    body.remove_component(tw.Drag)
    heights = [tree.step() or body.position.y for _ in range(1200)]
    assert max(heights[30:]) < LEVEL + 1 and np.ptp(heights[900:]) <= np.ptp(heights[300:600])


def test_a_beach_ball_comes_to_rest_on_real_water(tree):
    tree.root.add_child(tw.Water2D(side_view=True, size=(30, 5), edges={"left": tw.Absorbing()}))
    tree.step()  # or it would be filled round the ball, which would leave a hole
    ball = add(tree, (15, 4), shape=tw.CircleShape2D(0.25), mass=10 * math.pi / 16)
    heights = [tree.step() or ball.position.y for _ in range(900)]
    assert 5.3 < max(heights) < 8 and np.ptp(heights[-120:]) < 0.02


def test_a_sunken_cube_accelerates_as_its_added_mass_allows(tree, pool):
    """A square plate of side 1 m carries 0.455 m³ (Meyerhoff, 1970), which Pabst's formula nears."""
    cube = add(tree, (0, -5), mass=10)
    tree.step()
    assert cube.linear_velocity.y * 60 == approx(990 * G / (10 + 455), rel=0.05)
    cube.apply_central_impulse((465, 0))
    assert cube.linear_velocity.x == approx(1, rel=0.05)


def test_in_a_side_view_drag_follows_the_vertical_flow(tree, pool):
    pool.upwelling = 0.5
    cube = add(tree, (0, -20), mass=1000)
    tree.step(600)
    assert cube.linear_velocity == approx((0, 0.5), abs=0.002)


def test_drag_cannot_turn_back_a_hull_that_has_just_shed_what_it_carried(tree, pool):
    cube = add(tree, (0, -20), mass=1, gravity_scale=0, components=[tw.Drag(along=1e6, across=1e6)])
    tree.step()
    hull_of(cube).added_mass, cube.linear_velocity = 0, (1, 0)
    tree.step()
    assert cube.linear_velocity.x == approx(0.5)


def test_a_light_raft_bears_a_load_at_the_draft_of_both(tree, pool):
    raft = add(tree, (0, LEVEL + 0.25), shape=tw.RectangleShape2D((4, 0.5)), mass=20)
    load = add(tree, (0, LEVEL + 1), shape=tw.RectangleShape2D((1, 0.4)), mass=780)
    tree.step(600)
    assert LEVEL + 0.25 - raft.position.y == approx(0.2, rel=0.02)
    assert load.position.y - raft.position.y == approx(0.45, abs=0.005)


def test_a_tether_holds_a_light_float_under_with_its_upthrust(tree, pool):
    def tether(x, strength):
        buoy = add(tree, (x, 0), shape=tw.RectangleShape2D((2, 0.5)), mass=10)
        tree.root.add_child(tw.PinJoint2D(position=(x, -2), node_a=buoy, break_force=strength * 990 * G))
        return buoy

    held, lost = tether(0, 1.05), tether(9, 0.95)
    tree.step(120)
    assert held.position == approx((0, 0), abs=0.005) and lost.position.y > 2


@pytest.mark.parametrize("way", [(1, 0), (0, 1)])
def test_a_collision_under_water_shares_momentum_with_what_is_carried(tree, pool, way):
    way, shape = tw.Vector2(*way), tw.RectangleShape2D((2, 0.5))
    plank = add(tree, (0, -9), shape=shape, mass=1000)
    plank.remove_component(tw.Drag)
    tree.step()
    carried = hull_of(plank)._carried.dot(way)
    stone = add(
        tree, plank.position - way * 2, mass=1000, floats=False, gravity_scale=0, linear_velocity=way * 2
    )
    tree.step(60)
    assert carried > 100
    assert plank.linear_velocity == approx(way * 2000 / (2000 + carried), abs=0.01)
    assert stone.linear_velocity == approx(plank.linear_velocity, abs=0.01)


@pytest.mark.parametrize(("heading", "angles"), [(0, (0.1, 0)), (math.pi / 2, (0, -0.1))])
def test_from_above_a_hull_lies_along_the_surface(tree, pool, heading, angles):
    pool.side_view, pool.slope = False, 0.1
    boat = add(tree, (0, 0), shape=tw.RectangleShape2D((3, 1)), rotation=heading, mass=900, freeze=True)
    tree.step(300)
    assert (hull_of(boat).pitch, hull_of(boat).roll) == approx(angles, abs=0.002)


def test_from_above_a_beached_hull_lies_along_the_ground(tree):
    tree.root.add_child(tw.Water2D(bed=np.tile(np.arange(40) * 0.1, (12, 1)), cell_size=0.5))
    boat = add(tree, (15, 3))
    tree.step(90)
    assert hull_of(boat).aground and hull_of(boat).pitch == approx(0.2, abs=0.002)


def test_a_keeled_boat_heels_away_from_the_push_of_the_water(tree, pool):
    pool.side_view = False
    boat = add(tree, (0, 0), gravity_scale=0, linear_velocity=(0, -2), components=[tw.Drag(across=3)])
    tree.step(15)
    assert hull_of(boat).roll > 0.02


def test_a_body_floats_only_if_its_mask_has_the_waters_layer(tree):
    sea = tree.root.add_child(tw.Water2D(side_view=True))
    masked, other = (
        add(tree, (8, 7), collision_layer=2, collision_mask=2),
        add(tree, (16, 7), collision_layer=4),
    )
    tree.step(120)
    assert 7 - masked.position.y == approx(19.6, abs=0.4) and other.is_in_water()
    sea.collision_layer = 2
    tree.step()
    assert not other.is_in_water()
    with pytest.raises(tw.InvalidValueError, match=r"collision_mask of .*Water2D.* 32 layers"):
        sea.collision_mask = -1


@pytest.mark.parametrize(("mask", "noticed"), [(1, False), (2, True)])
def test_water_is_disturbed_only_by_the_layers_in_its_mask(tree, mask, noticed):
    sea, entered = tree.root.add_child(tw.Water2D(side_view=True, collision_mask=mask)), []
    sea.hull_entered.connect(entered.append)
    crate = add(tree, (8, 7), collision_layer=2, linear_velocity=(3, 0))
    tree.step(90)
    assert crate.is_in_water()
    assert (bool(entered), np.ptp(sea.solver.surface) > 0) == (noticed, noticed)


def test_reading_the_hulls_for_the_overlay_changes_no_state(tree):
    add(tree, components=[tw.Hull(size=(3, 2))])
    before = tree.state_hash()
    assert len(load_hulls(tree)[0]) == 1 and tree.state_hash() == before
