"""Each hull's forces are summed where the water lies, in float32, and every back end gets the same bits."""

import numpy as np
import pytest
from pytest import approx

import tidewright as tw
from tests.systems.water.test_hulls import SHAPES
from tests.systems.water.test_reads import reads_in
from tests.systems.water.test_wakes import VIEWS, add_box, add_water
from tidewright.systems.physics.hull import FORCES
from tidewright.systems.water.adapter import WaterAdapter


def fleet(backend, side_view):
    """Every shape and fitting, mirrored, sunken, beached and dropped, with a character and some oddities."""
    tree, random = tw.SceneTree(backend=backend), np.random.default_rng(2)
    y, x = (np.indices((1 if side_view else 24, 160)) + 0.5) / 4
    bed = np.maximum(x - 28, 0) / 3
    depth = np.maximum(3 + 0.3 * np.cos(x) * np.cos(y / 2) - bed, 0)
    add_water(tree, side_view=side_view, bed=bed, level=3, initial_depth=depth).freeze((20, 3), 0.6)
    for number, (shape, _) in enumerate(2 * list(SHAPES.values())):
        body = tw.RigidBody2D(
            position=(2 + 4 * number, random.uniform(1.6, 3.8) + 2 * (side_view and number > 7)),
            rotation=random.uniform(-3, 3),
            scale=(random.choice([-1, 0.7, 1]), 1),
            linear_velocity=random.uniform(-3, 3, 2).tolist(),
            angular_velocity=random.uniform(-2, 2),
            center_of_mass=(0.1, -0.05),
            components=[tw.Drag(across=3), tw.WaveDrift(), tw.Planing(), tw.Hull(drop_height=number % 2 / 9)],
            **shape(),
        )
        tree.root.add_child(body).mass *= random.uniform(0.05, 7)
    tree.root.add_child(tw.CharacterBody2D(position=(12, 2), components=[tw.Hull(), tw.Body(mass=20)]))
    for size, mass in (((1e-5, 1e-5), 1e-8), ((3, 1e-4), 0.1), ((0.3, 0.4), 1e-3), ((1e11, 1e11), 1e24)):
        parts = (
            tw.Velocity(),
            tw.Body(mass=mass),
            tw.Hull(size=size),
            tw.Drag(along=1e9),
            tw.Wake(strength=0.1),
        )
        tree.world.spawn(tw.Transform(position=(8, 2.9), rotation=0.2), *parts[: 5 if mass < 1e9 else 4])
    return tree


def forces_in(tree):
    hulls = tree.world.view(tw.Hull, tw.Body)
    return np.array([hulls[column] / hulls[tw.Body.mass][:, None] for column in FORCES.values()])


@VIEWS
def test_back_ends_agree_on_a_fleet(side_view):
    def play(backend):
        with fleet(backend, side_view) as tree:
            tree.step(6)
            tree.root.add_child(tw.StaticBody2D(position=(10.5, 2), shape=tw.RectangleShape2D((1, 5))))
            tree.step(6)  # its probes now step aside
            forces = forces_in(tree)
            assert np.isfinite(forces).all() and forces.any(axis=(1, 2)).all()
            return tree.state_hash()

    assert play("numpy") == play("compute") == play("fragment")


def test_probes_find_land_that_has_no_page_yet(monkeypatch):
    monkeypatch.setattr("tidewright.systems.water.solver.tiles.LEAST_CELLS", 0)
    monkeypatch.setattr("tidewright.systems.water.solver.choice.is_sparse", lambda grid, flow: True)
    with tw.SceneTree(backend="compute") as tree:
        water = add_water(tree, bed=np.tile(np.arange(400) / 10, (8, 1)))
        wreck = add_box(tree, (90, 1), 100).get_component(tw.Hull)
        tree.step()
        assert water.solver._basin.backend.switches == ("PAGED",)
        assert (wreck.elevation, wreck.aground) == (approx(35.95), True)


