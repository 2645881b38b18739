import dataclasses
import json
from pathlib import Path

import pytest

import tidewright as tw
from tidewright.matches.match import Match, Resume
from tidewright.matches.replays import Setup, game_finder, open_replay, resume_setup
from tidewright.projects.user_data import MAX_BYTES, data_folder
from tidewright.systems.input.events import action_event
from tidewright.systems.replay.reader import Replay

SCORES = tw.UserData("scores", version=2)
GAME = tw.Game("keeper", tw.Node, tutorial=tw.Tutorial(lambda coach: iter([tw.Lesson("Hello")]), "human"))


@pytest.fixture
def file(tmp_path):
    with tw.testing.GameRunner(GAME, user_data=tmp_path / "data"):
        (tmp_path / "data").mkdir()
        yield tmp_path / "data" / "scores.json"


def test_a_live_match_saves_beside_the_replays_and_any_match_reads_it():
    with Setup(GAME, ["human"]).start() as match:
        match.step()
        assert SCORES.load() is None
        assert SCORES.save({"Zoë": [3, 1]})
    assert data_folder("keeper") == match.recorder.path.parent.parent / "games" / "keeper"
    with Match(GAME, 1, ["bot:hard"]):
        assert SCORES.load() == {"Zoë": [3, 1]}
    with Match(dataclasses.replace(GAME, name="other"), 1, ["bot:hard"]):
        assert SCORES.load() is None


def test_nothing_but_a_live_match_writes(tmp_path):
    path = tmp_path / "played.twr"
    with tw.testing.GameRunner(GAME, record=path) as game:
        game.step(5)
    for start in (
        lambda: Match(GAME, 1, ["bot:hard"]),
        Setup(GAME, ["bot:hard"]).start,
        Setup(GAME, ["bot:hard"], resume=Resume(Replay(path), 2)).start,
        lambda: open_replay(path, "auto", game_finder(known=GAME))[1],
    ):
        with start() as match:
            match.tree.world.activate()
            assert not SCORES.writable and not SCORES.save(1)
    assert not data_folder("keeper").exists()


class TickSaver(tw.Node):
    cosmetic = True

    def _ready(self):
        SCORES.save("ready")

    def _physics_process(self, delta):
        SCORES.save(self.get_tree().tick)


SAVER = dataclasses.replace(GAME, scene=lambda: tw.Node(children=[TickSaver()]))


@pytest.mark.parametrize("route", [{}, {"tick": 4, "seat": 0}], ids=["continued", "taken over"])
def test_a_resumed_match_saves_from_that_moment_and_nothing_on_the_way(route):
    with Setup(SAVER, ["human"]).start() as first:
        for _ in range(10):
            first.step()
        assert SCORES.save("newer")
    with resume_setup(SAVER, Replay(first.recorder.path), "numpy", **route).start() as match:
        assert SCORES.writable and SCORES.load() == "newer"
        match.step()
        assert SCORES.load() == route.get("tick", 10)


def test_a_tutorial_saves():
    with Setup(GAME, ["human"], tutorial=True).start():
        assert SCORES.save("taught") and SCORES.load() == "taught"


def test_two_windows_keep_each_others_keys():
    with Setup(GAME, ["human"]).start():
        SCORES.save({"times": {"1": 9}, "hat": "red", "coins": 1})
    with Setup(GAME, ["human"]).start() as one, Setup(GAME, ["human"]).start() as two:
        one.tree.world.activate()
        first = SCORES.load()
        two.tree.world.activate()
        second = SCORES.load()
        assert SCORES.save({"times": second["times"] | {"2": 8}, "coins": 2})
        one.tree.world.activate()
        for level in "34":
            first["times"][level] = 7
            assert SCORES.save(first)
        assert SCORES.load() == {"times": {"1": 9, "2": 8, "3": 7, "4": 7}, "coins": 2}
        assert SCORES.save({}) and SCORES.load() == {}


def test_what_was_rejected_while_catching_up_is_set_aside_by_the_first_save(capsys):
    class Picky(tw.Node):
        cosmetic = True

        def _ready(self):
            SCORES.load(lambda data, version: data["best"])

    game = dataclasses.replace(GAME, scene=lambda: tw.Node(children=[Picky()]))
    with Setup(game, ["human"]).start() as first:
        SCORES.save({"bust": 1})
    with resume_setup(game, Replay(first.recorder.path), "numpy").start():
        assert SCORES.save({"best": 0})
    assert b"bust" in (data_folder("keeper") / "scores.broken").read_bytes()
    assert "scores.broken" in capsys.readouterr().err


def test_data_that_could_not_be_loaded_is_not_saved_over(file, monkeypatch):
    def denied(*arguments):
        raise PermissionError(13, "Access is denied")

    SCORES.save(9)
    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", denied)
        assert SCORES.load() is None
    assert not SCORES.save(0)
    assert SCORES.load() == 9 and SCORES.save(10)


