import numpy as np
import pytest

import tidewright as tw
from tests.systems.physics.support import Log, block, crate
from tidewright.systems.replay.format import KEYFRAME_PERIOD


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


def test_keyframes_fall_on_rebuilds():
    assert KEYFRAME_PERIOD % tw.Contacts().rebuild_period == 0


@pytest.mark.parametrize("paused", [False, True])
def test_a_restore_plays_on_as_if_nothing_had_happened(paused):
    with busy_scene() as tree, tw.SceneTree(backend="numpy") as fresh:
        tree.step(295)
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


def test_a_restore_between_rebuilds_repeats_no_signal_and_is_repeatable():
    with busy_scene() as tree:
        tree.step(200)
        saved, log = tree.snapshot(), tree.root.get_node("Log")
        about_stack = [entry for entry in log.heard if not {"Area2D", "Pacer"} & set(entry)]
        tree.restore(saved)
        first = hashes(tree)
        tree.restore(saved)
        assert hashes(tree) == first
        assert [entry for entry in log.heard if not {"Area2D", "Pacer"} & set(entry)] == about_stack


def test_queries_and_cosmetic_bodies_change_nothing():
    with busy_scene() as plain, busy_scene() as watched:
        show = watched.root.add_child(tw.Node2D(cosmetic=True))
        for kind in (tw.RigidBody2D, tw.StaticBody2D, tw.Area2D, Pacer):
            show.add_child(kind(position=(5, 2), children=[tw.CollisionShape2D()]))
        watched.root.get_node("Pacer").add_child(tw.CollisionShape2D(cosmetic=True, scale=(3, 3)))
        assert hashes(watched, lambda: tw.intersect_ray(watched, (0, 9), (15, 0))) == hashes(plain)


@pytest.mark.parametrize("seed", [0, 1])
def test_a_tumbling_pile_resumes_exactly_in_a_fresh_tree(seed):
    shapes = [
        None,
        tw.CircleShape2D(0.4),
        tw.CapsuleShape2D(),
        tw.ConvexPolygonShape2D([(-1, 0), (1, 0), (0, 1)]),
    ]
    with tw.SceneTree(seed=seed) as tree:
        for place, size in (((0, -0.5), (12, 1)), ((-5, 5), (1, 10)), ((5, 5), (1, 10))):
            block(tree, place, size, collision_layer=3)
        for k in range(50):
            layers = {"collision_layer": 1 + (k % 7 == 0), "collision_mask": 1 + 2 * (k % 5 == 0)}
            place = (tree.rng.randf_range(-4, 4), 1 + k / 2)
            crate(tree, place, shape=shapes[k % 4], bounce=0.4 * (k % 3 == 0), **layers)
        tree.step(60)
        for _ in range(3):
            with tw.SceneTree() as fresh:
                fresh.restore(tree.snapshot())
                fresh.step(60)
                tree.step(60)
                assert fresh.state_hash() == tree.state_hash()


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
        tree.world.resource(tw.Contacts).rebuild_period = 2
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
