import random

import pytest

import tidewright as tw
from tidewright.systems.input.actions import ActionState
from tidewright.systems.ui.gui import gui_of
from tidewright.systems.ui.menu import Menu


def held(tree):
    tree.step()
    return {action for _, action in tree.world.resource(ActionState).held}


def focused(tree):
    return getattr(gui_of(tree).focus, "text", None)


def count(signal):
    calls = []
    signal.connect(lambda *values: calls.append(values))
    return calls


@pytest.fixture
def keypad(show):
    buttons = [tw.Button(text=str(number)) for number in range(9)]
    show(tw.GridContainer(columns=3, anchors_preset="center", children=buttons))
    return buttons


@pytest.mark.parametrize("prefix", ["key:", "pad:dpad_", "pad:stick_"])
def test_directions_move_focus_spatially_and_skip_the_disabled(tree, devices, keypad, prefix):
    keypad[0].grab_focus()
    keypad[5].disabled = True
    path = []
    for way in ("up", "right", "right", "down", "left", "up", "left"):
        devices.tap(prefix + way)
        path.append(focused(tree))
    assert "".join(path) == "0128743"


def test_tab_borrows_focus_and_escape_gives_it_back(tree, devices, keypad):
    devices.tap("key:tab", "key:tab")
    assert focused(tree) == "1"
    devices.press("key:lshift")
    devices.tap("key:tab", "key:tab")
    assert focused(tree) == "8"
    devices.tap("key:escape")
    devices.press("key:left")
    assert (focused(tree), held(tree)) == (None, {"left"})


def test_tab_is_left_to_a_game_that_uses_it(tree, devices, keypad):
    tree.input_map.bind("map", ["key:tab"])
    devices.press("key:tab")
    assert (focused(tree), held(tree)) == (None, {"map"})


def test_a_held_stick_repeats_after_a_delay_and_stops_when_unplugged(tree, show, devices):
    slider = show(tw.HSlider())
    slider.grab_focus()
    for strength in (0.3, 0.6, 0.9, 0.55):
        devices.press("pad:stick_right", strength)
    devices.wait(0.3)
    assert (slider.value, held(tree)) == (1, set())
    devices.wait(0.5)
    assert slider.value in (6, 7)
    gui_of(tree).release_all(but_pads=[])
    before = slider.value
    devices.wait(0.5)
    assert slider.value == before


@pytest.mark.parametrize("control", ["key:enter", "key:space", "pad:a"])
def test_accept_presses_the_focused_button_even_while_paused(tree, devices, keypad, control):
    tree.paused, presses = True, count(keypad[4].pressed)
    keypad[4].grab_focus()
    devices.press(control)
    assert (presses, held(tree)) == ([], set())
    devices.release(control)
    assert presses == [()]


def test_a_click_on_a_hud_button_neither_fires_nor_takes_the_keys(tree, devices, keypad):
    presses = count(keypad[0].pressed)
    devices.move_mouse(keypad[0])
    devices.press("mouse:left")
    assert held(tree) == set()
    devices.release("mouse:left")
    devices.press("key:space")
    assert (len(presses), held(tree)) == (1, {"fire"})


def test_clicks_pass_labels_but_not_panels_and_go_to_the_front(tree, show, devices):
    back, front, label = (
        tw.Button(text="Back"),
        tw.Button(text="Front"),
        tw.Label(text="Hi", position=(600, 300)),
    )
    show(front, back, label, tw.Panel(position=(200, 200), size=(50, 50)))
    front.z_index, presses = 1, count(front.pressed)
    devices.click(back)
    assert presses == [()]
    for place, expected in (((220, 220), set()), (label, {"fire"})):
        devices.move_mouse(place)
        devices.press("mouse:left")
        assert held(tree) == expected
        devices.release("mouse:left")


def test_sliding_off_a_button_cancels_it_and_a_disabled_one_does_nothing(devices, keypad):
    presses = count(keypad[0].pressed)
    devices.move_mouse(keypad[0])
    devices.press("mouse:left")
    devices.move_mouse(keypad[1])
    devices.release("mouse:left")
    keypad[0].disabled = True
    devices.click(keypad[0])
    assert presses == []


def test_hover_moves_focus_in_a_menu(tree, devices, keypad):
    entered, exited = count(keypad[7].mouse_entered), count(keypad[7].mouse_exited)
    keypad[0].grab_focus()
    devices.move_mouse(keypad[7])
    devices.click((5, 5))
    assert (focused(tree), entered, exited) == ("7", [()], [()])


def test_a_button_that_disables_itself_hands_focus_on(tree, devices, keypad):
    keypad[0].pressed.connect(lambda: setattr(keypad[0], "disabled", True))
    keypad[0].grab_focus()
    devices.tap("pad:a")
    devices.wait(0.05)
    assert focused(tree) == "3"


