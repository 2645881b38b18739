"""Structural edits keep a scene file meaning what it did, and looking as it did."""

import multiprocessing
import random
import re
from pathlib import Path

import pytest

import tidewright as tw
from tests.app.editor.harbour import MAIN, layout, links, load, make_harbour, poses
from tidewright.ecs.files.text import SceneError
from tidewright.editor.classes import is_public
from tidewright.editor.editor import Editor
from tidewright.editor.placing import place_file
from tidewright.editor.structure import add_node, converting, copying, edits, new_nodes
from tidewright.editor.structure.blocks import BlockList
from tidewright.editor.structure.outline import following
from tidewright.editor.target import is_scene

ROOT = Path(__file__).parents[3]
QUAY, CRANE, FERRY, HULL, BUOY = ("Quay",), ("Quay", "Crane"), ("Ferry",), ("Hull",), ("Buoy",)
ENDINGS = [("\n", ""), ("\r\n", "\ufeff"), ("\r", "")]


@pytest.fixture
def opened(tmp_path):
    editors = []

    def open_harbour(scene="main.toml", *ending, **replaced):
        folder = make_harbour(tmp_path / "harbour", *ending)
        for name, text in replaced.items():
            (folder / f"{name}.toml").write_text(text)
        editors.append(Editor(folder / scene))
        return editors[-1]

    yield open_harbour
    for editor in editors:
        editor.close()


def text_of(editor, file=None):
    return editor.workspace.read(file or editor.scene).decode()


def kind_named(editor, name):
    return editor.stage.reader.types.find(name)


def test_a_rename_changes_only_the_names(opened):
    editor = opened("main.toml", "\r\n", "\ufeff")
    edits.rename(editor, HULL, "Keel")
    edits.rename(editor, BUOY, "Bell")
    wanted = MAIN.replace("Hull", "Keel").replace("Buoy", "Bell")
    assert text_of(editor) == "\ufeff" + wanted.replace("\n", "\r\n")
    assert '["%Bell", "Quay/Crane"]' in text_of(editor, editor.folder / "night.toml")


def test_a_moved_node_takes_its_comment_and_keeps_its_place_in_the_world(opened):
    editor = opened()
    edits.move(editor, [FERRY], QUAY, 0)
    assert "# about Ferry\n[[node]]\nname = 'Ferry'\nparent = \"Quay\"\ninstance" in text_of(editor)
    assert '["Quay"]\n\n# free one\n\n[[node]]\n  name = "Quay"' in text_of(editor)
    keys = editor.text.keys((*QUAY, "Ferry"))
    assert (keys["position"], keys["scale"], keys["crew"][0]) == ([2, 1], [0.5, 0.5], "..")
    assert editor.text.keys(QUAY)["child_order"] == ["Ferry"], "it is before a child that __init__ makes"


def test_a_deletion_drops_what_named_the_node_and_says_so(opened):
    editor = opened()
    edits.delete(editor, [HULL, (*FERRY, "Mast")])
    assert editor.text.keys(FERRY)["without"] == {"children": ["Oar", "Mast"]}
    assert editor.text.keys(CRANE)["anything"] == {"type": "tuple", "value": [1]}
    assert editor.text.keys(QUAY)["components"] == {"Leash": {"length": 2.5}}
    assert len(editor.text.connections) == 2 and "# free two" in text_of(editor) and not editor.problems
    assert "node_b of Quay/PinJoint2D" in editor.messages[-1].message


def test_what_an_inherited_file_says_of_a_deleted_node_is_overridden(opened):
    editor = opened("night.toml")
    edits.delete(editor, [HULL])
    assert editor.text.keys((*QUAY, "PinJoint2D"))["node_b"] == ""
    assert editor.text.keys(("Player",))["animations"] == {"swing": {"tracks": []}}
    assert editor.workspace.unsaved == [editor.scene] and not editor.problems


def test_a_dropped_child_can_be_replaced(opened):
    editor = opened()
    edits.delete(editor, [(*FERRY, "Mast", "Flag")])
    edits.rename(editor, (*FERRY, "Mast", "Light"), "Flag")
    add_node(editor, (*FERRY, "Anchor"), "Chain", {"type": "Node"})
    assert not editor.problems and editor.stage.is_own((*FERRY, "Mast", "Flag"))


