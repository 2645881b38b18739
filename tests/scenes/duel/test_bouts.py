"""Lives, bouts, the match and its replay."""

import numpy as np
import pytest

import tidewright as tw
from tidewright.cli import main
from tidewright.matches.replays import open_replay
from tidewright.scenes.duel import REALTIME, seasons, tuning
from tidewright.scenes.duel.waves import make_wave


def end_bout(arena, *arrivals):
    arena.red.lives = arena.blue.lives = 1
    arena.land(*arrivals)


def skip_to_the_next_fight(arena):
    for wait in (tuning.PAUSE_TIME, tuning.READY_TIME):
        arena.duel.phase_time = wait
        arena.step()
    assert arena.duel.phase == "fight"


def test_during_the_ready_count_players_can_only_aim():
    with tw.testing.GameRunner(REALTIME) as game:
        duel, began = game.scene, []
        duel.events.bout_began.connect(began.append, transient=True)
        for action in ("fire", "right"):
            game.press(action)
        game.tree.step(round(tuning.READY_TIME * 60) - 1)
        places = game.tree.world.view(tw.Hull, tw.Transform)[tw.Transform.position][:, 0]
        starts = [tuning.from_edge(seat, start) for seat in (0, 1) for start in tuning.SHIPS_AT_START]
        assert places.tolist() == pytest.approx(starts, abs=0.01)
        assert (duel.phase, began, duel.castles[0].aim) == ("ready", [1], 40.0)
        game.tree.step(3)
        assert duel.phase == "fight" and duel.castles[0].reload > 3


def test_each_arrival_takes_a_life_and_the_fifth_ends_the_bout(arena):
    ended = arena.hear("bout_ended")
    for lives in (4, 3, 2, 1, 0):
        assert arena.duel.phase == "fight"
        arena.land(0)
        assert (arena.red.lives, arena.blue.lives, arena.afloat()) == (5, lives, [])
    assert (arena.duel.phase, arena.duel.wins, ended, arena.tree.finished) == ("over", [1, 0], [(0,)], False)
    arena.land(1)
    assert arena.red.lives == 5, "nothing lands between bouts"


@pytest.mark.parametrize(("arrivals", "wins", "signal"), [((0, 1), [0, 0], -1), ((0, 1, 1), [0, 1], 1)])
def test_when_both_castles_fall_the_less_damaged_wins_and_a_draw_scores_nothing(
    arena, arrivals, wins, signal
):
    ended = arena.hear("bout_ended")
    end_bout(arena, *arrivals)
    assert (arena.duel.wins, ended) == (wins, [(signal,)])
    assert arena.duel.bout_winner == (None if signal < 0 else signal)


@pytest.mark.parametrize(
    ("arena", "bouts", "winner"),
    [
        ({}, [(0,), (0,)], 0),
        ({}, [(0,), (0, 1), (1,), (1,)], 1),
        ({"bouts": "1"}, [(1,)], 1),
        ({"bouts": "1"}, [(0, 1), (0,)], 0),
        ({}, [(0, 1)] * tuning.MOST_BOUTS, None),
        ({}, [(1,)] + [(0, 1)] * (tuning.MOST_BOUTS - 1), 1),
    ],
    indirect=["arena"],
)
def test_a_match_goes_on_until_someone_has_the_bouts(arena, bouts, winner):
    for number, arrivals in enumerate(bouts, 1):
        if number > 1:
            skip_to_the_next_fight(arena)
        assert (arena.duel.bout, arena.tree.finished) == (number, False)
        end_bout(arena, *arrivals)
    assert (arena.tree.finished, arena.tree.winner) == (True, winner)
    arena.duel.phase_time = tuning.PAUSE_TIME
    arena.step(2)
    assert arena.duel.phase == "over"


def test_each_bout_starts_afresh_on_a_calm_sea_in_the_season_that_has_come(arena):
    duel, began = arena.duel, arena.hear("bout_began")
    for bout in (2, 3):
        arena.strike(tuning.WINTER, 0, 30.0)
        make_wave(duel, 0, 20.0, tuning.MISS)
        arena.red.power, arena.red.reload = 1, 2.0
        duel.seasons.advance(seasons.FIRST_FRONT + 1)
        end_bout(arena, bout % 2)
        arena.runner.step_until(lambda: duel.phase == "ready")
        water = duel.sea.solver
        assert np.ptp(water.surface) == 0 and not water.velocity.any() and not water.frozen.any()
        assert len(arena.world.view(tw.Hull)) == 2 * len(tuning.SHIPS_AT_START)
        assert (arena.red.lives, arena.red.power, arena.red.reload, duel.floes) == (5, 0, 0, [])
        arena.runner.step_until(lambda: duel.phase == "fight")
        assert (duel.seasons.left, duel.seasons.right) == (tuning.SPRING, tuning.SPRING)
        assert duel.seasons.clock % seasons.LENGTH == 0
    assert began == [(2,), (3,)]


@pytest.fixture
def hurried(monkeypatch):
    """A first bout of a few seconds, in which a castle can cast ice and see it melt."""
    numbers = {"READY_TIME": 0.2, "PAUSE_TIME": 0.5, "ROUND": 0.7, "LIVES": 1, "SHIPS_AT_START": (13.0, 35.0)}
    for name, value in numbers.items():
        monkeypatch.setattr(tuning, name, value)
    monkeypatch.setattr(seasons, "FIRST_FRONT", 4.5)
    monkeypatch.setattr(seasons, "FRONT_SPEED", 60.0)
    monkeypatch.setattr(seasons.Seasons, "of_castle", lambda self, seat: tuning.WINTER)
    monkeypatch.setattr(tuning, "PEARL_SPREAD", 0.0)
    monkeypatch.setattr(tuning, "HOME_WATER", 25.0)
    monkeypatch.setattr("tidewright.scenes.duel.duel.Duel.next_pearl", 0.05)


def test_a_replay_through_a_freeze_a_thaw_and_a_new_bout_verifies_and_seeks_exactly(hurried, tmp_path):
    path, moments = tmp_path / "duel.replay", {}
    with tw.testing.GameRunner(REALTIME, seed=2, record=path) as game:
        duel, hashes = game.scene, [game.tree.state_hash()]
        for name in ("struck", "thawed", "bout_ended"):
            getattr(duel.events, name).connect(
                lambda *_, name=name: moments.setdefault(name, game.tree.tick), transient=True
            )
        game.press("fire", seat=1)
        while duel.bout < 2 or duel.phase_time < 0.7:
            for seat in (0, 1):
                game.tap("cast", seat=seat)
            game.step()
            hashes.append(game.tree.state_hash())
    assert moments["struck"] < moments["thawed"] < moments["bout_ended"]
    assert main(["verify", str(path)]) == 0
    _, playback = open_replay(path, "auto")
    with playback.tree as tree:
        labels = {mark.label for mark in playback.replay.marks() if mark.kind == "event"}
        assert {"Bout 1", "Bout 2", "Blue loses a life"} <= labels
        assert labels & {"Red casts ice", "Blue casts ice"}
        for tick in (
            len(hashes) - 1,
            moments["struck"] + 5,
            moments["thawed"] + 5,
            moments["bout_ended"] + 40,
        ):
            playback.seek(tick)
            assert tree.state_hash() == hashes[tick]
            playback.step_back()
            assert tree.state_hash() == hashes[tick - 1]
        assert playback.notes() == []
