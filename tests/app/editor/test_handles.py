"""The viewport's own tools: selecting, moving, turning and scaling, and the handles on nodes."""

import math

import numpy as np
import pytest

import tidewright as tw
from tidewright.ecs.scene.node2d import global_pose
from tidewright.editor.gui.commands import Command
from tidewright.editor.viewport import outlines
from tidewright.editor.viewport.figures import BODY
from tidewright.editor.viewport.guides import LEAST_GAP, grid_steps

CRATE = 'texture = "bay/crate.png"; size = [4, 4]'
SKEWED = "Node2D; position = [16, 9]; rotation = 0.7; scale = [-2, 1.5]"


@pytest.fixture
def scene(open_editor, tmp_path):
    """Given each node's path, with its type and its keys between semicolons."""

    def opened(**nodes):
        text = 'format = 1\n\n[[node]]\nname = "Main"\ntype = "Node2D"\n'
        for path, description in nodes.items():
            (*parents, name), (kind, *keys) = path.split("_"), description.split("; ")
            lines = [f'name = "{name}"', *[f'parent = "{"/".join(parents)}"'] * bool(parents)]
            lines += [f'{"instance" if "." in kind else "type"} = "{kind}"', *keys]
            text += "\n[[node]]\n" + "\n".join(lines) + "\n"
        (tmp_path / "main.toml").write_text(text)
        user = open_editor(tmp_path / "main.toml", size=(1280, 720))
        assert not user.editor.problems
        user.bench.viewport.view.zoom = 20.0
        user.wait(1)
        return user

    return opened


def select(user, *paths):
    user.editor.select(tuple(path.split("_")) for path in paths)
    user.wait(1)


def selected(user):
    return ["_".join(path) for path in user.editor.selection]


def keys(user, path):
    return user.editor.text.keys(tuple(path.split("_")))


def node(user, path):
    return user.editor.stage.nodes[tuple(path.split("_"))]


def drag(user, *points):
    user.drag(*(user.at(*point) for point in points), steps=1)


def click(user, x, y, **options):
    user.click(user.at(x, y), **options)


def near(value, tolerance=0.06):
    """ImGui keeps the mouse to whole points, which are 5 cm here."""
    return pytest.approx(np.array(value, float), abs=tolerance)


def test_a_click_finds_what_is_really_there_from_the_front(scene):
    user = scene(
        Sea="Water2D; cell_size = 2",
        High=f"Sprite2D; position = [10, 9]; z_index = 1; {CRATE}",
        Zone='Area2D; position = [10, 9]; shape = { type = "CircleShape2D", radius = 6 }',
        Low=f"Sprite2D; position = [11, 9]; {CRATE}",
        Hidden=f"Sprite2D; position = [11, 9]; z_index = 2; visible = false; {CRATE}",
        Boat='Sprite2D; position = [25, 9]; texture = "bay/boat.png"; size = [8, 8]',
    )
    order = []
    for _ in range(5):
        click(user, 10.6, 9.6)
        order += selected(user)
    assert order == ["High", "Low", "Zone", "Sea", "High"]
    click(user, 28.8, 12.8)  # the clear corner of its picture
    assert selected(user) == ["Sea"]
    click(user, 25, 9)
    user.hold("shift")
    click(user, 10, 9)
    assert selected(user) == ["Boat", "High"]
    click(user, 25, 9)
    user.hold("shift", down=False)
    assert selected(user) == ["High"]
    drag(user, (6.5, 2), (30, 14))  # on water, it makes a box
    assert selected(user) == ["High", "Low", "Boat"]
    user.press("Escape")
    assert not selected(user) and not user.editor.workspace.done


def test_a_part_selects_its_instance_and_a_picture_its_body_first(scene, tmp_path):
    (tmp_path / "hut.toml").write_text(
        '[[node]]\ntype = "Node2D"\n'
        '[[node]]\ntype = "Sprite2D"\ntexture = "bay/crate.png"\nposition = [3, 0]\n'
    )
    user = scene(
        Hut="hut.toml; position = [5, 5]",
        Box="StaticBody2D; position = [20, 9]",
        Box_Look=f"Sprite2D; {CRATE}",
    )
    drag(user, (8, 5), (10, 8))
    assert selected(user) == ["Hut"] and keys(user, "Hut")["position"] == near([7, 8])
    click(user, 21.2, 10)
    assert selected(user) == ["Box"]
    click(user, 21.2, 10)
    assert selected(user) == ["Box_Look"]


