"""Large pictures take a path of their own, which must draw what the atlas would."""

import numpy as np
import pytest
from PIL import Image, ImageDraw

import tidewright as tw
from tests.systems.render.pictures import BLANK, BLUE, GREEN, RED, WHITE, Picture, quartered
from tidewright.systems.render.gl import draw_pass, large_image
from tidewright.systems.render.gl.batch import Batch
from tidewright.systems.render.gl.renderer import renderer
from tidewright.systems.render.plugin import Display


@pytest.fixture
def tree(tmp_path):
    """Its picture has solid, translucent and clear parts, and a lone texel at the corner of a cell."""
    image = quartered(320).convert("RGBA")
    pen = ImageDraw.Draw(image)
    pen.rectangle((130, 0, 319, 190), fill=(0, 0, 0, 0))
    pen.ellipse((10, 200, 110, 300), fill=(250, 200, 0, 120))
    pen.point((256, 64), fill="white")
    image.save(tmp_path / "large.png")
    with tw.SceneTree(backend="numpy", folder=tmp_path) as made:
        yield made


def drawn(tree, monkeypatch, large_side):
    atlas = renderer().kit.atlas
    atlas.clear()
    monkeypatch.setattr(atlas, "large_side", large_side)
    picture = np.asarray(renderer().capture(tree, (640, 360)), int)
    large_images = len(atlas.large_images)
    atlas.clear()
    return picture, large_images


@pytest.mark.parametrize(
    "look",
    [
        {},
        {"size": (16, 16)},
        {"size": (40, 25), "flip_h": True, "flip_v": True},
        {"rotation": 0.6},
        {"modulate": (0.2, 0.9, 0.5, 1)},
        {"modulate": (1, 1, 1, 0.4)},
        {"additive": True},
        {"region_rect": (20, 0, 280, 320), "size": (14, 16)},
    ],
    ids=str,
)
def test_a_large_image_looks_like_the_same_image_in_the_atlas(tree, monkeypatch, look):
    tree.root.add_child(
        tw.Sprite2D(**{"texture": "large.png", "position": (16, 9), "size": (15, 15), **look})
    )
    (large, large_images), (small, none) = (drawn(tree, monkeypatch, side) for side in (160, 10_000))
    assert (large_images, none) == (1, 0)
    assert np.abs(small - BLANK).max() > 60
    assert np.abs(large - small).max() <= 6


def test_tints_reach_each_channel_of_a_small_image(tree):
    tree.root.add_child(
        tw.Sprite2D(texture="large.png", position=(16, 9), size=(8, 8), modulate=(0.2, 0.6, 1, 1))
    )
    assert Picture(tree).at(19, 6) == (51, 153, 255)


def test_small_regions_of_a_large_sheet_share_the_atlas(tree, monkeypatch):
    tree.root.add_child(
        tw.Sprite2D(texture="large.png", position=(16, 9), size=(4, 4), region_rect=(0, 0, 40, 40))
    )
    assert drawn(tree, monkeypatch, 160)[1] == 0


