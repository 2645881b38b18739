import numpy as np
import pytest

import tidewright as tw
from tests.systems.render.pictures import BLUE, GREEN, RED, WHITE, Picture, quartered


@pytest.fixture
def shaded(tree, tmp_path):
    def shaded(source, position=(16, 9), size=(32, 18), **parameters):
        (tmp_path / "own.glsl").write_text(source, encoding="utf-8-sig")
        material = tw.ShaderMaterial("own.glsl", parameters)
        return tree.root.add_child(tw.Sprite2D(position=position, size=size, material=material))

    return shaded


@pytest.mark.parametrize("backend", ["numpy", "fragment", "compute"])
def test_a_shader_reads_the_water_where_it_lies(tmp_path, backend):
    (tmp_path / "depth.glsl").write_text(
        '#include "water/fields.glsl"\n'
        "vec4 fragment() { return vec4(water_depth(water_position()), 0, 0, 1); }"
    )
    x, y = np.meshgrid(np.arange(40), np.arange(20))
    with tw.SceneTree(backend=backend, folder=tmp_path) as tree:
        tree.root.add_child(tw.Water2D("Pond", position=(-90, 0), size=(2, 2), level=0.2))
        water = tree.root.add_child(tw.Water2D(position=(11, 6), bed=x / 80 + y / 60, level=1, visible=False))
        material = tw.ShaderMaterial("depth.glsl")
        tree.root.add_child(tw.Sprite2D(position=(16, 9), size=(20, 20), rotation=1, material=material))
        water.splash((14, 8), 1.5, 0.3)
        tree.step(5)
        picture = Picture(tree)
        for point in [(14.05, 8.05), (12.05, 10.05), (20.05, 7.05)]:
            assert picture.at(*point)[0] / 255 == pytest.approx(water.sample(point).depth, abs=0.01)
        material.water = "../Pond"
        assert Picture(tree).at(16, 9) == (51, 0, 0)


def test_parameters_of_every_kind(tree, shaded):
    source = """uniform vec3 tint; uniform float unused, gains[3]; uniform bool on; uniform int count;
        uniform mat2 turn; uniform sampler2D image;  // uniform float commented;
        vec4 fragment() {
            if (UV.x < 0.5) return texture(image, UV * vec2(2, 1));
            return vec4(tint * gains[1] * float(on) * float(count) * turn[1][0], 1);
        }"""
    values = {"tint": "#00ff00", "unused": 1, "gains": [0, 0.1, 0], "on": True, "count": 2}
    shaded(source, **values, turn=(0, 0, 2, 0), image="four.png")
    picture = Picture(tree)
    assert picture.at(24, 9) == (0, 102, 0) and picture.quarters(8, 9, 4) == [RED, GREEN, BLUE, WHITE]


def test_an_array_is_an_image_with_its_top_row_first(tree, shaded):
    source = "uniform sampler2D image; vec4 fragment() { return texture(image, UV); }"
    pixels = np.asarray(quartered().convert("RGBA"))
    sprite = shaded(source, image=pixels)
    assert Picture(tree).quarters(16, 9, 4) == [RED, GREEN, BLUE, WHITE]
    sprite.material.set_shader_parameter("image", pixels[::-1])
    assert Picture(tree).quarters(16, 9, 4) == [BLUE, WHITE, RED, GREEN]


def test_sprites_do_not_inherit_each_others_parameters(tree, shaded):
    source = "uniform vec4 tint = vec4(0, 0, 1, 1); vec4 fragment() { return tint; }"
    shaded(source, (4, 4), (2, 2), tint="#ff0000")
    shaded(source, (8, 4), (2, 2))
    picture = Picture(tree)
    assert [picture.at(4, 4), picture.at(8, 4)] == [RED, BLUE]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (
            '// é\n#include "water/fields.glsl"\n\nvec4 fragment() {\n  return oops;\n}',
            r"own.glsl, line 5: .*oops",
        ),
        ('#include "part.glsl"\nvec4 fragment() { return vec4(1); }', r"part.glsl, line 2: .*syntax"),
        ('\n#include "gone.glsl"', r"own.glsl, line 2: there is no 'gone.glsl'"),
        ("void main() {}", r"own.glsl must define `vec4 fragment\(\)`"),
        ('#include "water/fields.glsl"\nvec4 fragment() { return vec4(1); }', "there is no Water2D"),
    ],
)
def test_a_broken_shader_is_named_with_its_line(tree, shaded, tmp_path, source, message):
    (tmp_path / "part.glsl").write_text("\nfloat = 3;\n")
    shaded(source)
    with pytest.raises(tw.InvalidValueError, match=message):
        Picture(tree)


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"glwo": 1}, "no uniform 'glwo'. Did you mean 'glow'"),
        ({"glow": (1, 2)}, r"is a float, so it cannot take \(1, 2\)"),
        ({"glow": "#ffffff"}, "is a float"),
        ({"count": 1.5}, "int, so it cannot take 1.5"),
        ({"spots": [(1, 2)]}, r"is a vec2\[2\]"),
        ({"image": 3}, "an image's name"),
        ({"image": np.zeros((2, 2))}, r"uint8 of shape \(rows, columns, 4\).*not float64"),
    ],
)
def test_a_wrong_parameter_is_named(tree, shaded, parameters, message):
    uniforms = "uniform float glow; uniform int count; uniform vec2 spots[2]; uniform sampler2D image;"
    shaded(uniforms + "vec4 fragment() { return vec4(glow); }", **parameters)
    with pytest.raises(tw.InvalidValueError, match=message):
        Picture(tree)


def test_a_simulated_sprites_parameters_cannot_be_set_in_a_frame(tree):
    class Glowing(tw.Sprite2D):
        def _process(self, delta):
            self.material.set_shader_parameter("glow", delta)

    tree.root.add_child(Glowing(material=tw.ShaderMaterial("a.glsl"), cosmetic=True))
    tree.process_frame(0.1)
    tree.root.add_child(Glowing(material=tw.ShaderMaterial("a.glsl")))
    tree.restore(tree.snapshot())
    with pytest.raises(tw.StateError, match="'glow' of a"):
        tree.process_frame(0.1)


def test_an_authors_own_field_is_not_taken_for_a_material():
    with tw.testing.GameRunner(tw.Node2D) as game:
        plain = game.screenshot()
        game.scene._material = "oak"
        game.scene.add_child(tw.Node2D())
        assert game.screenshot() == plain
