"""Systems and resources that come and go during play."""

from dataclasses import dataclass

import esper
import pytest

import tidewright as tw
from tests.ecs.state.test_reachable_state import from_file


def note(tree, text):
    tree.current_scene.log += text


class First(tw.System):
    def __init__(self, step=1):
        self.step, self.count = step, 0

    def update(self, delta):
        self.count += self.step
        note(self.tree, f"first {self.count},")


@dataclass  # which cannot be hashed
class Second(tw.System):
    def update(self, delta):
        note(self.tree, "second,")


class Gale(tw.System):
    gusts = []

    def __init__(self, force, target):
        self.force, self.target = force, target

    def update(self, delta):
        self.gusts.append(self.force)
        self.target.log += f"gale {self.gusts},"


class Brief(tw.System):
    def __init__(self):
        self.left, self.words = 2, lambda: "brief,"

    def update(self, delta):
        note(self.tree, self.words())
        self.left -= 1
        if not self.left:
            self.tree.remove_system(Brief)


class Plain(esper.Processor):
    def __init__(self, scene):
        self.scene = scene

    def process(self, delta):
        self.scene.log += "plain,"


class Kitty(tw.Component):
    coins: int = 0


def move(tree, kind, stage=None):
    system = tree.get_system(kind)
    tree.remove_system(kind)
    tree.add_system(system, stage)


def engines(tree, name):
    return next(type(one) for one in tree.get_systems() if type(one).__name__ == name)


PLOTS = {
    "added": {2: lambda tree: tree.add_system(Gale(3, tree.current_scene))},
    "added at a stage": {2: lambda tree: tree.add_system(Gale(3, tree.current_scene), tw.Stage.INPUT)},
    "added in turn": {
        1: lambda tree: tree.add_system(Plain(tree.current_scene)),
        2: lambda tree: tree.add_system(Gale(3, tree.current_scene)),
        4: lambda tree: move(tree, Plain),
    },
    "added twice": {
        0: lambda tree: tree.add_system(Gale(3, tree.current_scene)),
        2: lambda tree: tree.remove_system(Gale),
        4: lambda tree: tree.add_system(Gale(5, tree.current_scene)),
    },
    "removes itself": {1: lambda tree: tree.add_system(Brief()), 4: lambda tree: tree.add_system(Brief())},
    "removed": {2: lambda tree: tree.remove_system(First)},
    "removed by esper": {2: lambda tree: esper.remove_processor(First)},
    "the engine's removed": {2: lambda tree: tree.remove_system(engines(tree, "MotionSystem"))},
    "replaced": {2: lambda tree: (tree.remove_system(First), tree.add_system(First(step=10)))},
    "moved last": {2: lambda tree: move(tree, First)},
    "moved earlier": {2: lambda tree: move(tree, Second, tw.Stage.INPUT)},
    "a resource": {2: lambda tree: tree.world.add_resource(Kitty(coins=3))},
}


class Director(tw.Node):
    plot: str = ""
    log: str = ""

    def _physics_process(self, delta):
        if act := PLOTS.get(self.plot, {}).get(self.get_tree().tick):
            act(self.get_tree())


def new_tree(plot=""):
    tree = tw.SceneTree(plugins=[lambda tree: (tree.add_system(First()), tree.add_system(Second()))])
    tree.change_scene(Director(plot=plot))
    tree.world.spawn(tw.Transform(), tw.Velocity(linear=(1, 0)))
    return tree


def states_to(tree, tick):
    states = [tree.snapshot()]
    while tree.tick < tick:
        tree.step()
        states.append(tree.snapshot())
    return states


@pytest.mark.parametrize("plot", PLOTS)
def test_a_restore_at_any_tick_has_the_same_future(plot):
    with new_tree(plot) as tree:
        states = states_to(tree, 7)
        for tick in (3, 0, 5, 1, 6, 2, 4):
            with new_tree(plot) as other:
                for target in (tree, other):
                    target.restore(from_file(states[tick]))
                    again = states_to(target, 7)
                    assert [one.hash() for one in again] == [one.hash() for one in states[tick:]]
                    assert (
                        again[0].document["links"]["schedule"] == states[tick].document["links"]["schedule"]
                    )


def test_a_system_that_is_added_between_ticks_is_saved_too():
    with new_tree() as tree, new_tree() as other:
        tree.step()
        tree.add_system(Gale(3, tree.current_scene))
        other.restore(from_file(tree.snapshot()))
        other.step()
        assert other.current_scene.log == "first 1,second,first 2,second,gale [3],"


def test_a_system_that_a_frame_adds_is_only_for_show_and_stays():
    class Dresser(tw.Node):
        cosmetic = True

        def _process(self, delta):
            self.get_tree().add_system(Brief())

    with new_tree() as tree:
        tree.step()
        before = tree.snapshot()
        tree.root.add_child(Dresser())
        tree.process_frame(0.1)
        assert tree.snapshot().document["links"]["schedule"]["added"] == []
        tree.restore(before)
        assert tree.get_system(Brief).left == 2


def test_a_later_version_keeps_the_systems_that_it_starts_with():
    with new_tree("added") as old, new_tree() as new:
        old.step(4)
        gale, brief = new.add_system(Gale(9, new.current_scene)), new.add_system(Brief())
        new.restore(from_file(old.snapshot()))
        assert (new.get_system(Gale), gale.force, gale.gusts) == (gale, 3, [3, 3])
        assert new.get_system(Brief) is brief


class Caller(tw.System):
    def __init__(self, call):
        self.call = call

    def update(self, delta):
        note(self.tree, self.call())


def test_a_system_that_cannot_be_made_again_is_named():
    with new_tree() as tree, new_tree() as other:
        tree.step()
        tree.add_system(Caller(lambda: "called"))
        state = from_file(tree.snapshot())
        tree.restore(state)
        tree.step()
        assert tree.current_scene.log.endswith("called")
        with pytest.raises(tw.StateError, match=r"Caller\.call: it cannot be saved, and the system was"):
            other.restore(state)
        state.document["links"]["schedule"]["added"][0][0] = "Stranger"
        with pytest.raises(tw.StateError, match="No loaded game defines the system 'Stranger'"):
            other.restore(state)


def test_a_default_does_not_pass_for_a_value_that_could_not_be_saved():
    class Optional(Caller):
        def __init__(self, call=None):
            self.call = call

    with new_tree() as tree, new_tree() as other:
        tree.step()
        tree.add_system(Optional(lambda: "called"))
        with pytest.raises(tw.StateError, match=r"Optional\.call: it cannot be saved"):
            other.restore(from_file(tree.snapshot()))


FAULTS = {
    "Stranger": lambda state: state["links"]["schedule"]["added"].append(["Stranger", "far", 300, []]),
    "Gale.call": lambda state: state["links"]["schedule"]["added"][0][3].append("call"),
    "version 9": lambda state: state["nodes"][1].update(type=["Director", 9]),
    "Crate": lambda state: state["nodes"][1]["fields"].update(x=["list", ["object", "Crate", 1, {}]]),
    "Mood": lambda state: state["links"]["systems"]["Gale"].update(x=["enum", "Mood", 1]),
    "sing": lambda state: state.update(calls=["tuple", ["method", ["node", state["scene"]], "sing"]]),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_refusal_leaves_the_tree_as_it_was(fault):
    with new_tree("added") as tree, new_tree() as other:
        tree.step(5)
        other.step(2)
        state, before = from_file(tree.snapshot()), other.snapshot()
        FAULTS[fault](state.document)
        with pytest.raises(tw.StateError, match=fault):
            other.restore(state)
        assert other.snapshot().document == before.document
