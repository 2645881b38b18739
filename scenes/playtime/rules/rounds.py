"""How a match moves on once both seats have done what a phase asks."""

from __future__ import annotations

from collections.abc import Iterator

from tidewright import turns
from tidewright.scenes.playtime.rules import events
from tidewright.scenes.playtime.rules.catalog import HAND, TOYS, UNIVERSAL
from tidewright.scenes.playtime.rules.challenges import Trial
from tidewright.scenes.playtime.rules.cheats import cast_queued, wound
from tidewright.scenes.playtime.rules.grid import SIZE, Tile, seen_by
from tidewright.scenes.playtime.rules.movement import destinations, travel
from tidewright.scenes.playtime.rules.shapes import hits
from tidewright.scenes.playtime.rules.state import Plan, Room, Toy

LAST_ROUND = 12
ROUNDS_AWAY = 2
Events = Iterator[turns.Event]


def due_back(room: Room, seat: int) -> list[Toy]:
    return [toy for toy in room.sides[seat].toys if toy.tile is None and toy.back <= room.round]


def return_tiles(room: Room, seat: int) -> list[Tile]:
    """The free tiles of the start row, or else of the nearest row that has any."""
    standing = room.standing()
    rows = ([seen_by(seat, (x, y)) for x in range(SIZE)] for y in range(SIZE))
    return next(free for row in rows if (free := [tile for tile in row if tile not in standing]))


def victims(room: Room, toy: Toy, origin: Tile, aim: int) -> list[Toy]:
    """Whom a toy would hit from `origin`, friend or enemy."""
    attack, standing = TOYS[toy.kind].attack, room.standing()
    return [other for at, other in standing.items() if other is not toy and hits(attack, origin, aim, at)]


def _plans(room: Room) -> list[tuple[Toy, Plan]]:
    sides = [room.sides[seat] for seat in room.order]
    return [(side.toys[side.plan.toy], side.plan) for side in sides if side.plan]


def attackers(room: Room) -> list[tuple[Toy, int]]:
    """The toys that are about to attack, and their aims."""
    return [(toy, plan.aim) for toy, plan in _plans(room) if plan.aim is not None]


def reopen_spoiled(room: Room) -> Events:
    """A plan is spoiled if its toy was moved or its way is barred; a pass, if a toy has been woken."""
    for seat in room.order:
        side = room.sides[seat]
        if side.plan is None:
            sound = not side.fresh
        else:
            toy = side.toys[side.plan.toy]
            unmoved = toy.tile == side.plan.start
            sound = unmoved and side.plan.to in destinations(toy, room.standing(), room.blocks)
        if side.locked and not sound:
            side.locked, side.plan = False, None
            yield events.Reopened(seat)


def open_window(room: Room) -> None:
    for side in room.sides:
        side.locked = side.sealed or not any(side.hand) or not attackers(room)


def advance(room: Room, dice: turns.Dice, goal: int, skirmish: Trial | None) -> Events:
    """Run the match on until somebody has a choice to make."""
    while room.phase != "over" and all(side.locked for side in room.sides):
        match room.phase:
            case "setup":
                room.phase = "return"
                for side in room.sides:
                    side.deck = [*UNIVERSAL, *(TOYS[toy.kind].cheat for toy in side.toys)]
                for seat in room.order:
                    dice.shuffle(room.sides[seat].deck)
                yield events.Unveiled()
                yield from _begin_round(room)
            case "return":
                yield from _draw(room, dice)
                yield from _next_turn(room)
            case "prepare":
                yield from _move(room)
            case "window":
                yield from _attack(room)
                yield from _knock_out(room)
                yield from _judge(room, skirmish) if skirmish else _resolve(room, goal)


def _begin_round(room: Room) -> Events:
    room.phase, room.round, room.turn = "return", room.round + 1, 0
    for seat, side in enumerate(room.sides):
        side.locked = not due_back(room, seat)
        for toy in side.toys:
            toy.tapped = False
    yield events.RoundBegan(room.round)


def _draw(room: Room, dice: turns.Dice) -> Events:
    for seat in room.order:
        if not (side := room.sides[seat]).deck:
            side.deck, side.used = sorted(side.used), []
            dice.shuffle(side.deck)
            yield events.Reshuffled(seat)
    for side in room.sides:
        side.hand, side.deck = side.deck[:HAND], side.deck[HAND:]
    yield events.Drew()


def _next_turn(room: Room) -> Events:
    for side in room.sides:
        side.plan, side.sealed = None, False
    if any(side.fresh for side in room.sides):
        room.phase, room.turn, room.priority = "prepare", room.turn + 1, 1 - room.priority
        for side in room.sides:
            side.locked = not side.fresh and not any(side.hand)
        return
    room.blocks = []
    for side in room.sides:
        side.used, side.hand = side.used + sorted(filter(None, side.hand)), [""] * HAND
    yield events.Discarded()
    yield from _begin_round(room) if room.round < LAST_ROUND else _end(room)


def _move(room: Room) -> Events:
    if any(side.queue for side in room.sides):
        while seats := [seat for seat in room.order if room.sides[seat].queue]:
            for seat in seats:
                yield from cast_queued(room, seat)
        yield from reopen_spoiled(room)
        return
    orders = [(toy, plan.to) for toy, plan in _plans(room)]
    travels = travel(room, orders)
    for toy, _ in orders:
        toy.tapped, toy.stride, toy.frozen = True, 0, False
    room.phase = "window"
    open_window(room)
    yield events.Moved(travels)


def strike(room: Room) -> tuple[events.Strike, ...]:
    """Both attacks land, whatever either does to the other's toy."""
    strikes = []
    for toy, aim in attackers(room):
        assert toy.tile is not None
        wounds = tuple(wound(victim, toy.damage) for victim in victims(room, toy, toy.tile, aim))
        strikes.append(events.Strike(toy.who, aim, wounds))
        toy.power = 0
    return tuple(strikes)


def _attack(room: Room) -> Events:
    strikes = strike(room)
    for side in room.sides:
        side.plan = None
    if strikes:
        yield events.Attacked(strikes)


def _knock_out(room: Room) -> Events:
    if fallen := [toy for toy in room.standing().values() if toy.health <= 0]:
        for toy in fallen:
            boxed = Toy(toy.kind, *toy.who, None, 0, back=room.round + ROUNDS_AWAY)
            room.sides[toy.seat].toys[toy.index] = boxed
            room.sides[1 - toy.seat].knockouts += 1
        yield events.KnockedOut(tuple(toy.who for toy in fallen))


def _judge(room: Room, skirmish: Trial) -> Events:
    """It lasts one round, and Sunny wins with any medal."""
    if any(side.fresh for side in room.sides) and all(
        any(toy.tile for toy in side.toys) for side in room.sides
    ):
        yield from _next_turn(room)
    else:
        yield from _end(room, 0 if skirmish.challenge.medal(skirmish.score(room)) else 1)


def _resolve(room: Room, goal: int) -> Events:
    qualified = [
        seat
        for seat, side in enumerate(room.sides)
        if side.knockouts >= goal or not any(toy.tile for toy in room.sides[1 - seat].toys)
    ]
    if len(qualified) == 1:
        yield from _end(room, qualified[0])
    elif qualified and _leader(room) is not None:
        yield from _end(room)
    else:
        yield from _next_turn(room)


def _leader(room: Room) -> int | None:
    first, second = (side.knockouts for side in room.sides)
    return None if first == second else int(second > first)


def _end(room: Room, winner: int | None = None) -> Events:
    room.phase, room.winner = "over", _leader(room) if winner is None else winner
    yield events.Ended(room.winner)
