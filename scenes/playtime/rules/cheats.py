"""Where each cheat may be played, and what its effects do. None uses dice or anything secret."""

from __future__ import annotations

import functools
from collections.abc import Iterator, Mapping

from tidewright import turns
from tidewright.scenes.playtime.rules import puddle
from tidewright.scenes.playtime.rules.catalog import CARDS, TOY_TARGETS, TOYS, Card
from tidewright.scenes.playtime.rules.events import Built, Changed, Cheated, Fizzled, Hit, Poured, Shoved
from tidewright.scenes.playtime.rules.grid import AROUND, ON_RUG, TILES, Tile, apart, minus, plus
from tidewright.scenes.playtime.rules.movement import shove
from tidewright.scenes.playtime.rules.state import Cheat, Queued, Room, Toy

Standing = Mapping[Tile, Toy]
SHOVES = ("scatter", "whirl", "puddle")
WRONG_TARGET = {
    "friend": "Play it on one of your toys.",
    "enemy": "Play it on an enemy toy.",
    "free": "Play it on a free tile.",
    "tile": "Play it on a tile with no block.",
}


@functools.cache
def within(tile: Tile, reach: int) -> tuple[Tile, ...]:
    return tuple(other for other in TILES if apart(tile, other) <= reach)


def _suits(room: Room, standing: Standing, seat: int, card: Card, tile: Tile) -> bool:
    toy = standing.get(tile)
    if card.target in TOY_TARGETS:
        return toy is not None and (toy.seat == seat) == (card.target == "friend")
    return tile not in room.blocks and (card.target == "tile" or toy is None)


def _affected(standing: Standing, card: Card, tile: Tile) -> list[Toy]:
    """The toy on a tile, and its team-mates within the card's radius."""
    if tile not in standing:
        return []
    if not card.radius:
        return [standing[tile]]
    seat = standing[tile].seat
    return [toy for at, toy in standing.items() if toy.seat == seat and apart(at, tile) <= card.radius]


def pushes(room: Room, standing: Standing, seat: int, effect: str, tile: Tile) -> dict[Tile, Tile]:
    """The toys that a scatter, a whirl or a puddle moves, as their tiles before and after."""
    ring = [plus(tile, step) for step in AROUND]
    if effect == "scatter":
        ways = {at: plus(at, minus(at, tile)) for at in ring if at in standing and standing[at].seat != seat}
    elif effect == "whirl":
        ways = dict(zip(ring, ring[1:] + ring[:1], strict=True))
    else:
        ways = puddle.flow(seat, tile, room.blocks)
    return shove(room, {at: ways[at] for at in standing if at in ways})


def _futile(room: Room, standing: Standing, seat: int, card: Card, tile: Tile) -> str:
    """Why a card would be wasted on a tile that suits it."""
    patients = _affected(standing, card, tile) if "heal" in card.effects else []
    if patients and all(toy.health >= TOYS[toy.kind].health for toy in patients):
        return "That toy is not hurt."
    if "wake" in card.effects and not standing[tile].tapped:
        return "That toy is not tapped."
    if "scatter" in card.effects and not pushes(room, standing, seat, "scatter", tile):
        return "No enemy beside it can be blown away."
    if "whirl" in card.effects and not any(at != tile and at in standing for at in within(tile, 1)):
        return "There is no toy around that tile."
    return ""


def _ways(room: Room, standing: Standing, card: Card, tile: Tile) -> list[Tile | None]:
    """What `toward` may be."""
    if "move" in card.effects:
        near = within(tile, card.effects["move"])
        return [at for at in near if at not in standing and at not in room.blocks]
    if "swap" in card.effects:
        return [at for at, toy in standing.items() if at != tile and toy.seat == standing[tile].seat]
    return [None]


_cheat = functools.cache(Cheat)


def plays(room: Room, seat: int, slot: int) -> list[Cheat]:
    """Every way to play one card of a hand."""
    if (card := CARDS.get(room.sides[seat].hand[slot])) is None:
        return []
    standing = room.standing()
    return [
        _cheat(slot, tile, toward)
        for tile in (standing if card.target in TOY_TARGETS else TILES)
        if _suits(room, standing, seat, card, tile) and not _futile(room, standing, seat, card, tile)
        for toward in _ways(room, standing, card, tile)
    ]


