"""The rules as the kit asks for them: who may do what, and who may see what."""

from __future__ import annotations

import functools
import itertools
import math

from tidewright import turns
from tidewright.scenes.playtime.rules import cheats, events, rounds
from tidewright.scenes.playtime.rules import state as s
from tidewright.scenes.playtime.rules.catalog import HAND, TEAM, TOYS
from tidewright.scenes.playtime.rules.challenges import TRIALS, Trial
from tidewright.scenes.playtime.rules.grid import SIZE, Tile, seen_by
from tidewright.scenes.playtime.rules.movement import destinations
from tidewright.scenes.playtime.rules.state import Cheat, Deploy, Lock, Pass, Queue, Return, Room, Side, Toy

WINDOW_SECONDS, HOLDING_PACE = 3.0, 0.35
"""The window's length, and how fast it runs out while a cheat is held."""
SECOND_CHANCE = 5.0
"""The least time that is left when a cheat spoils a plan."""
DRAFT_TURNS = 4
"""Over a network, the draft may take as long as this many turns."""
SLACK = 5.0
"""A table locks in what its player has chosen. The host waits this much longer, as a table may lag."""
ASKED = {
    "setup": "Choose and place your toys first.",
    "return": "Put your returning toys back first.",
    "prepare": "Plan a turn and lock it in, or cheat.",
    "window": "The attacks are about to land: cheat or pass.",
}


@functools.cache
def _deployments() -> list[turns.Command]:
    """Every team, each in one of the ways to stand."""
    rows = itertools.cycle(itertools.combinations(range(SIZE), TEAM))
    return [Deploy(team, next(rows)) for team in itertools.combinations(TOYS, TEAM)]


@functools.cache
def _locks(seat: int, toy: int, to: Tile) -> tuple[Lock, ...]:
    """Three aims, evenly spread, that differ from tile to tile."""
    x, y = seen_by(seat, to)
    first = 15 * (x + 3 * y + toy) + 180 * seat
    return tuple(Lock(toy, to, (first + turn) % 360) for turn in (0, 120, 240))