@pytest.mark.parametrize("width", [4096, 5000])
def test_a_large_region_of_a_very_wide_sheet_keeps_every_texel(tree, tmp_path, width):
    stripes = np.tile(np.array([RED, BLUE], np.uint8), (180, width // 2, 1))
    Image.fromarray(stripes).save(tmp_path / "wide.png")
    tree.root.add_child(
        tw.Sprite2D(texture="wide.png", position=(16, 9), size=(32, 18), region_rect=(1000, 0, 320, 180))
    )
    assert np.abs(Picture(tree).pixels - stripes[:, :320]).max() <= 16


@pytest.fixture
def large_images_drawn(monkeypatch):
    calls, draw = [], Batch._draw_large_image
    monkeypatch.setattr(Batch, "_draw_large_image", lambda *given: calls.append(draw(*given)))
    return calls


@pytest.mark.parametrize("texture_filter", ["linear", "nearest"])
def test_a_crowd_of_small_sprites_shares_a_draw_though_one_like_them_is_large(
    tree, large_images_drawn, texture_filter
):
    look = {"texture": "large.png", "texture_filter": texture_filter}
    tree.root.add_child(tw.Sprite2D(**look, position=(22, 9), size=(18, 18)))
    for index in range(40):
        tree.root.add_child(tw.Sprite2D(**look, position=(2 + index % 2 * 5, 4), size=(4, 4)))
    picture = Picture(tree)
    assert len(large_images_drawn) == 1
    assert [picture.at(1, 5), picture.at(8, 3), picture.at(16, 14)] == [RED, WHITE, RED]


def test_large_images_that_are_off_screen_are_not_drawn(tree, large_images_drawn):
    for place in [(-30, 9), (60, 9), (16, -30), (16, 50)] * 10:
        tree.root.add_child(tw.Sprite2D(texture="large.png", position=place, size=(18, 18)))
    tree.root.add_child(
        tw.Sprite2D(texture="large.png", position=(-11, 9), size=(18, 18), rotation=np.pi / 4)
    )
    assert Picture(tree).at(0.5, 9) == WHITE, "only its corner reaches the screen"
    assert len(large_images_drawn) == 1


@pytest.mark.filterwarnings("error")
def test_a_sprite_whose_size_is_nan_does_not_spoil_others_with_its_image(tree):
    for side in (np.nan, 8):
        tree.root.add_child(tw.Sprite2D(texture="large.png", position=(16, 9), size=(side, side)))
    picture = Picture(tree)
    assert [picture.at(13, 11), picture.at(19, 6)] == [RED, WHITE]


def test_rectangles_cover_each_true_cell_once():
    for seed in range(30):
        cells = np.random.default_rng(seed).random((7, 9)) < seed / 29
        covered = np.zeros(cells.shape, int)
        for left, bottom, right, top in large_image.rectangles(cells):
            covered[bottom:top, left:right] += 1
        assert (covered == cells).all()


class Painting(tw.Node2D):
    cosmetic = True

    def _draw(self, canvas):
        self.paint(canvas)


def test_an_array_is_drawn_upright_and_its_texture_goes_with_it(tree):
    node, atlas = tree.root.add_child(Painting()), renderer().kit.atlas
    atlas.clear()
    node.pixels = np.asarray(quartered().convert("RGBA"))
    node.paint = lambda canvas: canvas.draw_texture(node.pixels, (5, 5), (4, 4))
    assert Picture(tree).quarters(5, 5) == [RED, GREEN, BLUE, WHITE]
    for _ in range(5):
        node.pixels = node.pixels[::-1].copy()
        picture = Picture(tree)
    assert picture.quarters(5, 5) == [BLUE, WHITE, RED, GREEN]
    assert len(atlas.large_images) == 1


def test_arrays_that_die_within_a_frame_keep_their_own_pictures(tree):
    def paint(canvas):
        for x, color in enumerate((RED, GREEN, BLUE), 1):
            canvas.draw_texture(np.array(Image.new("RGBA", (2, 2), color)), (5 * x, 5), (4, 4))

    tree.root.add_child(Painting()).paint = paint
    picture = Picture(tree)
    assert [picture.at(5 * x, 5) for x in (1, 2, 3)] == [RED, GREEN, BLUE]


def test_an_array_of_the_wrong_kind_is_named(tree):
    tree.root.add_child(Painting()).paint = lambda canvas: canvas.draw_texture(
        np.zeros((4, 4)), (5, 5), (4, 4)
    )
    with pytest.raises(
        tw.InvalidValueError, match=r"draw_texture takes uint8 .* not float64 of shape \(4, 4\)"
    ):
        Picture(tree)


def test_a_warm_up_loads_what_is_hidden_and_changes_no_picture(tree, tmp_path):
    (tmp_path / "plain.glsl").write_text("vec4 fragment() { return vec4(1.0); }")
    tree.root.add_child(tw.Water2D(size=(8, 8)))
    tree.root.add_child(tw.GPUParticles2D(flow=1.0))
    for look in (
        {"texture": "large.png"},
        {"material": tw.ShaderMaterial("plain.glsl")},
        {"texture": "later.png"},
    ):
        tree.root.add_child(tw.Sprite2D(position=(16, 9), size=(30, 30), visible=False, **look))
    kit = renderer().kit

    def loaded():
        return len(kit.atlas.large_images), any(key[0] == tmp_path / "plain.glsl" for key in kit.programs)

    kit.atlas.clear()
    plain = Picture(tree).pixels
    assert loaded() == (0, False)
    tree.world.resource(Display).wants_warm_up = True
    assert (Picture(tree).pixels == plain).all()
    assert (Picture(tree).pixels == plain).all()
    assert loaded() == (1, True)


def test_a_warm_up_reads_no_more_than_it_can_keep(tree, tmp_path, monkeypatch):
    monkeypatch.setattr(draw_pass, "MOST_PRELOADED_TEXELS", 3 * 320 * 320)
    for index in range(6):
        quartered(320).save(tmp_path / f"{index}.png")
        tree.root.add_child(tw.Sprite2D(texture=f"{index}.png", size=(30, 30), visible=False))
    renderer().kit.atlas.clear()
    tree.world.resource(Display).wants_warm_up = True
    Picture(tree)
    Picture(tree)
    assert len(renderer().kit.atlas.large_images) == 3


def test_a_warm_up_passes_over_nodes_that_are_yet_to_be_set_up(tree):
    tree.root.add_child(tw.GPUParticles2D(visible=False)).color = None
    tree.world.resource(Display).wants_warm_up = True
    assert Picture(tree).at(16, 9) == BLANK