@pytest.mark.parametrize("cosmetic", [False, True])
def test_only_cosmetic_code_may_use_it_in_a_tick(tmp_path, cosmetic):
    class DataReader(tw.Node):
        def _physics_process(self, delta):
            SCORES.save(5)

    with tw.testing.GameRunner(DataReader(cosmetic=cosmetic), user_data=tmp_path) as game:
        if cosmetic:
            game.step()
        else:
            with pytest.raises(tw.StateError, match="User data is not recorded"):
                game.step()
        assert (tmp_path / "scores.json").exists() == cosmetic


@pytest.mark.parametrize(
    "content",
    [b"", b'{"version": 2, "da', b"[1]", b'{"version": "2", "data": 1}', b"\xff\xfe", b"[" * 100_000],
    ids=["empty", "cut", "list", "version", "bytes", "deep"],
)
def test_a_broken_file_is_set_aside(file, content, capsys):
    for name in ("scores.broken", "scores-2.broken"):
        file.write_bytes(content)
        assert SCORES.load() is None
        assert not file.exists() and file.with_name(name).read_bytes() == content
        assert name in capsys.readouterr().err


def test_a_broken_file_is_left_alone_by_a_match_that_may_not_write():
    data_folder("keeper").mkdir(parents=True)
    (data_folder("keeper") / "scores.json").write_text("{")
    with tw.testing.GameRunner(GAME):
        assert SCORES.load() is None
    assert [path.name for path in data_folder("keeper").iterdir()] == ["scores.json"]


def test_parse_upgrades_and_rejects(file):
    file.write_bytes(b'\xef\xbb\xbf{"version": 1,\r\n"data": 7}')
    assert SCORES.load(lambda data, version: [data] if version == 1 else data) == [7]
    assert SCORES.load(lambda data, version: data["best"]) is None
    assert file.with_suffix(".broken").exists()


def test_a_later_version_is_neither_read_nor_replaced(file):
    file.write_text('{"version": 3, "data": 7}')
    assert SCORES.load() is None and not SCORES.save(1)
    assert json.loads(file.read_text()) == {"version": 3, "data": 7}


def test_a_failed_save_keeps_the_old_data(file, monkeypatch, capsys):
    def full(*arguments):
        raise OSError("No space left on device")

    assert SCORES.save("old")
    for bad, message in (
        (float("nan"), "cannot be JSON"),
        ({1}, "cannot be JSON"),
        ("x" * MAX_BYTES, "limit"),
    ):
        with pytest.raises(tw.InvalidValueError, match=message):
            SCORES.save(bad)
    monkeypatch.setattr(Path, "replace", full)
    assert not SCORES.save("new") and "No space" in capsys.readouterr().err
    assert SCORES.load() == "old" and list(file.parent.iterdir()) == [file]


def test_names_stay_inside_the_folder():
    for name in ("", "../up", "a.b", "Best"):
        with pytest.raises(tw.InvalidValueError, match="is named with"):
            tw.UserData(name)
    assert {data_folder(game).parent for game in ("..", "a/b", "plain")} == {data_folder("plain").parent}
    assert data_folder("..").name != ".."


class BestScore(tw.Label):
    best = score = 0
    lives = 100

    def _ready(self):
        self.best = SCORES.load(lambda data, version: data["best"]) or 0

    def on_scored(self, points):
        self.lives -= 1
        self.score, self.best = points, max(self.best, points)
        SCORES.save({"best": self.best})


class Trial(tw.Node):
    scored = tw.Signal[int]()

    def _decorate(self):
        self.scored.connect(self.add_child(BestScore("BestScore")).on_scored)

    def _physics_process(self, delta):
        if tw.Input.is_action_just_pressed("fire"):
            self.scored.emit(1)
        if tw.Input.is_action_just_pressed("up"):
            self.scored.emit(100)


class Doorway(tw.Node):
    def _physics_process(self, delta):
        self.get_tree().change_scene(Trial())


@pytest.mark.parametrize("scene", [Trial, Doorway])
def test_continuing_an_older_match_does_not_put_back_its_record(scene):
    game = tw.Game("course", scene)

    def play(setup, action, ticks):
        with setup.start() as match:
            match.step()
            label = match.tree.current_scene.get_node("BestScore")
            shown = label.score, label.lives
            match.send([action_event(0, action, 1.0)])
            match.step()
            match.send([action_event(0, action, 0.0)])
            for _ in range(ticks):
                match.step()
            return match.recorder.path, shown, SCORES.load()["best"]

    save, _, best = play(Setup(game, ["human"], backend="numpy"), "fire", 320)
    assert (best, play(Setup(game, ["human"], backend="numpy"), "up", 1)[2]) == (1, 100)
    assert play(resume_setup(game, Replay(save), "numpy"), "fire", 1)[1:] == ((1, 99), 100)


def test_a_restore_in_play_keeps_a_record_that_was_just_set():
    with Setup(tw.Game("course", Trial), ["human"], backend="numpy").start() as match:
        SCORES.save({"best": 10})
    with Setup(match.game, ["human"], backend="numpy").start() as match:
        before = match.tree.snapshot()
        match.send([action_event(0, "up", 1.0)])
        match.step()
        for state in (match.tree.snapshot(), before):
            match.tree.restore(state)
            assert match.tree.current_scene.get_node("BestScore").best == 100
