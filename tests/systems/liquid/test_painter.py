"""The default view is 32x18 m. The background is black, and a metre is twenty pixels."""

import gc

import numpy as np
import pytest

import tidewright as tw
from tests.systems.liquid.tanks import crate, line, tank, wall
from tidewright.systems.gpu.devices import GlDevice
from tidewright.systems.render.gl.renderer import renderer
from tidewright.systems.render.plugin import Display

SCALE = 20


def bare(width=12, height=8, **settings):
    tree, liquid = tank(width, height, **{"show_sky": False, "show_walls": False} | settings)
    tree.world.resource(Display).background = tw.Color(0, 0, 0)
    return tree, liquid


def picture(tree, blend=1.0):
    """Its rows go upwards."""
    return np.asarray(renderer().draw(tree, (640, 360), blend, 0.0).image())[::-1].astype(int)


def part(pixels, left, bottom, right, top):
    return pixels[round(bottom * SCALE) : round(top * SCALE), round(left * SCALE) : round(right * SCALE)]


def wet(pixels):
    return pixels.max(axis=-1) > 40


def tops(pixels):
    """The height of the surface in each column, in metres. Its edge is white, so part of a pixel shows."""
    rows = len(pixels) - 1 - wet(pixels)[::-1].argmax(axis=0)
    return (rows + pixels[rows, np.arange(len(rows)), 1] / 252) / SCALE


def test_a_pool_that_has_been_stirred_is_flat_at_its_true_level_and_whole():
    tree, liquid = bare(6, 6, level=3)
    liquid.explode((3, 2), 1.5, 8)
    tree.step(120)
    liquid.viscosity = 1.0
    tree.step(600)
    pool = part(picture(tree), 0, 0, 6, 6)
    assert tops(pool) == pytest.approx(3.0, abs=0.06)
    body = part(pool, 0, 0, 6, 2.8)
    assert np.abs(np.diff(body, axis=1)).max() < 12  # no holes and no mottling
    assert body[-1].mean() > body[0].mean() + 40
    assert pool[58:60].min(axis=-1).max(axis=0).min() > 200  # the lit edge


@pytest.mark.parametrize("slant", [0.0, 1.7])
@pytest.mark.parametrize("zoom", [1, 4])
def test_it_meets_a_wall_of_no_thickness_and_does_not_show_beyond(slant, zoom):
    tree, liquid = bare()
    line(tree, (6.07, 0), (6.07 + slant, 8))
    liquid.fill(tw.Rect2(0, 0, 6, 4))
    liquid.viscosity = 1.0
    tree.step(200)
    tree.root.add_child(tw.Camera2D(position=(6, 2), zoom=zoom))
    y, x = (np.mgrid[-180:180, -320:320] + 0.5) / (SCALE * zoom) + np.reshape((2, 6), (2, 1, 1))
    beyond, shown = (x - 6.07 - slant * y / 8) * SCALE * zoom, wet(picture(tree))
    assert shown[(beyond < -1) & (x > 0.1) & (y > 0.05) & (y < 3.4)].all()
    assert not shown[beyond > 1].any()
    liquid.show_sky = True
    pixels = picture(tree)
    assert (pixels == pixels[:, -1:])[beyond > 1].all()


def test_it_fits_round_a_wall_of_many_blocks_and_keeps_out_of_their_seams():
    tree, _ = bare(level=4)
    for index in range(6):
        wall(tree, 6, 0.53 + 1.06 * index, 2, 1.06)
    for _ in range(2):  # before its first tick, it has particles in the wall
        pixels = picture(tree)
        assert not wet(part(pixels, 5.05, 0, 6.95, 8)).any()
        assert wet(part(pixels, 0, 0, 5, 3.9)).all() and wet(part(pixels, 7, 0, 12, 3.9)).all()
        tree.step(30)


def test_a_floating_crate_is_tinted_up_to_the_waterline():
    tree, _ = bare(level=3)
    corners = [(-1, -1), (1, -1), (1, 1), (-1, 1)]
    red = tw.Polygon2D(polygon=corners, color="#ff0000", z_index=-1)
    crate(tree, 6, 3, 2, 2, 500, children=[red], lock_rotation=True)
    tree.step(30)
    pixels = picture(tree)
    assert (part(pixels, 5.2, 3.15, 6.8, 3.8) == (255, 0, 0)).all()
    sunk = part(pixels, 5.2, 2.2, 6.8, 2.85)
    assert sunk[..., 0].min() > 140 and sunk[..., 2].min() > 40


@pytest.mark.parametrize("height", [1, 4])
def test_whatever_swims_shows_as_clearly_as_a_crate_and_the_scenery_does_not(height):
    tree, _ = bare(16, level=5, position=(1, 0))
    tree.root.add_child(tw.Polygon2D(polygon=[(0, 0), (18, 0), (18, 8), (0, 8)], color="#ff0000", z_index=-1))
    crate(tree, 3, height, 1, 1, 1000)
    tree.root.add_child(tw.CharacterBody2D(position=(7, height)))
    tree.world.spawn(tw.Transform(position=(11, height)), tw.Velocity(), tw.Body(), tw.Hull())
    tree.step()
    rigid, character, hull, scenery = picture(tree)[height * SCALE, 3 * SCALE : 16 * SCALE : 4 * SCALE, 0]
    assert abs(character - rigid) < 10 and abs(hull - rigid) < 10 and scenery < rigid - 25