def test_a_handler_may_free_its_button(devices, keypad):
    for button, signal in zip(keypad, ("button_down", "button_up", "toggled", "pressed"), strict=False):
        button.toggle_mode = True
        getattr(button, signal).connect(lambda *_, button=button: button.free())
        devices.click(button)
        assert not tw.is_instance_valid(button)


def test_a_key_held_before_focus_arrives_still_ends(tree, devices, keypad):
    devices.press("key:left")
    keypad[4].grab_focus()
    assert held(tree) == {"left"}
    devices.release("key:left")
    assert (focused(tree), held(tree)) == ("4", set())


@pytest.mark.parametrize("seed", range(8))
def test_no_run_of_events_leaves_an_action_stuck(tree, show, devices, seed):
    rng = random.Random(seed)
    controls = [tw.Button(text="Go", action="fire"), tw.LineEdit(), tw.HSlider(), tw.Button(action="left")]
    column = show(tw.VBoxContainer(children=controls))
    names = ["key:left", "key:a", "key:space", "key:tab", "key:escape", "mouse:left", "pad:a", "pad:stick_up"]
    seen = set()
    for _ in range(300):
        control, name = rng.choice(controls), rng.choice(names)
        match rng.randrange(8):
            case 0:
                devices.move_mouse(rng.choice([control, (900, 500)]))
            case 1:
                rng.choice([control.grab_focus, control.release_focus])()
            case 2:
                control.visible = rng.random() < 0.8
            case 3:
                column.remove_child(control)
                column.add_child(control)
            case _:
                devices.press(name, rng.choice([0, 0.15, 0.3, 0.9] if "stick" in name else [0, 1]))
        seen |= held(tree)
    for name in names:
        devices.release(name)
    assert {"fire", "left"} <= seen
    assert held(tree) == set()


def test_a_slider_drags_steps_and_turns(show, devices):
    slider = show(tw.HSlider(value=150, min_value=100, max_value=200, step=10, size=(222, 0)))
    changes = count(slider.value_changed)
    devices.move_mouse((51, 10))
    devices.press("mouse:left")
    devices.move_mouse((900, 600))
    devices.release("mouse:left")
    devices.move_mouse(slider)
    devices.tap("mouse:wheel_up", "mouse:wheel_down")
    slider.grab_focus()
    devices.tap("key:left", "key:home")
    assert changes == [(120,), (200,), (190,), (180,), (100,)]


def test_a_check_box_toggles(show, devices):
    box = show(tw.CheckBox(text="Foam"))
    changes = count(box.toggled)
    devices.click(box)
    devices.click(box)
    box.set_pressed_no_signal(True)
    assert (changes, box.button_pressed) == ([(True,), (False,)], True)


def test_a_line_edit_takes_the_keyboard_and_edits(tree, show, devices):
    edit = show(tw.LineEdit(max_length=8))
    submitted = count(edit.text_submitted)
    devices.click(edit)
    devices.press("key:a")
    devices.type_text("abçdefghij")
    assert (edit.text, held(tree)) == ("abçdefgh", set())
    devices.release("key:a")
    devices.tap("key:backspace", "key:home", "key:delete")
    devices.press("key:lshift")
    devices.tap("key:right", "key:right")
    devices.release("key:lshift")
    devices.press("key:lctrl")
    devices.tap("key:x", "key:end", "key:v")
    devices.release("key:lctrl")
    devices.tap("key:space", "key:enter")
    assert submitted == [("defgbç",)]
    devices.click((600, 600))
    devices.press("key:a")
    assert "left" in held(tree)


def test_scrolling_by_wheel_bar_and_focus(tree, show, devices):
    buttons = [tw.Button(text=str(number)) for number in range(20)]
    below = tw.Button(text="Done")
    scroll = tw.ScrollContainer(custom_minimum_size=(300, 200), children=[tw.VBoxContainer(children=buttons)])
    show(tw.VBoxContainer(position=(100, 300), children=[scroll, below]))
    hidden = count(buttons[6].pressed)
    devices.click(buttons[6])
    devices.move_mouse(scroll)
    devices.tap("mouse:wheel_down")
    assert (hidden, scroll.scroll_vertical) == ([], 54)
    devices.click((397, 357))
    assert scroll.scroll_vertical == 20 * 56 - 10 - 200
    buttons[0].grab_focus()
    for button in buttons:
        assert button.has_focus()
        assert scroll.get_global_rect().has_point(button.get_global_rect().position)
        devices.tap("key:down")
    assert below.has_focus()


def test_a_menu_wraps_keeps_focus_to_itself_and_gives_it_back(tree, show, devices, keypad):
    keypad[4].grab_focus()
    chosen = []
    menu = show(Menu("Paused", [(name, lambda name=name: chosen.append(name)) for name in "ABC"]))
    devices.tap("key:up", "key:enter", "key:tab", "key:left", "key:s", "pad:a")
    devices.move_mouse((640, 406))
    for _ in range(2):  # a press that is reported twice counts once
        devices.press("mouse:left")
    assert chosen == ["C", "B", "A"]
    menu.free()
    assert keypad[4].has_focus()
