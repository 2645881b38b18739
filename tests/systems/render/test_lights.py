import math

import numpy as np
import pytest
from PIL import Image

import tidewright as tw
from tests.systems.render.pictures import RED, WHITE, Picture
from tidewright.systems.render.gl import lighting
from tidewright.systems.render.gl.renderer import renderer

BLACK = (0, 0, 0)
SQUARE = [(-1, -1), (1, -1), (1, 1), (-1, 1)]


@pytest.fixture
def cave(tree):
    """White walls in the dark, so that a pixel is the light that falls on it."""
    tree.background_color = "#ffffff"
    tree.root.add_child(tw.CanvasModulate("Dark", color="#000000"))
    return tree


def lamp(tree, place=(8, 9), **more):
    return tree.root.add_child(tw.PointLight2D(position=place, **{"radius": 24, **more}))


def wall(tree, corners=SQUARE, place=(14, 9), closed=True, **more):
    outline = tw.OccluderPolygon2D(corners, closed)
    return tree.root.add_child(tw.LightOccluder2D(position=place, occluder=outline, **more))


def square(color, **more):
    return tw.Polygon2D(polygon=SQUARE, color=color, **more)


def light(tree):
    return Picture(tree).pixels[..., 0]


def test_darkness_tints_the_world_but_not_the_layers_before_or_behind_it(cave):
    cave.root.get_node("Dark").color = (0.5, 0.25, 1.0)
    cave.root.add_child(square("#ffffff", position=(4, 4)))
    cave.root.add_child(
        square("#ffffff", position=(8, 4), unshaded=True, children=[square("#f00", position=(0, 3))])
    )
    cave.root.add_child(tw.CanvasLayer(children=[square("#ffffff", position=(480, 160), scale=(40, 40))]))
    places = (4, 4), (8, 4), (8, 7), (12, 4), (20, 12)
    tinted = pytest.approx((128, 64, 255), abs=2)
    assert [Picture(cave).at(*place) for place in places] == [tinted, WHITE, RED, WHITE, tinted]
    cave.root.add_child(
        tw.CanvasLayer(layer=-1, children=[square("#f00", position=(160, 160), scale=(99, 99))])
    )
    picture = Picture(cave)
    assert [picture.at(*place) for place in places] == [tinted, WHITE, RED, WHITE, tinted]
    assert picture.at(5.8, 4) == RED


def test_a_canvas_modulate_in_a_layer_tints_that_alone_and_a_hidden_one_nothing(cave):
    cave.root.get_node("Dark").visible = False
    shown = [square("#ffffff", position=(160, 160), scale=(40, 40)), tw.CanvasModulate(color="#ff0000")]
    cave.root.add_child(tw.CanvasLayer(children=shown))
    assert [Picture(cave).at(4, 4), Picture(cave).at(20, 12)] == [RED, WHITE]


def test_a_light_fades_to_its_radius_and_lights_add_and_subtract(cave):
    first = lamp(cave, (16, 9), radius=6, energy=0.4)
    row = light(cave)[90, 160:]
    assert row[0] > 100 and (np.diff(row) <= 2).all() and row[45] > 0 and not row[60:].any()
    second = lamp(cave, (16, 9), radius=6, energy=0.4, color="#ff0000")
    assert Picture(cave).at(16, 9) == pytest.approx((2 * row[0], row[0], row[0]), abs=3)
    second.blend_mode = "sub"
    assert Picture(cave).at(16, 9) == pytest.approx((0, row[0], row[0]), abs=3)
    first.enabled = second.visible = False
    assert not light(cave).any()


def test_with_no_darkness_a_light_brightens(tree):
    tree.background_color = "#404040"
    lamp(tree, radius=4, energy=0.4)
    assert Picture(tree).at(8, 9)[0] > 85 and Picture(tree).at(20, 9) == pytest.approx((64, 64, 64), abs=1)


