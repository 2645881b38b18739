"""What the replay folder keeps, and what happens when two windows want one file."""

import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import tidewright as tw
from tests.systems.replay import toy
from tidewright.matches.match import HUMAN, Match
from tidewright.matches.replays import Setup, resume_setup
from tidewright.shell.viewer.listing import unfinished
from tidewright.systems.replay import library
from tidewright.systems.replay.format import SIGNATURE, ReplayError
from tidewright.systems.replay.library import Retention
from tidewright.systems.replay.reader import Replay
from tidewright.systems.storage.locks import is_locked

GAME = toy.game(ends_at=100)
NEW = Setup(GAME, [HUMAN, HUMAN], backend="numpy")


@pytest.fixture(autouse=True)
def few(monkeypatch):
    monkeypatch.setattr(library, "KEPT_REPLAYS", 3)


def run(match, ticks):
    for _ in range(ticks):
        match.step()


def play(ticks, setup=NEW, restart=False):
    with setup.start() as match:
        run(match, ticks)
        if restart:
            match.abandon()
    return match.recorder.path


def continuing(path):
    return resume_setup(GAME, Replay(path), "numpy")


def crowd():
    return [play(1, restart=True) for _ in range(4)]


def kept():
    return {entry.path for entry in library.entries()}


def spare(name, size, age):
    """A finished replay, padded after its end."""
    path = library.replay_folder() / f"{name}.replay"
    toy.record(path, 100, GAME)
    os.truncate(path, size)
    os.utime(path, (10**6 - age, 10**6 - age))
    library.set_retention(path, Retention.PRUNABLE)
    return path


def test_only_the_latest_finished_and_abandoned_matches_are_kept():
    old = [play(100), play(5, restart=True), play(100, continuing(play(5)))]
    crowd()
    assert len(kept()) == 3 and not kept() & set(old) and not list(unfinished())
    assert len([path for path in library.replay_folder().rglob("*") if path.is_file()]) == 6


def test_saves_stars_and_the_players_files_outlast_any_number_of_matches():
    folder = library.replay_folder()
    safe = [play(5), play(5, continuing(play(5)), restart=True)]
    safe.append(Path(shutil.copy2(play(100), folder / "toy-20200101-000000-1.replay")))
    safe.append(play(100).rename(folder / "toy-20200101-000000-2.replay"))
    safe.append(play(100, replace(NEW, record=folder / "toy-20200101-000000-3.replay")))
    safe.append(play(100, replace(NEW, record=play(5, restart=True))))
    safe.append(Path(shutil.copy2(safe[0], folder / "copy.replay")))
    play(100, continuing(safe[-1]))
    safe.append(play(0, continuing(play(5, restart=True))))
    safe.append(Path(shutil.copy(Path(toy.__file__).parents[2] / "fixtures" / "duel-board.replay", folder)))
    safe.append(play(100))
    library.Entry(safe[-1], 0, 0).set_starred(True)
    (folder / "thumbnails").mkdir()
    others = [folder / "notes.txt", folder / "thumbnails" / "mine.png"]
    for path in others:
        path.touch()
    crowd()
    assert all(path.exists() for path in safe + others) and len(kept()) == len(safe) + 3


def test_a_large_replay_takes_only_itself(monkeypatch):
    monkeypatch.setattr(library, "KEPT_REPLAYS", 50)
    monkeypatch.setattr(library, "KEPT_BYTES", 100_000)
    small, large = {spare(age, 10_000, age) for age in (2, 3, 4)}, spare("large", 95_000, 1)
    library.prune(keep=large)
    assert kept() == {*small, large}
    latest = play(100)
    assert kept() == {*small, latest}


def test_a_replay_that_has_rotted_is_not_pruned():
    path = play(100)
    before, data = path.stat(), bytearray(path.read_bytes())
    data[-40] ^= 1
    path.write_bytes(data)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert library.retention_of(path) is Retention.PRUNABLE
    crowd()
    assert path.read_bytes() == data


