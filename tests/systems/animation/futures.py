import tidewright as tw


class Log(tw.Node2D):
    """Notes on which tick things happen. Ticks count from 1."""

    events: list = []
    level: float = 0
    score: int = 0
    text: str = "a"
    tween = None

    def note(self, *what):
        self.events.append((self.get_tree().tick + 1, *what))

    def ticks(self):
        return [event[0] for event in self.events]


def future(tree, ticks):
    hashes = []
    for _ in range(ticks):
        tree.step()
        hashes.append(tree.state_hash())
    return hashes


def assert_same_future(tree, ticks):
    """From now, both this tree when rewound and an empty one must go through the same states."""
    snapshot = tree.snapshot()
    expected = future(tree, ticks)
    with tw.SceneTree(backend="numpy") as empty:
        for other in (tree, empty):
            other.restore(snapshot)
            assert other.state_hash() == snapshot.hash()
            assert future(other, ticks) == expected
