"""No way of running a match loses a player's progress, or breaks a replay."""

import contextlib
import dataclasses
import enum
import json
import math
import shutil
from pathlib import Path

import numpy as np
import pytest

import tidewright as tw
from tests.app.shell.monkey import fence_in
from tests.app.shell.toys import CRATES
from tests.systems.net.sitting import Sitting
from tidewright.cli import main
from tidewright.matches.match import Match
from tidewright.matches.replays import Setup, game_finder, open_replay, resume_setup, tree_for
from tidewright.projects import progress_file
from tidewright.projects.catalog import find_game
from tidewright.projects.user_data import data_folder
from tidewright.systems.input.events import action_event
from tidewright.systems.replay.reader import Replay
from tidewright.systems.replay.verification import verify

FIXTURE = Path(__file__).parents[2] / "fixtures" / "purse"


@tw.saved()
class Hat(enum.Enum):
    NONE, STRAW = 0, 1


class Purse(tw.Progress):
    coins: int = 0
    keys: set[str] = set()
    best: dict[int, float] = {}
    log = []
    seconds = 0
    camp: tw.Vector2 | None = None
    hat: Hat = Hat.NONE
    cache: dict = tw.transient({})


class Quay(tw.Node2D):
    reloads: int = 0

    def _ready(self):
        self.purse = self.get_node("/root/Purse")
        self.keys = self.purse.keys
        self.purse.loaded.connect(self.on_loaded)
        for _ in range(self.purse.coins % 4):  # so the very shape of tick 0 depends on it
            self.add_child(tw.Node2D())

    def on_loaded(self):
        self.reloads += 1

    def _physics_process(self, delta):
        self.purse.coins += tw.Input.is_action_just_pressed("fire")
        self.position += (self.purse.coins, 0)


GAME = tw.Game("quay", Quay, autoloads=[Purse], tutorial=tw.Tutorial(lambda coach: iter([]), "human"))


def file(version=1):
    return data_folder("quay") / f"progress.{version}.json"


def stored(version=1):
    return json.loads(file(version).read_text())


def store(text):
    file().parent.mkdir(parents=True, exist_ok=True)
    file().write_text(text if isinstance(text, str) else json.dumps(text), encoding="utf-8")


def purse(match):
    return match.display_tree.root.get_node("Purse")


def play(match, coins=0, ticks=0):
    for _ in range(coins):
        match.send([action_event(0, "fire", 1.0), action_event(0, "fire", 0.0)])
        match.step()
        match.step()
    for _ in range(ticks):
        match.step()


def start(game=GAME):
    return Setup(game, ["human"], backend="numpy").start()


def played(coins=0, ticks=0):
    with start() as match:
        play(match, coins, ticks)
    return match.recorder.path


def resumed(path, game=GAME, **where):
    return resume_setup(game, Replay(path), "numpy", **where).start()


def difference(path, game=GAME):
    with tree_for(game, Replay(path), "numpy") as tree:
        return verify(Replay(path), tree)


def test_every_kind_of_value_reaches_the_next_match_and_its_replay():
    values = {
        "coins": np.int64(7),
        "keys": {"cellar", "Zoë"},
        "best": {2: math.inf, 1: 0.1 + 0.2},
        "log": [{"$": 1}, (1, "a"), {"b": None, "a": [True]}],
        "seconds": 2.5,
        "camp": tw.Vector2(3, 4),
        "hat": Hat.STRAW,
    }
    with start() as match:
        for name, value in (values | {"cache": {1: 2}}).items():
            setattr(purse(match), name, value)
    with start() as match:
        assert {name: getattr(purse(match), name) for name in values} == values
        assert list(purse(match).best) == [2, 1] and type(purse(match).camp) is tw.Vector2
        assert purse(match).cache == {} and len(match.tree.current_scene.get_children()) == 3
        play(match, 1, 70)
    file().unlink()
    assert difference(match.recorder.path) is None


