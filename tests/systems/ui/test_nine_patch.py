import numpy as np
import pytest
from PIL import Image

import tidewright as tw
from tidewright.systems.render.gl.renderer import renderer

IMAGE = np.random.default_rng(1).integers(0, 255, (12, 14, 3), np.uint8)
MARGINS = {"patch_margin_left": 2, "patch_margin_right": 4, "patch_margin_top": 3, "patch_margin_bottom": 5}


def alike(first, second):
    return np.abs(first.astype(int) - second).max() <= 2


@pytest.fixture
def draw(tmp_path):
    Image.fromarray(IMAGE).save(tmp_path / "frame.png")

    def drawn(size, **more):
        with tw.SceneTree(folder=tmp_path) as tree:
            frame = tw.NinePatchRect(
                texture="frame.png", size=size, anchors_preset="top_left", **MARGINS | more
            )
            tree.root.add_child(tw.CanvasLayer(children=[frame]))
            return np.asarray(renderer().capture(tree))[: size[1], : size[0]]

    return drawn


def test_the_corners_keep_their_pixels_and_the_rest_stretches(draw):
    pixels = draw((30, 20))
    for rows in slice(3), slice(-5, None):
        for columns in slice(2), slice(-4, None):
            assert alike(pixels[rows, columns], IMAGE[rows, columns])
    assert alike(pixels[4:15:3, 3:26:3], IMAGE[3:7, 2:10])


def test_tiles_are_cut_at_the_far_edge_or_made_to_fit(draw):
    pixels = draw((25, 18), axis_stretch_horizontal="tile", axis_stretch_vertical="tile")
    assert alike(pixels[3:-5, 2:-4], np.tile(IMAGE[3:7, 2:10], (3, 3, 1))[:10, :19])
    pixels = draw((24, 12), axis_stretch_horizontal="tile_fit")
    assert alike(pixels[:, 2:11], pixels[:, 11:20])


def test_a_region_a_hollow_middle_and_margins_that_do_not_fit(draw):
    pixels = draw((30, 20), region_rect=(1, 2, 10, 10), draw_center=False)
    assert alike(pixels[:3, :2], IMAGE[2:5, 1:3]) and (pixels[3:-5, 2:-4] == (20, 35, 60)).all()
    with pytest.raises(tw.InvalidValueError, match="no middle in 14x12"):
        draw((30, 20), patch_margin_left=10)