def test_a_backdrop_is_dragged_only_once_it_is_selected(scene):
    user = scene(
        Sky="Polygon2D; polygon = [[0, 0], [32, 0], [32, 18], [0, 18]]",
        Crate=f"Sprite2D; position = [10, 9]; {CRATE}",
    )
    drag(user, (5, 5), (15, 15))
    assert selected(user) == ["Crate"] and not user.editor.workspace.done
    click(user, 20, 5)
    drag(user, (25, 5), (27, 6))
    assert keys(user, "Sky")["position"] == near([2, 1])


def test_a_drag_is_one_tidy_edit_and_escape_cancels_it(scene):
    user = scene(Crate=f"Sprite2D; position = [10, 9]  # here; {CRATE}")
    before = user.editor.text.data
    user.move(user.at(11, 10))
    user.button(True)
    user.move(user.at(15, 12))
    assert node(user, "Crate").position == near([14, 11]) and user.editor.text.data == before
    user.press("Escape")
    user.move(user.at(17, 12))
    user.button(False)
    assert node(user, "Crate").position == (10, 9) and not user.editor.workspace.done
    user.press("g")
    drag(user, (11, 10), (13, 11), (14.1, 12.4))
    assert user.editor.text.data == before.replace(b"[10, 9]", b"[13, 11.5]")
    user.hold("ctrl")
    drag(user, (14, 12), (14.8, 12))
    user.hold("ctrl", down=False)
    assert keys(user, "Crate")["position"] == [13.8, 11.5]
    user.press("g")
    user.press("Left")
    user.press("shift+Up")
    assert keys(user, "Crate")["position"] == [13.7, 12.5] and len(user.editor.workspace.done) == 4


def test_the_tools_are_right_under_a_turned_scaled_and_mirrored_parent(scene):
    user = scene(
        Arm=SKEWED,
        Arm_Tip="Node2D; position = [1, 1]; rotation_degrees = 30",
        Other="Node2D; position = [4, 4]",
    )
    select(user, "Arm_Tip")
    start = global_pose(node(user, "Arm_Tip"))
    user.press("w")
    drag(user, start.position + (2.5, 0), start.position + (5.5, 2))  # by its x arrow
    middle = node(user, "Arm_Tip").global_position
    assert middle == near(start.position + (3, 0))
    user.press("e")
    drag(user, middle + (5, 0), middle + (0, 5))
    turned = node(user, "Arm_Tip").global_rotation
    assert turned == near(start.rotation + math.pi / 2, 0.02) and "rotation" not in keys(user, "Arm_Tip")
    user.press("s")
    arm = tw.Vector2.from_angle(turned) * 3
    drag(user, middle + arm, middle + arm * 1.5)
    assert keys(user, "Arm_Tip")["scale"] == near([1.5, 1])

    select(user, "Arm_Tip", "Other")
    places = [node(user, path).global_position for path in selected(user)]
    pivot = (places[0] + places[1]) / 2
    user.press("g")
    drag(user, pivot + (4, 0), pivot + (2, 0))
    user.press("e")
    drag(user, pivot + (4, 0), pivot + (0, 4))
    for path, place in zip(selected(user), places, strict=True):
        assert node(user, path).global_position == near(
            pivot + (place - pivot).rotated(math.pi / 2) / 2, 1e-3
        )
    assert keys(user, "Other")["rotation"] == 1.570796 and keys(user, "Other")["scale"] == [0.5, 0.5]

    select(user, "Arm", "Arm_Tip")  # a child that is carried is not moved again
    own = keys(user, "Arm_Tip")
    user.press("w")
    drag(user, (5, 14), (7, 14))
    assert keys(user, "Arm")["position"] == [18, 9] and keys(user, "Arm_Tip") == own


def test_water_is_moved_but_neither_turned_nor_scaled(scene):
    user = scene(Pond="Node2D", Pond_Sea="Water2D; cell_size = 2")
    for key, path, word in (("e", "Pond_Sea", "cannot be turned"), ("s", "Pond", "Pond holds Sea")):
        select(user, path)
        user.press(key)
        drag(user, (10, 3), (12, 12))
        assert word in user.status and not user.editor.workspace.done
    user.press("w")
    drag(user, (10, 9), (12, 12))
    assert keys(user, "Pond")["position"] == near([2, 3]) and not user.editor.problems


def shaped(kind, **fields):
    return {"shape": {"type": f"{kind}Shape2D", **fields}}


