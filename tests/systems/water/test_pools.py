"""Side views on several floors: where they end, what falls between them, and moving them."""

import numpy as np
import pytest
from pytest import approx

import tidewright as tw
from tests.systems.render.pictures import BLANK, Picture


def pool(tree, position=(0, 0), size=(8, 3), level=2, **more):
    water = tw.Water2D(side_view=True, position=position, size=size, level=level, show_sky=False, **more)
    return tree.root.add_child(water)


def crate(tree, position, **more):
    return tree.root.add_child(tw.RigidBody2D(position=position, **more))


def total(*waters):
    return sum(water.solver.volume + water.falling_volume + water.lost_volume for water in waters)


@pytest.mark.parametrize("floor", [3.2, 20])
def test_a_crate_upstairs_passes_over_a_pools_walls(tree, floor):
    pool(tree, (10, 0), (5, 3))
    tree.root.add_child(tw.StaticBody2D(position=(15, floor), shape=tw.RectangleShape2D((40, 1)), friction=0))
    body = crate(tree, (5, floor + 1), linear_velocity=(5, 0), friction=0)
    tree.step(240)
    assert body.position.x == approx(25, abs=0.01)


@pytest.mark.parametrize(("size", "y"), [((8, 18), 12), ((8, 2), 30), ((8, 2.1), 2.34)])
def test_walls_hold_what_is_beneath_their_top_or_afloat_and_may_have_no_top(tree, size, y):
    pool(tree, size=size)
    body = crate(tree, (6.5, y), linear_velocity=(8, 0))
    tree.step(30)
    assert 6.5 < body.position.x < 7.6


@pytest.mark.parametrize("below", [0, 0.4])
def test_a_pools_underside_is_where_it_is_drawn(tree, below):
    water = pool(tree, (10, 10), draw_below=below)
    hero = tree.root.add_child(tw.CharacterBody2D(position=(14, 5)))
    ball = crate(tree, (12, 8), shape=tw.CircleShape2D(0.1), linear_velocity=(0, 3), gravity_scale=0)
    tree.step(60)
    assert hero.move_and_collide((0, 10)).position.y == approx(10 - below, abs=0.01)
    assert (ball.position.y, ball.is_in_water()) == (approx(9.9 - below, abs=0.01), False)
    assert ball.get_colliding_bodies() == [water]
    assert Picture(tree).at(17, 9.85 - below) == BLANK != Picture(tree).at(17, 10.15 - below)


def test_a_bed_beneath_the_node_holds_water_and_hulls(tree):
    water = pool(tree, bed=np.full(32, -4.0), level=-2)
    body = crate(tree, (4, -1.66))
    tree.step(60)
    assert (body.position.y, water.sample((4, -3)).inside) == (approx(-1.66, abs=0.01), True)


def test_a_thin_bed_that_leaps_up_lifts_a_pebble(tree):
    water = pool(tree)
    pebble = crate(tree, (4, 0.1), shape=tw.CircleShape2D(0.1), floats=False)
    tree.step(60)
    water.solver.bed = water.solver.bed + 1.5
    tree.step(90)
    assert pebble.position.y == approx(1.6, abs=0.01)


def test_a_rim_is_solid_from_both_sides_up_to_its_height(tree):
    water = pool(tree, (10, 0), rim=(3, 2.5))
    assert tw.intersect_ray(tree, (5, 2.8), (30, 2.8)).position == approx((9.8, 2.8))
    assert tw.intersect_ray(tree, (14, 2.4), (30, 2.4)).position == approx((18, 2.4))
    assert tw.intersect_ray(tree, (14, 2.8), (30, 2.8)) is None
    tree.step()  # or it would be filled round the crate
    held, thrown = (
        crate(tree, (12, 2.34), linear_velocity=(-5, 0)),
        crate(tree, (17, 4), linear_velocity=(8, 0)),
    )
    tree.step(60)
    assert (held.position.x > 10.4, thrown.position.x) == (True, approx(25))
    assert Picture(tree).at(9.9, 2.5) != BLANK == Picture(tree).at(9.9, 3.2)
    assert (water.falling_volume, water.solver.volume) == (0, approx(16, abs=1e-3))


@pytest.mark.parametrize("settings", [{"rim": 2}, {"side_view": True, "rim": "high"}, {"rim": (1, 2, 3)}])
def test_a_bad_rim_is_refused(tree, settings):
    with pytest.raises(tw.InvalidValueError, match="rim"):
        tree.root.add_child(tw.Water2D(**settings))


@pytest.mark.parametrize(("bed", "lowest"), [(0, 0), (1, 0), (-2.3, -2.3)])
def test_a_rim_below_both_the_bed_and_the_node_is_refused(tree, bed, lowest):
    water = pool(tree, bed=np.full((1, 8), bed), rim=lowest)
    with pytest.raises(tw.InvalidValueError, match=r"right rim .* below its bed"):
        water.rim = 3, lowest - 1
    with pytest.raises(tw.InvalidValueError, match=r"left rim .* below its bed"):
        pool(tree, bed=water.bed, rim=lowest - 1)