def test_a_replay_is_watched_and_sought_as_it_was_played_and_writes_nothing():
    played(2)
    path = played(3, 320)
    played(4)
    before = file().read_bytes()
    with open_replay(path, "numpy", game_finder(known=GAME))[1] as playback:
        assert purse(playback).coins == 2
        for tick, coins in ((326, 5), (1, 3), (310, 5), (0, 2)):
            playback.seek(tick)
            assert purse(playback).coins == coins
        while not playback.ended:
            playback.step()
        assert playback.notes() == []
    assert file().read_bytes() == before and stored()["coins"] == 9


def test_a_continued_match_takes_the_newer_progress_and_its_replay_still_verifies():
    path = played(2, 40)
    with start() as other:
        play(other, 5)
        purse(other).keys.add("tower")
    with resumed(path):
        pass  # no tick, so the next jump is at the same one
    played(1)
    with resumed(path) as match:
        scene = match.tree.current_scene
        assert (purse(match).coins, scene.keys, scene.reloads) == (8, {"tower"}, 2)
        assert scene.keys is purse(match).keys
        play(match, 1, 70)
    assert stored()["coins"] == 9
    assert difference(path) is None
    with open_replay(path, "numpy", game_finder(known=GAME))[1] as playback:
        for tick, coins in ((43, 2), (50, 9), (10, 2), (44, 8)):
            playback.seek(tick)
            assert purse(playback).coins == coins


def test_a_continued_match_counts_nothing_twice_and_brings_back_a_lost_file():
    path = played(3, 10)
    with resumed(path) as match:
        assert (purse(match).coins, match.tree.current_scene.reloads) == (3, 0)
    assert not Replay(path).jumps.offsets
    file().unlink()
    with resumed(path):
        pass
    assert stored()["coins"] == 3


@pytest.mark.parametrize("where", [{"seat": 0}, {"tick": 3}, {"tick": 3, "seat": 0}], ids=str)
def test_a_take_over_or_a_rewind_has_the_replay_s_progress_and_never_saves_even_when_continued(where):
    path = played(2)
    played(5)
    with resumed(path, **where) as match:
        assert purse(match).coins == 2 and "leaves your progress" in match.notice
        play(match, 1)
    for coins in (3, 4):
        with resumed(match.recorder.path) as match:
            assert purse(match).coins == coins
            play(match, 1)
    assert stored()["coins"] == 7
    assert difference(match.recorder.path) is None


def test_bots_tutorials_and_tests_never_save():
    played(2)
    for begin, coins in (
        (Setup(GAME, ["bot:random"]).start, 2),
        (lambda: Match(GAME, 1, ["bot:random"]), 0),
        (Setup(GAME, ["human"], tutorial=True).start, 0),
        (lambda: tw.testing.GameRunner(GAME)._match, 0),
    ):
        with begin() as match:
            assert purse(match).coins == coins
            purse(match).coins = 50
            play(match, ticks=31)
    assert stored()["coins"] == 2


def test_a_test_can_begin_with_any_progress(tmp_path):
    with tw.testing.GameRunner(GAME, progress={"coins": 6}, record=tmp_path / "a.replay") as game:
        game.step(61)
        assert game.scene.position.x == 6 * 61
    assert difference(tmp_path / "a.replay") is None
    with pytest.raises(tw.InvalidValueError, match="Did you mean 'coins'"):
        tw.testing.GameRunner(GAME, progress={"coin": 6})
    with pytest.raises(tw.InvalidValueError, match="among its autoloads"):
        tw.testing.GameRunner(tw.Node, progress={"coins": 6})


def test_the_file_is_never_behind_the_save_and_is_written_twice_a_second_at_most(monkeypatch):
    writes, write = [], progress_file.write_whole
    monkeypatch.setattr(progress_file, "write_whole", lambda *args: writes.append(write(*args)))
    with start() as match:
        play(match, ticks=5)
        assert not file().exists()
        for _ in range(115):
            purse(match).seconds += 1
            match.step()
            if match.tree.tick == 6 or match.tree.tick % 30 == 0:
                assert stored()["seconds"] == purse(match).seconds
        assert len(writes) == 5


