"""A game that is cheap to simulate, with a pile of crates whose contacts a restore must bring back."""

import tidewright as tw
from tidewright.matches.match import Match
from tidewright.projects.tree_builder import build_tree
from tidewright.systems.replay.playback import Playback
from tidewright.systems.replay.reader import Replay
from tidewright.systems.replay.verification import verify

SPEED = 3.0
BOTS = ["bot:random", "bot:random"]


class Tally(tw.Node):
    place: float = 0.0
    ends_at: int = 0
    fails_at: int = -1
    lapped = tw.Signal[()]()

    def _physics_process(self, delta):
        tree = self.get_tree()
        self.place += (
            (tw.Input.get_axis("left", "right") + tw.Input.get_axis("left", "right", 1)) * SPEED * delta
        )
        if tree.tick == self.fails_at:
            self.fails_at = -1
            raise ZeroDivisionError("a bug in the game")
        if tree.tick % 100 == 99:
            self.lapped.emit()
        if tree.tick == 149:
            tw.mark_event("Half time")
        if tree.tick + 1 == self.ends_at:
            tree.finish(1)


def pile():
    floor = tw.StaticBody2D(position=(5, 0), shape=tw.RectangleShape2D((20, 1)))
    crates = [tw.RigidBody2D(position=(5 + 0.2 * (n % 2), 1.05 + 1.1 * n), bounce=0.2) for n in range(5)]
    return Tally(children=[floor, *crates])


def game(scene=Tally, **fields):
    maker = (lambda: scene(**fields)) if fields else scene
    return tw.Game("toy", maker, title="Toy", seats=("One", "Two"))


GAME = game()


def record(path, ticks, game=GAME):
    """Returns the hash of every tick."""
    with Match(game, 1, BOTS[: len(game.seats)], "numpy", path) as match:
        hashes = [match.tree.state_hash()]
        while match.tree.tick < ticks and not match.tree.finished:
            match.step()
            hashes.append(match.tree.state_hash())
    return hashes


def playback(path, game=GAME):
    replay = Replay(path)
    return Playback(replay, build_tree(game, replay.header.seed, "numpy"))


def difference(path, game=GAME):
    replay = Replay(path)
    with build_tree(game, replay.header.seed, "numpy") as tree:
        return verify(replay, tree)
