"""Hulls displace water, make waves and feel them, and gain nothing by it."""

import math

import numpy as np
import pytest
from pytest import approx

import tidewright as tw

G = 9.81
ENDS = {"left": tw.Absorbing(), "right": tw.Absorbing()}
OPEN = ENDS | {"top": tw.Absorbing(), "bottom": tw.Absorbing()}
VIEWS = pytest.mark.parametrize("side_view", [True, False], ids=["side", "above"])


def add_water(tree, **settings):
    return tree.root.add_child(tw.Water2D(**settings))


def add_tank(tree, side_view, **settings):
    """2 m deep, with 8 m² of surface in a side view and 32 from above."""
    return add_water(tree, side_view=side_view, size=(8, 4), level=2.0, **settings)


def add_box(tree, position, mass, size=(1, 0.5), drag=True, **settings):
    box = tw.RigidBody2D(position=position, shape=tw.RectangleShape2D(size), mass=mass, **settings)
    tree.root.add_child(box)
    if not drag:
        box.remove_component(tw.Drag)
    return box


def displaced(water):
    """By the rise of its surface, in m³."""
    solver = water.solver
    area = solver.depth.size * solver.cell_size ** (1 if water.side_view else 2)
    return (solver.surface.mean(dtype=np.float64) - water.level) * area


