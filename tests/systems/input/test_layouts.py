"""Labels, shortcuts and stored controls on keyboards other than the US one."""

import shutil
import tomllib
from pathlib import Path

import pytest

import tidewright as tw
from tidewright.shell.settings import Settings
from tidewright.systems.input.bindings import InputMap, label_of
from tidewright.systems.input.layout import US_CHARACTERS, Layout, set_layout

US = {key: (character, character.upper()) for key, character in US_CHARACTERS.items()}
AZERTY = US | {
    "q": ("a", "A"), "a": ("q", "Q"), "w": ("z", "Z"), "z": ("w", "W"), "1": ("&", "1"),
    "semicolon": ("m", "M"), "m": (",", "?"), "comma": (";", "."), "period": (":", "/"),
}  # fmt: skip
FRENCH = Layout.of(AZERTY, AZERTY, bool)
RUSSIAN = Layout.of({"w": ("ц", "Ц"), "a": ("ф", "Ф")}, {}, bool)


@pytest.fixture(autouse=True)
def _us_afterwards():
    yield
    set_layout(Layout())


@pytest.mark.parametrize(
    ("key", "typed", "label"),
    [
        ("2", ("é", "2"), "2"),
        ("minus", ("ß", "?"), "ß"),
        ("bracketleft", ("ü", "è"), "Ü"),
        ("apostrophe", ("i", "\u0130"), "\u0130"),
        ("i", ("\u0131", "I"), "I"),
        ("bracketleft", ("", ""), "["),
        ("grave", (" ", ""), "`"),
    ],
)
def test_a_label_is_what_the_cap_would_show(key, typed, label):
    set_layout(Layout.of({key: typed}, {}, bool))
    assert (label_of(f"key:{key}"), label_of(f"key2:{key}")) == (label, label)


def test_a_pads_buttons_keep_their_letters():
    set_layout(FRENCH)
    assert (label_of("key:a"), label_of("pad:a")) == ("Q", "A")


class Skiff(tw.Node2D):
    def _ready(self):
        self.prompt = self.add_child(tw.ActionPrompt(action="up"))
        self.remap = self.add_child(tw.RemapButton(action="up"))

    def _physics_process(self, delta):
        self.position += tw.Input.get_vector() * delta


def test_prompts_follow_a_switch_and_the_simulation_does_not():
    hashes = set()
    for layout, label in ((Layout(), "W"), (FRENCH, "Z"), (RUSSIAN, "Ц")):
        set_layout(Layout())
        with tw.testing.GameRunner(Skiff) as game:
            devices = tw.VirtualDevices(game.tree)
            devices.press("key:w")
            devices.wait(0.1)
            set_layout(layout)
            devices.wait(0.1)
            skiff = game.scene
            assert (tw.Input.get_prompt("up"), skiff.prompt._label, skiff.remap._caption()) == (label,) * 3
            assert skiff.position.y > 0
            hashes.add(game.tree.state_hash())
    assert len(hashes) == 1


@pytest.mark.parametrize(
    ("layout", "key", "text"), [(FRENCH, "q", ""), (FRENCH, "a", "tid"), (RUSSIAN, "a", "")]
)
def test_select_all_is_on_the_letter_a(layout, key, text):
    set_layout(layout)
    with tw.testing.GameRunner(tw.Node) as game:
        edit, devices = game.scene.add_child(tw.LineEdit(text="tide")), tw.VirtualDevices(game.tree)
        edit.grab_focus()
        devices.press("key:lctrl")
        devices.tap(f"key:{key}")
        devices.release("key:lctrl")
        devices.tap("key:backspace")
        assert edit.text == text


def controls(path, layout):
    set_layout(layout)
    input_map = InputMap()
    Settings(path).apply_controls("duel", "realtime", input_map)
    return input_map


@pytest.mark.parametrize(
    ("stored", "layout", "expected"),
    [
        ({"up": "z", "left": "q"}, FRENCH, {"up": "w", "left": "a", "fire": "space"}),
        ({"fire": "m", "up": "comma", "down": "1"}, FRENCH, {"fire": "semicolon", "up": "m", "down": "1"}),
        ({"fire": "period"}, FRENCH, {"fire": "comma", "up": "w"}),
        ({"fire": "z"}, FRENCH, {"fire": "w", "up": "z", "left": "a"}),  # or one key would do both
        ({"fire": "z"}, RUSSIAN, {"fire": "z", "up": "w"}),
        ({"fire": "z"}, Layout(), {"fire": "z", "up": "w"}),
    ],
)
def test_controls_stored_by_letter_stay_on_the_same_keys(tmp_path, stored, layout, expected):
    path = tmp_path / "settings.toml"
    lines = [f'{action} = ["key:{key}", "pad:a"]' for action, key in stored.items()]
    path.write_text(text := "\n".join(["version = 1", "[controls.duel.realtime]", *lines]), encoding="utf-8")
    input_map = controls(path, layout)
    assert {action: input_map.actions[action][0][4:] for action in expected} == expected
    assert all(input_map.actions[action][1] == "pad:a" for action in stored)
    assert path.read_text(encoding="utf-8") == text

    # The next remapping stores positions, which no layout moves again.
    settings = Settings(path)
    input_map.rebind("right", "key:q")
    settings.keep_controls("duel", "realtime", input_map)
    settings.save()
    assert "controls" not in tomllib.loads(path.read_text(encoding="utf-8"))
    for later in (FRENCH, Layout()):
        assert controls(path, later).actions == input_map.actions


def test_the_first_releases_file_follows_its_letter(tmp_path):
    path = shutil.copy(Path(__file__).parents[2] / "fixtures/settings.toml", tmp_path / "settings.toml")
    dvorak = Layout(latin={"f": ("u", "U"), "y": ("f", "F")})
    assert controls(path, dvorak).actions["fire"] == ("key:y", "key2:rshift", "mouse:left", "pad:a")