def test_a_rim_that_the_bed_has_buried_is_restored(tree):
    water = pool(tree, bed=np.full((1, 8), -2.0), rim=-1)
    water.solver.bed = np.zeros((1, 8))
    snapshot, before = tree.snapshot(), tree.state_hash()
    water.rim = 3
    tree.restore(snapshot)
    assert tree.state_hash() == before


def test_a_scene_file_gives_rims_gauges_and_floods(tmp_path):
    (tmp_path / "pool.toml").write_text(
        '[[node]]\nname = "Pool"\ntype = "Water2D"\nside_view = true\nrim = [6, 5.5]\n'
        "gauges = { deep = { position = [3, 0] } }\n"
        'edges = { left = { type = "Inflow", series = [0, 1] } }\n'
        '[[node]]\nname = "Bath"\ntype = "Water2D"\nside_view = true\nrim = 6\n'
    )
    with tw.SceneTree(backend="numpy", folder=tmp_path) as tree:
        water = tree.root.add_child(tw.load_scene(tmp_path / "pool.toml").instantiate())
        assert (water.rim, water.get_node("Bath").rim) == ((6, 5.5), 6)
        assert (water.gauges["deep"], water.edges["left"].series) == (tw.Gauge((3, 0)), (0, 1))


def test_a_rim_is_a_broad_crested_weir(tree):
    water = pool(tree, size=(4, 3), level=2.3, rim=(4, 2), sources=[tw.Source((1, 0), 0.3)], damping=0.1)
    tree.step(900)
    assert water.solver.surface.mean() - 2 == approx((0.3 / 1.705) ** (2 / 3), rel=0.05)
    assert (water.lost_volume > 3, total(water)) == (True, approx(9.2 + 4.5, abs=2e-3))


@pytest.mark.parametrize("level", [0, 1])
def test_what_spills_falls_into_the_next_water_and_volume_is_kept(tree, level):
    top, below = pool(tree, (6, 10), (4, 3), rim=1.6), pool(tree, (0, 4), (16, 3), level)
    cellar, start = pool(tree, size=(16, 3), level=1), 8 + 16 * level + 16
    tree.step(50)  # the fall takes over a second
    assert (below.solver.volume, top.falling_volume) == approx((16 * level, 8 - top.solver.volume), abs=1e-5)
    assert top.falling_volume > 0.3
    for _ in range(10):
        tree.step(60)
        assert total(top, below, cellar) == approx(start, abs=1e-4)
    head = (0.4**-0.5 + 1.705 * top.solver.time / 4) ** -2  # a tank that empties over two weirs
    assert top.solver.surface.mean() == approx(1.6 + head, abs=0.005)
    assert (below.solver.volume - 16 * level, cellar.solver.volume) == approx((1.6 - 4 * head, 16), abs=0.04)


@pytest.mark.parametrize("falls", [True, False])
def test_a_drain_reports_what_it_took_and_that_falls(tree, falls):
    top = pool(tree, (2, 4), (2, 3), 0.2, sources=[tw.Source((1, 0), -1)], drains_fall=falls)
    below = pool(tree)
    below.freeze((3, 0), 1)
    tree.step(300)
    (taken,) = top.solver.drained
    assert 0.35 < taken < 0.4 and taken == approx(0.4 - top.solver.volume, abs=1e-5)
    assert below.solver.volume + top.falling_volume == approx(16 + taken * falls, abs=1e-4)


@pytest.mark.parametrize("quality", [1.0, 0.3])
def test_falling_water_is_drawn_along_its_path(tree, quality):
    tree.quality = quality
    pool(tree, (4, 12), rim=(3, 1.5), sources=[tw.Source((2, 0), -0.5), tw.Source((4, 0), 1.0, 2)])
    pool(tree, size=(32, 3))
    assert Picture(tree).at(6, 7) == BLANK
    tree.step(150)
    seen = np.abs(Picture(tree).pixels - BLANK).sum(axis=2) > 100
    assert seen[30:110, 58:62].any(axis=1).all() and seen[30:110, 125:160].any(axis=1).all()
    assert not seen[30:110, 70:120].any() and not seen[30:, 170:].any()


@pytest.mark.parametrize("backend", ["numpy", "compute", "fragment"])
def test_water_in_the_air_is_restored_exactly(tree, backend):
    pool(tree, (4, 3), (4, 3), rim=1.5, sources=[tw.Source((2, 0), -0.2)])
    pool(tree, size=(12, 3), marks_high_water=True, gauges={"a": tw.Gauge((3, 0))})
    tree.step(40)
    snapshot = tree.snapshot()
    tree.step(40)
    with tw.SceneTree(backend=backend) as other:
        other.restore(snapshot)
        other.step(40)
        assert other.state_hash() == tree.state_hash()


