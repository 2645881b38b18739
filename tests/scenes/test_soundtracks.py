import pytest

import tidewright as tw
from tests.fixtures.record import shipped_games
from tests.scenes.listening import listen

GAMES = {f"{game.name}-{game.mode}": game for game in shipped_games() if game.name != "sandbox"}


@pytest.mark.slow
@pytest.mark.parametrize("name", GAMES)
def test_every_mode_has_its_games_music_and_some_ambience(name):
    with tw.testing.GameRunner(GAMES[name], backend="numpy") as game:
        heard = listen(game.tree)
        game.step()
        game.tree.process_frame(0.1)
        players = game.tree.root.find_children(tw.AudioStreamPlayer)
        assert GAMES[name].name in heard
        assert {one.bus for one in players if one.playing and "ambience/" in one.stream} == {"Ambience"}
