"""The bots' judgement, and the forecasts that they share with the warnings."""

import json

import pytest

import tidewright as tw
from tests.scenes.seawatch.voyages import CRETE, LAMPEDUSA, MALTA, docked, patrol, season, ship, voyage
from tidewright import turns
from tidewright.cli import main
from tidewright.scenes.seawatch import outlook
from tidewright.scenes.seawatch.navigator import Navigator
from tidewright.scenes.seawatch.rules import board
from tidewright.scenes.seawatch.rules import commands as do
from tidewright.scenes.seawatch.rules.play import Seawatch
from tidewright.scenes.seawatch.rules.state import GOAL, Answer, Call


def choice(referee, level="hard"):
    (seat,) = referee.waiting
    bot = Navigator(referee.rules, seat, level, tw.RandomNumberGenerator(1))
    return bot.choose(referee.view(seat), referee.legal(seat))


def refusals(port, count):
    return [Answer(round, port, 0, 1, False, "refused") for round in range(1, count + 1)]


@pytest.mark.parametrize(
    ("fields", "to", "warnings"),
    [
        ({"fuel": 3}, 94, []),
        ({"fuel": 2}, 94, ["Stranding: Malta is 2 fuel from there, and you would have 1."]),
        ({"fuel": 3, "people": 2, "food": 4}, 94, []),
        ({"fuel": 3, "people": 2, "food": 3}, 94, ["Hunger: the food would run out before you reach Malta."]),
        (
            {"fuel": 3, "people": 2, "food": 1},
            94,
            ["Starvation: 20 people would die before you reach Malta."],
        ),
        ({"fuel": 1, "people": 2, "at": 92}, MALTA, []),
    ],
)
def test_warnings_foresee_stranding_and_starving(fields, to, warnings):
    assert outlook.warnings(season(), ship(**fields), to) == warnings


@pytest.mark.parametrize(
    ("food", "ill", "words"),
    [(3, True, ""), (2, False, "all will fall ill"), (1, True, "20 people will starve")],
)
def test_a_ship_off_a_port_is_told_what_waiting_would_cost(food, ill, words):
    warning = outlook.next_meal(ship(people=3, food=food, ill=ill))
    assert words in warning if words else not warning


@pytest.mark.parametrize("food", range(0, 10, 3))
def test_the_forecast_of_a_tow_is_what_happens(food):
    towed = ship("doctor", people=3, food=food)
    foreseen = outlook.survivors(3, food, False, outlook.rounds_to_cover(3, 0, 2) - 1)
    referee = voyage(towed)
    while towed.hex != MALTA:
        referee.play(0, do.Stay())
    assert towed.people == foreseen


def test_a_ports_likely_chance_follows_its_log():
    assert outlook.admission(season(), CRETE) == pytest.approx(0.6)
    assert outlook.admission(season(round=6), MALTA) == pytest.approx(0.4)
    thrice_refused = {start / 100: (1 - start / 100) ** 3 for start in range(30, 91, 5)}
    mean = sum(start * weight for start, weight in thrice_refused.items()) / sum(thrice_refused.values())
    assert outlook.admission(season(round=4, answers=refusals(CRETE, 3)), CRETE) == pytest.approx(mean)
    forced = [Answer(1, CRETE, 0, 4, False, "broke through")]
    assert outlook.admission(season(round=2, answers=forced), CRETE) == pytest.approx(0.4)


def test_hard_makes_for_rough_water_and_not_where_it_is_quiet():
    roughness = tuple(3 * (number in (79, 103)) for number in board.CENTRES)
    referee = voyage(ship(at=92, fuel=6, food=12, medicine=4), roughness=roughness, quiet={79: 3})
    assert choice(referee) == do.Sail(103)


@pytest.mark.parametrize(("hostile", "other"), [(MALTA, LAMPEDUSA), (LAMPEDUSA, MALTA)])
def test_hard_takes_hungry_people_to_the_likelier_port(hostile, other):
    referee = voyage(ship(at=101, fuel=2, people=4, food=4), round=6, answers=refusals(hostile, 5))
    assert choice(referee) == do.Sail(other)


@pytest.mark.parametrize(("food", "order"), [(0, do.BreakThrough()), (8, do.Ask())])
def test_the_humanitarian_keeps_the_surprise_for_when_lives_depend_on_it(food, order):
    assert choice(voyage(ship("humanitarian", MALTA, people=1, ill=True, food=food), phase="act")) == order


@pytest.mark.parametrize("level", ["easy", "normal", "hard"])
def test_bots_trade_to_save_lives(level):
    starving, stocked = ship(people=3, ill=True, fuel=4), ship("globetrotter", 94, fuel=4, food=20)
    referee = voyage(starving, stocked, phase="act")
    referee.play(0, choice(referee, level))
    referee.play(1, choice(referee, level))
    assert starving.food >= starving.people or stocked.people


def test_bots_decline_a_bad_bargain_and_take_a_good_one():
    for offer, accept in (
        (do.Offer(1, medicine=1, food=-6), False),
        (do.Offer(1, fuel=3, medicine=-1), True),
    ):
        referee = voyage(
            ship(fuel=4, medicine=1), ship("globetrotter", 94, people=2, food=6, medicine=1), phase="act"
        )
        referee.play(0, offer)
        assert choice(referee) == do.Reply(accept)


@pytest.mark.parametrize("level", ["normal", "hard"])
def test_a_bot_steers_for_where_a_boat_will_be(level):
    referee = patrol(ship(at=92, fuel=8, food=12, medicine=4), calls=[Call(95, 3, 2)])
    referee.state.drift = tuple({95: 107}.get(number, number) for number in board.CENTRES)
    assert board.distances(choice(referee, level).to)[107] == 2


def test_a_bot_does_not_leave_port_empty():
    assert sum(choice(voyage(docked("doctor"), phase="restock"), "easy").goods) == 10


@pytest.mark.parametrize(("seats", "rules"), [(1, "calls"), (2, "board"), (3, "calls")])
def test_bots_of_any_number_reach_the_goal(seats, rules):
    referee = turns.play_out(
        Seawatch(seats, {"weather": "off", "rules": rules}), Navigator, ["hard", "normal", "easy"][:seats], 1
    )
    assert referee.state.ships[referee.winner].score >= GOAL


def test_a_replay_verifies_on_another_back_end(tmp_path, capsys):
    path, players = str(tmp_path / "match.replay"), "bot:hard,bot:normal,bot:easy,bot:random"
    assert main(["simulate", "seawatch", "--players", players, "--backend", "numpy", "--record", path]) == 0
    assert json.loads(capsys.readouterr().out)["finished"]
    assert main(["verify", path, "--backend", "fragment"]) == 0
