"""The water stays on the GPU: a tick waits for it once, for a block whose size follows the bodies."""

import numpy as np
import pytest

import tidewright as tw
from benchmarks.reads import counting_reads
from tests.systems.water.test_wakes import VIEWS, add_box, add_water
from tidewright.scenes.sandbox import BAY
from tidewright.scenes.sandbox.floaters import make_crate
from tidewright.scenes.sandbox.sandbox import MOST_CRATES
from tidewright.testing import GameRunner

ON_THE_GPU = pytest.mark.parametrize("backend", ["compute", "fragment"])


def reads_in(action, times):
    """The bytes of each read, for each time."""
    found = []
    with counting_reads() as sizes:
        for time in range(times):
            action(time)
            found.append(sizes.copy())
            sizes.clear()
    return found


@ON_THE_GPU
def test_a_full_sandbox_reads_one_small_block_a_tick(backend):
    with GameRunner(BAY, backend=backend) as game:
        sandbox = game.tree.current_scene
        for number in range(MOST_CRATES - len(game.tree.get_nodes_in_group("crates"))):
            sandbox.add_child(make_crate(tw.Vector2(3 + number % 14 * 2, 2 + number // 14 * 1.6), 0.3, 0.0))
        game.step(2)

        def tick(number):
            if number % 5 == 0:
                sandbox.bay.splash((10, 14), 2, 0.5)
                sandbox.bay.pour_dye((10, 14), 2, "#ff0000")
                sandbox.bay.sculpt((30, 30), 2, 0.4)
                sandbox.bay.set_dam(not sandbox.bay.dam_standing)
                sandbox.bay.set_storm(not sandbox.bay.stormy)
            game.step()

        ticks = reads_in(tick, 16)
    assert [len(sizes) for sizes in ticks] == [1] * 16
    assert 112 * MOST_CRATES < max(map(sum, ticks)) < 16_000


def harbour(backend, side_view, columns):
    """With a drain, a gauge, the high-water mark, ice, a cliff and two boats."""
    bed = np.zeros((1 if side_view else columns // 2, columns))
    bed[:4, 30:33] = 3
    tree = tw.SceneTree(backend=backend)
    water = add_water(tree, side_view=side_view, bed=bed, level=2.0, show_sky=False)
    water.gauges, water.marks_high_water = {"a": tw.Gauge((2, 2), interval=0.03)}, True
    water.sources = [] if side_view else [tw.Source((3, 3), -0.1)]  # from the side, a drain spills
    water.freeze((6.5, 2), 0.5)
    add_box(tree, (2, 2), 200, linear_velocity=(3, 0))
    add_box(tree, (4, 2), 100)
    return tree, water


@VIEWS
def test_what_a_tick_reads_does_not_grow_with_the_grid(side_view):
    def read(columns):
        tree, water = harbour("compute", side_view, columns)
        with tree:

            def play(number):
                water.solver.push([(2, 2)], (0.01, 0))
                tree.step()
                if side_view:  # as its painter does
                    assert 1.9 < water.solver._basin.highest() < 3.1

            reads_in(play, 2)
            return reads_in(play, 8)

    small, large = read(48), read(400)
    assert [len(sizes) for sizes in small + large] == [1] * 16
    assert max(map(sum, large)) <= max(map(sum, small)) + 16 < 2000


def test_water_that_nobody_looks_at_is_read_only_for_its_survey():
    water = tw.Water(
        np.zeros((20, 20)), np.ones((20, 20)), backend="compute", sources=[tw.Source((2, 2), -0.1)]
    )
    water.advance(1 / 60)
    assert sum(map(len, reads_in(lambda _: water.advance(1 / 60), 60))) == 10
    assert water.drained == pytest.approx([0.1 * 61 / 60], rel=1e-4)


def test_a_moving_gate_is_read_round_once_a_tick():
    with tw.SceneTree(backend="compute") as tree:
        add_water(tree, size=(40, 40), dispersive=False)
        gate = tree.root.add_child(tw.StaticBody2D(position=(8, 9), shape=tw.RectangleShape2D((1, 4))))
        tree.step(2)
        ticks = reads_in(lambda _: setattr(gate, "position", gate.position + (0.05, 0)) or tree.step(), 12)
    assert max(map(len, ticks)) == 2 and max(map(sum, ticks)) < 16_000  # the other is the survey


def beach(backend, side_view):
    """Hulls that run aground, are frozen in, are built over, overlap, leave the grid and vanish."""
    tree = tw.SceneTree(backend=backend)
    bed = np.tile(np.linspace(0, 2, 46), (1 if side_view else 23, 1))
    lake = add_water(tree, side_view=side_view, bed=bed, level=1.2, edges={"left": tw.Absorbing()})
    lake.gauges, lake.marks_high_water = {"a": tw.Gauge((2, 2), interval=0.03)}, True
    lake.sources = [tw.Source((6, 2), -0.5, 1.0)]
    y = 1.2 if side_view else 2
    boat = add_box(tree, (5, y), 200, size=(2, 0.5), drag=False, linear_velocity=(5, 0), rotation=0.1)
    floe, _ = add_box(tree, (2, y), 200), add_box(tree, (0.4, y), 20, (0.4, 0.4), linear_velocity=(-4, 0))
    parts = tw.Velocity(), tw.Body(mass=20), tw.Hull(size=(0.4, 0.4)), tw.Wake()
    tree.world.spawn_many(5, tw.Transform(position=(3.5, y)), *parts)
    events = {
        10: lambda: lake.freeze(floe.position, 0.7),
        12: floe.queue_free,
        20: lambda: lake.thaw((2, y), 9),
        24: boat.queue_free,
        30: lambda: setattr(lake.solver, "solid", np.broadcast_to(np.arange(46) == 14, bed.shape)),
        34: lambda: setattr(lake, "foaming", False),
    }
    return tree, lake, lambda: events.get(tree.tick, lambda: None)() or tree.step()


@VIEWS
def test_back_ends_agree_on_a_beach_however_often_their_state_is_read(side_view):
    def play(backend, curious):
        tree, lake, tick = beach(backend, side_view)
        with tree:
            owed = False
            for _ in range(45):
                tick()
                if curious:
                    fields = lake.solver.get_state()["fields"]
                    owed |= bool(np.any(fields.get("displaced", 0) * (lake.solver.depth == 0)))
            assert owed == curious
            return tree.state_hash()

    assert (
        len({play("numpy", True), play("numpy", False), play("compute", False), play("fragment", True)}) == 1
    )


@VIEWS
@pytest.mark.parametrize(("size", "columns"), [(0.4, 402), (3.0, 46)], ids=["full batches", "cut short"])
def test_back_ends_agree_on_a_crowd_that_reaches_every_edge(side_view, size, columns):
    def play(backend):
        with tw.SceneTree(backend=backend) as tree:
            bed = np.zeros((1 if side_view else 23, columns))
            lake = add_water(tree, side_view=side_view, bed=bed, level=2.0)
            places = np.random.default_rng(1).uniform((0, 0), lake.size, (150, 2))
            places[:, 1] = 2.0 if side_view else places[:, 1]
            parts = tw.Velocity(linear=(2, 0)), tw.Body(mass=20), tw.Hull(size=(size, size)), tw.Wake()
            tree.world.spawn_many(150, tw.Transform(), *parts, values={tw.Transform.position: places})
            tree.step(6)
            assert np.ptp(lake.solver.depth) > 0 and lake.solver.foam.any()
            return tree.state_hash()

    assert play("numpy") == play("compute")


@VIEWS
def test_a_restore_on_a_beach_carries_on_exactly(side_view):
    (tree, _, tick), (other, lake, other_tick) = beach("numpy", side_view), beach("compute", side_view)
    with tree, other:
        for _ in range(45):
            lake.solver.set_state(lake.solver.get_state())
            tick()
            other_tick()
        assert other.state_hash() == tree.state_hash()


@ON_THE_GPU
def test_more_points_than_one_pass_takes_are_all_answered(backend, monkeypatch):
    monkeypatch.setattr("tidewright.systems.water.solver.sampling.MOST_POINTS", 3000)
    points = np.random.default_rng(1).uniform(0, 5, (9000, 2))

    def stirred(backend):
        water = tw.Water(np.zeros((20, 20)), np.ones((20, 20)), backend=backend)
        water.displace(points, 1e-4)
        water.step()
        assert water.volume == pytest.approx(25.9, rel=1e-6)
        return vars(water.sample(points))

    np.testing.assert_equal(stirred(backend), stirred("numpy"))


@ON_THE_GPU
def test_scattered_cells_are_taken_and_put_without_the_rest(backend):
    def frozen(backend):
        depth = np.random.default_rng(1).random((80, 90)).round()
        water = tw.Water(0 * depth, depth, velocity=np.ones((80, 90, 2)), backend=backend, time_step=None)
        (sizes,) = reads_in(lambda _: water.freeze(mask=np.eye(80, 90, dtype=bool)), 1)
        assert sum(sizes) <= 80 * 16 and np.array_equal(water.frozen, np.eye(80, 90) * depth)
        return water.get_state()

    np.testing.assert_equal(frozen(backend), frozen("numpy"))
