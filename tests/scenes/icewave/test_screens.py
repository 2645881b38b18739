"""Windows of other shapes, the player's settings, and the overlays."""

import numpy as np
import pytest

import tidewright as tw
from tests.color_vision import least_difference
from tidewright.scenes.icewave.board.layout import Fate
from tidewright.scenes.icewave.look.style import TEAM_COLORS
from tidewright.systems.overlays.overlays import Overlays
from tidewright.systems.render.gl.renderer import renderer


def test_colours_that_mean_something_differ_for_the_colour_blind():
    assert least_difference(TEAM_COLORS) >= 20
    assert least_difference([fate.color(color_blind=True) for fate in Fate]) >= 20


@pytest.mark.parametrize("mode", ["versus", "board"])
def test_the_scenery_fills_a_wide_window_and_a_tall_one(mode):
    with tw.testing.GameRunner("icewave", mode=mode, backend="numpy") as game:
        game.tree.background_color = "#ff00ff"
        for size in ((430, 180), (320, 200), (320, 240)):
            red, green, _ = np.array(renderer().capture(game.tree, size).convert("RGB"), int).T
            assert not ((red > 200) & (green < 40)).any(), size


@pytest.mark.parametrize("mode", ["versus", "solo"])
def test_the_largest_hud_is_clear_of_the_overlays_legend(mode):
    with tw.testing.GameRunner("icewave", mode=mode, backend="numpy") as game:
        ride, game.tree.text_scale = game.scene, 1.3
        ride.clock, ride.surfers[0].strain, ride.scores[0].call = 25.0, 0.5, "Nose grab"
        ride.scores[0].award("360")
        shown = np.array(game.screenshot(), int)
        ride.get_node("Look/Screen/Hud").visible = False
        hud = np.abs(np.array(game.screenshot(), int) - shown).max(axis=2) > 8
        assert hud[:68].any() and not hud[68:282, 14:346].any()


def test_the_section_runs_along_the_river_and_the_forces_show_both_boards(monkeypatch):
    labels = []
    monkeypatch.setattr(
        "tidewright.systems.overlays.field_overlay.draw_label", lambda canvas, text, *_: labels.append(text)
    )
    with tw.testing.GameRunner("icewave", backend="numpy") as game:
        game.tree.root.add_child(Overlays()).show("height")
        renderer().capture(game.tree, (320, 180))
        assert "0 to 18 m, at x = 6.1 m" in labels
        look = game.scene.get_node("Look")
        centres = [np.mean(outline, axis=0) for outline in look.get_outlines()]
        places = [place for name, place, _ in look.get_forces() if name == "Horizontal"]
        assert np.array(centres) == pytest.approx(np.array(places), abs=0.1)
