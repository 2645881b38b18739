import numpy as np
import pytest

import tidewright as tw
from tests.systems.physics.support import Log, crate
from tests.systems.physics.works import Works


class Rain(tw.Node):
    """Keeps dropping bodies on the pile, and freeing old ones."""

    def _physics_process(self, delta):
        tree = self.get_tree()
        if tree.tick % 13 == 0:
            shape = tw.CircleShape2D(0.4) if tree.tick % 3 == 0 else None
            place = (tree.rng.randf_range(3, 7), 7)
            self.add_child(
                tw.RigidBody2D(position=place, shape=shape, bounce=0.3 * (tree.tick % 2), mass=1500)
            )
            if len(self.get_children()) > 12:
                self.get_children()[0].queue_free()


class Pacer(tw.CharacterBody2D):
    def _physics_process(self, delta):
        self.velocity = (3 if self.get_tree().tick % 140 < 70 else -3, self.velocity.y - 9.81 * delta)
        self.move_and_slide()


def busy_scene():
    tree = tw.SceneTree(seed=4, backend="numpy")
    bed = 0.3 + 0.3 * np.sin(np.arange(64) / 5) * (np.arange(64) < 40)
    tree.root.add_child(tw.Water2D(side_view=True, bed=bed, level=1.5))
    stack = [crate(tree, (14, 0.8 + k), mass=2000) for k in range(5)]
    area = tree.root.add_child(tw.Area2D(position=(5, 3), children=[tw.CollisionShape2D(scale=(3, 1))]))
    tree.root.add_child(Rain())
    tree.root.add_child(Pacer(position=(8, 2), floats=True, mass=1500))
    tree.root.add_child(Log()).watch(area, *stack)
    return tree


def hashes(tree, each_tick=lambda: None):
    found = []
    for _ in range(7):
        for _ in range(20):
            each_tick()
            tree.step()
        found.append(tree.state_hash())
    return found


@pytest.mark.parametrize("paused", [False, True])
def test_a_restore_plays_on_as_if_nothing_had_happened(paused):
    with busy_scene() as tree, tw.SceneTree(backend="numpy") as fresh:
        tree.step(302)
        tree.paused = paused
        tree.step(5)
        saved = tree.snapshot()
        assert any(body.get_colliding_bodies() for body in tree.root.get_node("Rain").get_children())
        assert len(tree.root.get_node("RigidBody2D3").get_colliding_bodies()) == 2

        def play(one):
            one.step(3)
            one.paused = False
            return hashes(one)

        straight = play(tree)
        for other in (tree, fresh):
            other.restore(saved)
            assert other.state_hash() == saved.hash()
            assert play(other) == straight


def test_queries_and_cosmetic_bodies_change_nothing():
    with busy_scene() as plain, busy_scene() as watched:
        show = watched.root.add_child(tw.Node2D(cosmetic=True))
        for kind in (tw.RigidBody2D, tw.StaticBody2D, tw.Area2D, Pacer):
            show.add_child(kind(position=(5, 2), children=[tw.CollisionShape2D()]))
        watched.root.get_node("Pacer").add_child(tw.CollisionShape2D(cosmetic=True, scale=(3, 3)))
        assert hashes(watched, lambda: tw.intersect_ray(watched, (0, 9), (15, 0))) == hashes(plain)


@pytest.mark.parametrize("seed", range(4))
def test_a_restore_at_any_tick_gives_the_same_hashes(seed):
    with tw.SceneTree(seed=seed) as tree:
        tree.change_scene(Works())
        ticks = sorted(np.random.default_rng(seed).choice(260, 8, replace=False).tolist())
        saved, expected = [], {}
        for tick in range(300):
            if tick in ticks:
                saved.append(tree.snapshot())
            tree.step()
            if tick - 30 in ticks:
                expected[tick - 30] = tree.state_hash()
        assert tree.current_scene.events == {"broken", "slept", "entered"}
        for snapshot in saved:
            with tw.SceneTree() as fresh:
                for one in (tree, fresh):
                    one.restore(snapshot)
                    one.step(31)
                    assert one.state_hash() == expected[snapshot.tick]


@pytest.mark.parametrize("seed", range(3))
def test_a_scene_ends_the_same_whichever_tick_it_began_on(seed):
    def ending(wait):
        with tw.SceneTree(seed=seed) as tree:
            crate(tree, (0, 0)).queue_free()
            tree.step(wait)
            tree.change_scene(Works())
            tree.step(200)
            return [(body.global_position, body.rotation) for body in tree.root.find_children(tw.RigidBody2D)]

    assert ending(1) == ending(37) == ending(60 + seed)


def test_forgetting_the_cached_shapes_changes_nothing(monkeypatch):
    def ending():
        with tw.SceneTree() as tree:
            tree.change_scene(Works())
            for tick in range(60):
                tw.intersect_shape(tree, tw.CircleShape2D(1 + tick), (0, 0))
                tree.step()
            return tree.state_hash()

    expected = ending()
    monkeypatch.setattr("tidewright.systems.physics.library.LEAST_ROOM", 0)
    monkeypatch.setattr("tidewright.systems.physics.library.SPARE", 1)
    assert ending() == expected


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(("mass", 30), ("inertia", 3), ("friction", 0.1), ("bounce", 0.9), ("scale", (1.2, 1.2))),
        *(("collision_layer", 2), ("collision_mask", 2), ("freeze", True), ("lock_rotation", True)),
        ("shape", tw.CircleShape2D(0.6)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_edit_to_a_body_takes_effect_at_once_whatever_was_remembered(name, value):
    def scene():
        tree = tw.SceneTree(backend="numpy")
        crate(tree, (0, 0), "Struck", mass=100)
        crate(tree, (-1.3, 0.4), mass=100, linear_velocity=(4, 1))
        return tree

    def outcome(tree):
        tree.step(10)
        return tree.world.view(tw.Velocity)[tw.Velocity.linear].tolist()

    with scene() as running, scene() as restored, scene() as unedited:
        running.step(2)
        unedited.step(2)
        setattr(running.root.get_node("Struck"), name, value)
        restored.restore(running.snapshot())
        assert outcome(running) == outcome(restored) != outcome(unedited)
