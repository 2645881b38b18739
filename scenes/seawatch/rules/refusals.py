"""Why a command may not be given, in words for the player. Each check gives "" for one that may."""

from __future__ import annotations

from tidewright import turns
from tidewright.scenes.seawatch.rules import board
from tidewright.scenes.seawatch.rules import commands as do
from tidewright.scenes.seawatch.rules.captains import CHARACTERS
from tidewright.scenes.seawatch.rules.state import GOODS, SLOTS, Phase, Season, Ship, shifted, slots_for

PHASES: dict[Phase, tuple[tuple[type[turns.Command], ...], str]] = {
    "character": ((do.ChooseCharacter,), "Choose a character first."),
    "port": ((do.ChoosePort,), "Choose a home port first."),
    "restock": ((do.Restock,), "Finish restocking first."),
    "sail": ((do.Sail, do.Stay), "Sail or stay first."),
    "act": ((do.Ask, do.BreakThrough, do.Offer, do.EndTurn), "You have already moved this round."),
    "reply": ((do.Reply,), "Accept or decline the offer first."),
}
"""The commands of each phase, and what is said to any other."""
OFFERS_A_TURN = 3
BARRED = "The Globetrotter cannot enter the same port twice running."


def refusal(season: Season, command: turns.Command, slot_size: int) -> str:
    kinds, otherwise = PHASES[season.phase]
    if not isinstance(command, kinds):
        return "Nobody has made you an offer." if isinstance(command, do.Reply) else otherwise
    ship = season.ships[season.seat]
    match command:
        case do.ChooseCharacter(character):
            if character not in CHARACTERS:
                return f"The characters are {', '.join(CHARACTERS)}."
            if any(other.character == character for other in season.ships):
                return f"Another captain is the {CHARACTERS[character].short}."
        case do.ChoosePort(port):
            if port not in board.HOME_PORTS:
                return "Ships start in Alicante, Marseille, Thessaloniki or Crete."
            if any(other.home == port for other in season.ships):
                return f"Another captain starts in {board.PORTS[port]}."
        case do.Restock():
            return _restocking(ship, command, slot_size)
        case do.Sail(to):
            return _sailing(season, ship, to)
        case do.Ask():
            return _entering(ship) or _asking(ship, season.asks)
        case do.BreakThrough():
            return _entering(ship) or _breaking_through(ship, season.asks)
        case do.Offer(to):
            return dealing(season, to) or exchanging(ship, season.ships[to], command, slot_size)
    return ""


def _restocking(ship: Ship, order: do.Restock, slot_size: int) -> str:
    hold = shifted(ship.hold, order.goods)
    if min(hold) < 0:
        return f"You cannot give back more {GOODS[hold.index(min(hold))]} than you have."
    taken = sum(max(units, 0) for units in order.goods)
    if taken > ship.allowance or (not ship.ration and max(order.food, order.medicine) > 0):
        return f"The port gives {f'{ship.ration} units' if ship.ration else 'only one fuel'} this round."
    if slots_for(hold, slot_size) > SLOTS:
        return f"The hold has {SLOTS} slots, each for {slot_size} units of one kind."
    return ""


def _sailing(season: Season, ship: Ship, to: int) -> str:
    if to not in board.CENTRES:
        return f"The hexes are numbered from 1 to {len(board.CENTRES)}."
    if to == ship.hex:
        return "You are already there."
    if not ship.fuel:
        return "You have no fuel."
    if (distance := board.distances(ship.hex)[to]) > (reach := season.reach(ship)):
        where = " from a rough sea" * (reach < ship.traits.reach)
        return f"That is {distance} hexes away by sea, and your ship sails {reach}{where}."
    return "" if to in season.passages(ship) else "A rough sea lies in the way, and a move ends in it."


def _entering(ship: Ship) -> str:
    if ship.docked:
        return "You are already in port."
    if ship.hex not in board.PORTS:
        return "There is no port on this hex."
    return "" if ship.may_enter(ship.hex) else BARRED


def _asking(ship: Ship, asks: int) -> str:
    return "The port master has answered for this round." if ship.people and asks >= ship.traits.asks else ""


def _breaking_through(ship: Ship, asks: int) -> str:
    if not ship.traits.breaks_through:
        return "Only the Humanitarian can break through."
    if ship.broke_through:
        return "Breaking through works only once."
    if not ship.people:
        return "An empty ship is always let in."
    return "Breaking through replaces asking, and you have asked." if asks else ""


def dealing(season: Season, partner: int) -> str:
    """Why the captain whose turn it is can make no offer to this seat."""
    if partner == season.seat or not 0 <= partner < len(season.ships):
        return "Choose another captain's ship."
    ship, other = season.ships[season.seat], season.ships[partner]
    if not (ship.traits.trades and other.traits.trades):
        return "The Doctor neither trades nor passes people between ships."
    if board.distances(ship.hex)[other.hex] > 1:
        return "Ships trade only on the same or neighbouring hexes."
    return f"You may make {OFFERS_A_TURN} offers a turn." if season.offers >= OFFERS_A_TURN else ""


def exchanging(ship: Ship, other: Ship, offer: do.Offer, slot_size: int) -> str:
    """Why two ships that may trade cannot make this exchange."""
    if not any(offer.amounts):
        return "The offer is empty."
    for party, sign, who in ((ship, -1, "Your ship"), (other, 1, f"The {other.traits.short}'s ship")):
        hold = shifted(party.hold, offer.goods, sign)
        if min(hold) < 0:
            return f"{who} has too little {GOODS[hold.index(min(hold))]}."
        if party.people + sign * offer.people < 0:
            return f"{who} does not have so many people aboard."
        if slots_for(hold, slot_size) > SLOTS:
            return f"{who} has no room for that."
        if party.docked and sign * offer.people > 0:
            return "People cannot board a ship that lies in port."
    return ""
