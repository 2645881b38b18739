import numpy as np
import pytest

import tidewright as tw
from tidewright.matches.match import Match
from tidewright.scenes.duel import REALTIME as GAME
from tidewright.systems.input.seating import ControlEvent
from tidewright.systems.overlays import colormaps
from tidewright.systems.overlays.catalog import FIELDS, OVERLAY_NAMES
from tidewright.systems.overlays.force_overlay import KEY_LENGTH
from tidewright.systems.overlays.overlays import Overlays
from tidewright.systems.render.gl.renderer import renderer
from tidewright.systems.render.plugin import Display
from tidewright.systems.water.patch import Patch
from tidewright.systems.water.window import whole_grid
from tidewright.tools.inspector.inspector import LEFT_WIDTH, Inspector

SIZE = (320, 180)


def test_each_overlay_draws_something_new_and_changes_no_hash():
    with Match(GAME, 1, ["bot:random"] * 2) as watched, Match(GAME, 1, ["bot:random"] * 2) as plain:
        overlays, shown = watched.tree.root.add_child(Overlays()), []
        names = [name for name in OVERLAY_NAMES if name not in ("pressure", "particles", "paths")]
        for _ in names:
            for _ in range(25):
                watched.step()
                plain.step()
            overlays.control(ControlEvent("key:f3", 1.0))
            shown.append(overlays.shown)
            with_it, without = (np.array(renderer().capture(m.tree, SIZE), int) for m in (watched, plain))
            assert (np.abs(with_it - without).max(axis=2) > 30).mean() > 0.01
        assert watched.tree.state_hash() == plain.tree.state_hash()
        overlays.control(ControlEvent("pad:back", 1.0, 1))
        assert [*shown, overlays.shown] == [*names, None]


@pytest.fixture
def whirl(tree):
    """Solid-body rotation at 0.25 rad/s about the middle of the default view, 2 m deep."""
    y, x = (np.mgrid[:36, :64] + 0.5) * 0.5
    velocity = np.stack((9 - y, x - 16), axis=-1) * 0.25
    return tree.root.add_child(tw.Water2D(cell_size=0.5, level=2.0, initial_velocity=velocity))


def test_a_hidden_water_is_coloured_as_a_visible_one_is(tree, whirl):
    whirl.position = (12, 0)
    tree.root.add_child(Overlays()).show("velocity")
    seen = np.array(renderer().capture(tree, SIZE), int)
    whirl.visible = False
    hidden = np.array(renderer().capture(tree, SIZE), int)
    assert np.abs(seen - hidden).max() < 30 and hidden[:, 130:].mean() > hidden[100:, :110].mean() + 20
    whirl.reparent(tree.root.add_child(tw.Node2D(visible=False)))
    assert np.abs(seen - np.array(renderer().capture(tree, SIZE), int))[:, 130:].mean() > 10


def test_fields_are_in_real_units(whirl):
    row, column = 18, 40  # 4.25 m right of the middle, and 0.25 m above it
    speed = 0.25 * np.hypot(4.25, 0.25)
    expected = {"height": 0, "depth": 2, "bed": -2, "foam": 0, "vorticity": 0.5, "velocity": speed}
    expected["froude"] = speed / np.sqrt(9.81 * 2)
    patch = Patch(whirl, whole_grid(whirl.solver))
    found = {name: field.read(patch)[row, column] for name, field in FIELDS.items() if field.read}
    assert found == pytest.approx(expected, abs=1e-4)


def test_the_cursor_reads_its_cell_and_the_legend_gives_its_colour(tree, whirl):
    overlays = tree.root.add_child(Overlays())
    overlays.show("vorticity")
    tree.world.resource(Display).pointer = tw.Vector2(810, 370)
    picture = renderer().capture(tree)
    assert overlays.overlay.readout() == [
        "Vorticity: 0.500 1/s",
        "2.00 m deep, flowing at (-0.06, +1.06) m/s",
    ]
    color = colormaps.colorize(
        np.array(0.5), overlays.overlay.low, overlays.overlay.limit, colormaps.DIVERGING
    )
    assert picture.getpixel((900, 600)) == pytest.approx(color[:3] * 255, abs=26)