def test_a_textured_light_turns_with_its_node_and_the_camera(cave):
    beam = lamp(cave, (16, 9), texture="four.png", texture_scale=32, offset=(4, 0))
    assert Picture(cave).quarters(20, 9, 2)[:2] == [pytest.approx(one, abs=2) for one in (RED, (0, 255, 0))]
    beam.rotation = math.pi / 2
    turned = Picture(cave)
    assert [turned.at(14, 11), turned.at(20, 5)] == [pytest.approx(RED, abs=2), BLACK]
    beam.add_child(tw.Camera2D(ignore_rotation=False))
    assert Picture(cave).at(18, 11) == pytest.approx(RED, abs=2)


@pytest.mark.parametrize("scale", [(1, 1), (-1, 1)])
@pytest.mark.parametrize("corners", [SQUARE, SQUARE[::-1]])
def test_a_shadow_falls_behind_an_occluder_whose_face_is_lit(cave, corners, scale):
    lamp(cave)
    bare = light(cave)
    wall(cave, corners, scale=scale)
    shaded = light(cave)
    assert not shaded[82:98, 151:].any() and bare[90, 151:250].all()
    assert (shaded[:, :128] == bare[:, :128]).all() and (shaded[140:, :200] == bare[140:, :200]).all()
    assert shaded[90, 131] > 0.7 * bare[90, 131]


def test_the_penumbra_is_that_of_a_disc(cave):
    lamp(cave, (4, 9), radius=60, source_radius=0.5, energy=0.9)
    bare = light(cave)
    wall(cave, [(0, 0), (0, -20)], (10, 9), closed=False)
    share = light(cave) / np.maximum(bare, 1)
    for x in (16, 22, 28):
        half_width = 0.5 * (x - 10) / 6
        up = np.linspace(-1, 1, 201)
        seen = 0.5 + (np.arcsin(up) + up * np.sqrt(1 - up * up)) / math.pi
        disc = np.interp((np.arange(180) + 0.5) / 10 - 9, up * half_width, seen)
        assert np.abs(share[:, 10 * x] - disc).max() < 0.08


def test_no_light_leaks_from_a_room_of_thin_walls_wherever_it_hangs(cave):
    angles = np.linspace(0, math.tau, 40, endpoint=False)
    ring = list(zip(5 * np.cos(angles), 5 * np.sin(angles), strict=True))
    torch, _ = lamp(cave), wall(cave, [*ring, ring[0]], (16, 9), closed=False)
    y, x = np.mgrid[:180, :320]
    outside = np.hypot(x - 160, y - 90) > 53
    for torch.position in (16, 9), (20.5, 9), (13, 12.5), (16, 4.3):
        found = light(cave)
        assert found.max() > 200 and found[outside].max() <= 2


def test_an_occluder_out_of_view_shades_a_light_out_of_view(cave):
    lamp(cave, (-8, 9))
    assert light(cave)[90, 20] > 0
    wall(cave, place=(-4, 9))
    assert light(cave)[90, 20] == 0


def test_masks_and_the_shadows_colour(cave):
    torch, block = lamp(cave), wall(cave, occluder_light_mask=2)
    bare = Picture(cave).at(18, 9)
    torch.shadow_item_cull_mask, torch.shadow_color = 3, "#ff0000"
    assert Picture(cave).at(18, 9) == pytest.approx((bare[0], 0, 0), abs=2) and bare[1] > 50
    torch.shadow_enabled = False
    assert Picture(cave).at(18, 9) == bare
    torch.shadow_enabled, block.visible = True, False
    assert Picture(cave).at(18, 9) == bare


@pytest.mark.parametrize(
    "parent",
    [
        lambda: tw.StaticBody2D(shape=tw.RectangleShape2D((2, 2))),
        lambda: tw.Area2D(children=[tw.CollisionPolygon2D(polygon=SQUARE)]),
        lambda: tw.StaticBody2D(
            children=[
                tw.CollisionShape2D(shape=tw.RectangleShape2D((1, 2)), position=(x, 0)) for x in (-0.5, 0.5)
            ]
        ),
        lambda: square("#ffffff"),
    ],
)
def test_an_occluder_with_no_polygon_takes_its_parents_shape(cave, parent):
    lamp(cave)
    given = wall(cave, rotation=0.4)
    wanted = light(cave)
    given.free()
    body = cave.root.add_child(parent())
    body.position, body.rotation = (14, 9), 0.4
    body.add_child(tw.LightOccluder2D())
    y, x = np.mgrid[:180, :320]
    differences = np.abs(light(cave) - wanted)
    assert differences[np.hypot(x - 140, y - 90) > 16].max() <= 4 and differences[83:97, 133:147].mean() < 2