class Playtime(turns.Rules[Room]):
    commands = (Deploy, Lock, Cheat, Queue, Pass, Return)
    secret = True

    @property
    def goal(self) -> int:
        """The knockouts that win."""
        return 3 if self.options.get("knockouts") == "3" else 5

    @property
    def turn_seconds(self) -> float:
        return {"30": 30.0, "60": 60.0}.get(self.options.get("clock", "30"), math.inf)

    @property
    def skirmish(self) -> Trial | None:
        """A challenge of one round, on a set rug."""
        trial = TRIALS.get(self.options.get("challenge", ""))
        return trial if trial and trial.teams else None

    def start(self, dice: turns.Dice) -> Room:
        return self.skirmish.room() if self.skirmish else Room([Side(), Side()], dice.roll(2) - 1)

    def waiting(self, state: Room) -> list[int]:
        return [] if state.phase == "over" else [seat for seat in state.order if not state.sides[seat].locked]

    def may_interrupt(self, state: Room, seat: int) -> bool:
        return state.phase in ("prepare", "window")

    def time_limit(self, state: Room, seat: int) -> turns.TimeLimit | None:
        """The host knows nothing of a half-made plan, so it plays as if nothing had been chosen."""
        if math.isinf(seconds := self.turn_seconds):
            return None
        command: turns.Command = Lock(sealed=True)  # nobody is there to use the window
        if state.phase == "setup":
            seconds, command = DRAFT_TURNS * seconds, filled_draft({}, [])
        elif state.phase == "return":
            tiles = rounds.return_tiles(state, seat)
            command = Return(rounds.due_back(state, seat)[0].index, tiles[len(tiles) // 2])
        elif state.phase == "window":
            seconds, command = WINDOW_SECONDS / HOLDING_PACE, Pass()
        return turns.TimeLimit(seconds + SLACK, state.moment, command, reopened=SECOND_CHANCE + SLACK)

    def legal(self, state: Room, seat: int) -> list[turns.Command]:
        """A sample of the deployments and the aims, and every cheat. Any `Cheat` may be a `Queue` instead."""
        if state.phase == "setup":
            return _deployments()
        if state.phase == "return":
            tiles = rounds.return_tiles(state, seat)
            return [Return(toy.index, tile) for toy in rounds.due_back(state, seat) for tile in tiles]
        room = cheats.rehearsed(state, seat)
        side, standing = room.sides[seat], room.standing()
        found: list[turns.Command] = [one for slot in range(HAND) for one in cheats.plays(room, seat, slot)]
        if room is not state:
            found = [Queue(**vars(cheat)) for cheat in found]
        if side.locked:
            return found
        if state.phase == "window":
            return [Pass(), *found]
        for toy in side.fresh:
            for to in destinations(toy, standing, room.blocks):
                found += _locks(seat, toy.index, to)
        return [Lock(), *found]

    def check(self, state: Room, seat: int, command: turns.Command) -> str:
        side = state.sides[seat]
        match state.phase, command:
            case "setup", Deploy() as deploy:
                return _wrong_team(deploy)
            case "return", Return(index, tile):
                if index not in [toy.index for toy in rounds.due_back(state, seat)]:
                    return "That toy is not due back."
                free = rounds.return_tiles(state, seat)
                return "" if tile in free else "Pick a free tile of your start row."
            case "prepare", Lock() as lock:
                if side.locked:
                    return "You have locked in."
                return _wrong_plan(cheats.rehearsed(state, seat), seat, lock)
            case "prepare", Queue() as cheat:
                return cheats.objection(cheats.rehearsed(state, seat), seat, cheat)
            case "prepare" | "window", Cheat() as cheat if not isinstance(cheat, Queue):
                if side.queue:
                    return "Your queued cheats come first."
                return cheats.objection(state, seat, cheat)
            case "window", Pass():
                return "You have passed." if side.locked else ""
        return ASKED[state.phase]

    def apply(self, state: Room, seat: int, command: turns.Command, dice: turns.Dice) -> rounds.Events:
        side = state.sides[seat]
        match command:
            case Deploy(kinds, columns):
                side.toys = [
                    Toy(kind, seat, index, seen_by(seat, (column, 0)), TOYS[kind].health)
                    for index, (column, kind) in enumerate(sorted(zip(columns, kinds, strict=True)))
                ]
                side.locked = True
                yield events.Locked(seat)
            case Return(index, tile):
                kind = side.toys[index].kind
                side.toys[index] = Toy(kind, seat, index, tile, TOYS[kind].health)
                side.locked = not rounds.due_back(state, seat)
                yield events.Returned((seat, index))
            case Lock(index, to, aim, sealed):
                toy = _chosen(cheats.rehearsed(state, seat).sides[seat], index)
                side.plan = s.Plan(toy.index, toy.tile, to or toy.tile, aim) if toy and toy.tile else None
                side.locked, side.sealed = True, sealed
                yield events.Locked(seat)
            case Queue():
                side.queue.append(cheats.queued(cheats.rehearsed(state, seat), seat, command))
                yield events.Whispered(seat, side.hand[command.slot])
            case Cheat():
                yield from cheats.cast(state, seat, command)
                if state.phase == "window":
                    rounds.open_window(state)  # so that the other may answer
                else:
                    yield from rounds.reopen_spoiled(state)
            case Pass():
                side.locked = True
        yield from rounds.advance(state, dice, self.goal, self.skirmish)

    def winner(self, state: Room) -> int | None:
        return state.winner

    def view(self, state: Room, seat: int | None) -> Room:
        view = Room([], state.priority, state.phase, state.round, state.turn, [*state.blocks], state.winner)
        for owner, side in enumerate(state.sides):
            mine, unveiled = owner == seat, state.phase != "setup"
            toys = [Toy(**vars(toy)) for toy in side.toys if mine or unveiled]
            hand = [*side.hand] if mine else sorted((card and s.HIDDEN for card in side.hand), reverse=True)
            deck = sorted(side.deck) if mine else [s.HIDDEN] * len(side.deck)
            shown = Side(toys, deck, hand, [*side.used], [], side.locked, knockouts=side.knockouts)
            if mine or state.phase == "window":
                shown.plan, shown.sealed = turns.copy_state(side.plan), side.sealed
            if mine and side.queue:
                shown.queue = turns.copy_state(side.queue)
            view.sides.append(shown)
        return view

    def reveal(self, event: turns.Event, seat: int | None) -> turns.Event | None:
        if isinstance(event, events.Whispered) and event.seat != seat:
            return None
        if isinstance(event, events.Fizzled) and event.seat != seat:
            return events.Fizzled(event.seat, s.HIDDEN)
        return event

    def undoable(self, command: turns.Command, events: object) -> bool:
        return False

    def highlight(self, event: turns.Event) -> str:
        if isinstance(event, events.RoundBegan):
            return f"Round {event.round}"
        return "Knockout" if isinstance(event, events.KnockedOut) else ""


def filled_draft(columns: dict[str, int], picks: list[str]) -> Deploy:
    """Placed toys stay. The other picks, and then the first toys left, fill in from the middle."""
    kinds = [*dict.fromkeys([*columns, *picks, *TOYS])][:TEAM]
    middle_first = sorted(range(SIZE), key=lambda column: abs(column - SIZE // 2))
    return Deploy(tuple(kinds), tuple([*dict.fromkeys([*columns.values(), *middle_first])][:TEAM]))


def _wrong_team(deploy: Deploy) -> str:
    if len(deploy.toys) != TEAM or len(deploy.columns) != TEAM:
        return f"A team is {TEAM} toys, each with a column."
    if unknown := [kind for kind in deploy.toys if kind not in TOYS]:
        return f"There is no toy called {unknown[0]!r:.30}."
    if len(set(deploy.toys)) < TEAM:
        return "No team may have a toy twice."
    if len(set(deploy.columns) & set(range(SIZE))) < TEAM:
        return "Each toy needs its own tile of your start row."
    return ""


def _chosen(side: Side, index: int | None) -> Toy | None:
    return next((toy for toy in side.fresh if index in (None, toy.index)), None)


def _wrong_plan(room: Room, seat: int, lock: Lock) -> str:
    side = room.sides[seat]
    if lock.toy is None:
        return "" if lock.to is None and lock.aim is None else "Choose a toy first."
    if not 0 <= lock.toy < len(side.toys):
        return "You have no such toy."
    if (toy := _chosen(side, lock.toy)) is None:
        return "That toy has had its turn." if side.toys[lock.toy].tile else "That toy is knocked out."
    if lock.to is not None and lock.to not in destinations(toy, room.standing(), room.blocks):
        return "That toy cannot move there."
    return "" if lock.aim is None or 0 <= lock.aim < 360 else "An aim is from 0 to 359 degrees."
