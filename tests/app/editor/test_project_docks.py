import sys
import time

from tidewright.editor import outside
from tidewright.projects.project import KEYS, Project


def test_a_picture_and_a_scene_are_dragged_into_the_scene(open_editor, bay):
    user = open_editor(bay)
    user.drag("crate.toml", user.at(10, 10))
    user.click("Filter files")
    user.type("bay/buoy")
    user.drag("buoy.png", user.at(20, 5))
    crate, buoy = (user.editor.stage.nodes[(name,)] for name in ("Crate", "Buoy"))
    assert crate.scene_file_path == "crate.toml" and crate.position.distance_to((10, 10)) < 0.1
    assert buoy.texture == "bay/buoy.png" and buoy.position.distance_to((20, 5)) < 0.1


def test_a_new_scene_opens_and_cannot_hold_itself(open_editor, bay):
    user = open_editor(bay)
    user.press("ctrl+n")
    user.type("crate")
    user.press("Return")
    assert user.editor.scene.name == "main.toml"
    user.click("Cancel")
    user.press("ctrl+n")
    user.type("delta")
    user.press("Return")
    user.wait(1, seconds=3)
    user.drag("delta.toml", user.at(10, 10))
    assert user.editor.scene == bay / "delta.toml" and "cycle" in user.status
    assert not user.editor.workspace.unsaved
    user.click("main")
    assert user.editor.scene == bay / "main.toml"


def test_settings_and_actions_change_only_their_lines(open_editor, bay):
    before, user = (bay / "project.toml").read_text(), open_editor(bay)
    user.choose("Project", "Project settings...")
    assert all(user.sees(key) for key in ("title", "seats"))
    for key, typed in (("name", "no spaces"), ("seats", "Red, Blue")):
        user.click(key)
        user.press("ctrl+a")
        user.type(typed)
        user.press("Return")
    user.choose("Actions", "pad:a", "Add a control to fire")
    user.type("pad:x")
    user.press("Return")
    user.click("Close")
    user.press("ctrl+s")
    wanted = before.replace('"pad:a"', '"pad:x"').replace(
        "\n\n[actions]", '\nseats = ["Red", "Blue"]\n\n[actions]'
    )
    assert (bay / "project.toml").read_text() == wanted
    assert Project(bay).game().seats == ["Red", "Blue"]


def test_every_key_of_a_project_has_a_setting():
    from tidewright.editor.docks.project_settings import SETTINGS

    assert {*SETTINGS, "format", "actions"} == set(KEYS)


def test_a_problem_leads_to_its_node_and_its_line(open_editor, bay, tmp_path):
    scene = bay / "main.toml"
    scene.write_text(scene.read_text().replace("mass = 600", "mas = 600"))
    recorder, told = tmp_path / "my editor.py", tmp_path / "told"
    recorder.write_text(f"import sys, pathlib; pathlib.Path({str(told)!r}).write_text(sys.argv[1])")
    outside.set_text_editor(f'"{sys.executable}" "{recorder}" {{file}}:{{line}}')
    user = open_editor(bay)
    user.choose("Its node", "Its line")
    assert user.editor.selection == [("Boat",)]
    deadline = time.monotonic() + 60
    while not (told.is_file() and told.read_text()) and time.monotonic() < deadline:
        time.sleep(0.01)
    assert told.read_text() == f"{scene}:{scene.read_text().splitlines().index('mas = 600') + 1}"