def test_colour_maps_change_lightness_steadily():
    def lightness(colors):
        return ((colors[:, :3] ** 2.2) @ (0.2126, 0.7152, 0.0722)) ** (1 / 3)

    assert (np.diff(lightness(colormaps.SEQUENTIAL)) > 0).all()
    diverging = lightness(colormaps.DIVERGING)
    assert (np.diff(diverging[:128]) > 0).all()
    assert diverging == pytest.approx(diverging[::-1], abs=0.04)


def test_a_field_is_draped_over_a_height_field_and_read_where_it_is_seen(tree, whirl):
    whirl.visible = False
    view = tree.root.add_child(
        tw.HeightField2D(water=whirl.get_path(), position=(16, 8), yaw=0.6, scale=(0.7, 0.7))
    )
    seen, overlays = view.project((20.25, 9.25)), tree.root.add_child(Overlays())
    pixel = round(seen.x * 10), 180 - round(seen.y * 10)
    plain = renderer().capture(tree, SIZE).getpixel(pixel)
    overlays.show("vorticity")
    assert renderer().capture(tree, SIZE).getpixel(pixel) != plain
    overlays.show("velocity")
    tree.world.resource(Display).pointer = seen * 40
    renderer().capture(tree, SIZE)
    assert overlays.overlay.readout()[1] == "2.00 m deep, flowing at (-0.06, +1.06) m/s"
    tree.world.resource(Display).pointer = tw.Vector2(5, 715)
    assert overlays.overlay.readout() == []
    overlays.show(None)
    assert renderer().capture(tree, SIZE).getpixel(pixel) == plain


def test_a_side_view_is_coloured_beneath_what_the_game_draws_over_its_water(tree):
    sea = tw.Water2D(side_view=True, size=(32, 8), level=8, z_index=2)
    sight = tw.Sprite2D(texture="ui/heart.png", position=(16, 4), size=(4, 4), z_index=4)
    tree.root.add_child(tw.Node2D(z_index=1, children=[sea]))
    tree.root.add_child(sight)
    plain = renderer().capture(tree, SIZE)
    tree.root.add_child(Overlays()).show("height")
    shown = renderer().capture(tree, SIZE)
    assert shown.getpixel((160, 140)) == plain.getpixel((160, 140))
    assert min(shown.getpixel((60, 140))) > 200 > min(plain.getpixel((60, 140)))


def test_a_node_in_the_forces_group_has_its_arrows_drawn_to_scale(tree):
    class Kite(tw.Node2D):
        def get_forces(self):
            yield "Pull", (16, 4), (100, 0)

    overlays = tree.root.add_child(Overlays())
    overlays.show("forces")
    empty = np.array(renderer().capture(tree), int)
    assert not overlays.overlay.colors
    tree.root.add_child(Kite()).add_to_group("forces")
    (drawn,) = np.nonzero(np.abs(np.array(renderer().capture(tree), int) - empty)[560].max(axis=1) > 30)
    assert (list(overlays.overlay.colors), overlays.overlay.key_newtons) == (["Pull"], 50)
    assert (drawn[0], drawn[-1]) == pytest.approx((640, 640 + 2 * KEY_LENGTH), abs=3)


def test_a_node_in_the_forces_group_may_outline_what_they_act_on(tree):
    class Raft(tw.Node2D):
        def get_outlines(self):
            yield [(16, 2), (20, 2), (20, 6), (16, 6)]

    tree.root.add_child(Overlays()).show("forces")
    empty = np.array(renderer().capture(tree), int)
    tree.root.add_child(Raft()).add_to_group("forces")
    (drawn,) = np.nonzero(np.abs(np.array(renderer().capture(tree), int) - empty)[560].max(axis=1) > 30)
    assert (drawn[0], drawn[-1]) == pytest.approx((640, 800), abs=3) and len(drawn) < 14


def test_the_legend_moves_out_from_under_the_inspector(tree):
    def gold(left, right):
        """Pixels of the legend's title."""
        strip = np.array(renderer().capture(tree).crop((left, 80, right, 100)), int)
        return (np.abs(strip - (255, 200, 87)).max(axis=2) < 30).sum()

    tree.root.add_child(Overlays()).show("forces")
    title = gold(20, 200)
    inspector = tree.root.add_child(Inspector(lambda: None))
    assert gold(LEFT_WIDTH + 20, 500) == title > 50
    inspector.free()
    assert gold(20, 200) == title
