import dataclasses
import random

import pytest

import tidewright as tw
from tests.systems.replay import toy
from tidewright.matches.match import HUMAN, Match
from tidewright.matches.replays import Setup, resume_setup
from tidewright.systems.replay import library
from tidewright.systems.replay.format import ReplayError
from tidewright.systems.replay.reader import Replay

PILE = toy.game(toy.pile)


@pytest.fixture(scope="module")
def piled(tmp_path_factory):
    path = tmp_path_factory.mktemp("playback") / "pile.replay"
    return path, toy.record(path, 345, PILE)


def count_ticks(tree, monkeypatch):
    stepped, step = [], tree.step
    monkeypatch.setattr(tree, "step", lambda: (stepped.append(1), step()))
    return stepped


def test_the_pile_has_contacts_to_lose(piled):
    """Or the tests below would pass whatever a restore made of them."""
    playback = toy.playback(piled[0], PILE)
    with playback.tree as tree:
        playback.seek(97)
        assert len(tree.world.resource(tw.Contacts).touching) >= 9


def test_seeking_and_stepping_give_the_hash_of_playing_straight(piled):
    (path, hashes), rng = piled, random.Random(1)
    playback = toy.playback(path, PILE)
    with playback.tree as tree:
        for tick in (345, 0, 301, 97, 61, *rng.sample(range(345), 3)):
            while not playback.seek(tick, enough=lambda: rng.random() < 0.1):
                pass
            assert (tree.tick, tree.state_hash()) == (tick, hashes[tick])
            for way in (-1, -1, 1, 1, 1, 1):
                tick = min(max(tick + way, 0), 345)
                playback.step() if way > 0 else playback.step_back()
                assert (tree.tick, tree.state_hash()) == (tick, hashes[tick])
        assert playback.notes() == []


def test_a_seek_simulates_less_than_a_keyframe_and_steps_back_come_from_the_cache(tmp_path, monkeypatch):
    monkeypatch.setattr("tidewright.systems.replay.playback.MAX_STATES", 64)
    toy.record(tmp_path / "a", 1500)
    playback = toy.playback(tmp_path / "a")
    with playback.tree as tree:
        stepped = count_ticks(tree, monkeypatch)
        playback.seek(1495)
        assert len(stepped) == 295
        for _ in range(50):
            playback.step_back()
        assert (tree.tick, len(stepped)) == (1445, 295 + 54)
        for _ in range(100):
            playback.step_back()
        assert len(playback._cache.states) == 64


def test_a_seek_takes_one_hash_and_notices_drift(tmp_path, monkeypatch):
    toy.record(tmp_path / "a", 300)
    monkeypatch.setattr(toy, "SPEED", 3.5)
    playback, hashed, digest = toy.playback(tmp_path / "a"), [], tw.Snapshot.hash
    monkeypatch.setattr(tw.Snapshot, "hash", lambda state: hashed.append(state.tick) or digest(state))
    with playback.tree:
        playback.seek(290)
    assert hashed == [240] and playback.drifting


def test_after_a_change_of_tuning_verify_names_the_field_and_playback_reaches_the_result(
    tmp_path, monkeypatch
):
    game = toy.game(ends_at=333)
    hashes = toy.record(tmp_path / "a", 999, game)
    monkeypatch.setattr(toy, "SPEED", 3.5)
    difference = toy.difference(tmp_path / "a", game)
    assert (difference.after_tick, difference.tick) == (0, 60)
    assert "tick 300, place of entity 2 (/root/Tally) (recorded " in difference.detail
    playback = toy.playback(tmp_path / "a", game)
    with playback.tree as tree:
        while not playback.ended:
            playback.step()
        assert (tree.state_hash(), tree.winner) == (hashes[-1], 1)
        assert "resynchronised" in playback.notes()[0]


@pytest.mark.parametrize("cut", [False, True])
def test_playback_survives_a_game_that_now_raises(tmp_path, monkeypatch, cut):
    path = tmp_path / "a"
    hashes = toy.record(path, 200)
    if cut:
        path.write_bytes(path.read_bytes()[:-200])
    monkeypatch.setattr(tw, "mark_event", None)
    assert (toy.difference(path).tick, toy.difference(path).detail[:25]) == (150, "the game raised TypeError")
    playback = toy.playback(path)
    with playback.tree as tree:
        while not playback.ended:
            playback.step()
        assert tree.state_hash() == hashes[149 if cut else 200]
        assert "TypeError" in " ".join(playback.notes())


@pytest.mark.parametrize("tick", [0, 97, 300, 345])
def test_a_take_over_starts_from_the_same_state_and_makes_a_whole_replay(piled, tick):
    path, hashes = piled
    before = path.read_bytes()
    with resume_setup(PILE, Replay(path), "numpy", tick, seat=1).start() as match:
        assert (match.players, match.tree.state_hash()) == (["bot:random", HUMAN], hashes[tick])
        match.step()
        assert not any(tw.Input.is_action_pressed(action, 1) for action in PILE.actions)
        tw.Input.action_press("right", seat=1)
        for _ in range(30):
            match.step()
    new = Replay(match.recorder.path)
    assert (new.ticks, list(new.jumps), new.players(tick)[1]) == (tick + 31, [], HUMAN)
    assert (tick, "seats", "Two taken over") in new.marks()
    assert toy.difference(new.path, PILE) is None
    assert path.read_bytes() == before


def hold_right(match, ticks):
    for _ in range(ticks):
        match.tree.world.activate()
        tw.Input.action_press("right")
        match.step()
    return match.tree.state_hash()


def test_a_save_continues_as_if_never_left_and_grows_in_place():
    with Match(PILE, 5, [HUMAN, HUMAN], "numpy") as match:
        unbroken = hold_right(match, 160)
    with Setup(PILE, [HUMAN, HUMAN], 5, "numpy").start() as match:
        hold_right(match, 97)
    for ticks in (0, 63):
        with resume_setup(PILE, Replay(match.recorder.path), "numpy").start() as match:
            found = hold_right(match, ticks)
    (entry,) = library.entries()
    assert Replay(entry.path).ticks == 160
    assert toy.difference(entry.path, PILE) is None
    assert found == unbroken
    entry.set_starred(True)
    resume_setup(PILE, Replay(entry.path), "numpy").start().close()
    assert len(library.entries()) == 2


def test_a_save_from_before_a_change_of_tuning_continues_from_its_own_state(tmp_path, monkeypatch):
    hashes = toy.record(tmp_path / "a", 100)
    monkeypatch.setattr(toy, "SPEED", 9.0)
    with resume_setup(toy.GAME, Replay(tmp_path / "a"), "numpy").start() as match:
        assert match.tree.state_hash() == hashes[100]


def test_a_finished_match_cannot_be_continued_and_is_not_harmed(tmp_path):
    game, path = toy.game(ends_at=20), tmp_path / "a"
    toy.record(path, 99, game)
    before, earlier = path.read_bytes(), tmp_path / "b"
    earlier.write_bytes(before)
    with pytest.raises(ReplayError, match="the match is over"):
        dataclasses.replace(resume_setup(game, Replay(path), "numpy"), record=earlier).start()
    assert path.read_bytes() == earlier.read_bytes() == before