def test_a_match_in_progress_is_not_pruned_deleted_or_recorded_over():
    with continuing(play(5, restart=True)).start() as match:
        path = match.recorder.path
        crowd()
        with pytest.raises(ReplayError, match="another window"):
            library.Entry(path, 0, 0).delete()
        with pytest.raises(ReplayError, match="another window"):
            Match(GAME, 1, toy.BOTS, "numpy", path.parent / ".." / "replays" / path.name)
        run(match, 60)
    assert (Replay(path).ticks, Replay(path).damage) == (65, "")
    library.Entry(path, 0, 0).delete()
    assert not path.exists()


def test_continuing_a_match_in_progress_plays_a_copy_and_says_so():
    save = play(5)
    with NEW.start() as first:
        run(first, 40)
        first.recorder.publish()
        assert [one.path for one in unfinished()] == [save, first.recorder.path]
        with continuing(first.recorder.path).start() as second:
            assert "Another window" in second.notice and "damaged" not in second.notice
            run(second, 3)
        run(first, 40)
    assert [Replay(match.recorder.path).ticks for match in (first, second)] == [80, 33]


def test_a_save_that_was_played_on_since_it_was_opened_is_not_put_back():
    stale = continuing(path := play(5))
    play(50, continuing(path))
    assert Replay(play(1, stale)).ticks == 6 and Replay(path).ticks == 55


def test_a_save_that_cannot_be_replaced_goes_on_in_a_new_file(monkeypatch):
    path, rename = play(5), Path.replace

    def as_on_windows(draft, target):
        if target.exists():
            raise PermissionError(13, "Access is denied")
        return rename(draft, target)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    assert Replay(play(5, continuing(path))).ticks == 10 and Replay(path).ticks == 5


def test_a_lock_dies_with_its_process(tmp_path):
    script = "import pathlib, sys; from tidewright.systems.storage.locks import Lock\n"
    script += "lock = Lock(pathlib.Path(sys.argv[1])); print(flush=True); input()"
    path = tmp_path / "held" / "a.replay"
    with subprocess.Popen(
        [sys.executable, "-c", script, str(path)], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as process:
        process.stdout.readline()
        assert is_locked(path)
        process.kill()
    toy.record(path, 1)
    assert list(path.parent.iterdir()) == [path]


def test_continuing_the_players_backup_leaves_it_as_it_is():
    backup = Path(shutil.copy(play(5), library.replay_folder() / "before the boss.replay"))
    before = backup.read_bytes()
    went_on = play(5, continuing(backup), restart=True)
    assert backup.read_bytes() == before
    assert (Replay(went_on).ticks, library.retention_of(went_on)) == (10, Retention.SAVE)


def test_a_game_that_lacks_a_saves_nodes_continues_a_copy_and_says_so():
    farm = tw.Game("game", lambda: tw.Node(children=[tw.Node2D("Cow")]))
    save = play(5, Setup(farm, [HUMAN], backend="numpy"))
    before = save.read_bytes()
    with resume_setup(tw.Game("game", tw.Node), Replay(save), "numpy").start() as match:
        assert "lost /root/Node/Cow. The save is kept" in match.notice
    assert match.recorder.path != save
    assert save.read_bytes() == before


@pytest.mark.parametrize("case", ["save", "killed", "star", "source", "later release"])
def test_a_named_recording_does_not_replace_what_is_kept(case, tmp_path):
    path = play(5) if case in ("save", "killed") else play(5, replace(NEW, record=tmp_path / "a.replay"))
    if case == "killed":
        os.truncate(path, path.stat().st_size - 9)
    if case == "star":
        path.with_suffix(".star").touch()
    if case == "later release":
        path.write_bytes(SIGNATURE + (99).to_bytes(4, "little"))
    setup = resume_setup(GAME, Replay(path), "numpy", 2) if case == "source" else NEW
    before = path.read_bytes()
    with pytest.raises(ReplayError, match="will not be replaced"):
        play(1, replace(setup, record=path))
    assert path.read_bytes() == before
