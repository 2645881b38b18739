"""What a replay says of the release and the machine that recorded it, and what `verify` makes of that."""

import dataclasses
import hashlib
import json

import pytest

from tests.app.matches.test_stored_files import FOLDER, YARD, game_of, play_to_result
from tests.scenes.test_same_bits import pile_with_joints
from tests.systems.replay import toy
from tests.systems.replay.test_format import chunks, joined
from tidewright.cli import main
from tidewright.matches.match import Match, Resume
from tidewright.matches.replays import tree_for
from tidewright.projects.catalog import find_game
from tidewright.systems.physics import body
from tidewright.systems.replay.format import HEAD, to_json
from tidewright.systems.replay.origin import SIMULATION, Origin
from tidewright.systems.replay.playback import simulate_tick
from tidewright.systems.replay.reader import Replay

REFERENCE_MATCHES = [
    "duel-realtime.replay",
    "duel-board.replay",
    "icewave-solo.replay",
    "icewave-versus.replay",
    "sandbox-default.replay",
    "project/save.replay",
    "yard/yard-whole.replay",
]


def test_the_simulation_is_named_after_its_results():
    """Only the files' inputs are used. A change of results that these matches miss calls for one more."""
    digest = hashlib.sha256()
    for name in REFERENCE_MATCHES:
        replay = Replay(FOLDER / name)
        with tree_for(game_of(replay), replay, "numpy") as tree:
            while tree.tick < replay.ticks:
                simulate_tick(replay, tree)
            digest.update(tree.state_hash().encode())
    digest.update(pile_with_joints().encode())
    found = digest.hexdigest()[:8]
    assert found == SIMULATION, (
        f"If the results were meant to change, set SIMULATION = {found!r} in origin.py."
    )


def test_nudged_physics_fails_verify_with_no_excuse_but_keeps_the_result(tmp_path, monkeypatch, capsys):
    toy.record(path := tmp_path / "a", 999, find_game(YARD))
    words = ["verify", str(path), "--project", str(YARD), "--backend", "numpy"]
    assert main(words) == 0
    monkeypatch.setattr(body, "G", body.G + 1e-9)
    assert main(words) == 1
    said = capsys.readouterr().out
    assert "differs at tick 60" in said and "recorded by" not in said
    assert "resynchronised" in play_to_result(path)


@pytest.fixture
def verified(monkeypatch, capsys):
    """What `verify` says of a toy replay, whose header is first given some `entries`."""
    game = toy.game(ends_at=333)
    monkeypatch.setattr("tidewright.commands.verify.game_finder", lambda project: lambda replay: game)

    def run(path, **entries):
        (_, _, head), *rest = chunks(path.read_bytes())
        path.write_bytes(joined([(HEAD, 0, to_json(json.loads(head) | entries)), *rest]))
        return main(["verify", str(path), "--backend", "numpy"]), capsys.readouterr().out

    run.game = game
    return run


def test_a_failure_is_put_down_to_another_release_or_machine_only_if_it_came_from_one(
    tmp_path, monkeypatch, verified
):
    toy.record(path := tmp_path / "a", 999, verified.game)
    here = Origin.here()
    assert Replay(path).header.origin == here
    assert verified(path, machine="Amiga")[0] == 0
    monkeypatch.setattr(toy, "SPEED", 3.5)
    status, said = verified(path, machine=here.machine)
    assert (status, "differs at tick 60" in said, "recorded by" in said, "still" in said) == (
        1,
        True,
        False,
        False,
    )
    status, said = verified(path, machine="Amiga")
    assert status == 1 and "by this release on another machine: Amiga." in said and here.machine in said
    assert "still plays to its recorded result (Two wins)" in said
    status, said = verified(path, simulation="1234abcd")
    assert (
        status == 1 and f"another release: Tidewright {here.engine} (simulation 1234abcd), on Amiga." in said
    )
    assert "differs at tick 300" in said and "place of entity 2" in said and "recorded result" in said


def test_each_part_of_a_continued_match_answers_for_itself(tmp_path, monkeypatch, verified):
    elsewhere = dataclasses.replace(Origin.here(), simulation="1234abcd")
    with monkeypatch.context() as patch:
        patch.setattr(Origin, "here", lambda: elsewhere)
        toy.record(path := tmp_path / "a", 100, verified.game)
    with monkeypatch.context() as patch:
        patch.setattr(toy, "SPEED", 3.5)
        with Match(verified.game, 1, toy.BOTS, "numpy", path, Resume(Replay(path), 100)) as match:
            for _ in range(100):
                match.step()
    assert [Replay(path).origin(tick) for tick in (100, 101)] == [elsewhere, Origin.here()]
    status, said = verified(path)
    assert (status, "at the keyframe of tick 200, place" in said, "recorded by" in said) == (1, True, False)


def test_a_real_time_replay_of_the_first_release_is_named_as_one(capsys):
    assert (
        main(["verify", str(YARD / "yard-whole.replay"), "--project", str(YARD), "--backend", "numpy"]) == 1
    )
    said = capsys.readouterr().out
    assert "another release: Tidewright 0.1.0 (the first release)" in said and SIMULATION in said
    assert "still plays to its recorded result (Docker wins)" in said