def test_what_cannot_be_done_is_refused_with_the_cause(opened):
    editor = opened()
    for refusal, edit, *arguments in [
        ("beneath itself", edits.move, [QUAY], CRANE),
        ("comes from parts/boat.toml", edits.move, [(*FERRY, "Mast")], ()),
        ("comes from the class Twin", edits.rename, (*QUAY, "Shadow"), "Shade"),
        ("cannot name a node", edits.rename, QUAY, "a/b"),
        ("root cannot be deleted", edits.delete, [()]),
        ("no nodes", copying.paste, "a shopping list", ()),
        ("hold itself", copying.paste, '[[node]]\nname = "N"\ninstance = "night.toml"', ()),
        ("already", converting.save_branch, QUAY, editor.folder / "night.toml"),
    ]:
        with pytest.raises(tw.InvalidValueError, match=refusal):
            edit(editor, *arguments)
    assert not editor.workspace.done


def test_a_script_that_looks_a_renamed_node_up_is_named(opened):
    editor = opened()
    (editor.folder / "test_it.py").write_text('def test(scene):\n    scene.get_node("Quay/Crane")\n')
    edits.rename(editor, CRANE, "Derrick")
    assert "Check get_node in test_it.py," in editor.messages[-1].message


def test_a_copy_goes_to_a_scene_in_another_folder(opened):
    editor = opened()
    copied = copying.copy(editor, [QUAY, HULL])
    editor.open_scene(editor.folder / "parts/boat.toml")
    copying.paste(editor, copied, ("Anchor",))
    quay, crane = ("Anchor", "Quay"), ("Anchor", "Quay", "Crane")
    assert editor.text.keys(quay)["shot"] == "boat.toml" and editor.text.keys(quay)["posts"] == {
        "north": "Crane"
    }
    assert {(crane, "signal", quay), (crane, "anything", ("Anchor", "Hull"))} < links(load(editor.scene))
    assert "# about Crane" in text_of(editor) and "# free" not in text_of(editor) and not editor.problems


def test_a_change_of_type_drops_what_the_new_class_cannot_take(opened):
    editor = opened()
    converting.change_type(editor, QUAY, tw.Node2D)
    assert set(editor.text.keys(QUAY)) == {"name", "type", "scale", "components"}
    assert len(editor.text.connections) == 1 and not editor.problems
    converting.change_type(editor, HULL, tw.Area2D)
    assert "shape" in editor.text.keys(HULL) and "node_b" not in editor.text.keys((*QUAY, "PinJoint2D"))


@pytest.mark.slow
def test_a_node_of_an_unknown_class_is_kept_whole(opened):
    body = 'type = "Kraken"\narms = 8  # so far\nprey = "../Hull"\n[node.components.Ink]\nblack = true\n'
    call = '\n[[connection]]\nfrom = "Beast"\nsignal = "woke"\nmethod = "hear"\n'
    editor = opened(main=f'{MAIN}\n\n[[node]]\nname = "Beast"\n{body}{call}')
    copying.duplicate(editor, [("Beast",)])
    copying.paste(editor, copying.copy(editor, [("Beast",)]), ())
    edits.rename(editor, ("Beast",), "Pet")
    assert text_of(editor).count(body) == text_of(editor).count('"woke"') == 3
    edits.move(editor, [("Pet",)], QUAY)
    edits.delete(editor, [HULL])
    assert 'parent = "Quay"\n' + body.replace("../Hull", "../../Hull") in text_of(editor)


def test_a_path_from_the_top_of_the_tree_follows_the_root(opened):
    editor = opened(main=MAIN.replace('node_b = "../../Hull"', 'node_b = "/root/Harbour/Hull"'))
    edits.rename(editor, (), "Port")
    edits.move(editor, [HULL], BUOY)
    assert editor.text.keys((*QUAY, "PinJoint2D"))["node_b"] == "/root/Port/Buoy/Hull" and not editor.problems