def objection(room: Room, seat: int, cheat: Cheat) -> str:
    hand, standing = room.sides[seat].hand, room.standing()
    if not 0 <= cheat.slot < len(hand) or (card := CARDS.get(hand[cheat.slot])) is None:
        return "There is no cheat in that slot."
    if cheat.tile not in ON_RUG:
        return "That is off the rug."
    if not _suits(room, standing, seat, card, cheat.tile):
        return WRONG_TARGET[card.target]
    if cheat.toward not in _ways(room, standing, card, cheat.tile):
        if "swap" in card.effects:
            return "It needs another toy of that team to change places with."
        return "It needs a free tile within reach." if "move" in card.effects else "It takes no second tile."
    return _futile(room, standing, seat, card, cheat.tile)


def wound(toy: Toy, damage: int) -> Hit:
    absorbed = min(toy.shield, damage)
    toy.shield -= absorbed
    toy.health -= damage - absorbed
    return Hit(toy.who, damage - absorbed, absorbed)


def _change(toy: Toy, effect: str, amount: int) -> turns.Event:
    match effect:
        case "hurt":
            return wound(toy, amount)
        case "heal":
            amount = min(amount, TOYS[toy.kind].health - toy.health)
            toy.health += amount
        case "wake":
            toy.tapped = False
        case "freeze":
            toy.frozen = True
        case _:
            setattr(toy, effect, getattr(toy, effect) + amount)
    return Changed(toy.who, effect, amount)


def _relocate(standing: Standing, moves: Mapping[Tile, Tile]) -> Shoved:
    for start, end in moves.items():
        standing[start].tile = end
    return Shoved(tuple((standing[start].who, end) for start, end in moves.items()))


def take_effect(room: Room, seat: int, card: Card, tile: Tile, toward: Tile | None) -> Iterator[turns.Event]:
    for effect, amount in card.effects.items():
        standing = room.standing()
        if toward is not None:
            yield _relocate(standing, {tile: toward} | ({toward: tile} if effect == "swap" else {}))
        elif effect == "block":
            room.blocks.append(tile)
            yield Built(tile)
        elif effect in SHOVES:
            if effect == "puddle":
                yield Poured(tile)
            yield _relocate(standing, pushes(room, standing, seat, effect, tile))
        else:
            for toy in _affected(standing, card, tile):
                yield _change(toy, effect, amount)


def cast(room: Room, seat: int, cheat: Cheat) -> Iterator[turns.Event]:
    side = room.sides[seat]
    name, side.hand[cheat.slot] = side.hand[cheat.slot], ""
    side.used.append(name)
    yield Cheated(seat, name, cheat.tile)
    yield from take_effect(room, seat, CARDS[name], cheat.tile, cheat.toward)


def queued(room: Room, seat: int, cheat: Cheat) -> Queued:
    standing, card = room.standing(), CARDS[room.sides[seat].hand[cheat.slot]]
    toy = standing[cheat.tile].who if card.target in TOY_TARGETS else None
    partner = standing[cheat.toward].who if cheat.toward is not None and cheat.toward in standing else None
    return Queued(cheat.slot, cheat.tile, cheat.toward, toy, partner)


def cast_queued(room: Room, seat: int) -> Iterator[turns.Event]:
    """Play the first cheat in a seat's queue, if it still can be."""
    secret = room.sides[seat].queue.pop(0)
    tile = (secret.toy and room.toy(secret.toy).tile) or secret.tile
    toward = secret.toward and plus(secret.toward, minus(tile, secret.tile))
    cheat = Cheat(secret.slot, tile, room.toy(secret.partner).tile if secret.partner else toward)
    if objection(room, seat, cheat):
        yield Fizzled(seat, room.sides[seat].hand[secret.slot])
    else:
        yield from cast(room, seat, cheat)


def rehearsed(room: Room, seat: int) -> Room:
    """The room as a seat's own queued cheats would leave it, which is what it plans on."""
    if room.sides[seat].queue:
        room = turns.copy_state(room)
        while room.sides[seat].queue:
            list(cast_queued(room, seat))  # for its effects, not its events
    return room
