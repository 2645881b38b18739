import re
from pathlib import Path

import numpy as np
import pytest

import tidewright as tw
from tests.ecs.files.cast import Hold, Mooring, Rig, Sail, Yacht, connection, nodes, write
from tidewright.ecs.files import document
from tidewright.ecs.files.builder import settable_properties
from tidewright.ecs.files.packed import document_of
from tidewright.ecs.scene.internal import walk
from tidewright.ecs.world import registry

MANUAL = Path(__file__).parents[3] / "docs" / "reference" / "scene-files.md"


@pytest.fixture
def load(tmp_path):
    return lambda text: tw.load_scene(write(tmp_path, "main.toml", text)).instantiate()


def test_the_first_example_of_the_manual_runs(load, tree):
    bay = load(re.search(r"```toml\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)[1])
    tree.change_scene(bay)
    tree.step(2)
    assert bay.get_node("Sea").edges["left"].height == 0.3
    assert bay.get_node("Buoy").get_component(tw.Hull).in_water
    assert tree.get_nodes_in_group("markers") == [bay.get_node("Buoy/Picture/..")]


@pytest.mark.parametrize(
    ("line", "name", "expected"),
    [
        ("speed = 3", "speed", 3.0),
        ("speed = -inf", "speed", -np.inf),
        ("crew = 3.0", "crew", 3),
        ("motto = 'à flot'", "motto", "à flot"),
        ("properties.type = 'junk'", "type", "junk"),
        ("position = [1, 2]", "position", tw.Vector2(1.0, 2.0)),
        ("modulate = '#ff000000'", "modulate", tw.Color(1, 0, 0, 0)),
        ("modulate = [0, 0.5, 1]", "modulate", tw.Color(0, 0.5, 1)),
        ("rig = 'ketch'", "rig", Rig.KETCH),
        ("process_mode = 'WHEN_PAUSED'", "process_mode", tw.ProcessMode.WHEN_PAUSED),
        ("side = 'starboard'", "side", "starboard"),
        ("sails = [{area = 9}, {type = 'Sail', area = 2}]", "sails", [Sail(9.0), Sail(2.0)]),
        ("berth = {number = 4, place = [1, 0]}", "berth", Mooring(4, tw.Vector2(1, 0))),
        ("draught = {type = 'None'}", "draught", None),
        ("scores = {1 = 2}", "scores", {1: 2.0}),
        ("log = 'a/b.txt'", "log", Path("a/b.txt")),
        ("extra = {a = [1, {type = 'Rig', value = 'sloop'}]}", "extra", {"a": [1, Rig.SLOOP]}),
    ],
)
def test_a_value_gets_the_type_of_its_property(load, line, name, expected):
    value = getattr(load(nodes(f"type = 'Yacht'; {line}")), name)
    assert (value, type(value)) == (expected, type(expected))


def test_arrays_materials_and_beds(load):
    root = load(
        nodes(
            "type = 'Yacht'; soundings = [[1, 2], [3, 4]]",
            "type = 'Sprite2D'; material = {shader = 'sky.glsl', parameters = {sun = [1, 2]}}",
            "name = 'Rows'; type = 'Water2D'; bed = [[0, 1], [1, 0]]; "
            "sources = [{position = [1, 1], rate = 2}]",
            "name = 'Image'; type = 'Water2D'; bed = 'bed.png'",
        )
    )
    assert (root.soundings.dtype, root.soundings.tolist()) == (np.float32, [[1, 2], [3, 4]])
    assert root.get_node("Sprite2D").material == tw.ShaderMaterial("sky.glsl", {"sun": [1, 2]})
    assert root.get_node("Rows").bed.dtype == np.float64
    assert root.get_node("Rows").sources[0].rate == 2
    assert root.get_node("Image").bed == "bed.png"


def test_references_point_anywhere_in_the_scene(load):
    root = load(
        nodes(
            "type = 'Yacht'; rival = '%B'; convoy = ['A/B', '.']; components.Hold.bound_for = 'A'",
            "name = 'A'; type = 'Yacht'; rival = '..'",
            "name = 'B'; parent = 'A'; type = 'Yacht'; unique_name_in_owner = true",
        )
    )
    a, b = root.get_node("A"), root.get_node("A/B")
    assert (root.rival, root.convoy, a.rival, root.get_component(Hold).bound_for) == (b, [b, root], root, a)


def test_instances_take_overrides_and_share_nothing(load, tmp_path):
    part = nodes(
        "type = 'Yacht'; speed = 2; crew = 5; sails = [{area = 1}]", "name = 'Dinghy'; type = 'Yacht'"
    )
    write(
        tmp_path, "parts/yacht.toml", part + connection("from = 'Dinghy'; signal = 'hailed'; method = 'hear'")
    )
    write(tmp_path, "parts/fast.toml", nodes("instance = 'yacht.toml'; speed = 9; groups = ['fast']"))
    write(tmp_path, "project.toml", "")
    root = load(
        nodes(
            "type = 'Node'",
            "name = 'A'; instance = 'parts/fast.toml'; crew = 1",
            "name = 'Dinghy'; parent = 'A'; speed = 7",
            "name = 'B'; instance = 'parts/yacht.toml'; without.children = ['Dinghy']",
        )
        + connection(
            "from = 'A/Dinghy'; signal = 'hailed'; to = 'B'; method = 'hear'; args = ['x']; one_shot = true"
        )
    )
    a, b = root.get_children()
    assert (a.speed, a.crew, a.get_node("Dinghy").speed, a.is_in_group("fast")) == (9, 1, 7, True)
    assert (b.speed, b.crew, b.get_children(), b.sails is a.sails) == (2, 5, [], False)
    assert (a.scene_file_path, b.scene_file_path) == ("parts/fast.toml", "parts/yacht.toml")
    a.get_node("Dinghy").hailed.emit(1)
    a.get_node("Dinghy").hailed.emit(2)
    assert (a.motto, b.motto) == ("(1,)(2,)", "('x', 1)")


def test_a_packed_scene_is_simulation_state(load, tmp_path, tree):
    tree.change_scene(load(nodes("type = 'Yacht'; crew = 8; tender = 'main.toml'")))
    before = tree.snapshot()
    tree.restore(before)
    assert tree.state_hash() == before.hash()
    assert str(tmp_path) not in str(before.document)
    assert tree.current_scene.tender.instantiate(Yacht).crew == 8


def test_an_authors_class_comes_before_the_engines(load, monkeypatch):
    monkeypatch.setitem(registry._by_name, "Camera2D", Yacht)
    root = load(nodes("type = 'Camera2D'", "type = 'tw.Camera2D'"))
    assert [type(node) for node in walk(root)] == [Yacht, tw.Camera2D]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("type = 'Yaht'", r":6: node 'A', key 'type': .*Did you mean 'Yacht'"),
        ("tpye = 'Yacht'", r"key 'tpye'.*Did you mean 'type'"),
        ("type = 'Hold'", r"Hold is not a type of node"),
        ("type = 'Yacht'; sped = 1", r":7: node 'A', key 'sped': .*Did you mean 'speed'"),
        ("type = 'Yacht'; LIMIT = 1", r"key 'LIMIT': Yacht has no such property"),
        ("type = 'Yacht'; speed = '1'", r"key 'speed': needs a number, not '1'"),
        ("type = 'Yacht'; speed = true", r"needs a number"),
        ("type = 'Yacht'; speed = nan", r"cannot be nan"),
        ("type = 'Yacht'; crew = 1.5", r"needs a whole number"),
        ("type = 'Yacht'; visible = 1", r"needs true or false"),
        ("type = 'Yacht'; position = [1]", r"needs \[x, y\]"),
        ("type = 'Yacht'; position = [1, 'a']", r"key 'position\[1\]': needs a number"),
        ("type = 'Yacht'; modulate = 'red'", r"not a colour"),
        ("type = 'Yacht'; rig = 'kech'", r"Did you mean 'ketch'"),
        ("type = 'Yacht'; side = 'prot'", r"Did you mean 'port'"),
        ("type = 'Yacht'; sails = [{aria = 1}]", r"key 'sails\[0\].aria'.*Did you mean 'area'"),
        ("type = 'Yacht'; sails = [{}]", r"Sail needs a 'area'"),
        ("type = 'Yacht'; soundings = [[1], [1, 2]]", r"rows of equal length"),
        ("type = 'Yacht'; extra = 2020-01-01", r"date"),
        ("type = 'Yacht'; rival = '..'", r"needs a Yacht, but '..' is a Node"),
        ("type = 'Yacht'; rival = '../AA'", r"Did you mean 'A'"),
        ("type = 'Yacht'; components.Hul = {}", r"key 'components.Hul'.*Did you mean 'Hull'"),
        ("type = 'Yacht'; components.Hull.sise = 1", r"key 'components.Hull.sise'.*Did you mean 'size'"),
        ("type = 'Yacht'; groups = 'a'", r"key 'groups': needs a list"),
        ("type = 'Yacht'; parent = 'Node'", r"leave out 'Node'"),
        ("type = 'Water2D'; edges.left = {type = 'Absorbin'}", r"key 'edges.left.type'.*mean 'Absorbing'"),
        ("type = 'Water2D'; edges.left = {type = 'Inflow', discharge = -1}", r"'edges.left.discharge'.*0 to"),
        ("instance = 'mian.toml'", r"key 'instance'.*Did you mean 'main.toml'"),
        ("instance = 'main.toml'", r"cycle: main.toml -> main.toml"),
        ("type = 'Yacht'; [[node]]; name = 'A'; type = 'Yacht'", r"same name and parent"),
        ("type = 'Yacht'; [[connection]]; from = 'A'; signal = 'haled'; method = 'free'", r"mean 'hailed'"),
        ("type = 'Yacht'; [[connection]]; to = 'A'; signal = 'ready'; method = 'heer'", r"mean 'hear'"),
        ("type = 'Yacht'; [[nodes]]", r"no key 'nodes'. Did you mean 'node'"),
        ("type = Yacht", r"not valid TOML.*line 6"),
        ("extra = " + "[" * 5000 + "]" * 5000, r"nested more than 32"),
        ("a." * 50_000 + "a = 1", r"nested more than 32"),
    ],
    ids=lambda value: value[:40],
)
def test_an_error_names_the_place_and_the_remedy(load, lines, message):
    with pytest.raises(tw.InvalidValueError, match=r"main\.toml.*" + message):
        load(nodes("type = 'Node'", f"name = 'A'; {lines}"))


