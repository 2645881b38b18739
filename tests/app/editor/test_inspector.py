import math
import tomllib
from enum import Enum
from typing import Any, Literal

import pytest

import tidewright as tw
from tidewright import assets
from tidewright.ecs.files.builder import settable_properties
from tidewright.ecs.files.values import is_record, settable_fields
from tidewright.editor.docks.inspector_dock import script_dialogs, slots
from tidewright.projects.project import Project

TALL = (700, 2600)
SCRIPT = """from typing import Annotated

import tidewright as tw


class Cargo(tw.Component):
    tonnes: float


class Main(tw.Node2D):
    scored = tw.Signal[int, tw.Vector2]()
    speed: Annotated[float, tw.Quantity("m/s", 0, 20)] = 3.0
    target: tw.Sprite2D | None = None
    shot: tw.PackedScene | None = None
    names: dict[str, list[int]] = {}

    def count(self, points: int, place: tw.Vector2) -> None:
        self.speed = points
        # The last word.


LAST = 1
"""
SCENE = """[[node]]
name = "Main"
type = "Main"

[[node]]
name = "A"
type = "Sprite2D"
position = [1, 2]  # by the door

[[node]]
name = "B"
type = "RigidBody2D"
position = [3, 4]

[[node]]
name = "Part"
instance = "part.toml"

[[node]]
type = "Timer"
"""
PART = """[[node]]
name = "Part"
type = "Node2D"
z_index = 3
groups = ["parts"]
components.Wake = { strength = 2 }

[[connection]]
signal = "ready"
method = "hide"
"""


@pytest.fixture
def folder(tmp_path):
    (made := tmp_path.resolve() / "game").mkdir()
    files = {"project.toml": "", "main.py": SCRIPT, "main.toml": SCENE, "part.toml": PART}
    for name, text in files.items():
        (made / name).write_text(text)
    return made


@pytest.fixture
def user(open_editor, folder):
    return open_editor(folder, size=TALL, backend="numpy")


@pytest.fixture
def opened(monkeypatch):
    """What the author's text editor was asked to open."""
    asked = []
    monkeypatch.setattr(script_dialogs, "open_outside", lambda file, line: asked.append((file.name, line)))
    return asked


def select(user, *names, dock=None):
    user.editor.select([tuple(name.split()) for name in names])
    for one in user.bench.docks:
        one.wants_front = one.name == dock
    user.wait(3)


def enter(user, label, text):
    user.click(label)
    user.type(text)
    user.press("Return")


def keys(user, name=""):
    return user.editor.text.keys(tuple(name.split()))


def loaded(user):
    """From the files, as the game will."""
    user.editor.save()
    Project(user.editor.folder).game()
    return tw.load_scene(user.editor.scene).instantiate()


def test_numbers_are_typed_exactly_in_degrees_and_within_their_range(user):
    select(user, "")
    enter(user, "speed", "3.141592653589793")
    enter(user, "rotation", "90")
    assert (keys(user)["speed"], keys(user)["rotation"]) == (math.pi, math.pi / 2)
    enter(user, "speed", "99")
    for refused in ("fast", "inf", "nan"):
        enter(user, "speed", refused)
    assert keys(user)["speed"] == 20 and len(user.editor.workspace.done) == 3
    user.click("Reset speed")
    enter(user, "rotation", "0")
    assert user.editor.text.data.decode() == SCENE and not user.sees("Reset speed")


def test_a_drag_is_shown_at_once_and_is_one_step_or_none(user):
    select(user, "A")
    x, y = user.find("position.x")
    for cancelled in (True, False):
        user.move((x, y))
        user.button(True)
        for far in (10, 30):
            user.move((x + far, y))
        assert user.editor.stage.nodes[("A",)].position == (1.3, 2) and not user.editor.workspace.done
        if cancelled:
            user.press("Escape")
        user.button(False)
        user.wait(1, seconds=1)
        assert user.editor.stage.nodes[("A",)].position.x == (1 if cancelled else 1.3)
    assert len(user.editor.workspace.done) == 1
    assert user.editor.text.data.decode() == SCENE.replace("[1, 2]", "[1.3, 2]")