def test_two_windows_follow_each_other_and_both_replays_verify():
    with start() as one, start() as two:
        play(one, 3, 30)
        play(two, 2, 30)
        play(one, 1, 30)
        assert purse(one).coins == 6
    assert stored()["coins"] == 6
    assert [difference(match.recorder.path) for match in (one, two)] == [None, None]


def test_two_windows_that_change_the_same_fields_at_once_keep_the_most_of_each():
    store({"coins": 10, "best": {"$": ["dict", [1, 60.0]]}, "log": ["a"], "keys": {"$": ["set", "old"]}})
    with start() as one, start() as two:
        for match, coins, time, word in ((one, 11, 50.0, "b"), (two, 40, 55.0, "c")):
            purse(match).coins, purse(match).best[1], purse(match).best[coins] = coins, time, 1.0
            purse(match).log.append(word)
            purse(match).keys.add(word)
        purse(two).keys.remove("old")
    with start() as match:
        kept = purse(match)
        assert (kept.coins, kept.best, kept.keys) == (40, {1: 50.0, 11: 1.0, 40: 1.0}, {"b", "c"})
        assert sorted(kept.log) == ["a", "b", "c"]


def test_a_write_that_fails_halfway_leaves_the_file_and_is_tried_again(monkeypatch, capsys):
    played(2)

    def half(path, data):
        path.write_text(data[:5].decode())
        raise OSError(28, "No space left on device")

    with start() as match:
        with monkeypatch.context() as patch:
            patch.setattr(Path, "write_bytes", half)
            play(match, 1, 60)
        assert stored()["coins"] == 2 and capsys.readouterr().err.count("No space") == 1
        play(match, ticks=30)
        assert stored()["coins"] == 3


DAMAGE = ["", '{"coins": 3', "[]", "\0\0\0", "[" * 9999, '{"coins": "lots"}', '{"coins": {"$": ["node", 1]}}']


@pytest.mark.parametrize("text", DAMAGE, ids=lambda text: repr(text[:20]))
@pytest.mark.parametrize("continued", [False, True])
def test_a_damaged_file_is_kept_and_its_backup_stands_in(text, continued, capsys):
    path = played(1)
    played(2)
    store(text)
    with resumed(path) if continued else start() as match:
        assert purse(match).coins == 3
    assert "is damaged" in capsys.readouterr().err
    assert stored()["coins"] == 3 and file().with_suffix(".broken").read_text() == text


def test_damage_during_a_match_is_mended_from_the_match():
    played(1)
    with start() as match:
        play(match, 2, 30)
        store("{")
        play(match, ticks=2)
        assert purse(match).coins == 3
    assert stored()["coins"] == 3


def test_a_hand_edit_is_taken_and_the_keys_of_other_versions_stay():
    store('\ufeff{"coins": 5, "gems": {"$": ["enum", "Gem", 1]}, "keys": [1], "process_mode": 4}')
    with start() as match:
        assert (purse(match).coins, purse(match).keys) == (5, set())
        assert purse(match).process_mode == tw.ProcessMode.INHERIT
        play(match, 1)
    assert (stored()["coins"], stored()["gems"]) == (6, {"$": ["enum", "Gem", 1]})
    assert difference(match.recorder.path) is None


def later_game(migrate):
    body = {"__annotations__": {"pence": int}, "pence": 0, "_migrate": classmethod(migrate)}
    kind = type("Wallet", (tw.Progress,), body, version=2)
    return tw.Game("quay", tw.Node, autoloads=[lambda: kind("Purse")])


def test_a_later_version_migrates_and_leaves_the_earlier_one_its_file():
    played(2)
    game = later_game(lambda cls, fields, version: fields.update(pence=fields.pop("coins") * 100))
    for pence in (200, 201):
        with start(game) as match:
            assert purse(match).pence == pence
            purse(match).pence += 1
    played(1)
    assert (stored(1)["coins"], stored(2)) == (3, {"pence": 202})


def test_a_migration_that_raises_hides_nothing():
    played(2)
    with pytest.raises(tw.InvalidValueError, match=r"progress.1.json: Wallet._migrate raised KeyError"):
        start(later_game(lambda cls, fields, version: fields["gold"]))
    assert not file(2).exists()