def test_a_sample_says_when_it_is_outside(tree):
    water = pool(tree, (20, 10))
    points = [(24, 11), (24, 12.5), (108, 2), (19, 11), (24, 9), (24, 14)]
    assert [water.sample(point).inside for point in points] == [True, True, False, False, False, False]
    assert tuple(water.sample((108, 2))) == (12, 2, (0, 0))
    sea = tree.root.add_child(tw.Water2D(position=(0, 40), size=(4, 4)))
    assert [sea.sample(point).inside for point in [(2, 42), (2, 45), (-1, 42)]] == [True, False, False]


@pytest.mark.parametrize(("name", "value"), [("scale", (2, 2)), ("rotation", 0.2)])
@pytest.mark.parametrize("by_parent", [False, True])
def test_turning_or_scaling_it_later_is_refused(tree, name, value, by_parent):
    level = tree.root.add_child(tw.Node2D())
    sea = level.add_child(tw.Water2D(side_view=True))
    tree.step()
    setattr(level if by_parent else sea, name, value)
    for use in (lambda: sea.sample((3, 3)), lambda: sea.splash((3, 3)), tree.step):
        with pytest.raises(tw.InvalidValueError, match="cannot be rotated or scaled"):
            use()


class Rider(tw.CharacterBody2D):
    def _physics_process(self, delta):
        self.velocity = (0, self.velocity.y - 9.81 * delta)
        self.move_and_slide()


def test_a_raft_rises_with_a_rider_on_it(tree):
    sea = pool(tree, size=(10, 3), level=1, damping=0.1)
    raft = crate(tree, (5, 1.34), shape=tw.RectangleShape2D((3, 1)), lock_rotation=True)
    rider = tree.root.add_child(Rider(position=(5, 2.5), shape=tw.CapsuleShape2D(0.3, 1.2)))
    tree.step(60)
    sea.sources = [tw.Source((x + 0.5, 0), 0.3, 1) for x in range(10)]
    tree.step(300)
    assert raft.position.y - sea.sample((5, 0)).surface == approx(0.34, abs=0.05)
    assert (raft.position.y > 2.7, rider.position.y - raft.position.y) == (True, approx(1.1, abs=0.03))


def shifted_run(side_view, offset):
    with tw.SceneTree(backend="numpy") as tree:
        add, heard = tree.root.add_child, []
        sea = add(tw.Water2D(side_view=side_view, size=(12, 6), level=2))
        quay = add(tw.StaticBody2D(position=(9, 4), shape=tw.RectangleShape2D((2, 0.5))))
        bodies = [crate(tree, (3, 2.6), linear_velocity=(1, 0)), crate(tree, (0.5, 0.5), mass=3000)]
        bodies += [crate(tree, (9, 4.75)), crate(tree, (0.5, 1.5), floats=False, can_sleep=False)]
        tree.step(70)
        for index, body in enumerate(bodies):
            for name in (
                "entered_water",
                "exited_water",
                "body_entered",
                "body_exited",
                "sleeping_state_changed",
            ):
                note = lambda *_, what=(index, name): heard.append((tree.tick, *what))  # noqa: E731
                getattr(body, name).connect(note, transient=True)
        for node in (sea, quay, *bodies):
            node.position += offset
        states = []
        for _ in range(30):
            tree.step()
            states += [(*(one.position - sea.position), *one.linear_velocity) for one in bodies]
        return np.array(states), sea.solver.surface, heard


@pytest.mark.parametrize("side_view", [True, False])
@pytest.mark.parametrize("offset", [(0.2, 0.3), (0, -0.1), (100.3, -40.7)])
def test_moving_a_water_and_its_bodies_together_changes_nothing(side_view, offset):
    still, moved = shifted_run(side_view, (0, 0)), shifted_run(side_view, offset)
    assert moved[0] == approx(still[0], abs=1e-6)
    assert moved[1] == approx(still[1], abs=1e-6)
    assert moved[2] == still[2]


class Shifter(tw.Node):
    def _physics_process(self, delta):
        for node in self.get_parent().get_children() if self.get_tree().tick == 70 else ():
            if node is not self:
                node.position += self.offset


@pytest.mark.parametrize("before_it_slides", [True, False])
def test_a_rider_that_is_shifted_with_its_raft_stays_on_its_spot(before_it_slides):
    places = []
    for offset in ((0, 0), (0.2, 0.3), (30, -7)):
        with tw.SceneTree(backend="numpy") as tree:
            sea, shifter, rider = pool(tree), Shifter(), Rider(position=(4, 3.4))
            crate(tree, (4, 2.34), shape=tw.RectangleShape2D((3, 1)))
            shifter.offset = offset
            for node in (shifter, rider) if before_it_slides else (rider, shifter):
                tree.root.add_child(node)
            tree.step(90)
            places += [*(rider.position - sea.position)]
    assert places == approx(places[:2] * 3, abs=1e-3)


def test_a_water_that_moves_alone_carries_what_lies_on_its_bed(tree):
    water, stone = pool(tree), crate(tree, (4, 0.5), floats=False)
    tree.step(40)
    for _ in range(60):
        water.position += (0, 0.02)
        tree.step()
    assert (stone.position.y, stone.linear_velocity.y) == approx((1.7, 1.2), abs=0.02)