def test_several_nodes_are_set_in_one_step_and_typing_stays_with_its_nodes(user):
    select(user, "A", "B")
    assert not user.sees("mass") and not user.sees("texture")
    user.click("position.x")
    user.type("7")
    user.press("Tab")
    assert (keys(user, "A")["position"], keys(user, "B")["position"]) == ([7, 2], [7, 4])
    user.type("9")
    select(user, "Part")
    assert keys(user, "A")["position"] == keys(user, "B")["position"] == [7, 9]
    assert "position" not in keys(user, "Part") and len(user.editor.workspace.done) == 2


def test_records_files_and_nodes_are_chosen_and_bad_values_change_nothing(user):
    select(user, "B")
    user.choose("shape", "CircleShape2D")
    enter(user, "shape.radius", "2")
    enter(user, "shape.radius", "-1")
    enter(user, "mass", "0")
    user.click("collision_mask layer 3")
    assert "mass" not in keys(user, "B")
    select(user, "A")
    enter(user, "texture", "nothing.png")
    assert "texture" not in keys(user, "A")
    enter(user, "Choose texture", "bay buoy")
    select(user, "")
    user.click("target")
    assert user.sees("B") == user.sees("B", "Scene")
    user.click("A")
    user.drag("part.toml", "shot")
    enter(user, "Add to names", "odd")
    user.click("Add to names.odd")
    main = loaded(user)
    body = main.get_node("B")
    assert body.shape == tw.CircleShape2D(2) and body.collision_mask == 5
    assert main.target.texture == "bay/buoy.png" and main.shot.path == "part.toml"
    assert main.names == {"odd": [0]}


def test_inherited_components_and_groups_are_changed_dropped_and_brought_back(user):
    select(user, "Part")
    enter(user, "Wake.strength", "4")
    assert keys(user, "Part")["components"] == {"Wake": {"strength": 4}}
    user.click("Remove Wake")
    enter(user, "Add component", "cargo")
    select(user, "Part", dock="Node")
    user.click("Leave parts")
    enter(user, "Add to a group", "spares")
    part = loaded(user).get_node("Part")
    assert part.get_groups() == ["spares"] and not part.has_component(tw.Wake)
    assert keys(user, "Part")["components"] == {"Cargo": {"tonnes": 0}}
    enter(user, "Add to a group", "parts")
    user.click("Leave spares")
    select(user, "Part", dock="Inspector")
    user.click("Remove Cargo")
    enter(user, "Add component", "wake")
    assert user.editor.text.data.decode() == SCENE


def test_unknown_keys_are_shown_as_toml_and_can_be_removed(open_editor, folder):
    (folder / "main.toml").write_text('[[node]]\nsise = 3\n\n[[node]]\ntype = "Gone"\nlimbs = [1, 2]\n')
    user = open_editor(folder, backend="numpy")
    select(user, "")
    user.click("Remove sise")
    select(user, "Gone")
    enter(user, "limbs", "{ left = 1 }")
    assert tomllib.loads(user.editor.text.data.decode())["node"] == [
        {},
        {"type": "Gone", "limbs": {"left": 1}},
    ]


def test_a_node_is_chosen_while_its_absence_stops_the_scripts(open_editor, folder):
    script = "class Hud(tw.Node):\n    main: Main\n\n    def _ready(self):\n        self.main.speed = 1\n"
    (folder / "main.py").write_text(f"{SCRIPT}{script}")
    (folder / "main.toml").write_text(f'{SCENE}\n[[node]]\ntype = "Hud"\n')
    user = open_editor(folder, backend="numpy")
    assert user.editor.problems
    select(user, "Hud")
    user.click("main", within="Inspector")
    user.click("Main")
    assert keys(user, "Hud")["main"] == ".." and not user.editor.problems


