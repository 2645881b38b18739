import functools
import random

import pytest

import tidewright as tw
from tests.systems.replay import toy
from tidewright.matches.match import Match
from tidewright.projects.tree_builder import build_tree
from tidewright.systems.replay.synctest import sync_test

SEEN = []


class Leaky(tw.Node):
    leak: str = ""
    total: float = 0.0
    memo: float = tw.transient(0.0)

    def _physics_process(self, delta):
        tick = self.get_tree().tick
        if self.leak == "global":
            SEEN.append(1)
            self.total = len(SEEN)
        elif self.leak == "random":
            self.total = random.random()  # slip: ignore
        elif self.leak == "transient":  # written once and read much later, so only a new tree shows it
            self.memo = 1.0 if tick == 0 else self.memo
            self.total += self.memo * (tick >= 70)


class CountingSystem(tw.System):
    count = tw.transient(0)

    def update(self, delta):
        if self.tree.current_scene.leak == "system":
            self.count += 1
            self.tree.current_scene.total = self.count


def first_escape(game):
    with Match(game, 1, ["bot:random"], "numpy") as match:
        fresh = functools.partial(build_tree, game, 1, "numpy")
        return sync_test(match.tree, match.step, fresh, 60) or sync_test(match.tree, match.step, fresh, 60)


@pytest.mark.parametrize(
    ("leak", "tick", "suspect"),
    [
        ("system", 1, "CountingSystem.count"),
        ("global", 1, "test_synctest.SEEN"),
        ("random", 1, "Python's own random module"),
        ("transient", 71, "the transient field memo of Leaky '/root/Leaky'"),
    ],
)
def test_escaped_state_is_named(leak, tick, suspect):
    plugins = [lambda tree: tree.add_system(CountingSystem())]
    escape = first_escape(tw.Game("leaky", lambda: Leaky(leak=leak), plugins=plugins))
    assert escape.tick == tick
    assert escape.detail.startswith("total of entity 2 (/root/Leaky)")
    assert len(escape.suspects) == 1 and escape.suspects[0].endswith(suspect)


def test_a_sound_game_passes():
    assert first_escape(toy.game(toy.pile)) is None
