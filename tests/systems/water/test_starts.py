"""A fluid that starts from a kept file, and friction that comes from an image."""

import shutil
import zlib

import numpy as np
import pytest
from PIL import Image

import tidewright as tw
from tests.fixtures.record import FOLDER
from tidewright import cli
from tidewright.systems.liquid.authoring import liquid_start
from tidewright.systems.storage.start_files import packed
from tidewright.systems.water.starts import start_of
from tidewright.tools.shipping.collector import FileCollector


def scene(folder, fluid, *bodies):
    tree = tw.SceneTree(backend="numpy", folder=folder)
    tree.root.add_child(fluid)
    for position, size in bodies:
        tree.root.add_child(tw.StaticBody2D(position=position, shape=tw.RectangleShape2D(size)))
    return tree


def river(side_view=False, **more):
    edges = {"left": tw.Inflow(0.3), "right": tw.FixedLevel(1)}
    return tw.Water2D(**{"side_view": side_view, "size": (8, 4), "level": 1, "edges": edges} | more)


@pytest.mark.parametrize(
    ("side_view", "body"),
    [(False, ((4.1, 2), (0.9, 1.3))), (True, ((4.1, 0), (0.9, 1.3))), (True, ((4.1, 1.5), (0.9, 1.5)))],
    ids=["pier", "weir", "sluice"],
)
def test_a_kept_river_goes_on_round_its_bodies(tmp_path, side_view, body):
    with scene(tmp_path, first := river(side_view), body) as tree:
        tree.step(90)
        (tmp_path / "kept.water").write_bytes(packed(start_of(first.solver)))
        kept = first.solver.depth, first.solver.velocity
        tree.step(10)
        later = first.solver.depth
    with scene(
        tmp_path, water := river(side_view, start_file="kept.water", start_flowing=True), body
    ) as tree:
        np.testing.assert_array_equal(water.solver.depth, kept[0])
        np.testing.assert_array_equal(water.solver.velocity, kept[1])
        tree.step(10)
        np.testing.assert_allclose(water.solver.depth, later, atol=1e-4)
        assert np.abs(later - kept[0]).max() > 1e-3


@pytest.mark.parametrize("cell_size", [0.25, 0.5])
def test_a_kept_lake_stays_level_over_a_changed_bed_and_round_a_new_body(tmp_path, cell_size):
    bed = np.zeros((16, 32))
    bed[:, 24:] = 3
    (tmp_path / "kept.water").write_bytes(packed(start_of(tw.Water(bed, np.maximum(2 - bed, 0)))))
    bed[4:8, 4:8], bed[8:12, 12:16], bed[4:8, 28:] = -1, 2.5, 1
    bed = bed[:: round(cell_size * 4), :: round(cell_size * 4)]
    wanted = np.maximum(2 - bed, 0)
    wanted[:, round(6 / cell_size) :] = 0  # the new pit is on dry land
    water = tw.Water2D(bed=bed, cell_size=cell_size, level=-5, start_file="kept.water")
    with scene(tmp_path, water, ((5, 1), (0.8, 0.8))) as tree:
        np.testing.assert_array_equal(water.solver.depth, wanted)
        tree.step(20)
        assert np.abs(water.solver.velocity).max() < 1e-4


def test_a_kept_liquid_loses_nothing_beside_a_body_and_fits_another_grid(tmp_path):
    rock = (1.5, 0.2), (0.7, 0.9)
    with scene(tmp_path, first := tw.Liquid2D(size=(3, 2), cell_size=0.1, level=1), rock) as tree:
        first.fill(tw.Rect2(0, 1.2, 1, 0.5), "#ff0000")
        tree.step(60)
        (tmp_path / "kept.liquid").write_bytes(packed(liquid_start(first)))
        volume = first.volume
    for cell_size, slack in ((0.1, 0), (0.125, 0.05)):
        liquid = tw.Liquid2D(size=(3, 2), cell_size=cell_size, start_file="kept.liquid")
        with scene(tmp_path, liquid, rock) as tree:
            tree.step(2)
            assert liquid.volume == pytest.approx(volume, rel=slack)


def test_the_first_format_still_opens_and_ships(capsys):
    folder = FOLDER / "starts"
    assert cli.main(["check", str(folder)]) == 0
    with tw.SceneTree(backend="numpy", folder=folder) as tree:
        root = tree.root.add_child(tw.load_scene(folder / "main.toml").instantiate())
        assert root.get_node("River").solver.volume == pytest.approx(9.7425122)
        assert root.get_node("Tank").particle_count == 161
    (collector := FileCollector(folder, folder)).collect(folder)
    assert {folder / "main-river.water", folder / "main-tank.liquid"} <= collector.files.keys()


def _with_nan(data):
    line, _, body = data.partition(b"\n")
    return line + b"\n" + zlib.compress(b"\xff" * len(zlib.decompress(body)))


@pytest.mark.parametrize("name", ["main-river.water", "main-tank.liquid"])
@pytest.mark.parametrize(
    ("damage", "told"),
    [
        (lambda data: b"\x89PNG", "it is not a"),
        (lambda data: data[:-9], "damaged, or cut short"),
        (lambda data: data.replace(b'"format": 1', b'"format": 2'), "format 2, and this release reads 1"),
        (lambda data: data.replace(b"[", b"[-", 1), "first line is damaged"),
        (lambda data: data.replace(b"[", b"[2000000, ", 1), "far larger than this"),
        (lambda data: data.replace(b"[", b"[2, ", 1), "damaged, or cut short"),
        (lambda data: data.replace(b'"depth"', b'"d"').replace(b'"dye"', b'"d"'), "lacks 'depth'|'dye' must"),
        (_with_nan, "not finite"),
    ],
)
def test_a_damaged_start_is_refused_by_name(tmp_path, name, damage, told):
    folder = shutil.copytree(FOLDER / "starts", tmp_path / "starts")
    (folder / name).write_bytes(damage((folder / name).read_bytes()))
    fluid = (tw.Water2D if name.endswith("water") else tw.Liquid2D)(size=(2, 2), start_file=name)
    refusal = pytest.raises(tw.InvalidValueError, match=f"cannot start from {name}: .*({told})")
    with tw.SceneTree(backend="numpy", folder=folder) as tree, refusal:
        tree.root.add_child(fluid)


def test_check_refuses_a_start_of_the_other_view(tmp_path, capsys):
    folder = shutil.copytree(FOLDER / "starts", tmp_path / "starts")
    (folder / "main-river.water").write_bytes(packed(start_of(tw.Water([[0, 0]], [[1, 1]]))))
    assert cli.main(["check", str(folder)]) != 0
    assert "it was kept in a side view" in capsys.readouterr().err


def test_friction_from_an_image_is_saved_and_may_be_replaced(tmp_path):
    Image.fromarray(np.array([[0] * 4, [255] * 4], np.uint8)).save(tmp_path / "mud.png")
    water = tw.Water2D(size=(1, 0.5), manning="mud.png", manning_range=(0.02, 0.05))
    with scene(tmp_path, water) as tree:
        saved = tree.snapshot()
        water.manning, water.friction = 0.01, "mud.png"
        assert (water.manning, water.friction, water.solver.friction[:, 0].tolist()) == (
            0.01,
            "mud.png",
            [1, 0],
        )
        tree.restore(saved)
        assert (water.manning, water.friction) == ("mud.png", 0.003)
        assert water.solver.manning[:, 0] == pytest.approx([0.05, 0.02])
