"""A water 2 km long is drawn from the cells in view, and as sharply at its far end as at its near one."""

import numpy as np
import pytest

import tidewright as tw
from tidewright.systems.overlays.overlays import Overlays
from tidewright.systems.render.gl.renderer import renderer
from tidewright.systems.render.plugin import Display
from tidewright.systems.render.protocols import RenderRegistry
from tidewright.systems.water import window
from tidewright.systems.water.solver import choice, tiles

SIZE, NEAR, FAR = (640, 360), 37.3, 1937.3


def long_water(tree, side_view=False):
    """It repeats every 100 m, as the fine detail on water seen from above does."""
    y, x = (np.mgrid[: 1 if side_view else 24, :400] + 0.5) * 0.25
    bed = 1.2 + np.sin(x * np.pi / 10) * np.cos(y)
    depth = np.maximum((4 if side_view else 1.5) + 0.2 * np.sin(x * np.pi) - bed, 0)
    fields = {"bed": np.tile(bed, 20), "initial_depth": np.tile(depth, 20)}
    water = tree.root.add_child(tw.Water2D(side_view=side_view, **fields))
    return water, tree.root.add_child(tw.Camera2D(view_height=6))


def seen_from(camera, x):
    camera.position = x, 3
    return np.array(renderer().capture(camera.get_tree(), SIZE), int)


@pytest.mark.parametrize("quality", [1.0, 0.3])
def test_from_above_the_far_end_looks_as_the_near_one_does(tree, quality):
    tree.quality, (_, camera) = quality, long_water(tree)
    near = seen_from(camera, NEAR)
    assert np.abs(seen_from(camera, FAR) - near).max() <= 1
    assert np.abs(seen_from(camera, FAR + 0.05) - near).max() > 40


def test_from_the_side_the_far_surface_is_where_the_near_one_is_and_as_crisp(tree):
    _, camera = long_water(tree, side_view=True)
    # The crest is the brightest edge in each column. Beneath it are patterns that do not repeat.
    near, far = (np.diff(seen_from(camera, x)[:200, :, 0], axis=0) for x in (NEAR, FAR))
    assert np.ptp(near.argmax(axis=0)) > 15
    assert np.abs(near.argmax(axis=0) - far.argmax(axis=0)).mean() < 1
    assert far.max(axis=0).mean() == pytest.approx(near.max(axis=0).mean(), rel=0.1)


@pytest.mark.parametrize("side_view", [False, True])
def test_a_window_shows_what_the_whole_grid_would(tree, monkeypatch, side_view):
    water, camera = long_water(tree, side_view)
    water.freeze((FAR, 3), 1)
    water.pour_dye((FAR + 3, 3), 2, "#ff0000")
    camera.ignore_rotation, camera.rotation = False, 0.5
    through_window = seen_from(camera, FAR)
    monkeypatch.setattr(window, "MARGIN", 3000.0)
    assert (np.abs(seen_from(camera, FAR) - through_window).max(axis=2) > 8).mean() < 0.002


def test_the_textures_follow_the_screen_and_not_the_grid(tree):
    water, camera = long_water(tree)
    for zoom, most_columns in ((1, 64), (0.005, 2 * SIZE[0])):
        camera.zoom = zoom
        picture = seen_from(camera, 1000)
        assert tree.world.resource(RenderRegistry).made[water]._prepass.width <= most_columns
        assert picture[179:181, 30:-30].mean() > 90, "the background is far darker"


def test_a_window_that_is_copied_looks_as_the_gpus_own_textures_do(monkeypatch):
    monkeypatch.setattr(tiles, "LEAST_CELLS", 0)
    pictures = []
    for backend, sparse in (("fragment", False), ("fragment", True), ("numpy", True)):
        monkeypatch.setattr(choice, "is_sparse", lambda grid, flow, sparse=sparse: sparse)
        with tw.SceneTree(backend=backend) as tree:
            water, camera = long_water(tree)
            pictures.append([seen_from(camera, x) for x in (FAR, FAR + 2)])
            if sparse:
                (window,) = water.solver._basin.backend._windows._windows.values()
                assert window.texture("flow").width < 110
    assert np.array_equal(pictures[0], pictures[1]) and np.array_equal(pictures[0], pictures[2])


@pytest.mark.parametrize("side_view", [False, True])
def test_an_overlay_reads_the_cells_in_view(tree, side_view):
    water, camera = long_water(tree, side_view)
    overlays = tree.root.add_child(Overlays())
    overlays.show("depth")
    tree.world.resource(Display).pointer = tw.Vector2(1000, 360)
    near, far = seen_from(camera, NEAR), seen_from(camera, FAR)
    depth = water.solver.depth[0 if side_view else 12, int((FAR + 3) / 0.25)]
    assert overlays.overlay.readout()[0] == f"Depth: {depth:.3f} m"
    assert np.abs(near - far)[170:200].mean() < 2
    assert overlays.overlay._readings[water].values.shape[1] == 64
    seen_from(camera, 5000)
    assert overlays.overlay.readout() == []
