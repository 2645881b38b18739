"""How the bots judge a position, a turn and a cheat. Everything here reads only a seat's view."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterator, Mapping

import tidewright as tw
from tidewright.scenes.playtime.rules.catalog import CARDS, TOYS, ToyKind
from tidewright.scenes.playtime.rules.cheats import take_effect
from tidewright.scenes.playtime.rules.grid import ON_RUG, SIZE, Tile, plus
from tidewright.scenes.playtime.rules.movement import destinations
from tidewright.scenes.playtime.rules.rounds import attackers
from tidewright.scenes.playtime.rules.shapes import coverage
from tidewright.scenes.playtime.rules.state import Cheat, Room, Toy

KNOCKOUT = 4.0
"""What a knockout is worth, beyond the health that it takes. All worth is in points of health."""
DANGER, DODGE, ADVANCE = 0.3, 0.35, 0.1
STAYS = 0.15
"""The chance that a toy is still there when its own turn has been played."""
Option = tuple[float, int, Tile, int | None]
"""A turn's worth, toy, destination and aim."""


@functools.cache
def _aims(kind: ToyKind) -> dict[Tile, tuple[int, ...]]:
    """For each offset, the aim straight at it and the two that only just hit it."""
    found = {}
    for (x, y), mask in coverage(kind.attack).items():
        straight = round(math.degrees(tw.atan2(y, x)))
        slack = next((turn for turn in range(180) if not mask >> (straight + turn + 1) % 360 & 1), 0)
        found[x, y] = tuple((straight + turn) % 360 for turn in (0, slack, -slack))
    return found


@functools.cache
def _targets(kind: ToyKind, origin: Tile) -> dict[Tile, tuple[int, tuple[int, ...]]]:
    """The tiles that can be hit from `origin`, each with its mask of aims and those worth trying."""
    masks, aims = coverage(kind.attack), _aims(kind)
    return {plus(origin, at): (masks[at], aims[at]) for at in masks if plus(origin, at) in ON_RUG}


def _loss(toy: Toy, damage: int) -> float:
    """What a hit would cost its owner."""
    through = damage - toy.shield
    if toy.health <= 0 or through <= 0:
        return 0.0 if toy.health <= 0 else 0.6 * damage
    return toy.health + KNOCKOUT if through >= toy.health else through * (1 + 0.5 / (toy.health - through))


def _threats(view: Room, seat: int, standing: Mapping[Tile, Toy]) -> list[tuple[int, set[Tile]]]:
    """The damage of each enemy that has yet to move, and the tiles that it could hit."""
    threats = []
    for toy in view.sides[1 - seat].fresh:
        kind, tiles = TOYS[toy.kind], destinations(toy, standing, view.blocks)
        threats.append((toy.damage, set().union(*(_targets(kind, to) for to in tiles))))
    return threats


def turns_open(view: Room, seat: int, mover: Toy | None) -> Iterator[Option]:
    """Each toy's best attack from each tile. With a guess at the enemy's `mover`, it minds danger too."""
    standing, rivals = view.standing(), len(view.sides[1 - seat].fresh)
    threats = _threats(view, seat, standing) if mover else []
    for toy in view.sides[seat].fresh:
        kind, damage = TOYS[toy.kind], toy.damage
        prizes = [
            (at, _loss(other, damage) * (-1 if other.seat == seat else STAYS if other is mover else 1))
            for at, other in standing.items()
            if other is not toy
        ]
        perils = [(_loss(toy, harm), tiles) for harm, tiles in threats]
        escape = DODGE * max((loss for loss, tiles in perils if toy.tile in tiles), default=0.0)
        for to in destinations(toy, standing, view.blocks):
            targets = _targets(kind, to)
            near = [(*targets[at], prize) for at, prize in prizes if at in targets]
            best, best_aim = 0.0, None
            for _, aims, wanted in near:
                for aim in (aims if len(near) > 1 else aims[:1]) if wanted > 0 else ():
                    worth = math.fsum([prize for mask, _, prize in near if mask >> aim & 1])
                    if worth > best:
                        best, best_aim = worth, aim
            if rivals > 1:
                peril = math.fsum([loss for loss, tiles in perils if to in tiles])
                best -= DANGER * (rivals - 1) / rivals * peril
            best += escape * (to != toy.tile) - ADVANCE * (abs(to[0] - SIZE // 2) + abs(to[1] - SIZE // 2))
            yield best, toy.index, to, best_aim


def hopeful_aim(view: Room, toy: Toy, origin: Tile) -> int | None:
    """With nothing in reach: the aim that covers most of the enemy's moves, and no friend."""
    standing, targets = view.standing(), _targets(TOYS[toy.kind], origin)
    friends = 0
    for at, other in standing.items():
        friends |= targets[at][0] if at in targets and other.seat == toy.seat and other is not toy else 0
    rivals = view.sides[1 - toy.seat].fresh
    moves = [to for other in rivals for to in destinations(other, standing, view.blocks)]
    spots = [targets[to] for to in moves if to in targets]
    safe = [aims[0] for _, aims in spots[:12] if not friends >> aims[0] & 1]
    return max(safe, key=lambda aim: sum([mask >> aim & 1 for mask, _ in spots]), default=None)


def _worth(view: Room, seat: int, toys: list[Toy], strikes: list[tuple[Toy, int]]) -> float:
    """How good the room is for a seat, once the attacks in the air have landed."""
    blows = [(toy, _targets(TOYS[toy.kind], toy.tile), aim, toy.damage) for toy, aim in strikes if toy.tile]
    total = 0.0
    for toy in toys:
        health, power = toy.health + toy.shield, toy.power
        for attacker, targets, aim, damage in blows:
            if attacker is toy:
                power = 0
            elif toy.tile in targets and targets[toy.tile][0] >> aim & 1:
                health -= damage
        if health <= 0:
            worth = -KNOCKOUT
        else:
            worth = health - 1 / health - 0.3 * min(toy.shield, health) + 0.45 * max(power, -3)
            worth += 2.2 * (not toy.tapped) + 0.15 * toy.stride - 0.6 * toy.frozen
        total += worth if toy.seat == seat else -worth
    return total


def cheat_gains(view: Room, seat: int, cheats: list[Cheat]) -> Iterator[tuple[float, Cheat]]:
    """What each cheat would gain. It tries them on `view`, and puts everything back."""
    toys, blocks = list(view.standing().values()), view.blocks
    strikes = attackers(view) if view.phase == "window" else []
    before, saved = _worth(view, seat, toys, strikes), [dict(vars(toy)) for toy in toys]
    for cheat in cheats:
        view.blocks, card = [*blocks], CARDS[view.sides[seat].hand[cheat.slot]]
        list(take_effect(view, seat, card, cheat.tile, cheat.toward))  # for its effects, not its events
        gain = _worth(view, seat, toys, strikes) - before
        if view.blocks != blocks:
            gain += 0.25 * (_freedom(view, 1 - seat, blocks) - _freedom(view, 1 - seat, view.blocks))
        for toy, fields in zip(toys, saved, strict=True):
            vars(toy).update(fields)
        view.blocks = blocks
        yield gain, cheat


def _freedom(view: Room, seat: int, blocks: list[Tile]) -> int:
    standing = view.standing()
    return sum(len(destinations(toy, standing, blocks)) for toy in view.sides[seat].fresh)
