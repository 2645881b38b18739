"""What an author asks of a liquid, and its limits."""

import tracemalloc

import numpy as np
import pytest

import tidewright as tw
from tests.systems.liquid.tanks import level, speeds, tank, wall


def test_fill_adds_its_volume_at_points_of_the_world():
    _, liquid = tank(8, 6, position=(10, -3))
    liquid.fill(tw.Rect2(11, -2, 4, 3))
    assert (liquid.volume, liquid.positions.shape) == (12, (768, 2))
    assert liquid.positions.mean(axis=0) == pytest.approx((13, -0.5))
    assert liquid.volume_in(tw.Rect2(0, 0, 13, 9)) == 2
    assert liquid.sample((13, 0))[:3] == (True, pytest.approx(1), pytest.approx(3))
    assert [liquid.sample(point).wet for point in ((13, 1.5), (17, 0), (9, 0))] == [False] * 3
    assert not liquid.sample((9, 0)).inside


def test_fill_leaves_out_bodies_liquid_and_what_is_beyond_the_region():
    tree, liquid = tank(4, 4)
    wall(tree, 1, 1, 1, 1)
    liquid.fill(tw.Rect2(-5, -5, 50, 7))
    assert liquid.volume == 7
    tree.step(30)
    liquid.fill(tw.Rect2(0, 0, 4, 3))
    assert liquid.volume == pytest.approx(11, abs=0.05)


def test_a_fill_before_it_enters_a_tree_goes_round_the_whole_scene(tree):
    liquid = tw.Liquid2D(size=(4, 4))
    liquid.fill(tw.Rect2((0, 0), (2, 2)))
    tree.root.add_child(tw.Node2D(children=[liquid, tw.StaticBody2D(position=(0.5, 0.5))]))
    tree.step()
    assert liquid.volume == pytest.approx(3)


def test_its_level_is_filled_round_what_is_added_after_it():
    tree, liquid = tank(6, 4, level=2)
    wall(tree, 3, 0.5, 2, 1)
    tree.step(60)
    assert (liquid.volume, level(liquid, 0, 2)) == pytest.approx((10, 2), abs=0.01)


def test_erase_takes_a_rectangle_or_all():
    _, liquid = tank(4, 4, level=2)
    liquid.erase(tw.Rect2(0, 1, 2, 9))
    assert (liquid.volume, liquid.sample((1, 1.5)).wet, liquid.sample((3, 1.5)).wet) == (6, False, True)
    liquid.erase()
    assert liquid.positions.shape == (0, 2)


@pytest.mark.parametrize(
    ("size", "cell"), [((32, 18), 0.25), ((10, 6), 0.1), ((4, 3), 0.05), ((200, 20), 0.25)]
)
def test_the_default_cell_suits_the_size(tree, size, cell):
    assert tree.root.add_child(tw.Liquid2D(size=size, viscosity=10)).cell_size == max(cell, 0.125)
    assert tree.root.add_child(tw.Liquid2D(size=size)).cell_size == cell


@pytest.mark.parametrize(("rate", "speed"), [(2, 4), (0.1, 1), (9, 20)])
def test_a_tap_pours_its_rate_the_way_it_is_turned(rate, speed):
    tree, liquid = tank(30, 10)
    tap = tree.root.add_child(tw.LiquidTap2D(position=(1, 8), rotation=np.pi / 2, rate=rate, speed=speed))
    tree.step(60)
    assert liquid.volume == tap.poured_volume == pytest.approx(rate, abs=0.07)
    assert liquid.velocities[:, 0].mean() == pytest.approx(speed, rel=0.1)
    tap.flowing = False
    tree.step(10)
    assert liquid.volume == tap.poured_volume


def test_a_tap_at_the_limit_stops_and_signals_and_goes_on_when_there_is_room():
    tree, liquid = tank(4, 4, max_particles=100)
    tap, heard = tree.root.add_child(tw.LiquidTap2D(position=(2, 3))), []
    for node in (tap, liquid):
        node.limit_reached.connect(lambda node=node: heard.append(node), transient=True)
    tree.step(120)
    assert (liquid.particle_count, tap.at_limit, heard) == (100, True, [tap, liquid])
    liquid.erase()
    tree.step(10)
    assert (liquid.particle_count > 0, tap.at_limit) == (True, False)


def test_a_tap_stops_when_the_region_is_full():
    tree, liquid = tank(3, 2)
    tap = tree.root.add_child(tw.LiquidTap2D(position=(1.5, 5)))
    tree.step(300)
    assert (liquid.volume, tap.at_limit) == (6, True)


@pytest.mark.parametrize("rate", [0.3, 1.0])
def test_a_drain_wakes_it_and_takes_its_rate(rate):
    tree, liquid = tank(4, 4, level=3)
    drain = tree.root.add_child(tw.LiquidDrain2D(position=(2, 0), rate=rate, open=False))
    tree.step(200)
    assert liquid.sleeping
    drain.open = True
    tree.step(120)
    assert 12 - liquid.volume == pytest.approx(2 * rate, rel=0.1)
    drain.open = False
    tree.step()
    assert drain.drained_volume == 12 - liquid.volume


