import numpy as np
import pytest

import tidewright as tw
from tests.systems.liquid.tanks import crate, tank
from tidewright.systems.input.seating import ControlEvent
from tidewright.systems.liquid.patch import LiquidPatch
from tidewright.systems.overlays import colormaps
from tidewright.systems.overlays.overlays import Overlays
from tidewright.systems.render.gl.renderer import renderer
from tidewright.systems.render.plugin import Display

SIZE = (320, 180)


def test_f3_goes_through_a_liquids_overlays_and_each_draws_and_changes_no_hash():
    def scene():
        tree, _ = tank(16, 8, level=3)
        crate(tree, 5, 4, 2, 1, 400)
        tree.root.add_child(tw.LiquidTap2D(position=(12, 7), rate=1))
        tree.root.add_child(tw.LiquidDrain2D(position=(1, 0)))
        return tree

    watched, plain = scene(), scene()
    overlays, shown = watched.root.add_child(Overlays()), []
    for _ in range(6):
        watched.step(30)
        plain.step(30)
        overlays.control(ControlEvent("key:f3", 1.0))
        shown.append(overlays.shown)
        with_it, without = (np.array(renderer().capture(one, SIZE), int)[100:] for one in (watched, plain))
        assert (np.abs(with_it - without).max(axis=2) > 30).sum() > 10
    assert shown == ["velocity", "forces", "pressure", "vorticity", "foam", "particles"]
    assert watched.state_hash() == plain.state_hash()


def test_the_cursor_reads_the_pressure_and_the_legend_gives_its_colour():
    tree, _ = tank(12, 8, level=4, position=(18, 1))
    tree.step(90)
    overlays = tree.root.add_child(Overlays())
    overlays.show("pressure")
    tree.world.resource(Display).pointer = tw.Vector2(800, 2.125 * 40)
    picture, overlay = renderer().capture(tree), overlays.overlay
    assert float(overlay.readout()[0].split()[1]) == pytest.approx(9.81 * 2.875, rel=0.02)
    color = colormaps.colorize(np.array(9.81 * 2), overlay.low, overlay.limit, colormaps.SEQUENTIAL)
    assert picture.getpixel((1150, 600)) == pytest.approx(color[:3] * 255, abs=8)
    tree.world.resource(Display).pointer = tw.Vector2(800, 300)
    assert overlay.readout() == []


def test_a_sheared_slab_has_its_vorticity_right_up_to_its_surface():
    tree, liquid = tank(12, 8)
    tree.world.resource(tw.Gravity).vector = (0, 0)
    for row in range(16):
        liquid.fill(tw.Rect2(1, 3 + row / 8, 10, 1 / 8), velocity=(2 - 0.5 * row / 8, 0))
    tree.step()
    patch = LiquidPatch(liquid, slice(None), slice(22, 26))
    assert patch.shown[12:20].all() and not patch.shown[21:].any()
    assert patch.velocity[16] == pytest.approx(np.tile((1.47, 0), (4, 1)), abs=0.03)
    assert patch.vorticity[12:20] == pytest.approx(0.5, abs=0.1)


def test_particles_are_drawn_where_they_are_and_counted():
    tree, liquid = tank(12, 8, level=1)
    liquid.fill(tw.Rect2(6, 6, 0.125, 0.125))
    tree.step()
    overlays = tree.root.add_child(Overlays())
    overlays.show("particles")
    x, y = liquid.positions[-1] * 40
    assert renderer().capture(tree).getpixel((int(x), int(720 - y))) == pytest.approx((255, 122, 60), abs=30)
    assert overlays.overlay.counts == {"Liquid": 768, "Spray": 1}


def test_a_floating_crates_weight_is_borne_by_pressure():
    tree, _ = tank(8, 5, level=2.5)
    crate(tree, 4, 2.5, 2, 1, 500)
    tree.step(240)
    overlays = tree.root.add_child(Overlays())
    overlays.show("forces")
    arrows = {name: newtons[0] for name, _, newtons in overlays.overlay._on_hulls()}
    assert arrows.keys() == {"Weight", "Pressure"}
    assert arrows["Pressure"] == pytest.approx(-arrows["Weight"], abs=700)


@pytest.mark.parametrize("name", ["pressure", "particles", "height"])
def test_an_overlay_with_nothing_to_show_leaves_the_scene_alone(tree, name):
    tree.root.add_child(tw.Liquid2D(level=4) if name == "height" else tw.Water2D(side_view=True, level=4))
    plain = np.array(renderer().capture(tree, SIZE))
    tree.root.add_child(Overlays()).show(name)
    assert (np.array(renderer().capture(tree, SIZE)) == plain)[100:].all()
