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