HANDLES = {
    "Wall": ("StaticBody2D; scale = [4, 4]", (2, 0), (4, 1),
             {"position": [17, 9], **shaped("Rectangle", size=[1.5, 1])}),
    "Ball": ('RigidBody2D; shape = { type = "CircleShape2D", radius = 2 }', (0, 2), (1, 3),
             shaped("Circle", radius=3)),
    "Pill": (
        'Area2D; shape = { type = "CapsuleShape2D", radius = 1, height = 4 }',
        (1, 0), (3, 0), shaped("Capsule", radius=3, height=6),
    ),
    "Edge": ('StaticBody2D; shape = { type = "SegmentShape2D", a = [-2, 0], b = [2, 0] }', (2, 0), (3, 1),
             shaped("Segment", a=[-2, 0], b=[3, 1])),
    "Crate": (f"Sprite2D; {CRATE}", (2, 2), (4, 3), {"size": [6, 6], "position": [17, 10]}),
    "Lamp": ("PointLight2D; radius = 3; enabled = false", (-3, 0), (-5, 0), {"radius": 5}),
    "Horn": ("AudioStreamPlayer2D; max_distance = 3; scale = [2, 2]", (3, 0), (5, 0), {"max_distance": 5}),
    "Ray": ("RayCast2D; scale = [-1, 2]", (0, -2), (3, 4), {"target_position": [-3, 2]}),
    "Rope": ("RopeJoint2D; length = 3", (0, -3), (4, 0), {"length": 4, "rotation": 1.570796}),
    "Tank": ("Liquid2D; size = [4, 4]; cell_size = 1", (0, 4), (-2, 5),
             {"size": [6, 5], "position": [14, 9]}),
    "Eye": ("Camera2D; view_height = 9; enabled = false", (8, 4.5), (4, 1), {"view_height": 4.5}),
    "Fence": ("Camera2D; view_height = 9; limit_left = 5; enabled = false", (-11, 0), (-12, 2),
              {"limit_left": 4}),
}  # fmt: skip


def test_each_handle_sets_its_own_values(scene):
    user = scene(**{name: f"{case[0]}; position = [16, 9]" for name, case in HANDLES.items()})
    user.press("g")
    for name, (_, start, end, wanted) in HANDLES.items():
        select(user, name)
        before = keys(user, name)
        drag(user, tw.Vector2(16, 9) + start, tw.Vector2(16, 9) + end)
        assert keys(user, name) == before | wanted
    assert not user.editor.problems and len(user.editor.workspace.done) == len(HANDLES)


def test_a_polygon_is_drawn_from_nothing_and_its_corners_are_edited(scene):
    user = scene(Rock="StaticBody2D; position = [10, 5]", Rock_Edge="CollisionPolygon2D")
    select(user, "Rock_Edge")
    user.press("g")
    for point in ((10, 5), (16, 5), (20, 12), (16, 11)):
        click(user, *point)
        if point == (20, 12):
            click(user, *point, button="right")
    user.press("Return")
    assert keys(user, "Rock_Edge")["polygon"] == [[0, 0], [6, 0], [6, 6]]
    drag(user, (13, 8), (10, 11))
    click(user, 13, 5)
    assert keys(user, "Rock_Edge")["polygon"] == [[0, 0], [3, 0], [6, 0], [6, 6], [0, 6]]
    drag(user, (13, 5), (13, 8), (13, 14))  # it stays where it last could be
    assert keys(user, "Rock_Edge")["polygon"][1] == [3, 3] and "crosses itself" in user.status
    click(user, 13, 8, button="right")
    click(user, 10, 11)
    user.move(user.at(25, 3))
    user.bench.commands.append(Command("Edit", "Delete the node", lambda: user.editor.select([]), "Delete"))
    user.press("Delete")
    assert selected(user) == ["Rock_Edge"]
    assert keys(user, "Rock_Edge")["polygon"] == [[0, 0], [6, 0], [6, 6]]
    click(user, 16, 11, button="right")
    assert "needs 3 points" in user.status and len(node(user, "Rock_Edge").polygon) == 3


def test_a_curve_bends_and_keeps_its_shape_when_a_point_is_added(scene):
    user = scene(
        Route="Path2D; position = [4, 5]; points = [[0, 0], [16, 0]]",
        Route_Ferry="PathFollow2D; progress = 2",
    )
    select(user, "Route")
    user.press("g")
    drag(user, (21.3, 5), (24, 5))
    assert keys(user, "Route")["points"] == [[0, 0], [16, 0], [20, 0]]
    drag(user, (8, 5), (8, 14))
    assert keys(user, "Route")["curve"]["handles_out"] == [[4, 9]] and "points" not in keys(user, "Route")
    user.press("g")
    before = node(user, "Route").curve
    click(user, *before.sample(0, 0.4) + (4, 5))
    after = node(user, "Route").curve
    assert after.point_count == 4
    assert (
        max(after.get_closest_point(point).distance_to(point) for point in before.get_baked_points()) < 0.08
    )
    select(user, "Route_Ferry")
    drag(user, node(user, "Route_Ferry").global_position, (30, 5))
    assert keys(user, "Route_Ferry")["progress"] == near(after.get_baked_length())