@pytest.mark.parametrize(("encoding", "ending"), [("utf-8-sig", "\r\n"), ("utf-8", "\r")])
def test_a_byte_order_mark_and_line_endings_change_nothing(tmp_path, encoding, ending):
    text = nodes("name = 'Île'; type = 'Yacht'; motto = '''à\nflot'''")
    (tmp_path / "é.toml").write_bytes(text.replace("\n", ending).encode(encoding))
    root = tw.load_scene(tmp_path / "é.toml").instantiate()
    assert (root.name, root.motto) == ("Île", "à\nflot")


def test_a_file_may_end_in_control_z(tmp_path):
    (tmp_path / "main.toml").write_bytes(nodes("name = 'Old'; type = 'Node'").encode() + b"\x1a")
    assert tw.load_scene(tmp_path / "main.toml").instantiate().name == "Old"


@pytest.mark.parametrize(
    ("start", "encoding", "place"),
    [
        (b"\xff\xfe", "utf-16-le", ":1: .*byte 1 of the line is 0xff"),
        (b"", "cp1252", ":2: .*byte 9 of the line is 0xce"),
        (b"\xef\xbb\xbf", "cp1252", ":2: .*byte 9 of the line is 0xce"),
    ],
)
def test_another_encoding_is_refused_at_its_first_bad_byte(tmp_path, start, encoding, place):
    (tmp_path / "main.toml").write_bytes(start + nodes("name = 'Île'").encode(encoding))
    with pytest.raises(tw.InvalidValueError, match=rf"main\.toml{place}.*save the file as UTF-8"):
        tw.load_scene(tmp_path / "main.toml")