@pytest.mark.parametrize("rate", [0.5, 2.0])
def test_a_jet_is_one_stream_all_the_way_down(rate):
    tree, _ = bare(6, 14, open_edges=["bottom"])
    tree.root.add_child(tw.LiquidTap2D(position=(3, 13), rate=rate))
    tree.step(100)
    widths = wet(part(picture(tree), 0, 0.5, 6, 12.5)).sum(axis=1) / SCALE
    assert widths.min() >= rate / 8 and widths.max() < rate / 4 + 0.25


def test_a_frame_between_ticks_has_it_between_its_places_unless_it_is_paused():
    tree, liquid = bare()
    tree.world.resource(tw.Gravity).vector = (0, 0)
    liquid.fill(tw.Rect2(1, 3, 2, 2), velocity=(24, 0))
    tree.step(3)

    def middles():
        return [wet(picture(tree, blend)).nonzero()[1].mean() / SCALE for blend in (0.0, 0.5, 1.0)]

    assert middles() == pytest.approx(liquid.positions[:, 0].mean() - np.array([0.4, 0.2, 0]), abs=0.05)
    liquid.process_mode = tw.ProcessMode.DISABLED
    assert np.ptp(middles()) == 0


def test_colours_dye_and_modulate():
    tree, liquid = bare(level=4, shallow_color="#00ff00", deep_color="#0000ff")
    liquid.pour_dye((9, 2), 1.5, "#ff0000")
    tree.step()
    pixels = picture(tree)
    assert [int(pixels[y, x].argmax()) for x, y in ((40, 76), (40, 2), (180, 40))] == [1, 2, 0]
    assert 0 < np.diff(pixels[40, 130:180, 0]).max() < 50
    liquid.modulate = tw.Color(1, 0, 1, 0.5)
    assert np.abs(picture(tree) - pixels * (0.5, 0, 0.5)).max() < 2


def works(backend):
    tree, liquid = tank(12, 8, backend, level=2)
    line(tree, (1, 6), (4, 4.5))
    crate(tree, 8, 4, 1.5, 1, 400)
    tree.root.add_child(tw.LiquidTap2D(position=(2, 7.5), color="#ff4f7a"))
    tree.step(70)
    return tree, liquid


def test_both_back_ends_give_one_picture_and_the_gpu_is_not_read(monkeypatch):
    (on_cpu, _), (on_gpu, _) = works("numpy"), works("compute")
    with monkeypatch.context() as patch:
        patch.delattr(GlDevice, "read")
        assert np.abs(picture(on_cpu, 0.5) - picture(on_gpu, 0.5)).max() <= 2
    on_cpu.step(5)
    on_gpu.step(5)
    assert on_cpu.state_hash() == on_gpu.state_hash()


def test_a_restore_is_drawn_as_it_was_and_drawing_changes_nothing():
    (tree, _), (unseen, _) = works("numpy"), works("numpy")
    before, saved = picture(tree), tree.snapshot()
    tree.step(30)
    unseen.step(30)
    assert np.abs(picture(tree) - before).max() > 100
    assert tree.state_hash() == unseen.state_hash()
    for restored in (tree, unseen):
        restored.restore(saved)
        assert np.abs(picture(restored) - before).max() <= 1


@pytest.mark.parametrize("zoom, rotation, quality", [(1, 0, 0.3), (0.1, 0, 1), (3, 0, 1), (0.7, 0.6, 1)])
def test_two_liquids_fill_their_places_under_any_camera(zoom, rotation, quality):
    tree, _ = bare(16, 8, level=6, position=(1000, -50))
    other = tree.root.add_child(tw.Liquid2D(size=(8, 8), cell_size=0.5, level=3, position=(1020, -50)))
    other.show_sky = other.show_walls = False
    tree.root.add_child(
        tw.Camera2D(position=(1017, -46), zoom=zoom, rotation=rotation, ignore_rotation=False)
    )
    tree.quality = quality
    y, x = (np.mgrid[-180:180, -320:320] + 0.5) / (SCALE * zoom)
    places = (x + 1j * y) * np.exp(1j * rotation) + 17 + 4j
    x, y, slack = places.real, places.imag, 0.05 + 2 / (SCALE * zoom)
    inside = np.maximum(*(np.min([x - a, b - x, y, c - y], axis=0) for a, b, c in ((0, 16, 6), (20, 28, 3))))
    shown = wet(picture(tree))
    assert shown[inside > slack].all() and not shown[inside < -slack].any()


def test_a_view_that_moves_sees_the_same_liquid():
    tree, liquid = bare(64, 18, level=8)
    liquid.explode((30, 7), 2, 8)
    tree.step(20)
    camera = tree.root.add_child(tw.Camera2D(position=(32, 9)))
    first = picture(tree)
    camera.position = (45, -3)
    assert np.abs(picture(tree)[240:, :380] - first[:120, 260:]).max() <= 3


def test_by_default_it_has_a_sky_and_walls_and_the_sky_does_not_tint_it():
    tree, liquid = tank(12, 8, level=5, position=(4, 2))
    pixels = picture(tree)
    assert pixels[350, 20, 2] > 180 and pixels[44, 200, 0] < 45
    liquid.show_walls = False
    assert np.abs(picture(tree) - pixels)[100, 75].max() > 20


def test_its_textures_go_with_it():
    def textures():
        gc.collect()
        renderer().context.gc()
        made, freed = renderer().context.stats.texture
        return made - freed

    tree, liquid = bare(level=3)
    liquid.visible = False
    picture(tree)
    before, liquid.visible = textures(), True
    picture(tree)
    assert textures() > before
    liquid.free()
    picture(tree)
    assert textures() == before
