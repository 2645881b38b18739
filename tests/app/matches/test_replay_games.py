"""Replays of the shipped games."""

import itertools
import random

import pytest

from tests.fixtures.record import shipped_games
from tests.systems.replay.test_format import chunks, joined
from tidewright.cli import main
from tidewright.matches.match import DEFAULT_BOT, Match
from tidewright.matches.replays import open_replay
from tidewright.projects.catalog import find_installed
from tidewright.systems.physics.contacts import Contacts
from tidewright.systems.replay.format import INPUTS

BACKENDS = ("numpy", "compute", "fragment")
slow = pytest.mark.slow


@pytest.mark.parametrize(
    ("name", "ticks", "seeks"),
    [
        ("duel", 70, 0),
        pytest.param("duel", 2400, 40, marks=slow),
        pytest.param("sandbox", 1500, 25, marks=slow),
    ],
)
def test_seeking_gives_the_hash_of_playing_straight(tmp_path, name, ticks, seeks):
    game, contacts = find_installed(name), 0
    with Match(game, 1, [DEFAULT_BOT] * len(game.seats), "auto", tmp_path / "a") as match:
        hashes = [match.tree.state_hash()]
        for _ in range(ticks):
            match.step()
            hashes.append(match.tree.state_hash())
            contacts += len(match.tree.world.resource(Contacts).entered)
    assert contacts > 10 or name != "sandbox"
    _, playback = open_replay(tmp_path / "a", "auto")
    with playback.tree as tree:
        for tick in (ticks - 3, 17, 61, *random.Random(1).sample(range(1, ticks), seeks)):
            playback.seek(tick)
            assert tree.state_hash() == hashes[tick]
            playback.step_back()
            assert tree.state_hash() == hashes[tick - 1]
            playback.seek(tick + 1)
            assert tree.state_hash() == hashes[tick + 1]
        assert playback.notes() == []
    print(f"{name}: {seeks + 3} seeks agree; {contacts} contacts began")


@pytest.mark.parametrize(
    ("name", "ticks"),
    [("duel", 10), pytest.param("duel", 900, marks=slow), pytest.param("sandbox", 620, marks=slow)],
)
def test_a_recording_from_each_back_end_verifies_on_the_others(tmp_path, name, ticks):
    for backend in BACKENDS:
        flags = ["--ticks", str(ticks), "--backend", backend, "--record", str(tmp_path / backend)]
        assert main(["simulate", name, *flags]) == 0
    for recorded, checked in itertools.permutations(BACKENDS, 2):
        assert main(["verify", str(tmp_path / recorded), "--backend", checked]) == 0


@slow
@pytest.mark.parametrize("game", list(shipped_games()), ids=lambda game: f"{game.name}-{game.mode}")
def test_a_minute_takes_at_most_ten_megabytes(tmp_path, game):
    with Match(game, 1, [DEFAULT_BOT] * len(game.seats), "auto", tmp_path / "a") as match:
        while match.tree.tick < 3600 and not match.tree.finished:
            match.step()
    rate = (tmp_path / "a").stat().st_size / 1e6 * 3600 / match.tree.tick
    print(f"{game.name}: {rate:.2f} MB a minute")
    assert rate <= 10


@slow
@pytest.mark.parametrize("game", list(shipped_games()), ids=lambda game: f"{game.name}-{game.mode}")
def test_no_state_escapes_the_serialiser(game):
    assert main(["synctest", game.name, "--mode", game.mode, "--ticks", "900"]) == 0


@slow
def test_a_retuned_duel_fails_verify_and_still_exports_its_result(tmp_path, monkeypatch, capsys):
    from tidewright.scenes.duel import tuning

    path = str(tmp_path / "a")
    assert main(["simulate", "duel", "--players", "bot:hard,bot:random", "--record", path]) == 0
    assert '"finished": true, "winner": 0' in capsys.readouterr().out
    monkeypatch.setattr(tuning, "AIM_SPEED", tuning.AIM_SPEED * 1.1)
    assert main(["verify", path]) == 1
    assert main(["export", path, str(tmp_path / "a.gif"), "--fps", "1", "--size", "160x90"]) == 0
    said = capsys.readouterr().err
    assert "resynchronised" in said and "Red wins" in said


def test_a_duel_verifies_on_the_other_back_end_unless_an_input_is_altered(tmp_path, capsys):
    path = tmp_path / "duel.replay"
    simulate = ["simulate", "duel", "--seed", "1", "--ticks", "300", "--backend", "compute"]
    assert main([*simulate, "--record", str(path)]) == 0
    parts = chunks(path.read_bytes())
    path.write_bytes(joined(parts))
    assert main(["verify", str(path), "--backend", "numpy"]) == 0

    # The first shot becomes a nudge of the aim. The checksums are made anew, so only the hashes can tell.
    index = next(i for i, (kind, _, content) in enumerate(parts) if kind == INPUTS and b'"fire"' in content)
    kind, tick, content = parts[index]
    parts[index] = kind, tick, content.replace(b'"fire"', b'"left"', 1)
    path.write_bytes(joined(parts))
    capsys.readouterr()
    assert main(["verify", str(path), "--backend", "numpy"]) == 1
    assert f"differs at tick {-(-tick // 60) * 60}," in capsys.readouterr().out
