"""Whatever is reached through `self` restores to the same future, or is an error that names it."""

import array
import collections
import enum
import functools
import itertools
import random
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pytest

import tidewright as tw
from tests.systems.turns import auction
from tidewright.ecs.state.migrations.migration import Migration
from tidewright.systems.replay.keyframes import pack_snapshot, unpack_snapshot
from tidewright.systems.turns.plugin import add_rules
from tidewright.systems.turns.records import copy_state


def from_file(snapshot):
    return unpack_snapshot(pack_snapshot(snapshot))


def script(tick, ready=None, bases=(), **values):
    """A node class whose `seen` is what its latest tick returned."""
    methods = {"_physics_process": lambda self, delta: setattr(self, "seen", repr(tick(self)))}
    methods |= {"_ready": ready} if ready else {}
    return type("Subject", (*bases, tw.Node), {"__module__": __name__, **methods, **values})


def assert_same_future(kind, plugins=()):
    """After a restore in the same tree and in a new one, and in a second match. Gives the last `seen`."""

    def future(tree):
        return [(tree.step(), tree.current_scene.seen, tree.state_hash()) for _ in range(4)]

    def start():
        tree = tw.SceneTree(1, backend="numpy", plugins=plugins)
        tree.change_scene(kind())
        return tree

    for ticks in (0, 1, 3):
        with start() as tree, start() as second, tw.SceneTree(1, backend="numpy", plugins=plugins) as empty:
            tree.step(ticks)
            saved = from_file(tree.snapshot())
            expected = future(tree)
            second.step(ticks)
            assert future(second) == expected
            for target in (tree, second, empty):
                target.restore(saved)
                assert target.state_hash() == saved.hash()
                assert future(target) == expected
    return expected[-1][1]


def grow(items):
    items.append(1)
    return len(items)


def bump(array):
    array += 1


def given(**makers):
    def ready(self):
        for name, make in makers.items():
            setattr(self, name, make(self))

    return ready


@tw.saved()
@dataclass
class Satchel:
    coins: int = 0
    notes = []


class Locker(tw.Component):
    shelves: list = [[]]
    hooks = []


class Peg(tw.Component):
    __slots__ = ("coats",)


class Warmth(tw.DenseComponent):
    kelvin = tw.column(300.0)


class Pockets:
    items = []


def world(node):
    return node.get_tree().world


def hang_coats(self):
    self.add_component(Peg()).coats = []


def teams():
    red = []
    return {"red": red, "teams": [red, []]}


def grid_and_row():
    grid = np.zeros((2, 2))
    return {"grid": grid, "top": grid[0]}


