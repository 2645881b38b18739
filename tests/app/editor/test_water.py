import io

import numpy as np
import pytest
from PIL import Image

import tidewright as tw
from tidewright import cli
from tidewright.projects.catalog import find_game
from tidewright.projects.tree_builder import build_tree

SIZE = (1280, 720)
LAND = "size = [16, 9]\nlevel = -2\n"
GATE = """
[[node]]
name = "Gate"
type = "StaticBody2D"
position = [8.1, 4.5]
shape = { type = "RectangleShape2D", size = [0.6, 12] }
"""


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "pond").mkdir()
    return (tmp_path / "pond").resolve()


def project(folder, keys, more="", kind="Water2D", script=""):
    (folder / "project.toml").write_text('format = 1\nname = "pond"\nscene = "main.toml"\n')
    water = f'\n[[node]]\nname = "Water"\ntype = "{kind}"\n{keys}'
    (folder / "main.toml").write_text(
        f'format = 1\n\n[[node]]\nname = "Main"\ntype = "Node2D"\n{water}{more}'
    )
    if script:
        (folder / "pond.py").write_text(f"import numpy as np\nimport tidewright as tw\n\n\n{script}")
    return folder


def node(user, name="Water"):
    return user.editor.stage.live((name,))


def keys(user, name="Water"):
    return user.editor.text.keys((name,))


def stroke(user, key, *points, steps=1):
    user.press(key)
    user.drag(*(user.at(*point) for point in points), steps=steps)


