from pathlib import Path

import pytest

import tidewright as tw

PROJECT = Path(__file__).parent
RIVERS = ("rapids", "shoals", "gates", "estuary")
pytestmark = pytest.mark.filterwarnings("error::tidewright.SlipWarning")  # a misspelt name fails a test


def level(river: str) -> Path:
    """A level is a scene, so a test can start there."""
    return PROJECT / "levels" / f"{river}.toml"


def test_the_tug_tows_the_barge_and_winches_it_in() -> None:
    with tw.testing.GameRunner(level("rapids")) as game:
        tug, barge = game.scene.get_node("Tug"), game.scene.barge
        start = barge.position
        game.press("right")
        game.press("winch")
        game.step(120)  # ticks of 1/60 s
        assert barge.position.x > start.x + 3
        assert tug.position.distance_to(barge.position) < 5.5  # from 8 m


def test_a_rock_knocks_a_crate_overboard_and_the_tug_picks_it_up() -> None:
    with tw.testing.GameRunner(level("rapids")) as game:
        barge = game.scene.barge
        game.scene.get_node("Rock1").position = barge.position + (3.6, 0)
        game.step_until(lambda: barge.crates == 2)
        game.scene.get_node("Crate").position = game.scene.get_node("Tug").position + (2.2, 0)
        game.step_until(lambda: barge.crates == 3)


@pytest.mark.parametrize(("action", "outcome"), [("winch", "Lost"), ("wave", "")])
def test_a_pirate_takes_the_last_crate_unless_a_wave_swamps_it(action: str, outcome: str) -> None:
    with tw.testing.GameRunner(level("rapids")) as game:
        barge, pirate = game.scene.barge, game.scene.get_node("Pirate1")
        barge.crates, pirate.position = 1, barge.position - (0, 4.5)
        game.tap(action)
        game.step(120)
        assert game.scene.outcome == outcome
        game.tap("retry")
        game.step()
        assert (game.scene.outcome, game.scene.barge.crates) == ("", 3)


def test_a_landed_cargo_opens_the_next_river_for_good(tmp_path: Path) -> None:
    with tw.testing.GameRunner(PROJECT, user_data=tmp_path) as game:
        game.tap("shoals")
        game.step(2)
        assert game.scene.name == "Chart"  # it is still locked
        game.tap("rapids")
        game.step(2)
        game.scene.get_node("Quay").position = game.scene.barge.position
        game.step_until(lambda: game.scene.outcome == "Won")
    with tw.testing.GameRunner(PROJECT, user_data=tmp_path) as game:
        assert game.scene.get_node("%rapids_best").text.startswith("3 of 6")
        tw.VirtualDevices(game.tree).tap("pad:a")  # the newest river has the focus
        game.step(2)
        assert game.scene.name == "Shoals"


def test_the_best_run_has_most_crates_and_then_least_time() -> None:
    with tw.testing.GameRunner(PROJECT) as game:
        save = game.scene.save
        for crates, seconds in ((3, 40.0), (5, 70.0), (5, 60.0), (5, 65.0), (4, 30.0)):
            save.record("rapids", crates, seconds)
        assert (save.crates["rapids"], save.seconds["rapids"]) == (5, 60.0)


@pytest.mark.parametrize("river", RIVERS)
def test_the_bot_lands_a_cargo(river: str) -> None:
    with tw.testing.GameRunner(level(river), players="bot") as game:
        game.step_until(lambda: game.scene.outcome, ticks=120 * tw.TICK_RATE)
        assert game.scene.outcome == "Won"
        assert game.tree.finished == (river == RIVERS[-1])
