"""Seawatch: captains of small ships rescue people in the Mediterranean, and seek a port that will have them.

A game by Gerhard Pölsterl, Ingrid Ecker, Ruxandra Diaconu, Viviane Elmenreich and Wilfried Elmenreich. It has
no connection with Sea-Watch e.V.
"""

from pathlib import Path

import tidewright as tw
from tidewright.scenes.seawatch import look, tutorial
from tidewright.scenes.seawatch.challenges import CHALLENGES
from tidewright.scenes.seawatch.navigator import Navigator
from tidewright.scenes.seawatch.rules.play import Seawatch
from tidewright.scenes.seawatch.table.table import SeaTable

ACTIONS = {
    **{
        way: [f"key:{way}", f"key:{letter}", f"pad:dpad_{way}", f"pad:stick_{way}"]
        for way, letter in (("left", "a"), ("right", "d"), ("down", "s"), ("up", "w"))
    },
    "confirm": ["key:enter", "key:space", "pad:a"],
    "point": ["mouse:left", "key:e"],
    "stay": ["key:x", "pad:y"],
    "back": ["key:backspace", "mouse:right", "pad:b"],
    "undo": ["key:z", "pad:x"],
    "hurry": ["key:f", "pad:right_trigger"],
}

GAME = tw.Game(
    "seawatch",
    SeaTable,
    title="Seawatch",
    mode_title="Turn-based",
    summary="Search the Mediterranean for people in distress, and find a port that will let them land.",
    cover="cover.png",
    seats=look.SHIPS,
    seat_icons=look.SHIP_PICTURES,
    fewest_seats=1,
    actions=ACTIONS,
    rules=Seawatch,
    bot=Navigator,
    folder=Path(__file__).parent,
    options=(
        tw.Option(
            "rules",
            "Rules",
            {"calls": "Distress calls", "board": "Board game"},
            help="Answer calls from drifting boats, or search at random as on the board.",
            formerly="board",
        ),
        tw.Option(
            "weather",
            "Weather",
            {"on": "Storms", "off": "Always fair"},
            help="Storms raise the sea, and distress is likelier where it is rough.",
        ),
        tw.Option(
            "slots",
            "A slot holds",
            {"4": "Four units", "5": "Five units"},
            help="The original rules give both numbers.",
        ),
    ),
    challenges=CHALLENGES,
    stretch_aspect="expand",
    rulebook="rulebook.md",
    tutorial=tw.Tutorial(tutorial.script, players="human,idle", seed=tutorial.SEED),
)
