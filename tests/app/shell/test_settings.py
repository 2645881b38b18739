import codecs
import tomllib

import pytest

from tidewright.shell.settings import Settings
from tidewright.systems.input.bindings import InputMap
from tidewright.systems.net.addresses import Invitation

MASTER, QUALITY = ("sound", "master"), ("display", "quality")
GOOD = 'version = 1\n[sound]\nmaster = 40\n[display]\nquality = "low"\n'


@pytest.fixture
def path(tmp_path):
    return tmp_path / "settings.toml"


def test_nothing_is_written_until_something_changes(path):
    settings = Settings(path)
    settings[MASTER] = 100
    settings.save()
    assert not path.exists()
    settings[MASTER] = 35
    settings.save()
    assert (Settings(path)[MASTER], tomllib.loads(path.read_text())["version"]) == (35, 1)
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize(
    "content",
    [
        codecs.BOM_UTF8 + GOOD.encode(),
        GOOD.replace("\n", "\r\n").encode(),
        f"# é\n{GOOD}".encode(),
    ],
    ids=["bom", "crlf", "comment"],
)
def test_ordinary_files_are_read(path, content):
    path.write_bytes(content)
    settings = Settings(path)
    assert (settings[MASTER], settings[QUALITY], settings.messages) == (40, "low", [])


def test_a_file_in_another_encoding_is_set_aside_with_the_cause(path):
    path.write_bytes(f"{GOOD}# é".encode("cp1252"))
    (message,) = Settings(path).messages
    assert "settings.toml:6: this is not UTF-8 text" in message


def test_unknown_keys_and_edits_made_meanwhile_are_kept(path):
    path.write_text(GOOD)
    settings = Settings(path)
    settings[MASTER] = 10
    path.write_text(
        f'mine = [1, 2]\n{GOOD}gamma = 2.2\n[controls.gone.solo]\njump = ["key:j"]'.replace("low", "medium")
    )
    settings.save()
    kept = tomllib.loads(path.read_text())
    assert (kept["mine"], kept["display"]["gamma"], kept["controls"]["gone"]) == (
        [1, 2],
        2.2,
        {"solo": {"jump": ["key:j"]}},
    )
    assert (kept["sound"]["master"], settings[QUALITY]) == (10, "medium")


def test_a_newer_version_is_read_and_never_written(path):
    path.write_text(newer := GOOD.replace("version = 1", "version = 2").replace('"low"', "0.25"))
    settings = Settings(path)
    settings["pads", "rumble"] = False
    settings.save()
    assert (settings[MASTER], settings[QUALITY], settings["pads", "rumble"]) == (40, "auto", False)
    assert "newer Tidewright" in settings.messages[0]
    assert [file.read_text() for file in path.parent.iterdir()] == [newer]


@pytest.mark.parametrize(
    ("old", "new", "cause", "quality"),
    [
        ("40", "loud", "line 3", "auto"),
        ("40", "140", "sound.master must be a whole number from 0 to 100.", "low"),
        ("40", "true", "sound.master must be", "low"),
        ("40", "nan", "sound.master must be", "low"),
        ("version = 1", 'version = "one"', "version must be a whole", "low"),
        ("version = 1", "pads.rumble = 1", "pads.rumble must be true or false", "low"),
        ("version = 1", "pads = 3", "pads must be a table", "low"),
        ("version = 1", 'controls.duel.board.fire = ["key:spcae"]', "Did you mean 'key:space'?", "low"),
        ("version = 1", "#" * 300_000, "longer than 256 KB", "auto"),
    ],
    ids=["syntax", "range", "type", "nan", "version", "one for true", "table", "control", "length"],
)
def test_a_broken_file_is_set_aside_whole_and_its_good_values_stay(path, old, new, cause, quality):
    for name in ("settings.broken.toml", "settings.broken-2.toml"):
        path.write_text(broken := GOOD.replace(old, new))
        (message,) = Settings(path).messages
        assert cause in message and name in message
        assert path.with_name(name).read_text() == broken
    assert (Settings(path)[QUALITY], Settings(path).messages) == (quality, [])


@pytest.mark.parametrize("obstacle", ["folder", "file"])
def test_a_file_that_cannot_be_used_leaves_the_settings_working(path, obstacle):
    path.mkdir() if obstacle == "folder" else path.touch()
    settings = Settings(path if obstacle == "folder" else path / "settings.toml")
    settings[MASTER] = 5
    settings.save()
    assert settings[MASTER] == 5 and len(settings.messages) == 1 and "until you quit" in settings.messages[0]


