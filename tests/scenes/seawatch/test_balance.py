"""Bot matches under each set of rules, on seeds that played no part in tuning."""

import functools
import itertools
import statistics

import pytest

from tests.balance import Tally
from tidewright import turns
from tidewright.scenes.seawatch import GAME
from tidewright.scenes.seawatch.navigator import Navigator
from tidewright.scenes.seawatch.rules import board
from tidewright.scenes.seawatch.rules import commands as do
from tidewright.scenes.seawatch.rules import events as ev
from tidewright.scenes.seawatch.rules.captains import CHARACTERS
from tidewright.scenes.seawatch.rules.play import Seawatch
from tidewright.scenes.seawatch.rules.state import LAST_ROUND, SIGHTINGS

pytestmark = pytest.mark.slow
FIRST_SEED = 730_000
MENU = {option.name: next(iter(option.choices)) for option in GAME.options}
both_rules = pytest.mark.parametrize("rules", ["calls", "board"])


class Waiter(Navigator):
    """At the level "waits", it lies one hex off its home port until it has someone to land."""

    def __init__(self, rules, seat, level, rng):
        super().__init__(rules, seat, level.replace("waits", "normal"), rng)
        self.waits = level == "waits"

    def choose(self, view, legal):
        ship = view.ships[self.seat]
        if view.phase == "character":  # who could not come home, and so would make waiting look worse
            return self.rng.pick([one for one in legal if one.character != "globetrotter"])
        if not self.waits or view.phase != "sail":
            return super().choose(view, legal)
        if ship.docked:
            move = do.Sail(max(board.NEIGHBOURS[ship.home], key=view.chance_at))
        else:
            move = do.Sail(ship.home) if ship.people else do.Stay()
        return move if move in legal else do.Stay()


class Logged(Seawatch):
    def start(self, dice):
        self.events = []
        return super().start(dice)

    def apply(self, *arguments):
        for event in super().apply(*arguments):
            self.events.append(event)
            yield event


def wins_of_the_first(rules, levels, matches):
    """The seats go round, so that moving first favours nobody."""
    tally = Tally(f"{rules}, {' against '.join(levels)}")
    for match in range(matches):
        seat = match % len(levels)
        seated = levels[-seat:] + levels[:-seat] if seat else levels
        game, bot = Seawatch(len(levels), MENU | {"rules": rules}), Waiter if "waits" in levels else GAME.bot
        tally.add(turns.play_out(game, bot, seated, FIRST_SEED + match).winner == seat)
    print(tally)
    return tally


@functools.cache
def among_normal_bots(rules):
    seeds = range(FIRST_SEED, FIRST_SEED + {"calls": 400, "board": 300}[rules])
    return [
        turns.play_out(Logged(4, MENU | {"rules": rules}), GAME.bot, ["normal"] * 4, seed) for seed in seeds
    ]


def test_by_default_most_searches_find_people_and_the_central_ports_are_used():
    empty, central, moves = Tally("empty searches"), Tally("central landings"), Tally("moves with a rescue")
    on_call, beside = Tally("empty on the call's hex"), Tally("empty beside it")
    for referee in among_normal_bots(MENU["rules"]):
        for event, following in itertools.pairwise(referee.rules.events):
            if isinstance(event, ev.Searched):
                for tally in (empty, on_call if event.chance in SIGHTINGS[0] else beside):
                    tally.add(not event.found)
            elif isinstance(event, ev.Entered) and event.landed:
                central.add(event.port in board.CENTRAL_PORTS)
            elif isinstance(event, ev.Moved) and event.way[-1] not in board.PORTS:
                moves.add(isinstance(following, ev.Searched) and following.found)
    print(empty, on_call, beside, central, moves, sep="\n")
    assert empty.interval[1] < 0.5 and central.interval[0] >= 0.15


@both_rules
def test_equal_bots_win_with_every_character_port_and_seat_in_a_fair_time(rules):
    names = *CHARACTERS, *map(board.PORTS.get, board.HOME_PORTS), *range(4)
    tallies, referees = {name: Tally(f"{rules}, {name}") for name in names}, among_normal_bots(rules)
    for referee in referees:
        for seat, ship in enumerate(referee.state.ships):
            for name in (ship.character, board.PORTS[ship.home], seat):
                tallies[name].add(referee.winner == seat)
    rounds = [referee.state.round for referee in referees]
    print(*tallies.values(), sep="\n")
    print(f"quartiles {statistics.quantiles(rounds)}; {rounds.count(LAST_ROUND)} reached round {LAST_ROUND}")
    assert [str(tally) for tally in tallies.values() if not 0.15 <= tally.share <= 0.35] == []
    assert 15 <= statistics.median(rounds) <= 25


@both_rules
def test_one_hard_bot_among_random_ones_wins(rules):
    assert wins_of_the_first(rules, ["hard", *["random"] * 3], 32).interval[0] >= 0.7


@both_rules
def test_a_captain_who_sails_beats_one_who_waits_by_a_port(rules):
    assert wins_of_the_first(rules, ["normal", "waits"], 40).interval[0] > 0.5


@both_rules
@pytest.mark.parametrize(
    ("better", "worse", "matches"), [("hard", "normal", 160), ("normal", "easy", 100), ("easy", "random", 20)]
)
def test_the_levels_are_in_order(rules, better, worse, matches):
    assert wins_of_the_first(rules, [better, worse], matches).interval[0] > 0.5
