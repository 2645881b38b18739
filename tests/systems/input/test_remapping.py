import json

import pytest

import tidewright as tw
from tidewright.systems.input.actions import InputPort
from tidewright.systems.input.seating import ControlEvent, Seating


@pytest.fixture
def devices(tree):
    return tw.VirtualDevices(tree)


def on_screen(tree, control):
    tree.root.add_child(tw.CanvasLayer(children=[control]))
    return control


def test_rebinding_replaces_one_device_and_takes_effect_at_once(tree, devices):
    assert tw.Input.get_map().rebind("fire", "key:f") == []
    devices.press("key:space")
    tree.step()
    assert not tw.Input.is_action_pressed("fire")
    devices.press("key:f")
    tree.step()
    assert (tw.Input.is_action_pressed("fire"), tw.Input.get_prompt("fire")) == (True, "F")
    assert "pad:a" in tree.input_map.to_dict()["fire"]


def test_a_conflict_swaps_and_counts_both_halves_of_the_keyboard():
    actions = tw.InputMap({"jump": ["key:w", "pad:a"], "fire": ["key:f", "key2:enter"]})
    assert actions.get_conflicts("jump", "key:enter") == ["fire"]
    assert actions.get_conflicts("jump", "key:w") == []
    assert actions.rebind("jump", "key:f") == ["fire"]
    assert actions.to_dict() == {"jump": ["pad:a", "key:f"], "fire": ["key:w", "key2:enter"]}
    assert actions.rebind("jump", "key:enter") == ["fire"]
    assert actions.to_dict() == {"jump": ["pad:a", "key:enter"], "fire": ["key:w"]}
    actions.reset()
    assert actions.to_dict() == {"jump": ["key:w", "pad:a"], "fire": ["key:f", "key2:enter"]}


def test_bindings_survive_json():
    first, second = tw.InputMap(), tw.InputMap()
    first.rebind("left", "pad:x")
    second.load_dict(json.loads(json.dumps(first.to_dict())))
    assert second.to_dict() == first.to_dict() != tw.InputMap().to_dict()


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"left": ["key:q"], "fier": []}, "Did you mean 'fire'"),
        ({"left": ["key:q"], "fire": ["key:spaec"]}, "Did you mean 'key:space'"),
        ({"fire": 3}, "needs a list"),
        ({"fire": [["key:a"]]}, "unknown control"),
        (["fire"], "a table of actions"),
    ],
)
def test_bad_bindings_change_nothing(data, message):
    actions = tw.InputMap()
    with pytest.raises(tw.InvalidValueError, match=message):
        actions.load_dict(data)
    assert actions.to_dict() == tw.InputMap().to_dict()


def test_a_key_unbound_while_held_does_not_come_back_stuck(tree, devices):
    devices.press("key:a")
    tree.input_map.rebind("left", "key:q")
    devices.release("key:a")
    tree.input_map.reset()
    devices.tap("key:w")
    tree.step(2)
    assert not tw.Input.is_action_pressed("left")


def test_listening_takes_one_firm_press_from_the_game(tree, devices):
    heard = []
    tw.Input.listen(heard.append)
    devices.press("pad:stick_left", 0.3)
    devices.tap("key:f3")
    assert heard == []
    devices.press("pad:stick_left", 0.9)
    devices.press("key:space")
    tree.step()
    assert heard == ["pad:stick_left"]
    assert (tw.Input.is_action_pressed("left"), tw.Input.is_action_pressed("fire")) == (False, True)
    tw.Input.listen(heard.append)
    devices.tap("key:escape")
    assert heard[1:] == [None]


def test_a_player_remaps_with_a_button(tree, devices):
    button, swapped = on_screen(tree, tw.RemapButton(action="fire", device="key2")), []
    button.remapped.connect(swapped.append)
    devices.click(button)
    assert button._caption() == "Press a key"
    devices.tap("pad:x")
    assert button._caption() == "Enter"
    devices.click(button)
    devices.tap("key:up")
    tree.step()
    assert (button._caption(), swapped) == ("Up", [["up"]])
    assert "key2:enter" in tree.input_map.to_dict()["up"]
    assert not tw.Input.is_action_pressed("fire")
    devices.click(button)
    button.free()
    assert tree.world.resource(InputPort).listener is None