def test_only_changed_controls_are_kept_and_unknown_actions_are_ignored(path):
    path.write_text('[controls.duel.board]\nremoved = ["key:r"]')
    settings, changed, fresh = Settings(path), InputMap(), InputMap()
    changed.rebind("fire", "key2:rshift")
    settings.keep_controls("duel", "board", changed)
    settings.save()
    kept = tomllib.loads(path.read_text())
    assert [list(kept[table]["duel"]["board"]) for table in ("controls", "bindings")] == [
        ["removed"],
        ["fire"],
    ]
    Settings(path).apply_controls("duel", "board", fresh)
    assert fresh.actions == changed.actions


def test_comments_stay_with_their_keys_through_every_save(path):
    path.write_bytes(
        b"# Mine\r\nversion = 1\r\n[sound] # quiet\r\n# at night\r\nmaster = 40 # the baby\r\n"
        b"[controls.duel.realtime]\r\nfire = [\r\n 'key:f', # left hand\r\n]\r\n"
        b'[menu]\r\nhost = \'pc#1\' # upstairs\r\ngame = "a\\"#b"\r\n# The end\r\n'
    )
    settings = Settings(path)
    for volume in (10, 20):
        settings[MASTER], settings["menu", "host"] = volume, None
        settings.save()
    lines = path.read_text().splitlines()
    assert lines[:5] == ["# Mine", "version = 1", "[sound] # quiet", "# at night", "master = 20 # the baby"]
    assert lines[lines.index(" 'key:f', # left hand") - 1] == "fire = ["
    assert "# The end" in lines and lines[-1] == "# upstairs" and Settings(path)["menu", "host"] == ""
    assert (Settings(path)["menu", "game"], Settings(path)["controls", "duel", "realtime", "fire"]) == (
        'a"#b',
        ["key:f"],
    )


@pytest.mark.parametrize(
    "own",
    [
        'a = """x\n# no\n[b]""" # yes',
        "a = '''x\n# no'''' # yes",
        '[["a=b"]] # yes\nc = { d = [1] }',
        "a.b = 1 # yes",
    ],
)
def test_odd_toml_keeps_its_values_and_its_comment(path, own):
    path.write_text(own)
    settings = Settings(path)
    settings[MASTER] = 5
    settings.save()
    assert tomllib.loads(own).items() <= tomllib.loads(path.read_text()).items()
    assert path.read_text().count("# yes") == 1


@pytest.mark.parametrize(
    "own", ['[matches.duel]\nrt.players = ["human"]', 'matches.duel = { rt.players = ["human"] }']
)
def test_a_table_added_beneath_dotted_keys_loses_no_value_or_comment(path, own):
    path.write_text(f"# mine\n{own}")
    settings = Settings(path)
    settings["matches", "duel", "rt", "options", "bouts"] = "3"
    settings.save()
    kept = tomllib.loads(path.read_text())["matches"]
    assert kept == {"duel": {"rt": {"players": ["human"], "options": {"bouts": "3"}}}}
    assert "# mine" in path.read_text()


@pytest.mark.parametrize("controls", [None, ["key:g"]])
def test_comments_outlast_the_value_that_they_were_on(path, controls):
    path.write_text("[bindings.duel.board]\nfire = [\n# above\n'key:f', # mine\n] # mine\n")
    settings = Settings(path)
    for volume in (10, 20):
        settings["bindings", "duel", "board", "fire"], settings[MASTER] = controls, volume
        settings.save()
    kept = path.read_text()
    assert (kept.count("# above"), kept.count("# mine"), kept.count("key:f")) == (1, 2, 0)
    assert Settings(path)["bindings", "duel", "board", "fire"] == controls


def test_a_path_that_is_not_utf8_lasts_for_the_run_and_the_rest_is_saved(path):
    path.write_text('[hosted]\nreplay = "/earlier.replay"\n')
    settings, replay = Settings(path), path.with_name("caf\udce9.replay")
    settings.keep_invitation(replay, Invitation(4000, True))
    for volume in (10, 20):
        settings[MASTER] = volume
        settings.save()
    assert (settings["hosted", "replay"], settings.messages) == (str(replay), [])
    assert Settings(path)[MASTER] == 20
    assert Settings(path)["hosted", "replay"] == "", "the earlier match would open this one's port"
    settings["hosted", "replay"] = "/later.replay"
    settings.save()
    assert settings["hosted", "replay"] == Settings(path)["hosted", "replay"] == "/later.replay"
