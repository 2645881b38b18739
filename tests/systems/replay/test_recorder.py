import random
import subprocess
import sys
import threading
import time

import pytest

import tidewright as tw
from tests.systems.replay import toy
from tidewright.matches.match import HUMAN, Match
from tidewright.matches.replays import Setup
from tidewright.systems.replay import format as wire
from tidewright.systems.replay import library
from tidewright.systems.replay.format import ReplayError, Result
from tidewright.systems.replay.marks import Mark, worth_showing
from tidewright.systems.replay.reader import Replay


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.replay"


def play(match, ticks):
    for _ in range(ticks):
        match.step()


def test_a_recording_holds_the_result_and_the_events_and_changes_nothing(path):
    game = toy.game(ends_at=333)
    assert toy.record(path, 999, game) == toy.record(None, 999, game)
    replay = Replay(path)
    assert (replay.ticks, replay.result, replay.damage) == (333, Result(True, 1), "")
    assert list(replay.keyframes) == [0, 300, 333]
    assert list(replay.hashes) == [0, 60, 120, 180, 240, 300, 333]
    laps = [Mark(tick, "signal", "Lapped") for tick in (100, 200, 300)]
    assert list(replay.marks()) == sorted([*laps, Mark(150, "event", "Half time")])
    assert toy.difference(path, game) is None


def test_signals_of_nodes_that_come_later_are_marked_and_the_engines_are_not(path):
    with Match(toy.game(tw.Node), 1, toy.BOTS, "numpy", path) as match:
        play(match, 5)
        match.tree.root.add_child(toy.Tally())
        play(match, 100)
    assert list(Replay(path).marks()) == [Mark(100, "signal", "Lapped")]


def test_the_commonest_signals_make_way_on_the_timeline():
    rare, chosen = [Mark(5, "signal", "Sank")], [Mark(n, "event", "Goal") for n in range(4)]
    assert worth_showing([Mark(n, "signal", "Fired") for n in range(9)] + rare + chosen, 6) == chosen + rare


def test_keyframes_are_compressed_off_the_main_thread(path, monkeypatch):
    threads, pack = set(), wire.pack_chunk
    monkeypatch.setattr(wire, "pack_chunk", lambda *a: threads.add(threading.current_thread()) or pack(*a))
    toy.record(path, 60)
    assert threads and threading.main_thread() not in threads


def test_only_a_replay_is_recorded_over(path):
    path.write_text("my thesis")
    with pytest.raises(ReplayError, match="not a replay"):
        toy.record(path, 1)
    assert path.read_text() == "my thesis"
    path.unlink()
    toy.record(path, 1)
    toy.record(path, 2)
    with pytest.raises(tw.StateError, match="place"):
        toy.record(path, 3, toy.game(place=object()))
    assert Replay(path).ticks == 2
    assert list(path.parent.iterdir()) == [path]


def test_it_closes_properly_when_the_game_raises(path):
    game = toy.game(fails_at=70)
    with pytest.raises(ZeroDivisionError):
        toy.record(path, 99, game)
    replay = Replay(path)
    assert (replay.ticks, replay.damage) == (70, "")
    assert replay.result == Result(False, None, "ZeroDivisionError: a bug in the game")
    assert toy.difference(path, game) is None


@pytest.mark.parametrize("ticks", [5, 100])
def test_it_closes_properly_when_a_snapshot_fails(path, ticks):
    with pytest.raises(tw.StateError, match="'lock'"), Match(toy.GAME, 1, toy.BOTS, "numpy", path) as match:
        match.tree.current_scene.lock = threading.Lock()
        play(match, ticks)
    replay = Replay(path)
    assert (replay.ticks, replay.damage) == (min(ticks, 60), "")
    assert "'lock'" in replay.result.error
    assert not [thread for thread in threading.enumerate() if thread.name == "replay writer"]


def test_play_may_go_on_after_the_game_has_raised(path):
    game = toy.game(fails_at=70)
    with Match(game, 1, toy.BOTS, "numpy", path) as match:
        with pytest.raises(ZeroDivisionError):
            play(match, 99)
        play(match, 60)
    assert (list(Replay(path).jumps), Replay(path).result.error) == ([70], "")
    assert toy.difference(path, game) is None


@pytest.mark.parametrize("at", [0, 47, 60, 130])
def test_a_jump_is_taken_exactly_wherever_it_falls(path, at):
    game = toy.game(toy.pile)
    with Match(game, 1, toy.BOTS, "numpy", path) as match:
        play(match, at)
        for place in (50.0, 99.0):
            match.tree.current_scene.place = place
            match.recorder.jump()
        play(match, 130 - at)
        final = match.tree.state_hash()
    assert list(Replay(path).jumps) == [at]
    assert toy.difference(path, game) is None
    playback = toy.playback(path, game)
    with playback.tree as tree:
        while not playback.ended:
            playback.step()
        assert (tree.state_hash(), playback.resynchronised) == (final, 0)
        playback.seek(at)
        assert tree.current_scene.place == 99


PLAYER = """
import signal, sys, time
from pathlib import Path
from tests.systems.replay import toy
from tidewright.matches.match import Match
limit, pause = int(sys.argv[2]), float(sys.argv[3])
if limit:
    import resource
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
with Match(toy.GAME, 1, toy.BOTS, "numpy", Path(sys.argv[1])) as match:
    for _ in range(2000 if limit else 10**6):
        print(match.tree.tick, flush=True)
        match.step()
        time.sleep(pause)
    print(match.recorder.problem)
"""


def player(path, limit=0, pause=0.0):
    command = [sys.executable, "-B", "-c", PLAYER, str(path), str(limit), str(pause)]
    root = toy.__file__.rpartition("tests")[0]
    return subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no RLIMIT_FSIZE")
def test_a_full_disk_stops_the_recording_and_not_the_game(path):
    output, errors = (process := player(path, limit=2500)).communicate()
    assert process.returncode == 0, errors
    assert output.splitlines()[-2:] == ["1999", "Recording stopped: File too large."]
    assert errors.count("Recording stopped") == 1
    assert 0 < Replay(path).ticks < 1999
    assert toy.difference(path) is None


@pytest.mark.parametrize("kills", [2, pytest.param(40, marks=pytest.mark.slow)])
def test_a_killed_process_leaves_a_file_that_opens_and_lacks_at_most_a_second(path, kills):
    rng, losses = random.Random(kills), []
    for _ in range(kills):
        process, wanted = player(path, pause=0.004), rng.randrange(330)
        while (tick := int(process.stdout.readline())) < wanted:
            pass
        time.sleep(rng.random() / 100)
        process.kill()
        tick = max([tick, *map(int, process.stdout.read().split())])
        process.communicate()
        assert Replay(path).damage and toy.difference(path) is None
        losses.append(tick - Replay(path).ticks)
    print(f"{kills} kills lost at most {max(losses)} ticks")
    assert max(losses) <= tw.TICK_RATE


def test_a_match_is_played_even_if_the_replay_folder_cannot_be_made(capsys):
    library.replay_folder().parent.mkdir(parents=True)
    library.replay_folder().touch()
    with Setup(toy.GAME, [HUMAN, HUMAN], backend="numpy").start() as match:
        assert match.recorder is None
    assert "Playing without a recording" in capsys.readouterr().err
