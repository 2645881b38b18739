import pytest

import tidewright as tw
from tests.ecs.files.cast import nodes, write
from tidewright.ecs.files.text import SceneError


class Room(tw.Node):
    number: int = 0
    leaves_for: str = ""
    order: str = ""

    def _ready(self):
        if self.leaves_for:
            self.get_tree().change_scene_to_file(self.leaves_for)
            self.add_child(tw.Node())

    def _physics_process(self, delta):
        if self.order:
            self.get_tree().reload_current_scene()
            assert self.get_tree().current_scene is self


@pytest.fixture
def run(tmp_path):
    write(tmp_path, "two.toml", nodes("type = 'Room'; number = 2"))
    write(tmp_path, "loop.toml", nodes("type = 'Room'; leaves_for = 'loop.toml'"))
    return lambda scene, **more: tw.testing.GameRunner(tw.Game("rooms", scene, folder=tmp_path, **more))


def reloaded(game):
    old, game.scene.order, game.scene.number = game.scene, "reload", 99
    game.step()
    assert not tw.is_instance_valid(old)
    return game.scene.number


def test_a_scene_is_changed_by_file_and_reloaded_even_after_a_restore(run):
    with run(Room) as game, run(Room) as other:
        game.tree.change_scene_to_file("res://two.toml")
        assert reloaded(game) == 2
        other.tree.restore(game.tree.snapshot())
        assert reloaded(other) == 2
        other.tree.change_scene_to_packed(tw.load_scene("two.toml"))
        assert other.scene.number == 2


def test_a_main_scene_that_is_no_file_is_made_again_as_the_game_made_it(run):
    with run(lambda: Room(number=7)) as game, run(lambda: Room(number=7)) as other:
        first = game.tree.snapshot()
        assert [reloaded(game), reloaded(game)] == [7, 7]
        for state in (game.tree.snapshot(), first):
            other.tree.restore(state)
            assert reloaded(other) == 7
        game.tree.change_scene(Room(number=3))
        with pytest.raises(tw.InvalidValueError, match=r"write change_scene\(Room\(...\)\)"):
            game.tree.reload_current_scene()


def test_the_opening_scene_or_an_autoload_may_go_elsewhere_at_once(run):
    with run(lambda: Room(leaves_for="two.toml")) as game:
        assert game.scene.number == 2 and len(game.tree.root.get_children()) == 1
    with run(Room, autoloads=[lambda: Room("Auto", leaves_for="two.toml")]) as game:
        assert game.scene.number == 2
    with pytest.raises(tw.StateError, match="Each scene changes to another"):
        run("loop.toml")


def test_a_mistake_leaves_the_scene_as_it_is(run):
    with run(Room) as game:
        with pytest.raises(SceneError, match=r"tow\.toml"):
            game.tree.change_scene_to_file("tow.toml")
        with pytest.raises(tw.InvalidValueError, match=r"needs a tw\.PackedScene"):
            game.tree.change_scene_to_packed("two.toml")
        assert game.scene.number == 0