def test_lights_that_fill_several_sheets_are_the_same(cave, monkeypatch):
    for index in range(6):
        lamp(cave, (3 + 5 * index, 4 + 2 * index), energy=0.2, shadow_enabled=index != 2)
    wall(cave)
    together = light(cave)
    pack, counts = lighting._pack, []

    def crowded(sizes, wanted):
        packed = pack(sizes * 5, wanted)
        counts.append(len(packed[1]))
        return packed

    monkeypatch.setattr(lighting, "_pack", crowded)
    assert np.abs(light(cave) - together).max() <= 2 and counts[0] > 1


def test_low_quality_and_other_sizes_show_the_same_light(cave):
    lamp(cave)
    wall(cave)
    small = light(cave)
    cave.quality = 0.3
    large = renderer().capture(cave, (1280, 720)).resize((320, 180), Image.Resampling.BOX)
    assert np.abs(np.asarray(large)[::-1, :, 0] - small).mean() < 1.5


def test_a_flame_flickers_by_the_ticks_and_lights_come_back_with_a_restore(cave):
    torch, block = lamp(cave, flicker=0.5, energy=0.8), wall(cave)
    snapshot, before = cave.snapshot(), light(cave)
    cave.step(10)
    assert 5 < abs(light(cave)[90, 80] - before[90, 80]) < 0.5 * 255
    torch.free()
    block.free()
    cave.restore(snapshot)
    assert (light(cave) == before).all()


FLUIDS = {
    "above": lambda: tw.Water2D(),
    "side": lambda: tw.Water2D(side_view=True, level=6),
    "liquid": lambda: tw.Liquid2D(level=6, cell_size=0.5),
}


@pytest.mark.parametrize("quality", [1.0, 0.3])
@pytest.mark.parametrize("kind", FLUIDS)
def test_water_glints_near_a_light_and_not_in_its_shadow(tree, kind, quality):
    tree.quality = quality
    tree.root.add_child(FLUIDS[kind]())
    tree.root.add_child(tw.CanvasModulate(color="#000000"))
    lamp(tree, (8, 8), radius=12, color="#ff8000")
    tree.step(2)

    def glints():
        """The water itself is hardly red."""
        pixels = np.asarray(renderer().capture(tree, (640, 360)))[::-1][98:113, 100:220].astype(int)
        return np.count_nonzero(pixels[..., 0] > 1.5 * pixels[..., 1] + 10)

    assert glints() > 10
    wall(tree, [(-20, 0), (20, 0)], (8, 7), closed=False)
    assert glints() == 0


@pytest.mark.parametrize(
    ("node", "message"),
    [
        (lambda: tw.CanvasLayer(children=[tw.PointLight2D("Torch")]), "Torch.*only the world is lit"),
        (lambda: tw.PointLight2D("Torch", blend_mode="mix"), 'Torch.*"add" or "sub"'),
        (lambda: tw.PointLight2D("Torch", energy=math.nan), "Torch.*finite"),
        (lambda: tw.LightOccluder2D("Rock", occluder=SQUARE), "Rock.*OccluderPolygon2D"),
        (lambda: tw.Node2D("Rock", children=[tw.LightOccluder2D()]), "Rock.*no shape"),
    ],
)
def test_mistakes_are_named(cave, node, message):
    lamp(cave)
    cave.root.add_child(node())
    with pytest.raises(tw.InvalidValueError, match=message):
        Picture(cave)


def test_what_has_no_size_is_harmless(cave):
    lamp(cave, radius=0)
    lamp(cave, scale=(0, 1))
    lamp(cave, (14, 10), source_radius=0, height=0)  # on an occluder's edge
    for corners in [], [(0, 0)], [(0, 0), (0, 0)], SQUARE:
        wall(cave, corners)
    assert Picture(cave).at(14, 12)[0] > 100
