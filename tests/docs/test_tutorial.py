import pytest

import tidewright as tw
from tests.docs.reader import PAGE, Reader


def chase_the_crates(game):
    skiff = game.scene.get_node("Skiff")
    while not game.tree.finished and game.tree.tick < 60 * tw.TICK_RATE:
        if crate := game.tree.get_first_node_in_group("crates"):
            x, y = (crate.position - skiff.position - 0.5 * skiff.linear_velocity).normalized()
            for action, strength in {"right": x, "left": -x, "up": y, "down": -y}.items():
                game.press(action, max(strength, 0))
        game.step(6)


@pytest.mark.slow
def test_the_tutorial_works_as_written_and_its_game_can_be_won_or_lost(tmp_path):
    with Reader(tmp_path) as reader:
        pictures = {f"tutorial-{name}.webp" for name in reader.follow()}
        assert not reader.user.editor.workspace.unsaved
    assert pictures == {file.name for file in (PAGE.parent.parent / "images").glob("tutorial-*")}
    assert "1 passed" in reader.printed and (reader.folder / "out" / "bot.png").exists()

    with tw.testing.GameRunner(reader.folder) as game:
        label = game.scene.get_node("Screen/Score")
        assert label.font_size == 48 and label.position.x < 100
        assert game.scene.get_node("Skiff").salvaged.is_connected(game.scene.get_node("Splash").play)
        chase_the_crates(game)
        assert (game.tree.winner, label.text) == (0, "Crates: 6")
    with tw.testing.GameRunner(reader.folder) as game:
        game.step_until(lambda: game.tree.finished, 60 * tw.TICK_RATE)
        assert game.tree.winner is None and game.scene.score < 6
