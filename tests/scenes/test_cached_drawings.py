"""A game's cached drawing goes stale if its key leaves out something that it reads."""

import pytest

from tests.scenes.test_shipped_games import every_game
from tidewright.matches.match import DEFAULT_BOT, Match
from tidewright.systems.render.canvas import Canvas
from tidewright.systems.render.gl.renderer import renderer


@pytest.mark.slow
@every_game
def test_what_is_repeated_is_what_would_be_drawn_afresh(game, monkeypatch):
    cached, seen = Canvas.draw_cached, set()

    def checked(canvas, draw, *args, key=None):
        start = len(canvas._items)
        cached(canvas, draw, *args, key=key)
        if draw.__module__.startswith("tidewright.scenes"):
            repeated = canvas._items[start:]
            seen.add(draw.__qualname__)
            del canvas._items[start:]
            draw(canvas, *args)
            assert canvas._items[start:] == repeated, draw

    monkeypatch.setattr(Canvas, "draw_cached", checked)
    with Match(game, 2, [DEFAULT_BOT] * len(game.seats), "numpy") as match:
        tree = match.display_tree
        for _ in range(200):
            for _ in range(12):
                match.step()
            renderer().draw(tree, (160, 90), 1.0, 0.2)
    assert seen