@pytest.mark.slow
def test_each_of_the_engines_classes_works_as_it_is_added(opened):
    editor = opened()
    add_node(editor, (), "Track", {"type": "Path2D", "points": [[0, 0], [1, 0]]})
    parents = {tw.CollisionShape2D: HULL, tw.CollisionPolygon2D: HULL, tw.PathFollow2D: ("Track",)}
    for kind in set(filter(is_public, new_nodes.addable_classes(editor))) - {
        tw.TiledMap
    }:  # this project has no map
        new_nodes.add_new(editor, parents.get(kind, ()), kind, tw.Vector2(3, 4))
        assert not editor.problems, kind
        editor.undo()


# Each of these makes one edit at random, and gives where the nodes went, or None if links may change.


def _some(editor, rng):
    return rng.sample(
        list(editor.stage.nodes)[1:], min(rng.choice([1, 1, 2, 3]), len(editor.stage.nodes) - 1)
    )


def _any(editor, rng):
    return rng.choice(list(editor.stage.nodes))


def _rename(editor, rng):
    path = _any(editor, rng)
    return {path: edits.rename(editor, path, rng.choice(["Mast", "Oar", "Buoy", 'Say "é" #1', "Light", "X"]))}


def _move(editor, rng):
    parent = _any(editor, rng)
    children, index = editor.stage.children[parent], rng.randint(0, len(editor.stage.children[parent]))
    moves = edits.move(editor, _some(editor, rng), parent, index)
    earlier, later = (
        [one for one in part if one not in moves] for part in (children[:index], children[index:])
    )
    assert editor.stage.children[parent] == [*earlier, *moves.values(), *later]
    return moves


def _shift(editor, rng):
    path, step = _some(editor, rng)[0], rng.choice([-1, 1])
    siblings = editor.stage.children[path[:-1]]
    edits.shift(editor, [path], step)
    wanted = min(max(siblings.index(path) + step, 0), len(siblings) - 1)
    assert editor.stage.children[path[:-1]].index(path) == wanted
    return {}


def _delete(editor, rng):
    path = _some(editor, rng)[0]
    edits.delete(editor, [path])
    return {path: None}


def _copy(editor, rng):
    top, before = _some(editor, rng)[0], links(load(editor.scene))
    if rng.random() < 0.5:
        copying.duplicate(editor, [top])
    else:
        copying.paste(editor, copying.copy(editor, [top]), _any(editor, rng))
    where = following({top: editor.selection[0]})
    made_here = editor.stage.is_own  # an inherited scene's links to the original are not the copy's
    wanted = {
        (where(one), how, where(other)) for one, how, other in before if where(one) != one and made_here(one)
    }
    assert wanted <= links(load(editor.scene))
    return {}


def _add(editor, rng):
    if rng.random() < 0.5:
        place_file(editor, editor.folder / "parts/boat.toml", _any(editor, rng), tw.Vector2(1, 2))
    else:
        kind = rng.choice([tw.Node, tw.RigidBody2D, tw.Label, kind_named(editor, "Twin")])
        new_nodes.add_new(editor, _any(editor, rng), kind, tw.Vector2(3, 4))
    return {}


def _save_branch(editor, rng):
    file = editor.folder / rng.choice([".", "parts"]) / f"branch{len(editor.workspace.done)}.toml"
    converting.save_branch(editor, _some(editor, rng)[0], file.resolve())
    load(file)
    return {}


def _set_unique(editor, rng):
    edits.set_unique(editor, _any(editor, rng), rng.random() < 0.5)
    return {}


def _change_type(editor, rng):
    kinds = [tw.Node, tw.Node2D, kind_named(editor, "Keeper"), kind_named(editor, "Twin")]
    converting.change_type(editor, _some(editor, rng)[0], rng.choice(kinds))


def _set_value(editor, rng):
    if issubclass(editor.stage.kinds[path := _any(editor, rng)], tw.Node2D):
        key, value = rng.choice([("position", [rng.randint(-3, 3), 0.5]), ("groups", ["a"]), ("z_index", 2)])
        editor.set_values("Set", [(path, (key,), value)])


EDITS = [
    _rename,
    _rename,
    _move,
    _move,
    _move,
    _shift,
    _delete,
    _copy,
    _copy,
    _add,
    _save_branch,
    _set_unique,
]
EDITS += [_change_type, _set_value]


