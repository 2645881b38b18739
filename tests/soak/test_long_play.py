"""Thirty simulated minutes of bot matches in the real main loop, recorded, with a rematch after each."""

import os

import pytest

from tests.app.shell.sitting import Sitting
from tests.fixtures.record import shipped_games
from tests.soak.gauges import growth, read_gauges
from tidewright.matches.replays import Setup
from tidewright.shell.play.live import LiveScreen
from tidewright.shell.play.menus import EndingMenu

MINUTES = int(os.environ.get("SOAK_MINUTES", 30))
DRAWN_EVERY = 3
"""Seconds."""
GAMES = sorted(shipped_games(), key=lambda game: (game.rules is not None, game.name, game.mode))


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES, ids=lambda game: f"{game.name}-{game.mode}")
def test_half_an_hour_of_play_leaves_nothing_behind(game):
    readings, matches = [], 1
    with Sitting(LiveScreen(Setup(game, ["bot:normal"] * len(game.seats), seed=1))) as sitting:
        sitting.resize(480, 270)
        for minute in range(1, MINUTES + 1):
            for _ in range(60 // DRAWN_EVERY):
                sitting.wait(DRAWN_EVERY)
                sitting.draw()
                if isinstance(sitting.page, EndingMenu):
                    sitting.choose(sitting.page.choices[0][0])
                    matches += 1
            assert sitting.screen.match.recorder.problem == ""
            readings.append(read_gauges())
            print(f"minute {minute}, match {matches}, tick {sitting.screen.match.tree.tick}: {readings[-1]}")
    print(f"{game.name} {game.mode}, {MINUTES} minutes, {matches} matches:")
    assert growth(readings, in_play=True) == {}
