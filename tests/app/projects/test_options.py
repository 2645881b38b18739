import pytest

import tidewright as tw
from tidewright.matches.replays import resume_setup, tree_for
from tidewright.projects.options import LONGEST_FILE, as_recorded, choose_options, with_defaults
from tidewright.systems.replay.reader import Replay

OPTIONS = [
    tw.Option("wind", "Wind", {"on": "On", "off": "Off"}),
    tw.Option("map", "Map", {"bay": "Bay"}, suffix=".toml"),
]


def test_the_first_choice_is_the_default_and_the_tree_has_the_values():
    game = tw.Game("windy", tw.Node, options=OPTIONS)
    with tw.testing.GameRunner(game, options={"wind": "off"}) as runner:
        assert runner.tree.options == {"wind": "off", "map": "bay"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_file_gives_its_text(tmp_path, encoding):
    (tmp_path / "Mine.TOML").write_bytes('name = "Café"\r\n'.encode(encoding))
    assert choose_options(OPTIONS, {"map": tmp_path / "Mine.TOML"})["map"] == 'name = "Café"\n'


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_a_file_in_another_encoding_is_refused(tmp_path, encoding):
    (tmp_path / "mine.toml").write_bytes('name = "Café"'.encode(encoding))
    with pytest.raises(tw.InvalidValueError, match=r"mine\.toml: this is not UTF-8"):
        choose_options(OPTIONS, {"map": tmp_path / "mine.toml"})


def test_bad_choices_name_their_cause(tmp_path):
    (tmp_path / "big.toml").write_bytes(b"#" * (LONGEST_FILE + 1))
    for chosen, cause in (
        ({"wnd": "on"}, "no option 'wnd'.*wind"),
        ({"wind": "gale"}, "on or off, not 'gale'"),
        ({"map": "lake"}, "bay or a .toml file"),
        ({"map": str(tmp_path / "none.toml")}, "There is no file"),
        ({"map": tmp_path / "big.toml"}, "256 KB at most"),
    ):
        with pytest.raises(tw.InvalidValueError, match=cause):
            choose_options(OPTIONS, chosen)


def test_a_replays_value_is_never_taken_for_a_files_name(tmp_path):
    (tmp_path / "private.toml").write_text("secret")
    name = str(tmp_path / "private.toml")
    assert with_defaults(OPTIONS, {"map": name, "gone": "x"}) == {"wind": "on", "map": name}


def test_a_replay_from_before_an_option_takes_its_former_value(tmp_path):
    path, tide = (
        tmp_path / "old.replay",
        tw.Option("tide", "Tide", {"on": "On", "off": "Off"}, formerly="off"),
    )
    with tw.testing.GameRunner(tw.Game("windy", tw.Node), record=path) as runner:
        runner.step(3)
    game, replay = tw.Game("windy", tw.Node, options=[OPTIONS[0], tide]), Replay(path)
    with tree_for(game, replay, "numpy") as tree, resume_setup(game, replay, "numpy").start() as match:
        assert tree.options == match.tree.options == {"wind": "on", "tide": "off"}
    assert choose_options(game.options, {})["tide"] == as_recorded([tide], {"tide": "on"})["tide"] == "on"
    with pytest.raises(tw.InvalidValueError, match="no choice 'low'"):
        tw.Option("tide", "Tide", {"on": "On"}, formerly="low")