def roughness(tree, water, ticks):
    """The root mean square height of its waves."""
    return math.sqrt(np.mean([tree.step(5) or water.solver.surface.var() for _ in range(ticks // 5)]))


def tow(tree, boat, speed, end):
    """Returns the deceleration that the water gave it in the last half second."""
    losses = []
    while boat.position.x < end:
        boat.linear_velocity = (pace := speed * min((len(losses) + 1) / 60, 1), 0)
        tree.step()
        losses.append((pace - boat.linear_velocity.x) * 60)
    return np.mean(losses[-30:])


@VIEWS
@pytest.mark.parametrize(("mass", "volume"), [(20, 0.02), (400, 0.4), (1500, 0.5)])
def test_a_tank_rises_by_what_is_in_it_and_falls_when_that_goes(tree, side_view, mass, volume):
    tank = add_tank(tree, side_view, damping=0.3)
    tree.step()  # or it would be filled round the box
    held, box = tank.solver.volume, add_box(tree, (3, 2.4), mass)
    tree.step(480)
    assert (displaced(tank), tank.solver.volume) == (approx(volume, rel=0.05), approx(held, rel=1e-6))
    box.queue_free()
    tree.step(2)
    assert displaced(tank) == approx(0, abs=1e-4) and "displaced" not in tank.solver.get_state()["fields"]


def test_a_tank_rises_by_a_rafts_cargo_too(tree):
    tank = add_tank(tree, True, damping=0.3)
    add_box(tree, (4, 2.25), 50, size=(3, 0.5))
    add_box(tree, (4, 2.8), 600, floats=False)
    tree.step(1200)
    assert displaced(tank) == approx(0.65, rel=0.05)


@pytest.mark.parametrize(("strength", "share"), [(0, 0), (0.25, 0.5), (1, 1)])
def test_strength_scales_displacement_up_to_the_true_volume(tree, strength, share):
    tank = add_tank(tree, True, damping=0.3)
    tree.step()
    add_box(tree, (4, 2), 250, components=[tw.Wake(strength=strength)])
    tree.step(400)
    assert displaced(tank) == approx(0.25 * share, abs=0.005)


@VIEWS
def test_a_hull_that_appears_afloat_or_is_put_elsewhere_gets_no_jolt(tree, side_view):
    add_water(tree, side_view=side_view, size=(32, 6), level=3.0, cell_size=0.5)
    tree.step()
    box = add_box(tree, (8, 3), 250)
    for x in (8, 24):
        box.position = (x, box.position.y)
        for _ in range(60):
            tree.step()
            assert abs(box.linear_velocity.y if side_view else box.get_component(tw.Hull).climb) < 0.1


def test_no_water_is_made_or_lost_on_a_beach_in_ice_or_by_a_leap(tree):
    lake = add_water(tree, bed=np.tile(np.linspace(0, 2, 48), (24, 1)), level=1.2)
    tree.step()
    held = lake.solver.volume
    boat, floe = add_box(tree, (2, 2), 300, size=(2, 1), drag=False), add_box(tree, (3, 5), 200)
    events = {
        100: lambda: setattr(boat, "linear_velocity", (5, 0)),
        200: lambda: lake.freeze(floe.position, 1.5),
        240: floe.queue_free,
        300: lambda: setattr(boat, "position", (2, 2)),
        360: lambda: lake.thaw((3, 5), 9),
        400: boat.queue_free,
    }
    grounded = False
    for tick in range(460):
        events.get(tick, lambda: None)()
        tree.step()
        grounded = grounded or boat.get_component(tw.Hull).aground
        assert lake.solver.volume == approx(held, rel=2e-6)
    assert grounded and lake.solver.depth.sum() / 16 == approx(held, abs=0.002)


def test_a_drifting_hull_makes_no_waves_and_a_moored_one_does():
    def waves(moored):
        with tw.SceneTree(backend="numpy") as tree:
            edges = {"left": tw.Inflow(1.5), "right": tw.FixedLevel(1.5)}
            stream = {"initial_velocity": np.full((1, 240, 2), (1.0, 0)), "edges": edges, "friction": 0.0}
            river = add_water(tree, side_view=True, size=(60, 3), level=1.5, **stream)
            box = add_box(tree, (20, 1.65), 100, linear_velocity=(1 - moored, 0), freeze=moored)
            tree.step(480)
            near = river.solver.surface[0, round(box.position.x * 4) - 8 :][:16]
            return np.abs(np.diff(near, 2)).max()

    assert waves(moored=False) < 0.03 * waves(moored=True)


def test_a_bobbing_hull_radiates_waves_and_so_comes_to_rest(tree):
    sea = add_water(tree, side_view=True, size=(40, 5), edges=ENDS)
    box = add_box(tree, (20, 5), 250, drag=False, components=[tw.Hull(damping=0)])
    tree.step(600)
    box.linear_velocity = (0, -0.6)
    assert np.ptp([tree.step() or sea.sample((23, 5)).surface for _ in range(300)]) > 0.02
    tree.step(600)
    assert box.linear_velocity.length() < 0.01


@VIEWS
@pytest.mark.parametrize(
    "case",
    [
        pytest.param({"density": 500}, marks=pytest.mark.slow),
        {"density": 100, "time_scale": 2},
        pytest.param({"density": 500, "dispersive": False}, marks=pytest.mark.slow),
        pytest.param({"density": 1}, marks=pytest.mark.slow),
        pytest.param({"density": 900, "size": (0.1, 0.1)}, marks=pytest.mark.slow),
        pytest.param({"density": 400, "size": (0.4, 0.4), "count": 7}, marks=pytest.mark.slow),
        pytest.param({"density": 400, "size": (5, 1)}, marks=pytest.mark.slow),
        pytest.param({"density": 400, "count": 6}, marks=pytest.mark.slow),
        pytest.param({"density": 500, "freeze": True}, marks=pytest.mark.slow),
    ],
    ids=str,
)
def test_in_a_closed_tank_with_nothing_to_damp_them_waves_never_grow(tree, side_view, case):
    tank = add_tank(
        tree, side_view, damping=0, friction=0, foaming=False, dispersive=case.get("dispersive", True)
    )
    (long, high), density, count = case.get("size", (1, 0.5)), case["density"], case.get("count", 1)
    for x in 3.7 + 1.05 * (np.arange(count) - (count - 1) / 2):
        place, mass = (x, 2 + high * (0.5 - density / 1000)), density * long * high
        box = add_box(tree, place, mass, (long, high), drag=False, freeze=case.get("freeze", False))
        box.get_component(tw.Hull).damping = 0
    tree.time_scale = case.get("time_scale", 1)
    tank.splash((1, 2), 1.0, 0.03)
    tree.step(200)
    early = roughness(tree, tank, 400)
    tree.step(3000 if side_view else 300)
    assert roughness(tree, tank, 400) < 1.02 * early


@pytest.mark.parametrize("time_scale", [pytest.param(1, marks=pytest.mark.slow), 4])
def test_a_boat_with_no_drag_is_slowed_by_its_waves_and_never_sped_up(tree, time_scale):
    add_water(tree, side_view=True, size=(80, 5), edges=ENDS)
    boat = add_box(tree, (20, 5.1), 300, size=(2, 0.5), drag=False)
    tree.time_scale = time_scale
    tree.step(600 // time_scale)
    boat.linear_velocity = (2, 0)
    places = [boat.position.x] + [tree.step(300 // time_scale) or boat.position.x for _ in range(8)]
    speeds = np.diff(places) / 5  # means, since it surges on the waves of its sudden start
    assert speeds[0] < 1.6 and (np.diff(speeds) < 0).all()


@VIEWS
@pytest.mark.parametrize("density", [50, 400, 900])
def test_a_fall_gives_the_waves_less_energy_than_it_had(tree, side_view, density):
    water = add_water(tree, side_view=side_view, size=(16, 10), level=4.0)
    box = add_box(tree, (8, 6.25 if side_view else 5), density / 2, components=[tw.Hull(drop_height=2)])
    tree.step(150)
    area = 16 if side_view else 160
    assert 1000 * G * area * roughness(tree, water, 60) ** 2 < 0.7 * box.mass * G * 2


def test_a_heavy_crate_that_falls_into_its_own_crater_makes_no_second_one(tree):
    sea = add_water(tree, side_view=True)
    add_box(tree, (16, 12), 900, size=(1, 1))
    tree.step(180)
    assert 0.05 < 1000 * 32 * roughness(tree, sea, 120) ** 2 / (900 * 7) < 0.5


def wake_of(tree, depth, speed):
    """The surface to port of a boat, from 2 m ahead of it backwards, and the deceleration that it feels."""
    sea = add_water(tree, size=(36, 22), level=depth, edges=OPEN, foaming=False)
    boat = add_box(tree, (4, 11), 400, size=(2, 1), drag=False, lock_rotation=True)
    resistance = tow(tree, boat, speed, 31)
    return sea.solver.surface[44:, round(boat.position.x * 4) + 8 :: -1] - depth, resistance


@pytest.mark.parametrize("speed", [pytest.param(2.5, marks=pytest.mark.slow), 3])
def test_in_deep_water_a_wake_has_kelvins_angle_and_holds_the_boat_back(tree, speed):
    surface, resistance = wake_of(tree, 6.0, speed)
    behind = np.arange(32, 68, 4)
    heights = [np.abs(surface[:, at - 8 : at + 8]).max(axis=1) for at in behind]
    aside = [np.flatnonzero(one > one.max() / 2)[-1] for one in heights]
    assert 15 < math.degrees(math.atan(np.polyfit(behind, aside, 1)[0])) < 27
    assert 0.01 * G < resistance < 0.25 * G


@pytest.mark.parametrize("froude", [pytest.param(1.6, marks=pytest.mark.slow), 2.5])
def test_above_the_critical_speed_a_wake_is_machs_cone(tree, froude):
    surface, _ = wake_of(tree, 0.8, froude * math.sqrt(G * 0.8))
    aside = np.arange(6, 24)
    front = [row[: (row < row.min() / 2).argmax()].argmax() for row in surface[aside]]  # the first crest
    angle = math.atan2(1, np.polyfit(aside, front, 1)[0])
    assert angle == approx(math.asin(1 / froude), abs=math.radians(3))


def test_a_barge_shelters_the_water_behind_it():
    def height_behind(strength):
        with tw.SceneTree(backend="numpy") as tree:
            edges = {"left": tw.WaveMaker(height=0.1, period=2.0), "right": tw.Absorbing()}
            sea = add_water(tree, side_view=True, size=(40, 5), edges=edges)
            add_box(tree, (16, 5), 4000, size=(8, 1), components=[tw.Wake(strength=strength)])
            tree.step(1500)
            return np.ptp([tree.step() or sea.sample((26, 5)).surface for _ in range(120)])

    assert height_behind(0.5) < 0.5 * height_behind(0)


def test_hulls_that_pass_through_each_other_leave_the_water_sound(tree):
    tank = add_tank(tree, False)
    tree.step()
    parts = tw.Transform(position=(4, 2)), tw.Velocity(), tw.Body(mass=300), tw.Hull(), tw.Drag(), tw.Wake()
    held = tank.solver.volume
    tree.world.spawn_many(30, *parts)
    tree.step(600)
    assert roughness(tree, tank, 60) < 0.1 and tank.solver.volume == approx(held, rel=1e-5)


def busy_harbour(backend, side_view):
    tree = tw.SceneTree(backend=backend)
    add_tank(tree, side_view)
    add_box(tree, (2, 2), 200, linear_velocity=(3, 0), rotation=0.4)
    add_box(tree, (6, 2.6), 30, size=(0.4, 0.4))
    return tree


@VIEWS
def test_a_restore_at_any_tick_carries_on_exactly(side_view):
    with busy_harbour("numpy", side_view) as tree, tw.SceneTree(backend="numpy") as other:
        for _ in range(8):
            other.restore(tree.snapshot())
            tree.step(7)
            other.step(7)
            assert other.state_hash() == tree.state_hash()


@VIEWS
@pytest.mark.parametrize("backend", ["compute", "fragment"])
def test_every_back_end_gives_the_same_bits(side_view, backend):
    with busy_harbour("numpy", side_view) as tree, busy_harbour(backend, side_view) as other:
        tree.step(40)
        other.step(40)
        assert other.state_hash() == tree.state_hash()