def test_a_drain_empties_it():
    tree, liquid = tank(4, 4, level=2)
    tree.root.add_child(tw.LiquidDrain2D(position=(2, 0)))
    tree.step(900)
    assert liquid.volume < 0.3


def test_what_runs_out_of_an_open_edge_is_counted():
    tree, liquid = tank(6, 4, level=2, open_edges="right")
    tree.step(300)
    assert liquid.volume + liquid.lost_volume == 12 > 4 * liquid.volume


def test_what_flies_out_of_an_open_top_falls_back():
    tree, liquid = tank(6, 3, level=2, open_edges=["top"])
    liquid.explode((3, 1.6), 1, 9)
    tree.step(35)
    assert liquid.positions[:, 1].max() > 3.5
    tree.step(200)
    assert (liquid.volume, liquid.positions[:, 1].max() < 3) == (12, True)


def test_an_explosion_opens_a_hollow_that_closes():
    tree, liquid = tank(10, 8, level=4)
    tree.step(200)
    liquid.explode((5, 2.5))
    tree.step(15)
    assert not liquid.sample((5, 2.5)).wet
    assert speeds(liquid).max() > 3
    tree.step(400)
    assert liquid.sample((5, 2.5)).wet


def test_dye_goes_with_the_liquid():
    tree, liquid = tank(8, 4)
    liquid.fill(tw.Rect2(0, 0, 2, 3), color="#ff0000")
    liquid.pour_dye((1, 2.5), 0.5, "#0000ff80")
    tree.step(60)
    dyes, counts = np.unique(liquid._tank.particles()["dye"].view(np.uint32), return_counts=True)
    assert (dyes.tolist(), counts.tolist()) == ([0x80FF0000, 0xFF0000FF], [52, 332])


def test_it_is_carried_with_its_node_and_stops_with_a_pause():
    tree, liquid = tank(4, 4, level=2)
    liquid.stir((2, 1), 1, (3, 0))
    tree.step(5)
    before, tree.paused = liquid.positions, True
    liquid.position += (100, 50)
    tree.step(5)
    assert liquid.positions == pytest.approx(before + (100, 50))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"size": (0, 4)}, "x of Liquid2D.size must be a number from 0.01"),
        ({"size": 4}, "must be two numbers"),
        ({"cell_size": float("nan")}, "cell_size must be a number"),
        ({"size": (1, 1), "cell_size": 1}, "1x1 cells; give it a smaller cell_size"),
        ({"viscosity": -1}, "viscosity must be a number from 0"),
        ({"viscosity": 100}, "viscosity of .* is at most 48 m²/s"),
        ({"open_edges": ["rigth"]}, "no edge 'rigth'. Did you mean 'right'"),
        ({"max_particles": 10**7}, "from 0 to 2e"),
        ({"level": 3, "max_particles": 10}, "would have 6,144 particles, and may have 10"),
        ({"rotation": 0.1}, "cannot be rotated or scaled"),
    ],
)
def test_bad_settings_are_refused_by_name(tree, settings, message):
    with pytest.raises(tw.InvalidValueError, match=message):
        tree.root.add_child(tw.Liquid2D(**settings))


def test_too_many_cells_or_particles_are_refused_before_allocating(tree):
    tree.root.add_child(tw.Liquid2D(size=(1, 1)))
    large = tree.root.add_child(tw.Liquid2D(size=(250, 150)))
    tracemalloc.start()
    with pytest.raises(tw.InvalidValueError, match=r"40000x40000 cells\. The most is 1,048,576"):
        tree.root.add_child(tw.Liquid2D(size=(1e4, 1e4)))
    with pytest.raises(tw.InvalidValueError, match="2,400,000 particles, and may have 2,000,000"):
        large.fill(tw.Rect2(0, 0, 250, 150))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (peak < 1e6, large.volume) == (True, 0)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda liquid: liquid.fill((0, 0, 2, 2)), "Give a tw.Rect2"),
        (lambda liquid: liquid.fill(tw.Rect2(0, 0, -1, 2)), "size must be a number from 0"),
        (lambda liquid: liquid.explode((1, float("nan"))), "y of position"),
        (lambda liquid: liquid.stir((1, 1), -1, (0, 0)), "radius must be"),
        (lambda liquid: liquid.sample_points([1, 2, 3]), r"shape \(n, 2\)"),
        (lambda liquid: setattr(liquid, "size", (5, 5)), "was used to make its grid"),
        (lambda liquid: tw.LiquidTap2D(rate=-1), "LiquidTap2D.rate must be"),
        (lambda liquid: tw.Rect2(1, 2, 3), "two points or four numbers"),
    ],
)
def test_bad_arguments_are_refused_and_change_nothing(call, message):
    tree, liquid = tank(4, 4, level=1)
    before = tree.state_hash()
    with pytest.raises(tw.InvalidValueError, match=message):
        call(liquid)
    assert tree.state_hash() == before
