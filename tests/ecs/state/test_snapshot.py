import collections
import enum
import functools
import json
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pytest

import tidewright as tw
from tidewright.ecs.world import registry


@tw.saved()
class Tide(enum.Enum):
    EBB = 1
    FLOOD = 2


@tw.saved()
@dataclass
class Logbook:
    pages: list


@tw.saved()
class Berth(NamedTuple):
    row: int
    tide: Tide


class Crew(tw.Component):
    names: list = []
    captain: object = None


class Harbour(tw.Node2D):
    docked = tw.Signal[int]()
    count = 0
    scratch = tw.transient(None)

    def _physics_process(self, delta):
        tree = self.get_tree()
        if tree.rng.randf() < 0.3:
            velocity = tw.Velocity(linear=(tree.rng.randf(), 1))
            boat = self.add_child(Dinghy(components=[velocity, Crew(["Åsa"], self)], groups=["boats"]))
            self.docked.connect(boat.cheer, deferred=True)
            tree.world.spawn(tw.Transform(), tw.Sprite(texture=f"{tree.rng.randi() % 5}.png"))
        if (boats := tree.get_nodes_in_group("boats")) and tree.rng.randf() < 0.2:
            self.last = tree.rng.pick(boats)
            self.last.queue_free()
        self.count += 1
        self.docked.emit(self.count)


class Dinghy(tw.Node2D):
    cheers = 0

    def _decorate(self):
        self.pennant = self.add_child(tw.Node2D("Pennant", cosmetic=True))

    def cheer(self, amount):
        self.cheers += amount


def through_json(snapshot):
    return tw.Snapshot(json.loads(json.dumps(snapshot.document)), snapshot.arrays)


@pytest.mark.parametrize("seed", range(5))
def test_a_restored_tree_has_the_same_future(seed):
    with tw.SceneTree(seed) as tree, tw.SceneTree(seed + 1) as fresh:
        tree.change_scene(Harbour())
        tree.step(40)
        snapshot = through_json(tree.snapshot())
        tree.step(40)
        future = tree.state_hash()
        for target in (tree, fresh):
            target.restore(snapshot)
            assert target.state_hash() == snapshot.hash() != future
            target.step(40)
            assert target.state_hash() == future
            boats = target.get_nodes_in_group("boats")
            assert boats
            assert all(boat.get_children() == [boat.pennant] for boat in boats)


VALUES = [
    None, True, 2**70, -0.0, float("inf"), "naïve \U0001f30a", b"\0\xff", (1, [2]), {1, 2}, frozenset((3, 4)),
    {(0, 1): "a", 2: Tide.EBB}, tw.Vector2(1.0, 2.0), tw.Color(), np.float32(0.1), Logbook([1]),
    Berth(1, Tide.FLOOD),
    collections.deque([1], 3), collections.Counter("aab"), np.arange(6, dtype=np.int16).reshape(2, 3),
]  # fmt: skip


@pytest.mark.parametrize("value", VALUES, ids=repr)
def test_values_come_back_with_their_types(tree, value):
    node = tree.root.add_child(tw.Node())
    node.value = value
    snapshot = through_json(tree.snapshot())
    node.value = node.extra = "changed"
    tree.restore(snapshot)
    assert repr(node.value) == repr(value)
    assert not hasattr(node, "extra")


def test_shared_values_stay_shared(tree):
    a, b = tree.root.add_child(tw.Node()), tree.root.add_child(tw.Node())
    a.items = b.items = [1]
    a.items.append(a.items)
    a.crew = b.add_component(Crew())
    tree.restore(through_json(tree.snapshot()))
    assert a.items is b.items is a.items[1]
    assert a.crew is b.get_component(Crew)


def test_pending_calls_and_frees_are_saved(tree):
    boat, other = tree.root.add_child(Dinghy()), tree.root.add_child(Dinghy("Other"))
    boat.call_deferred(functools.partial(boat.cheer, 5))
    other.queue_free()
    snapshot = through_json(tree.snapshot())
    tree.step()
    tree.restore(snapshot)
    assert (boat.cheers, tree.root.has_node("Other")) == (0, True)
    tree.step()
    assert (boat.cheers, tree.root.has_node("Other")) == (5, False)


def test_what_cannot_be_saved_is_named(tree):
    harbour = tree.root.add_child(Harbour())
    harbour.scratch = object()
    tree.snapshot()
    harbour.chart = [object()]
    with pytest.raises(tw.StateError, match="'chart' of Harbour '/root/Harbour'"):
        tree.snapshot()
    del harbour.chart
    harbour.docked.connect(lambda count: None)
    with pytest.raises(tw.StateError, match=r"'docked' of Harbour.*lambda"):
        tree.snapshot()


