import dataclasses

import esper
import pytest

import tidewright as tw


@tw.saved()
@dataclasses.dataclass
class Fuse:
    ticks: int


class Fireworks(esper.Processor):
    """All that it does depends on the order of its query."""

    turn = 0

    def process(self):
        for _ in range(3):
            self.turn += 1
            esper.create_entity(Fuse(self.turn % 11), tw.Transform(), tw.Velocity(linear=(60, 0)))
        for place, (entity, fuse) in enumerate(esper.get_component(Fuse)):
            fuse.ticks -= 1 + place % 2
            if fuse.ticks < 0:
                esper.delete_entity(entity, immediate=place % 3 == 0)


def test_a_processor_that_knows_only_esper_plays_on_exactly_after_a_restore():
    with tw.SceneTree(plugins=[Fireworks]) as tree, tw.SceneTree(plugins=[Fireworks]) as other:
        tree.step(100)
        other.restore(tree.snapshot())
        for one in (tree, other):
            one.step(100)
        assert tree.state_hash() == other.state_hash()
        places = tree.world.view(tw.Transform, tw.Velocity)[tw.Transform.position][:, 0]
        assert len(places) == len(tree.world.query(Fuse)) > 5 and places.min() >= 1


def test_it_stops_with_the_game_and_may_take_delta():
    class Clock(esper.Processor):
        total = 0.0

        def process(self, dt):
            self.total += dt

    with tw.testing.GameRunner(tw.Game("clock", tw.Node, plugins=[Clock])) as game:
        game.step(30)
        game.tree.paused = True
        game.step(30)
        assert game.tree.get_system(Clock).total == pytest.approx(0.5)


def test_dense_components_that_it_adds_replaces_and_removes_reach_the_tables():
    class Steps(esper.Processor):
        def process(self):
            next(script, None)

    def steps():
        entity = esper.create_entity(tw.Transform())
        later = tree.root.add_child(tw.Node2D(position=(7, 0)))
        yield
        esper.add_component(entity, tw.Velocity(linear=(60, 0)))
        yield
        esper.add_component(entity, tw.Velocity(linear=(0, 120)))
        yield
        esper.remove_component(entity, tw.Velocity)
        assert later.position == (7, 0)

    with tw.SceneTree(plugins=[Steps]) as tree:
        script = steps()
        tree.step(6)
        assert tree.world.view(tw.Transform)[tw.Transform.position].tolist() == [[1, 2], [7, 0]]


def test_one_that_needs_other_arguments_is_refused_at_once():
    class Needy(esper.Processor):
        def process(self, delta, screen):
            pass

    with tw.SceneTree() as tree, pytest.raises(tw.InvalidValueError, match=r"def process\(self, delta\)"):
        tree.add_system(Needy())
