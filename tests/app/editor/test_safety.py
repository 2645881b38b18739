"""The author's files stay the author's, whatever goes wrong."""

import dataclasses
import sys
from types import SimpleNamespace

import pytest
from imgui_bundle import imgui

from tidewright.ecs.world.errors import InvalidValueError
from tidewright.editor.docks.inspector_dock import connections
from tidewright.editor.docks.inspector_dock.scripting import attach_script
from tidewright.editor.editor import Editor
from tidewright.editor.stage import SCRIPTED
from tidewright.editor.structure import edits
from tidewright.systems.text import system_fonts

BOAT = ("Boat",)


def move_boat(user, x=9):
    user.editor.set_values("Move", [(BOAT, ("position",), [x, 5])])


def rewrite(user, file, old, new):
    file.write_text(file.read_text().replace(old, new))
    user.wait(3, seconds=0.4)


def files_of(folder):
    return {
        file: (file.read_bytes(), file.stat().st_mtime_ns) for file in folder.rglob("*") if file.is_file()
    }


def test_only_saving_an_edit_writes_to_the_project(open_editor, bay):
    before, user = files_of(bay), open_editor(bay)
    move_boat(user)
    user.press("ctrl+z")
    user.press("ctrl+s")
    assert files_of(bay) == before
    user.press("ctrl+shift+z")
    user.press("ctrl+s")
    assert (bay / "main.toml").read_bytes() == before[bay / "main.toml"][0].replace(b"[6, 5]", b"[9, 5]")


def test_unsaved_work_is_there_again_after_a_kill(open_editor, bay):
    user = open_editor(bay)
    move_boat(user)
    with pytest.raises(InvalidValueError, match="already open"):
        Editor(bay / "main.toml")
    user = open_editor(bay)  # closing writes no draft: each edit did
    assert user.editor.stage.nodes[BOAT].position.x == 9 and "Recovered" in user.status
    user = open_editor(bay / "crate.toml")
    (bay / "main.toml").write_text((bay / "main.toml").read_text() + "# meanwhile\n")
    assert open_editor(bay).sees("Keep mine")


def test_quitting_asks_first(open_editor, bay):
    user = open_editor(bay)
    move_boat(user)
    user.app.events.on_close()
    user.wait()
    user.click("Cancel")
    assert not user.app.saving.has_quit
    user.press("ctrl+q")
    user.click("Quit without saving")
    assert user.app.saving.has_quit
    assert open_editor(bay).editor.stage.nodes[BOAT].position.x == 6


def test_a_change_on_disk_is_reloaded_or_queried_and_never_overwritten(open_editor, bay):
    user, scene = open_editor(bay), bay / "main.toml"
    rewrite(user, scene, "mass = 600", "mass = 700")
    assert user.editor.stage.nodes[BOAT].mass == 700 and not user.editor.workspace.unsaved
    move_boat(user)
    scene.write_text(theirs := scene.read_text().replace("700", "800"))
    user.press("ctrl+s")  # before any poll
    assert scene.read_text() == theirs
    user.click("Load theirs")
    user.wait(2, seconds=0.4)
    assert (user.editor.stage.nodes[BOAT].mass, user.editor.stage.nodes[BOAT].position.x) == (800, 6)
    user.press("ctrl+z")
    assert user.editor.stage.nodes[BOAT].position.x == 9


@pytest.mark.parametrize(
    ("script", "told"),
    [
        ("class Odd(tw.Node2D:\n", "SyntaxError"),
        ("class Odd(tw.Node2D):\n    def __init__(self):\n        raise KeyError(7)\n", "KeyError: 7"),
        ("class Odd(tw.Node2D):\n    def _ready(self):\n        raise SystemExit(7)\n", "SystemExit: 7"),
        ("class Odd(tw.Node2D):\n    def _draw(self, canvas):\n        raise KeyError(7)\n", "KeyError: 7"),
    ],
)
def test_a_broken_script_is_shown_and_its_node_is_kept(open_editor, bay, script, told):
    (bay / "odd.py").write_text(f"import tidewright as tw\n{script}")
    scene = bay / "main.toml"
    scene.write_text(before := scene.read_text() + '\n[[node]]\ntype = "Odd"\nposition = [1, 2]\nown = 3\n')
    user = open_editor(bay)
    assert any(told in one.message and one.file == bay / "odd.py" for one in user.editor.problems)
    assert user.editor.stage.live(("Odd",)).position == (1, 2) and user.editor.stage.live(("Sea",))
    move_boat(user)
    user.press("ctrl+s")
    assert scene.read_text() == before.replace("[6, 5]", "[9, 5]")
    (bay / "odd.py").write_text("import tidewright as tw\nclass Odd(tw.Node2D):\n    own = 0\n")
    user.wait(3, seconds=0.4)
    assert not user.editor.problems and user.editor.stage.nodes[("Odd",)].own == 3