def test_cosmetic_nodes_change_no_hash():
    hashes = set()
    for decorations in (0, 3):
        with tw.SceneTree(1) as tree:
            tree.change_scene(Harbour())
            for _ in range(30):
                for _ in range(decorations):
                    tree.current_scene.add_child(
                        tw.Sprite2D(cosmetic=True, rotation=tree.cosmetic_rng.randf())
                    )
                    tree.process_frame(0.01)
                tree.step()
            hashes.add(tree.state_hash())
    assert len(hashes) == 1


WRITES = {
    "field": lambda node: setattr(node, "count", 1),
    "column": lambda node: setattr(node, "position", (1, 1)),
    "component": lambda node: setattr(node.get_component(Crew), "captain", 1),
    "view": lambda node: node.get_tree().world.view(tw.Transform).__setitem__(tw.Transform.rotation, 1),
    "child": lambda node: node.add_child(tw.Node()),
    "spawn": lambda node: node.get_tree().world.spawn(Crew()),
    "free": lambda node: node.queue_free(),
    "random": lambda node: node.get_tree().rng.randf(),
}


@pytest.mark.parametrize("write", WRITES)
def test_writing_state_from_process_points_to_physics_process(tree, write):
    class Sneak(Harbour):
        def _process(self, delta):
            self.scratch = "allowed"
            WRITES[write](self)

    tree.root.add_child(Sneak(components=[Crew()]))
    before = tree.state_hash()
    with pytest.raises(tw.StateError, match="_physics_process"):
        tree.process_frame(0.01)
    assert tree.state_hash() == before


def test_renamed_and_migrated_types_still_load():
    class Punt(tw.Node):
        pass

    with tw.SceneTree() as old:
        old.root.add_child(Punt("Boat")).feet = 10
        snapshot = through_json(old.snapshot())

    class Skiff(tw.Node, formerly="Punt", version=2):
        oars = 2

        @classmethod
        def _migrate(cls, fields, version):
            fields["metres"] = fields.pop("feet") * 0.3

    with tw.SceneTree() as new:
        new.restore(snapshot)
        boat = new.root.get_node("Boat", Skiff)
        assert (boat.metres, boat.oars) == (3.0, 2)


def test_an_unknown_type_is_refused_before_anything_is_lost(tree):
    tree.change_scene(Harbour())
    snapshot = through_json(tree.snapshot())
    snapshot.document["nodes"][1]["type"][0] = "os.system"
    tree.step(5)
    before = tree.state_hash()
    with pytest.raises(tw.StateError, match=r"No loaded game defines the type 'os\.system'"):
        tree.restore(snapshot)
    assert tree.state_hash() == before


def test_random_streams_are_pinned():
    rng = tw.RandomNumberGenerator()
    rng.state = 0
    assert [rng.randi(), rng.randi()] == [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4]  # SplitMix64's from 0
    assert {rng.randi_range(1, 6) for _ in range(200)} == {1, 2, 3, 4, 5, 6}


def test_a_snapshot_in_memory_keeps_its_own_class_of_a_shared_name(tree):
    tree.root.add_child(Dinghy())
    snapshot = tree.snapshot()
    try:
        type("Dinghy", (tw.Node,), {})
        with tw.SceneTree() as other:
            other.restore(snapshot)
            assert type(other.root.get_node("Dinghy")) is Dinghy
    finally:
        registry.register(Dinghy)


class Scorer(tw.Node):
    def _ready(self):
        self.label = self.add_child(tw.Label("Score", text="0"))

    def _physics_process(self, delta):
        if (tick := self.get_tree().tick) in (10, 20):
            self.label.text = str(tick)
            self.label.visible = tick == 10


def test_what_a_tick_wrote_to_a_label_comes_back_but_is_not_hashed(tree):
    tree.change_scene(Scorer())
    snapshots = []
    for ticks in (5, 10, 10):
        tree.step(ticks)
        snapshots.append(through_json(tree.snapshot()))
    with tw.SceneTree(1) as fresh:
        fresh.change_scene(Scorer())
        for target in (tree, fresh):
            seen = []
            for index in (2, 1, 0, 2):
                target.restore(snapshots[index])
                seen.append((target.current_scene.label.text, target.current_scene.label.visible))
            assert seen == [("20", False), ("10", True), ("0", True), ("20", False)]
    before = snapshots[2].hash()
    del snapshots[2].document["shown"]
    assert snapshots[2].hash() == before


class Glow(tw.Node2D):
    def _ready(self):
        self.get_node("Placeholder").free()


class Orphan(tw.Node2D):
    """Its `get_parent` means something of its own."""

    def __init__(self, *arguments, **properties):
        super().__init__(*arguments, **properties)
        self.add_child(Glow("Glow", cosmetic=True, children=[tw.Node2D("Placeholder")]))

    def get_parent(self):
        return None


def test_a_restore_does_not_depend_on_what_a_script_overrides_or_frees(tree):
    orphan = tree.root.add_child(Orphan("Orphan"))
    saved = tree.snapshot()
    orphan.free()
    tree.restore(saved)
    assert tree.root.has_node("Orphan/Glow")
    assert tree.state_hash() == saved.hash()
