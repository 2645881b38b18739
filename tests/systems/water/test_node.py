import numpy as np
import pytest
from PIL import Image

import tidewright as tw
from tests.systems.render.pictures import Picture
from tidewright.systems.render.gl.renderer import renderer


def test_settings_reach_the_solver_before_and_after_entering(tree):
    water = tree.root.add_child(tw.Water2D(size=(8, 4), friction=0.02, edges={"left": tw.Absorbing()}))
    water.wind = (5, 0)
    assert (water.solver.friction, water.solver.wind, water.solver.shape) == (0.02, (5, 0), (16, 32))
    assert water.edges["left"] == tw.Absorbing()


def test_a_bed_comes_from_an_image(tmp_path):
    Image.fromarray(np.array([[255, 255], [0, 0]], np.uint8)).save(tmp_path / "bed.png")
    with tw.SceneTree(backend="numpy", folder=tmp_path) as tree:
        water = tree.root.add_child(tw.Water2D(bed="bed.png", bed_range=(0.5, 3.0), size=(4, 4)))
        assert (water.sample((2, 0.2)).depth, water.sample((2, 3.8)).depth) == (1.0, 0.0)


def test_methods_take_points_of_the_world(tree):
    water = tree.root.add_child(tw.Water2D(side_view=True, position=(100, 10)))
    water.splash((110, 15), 1.0, 0.5)
    tree.step()
    assert water.sample((110, 0)).surface < 14.6
    assert water.sample((125, 0)).surface == 15


def test_a_deep_fine_grid_picks_stable_substeps(tree):
    water = tree.root.add_child(tw.Water2D(side_view=True, size=(10, 1), level=30.0, cell_size=0.05))
    water.splash((5, 30), 1.0, 0.5)
    tree.step(30)
    assert np.abs(water.solver.surface - 30).max() < 1


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"size": (1e6, 10)}, "8192"),
        ({"cell_size": 0}, "above 0"),
        ({"size": (float("nan"), 4)}, "above 0"),
        ({"rotation": 1.0}, "rotated or scaled"),
        ({"bed": np.zeros((4, 4)), "side_view": True}, "one row"),
        ({"bed": np.zeros((4, 4)), "initial_depth": np.ones((3, 4))}, "depth"),
        ({"level": float("nan")}, "depth|level"),
        ({"bed": "nowhere.png"}, "no file"),
    ],
)
def test_bad_settings_name_the_cause(tree, settings, cause):
    with pytest.raises(tw.InvalidValueError, match=cause):
        tree.root.add_child(tw.Water2D(**settings))
    tree.step()
    assert tree.root.get_children() == []


def test_water_is_restored_into_a_fresh_tree_on_another_back_end(tree):
    water = tree.root.add_child(tw.Water2D(size=(8, 6), edges={"left": tw.WaveMaker(0.2, 1.5)}))
    water.pour_dye((4, 3), 1.0, "#ff0000")
    tree.step(20)
    water.splash((3, 3))
    snapshot = tree.snapshot()
    tree.step(20)
    with tw.SceneTree(backend="compute") as other:
        other.restore(snapshot)
        other.step(20)
        assert other.root.get_node("Water2D").solver.backend == "compute"
        assert other.state_hash() == tree.state_hash()


@pytest.mark.parametrize("side_view", [True, False])
def test_every_back_end_draws_the_same_waves(side_view):
    pictures = []
    for backend in ("numpy", "compute", "fragment"):
        with tw.SceneTree(backend=backend) as tree:
            water = tree.root.add_child(tw.Water2D(side_view=side_view, cell_size=0.5))
            calm = np.array(renderer().capture(tree, (320, 180)), int)
            water.splash((16, 9), 2.0, 1.0)
            for _ in range(4):
                tree.step(5)
                picture = np.array(renderer().capture(tree, (320, 180)), int)
            assert (np.abs(picture - calm).max(axis=2) > 40).sum() > 200
            pictures.append(picture)
    assert np.array_equal(pictures[0], pictures[1])
    assert np.array_equal(pictures[0], pictures[2])


