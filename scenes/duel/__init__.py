"""The castle duel: sink or wash away the other castle's ships before five of them arrive."""

import dataclasses
from pathlib import Path

import tidewright as tw
from tidewright.scenes.duel import bot, tuning, tutorial, waters
from tidewright.scenes.duel.board import markings, scoreboard  # noqa: F401 - board.toml uses their nodes
from tidewright.scenes.duel.board import tutorial as board_tutorial
from tidewright.scenes.duel.board.bot import BoardBot
from tidewright.scenes.duel.board.fleet import board_plugin
from tidewright.scenes.duel.board.rules import BoardRules
from tidewright.scenes.duel.challenges import CHALLENGES
from tidewright.scenes.duel.fireballs import FireballSystem
from tidewright.scenes.duel.look import match_view  # noqa: F401 - look.toml uses its nodes
from tidewright.scenes.duel.pearls import PearlSystem
from tidewright.scenes.duel.ships import FloodSystem, SailingSystem, ShoreSystem, SinkingSystem


def duel_plugin(tree: tw.Tree) -> None:
    for system in (FloodSystem, SailingSystem, SinkingSystem, FireballSystem, ShoreSystem, PearlSystem):
        tree.add_system(system())


REALTIME = tw.Game(
    name="duel",
    title="Castle duel",
    mode="realtime",
    mode_title="Real time",
    summary="Sink or swamp the other castle's ships, through four seasons, before five of them land.",
    cover="cover.png",
    scene="duel.toml",
    seats=tuning.TEAM_NAMES,
    seat_icons=tuple(f"ui/emblem_{art}.png" for art in tuning.TEAM_ART),
    actions={
        "left": ("key:a", "key2:left", "pad:stick_left", "pad:dpad_left"),
        "right": ("key:d", "key2:right", "pad:stick_right", "pad:dpad_right"),
        "fire": ("key:space", "key2:enter", "mouse:left", "pad:a", "pad:right_trigger"),
        "cast": ("key:w", "key2:up", "mouse:right", "pad:x", "pad:left_trigger"),
    },
    options=(
        tw.Option("bouts", "Match", {"3": "Best of three", "1": "One bout"}, help="A bout takes about 70 s."),
        tw.Option(
            "sea",
            "Sea",
            {name: chart.title for name, chart in waters.SEAS.items()},
            help="Its bed decides where waves bite, and its water may flow.",
        ),
    ),
    plugins=(duel_plugin,),
    bot=bot.DuelBot,
    view=bot.look,
    rulebook="rulebook.md",
    tutorial=tw.Tutorial(tutorial.lessons),
    challenges=CHALLENGES,
    stretch_aspect="expand",
    folder=Path(__file__).parent,
)
BOARD = dataclasses.replace(
    REALTIME,
    mode="board",
    mode_title="Board game",
    summary="The duel in turns on twenty cells, with dice for the waves.",
    scene="board.toml",
    actions={
        "left": ("key:a", "key:left", "pad:stick_left", "pad:dpad_left"),
        "right": ("key:d", "key:right", "pad:stick_right", "pad:dpad_right"),
        "fire": ("key:space", "key:enter", "mouse:left", "pad:a", "pad:right_trigger"),
        "cast": ("key:w", "key:up", "mouse:right", "pad:x", "pad:left_trigger"),
        "undo": ("key:backspace", "key:z", "pad:b"),
    },
    plugins=(board_plugin,),
    rules=BoardRules,
    bot=BoardBot,
    options=(),
    challenges=(),
    cover="board/cover.png",
    rulebook="board/rulebook.md",
    tutorial=tw.Tutorial(board_tutorial.lessons),
)
GAME = [REALTIME, BOARD]