def test_formats_old_and_new(load, monkeypatch):
    with pytest.raises(tw.InvalidValueError, match="newer Tidewright"):
        load("format = 2\n" + nodes("type = 'Yacht'"))
    monkeypatch.setattr(document, "FORMAT", 2)
    monkeypatch.setitem(document.MIGRATIONS, 1, lambda old: old["node"][0].update(crew=7))
    assert load("format = 1\n" + nodes("type = 'Yacht'")).crew == 7


def chain_of_nodes(folder, depth):
    tables = [f"name = 'n'; type = 'Node2D'; position = [1, 0]; parent = '{'n/' * n}'" for n in range(depth)]
    return write(folder, "main.toml", nodes("type = 'Node2D'", *tables))


def chain_of_files(folder, depth):
    write(folder, f"{depth}.toml", nodes("type = 'Node2D'"))
    for n in range(depth):
        inner = f"name = 'n'; instance = '{n + 1}.toml'; position = [1, 0]"
        write(folder, f"{n}.toml", nodes("type = 'Node2D'", inner))
    return folder / "0.toml"


@pytest.mark.parametrize("chain", [chain_of_nodes, chain_of_files])
def test_nesting_of_256_works_throughout_and_257_is_refused(chain, tmp_path, tree):
    tree.change_scene(tw.load_scene(chain(tmp_path, 256)).instantiate())
    tree.step()
    before = tree.snapshot()
    tw.save_scene(tree.current_scene, tmp_path / "saved.toml")
    tree.change_scene(tw.load_scene(tmp_path / "saved.toml").instantiate())
    assert tree.current_scene.get_node("n/" * 256).global_position == (256, 0)
    tree.restore(before)
    assert tree.state_hash() == before.hash()
    with pytest.raises(tw.InvalidValueError, match="limit of 256"):
        tw.load_scene(chain(tmp_path, 257))