def run(user, ticks):
    """It is paused afterwards."""
    user.press("p")
    user.wait(ticks // 4, seconds=4 / 60)
    user.press("p")


def played(folder):
    return build_tree(find_game(str(folder)), 0, "auto")


def test_a_river_is_dug_fed_and_kept_from_an_empty_project(open_editor, folder, capsys):
    user = open_editor(folder, size=SIZE)
    user.choose("Add water", "Hillside")
    land = node(user).solver.bed
    assert node(user).solver.volume == 0
    stroke(user, "2", (-1, 9), (33, 9))  # in one frame
    np.testing.assert_allclose((land - node(user).solver.bed)[35:37], 1, atol=1e-3)
    np.testing.assert_array_equal(land[:26], node(user).solver.bed[:26])
    user.press("7")
    user.click(user.at(2, 9))
    run(user, 40)
    shown = node(user).solver.depth, node(user).solver.velocity, node(user).solver.bed
    assert shown[0][36, 8] > 0.1
    user.click("Keep as the start")
    user.press("ctrl+s")
    assert {file.name for file in folder.iterdir()} >= {"main-water-bed.png", "main-water.water"}
    assert cli.main(["check", str(folder)]) == 0
    with played(folder) as tree:
        solver = tree.current_scene.get_node("Water").solver
        for found, wanted in zip((solver.depth, solver.velocity, solver.bed), shown, strict=True):
            np.testing.assert_array_equal(found, wanted)
    user.choose("Water", "Drop the kept start")
    assert node(user).solver.volume == 0
    assert "start_file" not in keys(user)


def test_water_pours_into_a_stroke_and_flows_on_through_undo(open_editor, folder):
    pond = np.where(np.arange(64) < 16, 0, 255).astype(np.uint8)
    Image.fromarray(np.tile(pond, (36, 1))).save(folder / "bed.png")
    user = open_editor(
        project(folder, 'size = [16, 9]\nbed = "bed.png"\nbed_range = [-1, 0]\nlevel = -0.1\n')
    )
    volume, original = node(user).solver.volume, user.editor.text.data
    user.press("p")
    user.press("2")
    user.move(user.at(6, 4.5))
    user.button(True)
    user.move(user.at(4, 4.5))
    user.wait(10, seconds=4 / 60)
    assert not user.editor.workspace.done
    assert node(user).solver.depth[18, 20] > 0.1
    user.button(False)
    assert node(user).solver.volume == pytest.approx(volume, rel=1e-3)
    assert keys(user)["bed"] == "bed.png"
    assert keys(user)["bed_range"][0] < -2
    time = node(user).solver.time
    user.press("ctrl+z")
    assert user.editor.text.data == original
    assert not user.editor.workspace.unsaved
    assert node(user).solver.time > time
    assert np.abs(node(user).solver.velocity).max() > 0.1
    user.press("p")
    user.click("Reset the water")
    assert node(user).solver.volume == volume


@pytest.mark.parametrize("pixels", [(36, 64), (90, 150), (9, 16)])
def test_a_stroke_loads_as_it_was_shown_and_spares_the_rest(open_editor, folder, pixels):
    shades = np.random.default_rng(1).integers(100, 130, pixels).astype(np.uint8)
    Image.fromarray(shades).save(folder / "bed.png")
    user = open_editor(project(folder, 'size = [16, 9]\nbed = "bed.png"\n'))
    before = node(user).solver.bed
    user.press("1")
    user.move(user.at(11, 3))
    user.button(True)
    user.move(user.at(15, 8))
    shown = node(user).solver.bed, node(user).solver.depth
    user.button(False)
    assert (shown[0] - before).max() == pytest.approx(0.5, abs=1e-3)
    np.testing.assert_allclose((node(user).solver.bed, node(user).solver.depth), shown, atol=5e-5)
    np.testing.assert_allclose(shown[0][:, :30], before[:, :30], atol=1e-6)
    saved = np.asarray(Image.open(io.BytesIO(user.editor.workspace.read(folder / "bed.png"))))
    if pixels[0] >= 36:
        np.testing.assert_array_equal(saved[:, :30], shades[:, :30].astype(int) * 257)


@pytest.mark.parametrize("other", ["other.toml", "level.tmx"])
def test_a_shared_image_is_copied(open_editor, folder, other):
    Image.new("L", (64, 36), 90).save(folder / "bed.png")
    (folder / other).write_text('source = "bed.png"')
    user = open_editor(project(folder, 'size = [16, 9]\nbed = "bed.png"\n'))
    for y in (2, 7):
        stroke(user, "1", (3, y), (9, y))
    assert {file.name for file in user.editor.workspace.unsaved} == {"main.toml", "main-water-bed.png"}


@pytest.mark.slow
def test_smooth_flatten_friction_and_escape(open_editor, folder):
    user = open_editor(project(folder, LAND), size=SIZE)
    stroke(user, "1", (4, 0), (4, 9))
    ridge = node(user).solver.bed
    for _ in range(3):
        user.press("bracketright")
    stroke(user, "3", (4, 0), (4, 9))
    bends = (np.abs(np.diff(bed[18], 2)).sum() for bed in (node(user).solver.bed, ridge))
    assert next(bends) < 0.8 * next(bends)
    stroke(user, "4", (12, 4.5), (1, 4.5))
    assert np.abs(node(user).solver.bed[18, 4:]).max() < 1e-3
    for _ in range(4):
        user.press("bracketleft")
    stroke(user, "5", (10, 2), (14, 2))
    friction = node(user).solver.friction
    assert keys(user)["friction"] == "main-water-friction.png"
    assert (friction[8, 48], friction[15, 48]) == (pytest.approx(0.1, abs=1e-4), np.float32(0.003))
    bed, edits = node(user).solver.bed, len(user.editor.workspace.done)
    user.press("2")
    user.button(True)
    user.move(user.at(8, 8))
    user.press("Escape")
    user.button(False)
    np.testing.assert_array_equal(node(user).solver.bed, bed)
    assert len(user.editor.workspace.done) == edits == 4


def test_dry_land_is_tilted(open_editor, folder):
    user = open_editor(folder, size=SIZE)
    user.choose("Add water", "Dry land", "Water", "Tilt the bed...", "Down", "Tilt")
    assert node(user).solver.bed[[0, -1], 5] == pytest.approx([0, 1], abs=1e-4)


def test_an_array_becomes_an_image_only_when_asked(open_editor, folder):
    user = open_editor(project(folder, "side_view = true\ncell_size = 2\nbed = [0, 1, 2, 3, 2, 1, 0, 0]\n"))
    stroke(user, "1", (3, 3), (4, 3))
    assert not user.editor.workspace.done
    user.click("Make the image")
    stroke(user, "2", (7, 3), (7, 4))
    assert (keys(user)["bed"], keys(user)["size"]) == ("main-water-bed.png", [16, 18])
    assert node(user).solver.bed[0, [0, 1, 3, 6]] == pytest.approx([0, 1, 2, 0], abs=1e-6)


def test_a_bed_that_a_script_overrules_is_refused(open_editor, folder):
    script = "class Pond(tw.Water2D):\n    def _ready(self):\n        self.solver.bed = np.ones((36, 64))\n"
    user = open_editor(project(folder, LAND, kind="Pond", script=script))
    stroke(user, "2", (3, 3), (9, 3))
    assert "A script sets Water's bed" in user.status
    assert not (user.editor.workspace.unsaved or user.editor.workspace.undone)
    assert (node(user).solver.bed == 1).all()


def test_a_start_that_a_script_overrules_is_reported(open_editor, folder):
    script = "class Tank(tw.Liquid2D):\n    def _ready(self):\n        self.erase()\n"
    user = open_editor(project(folder, "size = [3, 3]\ncell_size = 0.25\n", kind="Tank", script=script))
    stroke(user, "9", (0.5, 0.5), (2, 2))
    assert "a script changes that" in user.status


@pytest.mark.slow
@pytest.mark.parametrize("backend", ["numpy", "compute"])
def test_a_large_sleeping_lake_wakes_when_its_bank_is_dug(open_editor, folder, backend):
    shades = np.full((256, 320), 255, np.uint8)
    shades[100:150, 20:70] = 0
    Image.fromarray(shades).save(folder / "bed.png")
    lake = 'size = [80, 64]\nbed = "bed.png"\nbed_range = [-2, 0]\nlevel = -0.1\n'
    user = open_editor(project(folder, lake), size=SIZE, backend=backend)
    user.bench.viewport.view.fit(tw.Rect2(0, 0, 80, 64))
    volume = node(user).solver.volume
    run(user, 8)
    stroke(user, "2", (40, 31), (19, 31))
    assert node(user).solver.depth[124, 100] == 0
    run(user, 160)
    assert node(user).solver.depth[124, 100] > 0.05
    assert node(user).solver.volume == pytest.approx(volume, rel=0.01)


def test_a_basin_is_filled_as_far_as_a_gate(open_editor, folder):
    user = open_editor(project(folder, LAND, GATE), size=SIZE)
    stroke(user, "2", (3, 3), (13, 3))
    stroke(user, "2", (1, 8), (3, 8))
    user.press("6")
    user.click(user.at(4, 3))
    depth = node(user).solver.depth
    assert depth[12, 16] == pytest.approx(0.8, abs=1e-3)
    assert depth[12, 48] == depth[32, 8] == 0
    run(user, 20)
    np.testing.assert_allclose(node(user).solver.depth, depth, atol=1e-5)
    user.click("Everywhere")
    user.click(user.at(4, 3))
    assert keys(user)["level"] == -0.2
    assert "start_file" not in keys(user)
    assert node(user).solver.depth[32, 8] > 0.7


def test_sources_and_edges(open_editor, folder):
    user = open_editor(project(folder, "size = [16, 9]\n"), size=SIZE)
    user.press("7")
    user.click("Drain")
    user.click(user.at(4, 4))
    user.drag(user.at(4, 4), user.at(10, 20))
    assert keys(user)["sources"] == [{"position": [pytest.approx(10, abs=0.1), 9], "rate": -1.5, "radius": 1}]
    user.click(user.at(10, 9), button="right")
    assert "sources" not in keys(user)
    user.press("8")
    user.click(user.at(0, 3))
    user.click("Tide")
    user.click("Height")
    user.type("0.4")
    user.press("Return")
    assert node(user).edges["left"] == tw.WaveMaker(0.4, 60)
    user.press("Escape")
    user.drag(user.at(0, 3), user.at(16, 3))
    assert keys(user)["edges"] == {"right": {"type": "WaveMaker", "height": 0.4, "period": 60}}


@pytest.mark.slow
def test_resizing_keeps_the_bed_and_the_start(open_editor, folder):
    user = open_editor(project(folder, LAND), size=SIZE)
    stroke(user, "2", (3, 3), (9, 5))
    user.press("6")
    user.click(user.at(3, 3))
    bed, depth = node(user).solver.bed, node(user).solver.depth
    stroke(user, "8", (16, 9), (20, 8))
    assert keys(user)["size"] == [20, 8]
    np.testing.assert_array_equal(node(user).solver.bed[:, :64], bed[:32])
    np.testing.assert_array_equal(node(user).solver.depth[:, :64], depth[:32])


def test_only_the_fluids_move_and_a_steady_flow_is_found_once(open_editor, folder, monkeypatch):
    script = "class Pond(tw.Water2D):\n    def _physics_process(self, delta):\n        raise ValueError\n"
    crate = '\n[[node]]\nname = "Crate"\ntype = "RigidBody2D"\nposition = [4, 8]\n'
    settled = []
    monkeypatch.setattr(tw.Water, "settle", lambda water: settled.append(water.advance(0.5)))
    river = 'side_view = true\nstart_flowing = true\nedges.left = { type = "Inflow", discharge = 1 }\n'
    user = open_editor(project(folder, river, crate, "Pond", script))
    run(user, 8)
    assert node(user, "Crate").position == (4, 8)
    depth = node(user).solver.depth
    user.editor.set_values("Set", [(("Water",), ("damping",), 0.02)])
    np.testing.assert_array_equal(node(user).solver.depth, depth)
    assert len(settled) == 1
    assert not user.editor.problems


def test_liquid_is_placed_poured_and_kept(open_editor, folder):
    user = open_editor(folder, size=SIZE)
    stroke(user, "9", (4, 4), (7, 6))
    assert keys(user, "Liquid") | {"position": [4, 4], "size": [3, 2], "level": 0.6} == keys(user, "Liquid")
    user.editor.set_values("Set", [(("Liquid",), ("cell_size",), 0.1)])
    user.drag(user.at(4.5, 5), user.at(5.5, 5.5))
    assert node(user, "Liquid").volume == pytest.approx(2.3, abs=0.1)
    user.press("7")
    user.click(user.at(6, 5.7))
    run(user, 12)
    positions, velocities = node(user, "Liquid").positions, node(user, "Liquid").velocities
    assert node(user, "Liquid").volume > 2.5
    user.click("Keep as the start")
    assert "as you see it" in user.status
    user.press("ctrl+s")
    with played(folder) as tree:
        np.testing.assert_array_equal(tree.current_scene.get_node("Liquid").positions, positions)
        np.testing.assert_array_equal(tree.current_scene.get_node("Liquid").velocities, velocities)
    user.click(user.at(6, 5.7), button="right")
    assert list(user.editor.stage.nodes) == [(), ("Liquid",)]


@pytest.mark.slow
def test_an_overlays_legend_stays_in_the_corner(open_editor, bay):
    user = open_editor(bay, size=SIZE)
    user.press("F3")
    user.editor.set_values("Set", [(("Sea",), ("damping",), 0.02)])
    left, top = map(int, user.bench.viewport.view.area.position)
    title = (left + 35, top + 33, left + 215, top + 55)
    before = np.asarray(user.screenshot().crop(title), float)
    assert before[..., 0].max() > 200 > 60 > np.median(before[..., 0])
    user.move(user.at(30, 5))
    user.scroll(8)
    assert np.abs(np.asarray(user.screenshot().crop(title)) - before).mean() < 4
    for _ in range(13):
        user.press("F3")
    assert not user.editor.problems


@pytest.mark.slow
@pytest.mark.parametrize(("seed", "backend"), [(1, "numpy"), (2, "compute"), (3, "numpy")])
def test_any_work_on_running_water_undoes_to_the_same_bytes(open_editor, folder, seed, backend):
    random = np.random.default_rng(seed)
    liquid = '\n[[node]]\nname = "Tank"\ntype = "Liquid2D"\nposition = [20, 2]\nsize = [4, 4]\nlevel = 1\n'
    water = "size = [16, 9]\n" + ("side_view = true\nlevel = 3\nrim = 4\n" if seed > 2 else "level = 0.3\n")
    user = open_editor(project(folder, water, GATE + liquid), size=SIZE, backend=backend)
    original, workspace = user.editor.text.data, user.editor.workspace
    user.press("p")
    for _ in range(40):
        tool = random.choice([*"1234567789", "8", "p", "F3", "ctrl+z", "ctrl+y", "bracketright", "keep"])
        user.click("Keep as the start") if tool == "keep" else user.press(tool)
        if tool == "8":
            user.click(user.at(0, 1))
            if user.sees(
                kind := random.choice(["Wall", "Inflow", "Outflow", "Open sea", "Waves", "Tide"]), None
            ):
                user.click(kind)
            user.press("Escape")
        elif tool.isdigit():
            user.drag(*(user.at(*point) for point in random.uniform((-1, -1), (25, 10), (2, 2))), steps=2)
        assert not user.editor.problems
        assert np.isfinite(node(user).solver.depth).all()
    assert len(workspace.done) > 10
    while workspace.done:
        user.editor.undo()
    assert user.editor.text.data == original
    assert not workspace.unsaved
    while workspace.undone:
        user.editor.redo()
    user.editor.save()
    with played(folder) as tree:
        np.testing.assert_array_equal(tree.current_scene.get_node("Water").solver.bed, node(user).solver.bed)


def test_a_river_flows_as_its_game_starts_it(open_editor, folder):
    river = "size = [16, 4]\nlevel = 1\nstart_flowing = true\nsettling_cell_size = 1\n"
    river += (
        'edges = { left = { type = "Inflow", discharge = 1 }, right = { type = "FixedLevel", level = 1 } }\n'
    )
    user = open_editor(project(folder, river), size=SIZE)
    shown = node(user).solver.depth
    with played(folder) as tree:
        np.testing.assert_array_equal(tree.current_scene.get_node("Water").solver.depth, shown)
    user.editor.set_values("Too fine", [(("Water",), ("settling_cell_size",), 0.1)])
    assert "settling_cell_size" in user.editor.problems[0].message


def test_a_source_takes_delete_and_a_number_that_was_given_up_is_dropped(open_editor, folder):
    sources = "sources = [{ position = [4, 4], rate = 1 }, { position = [12, 4], rate = 2 }]\n"
    user = open_editor(project(folder, LAND + sources), size=SIZE)
    user.editor.select([("Water",)])
    user.press("7")
    user.click(user.at(4, 4))
    x, y = user.find("Rate")
    user.move((x, y))
    user.button(True)
    user.move((x + 20, y))
    user.move((x + 40, y))
    user.press("Escape")
    user.button(False)
    user.click(user.at(12, 4))
    user.click("Rate")
    for key in ("Delete", "1", "Escape"):  # these are the box's
        user.press(key)
    assert not user.editor.workspace.done and user.bench.viewport.tool.name == "Sources"
    user.click(user.at(12, 4))
    user.press("Delete")
    assert keys(user)["sources"] == [{"position": [4, 4], "rate": 1}]


def test_a_large_stage_is_built_again_only_when_the_brushes_are_put_down(open_editor, folder, monkeypatch):
    monkeypatch.setattr("tidewright.editor.water.relief.MANY_NODES", 1)
    user = open_editor(project(folder, LAND), size=SIZE)
    stroke(user, "2", (2, 2), (6, 2))  # it makes the image
    stage = user.editor.stage
    stroke(user, "2", (2, 7), (6, 7))
    stroke(user, "1", (4, 1), (4, 8))
    assert user.editor.stage is stage and len(user.editor.workspace.done) == 3
    shown = node(user).solver.bed
    user.press("q")
    assert user.editor.stage is not stage
    np.testing.assert_allclose(node(user).solver.bed, shown, atol=1e-4)


def test_a_stage_still_finds_an_image_after_it_is_saved(open_editor, folder):
    user = open_editor(project(folder, LAND), size=SIZE)
    stroke(user, "2", (2, 2), (6, 2))
    user.press("ctrl+s")
    again = user.editor.stage.tree.root.add_child(tw.Water2D(size=(16, 9), bed="main-water-bed.png"))
    assert np.ptp(again.solver.bed) > 0
