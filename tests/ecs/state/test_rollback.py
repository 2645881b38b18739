"""A restore changes only what differs, so it must be right whatever the tree has become since."""

import random

import numpy as np
import pytest

import tidewright as tw


class Heat(tw.DenseComponent):
    kelvin = tw.column(300.0)
    glow = tw.column(0.0, transient=True)


class Cargo(tw.Component):
    tonnes: float = 0.0
    label: str = tw.transient("")


def meddle(tree, rng):
    """One edit of any kind. The same numbers go to nodes in one future and to bare entities in another."""
    world, nodes = tree.world, tree.root.find_children(tw.Node2D)
    entities = world.view(tw.Transform).entities.tolist()
    match rng.randrange(7) if entities else 0:
        case 0:
            node = tw.Node2D(position=(rng.random(), 1), components=[tw.Velocity(linear=(1, rng.random()))])
            rng.choice([tree.root, *(one for one in nodes if one.entity > 0)]).add_child(node)
        case 1:
            world.spawn(tw.Transform(), tw.Velocity(angular=rng.random()), tw.Body(), Cargo(rng.random()))
        case 2:
            world.despawn(rng.choice(entities))
        case 3 | 4:
            entity, part = rng.choice(entities), rng.choice([Heat(kelvin=rng.random()), Cargo(rng.random())])
            world.remove(entity, type(part)) if world.has(entity, type(part)) else world.add(entity, part)
        case 5 if node := tree.node_of(rng.choice(entities)):
            (node.remove_from_group if node.is_in_group("fleet") else node.add_to_group)("fleet")
        case _:
            rng.choice([tree.root, *nodes]).add_child(tw.Node2D(cosmetic=True))
    tree.step()


def seen(tree):
    views = [tree.world.view(kind).entities.tolist() for kind in (tw.Transform, Heat, Cargo)]
    queries = [[entity for entity, _ in tree.world.query(kind)] for kind in (Heat, Cargo, tw.Node)]
    return tree.state_hash(), views, queries, [node.entity for node in tree.get_nodes_in_group("fleet")]


@pytest.mark.parametrize("seed", range(4))
def test_any_future_goes_back_to_any_past(seed):
    rng = random.Random(seed)
    with tw.SceneTree() as tree:
        moments = []
        for _ in range(40):
            state, now = tree.snapshot(), seen(tree)
            tree.step(2)
            moments.append((state, now, seen(tree)))
            for _ in range(rng.randrange(12)):
                meddle(tree, rng)
            if rng.random() < 0.5:
                state, now, later = rng.choice(moments)
                tree.restore(state)
                assert seen(tree) == now
                tree.step(2)
                assert seen(tree) == later


def test_an_entity_takes_nothing_from_another_that_had_its_number():
    with tw.SceneTree() as tree:
        start = tree.snapshot()
        entity = tree.world.spawn(Cargo(1.0), Heat())
        saved = tree.snapshot()
        tree.restore(start)
        cargo = Cargo(2.0)
        assert tree.world.spawn(cargo, Heat(glow=1.0)) == entity
        cargo.label = "of another future"
        tree.restore(saved)
        assert (tree.world.get(entity, Cargo).label, tree.world.get(entity, Heat).glow) == ("", 0.0)


def test_a_snapshot_is_not_changed_by_play_after_it_is_taken_or_restored():
    with tw.SceneTree() as tree:
        water = tree.root.add_child(tw.Water2D(size=(4, 4)))
        tree.world.spawn(tw.Transform(), tw.Velocity(linear=(1, 0)))
        state = tree.snapshot()
        before = state.hash()
        for _ in range(2):
            water.splash((2, 2))
            tree.step(3)
            assert state.hash() == before != tree.state_hash()
            tree.restore(state)


def test_a_state_whose_entities_lack_a_node_is_refused_before_anything_changes():
    with tw.SceneTree() as tree:
        tree.root.add_child(tw.Node2D())
        state = tree.snapshot()
        with pytest.raises(tw.StateError, match="lack a node"):
            tree.restore(tw.Snapshot(state.document, [np.array([1]), *state.arrays[1:]]))
        assert tree.state_hash() == state.hash()
