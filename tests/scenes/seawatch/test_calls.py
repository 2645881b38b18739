"""What the rules with distress calls add to the board game."""

import pytest

import tidewright as tw
from tests.fixtures.record import FOLDER
from tests.scenes.seawatch.voyages import (
    BOARD,
    CRETE,
    MALTA,
    NO,
    OPEN_SEA,
    first,
    of_kind,
    patrol,
    ship,
    voyage,
)
from tidewright import turns
from tidewright.matches.replays import resume_setup
from tidewright.scenes.seawatch import GAME, outlook
from tidewright.scenes.seawatch.rules import board, calls, current
from tidewright.scenes.seawatch.rules import commands as do
from tidewright.scenes.seawatch.rules import events as ev
from tidewright.scenes.seawatch.rules.play import Seawatch
from tidewright.scenes.seawatch.rules.state import Call, Patrol, Season
from tidewright.scenes.seawatch.table.ending import summary
from tidewright.systems.replay.reader import Replay


def test_a_new_match_has_calls_and_an_old_save_has_the_board_game():
    with tw.testing.GameRunner(GAME, backend="numpy") as game:
        assert len(game.referee.state.calls) == 3
    old = Replay(FOLDER / "seawatch-default.replay")
    with resume_setup(GAME, old, "numpy", tick=20, seat=0).start() as match:
        assert match.tree.options["rules"] == "board" and type(match.host.referee.state) is Season
    assert type(turns.Referee(Seawatch(2, BOARD)).state) is Season


@pytest.mark.parametrize(
    ("at", "roughness", "chance"), [(OPEN_SEA, 0, 90), (OPEN_SEA, 3, 60), (94, 0, 45), (94, 2, 30)]
)
def test_a_search_is_likelier_on_the_call_and_in_a_calm(at, roughness, chance):
    for roll, found in ((chance, 3), (chance + 1, 0)):
        referee = patrol(ship(fuel=1), calls=[Call(at, 3, 9)], rough={at: roughness}, rolls=[roll])
        (search,) = of_kind(referee.play(0, do.Stay()), ev.Searched)
        assert (search.chance, search.found, len(referee.state.calls)) == (chance, found, not found)


def test_a_ship_that_is_near_no_call_does_not_search():
    referee = patrol(ship(fuel=1), calls=[Call(95, 3, 9)])
    assert of_kind(referee.play(0, do.Stay()), ev.Searched) == []


def test_a_boat_drifts_as_charted_until_contact_is_lost():
    referee = patrol(ship(fuel=1), calls=[Call(126, 2, 2)])
    referee.state.drift = current.drifts()
    referee.play(0, do.Stay())
    assert referee.state.calls == [Call(127, 2, 2)]
    assert of_kind(referee.play(0, do.Stay()), ev.ContactLost) == [ev.ContactLost(128, 2)]
    assert (referee.state.calls, first(referee).lost) == ([], 0)
    assert summary(referee.state, referee.rules)[1].endswith("1 call went unanswered.")


def test_the_current_runs_east_along_africa_returns_in_the_north_and_bends_to_storms():
    steady = Patrol([], drift=current.drifts())
    assert (steady.drifted(70, 4), steady.drifted(125, 3), steady.drifted(96, 4)) == (74, 128, 92)
    stormy = turns.Referee(Seawatch(1), 1).state.drift
    assert 0 < sum(one != other for one, other in zip(stormy, steady.drift, strict=True)) < 50
    assert all(to == here or to in board.NEIGHBOURS[here] for here, to in enumerate(stormy, 1))


def test_calls_come_from_open_water():
    assert {number for route in calls.ROUTES for number in route} <= board.CENTRES.keys() - board.PORTS.keys()


def test_a_move_ends_in_a_rough_sea_and_goes_round_it_where_it_can():
    referee = patrol(ship(fuel=9), rough={94: 2, 81: 1})
    assert referee.check(0, do.Sail(95)) == "A rough sea lies in the way, and a move ends in it."
    assert do.Sail(94) in referee.legal(0) and do.Sail(95) not in referee.legal(0)
    assert of_kind(referee.play(0, do.Sail(82)), ev.Moved)[0].way == (93, 81, 82)
    assert not patrol(ship(fuel=9), rough={93: 3}).check(0, do.Sail(95))


@pytest.mark.parametrize(("roughness", "fuel", "left"), [(2, 3, 2), (3, 3, 1), (3, 1, 0)])
def test_a_very_rough_sea_takes_a_second_fuel_and_the_warning_knows(roughness, fuel, left):
    referee = patrol(ship(fuel=fuel), rough={94: roughness})
    assert bool(outlook.warnings(referee.state, first(referee), 94)) == (left < 2)
    referee.play(0, do.Sail(94))
    assert first(referee).fuel == left


@pytest.mark.parametrize(("roughness", "reason"), [(1, ""), (2, "your ship sails 2 from a rough sea.")])
def test_the_strong_engine_is_no_help_in_a_rough_sea(roughness, reason):
    refusal = patrol(ship("globetrotter", fuel=9), rough={OPEN_SEA: roughness}).check(0, do.Sail(96))
    assert refusal.rpartition("and ")[2] == reason


def test_on_the_board_a_rough_sea_hinders_nobody():
    referee = voyage(ship(fuel=2), roughness=(3,) * len(board.CENTRES))
    referee.play(0, do.Sail(95))
    assert first(referee).fuel == 1


@pytest.mark.parametrize(
    ("start", "port", "chance"), [(patrol, MALTA, 40), (patrol, CRETE, 10), (voyage, MALTA, 10)]
)
def test_only_a_central_port_gives_way_to_a_ship_that_waits(start, port, chance):
    for roll, saved in ((chance, 1), (chance + 1, 0)):
        referee = start(ship("doctor", port, fuel=1, people=1, food=9), attitude=10)
        for answer in (NO, NO, roll):
            referee.play(0, do.Stay())
            referee.dice.rig([answer, *[NO] * 9])
            referee.play(0, do.Ask())
        assert first(referee).saved == saved
        assert referee.state.pressure(0, port, 9) == (0 if saved or chance == 10 else 45)


@pytest.mark.parametrize(
    ("number", "words"), [(92, "east of Malta"), (125, "south of Lampedusa"), (16, "south of Marseille")]
)
def test_the_radio_places_a_call_by_its_nearest_port(number, words):
    assert board.whereabouts(number) == words