def test_signals_connect_only_to_methods_that_fit_and_inherited_ones_disconnect(user, opened):
    select(user, "", dock="Node")
    user.click("Connect scored")
    assert not user.sees("queue_free")
    user.choose("count", "One shot", "Connect")
    user.click("count", times=2)
    assert opened == [("main.py", SCRIPT.splitlines().index("        self.speed = points"))]
    select(user, "Timer", dock="Node")
    user.choose("Connect timeout", "A", "hide", "Connect")
    select(user, "Part", dock="Node")
    user.click("Disconnect hide")
    main = loaded(user)
    for points in (7, 8):
        main.scored.emit(points, tw.Vector2())
    main.get_node("Timer").timeout.emit()
    main.get_node("Part").ready.emit()
    assert main.speed == 7 and not main.get_node("A").visible and main.get_node("Part").visible
    user.click("Reconnect hide")
    assert len(user.editor.text.connections) == 2


def test_a_new_handler_is_written_with_its_connection_and_undone_with_it(user, folder, opened):
    select(user, "B", dock="Node")
    user.choose("Connect body_entered", "Add to args", "Connect", "Later")
    handler = "\n    def on_b_body_entered(self, argument: float, body: tw.Node) -> None:\n        pass\n"
    script = SCRIPT.replace("word.\n", f"word.\n{handler}")
    assert user.editor.workspace.read(folder / "main.py").decode() == script
    assert (folder / "main.py").read_text() == SCRIPT and not user.editor.problems
    user.press("ctrl+z")
    assert not user.editor.workspace.unsaved and not user.editor.problems
    user.press("ctrl+y")
    user.click("on_b_body_entered", times=2)
    user.click("Save and open")
    assert (folder / "main.py").read_text() == script and opened == [("main.py", 21)]


@pytest.mark.parametrize("settings", ["", 'scripts = ["main.py"]\n'])
def test_an_attached_script_is_one_step_and_keeps_the_nodes_name(open_editor, folder, settings):
    (folder / "project.toml").write_text(settings)
    user = open_editor(folder, backend="numpy")
    select(user, "Timer")
    enter(user, "Attach script", "Random")
    assert not user.editor.workspace.done
    enter(user, "Class name", "FuseTimer")
    user.click("Later")
    assert not user.editor.problems and not (folder / "fuse_timer.py").exists()
    user.press("ctrl+z")
    assert not user.editor.workspace.unsaved and not user.editor.problems
    user.press("ctrl+y")
    assert [kind.__name__ for kind in type(loaded(user).get_node("Timer")).__mro__[:2]] == [
        "FuseTimer",
        "Timer",
    ]


def test_a_run_is_shown_live_and_cannot_be_edited(user):
    with tw.SceneTree(backend="numpy") as tree:
        timer = tree.root.add_child(tw.Timer(wait_time=2.0, autostart=True))
        user.editor.run_tree, user.editor.run_entity = tree, timer.entity
        for left in ("2", "1.5"):
            user.wait()
            assert user.sees(f"Timer.time_left = {left}") and not user.sees("wait_time")
            for _ in range(30):
                tree.step()
        user.editor.run_tree = None


def public(*bases):
    members = (getattr(tw, name) for name in tw.__all__)
    return [one for one in members if isinstance(one, type) and issubclass(one, bases)]


PARENTS = {tw.PathFollow2D: "Path2D"}
COMPONENTS = [one for one in public(tw.Component, tw.DenseComponent) if "Component" not in one.__name__]


