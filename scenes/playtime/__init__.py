"""Playtime's Over: two children, ten toys, and as much cheating as they can get away with."""

from pathlib import Path

import tidewright as tw
from tidewright.scenes.playtime.bot import Child
from tidewright.scenes.playtime.rules.challenges import LADDER
from tidewright.scenes.playtime.rules.playtime import Playtime
from tidewright.scenes.playtime.table.bedroom import Bedroom
from tidewright.scenes.playtime.table.controls import ACTIONS
from tidewright.scenes.playtime.table.layout import NAMES, TEAMS
from tidewright.scenes.playtime.table.pieces import add_toy_systems
from tidewright.scenes.playtime.tutorial import lessons

GAME = tw.Game(
    "playtime",
    Bedroom,
    title="Playtime's Over",
    mode_title="Toy tactics",
    summary="Plan your toys' moves in secret, watch them clash at once, and cheat whenever you can.",
    seats=NAMES,
    actions=ACTIONS,
    plugins=(add_toy_systems,),
    rules=Playtime,
    bot=Child,
    folder=Path(__file__).parent,
    options=(
        tw.Option(
            "knockouts", "Match", {"5": "Five knockouts", "3": "Three knockouts"}, help="How many win."
        ),
        tw.Option(
            "clock",
            "Turn timer",
            {"30": "30 seconds", "60": "60 seconds", "off": "Off"},
            help="When it runs out, whatever you have chosen is locked in.",
        ),
    ),
    cover="cover.png",
    seat_icons=[f"playtime/badge_{team}.png" for team in TEAMS],
    rulebook="rulebook.md",
    challenges=[trial.challenge for trial in LADDER],
    stretch_aspect="expand",
    tutorial=tw.Tutorial(lessons, options={"clock": "off"}),
)
