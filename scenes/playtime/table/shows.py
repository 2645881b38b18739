"""How each event is acted out."""

from __future__ import annotations

import itertools
import math
from typing import TYPE_CHECKING

import tidewright as tw
from tidewright import turns
from tidewright.scenes.playtime.rules import events
from tidewright.scenes.playtime.rules.catalog import CARDS, TOYS
from tidewright.scenes.playtime.rules.grid import apart
from tidewright.scenes.playtime.rules.state import Room
from tidewright.scenes.playtime.table import layout
from tidewright.scenes.playtime.table.effects import Puddle
from tidewright.scenes.playtime.table.layout import COLORS, MIDDLE, NAMES, TILE
from tidewright.scenes.playtime.table.marks import CHEATING
from tidewright.scenes.playtime.table.paint import GOLD, GREEN, INK
from tidewright.scenes.playtime.table.pieces import Hop

if TYPE_CHECKING:
    from tidewright.scenes.playtime.table.bedroom import Bedroom

BEAT = 0.2
"""Seconds for each tile that a toy travels."""
SWING = 0.24
CHANGES = {
    "heal": "{:+} health",
    "shield": "Shield {}",
    "power": "{:+} damage",
    "stride": "{:+} steps",
    "freeze": "Eek!",
    "wake": "Wide awake!",
}
WATER = "#6fd6cf"
SPOILED = "A cheat has spoiled your plan!"


def act_out(table: Bedroom, event: turns.Event, after: Room) -> turns.Animation:
    """The table shows `after` once this ends, or sooner where the event is the change itself."""
    effects = table.effects
    match event:
        case events.Locked(seat):
            effects.play("lock", 1.0 if seat == table.near else 0.8)
        case events.Reopened(seat):
            mine = seat == table.viewer
            table.warn(SPOILED if mine else f"{NAMES[seat]} must think again.")
        case events.Unveiled():
            table.display(after)
            for piece in table.pieces.by_toy.values():
                piece.go([(piece.position, 0.4, 0.5)])
            effects.play("boing")
            yield 0.6
        case events.RoundBegan(number):
            table.display(after)
            effects.announce(f"Round {number}", GOLD, 1.1)
            effects.play("chime")
            yield 1.0
        case events.Drew() | events.Discarded() | events.Reshuffled():
            yield from _deal(table, event, after)
        case events.Returned() | events.Built() | events.Shoved():
            table.display(after)
            effects.play("boing" if isinstance(event, events.Returned) else "tock")
            yield 0.6 if isinstance(event, events.Returned) else 0.35
        case events.Whispered(_, card):
            table.feature(card, f"In secret: {CARDS[card].name}")
            effects.play("deal")
        case events.Cheated(seat, card, tile):
            table.display(after)
            table.feature(card, f"{NAMES[seat]}: {CARDS[card].name}")
            hand = layout.HANDS[seat != table.near][1].centre / layout.UNITS_A_METRE
            effects.throw(f"cheat_{card}", hand, table.rug.place(tile), 0.45, 1.8, 1.5)
            effects.play("cheat")
            yield 0.45
            effects.stars.burst(table.rug.place(tile), 10, color="#e0b8ff")
        case events.Fizzled(seat):
            effects.announce(f"{NAMES[seat]}'s cheat fizzles", CHEATING, 1.1)
            yield 1.1
        case events.Changed(who, effect, amount) if amount:
            table.display(after)
            color = GREEN if effect == "heal" else CHEATING
            effects.word(CHANGES[effect].format(amount), table.pieces.by_toy[who].position, color, 0.6)
            yield 0.4
        case events.Hit():
            _land(table, event)
            table.display(after)
            yield 0.45
        case events.Poured(tile):
            centre = table.rug.place(tile)
            offsets = [(table.rug.place(block) - centre) / TILE for block in after.blocks]
            table.add_child(Puddle(centre, [(round(x), round(y)) for x, y in offsets]))
            effects.drops.burst(centre, 50, color=WATER)
            tw.play_sound("splash", max_polyphony=2)
            yield 0.4
        case events.Moved(travels):
            yield from _move(table, travels, after)
        case events.Attacked(strikes):
            yield from _attack(table, strikes, after)
        case events.KnockedOut(toys):
            for piece in map(table.pieces.by_toy.__getitem__, toys):
                effects.word("Knocked out!", piece.position - (0, 0.7), INK, 0.65)
                effects.fluff.burst(piece.position, 14)
            effects.play("squeak")
            table.display(after)
            yield 0.9
        case events.Ended(winner):
            table.display(after)
            if winner is None:
                effects.announce("A draw!", GOLD, 4)
            else:
                effects.announce(f"{NAMES[winner]} wins!", COLORS[winner], 4)
            effects.stars.burst(MIDDLE, 90, power=3.5)
            lost = table.viewer is not None and winner is not None and table.players[winner] != "human"
            tw.play_sound("defeat" if lost else "victory")
            yield 0.5


