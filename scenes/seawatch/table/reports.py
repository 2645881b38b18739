"""Each event in words: a sentence for the helm, and a few lines for the radio."""

from __future__ import annotations

from typing import NamedTuple

from tidewright import turns
from tidewright.scenes.seawatch import look
from tidewright.scenes.seawatch.rules import board
from tidewright.scenes.seawatch.rules import events as ev
from tidewright.scenes.seawatch.rules.captains import CHARACTERS
from tidewright.scenes.seawatch.rules.commands import Offer
from tidewright.scenes.seawatch.rules.refusals import BARRED
from tidewright.scenes.seawatch.rules.state import SEA_STATES, STONE, Patrol, Season
from tidewright.scenes.seawatch.table import terminal


class Report(NamedTuple):
    sentence: str = ""
    radio: str = ""
    color: str = terminal.BLUE
    sound: str = ""
    seconds: float = 0.0
    """How long it stays before the next."""


def terms(offer: Offer, take: str, give: str) -> str:
    """What the other ship is to do. People are never spoken of as a price."""
    sides = (take, offer.amounts), (give, tuple(-amount for amount in offer.amounts))
    return ", and ".join(f"{verb} {look.listed(amounts)}" for verb, amounts in sides if max(amounts) > 0)


def report_of(event: turns.Event, after: Season) -> Report:
    if isinstance(event, ev.RoundBegan):
        return Report(radio=f"-- round {event.round} --", color=terminal.WHITE)
    if isinstance(event, ev.CallHeard):
        sentence = f"A boat with {event.people * STONE} people calls from {board.whereabouts(event.hex)}."
        radio = f"mayday. {event.people * STONE} people {board.whereabouts(event.hex)}."
        return Report(sentence, radio, terminal.YELLOW, "seawatch/distress", 0.9)
    if isinstance(event, ev.ContactLost):
        sentence = f"Contact is lost with the boat {board.whereabouts(event.hex)}."
        return Report(sentence, sentence, terminal.WHITE, seconds=1.2)
    if not isinstance(event, ev.ShipEvent):
        return Report(radio="end of watch. thank you.", color=terminal.WHITE)
    name = look.SHIPS[event.seat]
    match event:
        case ev.CharacterChosen(character=character):
            sentence = f"Takes the helm as the {CHARACTERS[character].short}."
            return Report(sentence, sound="ui_accept", seconds=0.3)
        case ev.PortChosen(port=port):
            return Report(f"Starts in {board.PORTS[port]}.", f"{name} in {board.PORTS[port]}.", seconds=0.4)
        case ev.Restocked(goods=goods):
            back = f", and gives back {look.listed([-units for units in goods])}" * (min(goods) < 0)
            return Report(f"Takes on {look.listed(goods)}{back}.", sound="thud" * any(goods), seconds=0.35)
        case ev.Fed():
            return _meal(event, name)
        case ev.Moved(way=way, towed=True):
            sentence = f"No fuel. Towed to {board.name_of(way[-1])}."
            return Report(sentence, f"{name} under tow.", sound="seawatch/engine")
        case ev.Moved(way=way):
            return Report(f"Sails to {board.name_of(way[-1])}.", sound="seawatch/engine")
        case ev.Searched():
            return _search(event, name, after)
        case ev.Refused(port=port):
            radio = f"{board.PORTS[port]} to {name}: entry denied."
            return Report(f"{board.PORTS[port]} refuses entry.", radio, terminal.RED, "seawatch/refused", 1.1)
        case ev.Barred(port=port):
            return Report(BARRED, f"{name} off {board.PORTS[port]}.", seconds=1.0)
        case ev.Entered():
            return _entry(event, name)
        case ev.Offered(offer=offer):
            sentence = f"Asks {look.SHIPS[offer.to]} to {terms(offer, 'take on', 'hand over')}."
            return Report(sentence, sound="ui_move", seconds=0.9)
        case ev.Traded(offer=offer):
            other = look.SHIPS[offer.to]
            sentence = f"{other} {terms(offer, 'takes on', 'hands over')}."
            return Report(sentence, f"{name} alongside {other}.", sound="thud", seconds=1.0)
        case ev.Declined(offer=offer):
            return Report(f"{look.SHIPS[offer.to]} declines.", sound="seawatch/refused", seconds=0.8)
    return Report()


def _meal(event: ev.Fed, name: str) -> Report:
    if event.lost:
        sentence = f"{event.lost * STONE} people have died of hunger."
        return Report(sentence, f"{name}: {sentence}", terminal.WHITE, "seawatch/toll", 2.2)
    if event.fell_ill:
        radio = f"{name}: food gone. all aboard are ill."
        return Report("The food has run out, and everyone aboard is ill.", radio, terminal.RED, seconds=1.4)
    return Report(f"The people aboard eat {event.eaten} food.", seconds=0.45)


def _search(event: ev.Searched, name: str, after: Season) -> Report:
    weather, ill = bool(after.roughness), after.ships[event.seat].ill
    where, sea = f"{name} hex {event.hex}", SEA_STATES[event.roughness]
    if not event.chance:
        return Report("These waters were searched lately, and are quiet.", f"{where}: quiet.", seconds=0.5)
    where += f", sea {sea}" * weather
    if not event.found:
        sentence = f"Nobody in sight{f' on a {sea} sea' * weather}. The chance was {event.chance}%."
        return Report(sentence, f"{where}: nobody in sight.", seconds=0.6)
    people = event.found * STONE
    health = f"{event.medicine} medicine is used" if event.medicine else "Too little medicine: all are ill"
    health += ", but they catch the illness aboard" * (ill and event.medicine > 0)
    radio = f"{where}: {people} people in distress."
    sentence = f"{people} people are taken aboard. {health}."
    return Report(
        sentence, radio, terminal.YELLOW, "thud" if isinstance(after, Patrol) else "seawatch/distress", 0.7
    )


def _entry(event: ev.Entered, name: str) -> Report:
    port, people = board.PORTS[event.port], event.landed * STONE
    if not people:
        return Report(f"Enters {port}.", f"{name} in {port}.", seconds=0.4)
    radio = (
        f"{name} enters {port} without leave" if event.broke_through else f"{port} to {name}: you may enter"
    )
    sentence = f"{people} people are safe ashore in {port}."
    return Report(sentence, f"{radio}. {people} safe.", terminal.GREEN, "seawatch/harbour", 0.8)
