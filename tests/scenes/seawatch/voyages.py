"""Positions for Seawatch's tests."""

from tidewright import turns
from tidewright.scenes.seawatch.rules import board
from tidewright.scenes.seawatch.rules.play import Seawatch
from tidewright.scenes.seawatch.rules.state import Patrol, Season, Ship

MARSEILLE, THESSALONIKI, ALICANTE, MALTA, CRETE, LAMPEDUSA = 4, 22, 52, 90, 97, 100
OPEN_SEA = 93
"""Three hexes east of Malta, in a row of open water."""
NO = 100
SOMEBODY = YES = 1
"""Rolls of a hundred-sided die."""
BOARD = {"rules": "board"}
FAIR = {"weather": "off", **BOARD}


def first(referee):
    return referee.state.ships[0]


def ship(character="seawolfe", at=OPEN_SEA, **fields):
    return Ship(**{"character": character, "home": CRETE, "hex": at, "docked": False, **fields})


def docked(character, at=CRETE, **fields):
    return ship(character, at, docked=True, last_port=at, **fields)


def season(*ships, phase="sail", attitude=50, **fields):
    return Season(
        list(ships), phase, attitudes=dict.fromkeys(board.PORTS, attitude), **{"round": 1, **fields}
    )


def voyage(*ships, rolls=(), slots="4", **fields):
    """A match in fair weather. Rolls that are not given find nobody and are refused."""
    rules = Seawatch(len(ships), {**FAIR, "slots": slots})
    return turns.Referee(rules, state=season(*ships, **fields), rolls=[*rolls, *[NO] * 60])


def patrol(*ships, calls=(), rolls=(), rough=None, **fields):
    """The same with distress calls, in slack water. `rough` gives the roughness of some hexes."""
    state = Patrol(**vars(season(*ships, **fields)), calls=list(calls), drift=tuple(board.CENTRES))
    state.roughness = tuple(rough.get(number, 0) for number in board.CENTRES) if rough else ()
    return turns.Referee(Seawatch(len(ships), {"weather": "off"}), state=state, rolls=[*rolls, *[NO] * 60])


def of_kind(events, kind):
    return [event for event in events if isinstance(event, kind)]


def arrange(game, *ships, rolls=(), **fields):
    """Put a position on a running game's table."""
    vars(game.referee.state).update(vars(season(*ships, **fields)))
    game.referee.dice.rig([*rolls, *[NO] * 20])
    game.refresh()