def work(user, id, wanted):
    """Tries each of a row's types, and all that is within it."""
    for option in slots.options_of(wanted)[: 1 if wanted.kind is Any else None]:
        kind = option.kind
        if is_record(kind):
            user.choose(id, kind.__name__)
        elif user.sees(f"Type of {id}") and kind is not str:
            user.choose(f"Type of {id}", slots.name_of(option))
        elif user.sees(f"Use {id}"):
            user.click(f"Use {id}")
        if is_record(kind):
            for name, info in settable_fields(kind).items():
                work(user, f"{id}.{name}", info.type)
        elif kind is Literal or slots.extends(kind, Enum):
            for choice in option.arguments[-2:] or map(slots.label_of, kind):
                user.choose(id, choice)
        elif (
            user.sees(f"Choose {id}")
            or id.endswith(("node_a", "node_b", ".water", "root_node"))
            or id == "water"
        ):
            user.click(f"Choose {id}" if user.sees(f"Choose {id}") else id)
            user.press("Down")
            user.press("Return")
            user.press("Escape")
        elif user.sees(f"Add to {id}"):
            user.click(f"Add to {id}")
            step = "1" if user.sees(f"{id}.1 label") else "0"
            if user.sees("Name") or user.sees("Search"):
                user.type(step := "left")
                user.press("Return")
            work(user, f"{id}.{step}", option.key_and_item[-1])
        elif option.items(0):
            if not user.sees(f"{id}.0 label"):
                user.click(id)
            for index, item in enumerate(option.items(0)):
                work(user, f"{id}.{index}", item)
        elif kind is bool or user.sees(f"{id} layer 2"):
            user.click(id if kind is bool else f"{id} layer 2")
        elif kind is tw.Color:
            user.click(id)
            x, y = user.find(id)
            user.click((x - 80, y + 70))
            user.press("Escape")
        elif kind in (int, float, str, tw.Vector2) and not id.startswith("open_edges"):
            for text in ("0.7", "2"):
                user.click(f"{id}.x" if kind is tw.Vector2 else id)
                user.type(text)
                user.press("ctrl+Return" if id == "text" else "Return")
        tw.load_scene(user.editor.scene).instantiate()


def test_every_class_and_component_is_drawn(open_editor, folder):
    nodes = "".join(f'[[node]]\ntype = "{kind.__name__}"\n' for kind in public(tw.Node))
    parts = (kind.__name__ for kind in COMPONENTS)
    parts = "".join(f"components.{name} = {{}}\n" for name in parts if name != "Journey")
    (folder / "main.toml").write_text(f'[[node]]\ntype = "CanvasLayer"\n{parts}{nodes}')
    user = open_editor(folder, size=TALL, backend="numpy")
    for path, kind in user.editor.stage.kinds.items():
        user.editor.select([path])
        user.wait(1)
        assert all(
            user.sees(f"{name} label") for name, one in settable_properties(kind).items() if one.stored
        )


@pytest.mark.slow
@pytest.mark.parametrize("kind", [*public(tw.Node), *COMPONENTS], ids=lambda kind: kind.__name__)
def test_every_property_is_set_by_its_widget_and_the_file_loads(user, folder, kind):
    editor, is_node = user.editor, issubclass(kind, tw.Node)
    if editor.stage.tree.world.has_resource(kind):
        return
    (folder / "map.tmx").touch()
    (folder / "font.woff").write_bytes((assets.ROOT / "fonts" / "regular.woff").read_bytes())
    parent = PARENTS.get(kind, "CanvasLayer" if issubclass(kind, tw.Control) else "StaticBody2D")
    child = kind.__name__ if is_node else "Node"
    scene = f'[[node]]\ntype = "{parent}"\n[[node]]\nname = "N"\ntype = "{child}"\n'
    scene += '[[node]]\ntype = "Water2D"\nsize = [2, 2]\n' * (kind is tw.HeightField2D)
    scene += '[[node]]\ntype = "Node"\n'
    for name, info in (settable_properties if is_node else settable_fields)(kind).items():
        declares = not is_node or kind is min(public(info.owner), key=lambda one: len(one.__mro__))
        if info.stored and declares and name != "arrived":  # a function
            editor.edit("Begin", files={editor.scene: scene.encode()})
            select(user, "N")
            if not is_node:
                enter(user, "Add component", kind.__name__)
            steps = len(editor.workspace.done)
            work(user, name if is_node else f"{kind.__name__}.{name}", info.type)
            assert len(editor.workspace.done) > steps, name
