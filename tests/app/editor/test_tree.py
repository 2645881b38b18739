"""The scene dock, by mouse and keys."""

import pytest
from imgui_bundle import imgui

import tidewright as tw
from tests.app.editor.harbour import make_harbour
from tidewright.editor.docks.inspector_dock import script_dialogs
from tidewright.editor.docks.scene_dock.view import ROW
from tidewright.systems.gpu.context import gpu

QUAY, CRANE, FERRY, HULL, BUOY = ("Quay",), ("Quay", "Crane"), ("Ferry",), ("Hull",), ("Buoy",)
SIZE = (1280, 1000)


@pytest.fixture
def user(open_editor, tmp_path):
    return open_editor(make_harbour(tmp_path / "harbour"), size=SIZE if gpu().headless else None)


def edge(user, name, side):
    x, y = user.find(name, "Scene")
    return x, y + side * ROW * 0.4


def names(user, parent=()):
    return [path[-1] for path in user.editor.stage.children[parent]]


def test_choosing_folding_and_filtering(user):
    editor = user.editor
    user.click("Hull")
    user.hold("shift")
    user.click("Buoy")
    user.hold("shift", down=False)
    user.hold("ctrl")
    user.click("Player")
    user.hold("ctrl", down=False)
    assert editor.selection == [HULL, BUOY]
    user.click("Quay")
    user.press("Left")
    assert not user.sees("Crane")
    user.press("shift+Down")
    assert editor.selection == [QUAY, FERRY]
    editor.select([CRANE])
    user.wait()
    assert user.sees("Crane"), "it follows the viewport"
    user.click("Filter nodes")
    user.type("joint")
    assert user.sees("PinJoint2D") and user.sees("Quay") and not user.sees("Hull")
    user.press("Delete")
    assert not editor.workspace.done, "the box that is typed in has the key"


def test_adding_renaming_and_dragging(user):
    editor = user.editor
    user.press("ctrl+a")
    user.type("rigid")
    user.press("Return")
    body = editor.stage.live(("RigidBody2D",))
    assert body.shape and body.position.distance_to(user.bench.viewport.view.center) < 0.1
    user.click("RigidBody2D", "Scene", times=2)
    user.type("Raft")
    user.press("Return")
    user.press("F2")
    user.type("Oops")
    user.press("Escape")
    assert editor.selection == [("Raft",)]
    user.drag("Raft", edge(user, "Ferry", -1))
    assert names(user) == ["Quay", "Raft", "Ferry", "Hull", "Player", "Buoy"]
    user.press("ctrl+Down")
    assert names(user)[1:3] == ["Ferry", "Raft"]
    user.drag("Raft", "Crane")
    assert editor.selection == [(*CRANE, "Raft")] and len(editor.workspace.done) == 5
    user.drag("Quay", "Raft")
    assert "beneath itself" in user.status and not editor.problems


@pytest.mark.slow
def test_the_clipboard_and_the_context_menu(user):
    editor = user.editor
    user.click("Hull")
    user.press("ctrl+d")
    user.press("ctrl+x")
    assert imgui.get_clipboard_text().startswith('[[node]]\nname = "Hull2"') and "Hull2" not in names(user)
    user.click("Buoy", button="right")
    user.click("Paste")
    assert names(user, BUOY) == ["Hull2"]
    user.choose("Edit", "Change type...")
    user.type("area")
    user.click("Area2D", times=2)
    assert editor.stage.kinds[(*BUOY, "Hull2")] is tw.Area2D
    user.choose("Edit", "Save the branch as a scene...")
    user.type("parts/zone")
    user.press("Return")
    user.click("Instance a scene")
    user.type("night")
    user.press("Return")
    assert user.bench.dialogs, "it would make a cycle"
    user.press("ctrl+a")
    user.type("zone")
    user.press("Return")
    assert editor.text.keys((*BUOY, "Hull2", "Zone"))["instance"] == "parts/zone.toml" and not editor.problems


def test_the_marks_and_a_dropped_file(user, monkeypatch):
    editor, opened = user.editor, []
    monkeypatch.setattr(script_dialogs, "open_outside", lambda file, line: opened.append((file, line)))
    user.click("Open the script of Quay")
    ((file, line),) = opened
    assert file.read_text().splitlines()[line - 1] == "class Twin(Keeper):"
    user.click("Hide Shadow")
    assert editor.text.keys((*QUAY, "Shadow"))["visible"] is False
    user.click("Show Shadow")
    assert not editor.workspace.unsaved and user.sees("Buoy is unique")
    user.click("parts")
    user.drag("boat.toml", "Hull")
    assert names(user, HULL) == ["Boat"] and user.sees("Unfold Boat")
    editor.set_values("Spoil", [(BUOY, ("sise",), 2)])
    user.wait()
    assert user.sees("Problems of Buoy")
    user.click("Open the scene of Ferry")
    assert editor.scene.name == "boat.toml" and user.sees("Oar")


def test_a_run_is_shown_and_cannot_be_changed(user):
    editor = user.editor
    editor.select([HULL])
    editor.run_tree = tree = editor.stage.tree
    entity = tree.world.spawn(tw.Transform())
    user.wait(3)
    user.click("Unfold Entities")
    user.click(f"Entity {entity}")
    assert editor.run_entity == entity
    user.click("Buoy")
    user.press("Delete")
    assert tree.node_of(editor.run_entity).name == "Buoy" and not editor.workspace.done


@pytest.mark.slow
def test_only_the_rows_in_sight_are_drawn(open_editor, tmp_path):
    nodes = "".join(f'[[node]]\nname = "N{number}"\ntype = "Node2D"\n' for number in range(5001))
    (tmp_path / "many.toml").write_text(nodes)
    user = open_editor(tmp_path / "many.toml")
    user.editor.select([("N4000",)])
    user.wait(3)
    seen = [number for number in range(5001) if user.sees(f"N{number}")]
    assert 4000 in seen and len(seen) < 40