FIXED_KIT, LEVEL = ["sword"], {"kit": ["sword"]}
SAVED = {
    "list": (lambda: script(lambda s: grow(s.items), items=[]), 7),
    "lists that share": (lambda: script(lambda s: (grow(s.red), len(s.teams[0]))[1], **teams()), 7),
    "a class's view": (lambda: script(lambda s: (bump(s.top), int(s.grid.sum()))[1], **grid_and_row()), 14),
    "a global that stays": (lambda: script(lambda s: len(s.kit), given(kit=lambda s: FIXED_KIT)), 1),
    "mixin": (lambda: script(lambda s: grow(s.items), bases=(Pockets,)), 7),
    "nested": (lambda: script(lambda s: grow(s.bag["a"][1]), bag={"a": (0, [])}), 7),
    "deque": (lambda: script(lambda s: grow(s.last), last=collections.deque(maxlen=5)), 5),
    "array": (lambda: script(lambda s: bump(s.grid) or int(s.grid[0]), grid=np.zeros(2)), 7),
    "annotated array": (
        lambda: script(lambda s: bump(s.a) or int(s.a[0]), a=np.zeros(2), __annotations__={"a": np.ndarray}),
        7,
    ),
    "changed back": (lambda: script(lambda s: s.items.pop() if s.items else grow(s.items), items=[]), 1),
    "dataclass": (lambda: script(lambda s: grow(s.purse.notes), purse=Satchel()), 7),
    "generator": (lambda: script(lambda s: s.dice.randi() > 0, dice=tw.RandomNumberGenerator(3)), True),
    "alias of a default": (
        lambda: script(
            lambda s: grow(s.row) and len(s.rows[1]), given(row=lambda s: s.rows[1]), rows=[[], []]
        ),
        7,
    ),
    "view of a default": (
        lambda: script(
            lambda s: bump(s.top) or int(s.grid.sum()), given(top=lambda s: s.grid[0]), grid=np.zeros((2, 2))
        ),
        14,
    ),
    "views with no base": (
        lambda: script(
            lambda s: bump(s.a) or s.b.tolist(),
            given(
                a=lambda s: np.zeros(6, int), b=lambda s: s.a[4:0:-1], a2=lambda s: setattr(s, "a", s.a[::2])
            ),
        ),
        [7, 0, 7, 0],
    ),
    "transpose": (
        lambda: script(
            lambda s: bump(s.t[0]) or s.z.tolist(),
            given(z=lambda s: np.zeros((2, 2), int), t=lambda s: s.z.T),
        ),
        [[7, 0], [7, 0]],
    ),
    "Fortran order": (
        lambda: script(lambda s: bump(s.f.ravel()) or int(s.f.sum()), given(f=lambda s: np.zeros((2, 3)).T)),
        0,
    ),
    "component": (
        lambda: script(
            lambda s: (grow(s.locker.shelves[0]), grow(s.locker.hooks)),
            given(locker=lambda s: s.add_component(Locker())),
        ),
        (7, 7),
    ),
    "slots": (lambda: script(lambda s: grow(s.get_component(Peg).coats), hang_coats), 7),
    "resource": (
        lambda: script(
            lambda s: setattr(s.kept, "n", grow(s.kept.hooks)) or world(s).resource(Locker).n,
            given(kept=lambda s: world(s).add_resource(Locker())),
        ),
        7,
    ),
    "plain component": (
        lambda: script(
            lambda s: setattr(s.purse, "coins", s.purse.coins + 1) or s.get_component(Satchel).coins,
            given(purse=lambda s: s.add_component(Satchel())),
        ),
        7,
    ),
    "water": (
        lambda: script(
            lambda s: s.sea.solver.splash((1, 1), 0.5, 0.1) or np.array_equal(s.row, s.first["depth"][0]),
            given(
                sea=lambda s: s.add_child(tw.Water2D(size=(2, 2))),
                row=lambda s: s.sea.solver.depth[0],
                first=lambda s: {"depth": s.sea.solver.depth, "all": s.sea.solver.get_state()},
            ),
        ),
        True,
    ),
    "cached property": (
        lambda: script(lambda s: grow(s.log), log=functools.cached_property(lambda s: [])),
        7,
    ),
}


@pytest.mark.parametrize("case", SAVED)
def test_it_is_saved_and_belongs_to_one_match(case):
    make, expected = SAVED[case]
    assert assert_same_future(make()) == repr(expected)


class Crate:
    def __init__(self):
        self.count = 0


class Shelf(list):
    pass


@tw.saved()
@dataclass
class Rack(list):
    label: str = ""


def column_view(self):
    self.add_component(Warmth())
    return world(self).view(Warmth)[Warmth.kelvin]


def nothing(self):
    pass


def gun():
    kind = enum.Enum("Gun", "BOW", module=__name__)
    kind.BOW.ammo = 10
    return kind.BOW


def pack(self, items=[]):  # noqa: B006
    self.items = items


