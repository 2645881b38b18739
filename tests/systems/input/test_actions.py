import pytest

import tidewright as tw
from tidewright.systems.input.bindings import InputMap
from tidewright.systems.input.seating import ControlEvent, Seating


def states():
    checks = (tw.Input.is_action_just_pressed, tw.Input.is_action_pressed, tw.Input.is_action_just_released)
    return [check("fire") for check in checks]


def test_just_pressed_and_just_released_last_one_tick(tree):
    seen = []
    for change in (tw.Input.action_press, None, tw.Input.action_release, None):
        if change:
            change("fire")
        tree.step()
        seen.append(states())
    assert seen == [[True, True, False], [False, True, False], [False, False, True], [False, False, False]]


def test_a_tap_shorter_than_a_tick_counts(tree):
    tw.Input.action_press("fire")
    tw.Input.action_release("fire")
    tree.step()
    assert states() == [True, True, True]
    tree.step()
    assert states() == [False, False, False]


def test_seats_are_separate(tree):
    tw.Input.action_press("fire", seat=1)
    tree.step()
    assert [tw.Input.is_action_pressed("fire", seat) for seat in (0, 1)] == [False, True]


@pytest.mark.parametrize(
    ("right", "up", "expected"), [(0.125, 0.125, (0, 0)), (0.6, 0, (0.5, 0)), (1, 1, (0.7071, 0.7071))]
)
def test_get_vector_has_a_round_dead_zone(tree, right, up, expected):
    tw.Input.action_press("right", right)
    tw.Input.action_press("up", up)
    tree.step()
    assert tw.Input.get_vector("left", "right", "down", "up") == pytest.approx(expected, abs=0.003)


def test_a_handled_event_goes_no_further(tree):
    seen = []

    class Listener(tw.Node):
        def _input(self, event):
            if event.is_action_pressed("left"):
                self.get_tree().set_input_as_handled()

        def _unhandled_input(self, event):
            seen.append(event.action)

    tree.root.add_child(Listener())
    tw.Input.action_press("left")
    tw.Input.action_press("fire")
    tree.step()
    assert seen == ["fire"]


def test_unknown_actions_and_controls_suggest_a_name(tree):
    with pytest.raises(tw.InvalidValueError, match="Did you mean 'fire'"):
        tw.Input.is_action_pressed("fier")
    with pytest.raises(tw.InvalidValueError, match="Did you mean 'key:space'"):
        tw.SceneTree(actions={"jump": ["key:spacebar"]})


def translated(seating, *events):
    made = [made for event in events for made in seating.translate(ControlEvent(*event))]
    return [(event.seat, event.action, event.strength) for event in made]


def test_two_players_share_a_keyboard_and_one_has_all_of_it():
    keys = ("key:a", 1), ("key:right", 1)
    assert translated(Seating(InputMap(), [0, 1]), *keys) == [(0, "left", 1), (1, "right", 1)]
    assert translated(Seating(InputMap(), [1]), *keys) == [(1, "left", 1), (1, "right", 1)]
    assert translated(Seating(InputMap(), []), *keys) == []


def test_an_action_holds_until_its_last_control_is_released():
    events = ("key:space", 1), ("mouse:left", 1), ("key:space", 0), ("mouse:left", 0)
    assert translated(Seating(InputMap(), [0]), *events) == [(0, "fire", 1), (0, "fire", 0)]