@pytest.mark.parametrize(
    ("old", "new", "told", "shows_boat"),
    [
        ("mass = 600", "mass = ", "not valid TOML", False),
        ('"crate.toml"', '"gone.toml"', "no scene file", True),
        ('"crate.toml"', '"main.toml"', "cycle", True),
        ("level = 1.5", "level = 1.5\nrotation = 1", "cannot be rotated", True),
        ("bay/hut.png", "bay/hat.png", "hat.png", True),
    ],
)
def test_a_broken_scene_is_shown_until_it_is_mended(open_editor, bay, old, new, told, shows_boat):
    user = open_editor(bay)
    rewrite(user, bay / "main.toml", old, new)
    assert any(told in one.message for one in user.editor.problems)
    assert bool(user.editor.stage.live(BOAT)) == shows_boat
    user.press("ctrl+z")
    assert not user.editor.problems and user.editor.stage.live(BOAT)


@pytest.mark.slow
@pytest.mark.parametrize(("root", "faulty"), [("Panel", []), ("Node2D", [("Label",)])])
def test_a_control_needs_a_layer_unless_it_is_the_root(open_editor, tmp_path, root, faulty):
    (tmp_path / "hud.toml").write_text(f'[[node]]\ntype = "{root}"\n[[node]]\ntype = "Label"\ntext = "Hi"\n')
    user = open_editor(tmp_path / "hud.toml")
    assert [one.node for one in user.editor.problems if one.node is not None] == faulty
    assert bool(user.editor.problems) == bool(faulty)


@pytest.mark.slow
def test_an_edit_just_after_a_reload_does_not_take_it_back(open_editor, bay):
    user, scene = open_editor(bay), bay / "main.toml"
    scene.write_text(scene.read_text().replace("600", "800"))
    user.editor.workspace.notice([scene])
    with pytest.raises(InvalidValueError, match="reloaded"):
        move_boat(user)
    move_boat(user)
    user.press("ctrl+s")
    assert "800" in scene.read_text() and "[9, 5]" in scene.read_text()


@pytest.mark.slow
def test_comments_and_a_byte_order_mark_outlast_what_the_docks_do(open_editor, bay):
    scene, settings = bay / "main.toml", bay / "project.toml"
    call = '\n[[connection]]\nfrom = "Boat"\nsignal = "ready"\nmethod = "show"\n'
    scene.write_text((before := scene.read_text()) + call + "\n# To do: a reef.\n")
    settings.write_bytes(b'\xef\xbb\xbfscripts = ["bay.py"]\r\n')
    editor = open_editor(bay).editor
    (link,) = (one for one in connections.links_from(editor.stage, BOAT) if one.keys["signal"] == "ready")
    connections.toggle(editor, link)
    assert editor.text.data.decode() == before + "\n# To do: a reef.\n"
    attach_script(editor, ("Sea",), "Ocean")
    assert editor.workspace.read(settings) == b'\xef\xbb\xbfscripts = ["bay.py", "ocean.py"]\r\n'


@pytest.mark.slow
def test_a_lone_scene_leaves_the_rest_of_its_folder_alone(open_editor, tmp_path, monkeypatch):
    monkeypatch.setattr("tidewright.editor.editor.MOST_NEIGHBOURS", 5)
    (library := tmp_path.resolve() / "home/python").mkdir(parents=True)
    for number in range(20):
        (library / f"module{number}.py").touch()
    (scene := library.parent / "lone.toml").write_text('[[node]]\ntype = "Node2D"\n')
    monkeypatch.setitem(sys.modules, "module1", SimpleNamespace(__file__=str(library / "module1.py")))
    files = open_editor(scene).editor.files()
    assert scene in files and len(files) == 5 and "module1" in sys.modules


@pytest.mark.slow
def test_a_script_that_exits_as_its_scene_closes_leaves_the_editor_running(open_editor, bay):
    script = "class Odd(tw.Node2D):\n    def _exit_tree(self):\n        raise SystemExit(7)\n"
    (bay / "odd.py").write_text(f"import tidewright as tw\n{script}")
    (bay / "odd.toml").write_text('[[node]]\ntype = "Odd"\n')
    editor = open_editor(bay / "odd.toml").editor
    editor.open_scene(bay / "main.toml")
    assert editor.stage.live(BOAT)


@pytest.mark.slow
def test_only_the_mode_that_builds_a_scene_has_a_say(open_editor, bay):
    def refuse(tree):
        raise KeyError("another mode's")

    editor = open_editor(bay).editor
    editor.games.insert(0, dataclasses.replace(editor.games[0], plugins=(refuse,)))
    editor.restage()
    assert editor.stage.way == SCRIPTED and not editor.problems


@pytest.mark.slow
def test_a_name_in_another_script_has_its_glyphs(open_editor, bay):
    if not system_fonts.best("河", emoji=False, bold=False, locale=""):
        pytest.skip("No font here has Han characters.")
    user = open_editor(bay)
    assert not imgui.get_io().fonts.fonts[0].is_glyph_in_font(ord("河"))
    edits.rename(user.editor, BOAT, "河")
    user.wait()
    assert imgui.get_io().fonts.fonts[0].is_glyph_in_font(ord("河"))


@pytest.mark.slow
def test_a_waters_friction_can_be_given_a_picture(open_editor, bay):
    user = open_editor(bay)
    user.editor.select([("Sea",)])
    user.wait()
    user.click("Filter properties")
    user.type("manning")
    user.choose("Type of manning", "File", "bed.png")
    assert user.editor.text.keys(("Sea",))["manning"] == "bed.png" and user.sees("Choose manning")
