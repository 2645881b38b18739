import pytest

from tests.app.shell.sitting import Sitting
from tidewright.scenes import duel, icewave, sandbox, seawatch
from tidewright.shell.rulebook.page import open_rulebook

GAMES = [*duel.GAME, icewave.VERSUS, icewave.BOARD, *sandbox.GAME, seawatch.GAME]


@pytest.mark.parametrize("device", ["keyboard", "pad"])
def test_every_page_fits_with_its_picture(device):
    too_long = []
    with Sitting(device=device) as sitting:
        for game in GAMES:
            open_rulebook(sitting.screen, game, sitting.context.controls(game))
            sitting.wait(0)
            for chapter in sitting.page.chapters:
                too_long += [(game.name, game.mode, chapter.title)] * (
                    sitting.page.chapter_view._travel() > 0
                )
                sitting.tap("right")
            sitting.tap("back")
    assert not too_long
