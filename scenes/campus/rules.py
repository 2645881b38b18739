"""The rules of Campus conquest."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from tidewright import turns
from tidewright.scenes.campus import state as s
from tidewright.scenes.campus.challenges import FOXES, TRIALS
from tidewright.scenes.campus.gales import WINDS, flooded
from tidewright.scenes.campus.map_file import map_text, read_map
from tidewright.scenes.campus.odds import bonuses, sides
from tidewright.scenes.campus.state import NOBODY, TEAMS, Campus, Move, Pass, StormyCampus

Events = Iterator[turns.Event]


def standing(state: Campus, seat: int) -> tuple[int, int, int]:
    """What decides a match that reaches its last round: landmarks, then sectors, then levels."""
    levels = sum(state.levels[sector] for sector in state.units(seat))
    return len(state.landmarks(seat)), state.owners.count(seat), levels


class Conquest(turns.Rules[Campus]):
    commands = (Move, Pass)

    def __init__(self, seats: int = len(TEAMS), options: Mapping[str, str] | None = None) -> None:
        super().__init__(seats, options)
        self.domination = self.options.get("domination", "on") == "on"
        self.trial = TRIALS.get(self.options.get("challenge", ""))
        self.last_round = self.trial.rounds if self.trial else s.LAST_ROUND
        self.map = map_text(self.options.get("map", "york"))
        read_map(self.map)  # so that the menu shows a file's mistakes as it is chosen

    def start(self, dice: turns.Dice) -> Campus:
        chart = read_map(self.map)
        starts, count = list(chart.landmarks), len(chart.sectors)
        dice.shuffle(starts)
        first = dice.roll(len(TEAMS)) - 1
        kind = StormyCampus if self.options.get("lake") == "gales" else Campus
        state = kind(self.map, [NOBODY] * count, [0] * count, starts, first, first)
        for seat, sector in enumerate(starts):
            state.owners[sector], state.levels[sector] = seat, 1
        if self.trial:
            self.trial.lay_out(state)
        if isinstance(state, StormyCampus):
            self._forecast(state, dice)
        return state

    def waiting(self, state: Campus) -> list[int]:
        return [] if state.ending else [state.seat]

    def winner(self, state: Campus) -> int | None:
        return state.winner

    def dominator(self, state: Campus) -> int | None:
        """The seat that wins if it still has its landmarks when its next turn begins."""
        holders = (seat for seat in state.order(0) if len(state.landmarks(seat)) >= s.LANDMARKS_TO_DOMINATE)
        return next(holders, None) if self.domination else None

    def legal(self, state: Campus, seat: int) -> list[turns.Command]:
        neighbours = state.chart.neighbours
        return [*(Move(unit, target) for unit in state.units(seat) for target in neighbours[unit]), Pass()]

    def check(self, state: Campus, seat: int, command: turns.Command) -> str:
        if not isinstance(command, Move):
            return ""
        chart, source, target = state.chart, command.source, command.target
        for sector in (source, target):
            if not 0 <= sector < len(chart.sectors):
                return f"This map has no sector {sector}."
        here, there = chart.sectors[source].name, chart.sectors[target].name
        if not state.levels[source]:
            return f"You have no unit at {here}."
        if state.owners[source] != seat:
            return f"The unit at {here} belongs to the {TEAMS[state.owners[source]]}."
        if source == target:
            return f"That unit is already at {here}."
        if target not in chart.neighbours[source]:
            return f"No border, bridge or boat joins {here} to {there}."
        return ""

    def apply(self, state: Campus, seat: int, command: turns.Command, dice: turns.Dice) -> Events:
        if not isinstance(command, Move):
            state.moves = 0
        else:
            source, target, levels = command.source, command.target, state.levels
            state.moves -= 1
            if not levels[target]:
                yield from self._enter(state, source, target)
            elif state.owners[target] == seat:
                levels[source], levels[target] = levels[target], levels[source]
                yield s.Swapped(source, target)
            else:
                state.moves = 0
                yield from self._fight(state, source, target, dice)
            yield from self._eliminate(state)
            if self.trial and not state.ending and self.trial.has_prize(state):
                yield self._end(state, "challenge", FOXES)
        if not state.moves and not state.ending:
            yield from self._next_turn(state, dice)

    def highlight(self, event: turns.Event) -> str:
        if isinstance(event, s.Eliminated):
            return f"The {TEAMS[event.seat]} are out"
        if isinstance(event, s.Fought) and event.won:
            return f"The {TEAMS[event.seats[0]]} beat the {TEAMS[event.seats[1]]}"
        return "A gale" if isinstance(event, s.Flooded) else ""

    def _enter(self, state: Campus, source: int, target: int) -> Events:
        seat, levels = state.seat, state.levels
        captured = state.owners[target] != seat
        state.owners[target], levels[target], levels[source] = seat, levels[source], 0
        yield s.Moved(source, target)
        if captured:
            levels[target] = min(levels[target] + 1, s.TOP_LEVEL)
            yield s.Captured(target, seat, levels[target])

    def _fight(self, state: Campus, source: int, target: int, dice: turns.Dice) -> Events:
        seats, levels = (state.seat, state.owners[target]), (state.levels[source], state.levels[target])
        rolls = (dice.roll(sides(levels[0])), dice.roll(sides(levels[1])))
        added = bonuses(state, source, target)
        won = rolls[0] + added[0] > rolls[1] + added[1]
        state.levels[target if won else source] = 0
        yield s.Fought(source, target, seats, levels, rolls, added, won)
        if won:
            yield from self._enter(state, source, target)

    def _eliminate(self, state: Campus) -> Events:
        for seat in state.order(0):
            if not state.landmarks(seat) and not state.units(seat):
                state.out.append(seat)
                state.owners = [NOBODY if owner == seat else owner for owner in state.owners]
                yield s.Eliminated(seat)
        left = state.order(0)
        if self.trial and FOXES not in left:
            yield self._end(state, "challenge", None)
        elif len(left) == 1 and (self.trial is None or self.trial.rivals):
            yield self._end(state, "conquest", left[0])

    def _forecast(self, state: StormyCampus, dice: turns.Dice) -> s.Forecast:
        state.wind = dice.pick([wind for wind in WINDS if wind != state.wind])
        state.flood = list(flooded(state.chart, state.wind))
        return s.Forecast(state.wind)

    def _gale(self, state: StormyCampus, dice: turns.Dice) -> Events:
        for sector in state.flood:
            state.owners[sector], state.levels[sector] = NOBODY, 0
        yield s.Flooded(tuple(state.flood))
        yield from self._eliminate(state)
        if not state.ending:
            yield self._forecast(state, dice)

    def _next_seat(self, state: Campus) -> int:
        return FOXES if self.trial and not self.trial.rivals else state.order(state.seat + 1)[0]

    def _next_turn(self, state: Campus, dice: turns.Dice) -> Events:
        # Not whether the first in order is next: the team that began this round may just have put itself out.
        places = [(seat - state.first) % len(TEAMS) for seat in (state.seat, self._next_seat(state))]
        new_round = places[1] <= places[0]
        if new_round and isinstance(state, StormyCampus) and state.round == state.gale_round:
            yield from self._gale(state, dice)
            if state.ending:
                return
        order, seat = state.order(state.first), self._next_seat(state)
        # Landmarks are won only in one's own turn, so any held now have been held for a full round.
        if self.dominator(state) == seat:
            yield self._end(state, "domination", seat)
        elif new_round and state.round == self.last_round and self.trial:
            passed = self.trial.challenge.medal(self.trial.score(state))
            yield self._end(state, "challenge", FOXES if passed else None)
        elif new_round and state.round == self.last_round:
            best = max(standing(state, one) for one in order)
            leaders = [one for one in order if standing(state, one) == best]
            yield self._end(state, "time", leaders[0] if len(leaders) == 1 else None)
        else:
            state.seat, state.moves, state.round = seat, s.MOVES_A_TURN, state.round + new_round
            yield s.TurnBegan(seat)
            for sector in state.landmarks(seat):
                if not state.levels[sector]:
                    state.levels[sector] = 1
                    yield s.Spawned(sector, seat)

    def _end(self, state: Campus, ending: s.Ending, winner: int | None) -> s.Ended:
        state.ending, state.winner, state.moves = ending, winner, 0
        return s.Ended(ending, winner)