def test_controls_are_laid_out_in_screen_units(scene):
    user = scene(
        Eye="Camera2D; position = [16, 9]",
        Crate=f"Sprite2D; position = [29, 16]; {CRATE}",
        Ui="CanvasLayer",
        Ui_Box='PanelContainer; anchors_preset = "top_right"; size = [400, 200]',
        Ui_Box_Go='Button; text = "Go"',
    )
    user.press("g")
    drag(user, (29, 16), (20, 12))
    assert selected(user) == ["Ui_Box_Go"] and "Box lays out Go" in user.status
    select(user, "Ui_Box")
    drag(user, (29, 16), (27, 15))
    assert node(user, "Ui_Box").get_global_rect() == tw.Rect2(800, 480, 400, 200)
    drag(user, (30, 12), (31, 10))
    assert node(user, "Ui_Box").get_global_rect() == tw.Rect2(800, 400, 440, 280)
    assert keys(user, "Ui_Box")["offset_right"] == -40 and "position" not in keys(user, "Ui_Box")
    user.choose("Anchors", "Full rect")
    assert node(user, "Ui_Box").get_global_rect() == tw.Rect2(0, 0, 1280, 720)
    covered = user.screenshot().getpixel(place := tuple(user.at(28.3, 15.3)))
    user.click("Screen layers")
    assert user.screenshot().getpixel(place) != covered
    click(user, 28.3, 15.3)
    assert selected(user) == ["Crate"]


def test_framing_shows_the_selection_or_everything(scene):
    user = scene(Far=f"Sprite2D; position = [300, -40]; {CRATE}", Mark="Node2D; position = [0, 18]")
    select(user, "Far")
    user.press("f")
    view = user.bench.viewport.view
    assert view.center == (300, -40) and 4 < view.region.size.y < 8
    user.press("shift+f")
    assert view.region.encloses(tw.Rect2(0, -42, 302, 60)) and view.region.size.x < 400


def test_no_more_than_so_many_outlines_are_drawn(scene, monkeypatch):
    user = scene(**{f"Wall{x}": f"StaticBody2D; position = [{x}, 9]" for x in range(30)})
    strokes = []
    monkeypatch.setattr(outlines.ink, "stroke", lambda path, color, *rest: strokes.append(color))
    user.wait(1)
    assert strokes.count(BODY) == 30
    monkeypatch.setattr(outlines, "MOST_OUTLINES", 5)
    user.move(user.at(16, 9))
    user.scroll(-1)
    strokes.clear()
    user.wait(1)
    assert strokes.count(BODY) == 5


def test_the_grid_keeps_its_lines_apart_at_any_zoom():
    for zoom in np.geomspace(0.02, 4000, 200):
        assert LEAST_GAP <= grid_steps(zoom)[0] * zoom + 1e-9 <= 2.51 * LEAST_GAP


def test_a_drag_or_a_nudge_that_is_interrupted_keeps_what_was_shown(scene):
    user = scene(Box=f"Sprite2D; position = [10, 9]; {CRATE}")
    user.move(user.at(10, 9))
    user.button(True)
    user.move(user.at(14, 9))
    user.lose_focus()
    assert keys(user, "Box")["position"] == near([14, 9])
    user.press("g")
    user.hold("Right")
    user.press("ctrl+s")
    user.hold("Right", down=False)
    assert keys(user, "Box")["position"] == near([14.5, 9]) and not user.editor.workspace.unsaved
    user.hold("Right")
    user.press("ctrl+z")
    user.hold("Right", down=False)
    assert keys(user, "Box")["position"] == near([14.5, 9]) == list(node(user, "Box").position)


def test_the_whole_bar_is_in_sight_in_a_narrow_window(scene):
    user = scene(Pond="Water2D; size = [4, 4]")
    user.size = 1100, 600
    user.wait(3)
    assert user.find("Overlay")[0] < user.bench.viewport.view.area.end.x


def test_a_node_that_its_script_places_is_shown_where_the_game_will_have_it(scene, tmp_path):
    (tmp_path / "project.toml").write_text('format = 1\nname = "pins"\nscene = "main.toml"\n')
    script = "class Pin(tw.Sprite2D):\n    def _ready(self):\n        self.position = (self.position.x, 9)\n"
    (tmp_path / "pin.py").write_text(f"import tidewright as tw\n\n{script}")
    user = scene(Pin=f"Pin; position = [10, 2]; {CRATE}", Box=f"Sprite2D; position = [20.3, 9.1]; {CRATE}")
    stage = user.editor.stage
    drag(user, (20, 9), (24, 12))
    assert user.editor.stage is stage
    drag(user, (10, 9), (14, 12))
    assert list(node(user, "Pin").position) == near([14, 9])
