import numpy as np
import pytest

import tidewright as tw

PROMPTS = [("Space", "Fire"), ("W", "Cast")]


def picture(bar, prompts, anchor=0.0):
    """Which pixels the bar covers, and the width that it reports."""
    widths = []

    class Hud(tw.Node2D):
        def _draw(self, canvas):
            widths.append(bar.draw(canvas, prompts, (640, 27), anchor))

    with tw.testing.GameRunner(tw.CanvasLayer(children=[Hud()]), backend="numpy") as game:
        pixels = np.asarray(game.screenshot())
    return (pixels != pixels[0, 0]).any(axis=2), widths[-1]


@pytest.mark.parametrize("anchor", [0, 0.5, 1])
def test_the_plate_lies_about_its_anchor(anchor):
    covered, width = picture(tw.PromptBar("#ff0000"), PROMPTS, anchor)
    columns = np.flatnonzero(covered.any(axis=0))
    assert (columns[0], columns[-1]) == pytest.approx(
        (640 - width * anchor, 640 + width * (1 - anchor)), abs=2
    )


def test_with_no_plate_the_prompts_fill_the_room_between_the_margins():
    covered, width = picture(tw.PromptBar(None, separation=50, margins=(30, 60)), PROMPTS)
    columns = np.flatnonzero(covered.any(axis=0))
    assert (columns[0], columns[-1]) == pytest.approx((670, 580 + width), abs=3)
    assert np.diff(columns).max() == pytest.approx(50, abs=3)


def test_an_action_with_no_control_is_left_out():
    bar = tw.PromptBar()
    assert np.array_equal(picture(bar, [("", "Jump"), *PROMPTS])[0], picture(bar, PROMPTS)[0])
    covered, width = picture(bar, [("", "Jump")])
    assert not covered.any() and width == 0
