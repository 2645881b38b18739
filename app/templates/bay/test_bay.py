from pathlib import Path

import pytest

import tidewright as tw

PROJECT = Path(__file__).parent
pytestmark = pytest.mark.filterwarnings("error::tidewright.SlipWarning")  # a misspelt name fails a test


def test_the_boat_goes_where_it_is_steered() -> None:
    with tw.testing.GameRunner(PROJECT) as game:
        boat = game.scene.get_node("Boat")
        start = boat.position
        game.press("right")
        game.step(90)  # ticks of 1/60 s
        assert boat.position.x > start.x + 2


def test_touching_a_crate_collects_it() -> None:
    with tw.testing.GameRunner(PROJECT) as game:
        game.scene.get_node("Crate1").position = game.scene.get_node("Boat").position + (4, 0)
        game.press("right")
        game.step_until(lambda: game.scene.collected == 1)
        assert not game.scene.has_node("Crate1")