def test_size_limits_are_met_before_a_node_is_made(tmp_path):
    write(tmp_path, "30.toml", nodes("type = 'NoSuchType'"))
    for n in range(30):
        write(tmp_path, f"{n}.toml", nodes("", *(f"name = '{c}'; instance = '{n + 1}.toml'" for c in "ab")))
    assert document_of(tw.load_scene(tmp_path / "14.toml")).count == 2**17 - 1
    with pytest.raises(tw.InvalidValueError, match="200,000 nodes"):
        tw.load_scene(tmp_path / "0.toml")
    with pytest.raises(tw.InvalidValueError, match="200,000 nodes"):
        tw.load_scene(write(tmp_path, "flat.toml", "[[node]]\n" * 200_001 + "not parsed"))
    with pytest.raises(tw.InvalidValueError, match="8 MB"):
        tw.load_scene(write(tmp_path, "big.toml", "#" * (8 * 2**20 + 1)))


def test_every_public_node_type_saves_and_loads(tmp_path):
    public = [getattr(tw, name) for name in tw.__all__]
    for kind in (kind for kind in public if isinstance(kind, type) and issubclass(kind, tw.Node)):
        assert "cosmetic" in settable_properties(kind)
        tw.save_scene(kind(name="N"), tmp_path / "one.toml")
        assert (tmp_path / "one.toml").read_text().count("=") == 3, kind
        assert type(tw.load_scene(tmp_path / "one.toml").instantiate()) is kind