def _deal(table: Bedroom, event: turns.Event, after: Room) -> turns.Animation:
    table.effects.play("deal")
    for far, seat in enumerate(table.seats):
        pile = layout.PILES[far].centre / layout.UNITS_A_METRE
        if isinstance(event, events.Reshuffled) and event.seat == seat:
            table.effects.word("Reshuffled", pile - (1, 1), CHEATING, 0.5)
        for name, box in zip(table.room.sides[seat].hand, layout.HANDS[far], strict=True):
            if name and isinstance(event, events.Discarded):
                table.effects.throw("star", box.centre / layout.UNITS_A_METRE, pile, 0.3, 0.8, 2.5)
    table.display(after)
    yield 0.3


def _legs(table: Bedroom, travel: events.Travel) -> list[Hop]:
    place, path = table.rug.place, travel.path
    jumps = TOYS[table.room.toy(travel.who).kind].jumps
    hop = 1.3 if jumps else 0.25
    legs = [(place(end), BEAT * apart(start, end), hop) for start, end in itertools.pairwise(path)]
    if travel.bumped is not None:
        tiles = apart(path[-1], travel.bumped)
        contact = place(path[-1]).lerp(place(travel.bumped), 1 - 0.55 / tiles)
        legs += [(contact, BEAT * (tiles - 0.3), hop), (place(path[-1]), 0.3, hop)]
    return legs


def _move(table: Bedroom, travels: tuple[events.Travel, ...], after: Room) -> turns.Animation:
    table.acting, seconds = True, 0.0
    for travel in travels:
        piece, legs = table.pieces.by_toy[travel.who], _legs(table, travel)
        seconds = max(seconds, piece.go(legs))
        piece.face(legs[0][0].x - piece.position.x if legs else 0)
    if seconds:
        table.effects.play("patter")
    stopped = [table.pieces.by_toy[travel.who] for travel in travels if travel.bumped]
    yield seconds - 0.3 * bool(stopped)
    for piece in stopped:
        piece.figure.wobble = 0.7
        table.effects.word("Bump!", piece.position, INK, 0.6)
        table.effects.play("boing")
    yield 0.05 + 0.3 * bool(stopped)
    table.acting = False
    table.display(after)
    if table.aims and all(side.locked for side in after.sides):
        yield 0.55  # with no window to cheat in, the aims are still shown for a moment


def _attack(table: Bedroom, strikes: tuple[events.Strike, ...], after: Room) -> turns.Animation:
    table.acting, effects = True, table.effects
    effects.play("swish")
    for strike in strikes:
        piece, angle = table.pieces.by_toy[strike.who], table.rug.angle(strike.aim)
        attack, origin = TOYS[piece.toy.kind].attack, piece.position
        way = tw.Vector2(TILE, 0).rotated(angle)
        back, ahead = origin - way * 0.12, origin + way * 0.3
        piece.go([(back, SWING / 2, 0.0), (ahead, SWING / 2, 0.2), (origin, 0.25, 0.0)])
        effects.flash(attack, origin, angle, COLORS[strike.who[0]])
        if attack.shape == "sector":
            for step in range(5):
                ray = way.rotated(math.radians(attack.spread * (step / 4 - 0.5) * 0.85))
                missile = "cheat_bath" if piece.toy.kind == "duck" else "pow"
                effects.throw(missile, origin + ray * attack.near, origin + ray * attack.far, SWING, 0.8)
        else:
            lobbed, end = attack.distance > 2, origin + way * (attack.distance or attack.far)
            missile, size = ("marble", 0.6) if lobbed or 0 < attack.width < 0.2 else ("pow", 1.4)
            effects.throw(missile, origin, end, SWING, size, 1.5 * lobbed)
    yield SWING
    for strike in strikes:
        for hit in strike.hits:
            _land(table, hit)
        if not strike.hits:
            effects.word("Miss", table.pieces.by_toy[strike.who].position, "#6b6580", 0.6)
    table.display(after)
    yield 0.6


def _land(table: Bedroom, hit: events.Hit) -> None:
    piece, effects = table.pieces.by_toy[hit.who], table.effects
    piece.figure.wobble = 1.0 if hit.damage else 0.3
    text = f"-{hit.damage}" if hit.damage else "Blocked" if hit.absorbed else "0"
    effects.word(text, piece.position, "#d8303c", 1.1 if hit.damage else 0.6)
    effects.stars.burst(piece.position + (0, 0.4), 4 + 3 * hit.damage)
    effects.play("bonk", 1.3 - 0.1 * min(hit.damage, 6))
    tw.Input.start_joy_vibration(hit.who[0], 0.3, 0.6, 0.15)