REFUSED = {
    "inner class": (
        lambda: script(lambda s: setattr(s.Stats, "n", 1), Stats=type("Stats", (), {"n": 0})),
        r"Stats\.n: it changes",
    ),
    "array": (lambda: script(lambda s: grow(s.tiles), tiles=array.array("i")), r"Subject\.tiles"),
    "enum member": (lambda: script(lambda s: setattr(s.gun, "ammo", 9), gun=gun()), r"Gun\.BOW\.ammo"),
    "global": (lambda: script(lambda s: grow(s.kit), given(kit=lambda s: LEVEL["kit"])), "the global LEVEL"),
    "default argument": (lambda: script(lambda s: grow(s.items), pack), "a default argument of pack"),
    "class number": (
        lambda: script(lambda s: setattr(type(s), "n", s.n + 1), n=0),
        r"Subject\.n: it changes",
    ),
    "new on the class": (lambda: script(lambda s: setattr(type(s), "n", 1)), r"Subject\.n: it changes"),
    "through the class": (lambda: script(lambda s: grow(type(s).items), items=[]), r"Subject\.items"),
    "constant": (lambda: script(lambda s: grow(s.ROWS[0]), ROWS=([],)), r"Subject\.ROWS.*self\.rows"),
    "ClassVar": (
        lambda: script(lambda s: grow(s.all), all=[], __annotations__={"all": ClassVar[list]}),
        r"Subject\.all",
    ),
    "object": (lambda: script(lambda s: setattr(s.box, "count", 1), box=Crate()), r"Subject\.box"),
    "counter": (lambda: script(lambda s: next(s.ids), ids=itertools.count()), r"Subject\.ids"),
    "random": (lambda: script(lambda s: s.dice.random(), dice=random.Random(1)), r"Subject\.dice"),
    "defaultdict": (
        lambda: script(lambda s: s.tally[1], tally=collections.defaultdict(int)),
        "'tally' of Subject.*plain dict",
    ),
    "subclass": (
        lambda: script(nothing, given(a=lambda s: Shelf())),
        "'a' of Subject.*Shelf. Use a plain list",
    ),
    "saved subclass": (lambda: script(nothing, given(a=lambda s: Rack())), "'a' of Subject.*plain list"),
    "generator": (
        lambda: script(nothing, given(a=lambda s: (n for n in "ab"))),
        "'a' of Subject.*a position",
    ),
    "closure": (lambda: script(nothing, given(a=lambda s: lambda: s)), "'a' of Subject.*a node's method"),
    "hidden method": (
        lambda: script(nothing, given(a=lambda s: s.act), act=lambda s: 1),
        "'a' of Subject.*could not find",
    ),
    "column": (lambda: script(nothing, given(a=column_view)), r"'a' of Subject.*Warmth\.kelvin.*copy"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_what_cannot_be_saved_is_named(tree, case):
    make, message = REFUSED[case]
    tree.change_scene(make()())
    tree.step()
    with pytest.raises(tw.StateError, match=message):
        tree.snapshot()


def test_a_changing_attribute_of_the_tree_is_named(tree):
    tree.coins = []
    tree.snapshot()
    tree.coins.append(1)
    with pytest.raises(tw.StateError, match="the tree's 'coins'"):
        tree.snapshot()


def test_a_dense_component_holds_only_columns(tree):
    tree.change_scene(script(lambda s: setattr(s.add_component(Warmth()), "fuel", 1))())
    with pytest.raises(AttributeError, match=r"Warmth\.fuel is not a column"):
        tree.step()
    with pytest.raises(tw.InvalidValueError, match="Lining can hold only columns"):
        type("Lining", (Pockets, tw.DenseComponent), {})


def test_a_node_cannot_have_slots():
    with pytest.raises(tw.InvalidValueError, match=r"Remove __slots__ from Subject.*'fuel'"):
        script(nothing, __slots__=("fuel",))


def test_constant_tables_work_and_are_not_saved(tree):
    crate = Crate()
    tables = {
        "SPEEDS": [1.0, float("nan")], "kinds": {"crate": [crate, Crate, len]}, "curve": np.ones(99),
        "SEEN": tw.transient([]), "memo": tw.transient({}),
    }  # fmt: skip

    def tick(self):
        self.memo[grow(self.SEEN)] = object()
        return self.kinds["crate"][0] is crate, self.SPEEDS[0], int(self.curve.sum())

    kind = script(tick, **tables)
    kind.SPEEDS.append(2.0)  # as a module may, before any match
    tree.change_scene(kind())
    tree.step()
    document = tree.snapshot().document
    assert document["nodes"][1]["fields"] == {"seen": "(True, 1.0, 99)"}
    assert document["links"] == {"schedule": {"added": [], "removed": []}}
    assert kind.memo == {}


def test_an_assigned_value_is_saved_though_it_equals_the_default(tree):
    tree.change_scene(script(nothing, given(items=lambda s: s.items.copy()), items=[])())
    assert tree.snapshot().document["nodes"][1]["fields"] == {"items": ["new", 0, ["list"]]}


def test_a_state_without_the_attribute_takes_the_default(tree):
    with tw.SceneTree(backend="numpy") as old:
        old.change_scene(script(nothing)())
        saved = from_file(old.snapshot())
    tree.change_scene(script(lambda s: grow(s.items), items=["oar"])())
    tree.step(3)
    tree.restore(saved)
    tree.step()
    assert tree.current_scene.items == ["oar", 1]


def test_drawing_a_cached_property_changes_no_state(tree):
    area = functools.cached_property(lambda s: 6)
    tree.change_scene(script(nothing, area=area, _process=lambda s, delta: s.area)())
    before = tree.state_hash()
    tree.process_frame(0.01)
    assert tree.state_hash() == before


def test_a_rule_state_has_copies_of_its_own():
    class Voyage(tw.turns.State):
        ports = []

    first = Voyage()
    first.ports.append("Oban")
    second = copy_state(first)
    second.ports.append("Mull")
    assert (Voyage().ports, first.ports, second.ports) == ([], ["Oban"], ["Oban", "Mull"])


class Census(tw.System):
    history = []
    scratch = tw.transient(None)

    def __init__(self):
        self.count, self.grid, self.TABLE, self.callback = 0, np.zeros(2), list(range(99)), lambda: 1

    def update(self, delta):
        self.scratch, self.subject = object(), getattr(self, "subject", self.tree.current_scene)
        self.count += self.callback()
        self.grid += 1
        self.subject.total = self.count + int(self.grid[0]) + grow(self.history)


def test_a_system_s_attributes_are_saved():
    kind = script(lambda s: s.total, total=0)
    assert assert_same_future(kind, [lambda tree: tree.add_system(Census())]) == "18"


def test_a_system_saves_only_what_changed_and_names_what_it_cannot(tree):
    census = tree.add_system(Census())
    tree.change_scene(tw.Node())
    tree.step()
    assert {"TABLE", "callback", "scratch"}.isdisjoint(tree.snapshot().document["links"]["systems"]["Census"])
    census.callback = lambda: 2
    with pytest.raises(tw.StateError, match=r"Census\.callback: it holds the function"):
        tree.snapshot()


def test_rules_that_change_are_named(tree):
    class Counting(auction.Auction):
        memo = tw.transient({})
        table = functools.cached_property(lambda self: [1])

    add_rules(tree, rules := Counting())
    rules.memo[1] = rules.table
    tree.snapshot()
    rules.turns = 1
    with pytest.raises(tw.StateError, match=r"Counting\.turns: it has changed"):
        tree.snapshot()


def test_views_that_leave_their_memory_are_refused(tree):
    tree.change_scene(SAVED["transpose"][0]()())
    saved = from_file(tree.snapshot())
    block = saved.document["links"]["blocks"][0]
    for size in (8, 1 << 40):
        block[0] = size
        with pytest.raises(tw.StateError):
            tree.restore(saved)


def test_a_later_version_keeps_a_system_s_state_and_the_views(tree):
    plugins = [lambda tree: tree.add_system(Census())]
    kind = SAVED["transpose"][0]()
    with tw.SceneTree(backend="numpy", plugins=plugins) as old:
        old.change_scene(kind())
        opening = old.snapshot()
        old.step(2)
        saved = from_file(old.snapshot())
    census = tree.add_system(Census())
    tree.change_scene(kind(children=[tw.Node("Gained")]))
    tree.restore(Migration(tree.saved_types, saved, opening, tree.snapshot()).run({}))
    tree.step()
    scene = tree.current_scene
    assert (scene.has_node("Gained"), scene.seen) == (True, "[[3, 0], [3, 0]]")
    assert (census.subject, scene.total) == (scene, 9)