@VIEWS
def test_water_that_is_only_sampled_gives_the_same_forces(side_view, monkeypatch):
    with fleet("numpy", side_view) as summed, fleet("numpy", side_view) as sampled:
        summed.step()
        monkeypatch.delattr(WaterAdapter, "immerse")
        monkeypatch.setattr("tidewright.systems.water.wake.WakeSystem.update", lambda self, delta: None)
        sampled.step()
        assert forces_in(sampled)[:, :11] == approx(forces_in(summed)[:, :11], rel=1e-4, abs=1e-4)


@VIEWS
def test_what_a_tick_reads_grows_with_the_hulls_and_not_with_their_probes(side_view):
    def read(count, size):
        with tw.SceneTree(backend="compute") as tree:
            add_water(tree, side_view=side_view, size=(16, 8), level=2.0)
            parts = (
                tw.Velocity(),
                tw.Body(mass=20),
                tw.Hull(),
                tw.Collider(tw.RectangleShape2D(size), layer=0),
            )
            tree.world.spawn_many(count, tw.Transform(position=(8, 2)), *parts)
            tree.step(2)
            return min(map(sum, reads_in(lambda _: tree.step(), 3)))

    assert read(1, (0.4, 0.4)) == read(1, (15, 4)) == read(9, (15, 4)) / 9 == 112


@pytest.mark.parametrize("depth", [2, 5000])
def test_a_small_hull_turns_as_slowly_however_deep_it_is(tree, depth):
    """Drag of 1/s takes a 60th of its spin in a tick."""
    add_water(tree, side_view=True, size=(8, 1), cell_size=2.0, level=depth + 1.0)
    parts = tw.Body(mass=40), tw.Hull(size=(0.2, 0.2), added_mass=0), tw.Drag(quadratic=0)
    crate = tree.world.spawn(tw.Transform(position=(4, 1), rotation=0.3), tw.Velocity(angular=1), *parts)
    tree.step()
    motion = tree.world.get(crate, tw.Velocity)
    assert (1 - motion.angular, motion.linear.length()) == (approx(1 / 60, rel=1e-3), approx(0, abs=1e-6))


@VIEWS
@pytest.mark.parametrize("walled", [False, True])
def test_a_signal_may_set_the_waters_state_between_the_sums_and_the_loads(side_view, walled):
    def play(backend, meddling):
        with tw.SceneTree(backend=backend) as tree:
            water = add_water(tree, side_view=side_view, size=(8, 4), level=2.0)
            add_box(tree, (4, 2), 100)
            if walled:  # it reaches into the box, whose probes step aside
                tree.root.add_child(tw.StaticBody2D(position=(4.4, 2), shape=tw.RectangleShape2D((1, 5))))
            if meddling:
                water.hull_entered.connect(
                    lambda _: water.solver.set_state(water.solver.get_state()), transient=True
                )
            tree.step(3)
            return water.solver.depth.tobytes(), water.solver.volume

    assert play("numpy", False) == play("numpy", True) == play("compute", True)


@VIEWS
def test_hulls_refuse_a_water_with_the_state_of_the_other_view(tree, side_view):
    water = add_water(tree, side_view=side_view, size=(8, 4), level=2.0)
    add_box(tree, (4, 2), 100)
    bed = np.zeros((16 if side_view else 1, 32))
    water.solver.set_state(tw.Water(bed, bed + 2, 0.25).get_state())
    with pytest.raises(tw.InvalidValueError, match="wrong view"):
        tree.step()


@VIEWS
@pytest.mark.parametrize("backend", ["compute", "fragment"])
def test_the_waters_answers_pass_between_back_ends_in_a_snapshot(side_view, backend):
    with fleet("numpy", side_view) as tree, tw.SceneTree(backend=backend) as other:
        for giver, taker in ((tree, other), (other, tree), (tree, other)):
            giver.step()
            taker.restore(giver.snapshot())
            giver.step(2)
            taker.step(2)
            assert taker.state_hash() == giver.state_hash()


def test_ticks_in_which_time_stands_still_keep_the_waters_answers():
    def play(pause):
        with tw.SceneTree(backend="numpy") as tree:
            add_water(tree, side_view=True, size=(8, 4), level=2.0).splash((3, 2))
            box = add_box(tree, (4, 2), 100)
            for tree.time_scale, ticks in ((1, 5), (0, pause), (1, 5)):
                tree.step(ticks)
            return box.position

    assert play(2) == play(0)