def check_meaning(before, after, moves):
    where = following(moves)
    kept = {(where(path), kind) for path, kind in layout(before) if where(path) is not None}
    assert kept <= set(layout(after))
    moved = {(where(one), how, where(other)) for one, how, other in links(before)}
    spoilt = {one for one, how, other in moved if how in ("call", "argument") and other is None}
    wanted = {
        link
        for link in moved
        if None not in link and not (link[0] in spoilt and link[1] in ("call", "argument"))
    }
    assert wanted <= links(after)
    if None in moves.values():
        assert len(kept) == len(layout(after))
    placed = poses(after)
    for path, pose in poses(before).items():
        if where(path) is not None and "Label" not in dict(layout(before))[path]:
            yield placed[where(path)], pose


@pytest.mark.parametrize("seed", [1, *(pytest.param(n, marks=pytest.mark.slow) for n in range(2, 100))])
def test_any_run_of_edits_keeps_the_meaning_and_can_be_undone(opened, seed):
    rng, ending = random.Random(seed), ENDINGS[seed % 3]
    editor = opened("night.toml" if seed % 4 == 2 else "main.toml", *ending)
    files = {file: file.read_bytes() for file in editor.folder.rglob("*.toml")}
    for _ in range(20):
        edit, before, text = rng.choice(EDITS), load(editor.scene), text_of(editor)
        try:
            moves = edit(editor, rng) if len(editor.stage.nodes) > 1 else _add(editor, rng)
        except SceneError as refusal:
            assert re.search("cannot|has the type|makes its own", str(refusal)) and text_of(editor) == text
            continue
        assert not editor.problems, (edit, text, text_of(editor))
        load(editor.folder / "night.toml")
        for now, then in () if moves is None else check_meaning(before, load(editor.scene), moves):
            assert now == pytest.approx(then, abs=1e-3), (edit, text, text_of(editor))
        now = text_of(editor)
        assert re.findall("# (?:free|opening).*?\\b", now) == re.findall("# (?:free|opening).*?\\b", text)
        assert set(re.findall("\r\n|\r|\n", now)) == {ending[0]} and now.startswith(ending[1])
    edited, count = text_of(editor), len(editor.workspace.done)
    for _ in range(count):
        editor.workspace.undo()
    assert {file: editor.workspace.read(file) for file in files} == files and not editor.workspace.unsaved
    for _ in range(count):
        editor.workspace.redo()
    editor.save()
    saved, staged = load(editor.scene), editor.stage.nodes[()]
    assert editor.scene.read_bytes().decode() == edited
    assert (layout(saved), links(saved)) == (layout(staged), links(staged))


PARTS = (
    "scenes/duel/look scenes/icewave/look scenes/icewave/look/riverside scenes/sandbox/effects "
    "scenes/sandbox/flume/effects app/templates/platformer/parts/level"
)
"""They need the scene that instances them, so alone they are shown plainly, with a note."""


def survey(file):
    """The notes that it opens with."""
    data, editor = file.read_bytes(), Editor(file)
    errors = [problem.message for problem in editor.problems]
    assert all(problem.is_warning for problem in editor.problems), errors
    assert editor.text.data == BlockList(editor.text).text().data == data and not editor.workspace.unsaved
    editor.save()
    editor.close()
    assert file.read_bytes() == data
    return errors


@pytest.mark.slow
def test_every_shipped_scene_opens_and_saves_unchanged():
    folders = (ROOT / name for name in ("scenes", "app/templates", "examples"))
    files = [file.resolve() for folder in folders for file in folder.rglob("*.toml") if is_scene(file)]
    with multiprocessing.get_context("spawn").Pool(1) as pool:  # the editor imports each game afresh
        errors = dict(zip(files, pool.map(survey, files), strict=True))
    parts = {(ROOT / f"{name}.toml").resolve() for name in PARTS.split()}
    assert {file for file in files if errors[file]} == parts
    assert all("works as a part of" in note for file in parts for note in errors[file])
    for project in (ROOT / "app/templates").glob("*/project.toml"):
        assert any(file.is_relative_to(project.parent.resolve()) for file in files)
