import numpy as np
import pytest
from pytest import approx

import tidewright as tw
from tests.systems.physics.support import crate, watch
from tidewright.systems.water.solver.edges import Absorbing


def pool(tree, **properties):
    return tree.root.add_child(
        tw.Water2D("Pool", **{"side_view": True, "size": (12, 8), "level": 2} | properties)
    )


def test_a_default_crate_floats_and_signals(tree):
    pool(tree)
    body, stone, events = crate(tree, (3, 2.8)), crate(tree, (9, 2.8), floats=False), []
    body.entered_water.connect(lambda: events.append("in"), transient=True)
    tree.step(420)
    assert body.position.y == approx(2 + 0.5 - 0.16, abs=0.05)
    assert stone.position.y == approx(0.5, abs=0.006)
    assert events[0] == "in"
    assert body.is_in_water()


def test_a_heavy_crate_rests_on_the_bed_and_follows_edits(tree):
    water = pool(tree, position=(10, -3))
    log = watch(tree, body := crate(tree, (16, -1), "Safe", mass=3000))
    tree.step(150)
    assert body.position.y == approx(-2.5, abs=0.006)
    assert log.heard == [("Safe", "body_entered", "Pool")]
    water.solver.bed = water.solver.bed + 0.4
    tree.step(60)
    assert body.position.y == approx(-2.1, abs=0.006)


def test_ice_bears_a_crate_until_it_thaws(tree):
    water = pool(tree)
    water.freeze((6, 2), 2)
    body = crate(tree, (6, 3), mass=3000)
    tree.step(70)
    assert body.position.y == approx(2.5, abs=0.01)
    water.thaw((6, 2), 3)
    tree.step(120)
    assert body.position.y == approx(0.5, abs=0.01)


def test_a_crate_slides_through_a_smooth_valley_without_catching(tree):
    x = (np.arange(96) + 0.5) / 4
    pool(tree, bed=0.02 * (x - 12) ** 2, level=0)
    body = crate(tree, (3, 2.2), rotation=-0.35, friction=0, floats=False)
    farthest = 0
    for _ in range(360):
        tree.step()
        farthest = max(farthest, body.position.x)
    assert farthest > 20


@pytest.mark.parametrize("side_view", [False, True])
@pytest.mark.parametrize("speed", [8, 200])
def test_walls_keep_bodies_in(tree, side_view, speed):
    pool(tree, side_view=side_view)
    bodies = [crate(tree, (6 + x, 4 + y), linear_velocity=(x * speed, y * speed * (not side_view)))
              for x, y in ((2, 0), (-2, 0), (0, 2), (0, -2))]  # fmt: skip
    tree.step(120)
    assert all(0.45 < body.position.x < 11.55 and 0.45 < body.position.y < 7.55 for body in bodies)


def test_open_edges_and_the_outside_of_walls_stop_nothing(tree):
    pool(tree, side_view=False, edges={"right": Absorbing()})
    leaving, outside = crate(tree, (11, 4), linear_velocity=(8, 0)), crate(tree, (-0.7, 4))
    tree.step(60)
    assert leaving.position.x > 13
    assert outside.position == (-0.7, 4)


def coast(tree, land):
    x = (np.arange(80) + 0.5) * 0.25
    return tree.root.add_child(tw.Water2D(bed=np.tile(np.where(x > 14, land(x - 14), 0.0), (24, 1))))


@pytest.mark.parametrize(("speed", "thrust"), [(2, 0), (3.5, 3000), (8, 3000), (60, 0)])
def test_a_boat_stops_at_the_foot_of_a_cliff(tree, speed, thrust):
    coast(tree, lambda x: 4.5)
    boat = crate(tree, (12, 3), shape=tw.RectangleShape2D((2.9, 1.3)), linear_velocity=(speed, 0))
    furthest = highest = 0
    for _ in range(90):
        boat.apply_central_force((thrust, 0))
        tree.step()
        furthest, highest = (
            max(furthest, boat.position.x),
            max(highest, boat.get_component(tw.Hull).elevation),
        )
    assert furthest + 1.45 == approx(14, abs=0.05)
    assert highest < 2


@pytest.mark.parametrize("land", [lambda x: 0.5 * x, lambda x: 1.0], ids=["beach", "reef"])
def test_beaches_and_sunken_steps_are_not_cliffs(tree, land):
    coast(tree, land)
    assert tw.intersect_ray(tree, (2, 3), (19, 3)) is None


def test_a_cliff_stops_rays_until_it_is_flooded_or_dug_away(tree):
    water = coast(tree, lambda x: 1.6)
    hit = tw.intersect_ray(tree, (2, 3), (19, 3))
    assert (hit.collider, hit.position, hit.normal) == (water, approx((14, 3)), approx((-1, 0)))
    water.sources = [tw.Source((15, 3), 10, 2)]
    tree.step(20)
    assert tw.intersect_ray(tree, (2, 3), (19, 3)) is None
    dug = coast(tree, lambda x: 4.5)
    assert tw.intersect_ray(tree, (2, 3), (19, 3)).collider is dug
    dug.solver.bed = dug.solver.bed * 0
    assert tw.intersect_ray(tree, (2, 3), (19, 3)) is None


@pytest.mark.parametrize("side_view", [False, True])
def test_solid_cells_stop_hulls_and_rays_until_they_are_cleared(tree, side_view):
    water = pool(tree, side_view=side_view)
    gate = np.zeros(water.solver.shape, bool)
    gate[:, 24:26] = True
    water.solver.solid = gate
    boat = crate(tree, (4.5, 2.34), linear_velocity=(6, 0))
    tree.step(30)
    assert 4.5 < boat.position.x < 5.6
    assert tw.intersect_ray(tree, (11, 6), (1, 6)).position == approx((6.5, 6))
    water.solver.solid = gate & False
    assert tw.intersect_ray(tree, (11, 6), (1, 6)) is None
