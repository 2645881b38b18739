"""A replay as it is shown: its playback, and the tree that is drawn."""

from __future__ import annotations

from contextlib import AbstractContextManager

from tidewright.ecs.world.schedule import TICK_RATE
from tidewright.projects.game import Game
from tidewright.projects.scene_tree import SceneTree
from tidewright.projects.tree_builder import display_tree_for
from tidewright.systems.replay.playback import Playback
from tidewright.systems.replay.reader import Replay
from tidewright.systems.turns.presenter import Presenter

PAUSE_TICKS = 24
"""Between one command's animations and the next's."""


class MatchPlayback(Playback, AbstractContextManager["MatchPlayback"]):
    unit_ticks = TICK_RATE
    """The ticks that the viewer counts as one: a second, or a command."""

    def __init__(self, replay: Replay, tree: SceneTree) -> None:
        super().__init__(replay, tree)
        self.display_tree = tree

    @property
    def over(self) -> bool:
        """Whether there is nothing more to see."""
        return self.has_shown(self.ticks)

    def has_shown(self, tick: int) -> bool:
        return self.tree.tick >= min(tick, self.ticks)

    def run(self) -> None:
        """Play 1/60 s."""
        self.step()

    def settle(self) -> None:
        """Call after a seek or a step, to bring the display tree to the same moment."""

    def close(self) -> None:
        self.display_tree.close()
        self.tree.close()

    def __exit__(self, *exception: object) -> None:
        self.close()


class TurnPlayback(MatchPlayback):
    """Plays each command when the last has been animated, however long the players took over it."""

    unit_ticks = 1

    def __init__(self, replay: Replay, tree: SceneTree, game: Game) -> None:
        super().__init__(replay, tree)
        players = (replay.header.players + [""] * tree.seats)[: tree.seats]
        self.display_tree = display_tree_for(game, tree, players)
        self._presenter = self.display_tree.world.resource(Presenter)
        self._still_ticks = 0

    def has_shown(self, tick: int) -> bool:
        return super().has_shown(tick) and not self._presenter.busy

    def run(self) -> None:
        self._still_ticks = 0 if self._presenter.busy else self._still_ticks + 1
        if self._still_ticks >= PAUSE_TICKS and not self.ended:
            snapped, self._still_ticks = self.resynchronised, 0
            self.step()
            if self.resynchronised > snapped or not self._presenter.busy:
                self.settle()
        self.display_tree.step()

    def settle(self) -> None:
        self._still_ticks = 0
        self._presenter.jump()
