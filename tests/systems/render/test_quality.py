import numpy as np
import pytest

import tidewright as tw
from tests.systems.render.pictures import BLANK
from tidewright.systems.render.gl.renderer import renderer

SIZE = (640, 360)
WET_SHADER = """#include "water/fields.glsl"
vec4 fragment() { return vec4(UV, water_depth(water_position()), 0.5); }"""


def add_materials(tree):
    tree.root.add_child(tw.Water2D(visible=False))
    for x in (10, 14, 25):  # the first two overlap
        material = tw.ShaderMaterial("wet.glsl")
        tree.root.add_child(tw.Sprite2D(position=(x, 9), size=(6, 5), rotation=x / 9, material=material))


def add_height_field(tree):
    tree.root.add_child(tw.Water2D("Water", size=(16, 8), visible=False))
    tree.root.add_child(tw.HeightField2D(water="../Water", position=(16, 9)))


SCENES = {
    "above": lambda tree: tree.root.add_child(tw.Water2D(position=(3, 2), size=(14, 9))),
    "side": lambda tree: tree.root.add_child(tw.Water2D(side_view=True, show_sky=False)),
    "tilted": add_height_field,
    "materials": add_materials,
}


@pytest.mark.parametrize("scene", SCENES)
def test_lower_quality_softens_the_water_and_leaves_all_else_sharp(tmp_path, scene):
    (tmp_path / "wet.glsl").write_text(WET_SHADER)
    with tw.SceneTree(backend="numpy", folder=tmp_path) as tree:
        SCENES[scene](tree)
        tree.root.add_child(tw.Sprite2D(texture="bay/boat.png", position=(3, 16.5), size=(3, 2)))
        pictures = []
        for tree.quality in (1.0, 0.6, 0.3):
            pictures.append(np.asarray(renderer().capture(tree, SIZE), int))
    full, *lower = pictures
    assert (np.abs(full - BLANK).max(axis=2) > 20).mean() > 0.08
    for picture in lower:
        difference = np.abs(picture - full)
        assert 0 < difference.mean() < 1.5
        assert (difference.max(axis=2) > 40).mean() < 0.01, "some of the water is missing, or drawn twice"
        assert not difference[:55, :100].any()


def test_a_game_ends_alike_at_every_quality():
    hashes = set()
    for quality in (1.0, 0.3):
        with tw.testing.GameRunner("sandbox", players="bot:normal", seed=1) as game:
            game.tree.quality = quality
            for _ in range(4):
                game.step(15)
                renderer().capture(game.tree, (160, 90), 0.25)
            hashes.add(game.tree.state_hash())
    assert len(hashes) == 1
