import pytest

import tidewright as tw
from tests.ecs.files.cast import Yacht, connection, nodes, write
from tidewright.ecs.scene.internal import walk


@pytest.fixture
def bay(tmp_path):
    yacht = nodes(
        "type = 'Yacht'; cache = {laid = 'out'}",
        "name = 'Under'; type = 'Gauge'; yacht = '..'",
        "name = 'Needle'; parent = 'Under'; type = 'Gauge'; cosmetic = false; yacht = '../..'",
        "name = 'Dinghy'; type = 'Yacht'",
        "name = 'Over'; type = 'Gauge'",
    )
    write(
        tmp_path, "yacht.toml", yacht + connection("signal = 'hailed'; to = 'Under/Needle'; method = 'count'")
    )
    main = nodes(
        "name = 'Bay'",
        "name = 'A'; instance = 'yacht.toml'",
        "name = 'Over'; parent = 'A'; z_index = 7",
        "name = 'Hud'; type = 'Gauge'; yacht = '../A'",
    )
    path = write(
        tmp_path, "bay.toml", main + connection("from = 'A'; signal = 'hailed'; to = 'Hud'; method = 'count'")
    )
    with tw.SceneTree(folder=tmp_path, backend="numpy") as tree:
        tree.change_scene(tw.load_scene(path).instantiate())
        yield tree


@pytest.mark.parametrize("lost", ["A", "."])
def test_a_rebuilt_node_gets_back_what_its_files_declare(bay, lost):
    before, layout = bay.snapshot(), [node.get_path() for node in walk(bay.root)]
    bay.current_scene.get_node(lost).free()
    for _ in range(2):
        bay.restore(before)
    yacht = bay.root.get_node("Bay/A")
    needle, hud = yacht.get_node("Under/Needle"), yacht.get_node("../Hud")
    assert bay.state_hash() == before.hash()
    assert [node.get_path() for node in walk(bay.root)] == layout
    assert (needle.yacht, hud.yacht, yacht.get_node("Over").z_index) == (yacht, yacht, 7)
    assert yacht.cache == {"laid": "out"}
    yacht.hailed.emit(3)
    assert (needle.heard, hud.heard) == (3, 3)


def test_a_spawned_instance_comes_back_in_another_tree(bay, tmp_path):
    bay.current_scene.add_child(tw.load_scene("yacht.toml").instantiate())
    before = bay.snapshot()
    with tw.SceneTree(folder=tmp_path, backend="numpy") as other:
        other.restore(before)
        spawned = other.root.get_node("Bay/Yacht")
        assert (spawned.get_node("Under").yacht, spawned.get_node("Over").z_index) == (spawned, 0)
        assert other.state_hash() == before.hash()


class OldCutter(tw.Node2D, saved_as="Cutter"):
    def _ready(self):
        self.add_child(Yacht("Dinghy"))
        self.laps = 0


class NewCutter(tw.Node2D, saved_as="Cutter"):
    fuel: float = 5.0
    stores: list[str] = ["tea"]

    def __init__(self):
        super().__init__()
        self.flags = 2

    def _ready(self):
        self.add_child(Yacht("Dinghy"))
        self.laps = 0
        self.home = self.position
        self.cast_off()

    def cast_off(self):
        self.luck = self.get_tree().rng.randf()

    def _physics_process(self, delta):
        self.position = self.home if self.laps else self.hmoe

    def _process(self, delta):
        assert self.luck


@pytest.mark.parametrize("rebuilt", [False, True])
def test_a_newer_script_has_its_defaults_and_is_told_what_only_ready_sets(tree, rebuilt):
    with tw.SceneTree(1, backend="numpy") as old:
        old.change_scene(OldCutter("Boat", position=(3, 4)))
        old.current_scene.laps = 9
        before = tw.Snapshot(old.snapshot().document, old.snapshot().arrays)  # as from a file
    cutter = NewCutter()
    cutter.name = "Other" if rebuilt else "Boat"
    tree.change_scene(cutter)
    tree.restore(before)
    cutter = tree.current_scene
    assert (cutter.laps, cutter.fuel, cutter.stores, cutter.flags) == (9, 5, ["tea"], 2)
    with pytest.raises(
        tw.StateError, match=r"Boat' was restored without 'home'.*default in the class NewCutter"
    ):
        tree.step()
    with pytest.raises(tw.StateError, match=r"without 'luck'.*_decorate"):
        tree.process_frame(0.01)
    cutter.laps = 0
    with pytest.raises(AttributeError, match="hmoe"):
        tree.step()
    assert tree.snapshot().document["streams"] == {}


class Scribe(tw.Node):
    opened = tw.transient([])
    log: object = tw.transient(None)

    def __init__(self):
        super().__init__(children=[tw.Label("Caption")])

    def _ready(self):
        self.log = Scribe.opened.append("log")
        self.page = self.add_child(tw.Label(text=str(Scribe.opened.append("page"))))
        self.caption = self.get_node("Caption")


def test_a_restore_runs_no_line_of_ready_but_finds_cosmetic_nodes_again(tree):
    tree.root.add_child(Scribe())
    Scribe.opened.clear()
    with tw.SceneTree(backend="numpy") as other:
        other.restore(tree.snapshot())
        scribe = other.root.get_node("Scribe")
        assert Scribe.opened == []
        assert scribe.get_children() == [scribe.caption]
