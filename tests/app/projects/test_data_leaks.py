"""User data that would reach the simulation through a field is refused, whether or not any is stored."""

import pytest

import tidewright as tw

KEPT = tw.UserData("kept")


def read_kept():
    return KEPT.load() or {}


class Memory(tw.Node):
    cosmetic = True

    def _ready(self):
        self.direct = KEPT.load() or 0
        data = read_kept()
        self.level, self.lives = data.get("level", 1), data.get("lives", 3)
        self.doubled = 2 * self.level
        self.label = self.add_child(tw.Label(text=str(self.direct)))
        self.flashes = 0

    def get_level(self):
        return self.level

    def show_result(self, points):
        self.label.text = "Best" if points > self.get_level() else ""


def runner(callback, use):
    kind = type("Reader", (tw.Node,), {callback: lambda self, *_: use(self.get_node("/root/Memory"))})
    return tw.testing.GameRunner(tw.Game("leak", kind, autoloads=[Memory]))


@pytest.mark.parametrize("callback", ["_ready", "_physics_process"])
@pytest.mark.parametrize(
    "use",
    [lambda m: m.direct, lambda m: m.lives, lambda m: m.doubled, lambda m: m.get_level()],
    ids=["direct", "unpacked", "worked out", "getter"],
)
def test_the_simulation_cannot_read_it_from_a_cosmetic_node(callback, use):
    words = r"Memory\.\w+ holds user data.*tw\.Progress"
    with pytest.raises(tw.StateError, match=words), runner(callback, use) as game:
        game.step()


def test_what_is_only_for_show_still_works():
    def use(memory):
        memory.flashes += 1
        memory.label.text = "Hit"
        memory.show_result(5)

    with runner("_physics_process", use) as game:
        game.step(2)
        memory = game.tree.root.get_node("Memory")
        assert (memory.flashes, memory.level, memory.label.text) == (2, 1, "Best")
    with runner("_process", lambda memory: memory.level) as game:
        game.step()


def test_a_simulated_node_cannot_keep_it_from_its_ready():
    class Hoarder(tw.Node):
        def _ready(self):
            self.coins = KEPT.load() or 0

    class Shower(tw.Node):
        best: int = tw.transient(0)

        def _ready(self):
            self.best = KEPT.load() or 0
            self.label = self.add_child(tw.Label(text=str(self.best)))

    with pytest.raises(tw.StateError, match=r"Hoarder\.coins holds user data"):
        tw.testing.GameRunner(Hoarder)
    tw.testing.GameRunner(Shower).close()