@pytest.mark.parametrize(("name", "value"), [("cell_size", 1.0), ("size", (4, 4)), ("bed", np.zeros((4, 4)))])
def test_what_made_the_grid_cannot_be_changed_in_silence(tree, name, value):
    water = tree.root.add_child(tw.Water2D(size=(8, 8)))
    with pytest.raises(tw.InvalidValueError, match=f"{name} of Water2D"):
        setattr(water, name, value)


def test_a_hull_with_no_size_is_named(tree):
    tree.root.add_child(tw.Node2D("Raft", components=[tw.Velocity(), tw.Body(), tw.Hull(size=(2, 0))]))
    with pytest.raises(tw.InvalidValueError, match="Hull of Node2D '/root/Raft'"):
        tree.step()


def test_color_stops_blend_along_the_worlds_x_and_are_not_state(tree):
    water = tree.root.add_child(tw.Water2D(side_view=True, position=(4, 0), size=(28, 5)))
    before = tree.snapshot().hash()
    water.color_stops = [(14, "#ff0000", "#ff0000"), (22, "#0000ff", "#0000ff")]
    left, middle, right = (Picture(tree).at(x, 4.7) for x in (13, 18, 23))
    assert (left, right) == ((255, 0, 0), (0, 0, 255))
    assert middle == pytest.approx((127, 0, 127), abs=4)
    assert tree.snapshot().hash() == before
    for stops in (water.color_stops[::-1], water.color_stops[:1] * 9):
        water.color_stops = stops
        with pytest.raises(tw.InvalidValueError, match="up to 8 stops, from left to right"):
            Picture(tree)


def test_ice_is_drawn_from_the_side_until_it_thaws(tree):
    water = tree.root.add_child(tw.Water2D(side_view=True))
    liquid = Picture(tree)
    water.freeze((16, 0), 3)
    frozen = Picture(tree)
    assert sum(frozen.at(16, 3)) > sum(liquid.at(16, 3)) + 80
    assert frozen.at(22, 3) == pytest.approx(liquid.at(22, 3), abs=1)
    water.thaw((16, 0), 3)
    assert np.array_equal(Picture(tree).pixels, liquid.pixels)


def test_after_a_warm_up_foam_dye_ice_and_wind_compile_nothing():
    from tidewright.systems.water.painter import compile_ahead
    from tidewright.systems.water.solver.gl_kernels import kernel

    water = tw.Water(np.full((9, 11), -1.0), np.ones((9, 11)), friction=0.01, backend="compute")
    kernel.cache_clear()
    water.step()
    before = water.get_state()
    compile_ahead(water)
    compiled = kernel.cache_info().misses
    np.testing.assert_equal(water.get_state(), before)
    water.pour_dye((1, 1), 1, (1, 0, 0))
    water.add_foam([(1, 1)], 0.1)
    for change in (lambda: water.freeze((2, 1), 0.5), lambda: setattr(water, "wind", (3, 0)), water.thaw):
        change()
        water.advance(0.1)
    assert kernel.cache_info().misses == compiled


def test_a_river_is_drawn_evenly_where_it_runs_into_an_absorbing_edge():
    def river():
        edges = {"left": tw.Inflow(2.4), "right": tw.Absorbing(-0.3)}
        bed = np.full((36, 64), -2.0)
        return tw.Water2D(bed=bed, cell_size=0.5, level=0, edges=edges, damping=0.04)

    with tw.testing.GameRunner(river, backend="numpy") as game:
        game.scene.solver.advance(30)
        columns = np.asarray(game.screenshot(size=(320, 180)))[..., 1].mean(axis=0)
        assert np.ptp(game.scene.solver.surface[18, -16:]) > 0.2
    assert np.abs(columns[240:] - columns[100:200].mean()).max() < 12
