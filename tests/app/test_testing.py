import math

import pytest

import tidewright as tw


def test_a_screenshot_has_the_camera_where_play_would():
    camera = tw.Camera2D(position_smoothing_speed=4)
    with tw.testing.GameRunner(tw.Node2D(children=[camera])) as game:
        game.step()
        game.scene.position = (100, 0)
        game.step(30)
        for _ in range(2):
            game.screenshot()
            assert camera.get_screen_center_position().x == pytest.approx(100 * (1 - math.exp(-2)))