def test_a_prompt_follows_the_device_even_inside_a_menu(tree, devices):
    prompt, button = on_screen(tree, tw.ActionPrompt(action="fire")), on_screen(tree, tw.Button())
    labels = []
    for control in ("key:a", "pad:dpad_left", "key:left", "pad:dpad_up", "key:down"):
        devices.tap(control)
        devices.wait(0.02)
        labels.append(prompt._label)
        if len(labels) == 3:
            button.grab_focus()
    assert labels == ["Space", "A", "Enter", "A", "Space"]


def test_a_prompt_names_only_a_device_that_the_seat_has():
    seating = Seating(tw.InputMap({"fire": ["mouse:left", "pad:x"], "go": ["key:w", "key2:up"]}), [0, 1])
    assert [seating.prompt("fire", seat) for seat in range(3)] == ["Click", "", ""]
    seating.set_pads([1])
    assert (seating.prompt("fire", 1), seating.prompt("go", 1)) == ("X", "Up")
    seating.translate(ControlEvent("pad:x", 1.0, 1))
    seating.set_pads([])
    assert seating.prompt("fire", 1) == ""


class Hints(tw.Node):
    cosmetic = True
    seen: list[str] = []

    def fire_key(self):
        return tw.Input.get_prompt("fire")

    def _physics_process(self, delta):
        self.seen.append(self.fire_key())


@pytest.mark.parametrize("ask", [lambda: tw.Input.get_prompt("fire"), tw.Input.get_map, Hints().fire_key])
def test_the_simulation_cannot_read_prompts_even_with_no_devices(tree, ask):
    class Asking(tw.Node):
        def _physics_process(self, delta):
            ask()

    class AskingSystem(tw.System):
        def update(self, delta):
            ask()

    node = tree.root.add_child(Asking())
    with pytest.raises(tw.StateError, match="is not recorded"):
        tree.step()
    node.free()
    tree.add_system(AskingSystem())
    with pytest.raises(tw.StateError, match="is not recorded"):
        tree.step()


def test_a_cosmetic_node_can_read_prompts_in_a_tick(tree, devices):
    hints = tree.root.add_child(Hints())
    tree.step()
    assert hints.seen == ["Space"]


def test_who_may_read_prompts_follows_the_callback_however_it_is_written(tree, devices):
    def logged(method):
        return lambda *arguments: method(*arguments)

    class Caption(tw.Node):
        cosmetic = True
        read = tw.Signal[()]()

        @logged
        def _physics_process(this, delta):
            this.key = tw.Input.get_prompt("fire")
            this.read.emit()

    class Spy(tw.Node):
        def peek(self):
            tw.Input.get_prompt("fire")

    caption, spy = tree.root.add_child(Caption()), tree.root.add_child(Spy())
    tree.step()
    assert caption.key == "Space"
    caption.read.connect(spy.peek)
    with pytest.raises(tw.StateError, match="is not recorded"):
        tree.step()


def test_rumble_reaches_only_the_seats_pad_within_the_drivers_limits(tree):
    seating = tree.world.resource(InputPort).seating = Seating(tree.input_map, [0, 1])
    seating.set_pads([7])
    felt = []
    seating.rumble_pad = lambda *rumble: felt.append(rumble)
    for seat, duration in ((0, 1.0), (1, 0.0), (1, 0.25), (1, 1e6)):
        tw.Input.start_joy_vibration(seat, 0.5, 2.0, duration)
    assert felt == [(7, 0.5, 1.0, 0.25), (7, 0.5, 1.0, 30.0)]


@pytest.mark.parametrize("rumble", [(float("nan"), 0, 1), (0, -1, 1), (1, 1, float("inf"))])
def test_a_bad_rumble_is_refused_even_with_no_pad(tree, rumble):
    with pytest.raises(tw.InvalidValueError, match="A rumble needs"):
        tw.Input.start_joy_vibration(0, *rumble)