def test_a_save_from_before_the_game_had_progress_goes_on_with_the_player_s():
    before = tw.Game("quay", tw.Node)
    with start(before) as match:
        play(match, ticks=5)
    played(3)
    with resumed(match.recorder.path, dataclasses.replace(before, autoloads=[Purse])) as match:
        assert purse(match).coins == 3
        purse(match).coins += 1
    assert stored()["coins"] == 4


def test_a_table_keeps_its_player_s_progress_out_of_the_replay():
    game = dataclasses.replace(CRATES, name="quay", autoloads=[Purse])
    store({"coins": 1})
    with Setup(game, ["human", "bot:easy"]).start() as match:
        purse(match).coins += 1
        match.step()
        assert stored()["coins"] == 2
    path = match.recorder.path
    assert Replay(path).header.progress == {} and difference(path, game) is None
    for where, coins in (({"seat": 1}, 2), ({}, 3)):
        with resumed(path, game, **where) as match:
            purse(match).coins += 1
        assert stored()["coins"] == coins


def test_a_guest_keeps_its_own_progress(tmp_path, monkeypatch):
    fence_in(monkeypatch)
    game = dataclasses.replace(CRATES, name="quay", autoloads=[Purse])
    store({"coins": 1})
    with contextlib.closing(Sitting(game, ["bot:easy", "remote"], tmp_path)) as host:
        purse(host.join(1)).coins += 1
        purse(host.match).coins = 50
    assert stored()["coins"] == 2


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        ("coins", 1.5, "Purse.coins: its type is int"),
        ("log", [np.zeros(3)], "Purse.log: it holds an array"),
        ("log", [print], "Purse.log: it holds a builtin"),
        ("log", ["x" * 10**6], "more than 1,000,000 bytes"),
    ],
    ids=["type", "array", "function", "size"],
)
def test_a_value_that_cannot_be_kept_is_named_and_the_rest_is_stored(name, value, words, tmp_path):
    for folder in (None, tmp_path):
        with tw.testing.GameRunner(GAME, user_data=folder) as game:
            game.scene.purse.seconds = 4
            setattr(game.scene.purse, name, value)
            with pytest.raises(tw.StateError, match=words):
                game.step()
    assert json.loads((tmp_path / "progress.1.json").read_text())["seconds"] == 4


def test_mistakes_that_would_lose_progress_are_refused():
    class Named(tw.Progress):
        name: str = ""

    class Ready(tw.Progress):
        ready = False

    class Blank(tw.Progress):
        level: int

    for autoloads, scene, words in (
        ([], Purse, "list it in `autoloads`"),
        ([Purse, Purse], tw.Node, "A game has one"),
        ([lambda: Purse(cosmetic=True)], tw.Node, "cannot be cosmetic"),
        ([Named], tw.Node, "`name` is the node's own"),
        ([Ready], tw.Node, "`ready` is the node's own"),
        ([Blank], tw.Node, "Give Blank.level a default"),
    ):
        with pytest.raises(tw.InvalidValueError, match=words):
            tw.testing.GameRunner(tw.Game("quay", scene, autoloads=autoloads))
    with pytest.raises(tw.InvalidValueError, match="Did you mean 'coins'"):
        Purse().coin = 1


def test_a_stored_project_s_progress_and_save_open_and_pass_the_commands(tmp_path, capsys):
    project, save = ["--project", str(FIXTURE)], shutil.copy(FIXTURE / "purse-save.replay", tmp_path)
    data_folder("purse").mkdir(parents=True)
    kept = Path(shutil.copy(FIXTURE / "progress.1.json", data_folder("purse")))
    assert main(["verify", save, *project]) == 0
    assert main(["synctest", str(FIXTURE), "--ticks", "120"]) == 0
    assert main(["simulate", str(FIXTURE), "--ticks", "120"]) == 0
    assert kept.read_bytes() == (FIXTURE / "progress.1.json").read_bytes()
    with resumed(Path(save), find_game(FIXTURE)) as match:
        assert (purse(match).laps, purse(match).seen, purse(match).camp) == (9, {"main.toml"}, (9, 2))
