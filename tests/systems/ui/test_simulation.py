"""Controls reach the simulation through recorded actions, and in no other way."""

import pytest

import tidewright as tw
from tidewright.matches.match import Match
from tidewright.projects.tree_builder import build_tree
from tidewright.systems.replay.reader import Replay
from tidewright.systems.replay.verification import verify


class Mill(tw.Node):
    turns = 0.0
    restarts = 0

    def _decorate(self):
        self.button = tw.Button(text="Restart", action="restart")
        self.slider, self.brake = tw.HSlider(action="wind", value=10), tw.CheckBox(action="brake")
        self.add_child(
            tw.CanvasLayer(children=[tw.VBoxContainer(children=[self.button, self.slider, self.brake])])
        )

    def _physics_process(self, delta):
        self.restarts += tw.Input.is_action_just_pressed("restart")
        if not tw.Input.is_action_pressed("brake"):
            self.turns += tw.Input.get_action_strength("wind")

    def cheat(self):
        self.restarts += 1


GAME = tw.Game("mill", Mill, actions={"restart": ["key:r"], "wind": [], "brake": []})


@pytest.fixture
def tree():
    with build_tree(GAME, 1, "numpy") as made:
        yield made


def test_a_match_steered_by_controls_verifies_and_its_replay_moves_them(tmp_path):
    path = tmp_path / "mill.replay"
    with Match(GAME, 1, ["human"], "numpy", path) as match:
        mill, devices = match.tree.current_scene, tw.VirtualDevices(match.tree)
        for control in (mill.button, mill.slider, mill.button, mill.brake):
            devices.wait(0.5)
            devices.click(control)
        devices.wait(1)
        assert mill.restarts == 2
        assert mill.turns == pytest.approx(60 * 0.1 + 60 * 0.5, abs=120 * 0.003)
        played = match.tree.state_hash()
    with build_tree(GAME, 1, "numpy") as tree:
        tw.VirtualDevices(tree).click(tree.current_scene.button)  # a viewer's click changes nothing
        assert verify(Replay(path), tree) is None
        assert tree.state_hash() == played
        tree.process_frame(0)
        assert (tree.current_scene.slider.value, tree.current_scene.brake.button_pressed) == (50, True)


@pytest.mark.parametrize("deferred", [False, True])
def test_a_handler_that_writes_the_simulation_is_told_to_send_an_action(tree, devices, deferred):
    mill = tree.current_scene
    mill.button.pressed.connect(lambda: mill.cheat(), deferred=deferred, transient=True)
    before = tree.state_hash()
    with pytest.raises(tw.StateError, match=r"restarts of Mill .* control's handler.*tw.Button\(action="):
        devices.click(mill.button)
    assert tree.state_hash() == before


def test_a_handler_may_press_an_action(tree, devices):
    mill = tree.current_scene
    mill.brake.toggled.connect(lambda on: tw.Input.action_press("restart"))
    devices.click(mill.brake)
    tree.step()
    assert mill.restarts == 1


@pytest.mark.parametrize("read", [lambda mill: mill.slider.value, lambda mill: mill.brake.button_pressed])
def test_the_simulation_cannot_read_what_the_player_sets(tree, read):
    class Reader(tw.Node):
        def _physics_process(self, delta):
            read(tree.current_scene)

    tree.root.add_child(Reader())
    with pytest.raises(tw.StateError, match=r"is not recorded.*Give the control an action"):
        tree.step()


def test_a_button_and_a_key_share_an_action(tree, devices):
    devices.press("key:r")
    devices.click(tree.current_scene.button)
    tree.step(2)
    assert tw.Input.is_action_pressed("restart")
    devices.press("mouse:left")
    devices.release("key:r")
    tree.step()
    assert tw.Input.is_action_pressed("restart")
    devices.release("mouse:left")
    tree.step()
    assert (tw.Input.is_action_pressed("restart"), tree.current_scene.restarts) == (False, 1)


def test_a_control_lets_go_when_it_leaves_or_changes_action(tree, devices):
    box = tree.current_scene.brake
    devices.click(box)
    box.action = "restart"
    tree.step(2)
    assert (tw.Input.is_action_pressed("brake"), tw.Input.is_action_pressed("restart")) == (False, True)
    box.free()
    tree.step()
    assert not tw.Input.is_action_pressed("restart")


def test_a_slider_gives_its_ratio_as_the_strength(tree):
    tree.step()
    for value in range(101):
        tree.current_scene.slider.value = value
        tree.step()
        assert tw.Input.get_action_strength("wind") == pytest.approx(value / 100, abs=0.003)


def test_an_unknown_action_is_refused(show):
    with pytest.raises(tw.InvalidValueError, match="Did you mean 'restart'"):
        show(tw.Button(action="restrat"))
