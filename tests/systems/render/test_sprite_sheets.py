import numpy as np
import pytest

import tidewright as tw
from tests.systems.render.pictures import BLUE, GREEN, RED, WHITE, Picture


def sprite(**properties):
    return tw.Sprite2D(**{"texture": "four.png", "position": (5, 5), "size": (4, 4), **properties})


@pytest.fixture(params=["bulk", "material"])
def add(request, tree, tmp_path):
    (tmp_path / "plain.glsl").write_text("vec4 fragment() { return sprite_texture(UV); }")
    material = tw.ShaderMaterial("plain.glsl") if request.param == "material" else None
    return lambda **properties: tree.root.add_child(sprite(material=material, **properties))


def test_flips(tree, add):
    add()
    add(position=(10, 5), flip_h=True)
    add(position=(15, 5), flip_v=True)
    picture = Picture(tree)
    assert picture.quarters(5, 5) == [RED, GREEN, BLUE, WHITE]
    assert picture.quarters(10, 5) == [GREEN, RED, WHITE, BLUE]
    assert picture.quarters(15, 5) == [BLUE, WHITE, RED, GREEN]


def test_cells_fill_the_sprite_and_do_not_bleed(tree, add):
    for frame in range(4):
        add(position=(5 + 5 * frame, 5), hframes=2, vframes=2, frame=frame)
    add(position=(5, 12), region_rect=(8, 0, 8, 16), vframes=2, frame=1)
    picture = Picture(tree)
    for frame, color in enumerate((RED, GREEN, BLUE, WHITE)):
        assert picture.quarters(5 + 5 * frame, 5, 1.95) == [color] * 4
    assert picture.quarters(5, 12, 1.95) == [WHITE] * 4


def test_a_cell_has_its_own_natural_size(tree, add):
    add(hframes=2, vframes=2, size=(0, 0), scale=(16, 16))
    assert Picture(tree).area(RED) == pytest.approx(4)


def test_nearest_is_sharp_beside_linear(tree, add):
    add(texture_filter="nearest", size=(8, 8))
    add(position=(15, 5), size=(8, 8))
    picture = Picture(tree)
    assert picture.quarters(5, 5, 0.05) == [RED, GREEN, BLUE, WHITE]
    assert 50 < picture.at(14.95, 7)[1] < 128


def test_mistakes_are_named(tree):
    wrong = tree.root.add_child(sprite(hframes=2, frame=2))
    with pytest.raises(tw.InvalidValueError, match="2x1 cells, so it has no frame 2"):
        Picture(tree)
    wrong.frame, wrong.region_rect = 1, (0, 0, 40, 8)
    with pytest.raises(tw.InvalidValueError, match="is 16x16 pixels"):
        Picture(tree)
    with pytest.raises(tw.InvalidValueError, match="nearest"):
        wrong.texture_filter = "sharp"


def test_drawn_poses_agree_with_the_nodes(tree):
    random = np.random.default_rng(4)
    for _ in range(25):
        top = parent = tree.root.add_child(tw.Node2D(position=(16, 9)))
        for _ in range(3):
            pose = {
                "position": random.uniform(-2, 2, 2),
                "rotation": random.uniform(-3, 3),
                "scale": random.choice([-1, 1], 2) * random.uniform(0.9, 1.1),
            }
            parent = parent.add_child(tw.Node2D(**{k: v for k, v in pose.items() if random.random() < 0.6}))
        leaf = parent.add_child(sprite(position=(0, 0), size=(2, 2), offset=(0.5, 0)))
        picture = Picture(tree)
        seen = [picture.at(*leaf.to_global((x, y))) for y in (0.5, -0.5) for x in (0, 1)]
        assert seen == [RED, GREEN, BLUE, WHITE]
        top.free()


def test_order_colour_and_visibility_pass_down(tree):
    parent = tree.root.add_child(tw.Node2D(children=[sprite()], modulate=(1, 0, 1, 1), z_index=1))
    tree.root.add_child(sprite(flip_v=True))
    assert Picture(tree).quarters(5, 5) == [RED, (0, 0, 0), BLUE, (255, 0, 255)]
    parent.visible = False
    assert Picture(tree).quarters(5, 5) == [BLUE, WHITE, RED, GREEN]
