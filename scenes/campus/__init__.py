"""Campus conquest: four teams of students fight over a university's landmarks."""

from pathlib import Path

import tidewright as tw
from tidewright.scenes.campus.bot import Strategist
from tidewright.scenes.campus.challenges import LADDER
from tidewright.scenes.campus.map_file import SHIPPED
from tidewright.scenes.campus.rules import Conquest
from tidewright.scenes.campus.state import TEAMS
from tidewright.scenes.campus.table import CampusTable
from tidewright.scenes.campus.tutorial import TUTORIAL

GAME = tw.Game(
    name="campus",
    title="Campus conquest",
    mode_title="Turn based",
    summary="Take York's campus sector by sector, with Beer for attack and Knowledge for defence.",
    cover="cover.png",
    scene=CampusTable,
    seats=("Team Fox", "Team Owl", "Team Hare", "Team Mouse"),  # singular, for the shell's "... wins"
    seat_icons=[f"campus/crest_{seat}.png" for seat in range(len(TEAMS))],
    rules=Conquest,
    bot=Strategist,
    options=(
        tw.Option(
            "domination",
            "Victory",
            {"on": "Three landmarks", "off": "Last team standing"},
            help="Whether holding three landmarks for a full round wins.",
        ),
        tw.Option("map", "Map", SHIPPED, help="Where to play.", suffix=".toml"),
        tw.Option(
            "lake",
            "Lake",
            {"calm": "Calm", "gales": "Gales"},
            help="Whether a gale floods part of the shore every third round, and sweeps its units away.",
        ),
    ),
    actions={
        **{
            way: (f"key:{way}", f"key:{letter}", f"pad:dpad_{way}", f"pad:stick_{way}")
            for way, letter in zip(("left", "right", "up", "down"), "adws", strict=True)
        },
        "select": ("key:enter", "key:space", "mouse:left", "pad:a"),
        "cancel": ("key:backspace", "mouse:right", "pad:b"),
        "next": ("key:tab", "key:e", "pad:right_shoulder"),
        "previous": ("key:q", "pad:left_shoulder"),
        "undo": ("key:z", "pad:x"),
        "end_turn": ("key:x", "pad:y"),
        "hurry": ("key:f", "pad:right_trigger"),
    },
    rulebook="rulebook.md",
    tutorial=TUTORIAL,
    challenges=[trial.challenge for trial in LADDER],
    stretch_aspect="expand",
    folder=Path(__file__).parent,
)
